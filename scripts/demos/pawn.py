"""A chess pawn whose normals were turned to (x, -z, y), as the Madnight engine's older converters do it."""

import numpy as np

from formats.meshbin import UNUSED, write_meshbin
from gte.fixed import ONE
from scripts.demos.arrays import rounded
from scripts.demos.lathe import arc, lathe, smoothed

_SIDES = 24
_FOOT = [(0, 0), (120, 0), (172, 0), (176, 50), (128, 66), (134, 100), (76, 130)]
_STEM = [(48, 240), (50, 290), (112, 304), (104, 328), (46, 336)]
_Y_DOWN = (1, -1, -1)


def pawn() -> bytes:
    outline = np.vstack([smoothed(_FOOT + _STEM), arc((0, 418), 88, -48, 90, 9)])
    surface = lathe(outline, _SIDES)
    positions, normals = (grid[:, :-1].reshape(-1, 3) * _Y_DOWN for grid in surface[:2])
    here = np.arange(len(positions)).reshape(-1, _SIDES)
    here[[0, -1]] = here[[0, -1], :1]  # each pole is one vertex
    right = np.roll(here, -1, axis=1)
    faces = np.stack([here[1:], right[1:], here[:-1], right[:-1]], axis=-1)
    faces[0] = faces[0][:, [0, 3, 1, 2]]
    faces[-1] = faces[-1][:, [0, 1, 3, 2]]
    faces[[0, -1], :, 1] = UNUSED
    used, slots = np.unique(np.append(UNUSED, faces), return_inverse=True)
    indices, (x, y, z) = slots[1:].reshape(-1, 4) - 1, normals[used[1:]].T
    swapped = rounded(np.column_stack([x, -z, y]) * ONE)
    return write_meshbin(rounded(positions[used[1:]]), swapped, indices, indices)
