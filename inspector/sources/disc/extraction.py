"""Write files into a folder for a scan's hits, without replacing or following anything that is there."""

from collections.abc import Generator, Sequence
from pathlib import Path

from inspector.sources.disc.container import Container, open_container
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import MAX_OVERLAP, bytes_of
from inspector.support.errors import InspectorError
from inspector.support.files import read_file, write_whole


def extract(path: Path, hits: Sequence[Hit], folder: Path) -> Generator[float, None, None]:
    """Write each hit's bytes to a file, and yield the share done."""
    with open_container(path) as container:
        make_folder(container, hits, folder)
        for done, hit in enumerate(hits):
            yield done / len(hits)
            write_new(folder / hit.file_name, bytes_of(container, hit))


def make_folder(container: Container, hits: Sequence[Hit], folder: Path) -> None:
    """Make the folder for some hits, unless they overlap so much that they could fill a drive."""
    if (total := sum(hit.size for hit in hits)) > container.size + MAX_OVERLAP:
        raise InspectorError(
            f"{container.path}: its hits overlap, and would take {total:,} bytes; "
            f"the limit is {MAX_OVERLAP >> 30} GB more than it holds"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InspectorError(f"{folder}: cannot be made a folder: {error.strerror}") from None


def write_new(target: Path, data: bytes) -> None:
    """Write a file, unless it exists with this data. Any other file of that name is an error."""
    if target.is_symlink() or (target.exists() and read_file(target) != data):  # a link could lead anywhere
        raise InspectorError(f"{target}: exists already; choose another folder")
    if not target.exists():
        write_whole(target, data)
