"""Faults in what an HMD's primitives refer to."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from formats.hmd import envmap, ground
from formats.hmd.model import Hmd, Primitive
from formats.hmd.polygons import polygon_runs, record_layouts
from formats.layout import Fault
from inspector.libhmd import exported
from inspector.libhmd.capture import MAX_POLYGONS, Fate
from inspector.libhmd.environment import layers_of
from inspector.libhmd.memory import DriverStop
from inspector.libhmd.rest_pose import RestPose
from inspector.text import counted


def primitive_faults(pose: RestPose) -> Iterator[Fault]:
    yield from _driverless(pose.hmd)
    for primitive in pose.hmd.primitives:
        if primitive.type and primitive.type.driver in exported.ALL and primitive.type.is_polygon:
            yield from _polygon_records(pose.hmd, primitive)
        if primitive.type and primitive.type.driver in exported.ENVMAP:
            yield from _maps(pose.hmd, primitive)
        if ground.is_ground(primitive):
            yield from _patch(pose.hmd, primitive)
    yield from _stray_indices(pose)
    if not pose.is_complete:
        yield Fault("frame-limit", f"passes the limit of {MAX_POLYGONS:,} polygons in a frame")


def _driverless(hmd: Hmd) -> Iterator[Fault]:
    by_type = defaultdict(list)
    for primitive in hmd.primitives:
        if primitive.type and primitive.type.driver not in exported.ALL:
            by_type[primitive.type.driver].append(primitive)
    for primitives in by_type.values():
        first = primitives[0]
        assert first.type
        name = f"{first.type.driver_name} ({first.type.description})"
        code = "no-driver" if record_layouts(first.type) else "unknown-type"
        yield Fault(code, f"has {counted(len(primitives), 'primitive')} with no driver: {name}", first.offset)


def _polygon_records(hmd: Hmd, primitive: Primitive) -> Iterator[Fault]:
    if primitive.section("polygons") is None:
        yield Fault("section-missing", f"has no polygon section for {primitive.name}", primitive.offset)
    elif not all(run.fits(hmd.data) for run in polygon_runs(hmd, primitive)):
        yield Fault("data-past-end", f"ends before the records of {primitive.name} do", primitive.offset)


def _fault(primitive: Primitive, code: str, problem: str) -> Fault:
    return Fault(code, f"has a primitive ({primitive.name}) that {problem}", primitive.offset)


def _maps(hmd: Hmd, primitive: Primitive) -> Iterator[Fault]:
    try:
        layers_of(hmd, primitive)
    except DriverStop as stop:
        yield _fault(primitive, stop.code, str(stop))
    for each in envmap.maps_of(primitive.type):
        if not each.fits(primitive.header):
            yield _fault(
                primitive, "leftover-memory", f"has a header too short for its {each.name}'s settings"
            )
        elif each.is_relocated(primitive.header):
            yield _fault(primitive, "setting-relocated", f"has bit 31 set in its {each.name}'s settings")


def _patch(hmd: Hmd, primitive: Primitive) -> Iterator[Fault]:
    missing = [name for name in ground.needed_sections(primitive) if primitive.section(name) is None]
    if missing:
        yield _fault(primitive, "section-missing", f"has a header with no pointer to its {missing[0]}")
    elif (patch := ground.read_patch(hmd, primitive)) is None:
        yield _fault(primitive, "data-past-end", "has its patch past the end of the file")
    elif not patch.grid.points_across:
        yield _fault(primitive, "ground-no-width", "has a grid 0 points across")
    elif patch.cells(hmd.data, ground.fair_share(hmd)).is_cut:
        yield _fault(primitive, "data-past-end", "has records past the end of the file")


def _stray_indices(pose: RestPose) -> Iterator[Fault]:
    stray = pose.polygons[["call", "offset"]][pose.polygons["fate"] == Fate.UNREADABLE]
    for call, first, count in zip(
        *np.unique(stray["call"], return_index=True, return_counts=True), strict=True
    ):
        primitive = pose.hmd.calls[call][1]
        if primitive.type and primitive.type.driver in exported.ALL:
            message = f"lacks vertices or normals for {counted(count, 'polygon')} of {primitive.name}"
            yield Fault("index-out-of-range", message, int(stray["offset"][first]))
