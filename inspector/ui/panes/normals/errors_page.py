"""The histogram of a shape's errors, and the ways to select its bad parts."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from inspector.debugging.focus import Focus
from inspector.libhmd.capture import Indices
from inspector.normals.results import Measurement
from inspector.session import Session
from inspector.ui.panes.normals.histogram import BAD_DEGREES, MOST_DEGREES, ErrorHistogram
from inspector.ui.widgets import action, plain_label


def _once_each(faces: Indices) -> tuple[int, ...]:
    return tuple(np.flatnonzero(np.bincount(faces)).tolist())


class ErrorsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._plotted: Measurement | None = None
        self._visited: tuple[int, Focus] | None = None  # the last suspect, and how it was selected
        self.summary, self.histogram, self.selection = plain_label(), ErrorHistogram(), plain_label()
        self.histogram.range_chosen.connect(self._select_range)
        self.next_suspect = action(self, "Next Suspect", lambda: self._visit(1), "F8")
        self.previous_suspect = action(self, "Previous Suspect", lambda: self._visit(-1), "Shift+F8", "back")
        self.select_bad = action(
            self,
            f"Select Normals Over {BAD_DEGREES}° Off",
            lambda: self._select_range(BAD_DEGREES, MOST_DEGREES),
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.summary)
        column.addWidget(self.histogram, 1)
        column.addWidget(self.selection)

    @property
    def suspects(self) -> tuple[Indices, ...]:
        shown = self._session.workspace.shown
        return shown.examination.suspects if shown and shown.examination else ()

    def show_errors(self, measured: Measurement | None) -> None:
        if measured is None or measured is not self._plotted:
            self._plotted = measured
            errors = measured.errors[np.isfinite(measured.errors)] if measured else np.zeros(0, np.float32)
            self.histogram.show_errors(errors)
            if len(errors):
                bad = np.count_nonzero(errors >= BAD_DEGREES)
                share = "<0.1%" if 0 < bad < len(errors) / 1000 else f"{bad / len(errors):.1%}"
                self.summary.setText(f"Mean error {errors.mean():.1f}°; {share} over {BAD_DEGREES}°")
                self.summary.setToolTip(f"{bad:,} of {len(errors):,} corners")
            else:
                self.summary.setText("It uses no normals." if measured else "Not examined yet.")
                self.summary.setToolTip("")
        self.histogram.show_range(self._session.focus.error_range)
        self.selection.setText(self._selection_text(measured))

    def _selection_text(self, measured: Measurement | None) -> str:
        focus, suspects = self._session.focus, self.suspects
        if measured and focus.error_range:
            low, high = focus.error_range
            count = int(np.count_nonzero((low <= measured.errors) & (measured.errors <= high)))
            return f"{count:,} corner{'s' * (count != 1)} from {low:g}° to {high:g}°"
        if self._visited and self._visited[1] is focus:
            return f"Suspect {self._visited[0] + 1:,} of {len(suspects):,}"
        count = len(suspects)
        return f"{count or 'No'} suspect{'s' * (count != 1)}. Drag to select a range." if measured else ""

    def _select_range(self, low: float, high: float) -> None:
        shape = self._session.shape
        if shape and shape.measurement:
            errors = shape.measurement.errors
            faces = shape.mesh.faces[np.flatnonzero((low <= errors) & (errors <= high)) // 3]
            self._session.select(Focus(shape.document, polygons=_once_each(faces), error_range=(low, high)))

    def _visit(self, direction: int) -> None:
        session, suspects = self._session, self.suspects
        shown = session.workspace.shown
        assert shown and shown.geometry
        if self._visited and self._visited[1].document is shown:
            number = (self._visited[0] + direction) % len(suspects)
        else:
            number = min(direction, 0) % len(suspects)
        focus = session.links.polygons(_once_each(shown.geometry.mesh.faces[suspects[number]]))
        self._visited = number, session.focus if focus == session.focus else focus
        session.select(focus)
        session.said.emit(f"Suspect {number + 1:,} of {len(suspects):,}")
        session.framing_asked.emit()
