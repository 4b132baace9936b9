"""Opening, watching and closing files for the window, however they were chosen."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QApplication, QWidget

from inspector.assets.document import Document, feature, offering
from inspector.assets.geometry_features import HasGeometry
from inspector.assets.textures import textures_of
from inspector.capture.loaded_vram import NOBODY, LoadedVram
from inspector.capture.model import Model
from inspector.session.demos import is_demo
from inspector.session.first_frame import prepare_first_frame
from inspector.session.projects.settings import folder_named_by
from inspector.session.reloading import Reloader
from inspector.session.session import Session
from inspector.session.timeline import FirstFrame
from inspector.sources.disc.cue_files import is_cue
from inspector.support.errors import InspectorError, UnknownFormat
from inspector.support.files import reading
from inspector.support.text import printable
from inspector.ui.shell.collector import Collector
from inspector.ui.shell.save_menu import SaveMenu
from inspector.ui.widgets.dialogs import complain
from inspector.ui.widgets.jobs import Cancelled, wait_for

DISC_EXTENSIONS = (".cue", ".bin", ".iso", ".img")
_LARGEST_LOOSE_ASSET = 16 << 20  # a larger file with a disc's extension is not read whole
_MILLISECONDS_BETWEEN_LOOKS = 250


def _is_large_disc(path: Path) -> bool:
    with reading(path):
        is_large = path.stat().st_size > _LARGEST_LOOSE_ASSET
    return is_large and path.suffix.lower() in DISC_EXTENSIONS


def _may_hold_assets(path: Path) -> bool:
    is_picture = path.suffix.lower()[1:] in (
        each.toStdString() for each in QImageReader.supportedImageFormats()
    )
    return not is_picture and path.is_file() and path.stat().st_size > 0


class Files(QObject):
    opened = Signal(list)
    folder_opened = Signal()
    used = Signal(Path)
    scan_asked = Signal(Path)

    def __init__(self, window: QWidget, session: Session, saving: SaveMenu) -> None:
        super().__init__(window)
        self._window, self._session, self._saving = window, session, saving
        self._collector = Collector(self, session)
        self._reloader = Reloader(session, self._are_free)
        self._looking = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._looking.timeout.connect(self._look_for_changes)
        self._looking.start()

    def open(
        self, paths: Sequence[Path], kind: type[Document] | None = None, offset: int | None = None
    ) -> None:
        """Open files into the same VRAM as those already open. An unknown file is scanned.

        `offset` is a position in the first file.
        """
        with self._collector.opening():
            self._open(paths, kind, offset)

    def _open(self, paths: Sequence[Path], kind: type[Document] | None, offset: int | None) -> None:
        opened: list[Document] = []
        used: list[Path] = []
        complaints, containers, first_frame = [], [], None
        folders = [each for each in paths if kind is None and offset is None and folder_named_by(each)]
        if folders and not self._open_folder(folders[0]):
            return
        complaints += [f"{each}: one project is open at a time" for each in folders[1:]]
        paths = [each for each in paths if each not in folders]
        for path in paths:
            try:
                if kind is None and offset is None and _is_large_disc(path):
                    containers.append(path)
                    continue
                start, earlier = offset if path is paths[0] else None, opened if path is paths[-1] else None
                read = self._read(path, kind, start, earlier)
                job = self._session.jobs.start(f"open {path}", read)
                document, first_frame = wait_for(self._window, f"Opening {printable(path.name)}", job)
                opened.append(document)
                used.append(path)
            except InspectorError as error:
                is_unknown = isinstance(error, UnknownFormat) and kind is None and offset is None
                if is_unknown and _may_hold_assets(path):
                    containers.append(path)
                else:
                    complaints.append(str(error))
            except Cancelled:
                break
        if opened:
            with self._session.timeline.offering(first_frame):
                self.add(opened)
        for path in used:  # only now, or the start page would list them just before it is left
            self.used.emit(path)
        if containers:
            first, *others = [each for each in containers if is_cue(each)] or containers
            self.scan(first)
            complaints += [
                f"{each}: is of no known format, and one file is scanned at a time" for each in others
            ]
        if complaints:
            complain(self._window, "Not opened", complaints)

    def open_inside(self, path: Path, offset: int) -> None:
        self.open([path], offset=offset)

    def add(self, opened: Sequence[Document]) -> None:
        """Add documents that have been read, in place of those that they replace, and show them."""
        workspace = self._session.workspace
        leaving = self._replaced_by(opened)
        overwritten = [each for each in self._overwritten_by(opened) if each not in leaving]
        with workspace.changing():
            for document in opened:
                workspace.add(document)
            workspace.close(*(each for each in leaving + overwritten if each in workspace.documents))
        shown = next((each for each in opened if each is workspace.shown), opened[-1])
        self._session.select(self._session.links.node(shown, shown.structure.root))
        if (scenes := list(workspace.loading.scenes))[1:] and scenes[-1] in opened:
            under, over = scenes[0].name, scenes[-1].name
            self._session.said.emit(f"{over} was loaded over {under}. Close that to see it alone")
        if overwritten:
            names = ", ".join(each.name for each in overwritten)
            self._session.said.emit(f"Closed {names}, which {shown.name} overlaps in VRAM")
        self.opened.emit(opened)

    def _open_folder(self, path: Path) -> bool:
        if may_open := self.close_all():
            self._session.workspace.open_folder(folder_named_by(path))
            self.used.emit(path)
            self.folder_opened.emit()
        return may_open

    def scan(self, path: Path) -> None:
        self.used.emit(path)
        self.scan_asked.emit(path)

    def _replaced_by(self, opened: Sequence[Document]) -> list[Document]:
        """Return the unedited documents to close for newly opened ones: a demo, and a scan's last model."""
        workspace = self._session.workspace
        brings_model = any(each.containers and feature(HasGeometry, each) for each in opened)
        origins = {path for each in opened for path in each.containers}
        leaving = [
            each
            for each in workspace.documents
            if (is_demo(each.path) and origins.isdisjoint(each.containers or [each.path]))
            or (brings_model and each.containers and feature(HasGeometry, each))
        ]
        models = self._session.models
        in_frame = [each for each in models if each.containers and models[1:]]
        leaving = [each for each in leaving if each not in in_frame and not workspace.edits_lost_with([each])]
        tods = (
            tod
            for model in offering(Model, leaving)
            for tod in workspace.setups.loose_tods(model, workspace.documents)
        )
        return leaving + [each for each in tods if each.containers and each not in leaving]

    def _overwritten_by(self, opened: Sequence[Document]) -> list[Document]:
        """Return the earlier scan hits that a new one would overwrite in VRAM, except those with moves."""
        workspace = self._session.workspace
        hits = [each for each in opened if each.containers]
        if not hits:
            return []
        new = LoadedVram(
            [upload for hit in hits for texture in textures_of(hit) for upload in texture.uploads]
        )
        kept = {key.path for key in workspace.edits} | {each.real_path for each in hits}
        uploads = workspace.loading.vram.uploads

        def is_damaged(document: Document) -> bool:
            _, differs = new.fate_of(each for each in uploads if each.texture.source is document)
            return bool((new.owners[differs] != NOBODY).any())

        earlier = (each for each in workspace.documents if each.containers and each.real_path not in kept)
        return list(filter(is_damaged, earlier))

    def _read(
        self, path: Path, kind: type[Document] | None, offset: int | None, earlier: Sequence[Document] | None
    ) -> Generator[None, None, tuple[Document, FirstFrame | None]]:
        """Read a file. The last of several is given the `earlier` ones, and prepares what they all show."""
        workspace = self._session.workspace
        document = workspace.read(path, kind) if offset is None else workspace.read_inside(path, offset, kind)
        yield None
        document.prepare()
        if earlier is None:
            return document, None
        first_frame = yield from prepare_first_frame(workspace, [*earlier, document], self._session.can_draw)
        return document, first_frame

    def open_soon(self, paths: Sequence[Path]) -> None:
        """Open files after the present event, so that its sender is not kept waiting."""
        QTimer.singleShot(0, self, partial(self.open, paths))

    def close(self, documents: list[Document]) -> bool:
        workspace = self._session.workspace
        places = [workspace.documents.index(each) for each in documents]  # saving replaces documents
        may_close = self._saving.may_close(documents)
        if may_close:
            workspace.close(*(workspace.documents[place] for place in places))
            self._collector.collect_soon()
        return may_close

    def close_all(self) -> bool:
        workspace = self._session.workspace
        if may_close := self._saving.may_drop(workspace.edits):
            workspace.close_all()
            self._collector.collect_soon()
        return may_close

    def _are_free(self) -> bool:
        """Return whether no dialog, job or drag is using the documents."""
        is_in_use = QApplication.activeModalWidget() or self._session.jobs.is_waited_for
        return not is_in_use and QApplication.mouseButtons() == Qt.MouseButton.NoButton

    def _look_for_changes(self) -> None:
        if self._are_free():
            self._reloader.look()
            self._session.project.look()
