"""An HMD as one binary glTF file."""

from collections.abc import Generator
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from formats.glb import Glb
from gpu.vram import Cells
from inspector.documents.hmd import HmdDocument
from inspector.export import motion
from inspector.export.animations import add_animation
from inspector.export.losses import losses
from inspector.export.materials import Materials
from inspector.export.meshes import Meshes, Skin
from inspector.export.nodes import ROOT, Nodes


class Exported(NamedTuple):
    data: bytes
    lost: list[str]  # what could not be carried over


def export_model(model: HmdDocument, vram: Cells) -> Generator[float, None, Exported]:
    """The first frame is the rest pose: some coordinates mean nothing until they are animated."""
    hmd, glb = model.hmd, Glb("psx-inspector")
    first, materials = motion.clip(hmd, 0, 1), Materials(glb, vram)
    rest = first.trs.at(0)
    meshes = Meshes(glb, model, materials, first.weights)
    _add_meshes(model, Nodes(glb, hmd, PurePath(model.name).stem, rest), meshes)
    lost, is_sheared = {*losses(hmd), *meshes.lost, *materials.lost}, rest.is_sheared
    count, room = motion.sequences_and_room(hmd)
    for sequence in range(min(count, motion.MAX_SEQUENCES)):
        yield sequence / count
        if room < 2:
            break
        clip = motion.clip(hmd, sequence, room)
        add_animation(glb, f"sequence {sequence}", clip, rest, meshes.morphed)
        room -= clip.frames
        is_sheared |= clip.trs.is_sheared
    if count > motion.MAX_SEQUENCES or room < 2:
        lost.add(f"animation past {motion.MAX_SEQUENCES} sequences or {motion.MAX_SAMPLES:,} poses")
    if is_sheared:
        lost.add("shear in a coordinate's matrix")
    if not model.pose.is_complete:
        lost.add("polygons past the limits of a frame")
    return Exported(glb.to_bytes(), sorted(lost))


def _add_meshes(model: HmdDocument, nodes: Nodes, meshes: Meshes) -> None:
    """A mesh for each coordinate, and one skinned mesh for all shared polygons."""
    calls, owners = model.pose.polygons["call"][model.mesh.faces], nodes.of_calls()
    is_shared = np.array([each.type and each.type.is_shared for _, each in model.hmd.calls], bool)[calls]
    for node in np.unique(owners[calls[~is_shared]]).tolist():
        own = np.flatnonzero(~is_shared & (owners[calls] == node))
        nodes.adopt(node, meshes.add("mesh" if node == ROOT else f"mesh {node - 1}", own))
    if is_shared.any():
        skin = Skin(owners, nodes.bind_matrices())
        nodes.add_skin(meshes.add("shared polygons", np.flatnonzero(is_shared), skin), skin.binds)
