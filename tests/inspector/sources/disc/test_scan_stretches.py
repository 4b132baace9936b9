"""A scan finds the same however its container is cut into stretches, and whoever searches them."""

import contextlib
import io
import random
import subprocess
import time

import pytest

from inspector.sources.disc import scouts, search, stretches
from inspector.sources.disc.container import open_container
from inspector.sources.disc.search import scan
from tests import discs, samples
from tests.discs import SECTOR, form_2, framed, noise
from tests.inspector.sources.disc.test_scan import GAME, HMD, TIM
from tests.libgs_samples import TMD
from tests.samples import write

RAW = "MODE2/2352"
STRETCH = stretches.STRETCH_SECTORS * SECTOR
PATIENCE_SECONDS = 60


def found_in(path):
    return [each for each in scan(path) if not isinstance(each, float)]


def assets(chance, count):
    return b"".join(chance.randbytes(chance.randrange(3000)) + each for each in [TIM, HMD, TMD] * count)


def mixed_sectors(chance):
    data, sectors = io.BytesIO(assets(chance, 60)), []
    while data.tell() < len(data.getbuffer()):
        is_form_2 = chance.random() < 0.3
        sectors.append((form_2 if is_form_2 else framed)(data.read(2324 if is_form_2 else SECTOR), RAW))
        sectors.append(form_2(samples.tim(), RAW, discs.XA_AUDIO) * chance.choice((0, 0, 0, 1, 9)))
    return b"".join(sectors)


CONTAINERS = {
    "an archive": lambda chance: assets(chance, 60),
    "a disc": lambda _: framed(GAME, RAW),
    "mixed sectors": mixed_sectors,
    "raw sectors in an archive": lambda chance: noise(3_000_001) + framed(assets(chance, 60), RAW),
    "hits that span others": lambda chance: samples.tim(size=(256, 64))[:99] + assets(chance, 60),
}


@pytest.mark.parametrize("sectors", [1, 4])
@pytest.mark.parametrize("what", CONTAINERS)
def test_short_stretches_change_no_hit_or_remark(what, sectors, tmp_path, monkeypatch):
    path = write(tmp_path / "a.bin", CONTAINERS[what](random.Random(sectors)))
    expected = found_in(path)
    monkeypatch.setattr(stretches, "STRETCH_SECTORS", sectors)
    monkeypatch.setattr(stretches, "_PIECE_SECTORS", min(sectors, 2))
    monkeypatch.setattr(search, "scouts_for", lambda _: 0)  # theirs would have the usual length
    assert len(expected) > 2 and found_in(path) == expected


@pytest.fixture
def long_disc(tmp_path):
    """Three stretches, with an asset across each border."""
    archive = bytes(STRETCH - 40 * SECTOR) + assets(random.Random(0), 40)
    image = discs.iso(
        {"PACK.DAT": archive + bytes(STRETCH - 200 * SECTOR) + samples.tim(size=(256, 500)) * 2}
    )
    return write(tmp_path / "game.bin", framed(image[0] + TMD, RAW))


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


def test_the_scan_takes_what_scouts_have_searched(long_disc, children, monkeypatch):
    expected = found_in(long_disc)
    with open_container(long_disc) as container:
        assert len(stretches.stretches_of(container)) == 3 and not children
    with scouts.scouting(long_disc, 2) as searched:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(searched) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
    monkeypatch.setattr(search, "scouting", lambda *_: contextlib.nullcontext(searched))
    monkeypatch.setattr(search, "search_stretch", lambda _: pytest.fail("it was searched again"))
    assert len(expected) == 123 and found_in(long_disc) == expected


def test_a_scout_that_dies_loses_nothing(long_disc, children, monkeypatch):
    expected = found_in(long_disc)
    monkeypatch.setattr(search, "scouts_for", lambda _: 1)
    reports = scan(long_disc)
    assert isinstance(next(reports), float)
    children[0].kill()
    assert [each for each in reports if not isinstance(each, float)] == expected


def test_a_cancelled_scan_ends_its_scouts(long_disc, children, monkeypatch):
    monkeypatch.setattr(search, "scouts_for", lambda _: 2)
    reports = scan(long_disc)
    next(reports)
    reports.close()
    assert [child.poll() is not None for child in children] == [True, True]
