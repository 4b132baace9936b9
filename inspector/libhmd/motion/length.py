"""How long a sequence lasts: until all its tracks stop, or their state repeats."""

import math
from typing import NamedTuple

from formats.hmd.model import Hmd
from formats.layout import Fault
from inspector.libhmd.memory import DriverStop, Memory
from inspector.libhmd.motion.animation import Animation
from inspector.libhmd.setup import Setup

MAX_LENGTH = 3600  # a minute
_MAX_UPDATES = 200_000  # over all tracks


class Length(NamedTuple):
    frames: int
    faults: tuple[Fault, ...]  # of the tracks that had to be stopped


def sequence_length(hmd: Hmd, setup: Setup) -> Length:
    """Only the state machines are run, and after the setup's last event each by itself."""
    animation = Animation(hmd, Memory.copy_of(hmd))
    animation.start()
    faults: list[Fault] = []

    def update(number: int) -> None:
        try:
            animation.tracks[number].update(writes=False)
        except DriverStop as stop:
            faults.append(animation.fault(number, stop))

    numbers = range(len(animation.tracks))
    cap = min(MAX_LENGTH, _MAX_UPDATES // max(1, len(numbers)))
    last_event = min(cap, max((event.frame for event in setup.animation), default=0))
    for frame in range(last_event + 1):
        animation.apply(setup.animation_at.get(frame, ()))
        for number in numbers:
            update(number)
    lead_in, period = 0, 1
    for number, track in enumerate(animation.tracks):
        seen: dict[tuple[int, ...], int] = {}
        while (state := track.state) not in seen and len(seen) < cap:
            seen[state] = len(seen)
            update(number)
        start = seen.get(state, 0)
        lead_in, period = max(lead_in, start), min(cap, math.lcm(period, len(seen) - start))
    return Length(min(cap, last_event + lead_in + period), tuple(faults))
