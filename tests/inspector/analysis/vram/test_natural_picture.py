"""A picture of VRAM that follows changes is the one that would be painted afresh."""

import numpy as np
import pytest

from formats.tim import write_tim
from inspector.analysis.vram.natural_picture import NaturalPicture
from inspector.session.workspace import Workspace
from tests.samples import textured_square, write


def crowded_tim(random):
    """Few places and few colours, so that images and CLUTs overlap, and often with the same values."""
    depth = int(random.choice([4, 8, 16, 24]))
    cells = random.choice(np.array([0, 0x1111, 0x7C21], np.uint16), (8, 6))
    has_clut = depth < 16 and random.random() < 0.8
    clut = random.integers(1 << 15, size=(1, 1 << depth), dtype=np.uint16) if has_clut else None
    place = int(random.choice([636, 640, 643, 1021])), int(random.choice([0, 4]))
    return write_tim(depth, cells, place, clut, (0, int(random.choice([2, 480]))))


@pytest.mark.parametrize("seed", range(3))
def test_any_change_gives_the_fresh_picture(seed, tmp_path):
    random, followed = np.random.default_rng(seed), NaturalPicture()
    paths = [write(tmp_path / f"{number}.tim", crowded_tim(random)) for number in range(8)]
    paths.append(write(tmp_path / "a.hmd", textured_square()))
    chosen = paths[:4]
    for _ in range(20):
        chosen[random.integers(4)] = random.choice([each for each in paths if each not in chosen])
        vram = Workspace(chosen[: random.choice([0, 3, 4, 4, 4])]).loading.vram
        assert np.array_equal(followed.of(vram), NaturalPicture().of(vram))
