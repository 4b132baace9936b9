"""Every upload, then map, scan and each driver call of the frame. A click goes to that step."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt

from inspector.narration import step_effect, step_name
from inspector.session import Change, Session
from inspector.steps import Phase, Step
from inspector.ui.pane import Pane
from inspector.ui.tables import ROOT, Index, Rows, RowView
from inspector.ui.theme import SELECTION, faint_ink, icon, tint
from inspector.ui.widgets import Slider, plain_label, plain_tip

_NUMBER, _BLOCK, _CALL, _PACKETS = range(4)
_EFFECT_LINES = 3


class _Steps(Rows):
    """The GPU's steps are one last row here. The ordering table lists them."""

    headings = ("#", "Block", "Call", "Packets")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.count = 0

    def step(self, row: int) -> Step:
        return Step() if row >= self.count - 1 else self._session.steps.at(row)

    def row_of(self, step: Step) -> int:
        return min(self._session.steps.position(step), self.count - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def text(self, index: Index) -> str:
        session, step = self._session, self.step(index.row())
        if step.phase is not Phase.CALL or session.model is None:
            number = str(step.number) if step.phase is Phase.LOAD else ""
            return (number, "", step_name(session, step), "")[index.column()]
        block, primitive = session.model.hmd.calls[step.number]
        packets, polygons = "", 0
        if capture := session.capture:
            polygons = len(capture.polygons_of(step.number))
            packets = str(capture.packets_per_call[step.number] or ("0" if polygons else ""))
            packets = packets if capture.has_driver[step.number] else "no driver"
        has_note = capture is not None and step.number in capture.notes
        name = step_effect(session, step).replace("\n", "; ") if has_note else primitive.short_name
        return (str(step.number), str(block), name, packets)[index.column()]

    def tip(self, index: Index) -> str:
        step = self.step(index.row())
        return f"{step_name(self._session, step)}\n{step_effect(self._session, step)}".strip()

    def look(self, index: Index, aspect: str) -> Any:
        current = self.row_of(self._session.step)
        if aspect == "ink" and index.row() > current:
            return faint_ink()
        if aspect == "background" and index.row() == current:
            return tint(SELECTION, 0.2)
        if aspect == "icon" and index.column() == _NUMBER:
            return icon("current" if index.row() == current else "blank")
        return None


class CallsPane(Pane):
    title = "Calls"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._steps = _Steps(session)
        self.table = RowView(self._steps, [6, 4, None, 7])
        self.table.chosen.connect(lambda index: self._go_to(index.row()))
        self.slider = Slider("Step through the calls", self._go_to)
        self.column.addWidget(self.table)
        self.effect = plain_label(wrap=True)
        self.effect.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.effect.setMaximumHeight(self.fontMetrics().lineSpacing() * _EFFECT_LINES + 6)
        self.column.addWidget(self.effect)
        self.column.addWidget(self.slider)

    def why_empty(self) -> str | None:
        return (
            None if len(self.session.steps) > 1 else "A model's driver calls and all uploads are listed here."
        )

    def refresh(self, changes: Change) -> None:
        session = self.session
        if changes & Change.DOCUMENTS:
            with self._steps.resetting():
                self._steps.count = session.steps.start_of(Phase.DRAW) + 1
            for column in (_BLOCK, _PACKETS):
                self.table.setColumnHidden(column, session.model is None)
            self.table.scrollTo(self._steps.index(self._steps.count - 1, 0))
        self.slider.show_value(self._steps.row_of(session.step), self._steps.count - 1)
        if changes & Change.FOCUS:
            self.table.show_row(self._focused_row())
        calls, capture = session.focus.calls, session.capture
        has_notes = len(calls) == 1 and capture is not None and calls.start in capture.notes
        self.effect.setText(step_effect(session, Step(Phase.CALL, calls.start)) if has_notes else "")
        self.effect.setToolTip(plain_tip(self.effect.text()))
        self.effect.setVisible(has_notes)
        self.table.viewport().update()

    def _focused_row(self) -> QModelIndex:
        focus, uploads = self.session.focus, self.session.workspace.loading.vram.uploads
        if focus.calls:
            step = Step(Phase.CALL, focus.calls.start)
        elif focus.rect and focus.upload in uploads:
            step = Step(Phase.LOAD, uploads.index(focus.upload))
        elif self.session.step.phase in (Phase.MAP, Phase.SCAN):
            step = self.session.step
        else:
            return ROOT
        return self._steps.index(self._steps.row_of(step), 0)

    def _go_to(self, row: int) -> None:
        self.session.go_to(self._steps.step(row))
