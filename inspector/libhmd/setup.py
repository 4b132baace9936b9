"""What a program tells libhmd before it draws: screen, view, lights, and what to do to the animation."""

from dataclasses import dataclass, field

from gte.matrix import ORIGIN, Transform, Vector


@dataclass(frozen=True)
class LookAt:
    """GsRVIEWUNIT. A twist of 4096 is one degree."""

    eye: Vector = (0, 0, -2000)
    target: Vector = ORIGIN
    twist: int = 0
    precise: int = 0


@dataclass(frozen=True)
class Light:
    direction: Vector = ORIGIN  # the way it travels; none leaves the light off
    colour: Vector = ORIGIN


@dataclass(frozen=True)
class Fog:
    dqa: int = -4194
    dqb: int = 0x1400000
    colour: Vector = ORIGIN


@dataclass(frozen=True)
class Setup:
    screen: Vector = (320, 240)
    background: Vector = (32, 32, 64)
    projection: int = 400
    ot_bits: int = 10
    view: LookAt | Transform = field(default_factory=LookAt)
    lights: tuple[Light, ...] = (
        Light((100, 100, 100), (208, 208, 208)),
        Light((-100, 20, 60), (96, 64, 32)),
        Light((10, -100, -30), (32, 64, 128)),
    )
    ambient: Vector = (1024, 1024, 1024)
    fog: Fog = Fog()
    frames: int = 1
    record: tuple[int, ...] | None = None

    @property
    def slot_shift(self) -> int:
        """From a depth to its slot in the ordering table."""
        return DEPTH_BITS - self.ot_bits


DEPTH_BITS = 14
