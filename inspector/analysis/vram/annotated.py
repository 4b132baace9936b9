"""What is marked on the VRAM map and where its labels go, and the marked map as a picture."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gpu.vram import (
    PAGE_HEIGHT,
    PAGE_WIDTH,
    VRAM_HEIGHT,
    VRAM_WIDTH,
    WHOLE_VRAM,
    Mask,
    Rect,
    page_number,
)
from inspector.analysis.vram.natural_picture import NaturalPicture
from inspector.assets.colours import FAULT
from inspector.assets.findings import Finding
from inspector.assets.profiles import Profile
from inspector.capture.loaded_vram import LoadedVram, pieces_of
from inspector.support.text import percent

AREA_COLOUR, TEXTURE_COLOUR, CLUT_COLOUR = "#5aa9ff", "#e8e8e8", "#7ee0b0"
GRID_COLOUR, PAGE_COLOUR, FREE_COLOUR = "#3c3c46", "#8e8e9c", "#c9e87a"
PAGES = [
    Rect(x, y, PAGE_WIDTH, PAGE_HEIGHT)
    for y in range(0, VRAM_HEIGHT, PAGE_HEIGHT)
    for x in range(0, VRAM_WIDTH, PAGE_WIDTH)
]
_MOST_LABELS = 150  # of each kind, largest first
_LONGEST_LABEL, _SHORTEST_LABEL = 48, 4
_GAP = 3
_SCALE = 2
_HATCH_SPACING = 6

Boxes = NDArray[np.int64]  # rows of x, y, w, h
Projection = Callable[[Boxes], Boxes]  # from cells to pixels


class Outlines(NamedTuple):
    colour: str
    names: list[str]
    boxes: Boxes

    @classmethod
    def of(cls, colour: str, named: Iterable[tuple[str, Rect]]) -> "Outlines":
        pieces = [(name, piece) for name, rect in named for piece in pieces_of(rect)]
        boxes = np.array([piece for _, piece in pieces], np.int64).reshape(-1, 4)
        return cls(colour, [name for name, _ in pieces], boxes)


class Marks:
    """The outlines to draw on the map. An overlap is marked once all of its uploads have happened."""

    def __init__(self, vram: LoadedVram, profile: Profile, findings: Iterable[Finding]) -> None:
        uploads = vram.uploads
        self.areas = Outlines.of(AREA_COLOUR, ((area.name, area.rect) for area in profile.areas))
        self.textures = Outlines.of(
            TEXTURE_COLOUR, ((each.texture.name, each.rect) for each in uploads if not each.is_clut)
        )
        self.cluts = Outlines.of(
            CLUT_COLOUR, ((f"CLUT of {each.texture.name}", each.rect) for each in uploads if each.is_clut)
        )
        happened = (each for each in findings if all(vram.has_loaded(u.block) for u in each.uploads))
        self.overlaps = Outlines.of(
            FAULT, ((each.code, each.rect) for each in happened if each.rect and each.is_overlap)
        )


def free_shares(is_free: Mask) -> list[float]:
    """How much of each of PAGES is free."""
    return [float(is_free[page.slices].mean()) for page in PAGES]


def clipped(boxes: Boxes, view: Rect) -> Boxes:
    """Return boxes clipped to a view. One that lies outside has no width or no height."""
    low, high = (view.x, view.y), (view.x + view.w, view.y + view.h)
    start, end = boxes[:, :2].clip(low, high), (boxes[:, :2] + boxes[:, 2:]).clip(low, high)
    return np.hstack([start, end - start])


class Label(NamedTuple):
    text: str
    colour: str
    box: Rect  # in pixels
    is_upright: bool = True  # False if it reads downwards
    name: str = ""  # in full


class Labeller:
    """Finds each name a free place in `view`: in its box, else beside it, else shortened, else none."""

    def __init__(self, view: Rect, line_height: int, measure: Callable[[str], float]) -> None:
        self._view, self._line, self._measure = view, line_height, measure
        self._written, self._filled = np.zeros((2, view.y + view.h, view.x + view.w), bool)

    def labels(self, marks: Marks, project: Projection, screen: Rect | None = None) -> Iterator[Label]:
        """Yield the map's labels.

        `screen` is the pixels of a drawn frame, which only the names of what lies there may cover.
        """
        kinds = marks.areas, marks.textures, marks.cluts
        shown = [clipped(project(kind.boxes), self._view) for kind in kinds]
        for x, y, w, h in zip(*np.vstack(shown[1:]).T.tolist(), strict=True):
            self._filled[y : y + h, x : x + w] = True
        if screen:
            self._filled[screen.slices] = True
        faults = clipped(project(marks.overlaps.boxes), self._view)
        for x, y, w, h in np.vstack([shown[-1], faults[faults[:, 2:].min(axis=1) < 2 * self._line]]).tolist():
            self._written[y : y + h, x : x + w] = True  # a label would hide it
        for kind, boxes in zip(kinds, shown, strict=True):
            sizes = boxes[:, 2] * boxes[:, 3]
            for index in np.argsort(-sizes, kind="stable")[: min(_MOST_LABELS, np.count_nonzero(sizes))]:
                name, box = kind.names[index], Rect(*boxes[index].tolist())
                if kind is marks.cluts and self._is_crowded(box, boxes):
                    name = "CLUTs"  # one name would seem to be that of them all
                for label in self._first_free(self._places(name, kind.colour, box, kind is marks.cluts)):
                    yield label._replace(name=name)
        for page, row in zip(PAGES, clipped(project(np.array(PAGES)), self._view).tolist(), strict=True):
            text, (x, y, w, h) = str(page_number(page.x, page.y)), row
            corner = Rect(x + w - self._width(text), y + h - self._line, self._width(text), self._line)
            under = self._filled[corner.slices]
            is_clear = under.all() == under.any() and not (screen and screen.intersection(corner))
            if corner.w <= w and corner.h <= h and is_clear:
                yield from self._first_free([Label(text, PAGE_COLOUR, corner)])

    def figures(self, shares: Sequence[float], project: Projection) -> Iterator[Label]:
        """The free space, in the middle of each page."""
        pages = clipped(project(np.array(PAGES)), self._view).tolist()
        for share, (x, y, w, h) in zip(shares, pages, strict=False):
            figure = percent(share)
            is_upright = self._measure("100%") + 2 <= w
            text = figure if is_upright and w < self._width("100% free") else f"{figure} free"
            size = (min(self._width(text), w), self._line) if is_upright else (self._line, self._width(text))
            if size[0] <= w and size[1] <= h:
                box = Rect(x + (w - size[0]) // 2, y + (h - size[1]) // 2, *size)
                yield from self._first_free(
                    [Label(text, FREE_COLOUR if share else PAGE_COLOUR, box, is_upright)]
                )

    def room_names(self, rooms: Mapping[str, Rect], project: Projection) -> Iterator[Label]:
        """The names of some free rectangles, each in the first free line of its own."""
        for name, rect in rooms.items():
            box = Rect(*clipped(project(np.array([rect])), self._view)[0].tolist())
            lines = (box._replace(y=box.y + down, h=box.h - down) for down in range(0, box.h, self._line))
            places = chain(
                *(self._inside(name, FREE_COLOUR, each) for each in lines), self._down(name, FREE_COLOUR, box)
            )
            yield from self._first_free(places)

    def _is_crowded(self, box: Rect, boxes: Boxes) -> bool:
        x, y, w, h = boxes.T
        is_level = (h > 0) & (abs(y - box.y) < self._line // 2)
        return int(np.count_nonzero(is_level & (x < box.x + box.w) & (box.x < x + w))) > 1

    def _places(self, name: str, colour: str, box: Rect, is_clut: bool) -> Iterator[Label]:
        name = name if len(name) <= _LONGEST_LABEL else name[:_LONGEST_LABEL] + "..."
        if is_clut:  # every colour of a CLUT matters
            yield from self._beside(name, colour, box)
            return
        brief = name.partition(" of ")[0].rsplit(".", 1)[0] or name
        for find in (self._inside, self._beside, self._down):
            for text in (name, brief):
                yield from find(text, colour, box)
        if min(box.w, box.h) >= self._line:
            for length in range(len(brief) - 1, _SHORTEST_LABEL - 1, -1):
                for find in (self._inside, self._down):
                    yield from find(brief[:length] + "...", colour, box)

    def _inside(self, text: str, colour: str, box: Rect) -> Iterator[Label]:
        if self._line <= box.h and (width := self._width(text)) <= box.w:
            for y in (box.y, box.y + box.h - self._line):
                yield Label(text, colour, Rect(box.x, y, width, self._line))

    def _down(self, text: str, colour: str, box: Rect) -> Iterator[Label]:
        if self._line <= box.w and (width := self._width(text)) <= box.h:
            yield Label(text, colour, Rect(box.x + box.w - self._line, box.y, self._line, width), False)

    def _beside(self, text: str, colour: str, box: Rect) -> Iterator[Label]:
        width, y = self._width(text), box.y + min(0, (box.h - self._line) // 2)
        y = max(self._view.y, min(y, self._view.y + self._view.h - self._line))
        for x in (box.x + box.w + _GAP, box.x - width - _GAP):
            beside = Rect(x, y, width, self._line)
            if beside.intersection(self._view) == beside and not self._filled[beside.slices].any():
                yield Label(text, colour, beside)

    def _first_free(self, places: Iterable[Label]) -> Iterator[Label]:
        for label in places:
            if not self._written[label.box.slices].any():
                self._written[label.box.slices] = True
                yield label
                return

    def _width(self, text: str) -> int:
        return round(self._measure(text)) + 2 * _GAP


def annotated_map(vram: LoadedVram, profile: Profile, findings: Iterable[Finding]) -> Image.Image:
    view = Rect(*(value * _SCALE for value in WHOLE_VRAM))
    natural = Image.fromarray(NaturalPicture().of(vram))
    plain = natural.convert("RGB").resize(view[2:], Image.Resampling.NEAREST)
    picture, marks = plain.copy(), Marks(vram, profile, findings)
    pen = ImageDraw.Draw(picture)
    for kind in (Outlines(GRID_COLOUR, [], np.array(PAGES)), marks.areas, marks.textures, marks.cluts):
        for corners in _corners(kind):
            pen.rectangle(_around(corners, 1), outline=kind.colour)
    for corners in _corners(marks.overlaps):
        pen.rectangle(_around(corners, 3), outline=FAULT, width=2)
    for corners in _corners(marks.cluts):  # no outline may hide a row of colours
        picture.paste(plain.crop(corners), corners)
    rows, columns = np.ogrid[: view.h, : view.w]
    hatched = np.zeros((view.h, view.w), bool)
    for left, top, right, bottom in _corners(marks.overlaps):
        hatched[top:bottom, left:right] = True
    picture.paste(FAULT, mask=Image.fromarray(hatched & ((rows + columns) % _HATCH_SPACING < 2)))
    font = ImageFont.load_default(12)
    for label in Labeller(view, 15, font.getlength).labels(marks, lambda boxes: boxes * _SCALE):
        _write(picture, label, font)
    return picture


def _corners(kind: Outlines) -> list[tuple[int, int, int, int]]:
    return [(x, y, x + w, y + h) for x, y, w, h in (kind.boxes * _SCALE).tolist()]


def _around(corners: Sequence[int], distance: int) -> list[int]:
    left, top, right, bottom = corners
    return [left - distance, top - distance, right + distance - 1, bottom + distance - 1]


def _write(picture: Image.Image, label: Label, font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> None:
    x, y, w, h = label.box
    plate = Image.new("RGBA", (w, h) if label.is_upright else (h, w), (0, 0, 0, 170))
    ImageDraw.Draw(plate).text((_GAP, 0), label.text, label.colour, font)
    plate = plate if label.is_upright else plate.transpose(Image.Transpose.ROTATE_270)
    picture.paste(plate, (x, y), plate)
