"""The console as drivers find it: the loaded file, the GTE, and libgs's view and lights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from formats.hmd.model import Hmd
from gte import registers as r
from gte.fixed import divide, s16, s32, square_root
from gte.matrix import Matrix, Transform, Vector, compose, multiply
from inspector.libhmd.capture import NONE
from inspector.libhmd.coordinates import Coordinates
from inspector.libhmd.machine import ELEMENT_SIZE, MACHINE, new_record
from inspector.libhmd.memory import Memory
from inspector.libhmd.setup import LookAt, Setup
from inspector.libhmd.view import view_transform

Driver = Callable[[], None]

_DEPTH_SCALES = (341, 256)  # ZSF3 and ZSF4: a quarter of the mean


class Snapshot(NamedTuple):
    """All that carries over from one frame to the next."""

    frame: int
    setup: Setup
    memory: bytes
    origins: bytes
    gte: bytes
    view: Transform
    world: Transform
    light_directions: Matrix


class Runtime:
    def __init__(self, hmd: Hmd, setup: Setup) -> None:
        self.hmd = hmd
        self.machine = new_record(MACHINE)
        self.machine["size"] = len(hmd.data)
        self.gte: r.State = self.machine["gte"]
        self.memory = Memory(self.machine["memory"].view(np.uint8)[: len(hmd.data)])
        self.memory.bytes[:] = np.frombuffer(hmd.data, np.uint8)
        origins = self.machine["origins"][: len(hmd.data) // ELEMENT_SIZE + 1]
        origins["source"]["offset"] = origins["source"]["call"] = NONE
        self._origins = origins.view(np.uint8)
        self.coordinates = Coordinates(hmd, self.memory)
        self.frame = 0
        self.configure(setup)

    def configure(self, setup: Setup) -> None:
        """What a program does once, before its first frame."""
        self.setup = setup
        self.machine["slot_shift"] = setup.slot_shift
        self.gte[:] = 0
        self.gte[r.ZSF3], self.gte[r.ZSF4] = _DEPTH_SCALES
        self.gte[r.H] = s16(setup.projection)
        self.gte[r.DQA], self.gte[r.DQB] = s16(setup.fog.dqa), s32(setup.fog.dqb)
        self.load(r.FAR_COLOUR, tuple(level << 4 for level in setup.fog.colour))
        self.load(r.BACKGROUND, tuple(level & ~15 for level in setup.ambient))
        self.view = view_transform(setup.view, setup.screen)
        if isinstance(setup.view, LookAt):
            self.load(r.ROTATION, self.view.matrix)
        self.world = Transform()
        self.light_directions: Matrix = (0,) * 9
        for index, light in enumerate(setup.lights):
            toward = tuple(-component for component in light.direction)
            self.set_light(index, toward, tuple((level << 12) // 255 for level in light.colour))

    def load(self, slot: int, values: tuple[int, ...]) -> None:
        self.gte[slot : slot + len(values)] = values

    def set_light(self, index: int, toward: Vector, colour: Vector) -> None:
        length = square_root(s32(sum(component * component for component in toward)))
        if length:
            row = tuple(s16(divide(s32(component << 12), length)) for component in toward)
            rows = self.light_directions
            self.light_directions = rows[: 3 * index] + row + rows[3 * index + 3 :]
            self.gte[r.LIGHT_COLOUR + index : r.LIGHT_COLOUR + 9 : 3] = colour

    def world_of(self, coordinate: int) -> Transform:
        return self.coordinates.world(coordinate, stamp=self.frame + 1)

    def enter_coordinate(self, coordinate: int) -> None:
        """The application's work before each block. It asks for the matrix twice, and the cache notices."""
        self.load(r.LIGHT, multiply(self.light_directions, self.world_of(coordinate).matrix))
        self.world = self.world_of(coordinate)
        to_screen = compose(self.view, self.world)
        self.load(r.ROTATION, to_screen.matrix + to_screen.translation)

    def snapshot(self) -> Snapshot:
        arrays = (array.tobytes() for array in (self.memory.bytes, self._origins, self.gte))
        memory, origins, gte = arrays
        return Snapshot(
            self.frame, self.setup, memory, origins, gte, self.view, self.world, self.light_directions
        )

    def restore(self, snapshot: Snapshot) -> None:
        self.configure(snapshot.setup)
        self.frame, self.view, self.world = snapshot.frame, snapshot.view, snapshot.world
        self.light_directions = snapshot.light_directions
        self.memory.bytes[:] = np.frombuffer(snapshot.memory, np.uint8)
        self._origins[:] = np.frombuffer(snapshot.origins, np.uint8)
        self.gte[:] = np.frombuffer(snapshot.gte, np.int64)
