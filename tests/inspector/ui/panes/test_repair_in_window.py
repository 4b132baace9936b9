import numpy as np
import pytest

from inspector.ui.panes.findings.pane import FindingsPane
from tests import samples
from tests.inspector.ui.driving import click_row
from tests.libgs_samples import torus

WRONG, HEALTHY = torus(np.negative), torus()


@pytest.fixture
def model(tmp_path):
    return samples.write(tmp_path / "a.tmd", WRONG)


def opened(open_window, path, can_draw=False):
    window = open_window(path, can_draw=can_draw)
    window.wait_for_jobs()
    window.take_the_keyboard()
    return window


def test_the_console_lights_the_preview_as_it_lights_the_healthy_model(open_window, model):
    window = opened(open_window, model, can_draw=True)
    session, pictures = window.session, []
    for shown in ("repaired", "as its file has it", "repaired"):
        pictures.append(np.array(session.state.vram))
        window.press("R")
        assert window.status.startswith(f"This is a.tmd {shown}.")
    assert np.array_equal(pictures[0], pictures[2]) and not np.array_equal(*pictures[:2])
    model.write_bytes(HEALTHY)
    session.workspace.reload()
    assert np.array_equal(session.state.vram, pictures[1]) and not window.is_modified


def test_a_fix_is_applied_compared_undone_and_saved(open_window, model):
    window = opened(open_window, model)
    pane, workspace = window.show_pane(FindingsPane), window.session.workspace
    click_row(pane.table, 0)
    pane.buttons["Fix"].click()
    assert "192 normals rewritten" in pane.advice.text() and not window.session.findings
    pane.buttons["Apply"].click()
    for keys, data in (("R", WRONG), ("R", HEALTHY), ("Ctrl+Z", WRONG), ("Ctrl+Y", HEALTHY)):
        window.press(keys)
        assert workspace.shown.data == data and window.is_modified == (keys != "Ctrl+Z")
    window.dialogs.save_as()
    window.press("Ctrl+S")
    assert (model.read_bytes(), model.with_name("a-repaired.tmd").read_bytes()) == (WRONG, HEALTHY)
    assert window.open_names == ["a-repaired.tmd"] and not window.is_modified


def test_a_file_that_is_exported_again_after_a_save_is_repaired_and_saved_again(open_window, model, qtbot):
    window = opened(open_window, model)
    for _ in range(2):
        window.press("R")
        window.take_the_keyboard()
        window.dialogs.save_as(model)
        window.press("Ctrl+S")
        assert model.read_bytes() == HEALTHY and not window.is_modified and not window.session.findings
        model.write_bytes(WRONG)
        qtbot.waitUntil(lambda: bool(window.session.findings))


def test_the_export_during_a_preview_has_the_normals_that_were_chosen(open_window, model, cli, tmp_path):
    window = opened(open_window, model)
    window.press("R")
    window.take_the_keyboard()
    offered = []
    for choice in ("stored", "repaired"):

        def answer(dialog, choice=choice):
            offered.append(dialog.normals.currentText())
            dialog.normals.setCurrentText(f"As {choice}")
            dialog.accept()

        window.dialogs.save_as(tmp_path / f"{choice}.glb")
        window.dialogs.answer_next(answer)
        window.choose("File", "Export", "With Normals")
        window.complaints()
        cli("export", model, "--normals", choice, "-o", tmp_path / "command.glb")
        assert (tmp_path / f"{choice}.glb").read_bytes() == (tmp_path / "command.glb").read_bytes()
    assert offered == ["As repaired"] * 2


def test_closing_asks_about_a_repair(open_window, model):
    window = opened(open_window, model)
    window.press("R")
    window.dialogs.reply("Save...")
    window.dialogs.save_as(model.with_name("b.tmd"))
    window.close_file(window.session.model)
    assert model.with_name("b.tmd").read_bytes() == HEALTHY and not window.open_names
