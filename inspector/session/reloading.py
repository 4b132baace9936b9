"""Read the open files again when they change. A job does the slow part, while the old ones stay in use."""

from collections.abc import Callable, Generator
from contextlib import suppress
from typing import NamedTuple

from inspector.assets.document import Document
from inspector.session import reading
from inspector.session.first_frame import prepare_first_frame
from inspector.session.jobs import Callbacks
from inspector.session.session import Session
from inspector.session.timeline import FirstFrame
from inspector.session.watcher import Watcher
from inspector.session.workspace import Workspace
from inspector.support.errors import InspectorError

_JOB = "reload"


class _Prepared(NamedTuple):
    successors: dict[Document, Document]
    first_frame: FirstFrame | None


class Reloader:
    def __init__(self, session: Session, is_free: Callable[[], bool]) -> None:
        """`is_free` tells whether the documents may be replaced now."""
        self._session, self._is_free = session, is_free
        self._watcher = Watcher(session.workspace)
        self._prepared: _Prepared | None = None

    def look(self) -> None:
        session, workspace = self._session, self._session.workspace
        if self._prepared:
            self._take(self._prepared)
        elif not session.jobs.is_running(_JOB) and self._watcher.has_changed():
            documents = list(map(workspace.repairs.unrepaired, workspace.documents))
            work = _prepare(workspace.trial_with(()), documents, session.can_draw)
            session.jobs.start(_JOB, work, Callbacks(self._take))

    def _take(self, prepared: _Prepared) -> None:
        self._prepared = None if self._is_free() else prepared
        if self._prepared is None:
            with self._session.timeline.offering(prepared.first_frame):
                self._session.workspace.reload(prepared.successors)


def _prepare(trial: Workspace, documents: list[Document], can_draw: bool) -> Generator[None, None, _Prepared]:
    successors, first_frame = {}, None
    with suppress(InspectorError):  # the reload itself will meet that again, and report it
        for document in documents:
            if (again := reading.read_again(document, trial.setups)) is not document:
                successors[document] = again
                again.prepare()
            yield None
        first_frame = yield from prepare_first_frame(trial, list(successors.values()), can_draw)
    return _Prepared(successors, first_frame)
