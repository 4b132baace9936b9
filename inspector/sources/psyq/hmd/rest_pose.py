"""A model's polygons as its file has them, in a capture's columns. It needs no view and no kernel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from formats.hmd.ground import is_ground, read_patch
from formats.hmd.layouts import PRECALCULATION_DATA
from formats.hmd.model import Hmd, Primitive
from formats.hmd.polygons import polygon_runs, record_layouts
from formats.hmd.type_word import QUAD
from formats.layout import U16, Layout, Records, Table
from formats.polygon_fields import VECTOR, field_offsets
from gte.matrix import Transform
from inspector.assets.setup import IN_PLACE, Placement
from inspector.capture.columns import MAX_POLYGONS, NEUTRAL_GREY, POLYGON, Fate
from inspector.capture.pose import Pose
from inspector.sources.psyq.hmd.calls import calls_of
from inspector.sources.psyq.hmd.coordinates import Coordinates
from inspector.sources.psyq.hmd.memory import Memory
from inspector.sources.psyq.hmd.rest_ground import ground_polygons
from inspector.support.arrays import NONE, Indices
from inspector.support.progress import giving_way

_ELEMENT = VECTOR.itemsize
_MAX_CALCULATED = 1 << 22
_WASTED_CELL = 4  # a ground cell after its driver has stopped counts as this many toward that limit


@dataclass(frozen=True, eq=False, kw_only=True)
class RestPose(Pose):
    """A model's polygons as stored. Nothing is projected, so their only possible fate is UNREADABLE."""

    hmd: Hmd
    is_complete: bool  # False if the model passes the limits of a frame


def rest_pose(hmd: Hmd) -> RestPose:
    lister = _PolygonLister(hmd)
    tables, total = [], 0
    for call, (_, primitive) in giving_way(enumerate(hmd.calls)):
        table = lister.visit(call, primitive)
        total += len(table)
        if total > MAX_POLYGONS or lister.calculated > _MAX_CALCULATED:
            break
        tables.append(table.view(np.uint8))
    polygons = np.concatenate([np.zeros(0, np.uint8), *tables]).view(POLYGON)
    memory = Memory.copy_of(hmd)
    return RestPose(
        calls=calls_of(hmd),
        polygons=polygons,
        worlds=call_worlds(hmd, memory),
        parents=hmd.parents,
        joints=hmd.coordinates.read(hmd.data),
        hmd=hmd,
        is_complete=len(tables) == len(hmd.calls),
    )


def call_worlds(hmd: Hmd, memory: Memory, placement: Placement = IN_PLACE) -> NDArray[np.int64]:
    """For each call, the world transform that was set last."""
    coordinates = Coordinates(hmd, memory)
    memory.table(hmd.coordinates)["flg"] = 0
    current, worlds = Transform(), []
    for block, chain in enumerate(hmd.blocks):
        if chain and (coordinate := hmd.coordinate_of(block)) is not None:
            current = placement.placed(coordinates.world(coordinate, stamp=1))
        worlds.append(current.matrix + current.translation)
    return np.array(worlds, np.int64)[[block for block, _ in hmd.calls]]


class _PolygonLister:
    def __init__(self, hmd: Hmd) -> None:
        self.hmd = hmd
        self.halves = np.frombuffer(hmd.data, U16, len(hmd.data) // 2)
        # For each calculated element: the offset that it was calculated from, and the call that did it.
        self.origins = np.full((len(hmd.data) // _ELEMENT + 1, 2), NONE, np.int32)
        self.calculated = 0

    def visit(self, call: int, primitive: Primitive) -> Table:
        if primitive.type and primitive.type.is_precalculation:
            self.precalculate(call, primitive)
        elif primitive.type and record_layouts(primitive.type):
            return self.polygons(call, primitive)
        elif is_ground(primitive) and (patch := read_patch(self.hmd, primitive)):
            cells = patch.cells(self.hmd.data, MAX_POLYGONS + 1)
            table = ground_polygons(self.hmd.data, patch, cells, call)
            self.calculated += (cells.work - len(table)) * _WASTED_CELL
            return table
        return np.zeros(0, POLYGON)

    def precalculate(self, call: int, primitive: Primitive) -> None:
        for numbers in Records(primitive.data_offset, PRECALCULATION_DATA).read(self.hmd.data).tolist():
            for what, (count, first, target) in (("vertices", numbers[:3]), ("normals", numbers[3:])):
                source, destination = primitive.section(what), primitive.section(f"calculated_{what}")
                if source is not None and destination is not None:
                    rows = self.origins[destination // _ELEMENT + target :][:count]
                    offsets = source + (first + np.arange(len(rows))) * _ELEMENT
                    # Clipped, or the offsets would wrap in 32 bits.
                    rows[:, 0], rows[:, 1] = offsets.clip(max=len(self.hmd.data)), call
                    self.calculated += len(rows)

    def polygons(self, call: int, primitive: Primitive) -> Table:
        assert primitive.type
        layouts = record_layouts(primitive.type)
        runs = [run.within(self.hmd.data) for run in polygon_runs(self.hmd, primitive)]
        offsets = np.array([at for run in runs for at in run.span[:: run.layout.itemsize]], np.int64)
        is_later = np.repeat([run.layout != layouts[0] for run in runs], [run.count for run in runs]) > 0
        table = np.zeros(len(offsets), POLYGON)
        count = 4 if primitive.type.shape == QUAD else 3
        table["call"], table["offset"], table["corner_count"] = call, offsets, count

        def column(name: str) -> Indices:
            if len(layouts) == 1:
                return self.column(layouts[0], name, offsets)
            values = self.column(layouts[0], name, offsets[~is_later])
            whole = np.zeros((len(offsets), values.shape[1]), np.int64)
            whole[~is_later], whole[is_later] = values, self.column(layouts[-1], name, offsets[is_later])
            return whole

        table["clut"], table["tpage"] = column("clut")[:, 0], column("tpage")[:, 0]
        table["window"] = np.maximum(column("window")[:, 0], 0)
        corners, colours, vertices = table["corners"], column("c"), column("v")
        corners["colour"] = np.where(colours == NONE, NEUTRAL_GREY, colours)
        corners["uv"] = np.maximum(column("uv"), 0)
        later = np.flatnonzero(is_later)
        vertices[later, 1] = vertices[later - 1, 2]
        vertices[later, 0] = vertices[later - 1, 1]
        rows = np.arange(len(offsets))
        table["reversed"] = (rows - np.maximum.accumulate(np.where(is_later, 0, rows))) & 1
        for what, indices, field in (("vertices", vertices, "vertex"), ("normals", column("n"), "normal")):
            indices[:, count:] = NONE
            is_stray = self.fetch(corners[field], call, primitive, what, indices)
            table["fate"][is_stray.any(axis=1)] = Fate.UNREADABLE
        return table

    def column(self, layout: Layout, name: str, records: Indices) -> Indices:
        relative = np.array(field_offsets(layout)[name])
        places = (records[:, None] + np.maximum(relative, 0)) // 2
        values = self.halves[places].astype(np.int64)
        if name in ("c", "window"):
            values |= self.halves[places + 1].astype(np.int64) << 16
        return np.where(relative == NONE, NONE, values)

    def fetch(self, sources: Table, call: int, primitive: Primitive, what: str, indices: Indices) -> Table:
        """Fill in vertices or normals, and return which indices lead outside the file."""
        is_shared = primitive.type is not None and primitive.type.is_shared
        section = primitive.section(f"calculated_{what}" if is_shared else what)
        last = len(self.hmd.data) - _ELEMENT
        offsets = (len(self.hmd.data) if section is None else section) + indices * _ELEMENT
        is_stray: Table = (indices != NONE) & (offsets > last)
        is_absent = (indices == NONE) | is_stray
        calls = np.full(offsets.shape, call)
        if is_shared:
            offsets, calls = np.moveaxis(self.origins[np.where(is_absent, 0, offsets) // _ELEMENT], -1, 0)
            is_absent |= (offsets == NONE) | (offsets > last)
        sources["offset"], sources["call"] = (
            np.where(is_absent, NONE, offsets),
            np.where(is_absent, NONE, calls),
        )
        places = np.where(is_absent, 0, offsets) // 2
        for step, axis in enumerate("xyz"):
            sources[axis] = np.where(is_absent, 0, self.halves[places + step].view(np.int16))
        return is_stray
