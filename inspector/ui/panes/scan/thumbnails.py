"""The thumbnails that the grid has painted lately. One is made, by a job, when it is first asked for."""

from collections import OrderedDict, deque
from collections.abc import Generator
from contextlib import suppress

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from inspector.session.discs.thumbnails import BACKGROUND, UNREADABLE, Thumbnail, thumbnail_of
from inspector.session.jobs import Callbacks
from inspector.session.session import Change, Session
from inspector.sources.disc.container import open_container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.hits import Hit, Kind
from inspector.support.errors import InspectorError
from inspector.ui.widgets.theme import faint_ink, icon, tint

_SIZE = (224, 168)  # more than a tile shows, to suit dense screens
_MOST_KEPT = 500  # more than a screen shows
_JOB = "thumbnails"
_ICONS = {Kind.MODEL: "mesh", Kind.TEXTURE: "warning", Kind.ANIMATION: "animation"}
_ICON_SHARE = 0.4


def _make(
    contents: Contents, waiting: deque[Hit], can_draw: bool
) -> Generator[tuple[Hit, Thumbnail] | None, None, None]:
    """Yield each waiting hit with its thumbnail, while the window changes what is waiting."""
    made: deque[Hit] = deque(maxlen=_MOST_KEPT // 4)  # these may be asked for again before they are delivered
    try:
        with open_container(contents.path) as container, suppress(IndexError):
            while True:
                if (hit := waiting.popleft()) not in made:
                    made.append(hit)
                    yield hit, (yield from thumbnail_of(container, contents, hit, _SIZE, can_draw))
    except InspectorError:
        yield from ((hit, Thumbnail(UNREADABLE, None)) for hit in waiting.copy())


class Thumbnails(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.kept: OrderedDict[Hit, tuple[str, QPixmap | None]] = OrderedDict()
        self._waiting: deque[Hit] = deque()
        self._could_draw = session.can_draw
        session.disc.files_changed.connect(self._forget_all)
        session.disc.ended.connect(self._forget_models)
        session.changed.connect(self._follow)

    def want(self, hits: list[Hit]) -> None:
        """Make the thumbnails of these hits, and no longer those that were wanted before."""
        missing = [each for each in hits[:_MOST_KEPT] if each not in self.kept]
        for each in self.kept.keys() & hits:
            self.kept.move_to_end(each)
        missing.sort(key=lambda hit: hit.kind is Kind.MODEL)  # those take longest
        jobs = self._session.jobs
        if jobs.is_running(_JOB):
            self._waiting.clear()
            self._waiting.extend(missing)
        elif missing:
            self._waiting = deque(missing)
            # A tile that was painted just as the job ended asks again when it is repainted.
            on: Callbacks[None] = Callbacks(lambda _: self.changed.emit(), partial=self._keep)
            jobs.start(_JOB, _make(self._session.disc.contents, self._waiting, self._session.can_draw), on)

    def _keep(self, made: list[tuple[Hit, Thumbnail]]) -> None:
        for hit, (words, picture) in made:
            self.kept[hit] = words, picture.toqpixmap() if picture else None
            if len(self.kept) > _MOST_KEPT:
                self.kept.popitem(last=False)
        self.changed.emit()

    def _follow(self, _: Change) -> None:
        if self._could_draw != self._session.can_draw:
            self._could_draw = self._session.can_draw
            self._forget_models()

    def _forget_all(self) -> None:
        self.kept.clear()
        self._forget_models()

    def _forget_models(self) -> None:
        self._session.jobs.cancel(_JOB)
        self.kept = OrderedDict((hit, each) for hit, each in self.kept.items() if hit.kind is not Kind.MODEL)
        self.changed.emit()


def paint_picture(painter: QPainter, area: QRect, picture: QPixmap | None, kind: Kind | None) -> None:
    """Paint a picture as large as it fits on its background. Without one, paint the sign of a kind of hit."""
    if picture is None and kind is not None:
        painter.fillRect(area, tint(faint_ink(), 0.08))
        place = QRect(area.topLeft(), QSize(1, 1) * round(min(area.width(), area.height()) * _ICON_SHARE))
        place.moveCenter(area.center())
        icon(_ICONS[kind]).paint(painter, place, mode=QIcon.Mode.Disabled)
        return
    painter.fillRect(area, QColor(*BACKGROUND))
    if picture:
        place = QRect(area.topLeft(), picture.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(area.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < 2 * picture.width())
        painter.drawPixmap(place, picture)
