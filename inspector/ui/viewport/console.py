"""Console mode: the emulated GPU's picture. Its space is the picture's pixels, and its camera the setup's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gpu.vram import STP_BIT
from inspector.assets.camera import FARTHEST, Doubles, Orbit, framed, half_view, nearest_depth
from inspector.assets.colours import BACKDROP
from inspector.assets.mesh import Floats, Mesh
from inspector.assets.setup import LookAt, Setup
from inspector.assets.sight import Sight
from inspector.capture.columns import Fate
from inspector.capture.model import HasHandlers
from inspector.capture.primitives import GPU_MAX_HEIGHT, GPU_MAX_WIDTH
from inspector.session.session import Change, Session
from inspector.support.arrays import Indices
from inspector.support.errors import InspectorError
from inspector.support.text import CONTROL
from inspector.ui.viewport.layers import Layer, Lines, Occluder, Picture, Scene, Silhouette, grid
from inspector.ui.viewport.magnifier import Magnifier
from inspector.ui.viewport.mode import Mode, dragged, framed_points
from inspector.ui.viewport.projection import PIXEL_CENTRE, ConsoleCamera

if TYPE_CHECKING:
    from inspector.analysis.explain.overdraw import Overdraw

_GRID_COLOUR, _GRID_OPACITY = "#808080", 0.3
_GRID_SCALE = 8  # the pixel grid shows once a pixel is this large
_FRAMED_PIXELS = 32
_LARGEST_POLYGON = np.array([GPU_MAX_WIDTH, GPU_MAX_HEIGHT]) * 0.9  # with room for rounding
_SPECK, _MAGNIFIED_SPECK = 0.35, 0.8  # of the picture
_SAMPLED_POINTS = 10_000


def _share_of_picture(points: Floats, setup: Setup) -> float:
    places = ConsoleCamera(setup).to_picture(points)[:, :2] / setup.screen
    return float(np.abs(2 * places - 1).max(initial=0))


def _why_no_calls(session: Session) -> str | None:
    """Return why a model's frame makes no driver call, or None if it makes some."""
    if session.sorting is None or session.sorting.calls or not session.offers(HasHandlers):
        return None
    if session.workspace.setup.tod:
        return "The TOD shows no object here. It may go on from another, which must play first."
    return "No handler shows an object. The Objects pane lists them."


class ConsoleMode(Mode):
    help = f"Click a pixel. Drag orbits the camera, the wheel dollies it, {CONTROL}+wheel magnifies."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.magnifier = Magnifier(self.screen, self.size)
        self._path: Path | None = None  # a model that is read again keeps its view
        self._first_setups: dict[Path | None, Setup] = {}
        self._unrounded: tuple[LookAt, Orbit] | None = None
        self._opening_zoom = 1.0
        self.wants_authored = True

    @property
    def compares(self) -> bool:
        """Whether the mesh as authored is shown in the right half. `size` is then that of one half."""
        capture = self.session.capture
        return bool(self.wants_authored and capture and capture.as_authored)

    def _in_half(self, place: Doubles) -> Doubles:
        return np.array([place[0] % self.size[0], place[1]]) if self.compares else place

    @property
    def _setup(self) -> Setup:
        return self.session.viewing

    @property
    def screen(self) -> tuple[int, ...]:
        return self._setup.screen

    def follow(self, changes: Change) -> None:
        super().follow(changes)
        shown, pixel = self.session.workspace.shown, self.session.focus.pixel
        path = shown.real_path if shown else None
        if path != self._path or tuple(self.magnifier.screen) != self.screen:
            self._path, self.magnifier = path, Magnifier(self.screen, self.size)
            self.magnifier.zoom = self._opening_zoom = self._zoom_for_speck()
        if changes & Change.DOCUMENTS:
            paths = {each.real_path for each in self.session.workspace.stored.all_documents}
            known = {path: self.session.workspace.setup} | self._first_setups
            self._first_setups = {each: setup for each, setup in known.items() if each in paths}
        if changes & Change.FRAME:
            self._clear_cached("_authored")
        if changes & Change.STEP:
            self._clear_cached("_picture", "overdraw", "depth_errors")
        if changes & Change.FOCUS and not changes & Change.FRAME and pixel:
            self.magnifier.reveal(pixel)

    def _zoom_for_speck(self) -> float:
        """Return the magnification for a bare model so small that the console cannot come near enough."""
        model, workspace = self.session.model, self.session.workspace
        if model is None or model.real_path in workspace.setups.files:
            return 1
        points = model.whole_points(workspace.frame_inputs(model))
        share = _share_of_picture(points[:: len(points) // _SAMPLED_POINTS + 1], workspace.setup)
        if share < _SPECK:  # a few points are enough to tell that it is no speck
            share = _share_of_picture(points, workspace.setup)
        return min(_MAGNIFIED_SPECK / share, self.magnifier.most_zoom) if 0 < share < _SPECK else 1

    def scene(self, overlays: Sequence[Layer]) -> Scene:
        layers: list[Layer] = list(self._picture)
        mesh = self.session.mesh
        if self.magnifier.scale.min() >= _GRID_SCALE:
            lines = grid(*(np.arange(side + 1.0) for side in self.screen))
            layers.append(Lines(lines, _GRID_COLOUR, _GRID_OPACITY, on_top=True))
        if mesh and any(isinstance(each, Lines) and not each.on_top for each in overlays):
            layers.append(Occluder(self.triangles(mesh, self.shown(mesh))))
        beside = [self._authored, *layers[1:]] if self.compares else []
        return Scene(BACKDROP, self.magnifier.to_clip, [*layers, *overlays], beside)

    @cached_property
    def _authored(self) -> Picture:
        assert self.session.capture and self.session.capture.as_authored
        capture = self.session.capture.as_authored()
        return Picture(capture.rgba(capture.draw(capture.draw_order)))

    @property
    def wrong_pixels(self) -> int:
        """How many pixels of the picture differ from the mesh as authored."""
        return int((self._picture[0].rgba.view(np.uint32) != self._authored.rgba.view(np.uint32)).sum())

    @cached_property
    def _picture(self) -> list[Picture]:
        capture = self.session.capture
        return [Picture(capture.rgba(self.session.state.vram))] if capture else []

    @cached_property
    def overdraw(self) -> "Overdraw":
        from inspector.analysis.explain.overdraw import (
            overdraw,  # it needs numba, so not until there is a frame
        )

        assert self.session.state.capture
        return overdraw(self.session.state.capture, self.session.state.drawn)

    @cached_property
    def depth_errors(self) -> NDArray[np.bool_] | str:
        """The mask of the pixels with depth errors, or a message that says why there is none."""
        from inspector.analysis.explain.depth_errors import depth_errors

        assert self.session.capture
        try:
            return depth_errors(self.session.capture, self.session.state.drawn)
        except InspectorError as error:
            return str(error)

    def pixel_of_interest(self, place: Doubles | None) -> tuple[int, int] | None:
        """Return the pixel under the cursor, or else the selected one, or None."""
        return (
            None if place is None else self.magnifier.pixel_at(self._in_half(place))
        ) or self.session.focus.pixel

    def triangles(self, mesh: Mesh, chosen: Indices) -> Floats:
        """Return picture positions: the GTE's own for drawn polygons, and projected ones for the others."""
        camera = ConsoleCamera(self._setup)
        placed = camera.to_picture(mesh.positions[chosen])
        if sorting := self.session.sorting:
            is_drawn = sorting.polygons["fate"][mesh.faces[chosen]] == Fate.EMITTED
            screen, drawn = sorting.polygons["corners"]["screen"], chosen[is_drawn]
            recorded = [mesh.column(screen[axis], drawn) for axis in ("sx", "sy")]
            placed[is_drawn, :, :2] = camera.from_gte(np.stack(recorded, axis=-1))
        return placed

    def packet_marks(self, packet: int, colour: str) -> Iterator[Layer]:
        assert self.session.capture
        row = self.session.capture.packets[packet]
        corners = row["corners"][: row["corner_count"]]
        points = np.zeros((len(corners), 3), np.float32)
        points[:, :2] = ConsoleCamera(self._setup).from_gte(np.column_stack([corners["sx"], corners["sy"]]))
        yield Silhouette(np.array([points[first : first + 3] for first in range(len(points) - 2)]), colour)

    def shown(self, mesh: Mesh) -> Indices:
        capture = self.session.capture
        drawn = capture.packets["polygon"][self.session.state.drawn] if capture and capture.sorting else ()
        return np.flatnonzero(np.isin(mesh.faces, drawn))

    def arrows(self, mesh: Mesh, chosen: Indices, vectors: Floats) -> Floats:
        camera, points, starts = (
            ConsoleCamera(self._setup),
            mesh.positions[chosen],
            self.triangles(mesh, chosen),
        )
        return np.stack(
            [starts, starts + camera.to_picture(points + vectors) - camera.to_picture(points)], -2
        )

    def placed(self, points: Floats) -> Floats:
        return ConsoleCamera(self._setup).to_picture(points)

    def turn(self, movement: Doubles) -> None:
        if sight := self._sight:
            self._look(sight.after_turn(self._orbit, dragged(self._orbit, movement), framed_points))

    def pan(self, movement: Doubles) -> None:
        if self.magnifier.zoom > self._opening_zoom:
            self.magnifier.pan(movement)
        else:
            self._move(self._orbit.panned(*(-2 * movement / self.magnifier.extent * half_view(self._setup))))

    def dolly(self, factor: float, place: Doubles) -> None:
        direction = (
            2 * self.magnifier.to_picture(self._in_half(place)) / self._setup.screen - 1
        ) * half_view(self._setup)
        orbit = self._orbit
        self._move(orbit.zoomed(min(1 / factor, FARTHEST / orbit.distance), *direction))

    def _move(self, wanted: Orbit) -> None:
        if sight := self._sight:
            self._look(sight.after_move(self._orbit, wanted))

    @property
    def _sight(self) -> Sight | None:
        if (mesh := self.session.mesh) is None:
            return None
        setup, tangents = self._setup, np.array(half_view(self._setup))
        largest = tuple(2 * tangents * _LARGEST_POLYGON / setup.screen)
        view = tuple(tangents / min(self._opening_zoom, self.magnifier.zoom))
        return Sight(mesh, view, self.sought, nearest_depth(setup), largest, culls=True)

    def magnify(self, factor: float, place: Doubles) -> None:
        self.magnifier.magnify(factor, self._in_half(place))

    def click(self, place: Doubles) -> None:
        if pixel := self.magnifier.pixel_at(self._in_half(place)):
            self.session.select(self.session.links.pixel(*pixel))

    def nudge(self, right: int, down: int) -> None:
        pixel, capture = self.session.focus.pixel, self.session.capture
        if pixel and capture and capture.has_pixel(x := pixel[0] + right, y := pixel[1] + down):
            self.session.select(self.session.links.pixel(x, y))

    def frame(self, mesh: Mesh) -> None:
        """Move the camera to frame the selection, or magnify a selected pixel, which a move would change."""
        if pixel := self.session.focus.pixel:
            middle = np.array(pixel) + PIXEL_CENTRE
            corners = np.nan_to_num(self.triangles(mesh, self.selected(mesh))[..., :2] - middle)
            self.magnifier.frame(middle, 2 * np.abs(corners).max(axis=(0, 1), initial=0) + _FRAMED_PIXELS)
        elif len(mesh.points):
            self.magnifier.reset(self._opening_zoom)
            self.session.workspace.move_camera(framed(self._setup, self.points_to_frame(mesh), self._orbit))

    def reset(self) -> None:
        self.magnifier.reset(self._opening_zoom)
        if first := self._first_setups.get(self._path):
            workspace = self.session.workspace
            workspace.move_camera(replace(workspace.setup, view=first.view, file_camera=first.file_camera))

    def describe(self, place: Doubles | None) -> str:
        pixel = self.pixel_of_interest(place)
        picture, capture = self.session.state.picture, self.session.capture
        if pixel is None or picture is None:
            if capture and capture.sorting and len(capture.sorting.polygons) and not len(capture.packets):
                return "No driver drew any of this model's polygons. Free mode shows where they are."
            return _why_no_calls(self.session) or self.help
        cell = int(picture[pixel[::-1]])
        red, green, blue = (cell >> shift & 31 for shift in (0, 5, 10))
        parts = [f"Pixel {pixel}", f"{cell:#06x}", f"R {red}  G {green}  B {blue}"]
        parts += ["mask bit set"] if cell & STP_BIT else []
        parts += [f"magnified {self.magnifier.zoom:.3g} times"] if self.magnifier.zoom > 1 else []
        return "    ".join(parts)

    @property
    def _orbit(self) -> Orbit:
        """The camera's orbit, kept unrounded since a view's whole numbers would lose a slow drag."""
        if self._unrounded and self._unrounded[0] == self._setup.view:
            return self._unrounded[1]
        mesh = self.session.mesh
        return Orbit.of(self._setup.view, mesh.bounds.mean(axis=0) if mesh else (0, 0, 0))

    def _look(self, orbit: Orbit) -> None:
        view = orbit.look_at(self._setup.view)
        self._unrounded = view, orbit
        self.session.workspace.move_camera(replace(self._setup, view=view))
