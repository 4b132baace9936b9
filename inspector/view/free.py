"""Free mode: the frame's geometry from any angle. Its space is the world, and its camera its own."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inspector.camera import Doubles, Orbit
from inspector.focus import Focus
from inspector.libhmd.capture import Fate, Indices
from inspector.mesh import Floats, Mesh, without_strays
from inspector.session import Change, Session
from inspector.steps import Phase
from inspector.view.guides import frustum, ground
from inspector.view.layers import Layer, Scene, Surface
from inspector.view.mode import Mode, dragged
from inspector.view.picking import hits, is_transparent
from inspector.view.projection import perspective
from inspector.view.surface import corner_uvs, surface_vertices

_HALF_VIEW = 0.32  # a tangent, along the widget's shorter side
_ASIDE = (0.25, 0.1)  # yaw and pitch away from the console's camera, so that its field can be made out
_FARTHEST = 1e10


class FreeMode(Mode):
    help = "Click a polygon. Drag orbits, the wheel zooms, middle-drag pans."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._path: Path | None = None
        self._moved: Orbit | None = None
        self._has_ghosts = False

    @property
    def orbit(self) -> Orbit:
        """Until it is moved, it keeps the model framed in a widget of any shape."""
        if self._moved or self.session.model is None:
            return self._moved or Orbit()
        mesh = self.session.model.mesh
        side = Orbit.of(self.session.workspace.setup.view, mesh.bounds.mean(axis=0)).turned(*_ASIDE)
        return side.framing(without_strays(mesh.points), self._half_view)

    def follow(self, changes: Change) -> None:
        if self._path != (path := self.session.model.real_path if self.session.model else None):
            self._path, self._moved = path, None
        if changes & Change.FRAME:
            vars(self).pop("_vertices", None)
        if changes & Change.STEP:
            vars(self).pop("_layers", None)

    def set_ghosts(self, has_ghosts: bool) -> None:
        """With ghosts, only what was emitted is solid. Without, all is but what is muted."""
        if has_ghosts != self._has_ghosts:
            self._has_ghosts = has_ghosts
            vars(self).pop("_layers", None)

    def scene(self, overlays: Sequence[Layer]) -> Scene:
        background = f"#{bytes(self.session.workspace.setup.background).hex()}"
        return Scene(background, perspective(self.orbit, self._half_view), [*self._layers, *overlays])

    @cached_property
    def _vertices(self) -> Floats:
        assert self.session.mesh and self.session.posed
        return surface_vertices(self.session.mesh, self.session.posed, self.session.viewing)

    @cached_property
    def _layers(self) -> list[Layer]:
        mesh = self.session.mesh
        if mesh is None:
            return []
        shown = self.shown(mesh)
        surface = Surface(self._vertices[shown[~self._is_ghost(mesh.faces[shown])]], self.session.moment.vram)
        return [surface, *ground(mesh), *frustum(mesh, self.session.viewing)]

    def triangles(self, mesh: Mesh) -> Floats:
        return mesh.positions

    def shown(self, mesh: Mesh) -> Indices:
        is_shown = mesh.faces < len(self.fates)
        if not self._has_ghosts:
            is_shown[is_shown] = self.fates[mesh.faces[is_shown]] != Fate.MUTED
        return np.flatnonzero(is_shown)

    @property
    def fates(self) -> Indices:
        """Of the polygons whose calls are done. Until there is a frame, none has been dropped."""
        step, posed, frame = self.session.step, self.session.posed, self.session.frame
        if posed is None or step.phase < Phase.CALL:
            return np.zeros(0, np.int64)
        fates = frame.fates if frame else np.full(len(posed.polygons), Fate.EMITTED)
        return fates[posed.polygons["call"] <= step.number] if step.phase is Phase.CALL else fates

    def _is_ghost(self, polygons: Indices) -> NDArray[np.bool_]:
        return np.asarray((self.fates[polygons] != Fate.EMITTED) & self._has_ghosts)

    def arrows(self, mesh: Mesh, chosen: Indices, vectors: Floats) -> Floats:
        return np.stack([mesh.positions[chosen], mesh.positions[chosen] + vectors], axis=-2)

    def turn(self, movement: Doubles) -> None:
        self._moved = dragged(self.orbit, movement)

    def pan(self, movement: Doubles) -> None:
        self._moved = self.orbit.panned(*(-2 * movement / self.size * self._half_view))

    def dolly(self, factor: float, place: Doubles) -> None:
        orbit = self.orbit
        self._moved = orbit.zoomed(min(1 / factor, _FARTHEST / orbit.distance), *self._direction(place))

    def click(self, place: Doubles) -> None:
        row = self._polygon_at(place)
        self.session.select(Focus(self.session.model) if row is None else self.session.links.polygons((row,)))

    def frame(self, mesh: Mesh) -> None:
        self._moved = self.orbit.framing(self.points_to_frame(mesh), self._half_view)

    def reset(self) -> None:
        self._moved = None

    def _polygon_at(self, place: Doubles) -> int | None:
        mesh, posed, orbit = self.session.mesh, self.session.posed, self.orbit
        if mesh is None or posed is None:
            return None
        shown, uvs, vram = self.shown(mesh), corner_uvs(mesh, posed), self.session.moment.vram
        is_ghost = self._is_ghost(mesh.faces[shown])
        ray = np.append(self._direction(place), 1) @ orbit.axes
        for index, weights in hits(mesh.positions[shown], orbit.eye, ray):
            row, (u, v) = int(mesh.faces[shown[index]]), weights @ uvs[shown[index]]
            if is_ghost[index] or not is_transparent(posed.polygons[row], int(u), int(v), vram):
                return row
        return None

    @property
    def _half_view(self) -> tuple[float, float]:
        across, down = self.size / self.size.min() * _HALF_VIEW
        return across, down

    def _direction(self, place: Doubles) -> Doubles:
        return np.asarray((2 * place / self.size - 1) * self._half_view)
