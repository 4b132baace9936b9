"""How each open model is viewed, and the setup files that say so."""

import os
from pathlib import Path

from formats.layout import FormatError
from inspector.documents.hmd import HmdDocument
from inspector.documents.registry import read_document
from inspector.errors import InspectorError
from inspector.files import read_file
from inspector.libhmd.setup import Setup
from inspector.setups.file import read_setup, write_setup


class Setups:
    def __init__(self) -> None:
        self.chosen: dict[Path, Setup] = {}  # by the model's real path
        self.files: dict[Path, tuple[Path, bytes]] = {}  # likewise

    def of(self, model: HmdDocument | None) -> Setup:
        return (self.chosen.get(model.real_path) or model.default_setup) if model else Setup()

    def open(self, path: Path, data: bytes) -> HmdDocument:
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
        self.chosen[model.real_path], self.files[model.real_path] = setup, (path, data)
        return model

    def forget(self, model: Path) -> None:
        self.chosen.pop(model, None)
        self.files.pop(model, None)

    def file_bytes(self, model: HmdDocument, path: Path) -> bytes:
        """It names the model by a relative path, so that the two can be moved together."""
        target, folder = model.real_path, path.resolve().parent
        name = Path(os.path.relpath(target, folder)) if target.anchor == folder.anchor else target
        return write_setup(name.as_posix(), self.of(model))
