"""Export a scan's hits into a folder: a .glb for each model, and a .png for each texture."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from gpu.vram import CELL_BITS
from inspector.analysis.vram.sampling import texture_faults
from inspector.assets.document import Document, feature
from inspector.assets.profiles import UNKNOWN_PROFILE
from inspector.assets.textures import textures_of
from inspector.capture.model import Model
from inspector.export.model import Exported, export_model
from inspector.export.palettes import palettes_for
from inspector.export.texture import cells_png, stored_cells, texture_png
from inspector.session.discs.bundle import Bundle, read_bundle
from inspector.sources.disc.container import Container, open_container
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.extraction import make_folder, write_new
from inspector.sources.disc.hits import Hit, Kind
from inspector.support.errors import InspectorError
from inspector.support.text import counted

_NO_MODEL = (
    "it is not certain which model it moves, or after which animation. "
    "Open it after its model, or name both to `export`"
)


class Outcome(NamedTuple):
    """What became of one hit."""

    hit: Hit
    file: str | None = None  # the one in the folder that holds it
    is_new: bool = False  # the file was made for this hit, and not for a copy of it or for its model
    lost: Sequence[str] = ()
    error: str | None = None

    @property
    def remarks(self) -> list[str]:
        if self.error:
            return [f"{self.hit.file_name}: not exported: {self.error}"]
        return [f"{self.file or self.hit.file_name}: not carried over: {what}" for what in self.lost]


class Tally:
    """The counts of an export's outcomes."""

    def __init__(self) -> None:
        self._written = dict.fromkeys(Kind, 0)
        self._copies = self.failures = 0

    def add(self, outcome: Outcome) -> None:
        self.failures += outcome.error is not None
        if outcome.is_new or (outcome.file and outcome.hit.kind is Kind.ANIMATION):
            self._written[outcome.hit.kind] += 1
        elif outcome.file:
            self._copies += 1

    def summary(self, folder: Path) -> str:
        kinds = ", ".join(counted(count, kind.value) for kind, count in self._written.items() if count)
        copies = f" {counted(self._copies, 'identical copy', 'identical copies')} needed no file."
        failures = f" {counted(self.failures, 'hit')} could not be exported."
        rest = copies * bool(self._copies) + failures * bool(self.failures)
        return f"Exported {kinds or 'nothing'} to {folder}.{rest}"


def export_hits(
    contents: Contents, hits: Sequence[Hit], folder: Path
) -> Generator[Outcome | float | None, None, None]:
    """Yield each hit's outcome, and between them the share done. One that fails does not stop the others."""
    with open_container(contents.path) as container:
        make_folder(container, hits, folder)
        exporter = _Exporter(container, contents, folder)
        shapes = [each for each in hits if each.kind is not Kind.ANIMATION]
        for done, hit in enumerate(shapes):
            work = exporter.export(hit)
            try:
                while True:
                    next(work)
                    yield done / len(shapes)
            except StopIteration as stop:
                yield stop.value
            except InspectorError as error:
                yield Outcome(hit, error=str(error))
        yield from (exporter.outcome_of_animation(each) for each in hits if each.kind is Kind.ANIMATION)


class _Exporter:
    def __init__(self, container: Container, contents: Contents, folder: Path) -> None:
        self._container, self._contents, self._folder = container, contents, folder
        self._files: dict[tuple[object, ...], str] = {}  # by what went into each
        self._holders: dict[Hit, str] = {}  # the file that plays each animation

    def export(self, hit: Hit) -> Generator[object, None, Outcome]:
        """Write a model or a texture. A model's copy gets its own file only if its textures differ."""
        yield None
        original = self._contents.original
        bundle = yield from read_bundle(self._container, self._contents, hit)
        animations = [original(each) for each in self._contents.animations_of(hit)]
        key = (original(hit), *animations, frozenset(hash(each.data) for each in bundle.textures))
        if key in self._files:
            return Outcome(hit, self._files[key])
        if model := feature(Model, bundle.document):
            suffix, (data, lost) = ".glb", (yield from _model(model, bundle))
        else:
            suffix, (data, lost) = ".png", _texture(bundle.document)
        target = (self._folder / hit.file_name).with_suffix(suffix)
        write_new(target, data)
        self._files[key] = target.name
        self._holders.update(dict.fromkeys(animations, target.name))
        return Outcome(hit, target.name, True, lost)

    def outcome_of_animation(self, hit: Hit) -> Outcome:
        if file := self._holders.get(self._contents.original(hit)):
            return Outcome(hit, file)
        is_owned = self._contents.model_of(hit) is not None
        return Outcome(
            hit, lost=[f"the animation, as {'its model was not exported' if is_owned else _NO_MODEL}"]
        )


def _model(model: Model, bundle: Bundle) -> Generator[float, None, Exported]:
    data, lost = yield from export_model(model, bundle.inputs)
    faults = texture_faults(model, bundle.loading.findings(UNKNOWN_PROFILE))
    return Exported(data, [*lost, *(f"some texels, as {each}" for each in faults)])


def _texture(document: Document) -> Exported:
    """Return a texture in its first palette. One that is only palettes gives a picture of their colours."""
    if not (textures := textures_of(document)):
        raise InspectorError(f"{document.name} holds no readable image")
    texture, palettes = textures[0], palettes_for(textures[0], ())
    if texture.clut and not stored_cells(texture).size:
        return Exported(cells_png(texture.name, texture.clut.cells, CELL_BITS, None), [])
    lost = []
    if palettes[1:]:
        lost.append(f"{counted(len(palettes) - 1, 'more palette')}, which `export --palette` can choose")
    if texture.is_indexed and not palettes:
        lost.append("its colours, as it has no palette: its indices are greys")
    if textures[1:]:
        lost.append(f"{counted(len(textures) - 1, 'more image')}, which `export --image` can choose")
    return Exported(texture_png(texture, palettes[0].colours if palettes else None), lost)
