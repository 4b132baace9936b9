"""The window's side of jobs: a strip for those in the background, and a dialog for those that block."""

import sys
import time
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QProgressDialog,
    QPushButton,
    QWidget,
)

from inspector.session.jobs import SECONDS_BETWEEN_POLLS, Callbacks, Job, Jobs
from inspector.ui.widgets.controls import plain_label

R = TypeVar("R")

_SECONDS_BEFORE_DIALOG, _SECONDS_BEFORE_STRIP = 0.4, 0.3
_SECONDS_BETWEEN_EVENTS = 0.005
# How long the window waits for the GIL at each call from Qt, while the worker is in a long step.
_SWITCH_SECONDS = 0.0001
_BAR_STEPS = 100


class Cancelled(Exception):
    """The job that was waited for was cancelled."""


class JobStrip(QWidget):
    """Polls the jobs, and shows the newest that has a title, with its progress and Cancel."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._shown: Job[Any] | None = None
        self._hidden_until = 0.0
        self.title, self.bar = QLabel(textFormat=Qt.TextFormat.PlainText), QProgressBar()
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(self.fontMetrics().height() * 7)
        self.cancel_button = QPushButton("Cancel")
        self.cancel_button.clicked.connect(self._cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.title, self.bar, self.cancel_button):
            row.addWidget(widget)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)
        sys.setswitchinterval(_SWITCH_SECONDS)
        jobs.started.connect(self._poll_soon)

    def _poll_soon(self) -> None:
        self._timer.start(0)

    def _poll(self) -> None:
        self._timer.start(round(SECONDS_BETWEEN_POLLS * 1000))
        self._jobs.poll()
        if not self._jobs.is_busy:
            self._timer.stop()
        self._show(next((job for job in reversed(self._jobs.running) if job.title), None))

    def _show(self, job: Job[Any] | None) -> None:
        if self._shown is None:
            self._hidden_until = time.monotonic() + _SECONDS_BEFORE_STRIP
        self._shown = job
        self.setVisible(job is not None and time.monotonic() > self._hidden_until)
        if job:
            self.title.setText(job.title)
            _show_share(self.bar, job.share)

    def _cancel(self) -> None:
        if self._shown:
            self._shown.cancel()


def wait_for(parent: QWidget, title: str, job: Job[R]) -> R:
    """Return the result of a job that has just started, or raise its exception or `Cancelled`.

    A modal dialog appears if it takes a while.
    """
    outcome: Future[R] = Future()
    job.on = Callbacks(outcome.set_result, outcome.set_exception, outcome.cancel)
    job.is_waited_for = True
    _wait_without_dialog(job)
    if job.is_running:
        _wait_in_dialog(parent, title, job)
    if outcome.cancelled():
        raise Cancelled
    return outcome.result()


def _wait_and_poll(job: Job[Any]) -> None:
    job.join(_SECONDS_BETWEEN_EVENTS)
    job.poll()


def _wait_without_dialog(job: Job[Any]) -> None:
    start = time.monotonic()
    job.poll()
    _wait_and_poll(job)
    while job.is_running and time.monotonic() - start < _SECONDS_BEFORE_DIALOG:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        _wait_and_poll(job)


def _wait_in_dialog(parent: QWidget, title: str, job: Job[Any]) -> None:
    dialog = QProgressDialog("", "Cancel", 0, _BAR_STEPS, parent)
    dialog.setLabel(plain_label(title, wrap=True))
    dialog.setMinimumWidth(parent.fontMetrics().height() * 22)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()
    try:
        while job.is_running and not dialog.wasCanceled():
            _wait_and_poll(job)
            _show_share(dialog, job.share)
            QApplication.processEvents()
    finally:
        job.cancel()
        had_the_keyboard = dialog.isActiveWindow()
        dialog.hide()
        if had_the_keyboard:
            parent.activateWindow()  # not every desktop returns the focus after a dialog
        dialog.deleteLater()


def _show_share(bar: QProgressBar | QProgressDialog, share: float | None) -> None:
    """Show the share done, or a busy bar until there is one."""
    bar.setMaximum(_BAR_STEPS if share else 0)
    if share:
        bar.setValue(min(_BAR_STEPS - 1, int(share * _BAR_STEPS)))  # a full dialog would close itself
