"""Search a whole track, a piece at a time, and take out what was found."""

import re
from bisect import bisect_right
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from formats.disc import SECTOR, Listed, Track, listed_files
from formats.hmd.reader import MAX_SIZE
from formats.layout import WORD
from inspector.errors import InspectorError
from inspector.files import read_file, write_whole
from inspector.scan.confirm import FIRST_WORDS, candidates, hmd_size, tim_size
from inspector.scan.container import files_of, open_track

MAX_HITS = 100_000
WHY_NOTHING = (
    "Most games compress their assets or use formats of their own, and those cannot be seen. "
    "CHD, PBP and ECM images must be converted to .cue and .bin first."
)

_PIECE = 512 * SECTOR  # small enough to stay in the processor's cache
_SIZES = {"tim": tim_size, "hmd": hmd_size}
_LONGEST_STEM = 64
_CANDIDATES_PER_REPORT = 32  # so that a piece full of near misses can be cancelled


class Hit(NamedTuple):
    format: str
    offset: int
    size: int
    name: str | None  # of the file on the disc that it lies in

    @property
    def file_name(self) -> str:
        """Whatever the disc says, this has no folder in it and is no device. The offset makes it unique."""
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", (self.name or "").rpartition("/")[2].rsplit(".", 1)[0])
        return f"{stem[:_LONGEST_STEM].strip('_') or self.format}-{self.offset:08x}.{self.format}"


def scan(path: Path) -> Iterator[Hit | float]:
    """Hits in order, and between them the share that is done."""
    with open_track(path) as track:
        listed = _listed(track)
        free_from = count = 0
        for start in range(0, track.size, _PIECE):
            piece = track.read(start, _PIECE + WORD * (FIRST_WORDS - 1))
            for number, (place, kind) in enumerate(_candidates_in(piece), 1):
                offset = start + place
                if number % _CANDIDATES_PER_REPORT == 0:
                    yield offset / track.size
                if offset >= free_from and (size := _SIZES[kind](track, offset)):
                    free_from, count = offset + size, count + 1
                    if count > MAX_HITS:
                        raise InspectorError(f"{path}: holds more than the limit of {MAX_HITS:,} assets")
                    yield Hit(kind, offset, size, _name_at(listed, offset))
            yield min(1.0, (start + _PIECE) / track.size)


def _candidates_in(data: bytes) -> list[tuple[int, str]]:
    return candidates(np.frombuffer(data, "<u4", len(data) // WORD))


def _listed(track: Track) -> list[Listed]:
    return sorted(each for each in listed_files(track) if each.size)


def _name_at(listed: Sequence[Listed], offset: int) -> str | None:
    index = bisect_right(listed, offset, key=lambda each: each.offset) - 1
    return listed[index].name if index >= 0 and offset < listed[index].offset + listed[index].size else None


def asset_at(path: Path, offset: int) -> tuple[bytes, str | None]:
    """Its bytes, and a hit's `name`. If its end cannot be told, as many bytes as any asset could need."""
    with open_track(path) as track:
        if offset >= track.size:
            raise InspectorError(f"{path}: has only {track.size:,} bytes, so nothing is at {offset:,}")
        return track.read(offset, _size_at(track, offset) or MAX_SIZE), _name_at(_listed(track), offset)


def _size_at(track: Track, offset: int) -> int | None:
    found = _candidates_in(track.read(offset, WORD * FIRST_WORDS))
    return _SIZES[found[0][1]](track, offset) if found else None


def extract(path: Path, hits: Sequence[Hit], folder: Path) -> Generator[float, None, None]:
    """Their original bytes. A file that is already there with other contents is left alone, and ends it."""
    inputs = files_of(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InspectorError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    with open_track(path) as track:
        for done, hit in enumerate(hits):
            yield done / len(hits)
            data, target = track.read(hit.offset, hit.size), folder / hit.file_name
            if _is_taken(target, data):
                raise InspectorError(f"{target}: exists already; choose another folder")
            write_whole(target, data, inputs)


def _is_taken(target: Path, data: bytes) -> bool:
    """A link counts, because it could lead outside the folder."""
    return target.is_symlink() or (target.exists() and read_file(target) != data)
