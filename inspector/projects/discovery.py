"""Which files in a folder are assets, told without reading much of the others."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from formats import vram_dump
from formats.hmd.reader import has_signature as starts_like_hmd
from formats.layout import FormatError
from inspector.documents.hmd import HmdDocument
from inspector.documents.registry import FORMATS, format_of
from inspector.documents.scene import ManifestDocument, SceneDocument
from inspector.documents.tim import TimDocument
from inspector.documents.vram_dump import VramDumpDocument
from inspector.errors import InspectorError
from inspector.files import read_file

_SEARCHED = [kind for kind in FORMATS if kind.is_asset]
_SNIFFED_BYTES = 1 << 16
_TIM_FLAGS, _USUAL_TIM_FLAGS = slice(4, 8), 0xF
_NAMES_A_MODEL = re.compile(rb'"model"\s*:\s*"[^"]*\.hmd"', re.IGNORECASE)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it bears a loop of links


def walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """A folder that cannot be listed is given as a file, so that it is reported."""
    waiting = [folder]
    while waiting:
        folder = waiting.pop()
        if (real := real_path(folder)) in visited:
            continue
        visited.add(real)
        try:
            entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError:
            yield folder
            continue
        folders = dict.fromkeys(filter(os.path.isdir, entries))
        yield from (path for path in entries if path not in folders and is_asset(path))
        waiting += [path for path in reversed(folders) if not real.is_relative_to(real_path(path))]


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():  # a pipe could block
            return b""
        with path.open("rb") as file:
            return file.read(_SNIFFED_BYTES)
    except OSError:
        return b""


def is_scene(path: Path) -> bool:
    kind = format_of(path, _head(path))
    return kind is not None and issubclass(kind, SceneDocument)


def is_vram_dump(path: Path) -> bool:
    head = _head(path)
    is_raw = bool(head) and path.stat().st_size == vram_dump.SIZE
    return format_of(path, head.ljust(vram_dump.SIZE) if is_raw else head) is VramDumpDocument


def is_asset(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".json":
        return path.name.lower().endswith(".setup.json") or bool(_NAMES_A_MODEL.search(_head(path)))
    if suffix in ManifestDocument.extensions:
        return ManifestDocument.recognises(_head(path))
    return any(suffix in kind.extensions for kind in _SEARCHED) or _is_asset_by_content(path)


def _is_asset_by_content(path: Path) -> bool:
    """TIMs and HMDs start with a small number, as many files do, so more is asked of them."""
    head = _head(path)
    if TimDocument.recognises(head):
        flags = int.from_bytes(head[_TIM_FLAGS], "little")
        return flags <= _USUAL_TIM_FLAGS and _reads_as(TimDocument, path)
    if starts_like_hmd(head):
        return _reads_as(HmdDocument, path)
    return any(kind.recognises(head) for kind in _SEARCHED if kind not in (HmdDocument, ManifestDocument))


def _reads_as(kind: type[TimDocument | HmdDocument], path: Path) -> bool:
    try:
        return all(fault.code != "tim-invalid" for fault in kind(path, read_file(path)).faults)
    except (InspectorError, FormatError):
        return False
