"""The whole of VRAM, with its pages, owners, faults and the selection marked."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QTransform

from gpu.vram import (
    PAGE_HEIGHT,
    PAGE_WIDTH,
    VRAM_HEIGHT,
    VRAM_WIDTH,
    WHOLE_VRAM,
    Cells,
    Pixels,
    Rect,
    blank_vram,
    fetch,
    to_rgba,
)
from inspector.analysis.packing.free_space import FreeSpace
from inspector.analysis.vram.annotated import (
    AREA_COLOUR,
    FREE_COLOUR,
    PAGE_COLOUR,
    PAGES,
    Boxes,
    Label,
    Labeller,
    Marks,
    free_shares,
)
from inspector.analysis.vram.natural_picture import NaturalPicture
from inspector.assets.colours import BACKDROP
from inspector.capture.loaded_vram import SUBCELLS, LoadedVram, pieces_of
from inspector.ui.panes.vram import painting
from inspector.ui.panes.vram.canvas import Canvas
from inspector.ui.panes.vram.selection import Highlight
from inspector.ui.widgets.theme import tint

_EDGE = 5
_LEAST_CONTEXT = 10  # cells on each side of what is zoomed to
_MOST_WIDTHS = 4096
_THIN = 2  # pixels


class VramMap(Canvas):
    def __init__(self) -> None:
        self._metrics = QFontMetrics(painting.small_font())
        self._measure = lru_cache(_MOST_WIDTHS)(self._metrics.horizontalAdvance)
        self._ruler = self._metrics.horizontalAdvance(f"{VRAM_HEIGHT} ") + 2, self._metrics.height() + 2
        super().__init__("VRAM map", QMargins(*self._ruler, _EDGE, _EDGE))
        self._marks: Marks | None = None
        self._drawn: Rect | None = None
        self._highlight = Highlight()
        self._cells = blank_vram()
        self._natural: NaturalPicture | None = None
        self._free: FreeSpace | None = None
        self._moves: list[tuple[Rect, Rect]] = []
        self._area_labels: list[Label] = []
        self._loaded, self._texel_marks, self._screen, self._free_tint = (
            self.add_picture() for _ in range(4)
        )
        self._marks_layer = self.add_layer(self._paint_marks)
        self._selection_layer = self.add_layer(self._paint_selection)
        self.add_layer(self._paint_rulers)

    def show_loaded(self, loaded: LoadedVram, is_raw: bool) -> None:
        self._cells = loaded.cells
        if loaded.uploads and not is_raw:
            self._natural = self._natural or NaturalPicture()
            self._loaded.show_pixels(self._natural.of(loaded), SUBCELLS)
        else:
            self._natural = None  # it holds the files that it last showed
            self._loaded.show_pixels(to_rgba(loaded.cells))

    def show_screen(self, picture: Cells | None, x: int, y: int) -> None:
        self._screen.show_pixels(None if picture is None else to_rgba(picture), at=(x, y))
        drawn = None if picture is None else Rect(x, y, *picture.shape[::-1])
        if drawn != self._drawn:
            self._drawn = drawn
            self._marks_layer.update()

    def show_texel_marks(self, marks: Pixels | None) -> None:
        self._texel_marks.show_pixels(marks, SUBCELLS)

    def area_named_at(self, pixel: QPointF) -> str | None:
        return next((each.name for each in self._area_labels if QRectF(*each.box).contains(pixel)), None)

    def show_marks(self, marks: Marks) -> None:
        self._marks = marks
        self._marks_layer.update()

    def show_free(self, free: FreeSpace | None) -> None:
        """Tint the free cells, and outline the largest texture of each depth that fits."""
        if free is not self._free:
            self._free, colour = free, np.array(tint(FREE_COLOUR, 0.22).getRgb(), np.uint8)
            self._free_tint.show_pixels(free.is_free[..., None] * colour if free else None)
            self._marks_layer.update()

    def show_moves(self, moves: list[tuple[Rect, Rect]]) -> None:
        """Draw an arrow from each old place to its new one."""
        if moves != self._moves:
            self._moves = moves
            self._selection_layer.update()

    def show_highlight(self, highlight: Highlight) -> None:
        if highlight != self._highlight:
            self._highlight = highlight
            self._selection_layer.update()

    def fit(self) -> None:
        self.frame(QRectF(*WHOLE_VRAM))

    def zoom_to(self, *rects: Rect) -> None:
        area = QRectF()
        for piece in (piece for rect in rects for piece in pieces_of(rect)):
            area |= QRectF(*piece)
        margin = max(_LEAST_CONTEXT, min(area.width(), area.height()) / 4)
        self.frame(area.adjusted(-margin, -margin, margin, margin) & QRectF(*WHOLE_VRAM))

    def _rects(self, boxes: Boxes | list[Rect]) -> list[QRect]:
        return painting.in_sight(self.project(np.array(boxes).reshape(-1, 4)), self.pixels)

    def _in_pixels(self, rect: Rect) -> Rect:
        return Rect(*self.project(np.array([rect]))[0].tolist())

    @property
    def _visible(self) -> Rect | None:
        """The pixels that show VRAM and are clear of the rulers."""
        whole = self._in_pixels(WHOLE_VRAM)
        left, top = self._ruler
        return whole.intersection(Rect(left, top, self.width() - left, self.height() - top))

    def _paint_marks(self, painter: QPainter) -> None:
        marks, visible = self._marks, self._visible
        if marks is None or visible is None:
            return
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        pages = [page.adjusted(0, 0, -1, -1) for page in self._rects(PAGES)]  # neighbours share a line
        painting.outline(painter, pages, tint(PAGE_COLOUR, 0.35))
        for kind, strength in ((marks.areas, 1), (marks.textures, 0.7), (marks.cluts, 1)):
            painting.outline(painter, self._rects(kind.boxes), tint(kind.colour, strength))
        self._erase_outlines_over(painter, marks.cluts.boxes)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painting.hatch(painter, self._rects(np.unique(marks.overlaps.boxes, axis=0)))
        rooms = (
            {f"{each.depth}-bit {each.texels}": each.rect for each in self._free.rooms.values()}
            if self._free
            else {}
        )
        painting.outline(
            painter, self._rects(list(rooms.values())), QPen(QColor(FREE_COLOUR), 1, Qt.PenStyle.DashLine), 0
        )
        painter.setFont(painting.small_font())
        labeller = Labeller(visible, self._metrics.height(), self._measure)
        screen = self._in_pixels(self._drawn).intersection(visible) if self._drawn else None
        labels = [
            *labeller.room_names(rooms, self.project),
            *labeller.figures(free_shares(self._free.is_free) if self._free else [], self.project),
            *labeller.labels(marks, self.project, screen),
        ]
        self._area_labels = [label for label in labels if label.colour == AREA_COLOUR]
        for label in labels:
            painting.write(painter, label)

    def _erase_outlines_over(self, painter: QPainter, cluts: Boxes) -> None:
        """Erase the outlines over each CLUT, and repaint any CLUT so thin that scaling could skip it."""
        for rect in self._rects(cluts):
            painter.fillRect(rect, Qt.GlobalColor.transparent)
        thin = cluts[cluts[:, 3] * self.zoom < _THIN]
        for source, target in zip(thin.tolist(), painting.rects_of(self.project(thin)), strict=True):
            painter.drawImage(target, painting.image_of(to_rgba(fetch(self._cells, Rect(*source)))))

    def _paint_selection(self, painter: QPainter) -> None:
        chosen, related, corners = self._highlight
        for rects, is_dashed in ((related, True), (chosen, False)):
            pieces = [piece for rect in rects for piece in pieces_of(rect)]
            painting.highlight(painter, self._rects(pieces), is_dashed)
        for old, new in self._moves:
            for rect, style in ((old, Qt.PenStyle.DashLine), (new, Qt.PenStyle.SolidLine)):
                painting.outline(
                    painter, self._rects(pieces_of(rect)), QPen(QColor(FREE_COLOUR), 2, style), 2
                )
            painting.arrow(painter, *(self.to_screen.map(QRectF(*each).center()) for each in (old, new)))
        if corners and (visible := self._visible):
            painter.setClipRect(*visible)
            for shift in (0, -VRAM_WIDTH):  # a page at the right edge wraps
                to_screen = QTransform.fromTranslate(shift, 0) * self.to_screen
                painting.highlight_polygon(painter, np.array(corners), to_screen)

    def _paint_rulers(self, painter: QPainter) -> None:
        """Paint the rulers along the map's edges, or along the widget's where those are out of sight."""
        visible, (width, height), to_screen = self._visible, self._ruler, self.to_screen
        if visible is None:
            return
        painter.fillRect(0, 0, self.width(), height - 1, QColor(BACKDROP))
        painter.fillRect(0, 0, width - 1, self.height(), QColor(BACKDROP))
        painter.setFont(painting.small_font())
        painter.setPen(QColor(PAGE_COLOUR).lighter(125))
        for x in range(0, VRAM_WIDTH, self._spacing(PAGE_WIDTH, width + 2)):
            left = round(x * to_screen.m11() + to_screen.dx())
            if visible.x <= left < visible.x + visible.w:
                painter.drawLine(left - 1, visible.y - 5, left - 1, visible.y - 2)
                painter.drawText(left + 1, visible.y - 4, str(x))
        for y in range(0, VRAM_HEIGHT, self._spacing(PAGE_HEIGHT, height)):
            top = round(y * to_screen.m22() + to_screen.dy())
            if visible.y <= top < visible.y + visible.h:
                painter.drawLine(visible.x - 5, top - 1, visible.x - 2, top - 1)
                box = QRect(visible.x - width, top, width - 3, height)
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(y))

    def _spacing(self, page: int, room: int) -> int:
        """Return the cells between a ruler's labels: a page, doubled or halved to suit the zoom."""
        spacing = page
        while spacing * self.zoom < room:
            spacing *= 2
        while spacing > 1 and spacing * self.zoom > 5 * room:
            spacing //= 2
        return spacing
