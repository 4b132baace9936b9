"""The patch of meadow that the fox stands on."""

from collections.abc import Iterator

from scripts.demos.figure import paintwork as paint
from scripts.demos.figure.mesh import Mesh, Ring, ball, loft, tuft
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
    cap = [Ring(-16), Ring(-14.8, 4.6), Ring(-11.5, 7.8), Ring(-8.5, 8.4), Ring(-8)]
    stalk = [Ring(-8, 2.2), Ring(-3, 3.2), Ring(0, 2.8)]
    for part in loft(paint.TOADSTOOL, 10, {Joint.BASE: cap}), loft(paint.CREAM, 6, {Joint.BASE: stalk}):
        yield part.placed((-33, 0, -12), (0, 0, -6))
        yield part.placed((-19, 0, -28), (0, 50, 8), scale=0.6)
    stone = ball(paint.STONE, Joint.BASE, (6, 4.2, 5.1), sides=6).faceted()
    yield stone.placed((34, -3.3, -1), (8, -9, 12))
    yield stone.placed((32, -1.9, -13), (8, -42, 12), scale=0.55)
    for root, turn in (((29, 0, 22), -25), ((-35, 0, 9), 150)):
        yield from tuft(paint.GRASS, Joint.BASE, root, turn)
