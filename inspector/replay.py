"""Run part of a frame again, to see what its capture does not hold."""

from typing import TYPE_CHECKING

from inspector.libhmd.memory import Memory, map_unit
from inspector.libhmd.runtime import Snapshot
from inspector.steps import Phase, Step

if TYPE_CHECKING:
    from inspector.player import Player


class Replay:
    def __init__(self, player: "Player", start: Snapshot) -> None:
        self._player, self._start = player, start

    def memory(self, step: Step) -> bytes:
        """The loaded file after a step."""
        hmd = self._player.hmd
        if step.phase is Phase.LOAD:
            return hmd.data
        if step.phase is Phase.MAP:
            map_unit(hmd, memory := Memory.copy_of(hmd))
            return memory.bytes.tobytes()
        if step.phase is Phase.SCAN:
            return self._player.scanned.memory
        sorter = self._player.spare
        sorter.runtime.restore(self._start)
        sorter.sort(step.number + 1 if step.phase is Phase.CALL else None)
        return sorter.runtime.memory.bytes.tobytes()
