"""The decoded fields of what is selected. A click on one selects its bytes, and a double click follows it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QPalette

from inspector.session import Change, Session
from inspector.structure.meanings import Detail, details
from inspector.ui.pane import Pane
from inspector.ui.tables import ROOT, Index, Rows, RowView
from inspector.ui.theme import faint_ink, role


class _Fields(Rows):
    headings = ("Field", "Value")

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Detail] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def text(self, index: Index) -> str:
        detail = self.rows[index.row()]
        return detail.text if index.column() else detail.name

    def look(self, index: Index, aspect: str) -> Any:
        if aspect != "ink":
            return None
        if index.column() == 0:
            return faint_ink()
        return None if self.rows[index.row()].target is None else role(QPalette.ColorRole.Link)


class DetailsPane(Pane):
    title = "Details"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._fields = _Fields()
        self.table = RowView(self._fields, [14, None])
        self.table.setHeaderHidden(True)
        self.table.chosen.connect(self._select_bytes)
        self.table.doubleClicked.connect(self._follow_pointer)
        self.column.addWidget(self.table)

    def why_empty(self) -> str | None:
        return None if self.session.focus.node else "Select something to see its fields."

    def refresh(self, changes: Change) -> None:
        document, node = self.session.focus.document, self.session.focus.node
        rows = list(details(node, document.data, document.load_address)) if document and node else []
        if rows != self._fields.rows:
            with self._fields.resetting():
                self._fields.rows = rows

    def _select_bytes(self, index: QModelIndex) -> None:
        if span := self._fields.rows[index.row()].span:
            self.session.select(replace(self.session.focus, span=span))

    def _follow_pointer(self, index: QModelIndex) -> None:
        target, focus = self._fields.rows[index.row()].target, self.session.focus
        if focus.document and target is not None and target < len(focus.document.data):
            call = next(iter(focus.calls), None)
            self.session.select(self.session.links.bytes(focus.document, range(target, target + 1), call))
