"""VRAM after a sequence of uploads, and who wrote each cell."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from formats.tim import split_palettes
from gpu.vram import (
    CELL_BITS,
    VRAM_HEIGHT,
    VRAM_WIDTH,
    Cells,
    Mask,
    Pixels,
    Rect,
    blank_vram,
    fetch,
    palette_indices,
    store,
    texel_colours,
    texture_rgba,
    wrapped_pieces,
)
from inspector.assets.textures import Block, Texture, Upload
from inspector.capture.pose import Pose
from inspector.capture.texture_reads import usage_of
from inspector.support.arrays import Indices

NOBODY = -1
TRUE_COLOUR = 24
SUBCELLS = 4  # a picture of VRAM needs this many columns for each cell to show 4-bit texels


def pieces_of(rect: Rect) -> list[Rect]:
    """Return the rectangles that a rectangle covers after wrapping at VRAM's edges."""
    return [piece for piece, _ in wrapped_pieces(rect)]


class LoadedVram:
    def __init__(self, uploads: Sequence[Upload], models: Sequence[Pose] = ()) -> None:
        """`models` are the poses whose polygons say how the textures are meant to be read."""
        self.uploads, self.models = tuple(uploads), models
        self.cells = blank_vram()
        self.loads = [each for each in self.uploads if not each.texture.is_part]
        for upload in self.loads:
            store(self.cells, upload.rect, upload.block.cells)

    def with_cells(self, cells: Cells) -> "LoadedVram":
        """Return the same uploads and owners with other cell contents, such as what has been drawn since."""
        result = LoadedVram(self.uploads, self.models)
        result.cells = cells
        return result

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        """For each cell, the index of the upload that wrote it last. A dump has only what no asset claims."""
        owners = np.full((VRAM_HEIGHT, VRAM_WIDTH), NOBODY, np.int32)
        for index, upload in sorted(enumerate(self.uploads), key=lambda each: not each[1].texture.is_dump):
            for piece in pieces_of(upload.rect):
                owners[piece.slices] = index
        return owners

    def owner(self, x: int, y: int) -> Upload | None:
        index = self.owners[y % VRAM_HEIGHT, x % VRAM_WIDTH]
        return None if index == NOBODY else self.uploads[index]

    def fate_of(self, uploads: Iterable[Upload]) -> tuple[Mask, Mask]:
        """The cells that some uploads wrote, and those of them that now hold something else."""
        is_written, is_lost = np.zeros((2, VRAM_HEIGHT, VRAM_WIDTH), bool)
        for upload in uploads:
            for piece, source in wrapped_pieces(upload.rect):
                is_written[piece.slices] = True
                is_lost[piece.slices] |= self.cells[piece.slices] != upload.block.cells[source.slices]
        return is_written, is_lost

    @cached_property
    def is_overwritten(self) -> Mask:
        return self.fate_of(self.uploads)[1]

    def has_loaded(self, block: Block | None) -> bool:
        return block in self._blocks

    @cached_property
    def _blocks(self) -> set[Block]:
        return {upload.block for upload in self.uploads}

    def palettes(self, texture: Texture) -> Cells:
        """Return a texture's palettes as VRAM now holds them. There are none until its CLUT is loaded."""
        return split_palettes(fetch(self.cells, self.clut_rect(texture)), texture.depth)

    def clut_rect(self, texture: Texture) -> Rect:
        return texture.clut.rect if texture.clut and self.has_loaded(texture.clut) else Rect(0, 0, 0, 0)

    def as_used(self, texture: Texture) -> Pixels | None:
        """Return a texture's picture in the palettes that polygons use, or None if no polygon reads it."""
        if texture.pixels is None or texture.depth == TRUE_COLOUR:
            return None
        rect, is_used = texture.pixels.rect, np.zeros(self.cells.shape, np.uint16)
        colours = np.zeros((*self.cells.shape, SUBCELLS), np.uint16)
        for cells, used in self.used_colours:
            is_used.ravel()[cells], colours.reshape(-1, SUBCELLS)[cells] = True, used
        is_used = fetch(is_used, rect)
        if not is_used.any():
            return None
        palette = next(iter(self.palettes(texture)), None) if texture.is_indexed else None
        step = SUBCELLS * texture.depth // CELL_BITS
        plain = np.repeat(texel_colours(fetch(self.cells, rect), texture.depth, palette), step, axis=1)
        shown = np.where(
            np.repeat(is_used, SUBCELLS, axis=1), fetch(colours, rect).reshape(plain.shape), plain
        )
        return texture_rgba(shown[:, ::step], CELL_BITS, None)

    @cached_property
    def used_colours(self) -> list[tuple[Indices, Cells]]:
        return [each for model in self.models for each in self._colours_used_by(model)]

    def _colours_used_by(self, model: Pose) -> Iterator[tuple[Indices, Cells]]:
        """Yield image cells that a model reads through loaded palettes, with SUBCELLS colours for each."""
        usage, stored, owners = usage_of(model), self.cells.ravel(), self.owners.ravel()
        texels = usage.texels
        starts = usage.palette_starts[texels.last_readers]
        is_image = np.array([*(not upload.is_clut for upload in self.uploads), False])[owners[texels.cells]]
        is_shown = is_image & ((texels.depths == CELL_BITS) | (owners[starts] != NOBODY))
        for depth in np.unique(texels.depths[is_shown]).tolist():
            chosen = is_shown & (texels.depths == depth)
            cells = texels.cells[chosen]
            colours = stored[cells][:, None]
            if depth < CELL_BITS:
                y, x = np.divmod(starts[chosen][:, None], VRAM_WIDTH)
                colours = self.cells[y, (x + palette_indices(colours, depth)) % VRAM_WIDTH]
            yield cells, np.repeat(colours, SUBCELLS * depth // CELL_BITS, axis=1)


NOTHING_LOADED = LoadedVram(())
