"""Scanning a full disc, over the time to read it and take its SHA-256."""

import gc
import hashlib
import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.disc_assets import animated_hmd, still_hmd, tim, tmd
from benchmarks.measuring import in_child, interleaved, memory, report, report_times, timed
from formats.disc.sectors import FRAMINGS, SECTOR
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import scan

IMAGE_SIZE, MOST_MEGABYTES, MOST_RATIO = 650 << 20, 300, 2
HMDS, TMDS, TIMS = 140, 1000, 1000
_RUNS, _SECTORS_PER_PART = 5, 2048
_START = b"\0" + b"\xff" * 10 + b"\0\0\2\0\2"  # the sync pattern, a time, and mode 2


def write_image(path: Path, animated: int) -> None:
    """Write a disc image on which no two assets are the same, and so many of the HMDs are animated.

    The filler is noise, zeros and tables of small numbers, which are rich in signatures.
    """
    random, (sector_size, data_start) = np.random.default_rng(0), FRAMINGS["MODE2/2352"]
    sectors = np.zeros((_SECTORS_PER_PART, sector_size), np.uint8)
    sectors[:, : len(_START)] = list(_START)
    parts = -(-IMAGE_SIZE // sectors.size)
    makers = [animated_hmd] * animated + [still_hmd] * (HMDS - animated) + [tmd] * TMDS + [tim] * TIMS
    with path.open("wb") as file:
        for part in range(parts):
            assets = [make(random) for make in makers[part::parts]]
            data = b"".join(random.bytes(4 * int(random.integers(9999))) + asset for asset in assets)
            data += bytes(1 << 19) + random.integers(0, 256, 1 << 16).astype("<u4").tobytes()
            data += random.bytes(_SECTORS_PER_PART * SECTOR - len(data))
            sectors[:, data_start : data_start + SECTOR] = np.frombuffer(data, np.uint8).reshape(-1, SECTOR)
            file.write(sectors.data)
        os.fsync(file.fileno())  # or the system would still be writing it during the measurement


def _scouts_memory() -> float:
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return sum(memory("VmHWM", child) for child in children)


def _measure(name: str, path: Path) -> None:
    def hash_it() -> None:
        with path.open("rb") as file:
            hashlib.file_digest(file, "sha256")

    def scan_it() -> None:
        assert sum(isinstance(found, Hit) for found in scan(path)) == HMDS + TMDS + TIMS

    gc.freeze()  # as the program does once it has started
    scanned, hashed = interleaved(_RUNS, timed(scan_it), timed(hash_it))
    report_times(f"{name}: time", scanned, hashed, MOST_RATIO)
    scouts = max(_scouts_memory() for _ in scan(path))
    report(f"{name}: peak memory, MB", memory("VmHWM") + scouts, MOST_MEGABYTES)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "disc.bin")
        for name, animated in (("half of the HMDs animated", HMDS // 2), ("all animated", HMDS)):
            write_image(path, animated)
            in_child(_measure, name, path)  # so that the peak of memory is this scan's
