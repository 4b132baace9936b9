"""Write a scene with its textures placed without faults. Those that are well placed stay if they can."""

import argparse
import sys
from pathlib import Path

from inspector.cli.common import add_output, finding_line
from inspector.documents.scene import ManifestDocument, SceneDocument
from inspector.errors import InspectorError
from inspector.files import write_whole
from inspector.loading import Loading
from inspector.madnight.resolver import Resolver
from inspector.progress import finished
from inspector.repair.moves import Moves
from inspector.repair.packed_scene import packed_entries
from inspector.repair.packing import pack
from inspector.repair.saving import MANIFEST_SUFFIX, scene_bytes
from inspector.text import counted, printable
from inspector.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", type=Path, metavar="SCENE", help="a manifest or a SCENEBIN")
    add_output(parser, ".txt for a manifest; any other name is a SCENEBIN")


def run(arguments: argparse.Namespace) -> int:
    workspace, output = Workspace(), arguments.output
    scene = workspace.open(arguments.scene)
    if not isinstance(scene, SceneDocument):
        raise InspectorError(f"{arguments.scene}: is a {scene.title}; this command needs a scene")
    if scene.scene is None:
        raise InspectorError(f"{scene.path}: {scene.faults[0].message}")
    loaded = workspace.loading.scenes[scene]
    moves = _moves(workspace, scene)
    entries = packed_entries(scene, loaded, moves)
    data = scene_bytes(scene, entries, output.suffix)

    before, after = (Resolver(path, workspace.asset_root) for path in (scene.path, output))
    files = {entry.name: path for entry in entries if entry and (path := before.find(entry.name))}
    write_whole(output, data, [*workspace.inputs, *loaded.consulted, *files.values()])

    _say_what_moved(workspace, moves)
    if None in entries:
        _say(
            f"{output}: lists the entries of the nested scenes itself, so that it is the only file to change"
        )
    if lost := [name for name, path in files.items() if not path.samefile(after.find(name) or output)]:
        _say(
            f"{output}: warning: from there, {counted(len(lost), 'name')} will not lead to the same file, "
            f"such as {lost[0]}. Put it beside {scene.path}"
        )
    kind = ManifestDocument if output.suffix.lower() == MANIFEST_SUFFIX else SceneDocument
    result = kind(scene.path.with_name(output.name) if lost else output, data)
    for finding in Loading([result], workspace.asset_root).findings(workspace.profile()):
        print(finding_line(finding), file=sys.stderr)
    return 0


def _moves(workspace: Workspace, scene: SceneDocument) -> Moves:
    work = pack(workspace.loading.vram.uploads, workspace.profile())
    try:
        return finished(work)
    except InspectorError as error:
        raise InspectorError(f"{scene.path}: {error}") from None


def _say_what_moved(workspace: Workspace, moves: Moves) -> None:
    for upload in workspace.loading.vram.uploads:
        if upload.key in moves:
            _say(f"moved {upload.label} from {upload.rect[:2]} to {moves[upload.key]}")
    if not moves:
        _say("nothing had to move")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
