"""Why a pixel has its colour. Every number comes from the rasteriser; this only puts them into words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gpu import gp0
from gpu.descriptions import command_name
from gpu.vram import BLEND_MODES, STP_BIT, page_number
from inspector.explain.depth import why_in_front
from inspector.libhmd.capture import NONE, Capture, Indices
from inspector.text import Section, counted, printable
from inspector.vram.loaded import LoadedVram

if TYPE_CHECKING:  # these import numba, which a window with only textures must not
    from gpu.observe import PixelEvent, Texel
    from inspector.playing.drawing import Drawing

Point = tuple[int, int]

_MASKED = "→ nothing is written: the pixel has bit 15 set, and the mask check is on."
_BLEND_SUMS = ("({0} + {1}) / 2", "{0} + {1}", "{0} - {1}", "{0} + {1} / 4")  # of the back and the front


class Origin(NamedTuple):
    slot: int
    call: int
    block: int
    offset: int  # of the primitive
    polygon_offset: int | None


class Touch(NamedTuple):
    command: int  # the first word of the one that drew
    event: "PixelEvent"


@dataclass(frozen=True)
class Entry:
    """All that one packet did to the pixel. A folded quad, or several commands, can touch it again."""

    packet: int
    place: int  # in the finished frame's draw order, as the steps count
    touches: tuple[Touch, ...]
    is_pending: bool = False  # not drawn at this step; its colours are the finished frame's

    @property
    def decisive(self) -> Touch:
        return next((each for each in reversed(self.touches) if each.event.is_written), self.touches[-1])

    @property
    def before(self) -> int:
        return self.touches[0].event.before

    @property
    def after(self) -> int:
        return self.touches[-1].event.after

    @property
    def has_written(self) -> bool:
        return not self.is_pending and self.decisive.event.is_written

    @property
    def is_opaque(self) -> bool:
        return any(event.is_written and event.blend_mode is None for _, event in self.touches)

    @property
    def name(self) -> str:
        return command_name(self.decisive.command)


class History:
    """A pixel of the screen after the packets in `drawn`. With `looks_ahead`, the others are pending."""

    def __init__(
        self, frame: "Drawing", loaded: LoadedVram, drawn: Indices, pixel: Point, looks_ahead: bool = False
    ) -> None:
        self.frame, self.loaded, self.pixel = frame, loaded, pixel
        self.capture = frame.packets if isinstance(frame.packets, Capture) else None  # a GPU dump has none
        self.start_name = "Clear" if self.capture else "Start"
        self.entries = _entries(frame, drawn, pixel)
        if looks_ahead and len(drawn) < len(frame.packets.draw_order):
            done = {entry.packet for entry in self.entries}
            finished = _entries(frame, frame.packets.draw_order, pixel)
            self.entries += [replace(each, is_pending=True) for each in finished if each.packet not in done]
            self.entries.sort(key=lambda entry: entry.place)
        self.start = (
            self.entries[0].before if self.entries else int(frame.start().vram[frame.cell_of(*pixel)[::-1]])
        )
        self._writers = [entry for entry in self.entries if entry.has_written]
        self.shown = self._writers[-1] if self._writers else None
        self.colour = self.shown.after if self.shown else self.start

    @cached_property
    def _last_opaque(self) -> Entry | None:
        return next((entry for entry in reversed(self._writers) if entry.is_opaque), None)

    @cached_property
    def _behind(self) -> dict[int, Entry]:
        return {front.packet: back for back, front in pairwise(self._writers)}

    def verdict(self, entry: Entry | None) -> str:
        """A word or two on what is left of an entry. None stands for the clear, here and in `sections`."""
        if entry and not entry.has_written:
            return "not yet" if entry.is_pending else entry.decisive.event.outcome.value
        if entry is self.shown:
            return "shows"
        is_hidden = self._last_opaque and (entry is None or entry.place < self._last_opaque.place)
        return "covered" if is_hidden else "blended in"

    def origin(self, entry: Entry) -> Origin:
        capture = self.capture
        assert capture
        slot, call, polygon = (
            int(capture.packets[name][entry.packet]) for name in ("slot", "call", "polygon")
        )
        block, primitive = capture.hmd.calls[call]
        polygon_offset = None if polygon == NONE else int(capture.polygons["offset"][polygon])
        return Origin(slot, call, block, primitive.offset, polygon_offset)

    def summary(self) -> str:
        count = counted(sum(not entry.is_pending for entry in self.entries), "packet")
        source = f"packet {self.shown.place}" if self.shown else f"the {self.start_name.lower()}"
        return f"Pixel {self.pixel} is {colour_text(self.colour)}, from {source}. {count} covered it."

    def sections(self, entry: Entry | None) -> Iterator[Section]:
        if entry is None:
            lines = [f"The screen starts as {colour_text(self.start)}."]
            yield f"{self.start_name}: {self.verdict(None)}", lines
            return
        lines = ["This is what it does in the finished frame:"] if entry.is_pending else []
        for number, touch in enumerate(entry.touches, 1):
            if len(entry.touches) > 1:
                lines.append(f"Pass {number} of {len(entry.touches)}, {command_name(touch.command)}:")
            if touch.event.texel:
                lines += _texel_lines(touch.event.texel, self._whose)
            lines += _colour_lines(touch)
        lines.append(f"Before {colour_text(entry.before)}, after {colour_text(entry.after)}")
        yield f"Packet {entry.place}, {entry.name}: {self.verdict(entry)}", lines
        if self.capture is None:
            return
        lines = []
        if back := self._behind.get(entry.packet):
            names = f"packet {entry.place}", f"packet {back.place}"
            lines.append(why_in_front(self.capture, entry.packet, back.packet, names))
        yield _origin_text(self.origin(entry)), lines

    def _whose(self, cell: Point) -> str:
        owner = self.loaded.owner(*cell)
        label = printable(owner.label) if owner else None
        if self.capture is None:
            return f"in page {page_number(*cell)}"
        if self.frame.screen.contains(*cell):
            return "in the screen, which the frame overwrites" + (f"; {label} was there" if label else "")
        return f"from {label}" if label else "which nothing loaded"

    def to_json(self) -> dict[str, Any]:
        return {"colour": self.colour, "history": [self._entry_json(entry) for entry in self.entries]}

    def _entry_json(self, entry: Entry) -> dict[str, Any]:
        event = entry.decisive.event
        return self.origin(entry)._asdict() | {
            "before": entry.before,
            "after": entry.after,
            "outcome": event.outcome.value,
            "shade": None if event.raw else event.shade,
            "dither": event.dither,
            "blend": event.blend_mode,
            "texel": event.texel and self._texel_json(event.texel),
        }

    def _texel_json(self, texel: "Texel") -> dict[str, Any]:
        return {
            "u": texel.u,
            "v": texel.v,
            "index": texel.index,
            "colour": texel.colour,
            "cell": self._cell_json(texel.cell),
            "clut_cell": texel.clut_cell and self._cell_json(texel.clut_cell),
        }

    def _cell_json(self, cell: Point) -> dict[str, Any]:
        owner = self.loaded.owner(*cell)
        asset = owner.texture.asset if owner else None
        return {"x": cell[0], "y": cell[1], "asset": asset, "in_screen": self.frame.screen.contains(*cell)}


def _entries(frame: "Drawing", packets: Indices, pixel: Point) -> list[Entry]:
    capture = frame.packets
    visits = list(frame.history(packets, *pixel))
    places = np.empty_like(capture.draw_order)
    places[capture.draw_order] = np.arange(len(places))
    return [
        Entry(packet, int(places[packet]), tuple(Touch(command, event) for _, command, event in own))
        for packet, own in groupby(visits, key=lambda visit: visit.packet)
    ]


def _origin_text(origin: Origin) -> str:
    text = f"Slot {origin.slot}, call {origin.call}, block {origin.block}, primitive at {origin.offset:#x}"
    return text if origin.polygon_offset is None else f"{text}, polygon at {origin.polygon_offset:#x}"


def colour_text(colour: int) -> str:
    return f"{colour:#06x} {_channels(colour)}"


def _channels(colour: int) -> Sequence[int]:
    return colour & 31, colour >> 5 & 31, colour >> 10 & 31


def _texel_lines(texel: "Texel", whose: Callable[[Point], str]) -> Iterator[str]:
    yield f"Texel ({texel.u}, {texel.v}), {texel.depth}-bit: cell {texel.cell}, {whose(texel.cell)}"
    if texel.clut_cell:
        yield f"→ palette index {texel.index}: cell {texel.clut_cell}, {whose(texel.clut_cell)}"
    yield f"→ colour {colour_text(texel.colour)}"


def _colour_lines(touch: Touch) -> Iterator[str]:
    """From the texel, or else the shade, to what was written."""
    event, texel = touch.event, touch.event.texel
    if texel and texel.colour == 0:
        yield "→ nothing is written: the GPU skips a texel of 0x0000. Solid black is 0x8000."
        if event.outcome.value == "masked":
            yield _MASKED
        return
    dither = "no dither" if event.dither is None else f"dither {event.dither:+d}"
    if event.shade is None:
        yield f"Unshaded: {colour_text(event.front)}"
    elif texel is None:
        yield f"Shade {event.shade} of 255"
        yield f"→ {dither}, cut to 5 bits: {_channels(event.front)}"
    elif event.raw:
        yield "→ raw: no shade and no dither"
    else:
        yield f"→ times shade {event.shade} / 128, {dither}: {_channels(event.front)}"
    if not event.is_written:
        yield _MASKED
        return
    if event.blend_mode is not None:
        total = _BLEND_SUMS[event.blend_mode].format(_channels(event.before), _channels(event.front))
        yield f"→ blend, {BLEND_MODES[event.blend_mode]}: {total} gives {_channels(event.after)}"
    elif texel and touch.command >> gp0.OPCODE_SHIFT & gp0.SEMI_TRANSPARENT:
        yield "→ no blend: only texels with bit 15 are semi-transparent"
    if event.after & STP_BIT and event.shade is not None:
        yield f"→ bit 15 is set by the {'texel' if texel and texel.colour & STP_BIT else 'mask setting'}"
