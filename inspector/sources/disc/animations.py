"""Tell which TMD of a container each TOD belongs to, where that is certain. A TOD does not name its model."""

from collections import defaultdict
from collections.abc import Callable, Generator, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from formats import tmd, tod
from formats.layout import FormatError, read
from inspector.sources.disc.container import Container
from inspector.sources.disc.hits import Hit

_Owner = tuple[str, Hit]  # a folder, and the first of a model's copies
_COORDINATE_PARTS = (tod.HAS_ANGLES, tod.HAS_SCALE, tod.HAS_POSITION)


class _Needs(NamedTuple):
    """What a TOD asks of its model, and of the TODs before it."""

    object_count: int | None  # if it creates its own handlers, and shows the objects 1 to n with them
    handlers: int  # a hash of their ids
    is_absolute: bool  # it sets each coordinate before it adds to it, so it can follow any other


class _Owners:
    """Models by what a TOD could ask of them, and by where they lie."""

    def __init__(self) -> None:
        self._owners = defaultdict[Hashable, set[_Owner]](set)

    def add(self, offers: Hashable, place: Hit, owner: _Owner) -> None:
        for scope in _scopes(place):
            self._owners[offers, scope].add(owner)

    def only_one(self, needs: Hashable, animation: Hit) -> _Owner | None:
        """Return the model that fits, in the narrowest scope that has any, unless a second fits as well."""
        fitting = (self._owners.get((needs, scope)) for scope in _scopes(animation))
        owners = next(filter(None, fitting), set())
        return next(iter(owners)) if len(owners) == 1 else None


def animations_of_models(
    container: Container, models: Sequence[Hit], animations: Sequence[Hit], original: Callable[[Hit], Hit]
) -> Generator[None, None, dict[_Owner, list[Hit]]]:
    """Return the TODs of each TMD in the order to play them, by its folder and its `original`."""
    if not animations:
        return {}
    by_objects, by_handlers = _Owners(), _Owners()
    for model in (each for each in models if each.format == "tmd"):
        with suppress(FormatError):
            header = read(container.read(model.offset, tmd.HEADER.itemsize), 0, tmd.HEADER, "a header")
            by_objects.add(header["object_count"], model, (model.folder, original(model)))
        yield None
    needs: dict[Hit, _Needs] = {}
    for first in dict.fromkeys(map(original, animations)):
        with suppress(FormatError):
            needs[first] = _needs(tod.read_tod(container.read(first.offset, first.size)))
        yield None
    readable = [(each, needs[original(each)]) for each in animations if original(each) in needs]
    chains, handlers = defaultdict[_Owner, dict[Hit, Hit]](dict), dict[_Owner, int]()
    for hit, its in readable:
        if (owner := by_objects.only_one(its.object_count, hit)) and owner not in chains:
            chains[owner][original(hit)], handlers[owner] = hit, its.handlers
            by_handlers.add(its.handlers, hit, owner)
    for hit, its in readable:
        owners, key = (by_objects, its.object_count) if its.object_count else (by_handlers, its.handlers)
        if its.is_absolute and (owner := owners.only_one(key, hit)) and handlers[owner] == its.handlers:
            chains[owner].setdefault(original(hit), hit)
    return {owner: list(chain.values()) for owner, chain in chains.items()}


def _scopes(hit: Hit) -> list[Hashable]:
    """Return its file, the files with that name before the extension, and its folder."""
    return [("file", hit.name), ("stem", hit.folder, hit.stem.lower()), ("folder", hit.folder)]


def _needs(file: tod.Tod) -> _Needs:
    packets = [each for record in file.records for each in record.packets if each.values is not None]
    own = [each for each in packets if each.type != tod.Type.LIGHT]
    used = frozenset(each.id for each in own)
    created = {each.id for each in own if each.type == tod.Type.CONTROL and each.flag == tod.CREATE}
    shown = {each.values[0] for each in own if each.type == tod.Type.MODEL and each.values}
    starts = bool(shown) and created == used and shown == set(range(1, len(shown) + 1))
    is_absolute = (starts or not (created or shown)) and _is_absolute(own)
    return _Needs(len(shown) if starts else None, hash(used), is_absolute)


def _is_absolute(packets: Iterable[tod.Packet]) -> bool:
    known: set[tuple[int, int]] = set()
    for each in (each for each in packets if each.type == tod.Type.COORDINATE):
        parts = {(each.id, part) for part in _COORDINATE_PARTS if each.flag & part}
        if each.flag & tod.DIFFERENCES and not parts <= known:
            return False
        known |= parts
    return True
