"""The timing and the reporting that all sections share."""

import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

Measure = Callable[[], float]
MEGABYTE = 1 << 20
_HAS_OPENGL = """
from PySide6.QtGui import QGuiApplication
from inspector.ui.panes.view.offscreen import shared_offscreen
application = QGuiApplication()
shared_offscreen()
"""


class Unavailable(Exception):
    """Raised when this machine lacks something that a section needs."""


def require_opengl() -> None:
    """Raise Unavailable without OpenGL 3.3. A child asks, since Qt ends a process that has no display."""
    if subprocess.call([sys.executable, "-c", _HAS_OPENGL], stderr=subprocess.DEVNULL):
        raise Unavailable("there is no display with OpenGL 3.3: try xvfb-run")


def timed(run: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> Measure:
    def seconds() -> float:
        start = clock()
        run()
        return clock() - start

    return seconds


def interleaved(runs: int, *measures: Measure) -> list[float]:
    """Return each measure's median. They take turns, so a busy spell slows all alike.

    A first round warms up, and is not counted.
    """
    _, *rounds = ([measure() for measure in measures] for _ in range(1 + runs))
    return [median(column) for column in zip(*rounds, strict=True)]


def in_child(run: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        return child.submit(run, *args, **kwargs).result()


def memory(field: str, process: str = "self") -> float:
    """Return a memory figure of a process in MB: VmRSS is its present size, VmHWM its greatest."""
    if not (status := Path("/proc", process, "status")).is_file():
        raise Unavailable("memory is read from Linux's /proc")
    lines = (each for each in status.read_text().splitlines() if each.startswith(field))
    return sum(int(line.split()[1]) for line in lines) / 1024  # one that has ended has no such line


def report(name: str, figure: float, most: float | None = None, detail: str = "") -> None:
    target = "" if most is None else f"at most {most:<5g}{'met' if figure <= most else 'MISSED'}"
    print(f"  {name:<52}{figure:8.2f}  {target:<21}{detail}".rstrip(), flush=True)


def report_times(name: str, seconds: float, against: float, most: float | None = None) -> None:
    report(name, seconds / against, most, f"{seconds * 1000:,.2f} ms / {against * 1000:,.2f} ms")
