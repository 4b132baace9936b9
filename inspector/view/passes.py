"""A look as the draw calls that paint it: a level's draw modes, decoded."""

import math
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gpu.vram import Pixels
from inspector.shapes.geometry import Look, Material

_DEPTH_WRITE, _CLAMP_S, _BILINEAR, _ALPHA_TEST = 1 << 0, 1 << 5, 1 << 6, 1 << 18
_DEPTH_TEST, _BLEND, _CLAMP_T, _NOT_DECAL = 1 << 19, 1 << 20, 1 << 23, 1 << 28
_DEPTH_SHIFT, _REFERENCE_SHIFT, _ALPHA_SHIFT, _FAILURE_SHIFT, _BLEND_SHIFT = 1, 8, 16, 21, 24
_ALPHA_NEVER, _ALPHA_AT_LEAST, _FAILURE_KEEPS_COLOUR = 0, 2, 1
_OPAQUE = 127  # as an alpha reference
_ANY = 1e9  # beyond every alpha
_PLAIN = np.array([[[200, 200, 200, 128]]], np.uint8)


class DepthTest(IntEnum):
    NEVER = 0
    ALWAYS = 1
    AS_NEAR = 2
    NEARER = 3


class Pass(NamedTuple):
    triangles: range
    texture: Pixels = _PLAIN
    is_shine: bool = False
    shows_facets: bool = False  # without a texture, only a light shows its shape
    is_decal: bool = False
    is_bilinear: bool = False
    clamps: tuple[bool, bool] = (False, False)
    blend: int = 0  # as a draw mode numbers them
    depth_test: DepthTest = DepthTest.AS_NEAR
    writes_depth: bool = True
    alphas: tuple[float, float] = (-_ANY, _ANY)  # what is kept: from the first, and below the second


def passes(look: Look) -> Iterator[Pass]:
    bounds = np.searchsorted(look.material_of, np.arange(len(look.materials) + 1)).tolist()
    for material, first, stop in zip(look.materials, bounds, bounds[1:], strict=False):
        if first < stop:
            yield from _passes_of(material, range(first, stop))


def _passes_of(material: Material, triangles: range) -> Iterator[Pass]:
    texture, mode, is_shine = material
    plain = Pass(triangles, _PLAIN if texture is None else texture, is_shine, texture is None)
    if mode is None:
        yield plain._replace(alphas=(math.ulp(1), _ANY))
        return
    drawn = plain._replace(
        is_decal=not (mode & _NOT_DECAL or is_shine),
        is_bilinear=bool(mode & _BILINEAR),
        clamps=(bool(mode & _CLAMP_S), bool(mode & _CLAMP_T)),
        blend=mode >> _BLEND_SHIFT & 7 if mode & _BLEND else 0,
        depth_test=DepthTest(mode >> _DEPTH_SHIFT & 3) if mode & _DEPTH_TEST else DepthTest.ALWAYS,
        writes_depth=bool(mode & _DEPTH_WRITE),
    )
    least = {_ALPHA_NEVER: _ANY, _ALPHA_AT_LEAST: (mode >> _REFERENCE_SHIFT & 0xFF) / _OPAQUE}.get(
        mode >> _ALPHA_SHIFT & 3
    )
    if not mode & _ALPHA_TEST or least is None:
        yield drawn
        return
    yield drawn._replace(alphas=(least, _ANY))
    if mode >> _FAILURE_SHIFT & 3 == _FAILURE_KEEPS_COLOUR:
        yield drawn._replace(alphas=(-_ANY, least), writes_depth=False)
