"""Child processes that search a large container from its end, while the scan itself works from the start.

The scan takes what they have finished, and never waits for them. So one that fails costs only time.
"""

import gc
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Thread
from typing import IO

from inspector.sources.disc.container import open_container
from inspector.sources.disc.hits import MAX_HITS, Hit
from inspector.sources.disc.stretches import MAX_EXTRA_RECORDS, Lead, search_stretch, stretches_of
from inspector.support.children import start_module

_MOST_SCOUTS = 3  # each takes 60 MB
_STRETCHES_WHILE_STARTING = 12  # about so many are searched in the time that a process takes to start

Searched = dict[int, list[Lead]]  # by the number of the stretch


def scouts_for(stretch_count: int) -> int:
    return min((os.cpu_count() or 1) - 1, _MOST_SCOUTS, stretch_count // _STRETCHES_WHILE_STARTING)


@contextmanager
def scouting(path: Path, count: int) -> Iterator[Searched]:
    """Start some scouts, and give the dictionary that fills with their results. Leaving ends them."""
    searched: Searched = {}
    with ExitStack() as stack:
        for number in range(count):
            words = str(path), str(number), str(count)
            scout = stack.enter_context(start_module(__name__, words, subprocess.PIPE, subprocess.DEVNULL))
            listener = Thread(target=_listen, args=(scout.stdout, searched), name="scout", daemon=True)
            listener.start()
            stack.callback(listener.join)
            stack.callback(scout.kill)
        yield searched


def _listen(lines: IO[bytes], searched: Searched) -> None:
    for line in lines:
        if line.endswith(b"\n"):  # or the scout was ended as it wrote
            number, leads = json.loads(line)
            searched[number] = [
                Lead(at, records, size, hit and Hit(*hit)) for at, records, size, hit in leads
            ]


def _scout(path: Path, own_number: int, count: int) -> None:
    """Print a line for each of this scout's stretches. Near a limit, leave the rest to the scan."""
    kept = 0
    with open_container(path) as container:
        for number, stretch in list(enumerate(stretches_of(container)))[-1 - own_number :: -count]:
            leads, followed = list[Lead](), 0
            for lead in search_stretch(stretch):
                followed += lead.records
                if followed > lead.position + MAX_EXTRA_RECORDS or kept + len(leads) > MAX_HITS:
                    return
                if lead.records or lead.hit:
                    leads.append(lead)
            kept += len(leads)
            print(json.dumps([number, [*leads, lead]]), flush=True)


if __name__ == "__main__":
    gc.freeze()  # so that collections need not visit the libraries
    _scout(Path(sys.argv[1]), *map(int, sys.argv[2:]))
