"""The overlays that show normals, and the corners that are selected."""

from collections.abc import Iterator

import numpy as np

from inspector.assets.camera import Doubles
from inspector.assets.colours import SELECTION
from inspector.assets.error_bands import BANDS, FIRST_BAD_BAND, UNJUDGED, WRONG_LENGTH
from inspector.assets.mesh import Floats, Mesh
from inspector.support.arrays import Indices
from inspector.ui.panes.view.legend import Entry
from inspector.ui.panes.view.overlay import CappedOverlay
from inspector.ui.panes.view.shading_controls import error_legend
from inspector.ui.viewport.layers import CASING, Layer, Lines
from inspector.ui.viewport.mode import MOST_OVERLAID, Mode
from inspector.ui.viewport.shading import CornerNormals

_SHORTEST, _LONGEST = 0.025, 0.2  # of the model's radius; the finer the mesh, the shorter
_BAD_LENGTH, _BAD_WIDTH = 1.5, 2.0


class Normals(CappedOverlay):
    text, key = "&Normals", "N"

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if mode.session.shape:
            yield from self._lines(mode, mode.facing)

    def legend(self, mode: Mode) -> Iterator[Entry]:
        if shape := mode.session.shape:
            yield from error_legend(shape.measurement is None)

    @staticmethod
    def _lines(mode: Mode, facing: CornerNormals) -> Iterator[Layer]:
        if (mesh := mode.session.mesh) and len(chosen := mode.overlaid(mesh)):
            normals = facing.normals[chosen]
            bands = np.digitize(np.nan_to_num(facing.errors[chosen], nan=-1), [b.lowest for b in BANDS]) - 1
            bands[facing.has_wrong_length[chosen] & (bands < FIRST_BAD_BAND)] = len(BANDS)
            lengths = np.where(bands >= FIRST_BAD_BAND, _BAD_LENGTH, 1) * _length(mesh, chosen)
            arrows = mode.arrows(mesh, chosen, _scaled(normals, lengths[..., None]))
            for band, colour in enumerate(
                [UNJUDGED, *(each.colour for each in BANDS), WRONG_LENGTH], start=-1
            ):
                width = _BAD_WIDTH if band >= FIRST_BAD_BAND else 1
                yield Lines(arrows[(bands == band) & normals.any(axis=-1)], colour, 1, width)


class FaceNormals(CappedOverlay):
    text, key = "&Faces' Own Normals", "Shift+N"
    _COLOUR, _SHARE = "#ffffff", 0.7

    def layers(self, mode: Mode) -> Iterator[Layer]:
        if (mesh := mode.session.mesh) and len(chosen := mode.overlaid(mesh)):
            a, b, c = mesh.positions[chosen].astype(float).transpose(1, 0, 2)
            own = np.cross(c - a, b - a)[:, None].repeat(3, axis=1)
            if (shape := mode.session.shape) and shape.measurement:  # a strip's winding says nothing
                own[(own * shape.measurement.references[chosen]).sum(axis=(1, 2)) < 0] *= -1
            arrows = mode.arrows(mesh, chosen, _scaled(own, self._SHARE * _length(mesh, chosen)))
            yield Lines(arrows.reshape(-1, 2, 3), self._COLOUR, 0.75)

    def legend(self, mode: Mode) -> Iterator[Entry]:
        yield Entry("the face's own normal", self._COLOUR, "\N{BOX DRAWINGS LIGHT VERTICAL}")


def corner_marks(mode: Mode, mesh: Mesh, facing: CornerNormals) -> Iterator[Layer]:
    """A dot on each corner in the selected range of error, and a larger one on the selected corner."""
    focus = mode.session.focus
    if focus.error_range:
        low, high = focus.error_range
        corners = np.flatnonzero((facing.errors >= low) & (facing.errors <= high))
        triangles, corners = np.divmod(corners[:: len(corners) // MOST_OVERLAID + 1], 3)
        yield from _dots(mode.triangles(mesh, triangles)[np.arange(len(corners)), corners], 3)
    if focus.corner and focus.corner[0] < len(mesh.faces):
        chosen, corner = np.array(focus.corner[:1]), focus.corner[1]
        vectors = _scaled(facing.normals[chosen], 2 * _length(mesh, chosen))
        arrow = mode.arrows(mesh, chosen, vectors)[:, corner]
        yield Lines(arrow, CASING, 0.8, 4, on_top=True)
        yield Lines(arrow, SELECTION, 1, 2, on_top=True)
        yield from _dots(arrow[:, 0], 7)


def _dots(points: Floats, width: float) -> Iterator[Layer]:
    ends = np.stack([points, points], axis=1)
    yield Lines(ends, CASING, 0.8, width + 2, on_top=True)
    yield Lines(ends, "#ffffff", 1, width, on_top=True)


def _length(mesh: Mesh, chosen: Indices) -> float:
    """Return the length to draw normals at: a share of the radius, but no more than a typical triangle."""
    share = np.clip(2 / np.sqrt(len(mesh.faces)), _SHORTEST, _LONGEST)
    side = np.median(np.ptp(mesh.positions[chosen], axis=1).max(axis=1))
    return float(min(share * mesh.radius, side or np.inf))


def _scaled(vectors: Floats, lengths: Doubles | float) -> Floats:
    units = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return np.asarray(units * lengths, np.float32)
