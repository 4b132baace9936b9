"""The Python interface of the GPU."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numpy.typing import NDArray

from gpu.bands import MOST_BANDS, PLAN, find_run
from gpu.commands import execute
from gpu.gp0 import Words
from gpu.state import MEMORY, STATE, as_grid
from gpu.trace import new_trace
from gpu.vram import Cells

# Shared by all plain drawing. It observes nothing, so nothing is written to it.
_UNOBSERVED = new_trace()
_THREADS = ThreadPoolExecutor(MOST_BANDS - 1, "band")


class Gpu:
    """A GPU just after a reset, with VRAM all zero. `copy.deepcopy` takes a snapshot of it."""

    cores: int = numba.config.NUMBA_NUM_THREADS
    least_band_work = 200_000  # in pixels; less is drawn sooner than a thread wakes

    def __init__(self) -> None:
        self._memory = np.zeros(1, MEMORY)
        self._state = np.zeros(1, STATE)
        self._plan = np.zeros(1, PLAN)
        self._held_back: Words = np.empty(0, np.uint32)  # the start of a cut-off command

    @property
    def vram(self) -> Cells:
        """Video memory, as 512 rows of 1024 cells. It may be written in place."""
        return as_grid(self._memory["vram"])

    def write_gp0(self, words: Words) -> None:
        """Send words to the drawing port. They may end in the middle of a command."""
        stream = self._continued(words)
        start = self._draw_runs(stream) if self.cores > 1 else 0
        self._held_back = stream[self._draw(self._state, stream, start) :].copy()

    def _run(self, words: Words, trace: NDArray[np.void]) -> Iterator[None]:
        """Draw on one core, pausing whenever the trace's logs should be emptied."""
        stream, start, held_back = self._continued(words), 0, len(self._held_back)
        while (stop := execute(self._state, self._memory, trace, stream, start, held_back)) > start:
            start = stop
            yield
        self._held_back = stream[start:].copy()

    def _continued(self, words: Words) -> Words:
        # Always the same kind of array, because numba would compile again for another.
        return np.concatenate((self._held_back, words), axis=None, dtype=np.uint32, casting="unsafe")

    def _draw(self, state: NDArray[np.void], stream: Words, start: int) -> int:
        return execute(state, self._memory, _UNOBSERVED, stream, start, 0)

    def _draw_runs(self, stream: Words) -> int:
        """Draw up to the end of the last run that is worth sharing among threads, and return that place."""
        done, bands = 0, min(self.cores, MOST_BANDS)
        while done < len(stream):
            start, stop = find_run(self._state, self._plan, stream, done, bands, self.least_band_work)
            if start == stop:
                break
            if done < start:
                self._draw(self._state, stream[:start], done)
            self._draw_in_bands(stream[start:stop], self._plan["edges"][0, : bands + 1])
            done = stop
        return done

    def _draw_in_bands(self, run: Words, edges: NDArray[np.int64]) -> None:
        states = self._state.repeat(len(edges) - 1)
        states["is_band"], states["area_top"], states["area_bottom"] = True, edges[:-1], edges[1:] - 1
        first, *others = states[:, np.newaxis]
        drawings = [_THREADS.submit(self._draw, state, run, 0) for state in others]
        self._draw(first, run, 0)
        for state, drawing in zip(others, drawings, strict=True):
            if drawing.cancel():  # the other cores are busy
                self._draw(state, run, 0)
            else:
                drawing.result()
        first["is_band"], first["area_bottom"] = False, edges[-1] - 1
        self._state = first
