"""How long the heaviest samples take to animate, sort and draw a frame, against the console's 1/60 s."""

import statistics
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from benchmarks.rasteriser import CORPUS
from inspector.kernels import use_cache
from inspector.workspace import Workspace

HEAVIEST = ("mime-legs-rpy", "comb-walkrun-switch", "anim-interp", "anim-domes", "mime-triaxes")
_FRAMES = 120


def frame_runner(path: Path) -> Callable[[], object]:
    """Each call runs the next frame, as the window does."""
    use_cache()
    from inspector.player import Player

    workspace = Workspace([path])
    assert workspace.model
    player, numbers = Player(workspace.model.hmd, workspace.setup), count()

    def run() -> object:
        frame = player.frame(workspace.setup, next(numbers), workspace.loading.vram.cells)
        return frame.draw(frame.capture.draw_order)

    run()
    return run


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def main() -> None:
    runners = {
        name: frame_runner(CORPUS / "traces" / "real" / f"{name}-front.setup.json") for name in HEAVIEST
    }
    rounds = [{name: seconds(run) for name, run in runners.items()} for _ in range(_FRAMES)]
    for name in HEAVIEST:
        median = statistics.median(each[name] for each in rounds)
        print(f"{name:<22}{median * 1000:6.2f} ms  {median * 60:5.2f} of a console frame")


if __name__ == "__main__":
    main()
