"""The nodes of an HMD's primitives, and of the data sections that they are found to use."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from formats.hmd import equipment, ground, layouts, mime
from formats.hmd.model import Hmd, Image, Primitive
from formats.hmd.polygons import polygon_runs, reached_counts
from formats.hmd.type_word import ANIMATION, QUAD, Category
from formats.layout import HEX32, WORD, Layout, Records, layout
from formats.polygon_fields import VECTOR
from gpu.vram import Rect
from inspector.assets.tree import Kind, Node
from inspector.sources.psyq.hmd import driver_table
from inspector.sources.psyq.hmd.tree.animation import Tracks
from inspector.sources.psyq.hmd.tree.envmap import map_nodes
from inspector.sources.psyq.hmd.tree.equipment import Equipment
from inspector.sources.psyq.hmd.tree.ground import describe_ground
from inspector.sources.psyq.hmd.tree.mime import MimeBlocks
from inspector.sources.psyq.image_tree import cells_node

_RAW_WORD = layout(data=HEX32)
_ELEMENTS: dict[str, tuple[str, Layout, Kind]] = {
    "vertices": ("vertex", VECTOR, Kind.VERTEX),
    "normals": ("normal", VECTOR, Kind.NORMAL),
    "calculated_vertices": ("calculated vertex", layouts.CALCULATED_VERTEX, Kind.VERTEX),
    "calculated_normals": ("calculated normal", layouts.CALCULATED_NORMAL, Kind.NORMAL),
    "weights": ("weight", mime.WEIGHT, Kind.MOTION),
    "originals": ("original", VECTOR, Kind.MOTION),
}


class PrimitiveNodes:
    """The tree nodes of primitives and their data sections.

    No section has a length: each is as long as the highest index that reaches into it.
    """

    def __init__(self, hmd: Hmd) -> None:
        self.hmd = hmd
        self.tracks, self.mime, self.equipment = Tracks(hmd), MimeBlocks(hmd.data), Equipment(hmd.data)
        self._lengths: dict[tuple[int, str], int] = {}
        self._first_instances: dict[int, Node] = {}

    def primitive_node(self, primitive: Primitive, call: int) -> Node:
        calls = range(call, call + 1)
        if first := self._first_instances.get(primitive.offset):
            return replace(first, calls=calls, children=[], _made={})
        node = Node(
            primitive.name, Kind.PRIMITIVE, [Records(primitive.offset, layouts.PRIMITIVE)], calls=calls
        )
        if primitive.type is None or primitive.type.driver not in driver_table.ALL:
            node.note = "no driver"
        for meaning, name in (("vertex", "vertices"), ("normal", "normals")):
            is_shared_polygon = primitive.type and primitive.type.is_shared and primitive.type.is_polygon
            if (
                section := primitive.section(f"calculated_{name}" if is_shared_polygon else name)
            ) is not None:
                node.targets[meaning] = section, VECTOR.itemsize
        _describer(primitive)(self, primitive, node)
        self._first_instances[primitive.offset] = node
        return node

    def reach(self, primitive: Primitive, name: str, count: int) -> None:
        section = primitive.section(name)
        if section is not None and count > 0:
            self._lengths[section, name] = max(count, self._lengths.get((section, name), 0))

    def reach_by_polygons(self, primitive: Primitive) -> list[Records]:
        """Note the vertices and normals that a polygon primitive uses, and return its records."""
        prefix = "calculated_" if primitive.type and primitive.type.is_shared else ""
        runs = [run.within(self.hmd.data) for run in polygon_runs(self.hmd, primitive)]
        for run in runs:
            vertices, normals = reached_counts(self.hmd, run)
            self.reach(primitive, prefix + "vertices", vertices)
            self.reach(primitive, prefix + "normals", normals)
        return runs

    @cached_property
    def images_of(self) -> dict[int, list[tuple[Image, int]]]:
        """The images of each primitive, by its `id`, with their likely depths."""
        found = defaultdict(list)
        for pixels, clut in self.hmd.textures:
            for image in filter(None, (pixels, clut)):
                found[id(image.primitive)].append((image, self.hmd.likely_depth(clut)))
        return found

    def reached(self) -> Iterator[tuple[str, Records]]:
        """Yield the name and the records of each section that is a plain list."""
        for (offset, name), count in sorted(self._lengths.items()):
            yield name, Records(offset, _ELEMENTS[name][1], count).within(self.hmd.data)

    def structured_sections(self) -> list[Node]:
        return [*self.tracks.sections(), *self.mime.sections(), *self.equipment.sections()]

    def sections(self) -> list[Node]:
        nodes = []
        for name, run in self.reached():
            noun, _, kind = _ELEMENTS[name]
            label = f"{name.replace('_', ' ').capitalize()} at {run.offset:#x} ({run.count:,})"
            nodes.append(Node(label, kind, runs=[run], run_kind=kind, row_label=f"{noun} {{}}".format))
        return nodes + self.structured_sections()


def _describer(primitive: Primitive) -> Callable[[PrimitiveNodes, Primitive, Node], None]:
    if primitive.type and primitive.type.is_polygon:
        return _polygons
    if primitive.type and primitive.type.is_precalculation:
        return _precalculation
    if primitive.type and primitive.type.driver in _DESCRIBERS_OF_TYPE:
        return _DESCRIBERS_OF_TYPE[primitive.type.driver]
    return _DESCRIBERS.get(primitive.category, _raw_words)


def _raw_words(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    node.runs = [Records(primitive.data_offset, _RAW_WORD, primitive.size - 1).within(contents.hmd.data)]
    node.row_label = "word {}".format


def _polygons(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    assert primitive.type
    node.own = [*node.own, Records(primitive.data_offset, layouts.POLYGON_DATA)]
    node.runs, node.run_kind = contents.reach_by_polygons(primitive), Kind.POLYGON
    node.row_label = ("quad {}" if primitive.type.shape == QUAD else "triangle {}").format
    if (section := primitive.section("polygons")) is not None:
        node.targets["polygon_offset"] = section, WORD
    for child in map_nodes(contents.hmd, primitive, node.calls):
        node.add(child)


def _ground(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    contents.reach(primitive, "normals", describe_ground(contents.hmd, primitive, node))


def _precalculation(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    record = Records(primitive.data_offset, layouts.PRECALCULATION_DATA)
    node.own = [*node.own, record]
    for numbers in record.read(contents.hmd.data).tolist():
        for name, (count, first, target) in (("vertices", numbers[:3]), ("normals", numbers[3:])):
            contents.reach(primitive, name, count and first + count)
            contents.reach(primitive, f"calculated_{name}", count and target + count)


def _images(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    for image, depth in contents.images_of[id(primitive)]:
        header, is_clut = Records(image.offset, layouts.IMAGE_RECORD), image.kind == "clut"
        child = node.add(cells_node(is_clut, depth, Rect(*image.rect), header, image.data_offset))
        child.targets["image_data"] = primitive.section("cluts" if is_clut else "pixels") or 0, WORD


def _tracks(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    contents.tracks.describe(primitive, node)
    if not node.children:
        _raw_words(contents, primitive, node)


def _mime(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    for name, count in contents.mime.describe(primitive, node).items():
        contents.reach(primitive, name, count)


def _equipment(contents: PrimitiveNodes, primitive: Primitive, node: Node) -> None:
    contents.equipment.describe(primitive, node)


_DESCRIBERS_OF_TYPE = {
    **dict.fromkeys(ground.TYPES, _ground),
    ANIMATION: _tracks,
    **dict.fromkeys(mime.TYPES, _mime),
    **dict.fromkeys(equipment.CAMERAS | equipment.LIGHTS, _equipment),
}
_DESCRIBERS: dict[Category | None, Callable[[PrimitiveNodes, Primitive, Node], None]] = {
    Category.IMAGE: _images
}
