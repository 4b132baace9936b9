"""The textures and models that lie in a state's RAM, and the parts of VRAM that its TIMs turn out to be."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from formats import tim
from formats.layout import BYTE, CELL, FormatError, Records, layout
from gpu.vram import VRAM_HEIGHT, VRAM_WIDTH, WHOLE_VRAM, Cells, Rect
from inspector.assets.document import Document
from inspector.assets.textures import Block, Texture, tim_block
from inspector.assets.tree import Kind, Node
from inspector.capture.ram import RAM_BASE
from inspector.sources.disc.container import ram_container
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import scan_container
from inspector.support.errors import InspectorError

MAX_ASSETS = 1024

_MOST_PLACES = 16  # that are tried for a block which is not where its TIM says


class RamAssets:
    def __init__(self, document: Document) -> None:
        """`document` has RAM as its data."""
        self._document = document
        self.hits: list[Hit] = []
        self._why_cut = ""
        found = scan_container(ram_container(document.path, document.data))
        try:
            for hit in islice((each for each in found if isinstance(each, Hit)), MAX_ASSETS):
                self.hits.append(hit)
        except InspectorError as error:
            self._why_cut = str(error)
        if len(self.hits) == MAX_ASSETS:
            self._why_cut = f"Only the first {MAX_ASSETS:,} are listed. A scan finds the rest"

    @cached_property
    def _images(self) -> dict[Hit, tim.Image]:
        return dict(self._read_images())

    def _read_images(self) -> Iterator[tuple[Hit, tim.Image]]:
        for hit in self.hits:
            if hit.format == "tim":
                try:
                    yield hit, tim.read_image(self._document.data, hit.offset)
                except FormatError:
                    continue  # it is still listed, and opening it tells what is wrong

    def textures_in(self, vram: Cells) -> dict[Hit, Texture]:
        """Return the TIMs whose pixels VRAM holds, each at the place where it holds them."""
        finder, source, found = _BlockFinder(vram), self._document, {}
        for hit, image in self._images.items():
            if pixels := finder.find(image.pixels, hit):
                clut, name = finder.find(image.clut, hit) if image.clut else None, _name(hit)
                found[hit] = Texture(
                    source.asset, name, f"the {name}", source, image.depth, pixels, clut, is_dump=True
                )
        return found

    def named(self, dump: Texture) -> Texture:
        """Return a dump of VRAM with those TIMs as its parts."""
        assert dump.pixels
        return replace(dump, parts=tuple(self.textures_in(dump.pixels.cells).values()))

    def add_to(self, root: Node, vram: Cells | None) -> None:
        if not (self.hits or self._why_cut):
            return
        group = root.add(Node(f"Assets in RAM ({len(self.hits):,})", starts_open=True))
        if self._why_cut:
            group.note, group.facts["limit"] = "not all", self._why_cut
        textures = None if vram is None else self.textures_in(vram)
        for hit in self.hits:
            group.add(self._node(hit, textures))

    def _node(self, hit: Hit, textures: dict[Hit, Texture] | None) -> Node:
        start = hit.offset
        node = Node(_name(hit), Kind.OBJECT, [Records(start, BYTE, hit.size)], asset_offset=hit.offset)
        if image := self._images.get(hit):
            node.label += ": {} x {}, {}-bit".format(*image.size, image.depth)
            node.kind, node.own = Kind.PIXELS, [Records(start, layout(cell=CELL), hit.size // CELL.itemsize)]
            if textures and (texture := textures.get(hit)):
                node.facts |= {"CLUT" if up.is_clut else "in VRAM": str(up.rect) for up in texture.uploads}
            elif textures is not None:
                node.note = "not in VRAM"
        return node


def _name(hit: Hit) -> str:
    return f"{hit.format.upper()} at {RAM_BASE + hit.offset:#x}"


class _BlockFinder:
    """Finds a TIM's block in VRAM: where the TIM says, or else where the program chose to put it."""

    def __init__(self, vram: Cells) -> None:
        self._vram, self._bytes = vram, vram.astype("<u2").tobytes()

    def find(self, authored: tim.Block, hit: Hit) -> Block | None:
        block = tim_block(authored)
        if not block.cells.any():  # unused VRAM would match
            return None
        rect = next((rect for rect in self._places(block) if self._holds(rect, block.cells)), None)
        return rect and replace(block, rect=rect, record=hit.offset)

    def _holds(self, rect: Rect, cells: Cells) -> bool:
        return rect.intersection(WHOLE_VRAM) == rect and np.array_equal(self._vram[rect.slices], cells)

    def _places(self, block: Block) -> Iterator[Rect]:
        yield block.rect
        changes = np.count_nonzero(np.diff(block.cells), axis=1)
        row, start = int(changes.argmax()), -1
        telling = block.cells[row].astype("<u2").tobytes()
        for _ in range(_MOST_PLACES if changes[row] else 0):  # a flat colour could be anything
            if (start := self._bytes.find(telling, start + 1)) < 0:
                return
            y, x = divmod(start // CELL.itemsize, VRAM_WIDTH)
            yield block.rect._replace(x=x, y=(y - row) % VRAM_HEIGHT)
