"""Read inputs and write outputs, with failures turned into messages."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from inspector.errors import InspectorError

MAX_FILE_SIZE = 512 << 20


def read_file(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():  # a pipe or a device could block, or never end
            raise InspectorError(f"{path}: is {'a folder' if path.is_dir() else 'not a regular file'}")
        if size > MAX_FILE_SIZE:
            raise InspectorError(f"{path}: has {size:,} bytes; the limit is {MAX_FILE_SIZE >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InspectorError(f"{path}: cannot be read: {error.strerror}") from None


def write_whole(path: Path, data: bytes, inputs: Iterable[Path] = ()) -> None:
    """The file appears complete or not at all, and is never one of `inputs`."""
    try:
        if path.exists() and not path.is_file():
            raise InspectorError(f"{path}: cannot be written: it is not a regular file")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InspectorError(f"{path}: is an input, and will not be overwritten")
        target = path.resolve()
        draft = target.with_name(f".psx-inspector-{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InspectorError(f"{path}: cannot be written: {error.strerror}") from None
