"""Examine each unit of a document once, and gather the results for its whole mesh."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from formats.fr3.layouts import NORMAL_LENGTH as BYTE_LENGTH
from formats.layout import Fault
from inspector.libhmd.capture import NONE, Indices
from inspector.normals.causes import Cause
from inspector.normals.diagnosis import Diagnosis, diagnose, measured
from inspector.normals.results import Examination, Measurement
from inspector.normals.topology import Reals, members, normalised, row_numbers
from inspector.shapes.geometry import WHOLE_MESH, Geometry, StoredNormals
from inspector.shapes.mesh import Floats
from inspector.text import counted, printable

if TYPE_CHECKING:
    from inspector.documents.base import Document

_NO_NORMAL = 90  # the error at which a missing normal is ranked
_Case = tuple[int, Cause, Indices]  # a unit's number, a cause, and the triangles that its mask is for


def measure(geometry: Geometry) -> Measurement:
    return _measurement(
        geometry.normals, [measured(unit, geometry.normals) for unit in geometry.normals.units]
    )


def examine(document: "Document", geometry: Geometry) -> Generator[float, None, Examination]:
    stored, diagnoses = geometry.normals, []
    starts = np.cumsum([0, *(len(unit.entries) for unit in stored.units)])
    for unit, start in zip(stored.units, starts, strict=False):
        yield float(start / max(1, starts[-1]))
        diagnoses.append(diagnose(unit, stored))
    measurement = _measurement(stored, [(each.errors, each.references) for each in diagnoses])
    cases: dict[tuple[str, str], list[_Case]] = defaultdict(list)
    for number, diagnosis in enumerate(diagnoses):
        for cause, triangles in diagnosis.causes:
            cases[cause.code, cause.claim].append((number, cause, triangles))
    if not cases:
        return Examination(measurement, (), (), None, None)

    findings, is_suspect = [], np.zeros(len(stored.source), bool)
    for same in cases.values():
        is_bad = np.zeros(starts[-1] + 1, bool)  # the last is for triangles of no unit
        for number, cause, triangles in same:
            is_bad[starts[number] + triangles] |= cause.is_bad.any(axis=1)
        is_suspect |= is_bad[stored.source]
        polygons = np.unique(geometry.mesh.faces[is_bad[stored.source]])
        findings.append(document.finding(_fault(stored, same), tuple(polygons.tolist())))
    patches = [
        np.where(d.patches == NONE, NONE, d.patches + start)
        for d, start in zip(diagnoses, starts, strict=False)
    ]
    suspects = _suspects(stored, np.concatenate(patches), np.flatnonzero(is_suspect), measurement.errors)
    is_winding = any(code.startswith("winding") for code, _ in cases)
    repaired, table = _repairs(stored, diagnoses)
    return Examination(measurement, tuple(findings), tuple(suspects), repaired, None if is_winding else table)


def _measurement(stored: StoredNormals, units: list[tuple[Reals, Reals]]) -> Measurement:
    shape = len(stored.source), 3
    if not units:
        return Measurement(np.full(shape, np.nan, np.float32), np.zeros((*shape, 3), np.float32))
    errors = stored.spread([each.astype(np.float32) for each, _ in units], np.nan)
    own = np.asarray(stored.spread([each.astype(np.float32) for _, each in units], 0), np.float32)
    references = normalised(np.einsum("tcij,tcj->tci", stored.matrices[stored.matrix_of], own))
    return Measurement(np.asarray(errors, np.float32), np.asarray(references, np.float32))


def _fault(stored: StoredNormals, cases: list[_Case]) -> Fault:
    """The evidence is that of the first unit."""
    number, cause, triangles = cases[0]
    unit, others = stored.units[number], len({case[0] for case in cases}) - 1
    where = printable(unit.name) if len(triangles) == len(unit.entries) else f"part of {printable(unit.name)}"
    also = f". The same goes for {counted(others, 'other part')}" if others else ""
    rows = unit.entries[triangles][cause.is_bad]
    rows = rows[(unit.rows.start <= rows) & (rows < unit.rows.stop)]
    offset = int(stored.offsets[rows.min()]) if len(rows) else None
    place = "" if where == WHOLE_MESH else f", in {where},"
    return Fault(cause.code, f"has{place} {cause.claim}; {cause.evidence}{also}", offset)


def _suspects(
    stored: StoredNormals, patches: Indices, triangles: Indices, errors: Floats
) -> Iterator[Indices]:
    """The nth use of a unit's triangle belongs to the unit's nth instance."""
    triangles = triangles[np.argsort(stored.source[triangles], kind="stable")]
    sources = stored.source[triangles]
    instances = np.arange(len(sources)) - np.searchsorted(sources, sources)
    groups = row_numbers(np.column_stack([patches[sources], instances]))
    badness = np.bincount(
        groups, np.nan_to_num(errors[triangles], nan=_NO_NORMAL).mean(axis=1)
    ) / np.bincount(groups)
    found = members(groups)
    return (triangles[found[group]] for group in np.argsort(-badness, kind="stable"))


def _repairs(stored: StoredNormals, diagnoses: list[Diagnosis]) -> tuple[Floats | None, Indices | None]:
    """There is no table if one entry would need two values."""
    limits = np.iinfo(np.int8 if stored.length == BYTE_LENGTH else np.int16)
    values = (
        np.rint(np.concatenate([each.values for each in diagnoses]))
        .clip(limits.min, limits.max)
        .astype(np.int64)
    )
    entries = np.concatenate([unit.entries for unit in stored.units])
    is_judged = np.concatenate([each.patches for each in diagnoses]) != NONE
    is_known = values.any(axis=2)
    if np.array_equal(values[is_known], stored.table[entries[is_known]]):
        return None, None
    table = stored.table.copy()
    table[entries[is_known]] = values[is_known]
    table[entries[is_judged]] = values[is_judged]  # a sliver has no say in an entry that it shares
    agrees = np.abs(table[entries[is_judged]] - values[is_judged]).max(initial=0) <= 1
    repaired = stored.spread([(values / stored.length).astype(np.float32)], 0)
    return np.asarray(repaired, np.float32), table if agrees else None
