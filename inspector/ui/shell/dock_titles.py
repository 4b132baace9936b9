"""Give each pane one title: its tab or, if it has no tab, a title bar."""

from functools import partial
from typing import cast

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QMenu, QTabBar, QWidget

from inspector.ui.shell.docks import Docks
from inspector.ui.widgets.controls import action


def _no_title(dock: QDockWidget) -> QWidget:
    """Return a widget that asks for no room."""
    title = QWidget(dock)
    QHBoxLayout(title).setContentsMargins(0, 0, 0, 0)
    return title


class DockTitles(QObject):
    """A tab does the work of the title bar: it is dragged to move its pane, and has a menu."""

    def __init__(self, window: QMainWindow, docks: Docks) -> None:
        super().__init__(window)
        self._window, self._docks = window, docks
        self._kinds = {kind.title: kind for kind in docks.docks}
        self._soon = QTimer(self, singleShot=True, interval=0)  # not while Qt is moving a dock
        self._soon.timeout.connect(self._update)
        window.setDockOptions(window.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        window.installEventFilter(self)
        docks.arranged.connect(self._update)
        for dock in docks.docks.values():
            dock.setTitleBarWidget(_no_title(dock))  # most have a tab, and a change costs a layout once shown
            for signal in (dock.topLevelChanged, dock.dockLocationChanged, dock.visibilityChanged):
                signal.connect(lambda: self._soon.start())
        self._update()

    def _update(self) -> None:
        for dock in (each for each in self._docks.docks.values() if not each.isHidden()):
            has_tab, title = self._has_tab(dock), dock.titleBarWidget()
            if has_tab and title is None:
                dock.setTitleBarWidget(_no_title(dock))
            elif title is not None and not has_tab:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                title.deleteLater()

    def _has_tab(self, dock: QDockWidget) -> bool:
        return any(not each.isHidden() for each in self._window.tabifiedDockWidgets(dock))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ChildPolished:  # Qt makes the tab bars as it needs them
            bar = cast(QChildEvent, event).child()
            if isinstance(bar, QTabBar) and bar.contextMenuPolicy() != Qt.ContextMenuPolicy.CustomContextMenu:
                bar.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                bar.setElideMode(Qt.TextElideMode.ElideNone)  # tabs that do not fit scroll instead
                bar.customContextMenuRequested.connect(partial(self._show_menu, bar))
        return False

    def _show_menu(self, bar: QTabBar, point: QPoint) -> None:
        if kind := self._kinds.get(bar.tabText(bar.tabAt(point))):
            dock, menu = self._docks.docks[kind], QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(action(menu, "Ma&ximise", partial(self._docks.maximise, kind)))
            menu.addAction(action(menu, "&Float", partial(self._docks.set_afloat, kind)))
            menu.addAction(action(menu, "&Close", dock.close))
            menu.popup(bar.mapToGlobal(point))
