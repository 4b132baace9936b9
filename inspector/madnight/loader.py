"""The engine's load queue and LoadTIM."""

from collections import deque
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

import numpy as np

from formats import tim
from formats.scenebin import AUTO, KEEP_STP, Entry, Placement
from gpu.vram import STP_BIT, Rect
from inspector.documents.base import Document
from inspector.documents.meshbin import MeshDocument
from inspector.documents.scene import SceneDocument, scene_class
from inspector.documents.tim import TimDocument
from inspector.errors import InspectorError
from inspector.files import read_file
from inspector.findings import Finding
from inspector.madnight.resolver import Resolver
from inspector.text import printable
from inspector.vram.textures import Block, Place, Texture, tim_block

POOL_SLOTS = 32
MAX_QUEUED_ENTRIES = 1 << 17
MAX_DEPTH = 256

D = TypeVar("D", bound=Document)
Pool = dict[str, Placement]  # the names that hold the engine's slots, with their numbers as written


@dataclass
class LoadedScene:
    textures: list[Texture] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    assets: dict[str, Document] = field(default_factory=dict)  # the files that were read, by name
    consulted: set[Path] = field(default_factory=set)  # where a change could alter what a name leads to
    found: int = 0
    missing: int = 0


class _Queued(NamedTuple):
    ancestors: tuple[SceneDocument, ...]  # ending with the scene that lists it
    number: int
    entry: Entry

    @property
    def place(self) -> Place:
        return Place(self.ancestors[-1], self.entry.offset)

    @property
    def label(self) -> str:
        scene = f" of {self.ancestors[-1].name}" if len(self.ancestors) > 1 else ""
        return f"{_short(self.entry.name)} (entry {self.number}{scene})"


def load_scene(scene: SceneDocument, pool: Pool, root: Path | None = None) -> LoadedScene:
    return _Loader(Resolver(scene.path, root), pool).run(scene)


class _Loader:
    def __init__(self, resolver: Resolver, pool: Pool) -> None:
        self.resolver, self.pool = resolver, pool
        self.result = LoadedScene()
        self.queue: deque[_Queued] = deque()
        self.queued = 0

    def run(self, scene: SceneDocument) -> LoadedScene:
        self.enqueue((scene,))
        while self.queue:  # first in, first out: a nested scene loads after all that was already listed
            item = self.queue.popleft()
            if item.entry.placement:
                self.load_texture(item, item.entry.placement)
            elif (path := self.locate(item)) and item.entry.keyword == "scene":
                self.include(item, path)
            elif path and item.entry.keyword == "object":
                self.read(item, path, MeshDocument)
        self.result.consulted |= self.resolver.consulted(self.result.missing > 0)
        return self.result

    def enqueue(self, ancestors: tuple[SceneDocument, ...]) -> None:
        entries = ancestors[-1].entries
        self.queued += len(entries)
        self.queue.extend(_Queued(ancestors, number, entry) for number, entry in enumerate(entries))

    def report(self, item: _Queued, code: str, says: str) -> None:
        self.result.findings.append(Finding(code, f"{item.label} {says}", (item.entry.name,), item.place))

    def locate(self, item: _Queued) -> Path | None:
        name = item.entry.name
        path = self.resolver.find(name)
        if path and path.stat().st_size:
            self.result.found += 1
            return path
        self.result.missing += 1
        if path:
            self.result.consulted.add(path)
            cause = f"{path} is empty"
        elif near := self.resolver.find(name, exactly=False):
            cause = f"{near} differs from {printable(name)} in letter case or slashes"
        else:
            cause = "; ".join([f"no file has the name {printable(name)}", *self.resolver.problems])
        self.report(item, "asset-missing", f"is missing: {cause}")
        return None

    def read(self, item: _Queued, path: Path, kind: type[D]) -> D | None:
        name = item.entry.name
        document = self.result.assets.get(name)
        if not isinstance(document, kind):
            try:
                data = read_file(path)
            except InspectorError as error:
                self.report(item, "asset-missing", f"is missing: {error}")
                return None
            reader = scene_class(data) if kind is SceneDocument else kind
            document = self.result.assets[name] = reader(path, data, name)
            self.result.findings += document.findings
        assert isinstance(document, kind)
        return document

    def include(self, item: _Queued, path: Path) -> None:
        if path.resolve() in (ancestor.real_path for ancestor in item.ancestors):
            self.report(item, "scene-cycle", "is already being loaded, so loading would never end")
        elif len(item.ancestors) == MAX_DEPTH:
            self.report(item, "scene-limit", f"would pass the limit of {MAX_DEPTH} nested scenes")
        elif self.queued > MAX_QUEUED_ENTRIES:
            self.report(item, "scene-limit", f"would pass the limit of {MAX_QUEUED_ENTRIES:,} entries")
            self.queue.clear()
        elif scene := self.read(item, path, SceneDocument):
            self.enqueue((*item.ancestors, scene))

    def load_texture(self, item: _Queued, placement: Placement) -> None:
        name = item.entry.name
        if name in self.pool:
            if self.pool[name] != placement:
                self.report(item, "duplicate-texture", "is already loaded, so these numbers are ignored")
            return
        if len(self.pool) == POOL_SLOTS:
            self.report(item, "texture-limit", f"is not loaded: all {POOL_SLOTS} texture slots are taken")
            return
        path = self.locate(item)
        document = self.read(item, path, TimDocument) if path else None
        if document is None or not document.images:
            return
        image = document.images[0]
        forces_stp = not placement.flags & KEEP_STP
        clut = _placed(image.clut, placement.clut_x, placement.clut_y, forces_stp) if image.clut else None
        pixels = None
        has_pixels = image.pixels.cells.size and image.pixels.length > tim.BLOCK.itemsize
        if has_pixels:  # or else only the CLUT loads
            pixels = _placed(
                image.pixels, placement.x, placement.y, forces_stp and image.flags & 3 == tim.MODE_16_BIT
            )
            self.pool[name] = placement
        names = name, _short(name), item.label
        self.result.textures.append(
            Texture(*names, document, image.depth, pixels, clut, image, item.place, placement.flags)
        )


def _placed(stored: tim.Block, x: int, y: int, forces_stp: bool) -> Block:
    block = tim_block(stored)
    rect = Rect(
        block.rect.x if x == AUTO else x, block.rect.y if y == AUTO else y, block.rect.w, block.rect.h
    )
    cells = np.where(block.cells != 0, block.cells | STP_BIT, block.cells) if forces_stp else block.cells
    return replace(block, rect=rect, cells=cells)


def _short(name: str) -> str:
    return printable(PurePosixPath(name).name)
