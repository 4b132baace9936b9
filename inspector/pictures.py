"""Pictures as files."""

import io
from collections.abc import Sequence

from PIL import Image

from gpu.vram import Cells, to_rgb

MAX_FILM_PIXELS = 3600 * 320 * 240
_MILLISECONDS = {".png": 1000 / 60, ".gif": 20}  # browsers slow a faster GIF right down


def screen_image(cells: Cells) -> Image.Image:
    return Image.fromarray(to_rgb(cells))


def png_bytes(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def film_bytes(images: Sequence[Image.Image], suffix: str) -> bytes:
    """One image gives a still picture."""
    file, (first, *rest) = io.BytesIO(), images
    animation = {"save_all": True, "append_images": rest, "duration": _MILLISECONDS[suffix], "loop": 0}
    first.save(file, suffix[1:], **(animation if rest else {}))
    return file.getvalue()
