"""The start page: the jobs that the program does, recent files, and the demos."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QScrollArea, QVBoxLayout, QWidget

from inspector.session.session import Change, Session
from inspector.ui.panes.pane import Pane
from inspector.ui.widgets.controls import plain_label, plain_tip
from inspector.ui.widgets.theme import icon

_WIDEST_IN_LINES, _GAP = 56, 8
_TAGLINE = "See why a PlayStation model, texture or scene looks wrong. Drop any file or folder here."


class Link(NamedTuple):
    title: str
    run: Callable[[], object]
    detail: str = ""
    icon_name: str = ""  # one that has an icon is a card


class StartLinks(NamedTuple):
    jobs: Sequence[Link] = ()
    recent: Sequence[Link] = ()
    demos: Sequence[Link] = ()


def _text(text: str, scale: float = 1, is_faint: bool = False, wrap: bool = False) -> QLabel:
    label = plain_label(text, wrap)
    label.setMargin(0)
    if scale != 1:
        font = label.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold)
        label.setFont(font)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText if is_faint else QPalette.ColorRole.Text)
    return label


def _picture(name: str, side: int) -> QLabel:
    label = QLabel()
    label.setPixmap(icon(name).pixmap(side))
    return label


class StartButton(QPushButton):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.setAccessibleName(link.title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setProperty("isCard", bool(link.icon_name))
        self.clicked.connect(lambda: link.run(), Qt.ConnectionType.QueuedConnection)  # it may remake the page
        self._row = QHBoxLayout(self)
        self._row.setSpacing(12)
        if link.icon_name:
            self._row.setContentsMargins(12, 10, 12, 10)
            self._row.addWidget(_picture(link.icon_name, 28))
            self._row.addLayout(lines := QVBoxLayout(), 1)
            lines.setSpacing(2)
            lines.addWidget(_text(link.title, 1.1))
            lines.addWidget(_text(link.detail, is_faint=True, wrap=True), 1)
        else:
            self._row.setContentsMargins(6, 4, 6, 4)
            self._row.addWidget(_text(link.title))
            self.setToolTip(link.detail and plain_tip(link.detail))

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()


class StartPane(Pane):
    title = "Start"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.links: Callable[[], StartLinks] = StartLinks
        self._shown: object = None
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroller.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.column.addWidget(self._scroller)

    @property
    def applies(self) -> bool:
        return True

    def refresh(self, changes: Change) -> None:
        links = self.links()
        if self._shown != (shown := ([each.detail for each in links.recent], self.palette().text().color())):
            self._shown = shown
            self._scroller.setWidget(self._page(links))

    def set_watched(self, is_watched: bool) -> None:
        super().set_watched(is_watched)
        if is_watched:
            self.refresh(Change(0))  # the session does not tell of the recent files

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.is_watched:
            # Its icons need new ink, but Qt is walking the widgets that the new page would delete.
            QTimer.singleShot(0, self, lambda: self.refresh(Change(0)))

    def _page(self, links: StartLinks) -> QWidget:
        page = QWidget()
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setMaximumWidth(self.fontMetrics().height() * _WIDEST_IN_LINES)
        grid = QGridLayout(page)
        grid.setContentsMargins(24, 16, 24, 16)
        grid.setSpacing(_GAP)
        grid.setRowStretch(0, 1)
        grid.addLayout(_masthead(), 1, 0, 1, 2)
        for number, job in enumerate(links.jobs):
            grid.addWidget(StartButton(job), 2 + number // 2, number % 2)
        row = grid.rowCount()
        for place, (heading, listed) in enumerate((("Recent", links.recent), ("Demos", links.demos))):
            grid.addLayout(_list(heading, listed), row, place)
            grid.setColumnStretch(place, 1)
        grid.setRowStretch(row + 1, 2)
        return page


def _masthead() -> QHBoxLayout:
    row, lines = QHBoxLayout(), QVBoxLayout()
    row.setContentsMargins(0, 0, 0, 2 * _GAP)
    row.setSpacing(14)
    row.addWidget(_picture("application", 56))
    row.addLayout(lines, 1)
    lines.setSpacing(2)
    lines.addWidget(_text("psx-inspector", 2))
    lines.addWidget(_text(_TAGLINE, is_faint=True, wrap=True))
    return row


def _list(heading: str, links: Sequence[Link]) -> QVBoxLayout:
    column = QVBoxLayout()
    column.setContentsMargins(0, 2 * _GAP, 0, 0)
    column.setSpacing(0)
    labels = [_text(heading, 1.1), *([] if links else [_text("Nothing yet", is_faint=True)])]
    for label in labels:
        label.setContentsMargins(6, 4, 6, 4)
    for widget in (*labels, *map(StartButton, links)):
        column.addWidget(widget)
    column.addStretch()
    return column
