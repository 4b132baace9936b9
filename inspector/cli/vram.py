"""Write VRAM after the files have loaded, in order, from zeros; or after a GPU dump's last command."""

import argparse
from pathlib import Path

from inspector.analysis.vram.annotated import annotated_map
from inspector.assets.document import feature
from inspector.capture.source import HasFrames
from inspector.cli.opening import loads_vram, open_first
from inspector.cli.options import add_output, add_source_options, output_kind
from inspector.cli.reporting import remark, warn_of_errors
from inspector.export.pictures import png_bytes
from inspector.session.outputs import write_output
from inspector.session.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    add_source_options(parser)
    add_output(parser, ".bin for the raw megabyte, .png for the annotated map")


def run(arguments: argparse.Namespace) -> int:
    kind = output_kind(arguments.output, ".bin", ".png")
    open_first(workspace := Workspace(), arguments.files[0], arguments)
    for path in arguments.files[1:]:
        workspace.open(path)
    warn_of_errors(workspace)
    for each in workspace.documents:
        frames = feature(HasFrames, each)
        if not (loads_vram(each) or (frames and frames.brings_vram)):
            remark(f"{each.path}: is a {each.title}, which loads nothing into VRAM")
    vram = workspace.loading.vram
    if (recording := feature(HasFrames, workspace.shown)) and recording.brings_vram:
        source = recording.open_frames(workspace.frame_inputs(recording))
        last = source.capture(source.length - 1)
        vram = last.loaded_after(len(last.packets)).with_cells(last.final_vram)
    if kind == ".bin":
        data = vram.cells.astype("<u2").tobytes()
    else:
        data = png_bytes(annotated_map(vram, workspace.profile(), workspace.findings()))
    write_output(arguments.output, data, workspace.inputs)
    return 0
