"""A short description and a picture of a hit."""

from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from gpu.vram import CELL_BITS, texture_rgba
from inspector.assets.camera import Orbit, framed
from inspector.assets.document import Document, feature
from inspector.assets.mesh import Floats
from inspector.assets.setup import Light
from inspector.assets.textures import textures_of
from inspector.capture.model import Animates, Model
from inspector.capture.pose import model_mesh
from inspector.capture.source import FrameInputs, FrameSource
from inspector.export.palettes import palettes_for
from inspector.export.pictures import frame_image
from inspector.export.texture import stored_cells
from inspector.session.discs.bundle import Bundle, read_bundle
from inspector.sources.disc.container import Container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.hits import Hit
from inspector.support.errors import InspectorError
from inspector.support.text import counted

BACKGROUND = (48, 48, 56)  # of a picture, in either theme. It is exact in 5 bits
UNREADABLE = "no longer readable"
_SPECK = 0.5  # of the picture
_MARGIN = 0.06  # around a model in its thumbnail
_TO_THE_LOWER_RIGHT = np.array([40, 55, 100])  # the light's direction, as the camera sees it
_LIGHT, _AMBIENT = (150, 150, 150), (2000, 2000, 2000)


class Thumbnail(NamedTuple):
    words: str
    picture: Image.Image | None


class Turntable:
    """Draws a model's first frame as the console would, from any side, lit from the eye."""

    def __init__(self, model: Model, inputs: FrameInputs) -> None:
        self._model = model
        setup = replace(model.opening_setup(inputs), background=BACKGROUND, ambient=_AMBIENT)
        self._inputs = replace(inputs, setup=replace(setup, file_camera=0, file_lights=0, missing_textures=1))
        self.orbit = Orbit.of(setup.view)

    @cached_property
    def _source(self) -> FrameSource:
        return self._model.open_frames(self._inputs)

    @cached_property
    def _points(self) -> Floats:
        sorting = self._source.capture(0).sorting
        assert sorting
        return model_mesh(sorting).points

    def picture(self) -> Image.Image:
        light = Light(tuple(np.rint(_TO_THE_LOWER_RIGHT @ self.orbit.axes).astype(int).tolist()), _LIGHT)
        setup = replace(framed(self._inputs.setup, self._points, self.orbit), lights=(light,))
        self._source.inputs = replace(self._inputs, setup=setup)
        capture = self._source.capture(0)
        whole = frame_image(capture, capture.final_vram)
        part = _cropped(whole)  # the console cannot come near to a model of only a few units
        return part if max(part.size) < _SPECK * whole.height else whole


class Portrait(NamedTuple):
    """A hit as it is previewed."""

    bundle: Bundle
    words: str
    picture: Image.Image | None = None
    turntable: Turntable | None = None


def portrait_of(
    container: Container, contents: Contents, hit: Hit, can_draw: bool
) -> Generator[None, None, Portrait]:
    """Return a hit's portrait. A model has no picture until the kernels `can_draw`."""
    bundle = yield from read_bundle(container, contents, hit)
    if animation := feature(Animates, bundle.document):
        return Portrait(bundle, counted(animation.frame_count, "frame"))
    if (model := feature(Model, bundle.document)) is None:
        return Portrait(bundle, *_texture(bundle.document))
    words = counted(len(model.pose().polygons), "polygon")
    if not can_draw:
        return Portrait(bundle, words)
    turntable = Turntable(model, bundle.inputs)
    return Portrait(bundle, words, turntable.picture(), turntable)


def thumbnail_of(
    container: Container, contents: Contents, hit: Hit, size: tuple[int, int], can_draw: bool
) -> Generator[None, None, Thumbnail]:
    try:
        _, words, picture, turntable = yield from portrait_of(container, contents, hit, can_draw)
    except InspectorError:
        return Thumbnail(UNREADABLE, None)
    if picture is None:
        return Thumbnail(words, None)
    picture = _cropped(picture) if turntable else picture
    scale = min(room / side for room, side in zip(size, picture.size, strict=True))
    width, height = (max(1, round(side * scale)) for side in picture.size)
    resampling = Image.Resampling.NEAREST if scale > 1 else Image.Resampling.BOX
    return Thumbnail(words, picture.resize((width, height), resampling))


def _cropped(picture: Image.Image) -> Image.Image:
    """Return the part of a model's picture that shows it."""
    backdrop = Image.new(picture.mode, picture.size, picture.getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(picture, backdrop).getbbox() or (0, 0, *picture.size)
    margin = round(_MARGIN * max(right - left, bottom - top))
    width, height = picture.size
    return picture.crop(
        (
            max(0, left - margin),
            max(0, top - margin),
            min(width, right + margin),
            min(height, bottom + margin),
        )
    )


def _texture(document: Document) -> Thumbnail:
    if not (textures := textures_of(document)):
        return Thumbnail("no image", None)
    texture, palettes = textures[0], palettes_for(textures[0], ())
    texels = texture_rgba(stored_cells(texture), texture.depth, palettes[0].colours if palettes else None)
    if texels.size:
        return Thumbnail(f"{texels.shape[1]}x{texels.shape[0]}, {texture.depth}-bit", Image.fromarray(texels))
    if texture.clut and texture.clut.cells.size:
        return Thumbnail("palettes only", Image.fromarray(texture_rgba(texture.clut.cells, CELL_BITS, None)))
    return Thumbnail("no image", None)
