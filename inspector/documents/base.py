"""An open file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from formats.layout import Fault
from inspector.findings import Finding
from inspector.structure.tree import Node, Structure
from inspector.text import printable
from inspector.vram.textures import Place, Texture


class Document(ABC):
    """Its constructor raises FormatError if nothing at all can be shown of the bytes."""

    format: ClassVar[str]
    title: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]]

    def __init__(self, path: Path, data: bytes, asset: str | None = None) -> None:
        self.path, self.data = path, data
        self.asset = asset or path.as_posix()
        self.name = printable(Path(self.asset).name)
        self.load_address: int | None = None
        self.faults: tuple[Fault, ...] = ()

    @staticmethod
    @abstractmethod
    def recognises(data: bytes) -> bool: ...

    @abstractmethod
    def summary(self, loaded: Sequence[Texture]) -> dict[str, Any]:
        """The keys of `dump --json`, given the textures that opening it loaded."""

    @abstractmethod
    def fill_tree(self, root: Node) -> None: ...

    @property
    def textures(self) -> Sequence[Texture]:
        """What it uploads by itself."""
        return ()

    @cached_property
    def real_path(self) -> Path:
        return self.path.resolve()

    @cached_property
    def structure(self) -> Structure:
        facts = {"path": printable(str(self.path)), "format": self.title, "size": f"{len(self.data):,} bytes"}
        root = Node(self.name, facts=facts)
        self.fill_tree(root)
        return Structure(root)

    @cached_property
    def findings(self) -> Sequence[Finding]:
        return [self.finding(fault) for fault in self.faults]

    def finding(self, fault: Fault, polygons: tuple[int, ...] = ()) -> Finding:
        message = f"{self.name} {fault.message}"
        return Finding(fault.code, message, (self.asset,), Place(self, fault.offset), polygons=polygons)
