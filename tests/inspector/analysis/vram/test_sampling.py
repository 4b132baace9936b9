import numpy as np
import pytest

from formats.hmd.writer import HmdWriter, NewImage
from gpu.vram import TexturePage, clut_word
from inspector.analysis.vram.natural_picture import NaturalPicture
from inspector.analysis.vram.sampling import SAMPLING_CODES
from inspector.capture.loaded_vram import SUBCELLS
from inspector.session.workspace import Workspace
from tests.corpus import each
from tests.samples import GREEN, RED, add_square, textured_square, tim, write


def opened(folder, *contents):
    return Workspace(write(folder / f"file{number}", data) for number, data in enumerate(contents))


def faults(workspace):
    return [finding for finding in workspace.findings(drawing=True) if finding.code in SAMPLING_CODES]


def square(uv, writer=None, clut=(0, 480)):
    writer = writer or HmdWriter()
    texture = {"uv": [uv], "tpage": TexturePage(640, 0, 4).word, "clut": clut_word(*clut)}
    add_square(writer, writer.add_coordinate() + 1, 0x00040051, c=[[0x2D808080]], **texture)
    return writer


BARE = textured_square(with_image=False)
TRIANGLE = square([0x0000, 0x0010, 0x1000, 0x1000]).to_bytes()
CASES = {
    "clean": ([BARE, tim()], []),
    "nothing there": ([BARE, tim((704, 0), (0, 481))], ["samples-unloaded", "clut-not-loaded"]),
    "other depth": ([textured_square(False, depth=16), tim(size=(16, 16))], ["samples-other-depth"]),
    "own image at any depth": ([square([0, 4, 0x400, 0x404]).to_bytes(), textured_square()], []),
    "palette overwritten": ([textured_square(), tim((704, 0), colour=GREEN)], ["samples-overwritten"]),
    "the model overwrites": ([tim((704, 0), colour=GREEN), textured_square()], []),
    "same bytes": ([textured_square(), tim()], []),
    "under the screen": (
        [textured_square(False, clut=(0, 9)), tim((640, 0), (0, 9))],
        ["samples-overwritten"],
    ),
    "far edges": ([square([0x0000, 0x0010, 0x1000, 0x1010]).to_bytes(), tim()], []),
    "past the edge": ([square([0x0000, 0x0011, 0x1000, 0x1011]).to_bytes(), tim()], ["samples-unloaded"]),
    "not the box": ([TRIANGLE, tim(size=(4, 8)), tim((640, 8), size=(2, 8))], []),
}


@pytest.mark.parametrize(("files", "codes"), CASES.values(), ids=CASES)
def test_faults_are_found(tmp_path, files, codes):
    found = faults(opened(tmp_path, *files))
    assert [(finding.code, finding.polygons) for finding in found] == [(code, (0,)) for code in codes]


@each("path", "hmd/*.hmd")
def test_each_sample_is_clean(path):
    assert not faults(Workspace([path]))


def test_each_region_shows_in_its_own_palette(tmp_path):
    writer = HmdWriter()
    palettes = np.repeat(np.array([[RED], [GREEN]], np.uint16), 16, axis=1)
    writer.add_image(NewImage(640, 0, np.full((16, 4), 0x1111, np.uint16)), NewImage(0, 480, palettes))
    square([0x0800, 0x0810, 0x1000, 0x1010], writer, clut=(0, 481))
    loading = opened(tmp_path, writer.to_bytes()).loading
    on_map = NaturalPicture().of(loading.vram)[:16, 640 * SUBCELLS : 644 * SUBCELLS]
    assert (on_map[:8] == (255, 0, 0, 255)).all()
    assert (on_map[8:] == (0, 255, 0, 255)).all()
    assert np.array_equal(loading.vram.as_used(loading.textures[0]), on_map)
