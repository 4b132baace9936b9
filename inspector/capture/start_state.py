"""The GPU's memory and settings before a frame's first packet."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from formats.layout import Table
from gpu import gp0
from gpu.vram import Cells, Rect, from_rgb
from inspector.assets.setup import Setup
from inspector.capture.loaded_vram import LoadedVram
from inspector.capture.stand_ins import with_stand_ins

if TYPE_CHECKING:
    from gpu import Gpu


class Settings(NamedTuple):
    """The parameters of the commands E1 to E6. All zeros is the state after a reset."""

    draw_mode: int = 0
    texture_window: int = 0
    area_top_left: int = 0
    area_bottom_right: int = 0
    offset: int = 0
    mask: int = 0

    @classmethod
    def for_screen(cls, screen: Rect, origin: tuple[int, int]) -> "Settings":
        """Return the settings that draw into `screen` with dither on, and put (0, 0) at `origin`."""
        x, y, w, h = screen
        corners = x | y << 10, x + w - 1 | y + h - 1 << 10
        return cls(
            gp0.DITHER | gp0.DRAW_TO_DISPLAY, 0, *corners, origin[0] & 0x7FF | (origin[1] & 0x7FF) << 11
        )

    @property
    def words(self) -> gp0.Words:
        opcodes = enumerate(self, gp0.DRAW_MODE)
        return np.array([opcode << gp0.OPCODE_SHIFT | value for opcode, value in opcodes], np.uint32)


@lru_cache(maxsize=1)
def _cell_of(colour: tuple[int, ...]) -> Cells:
    return from_rgb(np.array(colour, np.uint8))


class StartState:
    """VRAM as some uploads left it, with `cleared` filled with `background` if both are given."""

    def __init__(
        self,
        loaded: LoadedVram,
        settings: Settings,
        cleared: Rect | None = None,
        background: tuple[int, ...] = (0, 0, 0),
        cells: Cells | None = None,
    ) -> None:
        self._cells = cells
        self._loaded, self.settings, self.cleared, self._background = loaded, settings, cleared, background

    @classmethod
    def of_setup(cls, loaded: LoadedVram, setup: Setup, polygons: Table) -> "StartState":
        """Return a model's start: the screen at (0, 0) and cleared, with the origin in its middle."""
        screen = Rect(0, 0, *setup.screen)
        cells = with_stand_ins(loaded, polygons) if setup.missing_textures else None
        return cls(
            loaded,
            Settings.for_screen(screen, (screen.w // 2, screen.h // 2)),
            screen,
            setup.background,
            cells,
        )

    def with_loaded(self, loaded: LoadedVram) -> "StartState":
        return StartState(loaded, self.settings, self.cleared, self._background)

    @property
    def loaded(self) -> LoadedVram:
        return self._loaded

    @property
    def cells(self) -> Cells:
        """What polygons sample: the loaded cells, and any stand-ins for missing textures."""
        return self.loaded.cells if self._cells is None else self._cells

    def is_like(self, other: "StartState") -> bool:
        """Return whether both give the same GPU."""
        own, theirs = ((each.settings, each.cleared, each._background) for each in (self, other))
        return own == theirs and np.array_equal(self.cells, other.cells)

    def gpu(self) -> "Gpu":
        """Return a new GPU in this state."""
        from gpu import Gpu  # it imports numba, which checks and textures do without

        gpu = Gpu()
        gpu.vram[:] = self.cells
        if self.cleared:
            gpu.vram[self.cleared.slices] = _cell_of(self._background)
        gpu.write_gp0(self.settings.words)
        return gpu
