"""What can be drawn over the view. To add an overlay, write its class and list it in OVERLAYS."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from inspector.ui.theme import SELECTION
from inspector.view.console import ConsoleMode
from inspector.view.guides import AXIS_COLOURS
from inspector.view.layers import CASING, Layer, Lines, Silhouette, edges
from inspector.view.mode import Mode
from inspector.view.skeleton import skeleton


class Overlay(ABC):
    text: ClassVar[str]
    key: ClassVar[str]
    starts_on: ClassVar[bool] = False

    @abstractmethod
    def layers(self, mode: Mode) -> Iterator[Layer]:
        """Asked again when the session changes, and not when only the mode's own camera moves."""


class Wireframe(Overlay):
    text, key = "&Wireframe", "W"

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if mesh := mode.session.mesh:
            shown = mode.shown(mesh)
            yield Lines(edges(mode.triangles(mesh)[shown])[mesh.is_side[shown]], "#2fcf74", 0.75)


class Normals(Overlay):
    text, key = "&Normals", "N"
    _SHORTEST, _LONGEST = 0.025, 0.2  # of the model's radius; the finer the mesh, the shorter

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if (mesh := mode.session.mesh) and len(shown := mode.shown(mesh)):
            share = np.clip(2 / np.sqrt(len(mesh.faces)), self._SHORTEST, self._LONGEST)
            lengths = np.linalg.norm(mesh.normals[shown], axis=-1, keepdims=True)
            vectors = mesh.normals[shown] / lengths.clip(1e-6) * np.float32(share * mesh.radius)
            yield Lines(mode.arrows(mesh, shown, vectors)[lengths[..., 0] > 0], "#45e0f5", 0.9)


class Skeleton(Overlay):
    text, key = "S&keleton", "K"
    _JOINT = 0.025  # of the model's radius

    def layers(self, mode: Mode) -> Iterator[Layer]:
        model, mesh, capture = mode.session.model, mode.session.mesh, mode.session.capture
        if model and mesh:
            hmd = model.hmd
            posed = skeleton(hmd.parents, capture.posed if capture else hmd.coordinates.read(hmd.data))
            yield Lines(mode.placed(posed.bones), CASING, 0.8, 4, on_top=True)
            yield Lines(mode.placed(posed.bones), "#ffe45c", 1, 2, on_top=True)
            for axis, colour in enumerate(AXIS_COLOURS):
                yield Lines(mode.placed(posed.axes(axis, self._JOINT * mesh.radius)), colour, 1, 2, True)


class Selection(Overlay):
    text, key, starts_on = "&Selection", "S", True
    _FEW = 32  # triangles; the edges of more would bury the picture

    def layers(self, mode: Mode) -> Iterator[Layer]:
        focus, mesh = mode.session.focus, mode.session.mesh
        if mesh and len(chosen := mode.selected(mesh)):
            triangles = mode.triangles(mesh)[chosen]
            yield Silhouette(triangles, SELECTION)
            if focus.polygon is None and len(chosen) <= self._FEW:
                yield Lines(edges(triangles)[mesh.is_side[chosen]], SELECTION, 0.5, on_top=True)
        if isinstance(mode, ConsoleMode):
            if focus.packet is not None and not focus.polygons:
                yield Silhouette(mode.packet_triangles(focus.packet), SELECTION)
            if focus.pixel:
                yield from self._pixel_mark(mode, focus.pixel)

    @staticmethod
    def _pixel_mark(mode: ConsoleMode, pixel: tuple[int, int]) -> Iterator[Layer]:
        """A box that leaves the pixel's own colour in sight, with four arms that lead the eye to it."""
        box = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], np.float32)
        outward = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
        arm = max(2, mode.magnifier.screen.max() / 64)
        arms = box.mean(axis=0) + np.stack([outward * arm / 2, outward * arm * 1.5], axis=1)
        ends = np.concatenate([edges(box), arms]) + np.array([*pixel, 0])
        yield Lines(ends, CASING, 0.8, 3, on_top=True)
        yield Lines(ends, "#ffffff", on_top=True)


OVERLAYS: tuple[Overlay, ...] = (Wireframe(), Normals(), Skeleton(), Selection())  # from the bottom up
