"""`Gpu.write_gp0`, over the yardstick and an earlier release, and on all cores over one."""

from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from operator import call

import numpy as np

from benchmarks import before
from benchmarks.measuring import Measure, interleaved, report_times, timed
from benchmarks.yardstick import load_stream, time_yardstick
from gpu import Gpu, gp0

OVER_BEFORE = 0.85
ALL_CORES_OVER_ONE = {"typical-frame": 0.67, "fill-heavy": 0.67, "tiny-triangles": 1.0}
_COLUMNS, _ROWS, _FILL_WORDS, _REPEATS = 320, 240, 3, 10
_SMALL_FRAME_WORDS = _FILL_WORDS + 100 * 9  # 100 triangles
_RUNS = 61


def _time_ours(name: str, cores: int | None, words: int | None = None) -> float:
    gpu, (set_up, frame) = Gpu(), load_stream(name)
    if cores:
        gpu.cores = cores
    gpu.write_gp0(set_up)
    gpu.write_gp0(frame[:words])  # as in playback, VRAM has been drawn in already
    return timed(partial(gpu.write_gp0, frame[:words]))()


def _time_in(process: Executor, name: str) -> float:
    return process.submit(_time_ours, name, 1).result()


def _timer_of_rows(name: str, top: int, end: int) -> Measure:
    """Return a timer of some rows of a frame, drawn again and again on one thread."""
    gpu, (set_up, frame) = Gpu(), load_stream(name)
    gpu.cores = 1
    gpu.write_gp0(set_up)
    area = [gp0.AREA_TOP_LEFT << 24 | top << 10, gp0.AREA_BOTTOM_RIGHT << 24 | end - 1 << 10 | _COLUMNS - 1]
    gpu.write_gp0(np.array(area, np.uint32))
    return timed(partial(gpu.write_gp0, np.tile(frame[_FILL_WORDS:], _REPEATS)))


def _report_halves(name: str) -> None:
    """Report a frame's halves on two threads that keep running: bands with no planning or waking."""
    halves = _timer_of_rows(name, 0, _ROWS // 2), _timer_of_rows(name, _ROWS // 2, _ROWS)
    with ThreadPoolExecutor(2) as threads:
        slower, whole = interleaved(
            _RUNS, lambda: max(threads.map(call, halves)), _timer_of_rows(name, 0, _ROWS)
        )
    report_times(f"{name}, the best that two cores allow", slower / _REPEATS, whole / _REPEATS)


def main() -> None:
    with before.process() as earlier:
        for name, target in ALL_CORES_OVER_ONE.items():
            one, every, old, theirs = interleaved(
                _RUNS,
                partial(_time_ours, name, 1),
                partial(_time_ours, name, None),
                partial(_time_in, earlier, name),
                partial(time_yardstick, name),
            )
            report_times(f"{name}, one core over the yardstick", one, theirs)
            report_times(f"{name}, one core over {before.COMMIT}", one, old, OVER_BEFORE)
            report_times(f"{name}, all cores over one", every, one, target)
    for name in ("typical-frame", "fill-heavy"):
        _report_halves(name)
    small = [partial(_time_ours, "typical-frame", cores, _SMALL_FRAME_WORDS) for cores in (None, 1)]
    every, one = interleaved(_RUNS, *small)
    report_times("100 triangles, all cores over one", every, one, 1.0)
