"""Find every HMD, TMD, TOD, PMD and TIM in a disc image (.cue, .bin, .iso), an archive or a save state."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inspector.cli.options import add_json_flag
from inspector.cli.reporting import print_json
from inspector.session.discs.export import Outcome, Tally, export_hits
from inspector.sources.disc.contents import Contents
from inspector.sources.disc.extraction import extract
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import FORMAT_NAMES, WHY_NOTHING, Remark, scan
from inspector.support.errors import COULD_NOT_RUN
from inspector.support.progress import finished
from inspector.support.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--export",
        type=Path,
        metavar="FOLDER",
        help="write each model as .glb, with the textures near it, and each texture as .png",
    )
    parser.add_argument(
        "--extract", type=Path, metavar="FOLDER", help="write each one's bytes into this folder"
    )
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    hits = []
    for found in scan(arguments.file):
        if isinstance(found, Hit):
            hits.append(found)
            if not arguments.json:
                line = f"{found.format}  {found.offset:#010x}  {found.size:>9,}  {found.name or ''}"
                print(printable(line.rstrip()), flush=True)
        elif isinstance(found, Remark):
            _tell(f"{arguments.file}: {found.text}")
    entries = {hit: hit._asdict() for hit in hits} if arguments.json else {}
    try:
        if not hits:
            _tell(f"{arguments.file}: no {FORMAT_NAMES} was found. {WHY_NOTHING}")
            return 0
        if arguments.extract:
            finished(extract(arguments.file, hits, arguments.extract))
        return _export(arguments.file, hits, arguments.export, entries) if arguments.export else 0
    finally:
        if arguments.json:
            print_json({"found": list(entries.values())})


def _export(path: Path, hits: Sequence[Hit], folder: Path, entries: dict[Hit, dict[str, Any]]) -> int:
    """Export the hits, add each one's outcome to its entry, and return the exit status."""
    contents, tally = Contents(path), Tally()
    finished(contents.fill(hits))
    for outcome in (each for each in export_hits(contents, hits, folder) if isinstance(each, Outcome)):
        tally.add(outcome)
        if entries:
            entries[outcome.hit].update(exported=outcome.file, lost=outcome.lost, error=outcome.error)
        for remark in outcome.remarks:
            _tell(remark)
    _tell(tally.summary(folder))
    return COULD_NOT_RUN if tally.failures else 0


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
