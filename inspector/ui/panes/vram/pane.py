"""The VRAM pane: it ties the map, the preview and the line under them to the session."""

from collections.abc import Mapping, Sequence
from math import floor
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QHelpEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QSplitter, QToolTip, QVBoxLayout, QWidget

from gpu.vram import CLUT_ALIGNMENT, Rect
from inspector.analysis.packing.free_space import FreeSpace, Room, free_space
from inspector.analysis.vram.annotated import Marks
from inspector.analysis.vram.lens import Lens
from inspector.assets.document import feature
from inspector.assets.findings import Finding
from inspector.assets.moves import HasPlacements
from inspector.assets.profiles import NO_PROFILE
from inspector.assets.textures import HasTextures, Upload
from inspector.capture.loaded_vram import LoadedVram
from inspector.capture.steps import Phase
from inspector.session.focus import Focus
from inspector.session.session import Change, Session
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.vram.areas import Areas
from inspector.ui.panes.vram.arranging import Arranging
from inspector.ui.panes.vram.free_bar import FreeBar
from inspector.ui.panes.vram.map import VramMap
from inspector.ui.panes.vram.match_bar import MatchBar
from inspector.ui.panes.vram.mover import Mover
from inspector.ui.panes.vram.preview import Preview
from inspector.ui.panes.vram.readout import (
    SEPARATOR,
    aimed_at,
    cell_history,
    describe_cell,
    palette_entry,
    summary,
)
from inspector.ui.panes.vram.selection import highlight_of, previewed_moves, selected_rect
from inspector.ui.panes.vram.texel_marks import STP_LEGEND, TRANSPARENT_LEGEND, texel_marks
from inspector.ui.widgets.controls import action, menu_button, plain_label, plain_tip, strip, switch

_LINES_ACROSS, _LINES_DOWN = 34, 21  # the least size, in lines of text, that has room for the main buttons
_LINES_ACROSS_FOR_ALL = 46
_WIDE = 1.55  # from this ratio of width to height, the preview goes beside the map
_MAP_SHARE_BESIDE, _MAP_SHARE_ABOVE, _MAP_SHARE_WITH_ONE_TEXTURE = 0.69, 0.6, 0.4


def _finding_key(finding: Finding | None) -> object:
    return finding and (finding.code, finding.assets)


class VramPane(Pane):
    title = "VRAM"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.map, self.readout = VramMap(), plain_label()
        self.areas = Areas(self, session)
        self._mover = Mover(self.map, session, self.areas)
        self.preview = Preview(session, self.map)  # made later, so its picker sees the mouse first
        self.raw = switch(self, "VRAM as Raw &16-bit", self._show_loaded, "Ctrl+Shift+R")
        self.fit = action(self, "Fit &VRAM", self._zoom_to_fit, "Ctrl+Shift+M")
        self.stp = switch(self, "Mark STP Bits in VRAM", self._show_loaded)
        self.transparent = switch(self, "Mark Transparent Texels in VRAM", self._show_loaded)
        self.free = switch(self, "Free Space in VRAM", self._show_free)
        self.free.setIconText("Free Space")
        self.free.setToolTip("Tint the free cells, and outline the largest texture of each depth that fits")
        self.go_to_word = action(self, "Go to a tpage or clut Word…", self._ask_for_words, "Ctrl+Shift+V")
        self.go_to_word.setIconText("Go to tpage / clut…")
        self.find_cells = action(self, "Find These Cells in the Open Files", self._find_cells, "Ctrl+Shift+F")
        self.find_cells.setIconText("Find Cells in Files")
        self._arranging, self.free_bar, self.matches = Arranging(self, session), FreeBar(), MatchBar(session)
        self._switches = [self.raw, self.stp, self.transparent, self.free]
        self.fit.setIconText("Fit")
        self._loaded = LoadedVram(())
        self._profile = NO_PROFILE
        self._paths: list[Path] = []
        self._finding: Finding | None = None
        self._upload: Upload | None = None
        self._summary = ""
        self._space: FreeSpace | None = None  # worked out when it is first shown
        self._moves: list[tuple[Rect, Rect]] = []
        self._lay_out()
        self.setFocusProxy(self.map)
        self._mover.remarked.connect(self._show_readout)
        self.map.installEventFilter(self)
        self.map.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.map.customContextMenuRequested.connect(self._offer_areas)
        self._mover.dropped.connect(self._show_free)
        self.free_bar.room_chosen.connect(self._select_room)
        self.preview.bar.words.typed.connect(self._go_to_words)
        self.enable_when(lambda: session.workspace.documents, self.go_to_word, self.find_cells)
        self.map.clicked.connect(self._select)
        self.map.hovered.connect(self._show_readout)
        self.preview.hovered.connect(self._show_readout)

    def _lay_out(self) -> None:
        arranging = self._arranging
        buffers = [*arranging.profile_menu.actions(), self.areas.menu.menuAction()]
        self.tools = strip(arranging.pack, menu_button("Frame Buffers", buffers), arranging.save)
        self._searches = self.tools.addWidget(strip(None, self.go_to_word, self.find_cells, self.free))
        self.tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._line, map_side = QWidget(), QWidget()
        line, self._map_column = QHBoxLayout(self._line), QVBoxLayout(map_side)
        for layout in (line, self._map_column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        line.addWidget(self.readout, 1)
        line.addWidget(self.free_bar)
        show = menu_button("Show", self._switches)
        show.setToolTip("What the map shows")
        line.addWidget(strip(show, self.fit))
        self._line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._map_column.addWidget(self.map, 1)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(map_side)
        self._splitter.addWidget(self.preview)
        self.column.addWidget(self.tools)
        self.column.addWidget(self.matches)
        self.column.addWidget(self._splitter, 1)
        self._arrange()

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        menus = self._arranging.profile_menu, self.areas.menu, self._mover.menu
        return {
            "Edit": [self._arranging.pack, *(each.menuAction() for each in menus), self.find_cells],
            "View": [self.fit, *self._switches, self.go_to_word, self.preview.bar.menu.menuAction()],
        }

    def why_empty(self) -> str | None:
        return None if self.session.workspace.documents else "Open a texture, a scene or a model to see VRAM."

    def explains(self, focus: Focus) -> bool:
        is_image = feature(HasTextures, focus.document) and feature(HasPlacements, focus.document)
        return bool(is_image) or bool(focus.finding and focus.finding.uploads)

    @property
    def shows_every_change(self) -> bool:
        return self._mover.is_dragging

    def refresh(self, changes: Change) -> None:
        session, state = self.session, self.session.state
        profile, old_profile = session.profile, self._profile
        is_reloaded = state.loaded is not self._loaded
        if is_reloaded:
            self._loaded = state.loaded
            self._show_loaded()
        if is_reloaded or profile != self._profile or changes & Change.FINDINGS:
            self._profile = profile
            self._show_marks()
        if changes & Change.DOCUMENTS or profile != old_profile:
            self._space = None
            self._show_free()
        if changes & (Change.STEP | Change.FOCUS) and not self._mover.is_dragging:
            self._mover.remark = ""
        if changes & Change.STEP:
            cleared = state.capture.start.cleared if state.capture else None
            drawn = state.vram if state.capture and cleared is None else state.picture
            self.map.show_screen(None if state.step.phase is Phase.LOAD else drawn, *(cleared or (0, 0))[:2])
        if changes & Change.DOCUMENTS:
            self._follow_documents()
        if is_reloaded or changes & (Change.FOCUS | Change.STEP) or session.focus.polygon is not None:
            self._follow_focus(changes)
        if changes & Change.DOCUMENTS and not self._mover.is_dragging:
            self._follow_preview()
        self._show_readout()

    def _follow_documents(self) -> None:
        paths = [document.real_path for document in self.session.workspace.documents]
        if paths != self._paths:
            self._paths = paths
            self._arrange()
            self.map.fit()

    def _follow_focus(self, changes: Change) -> None:
        session, finding = self.session, self.session.focus.finding
        self.map.show_highlight(highlight_of(session))
        self.preview.follow(changes)
        old = self._finding
        is_found_again = bool(changes & Change.DOCUMENTS) and _finding_key(finding) == _finding_key(old)
        is_new = finding is not old and not is_found_again and not self._mover.is_dragging
        if is_new and finding and finding.rect and finding.rect.area:
            self.map.zoom_to(finding.rect)
        self._finding = finding
        self._follow_move(session.focus.culprit)

    def _follow_preview(self) -> None:
        old, self._moves = self._moves, previewed_moves(self.session.workspace)
        self.map.show_moves(self._moves)
        if self._moves and self._moves != old:
            self.map.zoom_to(*(rect for move in self._moves for rect in move))

    def _follow_move(self, upload: Upload | None) -> None:
        """Pan to the selected upload if it was chosen elsewhere or has moved, and is out of sight."""
        old, self._upload = self._upload, upload
        has_moved = old and upload and old.key == upload.key and old.rect != upload.rect
        is_other = upload and not (old and old.key == upload.key) and not self.map.underMouse()
        if upload and (has_moved or is_other) and not self._mover.is_dragging:
            self.map.reveal(upload.rect)

    def _show_loaded(self) -> None:
        self.map.show_loaded(self._loaded, self.raw.isChecked())
        wanted = self.stp.isChecked(), self.transparent.isChecked()
        self.map.show_texel_marks(texel_marks(self._loaded, *wanted) if any(wanted) else None)
        self._show_readout()

    def _show_marks(self) -> None:
        marks = Marks(self._loaded, self._profile, self.session.open_findings)
        self._summary = summary(self._loaded, marks)
        self.map.show_marks(marks)

    @property
    def _has_free_bar(self) -> bool:
        """Whether there is room for it, and the free space is known: a dump does not say what is in use."""
        textures = [
            *self.session.workspace.loading.textures,
            *(each.texture for each in self._loaded.uploads),
        ]
        return not self.tools.isHidden() and not any(each.is_dump for each in textures)

    def _show_free(self) -> None:
        if self._mover.is_dragging:
            return
        if self._space is None and (self._has_free_bar or self.free.isChecked()):
            loading = self.session.workspace.loading
            self._space = free_space(loading.vram.uploads, self._profile, keeps_to_edges=bool(loading.scenes))
            self.free_bar.show_space(self._space)
        self.map.show_free(self._space if self.free.isChecked() else None)
        self._show_readout()

    def _select_room(self, room: Room) -> None:
        self.session.select(Focus(rect=room.rect))
        self.map.fit()
        self.session.said.emit(
            f"A {room.depth}-bit texture of {room.texels} fits at ({room.rect.x}, {room.rect.y})"
        )

    def _ask_for_words(self) -> None:
        self.come_forward()
        self.preview.bar.words.open_over(self.preview.bar)

    def _go_to_words(self, typed: Lens) -> None:
        clut = Rect(*typed.clut, CLUT_ALIGNMENT, 1) if typed.clut else None
        if rects := list(filter(None, (typed.rect, clut))):
            self.map.zoom_to(*rects)

    def _find_cells(self) -> None:
        self.come_forward()
        if rect := self.preview.bar.lens.rect or selected_rect(self.session):
            self.matches.search(rect)
        else:
            self.session.said.emit("Select a texture first, or Shift+drag over some cells of the map")

    def _offer_areas(self, pixel: QPoint) -> None:
        point, menu = self.map.cell_at(pixel), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.areas.fill(menu, (floor(point.x()), floor(point.y())))
        menu.addSeparator()
        menu.addActions([self._arranging.pack, self.go_to_word, self.find_cells])
        menu.popup(self.map.mapToGlobal(pixel))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return False
        place = self._aimed_at(self.map.cell_at(event.pos()))
        history = cell_history(self._loaded, floor(place[0]), place[1]) if place else ""
        QToolTip.showText(event.globalPos(), history and plain_tip(history), self.map)
        return True

    def _aimed_at(self, point: QPointF | None) -> tuple[float, int] | None:
        return None if point is None else aimed_at(self._loaded, point.x(), point.y(), self.map.zoom)

    def _show_readout(self) -> None:
        place = self._aimed_at(self.map.pointer)
        text = describe_cell(self.session.state, self._profile, *place) if place else self.preview.readout
        legends = (self.stp, STP_LEGEND), (self.transparent, TRANSPARENT_LEGEND)
        at_rest = SEPARATOR.join([*(legend for each, legend in legends if each.isChecked()), self._summary])
        self.readout.setText(self._mover.remark or text or at_rest)
        self.free_bar.setVisible(self._has_free_bar and not (self._mover.remark or text))

    def _select(self, point: QPointF) -> None:
        if place := self._aimed_at(point):
            x, y = floor(place[0]), place[1]
            self.session.select(self.session.links.cell(x, y))
            upload = self._loaded.owner(x, y)
            if upload and upload.is_clut:
                self.preview.swatches.choose(palette_entry(upload, x, y)[0])

    def _zoom_to_fit(self) -> None:
        self.map.fit()
        self.preview.fit()

    def frame_selection(self) -> None:
        if rect := selected_rect(self.session):
            self.map.zoom_to(rect)
        else:
            self.map.fit()
        self.preview.frame_selection()

    @property
    def _orientation(self) -> Qt.Orientation:
        is_wide = self.width() > _WIDE * self.height()
        return Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical

    def _arrange(self) -> None:
        is_beside = self._orientation == Qt.Orientation.Horizontal
        self._splitter.setOrientation(self._orientation)
        (self.column if is_beside else self._map_column).addWidget(self._line)
        self.preview.set_wide(not is_beside)
        share = _MAP_SHARE_BESIDE if is_beside else _MAP_SHARE_ABOVE
        textures = self.session.workspace.loading.textures
        if self.session.model is None and len(textures) == 1 and not textures[0].is_dump:
            share = _MAP_SHARE_WITH_ONE_TEXTURE
        room = self.screen().size().width()  # the splitter keeps only the proportion
        self._splitter.setSizes([int(room * share), int(room * (1 - share))])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a small pane the map gets the room of the buttons, whose actions are in the menus too."""
        super().resizeEvent(event)
        line = self.fontMetrics().height()
        self.tools.setVisible(self.width() >= _LINES_ACROSS * line and self.height() >= _LINES_DOWN * line)
        is_wide = self.width() >= _LINES_ACROSS_FOR_ALL * line
        self._searches.setVisible(is_wide)
        self.free_bar.rooms.setVisible(is_wide)
        self._show_free()
        if self._orientation != self._splitter.orientation():
            self._arrange()
