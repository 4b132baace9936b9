"""What some documents put into VRAM when they are loaded in order."""

import copy
from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path

from inspector.checks.catalogue import SEVERITIES
from inspector.checks.dumps import dump_findings
from inspector.checks.engine import engine_findings
from inspector.checks.layout import layout_findings
from inspector.checks.sampling import sampling_findings
from inspector.documents.base import Document
from inspector.documents.hmd import HmdDocument
from inspector.documents.scene import SceneDocument
from inspector.findings import Finding
from inspector.madnight.loader import LoadedScene, Pool, load_scene
from inspector.repair.moves import Moves, moved
from inspector.vram.loaded import LoadedVram
from inspector.vram.profiles import Profile
from inspector.vram.textures import Texture


class Loading:
    def __init__(
        self,
        documents: Iterable[Document],
        asset_root: Path | None = None,
        dumps_before: Container[Path] = (),
    ) -> None:
        """The engine's pool is emptied before each scene in `dumps_before`, as by its Dump()."""
        self.documents = tuple(documents)
        self.pool: Pool = {}
        self.scenes: dict[Document, LoadedScene] = {}
        for scene in (each for each in self.documents if isinstance(each, SceneDocument)):
            if scene.real_path in dumps_before:
                self.pool.clear()
            self.scenes[scene] = load_scene(scene, self.pool, asset_root)
        self.textures: list[Texture] = [
            texture for each in self.documents for texture in self.scenes.get(each, each).textures
        ]
        if any(texture.is_dump for texture in self.textures):
            # A dump is how things turned out for a scene, and what lies behind a model.
            self.textures.sort(key=lambda texture: (texture.entry is None, not texture.is_dump))

    def with_moves(self, moves: Moves) -> "Loading":
        """No file is read again."""
        if not moves:
            return self
        result = copy.copy(self)
        result.textures = [moved(texture, moves) for texture in self.textures]
        vars(result).pop("vram", None)
        return result

    @cached_property
    def vram(self) -> LoadedVram:
        models = [each.pose for each in self.documents if isinstance(each, HmdDocument)]
        return LoadedVram([upload for texture in self.textures for upload in texture.uploads], models)

    @cached_property
    def all_documents(self) -> list[Document]:
        """Those that were opened, and those that their scenes read."""
        return [
            *self.documents,
            *(asset for scene in self.scenes.values() for asset in scene.assets.values()),
        ]

    @property
    def slots(self) -> list[Texture]:
        """The textures in the engine's pool at the end, by slot."""
        latest = {texture.asset: texture for texture in self.textures if texture.entry}
        return [latest[name] for name in self.pool]

    def findings(self, profile: Profile) -> list[Finding]:
        findings = [
            *(finding for document in self.documents for finding in document.findings),
            *(finding for scene in self.scenes.values() for finding in scene.findings),
            *(
                finding
                for each in self.all_documents
                if each.examination
                for finding in each.examination.findings
            ),
            *layout_findings([each for each in self.vram.uploads if not each.texture.is_dump], profile),
            *dump_findings(self.vram.uploads),
            *engine_findings(self.vram.uploads),
            *sampling_findings(self.documents, self.vram, profile),
        ]
        return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
