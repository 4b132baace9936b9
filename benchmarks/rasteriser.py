"""Time the rasteriser against the software plugin of PCSX-Reloaded (Debian's `pcsxr`), with dither on.

Run it as `python -m benchmarks.rasteriser`. Only figures from the same run are comparable.
"""

import argparse
import ctypes
import json
import os
import statistics
import sys
import sysconfig
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gpu import Gpu
from gpu.gp0 import Words
from gpu.vram import VRAM_HEIGHT, VRAM_WIDTH

CORPUS = Path(os.environ.get("PSX_INSPECTOR_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
PLUGIN = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "psemu", "libDFXVideo.so")
TARGETS = {"typical-frame": 0.8, "fill-heavy": 0.8, "tiny-triangles": 1.0}  # our time over the plugin's


class Stream(NamedTuple):
    set_up: Words  # textures and state, which are not timed
    frame: Words


@cache
def load_stream(name: str) -> Stream:
    manifest = json.loads((CORPUS / "gpu" / "manifest.json").read_text())
    start = next(entry["frame_start"] for entry in manifest if entry["name"] == f"bench/{name}")
    words = np.fromfile(CORPUS / "gpu" / "bench" / f"{name}.gp0", "<u4")
    return Stream(words[:start], words[start:])


@cache
def _plugin() -> ctypes.CDLL:
    plugin = ctypes.CDLL(str(PLUGIN))
    plugin.GPUinit()
    plugin.GPUwriteDataMem.argtypes = ctypes.c_void_p, ctypes.c_int
    ctypes.c_int.in_dll(plugin, "iUseDither").value = 1
    return plugin


def time_yardstick(name: str) -> float:
    """CPU seconds that the plugin takes to draw one of the bench streams, once."""
    plugin, (set_up, frame) = _plugin(), load_stream(name)
    plugin.GPUwriteStatus(0)
    ctypes.memset(ctypes.c_void_p.in_dll(plugin, "psxVuw"), 0, 2 * VRAM_WIDTH * VRAM_HEIGHT)
    plugin.GPUwriteDataMem(set_up.ctypes.data, len(set_up))
    started = time.thread_time()
    plugin.GPUwriteDataMem(frame.ctypes.data, len(frame))
    return time.thread_time() - started


def time_ours(name: str) -> float:
    """The same for `Gpu.write_gp0`."""
    gpu, (set_up, frame) = Gpu(), load_stream(name)
    gpu.write_gp0(set_up)
    started = time.thread_time()
    gpu.write_gp0(frame)
    return time.thread_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=31, help="interleaved runs of each stream")
    runs = parser.parse_args().runs
    if not PLUGIN.is_file():
        sys.exit(f"{PLUGIN} is missing: install Debian's pcsxr")
    if not CORPUS.is_dir():
        sys.exit("no corpus: set PSX_INSPECTOR_CORPUS to its folder")

    print(f"{'stream':16}{'ours, ms':>10}{'pcsxr, ms':>11}{'ratio':>7}{'target':>8}")
    for name, target in TARGETS.items():
        time_ours(name)  # compiles
        pairs = [(time_ours(name), time_yardstick(name)) for _ in range(runs)]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:16}{ours * 1e3:10.2f}{theirs * 1e3:11.2f}{ours / theirs:7.2f}{target:8.2f}")


if __name__ == "__main__":
    main()
