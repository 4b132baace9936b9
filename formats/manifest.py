"""The text form of a Madnight scene: `keyword name [numbers]`, one entry to a line."""

import re
from collections.abc import Iterator

from formats.layout import FormatError, Records, layout, require_at_most
from formats.scenebin import (
    AUTO,
    CURRENT_VERSION,
    MAX_ENTRIES,
    MAX_NAME_LENGTH,
    PAYLOADS,
    TYPE_OF_KEYWORD,
    Entry,
    Placement,
    Scene,
)

MAX_SIZE = 16 << 20
_HIGHEST = {"x": 1023, "y": 511, "clut_x": 1023, "clut_y": 511, "flags": 1}
_SNIFFED_BYTES = 1 << 16
_QUOTED_CHARACTERS = 40
_PLACED_TIM = re.compile(r"\S+\.tim( \d+| auto){4,5}", re.IGNORECASE)


def looks_like_manifest(data: bytes) -> bool:
    """Whether it starts with a keyword or, in case that has a typo, with a TIM's name and place."""
    for _, _, words in _statements(data[:_SNIFFED_BYTES]):
        return words[0].lower() in TYPE_OF_KEYWORD or bool(_PLACED_TIM.fullmatch(" ".join(words[1:])))
    return False


def read_manifest(data: bytes) -> Scene:
    require_at_most(data, MAX_SIZE)
    entries = []
    for number, record, words in _statements(data):
        try:
            entries.append(_read_entry(words, record))
        except FormatError as error:
            raise FormatError(f"line {number}: {error}", record.offset) from None
        if len(entries) > MAX_ENTRIES:
            raise FormatError(f"line {number}: a scene holds at most {MAX_ENTRIES:,} entries")
    return Scene(CURRENT_VERSION, tuple(entries), None)


def _statements(data: bytes) -> Iterator[tuple[int, Records, list[str]]]:
    offset = 0
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        words = line.decode("utf-8-sig", errors="replace").split()
        if words and not words[0].startswith("#"):
            yield number, Records(offset, layout(line=f"S{len(line.rstrip())}")), words
        offset += len(line)


def _read_entry(words: list[str], record: Records) -> Entry:
    keyword = words[0].lower()
    if keyword not in TYPE_OF_KEYWORD:
        known = ", ".join(TYPE_OF_KEYWORD)
        raise FormatError(f"{words[0][:_QUOTED_CHARACTERS]!r} is not a keyword; UTF-8 text may use {known}")
    fields = PAYLOADS.get(keyword, {})
    if len(words) != 2 + len(fields):
        form = " ".join([keyword, "NAME", *fields])
        raise FormatError(f"expected '{form}', found {len(words)} words (comments need a line of their own)")
    name = words[1]
    if not name.isascii() or len(name) > MAX_NAME_LENGTH:
        raise FormatError(f"a name must be at most {MAX_NAME_LENGTH} ASCII characters")
    numbers = [_read_number(field, text) for field, text in zip(fields, words[2:], strict=True)]
    return Entry(keyword, name, Placement(*numbers) if numbers else None, record)


def _read_number(field: str, text: str) -> int:
    may_be_auto = field != "flags"
    try:
        value = AUTO if text.lower() == "auto" else int(text)
    except ValueError:
        value = -1
    if 0 <= value <= _HIGHEST[field] or (may_be_auto and value == AUTO):
        return value
    allowed = f"0 to {_HIGHEST[field]} in decimal, or auto" if may_be_auto else "0 or 1"
    raise FormatError(f"{field} is {text[:_QUOTED_CHARACTERS]!r}; it must be {allowed}")
