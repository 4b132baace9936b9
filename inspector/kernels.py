"""Compile the kernels ahead of their first use, on all cores. `python -m inspector.kernels` does so."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from tempfile import TemporaryFile

from inspector.support.children import start_module
from inspector.support.errors import InspectorError
from inspector.support.interrupts import run_interruptibly
from inspector.support.progress import finished
from jit import store

RASTERISER = ("gpu.bands", "gpu.commands")
_PSYQ = "inspector.sources.psyq"
# Each group is compiled by one process, since its kernels share routines. With the module of each kernel
# is a function that calls it.
GROUPS = {
    "rasteriser": dict.fromkeys(RASTERISER, "gpu.warm_up:warm_up"),
    "polygons": {
        "gte.commands": f"{_PSYQ}.hmd.warm_up:gte_commands",
        f"{_PSYQ}.drivers.independent": f"{_PSYQ}.hmd.warm_up:independent",
        f"{_PSYQ}.hmd.drivers.precalculation": f"{_PSYQ}.hmd.warm_up:precalculation",
        f"{_PSYQ}.hmd.drivers.shared": f"{_PSYQ}.hmd.warm_up:shared",
        f"{_PSYQ}.drivers.presets": f"{_PSYQ}.libgs.warm_up:warm_up_presets",
        "gte.faces": "gte.faces:warm_up_faces",
    },
    "surfaces": {
        f"{_PSYQ}.drivers.subdivision.walk": f"{_PSYQ}.hmd.warm_up:subdivision",
        f"{_PSYQ}.hmd.drivers.ground": f"{_PSYQ}.hmd.warm_up:ground",
        f"{_PSYQ}.hmd.drivers.envmap": f"{_PSYQ}.hmd.warm_up:envmap",
    },
}
MODULES = [module for group in GROUPS.values() for module in group]
_SECONDS_BETWEEN_POLLS = 0.1
_LOW_PRIORITY = 5


def are_compiled() -> bool:
    return all(map(store.holds, MODULES))


def compile_all(gives_way: bool = False) -> Generator[float, None, None]:
    """Compile what is missing in child processes, and yield the share done. Closing this ends them.

    If it `gives_way`, they have a lower priority than this process.
    """
    missing = [name for name, group in GROUPS.items() if not all(map(store.holds, group))]
    with _children(missing) as children:
        if gives_way and sys.platform != "win32":  # which favours the window in front by itself
            for child in children:
                os.setpriority(os.PRIO_PROCESS, child.pid, _LOW_PRIORITY)
        while any(child.poll() is None for child in children):
            yield sum(map(store.holds, MODULES)) / len(MODULES)
            time.sleep(_SECONDS_BETWEEN_POLLS)
    store.remove_unused_folders()


@contextmanager
def rasteriser_beside(first: str) -> Iterator[Callable[[str], None]]:
    """Compile the rasteriser in a child while this process compiles `first` and later modules.

    Call the given function with each of those. It waits for the child, if that has the module.
    """
    is_wanted = first not in RASTERISER and not all(map(store.holds, RASTERISER))

    def wait_for(module: str) -> None:
        if module in RASTERISER and children:
            children[0].wait()

    with _children(["rasteriser"] if is_wanted else []) as children:
        store.remove_unused_folders()
        yield wait_for


@contextmanager
def _children(groups: Iterable[str]) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Start a process for each group. On leaving, end those that still run, and raise if one failed."""
    with TemporaryFile("w+", errors="replace") as messages, ExitStack() as stack:
        children = []
        for group in groups:
            child = start_module("inspector.kernels", [group], messages, messages)
            stack.enter_context(child)
            stack.callback(child.kill)
            children.append(child)
        yield children
        if status := next(filter(None, (child.poll() for child in children)), 0):
            messages.seek(0)
            *_, cause = f"compiling ended with status {status}", *messages.read().splitlines()
            raise InspectorError(cause)


def _compile_here(group: str) -> None:
    gc.disable()  # the process is short, and collecting would take a tenth of it
    try:
        for warm_up in GROUPS[group].values():
            resolve_name(warm_up)()
    except OSError as error:
        raise InspectorError(f"{store.folder()}: the kernels cannot be stored: {error.strerror}") from None


def _main() -> int:
    try:
        if sys.argv[1:]:
            _compile_here(sys.argv[1])
        else:
            finished(compile_all())
    except InspectorError as error:
        sys.exit(str(error))
    return 0


if __name__ == "__main__":
    sys.exit(run_interruptibly(_main))
