import pytest

from scripts.demos.__main__ import DEMOS, demo_files


def test_the_generator_reproduces_the_committed_files():
    generated = demo_files()
    committed = {path.relative_to(DEMOS).as_posix() for path in DEMOS.rglob("*") if path.is_file()}
    assert committed == generated.keys()
    stale = [name for name, contents in generated.items() if (DEMOS / name).read_bytes() != contents]
    assert not stale, "run: python -m scripts.demos"


@pytest.mark.parametrize("name", ["figure.hmd", "figure.setup.json"])
def test_the_figure_has_no_findings(cli, name):
    result = cli("check", "--json", DEMOS / name)
    assert (result.status, result.codes) == (0, [])


@pytest.mark.parametrize("name", ["scene.scenebin", "scene.txt"])
def test_the_scene_has_only_its_planted_faults(cli, name):
    result = cli("check", "--json", DEMOS / "overlap" / name)
    assert (result.status, result.codes) == (1, ["clut-overlap", "vram-overlap"])
