"""The Objects pane: the models of the frame, with their placements, TODs and handlers."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QScrollArea, QToolButton

from inspector.assets.setup import MAX_HANDLERS, Handler
from inspector.capture.model import Model
from inspector.session.editing import handler_lists
from inspector.session.frame_parts import FramePart, frame_parts
from inspector.session.session import Change, Session
from inspector.ui.panes.objects.add_menu import AddMenu
from inspector.ui.panes.objects.editor import Editor
from inspector.ui.panes.objects.rows import ObjectRows, Row, Subject
from inspector.ui.panes.pane import Pane
from inspector.ui.widgets.controls import action, local_action, strip
from inspector.ui.widgets.tables import RowView

T = TypeVar("T")

_LIST_WIDTH, _EDITOR_WIDTH = 17, 22  # in lines of text. With room for both, they stand side by side


class ObjectsPane(Pane):
    title = "Objects"
    needs, invitation = Model, "A model's objects are placed here, and other models join its frame."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._row = Row(Subject.MODEL)
        self.rows, self.editor = ObjectRows(), Editor()
        self.rows.visibility_asked.connect(self._set_visible)
        self.table = RowView(self.rows, [None, 6, 6])
        self.table.setMinimumHeight(2 * self.fontMetrics().height())
        self.table.chosen.connect(self._choose_index)
        self.setFocusProxy(self.table)
        self._make_actions()
        bar = strip(self._add.menuAction(), self._remove, None, *self._arrangements)
        if isinstance(button := bar.widgetForAction(self._add.menuAction()), QToolButton):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroller.setWidget(self.editor)
        self._halves = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._halves.addWidget(self.table, 1)
        self._halves.addWidget(self._scroller, 1)
        self.column.addWidget(bar)
        self.column.addLayout(self._halves, 1)
        session.changed.connect(self._follow_selection, priority=1)  # the menus work while it is hidden
        self._follow_selection(Change.ALL)

    @property
    def applies(self) -> bool:
        return self.session.model is not None and self.session.model.takes("others")

    def _make_actions(self) -> None:
        self._add = AddMenu(self, self.session, lambda: self._row.part)
        self._add.model_added.connect(lambda: self._choose(Row(Subject.MODEL, len(self.session.models) - 1)))
        self._new = action(self, "New &Handler", partial(self._add_handler, copies=False))
        self._copy = action(self, "&Copy of the Handler", partial(self._add_handler, copies=True))
        self._add.addSeparator()
        self._add.addActions([self._new, self._copy])
        self._remove = local_action(self.table, "&Remove", self._remove_row, "Del")
        self._moves = [
            local_action(self.table, "Move &Up", partial(self._move, -1), "Ctrl+Shift+Up"),
            local_action(self.table, "Move &Down", partial(self._move, 1), "Ctrl+Shift+Down"),
        ]
        self.table.addAction(self._copy)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._arrangements = [
            action(self, "&Previous Object Alone", partial(self._show_alone, -1), "[", "back"),
            action(self, "&Next Object Alone", partial(self._show_alone, 1), "]", "forward"),
            action(self, "&Together", lambda: self._part.show_together()),
            action(self, "&Side by Side", lambda: self._part.show_side_by_side()),
        ]
        self._menu = QMenu("&Objects")
        self._menu.addActions([self._add.menuAction(), self._remove, *self._moves])
        self._menu.addSeparator()
        self._menu.addActions(self._arrangements)

    def menus(self) -> Mapping[str, Sequence[QAction]]:
        return {"Edit": [self._menu.menuAction()]}

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        is_wide, direction = (
            self.width() > (_LIST_WIDTH + _EDITOR_WIDTH) * self.fontMetrics().height(),
            QBoxLayout.Direction,
        )
        self._halves.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._scroller.setMaximumHeight(self.maximumHeight() if is_wide else self.editor.sizeHint().height())
        self._halves.setStretch(0, _LIST_WIDTH if is_wide else 1)
        self._halves.setStretch(1, _EDITOR_WIDTH)

    @property
    def _part(self) -> FramePart:
        return frame_parts(self.session)[self._row.part]

    def _length(self, part: FramePart) -> int:
        """Return how many rows there are of the selected row's kind, for one model."""
        if self._row.subject is Subject.MODEL:
            return 1
        return len(part.setup.tod if self._row.subject is Subject.TOD else part.handlers)

    def _follow_selection(self, changes: Change) -> None:
        """Keep the selected row valid and with the selected call, and enable what applies to it."""
        if (
            not changes & (Change.FOCUS | Change.SETUP | Change.DOCUMENTS)
            and self.session.timeline.is_playing
        ):
            return
        parts, call, row = frame_parts(self.session), self.session.selected_call, self._row
        if not parts:
            self.editor.forget()
        if row.part >= len(parts) or row.place >= self._length(parts[row.part]):
            self._row = Row(Subject.MODEL, row.part if row.part < len(parts) else 0)
        if call and parts and changes & Change.FOCUS and not changes & Change.FRAME:
            is_handler = parts[call.part].object_count and self.session.focus.node
            self._row = (
                Row(Subject.HANDLER, call.part, call.block) if is_handler else Row(Subject.MODEL, call.part)
            )
        self._enable_actions(parts)

    def _enable_actions(self, parts: Sequence[FramePart]) -> None:
        subject, part, place = self._row
        is_own = bool(parts) and parts[part].has_own_handlers
        is_handler, has_room = (
            is_own and subject is Subject.HANDLER,
            is_own and len(parts[part].handlers) < MAX_HANDLERS,
        )
        self._add.menuAction().setEnabled(bool(parts))
        self._new.setEnabled(has_room)
        self._copy.setEnabled(has_room and is_handler)
        can_change = is_handler or subject is Subject.TOD or (subject is Subject.MODEL and part > 0)
        self._remove.setEnabled(can_change)
        for entry, step in zip(self._moves, (-1, 1), strict=True):
            if subject is Subject.MODEL:
                entry.setEnabled(can_change and 0 < part + step < len(parts))
            else:
                entry.setEnabled(can_change and 0 <= place + step < self._length(parts[part]))
        for entry in self._arrangements:
            entry.setEnabled(is_own)

    def refresh(self, changes: Change) -> None:
        rows = self.rows
        if changes & (Change.FRAME | Change.SETUP | Change.DOCUMENTS):
            rows.show(frame_parts(self.session))
        if not rows.rows:
            return
        subject, part, place = row = self._row if self._row in rows.rows else Row(Subject.MODEL)
        self.table.show_row(rows.index(rows.rows.index(row), 0))
        if subject is Subject.HANDLER:
            self.editor.show_handler(rows.parts[part], tuple(rows.handlers[part]), place)
        else:
            self.editor.show_model(rows.parts[part])
        self._lay_out()

    def _choose_index(self, index: QModelIndex) -> None:
        self._choose(self.rows.rows[index.row()])

    def _choose(self, row: Row) -> None:
        session, part = self.session, frame_parts(self.session)[row.part]
        if row.subject is Subject.TOD:
            tod = part.inputs.files[part.setup.tod[row.place]]
            session.select(session.links.node(tod, tod.structure.root))
        else:
            session.select(
                session.links.block(row.part, row.place if row.subject is Subject.HANDLER else None)
            )
        self._row = row
        self._follow_selection(Change.SETUP)
        self._follow(Change.FOCUS)

    def _set_visible(self, number: int, is_visible: bool) -> None:
        _, place, handler = self.rows.rows[number]
        part = frame_parts(self.session)[place]
        changed = handler_lists.with_visibility(part.handlers[handler], is_visible, part.setup.attribute)
        part.set_handler(f"{'Show' if is_visible else 'Hide'} Handler {handler}", handler, changed)

    def _show_alone(self, direction: int) -> None:
        if (place := self._part.show_next_alone(direction)) is not None:
            self._choose(Row(Subject.HANDLER, self._row.part, place))

    def _add_handler(self, copies: bool) -> None:
        part, handlers = self._part, self._part.handlers
        part.set_handlers(
            "Add Handler", (*handlers, handlers[self._row.place] if copies else Handler(object=0))
        )
        self._choose(Row(Subject.HANDLER, part.place, len(handlers)))

    def _remove_row(self) -> None:
        part, (subject, _, place) = self._part, self._row
        if subject is Subject.HANDLER:
            part.set_handlers("Remove Handler", handler_lists.without(part.handlers, place))
        elif subject is Subject.TOD:
            part.set_tods("Remove TOD", _without(part.setup.tod, place))
        else:
            part.set_others("Remove Model", _without(self.session.workspace.setup.others, part.place - 1))
        self._choose(self._row)

    def _move(self, step: int) -> None:
        part, row = self._part, self._row
        if row.subject is Subject.MODEL:
            others = self.session.workspace.setup.others
            part.set_others("Move Model", _swapped(others, part.place - 1, part.place - 1 + step))
            self._choose(row._replace(part=row.part + step))
            return
        if row.subject is Subject.HANDLER:
            part.set_handlers(
                "Move Handler", handler_lists.swapped(part.handlers, row.place, row.place + step)
            )
        else:
            part.set_tods("Move TOD", _swapped(part.setup.tod, row.place, row.place + step))
        self._choose(row._replace(place=row.place + step))


def _without(items: Sequence[T], place: int) -> list[T]:
    return [*items[:place], *items[place + 1 :]]


def _swapped(items: Sequence[T], one: int, other: int) -> list[T]:
    result = list(items)
    result[one], result[other] = items[other], items[one]
    return result
