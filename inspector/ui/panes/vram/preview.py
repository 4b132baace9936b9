"""The selected texture by itself, with its palettes."""

from math import floor

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QMargins, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPainter
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from gpu.vram import CELL_BITS
from inspector.text import counted
from inspector.ui.panes.vram import painting
from inspector.ui.panes.vram.canvas import Canvas
from inspector.ui.panes.vram.readout import describe_entry, describe_texel
from inspector.ui.panes.vram.selection import Sample
from inspector.ui.panes.vram.swatches import Swatches
from inspector.ui.widgets import plain_label, plain_tip
from inspector.vram.annotated import PAGE_COLOUR

_MARGIN = 6
_SIDE_WIDTH = 200
_UV_CONTEXT = 4  # texels
_NO_LIMIT = (1 << 24) - 1  # Qt's own largest size
_HINT = "Select a texture or a textured polygon to see it here."


class Preview(QWidget):
    hovered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.sample: Sample | None = None
        self.canvas = Canvas("Texture preview", QMargins(*[_MARGIN] * 4))
        self._picture = self.canvas.add_picture()
        self._layers = self.canvas.add_layer(self._paint_behind, True), self.canvas.add_layer(self._paint_uvs)
        self.name, self.facts, self.note = plain_label(), plain_label(), plain_label(wrap=True)
        self.swatches = Swatches()
        bold = self.name.font()
        bold.setBold(True)
        self.name.setFont(bold)
        self._side = QWidget()
        side = QVBoxLayout(self._side)
        side.setContentsMargins(2, 2, 2, 2)
        side.setSpacing(1)
        for label in (self.name, self.facts, self.note):
            label.setMargin(0)
            label.setIndent(2)
            side.addWidget(label)
        side.addWidget(self.swatches, 1)
        side.addStretch()
        self._layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.canvas, 1)
        self._layout.addWidget(self._side)
        self._side.hide()
        self.swatches.chosen.connect(self._show_texels)
        self.swatches.hovered.connect(self.hovered)
        self.canvas.hovered.connect(self.hovered)

    def set_wide(self, is_wide: bool) -> None:
        directions = QBoxLayout.Direction
        self._layout.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        self._side.setMinimumWidth(_SIDE_WIDTH if is_wide else 0)
        self._side.setMaximumWidth(_SIDE_WIDTH if is_wide else _NO_LIMIT)
        self.swatches.set_compact(not is_wide)

    def show_sample(self, sample: Sample | None) -> None:
        old = self.sample
        if sample is old or (sample and old and sample.is_same(old)):
            return
        self.sample = sample
        self._side.setVisible(sample is not None)
        if sample:
            is_new = old is None or old.subject != sample.subject
            palette = 0 if is_new else self.swatches.current
            self.swatches.show_palettes(sample.palettes)
            self.swatches.choose(palette)
            self._describe(sample)
            if is_new:
                self.fit()
        self._show_texels()
        for layer in self._layers:
            layer.update()

    def _describe(self, sample: Sample) -> None:
        (width, height), count = sample.size, len(sample.palettes)
        facts = f"{width} x {height}", f"{sample.depth}-bit", counted(count, "palette") * (count > 1)
        lines = sample.name, ", ".join(filter(None, facts)), sample.note
        for label, text in zip((self.name, self.facts, self.note), lines, strict=True):
            label.setText(text)
            label.setToolTip(plain_tip(text))
            label.setVisible(bool(text))

    def _show_texels(self) -> None:
        self._picture.show_pixels(self.sample.picture(self.swatches.current) if self.sample else None)

    def fit(self) -> None:
        if self.sample and all(self.sample.size):
            self.canvas.frame(QRectF(0, 0, *self.sample.size))

    def frame_selection(self) -> None:
        if self.sample and self.sample.corners:
            uvs = _uvs(self.sample)
            self.canvas.frame(QRectF(*uvs.min(axis=0) - _UV_CONTEXT, *np.ptp(uvs, axis=0) + 2 * _UV_CONTEXT))
        else:
            self.fit()

    @property
    def readout(self) -> str:
        point = self.canvas.pointer
        if self.sample and self.swatches.pointer:
            return describe_entry(self.sample, *self.swatches.pointer)
        if self.sample and point is not None:
            return describe_texel(self.sample, self.swatches.current, floor(point.x()), floor(point.y()))
        return ""

    def _paint_behind(self, painter: QPainter) -> None:
        if self.sample is None:
            painter.setPen(QColor(PAGE_COLOUR).lighter(125))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.canvas.rect().marginsRemoved(QMargins(*[_MARGIN] * 4)), flags, _HINT)
        elif all(self.sample.size):
            area = self.canvas.to_screen.mapRect(QRectF(0, 0, *self.sample.size))
            painter.fillRect(area & QRectF(self.canvas.rect()), QBrush(painting.checkerboard()))

    def _paint_uvs(self, painter: QPainter) -> None:
        if self.sample and self.sample.corners:
            painting.highlight_polygon(painter, _uvs(self.sample), self.canvas.to_screen)


def _uvs(sample: Sample) -> NDArray[np.float64]:
    left, top, _, _ = sample.rect
    return np.array([((x - left) * CELL_BITS / sample.depth, y - top) for x, y in sample.corners])
