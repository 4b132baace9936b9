"""Run a module of this program in a child process."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

_ROOT = Path(__file__).parents[2]


def start_module(
    name: str, arguments: Iterable[str], out: IO[Any] | int, errors: IO[Any] | int
) -> subprocess.Popen[bytes]:
    # -P keeps the current folder, which may hold anything, off the child's import path.
    command = [sys.executable, "-P", "-m", name, *arguments]
    # OpenBLAS would start a thread for each core, which spin while the child imports.
    environment = os.environ | {"PYTHONPATH": str(_ROOT), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, stdout=out, stderr=errors, env=environment)
