"""Open, close and edit documents, for both the window and the command line."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path

from inspector.assets.document import Document, feature, offering
from inspector.assets.findings import Finding
from inspector.assets.geometry_features import HasGeometry
from inspector.assets.moves import Moves
from inspector.assets.profiles import Profile
from inspector.assets.setup import Setup
from inspector.assets.textures import HasWholeVram, Place
from inspector.capture.model import Animates, Model
from inspector.capture.source import HasFrames, UserDrivers
from inspector.session import reading
from inspector.session.contents import Contents
from inspector.session.edit_targets import belongs_to, stored_values
from inspector.session.editing.edits import AREAS, Changes, EditKey, Edits, ProjectKey, RepairKey, SetupKey
from inspector.session.lazy_signal import LazySignal
from inspector.session.projects.settings import Project, absolute
from inspector.session.setups import name_of
from inspector.support.errors import InspectorError

Successors = Mapping[Document, Document]


def is_viewable(document: Document) -> bool:
    return bool(feature(HasGeometry, document) or feature(HasFrames, document))


def _is_model_or_motion(document: Document) -> bool:
    return bool(feature(Model, document) or feature(Animates, document))


class Workspace(Contents):
    def __init__(self, paths: Iterable[Path] = (), project: Project | None = None) -> None:
        """Open some files. Without a `project`, the project file nearest to the first one applies."""
        super().__init__(project)
        self.changed = LazySignal()  # what is open, or where it lies in VRAM
        self.setup_changed = LazySignal()
        self._preview_action = ""
        for path in paths:
            self.open(path)

    def open(self, path: Path, kind: type[Document] | None = None) -> Document:
        """Open a file and return its document. A file that is already open is read again."""
        return self.add(self.read(path, kind))

    def read(self, path: Path, kind: type[Document] | None = None) -> Document:
        """Read a file's document without adding it, on any thread. A setup file gives its model."""
        return reading.read(path, self.setups, kind)

    def read_inside(self, container: Path, offset: int, kind: type[Document] | None = None) -> Document:
        from inspector.session.reading_inside import read_inside  # imports the readers of all models

        return read_inside(container, offset, kind)

    def add(self, document: Document, chains: bool = True) -> Document:
        """Add a document, in place of any of its file. With `chains`, a TOD joins the TMD before it."""
        paths = [each.real_path for each in self.documents]
        place = paths.index(document.real_path) if document.real_path in paths else len(paths)
        self.documents[place : place + 1] = [document]
        if not chains:
            self.setups.settle([document])
        elif feature(Animates, document):
            self._chain(document)
        if is_viewable(document) or place == 0 or place < len(paths):
            self._after_documents_changed(document if self._takes_view(document) else self.shown)
        else:  # neither the view nor the project file can have changed, and a set may have a thousand TIMs
            self._load_again()
        return document

    def trial_with(self, opened: Iterable[Document]) -> "Workspace":
        """Return a separate workspace of the models and TODs that would be open, for a job to work on.

        It shows nothing unless one of them is among `opened`.
        """
        trial = Workspace(project=self.project)
        trial.setups, trial.drivers = self.setups.copy(), self.drivers
        trial.documents = list(filter(_is_model_or_motion, self.documents))
        for document in filter(_is_model_or_motion, opened):
            trial.add(document)
        return trial

    def _takes_view(self, document: Document) -> bool:
        """Return whether a newly opened document is shown. Beside a model, a save state supplies VRAM."""
        return is_viewable(document) and not (self.model and feature(HasWholeVram, document))

    def _chain(self, tod: Document) -> None:
        """Let a newly opened TOD play last on its model, also if the user has edited that model's chain."""
        self.setups.unsettle(tod)
        for model in offering(Model, self.documents):
            key, name = SetupKey(model.real_path, "tod"), name_of(tod)
            chain = self.edits.setup_fields(key.path).get(key.field, (name,))
            if name not in chain and tod in self.setups.loose_tods(model, self.documents):
                changes: Changes = {key: (*chain, name)}
                self.history.push(self.edits.updated(changes, stored_values(self, changes)), "Add TOD")

    def edits_lost_with(self, documents: Collection[Document]) -> list[EditKey]:
        """Return the keys of the unsaved edits that closing these documents would drop."""
        return list(filter(belongs_to(self, documents), self.edits))

    def close(self, *documents: Document) -> None:
        if documents:
            self._preview = None
            self.history.forget(belongs_to(self, documents))
        for document in documents:
            self.documents.remove(document)
            self.setups.forget(document.real_path)
            self.dumps_before.discard(document.real_path)
        self._unreadable = [
            each for each in self._unreadable if each.place and each.place.document in self.documents
        ]
        self._after_documents_changed(self.shown)

    def replace(self, old: Document, new: Document) -> None:
        """Put `new` at the place of `old` in the load order, and close `old`."""
        self.documents.insert(self.documents.index(old), new)
        self.history.forget(lambda key: key.path == old.real_path)
        self.documents.remove(old)
        if old.real_path in self.dumps_before:
            self.dumps_before ^= {old.real_path, new.real_path}
        self._after_documents_changed(self.shown)

    def reload(self, successors: Successors | None = None) -> None:
        """Read everything again. A file that cannot be read now stays as it was, with a finding.

        A document's successor, read a moment ago, is used if the file has not changed since.
        """
        with self.saving((), successors):
            pass

    @contextmanager
    def saving(self, saved: Collection[EditKey], successors: Successors | None = None) -> Iterator[None]:
        """Wrap the writing of some edits, and then read all the files again.

        Those edits, and any others that the files turn out to hold, stop being unsaved edits.
        """
        if saved:
            self.keep_preview()
        before = stored_values(self, self.edits)
        with self.changing():
            yield
            self._read_all_again(successors or {})
            edits, after = self.edits, stored_values(self, self.edits)
            changed = (key for key in edits if key in before and before[key] != after.get(key))
            held = [key for key in changed if key in saved or edits[key] == after.get(key)]
            self.history.rebase({key: before[key] for key in held}, {key: edits[key] for key in held})
            self.history.forget(lambda key: key in saved and key not in held)
            self._place_again()

    def _read_all_again(self, successors: Successors) -> None:
        self._unreadable = []
        for place, document in enumerate(self.documents):
            original = self.repairs.unrepaired(document)
            try:
                self.documents[place] = reading.read_again(successors.get(original, original), self.setups)
            except InspectorError as error:
                message = f"{error}. Its last readable state is shown"
                self._unreadable.append(
                    Finding("file-unreadable", message, (document.asset,), Place(document))
                )
        for mesh in self.scene_meshes if self.setups.files else ():
            if mesh.real_path in self.setups.files:
                with suppress(InspectorError):  # its last readable setup stays
                    reading.read_again(mesh, self.setups)
        self._after_documents_changed(self.shown)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Emit `changed` only once for all the changes made inside this context."""
        with self.changed.merged():
            yield

    def add_drivers(self, drivers: UserDrivers) -> None:
        self.drivers = {**self.drivers, **drivers}
        self.changed.emit()

    def show(self, document: Document) -> None:
        if document is not self.shown:
            self.shown = document
            self.changed.emit()

    def open_folder(self, folder: Path | None) -> None:
        self.folder = folder and absolute(folder)
        self._after_documents_changed(self.shown)

    def close_all(self) -> None:
        """Close every file and the folder, and drop every edit."""
        self.folder = None
        self.history.forget(lambda key: True)
        self.close(*self.documents)

    def set_asset_root(self, root: Path | None) -> None:
        self._chosen_root = root
        self._after_documents_changed(self.shown)

    def set_dump_before(self, scene: Document, dumps: bool) -> None:
        (self.dumps_before.add if dumps else self.dumps_before.discard)(scene.real_path)
        self._after_documents_changed(self.shown)

    def edit(
        self,
        action: str,
        changes: Changes,
        is_final: bool = True,
        merges: bool = False,
        dropped: Collection[EditKey] = (),
    ) -> None:
        """Change some values and drop others, as one step to undo. Those of a preview are not final."""
        kept = self.history.edits.where(lambda key: key not in dropped) if dropped else self.history.edits
        before, edits = self.edits, kept.updated(changes, stored_values(self, changes))
        self._preview, self._preview_action = None if is_final else edits, action
        if is_final:
            self.history.push(edits, action, merges)
        self._emit_edit_changes(before)

    def move(self, moves: Moves, is_final: bool = True) -> None:
        self.edit("Move", dict(moves.items()), is_final)

    def keep_preview(self) -> None:
        if self._preview is not None:
            self.history.push(self._preview, self._preview_action)
            self.drop_preview()

    def drop_preview(self) -> None:
        if self.is_previewing:
            self.edit("", {})

    def hide_repairs(self, are_hidden: bool) -> None:
        """Show the files as they are on disk, or with their repairs. The edits stay as they are."""
        self.repairs.are_hidden = are_hidden
        self._after_documents_changed(self.shown)

    def _drop_stale_repairs(self) -> None:
        """Forget the repairs of files that have changed on disk, which would undo those changes."""
        states = [edits for edits in (*self.history.states, self.edits) if edits.repairs]
        if stale := states and self.repairs.stale_keys(states, self.stored.all_documents):
            self.repairs.note_dropped(key for key in stale if key in self.edits)
            self._preview = None
            self.history.forget(lambda key: key in stale)
            self.repairs.show(self.edits, self.documents)
            self._stored = None

    def choose_profile(self, profile: Profile | None, is_final: bool = True) -> None:
        """Set the frame buffers and reserved areas. None is those of the project, or that suit the files."""
        self.edit("Frame Buffers", {AREAS: profile or self.stored_profile(drawing=True)}, is_final)

    def undo_or_redo(self, direction: int) -> None:
        """Go a step back or forth. During a preview, only end that."""
        before = self.edits
        if not self.is_previewing:
            self.history.go(direction)
        self._preview = None
        self._emit_edit_changes(before)

    def _emit_edit_changes(self, before: Edits) -> None:
        keys = self.edits.differences(before)
        setup_keys = {key for key in keys if isinstance(key, SetupKey)}
        for path, field in setup_keys:
            self.setups.cameras.get(path, {}).pop(field, None)
        if any(isinstance(key, ProjectKey) and key.field == "placements" for key in keys):
            self._stored = None
        if any(isinstance(key, RepairKey) for key in keys):
            self.hide_repairs(False)
        elif keys and keys == setup_keys:
            self.setup_changed.emit()
        else:
            self._place_again()

    def _after_documents_changed(self, shown: Document | None) -> None:
        """Update the project file, the shown document and VRAM after the open documents have changed.

        The same file stays in view, also if it was read again. Failing that, the last one opened is shown.
        """
        for named in self.setups.take_named():
            if all(each.real_path != named.real_path for each in self.documents):
                self.documents.append(named)
        self.project_file.read(self.documents[0].path if self.documents else None, self.folder)
        self.repairs.show(self.edits, self.documents)
        self._stored = None
        self._drop_stale_repairs()
        is_opened = shown is None or any(each.real_path == shown.real_path for each in self.documents)
        shapes = [
            each for each in (self.documents if is_opened else self.stored.all_documents) if is_viewable(each)
        ]
        same = (each for each in shapes if shown and each.real_path == shown.real_path)
        self.shown = next(same, None) or next(
            (each for each in reversed(shapes) if each in self.documents), None
        )
        self._load_again()

    def _load_again(self) -> None:
        self._stored = None
        if (shown := self.shown) and shown not in self.documents:  # its scene has read it anew
            self.shown = next((each for each in self.scene_meshes if each.real_path == shown.real_path), None)
        self._examinations.forget_frames()
        self._place_again()

    def _place_again(self) -> None:
        self._loading = None
        self.changed.emit()

    def set_setup(self, setup: Setup, action: str = "Setup", merges: bool = True) -> None:
        """Edit the shown model's setup. With `merges`, quick repeats of an action are one step to undo."""
        if self.model and (changed := self._changed_fields(setup)):
            path = self.model.real_path
            for field in changed:
                self.setups.cameras.get(path, {}).pop(field, None)
            self.edit(
                action, {SetupKey(path, field): value for field, value in changed.items()}, merges=merges
            )

    def move_camera(self, setup: Setup) -> None:
        """Move the shown model's camera to that of `setup`. This is no edit, but is saved with one."""
        if self.model and (changed := self._changed_fields(setup)):
            self.setups.cameras.setdefault(self.model.real_path, {}).update(changed)
            self.setup_changed.emit()

    def _changed_fields(self, setup: Setup) -> dict[str, object]:
        old, names = self.setup, (field.name for field in fields(Setup))
        return {name: getattr(setup, name) for name in names if getattr(setup, name) != getattr(old, name)}

    def choose_texture(self, name: str | None) -> None:
        """Set the shown mesh's texture: by its name, "" for none, or None for the likeliest."""
        self.set_setup(replace(self.setup, texture=name), "Texture", merges=False)
