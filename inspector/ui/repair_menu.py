"""What decides the layout of VRAM: frame buffers, the asset root, and the user's moves and their saving."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from inspector.documents.base import Document
from inspector.documents.scene import SceneDocument
from inspector.errors import InspectorError
from inspector.files import write_whole
from inspector.repair.packing import pack
from inspector.repair.saving import saved_bytes
from inspector.session import Change, Session
from inspector.text import CONTROL
from inspector.ui.dialogs import ask, complain, save_as
from inspector.ui.progress import Cancelled, run_with_progress
from inspector.ui.widgets import action
from inspector.vram.profiles import PROFILES

_SCENE_KINDS = {".txt": "Manifest (*.txt)", ".scenebin": "SCENEBIN (*.scenebin *.scn)"}
_OVERWRITE, _COPIES, _SAVE, _DISCARD = "Overwrite", "Save Copies...", "Save...", "Discard"


class RepairMenu(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._workspace = window, session, session.workspace
        workspace = session.workspace
        self._undo = action(self, "&Undo Move", partial(workspace.undo_or_redo, -1), "Ctrl+Z")
        self._redo = action(self, "&Redo Move", partial(workspace.undo_or_redo, 1), "Ctrl+Shift+Z; Ctrl+Y")
        self._pack = action(self, "Auto-&Pack", self._auto_pack, "Ctrl+P")
        self._save = action(self, "&Save Moves...", self._save_moves, "Ctrl+S")
        self._save_scene = action(self, "Save Sc&ene As...", lambda: self._save_one(self._scene))
        self._root = action(self, "Asset Roo&t...", self._ask_for_root)
        profiles = QMenu("Frame &Buffers", window)
        self._profiles = QActionGroup(self)
        self._profiles.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for profile in (None, *PROFILES.values()):
            title = profile.title if profile else "Whichever Suits the Files"
            entry = self._profiles.addAction(action(self, title, partial(workspace.choose_profile, profile)))
            entry.setCheckable(True)
        profiles.addActions(self._profiles.actions())
        self.menus = {
            "File": [self._save, self._save_scene, self._root],
            "Edit": [self._undo, self._redo, self._pack, profiles.menuAction()],
        }
        session.changed.connect(self._follow)
        self._follow(Change.ALL)

    def _follow(self, changes: Change) -> None:
        if changes & Change.DOCUMENTS:
            workspace = self._workspace
            self._undo.setEnabled(workspace.history.can_go(-1))
            self._redo.setEnabled(workspace.history.can_go(1))
            self._pack.setEnabled(any(texture.is_movable for texture in workspace.loading.textures))
            self._save.setEnabled(bool(workspace.moves))
            for entry in (self._save_scene, self._root):
                entry.setEnabled(bool(workspace.loading.scenes))
            for entry, profile in zip(self._profiles.actions(), (None, *PROFILES.values()), strict=True):
                entry.setChecked(profile == workspace.chosen_profile)

    def _auto_pack(self) -> None:
        workspace = self._workspace
        work = pack(workspace.loading.vram.uploads, workspace.profile(drawing=True))
        try:
            moves = run_with_progress(self._window, "Looking for a layout without faults", work)
        except InspectorError as error:
            complain(self._window, "Auto-Pack", [str(error)])
        except Cancelled:
            return
        else:
            names = [each.label for each in workspace.loading.vram.uploads if each.key in moves]
            workspace.move(moves)
            said = f"{CONTROL}+Z undoes these moves: {', '.join(names)}"
            self._session.said.emit(said if moves else "Everything is well placed already.")

    def offer_a_root(self, opened: list[Document]) -> None:
        """If no name in a scene leads to a file."""
        for document, loaded in self._workspace.loading.scenes.items():
            if document in opened and loaded.missing and not loaded.found:
                text = f"None of the files that {document.name} names was found. Which folder holds them?"
                if ask(self._window, "Asset Root", text, "Choose Folder..."):
                    self._ask_for_root()
                return

    def _ask_for_root(self) -> None:
        start = str(self._workspace.asset_root or self._scene.path.parent)
        if name := QFileDialog.getExistingDirectory(
            self._window, "The Asset Root, or toc.json's Folder", start
        ):
            self._workspace.set_asset_root(Path(name))

    @property
    def _scene(self) -> Document:
        chosen = self._session.focus.document
        return chosen if isinstance(chosen, SceneDocument) else list(self._workspace.loading.scenes)[-1]

    def may_close(self, documents: list[Document]) -> bool:
        """It asks first if any of them has moves that are not saved."""
        workspace = self._workspace
        unsaved = [
            each for each in self._moved(workspace.unsaved_paths) if workspace.opener_of(each) in documents
        ]
        if not unsaved:
            return True
        text = f"Textures were moved in {', '.join(each.name for each in unsaved[:5])}, and not saved."
        answer = ask(self._window, "Unsaved Moves", text, _SAVE, _DISCARD)
        return answer == _DISCARD or (answer == _SAVE and self._save_all(unsaved))

    def _moved(self, paths: set[Path]) -> list[Document]:
        documents = {each.real_path: each for each in self._workspace.stored.all_documents}
        return [document for path, document in documents.items() if path in paths]

    def _save_moves(self) -> None:
        self._save_all(self._moved({key.path for key in self._workspace.moves}))

    def _save_all(self, documents: list[Document]) -> bool:
        if len(documents) == 1:
            return self._save_one(documents[0])
        text = f"Textures were moved in {len(documents)} files. Only their coordinates will change."
        answer = ask(self._window, "Save Moves", text, _COPIES, _OVERWRITE)
        folder = QFileDialog.getExistingDirectory(self._window, "Save Copies In") if answer == _COPIES else ""
        if answer != _OVERWRITE and not folder:
            return False
        targets = [Path(folder, each.suggested_path.name) if folder else each.path for each in documents]
        try:
            for place, target in enumerate(targets if folder else ()):
                if target.exists() or target in targets[:place]:
                    raise InspectorError(f"{target}: that name is taken, so nothing was saved")
            for document, target in zip(documents, targets, strict=True):
                self._write(document, target)
        except InspectorError as error:
            complain(self._window, "Not saved", [str(error)])
            return False
        return True

    def _save_one(self, document: Document) -> bool:
        """The dialog asks before it replaces a file."""
        kinds = sorted(_SCENE_KINDS.values(), key=lambda kind: document.path.suffix.lower() not in kind)
        offered = ";;".join(kinds) if isinstance(document, SceneDocument) else "TIM (*.tim)"
        return save_as(
            self._window,
            f"Save {document.name}",
            document.suggested_path,
            offered,
            partial(self._write, document),
        )

    def _write(self, document: Document, path: Path) -> None:
        workspace = self._workspace
        own = {key: position for key, position in workspace.moves.items() if key.path == document.real_path}
        others = [each for each in workspace.inputs if each.resolve() != document.real_path]
        write_whole(path, saved_bytes(document, own, path.suffix), others)
        workspace.mark_saved(own)
        self._session.said.emit(f"Saved {path}")
