"""The data of a track, read without its sector framing.

A *position* counts the data bytes as the console would read them: 2,048 from a Form 1 sector, 2,324 from a
Form 2 sector, and none from XA audio. An *offset* is what users see. It counts 2,048 for every sector, as
the directory and an .iso do, so it is found without reading the sectors before it. The last 276 bytes of the
Form 2 sectors take the offsets after those.
"""

from abc import ABC, abstractmethod
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from formats.disc.sectors import (
    AUDIO,
    FORM_2,
    FORM_2_DATA,
    FRAMINGS,
    PLAIN,
    RAW_SECTOR,
    RAW_SIZES,
    SECTOR,
    SUBHEADER_SIZE,
    SUBMODE,
    SYNC,
    Framing,
)

_FORM_2_EXTRA = FORM_2_DATA - SECTOR
_SECTORS_PER_LOOK_AHEAD = 64


class Track(ABC):
    """The bytes of a file from `start` to `stop`, taken as sectors."""

    def __init__(self, file: BinaryIO, framing: Framing, start: int, stop: int) -> None:
        self.file, self.framing, self.start, self.stop = file, framing, start, max(start, stop)
        sectors, rest = divmod(self.stop - start, framing.sector_size)
        self.size = sectors * SECTOR + max(0, min(SECTOR, rest - framing.data_start))
        self.offset_count = self.size
        self._held, self._held_from, self._holds_end = memoryview(b""), 0, False

    def read(self, position: int, size: int) -> bytes:
        """Return `size` bytes of data, or fewer at the end."""
        held = self._from_held(position, size)
        return bytes(self._fetch(position, size) if held is None else held)

    def view(self, position: int, size: int, read_ahead: int = 0) -> memoryview:
        """Return data without copying it, and keep it and `read_ahead` more bytes for the next reads."""
        if (held := self._from_held(position, size)) is not None:
            return held
        self._held, self._held_from = self._fetch(position, size + read_ahead), position
        self._holds_end = len(self._held) < size + read_ahead
        return self._held[:size]

    def reaches(self, end: int) -> bool:
        """Return whether there is data at every position before `end`."""
        return bool(self.read(end - 1, 1))

    def sectors(self, first: int, count: int | None = None) -> "Track":
        """Return some of the sectors as a track, or without `count` all from `first` on."""
        start = self.start + first * self.framing.sector_size
        stop = self.stop if count is None else min(self.stop, start + count * self.framing.sector_size)
        return make_track(self.file, self.framing, start, stop)

    def _from_held(self, position: int, size: int) -> memoryview | None:
        start = position - self._held_from
        is_held = start >= 0 and (self._holds_end or start + size <= len(self._held))
        return self._held[start : start + size] if is_held else None

    @abstractmethod
    def _fetch(self, position: int, size: int) -> memoryview: ...

    @abstractmethod
    def positions_of(self, first: int, count: int) -> range:
        """Return the positions of the data in some sectors."""

    @abstractmethod
    def place_of(self, position: int) -> tuple[int, int]:
        """Return the sector that a position is in, and the byte of that sector's data."""

    def offset_of(self, sector: int, byte: int) -> int:
        return sector * SECTOR + byte

    @abstractmethod
    def locate(self, offset: int) -> "tuple[Track, int] | None":
        """Return a track and a position from which to read what is at an offset, or None if no data is."""

    def unframed_at(self, position: int) -> "tuple[Track, int]":
        """Return a track and a position from which to read an asset that starts at this position."""
        return self, position

    def is_form_2(self, position: int) -> bool:
        return False

    def sector_and_byte(self, offset: int) -> tuple[int, int]:
        """Return the sector that an offset is in, and the byte of that sector's data."""
        return divmod(offset, SECTOR)


def make_track(file: BinaryIO, framing: Framing, start: int, stop: int) -> Track:
    return (_PlainTrack if framing == PLAIN else _FramedTrack)(file, framing, start, stop)


class _PlainTrack(Track):
    """An .iso, or any file that is no disc. Positions and offsets are the same."""

    def _fetch(self, position: int, size: int) -> memoryview:
        if position >= self.size:
            return memoryview(b"")
        self.file.seek(self.start + position)
        return memoryview(self.file.read(min(size, self.size - position)))

    def positions_of(self, first: int, count: int) -> range:
        return range(first * SECTOR, min((first + count) * SECTOR, self.size))

    def place_of(self, position: int) -> tuple[int, int]:
        return divmod(position, SECTOR)

    def locate(self, offset: int) -> tuple[Track, int] | None:
        return self.unframed_at(offset) if offset < self.size else None

    def unframed_at(self, position: int) -> tuple[Track, int]:
        # An archive can hold raw sectors among its other contents.
        earliest = max(0, position - RAW_SECTOR)
        sector = earliest + (found := self.read(earliest, position - earliest).rfind(SYNC))
        for size in RAW_SIZES if found >= 0 else ():
            if self.read(sector + size, len(SYNC)) == SYNC:
                track = _FramedTrack(self.file, FRAMINGS[f"MODE2/{size}"], self.start + sector, self.stop)
                if position - sector in (data := track.first_data()):
                    return track, position - sector - data.start
        return self, position


class _FramedTrack(Track):
    """Sectors with headers, each of which tells its own mode and form."""

    def __init__(self, file: BinaryIO, framing: Framing, start: int, stop: int) -> None:
        super().__init__(file, framing, start, stop)
        self._count = -(-(self.stop - start) // framing.sector_size)
        self.offset_count = self._count * FORM_2_DATA
        self._positions = np.empty(self._count + 1, np.int64)  # of each sector, filled in as they are read
        self._positions[0] = self._known = 0
        self._rows = np.empty((0, framing.sector_size), np.uint8)  # reused: new memory costs more than a read

    def positions_of(self, first: int, count: int) -> range:
        if self._known < (stop := min(first + count, self._count)):
            # Their data is likely wanted next, with the start of the following sector.
            start = min(first, self._known)
            self._held, self._held_from = self._load(start, stop + 1 - start), int(self._positions[start])
            self._holds_end = False
        return range(self._positions[first], self._positions[stop])

    def place_of(self, position: int) -> tuple[int, int]:
        sector = self._sector_at(position)
        return sector, position - int(self._positions[sector])

    def offset_of(self, sector: int, byte: int) -> int:
        if byte < SECTOR:
            return sector * SECTOR + byte
        return self._count * SECTOR + sector * _FORM_2_EXTRA + byte - SECTOR

    def sector_and_byte(self, offset: int) -> tuple[int, int]:
        if offset < self._count * SECTOR:
            return divmod(offset, SECTOR)
        sector, extra = divmod(offset - self._count * SECTOR, _FORM_2_EXTRA)
        return sector, SECTOR + extra

    def locate(self, offset: int) -> tuple[Track, int] | None:
        sector, within = self.sector_and_byte(offset)
        return (self.sectors(sector), within) if self.sectors(sector, 1).reaches(within + 1) else None

    def is_form_2(self, position: int) -> bool:
        sector = self._sector_at(position)
        return bool(self._positions[sector + 1] - self._positions[sector] > SECTOR)

    def first_data(self) -> range:
        """Return the bytes of the first sector that are data."""
        (start,), (size,) = self._data_places(self._read_sectors(0, 1)[0])
        return range(start, start + size)

    def _fetch(self, position: int, size: int) -> memoryview:
        parts, end = [], position + size
        while position < end and (sector := self._sector_at(position)) < self._count:
            skipped = position - int(self._positions[sector])
            parts.append(self._load(sector, -(-(skipped + end - position) // SECTOR))[skipped:])
            if not parts[-1]:  # the file has shrunk
                break
            position += len(parts[-1])
        return (parts[0] if len(parts) == 1 else memoryview(b"".join(parts)))[:size]

    def _sector_at(self, position: int) -> int:
        """Return the sector that holds a position, or the count of sectors if none does."""
        while self._known < self._count and self._positions[self._known] <= position:
            self._load(self._known, _SECTORS_PER_LOOK_AHEAD)
        return int(self._positions[: self._known + 1].searchsorted(position, "right")) - 1

    def _read_sectors(self, first: int, count: int) -> tuple[NDArray[np.uint8], int]:
        """Return a row for each sector, until the next call, and how many of their bytes the file has."""
        if (count := min(count, self._count - first)) > len(self._rows):
            self._rows = np.empty((count, self.framing.sector_size), np.uint8)
        rows = self._rows[:count]
        start, flat = self.start + first * self.framing.sector_size, rows.reshape(-1)
        self.file.seek(start)
        present = self.file.readinto(flat[: self.stop - start].data)  # type: ignore[attr-defined]
        flat[present:] = 0
        return rows, present

    def _load(self, first: int, count: int) -> memoryview:
        """Return the data of some sectors, and note their positions."""
        rows, present = self._read_sectors(first, count)
        starts, sizes = self._data_places(rows)
        in_file = starts + np.arange(0, rows.size, rows.shape[1])
        if present < rows.size:
            sizes = np.clip(present - in_file, 0, sizes)
        self._positions[first + 1 : first + 1 + len(rows)] = self._positions[first] + sizes.cumsum()
        self._known = max(self._known, first + len(rows))
        if (starts == starts[0]).all() and (sizes == sizes[0]).all():
            return rows[:, starts[0] : starts[0] + sizes[0]].flatten().data
        stored, places = rows.reshape(-1).data, zip(in_file.tolist(), sizes.tolist(), strict=True)
        return memoryview(b"".join([stored[start : start + size] for start, size in places if size]))

    def _data_places(self, rows: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return where the data of each sector starts, and its size."""
        starts, sizes = np.full(len(rows), self.framing.data_start), np.full(len(rows), SECTOR)
        subheader = 0
        if (mode_byte := self.framing.mode_byte) is not None:
            modes, subheader = rows[:, mode_byte].copy(), mode_byte + 1
            starts[modes == 1], starts[modes == 2] = subheader, subheader + SUBHEADER_SIZE
        submodes = rows[:, subheader + SUBMODE]
        if (is_form_2 := (submodes & FORM_2 > 0) & (starts > subheader)).any():
            is_form_2 &= submodes == rows[:, subheader + SUBHEADER_SIZE // 2 + SUBMODE]
            sizes[is_form_2] = min(FORM_2_DATA, rows.shape[1] - subheader - SUBHEADER_SIZE)
            sizes[is_form_2 & (submodes & AUDIO > 0)] = 0
        return starts, sizes
