"""Free mode: a frame, a mesh or a level from any angle. Its space is the world, its camera its own."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inspector.assets.camera import Doubles, Orbit
from inspector.assets.geometry import Look
from inspector.assets.mesh import Floats, Mesh
from inspector.assets.shine import to_game_camera
from inspector.assets.sight import Sight
from inspector.capture.columns import Fate
from inspector.capture.model import Model
from inspector.capture.steps import Phase
from inspector.session.focus import Focus
from inspector.session.session import Change, Session
from inspector.support.arrays import Indices
from inspector.ui.viewport.body import MeshDrawData, authored_body, shaded_body
from inspector.ui.viewport.guides import frustum, ground
from inspector.ui.viewport.layers import Layer, Painted, Scene, Surface
from inspector.ui.viewport.mode import Mode, dragged, framed_points
from inspector.ui.viewport.picking import hits, is_transparent
from inspector.ui.viewport.projection import perspective
from inspector.ui.viewport.shading import Shading
from inspector.ui.viewport.surface import corner_uvs, surface_vertices

_HALF_VIEW = 0.32  # a tangent, along the widget's shorter side
_ASIDE = (0.25, 0.1)  # yaw and pitch away from the console's camera, so that its field can be made out
_FARTHEST = 1e10
_FIRST_LIGHT = Orbit(yaw=0.7, pitch=0.6)  # the light's direction, as an orbit in the camera's space
_LIGHT_HELP = "Right-drag or Alt+drag moves the light. Drag orbits, the wheel zooms."


class FreeMode(Mode):
    help = "Click a corner. Drag orbits, the wheel zooms, middle-drag pans."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._path: Path | None = None
        self._moved: Orbit | None = None
        self._framed: tuple[object, Orbit] | None = None  # with what it depends on
        self._has_ghosts = False
        self._light = _FIRST_LIGHT
        self.shading = Shading.AUTHORED
        self.strength = 1.0
        self._rest: tuple[object, Floats] | None = None

    def _model_points(self, model: Model) -> Floats:
        """Return what to frame. It is the same in every frame, so that the camera holds still."""
        inputs = self.session.workspace.frame_inputs(model)
        key = model, inputs.setup.own_keys, inputs.setup.others, inputs.files
        if self._rest is None or self._rest[0] != key:
            self._rest, self._framed = (key, model.whole_points(inputs)), None
        return self._rest[1]

    @property
    def orbit(self) -> Orbit:
        """The camera's orbit. Until the user moves it, it keeps the model framed in a widget of any shape."""
        model, view, mesh = self.session.posed_model, self.session.workspace.setup.view, self.session.mesh
        if self._moved or mesh is None:
            return self._moved or Orbit()
        points, key = self._model_points(model) if model else None, (model or mesh, view, self._half_view)
        if self._framed is None or self._framed[0] != key:
            if points is None or not len(points):
                side, points = Orbit(), framed_points(mesh)
            else:
                side = Orbit.of(view, (points.min(axis=0) + points.max(axis=0)) / 2).turned(*_ASIDE)
            self._framed = key, side.framing(points, self._half_view)
        return self._framed[1]

    @property
    def is_moved(self) -> bool:
        return self._moved is not None

    @property
    def shines(self) -> bool:
        if self.shading is Shading.AUTHORED and self._look:
            return any(each.is_shine for each in self._look.materials)
        return self.shading is Shading.STRIPES

    @property
    def _look(self) -> Look | None:
        shape = self.session.shape
        return shape.geometry.look if shape and self.session.posed_model is None else None

    def follow(self, changes: Change) -> None:
        super().follow(changes)
        shown = self.session.workspace.shown
        if self._path != (path := shown.real_path if shown else None):
            self._path, self._moved, self._framed = path, None, None
        if changes & Change.FRAME:
            self._clear_cached("_vertices")
        if changes & (Change.STEP | Change.SHAPE):
            self._clear_cached("_layers", "_body")

    def set_shading(self, shading: Shading) -> None:
        self.shading = shading
        self._clear_cached("_layers", "_body")

    def set_ghosts(self, has_ghosts: bool) -> None:
        """Set which polygons are solid: with ghosts only the emitted, and without, all but the muted."""
        if has_ghosts != self._has_ghosts:
            self._has_ghosts = has_ghosts
            self._clear_cached("_layers", "_body")

    def scene(self, overlays: Sequence[Layer]) -> Scene:
        background, orbit = f"#{bytes(self.session.workspace.setup.background).hex()}", self.orbit
        light = self._light.axes[2] * (1, 1, -1)
        body = [Painted(self._body, to_game_camera(orbit), light, self.strength)] if self._body else []
        return Scene(background, perspective(orbit, self._half_view), [*body, *self._layers, *overlays])

    @cached_property
    def _body(self) -> MeshDrawData | None:
        """The mesh to paint, or None for a model as authored, which is painted from VRAM."""
        mesh = self.session.mesh
        if mesh is None:
            return None
        if self.shading is Shading.AUTHORED:
            return authored_body(mesh.positions, self.facing, self._look) if self._look else None
        chosen = self.shown(mesh) if self.session.posed_model else None
        return shaded_body(mesh.positions, self.facing, self.shading, chosen)

    @cached_property
    def _vertices(self) -> Floats:
        assert self.session.mesh and self.session.posed
        return surface_vertices(
            self.session.mesh, self.session.posed, self.session.viewing, self.session.capture
        )

    @cached_property
    def _layers(self) -> list[Layer]:
        mesh = self.session.mesh
        if mesh is None:
            return []
        if self._body:
            return [*ground(mesh)]
        shown = self.shown(mesh)
        surface = Surface(self._vertices[shown[~self._is_ghost(mesh.faces[shown])]], self.session.state.vram)
        return [surface, *ground(mesh), *frustum(mesh, self.session.viewing)]

    def triangles(self, mesh: Mesh, chosen: Indices) -> Floats:
        return mesh.positions[chosen]

    def shown(self, mesh: Mesh) -> Indices:
        if self.session.posed_model is None:
            return np.arange(len(mesh.faces))
        is_shown = mesh.faces < len(self.fates)
        if not self._has_ghosts:
            is_shown[is_shown] = self.fates[mesh.faces[is_shown]] != Fate.MUTED
        return np.flatnonzero(is_shown)

    @property
    def fates(self) -> Indices:
        """The fates of the polygons whose calls are done. Until there is a frame, none is dropped."""
        step, posed = self.session.step, self.session.posed
        if posed is None or step.phase < Phase.CALL:
            return np.zeros(0, np.int64)
        fates = self.session.fates if self.session.sorting else np.full(len(posed.polygons), Fate.EMITTED)
        return fates[posed.polygons["call"] <= step.number] if step.phase is Phase.CALL else fates

    def _is_ghost(self, polygons: Indices) -> NDArray[np.bool_]:
        return np.asarray((self.fates[polygons] != Fate.EMITTED) & self._has_ghosts)

    def arrows(self, mesh: Mesh, chosen: Indices, vectors: Floats) -> Floats:
        return np.stack([mesh.positions[chosen], mesh.positions[chosen] + vectors], axis=-2)

    def turn(self, movement: Doubles) -> None:
        if sight := self._sight:
            self._moved = sight.after_turn(self.orbit, dragged(self.orbit, movement), framed_points)

    def move_light(self, movement: Doubles) -> None:
        if self.shading is Shading.LIT:
            self._light = dragged(self._light, -movement)
        else:
            self.turn(movement)

    def pan(self, movement: Doubles) -> None:
        self._move(self.orbit.panned(*(-2 * movement / self.size * self._half_view)))

    def dolly(self, factor: float, place: Doubles) -> None:
        orbit = self.orbit
        self._move(orbit.zoomed(min(1 / factor, _FARTHEST / orbit.distance), *self._direction(place)))

    def _move(self, wanted: Orbit) -> None:
        if sight := self._sight:
            self._moved = sight.after_move(self.orbit, wanted)

    @property
    def _sight(self) -> Sight | None:
        """The middle square of the view, which a widget of any shape shows."""
        mesh = self.session.mesh
        return Sight(mesh, (_HALF_VIEW, _HALF_VIEW), self.sought) if mesh else None

    def click(self, place: Doubles) -> None:
        mesh, links = self.session.mesh, self.session.links
        corner = self._corner_at(mesh, place) if mesh else None
        self.session.select(links.corner(mesh, *corner) if mesh and corner else Focus(links.shown))

    def describe(self, place: Doubles | None) -> str:
        return _LIGHT_HELP if self.shading is Shading.LIT else self.help

    def frame(self, mesh: Mesh) -> None:
        self._moved = self.orbit.framing(self.points_to_frame(mesh), self._half_view)

    def reset(self) -> None:
        self._moved, self._light = None, _FIRST_LIGHT

    def _corner_at(self, mesh: Mesh, place: Doubles) -> tuple[int, int] | None:
        """Return the nearest corner of the triangle that is seen at a point, or None."""
        orbit = self.orbit
        ray = np.append(self._direction(place), 1) @ orbit.axes
        # Backward, so that a level's shine pass wins over the base pass under it.
        near = self.shown(mesh) if self.session.posed_model else self.chunks.along(orbit.eye, ray)[::-1]
        for index, weights in hits(mesh.positions[near], orbit.eye, ray):
            if not self._is_hole(mesh, triangle := int(near[index]), weights):
                corners = mesh.positions[triangle]
                return triangle, int(np.linalg.norm(corners - weights @ corners, axis=1).argmin())
        return None

    def _is_hole(self, mesh: Mesh, triangle: int, weights: Doubles) -> bool:
        posed, row = self.session.posed, mesh.faces[triangle]
        if posed is None or self._body or self._is_ghost(row):
            return False
        u, v = weights @ corner_uvs(mesh, posed)[triangle]
        return is_transparent(posed.polygons[row], int(u), int(v), self.session.state.vram)

    @property
    def _half_view(self) -> tuple[float, float]:
        across, down = self.size / self.size.min() * _HALF_VIEW
        return across, down

    def _direction(self, place: Doubles) -> Doubles:
        return np.asarray((2 * place / self.size - 1) * self._half_view)
