"""The program in a process of its own, when something around it is amiss."""

import os
import signal
import subprocess
import sys

import pytest

from inspector.demos import FIRST_DEMO
from tests import samples

START = "import sys; from inspector.cli import main; sys.exit(main())"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="sets the scene with Linux's means")


def start(*arguments, before="", **options):
    command = [sys.executable, "-c", before + START, *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(command, encoding="utf-8", **streams)


def ending(process):
    _, err = process.communicate(timeout=240)
    assert "Traceback" not in err and "Exception" not in err
    return process.returncode, err


@on_linux
def test_without_a_display_it_says_so(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    status, err = ending(start())
    assert status == 2 and "the window cannot open" in err and "display" in err


def test_without_qt_it_says_so():
    status, err = ending(start(before="import sys; sys.modules['PySide6'] = None; "))
    assert status == 2 and "the window cannot open" in err and "PySide6" in err


@on_linux
def test_a_full_disk_leaves_the_old_output_as_it_was(tmp_path):
    out = samples.write(tmp_path / "vram.bin", b"old")
    cap = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); "
    status, err = ending(start("vram", FIRST_DEMO, "-o", out, before=cap))
    assert status == 2 and f"{out}: cannot be written" in err
    assert list(tmp_path.iterdir()) == [out] and out.read_bytes() == b"old"


@on_linux
def test_a_full_standard_output_is_reported():
    full = os.open("/dev/full", os.O_WRONLY)
    status, err = ending(start("dump", FIRST_DEMO, stdout=full))
    os.close(full)
    assert status == 2 and "standard output: No space left" in err


def test_a_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    process = start("dump", FIRST_DEMO, stdout=writing)
    os.close(writing)
    assert ending(process) == (2, "")


@on_linux
def test_ctrl_c_ends_it_quietly_and_writes_nothing(tmp_path):
    archive = samples.write(tmp_path / "many.bin", samples.tim() * 50_000)
    process = start("scan", archive, "--extract", tmp_path / "out")
    process.stdout.readline()  # it cannot finish, since the pipe fills
    process.send_signal(signal.SIGINT)
    assert ending(process) == (130, "")
    assert list(tmp_path.iterdir()) == [archive]


def test_an_unwritable_cache_is_replaced_by_a_temporary_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PSX_INSPECTOR_CACHE", str(samples.write(tmp_path / "file", b"")))
    probe = "from inspector.kernels import use_cache; (use_cache() / 'probe').touch(); "
    status, err = ending(start("--version", before=probe))
    assert status == 0 and "kernels will be compiled again" in err


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_paths_may_have_spaces_and_any_script(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    (folder := tmp_path / "мои модели 模型").mkdir()
    model = samples.write(folder / "狐 [1] 100%.hmd", samples.textured_square())
    for arguments in (["dump", model], ["check", folder], ["vram", model, "-o", folder / "карта 1.png"]):
        assert ending(start(*arguments))[0] == 0
    assert (folder / "карта 1.png").stat().st_size > 0
