"""The drivers, one family to a module. A family's `bind` runs while scanning, and returns the driver."""

from collections.abc import Callable, Iterable

from formats.hmd.model import Primitive
from formats.hmd.polygons import record_layouts
from formats.hmd.type_word import ANIMATION
from inspector.libhmd import driver_table
from inspector.libhmd.drivers import (
    animation,
    envmap,
    equipment,
    ground,
    image,
    independent,
    mime,
    precalculation,
    shared,
    subdivision,
)
from inspector.libhmd.runtime import Driver, Runtime

Binder = Callable[[Runtime, Primitive], Driver]


def do_nothing() -> None:
    pass


def _bind_nothing(_runtime: Runtime, _primitive: Primitive) -> Driver:
    return do_nothing


_FAMILIES: tuple[tuple[Iterable[int], Binder], ...] = (
    (driver_table.IDLE, _bind_nothing),
    (driver_table.IMAGES, image.bind),
    (driver_table.INDEPENDENT, independent.bind),
    (driver_table.PRECALCULATIONS, precalculation.bind),
    (driver_table.SHARED, shared.bind),
    (driver_table.SUBDIVISION, subdivision.bind),
    ([ANIMATION], animation.bind),
    (driver_table.MIME, mime.bind),
    (driver_table.GROUND, ground.bind),
    (driver_table.ENVMAP, envmap.bind),
    (driver_table.EQUIPMENT, equipment.bind),
)
BINDERS = {word: bind for words, bind in _FAMILIES for word in words}


def bind_without_driver(runtime: Runtime, primitive: Primitive) -> Driver:
    """Nothing is drawn, but the capture still lists the polygons where their layout is known."""
    if primitive.type is None or not record_layouts(primitive.type):
        return do_nothing
    family = shared if primitive.type.is_shared else independent
    driver: Driver = family.bind(runtime, primitive, has_driver=False)
    return driver
