"""What the window does differently for a large file changes nothing that it shows."""

import gc
import math
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog

from formats import tmd
from formats.hmd.writer import HmdWriter, polygon_records, vectors
from inspector.analysis.explain.fates import fates
from inspector.session import reloading
from inspector.session.session import Session
from inspector.session.workspace import Workspace
from inspector.ui.panes.structure import StructurePane
from inspector.ui.shell import collector
from tests import dumps, samples
from tests import libgs_samples as made
from tests.inspector.ui.driving import JOB_PATIENCE_MS

MANY = 300


def many_blocks():
    writer = HmdWriter()
    sections = [writer.add_section(vectors(each)) for each in (samples.SQUARE, samples.TOWARD_THE_EYE)]
    records = polygon_records(0x0C, 1, v=[0, 1, 2], n=[0] * 3, c=[0x30808080])
    for number in range(MANY):
        writer.add_polygons(
            writer.add_coordinate(translation=(number, 0, 0)) + 1, [(0x0C, records)], *sections
        )
    return writer.to_bytes()


def many_objects():
    return tmd.write_tmd([made.square(made.polygon(0x2D, c=[0x808080]))] * MANY)


@pytest.mark.parametrize("has_texture", [False, True])
@pytest.mark.parametrize(("name", "make"), [("a.hmd", many_blocks), ("a.tmd", many_objects)])
def test_a_frame_that_the_opening_job_ran_is_the_usual_one(open_window, tmp_path, name, make, has_texture):
    textures = [samples.write(tmp_path / "a.tim", samples.tim())] * has_texture
    window = open_window(*textures)
    window.open(path := samples.write(tmp_path / name, make()))
    ours, usual = window.session, Session(Workspace([*textures, path]))
    for frame in (0, 1, 0):
        ours.go_to_frame(frame)
        usual.go_to_frame(frame)
        assert usual.state.picture.any() and np.array_equal(ours.state.vram, usual.state.vram)
        assert np.array_equal(ours.fates, fates(usual.capture))


@pytest.fixture
def held_reload(open_window, tmp_path, qtbot, monkeypatch):
    """A window whose model has changed on disk, and the event for which its job waits after reading that."""
    window, gate = open_window(path := samples.write(tmp_path / "a.tmd", many_objects())), threading.Event()
    old, is_read, prepare = window.session.model, threading.Event(), reloading.prepare_first_frame

    def waiting(*given):
        is_read.set()
        gate.wait(JOB_PATIENCE_MS / 1000)
        return prepare(*given)

    monkeypatch.setattr(reloading, "prepare_first_frame", waiting)
    path.write_bytes(tmd.write_tmd([made.square(made.polygon(0x2D, c=[0x2040FF]))] * (MANY + 1)))
    qtbot.waitUntil(is_read.is_set)
    assert window.session.model is old
    yield window, path, gate
    gate.set()


@pytest.mark.parametrize("changes_again", [False, True])
def test_the_old_file_is_in_use_until_a_job_has_read_the_new(held_reload, changes_again):
    window, path, gate = held_reload
    window.press("F10")
    step = window.session.step
    if changes_again:
        path.write_bytes(made.TMD)
    gate.set()
    window.wait_for_jobs()
    ours, usual = window.session, Session(Workspace([path]))
    assert ours.model.data == path.read_bytes() and ours.step == step != usual.step
    usual.workspace.move_camera(ours.workspace.setup)
    assert np.array_equal(ours.capture.final_vram, usual.capture.final_vram)


def test_a_file_that_is_closed_while_it_is_read_again_stays_closed(held_reload):
    window, _, gate = held_reload
    window.close_all_files()
    gate.set()
    window.wait_for_jobs()
    assert window.open_names == []


def test_a_reload_waits_for_an_open_dialog(held_reload, qtbot):
    window, path, gate = held_reload
    old, dialog = window.session.model, QDialog(modal=True)
    dialog.show()
    gate.set()
    window.wait_for_jobs()
    assert window.session.model is old
    dialog.close()
    qtbot.waitUntil(lambda: window.session.model.data == path.read_bytes())


def test_very_many_rows_are_listed_in_pages(open_window, tmp_path):
    window = open_window(
        samples.write(tmp_path / "a.psxgpu", dumps.REDUX + dumps.SYNC * 2500), can_draw=False
    )
    session, tree = window.session, window.show_pane(StructurePane).tree
    document = session.workspace.shown
    frames = document.structure.root.children[-1]
    session.select(session.links.node(document, frames.child(2499)))
    row = tree.currentIndex()
    assert row.data().startswith("Frame 2499:") and row.parent().data() == "Rows 2,000 to 2,499"
    assert [tree.model().rowCount(each) for each in (row, row.parent(), row.parent().parent())] == [0, 500, 3]
    tree.chosen.emit(row.siblingAtRow(0))
    assert session.focus.node is frames.child(2000)


def test_a_file_that_was_kept_from_the_collector_is_freed_once_closed(
    open_window, qtbot, monkeypatch, tmp_path
):
    monkeypatch.setattr(collector, "_MANY_OBJECTS", -math.inf)
    window = open_window(samples.write(tmp_path / "a.tim", samples.tim()), can_draw=False)
    root = weakref.ref(window.session.workspace.documents[0].structure.root)
    assert not any(each is root() for each in gc.get_objects())
    window.close_all_files()
    qtbot.waitUntil(lambda: root() is None)
