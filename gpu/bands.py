"""Find runs of commands that several threads can draw at once, each in its own band of rows.

The bands are independent if the drawing area stays the same, all writes are inside it, and all texels and
palettes are outside it. Every thread goes through the whole run, with the area narrowed to its band.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpu import gp0
from gpu.lanes import LANE_COUNT
from gpu.rectangles import rectangle_bounds
from gpu.state import DEPTH_15_BIT, STATE, State, apply_setting, clut_entries, set_texture_page, word_at
from gpu.vram import PAGE_HEIGHT, PAGE_WIDTH, VRAM_HEIGHT, VRAM_WIDTH, clut_position
from jit.functions import inline, kernel
from jit.records import record_dtype

# Work is counted in untextured pixels.
WORK_PER_ROW = 8
TEXTURE_COST = 2
# Only this share of the triangles after the first few is weighed, which balances the bands well enough.
ALWAYS_WEIGHED = 128
WEIGHED_ONE_IN = 7
# Reading a primitive costs each band about this much, so a stream of smaller ones is left to one thread.
WORK_TO_READ = 48
SPECKS_TO_GIVE_UP = 512

MOST_BANDS = 8  # each reads every command, so more gain little


class Plan:
    """The record layout of what `find_run` works in, and of the bands that it chooses."""

    state: Annotated[NDArray[Any], STATE, 1]  # runs ahead of the GPU's
    work_changes: Annotated[NDArray[np.int64], np.int64, VRAM_HEIGHT + 1]  # from one row to the next
    edges: Annotated[NDArray[np.int64], np.int64, MOST_BANDS + 1]  # each band's first row, then the end


PLAN = record_dtype(Plan)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@kernel
def find_run(
    states: NDArray[Any], plans: NDArray[Any], words: gp0.Words, start: int, bands: int, band_work: int
) -> tuple[int, int]:
    """Return the start and end of the next run with `band_work` for each band, or an empty run."""
    plan: Plan = plans[0]
    plan.state[0] = states[0]
    state: State = plan.state[0]
    if state.upload_remaining or state.line_opcode:  # the words begin inside a command
        return start, start
    while start < len(words):
        stop, total, primitives = weigh_run(state, plan, words, start)
        is_worth_it = total >= bands * band_work and has_separate_rows(state)
        if is_worth_it:
            share_rows(state, plan, total, bands, band_work // 6)
        for y in range(len(plan.work_changes) if total else 0):
            plan.work_changes[y] = 0
        if is_worth_it:
            return start, stop
        if are_specks(primitives, total):
            break
        if stop < len(words):
            apply_setting(state, word_at(words, stop) >> gp0.OPCODE_SHIFT, word_at(words, stop))
            stop += gp0.command_length(words, stop)
        start = stop
    return start, start


@inline
def are_specks(primitives: int, work: int) -> bool:
    return primitives >= SPECKS_TO_GIVE_UP and work < primitives * WORK_TO_READ


@inline
def has_separate_rows(state: State) -> bool:
    """Whether no block of lanes can run off the end of a row into the drawing area of the next."""
    return state.area_right + LANE_COUNT <= VRAM_WIDTH + state.area_left


@inline
def weigh_run(state: State, plan: Plan, words: gp0.Words, start: int) -> tuple[int, int, int]:
    """Return where the run from `start` ends, its work, and how many polygons and rectangles it has."""
    total = primitives = 0
    while start < len(words) and not (primitives == SPECKS_TO_GIVE_UP and are_specks(primitives, total)):
        opcode = word_at(words, start) >> gp0.OPCODE_SHIFT
        family, length = opcode & gp0.FAMILY_MASK, gp0.command_length(words, start)
        if start + length > len(words):
            break
        if family in (gp0.POLYGON, gp0.RECTANGLE):
            textured = opcode & gp0.TEXTURED != 0
            if textured and samples_area(state, words, start):
                break
            primitives += 1
            if primitives <= ALWAYS_WEIGHED or primitives % WEIGHED_ONE_IN == 0:
                weight = (TEXTURE_COST if textured else 1) * (
                    WEIGHED_ONE_IN if primitives > ALWAYS_WEIGHED else 1
                )
                total += add_work(state, plan, box_of(state, words, start), weight)
        elif opcode == gp0.FILL:
            if not fills_within_area(state, words, start):
                break
        elif family in (gp0.COPY, gp0.UPLOAD) or opcode in (gp0.AREA_TOP_LEFT, gp0.AREA_BOTTOM_RIGHT):
            break
        else:
            apply_setting(state, opcode, word_at(words, start))
        start += length
    return start, total, primitives


@inline
def fills_within_area(state: State, words: gp0.Words, start: int) -> bool:
    x, y = gp0.fill_position(word_at(words, start + 1))
    width, height = gp0.fill_size(word_at(words, start + 2))
    in_columns = state.area_left <= x and x + width <= state.area_right + 1
    return in_columns and state.area_top <= y and y + height <= state.area_bottom + 1


@inline
def samples_area(state: State, words: gp0.Words, start: int) -> bool:
    """Take a textured primitive's page, and return whether that or its palette meets the drawing area."""
    opcode = word_at(words, start) >> gp0.OPCODE_SHIFT
    if opcode & gp0.FAMILY_MASK == gp0.POLYGON:
        set_texture_page(state, word_at(words, start + 4 + (opcode & gp0.GOURAUD != 0)) >> 16)
    if meets_area(state, Box(state.page_x, state.page_y, PAGE_WIDTH << state.depth, PAGE_HEIGHT)):
        return True
    x, y = clut_position(word_at(words, start + 2) >> 16)
    return state.depth != DEPTH_15_BIT and meets_area(state, Box(x, y, clut_entries(state), 1))


@inline
def meets_area(state: State, box: Box) -> bool:
    """Whether a box, which wraps at the right of VRAM, has a cell in the drawing area."""
    right = box.x + box.width
    in_columns = (
        box.x <= state.area_right and right > state.area_left
    ) or right - VRAM_WIDTH > state.area_left
    return in_columns and box.y <= state.area_bottom and box.y + box.height > state.area_top


@inline
def box_of(state: State, words: gp0.Words, start: int) -> Box:
    """Return the rows of a polygon or rectangle, and about as many columns as it fills."""
    opcode = word_at(words, start) >> gp0.OPCODE_SHIFT
    if opcode & gp0.FAMILY_MASK == gp0.RECTANGLE:
        return Box(*rectangle_bounds(state, words, start))
    stride = 1 + (opcode & gp0.GOURAUD != 0) + (opcode & gp0.TEXTURED != 0)
    left, top = right, bottom = gp0.vertex_position(word_at(words, start + 1))
    for corner in range(1, 4 if opcode & gp0.QUAD else 3):
        x, y = gp0.vertex_position(word_at(words, start + 1 + corner * stride))
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    width = right - left if opcode & gp0.QUAD else (right - left) // 2
    return Box(left + state.offset_x, top + state.offset_y, width, bottom - top)


@inline
def add_work(state: State, plan: Plan, box: Box, weight: int) -> int:
    top, end = max(box.y, state.area_top), min(box.y + box.height, state.area_bottom + 1)
    width = min(box.x + box.width, state.area_right + 1) - max(box.x, state.area_left)
    if top >= end or width < 0:
        return 0
    each_row = (width + WORK_PER_ROW) * weight
    plan.work_changes[top] += each_row
    plan.work_changes[end] -= each_row
    return each_row * (end - top)


@inline
def share_rows(state: State, plan: Plan, total: int, bands: int, head_start: int) -> None:
    """Cut the drawing area into bands of equal work, but for the first, which need not wait for a thread."""
    y, in_row, done = state.area_top, 0, 0
    for band in range(bands):
        plan.edges[band] = y
        while (done - head_start) * bands < (total - head_start) * (band + 1):
            in_row += plan.work_changes[y]
            done += in_row
            y += 1
    plan.edges[bands] = state.area_bottom + 1
