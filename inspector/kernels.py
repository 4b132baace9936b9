"""Where compiled kernels are kept, and how to compile them ahead of their first use."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).parents[1]
_KERNEL_PACKAGES = ("formats/hmd", "gte", "gpu", "inspector/libhmd")
_FOLDER_PREFIX = "kernels-"
_DONE = "compiled"
_UNUSED_FOR_SECONDS = 30 * 24 * 3600


@cache
def use_cache() -> Path:
    """Call this before numba is imported.

    Numba notices edits only to a kernel's own file, not to the files that it calls into,
    so the folder is named after all of them. Nor does it notice that bounds are now to be checked.
    """
    build = f"{sys.version} {version('numba')} {ROOT} {os.environ.get('NUMBA_BOUNDSCHECK', '')}"
    digest = hashlib.sha256(build.encode(errors="replace"))
    for source in sorted(path for package in _KERNEL_PACKAGES for path in (ROOT / package).rglob("*.py")):
        digest.update(f"{source.stat().st_mtime_ns} {source.stat().st_size}".encode())
    name = _FOLDER_PREFIX + digest.hexdigest()[:16]
    folder = (
        Path(os.environ.get("PSX_INSPECTOR_CACHE") or user_cache_path("psx-inspector", appauthor=False))
        / name
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "used").touch()
    except OSError as error:
        print(
            f"psx-inspector: {folder}: {error.strerror}; kernels will be compiled again next time",
            file=sys.stderr,
        )
        folder = _scratch_folder() / name
        folder.mkdir()
        os.environ["PSX_INSPECTOR_CACHE"] = str(folder.parent)  # for the compiling child
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    return folder


def _scratch_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="psx-inspector-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def are_compiled() -> bool:
    return (use_cache() / _DONE).exists()


def compile_all() -> Iterator[tuple[int, int]]:
    """Compile every kernel into the cache, telling how many of how many are done."""
    folder = use_cache()
    from gpu.warm_up import warm_up
    from inspector.libhmd.warm_up import WARM_UPS

    steps: list[Callable[[], None]] = [warm_up, *WARM_UPS]
    for done, step in enumerate(steps):
        yield done, len(steps)
        step()
    (folder / _DONE).touch()
    for other in folder.parent.glob(f"{_FOLDER_PREFIX}*"):
        with suppress(OSError):
            if time.time() - (other / "used").stat().st_mtime > _UNUSED_FOR_SECONDS:
                shutil.rmtree(other)


if __name__ == "__main__":
    for progress in compile_all():
        print(*progress, flush=True)
