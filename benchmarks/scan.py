"""The time and memory to scan a full disc, against the time to read it and take its SHA-256."""

import hashlib
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np

from formats.disc import FRAMINGS, SECTOR
from formats.tim import write_tim
from inspector.scan.search import Hit, scan

IMAGE_SIZE, MOST_MEGABYTES, MOST_RATIO = 650 << 20, 300, 3
_RUNS, _SECTORS_PER_PART, _TIMS_PER_PART = 5, 2048, 6
_START = b"\0" + b"\xff" * 10 + b"\0\0\2\0\2"  # the sync pattern, a time, and mode 2
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
_MODEL = Path(__file__).parents[1] / "resources" / "demos" / "figure.hmd"  # large, and animated
MODELS, MANY_MODELS = 30, 140  # 30 take longer to parse than all of Sony's samples together


def write_image(path: Path, models: int) -> int:
    """Noise, zeros and tables of small numbers, which are rich in signatures. Returns the count of assets."""
    random, (sector_size, data_start) = np.random.default_rng(0), FRAMINGS["MODE2/2352"]
    model = _MODEL.read_bytes()
    texture = write_tim(16, np.ones((128, 64), np.uint16), (640, 0))
    sectors = np.zeros((_SECTORS_PER_PART, sector_size), np.uint8)
    sectors[:, : len(_START)] = list(_START)
    parts = -(-IMAGE_SIZE // sectors.size)
    with path.open("wb") as file:
        for part in range(parts):
            assets = [model] * (part < models) + [texture] * _TIMS_PER_PART
            data = b"".join(random.bytes(4 * int(random.integers(9999))) + asset for asset in assets)
            data += bytes(1 << 19) + random.integers(0, 256, 1 << 16).astype("<u4").tobytes()
            data += random.bytes(_SECTORS_PER_PART * SECTOR - len(data))
            sectors[:, data_start : data_start + SECTOR] = np.frombuffer(data, np.uint8).reshape(-1, SECTOR)
            file.write(sectors.data)
    return models + parts * _TIMS_PER_PART


def _seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _costs(path: Path, assets: int) -> dict[str, float]:
    def hash_it() -> None:
        with path.open("rb") as file:
            hashlib.file_digest(file, "sha256")

    def scan_it() -> None:
        assert sum(isinstance(found, Hit) for found in scan(path)) == assets

    runs = [(_seconds(hash_it), _seconds(scan_it)) for _ in range(_RUNS)]
    return {
        "assets": assets,
        "read and hash, s": median(hashed for hashed, _ in runs),
        "scan, s": median(scanned for _, scanned in runs),
        "ratio": median(scanned / hashed for hashed, scanned in runs),
        "peak, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _PEAK_UNIT / 2**20,
    }


def measure(models: int = MODELS) -> dict[str, float]:
    """In a process of its own, so that the peak of memory is the scan's."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as child:
        path = Path(folder, "disc.bin")
        return child.submit(_costs, path, write_image(path, models)).result()


def main() -> None:
    costs, crowded = measure(), measure(MANY_MODELS)
    print(f"{'models':<20}{MODELS:10}{MANY_MODELS:10}")
    for name, cost in costs.items():
        print(f"{name:<20}{cost:10.2f}{crowded[name]:10.2f}")
    if costs["ratio"] > MOST_RATIO or costs["peak, MB"] >= MOST_MEGABYTES:
        sys.exit(f"With {MODELS} models the targets are a ratio of {MOST_RATIO} and {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    main()
