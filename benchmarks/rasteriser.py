"""`Gpu.write_gp0`, over the time that the yardstick takes for the same words."""

from functools import partial

from benchmarks.measuring import interleaved, report_times, timed
from benchmarks.yardstick import load_stream, time_yardstick
from gpu import Gpu

TARGETS = {"typical-frame": 0.8, "fill-heavy": 0.8, "tiny-triangles": 1.0}
_RUNS = 31


def _time_ours(name: str) -> float:
    gpu, (set_up, frame) = Gpu(), load_stream(name)
    gpu.write_gp0(set_up)
    return timed(partial(gpu.write_gp0, frame))()


def main() -> None:
    for name, target in TARGETS.items():
        ours, theirs = interleaved(_RUNS, partial(_time_ours, name), partial(time_yardstick, name))
        report_times(name, ours, theirs, target)
