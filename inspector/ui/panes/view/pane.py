"""The frame at the current step, as the console draws it or from any angle; or a mesh, or a level."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QPalette
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from inspector.documents.gpu_dump import GpuDumpDocument
from inspector.session import Change, Session
from inspector.ui.pane import Pane
from inspector.ui.panes.view.gestures import Gestures
from inspector.ui.panes.view.gl_canvas import GlCanvas, why_no_opengl
from inspector.ui.panes.view.legend import Captions, Legend
from inspector.ui.panes.view.overlay_menu import OverlayMenu
from inspector.ui.panes.view.overlays import Ghosts
from inspector.ui.panes.view.painter_canvas import PainterCanvas
from inspector.ui.panes.view.shading_controls import ShadingControls, shading_legend
from inspector.ui.widgets import ARROWS, action, local_action, plain_label, plain_tip, strip, switch
from inspector.view.console import ConsoleMode
from inspector.view.dump import DumpMode
from inspector.view.free import FreeMode
from inspector.view.layers import BLANK, Layer, Scene
from inspector.view.mode import Mode
from inspector.view.shading import BANDS, FIRST_BAD_BAND, Shading

_MAGNIFICATION_STEP = 2
_WAITING = "The console's picture comes once the kernels are compiled."


class ViewPane(Pane):
    title = "View"
    shows_every_frame = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._of_model, self._of_dump, self.free = ConsoleMode(session), DumpMode(session), FreeMode(session)
        self._overlaid: tuple[list[Layer], list[Layer]] | None = None  # the original's and the repair's
        self._had_model = self._has_opengl = True
        self._shading_before_comparing: Shading | None = None
        self._gestures = Gestures(self, lambda: self.mode)
        self._gestures.moved.connect(self._repaint)
        self._gestures.hovered.connect(self._describe)
        self._make_actions()
        self.status, self.notice, self.waiting = plain_label(), plain_label(), plain_label(wrap=True)
        self.notice.hide()
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.waiting.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._stage = QStackedWidget()
        self._stage.addWidget(self.waiting)
        self.legend = Legend(self._stage)
        bar = strip(*self._modes.actions(), self._display, None, self.overlays.button())
        self.shadings.add_to(bar)
        bar.addAction(self._reset)
        self.column.addWidget(bar)
        self.column.addWidget(self._stage, stretch=1)
        self.column.addWidget(self.notice)
        self.column.addWidget(self.status)
        self.canvas: QWidget
        if cause := why_no_opengl():
            self._do_without_opengl(cause)
        else:
            canvas = GlCanvas(self._scene)
            canvas.failed.connect(self._replace_failed_canvas, Qt.ConnectionType.QueuedConnection)
            self._use(canvas)

    def _make_actions(self) -> None:
        self._modes = QActionGroup(self)
        self._is_console = self._modes.addAction(switch(self, "&Console", lambda: None, "1", is_on=True))
        self._is_free = self._modes.addAction(switch(self, "Fr&ee", self._show, "2"))
        self._display = switch(self, "&Display Area", self._choose_area, "Shift+D")
        self._display.setToolTip("What the television shows, and not what is being drawn (Shift+D)")
        self.overlays = OverlayMenu(self, self._show)
        self.shadings = ShadingControls(self, self._shade, self._set_strength)
        self._reset = local_action(self, "Reset &View", self._reset_view, "Home")
        self._magnifiers = [
            action(self, "&Magnify", partial(self._magnify, _MAGNIFICATION_STEP), "M"),
            action(self, "Magnify &Less", partial(self._magnify, 1 / _MAGNIFICATION_STEP), "Shift+M"),
        ]
        self._nudges = QMenu("Move Selected Pi&xel", self)
        for key, step in ARROWS.items():
            self._nudges.addAction(local_action(self, f"&{key}", partial(self._nudge, *step), key))

    def _nudge(self, right: int, down: int) -> None:
        self.console.nudge(right, down)

    def _choose_area(self) -> None:
        self.session.show_display(self._display.isChecked())

    @property
    def _shows_dump(self) -> bool:
        return isinstance(self.session.workspace.shown, GpuDumpDocument)

    @property
    def console(self) -> ConsoleMode:
        return self._of_dump if self._shows_dump else self._of_model

    @property
    def mode(self) -> Mode:
        mode = self.free if self._is_free.isChecked() and not self._shows_dump else self.console
        mode.size[:] = max(1, self.canvas.width()), max(1, self.canvas.height())
        return mode

    @property
    def _compares_model(self) -> bool:
        return self.free.compares and self.session.model is not None

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        looks = [
            *self._modes.actions(),
            self._display,
            self.shadings.menuAction(),
            self.overlays.menuAction(),
        ]
        return {"View": [*looks, *self._magnifiers, self._reset, self._nudges.menuAction()]}

    def why_empty(self) -> str | None:
        if self._shows_dump:
            return None
        if self.session.shape is None:
            return "Open an HMD model or a GPU dump to see what the console draws, or a mesh or a level."
        if self.session.model is None and not self._has_opengl:
            return f"A mesh or a level is shown in Free mode. {self.notice.text()}"
        return None

    def refresh(self, changes: Change) -> None:
        for mode in (self._of_model, self._of_dump, self.free):
            mode.follow(changes)
        self._modes.setVisible(not self._shows_dump)
        self._display.setVisible(self._shows_dump)
        has_model = self.session.model is not None or self.session.shape is None
        self._is_console.setEnabled(has_model or not self._has_opengl)
        if has_model != self._had_model and self._has_opengl:
            (self._is_console if has_model else self._is_free).setChecked(True)
        self._had_model = has_model
        self._follow_comparison()
        self._show()

    def _follow_comparison(self) -> None:
        """A repair needs Free mode, and a shading in which it shows."""
        before = self._shading_before_comparing
        if self.free.compares and before is None and self._has_opengl:
            self._shading_before_comparing = shading = self.free.shading
            if shading is Shading.AUTHORED:
                is_turned = (self.free.facing.errors >= BANDS[FIRST_BAD_BAND].lowest).any()
                shading = Shading.ERROR if is_turned else Shading.LIT
            self._shade(shading)
        elif not self.free.compares and before is not None:
            self._shading_before_comparing = None
            self.free.set_shading(before)

    def _shade(self, shading: Shading) -> None:
        self.free.set_shading(shading)
        if shading is not Shading.AUTHORED:
            self._is_free.setChecked(True)
        self._show()

    def _set_strength(self, strength: float) -> None:
        self.free.strength = strength
        self._repaint()

    def set_watched(self, is_watched: bool) -> None:
        super().set_watched(is_watched)
        self._repaint()

    def frame_selection(self) -> None:
        mesh, focus = self.session.mesh, self.session.focus
        if not self.canvas.isVisible() or not self.is_watched:
            return
        if mesh is None:
            if focus.pixel:
                self._magnify(_MAGNIFICATION_STEP)
            return
        is_texture = focus.rect is not None or focus.document not in (None, self.session.workspace.shown)
        if not is_texture or focus.pixel or len(self.mode.selected(mesh)):
            self.mode.frame(mesh)
            self._repaint()

    def _use(self, canvas: QWidget) -> None:
        self.canvas = canvas
        self.captions = Captions(canvas, "Original", "Repaired")
        canvas.setAccessibleName("Picture")
        self._gestures.watch(canvas)
        self.setFocusProxy(canvas)
        self._stage.addWidget(canvas)

    def _do_without_opengl(self, cause: str) -> None:
        self._use(PainterCanvas(self._scene))
        self._has_opengl = False
        self._is_free.setEnabled(False)
        self.notice.setText(f"No Free mode: {cause}.")
        self.notice.setToolTip(plain_tip(self.notice.text()))
        self.notice.show()

    def _replace_failed_canvas(self, cause: str) -> None:
        if isinstance(self.canvas, GlCanvas):
            self.canvas.deleteLater()
            self._do_without_opengl(cause)
            self._is_console.setChecked(True)
            self._show()

    def _show(self) -> None:
        self._overlaid = None
        if self.mode is self.console and self.free.shading is not Shading.AUTHORED:
            self.free.set_shading(Shading.AUTHORED)
        elif self.mode is self.free and self.free.shading is Shading.AUTHORED and self._compares_model:
            self.free.set_shading(Shading.LIT)  # a model's own colours know nothing of the repair
        self.shadings.show_state(self.free, self._has_opengl and not self._shows_dump)
        self.captions.set_visible(self.mode is self.free and self.free.compares)
        is_waiting = self.mode is self.console and not self.session.can_draw
        advice = " Free mode (2) already works." if self._has_opengl and self.session.shape else ""
        self.waiting.setText(_WAITING + advice)
        self._stage.setCurrentWidget(self.waiting if is_waiting else self.canvas)
        self.status.setVisible(not is_waiting)
        self.overlays.offer_for(self.mode)
        self.free.set_ghosts(any(isinstance(each, Ghosts) for each in self.overlays.chosen))
        self._nudges.setEnabled(self.mode is self.console and self.session.focus.pixel is not None)
        self._repaint()

    def _scene(self) -> Scene:
        if not self.is_watched:  # Qt paints an OpenGL widget whenever it is resized, even behind a tab
            return BLANK
        mode, chosen = self.mode, self.overlays.chosen
        if self._overlaid is None:
            repaired = chosen if mode is self.free and self.free.compares else []
            self._overlaid = (
                [layer for each in chosen for layer in each.layers(mode)],
                [layer for each in repaired for layer in each.repaired_layers(mode)],
            )
        return self.free.scene(*self._overlaid) if mode is self.free else mode.scene(self._overlaid[0])

    def _repaint(self) -> None:
        self.canvas.update()
        if self.is_watched:
            entries = [line for each in self.overlays.chosen for line in each.legend(self.mode)]
            self.legend.show_entries(list(dict.fromkeys([*shading_legend(self.free), *entries])))
        self._describe()

    def _describe(self) -> None:
        if self.is_watched:
            mode, place = self.mode, self._gestures.place
            remarks = [remark for each in self.overlays.chosen for remark in each.remarks(mode, place)]
            remarks, line = list(dict.fromkeys(remarks)), mode.describe(place)
            self.status.setText("    ".join(remarks if remarks and line == mode.help else [*remarks, line]))

    def _magnify(self, factor: float) -> None:
        """Around the selected pixel, if there is one."""
        mode, pixel = self.mode, self.session.focus.pixel
        place = self.console.magnifier.place_of(pixel) if pixel and mode is self.console else mode.size / 2
        mode.magnify(factor, place)
        self._repaint()

    def _reset_view(self) -> None:
        self.mode.reset()
        self._repaint()
