"""The GPU's state between words, and the commands that only change that state."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gpu import gp0
from gpu.lanes import LANE_COUNT, load, store
from gpu.vram import PAGE_HEIGHT, PAGE_WIDTH, STP_BIT, VRAM_HEIGHT, VRAM_WIDTH, Cells, clut_position
from jit.functions import inline, routine
from jit.records import record_dtype

VRAM_CELLS = VRAM_WIDTH * VRAM_HEIGHT
X_MASK = VRAM_WIDTH - 1
Y_MASK = VRAM_HEIGHT - 1
TRANSFER_BUFFER_CELLS = VRAM_WIDTH  # a copy reads a whole row at a time
CLUT_CACHE_ENTRIES = 256
CLUT_ATTRIBUTE_MASK = 0x7FFF
DEPTH_4_BIT, DEPTH_8_BIT, DEPTH_15_BIT = range(3)

# Kernels decode words with the very functions that describe them.
for _decoder in (
    clut_position,
    gp0.area_corner,
    gp0.command_length,
    gp0.draw_offset,
    gp0.ends_polyline,
    gp0.fill_position,
    gp0.fill_size,
    gp0.rectangle_side,
    gp0.signed_11,
    gp0.texture_window,
    gp0.transfer_size,
    gp0.vertex_position,
    gp0.vram_pair,
):
    inline(_decoder)


class Memory:
    """VRAM, as the layout of one record."""

    # Cells are read and written a block of lanes at a time, so arrays of them have a spare block at the end.
    vram: Annotated[Cells, np.uint16, VRAM_CELLS + LANE_COUNT]


class State:
    """The rest of the GPU's state, as the layout of one record. All zeros is the state after a reset."""

    transfer_buffer: Annotated[Cells, np.uint16, TRANSFER_BUFFER_CELLS + LANE_COUNT]

    clut_cache: Annotated[Cells, np.uint16, CLUT_CACHE_ENTRIES]
    clut_attribute: int
    clut_entries_loaded: int

    page_x: int
    page_y: int
    depth: int
    blend_mode: int
    dither: bool
    flip_x: bool
    flip_y: bool

    # The texture window replaces the bits of u and v under its mask.
    window_mask_u: int
    window_mask_v: int
    window_u: int
    window_v: int

    # The drawing area includes both corners.
    area_left: int
    area_top: int
    area_right: int
    area_bottom: int
    is_band: bool  # the area is one thread's share of the true one, so a fill keeps to its rows too
    offset_x: int
    offset_y: int

    # STP_BIT or zero: what is set in each cell written, and what protects a cell that has it.
    mask_to_set: int
    mask_to_check: int

    # A line in progress: its opcode, or zero, and the words of its latest vertex.
    line_opcode: int
    line_colour: int
    line_position: int
    line_may_end: bool  # the second vertex is never taken for the end mark

    # An upload in progress. The sizes are in cells.
    upload_x: int
    upload_y: int
    upload_width: int
    upload_done: int
    upload_remaining: int


MEMORY = record_dtype(Memory)
STATE = record_dtype(State)


def as_grid(field: NDArray[Any]) -> NDArray[Any]:
    """A record's field that has an element for each cell of VRAM, as a view in rows."""
    return field[0, :VRAM_CELLS].reshape(VRAM_HEIGHT, VRAM_WIDTH)


@inline
def word_at(words: gp0.Words, index: int) -> int:
    """A word as a signed 64-bit integer: numba makes floats of arithmetic that mixes signs at that width."""
    return int(np.int64(words[np.uint64(index)]))


@routine
def apply_setting(state: State, opcode: int, word: int) -> None:
    """Carry out a one-word command. Those not named here have no effect on drawing."""
    if opcode == gp0.CLEAR_CACHE:
        state.clut_entries_loaded = 0
    elif opcode == gp0.DRAW_MODE:
        set_texture_page(state, word)
        state.dither = word & gp0.DITHER != 0
        state.flip_x = word & gp0.FLIP_X != 0
        state.flip_y = word & gp0.FLIP_Y != 0
    elif opcode == gp0.TEXTURE_WINDOW:
        state.window_mask_u, state.window_mask_v, offset_u, offset_v = gp0.texture_window(word)
        state.window_u = offset_u & state.window_mask_u
        state.window_v = offset_v & state.window_mask_v
    elif opcode == gp0.AREA_TOP_LEFT:
        state.area_left, state.area_top = gp0.area_corner(word)
    elif opcode == gp0.AREA_BOTTOM_RIGHT:
        state.area_right, bottom = gp0.area_corner(word)
        state.area_bottom = min(bottom, VRAM_HEIGHT - 1)  # the field has room for a second megabyte
    elif opcode == gp0.DRAW_OFFSET:
        state.offset_x, state.offset_y = gp0.draw_offset(word)
    elif opcode == gp0.MASK_SETTING:
        state.mask_to_set = STP_BIT if word & gp0.SET_MASK else 0
        state.mask_to_check = STP_BIT if word & gp0.CHECK_MASK else 0


@inline
def set_texture_page(state: State, attribute: int) -> None:
    state.page_x = (attribute & 15) * PAGE_WIDTH
    state.page_y = (attribute >> 4 & 1) * PAGE_HEIGHT
    state.blend_mode = attribute >> 5 & 3
    state.depth = min(attribute >> 7 & 3, DEPTH_15_BIT)


@inline
def clut_entries(state: State) -> int:
    return 16 if state.depth == DEPTH_4_BIT else CLUT_CACHE_ENTRIES


@routine
def load_clut(state: State, memory: Memory, attribute: int) -> None:
    """Fill the CLUT cache, unless it holds this palette already, however stale its colours."""
    if state.depth == DEPTH_15_BIT:
        return
    attribute &= CLUT_ATTRIBUTE_MASK
    entries = clut_entries(state)
    if attribute == state.clut_attribute and entries <= state.clut_entries_loaded:
        return
    x, y = clut_position(attribute)
    for entry in range(0, entries, LANE_COUNT):  # a CLUT is aligned, so no block straddles the wrap
        store(state.clut_cache, entry, load(memory.vram, y * VRAM_WIDTH + ((x + entry) & X_MASK)))
    state.clut_attribute = attribute
    state.clut_entries_loaded = entries
