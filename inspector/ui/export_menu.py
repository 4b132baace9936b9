"""File > Export: the model, a texture, and the picture and VRAM as they are at this step."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from inspector.demos import is_demo
from inspector.documents.base import Document
from inspector.export.losses import texture_faults
from inspector.export.model import export_model
from inspector.export.texture import palettes_of, texture_png
from inspector.files import write_whole
from inspector.pictures import png_bytes
from inspector.session import Change, Session
from inspector.text import printable
from inspector.ui.dialogs import complain, save_as
from inspector.ui.progress import Cancelled, in_background, run_with_progress, stepped_in_background
from inspector.ui.widgets import action
from inspector.vram.annotated import annotated_map
from inspector.vram.loaded import LoadedVram
from inspector.vram.textures import Texture

_KINDS = {".glb": "Binary glTF (*.glb)", ".png": "PNG (*.png)"}
_LONGEST_STEM = 80  # room for the longest name of a hit, with its offset


def _stem(document: Document) -> str:
    """Safe on any system."""
    return re.sub(r"[^\w-]+", "_", Path(document.name).stem)[:_LONGEST_STEM].strip("_-") or document.format


class ExportMenu(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._folder: Path | None = None  # of the last export
        self._model = action(self, "&Model as glTF...", self._export_model, "Ctrl+E")
        self._texture = action(self, "&Texture as PNG...", self._export_texture, "Ctrl+Shift+T")
        self._frame = action(self, "&Frame as PNG...", self._export_frame, "Ctrl+Shift+E")
        self._map = action(self, "&VRAM Map as PNG...", self._export_map)
        self.menu = QMenu("E&xport", window)
        self.menu.addActions([self._model, self._texture, self._frame, self._map])
        session.changed.connect(self._follow)
        self._follow(Change.ALL)

    def _follow(self, changes: Change) -> None:
        if changes & (Change.DOCUMENTS | Change.FRAME | Change.FOCUS):
            session = self._session
            self._model.setEnabled(session.model is not None)
            self._texture.setEnabled(self._chosen_texture is not None)
            self._frame.setEnabled(session.drawing is not None)
            self._map.setEnabled(bool(session.drawing or session.workspace.loading.vram.uploads))

    @property
    def _chosen_texture(self) -> Texture | None:
        """The selected one, or the only one."""
        upload = self._session.focus.upload
        textures = [upload.texture] if upload else self._session.workspace.loading.textures
        if len(textures) == 1 and textures[0].pixels and textures[0].pixels.rect.area:
            return textures[0]
        return None

    def _export_model(self) -> None:
        model, cells = self._session.model, self._session.workspace.loading.vram.cells
        assert model
        faults = texture_faults(model, self._session.workspace.findings())
        lost: list[str] = []

        def make() -> bytes:
            work = stepped_in_background(export_model(model, cells))
            exported = run_with_progress(self._window, f"Exporting {model.name}", work)
            lost.extend(f"Not carried over: {what}" for what in exported.lost)
            return exported.data

        if self._export("Export Model", model, ".glb", make) and (faults or lost):
            remarks = (f"\N{BULLET} {remark}" for remark in faults + lost)
            complain(self._window, "Export Model", [f"{model.name} was exported, but:", *remarks])

    def _export_texture(self) -> None:
        texture = self._chosen_texture
        assert texture
        source, count, palette = texture.source, len(palettes_of(texture)), 0
        names = [each.name for each in source.textures]
        ending = f"-image-{names.index(texture.name)}" if len(names) > 1 and texture.name in names else ""
        if count > 1:
            question = f"This texture has {count} palettes. Which one, from 0 to {count - 1}?"
            palette, is_chosen = QInputDialog.getInt(
                self._window, "Export Texture", question, 0, 0, count - 1
            )
            if not is_chosen:
                return
            ending += f"-palette-{palette}"
        self._export("Export Texture", source, f"{ending}.png", partial(texture_png, texture, palette))

    def _export_frame(self) -> None:
        moment, shown = self._session.moment, self._session.workspace.shown
        drawing = moment.drawing
        assert drawing and shown
        picture = Image.fromarray(drawing.rgba(moment.vram)).convert("RGB")
        self._export("Export Frame", shown, f"-frame-{drawing.number}.png", partial(png_bytes, picture))

    def _export_map(self) -> None:
        session, workspace = self._session, self._session.workspace
        moment, profile, findings = session.moment, session.profile, session.findings
        vram = LoadedVram(moment.loaded.uploads, moment.loaded.models)
        vram.cells = moment.vram  # with what has been drawn

        def make() -> bytes:
            work = in_background(lambda: png_bytes(annotated_map(vram, profile, findings)))
            return run_with_progress(self._window, "Drawing the VRAM map", work)

        self._export("Export VRAM Map", workspace.shown or workspace.documents[0], "-vram.png", make)

    def _export(self, title: str, source: Document, ending: str, make: Callable[[], bytes]) -> bool:
        """Ask where, and write what `make` gives. The name offered is the source's, with `ending`."""
        self._session.pause()
        folder = self._folder or (Path.home() if is_demo(source.path) else source.path.parent)
        suggestion = folder / f"{_stem(source)}{ending}"

        def write(path: Path) -> None:
            write_whole(path, make(), self._session.workspace.inputs)
            self._folder = path.parent
            self._session.said.emit(f"Exported {printable(str(path))}")

        with suppress(Cancelled):
            return save_as(self._window, title, suggestion, _KINDS[suggestion.suffix], write)
        return False
