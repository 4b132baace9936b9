"""The software GPU of PCSX-Reloaded (Debian's `pcsxr`), with dither on, and the streams that it draws."""

import ctypes
import json
import os
import sysconfig
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import Unavailable, timed
from gpu.gp0 import Words
from gpu.vram import VRAM_HEIGHT, VRAM_WIDTH

CORPUS = Path(os.environ.get("PSX_INSPECTOR_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
PLUGIN = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "psemu", "libDFXVideo.so")


class Stream(NamedTuple):
    set_up: Words  # textures and state, which are not timed
    frame: Words


@cache
def load_stream(name: str) -> Stream:
    if not CORPUS.is_dir():
        raise Unavailable("there is no corpus: set PSX_INSPECTOR_CORPUS to its folder")
    manifest = json.loads((CORPUS / "gpu" / "manifest.json").read_text())
    start = next(entry["frame_start"] for entry in manifest if entry["name"] == f"bench/{name}")
    words = np.fromfile(CORPUS / "gpu" / "bench" / f"{name}.gp0", "<u4")
    return Stream(words[:start], words[start:])


@cache
def _plugin() -> ctypes.CDLL:
    if not PLUGIN.is_file():
        raise Unavailable(f"{PLUGIN} is missing: install Debian's pcsxr")
    plugin = ctypes.CDLL(str(PLUGIN))
    plugin.GPUinit()
    plugin.GPUwriteDataMem.argtypes = ctypes.c_void_p, ctypes.c_int
    ctypes.c_int.in_dll(plugin, "iUseDither").value = 1
    return plugin


def time_yardstick(name: str) -> float:
    """Seconds that the plugin takes to draw one of the bench streams, once."""
    plugin, (set_up, frame) = _plugin(), load_stream(name)
    plugin.GPUwriteStatus(0)
    ctypes.memset(ctypes.c_void_p.in_dll(plugin, "psxVuw"), 0, 2 * VRAM_WIDTH * VRAM_HEIGHT)
    plugin.GPUwriteDataMem(set_up.ctypes.data, len(set_up))
    return timed(lambda: plugin.GPUwriteDataMem(frame.ctypes.data, len(frame)))()
