"""A signature is only a candidate. These say how long the asset there is, or that there is none."""

import numpy as np
from numpy.typing import NDArray

from formats import tim
from formats.disc import Track
from formats.hmd import layouts
from formats.hmd.reader import MAX_BLOCKS, MAX_SIZE, read_hmd
from formats.layout import WORD, FormatError, read
from inspector.checks.catalogue import CATALOGUE
from inspector.structure.hmd import add_hmd
from inspector.structure.tree import Node, Structure

FIRST_WORDS = 5
_TIM_ID, _HIGHEST_MODE = 0x10, 5
_CONSOLE_RAM = 2 << 20
_FIRST_ADDRESS = 0x8000_0000

Words = NDArray[np.int64]


def candidates(words: NDArray[np.uint32]) -> list[tuple[int, str]]:
    """The places at which the first words could be an asset's, with its format."""
    places = np.flatnonzero(
        words[: max(0, len(words) - FIRST_WORDS + 1)] | 0x40 == layouts.VERSION
    )  # or 0x10
    first, second, third, fourth, fifth = (
        words[places + step].astype(np.int64) for step in range(FIRST_WORDS)
    )
    is_tim = (first == _TIM_ID) & (second & tim.MODE_MASK <= _HIGHEST_MODE) & _is_rect(fourth, fifth)
    is_tim &= (third > tim.BLOCK.itemsize) & (third <= 2 * tim.MAX_WIDTH * tim.MAX_HEIGHT + 16)
    is_pointer = np.where(
        second == 1, third >= _FIRST_ADDRESS, (third >= 4 + fourth) & (third < MAX_SIZE // WORD)
    )
    is_hmd = (first == layouts.VERSION) & (second <= 1) & (fourth > 0) & (fourth <= MAX_BLOCKS) & is_pointer
    found = is_tim | is_hmd
    return list(
        zip((places[found] * WORD).tolist(), np.where(is_tim[found], "tim", "hmd").tolist(), strict=True)
    )


def _is_rect(corner: Words, size: Words) -> NDArray[np.bool_]:
    x, y, w, h = corner & 0xFFFF, corner >> 16, size & 0xFFFF, size >> 16
    return np.asarray(
        (x < tim.MAX_WIDTH)
        & (y <= tim.MAX_HEIGHT)
        & (w > 0)
        & (w <= tim.MAX_WIDTH)
        & (h > 0)
        & (h <= tim.MAX_HEIGHT)
    )


def tim_size(track: Track, offset: int) -> int | None:
    """Some real files have a wrong length in one block, so one exact block is proof enough."""
    start = track.read(offset, tim.HEADER.itemsize)
    has_clut, end, is_proved = bool(start[WORD] & tim.HAS_CLUT), offset + len(start), False
    for is_clut in (True, False)[not has_clut :]:
        try:
            length, x, y, w, h = read(track.read(end, tim.BLOCK.itemsize), 0, tim.BLOCK, "a block").values()
        except FormatError:
            return None
        needed = tim.BLOCK.itemsize + 2 * w * h
        is_exact = needed <= length <= needed + 2
        if x >= tim.MAX_WIDTH or y > tim.MAX_HEIGHT or w > tim.MAX_WIDTH or h > tim.MAX_HEIGHT:
            return None
        if not (w * h or is_exact) or (is_clut and length < needed and not w * h):
            return None
        is_proved |= is_exact and w * h > 0
        is_padded = is_clut and length > needed
        end += length if is_padded or (is_exact and end + length <= track.size) else needed
    return end - offset if is_proved and end <= track.size else None


def hmd_size(track: Track, offset: int) -> int | None:
    """An HMD stores no length: it ends with the furthest byte that any of its records reaches."""
    start = np.frombuffer(track.read(offset, 4 * WORD), "<u4").tolist()
    if (
        start[1] == 0
        and not 0 < int.from_bytes(track.read(offset + WORD * start[2], WORD), "little") <= 0xFFFF
    ):
        return None
    for window in (_CONSOLE_RAM, MAX_SIZE):
        data = track.read(offset, window)
        size = _extent(data)
        is_all_there_is = len(data) < window or window == MAX_SIZE
        if is_all_there_is or (size and size < window * 7 // 8) or (not size and not _reaches_past(data)):
            break
    return size


def _reaches_past(data: bytes) -> bool:
    """Whether the header section or a block's first set could lie beyond these bytes."""
    words = np.frombuffer(data, "<u4", len(data) // WORD)
    pointers = np.append(words[4 : 4 + words[3]], words[2]).astype(np.int64) * WORD
    return bool(pointers.max() < MAX_SIZE)


def _extent(data: bytes) -> int | None:
    try:
        hmd = read_hmd(data)
    except FormatError:
        return None
    if not hmd.primitives or any(CATALOGUE[fault.code].severity == "error" for fault in hmd.faults):
        return None
    add_hmd(root := Node(""), hmd)
    return min(len(data), -(-Structure(root).extent // WORD) * WORD)
