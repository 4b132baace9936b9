"""A texture's palettes, one to a row of a list."""

from math import ceil

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem

from gpu.vram import CELL_BITS, Cells, texture_rgba
from inspector.ui.panes.vram import painting

Index = QModelIndex | QPersistentModelIndex
_PADDING = 2
_LINE_HEIGHTS = {16: 11, 32: 7, 64: 5}  # by the colours in a line
_COMPACT_HEIGHT = 42


class Swatches(QListView):
    hovered = Signal()  # `pointer` has changed
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.palettes: Cells = np.zeros((0, 0), np.uint16)
        self.pointer: tuple[int, int] | None = None  # a palette, and an index in it
        self._is_compact = False
        self._numbers = QStringListModel(self)
        self.setModel(self._numbers)
        self.setItemDelegate(_Row(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        self.setAccessibleName("Palettes")
        self.selectionModel().currentChanged.connect(self.chosen)

    @property
    def current(self) -> int:
        return max(0, self.currentIndex().row())

    def choose(self, palette: int) -> None:
        self.setCurrentIndex(self._numbers.index(min(palette, len(self.palettes) - 1)))

    def show_palettes(self, palettes: Cells) -> None:
        self.palettes, self.pointer = palettes, None
        if len(palettes) != self._numbers.rowCount():
            self._numbers.setStringList([str(number) for number in range(len(palettes))])
        self.setVisible(len(palettes) > 0)
        self.set_compact(self._is_compact)

    def set_compact(self, is_compact: bool) -> None:
        self._is_compact = is_compact
        height = self.row_height * len(self.palettes)
        self.setMaximumHeight(min(height, _COMPACT_HEIGHT) if is_compact else height)
        self.scheduleDelayedItemsLayout()
        self.viewport().update()

    @property
    def grid(self) -> tuple[int, int]:
        """The columns and lines that one palette is laid out in."""
        count, colours = self.palettes.shape
        columns = 16 if colours <= 16 else 64 if self._is_compact else 16 if count == 1 else 32
        return columns, ceil(colours / columns)

    @property
    def row_height(self) -> int:
        columns, lines = self.grid
        return lines * _LINE_HEIGHTS[columns] + 2 * _PADDING

    def colours_in(self, row: QRect) -> QRect:
        """Only a choice of palettes needs their numbers."""
        count = len(self.palettes)
        gutter = self.fontMetrics().horizontalAdvance(f" {count - 1} ") if count > 1 else 0
        return row.adjusted(gutter + _PADDING, _PADDING, -_PADDING, -_PADDING)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.row_height, _COMPACT_HEIGHT))

    def sizeHint(self) -> QSize:
        return QSize(0, self.maximumHeight())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        row, (columns, lines) = self.indexAt(point), self.grid
        area, self.pointer = self.colours_in(self.visualRect(row)), None
        if row.isValid() and area.contains(point):
            within = point - area.topLeft()
            index = within.y() * lines // area.height() * columns + within.x() * columns // area.width()
            self.pointer = row.row(), index
        self.hovered.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.hovered.emit()


class _Row(QStyledItemDelegate):
    def __init__(self, swatches: Swatches) -> None:
        super().__init__(swatches)
        self._swatches = swatches

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._swatches.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        swatches = self._swatches
        if len(swatches.palettes) > 1:
            super().paint(painter, option, index)
        area, (columns, lines) = swatches.colours_in(option.rect), swatches.grid
        colours = swatches.palettes[index.row()]
        padded = np.pad(colours, (0, columns * lines - len(colours))).reshape(lines, columns)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.fillRect(area, QBrush(painting.checkerboard()))
        painter.drawImage(area, painting.image_of(texture_rgba(padded, CELL_BITS, None)))
        unused = (columns * lines - len(colours)) * area.width() // columns
        rest = area.adjusted(area.width() - unused, area.height() - area.height() // lines, 0, 0)
        if unused:
            painter.fillRect(rest, option.palette.window())
