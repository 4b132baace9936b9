"""Compare the VRAM that an emulator had with what a scene should have put there."""

from collections.abc import Iterator

import numpy as np

from gpu.vram import STP_BIT, Rect, fetch
from inspector.checks.resident import Resident
from inspector.findings import Finding
from inspector.vram.loaded import LoadedVram


def dump_findings(resident: Resident) -> Iterator[Finding]:
    uploads = resident.vram.uploads
    dump = next((each for each in reversed(uploads) if each.texture.is_dump), None)
    own = [each for each in uploads if each.texture.entry]
    if dump is None or not own:
        return
    expected = LoadedVram(own)
    changed_bits = expected.cells ^ dump.block.cells
    for index, upload in enumerate(own):
        is_kept = fetch(expected.owners, upload.rect) == index  # the scene's overlaps have their own finding
        differences = fetch(changed_bits, upload.rect) * is_kept
        rows, columns = np.nonzero(differences)
        if len(rows):
            x, y = upload.rect.x + int(columns.min()), upload.rect.y + int(rows.min())
            rect = Rect(x, y, int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1)
            how = ", only in their STP bits" if (differences[rows, columns] == STP_BIT).all() else ""
            cells = f"{len(rows):,} of the {upload.rect.area:,} cells of {upload.label}"
            message = f"{dump.texture.name} differs in {cells}{how}: {rect}"
            assets = upload.texture.asset, dump.texture.asset
            yield Finding("dump-differs", message, assets, upload.place, rect, (upload, dump))
