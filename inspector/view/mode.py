"""What the two ways of looking at a frame have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from inspector.camera import Doubles, Orbit
from inspector.libhmd.capture import Indices
from inspector.mesh import Floats, Mesh, without_strays
from inspector.session import Change, Session
from inspector.view.layers import Layer, Scene

_RADIANS_PER_PIXEL = 0.008
_SURROUNDINGS = 0.15  # of the model's radius: so much stays in view around a framed selection


class Mode(ABC):
    """Places and movements are in the widget's pixels, as (x, y)."""

    help: ClassVar[str]

    def __init__(self, session: Session) -> None:
        self.session = session
        self.size = np.ones(2)

    @abstractmethod
    def follow(self, changes: Change) -> None: ...

    @abstractmethod
    def scene(self, overlays: Sequence[Layer]) -> Scene: ...

    @abstractmethod
    def triangles(self, mesh: Mesh) -> Floats:
        """The mesh's positions, in this mode's space."""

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

    @abstractmethod
    def pan(self, movement: Doubles) -> None: ...

    @abstractmethod
    def dolly(self, factor: float, place: Doubles) -> None:
        """Come this many times nearer to what is at a place."""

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
        points = without_strays(mesh.positions[self.selected(mesh)])
        if not len(points):
            return without_strays(mesh.points)
        around = np.vstack([np.eye(3), -np.eye(3)]) * mesh.radius * _SURROUNDINGS
        return np.vstack([points, points.mean(axis=0) + around], dtype=np.float32)


def dragged(orbit: Orbit, movement: Doubles) -> Orbit:
    """The near side of the model follows the cursor."""
    return orbit.turned(*(movement * _RADIANS_PER_PIXEL))
