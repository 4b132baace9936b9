"""Read an asset inside a container as a document, on any thread."""

from pathlib import Path

from inspector.assets.document import Document
from inspector.sources.disc.container import Container, open_container
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import asset_at, bytes_of
from inspector.sources.registry import format_named, read_document


def read_inside(path: Path, offset: int, kind: type[Document] | None = None) -> Document:
    """Return the asset at an offset of a container, named as if it were extracted."""
    with open_container(path) as container:
        data, hit = asset_at(container, offset)
        return _found_document(container, hit._replace(offset=offset), data, kind)


def read_hit(container: Container, hit: Hit) -> Document:
    return _found_document(container, hit, bytes_of(container, hit))


def _found_document(
    container: Container, hit: Hit, data: bytes, kind: type[Document] | None = None
) -> Document:
    """Return a hit's document. Its path is made up, to tell it from the container's other assets."""
    path = container.path
    document = read_document(
        path.with_name(f"{path.name}@{hit.offset:#x}"), data, kind or format_named(hit.format)
    )
    document.name = hit._replace(format=document.format).file_name
    document.containers, document.found_at = container.real_files, (path, hit.offset)
    return document
