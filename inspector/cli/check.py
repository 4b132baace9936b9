"""Report faults. TIMs and HMDs named together share one VRAM; each scene is checked by itself."""

import argparse
from pathlib import Path

from inspector.cli.common import add_json_flag, finding_line, print_json
from inspector.documents.scene import SceneDocument
from inspector.findings import Finding
from inspector.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    together = Workspace()
    findings: list[Finding] = []
    for path in arguments.paths:
        document = together.open(path)
        if isinstance(document, SceneDocument):
            together.close(document)
            findings += Workspace([path]).findings()
    findings += together.findings()
    if arguments.json:
        print_json({"findings": [finding.as_json() for finding in findings]})
    else:
        for finding in findings:
            print(finding_line(finding))
    return int(any(finding.severity == "error" for finding in findings))
