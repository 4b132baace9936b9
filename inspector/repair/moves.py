"""Where the user has put images and CLUTs, apart from what their files say."""

from collections.abc import Mapping
from dataclasses import replace

from inspector.vram.textures import Block, Texture, UploadKey

Position = tuple[int, int]
Moves = Mapping[UploadKey, Position]  # by name, so that they outlast a file being read again


def moved(texture: Texture, moves: Moves) -> Texture:
    pixels, clut = (moves.get(UploadKey(*texture.key, is_clut)) for is_clut in (False, True))
    if not (pixels or clut):
        return texture
    return replace(texture, pixels=_at(texture.pixels, pixels), clut=_at(texture.clut, clut))


def _at(block: Block | None, position: Position | None) -> Block | None:
    if block is None or position is None:
        return block
    return replace(block, rect=block.rect._replace(x=position[0], y=position[1]))


class History:
    """Every state of the moves, for undo and redo."""

    def __init__(self) -> None:
        self._states: list[Moves] = [{}]
        self._place = 0
        self.saved: Moves = {}

    @property
    def moves(self) -> Moves:
        return self._states[self._place]

    def add(self, moves: Moves) -> None:
        self._states[self._place + 1 :] = [{**self.moves, **moves}]
        self._place += 1

    def can_go(self, direction: int) -> bool:
        return 0 <= self._place + direction < len(self._states)

    def go(self, direction: int) -> None:
        if self.can_go(direction):
            self._place += direction

    def forget(self, keys: set[UploadKey]) -> None:
        """The steps that concerned only these go too."""
        if keys:
            states = [{key: at for key, at in state.items() if key not in keys} for state in self._states]
            kept = [i for i, state in enumerate(states) if i == 0 or state != states[i - 1]]
            self._states, self._place = [states[i] for i in kept], sum(i <= self._place for i in kept) - 1

    @property
    def keys(self) -> set[UploadKey]:
        return {key for state in self._states for key in state}
