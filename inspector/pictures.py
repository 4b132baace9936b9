"""Pictures as files."""

import io

from PIL import Image

from gpu.vram import Cells, to_rgb


def screen_image(cells: Cells) -> Image.Image:
    return Image.fromarray(to_rgb(cells))


def png_bytes(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
