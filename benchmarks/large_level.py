"""How the time and memory to open and examine a level grow with its size. Given a path, write the level."""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from formats.fr3.writer import NewInstance, NewPrototype, write_level
from inspector.files import write_whole
from inspector.workspace import Workspace
from scripts.demos.lathe import arc, lathe, placed, strips

PROTOTYPES, INSTANCES_OF_EACH = 100, 50
_SIDES, _BANDS = 10, 5  # 100 triangles, which each of the two passes draws
_BAD_EVERY, _SPACING = 25, 3
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def large_level(prototypes: int = PROTOTYPES) -> bytes:
    """Each prototype adds 50 instances and 10,000 drawn triangles. One in 25 has swapped axes."""
    random, count = np.random.default_rng(0), prototypes * INSTANCES_OF_EACH
    rows, columns = np.divmod(random.permutation(count), int(count**0.5))
    instances = [
        NewInstance(placed((x, 0, z), random.uniform(0.6, 1.4), random.uniform(0, 360)))
        for x, z in zip(rows * _SPACING, columns * _SPACING, strict=True)
    ]
    made = []
    for number in range(prototypes):
        surface = lathe(arc((0, 1), 1, -60, 60, _BANDS) * random.uniform(0.6, 1, 2), _SIDES)
        if number % _BAD_EVERY == 0:
            surface = surface._replace(normals=surface.normals[..., [0, 2, 1]] * (1, -1, 1))
        made.append(NewPrototype(f"pot-{number}", strips(surface), instances[number::prototypes], 0, 1))
    sky = np.broadcast_to(np.linspace((40, 30, 20, 255), (200, 230, 255, 255), 32)[:, None], (32, 32, 4))
    return write_level("large", {"clay": np.full((4, 4, 4), (150, 90, 60, 255)), "sky": sky}, made)


def _seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _PEAK_UNIT / 2**20


def _costs(path: Path) -> dict[str, float]:
    workspace = Workspace()
    costs = {"open, s": _seconds(lambda: workspace.add(workspace.read(path)).prepare())}
    costs["peak when open, MB"] = _peak_megabytes()
    (document,) = workspace.documents
    assert document.geometry
    last = len(document.geometry.mesh.faces) - 1
    costs["select a polygon, ms"] = 1000 * _seconds(lambda: document.node_of_polygon(last))
    instance = document.node_of_polygon(last)
    assert instance
    costs["select a prototype, ms"] = 1000 * _seconds(lambda: document.polygons_of(instance.ancestors[-1]))
    return costs | {"examine, s": _seconds(workspace.examine), "peak when examined, MB": _peak_megabytes()}


def measure(prototypes: int = PROTOTYPES) -> dict[str, float]:
    """In a process of its own, so that the peak of memory is this level's."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as child:
        path = Path(folder, "large.fr3")
        path.write_bytes(large_level(prototypes))
        return child.submit(_costs, path).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path)
    if out := parser.parse_args().out:
        write_whole(out, large_level(), ())
        return
    tenth, full = measure(PROTOTYPES // 10), measure()
    print(f"{'':<24}{'a tenth':>10}{'full':>10}{'ratio':>8}")
    for name in full:
        print(f"{name:<24}{tenth[name]:10.2f}{full[name]:10.2f}{full[name] / tenth[name]:8.1f}")


if __name__ == "__main__":
    main()
