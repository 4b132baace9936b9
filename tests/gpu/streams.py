"""Seeded GP0 streams that crowd every kind of command into one corner of VRAM."""

import numpy as np

from gpu import Gpu, gp0

SIDE = 24  # of the corner


def words_of(*words):
    return np.array(words, np.uint32)


def pair(x, y):
    return x & 0xFFFF | (y & 0xFFFF) << 16


def open_area():
    """The command that makes the drawing area all of VRAM."""
    return gp0.AREA_BOTTOM_RIGHT << 24 | 511 << 10 | 1023


def noisy_gpu(seed):
    """A GPU whose VRAM is full of texels, a quarter of them transparent."""
    rng = np.random.default_rng(seed)
    gpu = Gpu()
    gpu.vram[:] = rng.integers(0, 1 << 16, gpu.vram.shape) * (rng.random(gpu.vram.shape) > 0.25)
    return gpu


def generated_commands(seed, count=200):
    rng = np.random.default_rng(seed)

    def below(limit):
        return int(rng.integers(limit))

    def colour(opcode=0):
        return opcode << 24 | below(1 << 24)

    def position():
        return pair(below(SIDE + 8) - 4, below(SIDE + 8) - 4)

    def polygon():
        opcode = gp0.POLYGON | below(32)
        words = [colour(opcode)]
        for vertex in range(4 if opcode & gp0.QUAD else 3):
            words += [colour()] * bool(vertex and opcode & gp0.GOURAUD) + [position()]
            words += [below(1 << 32)] * bool(opcode & gp0.TEXTURED)
        return words

    def line():
        opcode = gp0.LINE | below(32)
        words = [colour(opcode), position()]
        for _ in range(1 + below(4) if opcode & gp0.POLYLINE else 1):
            words += [colour()] * bool(opcode & gp0.GOURAUD) + [position()]
        return words + [0x55555555] * bool(opcode & gp0.POLYLINE)

    def rectangle():
        opcode = gp0.RECTANGLE | below(32)
        uv = [below(1 << 32)] * bool(opcode & gp0.TEXTURED)
        size = [] if gp0.rectangle_side(opcode) else [pair(below(SIDE), below(SIDE))]
        return [colour(opcode), position(), *uv, *size]

    def fill():
        return [colour(gp0.FILL), position(), pair(below(SIDE), below(SIDE))]

    def copy():
        return [gp0.COPY << 24, position(), position(), pair(1 + below(SIDE), 1 + below(SIDE))]

    def upload():
        width, height = 1 + below(11), 1 + below(11)
        pixels = [below(1 << 32) for _ in range((width * height + 1) // 2)]
        return [gp0.UPLOAD << 24, position(), pair(width, height), *pixels]

    def read_back():
        return [gp0.READ_BACK << 24, position(), position()]

    def setting():
        return [colour((gp0.CLEAR_CACHE, gp0.DRAW_MODE, gp0.TEXTURE_WINDOW, gp0.MASK_SETTING)[below(4)])]

    makers = [polygon, polygon, line, rectangle, fill, copy, upload, read_back, setting, setting]
    return [[open_area()]] + [makers[below(len(makers))]() for _ in range(count)]


def generated_words(seed, count=200):
    return words_of(*(word for command in generated_commands(seed, count) for word in command))
