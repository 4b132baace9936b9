"""VRAM after a sequence of uploads, and who wrote each cell."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from formats.tim import split_palettes
from gpu.vram import (
    CELL_BITS,
    VRAM_HEIGHT,
    VRAM_WIDTH,
    Cells,
    Pixels,
    Rect,
    blank_vram,
    fetch,
    store,
    texel_colours,
    texture_rgba,
    to_rgba,
    wrapped_pieces,
)
from inspector.vram.textures import Texture, Upload

NOBODY = -1
SUBCELLS = 4  # a picture of VRAM needs this many columns for each cell to show 4-bit texels


class LoadedVram:
    def __init__(self, uploads: Sequence[Upload]) -> None:
        self.uploads = tuple(uploads)
        self.cells = blank_vram()
        for upload in self.uploads:
            store(self.cells, upload.rect, upload.block.cells)

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        """For each cell, the index of the upload that wrote it last."""
        owners = np.full((VRAM_HEIGHT, VRAM_WIDTH), NOBODY, np.int32)
        for index, upload in enumerate(self.uploads):
            for piece, _ in wrapped_pieces(upload.rect):
                owners[piece.slices] = index
        return owners

    def owner(self, x: int, y: int) -> Upload | None:
        index = self.owners[y % VRAM_HEIGHT, x % VRAM_WIDTH]
        return None if index == NOBODY else self.uploads[index]

    def palettes(self, texture: Texture) -> Cells:
        """As they now stand in VRAM, whoever wrote them."""
        return split_palettes(fetch(self.cells, texture.clut.rect) if texture.clut else None, texture.depth)

    def texture_picture(self, texture: Texture, palette: int = 0) -> Pixels:
        rect = texture.pixels.rect if texture.pixels else Rect(0, 0, 0, 0)
        return texture_rgba(fetch(self.cells, rect), texture.depth, _row(self.palettes(texture), palette))

    @cached_property
    def natural_picture(self) -> Pixels:
        """Each cell in the depth and palette of the texture that wrote it, SUBCELLS columns wide."""
        colours = np.repeat(self.cells, SUBCELLS, axis=1)
        for index, upload in enumerate(self.uploads):
            depth = upload.texture.depth
            if upload.is_clut or depth >= CELL_BITS:
                continue
            palette = _row(self.palettes(upload.texture), 0)
            for piece, _ in wrapped_pieces(upload.rect):
                paint(colours, piece, self.cells, depth, palette, self.owners[piece.slices] == index)
        return to_rgba(colours)


def paint(
    picture: Cells, rect: Rect, vram: Cells, depth: int, palette: Cells | None, where: NDArray[np.bool]
) -> None:
    """Show some cells of `rect` at a depth, in a picture that has SUBCELLS columns for each."""
    texels = np.repeat(
        texel_colours(vram[rect.slices], depth, palette), SUBCELLS * depth // CELL_BITS, axis=1
    )
    area = Rect(rect.x * SUBCELLS, rect.y, rect.w * SUBCELLS, rect.h)
    np.copyto(picture[area.slices], texels, where=np.repeat(where, SUBCELLS, axis=1))


def _row(palettes: Cells, index: int) -> Cells | None:
    return palettes[min(index, len(palettes) - 1)] if len(palettes) else None
