"""The base class of panes."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import ClassVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from inspector.assets.colours import SELECTION
from inspector.assets.document import Document, why_lacking
from inspector.session.focus import Focus
from inspector.session.session import Change, Session
from inspector.ui.widgets.controls import plain_label
from inspector.ui.widgets.theme import tint

_SECONDS_BETWEEN_LOOKS = 0.2
_SMALLEST, _USUAL = QSize(140, 60), QSize(320, 240)


class Pane(QWidget):
    """A dockable pane. Subclasses fill `column` and update it in `refresh`. A hidden pane does no work."""

    front_asked = Signal()
    title: ClassVar[str]
    needs: ClassVar[type[Document]] = Document  # the feature without which it does not apply
    invitation: ClassVar[str] = "Open a file."  # what it says while it does not apply

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.is_watched = False
        self._missed = Change.ALL
        self._next_look = 0.0
        self._catch_up = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._catch_up.timeout.connect(lambda: self._follow(Change(0)))
        self._hint = plain_label(wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hint.setMargin(12)
        self._hint.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._body = QWidget(self)
        self.column = QVBoxLayout(self._body)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self._has_contents = False
        self._hint.setParent(self)
        self.setContentsMargins(1, 1, 1, 1)  # room for the outline that marks the keyboard focus
        self._body.hide()  # so that it is not styled or laid out until it is first seen
        self.setMinimumSize(_SMALLEST)  # its contents must not push the other panes about
        self.setAccessibleName(self.title)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        session.changed.connect(self._follow)

    @property
    def applies(self) -> bool:
        return self.session.offers(self.needs)

    @property
    def shows_every_change(self) -> bool:
        """Whether it keeps up with playback and drags. Other panes refresh a few times a second."""
        return False

    def why_empty(self) -> str | None:
        """Return one line that says what would fill the pane, or None if it has something to show."""
        if self.applies:
            return None
        return why_lacking(self.needs, self.session.workspace.documents) or self.invitation

    def refresh(self, changes: Change) -> None:
        """Update the pane from the session. `changes`, which may be empty, is all since the last call."""
        raise NotImplementedError

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        """Actions for the menu bar, by the name of a menu: File, Edit, View, Project or Debug.

        A submenu that is the pane's child is disabled while the pane is hidden. One that should work then
        has no parent, and the window adopts it.
        """
        return {}

    def explains(self, focus: Focus) -> bool:
        """Whether such a selection should bring this pane to the front of its tabs."""
        return False

    def frame_selection(self) -> None:
        """Bring the selection into full view."""

    def come_forward(self, focused: QWidget | None = None) -> None:
        """Raise the pane, and give it the keyboard."""
        self.front_asked.emit()
        self.take_the_keyboard(focused)
        if not self.isActiveWindow():
            self.activateWindow()

    def take_the_keyboard(self, focused: QWidget | None = None) -> None:
        """Give the keyboard focus to `focused`, or else to the focus proxy or the first control."""
        controls = (
            each
            for each in self.findChildren(QWidget)
            if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        )
        choices = (each for each in (focused, self.focusProxy()) if each and each.isVisible())
        target = next(choices, None) or next(controls, None) or self._hint
        target.setFocus(Qt.FocusReason.ShortcutFocusReason)  # which selects a box's old text

    def sizeHint(self) -> QSize:
        return _USUAL

    def resizeEvent(self, event: QResizeEvent) -> None:
        # With a layout here, each new text in the pane would lay out all of the window's docks again.
        for page in (self._body, self._hint):
            page.setGeometry(self.contentsRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            with QPainter(self) as painter:
                painter.setPen(QPen(tint(SELECTION, 0.55), 2))
                painter.drawRect(self.rect())

    def enable_when(self, applies: Callable[[], object], *actions: QAction) -> None:
        """Keep menu entries up to date, also while the pane is hidden."""

        def follow() -> None:
            for each in actions:
                each.setEnabled(bool(applies()))

        self.session.changed.connect(follow)
        follow()

    @property
    def hint(self) -> str:
        return self._hint.text()

    def set_watched(self, is_watched: bool) -> None:
        self.is_watched = is_watched
        self.setEnabled(is_watched)  # Qt only moves a covered tab aside, where Tab would still reach it
        self._follow(Change(0))

    def _follow(self, changes: Change) -> None:
        self._missed |= changes
        is_busy = self.session.is_dragging or (self.session.timeline.is_playing and Change.FRAME in changes)
        rest = self._next_look - time.monotonic()
        if is_resting := is_busy and rest > 0 and not self.shows_every_change:
            self._catch_up.start(ceil(rest * 1000))
        holds_closed_file = Change.DOCUMENTS in changes and self._has_contents and not self.applies
        if holds_closed_file or (self.is_watched and self._missed and not is_resting):
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            missed, self._missed = self._missed, Change(0)
            try:
                hint = self.why_empty()
                self._hint.setText(hint or "")
                self._hint.setVisible(bool(hint))
                self._body.setVisible(not hint)
                self._has_contents = self.applies
                self.refresh(missed)
            except Exception as error:  # the other panes must still hear of the change
                sys.excepthook(type(error), error, error.__traceback__)
