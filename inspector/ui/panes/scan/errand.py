"""Work that goes on between the window's events."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer


class Errand(QObject):
    """It takes one short step of a generator whenever the window is idle."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[float] = iter(())
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._step)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def start(self, steps: Iterator[float]) -> None:
        self._steps = steps
        self._timer.start()

    def stop(self) -> None:
        self._steps = iter(())
        self._timer.stop()

    def _step(self) -> None:
        if next(self._steps, None) is None:
            self.stop()
