"""Draw a capture's packets into the VRAM that holds its textures, as the console would."""

from functools import cached_property

import numpy as np

from gpu import Gpu
from gpu.vram import Cells, Rect, from_rgb
from inspector.explain.fates import fates
from inspector.libhmd.capture import Capture, Indices
from inspector.playing.drawing import Drawing
from inspector.playing.replay import Replay

_DITHER_ON = 0xE1000600
_AREA_TOP_LEFT, _AREA_BOTTOM_RIGHT, _DRAWING_OFFSET = 0xE3000000, 0xE4000000, 0xE5000000


class Frame(Drawing):
    def __init__(self, capture: Capture, loaded: Cells, replay: Replay) -> None:
        self.capture, self.replay = capture, replay
        self.number, self.packets = capture.frame, capture
        self.screen = Rect(0, 0, *capture.setup.screen)
        self._loaded = loaded

    @cached_property
    def fates(self) -> Indices:
        return fates(self.capture)

    def start(self) -> Gpu:
        """The GPU before the first packet: textures loaded, screen cleared, origin in its middle."""
        gpu = Gpu()
        gpu.vram[:] = self._loaded
        gpu.vram[self.screen.slices] = from_rgb(np.array(self.capture.setup.background, np.uint8))
        _, _, w, h = self.screen
        area = [
            _AREA_TOP_LEFT,
            _AREA_BOTTOM_RIGHT | w - 1 | h - 1 << 10,
            _DRAWING_OFFSET | w // 2 | h // 2 << 11,
        ]
        gpu.write_gp0(np.array([_DITHER_ON, *area], np.uint32))
        return gpu
