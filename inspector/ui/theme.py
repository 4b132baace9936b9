"""Colours and icons that suit both a light and a dark palette."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from inspector.checks.catalogue import Severity
from resources import RESOURCES

SELECTION = "#ff9f1a"  # the outline of what is selected, in every picture
SEVERITY_COLOURS: dict[Severity, str] = {"error": "#e5484d", "warning": "#d99400", "info": "#3e8fe0"}


def role(colour_role: QPalette.ColorRole) -> QColor:
    return QGuiApplication.palette().color(colour_role)


def is_dark() -> bool:
    return role(QPalette.ColorRole.Base).lightnessF() < 0.5


def tint(colour: str | QColor, strength: float = 0.25) -> QColor:
    """A background that text stays readable on."""
    tinted = QColor(colour)
    tinted.setAlphaF(strength)
    return tinted


def icon(name: str) -> QIcon:
    """From resources/icons. Whatever is `currentColor` there follows the palette."""
    return QIcon(_PaletteIcon((RESOURCES / "icons" / f"{name}.svg").read_bytes()))


class _PaletteIcon(QIconEngine):
    def __init__(self, svg: bytes) -> None:
        super().__init__()
        self._svg = svg

    def clone(self) -> QIconEngine:
        return _PaletteIcon(self._svg)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        ink = role(QPalette.ColorRole.WindowText).name().encode()
        painter.save()
        painter.setOpacity(0.35 if mode == QIcon.Mode.Disabled else 1)
        QSvgRenderer(self._svg.replace(b"currentColor", ink)).render(painter, rect)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap
