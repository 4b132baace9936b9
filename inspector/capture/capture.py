"""One frame, whatever its source: packets in draw order, and the GPU that is about to draw them."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from formats.layout import Fault, Table
from gpu import gp0
from gpu.ordering_table import draw_order
from gpu.vram import VRAM_HEIGHT, VRAM_WIDTH, Cells, Pixels, Rect, Value, fetch, texture_rgba, to_rgba
from inspector.assets.profiles import Area
from inspector.assets.textures import Upload
from inspector.capture.columns import PLAIN_PACKET, Fate
from inspector.capture.commands import Commands
from inspector.capture.loaded_vram import TRUE_COLOUR, LoadedVram
from inspector.capture.primitives import primitives_of
from inspector.capture.sorting import Sorting
from inspector.capture.start_state import StartState
from inspector.support.arrays import NONE, Indices

if TYPE_CHECKING:
    from gpu import Gpu


class Origin(ABC):
    """The place in a document of a frame's words, for frames that no driver made."""

    first_address = 0  # of the document's bytes, where offsets are shown as addresses

    @abstractmethod
    def span(self, words: range) -> range:
        """Return the bytes from the first of some words of the capture to the last."""

    @abstractmethod
    def upload(self, words: range) -> Upload:
        """Return the upload that these words of the capture make."""

    def packet_at(self, offset: int) -> int | None:
        """Return the packet whose node in the document's tree starts at an offset, or None."""
        return None


class Transfer(NamedTuple):
    """An upload in the course of a frame."""

    command: int
    place: int  # of its packet in draw order
    upload: Upload


@dataclass(frozen=True, eq=False)
class Capture:
    number: int
    packets: Table  # of PACKET if there is a `sorting`, else of PLAIN_PACKET
    words: gp0.Words
    draw_order: Indices
    start: StartState
    screen: Rect  # in VRAM. A pixel counts from its corner
    slot_count: int | None = None  # if there is an ordering table
    sorting: Sorting | None = None
    origin: Origin | None = None
    faults: tuple[Fault, ...] = ()
    areas: tuple[Area, ...] = ()  # its frame buffers, if it knows them
    is_true_colour: bool = False  # the screen has three bytes for each pixel
    muted: frozenset[int] = frozenset()  # packets that are listed, but not sent
    has_command_packets: bool = False  # each packet is one command, in draw order
    emulated_vram: Cells | None = None  # as an emulator had it, to compare the picture with
    as_authored: "Callable[[], Capture] | None" = None  # the same, with its texture undamaged
    _loaded: dict[int, LoadedVram] = field(default_factory=dict, init=False)  # a cache of the last result

    @classmethod
    def of_commands(cls, number: int, commands: Commands, start: StartState, screen: Rect) -> "Capture":
        """Return a frame without an ordering table, in which each command is a packet."""
        packets = np.zeros(len(commands.starts), PLAIN_PACKET)
        packets["slot"], packets["first_word"] = NONE, commands.starts
        packets["length"] = np.diff(commands.starts, append=len(commands.words))
        return cls(
            number, packets, commands.words, np.arange(len(packets)), start, screen, has_command_packets=True
        )

    @classmethod
    def of_sorting(
        cls, number: int, sorting: Sorting, packets: Table, words: gp0.Words, loaded: LoadedVram
    ) -> "Capture":
        """Return a model's frame, from its packets in the order that they were linked."""
        setup = sorting.setup
        start, screen = StartState.of_setup(loaded, setup, sorting.polygons), Rect(0, 0, *setup.screen)
        return cls(
            number, packets, words, draw_order(packets["slot"]), start, screen, setup.slot_count, sorting
        )

    def without(self, muted: Collection[int]) -> "Capture":
        """Return the frame without the packets of some calls or, if it has no calls, some packets."""
        if not muted:
            return self
        if self.sorting is None:
            return replace(self, muted=frozenset(muted))
        polygons = self.sorting.polygons.copy()
        polygons["fate"][np.isin(polygons["call"], list(muted))] = Fate.MUTED
        packets = self.packets[~np.isin(self.packets["call"], list(muted))]
        sorting = replace(self.sorting, polygons=polygons)
        return replace(self, sorting=sorting, packets=packets, draw_order=draw_order(packets["slot"]))

    def with_start(self, start: StartState) -> "Capture":
        """Return the same packets over other VRAM, with what has been worked out and still holds."""
        result = replace(self, start=start)
        vars(result)["whole_stream"] = self.whole_stream
        if start.is_like(self.start):
            vars(result)["final_vram"] = self.final_vram
        return result

    def after_step(self, count: int | None) -> Indices:
        """Return, in draw order, what the first `count` calls linked, or else the first `count` packets."""
        if count is None or self.sorting is None:
            return self.draw_order[:count]
        return self.draw_order[self.packets["call"][self.draw_order] < count]

    @cached_property
    def places(self) -> Indices:
        """For each packet, its place in draw order."""
        places = np.empty_like(self.draw_order)
        places[self.draw_order] = np.arange(len(places))
        return places

    @cached_property
    def packets_per_call(self) -> Indices:
        assert self.sorting
        return np.bincount(self.packets["call"], minlength=len(self.sorting.calls))

    def packets_of(self, polygon: int) -> Indices:
        return np.flatnonzero(self.packets["polygon"] == polygon) if self.sorting else np.zeros(0, np.int64)

    def packet_words(self, packet: int) -> gp0.Words:
        first = self.packets["first_word"][packet]
        return self.words[first : first + self.packets["length"][packet]]

    def bytes_of(self, packet: int) -> range:
        """Return where the document holds a packet; empty if it does not."""
        first, length = int(self.packets["first_word"][packet]), int(self.packets["length"][packet])
        return self.origin.span(range(first, first + length)) if self.origin else range(0)

    def address_of(self, packet: int) -> int | None:
        """Return the offset of a packet's bytes or, in RAM, their address. None if no document holds them."""
        span = self.bytes_of(packet)
        return self.origin.first_address + span.start if self.origin and span else None

    def stream(self, packets: Indices) -> tuple[gp0.Words, Indices]:
        """Return the GP0 words of some packets, and where in them each packet starts."""
        lengths, firsts = self.packets["length"][packets], self.packets["first_word"][packets]
        starts = np.cumsum(lengths) - lengths
        if np.array_equal(firsts, starts):
            words = self.words[: lengths.sum()]
        else:
            sources = np.repeat(firsts - starts, lengths)
            words = self.words[sources + np.arange(len(sources))]
        if self.muted:
            words = np.where(
                np.repeat(np.isin(packets, list(self.muted)), lengths), np.uint32(gp0.NOP), words
            )
        return words, starts

    @cached_property
    def whole_stream(self) -> tuple[gp0.Words, Indices]:
        return self.stream(self.draw_order)

    @cached_property
    def commands(self) -> Commands:
        """The GP0 commands of the whole frame, in draw order."""
        words, starts = self.whole_stream
        return Commands(words, starts if self.has_command_packets and not self.muted else None)

    @cached_property
    def command_packets(self) -> Indices:
        """For each command, the packet that it starts in."""
        ends = np.cumsum(self.packets["length"][self.draw_order])
        return np.asarray(self.draw_order[np.searchsorted(ends, self.commands.starts, side="right")])

    @cached_property
    def primitives(self) -> Table:
        return primitives_of(self.commands, self.start.settings)

    def primitive_of(self, packet: int) -> np.void | None:
        """Return the first polygon or rectangle that a packet draws, or None."""
        rows = np.flatnonzero(self.command_packets[self.primitives["command"]] == packet)
        return self.primitives[rows[0]] if len(rows) else None

    @cached_property
    def transfers(self) -> Sequence[Transfer]:
        if self.origin is None:
            return ()
        commands, transfers = self.commands, []
        ends = np.cumsum(self.packets["length"][self.draw_order])
        for command in np.flatnonzero(commands.families == gp0.UPLOAD).tolist():
            packet, start = self.command_packets[command], int(commands.starts[command])
            place = int(self.places[packet])
            left = int(ends[place]) - start
            first = int(self.packets["first_word"][packet] + self.packets["length"][packet]) - left
            words = range(first, first + min(left, gp0.command_length(commands.words, start)))
            transfers.append(Transfer(command, place, self.origin.upload(words)))
        return transfers

    def loaded_after(self, packet_count: int) -> LoadedVram:
        """Return VRAM and its owners after the uploads among the first packets, without anything drawn."""
        count = bisect_left(self.transfers, packet_count, key=lambda transfer: transfer.place)
        if count and count not in self._loaded:
            uploads = (*self.start.loaded.uploads, *(each.upload for each in self.transfers[:count]))
            self._loaded.clear()
            self._loaded[count] = LoadedVram(uploads)
        return self._loaded[count] if count else self.start.loaded

    def after(self, packets: Indices) -> "Gpu":
        gpu = self.start.gpu()
        words, _ = self.whole_stream if np.array_equal(packets, self.draw_order) else self.stream(packets)
        gpu.write_gp0(words)
        return gpu

    def draw(self, packets: Indices) -> Cells:
        """Return all of VRAM after these packets."""
        return self.after(packets).vram

    @cached_property
    def final_vram(self) -> Cells:
        return self.draw(self.draw_order)

    def has_pixel(self, x: int, y: int) -> bool:
        return 0 <= x < self.screen.w and 0 <= y < self.screen.h

    def cell_of(self, x: int, y: int) -> tuple[int, int]:
        """Return the cell of a pixel; at 24 bits, the one with its red."""
        column = x * 3 // 2 if self.is_true_colour else x
        return (self.screen.x + column) % VRAM_WIDTH, (self.screen.y + y) % VRAM_HEIGHT

    @property
    def screen_cells(self) -> Rect:
        return self.screen._replace(w=self.screen.w * 3 // 2) if self.is_true_colour else self.screen

    def on_screen(self, vram: NDArray[Value]) -> NDArray[Value]:
        """Return for each pixel its cell, or whatever else the array holds for that cell."""
        x, y, w, h = self.screen_cells
        is_inside = x + w <= VRAM_WIDTH and y + h <= VRAM_HEIGHT
        cells = vram[self.screen_cells.slices] if is_inside else fetch(vram, self.screen_cells)
        return cells[:, np.arange(self.screen.w) * 3 // 2] if self.is_true_colour else cells

    def rgba(self, vram: Cells) -> Pixels:
        if self.is_true_colour:
            return texture_rgba(fetch(vram, self.screen_cells), TRUE_COLOUR, None)
        return to_rgba(self.on_screen(vram))
