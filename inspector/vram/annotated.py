"""The VRAM map as a picture, with its pages, owners and faults marked."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from gpu.vram import PAGE_HEIGHT, PAGE_WIDTH, VRAM_HEIGHT, VRAM_WIDTH, Rect, wrapped_pieces
from inspector.findings import Finding
from inspector.vram.loaded import LoadedVram
from inspector.vram.profiles import Profile

AREA_COLOUR, TEXTURE_COLOUR, CLUT_COLOUR, FAULT_COLOUR = "#5aa9ff", "#e8e8e8", "#ffd24a", "#ff4d4d"
GRID_COLOUR = "#3c3c46"
_SCALE = 2
_HATCH_SPACING = 6


def annotated_map(vram: LoadedVram, profile: Profile, findings: Iterable[Finding]) -> Image.Image:
    size = VRAM_WIDTH * _SCALE, VRAM_HEIGHT * _SCALE
    picture = Image.fromarray(vram.natural_picture).convert("RGB").resize(size, Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(picture)
    for x in range(PAGE_WIDTH, VRAM_WIDTH, PAGE_WIDTH):
        pen.line([x * _SCALE, 0, x * _SCALE, size[1]], GRID_COLOUR)
    pen.line([0, PAGE_HEIGHT * _SCALE, size[0], PAGE_HEIGHT * _SCALE], GRID_COLOUR)
    boxes = [(area.rect, area.name, AREA_COLOUR) for area in profile.areas]
    for upload in vram.uploads:
        label, colour = ("", CLUT_COLOUR) if upload.is_clut else (upload.texture.name, TEXTURE_COLOUR)
        boxes += [(piece, label, colour) for piece, _ in wrapped_pieces(upload.rect)]
    for rect, _, colour in boxes:
        pen.rectangle(_outline(rect), outline=colour)
    for finding in findings:
        if finding.rect and finding.is_overlap:
            _hatch(picture, finding.rect)
    font = ImageFont.load_default(12)
    for rect, label, colour in boxes:
        pen.text(
            (rect.x * _SCALE + 3, rect.y * _SCALE + 2),
            label,
            colour,
            font,
            stroke_width=2,
            stroke_fill="black",
        )
    return picture


def _outline(rect: Rect) -> list[int]:
    x, y, w, h = (value * _SCALE for value in rect)
    return [x - 1, y - 1, x + w, y + h]


def _hatch(picture: Image.Image, rect: Rect) -> None:
    x, y, w, h = (value * _SCALE for value in rect)
    stripes = Image.new("1", (w, h))
    for start in range(0, w + h, _HATCH_SPACING):
        ImageDraw.Draw(stripes).line([start, 0, start - h, h], 1, 2)
    picture.paste(FAULT_COLOUR, (x, y, x + w, y + h), stripes)
    ImageDraw.Draw(picture).rectangle(_outline(rect), outline=FAULT_COLOUR, width=2)
