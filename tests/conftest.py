import gc
import json

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # as the window does, so that a collection need not visit the libraries and every test


@pytest.fixture(autouse=True, scope="module")
def freeze_what_lasts():
    """Tests import numba and fill caches as they go, which would slow every later collection."""
    yield
    gc.collect()
    gc.freeze()


class Result:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def codes(self):
        return sorted(finding["code"] for finding in self.json["findings"])


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""
    from inspector.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
