"""The Preview pane: the current hit, with what it takes from others and where it lies. It opens no file."""

from collections.abc import Generator, Iterator

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from inspector.session.discs.thumbnails import Portrait, portrait_of
from inspector.session.jobs import Callbacks
from inspector.session.session import Change, Session
from inspector.sources.disc.container import open_container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.hits import Hit, Kind
from inspector.support.errors import InspectorError
from inspector.support.text import Section, counted
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.scan.thumbnails import paint_picture
from inspector.ui.panes.scan.wording import caption, places, title
from inspector.ui.viewport.mode import dragged
from inspector.ui.widgets.report import Report

_JOB = "preview"
_MOST_PLACES = 1000


def _portray(contents: Contents, hit: Hit, can_draw: bool) -> Generator[None, None, Portrait]:
    with open_container(contents.path) as container:
        return (yield from portrait_of(container, contents, hit, can_draw))


class _Picture(QWidget):
    """A portrait's picture. A drag turns a model, which is drawn again only when it is painted."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Picture of the hit")
        self.show_portrait(None, None)
        self._dragged_to = QPointF()

    def show_portrait(self, portrait: Portrait | None, kind: Kind | None) -> None:
        self._pixmap: QPixmap | None = portrait.picture.toqpixmap() if portrait and portrait.picture else None
        self._turntable, self._kind = portrait.turntable if portrait else None, kind
        self.setCursor(Qt.CursorShape.OpenHandCursor if self._turntable else Qt.CursorShape.ArrowCursor)
        self.setToolTip("Drag to turn it" if self._turntable else "")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        movement, self._dragged_to = event.position() - self._dragged_to, event.position()
        if self._turntable:
            self._turntable.orbit = dragged(self._turntable.orbit, np.array([movement.x(), movement.y()]))
            self._pixmap = None
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._turntable and self._pixmap is None:
            self._pixmap = self._turntable.picture().toqpixmap()
        with QPainter(self) as painter:
            paint_picture(painter, self.rect(), self._pixmap, self._kind)


class PreviewPane(Pane):
    title = "Preview"
    invitation = "Choose one of a scan's hits."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture, self.facts = _Picture(), Report("Facts about the hit")
        self.column.addWidget(self.picture, 1)
        self.column.addWidget(self.facts, 1)
        self._shown: object = None  # all that the portrait depends on
        session.disc.selection_changed.connect(self._follow_disc)
        session.disc.ended.connect(self._follow_disc)

    @property
    def applies(self) -> bool:
        return self.session.disc.is_scanning or bool(self.session.disc.found)

    def why_empty(self) -> str | None:
        return None if self.session.disc.current else self.invitation

    def _follow_disc(self) -> None:
        self._follow(Change.FOCUS)

    def refresh(self, changes: Change) -> None:
        session, disc, hit = self.session, self.session.disc, self.session.disc.current
        if self._shown == (shown := (disc.contents, hit, disc.is_scanning, session.can_draw)):
            return
        self._shown = shown
        session.jobs.cancel(_JOB)
        if hit is None:
            self.picture.show_portrait(None, None)
            self.facts.show_sections([])
        else:
            on = Callbacks[Portrait](
                lambda portrait: self._show(hit, portrait), lambda error: self._fail(hit, error)
            )
            session.jobs.start(_JOB, _portray(disc.contents, hit, session.can_draw), on)

    def _show(self, hit: Hit, portrait: Portrait) -> None:
        self.picture.show_portrait(portrait, hit.kind)
        self.facts.show_sections(self._sections(hit, portrait))

    def _fail(self, hit: Hit, error: Exception) -> None:
        if not isinstance(error, InspectorError):
            raise error
        self.picture.show_portrait(None, hit.kind)
        self.facts.show_sections([(title(hit), [str(error)])])

    def _sections(self, hit: Hit, portrait: Portrait) -> Iterator[Section]:
        contents, bundle = self.session.disc.contents, portrait.bundle
        yield title(hit), [f"{caption(hit, portrait.words)}, {counted(hit.size, 'byte')}"]
        if bundle.textures or bundle.lacks_textures:
            missing = ["Some are not nearby, and show as a checkerboard."] * bundle.lacks_textures
            yield "Textures", [*(each.name for each in bundle.textures), *missing]
        if bundle.animations:
            yield "Animations", [each.name for each in bundle.animations]
        if hit.kind is Kind.ANIMATION:
            model = contents.model_of(hit)
            yield (
                "Model",
                [title(model) if model else "It is not certain which model it moves, or from which pose."],
            )
        copies = contents.copies(hit)
        yield f"{len(copies):,} identical copies" if copies[1:] else "Place", places(copies, _MOST_PLACES)
