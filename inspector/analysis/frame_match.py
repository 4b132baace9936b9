"""How much of a frame's picture is what the emulator had in its frame buffer."""

import numpy as np

from inspector.capture.capture import Capture

_SHIFTS = np.array([0, 5, 10])  # of a cell's channels


def match_text(capture: Capture) -> str | None:
    """Return the share of equal pixels in words, or None if the frame has no frame buffer to match."""
    if capture.emulated_vram is None:
        return None
    drawn, shown = (
        capture.on_screen(capture.final_vram),
        capture.on_screen(capture.emulated_vram),
    )
    errors = np.abs((drawn[..., None] >> _SHIFTS & 31) - (shown[..., None] >> _SHIFTS & 31)).max(axis=2)
    text = f"{_percent((errors == 0).mean())} of the picture matches the frame buffer"
    if not errors.any():
        return text
    # A plain background matches almost anywhere, and an emulator may round otherwise than the console.
    is_drawn = drawn != capture.on_screen(capture.start.gpu().vram)
    if not is_drawn.any():
        return text
    return f"{text}; {_percent((errors[is_drawn] <= 1).mean())} of what is drawn is within a shade"


def _percent(share: float) -> str:
    """Round down, so that 100% means every pixel."""
    return f"{np.floor(share * 1000) / 10:g}%"
