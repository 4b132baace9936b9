"""Lay out the temple. Its vases have the right normals in the wrong order."""

from collections.abc import Iterator, Sequence

import numpy as np

from formats.fr3.writer import NewInstance, NewPrototype, write_level
from formats.layout import Table
from scripts.demos.arrays import Floats, rounded
from scripts.demos.lathe import Surface, arc, lathe, placed, smoothed, strips
from scripts.demos.temple.paintwork import daylight, textures

_SHADES, _SUN = 32, np.array([0.48, 0.8, 0.36])
_GOLD, _WHITE, _COPPER = (255, 205, 110), (235, 235, 235), (255, 160, 120)
_COLONNADE, _COLUMN_HEIGHT = 5.2, 3.6
_STRIDE = 211  # a prime, so stepping by it reaches every vertex once


def _floor() -> list[Surface]:
    steps = [(7.6, -0.6), (7.6, -0.4), (7, -0.4), (7, -0.2), (6.4, -0.2), (6.4, 0), (1.7, 0), (1.7, 0.3)]
    corners = [*steps, (0, 0.3)]
    bands = [lathe(corners[start : start + 2], 48) for start in range(len(steps))]
    return [band._replace(st=band.positions[..., ::2] / 2.4) for band in bands]


def _column() -> list[Surface]:
    foot = [(0.5, 0), (0.54, 0.2), (0.3, 0.3), (0.31, 1.4), (0.24, 3.1)]
    head = [(0.3, 3.3), (0.52, 3.42), (0.5, _COLUMN_HEIGHT)]
    return [lathe(smoothed(foot + head), 16), lathe([head[-1], (0, _COLUMN_HEIGHT)], 16)]


def _vase() -> list[Surface]:
    outline = [(0.26, 0), (0.24, 0.14), (0.58, 0.6), (0.56, 1), (0.16, 1.2), (0.18, 1.45), (0.34, 1.56)]
    return [lathe(smoothed(outline), 18)]


def _around(count: int, radius: float, height: float, start: float = 0) -> Iterator[tuple[float, ...]]:
    return ((x, height, z) for x, z in arc((0, 0), radius, start, start + 360, count)[:-1])


def _lit(vertices: Table, matrix: Floats) -> NewInstance:
    facing = vertices["normal"] @ matrix[:3] @ _SUN / (127 * np.linalg.norm(matrix[0]))
    return NewInstance(matrix, rounded((facing + 1) / 2 * (_SHADES - 1)).clip(0, _SHADES - 1))


def _shuffled(prototype: NewPrototype) -> NewPrototype:
    vertices = np.concatenate(prototype.strips)
    vertices["normal"] = vertices["normal"][np.arange(len(vertices)) * _STRIDE % len(vertices)]
    return prototype._replace(strips=np.split(vertices, len(prototype.strips)))


def temple() -> bytes:
    pictures = textures()
    number_of = list(pictures).index

    def prototype(
        name: str,
        surfaces: Sequence[Surface],
        texture: str,
        tint: tuple[int, int, int] | None,
        matrices: Sequence[Floats],
    ) -> NewPrototype:
        own = [strip for surface in surfaces for strip in strips(surface, tint or _WHITE)]
        instances = [_lit(np.concatenate(own), matrix) for matrix in matrices]
        return NewPrototype(name, own, instances, number_of(texture), number_of("sky") if tint else None)

    middle = (0, 1.95, 0)
    columns = [placed(place) for place in _around(6, _COLONNADE, 0, 15)]
    spheres = [placed(place, 0.45) for place in _around(6, _COLONNADE, _COLUMN_HEIGHT + 0.43, 15)]
    rings = [placed(middle, 1.55, 20, 90), placed(middle, 1.3, 100, 55), placed((0, 0.4, 0), 1.2)]
    vases = [placed(place, 1.2 if k % 2 else 0.9) for k, place in enumerate(_around(6, 4.2, 0, 45))]
    sphere, ring = lathe(arc((0, 0), 1, -90, 90, 12), 24), lathe(arc((1, 0), 0.08, 0, 360, 10), 32)
    prototypes = [
        prototype("floor", _floor(), "paving", None, [placed((0, 0, 0))]),
        prototype("column", _column(), "gold", _GOLD, columns),
        prototype("sphere", [sphere], "steel", _WHITE, [placed(middle), *spheres]),
        prototype("ring", [ring], "copper", _COPPER, rings),
        _shuffled(prototype("vase", _vase(), "glaze", _WHITE, vases)),
    ]
    return write_level("temple", pictures, prototypes, daylight(_SHADES))
