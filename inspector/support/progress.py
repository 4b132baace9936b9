"""Long work as a generator that yields the share done, which the window shows and other callers ignore."""

import time
from collections.abc import Generator, Iterable, Iterator
from typing import TypeVar, cast

R = TypeVar("R")
T = TypeVar("T")

_ITEMS_BETWEEN_SLEEPS, _SECONDS_TO_WAKE = 64, 0.0002
Work = Generator[float | None, None, None]  # None while the share is unknown


def finished(work: Generator[object, None, R]) -> R:
    try:
        while True:
            next(work)
    except StopIteration as stop:
        return cast(R, stop.value)


def at_share(work: Generator[object, None, R], share: float) -> Generator[float, None, R]:
    """Run one part of some work, and yield the share of the whole at each of its steps."""
    try:
        while True:
            next(work)
            yield share
    except StopIteration as stop:
        return cast(R, stop.value)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """Yield the items of a long loop of small numpy calls, and now and then sleep to let other threads run.

    Each such call lets go of the GIL too briefly for the window to take it, and starts its wait anew.
    """
    for number, item in enumerate(items, 1):
        if number % _ITEMS_BETWEEN_SLEEPS == 0:
            time.sleep(_SECONDS_TO_WAKE)
        yield item
