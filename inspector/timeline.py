"""Which frame of the model is wanted, and the player that gets there."""

import math
from typing import TYPE_CHECKING

from inspector.libhmd.motion.length import Length, sequence_length
from inspector.setup_file import MAX_FRAMES
from inspector.workspace import Workspace

if TYPE_CHECKING:
    from inspector.frame import Frame
    from inspector.player import Player


class Timeline:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.player: Player | None = None
        self.number = 0
        self.patience = math.inf  # seconds that one attempt to reach a frame may take
        self.is_seeking = self.is_playing = False
        self.loops = True
        self._measured: tuple[object, Length] = None, Length(1, ())

    @property
    def length(self) -> int:
        """Of the chosen sequence, and of whatever else the setup plans."""
        model, setup = self._workspace.model, self._workspace.setup
        if model is None:
            return 1
        if self._measured[0] != (model, setup.animation):
            self._measured = (model, setup.animation), sequence_length(model.hmd, setup)
        return max(self._measured[1].frames, setup.frames, *(event.frame + 1 for event in setup.mime), 1)

    def follow_model(self, can_draw: bool) -> None:
        model, drivers = self._workspace.model, self._workspace.drivers
        if model is None or not can_draw:
            self.player, self.is_playing = None, False
        elif not self.player or self.player.hmd is not model.hmd or self.player.user_drivers is not drivers:
            from inspector.player import Player  # brings in numba, which a texture or a scene does not need

            self.player = Player(model.hmd, self._workspace.setup, drivers)

    def want(self, number: int) -> None:
        self.number = max(0, min(number, MAX_FRAMES - 1))

    def after(self, count: int) -> int:
        """Where playing on for some frames leads."""
        number, length = self.number + count, self.length
        return number % length if self.loops else min(number, length - 1)

    def frame(self) -> "Frame | None":
        """None if there is no player, or if it has not arrived yet."""
        setup = self._workspace.setup
        self.is_seeking = bool(self.player and not self.player.approach(setup, self.number, self.patience))
        if self.player is None or self.is_seeking:
            return None
        return self.player.frame(setup, self.number, self._workspace.loading.vram.cells)
