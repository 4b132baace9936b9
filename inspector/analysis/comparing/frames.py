"""What differs between two frames: their packets, the textures under equal packets, and their pixels."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gpu import gp0
from gpu.descriptions import describe
from gpu.vram import Rect
from inspector.analysis.comparing.differences import Difference, PicturePair
from inspector.analysis.comparing.packets import Stream, packet_changes
from inspector.analysis.comparing.regions import bounds, common_part, regions, stp_remark, unequal
from inspector.analysis.comparing.sampled_textures import changed_texels
from inspector.analysis.comparing.vram import vram_differences
from inspector.capture.capture import Capture
from inspector.support.text import counted


class FramePair:
    def __init__(self, a: Capture, b: Capture, assets: tuple[str, ...]) -> None:
        self._a, self._b, self._assets = a, b, assets

    def differences(self) -> Iterator[Difference]:
        """Yield them lazily, the cheapest to find first."""
        streams = Stream(self._a), Stream(self._b)
        for message, rect, area in packet_changes(*streams):
            yield self._difference(message, rect, area)
        yield from map(self._difference, self._screen_changes())
        if texels := changed_texels(*streams):
            subject = "Textures under equal packets"
            yield from vram_differences(texels.a, texels.b, self._assets, subject, texels.differs)
        if pixels := [*self._pixel_differences()]:
            yield from map(self._difference, _inherited_changes(*streams))
            yield from pixels

    def pictures(self) -> PicturePair:
        return self._drawn[0]

    @cached_property
    def _drawn(self) -> tuple[PicturePair, str]:
        """The two pictures, and a remark if they differ only in STP bits."""
        a, b = self._a, self._b
        old, new = a.final_vram, b.final_vram
        pictures, how = (a.rgba(old), b.rgba(new)), ""
        if a.is_true_colour or b.is_true_colour:
            differs = unequal(*pictures)
        else:
            cells = a.on_screen(old), b.on_screen(new)
            differs, how = unequal(*cells), stp_remark(*common_part(*cells))
        title = f"Frame {a.number}" if a.number == b.number else f"Frames {a.number} and {b.number}"
        return PicturePair(title, *pictures, differs), how

    def _difference(self, message: str, rect: Rect | None = None, area: Rect | None = None) -> Difference:
        return Difference(message, self._assets, rect, self.pictures, area)

    def _screen_changes(self) -> Iterator[str]:
        was, now = (
            f"{each.screen.w} x {each.screen.h}{' at 24 bits' * each.is_true_colour}"
            for each in (self._a, self._b)
        )
        if was != now:
            yield f"The picture's size changed from {was} to {now}"
        before = {area.name: area.rect for area in self._a.areas}
        for area in self._b.areas:
            if before.get(area.name, area.rect) != area.rect:
                yield f"The {area.name} changed from {before[area.name]} to {area.rect}"

    def _pixel_differences(self) -> Iterator[Difference]:
        pictures, how = self._drawn
        height, width, _ = common_part(pictures.a, pictures.b)[0].shape
        differs = pictures.differs[:height, :width]
        if not differs.any():
            return
        whole, parts = bounds(differs), regions(differs)
        message = f"{differs.sum():,} of {counted(differs.size, 'pixel')} changed{how}, within {whole}"
        yield self._difference(message, self._cells_of(whole), whole)
        for area, size, count in parts if len(parts) > 1 else ():
            where = f"within {area}" if count == 1 else f"in {count:,} more regions within {area}"
            yield self._difference(f"Of those pixels, {size:,} {where}", self._cells_of(area), area)

    def _cells_of(self, area: Rect) -> Rect:
        width = area.w * 3 // 2 + 1 if self._b.is_true_colour else area.w
        return Rect(*self._b.cell_of(area.x, area.y), width, area.h)


def _inherited_changes(a: Stream, b: Stream) -> Iterator[str]:
    """Yield the starting settings that differ, of those that neither frame sets before it draws."""
    if not (a.drawing and b.drawing):
        return
    early = np.concatenate(
        [each.capture.commands.opcodes[: each.numbers[each.drawing[0]]] for each in (a, b)]
    )
    settings = zip(*(describe(each.capture.start.settings.words) for each in (a, b)), strict=True)
    for opcode, (was, now) in enumerate(settings, gp0.DRAW_MODE):
        if was != now and opcode not in early:
            yield f"The GPU starts with another setting: [{was}] became [{now}]"
