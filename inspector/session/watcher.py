"""Notice when open files, or those of an open folder, change on disk.

It polls rather than subscribes: that survives editors which replace a file, works on network drives, and
holds nothing open on Windows.
"""

import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path

from inspector.session.workspace import Workspace
from inspector.support.files import Stamp, stamp_of

_SECONDS_FOR_A_POLL = 0.005


class Watcher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[Path, Stamp] = {}
        self._last_seen: dict[Path, Stamp] = {}
        workspace.changed.connect(self._list_paths)
        self._list_paths()

    def _list_paths(self) -> None:
        scenes = self._workspace.stored.scenes.values()
        paths = {
            *self._workspace.inputs,
            *filter(None, [self._workspace.project_target]),
            *(path for scene in scenes for path in scene.consulted),
        }
        self._known = {path: self._known[path] if path in self._known else stamp_of(path) for path in paths}

    def has_changed(self) -> bool:
        """Poll the files. Return True, once, when a change has stayed the same for two polls."""
        seen = {path: stamp_of(path) for path in self._known}
        is_settled, self._last_seen = seen == self._last_seen, seen
        if is_changed := is_settled and seen != self._known:
            self._known = seen
        return is_changed


class FolderWatcher:
    """Polls any number of paths in turn, as many each time as take a few milliseconds."""

    def __init__(self, stamps: Mapping[Path, Stamp]) -> None:
        self._known, self._turns = dict(stamps), deque(stamps)
        self._changed: dict[Path, Stamp] = {}

    def has_changed(self) -> bool:
        """Return True, once, when a change has stayed the same for two polls."""
        if self._changed:
            before, self._changed = self._changed, {path: stamp_of(path) for path in self._changed}
            if is_settled := before == self._changed:
                self._known |= self._changed
                self._changed = {}
            return is_settled
        end = time.monotonic() + _SECONDS_FOR_A_POLL
        for _ in range(len(self._turns)):
            path = self._turns[0]
            self._turns.rotate(-1)
            if (stamp := stamp_of(path)) != self._known[path]:
                self._changed[path] = stamp
            if time.monotonic() > end:
                break
        return False
