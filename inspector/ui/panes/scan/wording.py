"""How the panes name a hit."""

from collections.abc import Sequence

from inspector.sources.disc.hits import Hit
from inspector.support.text import printable


def title(hit: Hit) -> str:
    """Return the name of the hit's file. Where that is an archive, the offset tells its hits apart."""
    name = printable((hit.name or "").rpartition("/")[2])
    return name if name.lower().endswith(f".{hit.format}") else f"{name} {hit.offset:#x}".lstrip()


def caption(hit: Hit, words: str) -> str:
    return ", ".join(filter(None, (hit.format.upper(), words)))


def places(copies: Sequence[Hit], most: int) -> list[str]:
    lines = [f"{each.offset:#010x}  {printable(each.name or '')}".rstrip() for each in copies[:most]]
    return lines + [f"and {len(copies) - most:,} more"] * (len(copies) > most)
