"""Bytes as text for the clipboard. It imports no Qt."""

MOST_COPIED = 1 << 20
_BYTES_TO_A_LINE = 16
_C_LITERALS = [f"{byte:#04x}," for byte in range(256)]


def as_hex(data: bytes) -> str:
    return "\n".join(line.hex(" ") for line in _lines(data))


def as_c_array(data: bytes) -> str:
    body = "".join(f"    {' '.join([_C_LITERALS[byte] for byte in line])}\n" for line in _lines(data))
    return f"const unsigned char data[{len(data)}] = {{\n{body}}};\n"


def _lines(data: bytes) -> list[bytes]:
    return [data[start : start + _BYTES_TO_A_LINE] for start in range(0, len(data), _BYTES_TO_A_LINE)]
