"""The controls that show a shape repaired, or without a level's scale factor."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from inspector.assets.document import Document, feature
from inspector.assets.geometry_features import HasGeometry
from inspector.session.editing.edits import RepairKey
from inspector.session.editing.repairs import is_repair_of
from inspector.session.fixes.fix import Fix
from inspector.session.fixes.normals import curable_findings, repairing, waived_findings
from inspector.session.session import Change, Session
from inspector.support.text import CONTROL
from inspector.ui.widgets.controls import action, plain_tip
from inspector.ui.widgets.fixing import wait_for_fix

_SCALE_FACTOR_TIP = (
    "OpenGOAL once used 1.0 where an instance's normal matrix needs 1/|M0|.\n"
    "An instance of scale s then got the normal (s·x, y, s·z), which wraps around if it is too long.\n"
    "The fault was in the loader, so no file holds it. This shows what it did."
)


class WhatIfs(QObject):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._parent, self._session, self._workspace = parent, session, session.workspace
        self.preview = action(self, "Preview Repair", self._switch_repair, "R")
        self.unscaled = action(self, "Without the Scale Factor", self._switch_scale_factor)
        for each in (self.preview, self.unscaled):
            each.setCheckable(True)
        self.preview.setIconText("Preview")
        self.unscaled.setIconText("Unscaled")
        self.unscaled.setToolTip(plain_tip(_SCALE_FACTOR_TIP))
        self.save = action(self, "Save the Repair...", session.saving_asked.emit)
        self.save.setIconText("Save…")
        self.save.setToolTip(f"Save a repaired copy, or replace the file ({CONTROL}+S)")
        session.changed.connect(self._follow)
        self._follow(Change.ALL)

    def _follow(self, changes: Change) -> None:
        if Change.SHAPE not in changes:
            return
        workspace, shown = self._workspace, feature(HasGeometry, self._workspace.shown)
        is_edited = shown is not None and RepairKey(shown.real_path) in workspace.edits
        can_switch = is_edited or bool(shown and curable_findings(shown) != waived_findings(workspace, shown))
        self.preview.setChecked(is_edited and not workspace.repairs.are_hidden)
        self.preview.setEnabled(can_switch)
        self.preview.setToolTip(
            "Switch between the repair and the original (R)" if can_switch else "No repair was found."
        )
        self.save.setEnabled(is_edited)
        self.unscaled.setChecked(self._session.what_if.omits_scale_factor)
        self.unscaled.setEnabled(bool(shown and shown.geometry.without_scale_factor))

    def _switch_scale_factor(self) -> None:
        self._session.set_what_if(
            replace(self._session.what_if, omits_scale_factor=self.unscaled.isChecked())
        )

    def _switch_repair(self) -> None:
        workspace, shown = self._workspace, self._workspace.shown
        assert shown
        key = RepairKey(shown.real_path)
        if key in workspace.history.edits:
            workspace.hide_repairs(not workspace.repairs.are_hidden)
            self._say_which(shown, is_repaired=not workspace.repairs.are_hidden)
        elif key in workspace.edits:
            workspace.drop_preview()
            self._say_which(shown, is_repaired=False)
        elif fix := self._latest_fix_of(shown) or self._new_fix_of(shown):
            self._session.fix_preview.show(fix)
            if key in workspace.edits:
                self._say_which(shown, is_repaired=True)
        self._follow(Change.SHAPE)

    def _say_which(self, shown: Document, is_repaired: bool) -> None:
        self._session.said.emit(
            f"This is {shown.name} repaired. R shows it as its file has it."
            if is_repaired
            else f"This is {shown.name} as its file has it. R shows the repair again."
        )

    def _latest_fix_of(self, document: Document) -> Fix | None:
        fix = self._session.fix_preview.latest
        repaired = fix.changes.get(RepairKey(document.real_path)) if fix else None
        if isinstance(repaired, Document) and repaired.stands_in_for and is_repair_of(repaired, document):
            return fix
        return None

    def _new_fix_of(self, document: Document) -> Fix | None:
        proposal = repairing(document, waived_findings(self._workspace, document))
        return wait_for_fix(self._parent, "Repair", self._session.jobs, proposal)
