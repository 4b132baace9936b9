"""Write the picture that the console would draw, at the screen's own size."""

import argparse
from pathlib import Path

from inspector.cli.common import add_model, add_output, open_model, output_kind, whole_number
from inspector.files import write_whole
from inspector.pictures import png_bytes, screen_image


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("textures", nargs="*", type=Path, metavar="TIM", help="more files to load into VRAM")
    parser.add_argument("--frame", type=whole_number, default=0, metavar="N", help="counted from 0")
    parser.add_argument(
        "--step", type=whole_number, metavar="N", help="draw only what the first N calls linked"
    )
    add_output(parser, "a .png")


def run(arguments: argparse.Namespace) -> int:
    output_kind(arguments.output, ".png")
    workspace, model = open_model(arguments.model, *arguments.textures)
    from inspector.frame import Frame
    from inspector.libhmd.sorter import Sorter

    sorter = Sorter(model.hmd, workspace.setup)
    for _ in range(arguments.frame + 1):
        capture = sorter.sort()
    frame = Frame(capture, workspace.loading.vram.cells)
    packets = capture.draw_order if arguments.step is None else capture.linked_by(arguments.step)
    write_whole(
        arguments.output, png_bytes(screen_image(frame.draw(packets)[frame.screen.slices])), workspace.inputs
    )
    return 0
