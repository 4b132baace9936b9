"""Print each recorded frame's driver calls, ordering table and uploads as JSON."""

import argparse
import json

from inspector.cli.common import add_model, open_model


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)


def run(arguments: argparse.Namespace) -> int:
    workspace, model = open_model(arguments.model)
    from inspector.libhmd.sorter import Sorter
    from inspector.trace import trace_frames

    print(
        '{"frames": [', end=""
    )  # a frame at a time, so that a long trace needs no more memory than a short one
    for index, frame in enumerate(trace_frames(Sorter(model.hmd, workspace.setup))):
        print("," if index else "", json.dumps(frame), sep="\n", end="")
    print("\n]}")
    return 0
