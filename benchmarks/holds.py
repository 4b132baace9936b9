"""The longest time that the window is held, in ms, by a file at its limits."""

import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt, QTimer

from benchmarks.in_window import shown_window, wait
from benchmarks.measuring import report
from benchmarks.sized_files import ball, heap_of_balls
from formats import psxgpu, tmd, tod
from formats.hmd.reader import MAX_BLOCKS
from formats.hmd.writer import words
from formats.layout import WORD
from formats.tod import Type, packet_bytes, write_tod
from inspector.assets.setup import Setup
from inspector.sources.psyq.setup_file import write_setup
from inspector.ui.shell.window import Window

MOST_MILLISECONDS = 100
_RUNS, _SMALL = 3, 10
_SETTLING_SECONDS = 0.5
_SIDES, _BANDS = 8, 2  # 32 triangles, so that 8,192 balls are also the most polygons of a frame
_LIT_GOURAUD = tmd.Kind(tmd.POLYGON_MODES.start | tmd.GOURAUD, 0)
_BLOCKS_WITHOUT_COORDINATE = 2
_WHOLE_SCREEN = 0xE300_0000, 0xE400_0000 | 239 << 10 | 319


def _hmd(blocks: int) -> dict[str, bytes]:
    count = blocks - _BLOCKS_WITHOUT_COORDINATE
    return {"a.hmd": heap_of_balls(np.random.default_rng(0), count, _SIDES, _BANDS)}


def _tmd(objects: int) -> dict[str, bytes]:
    positions, normals, corners = ball(_SIDES, _BANDS)
    records = tmd.primitive_records(_LIT_GOURAUD, len(corners), v=corners, n=corners, c=[0x808080])
    places = np.random.default_rng(0).integers(-1000, 1000, (objects, 3))
    balls = [tmd.NewObject(positions + place, normals, [records], len(corners)) for place in places]
    return {"a.tmd": tmd.write_tmd(balls)}


def _tod(frames: int) -> dict[str, bytes]:
    first = [packet_bytes(1, Type.CONTROL, tod.CREATE), packet_bytes(1, Type.MODEL, model=1)]
    move = partial(packet_bytes, 1, Type.COORDINATE, tod.HAS_POSITION)
    later = [(frame, [move(position=(frame % 100, 0, 0))]) for frame in range(1, frames)]
    setup = write_setup("a.tmd", Setup(tod=("a.tod",)))
    return {"a.json": setup, "a.tod": write_tod([(0, first), *later]), **_tmd(1)}


def _dump(frames: int) -> dict[str, bytes]:
    """Each frame draws one grey square."""
    frame = words(psxgpu.GP0 << 24 | 3, 0x6080_8080, 0, 16 << 16 | 16, psxgpu.SYNC << 24)
    set_up = words(psxgpu.GP0 << 24 | len(_WHOLE_SCREEN), *_WHOLE_SCREEN, psxgpu.START << 24)
    return {"a.psxgpu": psxgpu.MAGIC + b"1\0\0" + set_up + frame * frames}


# Each writer returns files by name. The first is the one to open.
FILES: dict[str, tuple[Callable[[int], dict[str, bytes]], int]] = {
    "blocks of an HMD": (_hmd, MAX_BLOCKS),
    "objects of a TMD": (_tmd, tmd.MAX_OBJECTS),
    "frames of a TOD": (_tod, tod.MAX_FRAME_RECORDS),
    "frames of a GPU dump": (_dump, psxgpu.MAX_FRAMES),
}


def _written(folder: Path, files: dict[str, bytes]) -> Path:
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


def longest_hold(act: Callable[[], object]) -> float:
    """Return the longest gap between a fast timer's ticks, in ms, from an act until its result is shown."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    act()
    wait(_SETTLING_SECONDS)
    timer.stop()
    return 1000 * float(np.diff(ticks).max())


def _select_last_row(window: Window) -> None:
    session = window.session
    document = session.workspace.documents[-1]
    *_, node = document.structure.root.children
    session.select(session.links.node(document, node.child(node.row_count - 1) if node.row_count else node))


def _examine(window: Window, path: Path) -> None:
    window.files.open([path])
    while window.session.jobs.is_busy:
        wait(_SETTLING_SECONDS)


def _change(window: Window, path: Path) -> None:
    """Change a model's last vector on disk, and wait until the window shows that."""
    data, old = bytearray(path.read_bytes()), window.session.model
    data[-WORD] ^= 1
    path.write_bytes(data)
    while window.session.model is old:
        wait(_SETTLING_SECONDS)


def _use(window: Window, path: Path) -> dict[str, float]:
    acts: dict[str, Callable[[], object]] = {
        "opening": partial(window.files.open, [path]),
        "a step": partial(window.session.step_by, -1),
        "a row": partial(_select_last_row, window),
        "closing": window.files.close_all,
    }
    return {name: longest_hold(act) for name, act in acts.items()}


def _median_holds(window: Window, path: Path) -> dict[str, float]:
    runs = [_use(window, path) for _ in range(_RUNS)]
    return {act: median(run[act] for run in runs) for act in runs[0]}


def main() -> None:
    with shown_window() as (window, folder):
        for name, (write, count) in FILES.items():
            small = _written(folder, write(_SMALL))
            _use(window, small)
            gc.freeze()  # as the application does once it has started
            report(f"opening {_SMALL} {name}", _median_holds(window, small)["opening"])
            path = _written(folder, write(count))
            holds = _median_holds(window, path)
            opening = holds.pop("opening")
            others = ", ".join(f"{act} {hold:,.0f}" for act, hold in holds.items())
            report(f"opening {count:,} {name}", opening, MOST_MILLISECONDS, others)
            report(
                "  and until it is examined, once",
                longest_hold(partial(_examine, window, path)),
                MOST_MILLISECONDS,
            )
            if write in (_hmd, _tmd):
                report("  when it changes on disk, once", longest_hold(partial(_change, window, path)))
            longest_hold(window.files.close_all)
