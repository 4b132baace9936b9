"""Opening and closing files: by dialog, drop, command line, demo or the recent list."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QMimeData, QObject, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QImageReader, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from inspector.demos import DEMOS, is_demo
from inspector.documents.base import Document
from inspector.documents.registry import FORMATS
from inspector.errors import InspectorError, UnknownFormat
from inspector.files import reading
from inspector.scan.container import is_cue
from inspector.session import Change, Session
from inspector.text import printable
from inspector.ui.dialogs import complain
from inspector.ui.progress import Cancelled, in_background, run_with_progress
from inspector.ui.repair_menu import RepairMenu
from inspector.ui.widgets import action
from inspector.user_drivers import load_drivers
from inspector.watcher import Watcher

_RECENT = "files/recent"
_MOST_RECENT = 10
_MILLISECONDS_BETWEEN_LOOKS = 250
_DISCS = {"Disc image": (".cue", ".bin", ".iso", ".img")}
_LARGEST_LOOSE_ASSET = 16 << 20  # a larger file with a disc's extension is not read whole


def dropped_paths(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


def _filters(kinds: Mapping[str, tuple[str, ...]]) -> list[str]:
    return [f"{title} (*{' *'.join(endings)})" for title, endings in kinds.items()]


def _is_disc(path: Path) -> bool:
    with reading(path):
        is_large = path.stat().st_size > _LARGEST_LOOSE_ASSET
    return is_large and any(path.suffix.lower() in endings for endings in _DISCS.values())


def _may_hold_assets(path: Path) -> bool:
    is_picture = path.suffix.lower()[1:] in (
        each.toStdString() for each in QImageReader.supportedImageFormats()
    )
    return not is_picture and path.is_file() and path.stat().st_size > 0


class FileMenu(QObject):
    opened = Signal()
    scan_asked = Signal(Path)

    def __init__(self, window: QWidget, session: Session, settings: QSettings, layout: RepairMenu) -> None:
        super().__init__(window)
        self._layout = layout
        self._window, self._session, self._settings = window, session, settings
        self.open_action = action(self, "&Open...", self._ask, QKeySequence.StandardKey.Open, "open")
        self.scan_action = action(self, "Sca&n a Disc or Archive...", self._ask_for_scan, "Ctrl+Shift+O")
        self.recent = QMenu("Open &Recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        open_as = QMenu("Open A&s", window)
        for kind in FORMATS:
            open_as.addAction(
                action(self, f"{kind.title[0].upper()}{kind.title[1:]}...", partial(self._ask, kind))
            )
        demos = QMenu("&Demos", window)
        for title, path in DEMOS.items():
            demos.addAction(action(self, title, partial(self._open_alone, path)))
        self._close = action(self, "&Close", self._close_selected, "Ctrl+W")
        self._close_all = action(self, "Close &All", self.close_all, "Ctrl+Shift+W")
        session.closing_asked.connect(self._close_selected)
        self._watcher = Watcher(session.workspace)
        self._looking = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._looking.timeout.connect(self._look_for_changes)
        self._looking.start()
        self.groups = [
            [self.open_action, open_as.menuAction(), self.recent.menuAction(), demos.menuAction()],
            [self.scan_action],
            [self._close, self._close_all],
            [action(self, "Load Dri&vers...", self._ask_for_drivers)],
        ]
        session.changed.connect(self._follow)
        self._follow(Change.ALL)

    def open(
        self, paths: Sequence[Path], kind: type[Document] | None = None, offset: int | None = None
    ) -> None:
        """They join what is open, in one VRAM. `offset` is in the first. An unknown file is scanned."""
        workspace, complaints, opened = self._session.workspace, [], []
        containers = []
        for path in paths:
            try:
                if kind is None and offset is None and _is_disc(path):
                    containers.append(path)
                    continue
                read = in_background(partial(self._read, path, kind, offset if path is paths[0] else None))
                opened.append(run_with_progress(self._window, f"Opening {printable(path.name)}", read))
                self._remember(path)
            except InspectorError as error:
                is_unknown = isinstance(error, UnknownFormat) and kind is None and offset is None
                if is_unknown and _may_hold_assets(path):
                    containers.append(path)
                else:
                    complaints.append(str(error))
            except Cancelled:
                break
        leaving = self._making_way_for(opened)
        with workspace.changing():
            for document in opened:
                workspace.add(document)
            if opened:
                workspace.close(*(each for each in leaving if each in workspace.documents))
        if opened:
            shown = workspace.shown if workspace.shown in opened else opened[-1]
            self._session.select(self._session.links.node(shown, shown.structure.root))
            self.opened.emit()
            self._layout.offer_a_root(opened)
        if containers:
            first, *others = [each for each in containers if is_cue(each)] or containers
            self.scan(first)
            complaints += [
                f"{each}: is of no known format, and one file is scanned at a time" for each in others
            ]
        if complaints:
            complain(self._window, "Not opened", complaints)

    def scan(self, path: Path) -> None:
        self._remember(path)
        self.recent.setEnabled(bool(self._recent_names))
        self.scan_asked.emit(path)

    def _making_way_for(self, opened: Sequence[Document]) -> list[Document]:
        """A demo does for anything, and a model from inside a file for the next such model."""
        workspace = self._session.workspace
        brings_model = any(each.containers and each.has_shape for each in opened)
        return [
            each
            for each in workspace.documents
            if (is_demo(each.path) and not workspace.unsaved_paths)
            or (brings_model and each.containers and each.has_shape)
        ]

    def _read(self, path: Path, kind: type[Document] | None, offset: int | None) -> Document:
        workspace = self._session.workspace
        document = workspace.read(path, kind) if offset is None else workspace.read_inside(path, offset, kind)
        document.prepare()
        return document

    def open_soon(
        self, paths: Sequence[Path], kind: type[Document] | None = None, offset: int | None = None
    ) -> None:
        """After the present event, so that whoever sent it is not kept waiting."""
        QTimer.singleShot(0, self, partial(self.open, paths, kind, offset))

    def close(self, documents: list[Document]) -> bool:
        may_close = self._layout.may_close(documents)
        if may_close:
            paths, workspace = {each.real_path for each in documents}, self._session.workspace
            workspace.close(
                *(each for each in workspace.documents if each.real_path in paths)
            )  # it may have reloaded
        return may_close

    def close_all(self) -> bool:
        return self.close(list(self._session.workspace.documents))

    def _open_alone(self, path: Path) -> None:
        if self.close_all():
            self.open([path])

    def _close_selected(self) -> None:
        workspace = self._session.workspace
        self.close([workspace.opener_of(self._session.focus.document) or workspace.documents[-1]])

    def _look_for_changes(self) -> None:
        """Not while a dialog or a drag holds on to what is open."""
        if not QApplication.activeModalWidget() and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._watcher.look()

    def _ask(self, only: type[Document] | None = None) -> None:
        kinds = {kind.title: kind.extensions for kind in FORMATS if kind.extensions} | {"Setup": (".json",)}
        kinds |= _DISCS
        everything = {"PlayStation assets": tuple(each for group in kinds.values() for each in group)}
        filters = _filters(everything | kinds)
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open", self._folder, ";;".join([*([] if only else filters), "All files (*)"])
        )
        self.open([Path(name) for name in names], only)

    def _ask_for_scan(self) -> None:
        filters = ";;".join(["All files (*)", *_filters(_DISCS)])
        name, _ = QFileDialog.getOpenFileName(self._window, "Scan a Disc or Archive", self._folder, filters)
        if name:
            self.scan(Path(name))

    @property
    def _folder(self) -> str:
        return next((str(Path(name).parent) for name in self._recent_names), "")

    def _ask_for_drivers(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Run a File of Drivers", "", "Python (*.py)")
        try:
            if name:
                self._session.workspace.add_drivers(load_drivers(Path(name)))
        except InspectorError as error:
            complain(self._window, "No drivers were loaded", [str(error)])

    @property
    def _recent_names(self) -> list[str]:
        return cast(list[str], self._settings.value(_RECENT, [], list))

    def _remember(self, path: Path) -> None:
        if not is_demo(path):
            names = dict.fromkeys([str(path.resolve()), *self._recent_names])
            self._settings.setValue(_RECENT, list(names)[:_MOST_RECENT])

    def _list_recent(self) -> None:
        self.recent.clear()
        for name in self._recent_names:
            label = printable(name).replace("&", "&&")
            self.recent.addAction(action(self.recent, label, partial(self.open, [Path(name)])))

    def _follow(self, changes: Change) -> None:
        if changes & Change.DOCUMENTS:
            self.recent.setEnabled(bool(self._recent_names))
            for closing in (self._close, self._close_all):
                closing.setEnabled(bool(self._session.workspace.documents))
