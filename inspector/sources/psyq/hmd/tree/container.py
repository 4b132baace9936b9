"""The tree of an HMD's container: header, coordinates, primitive headers, and blocks of sets."""

from collections import defaultdict

from formats.hmd import layouts
from formats.hmd.model import Header, Hmd, Primitive
from formats.layout import U32, WORD, Records, layout
from inspector.assets.tree import Kind, Node, Structure
from inspector.sources.psyq.hmd.tree.primitives import PrimitiveNodes
from inspector.support.progress import giving_way
from inspector.support.text import counted

_DEEPEST_NESTING = 64  # a longer chain of coordinates starts again at the top


def add_hmd(root: Node, hmd: Hmd) -> None:
    root.facts |= {"blocks": str(len(hmd.blocks)), "driver calls a frame": str(len(hmd.calls))}
    root.add(Node("Header", Kind.HEADER, [Records(0, layouts.FILE_HEADER)]))
    if hmd.coordinate_section is not None:
        root.add(_coordinates(hmd, hmd.coordinate_section))
    root.add(_headers(hmd))
    contents = PrimitiveNodes(hmd)
    root.add(_blocks(hmd, contents))
    sections = contents.sections()
    sections += _uncovered_nodes([*contents.tracks.written(), *contents.mime.written()], [root, *sections])
    if sections:
        data = root.add(Node("Data sections"))
        for section in sorted(sections, key=lambda node: node.span.start):
            data.add(section)


def _uncovered_nodes(written: list[Node], known: list[Node]) -> list[Node]:
    """Return those nodes of driver-written bytes that no known node already covers."""
    if not written:
        return []
    region_at = Structure(Node("", children=known)).region_at
    return [node for node in written if not (region_at(node.span[0]) and region_at(node.span[-1]))]


def block_name(hmd: Hmd, block: int) -> str:
    coordinate = hmd.coordinate_of(block)
    if coordinate is not None:
        return f"Block {block}: coordinate {coordinate}"
    return f"Block {block}: " + {len(hmd.blocks) - 1: "post-process", 0: "pre-process"}.get(
        block, "no coordinate"
    )


def _coordinates(hmd: Hmd, section: int) -> Node:
    top = Node(f"Coordinates ({len(hmd.parents)})", Kind.COORDINATE, [Records(section, layouts.COUNT)])
    children = defaultdict(list)
    for index, parent in enumerate(hmd.parents):
        children[parent].append(index)
    pending = [(top, index, 0) for index in reversed(children[None])]
    while pending:
        above, index, depth = pending.pop()
        node = above.add(Node(f"Coordinate {index}", Kind.COORDINATE, [hmd.coordinates[index]]))
        node.calls = hmd.calls_of_block(index + 1) if hmd.coordinate_of(index + 1) == index else range(0)
        below = (node, depth + 1) if depth < _DEEPEST_NESTING else (top, 0)
        pending += [(below[0], child, below[1]) for child in reversed(children[index])]
    return top


def _headers(hmd: Hmd) -> Node:
    top = Node(
        f"Primitive headers ({len(hmd.headers)})", Kind.HEADER, [Records(hmd.header_section, layouts.COUNT)]
    )
    users: dict[int, list[Primitive]] = defaultdict(list)
    for primitive in hmd.primitives:
        users[primitive.header.offset].append(primitive)
    for index, header in enumerate(hmd.headers):
        top.add(_header(index, header, users[header.offset]))
    return top


def _header(index: int, header: Header, users: list[Primitive]) -> Node:
    known = users[0].header_names if users else ()
    names = [known[i] if i < len(known) else f"word {i}" for i in range(len(header.words))]
    if names and any(user.type and user.type.maps_coordinates for user in users):
        names[-1] = "coordinate_section"
    record = Records(header.offset, layout(length=U32, **dict.fromkeys(names, layouts.HEADER_WORD)))
    category = users[0].category if users else None
    purpose = category.name.lower() if category is not None else "unknown kind" if users else "unused"
    return Node(
        f"Header {index}: {purpose}", Kind.HEADER, [record], {"used by": counted(len(users), "primitive")}
    )


def _blocks(hmd: Hmd, contents: PrimitiveNodes) -> Node:
    top = Node(f"Blocks ({len(hmd.blocks)})", calls=range(len(hmd.calls)), starts_open=True)
    reached_from = defaultdict(list)
    for block, chain in enumerate(hmd.blocks):
        for each in chain:
            reached_from[each.offset].append(block)
    for block, chain in giving_way(enumerate(hmd.blocks)):
        entry = Records(layouts.FILE_HEADER.itemsize + block * WORD, layouts.BLOCK_ENTRY)
        node = top.add(Node(block_name(hmd, block), Kind.HEADER, [entry], calls=hmd.calls_of_block(block)))
        node.note = "" if chain else "empty"
        call = node.calls.start
        for each in chain:
            label = f"Set at {each.offset:#x}: {counted(each.count, 'primitive')}"
            calls = range(call, call + len(each.primitives))
            set_node = node.add(Node(label, Kind.SET, [Records(each.offset, layouts.SET)], calls=calls))
            if len(blocks := reached_from[each.offset]) > 1:
                set_node.note = f"instanced x {len(blocks)}"
                set_node.facts["drawn by blocks"] = ", ".join(map(str, blocks[:32]))
            for primitive, index in zip(each.primitives, calls, strict=True):
                set_node.add(contents.primitive_node(primitive, index))
            call = calls.stop
    return top
