"""Decompress with a limit, so that a small file cannot fill the memory."""

import lzma
import sys
import zlib
from collections.abc import Callable
from typing import Any

from formats.layout import FormatError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZSTD_MAGIC, XZ_MAGIC, GZIP_MAGIC = b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\0", b"\x1f\x8b"
_ERRORS = (zstd.ZstdError, lzma.LZMAError, zlib.error)
_ENOUGH_FOR_A_BLOCK = 1 << 18

_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "zstd": zstd.ZstdDecompressor,
    "xz": lzma.LZMADecompressor,
    "gzip": lambda: zlib.decompressobj(zlib.MAX_WBITS | 16),
    "deflate": zlib.decompressobj,
}


def decompressed(method: str, data: bytes | memoryview, limit: int) -> bytes:
    decompressor = _DECOMPRESSORS[method]()
    try:
        result: bytes = decompressor.decompress(data, limit + 1)
    except _ERRORS as error:
        raise FormatError(f"its {method} data is damaged: {error}") from None
    if len(result) > limit:
        raise FormatError(f"its {method} data unpacks to more than the limit of {limit:,} bytes")
    if not decompressor.eof:
        raise FormatError(f"its {method} data ends early, after {len(result):,} bytes")
    return result


def beginning(method: str, data: bytes, size: int) -> bytes:
    """The first bytes, or none if the data is damaged there."""
    try:
        return bytes(_DECOMPRESSORS[method]().decompress(memoryview(data)[:_ENOUGH_FOR_A_BLOCK], size))
    except _ERRORS:
        return b""


def compressed(data: bytes) -> bytes:
    return zstd.compress(data)
