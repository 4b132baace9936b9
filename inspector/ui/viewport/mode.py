"""The base class of Console mode and Free mode."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from inspector.assets.camera import Doubles, Orbit
from inspector.assets.mesh import Floats, Mesh, without_strays
from inspector.session.session import Change, Session
from inspector.support.arrays import Indices
from inspector.ui.viewport.chunks import Chunks
from inspector.ui.viewport.layers import Layer, Scene
from inspector.ui.viewport.shading import CornerNormals, stored_facing

MOST_OVERLAID = 32_000  # triangles that get lines, in a mesh or a level
_MOST_FRAMED = 30_000  # triangles; an even sample frames as well as all
_MOST_SOUGHT = 4096  # triangles, in which a moved camera must still see the mesh
_RADIANS_PER_PIXEL = 0.008
_SURROUNDINGS = 0.15  # of the model's radius: so much stays in view around a framed selection


class Mode(ABC):
    """A way of viewing a frame. Places and movements are in the widget's pixels, as (x, y)."""

    help: ClassVar[str]

    def __init__(self, session: Session) -> None:
        self.session = session
        self.size = np.ones(2)

    def follow(self, changes: Change) -> None:
        if changes & Change.SHAPE:
            self._clear_cached("facing", "chunks")

    def _clear_cached(self, *cached: str) -> None:
        for name in cached:
            vars(self).pop(name, None)

    @cached_property
    def facing(self) -> CornerNormals:
        assert self.session.shape
        return stored_facing(self.session.shape)

    @cached_property
    def chunks(self) -> Chunks:
        assert self.session.mesh
        return Chunks(self.session.mesh.positions)

    @property
    def is_capped(self) -> bool:
        mesh = self.session.mesh
        return self.session.posed_model is None and mesh is not None and len(mesh.faces) > MOST_OVERLAID

    def overlaid(self, mesh: Mesh) -> Indices:
        """Return the triangles that get overlays: all shown or, if too many, those nearest the selection.

        Without a selection, they are those nearest the middle.
        """
        if not self.is_capped:
            return self.shown(mesh)
        around = mesh.positions[self.selected(mesh)[:1], 0]
        return self.chunks.nearest(around[0] if len(around) else mesh.bounds.mean(axis=0), MOST_OVERLAID)

    def sought(self, orbit: Orbit) -> Floats:
        """Return the triangles to keep in sight. A large mesh gives a sample, and those around the target."""
        assert self.session.mesh
        triangles = self.session.mesh.positions
        if len(triangles) <= _MOST_SOUGHT:
            return triangles
        around = self.chunks.nearest(np.array(orbit.target, np.float32), _MOST_SOUGHT // 2)
        return np.concatenate([_sample(triangles, _MOST_SOUGHT // 2), triangles[around]])

    @abstractmethod
    def scene(self, overlays: Sequence[Layer]) -> Scene: ...

    @abstractmethod
    def triangles(self, mesh: Mesh, chosen: Indices) -> Floats:
        """The positions of some triangles, in this mode's space."""

    @abstractmethod
    def shown(self, mesh: Mesh) -> Indices:
        """The triangles that are drawn at this step."""

    @abstractmethod
    def arrows(self, mesh: Mesh, chosen: Indices, vectors: Floats) -> Floats:
        """Vectors of the world, as lines from the corners of some triangles."""

    def placed(self, points: Floats) -> Floats:
        """Points of the world, in this mode's space."""
        return points

    @abstractmethod
    def turn(self, movement: Doubles) -> None: ...

    def move_light(self, movement: Doubles) -> None:
        """Move the light by a drag. A mode without a light turns the camera instead."""
        self.turn(movement)

    @abstractmethod
    def pan(self, movement: Doubles) -> None: ...

    @abstractmethod
    def dolly(self, factor: float, place: Doubles) -> None:
        """Move the camera `factor` times nearer to what is at a place."""

    def magnify(self, factor: float, place: Doubles) -> None:
        self.dolly(factor, place)

    @abstractmethod
    def click(self, place: Doubles) -> None: ...

    @abstractmethod
    def frame(self, mesh: Mesh) -> None:
        """Bring the selection into full view, or else the whole mesh."""

    @abstractmethod
    def reset(self) -> None: ...

    def describe(self, place: Doubles | None) -> str:
        """One line about what is under the cursor."""
        return self.help

    def selected(self, mesh: Mesh) -> Indices:
        """The triangles of the selected polygons, or else of the selected calls."""
        focus, posed = self.session.focus, self.session.posed
        if focus.polygons:
            return np.flatnonzero(np.isin(mesh.faces, focus.polygons))
        if posed is None or focus.packet is not None:
            return np.zeros(0, np.int64)
        calls = posed.polygons["call"][mesh.faces]
        return np.flatnonzero((calls >= focus.calls.start) & (calls < focus.calls.stop))

    def points_to_frame(self, mesh: Mesh) -> Floats:
        points = without_strays(_sample(mesh.positions[self.selected(mesh)]))
        if not len(points):
            return framed_points(mesh)
        reach = mesh.radius * _SURROUNDINGS
        if self.session.posed_model is None:  # a level dwarfs its parts
            reach = min(reach, float(np.ptp(points, axis=0).max()) or reach)
        around = np.vstack([np.eye(3), -np.eye(3)]) * reach
        return np.vstack([points, points.mean(axis=0) + around], dtype=np.float32)


def framed_points(mesh: Mesh) -> Floats:
    return without_strays(_sample(mesh.positions), mesh.stray)


def _sample(triangles: Floats, most: int = _MOST_FRAMED) -> Floats:
    return triangles[:: len(triangles) // most + 1]


def dragged(orbit: Orbit, movement: Doubles) -> Orbit:
    """Return the orbit turned by a drag, so that the near side of the model follows the cursor."""
    return orbit.turned(*(movement * _RADIANS_PER_PIXEL))
