"""Scan every track of a container, within the limits."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

from formats.hmd.reader import MAX_SIZE
from inspector.sources.disc.confirm import measure
from inspector.sources.disc.container import Container, open_container
from inspector.sources.disc.hits import MAX_HITS, Hit
from inspector.sources.disc.scouts import Searched, scouting, scouts_for
from inspector.sources.disc.signatures import SIGNATURE_SIZE, candidates
from inspector.sources.disc.stretches import MAX_EXTRA_RECORDS, Stretch, hit_at, search_stretch, stretches_of
from inspector.support.errors import InspectorError

MAX_OVERLAP = 1 << 30  # hits can span each other, so those of a small file could add up to any size
FORMAT_NAMES = "HMD, TMD, TOD, PMD or TIM"
WHY_NOTHING = "Most games compress their assets or use formats of their own, and those cannot be seen."


class Remark(NamedTuple):
    """A sentence about something that bears on a scan's result, such as a missing end."""

    text: str


Report = Hit | Remark | float


def scan(path: Path) -> Generator[Report, None, None]:
    """Yield the hits in the disc's order, and between them remarks and the share that is done."""
    with open_container(path) as container:
        yield from scan_container(container)


def scan_container(container: Container) -> Generator[Report, None, None]:
    yield from map(Remark, _remarks(container))
    stretches, count = stretches_of(container), 0
    spanning: list[Hit] = []
    with scouting(container.path, scouts_for(len(stretches))) as searched:
        for found in _search(stretches, searched, spanning):
            if isinstance(found, Hit) and (count := count + 1) > MAX_HITS:
                raise InspectorError(f"{container.path}: holds more than the limit of {MAX_HITS:,} assets")
            yield found
    if spanning:
        more = f", like {len(spanning) - 1:,} more," if spanning[1:] else ""
        hit = f"The {spanning[0].format.upper()} at {spanning[0].offset:#x}{more}"
        yield Remark(f"{hit} spans another hit, so it may be false or partly overwritten")


def _remarks(container: Container) -> Iterator[str]:
    yield from container.remarks
    signs = {part.path: sign for part in reversed(container.parts) if (sign := part.sign_of_cut())}
    for path, sign in signs.items():
        yield f"{path.name} is cut short: {sign}, so assets may be missing"


def _search(stretches: list[Stretch], searched: Searched, spanning: list[Hit]) -> Iterator[Hit | float]:
    """Yield the hits, and between them the share that is done. Hits that span the next join `spanning`."""
    total, done = sum(stretch.size for stretch in stretches), 0
    for number, stretch in enumerate(stretches):
        if stretch.first_sector == 0:
            previous, previous_end, followed, position = None, 0, 0, 0
        start = position
        for lead in searched.pop(number, None) or search_stretch(stretch):
            position, followed = start + lead.position, followed + lead.records
            if followed > position + MAX_EXTRA_RECORDS:
                raise InspectorError(
                    f"{stretch.part.path}: holds so many headers that lead to the same records that it "
                    f"passes the limit of {MAX_EXTRA_RECORDS:,} records, and one more for each byte"
                )
            if lead.hit:
                if previous and position < previous_end:
                    spanning.append(previous)
                previous, previous_end = lead.hit, position + lead.size
            yield lead.hit or (done + min(lead.position, stretch.size)) / total
        done += stretch.size
    yield 1.0


def bytes_of(container: Container, hit: Hit) -> bytes:
    if len(data := container.read(hit.offset, hit.size)) < hit.size:
        raise InspectorError(f"{container.path}: has become shorter since it was scanned")
    return data


def asset_at(container: Container, offset: int) -> tuple[bytes, Hit]:
    """Return the bytes at an offset, and the hit that a scan lists there.

    Where it lists none, the hit has no format, and as many bytes as any asset could need.
    """
    part, track, position = container.locate(offset)
    kinds = (kind for _, kind in candidates(track.read(position, SIGNATURE_SIZE)))
    sizes = ((kind, size) for kind in kinds if (size := measure(kind, track, position)[0]))
    kind, size = next(sizes, ("", MAX_SIZE))
    hit = hit_at(part, kind, offset - part.base, size, track, position)
    return track.read(position, hit.size), hit
