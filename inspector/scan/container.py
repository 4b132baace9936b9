"""Open any file as a run of bytes to search: a disc's data track, or else the file itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from formats.disc import PLAIN, CueTrack, Track, framing_of, read_cue
from formats.layout import FormatError
from inspector.errors import InspectorError
from inspector.files import read_file, reading

_LARGEST_CUE = 1 << 20


def is_cue(path: Path) -> bool:
    return path.suffix.lower() == ".cue"


def is_disc(path: Path) -> bool:
    with reading(path), path.open("rb") as file:
        return is_cue(path) or framing_of(file) is not None


def _cue_track(path: Path) -> tuple[Path, CueTrack]:
    """Sheets are often made on another system, with its folders and its letter case."""
    try:
        track = read_cue(read_file(path, _LARGEST_CUE).decode("utf-8-sig", "replace"))
    except FormatError as error:
        raise InspectorError(f"{path}: not a usable cue sheet in UTF-8: {error}") from None
    name = PureWindowsPath(track.file)
    with reading(path):
        namesakes = (each for each in path.parent.iterdir() if each.name.lower() == name.name.lower())
        candidates = (path.parent / name.as_posix(), *sorted(namesakes))
        if found := next((each for each in candidates if each.is_file()), None):
            return found, track
    raise InspectorError(f"{path}: read as UTF-8, it names {track.file}, which is not beside it")


def files_of(path: Path) -> list[Path]:
    """Those that opening it reads."""
    return [path, _cue_track(path)[0]] if is_cue(path) else [path]


@contextmanager
def open_track(path: Path) -> Iterator[Track]:
    image, track = _cue_track(path) if is_cue(path) else (path, None)
    with reading(image), image.open("rb") as file:
        if track:
            yield Track(file, track.framing, track.start, track.stop)
        else:
            yield Track(file, framing_of(file) or PLAIN)
