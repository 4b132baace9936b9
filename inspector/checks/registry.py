"""The checks that run on whatever is loaded. A file's own faults come from its document."""

from collections.abc import Callable, Iterable

from inspector.checks.dumps import dump_findings
from inspector.checks.engine import engine_findings
from inspector.checks.layout import layout_findings
from inspector.checks.resident import Resident
from inspector.checks.sampling import sampling_findings
from inspector.findings import Finding

CHECKS: tuple[Callable[[Resident], Iterable[Finding]], ...] = (
    layout_findings,
    dump_findings,
    engine_findings,
    sampling_findings,
)
