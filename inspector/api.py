"""The Python interface, as docs/api.md describes it. The rest of this package may change in any release."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from formats.layout import Fault
from inspector.assets.document import feature, why_lacking
from inspector.assets.findings import by_severity
from inspector.capture.source import HasFrames, require_frame
from inspector.session.workspace import Workspace
from inspector.sources.psyq.hmd.user_drivers import checked
from inspector.support.errors import InspectorError

if TYPE_CHECKING:
    from gte import Gte

__all__ = ["Assets", "DriverCall", "Finding", "Frame", "InspectorError", "open_files"]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: str
    message: str
    hint: str
    assets: tuple[str, ...]
    offset: int | None
    rect: tuple[int, int, int, int] | None


@dataclass(frozen=True, eq=False)
class Frame:
    picture: NDArray[np.uint16]
    packets: list[tuple[int | None, list[int]]]


class DriverCall(Protocol):
    header: tuple[int, ...]
    count: int
    data: tuple[int, ...]
    memory: memoryview
    gte: "Gte"
    shift: int

    def link(self, slot: int, words: Iterable[int]) -> None: ...


class Assets:
    """Files that share one VRAM. `open_files` makes it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._frame_faults: dict[tuple[str, int | None], Fault] = {}

    @property
    def findings(self) -> list[Finding]:
        self._workspace.examine()
        of_frames = self._workspace.frame_findings(self._frame_faults.values())
        return [
            Finding(each.code, each.severity, each.message, each.hint, each.assets, each.offset, each.rect)
            for each in by_severity([*self._workspace.findings(), *of_frames])
        ]

    @property
    def vram(self) -> NDArray[np.uint16]:
        return self._workspace.loading.vram.cells.copy()

    def register_driver(self, type_word: int, driver: Callable[[DriverCall], object]) -> None:
        workspace, model = self._workspace, self._workspace.model
        if model and not model.has_use_for_drivers(workspace.frame_inputs(model)):
            raise InspectorError(f"{model.path}: is a {model.title}, which calls no drivers of a game's own")
        workspace.add_drivers(checked({type_word: driver}))
        self._frame_faults = {}

    def run_frame(self, number: int = 0) -> Frame:
        workspace = self._workspace
        if number < 0:
            raise ValueError("frames count from 0")
        if (document := feature(HasFrames, workspace.shown)) is None:
            needs = "a frame needs a model, a setup file, a GPU dump or a save state, and none is open"
            raise InspectorError(why_lacking(HasFrames, workspace.documents) or needs)
        source = document.open_frames(workspace.frame_inputs(document))
        require_frame(document, source, number)
        capture = source.capture(number)
        self._frame_faults |= {(fault.code, fault.offset): fault for fault in source.faults}
        slots = capture.packets["slot"].tolist() if capture.slot_count else [None] * len(capture.packets)
        packets = [(slots[each], capture.packet_words(each).tolist()) for each in capture.draw_order]
        return Frame(capture.on_screen(capture.final_vram), packets)


def open_files(*paths: str | os.PathLike[str]) -> Assets:
    return Assets(Workspace(map(Path, paths)))
