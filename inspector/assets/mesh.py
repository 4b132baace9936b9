"""The triangle mesh that every source gives to the view and the checks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from formats.layout import Table
from inspector.support.arrays import Indices

Floats = NDArray[np.float32]

QUAD_HALVES = np.array([[0, 1, 2], [1, 3, 2]])
_EVERY = slice(None)
_STRAY = 1000  # times as far from the middle as most points are
_ENOUGH = 20_000  # points; an even sample finds the middle as well as all


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in world space, with y down. A front face goes clockwise on the screen."""

    positions: Floats  # triangle, corner, axis
    normals: Floats  # likewise; 1.0 is unit length, and zero is none
    faces: Indices  # the source's polygon that each triangle is part of
    corners: Indices  # triangle, corner: which corner of that polygon
    stray: float = _STRAY  # a point this many times as far from the middle as most is not framed

    @cached_property
    def points(self) -> Floats:
        return self.positions.reshape(-1, 3)

    @cached_property
    def bounds(self) -> Floats:
        """The lowest and the highest corner of the bounding box, without stray points."""
        points = without_strays(self.points, self.stray)
        return _box(points) if len(points) else np.zeros((2, 3), np.float32)

    @property
    def radius(self) -> float:
        return max(1.0, float(np.linalg.norm(self.bounds[1] - self.bounds[0])) / 2)

    @cached_property
    def is_side(self) -> NDArray[np.bool_]:
        """For each corner, whether the edge to the next is a polygon's side rather than a quad's diagonal."""
        is_quad = np.bincount(self.faces)[self.faces] == len(QUAD_HALVES)
        is_shared = np.isin(self.corners, np.intersect1d(*QUAD_HALVES))
        is_side: NDArray[np.bool_] = ~(is_quad[:, None] & is_shared & np.roll(is_shared, -1, axis=1))
        return is_side

    def column(self, values: Table, triangles: Indices | slice = _EVERY) -> Table:
        """Return the values of the polygons' corners, rearranged for the triangles' corners."""
        return values[self.faces[triangles, None], self.corners[triangles]]


def without_strays(points: ArrayLike, stray: float = _STRAY) -> Floats:
    """Return the points without far outliers, for framing.

    A part whose coordinate is not set until it is animated can lie anywhere.
    """
    rows = np.asarray(points, np.float32).reshape(-1, 3)
    if not len(rows):
        return rows
    sample = rows[:: len(rows) // _ENOUGH + 1]
    middle = np.median(sample, axis=0)
    limit = stray * max(1.0, float(np.median(np.abs(sample - middle).max(axis=1))))
    if np.abs(_box(rows) - middle).max() <= limit:
        return rows
    kept: Floats = rows[np.abs(rows - middle).max(axis=1) <= limit]
    return kept


def _box(points: Floats) -> Floats:
    """Return the bounding box of some points. A column at a time is many times as fast in numpy."""
    return np.array([(column.min(), column.max()) for column in points.T]).T


def angles(a: Table, b: Table) -> Floats:
    """Return the angles in degrees between vectors of any length."""
    return np.asarray(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1))))
