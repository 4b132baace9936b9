"""Threads that draw bands. They use no executor, whose futures are slow beside a frame of 0.6 ms."""

from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from threading import Lock, Thread

Work = Callable[[], object]

_offered: SimpleQueue[Work] = SimpleQueue()


class _Once:
    """Work for whichever thread calls it first. A later call returns when that is done."""

    def __init__(self, work: Work) -> None:
        self._work: Work | None = work
        self._lock = Lock()

    def __call__(self) -> None:
        with self._lock:
            if self._work:
                self._work()
                self._work = None


def run_together(own: Work, others: Sequence[Work]) -> None:
    """Do some works at once. Any that no thread has begun in time, as the cores are busy, is done here."""
    shared = list(map(_Once, others))
    for number, work in enumerate(shared):
        _start_thread(number)
        _offered.put(work)
    own()
    for work in shared:
        work()


@cache
def _start_thread(number: int) -> None:
    Thread(target=_serve, name=f"band {number + 1}", daemon=True).start()


def _serve() -> None:
    while True:
        _offered.get()()
