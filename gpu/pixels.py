"""The pixel pipeline, through which every polygon, line and rectangle draws, a block of lanes at a time."""

import numpy as np

from gpu import gp0
from gpu.attributes import BLUE, GREEN, RED, U, V, across_block
from gpu.jit import inline
from gpu.lanes import LANE_COUNT, Lanes, clamp, lane_numbers, load, splat, store, where
from gpu.state import State
from gpu.texture import no_texels, sample
from gpu.trace import Shading, Style, Trace, Write, note_shading, note_span, note_write, observes_row
from gpu.vram import STP_BIT, VRAM_WIDTH

CHANNEL_MAX = 31
GREEN_SHIFT = 5
BLUE_SHIFT = 10
AVERAGE, ADD, SUBTRACT, ADD_QUARTER = range(4)

DITHER_MATRIX = ((-4, 0, -3, 1), (2, -2, 3, -1), (-3, 1, -4, 0), (3, -1, 2, -2))
# Each row is repeated, so that a whole block can be loaded from any of its four columns.
DITHER_PITCH = 4 + LANE_COUNT
DITHER_ROWS = np.tile(np.array(DITHER_MATRIX, np.int32), DITHER_PITCH // 4).ravel()


@inline
def style_of(opcode: int, dithered: bool) -> Style:
    textured = opcode & gp0.TEXTURED != 0
    raw = textured & (opcode & gp0.RAW_TEXTURE != 0)
    return Style(textured, raw, opcode & gp0.SEMI_TRANSPARENT != 0, dithered & (not raw))


@inline
def channels(colour: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    return colour & CHANNEL_MAX, colour >> GREEN_SHIFT & CHANNEL_MAX, colour >> BLUE_SHIFT & CHANNEL_MAX


@inline
def pack(red: Lanes, green: Lanes, blue: Lanes) -> Lanes:
    return red | green << GREEN_SHIFT | blue << BLUE_SHIFT


@inline
def quantise(red: Lanes, green: Lanes, blue: Lanes, dither: Lanes) -> Lanes:
    """Eight bits a channel, or more after modulation, down to five."""
    return pack(
        clamp(red + dither >> 3, 0, CHANNEL_MAX),
        clamp(green + dither >> 3, 0, CHANNEL_MAX),
        clamp(blue + dither >> 3, 0, CHANNEL_MAX),
    )


@inline
def blend_channel(mode: int, back: Lanes, front: Lanes) -> Lanes:
    if mode == AVERAGE:
        return back + front >> 1
    if mode == ADD:
        total = back + front
    elif mode == SUBTRACT:
        total = back - front
    else:
        total = back + (front >> 2)
    return clamp(total, 0, CHANNEL_MAX)


@inline
def blend(mode: int, back: Lanes, front: Lanes) -> Lanes:
    back_red, back_green, back_blue = channels(back)
    red, green, blue = channels(front)
    return pack(
        blend_channel(mode, back_red, red),
        blend_channel(mode, back_green, green),
        blend_channel(mode, back_blue, blue),
    )


@inline
def draw_span(
    state: State, trace: Trace, style: Style, y: int, left: int, right: int, first: Lanes, step: Lanes
) -> None:
    """Draw `left <= x < right`, already clipped. The attributes are `first` at `left`, and grow by `step`."""
    observed = observes_row(trace, y)
    if observed:
        note_span(trace, y, left, right)
    dither = load(DITHER_ROWS, (y & 3) * DITHER_PITCH + (left & 3)) if style.dithered else splat(0)

    x = left
    while x < right:
        red = across_block(first, step, RED)
        green = across_block(first, step, GREEN)
        blue = across_block(first, step, BLUE)
        visible = lane_numbers() < right - x
        blended = splat(-1 if style.semi_transparent else 0)

        if style.textured:
            texels = sample(state, across_block(first, step, U), across_block(first, step, V))
            visible = visible & (texels.colour > 0)
            blended = blended & (texels.colour & STP_BIT > 0)
            if style.raw:
                front = texels.colour & ~STP_BIT
            else:
                # A shade of 128 leaves a texel as it is: five bits become eight.
                texel_red, texel_green, texel_blue = channels(texels.colour)
                front = quantise(
                    texel_red * red >> 4, texel_green * green >> 4, texel_blue * blue >> 4, dither
                )
        else:
            texels = no_texels()
            front = quantise(red, green, blue, dither)

        address = y * VRAM_WIDTH + x
        before = load(state.vram, address)
        colour = front
        if style.semi_transparent:
            colour = where(blended, blend(state.blend_mode, before, front), front)
        unprotected = before & state.mask_to_check < 1
        written = visible & unprotected
        after = where(written, colour | texels.colour & STP_BIT | state.mask_to_set, before)
        store(state.vram, address, after)

        if observed and note_write(trace, y, x, right, Write(front, before, after, unprotected, written)):
            note_shading(trace, state, x, style, Shading(red, green, blue, dither, blended & written, texels))
        x += LANE_COUNT
        first += step * LANE_COUNT
