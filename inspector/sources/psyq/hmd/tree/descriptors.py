"""A section of animation descriptors in words, and the keys and work areas that it names."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np

from formats.hmd import animation, layouts
from formats.hmd.animation import (
    END_CODE,
    KIND_MASK,
    NO_INDEX,
    OPERAND_MASK,
    WORK_CODE,
    Curve,
    Descriptor,
    Interpolator,
)
from formats.hmd.model import Hmd, Primitive
from formats.layout import U8, U32, WORD, Layout, Records, layout
from inspector.assets.tree import Kind, Node, Reading
from inspector.sources.psyq.hmd.tree.wording import interpolator_name
from inspector.support.text import counted

_LONGEST_SAMPLE = 64  # descriptors that are read to find out what a track writes


class Descriptors:
    """A section of animation descriptors.

    It stores no length: it runs up to the keys if they come next, or else as far as tracks get.
    """

    def __init__(self, hmd: Hmd, user: Primitive, section: int, next_section: int | None = None) -> None:
        self._hmd, self._user = hmd, user
        self.key_section = user.section("keys")
        room = NO_INDEX if next_section is None else min((next_section - section) // WORD, NO_INDEX)
        self._room = Records(section, animation.DESCRIPTOR, room).within(hmd.data)
        self._is_full = next_section is not None and next_section == self.key_section
        self._count = self._room.count if self._is_full else 0
        self._reached: set[int] = set()

    @cached_property
    def _type_words(self) -> list[int]:
        words: list[int] = animation.interpolator_table(self._hmd, self._user).read(self._hmd.data).tolist()
        return words

    def include(self, starts: Iterable[int], spare: int) -> None:
        """Extend the section to cover a track's sequences, and the descriptor that it keeps for blending."""
        if not self._is_full:
            indices = [spare, *(index for index, _ in self._walk(starts, self._reached))]
            self._count = max([self._count, *(index + 1 for index in indices if index < self._room.count)])

    def _walk(self, starts: Iterable[int], reached: set[int]) -> Iterator[tuple[int, Descriptor]]:
        """Yield each descriptor, with its index, that playing forward from `starts` reaches in any stream."""
        pending = list(starts)
        while pending:
            index = pending.pop()
            if index < self._room.count and index not in reached:
                reached.add(index)
                descriptor = Descriptor(self._word(index))
                yield index, descriptor
                if descriptor.is_jump:
                    pending.append(descriptor.operand)
                if descriptor.condition or not (descriptor.is_jump or descriptor.code == END_CODE):
                    pending.append(index + 1)

    def _word(self, index: int) -> int:
        return self._hmd.word_at(self._room.offset + index * WORD)

    def _interpolator(self, descriptor: Descriptor) -> Interpolator | None:
        is_listed = descriptor.is_key and descriptor.interpolator < len(self._type_words)
        return animation.interpolator_of(self._type_words[descriptor.interpolator]) if is_listed else None

    def read(self, word: int) -> Reading:
        descriptor = Descriptor(word)
        operand, condition = descriptor.operand, descriptor.condition
        place = None if self.key_section is None else self.key_section + operand * WORD
        at = "" if place is None else f", at {place:#x}"
        when = f" if stream {condition}" if condition else ""
        if descriptor.is_key:
            entry, table = descriptor.interpolator, self._type_words
            kind = interpolator_name(table[entry]) if entry < len(table) else f"no table entry {entry}"
            return Reading(f"key: {kind}, {counted(descriptor.time, 'frame')}{at}", place)
        if descriptor.is_jump:
            then = f", then stream {descriptor.new_stream}" if condition or descriptor.new_stream else ""
            return Reading(f"jump to {operand}{when}{then}", self._room[operand].offset)
        if descriptor.code == WORK_CODE:
            return Reading(f"work area{at}", place)
        return Reading(f"end{when}" if descriptor.code == END_CODE else f"unknown code {descriptor.code}")

    def node(self) -> Node:
        return Node(
            f"Descriptors at {self._room.offset:#x} ({self._count:,})",
            Kind.MOTION,
            readers={"descriptor": self.read},
            runs=[Records(self._room.offset, animation.DESCRIPTOR, self._count)],
            run_kind=Kind.MOTION,
            row_label=lambda index: f"{index}: {self.read(self._word(index)).text}",
        )

    def keys(self) -> dict[int, Layout]:
        """Return the longest layout that each key or work area is read with, by word offset."""
        words = Records(self._room.offset, U32, self._count).read(self._hmd.data)
        kinds, operands = words & KIND_MASK, words & OPERAND_MASK
        named = {kind: key for kind in np.unique(kinds).tolist() if (key := self._named_layout(kind))}
        found: dict[int, Layout] = {}
        for kind in sorted(named, key=lambda kind: _size(named[kind])):
            found |= dict.fromkeys(operands[kinds == kind].tolist(), named[kind])
        return found

    def _named_layout(self, word: int) -> Layout | None:
        if kind := self._interpolator(Descriptor(word)):
            return _key_layout(kind)
        return animation.WORK_AREA if Descriptor(word).code == WORK_CODE else None

    def written_from(self, starts: Iterable[int]) -> Layout | None:
        """Return the layout of the target that a track with these sequence starts writes, or None."""
        sample = islice(self._walk(starts, set()), _LONGEST_SAMPLE)
        kinds = filter(None, (self._interpolator(descriptor) for _, descriptor in sample))
        return max(map(_target_layout, kinds), key=_size, default=None)


def _size(record: Layout) -> int:
    return record.itemsize


@cache
def _key_layout(kind: Interpolator) -> Layout:
    """Return a key's layout, with a field for each point of a Bezier part, padded to whole words."""
    fields: dict[str, Any] = {}
    for part in kind.parts:
        for point in (" p0", " p1", " p2") if part.curve is Curve.BEZIER else ("",):
            fields[part.name + point] = part.element if part.width == 1 else (part.element, part.width)
    if spare := -kind.key_layout.itemsize % WORD:
        fields["pad"] = U8, (spare,)
    return layout(**fields)


@cache
def _target_layout(kind: Interpolator) -> Layout:
    if not kind.is_general:
        return layouts.COORDINATE
    return layout(value=(kind.parts[0].element, (kind.selected[-1] + 1,)))


def keys_node(data: bytes, section: int, keys: dict[int, Layout]) -> Node:
    """Return the node of a section of keys. Neighbours with the same layout make one run."""
    rows: list[tuple[int, Layout]] = []
    starts, size, last_end, last_key = [], len(data), None, None
    for word in sorted(keys):
        offset, key = section + word * WORD, keys[word]
        if (end := offset + key.itemsize) <= size:
            if offset != last_end or key is not last_key:
                starts.append(len(rows))
            rows.append((offset, key))
            last_end, last_key = end, key
    runs = [Records(*rows[first], stop - first) for first, stop in pairwise([*starts, len(rows)])]

    def label(row: int) -> str:
        offset, key = rows[row]
        return f"{'work area' if key is animation.WORK_AREA else 'key'} at {offset:#x}"

    title = f"Keys at {section:#x} ({len(rows):,})"
    return Node(title, Kind.KEY, runs=runs, run_kind=Kind.KEY, row_label=label)
