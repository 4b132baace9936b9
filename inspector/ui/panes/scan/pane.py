"""The Scan pane: what a scan has found, to open, export or extract."""

from collections.abc import Generator, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFileDialog, QPushButton

from inspector.assets.document import Document
from inspector.session.discs.browser import ORDERS
from inspector.session.discs.bundle import read_bundle
from inspector.session.discs.export import Outcome, Tally, export_hits
from inspector.session.jobs import Callbacks
from inspector.session.session import Change, Session
from inspector.sources.disc.container import open_container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.extraction import extract
from inspector.sources.disc.hits import Hit, Kind
from inspector.sources.disc.search import FORMAT_NAMES, WHY_NOTHING
from inspector.support.errors import InspectorError
from inspector.support.text import counted, printable
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.scan.grid import HitGrid
from inspector.ui.widgets.controls import action, button_row, plain_label, push_button, search_box, strip
from inspector.ui.widgets.dialogs import complain
from inspector.ui.widgets.jobs import Cancelled, wait_for

_OPEN_AS = "If the file is itself an asset with no signature, name its format with File > Open As."
_KINDS = {"Everything": None} | {f"{kind.value.capitalize()}s": kind for kind in Kind}
_EXPORT_JOB = "export hits"


def _read(contents: Contents, hit: Hit) -> Generator[None, None, list[Document]]:
    with open_container(contents.path) as container:
        bundle = yield from read_bundle(container, contents, hit)
    for each in bundle.documents:
        each.prepare()
    return bundle.documents


def _choice(name: str, texts: Sequence[str]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.addItems(texts)
    return box


class ScanPane(Pane):
    title = "Scan"
    opening_asked = Signal(list)  # documents: a hit's, and those that it needs

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._disc, self._outcome = session.disc, ""
        self.grid, self.status = HitGrid(session), plain_label(wrap=True)
        self.filter = search_box("Filter by name, format or offset", self._filter)
        self.kinds, self.orders = _choice("Kind of hit", list(_KINDS)), _choice("Order", list(ORDERS))
        self._make_actions()
        self.column.addWidget(strip(self.filter, self.kinds, self.orders))
        self.column.addWidget(self.grid, 1)
        self.column.addWidget(self.status)
        self.column.addLayout(button_row(self._buttons()))
        self.setFocusProxy(self.grid)
        self.grid.addActions(self._hit_actions)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.grid.opening_asked.connect(self._open)
        self.filter.returnPressed.connect(self.grid.setFocus)
        for box in (self.kinds, self.orders):
            box.currentIndexChanged.connect(self._filter)
        self._disc.started.connect(self._start)
        self._disc.ended.connect(self._show_state)
        for signal in (self._disc.relisted, self._disc.progressed, self._disc.selection_changed):
            signal.connect(self._show_count)
        self._enable_actions()

    def _make_actions(self) -> None:
        disc = self._disc
        self.open_hit = action(self, "Open &Hit", self._open)
        self.export_selected = action(self, "Export Selected Hits...", lambda: self._export(disc.selected))
        self.export_all = action(self, "Export All Hits...", lambda: self._export(disc.listed))
        self.extract_selected = action(self, "Extract Selected...", lambda: self._extract(disc.selected))
        self.extract_all = action(
            self, "Extract All...", lambda: self._extract(disc.with_copies(disc.listed))
        )
        self.cancel = action(self, "Cancel Scan", disc.cancel)
        self._hit_actions = [
            self.open_hit,
            self.export_selected,
            self.export_all,
            self.extract_selected,
            self.extract_all,
        ]

    def _buttons(self) -> list[QPushButton]:
        return [
            push_button(
                "Open", self.open_hit, "Open it with its textures and animations (Enter, or a double click)"
            ),
            push_button(
                "Export Selected...", self.export_selected, "Write models as .glb, and textures as .png"
            ),
            push_button("Export All as GLB and PNG...", self.export_all, "Export every hit that is listed"),
            push_button(
                "Extract Raw Files...",
                self.extract_all,
                "Write the original bytes of every hit that is listed",
            ),
        ]

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        return {"File": [*self._hit_actions, self.cancel]}

    def why_empty(self) -> str | None:
        disc = self._disc
        if not disc.has_scan:
            return "File > Scan a Disc or Archive finds the models and textures in one."
        if disc.is_scanning or disc.found:
            return None
        nothing = f"No {FORMAT_NAMES} was found in {printable(disc.contents.path.name)}."
        return printable(disc.ending) or "\n\n".join([nothing, *self._remarks, _OPEN_AS, WHY_NOTHING])

    def refresh(self, changes: Change) -> None:
        """Do nothing: the hits do not depend on what is open."""

    @property
    def _remarks(self) -> list[str]:
        return [f"{printable(each)}." for each in self._disc.remarks]

    def _start(self) -> None:
        self._outcome = ""
        self.filter.clear()
        self.kinds.setCurrentIndex(0)
        self._filter()
        self._show_state()
        self.grid.setFocus()

    def _filter(self) -> None:
        text, kind = self.filter.text().lower().strip(), _KINDS[self.kinds.currentText()]
        self._disc.set_filter(text=text, kind=kind, order=self.orders.currentText())

    def _show_state(self) -> None:
        self._show_count()
        self._follow(Change.DOCUMENTS)

    def _say(self, outcome: str) -> None:
        self._outcome = printable(outcome)
        self._show_count()

    def _show_count(self) -> None:
        disc = self._disc
        found, admitted, listed = len(disc.found), disc.admitted_count, len(disc.listed)
        count = f"{admitted:,} of " * (admitted != found) + counted(found, "hit")
        summary = f"{count} in {printable(disc.contents.path.name)}{' so far' * disc.is_scanning}"
        summary += f", {listed:,} different" * (listed != admitted)
        summary += f", {len(disc.selected):,} selected" * (len(disc.selected) > 1)
        lines = [f"{summary}.", *self._remarks, printable(disc.ending), self._outcome]
        self.status.setText(" ".join(filter(None, lines)))
        is_barren = disc.filter.place is not None and not disc.counts[disc.filter.place]
        nothing = f"No {FORMAT_NAMES} was found here." if is_barren else "No hit matches the filter."
        self.grid.placeholder = "Scanning..." if disc.is_scanning else nothing
        self._enable_actions()

    def _enable_actions(self) -> None:
        disc = self._disc
        self.open_hit.setEnabled(disc.current is not None)
        self.extract_selected.setEnabled(bool(disc.selected))
        self.extract_all.setEnabled(bool(disc.listed) and not disc.is_scanning)
        # A model's textures may be still to come.
        can_export = not disc.is_scanning and not self.session.jobs.is_running(_EXPORT_JOB)
        self.export_selected.setEnabled(bool(disc.selected) and can_export)
        self.export_all.setEnabled(bool(disc.listed) and can_export)
        self.cancel.setEnabled(disc.is_scanning)

    def _open(self) -> None:
        if hit := self._disc.current:
            job = self.session.jobs.start("open hit", _read(self._disc.contents, hit))
            try:
                self.opening_asked.emit(wait_for(self, f"Opening {hit.file_name}", job))
            except InspectorError as error:
                complain(self, "Not opened", [str(error)])
            except Cancelled:
                return

    def _ask_for_folder(self, title: str) -> Path | None:
        folder = QFileDialog.getExistingDirectory(self, title, str(self._disc.contents.path.parent))
        return Path(folder) if folder else None

    def _export(self, listed: Sequence[Hit]) -> None:
        hits, tally, remarks = self._disc.with_copies(listed), Tally(), list[str]()
        if not (folder := self._ask_for_folder(f"Export {counted(len(listed), 'Hit')} To")):
            return

        def take(outcomes: list[Outcome]) -> None:
            for each in outcomes:
                tally.add(each)
                remarks.extend(f"\N{BULLET} {remark}" for remark in each.remarks)

        def finish(_: None) -> None:
            self._say(tally.summary(folder))
            if remarks:
                complain(self, "Export", [tally.summary(folder), *remarks])

        on = Callbacks(finish, self._fail_export, partial(self._say, "The export was cancelled."), take)
        self.session.jobs.start(_EXPORT_JOB, export_hits(self._disc.contents, hits, folder), on, "Exporting")
        self.grid.setFocus()  # the button that has the keyboard is about to be disabled
        self._say("Exporting...")

    def _fail_export(self, error: Exception) -> None:
        self._say("")
        if not isinstance(error, InspectorError):
            raise error
        complain(self, "Not exported", [str(error)])

    def _extract(self, hits: Sequence[Hit]) -> None:
        path, files = self._disc.contents.path, counted(len(hits), "file")
        if folder := self._ask_for_folder(f"Extract {files} To"):
            job = self.session.jobs.start("extract", extract(path, hits, folder))
            try:
                wait_for(self, f"Extracting {files}", job)
                self._say(f"Extracted {files}.")
            except InspectorError as error:
                complain(self, "Not all were extracted", [str(error)])
            except Cancelled:
                job.join()  # so that no file appears after this
                self._say("Extracting was cancelled.")
