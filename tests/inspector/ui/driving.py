"""Use the window as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox


def press(window, keys):
    QTest.keySequence(window, keys)


def rows(view, column=0, parent=None):
    model = view.model()
    parent = view.rootIndex() if parent is None else parent
    return [model.index(row, column, parent).data() for row in range(model.rowCount(parent))]


def find_row(view, text, column=0, parent=None):
    parent = view.rootIndex() if parent is None else parent
    row = next(row for row, each in enumerate(rows(view, column, parent)) if text in each)
    return view.model().index(row, column, parent)


def click_row(view, index):
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())


def selected(view, column=0):
    return [index.data() for index in view.selectedIndexes() if index.column() == column]


def menu_entry(window, *titles):
    entries = window.menuBar().actions()
    for title in titles:
        entry = next(each for each in entries if each.text().replace("&", "").startswith(title))
        if entry.menu():
            entry.menu().aboutToShow.emit()
            entries = entry.menu().actions()
    return entry


def complaints(window):
    """The texts of the open message boxes, which are then closed."""
    boxes = [box for box in window.findChildren(QMessageBox) if box.isVisible()]
    texts = [box.text() for box in boxes]
    for box in boxes:
        box.close()
    return texts


def front(window, kind):
    window.docks.bring_forward(kind)
    QTest.qWait(1)
    return window.pane(kind)
