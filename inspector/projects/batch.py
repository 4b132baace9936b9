"""Check many files: which there are, which share VRAM, and what is wrong with them."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from formats import vram_dump
from formats.hmd.reader import has_signature as starts_like_hmd
from formats.layout import FormatError
from inspector.documents.gpu_dump import GpuDumpDocument
from inspector.documents.hmd import HmdDocument
from inspector.documents.registry import FORMATS, format_of
from inspector.documents.scene import ManifestDocument, SceneDocument
from inspector.documents.tim import TimDocument
from inspector.documents.vram_dump import VramDumpDocument
from inspector.errors import InspectorError
from inspector.files import read_file
from inspector.findings import Finding
from inspector.projects.settings import project_file_of, read_project
from inspector.workspace import Workspace

# Dumps are checked only if named: they are no assets, and look like any other archive or saved game.
_SEARCHED = [kind for kind in FORMATS if kind not in (GpuDumpDocument, VramDumpDocument)]
_SNIFFED_BYTES = 1 << 16
_TIM_FLAGS, _USUAL_TIM_FLAGS = slice(4, 8), 0xF
_NAMES_A_MODEL = re.compile(rb'"model"\s*:\s*"[^"]*\.hmd"', re.IGNORECASE)


class Outcome(NamedTuple):
    findings: list[Finding]
    read: set[Path]  # real paths, with those that scenes and setup files lead to


def check_paths(paths: Sequence[Path]) -> Outcome:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InspectorError(f"{path}: cannot be read: there is no such file or folder")
    visited: set[Path] = set()
    named = {_real(path): path for path in paths if not path.is_dir()}
    found = {_real(file): file for path in paths if path.is_dir() for file in _walk(path, visited)}
    files = named | {real: path for real, path in found.items() if real not in named}
    scenes = {real: path for real, path in files.items() if _is_scene(path)}
    together = [path for real, path in named.items() if real not in scenes]
    dumps = [path for path in together if _is_vram_dump(path)]  # each scene is compared with them

    report = _Report()
    for members, project_file in _resident_sets(files):
        report.add(_check(members, project_file))
    by_scene = {real: _check([path, *dumps]) for real, path in scenes.items() if real not in report.read}
    for real in sorted(by_scene, key=lambda real: -len(by_scene[real].read)):  # before the scenes it nests
        if real not in report.read:
            report.add(by_scene[real])
    if len(together) > 1:
        report.add(_check(together))
    for real in sorted(files, key=lambda real: real.suffix.lower() != ".json"):  # a setup before its model
        if real not in report.read and real not in scenes:
            report.add(_check([files[real]]))
    return Outcome(report.findings, report.read)


class _Report:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.read: set[Path] = set()
        self._said: set[Hashable] = set()

    def add(self, outcome: Outcome) -> None:
        """What an earlier group of files gave is not said again."""
        self.findings += [each for each in outcome.findings if _identity(each) not in self._said]
        self._said.update(map(_identity, outcome.findings))
        self.read |= outcome.read


def _identity(finding: Finding) -> Hashable:
    file = finding.place.document.real_path if finding.place else None
    return file, finding.offset, finding.code, finding.message, finding.rect


def _check(paths: Sequence[Path], project_file: Path | None = None) -> Outcome:
    """These files are resident together."""
    project_file = project_file or project_file_of(paths[0])
    project = read_project(project_file)
    workspace = Workspace(project_file=project_file)
    unreadable = []
    for path in paths:
        try:
            workspace.open(path)
        except InspectorError as error:
            unreadable.append(project.waived(Finding("file-unreadable", str(error), (path.as_posix(),))))
    read = {_real(path) for path in workspace.inputs if path != project_file}
    workspace.examine()
    return Outcome([*unreadable, *workspace.findings()], read)


def _resident_sets(files: dict[Path, Path]) -> Iterator[tuple[list[Path], Path]]:
    """Each set that has one of `files`, whole."""
    for project_file in filter(None, dict.fromkeys(map(project_file_of, files.values()))):
        for resident in read_project(project_file).sets:
            members = [_real(path) for path in resident.files() if _is_asset(path)]
            if any(real in files for real in members):
                yield [files.get(real, real) for real in members], project_file


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve(), it bears a loop of links


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """A folder that cannot be listed is given as a file, so that it is reported."""
    waiting = [folder]
    while waiting:
        folder = waiting.pop()
        if (real := _real(folder)) in visited:
            continue
        visited.add(real)
        try:
            entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError:
            yield folder
            continue
        folders = dict.fromkeys(filter(os.path.isdir, entries))
        yield from (path for path in entries if path not in folders and _is_asset(path))
        waiting += [path for path in reversed(folders) if not real.is_relative_to(_real(path))]


def _head(path: Path) -> bytes:
    try:
        if not path.is_file():  # a pipe could block
            return b""
        with path.open("rb") as file:
            return file.read(_SNIFFED_BYTES)
    except OSError:
        return b""


def _is_scene(path: Path) -> bool:
    kind = format_of(path, _head(path))
    return kind is not None and issubclass(kind, SceneDocument)


def _is_vram_dump(path: Path) -> bool:
    head = _head(path)
    is_raw = bool(head) and path.stat().st_size == vram_dump.SIZE
    return format_of(path, head.ljust(vram_dump.SIZE) if is_raw else head) is VramDumpDocument


def _is_asset(path: Path) -> bool:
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
