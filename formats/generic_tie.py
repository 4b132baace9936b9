"""Jak 1's generic-tie blob: a fragment's tint and normals. It has no magic and no positions."""

from typing import Any, NamedTuple

from formats.layout import S8, U8, U16, FormatError, Records, layout, read

HEADER = layout(
    effect=U8,
    interp_table_size=U8,
    num_bps=U8,  # base points
    num_ips=U8,  # interpolated points
    tint=(U8, 4),
    index_table_offset=U16,
    kick_table_offset=U16,
    normal_table_offset=U16,
    interp_table_offset=U16,
    num_strips=U8,
    expanded=U8,
    num_dps=U16,
    num_vtxs=U16,
    strip_table=(U8, 10),
)
NORMAL = layout(normal=(S8, 3), zero=U8)


class GenericTie(NamedTuple):
    header: dict[str, Any]
    normals: Records


def read_generic_tie(data: bytes) -> GenericTie:
    header = read(data, 0, HEADER, "its header")
    normals = Records(header["normal_table_offset"], NORMAL, header["num_bps"] + header["num_ips"])
    if not normals.fits(data):
        raise FormatError(
            f"its normal table would end at byte {normals.end:,}, but it has only {len(data):,}"
        )
    if (fourth := normals.read(data)["zero"]).any():
        raise FormatError(f"normal {(fourth != 0).argmax()} has a fourth byte that is not 0")
    return GenericTie(header, normals)
