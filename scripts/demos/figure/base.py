"""The patch of meadow that the fox stands on."""

from collections.abc import Iterator

from scripts.demos.figure import paintwork as paint
from scripts.demos.figure.mesh import Mesh, Ring, ball, loft
from scripts.demos.figure.skeleton import Joint

RADIUS = 44
SIDES = 20


def base_parts() -> Iterator[Mesh]:
    # Narrow rings keep the ground from being sorted in front of the boots.
    lawn = [Ring(0, radius) for radius in (0, 7, 13, 19, 25, 31, 38)] + [Ring(1.5, RADIUS)]
    upright = loft(paint.LAWN, SIDES, {Joint.BASE: lawn}).placed((0, 0, 0), (90, 0, 0))
    yield upright.projected((-RADIUS, -RADIUS, RADIUS, RADIUS)).placed((0, 0, 0), (-90, 0, 0))
    soil = [Ring(1.5, RADIUS), Ring(5.5, RADIUS + 0.5), Ring(11, RADIUS - 4), Ring(11)]
    yield loft(paint.SOIL, SIDES, {Joint.BASE: soil})
    for x, z, size in ((-31, -14, 1), (-23, -25, 0.6)):
        cap = [
            Ring(-16 * size),
            *[Ring(y * size, r * size) for y, r in ((-14.8, 4.6), (-11.5, 7.8), (-8.5, 8.4))],
        ]
        yield loft(paint.TOADSTOOL, 10, {Joint.BASE: [*cap, Ring(-8 * size)]}).placed((x, 0, z))
        stalk = [Ring(-8 * size, 2.2 * size), Ring(-3 * size, 3.2 * size), Ring(0, 2.8 * size)]
        yield loft(paint.CREAM, 6, {Joint.BASE: stalk}).placed((x, 0, z))
    for x, z, size in ((33, -3, 6), (30, -14, 3.4)):
        stone = ball(paint.STONE, Joint.BASE, (size, 0.7 * size, 0.85 * size), 6)
        yield stone.placed((x, -0.55 * size, z), (8, 3 * z, 12)).faceted()
