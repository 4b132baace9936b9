import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from formats.tim import write_tim
from gpu.vram import WHOLE_VRAM, Rect
from inspector.analysis.vram.annotated import Labeller, Marks, annotated_map
from inspector.analysis.vram.natural_picture import NaturalPicture
from inspector.assets.colours import FAULT, SELECTION
from inspector.assets.profiles import MADNIGHT, NO_PROFILE
from inspector.capture.loaded_vram import SUBCELLS
from inspector.capture.steps import Phase, Step
from inspector.session.workspace import Workspace
from inspector.ui.panes.vram.pane import VramPane
from tests import samples
from tests.inspector.ui.canvases import NO_BUTTON, NO_KEY, colour_at, hover, point_of, shows
from tests.samples import GREEN, RED, write


@pytest.fixture
def open_pane(open_window, tmp_path, qtbot):
    def show(**files):
        window = open_window(*(write(tmp_path / name, data) for name, data in files.items()))
        qtbot.wait(10)
        return window.show_pane(VramPane)

    return show


def two_palettes():
    clut = np.repeat(np.array([[RED], [GREEN]], np.uint16), 16, axis=1)
    clut[:, 0] = 0
    return write_tim(4, np.full((64, 16), 0x0321, np.uint16), (640, 0), clut, (0, 480))


def test_a_texture_shows_in_its_palette_or_raw(open_pane):
    pane = open_pane(skin=samples.tim(size=(60, 200)))
    assert colour_at(pane.map, 670, 100) == "#ff0000"
    pane.raw.trigger()
    assert colour_at(pane.map, 670, 100) == "#8c4221"


def test_hover_names_the_cell_its_texel_and_its_owner(open_pane):
    pane = open_pane(skin=two_palettes())
    pane.map.zoom_to(Rect(644, 20, 1, 1))
    hover(pane.map, point_of(pane.map, 644.6, 20.5))
    assert pane.readout.text().split("  ·  ") == ["(644, 20)", "page 10", "0x0321", "index 3", "skin"]


def test_a_thin_clut_is_seen_and_a_near_click_selects_it(open_pane, qtbot):
    pane = open_pane(a=samples.tim(), b=samples.tim((700, 0), (512, 301), GREEN))
    near = point_of(pane.map, 520, 301)
    image = pane.map.grab().toImage()
    assert "#00ff00" in [image.pixelColor(near + QPoint(0, dy)).name() for dy in range(3)]
    qtbot.mouseClick(pane.map, Qt.MouseButton.LeftButton, pos=near + QPoint(0, 3))
    assert pane.session.focus.upload.label == "the CLUT of b"
    assert pane.preview.name.text() == "b"


def test_the_wheel_zooms_at_the_cursor_and_fit_goes_back(open_pane):
    pane = open_pane(skin=samples.tim())
    before, point = pane.map.to_screen, point_of(pane.map, 700, 100)
    wheel = QWheelEvent(point, point, QPoint(), QPoint(0, 480), NO_BUTTON, NO_KEY, Qt.NoScrollPhase, False)
    QApplication.sendEvent(pane.map, wheel)
    assert pane.map.zoom > 2 * before.m11()
    assert (point_of(pane.map, 700, 100) - point).manhattanLength() <= 4
    pane.fit.trigger()
    assert pane.map.zoom == pytest.approx(before.m11())


@pytest.mark.parametrize("button", [Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton])
def test_a_drag_pans_and_selects_nothing(open_pane, qtbot, button):
    pane = open_pane(skin=samples.tim())
    focus, start, shift = pane.session.focus, point_of(pane.map, 300, 200), QPoint(40, 20)
    qtbot.mousePress(pane.map, button, pos=start)
    hover(pane.map, start + shift, button)
    qtbot.mouseRelease(pane.map, button, pos=start + shift)
    assert (point_of(pane.map, 300, 200) - start - shift).manhattanLength() <= 2
    assert pane.session.focus == focus


def test_an_overlap_is_hatched_once_it_has_happened(open_pane):
    pane = open_pane(a=samples.tim(), b=samples.tim((700, 0), colour=GREEN))
    pane.session.go_to(Step(Phase.LOAD, 1))
    assert not shows(pane.map, FAULT)
    pane.session.step_by(1)
    assert shows(pane.map, FAULT)


def test_a_finding_is_zoomed_to_and_a_new_file_shows_the_whole_map(open_pane, tmp_path):
    pane = open_pane(a=samples.tim(), b=samples.tim((700, 0), colour=GREEN))
    pane.session.select(pane.session.links.finding(pane.session.findings[0]))
    assert pane.map.zoom > 4
    assert pane.map.rect().contains(point_of(pane.map, 8, 480))
    assert pane.preview.note.text() == "CLUT overwritten"
    pane.session.workspace.open(write(tmp_path / "c.tim", samples.tim((800, 0), (0, 490))))
    assert all(pane.map.rect().contains(point_of(pane.map, *corner)) for corner in [(0, 0), (1024, 512)])


def test_a_lone_texture_has_a_large_preview_in_the_chosen_palette(open_pane, qtbot):
    pane = open_pane(skin=two_palettes())
    canvas, swatches = pane.preview.canvas, pane.preview.swatches
    assert canvas.width() > pane.map.width()
    assert colour_at(canvas, 8.5, 8.5) == "#ff0000"
    assert colour_at(canvas, 11.5, 8.5) in ("#707070", "#989898")
    last = swatches.colours_in(swatches.visualRect(swatches.model().index(1))).topRight()
    qtbot.mouseClick(swatches.viewport(), Qt.MouseButton.LeftButton, pos=last)
    assert colour_at(canvas, 8.5, 8.5) == "#00ff00"
    hover(swatches.viewport(), last)
    assert pane.readout.text().split("  ·  ") == ["index 15", "0x03E0", "RGB 0, 255, 0"]


def test_a_polygon_is_previewed_in_its_own_clut(open_pane):
    other = samples.tim((700, 0), (0, 490), GREEN)
    pane = open_pane(**{"square.hmd": samples.textured_square(clut=(0, 490)), "other": other})
    assert colour_at(pane.preview.canvas, 8, 8) == "#00ff00"  # as its polygon uses it
    pane.preview.swatches.choose(0)
    assert colour_at(pane.preview.canvas, 8, 8) == "#ff0000"
    pane.session.select(pane.session.links.polygons((0,)))
    assert colour_at(pane.preview.canvas, 8, 8).startswith("#1")  # green, under the selection's tint
    assert shows(pane.preview.canvas, SELECTION)
    pane.frame_selection()
    assert colour_at(pane.map, 642, 0.5) == SELECTION


def test_the_frame_is_drawn_into_the_map(open_pane):
    pane = open_pane(**{"square.hmd": samples.textured_square()})
    assert colour_at(pane.map, 160, 120) == "#ff0000"
    pane.session.go_to(Step(Phase.MAP))
    assert colour_at(pane.map, 160, 120) == "#212142"
    pane.session.go_to(Step(Phase.LOAD))
    assert colour_at(pane.map, 160, 120) == "#000000"


@pytest.mark.parametrize("scale", [0.4, 1, 3])
def test_labels_never_overprint(tmp_path, scale):
    places = np.random.default_rng(1).integers(1, (1000, 500, 60, 120), (80, 4)).tolist()
    data = b"".join(samples.tim((x, y), (x, 511 - y), size=(w, h)) for x, y, w, h in places)
    marks = Marks(Workspace([write(tmp_path / "many.tim", data)]).loading.vram, MADNIGHT, [])
    labeller = Labeller(WHOLE_VRAM, 12, lambda text: 6 * len(text))
    boxes = [label.box for label in labeller.labels(marks, lambda cells: (cells * scale).astype(int))]
    assert len(boxes) > 20
    assert all(box.intersection(WHOLE_VRAM) == box for box in boxes)
    assert not any(first.intersection(second) for first, second in combinations(boxes, 2))


def test_the_saved_map_shows_the_colours_of_cluts_that_touch(tmp_path):
    data = samples.tim() + samples.tim((700, 0), (0, 481), GREEN)
    picture = annotated_map(Workspace([write(tmp_path / "two.tim", data)]).loading.vram, NO_PROFILE, [])
    assert [picture.getpixel((9, y)) for y in range(960, 964)] == [(255, 0, 0)] * 2 + [(0, 255, 0)] * 2


def test_a_24_bit_image_shows_in_its_own_colours_across_the_edge(tmp_path):
    cells = np.frombuffer(bytes(range(12)), "<u2").reshape(1, 6)
    vram = Workspace([write(tmp_path / "rgb.tim", write_tim(24, cells, (1022, 0)))]).loading.vram
    row = np.roll(NaturalPicture().of(vram)[0], 2 * SUBCELLS, axis=0)
    assert row[: 6 * SUBCELLS : 6, :3].ravel().tolist() == list(range(12))


def test_it_needs_no_compiler():
    code = "import sys, inspector.ui.panes.vram.pane; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("shift", [QPoint(3000, 3000), QPoint(-3000, -3000)])
def test_no_drag_loses_the_map(open_pane, qtbot, shift):
    canvas, button = open_pane(skin=two_palettes()).map, Qt.MouseButton.MiddleButton
    start, before = canvas.rect().center(), point_of(canvas, 0, 0)
    qtbot.mousePress(canvas, button, pos=start)
    hover(canvas, start + shift, button)
    qtbot.mouseRelease(canvas, button, pos=start + shift)
    assert point_of(canvas, 0, 0) != before
    assert canvas.rect().intersects(QRect(point_of(canvas, 0, 0), point_of(canvas, 1024, 512)))
