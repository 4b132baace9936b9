"""The scene's textures."""

import numpy as np

from scripts.demos.canvas import Canvas, repeat

DARK_WOOD, WHITE = (64, 38, 24), (255, 250, 240)


def _sky() -> Canvas:
    c = Canvas(256, 128, (64, 128, 224))
    c.paint(80 - c.y, (255, 220, 184), blur=130)
    c.paint(c.ellipse(196, 40, 13, 13), (255, 248, 200), blur=4)
    clouds = c.noise(6, 7) + 0.4 * c.noise(16, 16) + 0.15 * c.noise(40, 36)
    c.paint(14 * (0.45 - clouds), WHITE, blur=7, opacity=0.9)
    for top, peaks, colour in ((88, 9, (128, 148, 196)), (102, 6, (88, 148, 128)), (116, 4, (72, 140, 72))):
        c.paint(top + 11 * c.noise(peaks, 2)[0] - c.y, colour)
    return c


def _grass() -> Canvas:
    c = Canvas(128, 128, (64, 132, 52))
    for index, (x, y) in enumerate(c.scatter(600)):
        c.paint(
            c.stroke(0.6, (x, y + 3), (x + index % 5 - 2, y - 3)),
            (40, 100, 48) if index % 2 else (128, 188, 72),
        )
    for x, y in c.scatter(12):
        c.inked(c.ellipse(x, y, 1.2, 1.2), (255, 200, 48), WHITE, 1.6)
    return c


def _cobbles() -> Canvas:
    c = Canvas(128, 128, (156, 152, 148))
    distances = [np.hypot(repeat(c.x - x, 128), repeat(c.y - y, 128)) for x, y in c.scatter(44)]
    nearest, second = np.sort(distances, axis=0)[:2]
    c.lighten(0.05 * (np.argmin(distances, axis=0) % 5) - nearest / 70 + 0.06 * c.noise(48, 48))
    c.paint(second - nearest - 1.6, (60, 64, 56), blur=2.5)
    return c


def _crate() -> Canvas:
    c = Canvas(128, 128, (176, 120, 64))
    c.paint(repeat(c.x - 4, 20) - 1, DARK_WOOD)
    for batten in (c.stroke(8, (0, 128), (128, 0)), -c.box(64, 64, 48, 48)):
        c.paint(batten - 3, DARK_WOOD, blur=5, opacity=0.7)
        c.inked(batten, (212, 160, 92), DARK_WOOD)
    c.lighten(0.09 * c.noise(56, 6) + 0.05 * c.noise(8, 8))
    c.inked(np.hypot(repeat(c.x - 8, 56), repeat(c.y - 8, 112)) - 2, (188, 192, 204), DARK_WOOD)
    return c


def _bricks() -> Canvas:
    c = Canvas(128, 128, (180, 80, 56))
    course = c.y // 16
    along = c.x + course % 2 * 16
    c.lighten(0.05 * ((along // 32 % 4 * 3 + course * course) % 5 - 2) + (8 - c.y % 16) / 70)
    c.paint(np.minimum(repeat(along, 32), repeat(c.y, 16)) - 1.2 + 0.5 * c.noise(32, 32), (204, 192, 168))
    c.lighten(0.08 * c.noise(64, 64))
    return c


def _fence() -> Canvas:
    c = Canvas(128, 96, (40, 112, 132))
    from_middle = repeat(c.x - 16, 32)
    pickets, rails = np.maximum(from_middle - 10, 4 + from_middle - c.y), repeat(c.y - 32, 44) - 5
    c.inked(pickets + 1, (112, 208, 216), (24, 76, 100))
    c.lighten(0.12 * c.noise(56, 5))
    c.paint(np.hypot(from_middle, rails + 5) - 1.6, (24, 76, 100))
    c.holes = np.minimum(pickets, rails) > 0
    return c


def _sign() -> Canvas:
    c = Canvas(64, 64, DARK_WOOD)
    c.inked(c.box(32, 32, 27, 27, 6), (248, 200, 56), WHITE, 2)
    c.paint(np.minimum(c.stroke(4, (15, 32), (46, 32)), c.stroke(4, (35, 19), (48, 32), (35, 45))), DARK_WOOD)
    c.lighten(0.06 * c.noise(12, 12))
    return c


TEXTURES = {
    "SKY": (_sky, 16),
    "GRASS": (_grass, 4),
    "COBBLES": (_cobbles, 4),
    "CRATE": (_crate, 8),
    "BRICKS": (_bricks, 8),
    "FENCE": (_fence, 4),
    "SIGN": (_sign, 8),
}
