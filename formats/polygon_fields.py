"""The fields of polygon records, which HMD, TMD and PMD name alike."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from formats.layout import (
    COLOUR,
    HEX16,
    HEX32,
    S16,
    U32,
    Layout,
    Table,
    layout,
    meaning,
    offset_of,
    permute_at,
)

VECTOR = layout(x=S16, y=S16, z=S16, pad=S16)
SECOND_BUFFER = "_b"  # ends the field names of a preset's second packet
_CORNER_FIELDS = ("c", "uv", "n", "v", "xy", "position", "offset")
_RGB_SIZE = 3  # the fourth byte of the first colour is the command, which stays there

_FIELD_TYPES = {
    "c": COLOUR,
    "uv": meaning("<u2", "uv"),
    "clut": meaning("<u2", "clut"),
    "tpage": meaning("<u2", "tpage"),
    "v": meaning("<u2", "vertex"),
    "n": meaning("<u2", "normal"),
    "window": meaning("<u4", "gp0"),
    "triangles": U32,
    "tag": HEX32,
    "xy": np.dtype((S16, 2)),
    "position": np.dtype((S16, 4)),
    "offset": meaning("<u4", "vertex_offset"),
    "-": HEX16,
}


def declare(text: str) -> Layout:
    """Return the layout of fields such as "c0 n0 v0 -". A digit is a corner, and "-" an unused half-word."""
    return np.dtype(
        [
            (
                f"pad{index}" if name == "-" else name,
                _FIELD_TYPES[name.removesuffix(SECOND_BUFFER).rstrip("0123")],
            )
            for index, name in enumerate(text.split())
        ]
    )


def preset_fields(corner_count: int, is_gouraud: bool, is_textured: bool) -> list[str]:
    """Return the fields of two whole GPU packets, one for each frame buffer."""
    packet = ["tag"]
    for corner in range(corner_count):
        if corner == 0 or is_gouraud:
            packet.append(f"c{corner}")
        packet.append(f"xy{corner}")
        if is_textured:
            packet += [f"uv{corner}", ("clut", "tpage", "-", "-")[corner]]
    return packet + [name if name == "-" else name + SECOND_BUFFER for name in packet]


@cache
def field_offsets(record: Layout) -> Mapping[str, Sequence[int]]:
    """Where each field lies in a record, or -1: four places for those of corners, one for the rest."""
    offsets = {name: field[1] for name, field in (record.fields or {}).items()}
    # A record with one colour or one normal uses it for every corner.
    common = {name: offsets.get(f"{name}0", -1) for name in ("c", "n")}
    return {name: [offsets.get(name, -1)] for name in ("window", "clut", "tpage")} | {
        name: [offsets.get(f"{name}{k}", common.get(name, -1)) for k in range(4)] for name in _CORNER_FIELDS
    }


def field_places(record: Layout, name: str, size: int) -> list[int]:
    """Return where a field of each corner lies in a record, counted in numbers of this size."""
    return sorted({offset // size for offset in field_offsets(record)[name] if offset >= 0})


def permute_corners(data: Table, records: Table, record: Layout, order: Sequence[int]) -> None:
    """In the records at some offsets, move every field of corner `order[k]` to corner k."""
    for field in _CORNER_FIELDS:
        for suffix in ("", SECOND_BUFFER):
            names = [name for k in range(4) if (name := f"{field}{k}{suffix}") in (record.names or ())]
            if len(names) > 1:  # a single colour or normal is the whole polygon's
                size = _RGB_SIZE if field == "c" else record[names[0]].itemsize
                permute_at(data, records[:, None] + [offset_of(record, name) for name in names], size, order)
