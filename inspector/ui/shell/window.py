"""The main window: it puts the panes, the menus and the tool bar together."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMainWindow,
    QMenu,
    QMenuBar,
    QToolButton,
    QWidget,
)

from inspector.assets.document import Document, offering
from inspector.assets.scenes import LoadsFiles
from inspector.session.demos import FIRST_DEMO
from inspector.session.examination_queue import ExaminationQueue
from inspector.session.session import Change, Session
from inspector.support.text import printable
from inspector.ui.panes.findings.pane import FindingsPane
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.scan.pane import ScanPane
from inspector.ui.panes.start import StartPane
from inspector.ui.panes.structure import StructurePane
from inspector.ui.panes.vram.pane import VramPane
from inspector.ui.shell.appearance import ThemeMenu, apply_style_sheet
from inspector.ui.shell.arrangements import read_arrangements, write_arrangements
from inspector.ui.shell.command_palette import CommandPalette
from inspector.ui.shell.compare_menu import CompareMenu
from inspector.ui.shell.dock_titles import DockTitles
from inspector.ui.shell.docks import Docks
from inspector.ui.shell.edit_menu import EditMenu
from inspector.ui.shell.export_menu import ExportMenu
from inspector.ui.shell.file_menu import FileMenu, dropped_paths
from inspector.ui.shell.files import Files
from inspector.ui.shell.help_menu import help_entries
from inspector.ui.shell.layout_bar import LayoutBar
from inspector.ui.shell.layouts import DISC, FRAME, MESH, SCENE, START, VRAM, layout_for_files
from inspector.ui.shell.pane_menu import PaneMenu
from inspector.ui.shell.playback import Playback
from inspector.ui.shell.project_navigation import ProjectNavigation
from inspector.ui.shell.save_menu import SaveMenu
from inspector.ui.shell.status_bar import StatusBar
from inspector.ui.shell.stepping import Stepping
from inspector.ui.widgets.controls import action, ink_icons_again
from inspector.ui.widgets.theme import icon

NAME = "psx-inspector"
P = TypeVar("P", bound=Pane)

_MENUS = ("File", "Edit", "View", "Project", "Debug", "Help")
_GEOMETRY = "window/geometry"
_SCREEN_SHARE = 0.9
_NAMES_IN_TITLE = 3
_LINES_FOR_A_FULL_TOOL_BAR = 85  # a width, in heights of a line
_SMALL_SCREEN = QSize(1366, 768)


class _MenuBar(QMenuBar):
    def event(self, event: QEvent) -> bool:
        """Keep arrows and letters for an open menu, so that they do not trigger shortcuts."""
        is_offered = event.type() == QEvent.Type.ShortcutOverride and self.activeAction() is not None
        if is_offered and not cast(QKeyEvent, event).modifiers() & Qt.KeyboardModifier.AltModifier:
            event.accept()
            return True
        return super().event(event)


class Window(QMainWindow):
    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__()
        self.session, self.settings = session, settings
        room = self.screen().availableSize()
        self.resize((room * _SCREEN_SHARE).expandedTo(_SMALL_SCREEN).boundedTo(room))
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("application"))
        self._themes = ThemeMenu(self, settings)
        self.docks = Docks(self, session, read_arrangements(settings, heir=FRAME.name))
        DockTitles(self, self.docks)
        self.layout_bar = LayoutBar(self, session, self.docks)
        self.edit_menu, self.save_menu = EditMenu(self, session), SaveMenu(self, session)
        self.files = Files(self, session, self.save_menu)
        ProjectNavigation(self, session, self.files, self.docks)
        self.file_menu = FileMenu(self, session, settings, self.files)
        self.exports = ExportMenu(self, session, self.pane(VramPane).preview)
        self.compare_menu = CompareMenu(self, session)
        self.stepping = Stepping(self, session)
        self.playback = Playback(session)
        self._examinations = ExaminationQueue(session)
        self._framing = action(self, "&Frame Selection", self._frame_selection, "Space")
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._update_space_shortcut)
        self._commands = action(
            self, "&Commands...", lambda: CommandPalette(self).show(), "Ctrl+Shift+P", "search"
        )
        self.status_bar = StatusBar(session, self.stepping.label, self.pane(FindingsPane).come_forward)
        self.setStatusBar(self.status_bar)
        self.pane(StartPane).links = self.file_menu.start_links
        self._add_menus()
        self._add_tool_bar()
        apply_style_sheet(self)
        self.files.opened.connect(self._choose_layout)
        self.files.opened.connect(self.edit_menu.offer_a_root)
        self.files.scan_asked.connect(self._start_scan)
        self.pane(ScanPane).opening_asked.connect(self.files.add)
        self.pane(StructurePane).opening_asked.connect(self.files.open_inside)
        session.disc.files_changed.connect(self.docks.show_those_that_apply)
        session.disc.ended.connect(self.docks.show_those_that_apply)
        session.changed.connect(self._follow)
        session.framing_asked.connect(self._frame_selection)
        self._had_files = False
        self._follow(Change.ALL)

    def pane(self, kind: type[P]) -> P:
        return cast(P, self.docks.panes[kind])

    def show_as_saved(self) -> None:
        is_known = self.restoreGeometry(self._saved(_GEOMETRY))
        if not is_known and self.height() >= self.screen().availableSize().height():
            self.setWindowState(Qt.WindowState.WindowMaximized)  # to leave room for its title bar
        self.show()
        self.docks.arrange()

    def welcome(self) -> None:
        """Show the start page, with a demo beside it."""
        with QSignalBlocker(self.files):
            self.files.open([FIRST_DEMO])

    def _saved(self, key: str) -> QByteArray:
        value = self.settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def _add_menus(self) -> None:
        self.setMenuBar(_MenuBar(nativeMenuBar=False))  # macOS's own would fire a pane's keys in every pane
        groups: dict[str, list[list[QAction]]] = {name: [] for name in _MENUS}
        groups["File"] += self.file_menu.groups
        groups["File"] += [[*self.save_menu.entries, self.edit_menu.root_action]]
        groups["Edit"] += [self.edit_menu.entries]
        groups["File"] += [[self.exports.menu.menuAction()], self.compare_menu.entries]
        groups["Edit"] += [[self.stepping.go_to]]
        groups["Debug"] += [self.stepping.actions + self.stepping.more, self.playback.entries]
        groups["View"] += [[self._commands], [self._framing]]
        for pane in self.docks.panes.values():
            for name, actions in pane.menus().items():
                groups[name].append(list(actions))
        groups["File"] += [[action(self, "&Quit", self.close, "Ctrl+Q")]]
        groups["View"] += [[*self.layout_bar.entries, PaneMenu(self, self.docks).menuAction()]]
        groups["View"] += [[self._themes.menuAction()]]
        groups["Help"] += [help_entries(self)]
        for name in _MENUS:
            menu = self.menuBar().addMenu(f"&{name}")
            for group in groups[name]:
                menu.addSeparator()
                menu.addActions(group)
        self._adopt_submenus(self.menuBar())

    def _adopt_submenus(self, menu: QWidget) -> None:
        """Own the menus that have no parent, which would otherwise outlive the window."""
        for entry in menu.actions():
            if isinstance(submenu := entry.menu(), QMenu):
                if submenu.parent() is None:
                    submenu.setParent(self, submenu.windowFlags())
                self._adopt_submenus(submenu)

    def _add_tool_bar(self) -> None:
        bar = self.addToolBar("Tool bar")
        bar.setObjectName("Tool bar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(16, 16))
        bar.addWidget(self.layout_bar)
        bar.addSeparator()
        bar.addActions([self.file_menu.open_action, self.save_menu.save_action])
        bar.addActions([self.edit_menu.undo_action, self.edit_menu.redo_action])
        bar.addSeparator()
        bar.addActions(self.stepping.actions)
        bar.addSeparator()
        bar.addWidget(self.playback)
        self._commands_button = QToolButton()
        self._commands_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._commands_button.setDefaultAction(self._commands)
        bar.addWidget(self._commands_button)

    def _fit_tool_bar(self) -> None:
        is_wide, style = (
            self.width() >= _LINES_FOR_A_FULL_TOOL_BAR * self.fontMetrics().height(),
            Qt.ToolButtonStyle,
        )
        self.layout_bar.show_icons(is_wide)
        self._commands_button.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if is_wide else style.ToolButtonIconOnly
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tool_bar()

    def _follow(self, changes: Change) -> None:
        if changes & Change.DOCUMENTS:
            documents = self.session.workspace.documents
            names = ", ".join(document.name for document in documents[:_NAMES_IN_TITLE])
            if others := documents[_NAMES_IN_TITLE:]:
                names += f" and {len(others)} more"
            if folder := self.session.workspace.folder:
                names = " - ".join(filter(None, (names, printable(folder.name))))
            self.setWindowTitle(f"{names.replace('[*]', '[*][*]')}[*] - {NAME}" if names else f"{NAME}[*]")
            if self._had_files and not documents and self.docks.layout in (FRAME, VRAM, MESH, SCENE):
                self.docks.switch(START)
            self._had_files = bool(documents)
        if self.isWindowModified() != bool(self.session.workspace.edits):  # Qt would set the title again
            self.setWindowModified(not self.isWindowModified())

    def _choose_layout(self, opened: Sequence[Document]) -> None:
        if offering(LoadsFiles, opened):
            self.session.show_a_scene_mesh()
        self.docks.switch(layout_for_files(self.session, opened))
        self.docks.raise_explaining_panes()

    def _start_scan(self, path: Path) -> None:
        self.docks.switch(DISC)
        self.session.disc.scan(path)

    def _frame_selection(self) -> None:
        for pane in self.docks.panes.values():
            pane.frame_selection()

    def _update_space_shortcut(self, _: QWidget | None, focused: QWidget | None) -> None:
        """Turn off the Space shortcut while a button or a combo box, which needs that key, has the focus."""
        is_needed = isinstance(focused, QAbstractButton | QComboBox)
        context = Qt.ShortcutContext
        self._framing.setShortcutContext(context.WidgetShortcut if is_needed else context.WindowShortcut)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            ink_icons_again(self)
            QTimer.singleShot(0, self, self._fit_tool_bar)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.files.open_soon(dropped_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.save_menu.may_drop(self.session.workspace.edits):
            event.ignore()
            return
        self.session.jobs.cancel_all()
        self.settings.setValue(_GEOMETRY, self.saveGeometry())
        write_arrangements(self.settings, self.docks.arrangements)
