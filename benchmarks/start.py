"""Starting the program, each time as a new process, with the kernels compiled and without."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks import before, sized_files
from benchmarks.measuring import interleaved, report, report_times, require_opengl, timed

WARM_OVER_IMPORTS, COLD_OVER_WARM, RENDER_OVER_BEFORE = 1.7, 1.5, 0.33
_RUNS, _COMPILES = 11, 3
_IMPORTS = "import os, PySide6.QtWidgets, pyqtgraph, OpenGL.GL, numba; os._exit(0)"


def _python(home: Path, *words: str | Path, is_cold: bool = False, source: Path = before.CHECKOUT) -> None:
    """Run Python in a child. If it `is_cold`, it has no compiled kernel and no compiled shader."""
    cache = tempfile.mkdtemp(dir=home) if is_cold else str(home / "warm")
    environment = os.environ | {
        "PSX_INSPECTOR_CACHE": cache,
        "MESA_SHADER_CACHE_DIR": cache,
        "PYTHONPYCACHEPREFIX": str(home / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    command = [sys.executable, *words]
    child = subprocess.Popen(command, cwd=source, env=environment, stderr=subprocess.PIPE, process_group=0)
    try:
        child.wait()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)  # a first start leaves its children compiling
    if child.returncode:
        raise RuntimeError(child.communicate()[1].decode())


def main() -> None:
    require_opengl()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        python = partial(_python, home)
        python("-m", "inspector.kernels")
        start = partial(python, "-m", "benchmarks.first_picture", home)
        warm, cold, imports = interleaved(
            _RUNS, timed(start), timed(partial(start, is_cold=True)), timed(partial(python, "-c", _IMPORTS))
        )
        report_times("a warm start / importing the libraries", warm, imports, WARM_OVER_IMPORTS)
        report_times("the first start / a warm one", cold, warm, COLD_OVER_WARM)

        words = "-m", "inspector", "render", sized_files.textured_model(home), "-o", home / "picture.png"
        render = partial(python, *words, is_cold=True)
        ours, old, everything = interleaved(
            _COMPILES,
            timed(render),
            timed(partial(render, source=before.folder())),
            timed(partial(python, "-m", "inspector.kernels", is_cold=True)),
        )
        report_times(f"the first render / that of {before.COMMIT}", ours, old, RENDER_OVER_BEFORE)
        report("compiling every kernel, s", everything)
