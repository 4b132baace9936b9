"""The promises of `Gpu` that no recording shows."""

import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gpu import Gpu, gp0
from gpu.commands import execute
from gpu.observe import pixel_history, survey
from gpu.vram import Rect, blank_vram, store
from gpu.warm_up import warm_up
from tests.gpu.streams import generated_words, noisy_gpu, open_area, pair, words_of


def drawn(*pieces):
    gpu = noisy_gpu(0)
    for piece in pieces:
        gpu.write_gp0(piece)
    return gpu.vram


@pytest.mark.parametrize("seed", range(8))
def test_a_stream_may_be_split_anywhere(seed):
    words = generated_words(seed)
    cuts = np.sort(np.random.default_rng(seed).integers(len(words), size=len(words) // 4))
    whole = drawn(words)
    assert np.array_equal(drawn(*np.split(words, cuts)), whole)
    assert np.array_equal(drawn(*words[:, None]), whole)


def test_a_snapshot_is_independent_even_inside_a_command():
    words = generated_words(1)
    whole = drawn(words)
    gpu = noisy_gpu(0)
    for cut in range(1, 200):
        gpu.write_gp0(words[cut - 1 : cut])
        before = gpu.vram.copy()
        snapshot = copy.deepcopy(gpu)
        snapshot.write_gp0(words[cut:])
        assert np.array_equal(snapshot.vram, whole)
        assert np.array_equal(gpu.vram, before)


def test_any_layout_of_words_uses_the_one_compiled_kernel():
    warm_up()
    words = generated_words(2)
    read_only = np.frombuffer(words.tobytes(), np.uint32)
    unaligned = np.frombuffer(b"\0" + words.tobytes(), np.uint32, offset=1)
    for variant in read_only, unaligned, np.repeat(words, 2)[::2], words.astype(">u4"):
        assert np.array_equal(drawn(variant), drawn(words))
    assert len(execute.signatures) == 1


def test_the_caller_may_reuse_its_buffer():
    gpu, buffer = Gpu(), words_of(gp0.FILL << 24 | 0xFF, 0)
    gpu.write_gp0(buffer)
    buffer[:] = 0
    gpu.write_gp0(words_of(pair(1, 1)))
    assert gpu.vram[0, 0] == 31


@pytest.mark.parametrize("rect", [Rect(1000, 500, 1024, 512), Rect(1023, 511, 3, 511), Rect(5, 7, 1, 512)])
def test_a_large_upload_wraps(rect):
    data = np.random.default_rng(0).integers(1 << 32, size=(rect.area + 1) // 2, dtype=np.uint32)
    expected = blank_vram()
    store(expected, rect, data.view(np.uint16)[: rect.area].reshape(rect.h, rect.w))
    gpu = Gpu()
    gpu.write_gp0(words_of(gp0.UPLOAD << 24, pair(rect.x, rect.y), pair(rect.w, rect.h), *data))
    assert np.array_equal(gpu.vram, expected)


def test_read_back_takes_three_words_and_does_nothing():
    fill = gp0.FILL << 24 | 0xFF
    gpu = Gpu()
    gpu.write_gp0(words_of(gp0.READ_BACK << 24, fill, fill, fill, 0, pair(16, 1)))
    assert np.count_nonzero(gpu.vram) == np.count_nonzero(gpu.vram[0, :16]) == 16


def test_the_second_vertex_of_a_polyline_is_not_an_end_mark():
    gpu, end = Gpu(), gp0.POLYLINE_END
    gpu.write_gp0(words_of(open_area(), (gp0.LINE | gp0.POLYLINE) << 24 | 0xFF, 0, end | 3, end))
    assert gpu.vram[0, :5].tolist() == [31, 31, 31, 31, 0]


@pytest.mark.parametrize("seed", range(12))
def test_garbage_is_safe(seed):
    """Run this with NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR to have every access checked."""
    words = np.random.default_rng(seed).integers(1 << 32, size=1500, dtype=np.uint32)
    if seed % 4:  # or the first upload would swallow the rest
        words[words >> 24 & gp0.FAMILY_MASK == gp0.UPLOAD] = gp0.AREA_BOTTOM_RIGHT << 24 | 0xFFFFF
    plain = drawn(words)
    surveyed, watched = noisy_gpu(0), noisy_gpu(0)
    survey(surveyed, words)
    pixel_history(watched, words, 1023, 511)
    assert np.array_equal(surveyed.vram, plain)
    assert np.array_equal(watched.vram, plain)


def test_decoding_does_not_import_numba():
    code = "import sys, gpu.gp0, gpu.vram; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(gp0.__file__).parents[1], check=True)
