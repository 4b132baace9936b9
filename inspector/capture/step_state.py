"""What the console holds at one step. Each part is worked out when it is first asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from gpu.vram import Cells
from inspector.capture.capture import Capture
from inspector.capture.loaded_vram import LoadedVram
from inspector.capture.sorting import Memory
from inspector.capture.steps import Phase, Step
from inspector.capture.visits import Visit, visits
from inspector.support.arrays import Indices


class StepState:
    def __init__(self, step: Step, all_loaded: LoadedVram, capture: Capture | None) -> None:
        self.step, self.capture = step, capture
        self._all_loaded = all_loaded
        self._memories: dict[int, Memory | None] = {}
        # A mesh that takes any texture is drawn whole after each upload, to show which one damages it.
        self._is_redrawn = bool(capture and capture.as_authored and step.phase is Phase.LOAD)
        if capture and self._is_redrawn:
            self.capture = replace(capture, start=capture.start.with_loaded(self.loaded))

    @cached_property
    def loaded(self) -> LoadedVram:
        """The uploads so far, without anything that was drawn."""
        if self.step.phase is Phase.LOAD:
            return LoadedVram(self._all_loaded.uploads[: self.step.number + 1], self._all_loaded.models)
        return self.capture.loaded_after(len(self.drawn)) if self.capture else self._all_loaded

    @cached_property
    def linked(self) -> Indices:
        """The packets in the ordering table, in draw order."""
        if self.capture is None or (self.step.phase < Phase.CALL and not self._is_redrawn):
            return np.zeros(0, np.int64)
        return self.capture.after_step(self.step.number + 1 if self.step.phase is Phase.CALL else None)

    @cached_property
    def drawn(self) -> Indices:
        """The packets that the picture shows. During the calls, that is what the table would give."""
        return self.linked[: self.step.number + 1] if self.step.phase is Phase.DRAW else self.linked

    @cached_property
    def vram(self) -> Cells:
        if self.capture is None or (self.step.phase is Phase.LOAD and not self._is_redrawn):
            return self.loaded.cells
        return self.capture.final_vram if self.step.phase is Phase.DONE else self.capture.draw(self.drawn)

    @cached_property
    def true_vram(self) -> Cells:
        """`vram` without the checkerboard that stands in for missing textures."""
        start = self.capture.start if self.capture else None
        if start is None or start.cleared is None or start.cells is start.loaded.cells:
            return self.vram
        cells = self.loaded.cells.copy()
        cells[start.cleared.slices] = self.vram[start.cleared.slices]
        return cells

    @property
    def picture(self) -> Cells | None:
        return self.capture.on_screen(self.vram) if self.capture else None

    @property
    def memory(self) -> Memory | None:
        """The shown model as it lies in the console's memory."""
        return self.memory_of(0)

    def memory_of(self, part: int) -> Memory | None:
        """Return the model at a place among the frame's models, as it lies in the console's memory."""
        if part not in self._memories and self.capture and self.capture.sorting:
            self._memories[part] = self.capture.sorting.memory_of(part, self.step)
        return self._memories.get(part)

    def history(self, x: int, y: int) -> list[Visit]:
        return visits(self.capture, self.drawn, x, y) if self.capture else []
