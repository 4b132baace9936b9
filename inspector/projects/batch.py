"""Check many files: which share VRAM, and what is wrong with them."""

import os
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from inspector.errors import InspectorError
from inspector.findings import Finding
from inspector.projects.discovery import is_asset, is_scene, is_vram_dump, real_path, walk
from inspector.projects.settings import project_file_of, read_project
from inspector.workspace import Workspace


class Outcome(NamedTuple):
    findings: list[Finding]
    read: set[Path]  # real paths, with those that scenes and setup files lead to


def check_paths(paths: Sequence[Path]) -> Outcome:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InspectorError(f"{path}: cannot be read: there is no such file or folder")
    visited: set[Path] = set()
    named = {real_path(path): path for path in paths if not path.is_dir()}
    found = {real_path(file): file for path in paths if path.is_dir() for file in walk(path, visited)}
    files = named | {real: path for real, path in found.items() if real not in named}
    scenes = {real: path for real, path in files.items() if is_scene(path)}
    together = [path for real, path in named.items() if real not in scenes]
    dumps = [path for path in together if is_vram_dump(path)]  # each scene is compared with them

    report = _Report()
    for members, project_file in _resident_sets(files):
        report.add(_check(members, project_file))
    by_scene = {real: _check([path, *dumps]) for real, path in scenes.items() if real not in report.read}
    for real in sorted(by_scene, key=lambda real: -len(by_scene[real].read)):  # before the scenes it nests
        if real not in report.read:
            report.add(by_scene[real])
    placed_by_scenes = {real for outcome in by_scene.values() for real in outcome.read}
    together = [path for path in together if path in dumps or real_path(path) not in placed_by_scenes]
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
    read = {real_path(path) for path in workspace.inputs if path != project_file}
    workspace.examine()
    return Outcome([*unreadable, *workspace.findings()], read)


def _resident_sets(files: dict[Path, Path]) -> Iterator[tuple[list[Path], Path]]:
    """Each set that has one of `files`, whole."""
    for project_file in filter(None, dict.fromkeys(map(project_file_of, files.values()))):
        for resident in read_project(project_file).sets:
            members = [real_path(path) for path in resident.files() if is_asset(path)]
            if any(real in files for real in members):
                yield [files.get(real, real) for real in members], project_file
