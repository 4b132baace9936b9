"""The application's side of libhmd: map and scan once, then GsSortUnit for each block of each frame."""

import numpy as np

from formats.hmd.model import Hmd, Primitive
from formats.layout import Fault, Table
from gte.registers import SLOT_COUNT
from inspector.libhmd import drivers
from inspector.libhmd.capture import MAX_PACKETS, MAX_POLYGONS, Capture
from inspector.libhmd.machine import MAX_PROJECTIONS, OVER_THE_LIMIT, RUNNING
from inspector.libhmd.memory import DriverStop, map_unit, mark_scanned
from inspector.libhmd.runtime import Driver, Runtime
from inspector.libhmd.setup import Setup

_COUNTERS = ("projection_count", "polygon_count", "packet_count", "word_count")
_LIMITS = f"{MAX_POLYGONS:,} polygons, {MAX_PACKETS:,} packets or {MAX_PROJECTIONS:,} vertices in a frame"


class Sorter:
    def __init__(self, hmd: Hmd, setup: Setup) -> None:
        self.runtime = Runtime(hmd, setup)
        self._scan_faults: list[Fault] = []
        map_unit(hmd, self.runtime.memory)
        mark_scanned(hmd, self.runtime.memory)
        bound = {primitive.offset: self._bind(primitive) for primitive in hmd.primitives}
        self._drivers = [bound[primitive.offset][0] for _, primitive in hmd.calls]
        self._has_driver = tuple(bound[primitive.offset][1] for _, primitive in hmd.calls)
        self._calls_of_block = {b: hmd.calls_of_block(b) for b, chain in enumerate(hmd.blocks) if chain}

    def _bind(self, primitive: Primitive) -> tuple[Driver, bool]:
        binder = drivers.BINDERS.get(primitive.type.driver) if primitive.type else None
        try:
            driver = (binder or drivers.bind_without_driver)(self.runtime, primitive)
        except DriverStop as stop:
            driver = drivers.do_nothing
            if binder:
                self._scan_faults.append(_fault(primitive, stop))
        return driver, binder is not None

    def sort(self) -> Capture:
        """Run the next frame."""
        runtime, machine, hmd = self.runtime, self.runtime.machine, self.runtime.hmd
        for counter in _COUNTERS:
            machine[counter] = 0
        machine["buffer_index"] = runtime.frame & 1
        states = np.zeros((len(hmd.calls), SLOT_COUNT), np.int64)
        worlds = np.zeros((len(hmd.calls), 12), np.int64)
        faults = list(self._scan_faults)
        for block, calls in self._calls_of_block.items():
            if (coordinate := hmd.coordinate_of(block)) is not None:
                runtime.enter_coordinate(coordinate)
            worlds[calls.start : calls.stop] = runtime.world.matrix + runtime.world.translation
            for call in calls:
                states[call] = runtime.gte
                try:
                    self._call(call)
                except DriverStop as stop:
                    faults.append(_fault(hmd.calls[call][1], stop))
        runtime.frame += 1
        return Capture(
            hmd=hmd,
            setup=runtime.setup,
            frame=runtime.frame - 1,
            has_driver=self._has_driver,
            gte_states=states,
            worlds=worlds,
            view=np.array(runtime.view.matrix + runtime.view.translation),
            polygons=_copy(machine["polygons"][: machine["polygon_count"]]),
            packets=_copy(machine["packets"][: machine["packet_count"]]),
            words=machine["words"][: machine["word_count"]].copy(),
            faults=tuple(dict.fromkeys(faults)),
        )

    def _call(self, call: int) -> None:
        machine = self.runtime.machine
        machine["call"], machine["stop"] = call, RUNNING
        self._drivers[call]()
        if machine["stop"] == OVER_THE_LIMIT:
            raise DriverStop("frame-limit", f"passes the limit of {_LIMITS}")
        if machine["stop"] != RUNNING and self._has_driver[call]:
            raise DriverStop("data-past-end", "has records past the end of the file")


def _fault(primitive: Primitive, stop: DriverStop) -> Fault:
    return Fault(stop.code, f"has a primitive ({primitive.name}) that {stop}", primitive.offset)


def _copy(table: Table) -> Table:
    """As bytes: numpy would copy nested records one field at a time."""
    return table.view(np.uint8).copy().view(table.dtype)
