"""TOML as people type it, with the line of every key for messages."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from inspector.errors import InspectorError
from inspector.text import printable

_NAME = re.compile(r"""[ \t]*(?:\[\[?[ \t]*(?P<table>[\w-]+)[ \t]*\]|["']?(?P<key>[\w-]+)["']?[ \t]*[=.])""")
_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_STRING_OR_LIST = rf"""{_STRING}|\[(?:{_STRING}|#.*+|[^\]"'#=])*+\]"""

Lines = dict[tuple[str | int, ...], int]


@dataclass(frozen=True)
class Table:
    path: Path
    values: dict[str, Any]
    lines: Lines
    address: tuple[str | int, ...] = ()

    def error(self, key: str, says: str) -> InspectorError:
        nearest = (*self.address, key), (key, 0), self.address, self.address[:1]
        line = next((self.lines[each] for each in nearest if each in self.lines), 1)
        return InspectorError(f"{self.path}: line {line}: {printable(says)}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"{key!r} is not a key here. These are: {', '.join(keys)}")

    def required(self, key: str) -> Any:
        if key not in self.values:
            raise self.error(key, f"this [[{self.address[0]}]] has no {key}")
        return self.values[key]

    def text(self, key: str, default: str | None = None) -> str:
        value = self.values.get(key, default) if default else self.required(key)
        if not isinstance(value, str) or not value.strip():
            raise self.error(key, f"{key} must be some text in quotes")
        return printable(value.strip().replace("\n", " "))

    def choice(self, key: str, choices: Collection[str]) -> str:
        value = self.text(key).lower()
        if value not in choices:
            nearest = ", ".join(get_close_matches(value, choices, n=5, cutoff=0))
            raise self.error(key, f"{value!r} is not a known {key}. The nearest are: {nearest}")
        return value

    def tables(self, key: str) -> list["Table"]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.error(key, f"each {key} must start with a line [[{key}]]")
        return [Table(self.path, _lowered(item), self.lines, (key, n)) for n, item in enumerate(items)]


def read_toml(path: Path, data: bytes, path_keys: Collection[str]) -> Table:
    """In the values of `path_keys` a backslash parts folders, and escapes nothing."""
    text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", "replace"))
    paths = rf"(?i)\b(?:{'|'.join(path_keys)})[ \t]*=[ \t]*(?:{_STRING_OR_LIST})"
    rows = re.sub(paths, lambda match: re.sub(r"\\+", "/", match[0]), text).split("\n")
    lines: Lines = {}
    seen: Counter[str] = Counter()
    table: tuple[str | int, ...] = ()
    for number, row in enumerate(rows, 1):
        if name := _NAME.match(row):
            rows[number - 1] = name[0].lower() + row[name.end() :]
            if header := (name["table"] or "").lower():
                table = header, seen[header]
                seen[header] += 1
            lines.setdefault(table if header else (*table, name["key"].lower()), number)
    try:
        return Table(path, _lowered(tomllib.loads("\n".join(rows))), lines)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        raise InspectorError(f"{path}: line {line}: not valid TOML in UTF-8: {cause}") from None


def _lowered(values: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items()}
