"""Drawing in bands on several threads gives what one thread gives."""

import copy

import numpy as np
import pytest

from gpu import Gpu, gp0
from tests.gpu.streams import SIDE, generated_commands, noisy_gpu, pair, words_of


def area(left, top, right, bottom):
    return [gp0.AREA_TOP_LEFT << 24 | top << 10 | left, gp0.AREA_BOTTOM_RIGHT << 24 | bottom << 10 | right]


def in_bands(gpu, cores=3):
    gpu.cores, gpu.least_band_work = cores, 1
    return gpu


@pytest.fixture
def runs(monkeypatch):
    """The length and the edges of each run that is drawn in bands."""
    drawn, draw = [], Gpu._draw_in_bands

    def noting(gpu, run, edges):
        drawn.append((len(run), edges.tolist()))
        draw(gpu, run, edges)

    monkeypatch.setattr(Gpu, "_draw_in_bands", noting)
    return drawn


@pytest.mark.parametrize("seed", range(24))
def test_bands_leave_the_same_vram_and_state(seed, runs):
    rng = np.random.default_rng(seed)
    left, top = int(rng.integers(0, 1000)), int(rng.integers(0, 490))
    _, *commands = generated_commands(seed, 600)
    words = words_of(
        *area(left, top, left + SIDE - 1, top + SIDE - 3),
        gp0.DRAW_OFFSET << 24 | top << 11 | left,
        *(word for command in commands for word in command),
    )
    alone = noisy_gpu(seed)
    shared = in_bands(copy.deepcopy(alone), 2 + seed % 3)
    alone.cores = 1
    for piece in np.split(words, sorted(rng.integers(0, len(words), 3))):
        alone.write_gp0(piece)
        shared.write_gp0(piece)
        assert np.array_equal(shared.vram, alone.vram)
        assert np.array_equal(shared._state, alone._state)
    assert len(runs) > 10


def sprite(page, clut=0x7FC0):
    return [gp0.DRAW_MODE << 24 | page, 0x64808080, pair(0, 0), clut << 16, pair(320, 240)]


@pytest.mark.parametrize(
    ("words", "is_shared"),
    [
        (sprite(page=5), True),
        (sprite(page=4), False),
        (sprite(page=0x10), True),  # below the area
        (sprite(page=15), True),
        (sprite(page=15 | 1 << 7), False),  # wraps into it at 8 bits
        (sprite(page=5, clut=239 << 6), False),
        (sprite(page=5 | 2 << 7, clut=239 << 6), True),  # 15-bit texels have no palette
        (sprite(page=5 | 1 << 7, clut=63), False),  # the palette wraps
        (area(0, 0, 1023, 239) + sprite(page=0x10), False),  # a block could reach the next row
    ],
)
def test_only_what_reads_outside_the_drawing_area_is_shared(words, is_shared, runs):
    in_bands(Gpu()).write_gp0(words_of(*area(0, 0, 319, 239), *words))
    assert bool(runs) == is_shared


def test_bands_share_the_work_and_not_the_rows(runs):
    in_bands(Gpu(), 2).write_gp0(words_of(*area(0, 0, 319, 239), 0x60FFFFFF, pair(0, 200), pair(320, 40)))
    assert runs == [(3, [0, 220, 240])]


@pytest.mark.parametrize(
    ("corner", "size", "is_shared"),
    [
        ((16, 8), (320, 240), True),
        ((0, 8), (320, 240), False),
        ((16, 7), (320, 240), False),
        ((16, 8), (321, 240), False),
        ((16, 8), (320, 241), False),
    ],
)
def test_a_fill_is_shared_if_it_stays_in_the_drawing_area(corner, size, is_shared, runs):
    words = words_of(*area(16, 8, 335, 247), gp0.FILL << 24 | 0xFF, pair(*corner), pair(*size))
    alone, shared = in_bands(Gpu(), 1), in_bands(Gpu())
    for gpu in alone, shared:
        gpu.write_gp0(np.append(words, words_of(0x60FFFFFF, pair(20, 20), pair(100, 200))))
    assert [length for length, _ in runs] == [6 if is_shared else 3]
    assert np.array_equal(shared.vram, alone.vram)


def test_a_small_frame_wakes_no_thread(runs):
    gpu = Gpu()
    gpu.cores = 2
    gpu.write_gp0(words_of(*area(0, 0, 319, 239), *sprite(page=5)))
    assert not runs


def test_a_stream_of_specks_wakes_no_thread(runs):
    gpu, dot = Gpu(), [0x68FFFFFF, pair(5, 5)]
    gpu.cores = 2
    gpu.write_gp0(words_of(*area(0, 0, 319, 239), *dot * 60_000))
    assert not runs and gpu.vram[5, 5] == 0x7FFF
