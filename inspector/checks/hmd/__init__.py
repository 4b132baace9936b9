"""What libhmd would make of a model, told without a view and without running its drivers."""

from collections.abc import Iterator

from formats.layout import Fault
from inspector.checks.hmd.crashes import crash_faults
from inspector.checks.hmd.equipment import equipment_faults
from inspector.checks.hmd.mime import mime_faults
from inspector.checks.hmd.polygon_bugs import polygon_bugs
from inspector.checks.hmd.references import reference_faults
from inspector.checks.hmd.report import bug_notes
from inspector.checks.hmd.state_bugs import overwritten_rotations
from inspector.checks.hmd.surface_bugs import envmap_bugs, ground_bugs
from inspector.checks.hmd.tracks import Rehearsal
from inspector.checks.hmd.trial_memory import within_limit
from inspector.libhmd.rest_pose import RestPose


def library_faults(pose: RestPose) -> Iterator[Fault]:
    hmd = pose.hmd
    rehearsal = Rehearsal(hmd)
    yield from reference_faults(pose)
    yield from crash_faults(hmd)
    yield from within_limit("animation", rehearsal.faults())
    yield from within_limit("MIMe", mime_faults(hmd, rehearsal.turned))
    yield from within_limit("cameras and lights", equipment_faults(hmd))
    yield from bug_notes(
        [*polygon_bugs(pose), *overwritten_rotations(hmd), *ground_bugs(pose), *envmap_bugs(pose)]
    )
