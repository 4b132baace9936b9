"""A disc image's data track without its sector framing, and the names in its ISO 9660 directory."""

import re
import struct
from collections import deque
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from formats.layout import FormatError

SECTOR = 2048  # the data in one

_SYNC = b"\0" + b"\xff" * 10 + b"\0"
_MODE_BYTE = 15
_DESCRIPTOR_SECTOR, _DESCRIPTOR, _ROOT_RECORD = 16, b"\x01CD001", 156
_RECORD = struct.Struct("<BxI4xI4x7xB6xB")  # length, first sector, size, flags, name length
_IS_DIRECTORY = 2
_MOST_DIRECTORY_BYTES, _LONGEST_PATH = 4 << 20, 255
_SECTORS_PER_SECOND = 75


class Framing(NamedTuple):
    sector_size: int
    data_start: int


PLAIN = Framing(SECTOR, 0)
FRAMINGS = {
    "MODE2/2352": Framing(2352, 24),
    "MODE1/2352": Framing(2352, 16),
    "MODE2/2336": Framing(2336, 8),
    "MODE1/2048": PLAIN,
    "MODE2/2048": PLAIN,
}
_AUDIO = Framing(2352, 0)


class CueTrack(NamedTuple):
    file: str
    framing: Framing
    start: int  # in bytes of the file
    stop: int | None


def read_cue(text: str) -> CueTrack:
    """The first data track. It ends at the next track's first index, or with its file."""
    file, framing, found = None, None, None
    sector = byte = 0  # of the last index; tracks of one file may differ in their sectors' size
    behind: Framing | None = None
    for number, line in enumerate(text.splitlines(), 1):
        if match := re.fullmatch(r'\s*FILE\s++(?:"(.+)"\s*+|(.*\S)\s++)\w++\s*', line, re.IGNORECASE):
            if found:
                return found
            file, framing, behind, sector, byte = match[1] or match[2], None, None, 0, 0
        elif match := re.fullmatch(r"\s*TRACK\s+\d+\s+(\S+)\s*", line, re.IGNORECASE):
            framing = _AUDIO if match[1].upper() == "AUDIO" else FRAMINGS.get(match[1].upper())
            if framing is None and not found:
                raise FormatError(
                    f"line {number}: track type {match[1][:20]!r} is not one of {', '.join(FRAMINGS)}"
                )
        elif match := re.fullmatch(
            r"\s*INDEX\s+(\d{1,2})\s+(\d{1,3}):(\d\d?):(\d\d?)\s*", line, re.IGNORECASE
        ):
            index, minutes, seconds, frames = map(int, match.groups())
            place = (minutes * 60 + seconds) * _SECTORS_PER_SECOND + frames
            byte += (place - sector) * (behind or framing or _AUDIO).sector_size
            if found and index <= 1:
                return found._replace(stop=found.start + (place - sector) * found.framing.sector_size)
            if not found:
                sector, behind = place, framing
                if index == 1 and file and framing and framing != _AUDIO:
                    found = CueTrack(file, framing, byte, None)
    if found is None:
        raise FormatError("it has no FILE with a data TRACK and an INDEX 01")
    return found


def framing_of(file: BinaryIO) -> Framing | None:
    """For a file without a cue sheet. None if it is no disc."""
    file.seek(0)
    start = file.read(_MODE_BYTE + 1)
    if start.startswith(_SYNC):
        return FRAMINGS["MODE1/2352" if start[_MODE_BYTE:] == b"\x01" else "MODE2/2352"]
    for framing in FRAMINGS.values():
        file.seek(_DESCRIPTOR_SECTOR * framing.sector_size + framing.data_start)
        if file.read(len(_DESCRIPTOR)) == _DESCRIPTOR:
            return framing
    return None


class Track:
    """Offsets count data bytes from its start."""

    def __init__(self, file: BinaryIO, framing: Framing, start: int = 0, stop: int | None = None) -> None:
        self._file, self._framing, self._start = file, framing, start
        end = file.seek(0, 2)
        sectors, rest = divmod(max(0, min(end, end if stop is None else stop) - start), framing.sector_size)
        self.size = sectors * SECTOR + max(0, min(SECTOR, rest - framing.data_start))
        self._held, self._held_from = memoryview(b""), 0

    def view(self, offset: int, size: int) -> memoryview:
        """Like `read`, but long looks from places close together share one reading."""
        if offset < self._held_from or min(offset + size, self.size) > self._held_from + len(self._held):
            self._held, self._held_from = memoryview(self.read(offset, size + size // 2)), offset
        return self._held[offset - self._held_from :][:size]

    def read(self, offset: int, size: int) -> bytes:
        """Less at the end."""
        size, (sector_size, data_start) = max(0, min(size, self.size - offset)), self._framing
        if self._framing == PLAIN or not size:
            self._file.seek(self._start + min(offset, self.size))
            return self._file.read(size)
        first, skipped = divmod(offset, SECTOR)
        sectors = np.empty((-(-(skipped + size) // SECTOR), sector_size), np.uint8)
        self._file.seek(self._start + first * sector_size)
        self._file.readinto(sectors.data)  # type: ignore[attr-defined]
        return sectors[:, data_start : data_start + SECTOR].ravel()[skipped : skipped + size].tobytes()


class Listed(NamedTuple):
    offset: int
    size: int
    name: str


def listed_files(track: Track) -> Iterator[Listed]:
    """Nothing if there is no directory. A damaged one gives what it can."""
    descriptor = track.read(_DESCRIPTOR_SECTOR * SECTOR, SECTOR)
    if not descriptor.startswith(_DESCRIPTOR) or len(descriptor) < SECTOR:
        return
    _, sector, size, _, _ = _RECORD.unpack_from(descriptor, _ROOT_RECORD)
    pending: deque[tuple[int, int, str]] = deque([(sector, size, "")])
    seen, allowance = {sector}, _MOST_DIRECTORY_BYTES
    while pending and allowance > 0:
        sector, size, folder = pending.popleft()
        directory = track.read(sector * SECTOR, min(size, allowance))
        allowance -= max(SECTOR, len(directory))
        for first, length, flags, name in _records(directory):
            if len(path := folder + name) > _LONGEST_PATH:
                continue
            if not flags & _IS_DIRECTORY:
                yield Listed(first * SECTOR, length, path)
            elif first not in seen:
                seen.add(first)
                pending.append((first, length, f"{path}/"))


def _records(directory: bytes) -> Iterator[tuple[int, int, int, str]]:
    offset = 0
    while offset + _RECORD.size <= len(directory):
        length, first, size, flags, name_length = _RECORD.unpack_from(directory, offset)
        start = offset + _RECORD.size
        name = directory[start : start + name_length] if length else b""
        if name not in (b"", b"\0", b"\1"):
            yield first, size, flags, re.sub(r"\.?;\d+$", "", name.decode("latin-1"))
        offset += max(length, _RECORD.size) if length else SECTOR - offset % SECTOR
