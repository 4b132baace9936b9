"""Small pieces that many panes use."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontDatabase, QKeySequence
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolBar, QWidget

from inspector.ui.theme import icon


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    """It never reads its text as HTML, and never makes its pane wider."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setMargin(3)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so give it HTML that shows the text as it is."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QFont().pointSizeF())
    return font


def action(
    parent: QObject,
    text: str,
    run: Callable[[], object],
    key: str | QKeySequence.StandardKey | None = None,
    icon_name: str | None = None,
) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: run())
    if key is not None:
        made.setShortcut(QKeySequence(key))
        made.setToolTip(
            f"{made.iconText()} ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
    if icon_name:
        made.setIcon(icon(icon_name))
    return made


def switch(
    parent: QObject, text: str, run: Callable[[], object], key: str | None = None, is_on: bool = False
) -> QAction:
    """An action that is on or off. `run` is called after each change."""
    made = action(parent, text, lambda: None, key)
    made.setCheckable(True)
    made.setChecked(is_on)
    made.toggled.connect(lambda: run())
    return made


def strip(*items: QAction | QWidget | None) -> QToolBar:
    """A pane's own row of controls. None is a separator; what does not fit goes behind an arrow."""
    bar = QToolBar()
    bar.setIconSize(QSize(16, 16))
    for item in items:
        if item is None:
            bar.addSeparator()
        elif isinstance(item, QAction):
            bar.addAction(item)
        else:
            bar.addWidget(item)
    return bar
