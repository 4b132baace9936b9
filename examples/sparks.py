"""A game's own driver, for `--drivers`: each vertex becomes a square that faces the screen.

The header has one word, the vertices. The primitive's count says how many, and its data word their colour.
"""

import struct

from inspector.api import DriverCall

VXY0, VZ0, SXY2, SZ3, FLAG = 0, 1, 14, 19, 63  # GTE registers
RTPS = 0x0018_0001
FLAG_ERROR = 1 << 31
SQUARE_8_BY_8 = 0x70 << 24


def draw_sparks(call: DriverCall) -> None:
    vertices, colour = call.header[0], call.data[0] & 0xFFFFFF
    for index in range(call.count):
        xy, z = struct.unpack_from("<II", call.memory, vertices + 8 * index)
        call.gte.write(VXY0, xy)
        call.gte.write(VZ0, z)
        call.gte.execute(RTPS)
        if not call.gte.read(FLAG) & FLAG_ERROR:
            call.link(call.gte.read(SZ3) // 4 >> call.shift, [SQUARE_8_BY_8 | colour, call.gte.read(SXY2)])


DRIVERS = {0xF000_0001: draw_sparks}
