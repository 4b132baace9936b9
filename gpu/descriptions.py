"""GP0 commands in words."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from gpu.gp0 import (
    AREA_BOTTOM_RIGHT,
    AREA_TOP_LEFT,
    CHECK_MASK,
    CLEAR_CACHE,
    COPY,
    DITHER,
    DRAW_MODE,
    DRAW_OFFSET,
    DRAW_TO_DISPLAY,
    FAMILY_MASK,
    FILL,
    FIXED_LENGTHS,
    FLIP_X,
    FLIP_Y,
    GOURAUD,
    INTERRUPT,
    LINE,
    MASK_SETTING,
    NOP,
    OPCODE_SHIFT,
    POLYGON,
    POLYLINE,
    QUAD,
    RAW_TEXTURE,
    READ_BACK,
    RECTANGLE,
    SEMI_TRANSPARENT,
    SET_MASK,
    TEXTURE_WINDOW,
    TEXTURED,
    UPLOAD,
    Words,
    area_corner,
    command_length,
    draw_offset,
    ends_polyline,
    fill_position,
    fill_size,
    rectangle_side,
    texture_window,
    transfer_size,
    vertex_position,
    vram_pair,
)
from gpu.vram import TexturePage, clut_position

_FAMILY_NAMES = {COPY: "VRAM copy", UPLOAD: "upload", READ_BACK: "read-back"}
_OPCODE_NAMES = {
    NOP: "no operation",
    CLEAR_CACHE: "clear cache",
    FILL: "fill",
    INTERRUPT: "interrupt request",
    DRAW_MODE: "draw mode",
    TEXTURE_WINDOW: "texture window",
    AREA_TOP_LEFT: "drawing area top left",
    AREA_BOTTOM_RIGHT: "drawing area bottom right",
    DRAW_OFFSET: "drawing offset",
    MASK_SETTING: "mask setting",
}


def command_name(word: int) -> str:
    """What the command that starts with this word does."""
    opcode = int(word) >> OPCODE_SHIFT
    family = opcode & FAMILY_MASK
    shading = "Gouraud" if opcode & GOURAUD else "flat"
    if family == POLYGON:
        name = f"{shading} {'quad' if opcode & QUAD else 'triangle'}"
    elif family == LINE:
        name = f"{shading} {'polyline' if opcode & POLYLINE else 'line'}"
    elif family == RECTANGLE:
        side = rectangle_side(opcode)
        name = f"{side} x {side} rectangle" if side else "rectangle"
    else:
        return _FAMILY_NAMES.get(family) or _OPCODE_NAMES.get(opcode, f"unused opcode {opcode:#04x}")
    if opcode & TEXTURED and family != LINE:
        name = f"{'raw-textured' if opcode & RAW_TEXTURE else 'textured'} {name}"
    return f"{name}, semi-transparent" if opcode & SEMI_TRANSPARENT else name


def describe(words: Words | Sequence[int]) -> list[str]:
    """One short meaning for each word of a run of commands. The last command may be cut off."""
    meanings: list[str] = []
    while (start := len(meanings)) < len(words):
        command = [int(word) for word in words[start : start + command_length(words, start)]]
        # The padding lets a cut-off command be read as a whole one; its meanings are dropped.
        padded = command + [0] * int(FIXED_LENGTHS.max())
        meanings += islice(_describe_command(padded), len(command))
    return meanings


def _describe_command(command: list[int]) -> Iterator[str]:
    first, *rest = command
    opcode, name, words = first >> OPCODE_SHIFT, command_name(first), iter(rest)
    family = opcode & FAMILY_MASK
    if family in (POLYGON, LINE, RECTANGLE):
        yield f"{name}: colour {_colour(first)}"
        shape = {POLYGON: _describe_polygon, LINE: _describe_line, RECTANGLE: _describe_rectangle}[family]
        yield from shape(opcode, words)
    elif opcode == FILL:
        yield f"{name}: colour {_colour(first)}"
        yield f"to {fill_position(next(words))}"
        yield _size(*fill_size(next(words)))
    elif family in (COPY, UPLOAD, READ_BACK):
        yield name
        yield from _describe_transfer(family, words)
    else:
        setting = _describe_setting(opcode, first)
        yield f"{name}: {setting}" if setting else name


def _describe_polygon(opcode: int, words: Iterator[int]) -> Iterator[str]:
    for vertex in count():
        if vertex and opcode & GOURAUD:
            yield f"colour {vertex}: {_colour(next(words))}"
        yield f"vertex {vertex}: {vertex_position(next(words))}"
        if opcode & TEXTURED:
            word = next(words)
            attribute = {
                0: f", CLUT {clut_position(word >> 16)}",
                1: f", {TexturePage.from_word(word >> 16)}",
            }
            yield f"uv {vertex}: {_uv(word)}{attribute.get(vertex, '')}"


def _describe_line(opcode: int, words: Iterator[int]) -> Iterator[str]:
    for vertex, word in enumerate(words):
        if vertex >= 2 and ends_polyline(word):
            yield "end of polyline"
            return
        if vertex and opcode & GOURAUD:
            yield f"colour {vertex}: {_colour(word)}"
            word = next(words)
        yield f"vertex {vertex}: {vertex_position(word)}"


def _describe_rectangle(opcode: int, words: Iterator[int]) -> Iterator[str]:
    yield f"corner: {vertex_position(next(words))}"
    if opcode & TEXTURED:
        word = next(words)
        yield f"uv: {_uv(word)}, CLUT {clut_position(word >> 16)}"
    yield _size(*vram_pair(next(words)))


def _describe_transfer(family: int, words: Iterator[int]) -> Iterator[str]:
    if family != UPLOAD:
        yield f"from {vram_pair(next(words))}"
    if family != READ_BACK:
        yield f"to {vram_pair(next(words))}"
    yield _size(*transfer_size(next(words)))
    for word in words:
        yield f"pixels {word & 0xFFFF:#06x}, {word >> 16:#06x}"


def _describe_setting(opcode: int, word: int) -> str:
    if opcode == DRAW_MODE:
        flags = {DITHER: "dither", DRAW_TO_DISPLAY: "draw to display", FLIP_X: "flip x", FLIP_Y: "flip y"}
        return ", ".join([str(TexturePage.from_word(word)), *_flag_names(word, flags)])
    if opcode == TEXTURE_WINDOW:
        window = texture_window(word)
        return f"mask {window[:2]}, offset {window[2:]}"
    if opcode in (AREA_TOP_LEFT, AREA_BOTTOM_RIGHT):
        return str(area_corner(word))
    if opcode == DRAW_OFFSET:
        return str(draw_offset(word))
    if opcode == MASK_SETTING:
        return ", ".join(_flag_names(word, {SET_MASK: "set bit 15", CHECK_MASK: "check bit 15"})) or "off"
    return ""


def _flag_names(word: int, names: dict[int, str]) -> list[str]:
    return [name for flag, name in names.items() if word & flag]


def _colour(word: int) -> tuple[int, int, int]:
    return word & 255, word >> 8 & 255, word >> 16 & 255


def _uv(word: int) -> tuple[int, int]:
    return word & 255, word >> 8 & 255


def _size(width: int, height: int) -> str:
    return f"size: {width} x {height}"
