"""Fills, copies and uploads. They ignore the offset and the drawing area, and wrap at the edges of VRAM."""

from gpu import gp0
from gpu.canvas import Canvas
from gpu.colours import BLUE_SHIFT, CHANNEL_MAX, GREEN_SHIFT
from gpu.lanes import LANE_COUNT, lane_numbers, load, store, where
from gpu.state import TRANSFER_BUFFER_CELLS, X_MASK, Y_MASK, State, word_at
from gpu.trace import Write, note_span, note_write, observes_row
from gpu.vram import STP_BIT, VRAM_WIDTH
from jit.functions import inline, routine


@routine
def fill(state: State, canvas: Canvas, words: gp0.Words, start: int) -> None:
    rgb = word_at(words, start)
    red, green, blue = rgb >> 3 & CHANNEL_MAX, rgb >> 11 & CHANNEL_MAX, rgb >> 19 & CHANNEL_MAX
    x, y = gp0.fill_position(word_at(words, start + 1))
    width, height = gp0.fill_size(word_at(words, start + 2))
    for column in range(width):
        state.transfer_buffer[column] = red | green << GREEN_SHIFT | blue << BLUE_SHIFT
    for row in range(y, y + height):
        if not state.is_band or state.area_top <= row <= state.area_bottom:
            write_row(state, canvas, x, row, 0, width, masked=False)


@routine
def copy(state: State, canvas: Canvas, words: gp0.Words, start: int) -> None:
    """Copy a VRAM rectangle from the top row down. Each row is read whole before it is written.

    That order shows when the two areas overlap.
    """
    source_x, source_y = gp0.vram_pair(word_at(words, start + 1))
    x, y = gp0.vram_pair(word_at(words, start + 2))
    width, height = gp0.transfer_size(word_at(words, start + 3))
    for row in range(height):
        source_row = ((source_y + row) & Y_MASK) * VRAM_WIDTH
        for column in range(width):
            state.transfer_buffer[column] = canvas.memory.vram[source_row + ((source_x + column) & X_MASK)]
        write_row(state, canvas, x, y + row, 0, width, masked=True)


@inline
def begin_upload(state: State, words: gp0.Words, start: int) -> None:
    state.upload_x, state.upload_y = gp0.vram_pair(word_at(words, start + 1))
    state.upload_width, height = gp0.transfer_size(word_at(words, start + 2))
    state.upload_done, state.upload_remaining = 0, state.upload_width * height


@routine
def continue_upload(state: State, canvas: Canvas, words: gp0.Words, start: int) -> int:
    """Take as many pixels as have come and fit the buffer. Returns the words used."""
    cells = min(state.upload_remaining, 2 * (len(words) - start), TRANSFER_BUFFER_CELLS)
    length = (cells + 1) // 2
    for index in range(length):
        word = word_at(words, start + index)
        state.transfer_buffer[2 * index] = word & 0xFFFF
        state.transfer_buffer[2 * index + 1] = word >> 16

    taken = 0
    while taken < cells:
        row, column = divmod(state.upload_done + taken, state.upload_width)
        count = min(cells - taken, state.upload_width - column)
        write_row(state, canvas, state.upload_x + column, state.upload_y + row, taken, count, masked=True)
        taken += count
    state.upload_done += cells
    state.upload_remaining -= cells
    return length


@routine
def write_row(state: State, canvas: Canvas, x: int, y: int, source: int, count: int, masked: bool) -> None:
    """Write `count` cells of the transfer buffer from `source` on, obeying the mask setting if `masked`."""
    mask_to_set, mask_to_check = (state.mask_to_set, state.mask_to_check) if masked else (0, 0)
    y &= Y_MASK
    observed = observes_row(canvas.trace, y)
    left = x & X_MASK
    while count > 0:  # twice, if the row wraps
        right = min(left + count, VRAM_WIDTH)
        if observed:
            note_span(canvas.trace, y, left, right)
        for x in range(left, right, LANE_COUNT):
            address = y * VRAM_WIDTH + x
            cells, before = load(state.transfer_buffer, source + x - left), load(canvas.memory.vram, address)
            unprotected = (before & mask_to_check) < STP_BIT
            written = unprotected & (lane_numbers() < right - x)
            after = where(written, cells | mask_to_set, before)
            store(canvas.memory.vram, address, after)
            if observed:
                note_write(
                    canvas.trace, y, x, right, Write(cells & ~STP_BIT, before, after, unprotected, written)
                )
        source += right - left
        count -= right - left
        left = 0
