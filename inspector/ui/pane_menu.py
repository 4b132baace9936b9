"""Getting from pane to pane without the mouse."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from inspector.ui.docks import Docks
from inspector.ui.pane import Pane
from inspector.ui.widgets import action


class PaneMenu(QMenu):
    def __init__(self, window: QWidget, docks: Docks) -> None:
        super().__init__("&Panes", window)
        self._window, self._docks = window, docks
        self.addAction(action(self, "Next Pane", partial(self._go_on, 1), "F6"))
        self.addAction(action(self, "Previous Pane", partial(self._go_on, -1), "Shift+F6"))
        self.addAction(action(self, "Close This Pane", self._close))
        self.addSeparator()
        for kind, pane in docks.panes.items():
            self.addAction(entry := action(self, f"&{pane.title}", pane.come_forward))
            own = docks.docks[kind].toggleViewAction()
            own.enabledChanged.connect(entry.setEnabled)
            entry.setEnabled(own.isEnabled())
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._move_the_mark)

    def _pane_of(self, widget: QWidget | None) -> Pane | None:
        return next(
            (each for each in self._docks.panes.values() if widget and each.isAncestorOf(widget)), None
        )

    def _move_the_mark(self, old: QWidget | None, new: QWidget | None) -> None:
        for pane in filter(None, {self._pane_of(old)} ^ {self._pane_of(new)}):
            pane.update()

    def _go_on(self, direction: int) -> None:
        """Covered tabs count, but not panes that are closed or have nothing to show."""
        here, panes = self._pane_of(self._window.focusWidget()), list(self._docks.panes.values())[::direction]
        start = panes.index(here) + 1 if here else 0
        for pane in panes[start:] + panes[:start]:
            if self._docks.docks[type(pane)].isVisible() and not pane.why_empty():
                pane.come_forward()
                return

    def _close(self) -> None:
        if pane := self._pane_of(self._window.focusWidget()):
            self._docks.docks[type(pane)].close()
