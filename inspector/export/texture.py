"""A texture as a PNG: indexed where it is, with its indices as they are."""

import numpy as np
from PIL import Image

from formats.tim import split_palettes
from gpu.vram import Cells, palette_indices, texture_rgba
from inspector.errors import InspectorError
from inspector.pictures import png_bytes
from inspector.vram.textures import Texture


def palettes_of(texture: Texture) -> Cells:
    return split_palettes(texture.clut.cells if texture.clut else None, texture.depth)


def texture_png(texture: Texture, palette: int = 0) -> bytes:
    """The colour 0x0000 is transparent. Without a CLUT, indices are greys."""
    stored = texture.image.pixels.cells if texture.image else texture.pixels.cells if texture.pixels else None
    if stored is None or stored.size * 16 < texture.depth * len(stored) or not stored.size:
        raise InspectorError(f"{texture.source.path}: {texture.name} has no pixels")
    palettes = palettes_of(texture)
    if palette >= max(1, len(palettes)):
        raise InspectorError(
            f"{texture.source.path}: has no palette {palette}; it has {len(palettes)}, counted from 0"
        )
    if not texture.is_indexed:
        return png_bytes(Image.fromarray(texture_rgba(stored, texture.depth, None)))
    every_index = np.arange(1 << texture.depth, dtype=np.uint16)[:, None]
    rgba = texture_rgba(every_index, texture.depth, palettes[palette] if len(palettes) else None)[:, 0]
    image = Image.fromarray(palette_indices(stored, texture.depth))
    image.putpalette(rgba.tobytes(), "RGBA")
    return png_bytes(image)
