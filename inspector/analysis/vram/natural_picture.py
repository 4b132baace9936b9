"""A picture of VRAM with each cell as polygons read it, or else in its texture's first palette."""

import numpy as np
from numpy.typing import NDArray

from gpu.vram import (
    CELL_BITS,
    VRAM_HEIGHT,
    VRAM_WIDTH,
    Cells,
    Pixels,
    blank_vram,
    palette_indices,
    texel_colours,
    texture_rgba,
    to_rgba,
    wrapped_pieces,
)
from inspector.capture.loaded_vram import NOTHING_LOADED, SUBCELLS, TRUE_COLOUR, LoadedVram
from inspector.support.arrays import Indices

_INDEXED_DEPTHS = (4, 8)
_CELL = np.dtype((np.void, 4 * SUBCELLS))  # one item is much faster to index than its bytes


class NaturalPicture:
    """Each cell is SUBCELLS columns wide. Only what changes is painted again, so a drag is quick."""

    def __init__(self) -> None:
        self._shown, self._readings = NOTHING_LOADED, _readings(NOTHING_LOADED)
        self._pixels = to_rgba(blank_vram().repeat(SUBCELLS, axis=1))
        self._by_cell = self._pixels.reshape(-1).view(_CELL)

    def of(self, vram: LoadedVram) -> Pixels:
        """Return the picture, which the next call changes in place."""
        cells = self._changed_cells(vram)
        values, owners = vram.cells.ravel()[cells, None], vram.owners.ravel()[cells]
        depths = np.array([*_depths(vram), CELL_BITS], np.uint8)[owners]
        is_direct = depths >= CELL_BITS
        self._paint(cells[is_direct], values[is_direct])
        for depth in _INDEXED_DEPTHS:
            if (is_chosen := depths == depth).any():
                entries = (owners[is_chosen, None] << depth) + palette_indices(values[is_chosen], depth)
                self._paint(cells[is_chosen], _first_palettes(vram, depth).take(entries))
        for index in np.unique(owners[depths == TRUE_COLOUR]).tolist():
            self._paint_true_colour(vram, index)
        for used, colours in vram.used_colours:
            self._paint(used, colours)
        return self._pixels

    def _changed_cells(self, vram: LoadedVram) -> Indices:
        old, old_readings = self._shown, self._readings
        self._shown, self._readings = vram, _readings(vram)
        is_changed = ((vram.cells != old.cells) | (vram.owners != old.owners)).ravel()
        for used, _ in old.used_colours:
            is_changed[used] = True
        # A 24-bit texel spans cells, so its colour also depends on where its image starts.
        is_read_anew = np.append(np.array(_depths(vram)) == TRUE_COLOUR, False)
        both = min(len(old_readings), len(self._readings))
        is_read_anew[:both] |= (old_readings[:both] != self._readings[:both]).any(axis=1)
        if is_read_anew.any():
            is_changed |= is_read_anew[vram.owners.ravel()]
        return np.flatnonzero(is_changed)

    def _paint(self, cells: Indices, colours: Cells) -> None:
        """`colours` has a row of texels for each cell."""
        widened = colours.repeat(SUBCELLS // colours.shape[1], axis=1)
        self._by_cell[cells] = to_rgba(widened).reshape(-1).view(_CELL)

    def _paint_true_colour(self, vram: LoadedVram, index: int) -> None:
        upload, picture = vram.uploads[index], self._pixels.reshape(VRAM_HEIGHT, VRAM_WIDTH, SUBCELLS, -1)
        for piece, source in wrapped_pieces(upload.rect):
            texels = texture_rgba(upload.block.cells[source.slices[0]], TRUE_COLOUR, None)
            if texels.size:
                subcells = np.arange(source.x * SUBCELLS, (source.x + source.w) * SUBCELLS)
                columns = subcells.reshape(-1, SUBCELLS) * CELL_BITS // (SUBCELLS * TRUE_COLOUR)
                is_own = vram.owners[piece.slices] == index
                picture[piece.slices][is_own] = texels.take(columns, axis=1, mode="clip")[is_own]


def _depths(vram: LoadedVram) -> list[int]:
    return [CELL_BITS if upload.is_clut else upload.texture.depth for upload in vram.uploads]


def _readings(vram: LoadedVram) -> NDArray[np.int64]:
    """Return a row for each upload, of all that decides the colours of its values."""
    return np.column_stack([_depths(vram), *(_first_palettes(vram, depth) for depth in _INDEXED_DEPTHS)])


def _first_palettes(vram: LoadedVram, depth: int) -> Cells:
    """Return the first palette of each upload's texture, as rows. One without a CLUT gets greys."""
    rects = np.array([vram.clut_rect(upload.texture) for upload in vram.uploads], np.int64).reshape(-1, 4)
    x, y, w, _ = rects.T[..., None]
    entries = np.arange(1 << depth)
    stored = np.where(entries < w, vram.cells[y % VRAM_HEIGHT, (x + entries) % VRAM_WIDTH], 0)
    greys = texel_colours(entries.astype(np.uint16)[:, None], depth, None)[:, 0]
    return np.where(w == 0, greys, stored)
