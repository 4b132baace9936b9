"""Search one stretch of a track. Stretches can be searched in any order, and by any process."""

from collections.abc import Iterator
from typing import NamedTuple

from formats.disc.directory import DirectoryEntry
from formats.disc.sectors import SECTOR
from formats.disc.track import Track
from formats.hmd.reader import MAX_SIZE
from formats.layout import WORD
from inspector.sources.disc.confirm import measure
from inspector.sources.disc.container import Container, Part
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.signatures import SIGNATURE_SIZE, candidates

# Candidates can share their records, so each might cost as much as the largest file. A real record is
# followed once and has 4 bytes or more, so real data stays below one record for each byte.
MAX_EXTRA_RECORDS = 1 << 20

STRETCH_SECTORS = 4096
_PIECE_SECTORS = 512  # few enough to stay in the processor's cache
_SECTORS_BEFORE = 2  # they may hold the header of a raw sector that lies in an archive
_LOOK_FOR_MORE = 32 * SECTOR  # read at a time of what follows an asset in its file


class Stretch(NamedTuple):
    part: Part
    first_sector: int

    @property
    def size(self) -> int:
        """Its share of `Container.size`."""
        return min(STRETCH_SECTORS * SECTOR, self.part.track.size - self.first_sector * SECTOR)


class Lead(NamedTuple):
    """A place that the search of a stretch has reached, and what it found there."""

    position: int  # from the start of the stretch
    records: int = 0  # that were followed
    size: int = 0  # as measured, without any padding
    hit: Hit | None = None


def stretches_of(container: Container) -> list[Stretch]:
    return [
        Stretch(part, start // SECTOR)
        for part in container.parts
        for start in range(0, part.track.size, STRETCH_SECTORS * SECTOR)
    ]


def search_stretch(stretch: Stretch) -> Iterator[Lead]:
    """Yield a lead for each candidate, and for the end of each piece. The last is at the stretch's end."""
    part, before = stretch.part, min(stretch.first_sector, _SECTORS_BEFORE)
    skipped = stretch.first_sector - before
    track = part.track.sectors(skipped)
    start = track.positions_of(0, before).stop
    for first in range(before, before + -(-stretch.size // SECTOR), _PIECE_SECTORS):
        piece = track.positions_of(first, _PIECE_SECTORS)
        data = track.view(piece.start, len(piece) + SIGNATURE_SIZE - 1) if piece else b""
        for place, kind in candidates(data):
            position, hit = piece.start + place, None
            source, source_position = track.unframed_at(position)
            size, records = measure(kind, source, source_position)
            if size:
                sector, byte = track.place_of(position)
                offset = part.track.offset_of(skipped + sector, byte)
                hit = hit_at(part, kind, offset, size, source, source_position)
            yield Lead(position - start, records, size or 0, hit)
        yield Lead(piece.stop - start)


def hit_at(part: Part, kind: str, offset: int, size: int, track: Track, position: int) -> Hit:
    """Return the hit for a confirmed asset at one of the part's own offsets, which `track` can read."""
    file = part.file_at(offset)
    if file and file.offset == offset and _is_whole_file(file, kind, size, track, position):
        size = file.size
    return Hit(kind, part.base + offset, size, file.name if file else None)


def _is_whole_file(file: DirectoryEntry, kind: str, size: int, track: Track, position: int) -> bool:
    """Return whether the rest of a file belongs to the asset at its start, as padding or unused data."""
    # The directory gives a Form 2 file's sectors, not its bytes.
    if (
        not size < file.size <= MAX_SIZE
        or track.is_form_2(position)
        or not track.reaches(position + file.size)
    ):
        return False
    if file.size - size < WORD:
        return True
    if not file.name.lower().endswith(f".{kind}"):
        return False
    end = position + file.size
    starts = range(position + size, end, _LOOK_FOR_MORE)
    rest = (track.read(start, min(end - start, _LOOK_FOR_MORE + SIGNATURE_SIZE)) for start in starts)
    return not any(map(candidates, rest))
