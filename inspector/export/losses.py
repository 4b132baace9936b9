"""What a model holds that glTF has no place for."""

from collections.abc import Iterable, Iterator

import numpy as np

from formats.hmd import mime
from formats.hmd.model import Hmd
from formats.hmd.type_word import ADV, DIV, FOG, Category
from inspector.checks.sampling import SAMPLING_CODES
from inspector.documents.base import Document
from inspector.findings import Finding
from inspector.libhmd import driver_table
from inspector.libhmd.memory import Memory
from inspector.libhmd.motion.animation import Animation
from inspector.setups.motion_choices import weight_arrays


def texture_faults(model: Document, findings: Iterable[Finding]) -> list[str]:
    """Where its polygons read what is overwritten or missing, which an export takes as it is."""
    return [
        each.message for each in findings if each.code in SAMPLING_CODES and each.assets[0] == model.asset
    ]


def losses(hmd: Hmd) -> Iterator[str]:
    kinds = [each.type for each in hmd.primitives if each.type]
    bits = np.bitwise_or.reduce([0, *(kind.word for kind in kinds if kind.is_polygon)])
    bent = (
        each
        for each in hmd.primitives
        if each.type and each.type.driver in (mime.JOINT_AXES, mime.JOINT_ANGLES)
    )
    weights = [range(each.offset, each.offset + 4 * each.size) for each in weight_arrays(hmd) if each.offset]
    targets = [track.record.target for track in Animation(hmd, Memory.copy_of(hmd)).tracks]
    strays = (
        at
        for at in targets
        if at is not None and not any(at in span for span in (hmd.coordinates.span, *weights))
    )
    for is_lost, what in (
        (bits & FOG, "fog"),
        (bits & (DIV | ADV), "subdivision: the polygons are whole"),
        (Category.ENVMAP in hmd.categories, "environment maps: their polygons are plain"),
        (Category.EQUIPMENT in hmd.categories, "cameras and lights"),
        (any(each.section("weights") is None for each in bent), "joint MIMe whose weights the program sets"),
        (any(True for _ in strays), "tracks that animate anything but coordinates and MIMe weights"),
        (
            any(k.driver not in driver_table.ALL and not k.is_polygon for k in kinds),
            "primitives of unknown types",
        ),
    ):
        if is_lost:
            yield what
