"""The length of an HMD, which is not stored: the furthest byte that any of its records reaches."""

from collections.abc import Iterable

from formats.hmd import layouts
from formats.hmd.model import Hmd, Primitive
from formats.hmd.polygons import polygon_runs
from formats.hmd.type_word import Category
from formats.layout import WORD
from inspector.assets.tree import Node
from inspector.sources.psyq.hmd import driver_table
from inspector.sources.psyq.hmd.tree.primitives import PrimitiveNodes


def extent(hmd: Hmd) -> int:
    """Return an HMD's length in bytes, rounded up to whole words."""
    contents, instances = PrimitiveNodes(hmd), dict[int, Primitive]()
    for primitive in hmd.primitives:
        if not _is_misread(hmd, primitive):
            instances.setdefault(primitive.offset, primitive)
    furthest = max(
        hmd.coordinates.end,
        *(header.offset + WORD * (1 + len(header.words)) for header in hmd.headers),
        *(each.offset + layouts.SET.itemsize for each in hmd.sets),
        *(each.end for each in hmd.primitives),
        *(end for each in instances.values() for end in _ends_of_primitive(contents, each)),
        *(run.end for _, run in contents.reached() if run.count),
        *_ends_of_nodes(
            [*contents.structured_sections(), *contents.tracks.written(), *contents.mime.written()]
        ),
    )
    return min(len(hmd.data), -(-furthest // WORD) * WORD)


def _ends_of_primitive(contents: PrimitiveNodes, primitive: Primitive) -> list[int]:
    """Return where a primitive's records end. Polygons and images are many, so no nodes are made of them."""
    if primitive.type and primitive.type.is_polygon:
        runs = contents.reach_by_polygons(primitive)
        return [primitive.data_offset + WORD, *(run.end for run in runs if run.count)]
    if primitive.category == Category.IMAGE:
        images = [image for image, _ in contents.images_of[id(primitive)]]
        return [
            primitive.data_offset,
            *(image.offset + layouts.IMAGE_RECORD.itemsize for image in images),
            *(cells.end for image in images if (cells := image.contents).count),
        ]
    return _ends_of_nodes([contents.primitive_node(primitive, 0)])


def _ends_of_nodes(tops: Iterable[Node]) -> list[int]:
    nodes = [node for top in tops for node in top.walk()]
    for node in nodes:
        node.parent = None  # a cycle would keep the whole model, and all that was read with it, in memory
    return [records.end for node in nodes for records in (*node.own, *node.runs) if records.count > 0]


def _is_misread(hmd: Hmd, primitive: Primitive) -> bool:
    """Return whether a primitive without a driver has "polygons" that run into another section.

    Without a driver a type word can mean anything, so such records are not polygons.
    """
    if not primitive.type or not primitive.type.is_polygon or primitive.type.driver in driver_table.ALL:
        return False
    starts = list(filter(None, primitive.header.sections))
    return any(run.offset < start < run.end for run in polygon_runs(hmd, primitive) for start in starts)
