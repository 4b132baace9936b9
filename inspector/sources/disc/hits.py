"""An asset that a scan has found."""

import re
from enum import Enum
from typing import NamedTuple

MAX_HITS = 100_000
_LONGEST_STEM = 64


class Kind(Enum):
    MODEL = "model"
    TEXTURE = "texture"
    ANIMATION = "animation"


_KINDS = {"tim": Kind.TEXTURE, "tod": Kind.ANIMATION}


class Hit(NamedTuple):
    format: str
    offset: int
    size: int
    name: str | None  # of the file on the disc that it lies in

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.format, Kind.MODEL)

    @property
    def folder(self) -> str:
        return (self.name or "").rpartition("/")[0]

    @property
    def stem(self) -> str:
        """The name of its file, without the folder and the extension."""
        return (self.name or "").rpartition("/")[2].rsplit(".", 1)[0]

    @property
    def file_name(self) -> str:
        """A unique, safe file name for the hit: never a folder or a device, whatever the disc says."""
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", self.stem)
        return f"{stem[:_LONGEST_STEM].strip('_') or self.format}-{self.offset:08x}.{self.format}"
