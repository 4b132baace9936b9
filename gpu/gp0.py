"""GP0, the GPU's drawing port: opcodes, the lengths of commands, and what each word means."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpu.vram import VRAM_HEIGHT, VRAM_WIDTH, TexturePage, clut_position

Words: TypeAlias = NDArray[np.uint32]

# The opcode is the top byte of a command's first word. Its top three bits give the family.
OPCODE_SHIFT = 24
FAMILY_MASK = 0xE0
POLYGON = 0x20
LINE = 0x40
RECTANGLE = 0x60
COPY = 0x80
UPLOAD = 0xA0
READ_BACK = 0xC0

NOP = 0x00
CLEAR_CACHE = 0x01
FILL = 0x02
INTERRUPT = 0x1F
DRAW_MODE = 0xE1
TEXTURE_WINDOW = 0xE2
AREA_TOP_LEFT = 0xE3
AREA_BOTTOM_RIGHT = 0xE4
DRAW_OFFSET = 0xE5
MASK_SETTING = 0xE6

# Flags in the opcodes of polygons, lines and rectangles.
RAW_TEXTURE = 0x01
SEMI_TRANSPARENT = 0x02
TEXTURED = 0x04  # not lines
QUAD = 0x08
POLYLINE = 0x08
GOURAUD = 0x10  # not rectangles
RECTANGLE_SIDES = (0, 1, 8, 16)  # by opcode bits 3 and 4; 0 means that a size word follows

# Flags in the DRAW_MODE word, above the texture page.
DITHER = 1 << 9
DRAW_TO_DISPLAY = 1 << 10
FLIP_X = 1 << 12
FLIP_Y = 1 << 13

# Flags in the MASK_SETTING word.
SET_MASK = 1
CHECK_MASK = 2

POLYLINE_END = 0x50005000
POLYLINE_END_MASK = 0xF000F000
FILL_ALIGNMENT = 16


# The fields of words. The rasteriser compiles these same functions.


def signed_11(field: int) -> int:
    return ((field & 0x7FF) ^ 0x400) - 0x400


def vertex_position(word: int) -> tuple[int, int]:
    return signed_11(word), signed_11(word >> 16)


def vram_pair(word: int) -> tuple[int, int]:
    """The position of a transfer, or the size of a rectangle."""
    return word & (VRAM_WIDTH - 1), (word >> 16) & (VRAM_HEIGHT - 1)


def transfer_size(word: int) -> tuple[int, int]:
    """Zero stands for the whole width or height."""
    width, height = vram_pair(word)
    return width or VRAM_WIDTH, height or VRAM_HEIGHT


def fill_position(word: int) -> tuple[int, int]:
    x, y = vram_pair(word)
    return x & -FILL_ALIGNMENT, y


def fill_size(word: int) -> tuple[int, int]:
    width, height = vram_pair(word)
    return (width + FILL_ALIGNMENT - 1) & -FILL_ALIGNMENT, height


def rectangle_side(opcode: int) -> int:
    return RECTANGLE_SIDES[opcode >> 3 & 3]


def area_corner(word: int) -> tuple[int, int]:
    return word & 0x3FF, word >> 10 & 0x3FF


def draw_offset(word: int) -> tuple[int, int]:
    return signed_11(word), signed_11(word >> 11)


def texture_window(word: int) -> tuple[int, int, int, int]:
    """The masks for u and v, then their offsets, in texels."""
    return 8 * (word & 31), 8 * (word >> 5 & 31), 8 * (word >> 10 & 31), 8 * (word >> 15 & 31)


def ends_polyline(word: int) -> bool:
    return word & POLYLINE_END_MASK == POLYLINE_END


def _fixed_length(opcode: int) -> int:
    family = opcode & FAMILY_MASK
    textured, gouraud = bool(opcode & TEXTURED), bool(opcode & GOURAUD)
    if family == POLYGON:
        vertices = 4 if opcode & QUAD else 3
        return 1 + vertices * (1 + textured) + (vertices - 1) * gouraud
    if family == LINE:
        return 3 + gouraud
    if family == RECTANGLE:
        return 2 + textured + (rectangle_side(opcode) == 0)
    if family == COPY:
        return 4
    return 3 if family in (UPLOAD, READ_BACK) or opcode == FILL else 1


# Words by opcode, without an upload's pixels or what follows a polyline's second vertex.
FIXED_LENGTHS = np.array([_fixed_length(opcode) for opcode in range(256)], np.uint8)


def command_length(words: Words | Sequence[int], start: int) -> int:
    """How many words the command at `start` takes. If it is cut off, that is more than `words` has left."""
    opcode = int(words[start]) >> OPCODE_SHIFT
    length = int(FIXED_LENGTHS[opcode])
    if opcode & FAMILY_MASK == UPLOAD and start + length <= len(words):
        width, height = transfer_size(int(words[start + 2]))
        return length + (width * height + 1) // 2
    if opcode & FAMILY_MASK == LINE and opcode & POLYLINE:
        while start + length < len(words) and not ends_polyline(int(words[start + length])):
            length += 2 if opcode & GOURAUD else 1
        return length + 1
    return length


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


def polygon_corners(words: Sequence[int]) -> list[tuple[int, int]]:
    """Those of the first polygon among some commands, if there is a whole one."""
    start = 0
    while start < len(words):
        opcode, stop = words[start] >> OPCODE_SHIFT, start + command_length(words, start)
        if opcode & FAMILY_MASK == POLYGON and stop <= len(words):
            stride = 1 + bool(opcode & TEXTURED) + bool(opcode & GOURAUD)
            return [vertex_position(word) for word in words[start + 1 : stop : stride]]
        start = stop
    return []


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
