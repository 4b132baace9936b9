"""Where the recorded truth lies. It is read in place, because much of it has no open licence."""

import os
from pathlib import Path

import pytest

CORPUS = Path(os.environ.get("PSX_INSPECTOR_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))

if os.environ.get("CI") and not CORPUS.is_dir():
    raise RuntimeError(f"CI needs the corpus, and {CORPUS} does not exist")

needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="no corpus: set PSX_INSPECTOR_CORPUS to its folder"
)


def each(name, *patterns):
    """Run a test once for each corpus file that matches, passing its path as `name`."""
    paths = sorted(path for pattern in patterns for path in CORPUS.glob(pattern))
    if not CORPUS.is_dir():
        return pytest.mark.parametrize(name, [pytest.param(None, marks=needs_corpus)])
    assert paths, f"nothing in the corpus matches {patterns}"
    return pytest.mark.parametrize(name, paths, ids=[path.relative_to(CORPUS).as_posix() for path in paths])
