"""The figure's textures. Where one is wrapped over rings, each band between two rings is 16 texels high."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from scripts.demos.canvas import Canvas, repeat

ORANGE, RUST, CREAM, WHITE = (244, 132, 36), (204, 84, 24), (255, 238, 208), (255, 255, 255)
INK, BROWN, LEATHER, TAN = (44, 26, 32), (98, 56, 44), (160, 96, 48), (214, 172, 108)
BLUE, NAVY, RED, GOLD, PINK = (44, 132, 204), (24, 68, 132), (220, 44, 52), (255, 204, 64), (248, 140, 140)
GRASS, MOSS, STONE = (112, 188, 64), (48, 124, 60), (150, 150, 164)

FACE_BOUNDS = (-36, -24, 36, 24)
CHEEK = (19, 14, 19, 13)


class Texture(NamedTuple):
    painter: Callable[[], Canvas]
    depth: int
    x: int
    y: int


def _head_fur(width: int, height: int) -> Canvas:
    c = Canvas(width, height, ORANGE, FACE_BOUNDS)
    c.x = abs(c.x)
    c.paint(c.y + 19, RUST, blur=16, opacity=0.7)
    c.lighten(0.035 * c.noise(48, 10))
    return c


def _face() -> Canvas:
    c = _head_fur(240, 160)
    c.paint(np.minimum(c.ellipse(*CHEEK), c.ellipse(0, 16, 14, 10.5)), CREAM)
    c.paint(c.ellipse(11.2, -3, 7.6, 9.6), CREAM, blur=1.5, opacity=0.55)
    c.paint(c.ellipse(19.5, 6.5, 4, 2.4), PINK, blur=2.5, opacity=0.8)
    eye = c.ellipse(11, -3.4, 5.5, 7.2)
    c.paint(np.minimum(eye - 0.35, c.ellipse(11.3, -4.2, 6, 7.5)), INK)
    c.paint(eye, WHITE)
    c.paint(c.stroke(0.85, (7.5, -14.4), (10.5, -15.6), (13.5, -15.2), (15.5, -13.8)), BROWN)
    smile = c.stroke(0.42, (0, 6), (0, 9.6), (2.5, 10.6), (5.5, 10.5), (8.5, 9.3), (10.5, 7.4))
    mouth = np.maximum(c.ellipse(0, 9.5, 6.6, 6.6), 10.3 - c.y)
    c.inked(mouth, (128, 28, 44), INK, 0.5)
    c.paint(np.maximum(mouth, c.ellipse(0, 16, 4.4, 3.4)), PINK)
    c.paint(smile, INK)
    c.x[:, : c.x.shape[1] // 2] *= -1  # no longer mirrored: both eyes look one way and catch one light
    for x in (-9.8, 10.8):
        iris = np.maximum(eye, c.ellipse(x, -3, 4.4, 6.1))
        c.inked(iris + 0.3, (24, 116, 100), INK, 0.3)
        c.paint(np.maximum(iris + 0.5, c.ellipse(x, 1.6, 3.6, 3.4)), (104, 224, 144), blur=1.2)
        c.paint(c.ellipse(x, -3.4, 2.7, 3.9), INK)
        c.paint(np.minimum(c.ellipse(x - 1.4, -5.4, 1.5, 1.8), c.ellipse(x + 1.6, -0.6, 0.7, 0.8)), WHITE)
    return c


def _nape() -> Canvas:
    c = _head_fur(96, 64)
    c.paint(np.maximum(c.ellipse(*CHEEK), 21 - 0.5 * c.y + repeat(c.y, 4) - c.x), CREAM)
    return c


def _nose() -> Canvas:
    c = Canvas(64, 32, INK)
    c.paint(c.ellipse(31, 9.5, 5, 2.5), (208, 200, 216), blur=3)
    return c


def _ear() -> Canvas:
    c = Canvas(64, 64, ORANGE)
    c.paint(c.y - 58, RUST, blur=20, opacity=0.5)
    c.paint(c.y - 18 - repeat(c.x, 8), BROWN)
    c.paint(c.ellipse(32, 56, 11.5, 40), CREAM)
    c.paint(c.ellipse(32, 52, 7, 28), (226, 112, 116), blur=3)
    c.paint(np.maximum(abs(c.x - 32) - 9, 48 + 3 * repeat(c.x - 32, 5) - c.y), CREAM)
    return c


def _jacket() -> Canvas:
    c = Canvas(192, 112, BLUE)
    c.lighten(0.04 * c.noise(64, 36))
    c.x = abs(c.x - 96)
    c.inked(c.x - 12 + c.y / 14, CREAM, NAVY, 2)
    c.inked(c.box(27, 52, 8, 7, 3), BLUE, NAVY)
    c.inked(c.ellipse(27, 49, 2, 2.5), GOLD, NAVY)
    c.inked(c.stroke(3.5, (24, 0), (27, 24), (40, 40), (84, 46)), LEATHER, INK)
    c.paint(c.y - 14, NAVY, blur=24, opacity=0.6)
    c.paint(76 - c.y, TAN)
    c.inked(abs(c.y - 72) - 6, BROWN, INK)
    c.inked(abs(c.box(0, 72, 6, 6.5, 2)) - 1.5, GOLD, INK)
    return c


def _arm() -> Canvas:
    c = Canvas(32, 112, BLUE)
    c.paint(40 - c.y, CREAM)
    c.paint(abs(c.y - 38) - 2, NAVY)
    c.paint(56 - c.y, ORANGE)
    c.paint(88 + 2 * repeat(c.x, 8) - c.y, BROWN)
    return c


def _leg() -> Canvas:
    c = Canvas(32, 80, TAN)
    c.paint(abs(c.y - 25) - 1, LEATHER)
    c.paint(40 - c.y, ORANGE)
    c.paint(abs(c.y - 44) - 10, RUST, blur=10, opacity=0.7)
    return c


def _paw() -> Canvas:
    c = Canvas(64, 64, BROWN)
    c.paint(c.ellipse(32, 24, 7, 8), PINK)
    for x, y in ((24, 38), (32, 42), (40, 38)):
        c.paint(c.ellipse(x, y, 3, 4.5), PINK)
    return c


def _tail() -> Canvas:
    c = Canvas(96, 144, ORANGE)
    c.paint(c.y - 30, RUST, blur=70)
    c.paint(86 + 2 * repeat(c.x, 16) - c.y, CREAM)
    c.lighten(0.05 * c.noise(40, 8))
    return c


def _boot() -> Canvas:
    c = Canvas(64, 112, (176, 76, 44))
    c.paint(c.ellipse(32, 68, 7, 7), (232, 140, 88), blur=7)
    c.inked(c.y - 31, CREAM, BROWN, 3)
    c.inked(85 - c.y, TAN, INK, 2)
    c.paint(np.maximum(c.box(32, 49, 5, 12), repeat(c.y, 8) - 1.5), GOLD)
    return c


def _scarf() -> Canvas:
    c = Canvas(64, 48, RED)
    c.lighten(0.14 * c.noise(5, 8))
    c.paint(repeat(c.y - 36, 48) - 1.5, GOLD)
    return c


def _pack() -> Canvas:
    c = Canvas(128, 96, LEATHER)
    c.x = abs(c.x - 64)
    c.inked(c.box(0, 64, 15, 9, 4), TAN, BROWN)
    c.inked(c.box(0, 16, 24, 32, 9), (190, 124, 64), BROWN, 1.5)
    c.lighten(0.06 * c.noise(24, 20))
    c.inked(c.box(9, 28, 1.5, 28), BROWN, INK, 0.5)
    c.inked(c.box(9, 46, 2.5, 3, 1), GOLD, INK)
    return c


def _bedroll() -> Canvas:
    c = Canvas(32, 112, (84, 164, 120))
    c.y = abs(c.y - 56)
    c.paint(np.maximum(40 - c.y, repeat(c.y, 6) - 1), (32, 84, 72))
    c.paint(abs(c.y - 24) - 2, CREAM)
    c.paint(abs(c.y - 13) - 2.5, BROWN)
    return c


def _lawn() -> Canvas:
    c = Canvas(128, 128, GRASS)
    c.lighten(0.1 * c.noise(8, 8) + 0.1 * c.noise(48, 48))
    for index, (x, y) in enumerate(c.scatter(44)):
        c.paint(c.ellipse(x, y, 1.6, 1.6), (WHITE, GOLD, MOSS)[index % 3])
    c.paint(c.ellipse(66, 62, 31, 24), (20, 72, 56), blur=10, opacity=0.65)  # the fox's shadow
    return c


def _soil() -> Canvas:
    c = Canvas(256, 48, (140, 92, 56))
    c.lighten(0.16 * c.noise(40, 16))
    for x, y in c.scatter(70):
        c.paint(c.ellipse(x, y, 1.4, 2.2), TAN, opacity=0.7)
    c.inked(c.y - 14 + 2.5 * repeat(c.x, 6.4), (84, 160, 60), BROWN, 3)
    return c


def _toadstool() -> Canvas:
    c = Canvas(64, 64, RED)
    for x, y in ((6, 22), (17, 36), (27, 19), (38, 35), (48, 21), (58, 37)):
        c.paint(c.ellipse(x, y, 3.2, 5.5), WHITE)
    c.paint(48 - c.y, CREAM)
    return c


FACE, JACKET, LAWN = Texture(_face, 8, 640, 0), Texture(_jacket, 8, 768, 0), Texture(_lawn, 8, 768, 120)
SOIL, PACK, TAIL = Texture(_soil, 8, 640, 168), Texture(_pack, 4, 896, 0), Texture(_tail, 4, 896, 104)
NAPE, EAR, PAW = Texture(_nape, 4, 930, 0), Texture(_ear, 4, 922, 104), Texture(_paw, 4, 940, 104)
SCARF, TOADSTOOL = Texture(_scarf, 4, 922, 176), Texture(_toadstool, 4, 940, 176)
BOOT, ARM, LEG = Texture(_boot, 4, 960, 0), Texture(_arm, 4, 978, 0), Texture(_leg, 4, 988, 0)
BEDROLL, NOSE = Texture(_bedroll, 4, 998, 0), Texture(_nose, 4, 930, 68)
