"""The parts of VRAM that a program keeps for itself."""

from dataclasses import dataclass
from typing import NamedTuple

from gpu.vram import Rect


class Area(NamedTuple):
    name: str
    rect: Rect
    code: str = "framebuffer-overlap"  # of the finding when something is loaded there


@dataclass(frozen=True)
class Profile:
    title: str
    areas: tuple[Area, ...] = ()


def frame_buffers(*rects: Rect) -> tuple[Area, ...]:
    return tuple(Area(f"frame buffer {index}", rect) for index, rect in enumerate(rects))


NO_PROFILE = Profile("No frame buffers")
MADNIGHT = Profile(
    "Madnight engine",
    (
        *frame_buffers(Rect(0, 0, 320, 240), Rect(0, 256, 320, 240)),
        Area("the system font", Rect(960, 256, 64, 48), "font-overlap"),
    ),
)
PROFILES = {
    "none": NO_PROFILE,
    "madnight": MADNIGHT,
    "psyq-ntsc": Profile("Psy-Q NTSC", frame_buffers(Rect(0, 0, 320, 240), Rect(0, 240, 320, 240))),
    "psyq-pal": Profile("Psy-Q PAL", frame_buffers(Rect(0, 0, 320, 256), Rect(0, 256, 320, 256))),
    "640x480": Profile("640 x 480 interlaced", frame_buffers(Rect(0, 0, 640, 480))),
}
