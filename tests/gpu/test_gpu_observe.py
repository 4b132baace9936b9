import copy
from itertools import pairwise

import numpy as np
import pytest

from gpu import Gpu, gp0
from gpu.observe import Outcome, PixelEvent, Texel, pixel_history, spans, survey
from gpu.trace import EVENT_CAPACITY, SPAN_CAPACITY
from gpu.vram import TexturePage, clut_word
from tests.gpu.streams import SIDE, generated_words, noisy_gpu, open_area, pair, words_of

FLAT_TRIANGLE = gp0.POLYGON << 24 | 0xFF


@pytest.mark.parametrize("seed", range(4))
def test_histories_chain_and_agree_with_the_survey(seed):
    words, start = generated_words(seed), noisy_gpu(seed)
    plain, surveyed = copy.deepcopy(start), copy.deepcopy(start)
    plain.write_gp0(words)
    result = survey(surveyed, words)
    assert np.array_equal(surveyed.vram, plain.vram)

    outcomes = set()
    for x, y in [(0, 0), (1023, 511), *np.random.default_rng(seed).integers(SIDE, size=(30, 2))]:
        gpu = copy.deepcopy(start)
        history = pixel_history(gpu, words, x, y)
        assert np.array_equal(gpu.vram, plain.vram)
        values = [start.vram[y, x], *(event.after for event in history)]
        assert [*(event.before for event in history), plain.vram[y, x]] == values
        assert all(first.word <= second.word for first, second in pairwise(history))
        assert all(event.before == event.after for event in history if event.outcome != Outcome.WRITTEN)
        writers = [event.word for event in history if event.outcome == Outcome.WRITTEN]
        assert (result.writes[y, x], result.owner[y, x]) == (len(writers), [-1, *writers][-1])
        assert all(result.covered[event.word] for event in history)
        outcomes |= {event.outcome for event in history}
    assert outcomes == set(Outcome)


@pytest.mark.parametrize("seed", range(4))
def test_each_event_explains_its_colour(seed):
    """Redo the arithmetic from what an event reports."""
    history = pixel_history(noisy_gpu(seed), generated_words(seed, 2000), 13, 10)
    blends = (lambda b, f: (b + f) // 2, lambda b, f: b + f, lambda b, f: b - f, lambda b, f: b + f // 4)
    for event in history:
        for channel, shift in enumerate((0, 5, 10)):
            value = front = event.front >> shift & 31
            if event.shade:
                level = event.shade[channel]
                if event.texel:
                    level = (event.texel.colour >> shift & 31) * (128 if event.raw else level) >> 4
                assert front == np.clip(level + (event.dither or 0), 0, 255) >> 3
            if event.blend_mode is not None:
                value = np.clip(blends[event.blend_mode](event.before >> shift & 31, front), 0, 31)
            assert event.outcome != Outcome.WRITTEN or event.after >> shift & 31 == value
    assert {event.blend_mode for event in history} == {None, 0, 1, 2, 3}


def test_an_event_leads_to_its_texel_and_palette_entry():
    gpu = Gpu()
    gpu.vram[256 + 7, 128 + 2] = 0x0050  # u = 9 is its second nibble
    gpu.vram[480, 32 + 5] = 0x801F
    gpu.vram[0, 1] = 0x7C00
    words = words_of(
        open_area(),
        gp0.DRAW_MODE << 24 | TexturePage(128, 256, depth=4, blend_mode=1).word,
        (gp0.RECTANGLE | gp0.TEXTURED | gp0.SEMI_TRANSPARENT) << 24 | 0x808040,
        pair(0, 0),
        clut_word(32, 480) << 16 | 7 << 8 | 8,
        pair(4, 1),
    )
    texel = Texel(u=9, v=7, depth=4, cell=(130, 263), index=5, clut_cell=(37, 480), colour=0x801F)
    assert pixel_history(gpu, words, 1, 0) == [
        PixelEvent(2, Outcome.WRITTEN, 0x7C00, 0xFC0F, (64, 128, 128), None, 1, 15, False, texel)
    ]


def test_a_transfer_has_no_shade():
    words = words_of(gp0.UPLOAD << 24, pair(1023, 0), pair(2, 1), pair(1, 0x8002))
    assert pixel_history(Gpu(), words, 0, 0) == [
        PixelEvent(0, Outcome.WRITTEN, 0, 0x8002, None, None, None, 2, False, None)
    ]


def test_a_cell_outside_vram_is_refused():
    with pytest.raises(ValueError, match="outside VRAM"):
        pixel_history(Gpu(), words_of(), 1024, 0)


def test_spans_are_the_rows_of_polygons_alone():
    fill = [gp0.FILL << 24, 0, pair(16, 2)]
    words = words_of(open_area(), *fill, FLAT_TRIANGLE, pair(-1, 0), pair(3, 0), pair(-1, 4))
    assert spans(Gpu(), words).tolist() == [(4, 0, 0, 3), (4, 1, 0, 2), (4, 2, 0, 1)]
    assert survey(Gpu(), words).covered.tolist() == [0, 32, 0, 0, 6, 0, 0, 0]


def test_nothing_is_lost_when_the_logs_fill():
    count = max(EVENT_CAPACITY, SPAN_CAPACITY // 100) + 50
    words = words_of(open_area(), *[FLAT_TRIANGLE, 0, pair(1, 0), pair(0, 100)] * count)
    assert [event.word for event in pixel_history(Gpu(), words, 0, 0)] == list(range(1, len(words), 4))
    assert len(spans(Gpu(), words)) == survey(Gpu(), words).covered.sum() == 100 * count


def test_a_command_begun_earlier_counts_as_word_0():
    triangle = [FLAT_TRIANGLE, 0, pair(4, 0), pair(0, 4)]
    gpu = Gpu()
    gpu.write_gp0(words_of(open_area(), *triangle[:3]))
    assert [event.word for event in pixel_history(gpu, words_of(triangle[3], *triangle), 0, 0)] == [0, 1]


def test_no_words_make_empty_results():
    assert pixel_history(Gpu(), words_of(), 0, 0) == spans(Gpu(), words_of()).tolist() == []
    assert (survey(Gpu(), words_of()).owner == -1).all()
