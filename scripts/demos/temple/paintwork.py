"""The temple's textures. A base texture's alpha says how much of the environment shows on it."""

import numpy as np

from scripts.demos.arrays import Floats, Integers, rounded

_SIZE = 64
_S, _T = np.meshgrid(*[(np.arange(_SIZE) + 0.5) / _SIZE] * 2)


def _ramp(values: Floats, stops: dict[float, tuple[int, ...]]) -> Floats:
    return np.stack([np.interp(values, list(stops), each) for each in zip(*stops.values(), strict=True)], -1)


def _paving() -> Floats:
    is_dark = (_S < 0.5) ^ (_T < 0.5)
    is_joint = (_S % 0.5 < 1 / _SIZE) | (_T % 0.5 < 1 / _SIZE)
    veins = 4 * np.sin(2 * np.pi * (3 * _S + 2 * _T) + 2 * np.sin(6 * np.pi * _T))
    shade = veins - 22 * is_dark - 35 * is_joint
    return np.asarray((214, 204, 188, 255) + shade[..., None] * (1, 1, 1, 0))


def _glaze() -> Floats:
    is_band = (abs(_T - 0.36) < 0.03) | (_T > 0.86)
    return np.where(is_band[..., None], (170.0, 120, 30, 255), (16, 70, 150, 190))


def _sky() -> Floats:
    """Dark ground, a bright horizon and a sun. Normals that point up reach the last rows."""
    ground = {0: (70, 52, 36, 255), 0.3: (34, 26, 22, 255), 0.47: (96, 70, 48, 255)}
    air = {0.53: (255, 236, 200, 255), 0.68: (150, 185, 225, 255), 1: (56, 96, 176, 255)}
    sun = 255 * np.exp(-((_S - 0.68) ** 2 + (_T - 0.76) ** 2) / 0.008)
    return np.asarray(_ramp(_T + 0.015 * np.sin(6 * np.pi * _S), {**ground, **air}) + sun[..., None])


def textures() -> dict[str, Integers]:
    plain = {"gold": (150, 100, 22, 255), "steel": (44, 48, 58, 255), "copper": (140, 56, 30, 255)}
    pictures = {"paving": _paving(), "glaze": _glaze(), "sky": _sky()}
    pictures |= {name: np.full((4, 4, 4), colour, float) for name, colour in plain.items()}
    return {name: rounded(picture).clip(0, 255) for name, picture in pictures.items()}


def daylight(shades: int) -> Integers:
    """Vertex colours, from cool shadow to warm sun."""
    return rounded(np.linspace((58, 62, 78, 64), (136, 130, 118, 64), shades))
