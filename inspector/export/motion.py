"""Play each sequence to sample its poses, and each vertex MIMe weight to get its morph target."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from formats.hmd import mime
from formats.hmd.model import Hmd, Primitive
from formats.layout import S16, Table
from gte.fixed import ONE
from inspector.export.space import Trs
from inspector.libhmd.memory import DriverStop, Memory
from inspector.libhmd.motion import vector_mime
from inspector.libhmd.motion.animation import Animation
from inspector.libhmd.motion.joint_mime import joints
from inspector.libhmd.motion.length import sequence_length
from inspector.libhmd.motion.weights import weights_id, weights_of
from inspector.libhmd.setup import AnimationEvent, Setup
from inspector.setups.motion_choices import WeightArray, weight_arrays

MAX_SEQUENCES, MAX_MORPHS = 256, 256
MAX_SAMPLES = 1 << 21  # frames times coordinates or tracks, over all sequences

Weight = tuple[WeightArray, int]


class Clip(NamedTuple):
    trs: Trs  # frame, coordinate
    weights: dict[Weight, Table]  # of those that the file holds, for each frame

    @property
    def frames(self) -> int:
        return len(self.trs.scale)


def _of_types(hmd: Hmd, *types: int) -> list[Primitive]:
    return [each for each in hmd.primitives if each.type and each.type.driver in types]


def sequences_and_room(hmd: Hmd) -> tuple[int, int]:
    """How many sequences it has, and how many frames of them may be sampled."""
    tracks = Animation(hmd, Memory.copy_of(hmd)).tracks
    count = max((len(track.sequences) for track in tracks), default=0)
    return count, MAX_SAMPLES // max(1, len(hmd.parents), len(tracks))


def play(hmd: Hmd, sequence: int, most_frames: int) -> Iterator[Memory]:
    """Memory as each frame is drawn, and once more to close a loop. Sequence 0 starts as the file has it."""
    setup = replace(Setup(), animation=(AnimationEvent(sequence=sequence),) if sequence else ())
    memory = Memory.copy_of(hmd)
    animation = Animation(hmd, memory)
    animation.start()
    animation.apply(setup.animation)
    benders = _of_types(hmd, mime.JOINT_AXES, mime.JOINT_ANGLES)
    resets = _of_types(hmd, mime.JOINT_AXES | mime.RESET, mime.JOINT_ANGLES | mime.RESET)
    for _ in range(min(most_frames, sequence_length(hmd, setup).frames + 1) if most_frames > 1 else 1):
        for track in animation.tracks:
            with suppress(DriverStop):
                track.update()
        for primitive in benders:
            with suppress(DriverStop):
                weights = weights_of(primitive, memory, {})
                for joint in joints(primitive, memory):
                    joint.bend(weights)
        yield memory
        for primitive in resets:
            with suppress(DriverStop):
                for joint in joints(primitive, memory):
                    joint.reset()


def clip(hmd: Hmd, sequence: int, most_frames: int) -> Clip:
    held = [
        array
        for array in weight_arrays(hmd)
        if array.offset is not None and array.offset + 4 * array.size <= len(hmd.data)
    ]
    poses, rows = [], []
    for memory in play(hmd, sequence, most_frames):
        poses.append(memory.table(hmd.coordinates).copy())
        rows.append(
            [weight for array in held for weight in memory.load(f"<{array.size}i", array.offset or 0)]
        )
    keys = [(array, index) for array in held for index in range(array.size)]
    return Clip(Trs.of(np.array(poses)), dict(zip(keys, np.array(rows).T / ONE, strict=True)))


def morphs(hmd: Hmd) -> Iterator[tuple[Weight, Table]]:
    """What each weight at 1.0 adds to the file, as 16-bit numbers."""
    before = np.frombuffer(hmd.data, S16, len(hmd.data) // 2)
    primitives = _of_types(hmd, mime.VERTICES, mime.NORMALS)
    for array in weight_arrays(hmd):
        own = [
            each
            for each in primitives
            if (weights_id(each), each.section("weights")) == (array.id, array.offset)
        ]
        for index in range(array.size if own else 0):
            memory = Memory.copy_of(hmd)
            for primitive in own:
                with suppress(DriverStop):
                    vector_mime.add_differences(primitive, memory, [0] * index + [ONE])
            yield (array, index), memory.bytes[: 2 * len(before)].view(S16) - before
