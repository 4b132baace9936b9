"""The window's docks: one for each pane, arranged as the current layout and the user want them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget

from inspector.session.session import Change, Session
from inspector.ui.panes.pane import Pane
from inspector.ui.shell.arrangements import Arrangement
from inspector.ui.shell.layouts import LAYOUTS, PANES, START, Layout
from inspector.ui.shell.tiling import Kind, Tiling, build, give_shares, kinds_in, tab_groups

_SPLITTER_CURSORS = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)


@contextmanager
def _laying_out_once(window: QMainWindow) -> Iterator[None]:
    """Qt would lay out the whole window again for each dock that is shown, or that gains a title."""
    layout = window.layout()
    assert layout
    layout.setEnabled(False)
    try:
        yield
    finally:
        layout.setEnabled(True)
    layout.activate()


class _Dock(QDockWidget):
    closing = Signal()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        super().closeEvent(event)


class Docks(QObject):
    """A layout follows its tiling at any size of window, until the user moves, closes or resizes a pane."""

    layout_changed = Signal()
    arranged = Signal()

    def __init__(self, window: QMainWindow, session: Session, arrangements: dict[str, Arrangement]) -> None:
        super().__init__(window)
        self._window, self._session, self._arrangements = window, session, arrangements
        self.layout = START
        self._open: set[Kind] = set()  # in this layout; those that do not apply are hidden all the same
        self._built: Tiling | None = None  # None once the user has changed it
        self._before_maximising: QByteArray | None = None
        self.is_arranging = False
        self._untold: dict[Pane, bool] = {}  # whether each is in view, until the arranging is over
        self.panes = {kind: kind(session) for kind in PANES}
        self.docks = {kind: self._dock(pane) for kind, pane in self.panes.items()}
        window.setDockNestingEnabled(True)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.installEventFilter(self)
        self._no_docks = window.saveState()
        self.arrange()
        session.changed.connect(self._follow)

    def _dock(self, pane: Pane) -> QDockWidget:
        dock = _Dock(pane.title, self._window)
        dock.setObjectName(pane.title)  # stored arrangements know it by this
        dock.setWidget(pane)
        dock.closing.connect(partial(self._note_closed, type(pane)))
        pane.front_asked.connect(partial(self.bring_forward, type(pane)))
        dock.visibilityChanged.connect(partial(self._note_visibility, pane))
        dock.dockLocationChanged.connect(self._note_rearranged)
        dock.topLevelChanged.connect(self._note_rearranged)
        return dock

    @property
    def arrangements(self) -> dict[str, Arrangement]:
        """The layouts that the user has changed."""
        if self._built is not None:
            return {name: each for name, each in self._arrangements.items() if name != self.layout.name}
        known, is_open = (frozenset(kind.title for kind in kinds) for kinds in (self.docks, self._open))
        state = self._before_maximising or self._window.saveState()
        return self._arrangements | {self.layout.name: Arrangement(state, known, is_open)}

    def switch(self, layout: Layout) -> None:
        if layout is not self.layout:
            self._arrangements, self.layout = self.arrangements, layout
            self.arrange()
            if self.panes[layout.large].is_watched:
                self.panes[layout.large].take_the_keyboard()
            self.layout_changed.emit()

    def reset(self) -> None:
        """Give the current layout its tiling again."""
        self._arrangements.pop(self.layout.name, None)
        self.arrange()

    def bring_forward(self, kind: Kind) -> None:
        """Show a pane. One that is the large pane of another layout, and not in this one, switches there."""
        if kind not in self._open:
            homes = [each for each in (*LAYOUTS, START) if each.large is kind]
            if self.layout is START:
                homes += [each for each in LAYOUTS if kind in kinds_in(each.compact)]
            self.switch(next(iter(homes), self.layout))
        dock = self.docks[kind]
        if dock.isHidden():
            self.restore_size()
            with self._arranging():
                if kind not in self._open:
                    self._open.add(kind)
                    self._built = None
                    if kind not in kinds_in(self.layout.compact):
                        self._place(kind)
                dock.show()
        dock.raise_()

    def set_afloat(self, kind: Kind) -> None:
        dock = self.docks[kind]
        dock.raise_()  # Qt keeps a covered tab off the screen, and would float it there
        dock.setFloating(True)

    def maximise(self, kind: Kind) -> None:
        """Give one pane the whole window, until `restore_size`."""
        self.restore_size()
        self._before_maximising = self._window.saveState()
        with self._arranging():
            for other, dock in self.docks.items():
                if other is not kind and not dock.isFloating():
                    dock.hide()

    @property
    def is_maximised(self) -> bool:
        return self._before_maximising is not None

    def restore_size(self) -> None:
        if self._before_maximising is not None:
            with self._arranging():
                self._window.restoreState(self._before_maximising)
            self._before_maximising = None
            self.show_those_that_apply()

    def show_those_that_apply(self) -> None:
        if self.is_maximised:
            return
        wanted = {kind for kind in self._open if kind is self.layout.large or self.panes[kind].applies}
        changing = [kind for kind, dock in self.docks.items() if dock.isHidden() == (kind in wanted)]
        if not changing:
            return
        with self._arranging():
            with _laying_out_once(self._window):
                for kind in changing:
                    self.docks[kind].setVisible(kind in wanted)
            if self._built is not None:
                for tabs in tab_groups(self._built):
                    if set(tabs).intersection(changing) and (
                        first := next(filter(wanted.__contains__, tabs), None)
                    ):
                        self.docks[first].raise_()
                self._give_shares()

    def raise_explaining_panes(self) -> None:
        """Raise the tab of a pane that explains the selection, unless the front one does too."""
        focus = self._session.focus
        explaining = {self.docks[kind]: pane for kind, pane in self.panes.items() if pane.explains(focus)}
        for dock, pane in explaining.items():
            beside = [
                explaining[each] for each in self._window.tabifiedDockWidgets(dock) if each in explaining
            ]
            if dock.isVisible() and not any(each.is_watched for each in (pane, *beside)):
                dock.raise_()

    def _follow(self, changes: Change) -> None:
        if changes & (Change.DOCUMENTS | Change.PROJECT):
            self.show_those_that_apply()
        if changes & Change.FOCUS and not changes & Change.STEP:
            self.raise_explaining_panes()

    def arrange(self) -> None:
        """Arrange the current layout as it was last left, or else by its tiling."""
        tiling, stored = self.layout.tiling(self._window.size()), self._arrangements.get(self.layout.name)
        self._before_maximising, self._built, self._open = None, tiling, set(kinds_in(tiling))
        with self._arranging():
            with _laying_out_once(self._window):
                self._undock_all()
                if stored and self._window.restoreState(stored.state):
                    self._take_over(stored, tiling)
                else:
                    build(self._window, self.docks, tiling)
            self.show_those_that_apply()
            self._give_shares()
        self.raise_explaining_panes()

    def _undock_all(self) -> None:
        """Hide every dock and undo their nesting. With `removeDockWidget`, old tab bars would pile up."""
        for dock in self.docks.values():
            if dock.isFloating():
                dock.setFloating(False)
            dock.hide()
        self._window.restoreState(self._no_docks)

    def _take_over(self, stored: Arrangement, tiling: Tiling) -> None:
        """Note which panes a restored arrangement has open, and add those of later releases."""
        titles = stored.open
        if titles is None:
            titles = frozenset(kind.title for kind, dock in self.docks.items() if not dock.isHidden())
        added = [kind for kind in kinds_in(tiling) if kind.title not in stored.known]
        self._built, self._open = None, {kind for kind in self.docks if kind.title in titles}.union(added)
        for kind in added:
            self._place(kind)

    def _place(self, kind: Kind) -> None:
        """Give a pane a tab beside one that it goes with in any layout."""
        window, dock = self._window, self.docks[kind]
        groups = [
            tabs for each in (self.layout, *LAYOUTS) for tabs in tab_groups(each.compact) if kind in tabs
        ]
        small = [each for each in self.docks if each is not self.layout.large]
        others = (self.docks[each] for tabs in (*groups, small) for each in tabs if each is not kind)
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock, Qt.Orientation.Horizontal)
        if beside := next((each for each in others if not each.isHidden() and not each.isFloating()), None):
            window.tabifyDockWidget(beside, dock)

    def _give_shares(self) -> None:
        if self._built is not None and not self.is_maximised:
            shown = {kind for kind, dock in self.docks.items() if not dock.isHidden()}
            give_shares(self._window, self.docks, self._built, shown)

    @contextmanager
    def _arranging(self) -> Iterator[None]:
        """Tell our own changes from the user's."""
        before, self.is_arranging = self.is_arranging, True
        try:
            yield
            if not before:
                self.arranged.emit()
        finally:
            self.is_arranging = before
            self._tell_panes()

    def _note_visibility(self, pane: Pane, is_visible: bool) -> None:
        self._untold[pane] = is_visible
        self._tell_panes()

    def _tell_panes(self) -> None:
        while self._untold and not self.is_arranging:
            pane, is_visible = self._untold.popitem()
            pane.set_watched(is_visible)

    def _note_rearranged(self) -> None:
        if not self.is_arranging and not self.is_maximised:
            self._built = None

    def _note_closed(self, kind: Kind) -> None:
        if not self.is_arranging:  # restoring a state closes some
            self.restore_size()
            self._open.discard(kind)
            self._note_rearranged()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress and self._window.cursor().shape() in _SPLITTER_CURSORS:
            self._note_rearranged()  # Qt has no signal for a dragged splitter
        elif kind in (QEvent.Type.Resize, QEvent.Type.Show) and self._built and not self.is_maximised:
            if self._built == self.layout.tiling(self._window.size()):
                self._give_shares()
            else:
                self.arrange()
        return False
