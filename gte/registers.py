"""The GTE's state as an array with one slot for each value, and the 64 registers that pack those slots."""

import numpy as np
from numpy.typing import NDArray

State = NDArray[np.int64]

# The first slot of each value. Vectors are x, y, z; matrices go row by row.
V0, V1, V2 = 0, 3, 6
RGBC = 9
OTZ = 10
IR0, IR1, IR2, IR3 = 11, 12, 13, 14
SX0, SX1, SX2 = 15, 16, 17
SY0, SY1, SY2 = 18, 19, 20
SZ0, SZ1, SZ2, SZ3 = 21, 22, 23, 24
RGB0, RGB1, RGB2 = 25, 26, 27
RES1 = 28
MAC0, MAC1, MAC2, MAC3 = 29, 30, 31, 32
LZCS = 33
ROTATION, TRANSLATION = 34, 43
LIGHT, BACKGROUND = 46, 55
LIGHT_COLOUR, FAR_COLOUR = 58, 67
OFX, OFY, H, DQA, DQB, ZSF3, ZSF4 = range(70, 77)
FLAG = 77
# No register reaches these: a vector that stays zero, and room for MVMVA's fourth matrix.
NO_TRANSLATION = 78
MIXED_MATRIX = 81
SLOT_COUNT = 90

# FLAG bits. Where there are three, this is the first component's and the others follow downward.
MAC_OVERFLOW = 1 << 30
MAC_UNDERFLOW = 1 << 27
IR_CLAMPED = 1 << 24
COLOUR_CLAMPED = 1 << 21
DEPTH_CLAMPED = 1 << 18
DIVIDE_OVERFLOW = 1 << 17
MAC0_OVERFLOW = 1 << 16
MAC0_UNDERFLOW = 1 << 15
SX_CLAMPED = 1 << 14
SY_CLAMPED = 1 << 13
IR0_CLAMPED = 1 << 12
FLAG_ERROR = 1 << 31
FLAG_ERROR_SOURCES = 0x7F87E000
FLAG_WRITABLE = 0x7FFFF000

REGISTER_COUNT = 64
WORD_MASK = 0xFFFFFFFF
_SXY2, _SXYP, _IRGB, _ORGB, _LZCR, _FLAG = 14, 15, 28, 29, 31, 63

_S16, _U16, _S32, _U32 = (16, True), (16, False), (32, True), (32, False)
_Packing = tuple[tuple[int, bool], tuple[int, ...]]  # (bits, signed), and the slots from the low end up


def _singles(kind: tuple[int, bool], register: int, slot: int, count: int = 1) -> dict[int, _Packing]:
    return {register + i: (kind, (slot + i,)) for i in range(count)}


def _pairs(register: int, slot: int, count: int) -> dict[int, _Packing]:
    slots = tuple(range(slot, slot + count))
    return {register + i // 2: (_S16, slots[i : i + 2]) for i in range(0, count, 2)}


_PACKING: dict[int, _Packing] = {
    **_pairs(0, V0, 3),
    **_pairs(2, V1, 3),
    **_pairs(4, V2, 3),
    **_singles(_U32, 6, RGBC),
    **_singles(_U16, 7, OTZ),
    **_singles(_S16, 8, IR0, 4),
    **{12 + i: (_S16, (SX0 + i, SY0 + i)) for i in range(3)},
    **_singles(_U16, 16, SZ0, 4),
    **_singles(_U32, 20, RGB0, 4),
    **_singles(_S32, 24, MAC0, 4),
    **_singles(_S32, 30, LZCS),
    **_pairs(32, ROTATION, 9),
    **_singles(_S32, 37, TRANSLATION, 3),
    **_pairs(40, LIGHT, 9),
    **_singles(_S32, 45, BACKGROUND, 3),
    **_pairs(48, LIGHT_COLOUR, 9),
    **_singles(_S32, 53, FAR_COLOUR, 3),
    **_singles(_S32, 56, OFX, 2),
    **_singles(_S16, 58, H, 2),
    **_singles(_S32, 60, DQB),
    **_singles(_S16, 61, ZSF3, 2),
}


def blank_state() -> State:
    return np.zeros(SLOT_COUNT, np.int64)


def write_register(gte: State, register: int, value: int) -> None:
    """Write as MTC2 and CTC2 do."""
    _require_register(register)
    if register == _SXYP:
        gte[[SX0, SX1, SY0, SY1]] = gte[[SX1, SX2, SY1, SY2]]
        write_register(gte, _SXY2, value)
    elif register == _IRGB:
        gte[IR1 : IR3 + 1] = [(value >> 5 * i & 31) << 7 for i in range(3)]
    elif register == _FLAG:
        gte[FLAG] = value & FLAG_WRITABLE
    elif register in _PACKING:
        (bits, signed), slots = _PACKING[register]
        sign = 1 << bits - 1 if signed else 0
        for i, slot in enumerate(slots):
            gte[slot] = (value >> bits * i & (1 << bits) - 1 ^ sign) - sign


def read_register(gte: State, register: int) -> int:
    """Read as MFC2 and CFC2 do."""
    _require_register(register)
    if register == _SXYP:
        return read_register(gte, _SXY2)
    if register in (_IRGB, _ORGB):
        return sum(min(max(int(gte[IR1 + i]) >> 7, 0), 31) << 5 * i for i in range(3))
    if register == _LZCR:
        source = int(gte[LZCS])
        return 32 - max(source, ~source).bit_length()
    if register == _FLAG:
        return int(gte[FLAG]) | (FLAG_ERROR if gte[FLAG] & FLAG_ERROR_SOURCES else 0)
    values = [int(gte[slot]) for slot in _PACKING[register][1]]
    return (values[0] if len(values) == 1 else values[0] & 0xFFFF | values[1] << 16) & WORD_MASK


def _require_register(register: int) -> None:
    if not 0 <= register < REGISTER_COUNT:
        raise ValueError(f"the GTE has registers 0 to {REGISTER_COUNT - 1}, not {register}")
