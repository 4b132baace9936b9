"""The container that is being scanned or browsed: which of its hits are listed, and which are selected."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from psygnal import Signal

from inspector.session.jobs import Callbacks, Job, Jobs
from inspector.sources.disc.contents import Contents, ListedFile, Listing
from inspector.sources.disc.hits import Hit, Kind
from inspector.sources.disc.search import Remark, scan
from inspector.support.errors import InspectorError

UNLISTED = ""  # the place of the hits that lie in no file
ORDERS: dict[str, Callable[[Hit], Any]] = {
    "Disc Order": attrgetter("offset"),
    "By Name": lambda hit: (hit.stem or hit.format).lower(),
    "Largest First": lambda hit: -hit.size,
}


@dataclass(frozen=True)
class Filter:
    text: str = ""  # part of a name, a format or an offset, in lower case
    kind: Kind | None = None
    place: str | None = None  # a file or a folder of the disc
    order: str = next(iter(ORDERS))

    def admits(self, hit: Hit) -> bool:
        name = hit.name or UNLISTED
        return (
            (self.kind is None or hit.kind is self.kind)
            and (self.place in (None, name) or name.startswith(f"{self.place}/"))
            and (
                not self.text
                or self.text in f"{name} {hit.format} {hit.offset:#010x} {hit.offset:#x}".lower()
            )
        )


class DiscBrowser:
    """Identical hits are listed once: as the first of them that the filter admits."""

    started = Signal()
    files_changed = Signal()  # another container, or its directory has been read
    relisted = Signal()
    progressed = Signal()  # more hits are at the end of `listed`, or the scan's state has changed
    ended = Signal()  # the scan has, so models may have gained textures and animations
    selection_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._job: Job[None] | None = None
        self.scans: dict[Path, Contents] = {}  # each container that was scanned to its end
        self._forget(Path())

    def _forget(self, path: Path) -> None:
        self.contents = Contents(path)
        self.files: Sequence[ListedFile] = ()
        self.found: list[Hit] = []
        self.counts = Counter[str]()  # of the hits in each file and folder
        self.remarks: list[str] = []
        self.ending = ""  # why the scan stopped early
        self.filter = Filter()
        self.listed: list[Hit] = []
        self._originals: set[Hit] = set()  # the first copy of each listed hit
        self.admitted_count = 0
        self.selected: Sequence[Hit] = ()
        self.current: Hit | None = None

    @property
    def has_scan(self) -> bool:
        return self._job is not None

    @property
    def is_scanning(self) -> bool:
        return self._job is not None and self._job.is_running

    def scan(self, path: Path) -> None:
        self.cancel()
        self._forget(path)
        on: Callbacks[None] = Callbacks(self._finish, self._fail, self._note_cancelled, self._add)
        self._job = self._jobs.start("scan", self.contents.fill(scan(path)), on, "Scanning")
        for signal in (self.files_changed, self.relisted, self.selection_changed, self.started):
            signal.emit()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def set_filter(self, **changes: Any) -> None:
        if (wanted := replace(self.filter, **changes)) != self.filter:
            self.filter = wanted
            self._relist()

    def select(self, hits: Sequence[Hit], current: Hit | None) -> None:
        self.selected, self.current = hits, current
        self.selection_changed.emit()

    def with_copies(self, hits: Iterable[Hit]) -> list[Hit]:
        """Return listed hits with those that are folded into them."""
        return [copy for hit in hits for copy in self.contents.copies(hit) if self.filter.admits(copy)]

    def _relist(self) -> None:
        self.listed, self._originals, self.admitted_count = [], set(), 0
        self._list(self.found)
        self.listed.sort(key=ORDERS[self.filter.order])
        self.relisted.emit()

    def _list(self, hits: Iterable[Hit]) -> None:
        for hit in filter(self.filter.admits, hits):
            self.admitted_count += 1
            if (original := self.contents.original(hit)) not in self._originals:
                self._originals.add(original)
                self.listed.append(hit)

    def _add(self, reports: list[Hit | Remark | Listing]) -> None:
        for listing in (each for each in reports if isinstance(each, Listing)):
            self.files = listing.files
            self.files_changed.emit()
        hits = [each for each in reports if isinstance(each, Hit)]
        self.found += hits
        for name, count in Counter(hit.name or UNLISTED for hit in hits).items():
            self.counts.update(dict.fromkeys(_places(name), count))
        self._list(hits)
        self.remarks += [each.text for each in reports if isinstance(each, Remark)]
        self.progressed.emit()

    def _finish(self, _: None) -> None:
        self.scans[self.contents.path] = self.contents
        self._end("")

    def _fail(self, error: Exception) -> None:
        self._end(str(error))
        if not isinstance(error, InspectorError):
            raise error

    def _note_cancelled(self) -> None:
        assert self._job
        self._end(f"The scan was cancelled at {self._job.share or 0:.0%}.")

    def _end(self, ending: str) -> None:
        self.ending = ending
        if self.filter.order != Filter.order:
            self._relist()
        self.progressed.emit()
        self.ended.emit()


def _places(name: str) -> Iterator[str]:
    """Yield a file's path, and those of the folders above it."""
    yield name
    while name := name.rpartition("/")[0]:
        yield name
