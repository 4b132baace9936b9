"""Examine each unit of a document once, and gather the results for its whole mesh."""

from collections.abc import Generator
from typing import TYPE_CHECKING

import numpy as np

from inspector.geometry import Geometry
from inspector.libhmd.capture import NONE
from inspector.mesh import angles
from inspector.normals.results import Examination, Measurement

if TYPE_CHECKING:
    from inspector.documents.base import Document


def measure(geometry: Geometry) -> Measurement:
    """Against each triangle's own face."""
    a, b, c = np.moveaxis(geometry.mesh.positions, 1, 0)
    faces = np.cross(c - a, b - a)
    references = np.repeat(
        (faces / np.linalg.norm(faces, axis=1, keepdims=True).clip(1e-9))[:, None], 3, axis=1
    )
    is_judged = (geometry.normals.source != NONE)[:, None]
    return Measurement(np.where(is_judged, angles(geometry.mesh.normals, references), np.nan), references)


def examine(document: "Document", geometry: Geometry) -> Generator[float, None, Examination]:
    yield 0
    return Examination(measure(geometry), (), (), None, None)
