"""Write a model as binary glTF, or a texture as PNG. What cannot be carried over is listed."""

import argparse
import sys
from pathlib import Path

from inspector.cli.common import (
    add_output,
    add_source_options,
    open_first,
    output_kind,
    warn_of_errors,
    whole_number,
)
from inspector.documents.hmd import HmdDocument
from inspector.errors import InspectorError
from inspector.export.losses import texture_faults
from inspector.export.model import export_model
from inspector.export.texture import texture_png
from inspector.files import write_whole
from inspector.progress import finished
from inspector.text import printable
from inspector.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("textures", nargs="*", type=Path, metavar="TIM", help="more files to load into VRAM")
    parser.add_argument(
        "--image", type=whole_number, default=0, metavar="N", help="which texture of the file"
    )
    parser.add_argument("--palette", type=whole_number, default=0, metavar="N", help="which of its palettes")
    add_source_options(parser)
    add_output(parser, ".glb for a model, .png for a texture")


def run(arguments: argparse.Namespace) -> int:
    kind, workspace = output_kind(arguments.output, ".glb", ".png"), Workspace()
    document = open_first(workspace, arguments.file, arguments)
    others = [workspace.open(path) for path in arguments.textures]
    warn_of_errors(workspace)
    if kind == ".png":
        if arguments.image >= len(document.textures):
            raise InspectorError(
                f"{document.path}: has no image {arguments.image}; it has {len(document.textures)}"
            )
        data = texture_png(document.textures[arguments.image], arguments.palette)
        lost = [f"{each.name}, as only the first file is exported" for each in others]
    elif isinstance(document, HmdDocument):
        data, lost = finished(export_model(document, workspace.loading.vram.cells))
        for fault in texture_faults(document, workspace.findings()):
            print(printable(fault), file=sys.stderr)
        shapes = (each for each in others if each.has_shape and each.real_path != document.real_path)
        lost += [f"the shape of {each.name}, as only the first file is exported" for each in shapes]
    else:
        raise InspectorError(f"{document.path}: is a {document.title}; only an HMD can be written as .glb")
    for what in lost:
        print(printable(f"Not carried over: {what}"), file=sys.stderr)
    write_whole(arguments.output, data, workspace.inputs)
    return 0
