import numpy as np
import pytest

from gpu.descriptions import command_name, describe
from gpu.gp0 import command_length
from tests.gpu.streams import generated_commands, generated_words, pair, words_of


@pytest.mark.parametrize(
    ("opcode", "name"),
    [
        (0x02, "fill"),
        (0x03, "unused opcode 0x03"),
        (0x29, "flat quad"),
        (0x2D, "raw-textured flat quad"),
        (0x36, "textured Gouraud triangle, semi-transparent"),
        (0x5C, "Gouraud polyline"),
        (0x7C, "textured 16 x 16 rectangle"),
        (0xBF, "upload"),
    ],
)
def test_names(opcode, name):
    assert command_name(opcode << 24 | 0x123456) == name


def test_lengths_walk_a_stream():
    words, start = generated_words(0), 0
    for command in generated_commands(0):
        assert command_length(words, start) == len(command)
        assert all(command_length(command[:cut], 0) > cut for cut in range(1, len(command)))
        start += len(command)


def test_a_textured_triangle():
    words = words_of(
        0x34030201, pair(-12, 40), 0x78004003, 0x060504, 0, 0x00B10000, 0, pair(1, 2), 0xFFFF0807
    )
    assert describe(words) == [
        "textured Gouraud triangle: colour (1, 2, 3)",
        "vertex 0: (-12, 40)",
        "uv 0: (3, 64), CLUT (0, 480)",
        "colour 1: (4, 5, 6)",
        "vertex 1: (0, 0)",
        "uv 1: (0, 0), page (64, 256), 8-bit, blend: add",
        "colour 2: (0, 0, 0)",
        "vertex 2: (1, 2)",
        "uv 2: (7, 8)",
    ]


def test_a_run_of_commands():
    meanings = [
        (0xE1000200, "draw mode: page (0, 0), 4-bit, blend: average, dither"),
        (0xE5000FFF, "drawing offset: (-1, 1)"),
        (0xE6000002, "mask setting: check bit 15"),
        (0x480000FF, "flat polyline: colour (255, 0, 0)"),
        (pair(1, 2), "vertex 0: (1, 2)"),
        (pair(3, 4), "vertex 1: (3, 4)"),
        (0x55555555, "end of polyline"),
        (0x02000000, "fill: colour (0, 0, 0)"),
        (pair(17, 1), "to (16, 1)"),
        (pair(17, 1), "size: 32 x 1"),
        (0xA0000000, "upload"),
        (pair(5, 6), "to (5, 6)"),
        (pair(2, 1), "size: 2 x 1"),
        (0x80007FFF, "pixels 0x7fff, 0x8000"),
        (0x00000000, "no operation"),
    ]
    assert describe(words_of(*(word for word, _ in meanings))) == [meaning for _, meaning in meanings]


def test_the_last_command_may_be_cut_off():
    words = generated_words(3, 40)
    whole = describe(words)
    assert all(describe(words[:cut]) == whole[:cut] for cut in range(len(words)))


def test_any_words_get_one_meaning_each():
    for words in np.random.default_rng(0).integers(1 << 32, size=(200, 30), dtype=np.uint32):
        assert len(describe(words)) == len(words)
