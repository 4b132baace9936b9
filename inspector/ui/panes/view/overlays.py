"""What can be drawn over the view. To add an overlay, write its class and list it in OVERLAYS."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from inspector.analysis.explain.fates import FATE_NAMES
from inspector.analysis.vram.sampling import SAMPLING_CODES, UNLOADED_CODES
from inspector.assets.camera import Doubles
from inspector.assets.colours import AXIS_COLOURS, FAULT, SELECTION
from inspector.capture.columns import Fate
from inspector.support.text import counted
from inspector.ui.panes.view.legend import Entry
from inspector.ui.panes.view.normal_overlays import FaceNormals, Normals, corner_marks
from inspector.ui.panes.view.overlay import CappedOverlay, Overlay
from inspector.ui.viewport.console import ConsoleMode
from inspector.ui.viewport.free import FreeMode
from inspector.ui.viewport.layers import CASING, Ghost, Layer, Lines, Silhouette, edges
from inspector.ui.viewport.marks import ERROR_COLOURS, GHOST_COLOURS, HEAT_COLOURS, heat_map, striped
from inspector.ui.viewport.mode import MOST_OVERLAID, Mode
from inspector.ui.viewport.shading import Shading
from inspector.ui.viewport.skeleton import skeleton


class Wireframe(CappedOverlay):
    text, key = "&Wireframe", "W"

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if mesh := mode.session.mesh:
            chosen = mode.overlaid(mesh)
            yield Lines(edges(mode.triangles(mesh, chosen))[mesh.is_side[chosen]], "#2fcf74", 0.75)


class Skeleton(Overlay[Mode]):
    text, key = "S&keleton", "K"
    _JOINT = 0.025  # of the model's radius

    def layers(self, mode: Mode) -> Iterator[Layer]:
        pose, mesh = mode.session.posed, mode.session.mesh
        if pose and mesh:
            posed = skeleton(pose.parents, pose.joints)
            yield Lines(mode.placed(posed.bones), CASING, 0.8, 4, on_top=True)
            yield Lines(mode.placed(posed.bones), "#ffe45c", 1, 2, on_top=True)
            for axis, colour in enumerate(AXIS_COLOURS):
                yield Lines(mode.placed(posed.axes(axis, self._JOINT * mesh.radius)), colour, 1, 2, True)


class Selection(Overlay[Mode]):
    text, key, starts_on = "&Selection", "S", True
    _FEW = 32  # triangles; the edges of more would bury the picture

    def applies(self, mode: Mode) -> bool:
        return True

    def layers(self, mode: Mode) -> Iterator[Layer]:
        focus, mesh = mode.session.focus, mode.session.mesh
        if mesh and len(chosen := mode.selected(mesh)):
            triangles = mode.triangles(mesh, chosen)
            is_vast = len(chosen) > MOST_OVERLAID  # an outline takes six wide lines for each triangle
            yield Ghost(triangles, SELECTION, 0.3, True) if is_vast else Silhouette(triangles, SELECTION)
            if focus.polygon is None and len(chosen) <= self._FEW:
                yield Lines(edges(triangles)[mesh.is_side[chosen]], SELECTION, 0.5, on_top=True)
        if mesh and (focus.corner or focus.error_range):
            yield from corner_marks(mode, mesh, mode.facing)
        if isinstance(mode, ConsoleMode):
            if focus.packet is not None and not focus.polygons:
                yield from mode.packet_marks(focus.packet, SELECTION)
            if focus.pixel:
                yield from self._pixel_mark(mode, focus.pixel)

    @staticmethod
    def _pixel_mark(mode: ConsoleMode, pixel: tuple[int, int]) -> Iterator[Layer]:
        """Yield the mark of a pixel: a box that leaves its colour in sight, with four arms."""
        box = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], np.float32)
        outward = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
        arm = max(2, mode.magnifier.screen.max() / 64)
        arms = box.mean(axis=0) + np.stack([outward * arm / 2, outward * arm * 1.5], axis=1)
        ends = np.concatenate([edges(box), arms]) + np.array([*pixel, 0])
        yield Lines(ends, CASING, 0.8, 3, on_top=True)
        yield Lines(ends, "#ffffff", on_top=True)


class Ghosts(Overlay[FreeMode]):
    text, key, starts_on, only_in = "&Ghosts of Dropped Polygons", "G", True, FreeMode

    def applies(self, mode: Mode) -> bool:
        return super().applies(mode) and isinstance(mode, FreeMode) and mode.shading is Shading.AUTHORED

    def layers(self, mode: FreeMode) -> Iterator[Layer]:
        if mesh := mode.session.mesh:
            shown = mode.shown(mesh)
            fates = mode.fates[mesh.faces[shown]]
            for fate, colour in GHOST_COLOURS.items():
                if len(chosen := shown[fates == fate]):
                    yield Ghost(mesh.positions[chosen], colour, 0.3)
                    yield Lines(edges(mesh.positions[chosen])[mesh.is_side[chosen]], colour, 0.4)

    def legend(self, mode: FreeMode) -> Iterator[Entry]:
        counts = np.bincount(mode.fates, minlength=len(Fate))
        yield Entry(f"{counts[Fate.EMITTED]:,} emitted (solid)")
        for fate, colour in GHOST_COLOURS.items():
            if counts[fate]:
                yield Entry(f"{counts[fate]:,} {FATE_NAMES[fate]}", colour)

    def remarks(self, mode: FreeMode, place: Doubles | None) -> Iterator[str]:
        polygon = mode.session.focus.polygon
        if polygon is not None and polygon < len(mode.fates):
            yield f"Selected polygon: {FATE_NAMES[Fate(mode.fates[polygon])]}"


class TextureFaults(Overlay[Mode]):
    text, key, starts_on = "Te&xture Faults", "X", True
    _COLOUR = FAULT

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if (polygons := self._polygons(mode)) and (mesh := mode.session.mesh):
            shown = mode.shown(mesh)
            if len(chosen := shown[np.isin(mesh.faces[shown], list(polygons))]):
                triangles = mode.triangles(mesh, chosen)
                # Spokes to the middle, so that colour is not the only sign.
                middles = np.broadcast_to(triangles.mean(axis=1, keepdims=True), triangles.shape)
                yield Lines(np.stack([triangles, middles], axis=2).reshape(-1, 2, 3), self._COLOUR, 0.5)
                yield Lines(edges(triangles)[mesh.is_side[chosen]], self._COLOUR, 0.9, 1.5)

    def legend(self, mode: Mode) -> Iterator[Entry]:
        if polygons := self._polygons(mode):
            text = f"{counted(len(polygons), 'polygon')} with a texture fault"
            yield Entry(text, self._COLOUR, "\N{SQUARE WITH DIAGONAL CROSSHATCH FILL}")

    @staticmethod
    def _polygons(mode: Mode) -> set[int]:
        """Return the faulty polygons of the frame, except those that a checkerboard already marks."""
        session = mode.session
        codes = set(SAMPLING_CODES) - set(UNLOADED_CODES if session.viewing.missing_textures else ())
        faults = [each for each in session.open_findings if each.code in codes]
        links = session.links
        return {
            row for each in faults if each.place for row in links.rows_of(each.place.document, each.polygons)
        }


class HeatMap(Overlay[ConsoleMode]):
    text, key, only_in = "&Overdraw", "O", ConsoleMode

    def applies(self, mode: Mode) -> bool:
        return isinstance(mode, ConsoleMode) and bool(mode.session.capture)

    def layers(self, mode: ConsoleMode) -> Iterator[Layer]:
        yield heat_map(mode.overdraw.writes)

    def legend(self, mode: ConsoleMode) -> Iterator[Entry]:
        yield Entry("Writes")
        for count, colour in enumerate(HEAT_COLOURS, start=1):
            yield Entry(f"{count}+" if count == len(HEAT_COLOURS) else str(count), colour)
        yield Entry(f"mean {mode.overdraw.mean:.2f}")
        yield Entry(f"max {mode.overdraw.maximum:,}")

    def remarks(self, mode: ConsoleMode, place: Doubles | None) -> Iterator[str]:
        if pixel := mode.pixel_of_interest(place):
            yield f"{counted(mode.overdraw.writes[pixel[::-1]], 'write')} here"


class DepthErrors(Overlay[ConsoleMode]):
    text, key, only_in = "&Depth Errors", "D", ConsoleMode

    def layers(self, mode: ConsoleMode) -> Iterator[Layer]:
        if not isinstance(mode.depth_errors, str):
            yield striped(mode.depth_errors)

    def legend(self, mode: ConsoleMode) -> Iterator[Entry]:
        yield Entry("far over near", ERROR_COLOURS[0], "\N{SQUARE WITH UPPER RIGHT TO LOWER LEFT FILL}")

    def remarks(self, mode: ConsoleMode, place: Doubles | None) -> Iterator[str]:
        if isinstance(mode.depth_errors, str):
            yield f"Depth is not checked: {mode.depth_errors}."
        else:
            yield f"{counted(int(np.count_nonzero(mode.depth_errors)), 'pixel')} out of depth order"


# From the bottom up.
OVERLAYS: tuple[Overlay[Any], ...] = (
    HeatMap(),
    DepthErrors(),
    Ghosts(),
    Wireframe(),
    TextureFaults(),
    FaceNormals(),
    Normals(),
    Skeleton(),
    Selection(),
)
