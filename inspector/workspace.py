"""What is open, and the one VRAM that it shares. The window and the command line both work through this."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from psygnal import Signal

from formats.hmd.type_word import TypeWord
from formats.layout import FormatError
from gpu.vram import Rect
from inspector.checks.catalogue import SEVERITIES
from inspector.checks.engine import engine_findings
from inspector.checks.layout import layout_findings
from inspector.documents.base import Document
from inspector.documents.hmd import HmdDocument
from inspector.documents.registry import read_document
from inspector.documents.scene import SceneDocument
from inspector.errors import InspectorError
from inspector.files import read_file, write_whole
from inspector.findings import Finding
from inspector.libhmd.setup import Setup
from inspector.madnight.loader import LoadedScene, Pool, load_scene
from inspector.setup_file import looks_like_setup, read_setup, write_setup
from inspector.vram.loaded import LoadedVram
from inspector.vram.profiles import MADNIGHT, NO_PROFILE, Area, Profile
from inspector.vram.textures import Texture

if TYPE_CHECKING:
    from inspector.libhmd.sorter import UserDrivers


class Loading:
    """The result of loading some documents in order. It is made again whenever they change."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(documents)
        self.pool: Pool = {}
        self.scenes: dict[Document, LoadedScene] = {
            each: load_scene(each, self.pool) for each in self.documents if isinstance(each, SceneDocument)
        }
        self.textures_of: dict[Document, list[Texture]] = {
            each: list(self.scenes[each].textures if each in self.scenes else each.textures)
            for each in self.documents
        }
        self.textures = [texture for textures in self.textures_of.values() for texture in textures]
        self.vram = LoadedVram([upload for texture in self.textures for upload in texture.uploads])

    @cached_property
    def all_documents(self) -> list[Document]:
        """Those that were opened, and those that their scenes read."""
        return [
            *self.documents,
            *(asset for scene in self.scenes.values() for asset in scene.assets.values()),
        ]

    def findings(self, profile: Profile) -> list[Finding]:
        findings = [
            *(finding for document in self.documents for finding in document.findings),
            *(finding for scene in self.scenes.values() for finding in scene.findings),
            *layout_findings(self.vram.uploads, profile),
            *engine_findings(self.vram.uploads),
        ]
        return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


class Workspace:
    changed = Signal()  # what is open, or where it lies in VRAM
    setup_changed = Signal()

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self.documents: list[Document] = []
        self.model: HmdDocument | None = None  # the one whose frame is drawn
        self.drivers: UserDrivers = {}
        self._setups: dict[Path, Setup] = {}
        self._setup_paths: list[Path] = []
        self._loading: Loading | None = None
        for path in paths:
            self.open(path)

    def open(self, path: Path) -> Document:
        """A file that is already open is read again. A setup file opens its model."""
        data = read_file(path)
        if looks_like_setup(data) or path.suffix.lower() == ".json":
            return self._open_setup(path, data)
        return self.add(read_document(path, data))

    def _open_setup(self, path: Path, data: bytes) -> Document:
        try:
            name, setup = read_setup(data)
        except FormatError as error:
            raise InspectorError(f"{path}: not a usable setup file: {error}") from None
        try:
            model = read_document(path.parent / name, read_file(path.parent / name))
        except InspectorError as error:
            raise InspectorError(f"{path}: its model {error}") from None
        if not isinstance(model, HmdDocument):
            raise InspectorError(f"{path}: its model {model.path} is a {model.title}, not an HMD")
        self._setups[model.real_path] = setup
        self._setup_paths.append(path)
        return self.add(model)

    def add(self, document: Document) -> Document:
        paths = [each.real_path for each in self.documents]
        place = paths.index(document.real_path) if document.real_path in paths else len(paths)
        self.documents[place : place + 1] = [document]
        self._settle(document if isinstance(document, HmdDocument) else self.model)
        return document

    def close(self, *documents: Document) -> None:
        for document in documents:
            self.documents.remove(document)
            self._setups.pop(document.real_path, None)
        self._settle(self.model)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Announce many changes as one."""
        with self.changed.paused(lambda *_: ()):
            yield

    def opener_of(self, document: Document | None) -> Document | None:
        """Itself if it was opened, or else the scene that loads it."""
        scenes = (
            scene for scene, loaded in self.loading.scenes.items() if document in loaded.assets.values()
        )
        return document if document in self.documents else next(scenes, None)

    def add_drivers(self, drivers: "UserDrivers") -> None:
        self.drivers = {**self.drivers, **drivers}
        self.changed.emit()

    def show_model(self, model: HmdDocument) -> None:
        if model is not self.model:
            self._settle(model)

    def _settle(self, model: HmdDocument | None) -> None:
        models = [each for each in self.documents if isinstance(each, HmdDocument)]
        self.model = model if model in models else next(reversed(models), None)
        self._loading = None
        self.changed.emit()

    @property
    def loading(self) -> Loading:
        if self._loading is None:
            self._loading = Loading(self.documents)
        return self._loading

    @property
    def inputs(self) -> list[Path]:
        return [*self._setup_paths, *(document.path for document in self.loading.all_documents)]

    @property
    def setup(self) -> Setup:
        if self.model is None:
            return Setup()
        return self._setups.get(self.model.real_path) or self.model.default_setup

    def set_setup(self, setup: Setup) -> None:
        if self.model and setup != self.setup:
            self._setups[self.model.real_path] = setup
            self.setup_changed.emit()

    def save_setup(self, path: Path) -> None:
        """It names the model by a relative path, so that the two can be moved together."""
        assert self.model
        model, folder = self.model.real_path, path.resolve().parent
        name = Path(os.path.relpath(model, folder)) if model.anchor == folder.anchor else model
        assets = [document.path for document in self.loading.all_documents]
        write_whole(path, write_setup(name.as_posix(), self.setup), assets)

    def profile(self, drawing: bool = False) -> Profile:
        """A scene implies its engine's frame buffers. While a model is drawn, its screen is one."""
        if self.loading.scenes:
            return MADNIGHT
        if self.model and (drawing or self.model.real_path in self._setups):
            return Profile("The model's screen", (Area("the screen", Rect(0, 0, *self.setup.screen)),))
        return NO_PROFILE

    def findings(self, drawing: bool = False) -> list[Finding]:
        return [each for each in self.loading.findings(self.profile(drawing)) if not self._has_driver(each)]

    def _has_driver(self, finding: Finding) -> bool:
        document = finding.place.document if finding.place else None
        if finding.code != "unknown-type" or not isinstance(document, HmdDocument):
            return False
        return TypeWord(document.hmd.word_at(finding.offset or 0)).driver in self.drivers
