"""Disc images made for the tests."""

import struct

import numpy as np

from formats.disc.sectors import SECTOR
from inspector.session.discs.thumbnails import thumbnail_of
from inspector.sources.disc.container import open_container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import scan
from inspector.support.progress import finished
from scripts.demos.disc.iso9660 import ROOT, iso, record, volume, whole_sectors  # noqa: F401

_SYNC = b"\0" + b"\xff" * 10 + b"\0"
LAYOUTS = {  # what comes before a sector's data, and the size of the whole
    "MODE1/2048": (b"", 2048),
    "MODE1/2352": (_SYNC + b"\0\2\0\1", 2352),
    "MODE2/2352": (_SYNC + b"\0\2\0\2" + b"\0\0\x08\0" * 2, 2352),
    "MODE2/2336": (b"\0\0\x08\0" * 2, 2336),
    "MODE1/2448": (_SYNC + b"\0\2\0\1", 2448),
    "MODE2/2448": (_SYNC + b"\0\2\0\2" + b"\0\0\x08\0" * 2, 2448),
    "MODE2/2368": (_SYNC + b"\0\2\0\2" + b"\0\0\x08\0" * 2, 2368),
    "MODE2/2340": (b"\0\2\0\2" + b"\0\0\x08\0" * 2, 2340),
    "MODE2/2056": (b"\0\0\x08\0" * 2, 2056),
}
FORM_2_DATA, FORM_2, XA_AUDIO = 2324, 0x28, 0x64  # a size, and two submodes


def noise(size, seed=0):
    return np.random.default_rng(seed).bytes(size)


def framed(data, layout):
    before, size = LAYOUTS[layout]
    rows = np.frombuffer(whole_sectors(data), np.uint8).reshape(-1, SECTOR)
    sectors = np.full((len(rows), size), 0xEC, np.uint8)
    sectors[:, : len(before)] = list(before)
    sectors[:, len(before) : len(before) + SECTOR] = rows
    return sectors.tobytes()


def form_2(data, layout, submode=FORM_2):
    before, size = LAYOUTS[layout]
    before = before[:-8] + bytes([0, 0, submode, 0]) * 2
    parts = (data[start : start + FORM_2_DATA] for start in range(0, len(data), FORM_2_DATA))
    return b"".join((before + part.ljust(FORM_2_DATA, b"\0")).ljust(size, b"\xec") for part in parts)


def riff(sectors):
    start = struct.pack("<4sI8sI16x4sI", b"RIFF", 36 + len(sectors), b"CDXAfmt ", 16, b"data", len(sectors))
    return start + sectors


def time_of(sector):
    return f"{sector // 4500:02}:{sector // 75 % 60:02}:{sector % 75:02}"


def cue(file="game.bin", layout="MODE2/2352"):
    return f'FILE "{file}" BINARY\n  TRACK 01 {layout}\n    INDEX 01 00:00:00\n'


def thumbnails(path):
    """Return the thumbnail of each hit in a file."""
    contents = Contents(path)
    hits = [each for each in contents.fill(scan(path)) if isinstance(each, Hit)]
    with open_container(path) as container:
        return [finished(thumbnail_of(container, contents, hit, (64, 48), can_draw=True)) for hit in hits]
