"""The listed hits as a grid of thumbnails."""

from itertools import groupby

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QMargins,
    QRect,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from inspector.session.session import Session
from inspector.sources.disc.hits import Hit
from inspector.ui.panes.scan.thumbnails import Thumbnails, paint_picture
from inspector.ui.panes.scan.wording import caption, places, title
from inspector.ui.widgets.controls import plain_tip
from inspector.ui.widgets.tables import Index
from inspector.ui.widgets.theme import faint_ink, tint

_NARROWEST_TILE = "TMD, 2,000 polygons"  # as long as captions usually get
_GAP, _PADDING, _RADIUS = 2, 5, 5
_PLACES_IN_TIP = 8
_ROWS_PER_MILLISECOND = 200  # of the pause before more are added, since Qt then lays out all of them again
_Flag = QItemSelectionModel.SelectionFlag


class _Tiles(QStyledItemDelegate):
    def __init__(self, grid: "HitGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, hit = self._grid, self._grid.hit_at(index)
        grid.painted.append(hit)
        tile, line = option.rect.marginsRemoved(QMargins() + _GAP), option.fontMetrics.height()
        inner = tile.marginsRemoved(QMargins() + _PADDING)
        words, picture = grid.thumbnails.kept.get(hit, ("", None))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_selection(painter, option, tile)
        area = inner.adjusted(0, 0, 0, -2 * line - _GAP)
        paint_picture(painter, area, picture, hit.kind if words else None)
        captions = (title(hit), option.palette.text().color()), (caption(hit, words), faint_ink())
        for row, (text, ink) in enumerate(captions):
            place = QRect(inner.left(), area.bottom() + _GAP + 1 + row * line, inner.width(), line)
            painter.setPen(ink)
            painter.drawText(
                place, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideMiddle, place.width())
            )
        if (count := len(grid.disc.contents.copies(hit))) > 1:
            self._paint_count(painter, option, area, count)
        painter.restore()

    def _paint_selection(self, painter: QPainter, option: QStyleOptionViewItem, tile: QRect) -> None:
        accent = option.palette.accent().color()
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        has_outline = is_selected or option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(accent if has_outline else tint(accent, 0))
        painter.setBrush(tint(accent, 0.2 * is_selected))
        painter.drawRoundedRect(tile.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)

    def _paint_count(self, painter: QPainter, option: QStyleOptionViewItem, area: QRect, count: int) -> None:
        text = f"\N{MULTIPLICATION SIGN}{count:,}"
        badge = QRect(area.topLeft(), option.fontMetrics.size(0, text) + QSize(2 * _PADDING, 0))
        badge.moveTopRight(area.marginsRemoved(QMargins() + _GAP).topRight())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(option.palette.highlight())
        painter.drawRoundedRect(badge, _RADIUS, _RADIUS)
        painter.setPen(option.palette.highlightedText().color())
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


class HitGrid(QListView):
    """Its model is only a count of rows. With one in Python, each new layout would make a call for each."""

    opening_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.disc, self.thumbnails = session.disc, Thumbnails(self, session)
        self.painted: list[Hit] = []
        self.placeholder = ""  # shown while nothing is listed
        self._rows = QStringListModel(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Tiles(self))
        self.setAccessibleName("Hits")
        self.setFrameShape(self.Shape.NoFrame)
        self.setViewMode(self.ViewMode.ListMode)  # the icon mode keeps a rectangle for each row
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the columns would flicker
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(self.opening_asked)
        self.selectionModel().selectionChanged.connect(self._report_selection)
        self.selectionModel().currentChanged.connect(self._report_selection)
        self.thumbnails.changed.connect(self._repaint)
        self.disc.relisted.connect(self._relist)
        self._adding = QTimer(self, singleShot=True)
        self._adding.timeout.connect(self._add_rows)
        self.disc.progressed.connect(self._add_rows_soon)

    def hit_at(self, index: Index) -> Hit:
        return self.disc.listed[index.row()]

    def _repaint(self) -> None:
        self.viewport().update()

    def _add_rows_soon(self) -> None:
        if not self.disc.is_scanning:
            self._add_rows()
        elif not self._adding.isActive():
            self._adding.start(self._rows.rowCount() // _ROWS_PER_MILLISECOND)

    def _add_rows(self) -> None:
        before, count = self._rows.rowCount(), len(self.disc.listed)
        self._rows.insertRows(before, count - before)
        if count and not before:
            self.setCurrentIndex(self._rows.index(0))
        self._repaint()

    def _relist(self) -> None:
        """Show another list, with those hits still selected that are in it, or else its first."""
        listed, chosen, current = self.disc.listed, set(self.disc.selected), self.disc.current
        rows = [row for row, hit in enumerate(listed) if hit in chosen] or [0][: len(listed)]
        selection = QItemSelection()
        with QSignalBlocker(self.selectionModel()):
            self._rows.setStringList([""] * len(listed))
            for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
                own = [row for _, row in run]
                selection.select(self._rows.index(own[0]), self._rows.index(own[-1]))
            self.selectionModel().select(selection, _Flag.ClearAndSelect)
            if rows:
                row = next((row for row in rows if listed[row] == current), rows[0])
                self.selectionModel().setCurrentIndex(self._rows.index(row), _Flag.NoUpdate)
        self.scrollTo(self.currentIndex())
        self._report_selection()

    def _report_selection(self) -> None:
        selection, index = self.selectionModel().selection(), self.currentIndex()
        runs = sorted((run.top(), run.bottom()) for run in map(selection.at, range(selection.count())))
        hits = [hit for top, bottom in runs for hit in self.disc.listed[top : bottom + 1]]
        self.disc.select(hits, self.hit_at(index) if index.isValid() else None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Stretch the tiles, so that each row is full."""
        metrics, border = self.fontMetrics(), 2 * (_GAP + _PADDING)
        room, narrowest = self.viewport().width() - 1, metrics.horizontalAdvance(_NARROWEST_TILE) + border
        width = max(narrowest, room // max(1, room // narrowest))
        self.setGridSize(QSize(width, (width - border) * 3 // 4 + 2 * metrics.height() + _GAP + border))
        super().resizeEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(
            self.gridSize().height() // 3
        )  # a row for a notch of the wheel

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted = []
        super().paintEvent(event)
        self.thumbnails.want(self.painted)
        if not self.disc.listed:
            with QPainter(self.viewport()) as painter:
                painter.setPen(faint_ink())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.placeholder)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            lines = places(self.disc.contents.copies(self.hit_at(index)), _PLACES_IN_TIP)
            QToolTip.showText(event.globalPos(), plain_tip("\n".join(lines)), self, self.visualRect(index))
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opening_asked.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Turn off type-to-search: letters are shortcuts."""
