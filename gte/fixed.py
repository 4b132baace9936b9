"""libgte's scalar routines, with their exact rounding. 4096 is 1.0, or one full turn."""

import math

ONE = 4096
_SINES = tuple(round(ONE * math.sin(math.tau * angle / ONE)) for angle in range(ONE))
_CORDIC_START = 0x5D50AD
_CORDIC_STEPS = (1, 2, 3, 4, 4, 5, 6)


def s16(value: int) -> int:
    return (value + 0x8000 & 0xFFFF) - 0x8000


def s32(value: int) -> int:
    return (value + 0x80000000 & 0xFFFFFFFF) - 0x80000000


def divide(numerator: int, denominator: int) -> int:
    """Division as the CPU does it: toward zero, and without a trap for zero."""
    if denominator == 0:
        return -1 if numerator >= 0 else 1
    quotient = abs(numerator) // abs(denominator)
    return quotient if (numerator < 0) == (denominator < 0) else -quotient


def sin(angle: int) -> int:
    return _SINES[angle % ONE]


def cos(angle: int) -> int:
    return _SINES[(angle + ONE // 4) % ONE]


def square_root(value: int) -> int:
    """SquareRoot0. It keeps eight bits of its argument, so it is up to 0.8% low."""
    if value <= 0:
        return 0
    exponent = value.bit_length() - 1 >> 1
    mantissa = value << 6 >> 2 * exponent
    return math.isqrt(mantissa << 18) << exponent >> 12


def cordic_root(value: int) -> int:
    """csqrt: the root of a 20.12 number."""
    if value <= 0:
        return 0
    excess = value.bit_length() - 24
    exponent = (excess >> 1) + (excess < 0)
    scaled = _shift_left(value, -2 * exponent)
    p, q = scaled + _CORDIC_START, scaled - _CORDIC_START
    for step in _CORDIC_STEPS:
        sign = -1 if q >= 0 else 1
        p, q = p + sign * (q >> step), q + sign * (p >> step)
    return _shift_left(p, exponent - 6)


def _shift_left(value: int, bits: int) -> int:
    return value << bits if bits >= 0 else value >> -bits
