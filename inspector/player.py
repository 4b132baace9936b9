"""Run a model's frames."""

from formats.hmd.model import Hmd
from gpu.vram import Cells
from inspector.frame import Frame
from inspector.libhmd.setup import Setup
from inspector.libhmd.sorter import Sorter


class Player:
    def __init__(self, hmd: Hmd, setup: Setup) -> None:
        self.hmd = hmd
        self._sorter = Sorter(hmd, setup)
        self._scanned = self._sorter.runtime.snapshot()

    def frame(self, setup: Setup, loaded: Cells, number: int = 0) -> Frame:
        self._sorter.runtime.restore(self._scanned)
        self._sorter.runtime.configure(setup)
        for _ in range(number):
            self._sorter.sort()
        return Frame(self._sorter.sort(), loaded)
