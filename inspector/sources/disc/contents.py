"""All that a scan knows of a container: its files, its hits, which are identical and which lie together."""

import hashlib
from bisect import bisect_left, bisect_right, insort
from collections.abc import Generator, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from inspector.sources.disc.animations import animations_of_models
from inspector.sources.disc.container import open_container
from inspector.sources.disc.hits import Hit, Kind
from inspector.sources.disc.search import MAX_OVERLAP, Report

_OFFSET = attrgetter("offset")
_OTHER_FOLDER = 1 << 20  # farther than any texture of the model's own folder


class ListedFile(NamedTuple):
    name: str
    size: int


class Listing(NamedTuple):
    """The files of a disc's directory. An archive has none."""

    files: list[ListedFile]


class Contents:
    """A container's hits. `fill` only ever adds to it, so other threads may read it meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._copies: dict[Hit, list[Hit]] = {}
        self._sorted: dict[Kind, list[Hit]] = {kind: [] for kind in Kind}
        self._first_kinds: dict[str | None, Kind] = {}  # of each file's models and textures
        self._animations: dict[tuple[str, Hit], list[Hit]] = {}
        self._models: dict[Hit, Hit] = {}  # of animations

    def fill(self, reports: Iterable[Report]) -> Generator[Report | Listing | None, None, None]:
        """Take in a scan's reports, and yield them again after the directory's listing."""
        with open_container(self.path) as container:
            yield Listing(
                [ListedFile(each.name, each.size) for part in container.parts for each in part.files]
            )
            by_digest, allowance = dict[bytes, list[Hit]](), container.size + MAX_OVERLAP
            for report in reports:
                if isinstance(report, Hit):
                    copies: list[Hit] = []
                    if (allowance := allowance - report.size) >= 0:
                        digest = hashlib.sha256(container.read(report.offset, report.size)).digest()
                        copies = by_digest.setdefault(digest, copies)
                    self._add(report, copies)
                yield report
            self._animations = yield from animations_of_models(
                container, self._sorted[Kind.MODEL], self._sorted[Kind.ANIMATION], self.original
            )
        chains = self._animations.items()
        self._models = {self.original(each): model for (_, model), chain in chains for each in chain}

    def _add(self, hit: Hit, copies: list[Hit]) -> None:
        copies.append(hit)
        self._copies[hit] = copies
        insort(self._sorted[hit.kind], hit, key=_OFFSET)
        if hit.kind is not Kind.ANIMATION:
            self._first_kinds.setdefault(hit.name, hit.kind)

    def copies(self, hit: Hit) -> Sequence[Hit]:
        """Return every hit with the same bytes as this one, itself included, in the order found."""
        return self._copies[hit]

    def original(self, hit: Hit) -> Hit:
        return self._copies[hit][0]

    def animations_of(self, model: Hit) -> Sequence[Hit]:
        """Return the animations that are certain to be a model's. There are none until the scan has ended."""
        return self._animations.get((model.folder, self.original(model)), ())

    def model_of(self, animation: Hit) -> Hit | None:
        return self._models.get(self.original(animation))

    def textures_near(self, offset: int, most: int) -> list[tuple[Hit, int]]:
        """Return the textures around the model at an offset, each with its distance, and without copies.

        Those of its folder are nearest, then those with the fewest models in between. Archives keep a
        texture either before its model or after it, and the first hit of the file tells which.
        """
        models, textures = self._sorted[Kind.MODEL], self._sorted[Kind.TEXTURE]
        first, stop = (find(models, offset, key=_OFFSET) for find in (bisect_left, bisect_right))
        model = models[first] if first < stop else Hit("", offset, 0, None)
        come_first = self._first_kinds.get(model.name) is Kind.TEXTURE

        def distance(texture: Hit) -> int:
            place, is_before = bisect_left(models, texture.offset, key=_OFFSET), texture.offset < offset
            between = first - place if is_before else place - stop
            return _OTHER_FOLDER * (texture.folder != model.folder) + 2 * between + (is_before != come_first)

        middle = bisect_left(textures, offset, key=_OFFSET)
        around = textures[max(0, middle - most) : middle + most]
        nearest: dict[Hit, tuple[Hit, int]] = {}
        for steps, _, hit in sorted((distance(each), abs(each.offset - offset), each) for each in around):
            nearest.setdefault(self.original(hit), (hit, steps))
        return list(nearest.values())[:most]
