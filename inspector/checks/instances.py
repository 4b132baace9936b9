"""What OpenGOAL's runtime does to a level's normals. These follow from the file by arithmetic."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from formats.fr3.layouts import FIRST_WITH_FULL_NORMALS, NO_MATRIX
from formats.fr3.unpack import ABORT_LIMIT, normal_matrices
from formats.layout import Fault
from inspector.shapes.mesh import Floats, angles
from inspector.text import counted
from inspector.tie.scenery import Instance, Scenery

_FLAT, _NOTICEABLE_DEGREES = 1e-6, 5
_SAYS = {
    "instance-degenerate": "with a matrix that flattens it, so its normals mean nothing",
    "instance-mirrored": "mirrored, which the runtime's normal matrix ignores",
    "instance-nonuniform-scale": "stretched or sheared, which the runtime's normal matrix ignores",
}

Found = tuple[Fault, tuple[int, ...]]  # with its faces


def instance_faults(trees: Sequence[Scenery]) -> Iterator[Found]:
    for tree in trees:
        yield from _aborts(tree)
    finest = [tree for tree in trees if tree.tree.detail == 0]
    for tree in finest:
        yield from _matrices(tree)
    shiny = [(tree, each) for tree in finest for each in tree.instances if len(each.shiny)]
    if shiny and shiny[0][0].level.version < FIRST_WITH_FULL_NORMALS:
        yield Fault("runtime-half-length", "is of a version whose runtime halves every normal", 0), ()
    elif any(each.matrix == NO_MATRIX for _, each in shiny):
        yield (
            Fault(
                "runtime-half-length", "has shiny objects without a matrix, whose normals the runtime halves"
            ),
            (),
        )


def _aborts(tree: Scenery) -> Iterator[Found]:
    scaled = tree.scaled_normals(normal_matrices(tree.matrices))
    is_out = np.asarray(((scaled < -ABORT_LIMIT) | (scaled >= ABORT_LIMIT)).any(axis=1))
    if is_out.any():
        faces = tree.first_face + np.flatnonzero(is_out[tree.triangles.vertices].any(axis=1))
        what = f"{counted(int(is_out.sum()), 'normal')} that scale to as much as {np.abs(scaled).max():.0f}"
        message = f"has {what}; OpenGOAL aborts outside -{ABORT_LIMIT} to {ABORT_LIMIT - 1}"
        offset = tree.tree.arrays["vertices"][int(tree.packed[is_out.argmax()])].offset
        yield Fault("runtime-pack-abort", message, offset), tuple(faces.tolist())


def _matrices(tree: Scenery) -> Iterator[Found]:
    found: dict[tuple[str, str], list[tuple[Instance, float]]] = defaultdict(list)
    runtime = normal_matrices(tree.matrices)
    for name, packed, instances in tree.shiny_sets():
        normals = tree.stored["normal"][np.unique(packed)].astype(np.float32)
        for instance in (each for each in instances if each.matrix != NO_MATRIX):
            code, error = _judge(
                tree.matrices[instance.matrix, :3], runtime[instance.matrix], normals[normals.any(axis=1)]
            )
            if code:
                found[code, name].append((instance, error))
    for (code, name), cases in found.items():
        worst, error = max(cases, key=lambda case: case[1])
        how_far = f": the normals of {worst.name} are {error:.0f} degrees off on average" if error else ""
        message = f"has {counted(len(cases), 'instance')} of {name} {_SAYS[code]}{how_far}"
        faces = tree.first_face + np.concatenate([instance.triangles for instance, _ in cases])
        yield Fault(code, message, worst.record.offset if worst.record else None), tuple(faces.tolist())


def _judge(matrix: Floats, runtime: Floats, normals: Floats) -> tuple[str | None, float]:
    exact = np.nan_to_num(matrix).astype(float)
    volume = np.linalg.det(exact)
    if abs(volume) <= _FLAT * np.linalg.norm(exact, axis=1).prod():
        return "instance-degenerate", 0
    error = float(angles(normals @ runtime, normals @ np.linalg.inv(exact).T).mean()) if len(normals) else 0
    if error < _NOTICEABLE_DEGREES:
        return None, 0
    return "instance-mirrored" if volume < 0 else "instance-nonuniform-scale", error
