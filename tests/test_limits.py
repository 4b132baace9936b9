"""Past a limit of docs/limits.md, the refusal names it, and fits in little memory and time."""

import os
import subprocess
import sys

import numpy as np
import pytest

from formats.compression import compressed
from formats.hmd.writer import HmdWriter, NewPrimitive
from tests import dumps
from tests.samples import textured_square, tim, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory with Linux's means")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from inspector.cli import main
sys.exit(main())
"""
MEGABYTE = 1 << 20
ZEROS = compressed(bytes(16 * MEGABYTE))


def padded(path, start, size):
    os.truncate(write(path, start), size)
    return path


def many_blocks(folder):
    writer = HmdWriter()
    for _ in range(8192):
        block = writer.add_coordinate() + 1
    writer.add_set(block, [], [NewPrimitive(0)])
    return write(folder / "a.hmd", writer.to_bytes())


def many_calls(folder):
    writer = HmdWriter()
    writer.add_set(writer.add_coordinate() + 1, [], [NewPrimitive(0)] * 65537)
    return write(folder / "a.hmd", writer.to_bytes())


def deep_scenes(folder):
    for number in range(300):
        write(folder / f"{number}.txt", f"scene {number + 1}.txt")
    return folder / "0.txt"


def multiplying_scenes(folder):
    write(folder / "9.txt", "texture A 640 0 0 240")
    write(folder / "A", tim())
    for number in range(9):
        write(folder / f"{number}.txt", f"scene {number + 1}.txt\n" * 100)
    return folder / "0.txt"


def large_project(folder):
    padded(folder / "psx-inspector.toml", b"#", MEGABYTE + 1)
    return write(folder / "a.tim", tim())


def dump(*packets):
    return lambda folder: write(folder / "a.psxgpu", b"".join([dumps.REDUX, *(make() for make in packets)]))


def sized(name, start, size):
    return lambda folder: padded(folder / name, start, size)


def holding(name, make):
    return lambda folder: write(folder / name, make())


PAST_A_LIMIT = {
    "any file": (sized("a.tim", tim(), 8 << 30), "limit is 512 MB"),
    "an HMD": (sized("a.hmd", textured_square(), 100 * MEGABYTE), "limit is 16 MB"),
    "a mesh": (sized("a.meshbin", b"MESHBIN\3", 100 * MEGABYTE), "limit is 4 MB"),
    "a manifest": (sized("a.txt", b"scene b\n", 100 * MEGABYTE), "limit is 16 MB"),
    "a setup": (sized("a.json", b'{"model": "a.hmd"}', 100 * MEGABYTE), "limit is 16 MB"),
    "a project": (large_project, "limit is 1 MB"),
    "blocks": (many_blocks, "limit is 8,192"),
    "calls": (many_calls, "limit of 65,536 driver calls"),
    "images": (holding("a.tim", lambda: tim() * 50_000), "limit of 4,096 images"),
    "entries": (holding("a.txt", lambda: "scene b\n" * 1_000_000), "at most 65,535 entries"),
    "depth": (deep_scenes, "limit of 256 nested scenes"),
    "nested entries": (multiplying_scenes, "limit of 131,072 entries"),
    "nested JSON": (holding("a.json", lambda: '{"view":' + "[" * MEGABYTE), "maximum recursion depth"),
    "a packed dump": (
        holding("a.zst", lambda: compressed(dumps.REDUX) + ZEROS * 4000),
        "limit of 536,870,912",
    ),
    "a packed level": (holding("a.fr3", lambda: bytes(np.uint64([1 << 36])) + ZEROS * 4000), "limit"),
    "frames": (dump(lambda: dumps.SYNC * 2_000_000), "limit of 131,072 frames"),
    "a frame": (dump(lambda: bytes(np.uint32([5 << 20])) + bytes(20 * MEGABYTE)), "limit of 4,194,304"),
    "packets": (dump(lambda: bytes(65 * MEGABYTE)), "limit of 16,777,216 packets"),
}


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_the_refusal_names_the_limit(what, tmp_path):
    make, limit = PAST_A_LIMIT[what]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "check", make(tmp_path)],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each of its threads reserves address space
    )
    assert done.returncode in (1, 2) and "Traceback" not in done.stderr
    assert limit in done.stdout + done.stderr
