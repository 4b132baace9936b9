"""A hit, with the other hits that it needs to look right."""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property

from inspector.analysis.vram.texture_choice import lacks_textures
from inspector.assets.document import Document, feature
from inspector.assets.setup import Setup
from inspector.assets.textures import HasWholeVram
from inspector.capture.model import Model
from inspector.capture.source import FrameInputs
from inspector.session.loading import Loading
from inspector.session.nearby_textures import textures_for
from inspector.session.reading_inside import read_hit
from inspector.session.setups import by_name
from inspector.sources.disc.container import Container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.hits import Hit
from inspector.sources.registry import read_document
from inspector.support.files import read_file


@dataclass(frozen=True, eq=False)
class Bundle:
    document: Document
    textures: list[Document] = field(default_factory=list)  # a model's, which it samples
    animations: list[Document] = field(default_factory=list)  # a model's, in the order to play them

    @property
    def documents(self) -> list[Document]:
        """All of them, in the order to open them. A save state comes first, or it would be the one shown."""
        everything = [self.document, *self.textures, *self.animations]
        return sorted(everything, key=lambda each: not feature(HasWholeVram, each))

    @cached_property
    def loading(self) -> Loading:
        return Loading(self.documents)

    @property
    def lacks_textures(self) -> bool:
        model = feature(Model, self.document)
        return model is not None and lacks_textures(model.pose(), self.loading.vram)

    @property
    def inputs(self) -> FrameInputs:
        files = by_name(self.animations)
        return FrameInputs(self.loading.vram, Setup(tod=tuple(files)), files=files)


def read_bundle(container: Container, contents: Contents, hit: Hit) -> Generator[None, None, Bundle]:
    document = read_hit(container, hit)
    if (model := feature(Model, document)) is None:
        return Bundle(document)
    if container.is_state:  # most programs free a TIM once it is in VRAM
        textures = [read_document(container.path, read_file(container.path))]
    else:
        textures = yield from textures_for([model], Loading([model]).vram, {contents.path: contents})
    return Bundle(document, textures, [read_hit(container, each) for each in contents.animations_of(hit)])
