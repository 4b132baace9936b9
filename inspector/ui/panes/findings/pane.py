"""The Findings pane: what is wrong, worst first, and the buttons that go there, fix it or waive it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu

from inspector.analysis.explain.fates import is_unusual, totals
from inspector.assets.findings import Finding
from inspector.session.finding_groups import filtered, tally
from inspector.session.fixes.placement import can_pack
from inspector.session.fixes.registry import fixer_of
from inspector.session.focus import Focus
from inspector.session.project_edits import can_waive
from inspector.session.session import Change, Session
from inspector.support.text import CONTROL, printable
from inspector.ui.panes.findings.cures import Cures
from inspector.ui.panes.findings.filter_bar import FilterBar
from inspector.ui.panes.findings.rows import advice
from inspector.ui.panes.findings.table import FindingTable
from inspector.ui.panes.pane import Pane
from inspector.ui.widgets.controls import action, button_row, local_action, plain_label, push_button

_OF_PREVIEW = ("Apply", "Cancel")
_DIGITS_FOR_ONE_ROW = 75  # from this width, the buttons go beside the advice


class FindingsPane(Pane):
    title = "Findings"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen: Finding | None = None
        self._selected: Finding | None = None  # in the session
        self._cures = Cures(self, session)
        self.filters, self.table, self.advice = FilterBar(), FindingTable(), plain_label(wrap=True)
        self.advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.go_to = action(self, "Go To Finding", self._go_to_chosen)
        self.fix = action(self, "Fi&x Finding", self._fix, "Ctrl+.")
        self.waive = action(self, "&Waive Finding...", self._waive)
        self.fix_all = action(self, "Fix A&ll", self._fix_all)
        self.apply = action(self, "Appl&y the Fix", self._cures.apply)
        self.cancel = local_action(self, "Cancel the Fix", session.workspace.drop_preview, "Escape")
        self._moves = [
            action(self, "Next Fi&nding", partial(self._choose_next, 1), "F2"),
            action(self, "Previous Finding", partial(self._choose_next, -1), "Shift+F2"),
        ]
        self._lay_out()
        self.setFocusProxy(self.table)
        self.table.enter_from(self.filters.search)
        self.table.chosen.connect(self._choose_row)
        self.table.activated.connect(self._go_to_chosen)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer_actions)
        self.filters.changed.connect(partial(self.refresh, Change.FINDINGS))
        session.fix_preview.started.connect(self._show_preview)
        self.enable_when(lambda: session.findings, *self._moves)
        session.changed.connect(self._follow_session)
        self._follow_session(Change.ALL)

    def _lay_out(self) -> None:
        self.buttons = {
            "Go To": push_button("Go To", self.go_to, "Show the place in every pane"),
            "Fix": push_button("Fix", self.fix, f"Preview the cure, where it is certain ({CONTROL}+.)"),
            "Waive": push_button("Waive…", self.waive, "Record in the project file that this is intended"),
            "Fix All": push_button(
                "Fix All", self.fix_all, "Preview a layout of VRAM without placement faults"
            ),
            "Apply": push_button("Apply", self.apply, "Keep the change. It can be undone"),
            "Cancel": push_button("Cancel", self.cancel, "Leave everything as it was (Esc)"),
        }
        self._footer = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._footer.addWidget(self.advice, 1)
        self._footer.addLayout(button_row(self.buttons.values()))
        self.column.addWidget(self.filters)
        self.column.addWidget(self.table, 1)
        self.column.addLayout(self._footer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        is_wide = self.width() >= self.fontMetrics().horizontalAdvance("0" * _DIGITS_FOR_ONE_ROW)
        directions = QBoxLayout.Direction
        self._footer.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        self._footer.setStretch(0, is_wide)

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        return {
            "Edit": [self.fix, self.fix_all, self.apply, self.cancel, self.waive],
            "View": [self.filters.menu.menuAction()],
            "Debug": [*self._moves, self.go_to],
        }

    def why_empty(self) -> str | None:
        session = self.session
        if session.findings or session.workspace.is_previewing:
            return None
        if session.project.is_listed:
            return session.project.why_no_findings
        if session.workspace.pending_examinations():
            return "Nothing wrong so far. Normals and recorded frames have not been examined."
        if session.sorting and (lost := totals(session.fates[is_unusual(session.fates)])):
            return f"The file has no fault, but this view loses polygons: {lost}. F4 goes to each."
        if session.workspace.edits.repairs:
            return f"Nothing is wrong now. {CONTROL}+S saves the repair."
        if session.workspace.edits.moves:
            return f"Nothing is wrong now. {CONTROL}+S saves the new places."
        if session.workspace.documents:
            return "Nothing wrong was found."
        return "Faults are listed here. File > Open Folder checks every asset in a folder."

    def explains(self, focus: Focus) -> bool:
        is_whole_file = focus.node is not None and focus.node.parent is None
        return focus.finding is not None or (is_whole_file and bool(self.session.findings))

    def _follow_session(self, changes: Change) -> None:
        """Keep the chosen finding and the actions up to date, also while the pane is hidden."""
        if changes & (Change.FOCUS | Change.FINDINGS | Change.DOCUMENTS):
            findings, selected = self.session.findings, self.session.focus.finding
            chosen = self._chosen if selected == self._selected else selected
            self._selected = selected
            self._chosen = findings[findings.index(chosen)] if chosen and chosen in findings else None
        if changes & (Change.FOCUS | Change.FINDINGS | Change.DOCUMENTS | Change.SETUP):
            self._show_chosen()

    def refresh(self, changes: Change) -> None:
        self.table.keep_file_column(self.session.project.is_listed)
        if changes & (Change.FINDINGS | Change.DOCUMENTS):
            self._list_findings()
            self._show_chosen()

    def _list_findings(self) -> None:
        findings, filters, workspace = self.session.findings, self.filters, self.session.workspace
        folder = workspace.folder or (workspace.project_path and workspace.project_path.parent)
        filters.show_counts(findings)
        listed = filtered(findings, filters.severities, filters.search.text(), folder)
        self.table.show_findings(listed, filters.grouping, folder)

    def _show_chosen(self) -> None:
        chosen, preview = self._chosen, self.session.fix_preview.current
        if preview:
            chosen = None
        self.go_to.setEnabled(chosen is not None)
        self.fix.setEnabled(bool(chosen and fixer_of(chosen)))
        self.waive.setEnabled(chosen is not None and can_waive(chosen))
        self.fix_all.setEnabled(not preview and can_pack(self.session.open_findings))
        if not preview and any(self.buttons[name].hasFocus() for name in _OF_PREVIEW):
            self.table.setFocus()
        for each in (self.apply, self.cancel):
            each.setEnabled(preview is not None)
        for name, button in self.buttons.items():
            button.setVisible((name in _OF_PREVIEW) == (preview is not None))
        self.table.show_row(self.table.rows.index_of(chosen))
        self.advice.setText(f"Preview: {preview.description}" if preview else self._advice(chosen))

    def _advice(self, chosen: Finding | None) -> str:
        if chosen:
            return (
                advice(chosen) if self.table.wordWrap() else f"{printable(chosen.message)}\n{advice(chosen)}"
            )
        hidden = len(self.session.findings) - len(self.table.rows.findings)
        return tally(self.session.findings) + f"; the filter hides {hidden:,}" * (hidden > 0)

    def _show_preview(self) -> None:
        self._show_chosen()
        self.come_forward(self.buttons["Apply"])

    def _choose_row(self, index: QModelIndex) -> None:
        if finding := self.table.rows.finding_at(index):
            self._go_to(finding)

    def _go_to_chosen(self) -> None:
        if self._chosen:
            self._go_to(self._chosen)
        if self._is_at_chosen:
            self.session.framing_asked.emit()

    @property
    def _is_at_chosen(self) -> bool:
        return self._chosen is not None and self._chosen == self.session.focus.finding

    def _go_to(self, finding: Finding) -> None:
        """Select a finding. It is the chosen one even if the user declines to open its files."""
        self.session.select(self.session.links.finding(finding))
        if self.session.focus.finding != finding:
            self._chosen = finding
            self._show_chosen()

    def _choose_next(self, direction: int) -> None:
        if not self.is_watched:
            self._list_findings()
        findings, chosen = self.table.rows.findings or self.session.findings, self._chosen
        row = findings.index(chosen) + direction if chosen and chosen in findings else min(0, direction)
        self._go_to(findings[row % len(findings)])

    def _fix(self) -> None:
        self._go_to_chosen()
        if self._is_at_chosen and (finding := self.session.focus.finding):
            self._cures.fix(finding)

    def _fix_all(self) -> None:
        if self.session.project.is_listed:  # the preview needs the map
            self._go_to_chosen()
        self._cures.fix_all()

    def _waive(self) -> None:
        if self._chosen:
            self._cures.waive(self._chosen)

    def _offer_actions(self, pixel: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.go_to, self.fix, self.waive])
        menu.popup(self.table.viewport().mapToGlobal(pixel))
