"""What the selection means in VRAM: the places to outline, and the texels to preview. It needs no Qt."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from formats.tim import split_palettes
from gpu.vram import CELL_BITS, Cells, Pixels, Rect, fetch, texture_rgba
from inspector.session import Session
from inspector.vram.loaded import LoadedVram
from inspector.vram.sampling import clut_rect, page_of, texel_rect, uv_outline
from inspector.vram.textures import Texture

Corners = tuple[tuple[float, float], ...]  # in cells
_NOWHERE = Rect(0, 0, 0, 0)


class Highlight(NamedTuple):
    chosen: tuple[Rect, ...] = ()
    related: tuple[Rect, ...] = ()
    corners: Corners = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """A rectangle of VRAM read as a texture."""

    name: str
    rect: Rect
    depth: int
    cells: Cells
    palettes: Cells
    note: str = ""
    corners: Corners = ()
    origin: tuple[int, int] = (0, 0)  # the (u, v) of its first texel

    @property
    def size(self) -> tuple[int, int]:
        return self.rect.w * CELL_BITS // self.depth, self.rect.h

    @property
    def subject(self) -> tuple[str, Rect, int]:
        return self.name, self.rect, self.depth

    def picture(self, palette: int) -> Pixels:
        return texture_rgba(self.cells, self.depth, self.palettes[palette] if len(self.palettes) else None)

    def is_same(self, other: "Sample") -> bool:
        return (
            (self.subject, self.note, self.corners) == (other.subject, other.note, other.corners)
            and np.array_equal(self.cells, other.cells)
            and np.array_equal(self.palettes, other.palettes)
        )


def textured_polygon(session: Session) -> np.void | None:
    row = session.focus.polygon
    polygon = session.posed.polygons[row] if session.posed and row is not None else None
    return polygon if polygon is not None and page_of(polygon) else None


def highlight_of(session: Session) -> Highlight:
    focus, polygon = session.focus, textured_polygon(session)
    if polygon is not None:
        clut = clut_rect(polygon)
        return Highlight((clut,) if clut else (), (), _corners(polygon))
    chosen = selected_rect(session)
    parts = [upload.rect for upload in focus.upload.texture.uploads] if focus.upload else []
    return Highlight((chosen,) if chosen else (), tuple(rect for rect in parts if rect != chosen))


def selected_rect(session: Session) -> Rect | None:
    focus = session.focus
    pixel = Rect(*focus.pixel, 1, 1) if focus.pixel else None
    rect = focus.rect or (focus.upload.rect if focus.upload else pixel)
    return rect if rect and rect.area else None


def sample_of(session: Session) -> Sample | None:
    """The only texture needs no selecting."""
    upload, polygon = session.focus.upload, textured_polygon(session)
    textures = [upload.texture] if upload else session.workspace.loading.textures
    if polygon is not None:
        return _polygon_sample(polygon, session)
    return _texture_sample(textures[0], session.moment.loaded) if len(textures) == 1 else None


def _texture_sample(texture: Texture, loaded: LoadedVram) -> Sample:
    rect = texture.pixels.rect if texture.pixels else _NOWHERE
    cells, palettes = fetch(loaded.cells, rect), loaded.palettes(texture)
    notes = [_trouble(texture, loaded, is_clut) for is_clut in (False, True)]
    return Sample(texture.name, rect, texture.depth, cells, palettes, ", ".join(filter(None, notes)))


def _trouble(texture: Texture, loaded: LoadedVram, is_clut: bool) -> str:
    block, part = (texture.clut, "CLUT") if is_clut else (texture.pixels, "image")
    if is_clut and not texture.is_indexed:
        return ""
    if block is None or not block.rect.area:
        return f"no {part}"
    if not loaded.has_loaded(block):
        return f"{part} not loaded yet"
    return "" if np.array_equal(fetch(loaded.cells, block.rect), block.cells) else f"{part} overwritten"


def _polygon_sample(polygon: np.void, session: Session) -> Sample:
    """As much of its page as its texture covers, or all of it if the polygon reads beyond that."""
    page, texels, clut = page_of(polygon), texel_rect(polygon), clut_rect(polygon)
    assert page and texels
    upload, vram = session.focus.upload, session.moment.vram
    rect = upload.rect.intersection(page.rect) if upload else None
    if rect is None or rect.intersection(texels) != texels:
        rect = page.rect
    return Sample(
        upload.label if upload else f"Nothing is loaded at ({texels.x}, {texels.y})",
        rect,
        page.depth,
        fetch(vram, rect),
        split_palettes(fetch(vram, clut) if clut else None, page.depth),
        "" if clut is None or session.moment.loaded.owner(clut.x, clut.y) else "its CLUT is not loaded",
        _corners(polygon),
        ((rect.x - page.x) * page.texels_per_cell, rect.y - page.y),
    )


def _corners(polygon: np.void) -> Corners:
    return tuple((x, y) for x, y in uv_outline(polygon).tolist())
