"""Run the real program, and end it as soon as its view has put a frame on the screen."""

import os
import sys
from typing import cast

from PySide6.QtCore import QSettings

from inspector.cli import main
from inspector.ui.panes.view.gl_canvas import GlCanvas
from inspector.ui.window import Window

_paint = GlCanvas.paintGL


def _paint_and_end(canvas: GlCanvas) -> None:
    _paint(canvas)
    if cast(Window, canvas.window()).session.drawing:
        canvas.frameSwapped.connect(lambda: os._exit(0))


if __name__ == "__main__":
    GlCanvas.paintGL = _paint_and_end  # type: ignore[method-assign, assignment]
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
    sys.exit(main([]))
