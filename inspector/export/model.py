"""An HMD as one binary glTF file."""

from collections.abc import Generator, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from formats.glb import INDEX_DATA, VERTEX_DATA, Glb
from formats.hmd import mime
from formats.hmd.model import Hmd
from formats.hmd.type_word import ADV, BOT, DIV, FOG, STP, Category
from formats.layout import Table
from gpu.gp0 import OPCODE_SHIFT, RAW_TEXTURE, SEMI_TRANSPARENT
from gpu.vram import PAGE_TEXELS, Cells
from gte.fixed import ONE
from inspector.documents.hmd import HmdDocument
from inspector.export import motion
from inspector.export.materials import Materials, Paint
from inspector.export.space import METRES_PER_UNIT, UPRIGHT, Trs, linear_colours
from inspector.libhmd import exported
from inspector.libhmd.capture import NONE, Indices
from inspector.libhmd.memory import Memory
from inspector.libhmd.motion.animation import Animation
from inspector.mesh import stored_vectors
from inspector.motion_choices import weight_arrays

_FRAMES_PER_SECOND = 60
_ANTICLOCKWISE = [0, 2, 1]
_ROOT = 0  # the node above all; coordinate i is node i + 1
_WINDOW_BITS = 0xFFFFF


class Exported(NamedTuple):
    data: bytes
    lost: list[str]  # what could not be carried over


def export_model(model: HmdDocument, vram: Cells) -> Generator[float, None, Exported]:
    """The first frame is the rest pose: some coordinates mean nothing until they are animated."""
    exporter, hmd = _Exporter(model, vram), model.hmd
    exporter.add_meshes()
    count, room = motion.sequence_count(hmd), motion.MAX_SAMPLES // max(1, len(hmd.parents))
    for sequence in range(min(count, motion.MAX_SEQUENCES)):
        yield sequence / count
        if room < 2:
            break
        clip = motion.clip(hmd, sequence, room)
        exporter.add_animation(f"sequence {sequence}", clip)
        room -= len(clip.coordinates)
    if count > motion.MAX_SEQUENCES or room < 2:
        exporter.lost.add(f"animation past {motion.MAX_SEQUENCES} sequences or {motion.MAX_SAMPLES:,} poses")
    return Exported(
        exporter.glb.to_bytes(), sorted({*exporter.lost, *exporter.materials.lost, *_losses(hmd)})
    )


class _Exporter:
    def __init__(self, model: HmdDocument, vram: Cells) -> None:
        self.hmd, self.polygons, self.mesh = model.hmd, model.pose.polygons, model.mesh
        self.glb, self.lost = Glb("psx-inspector"), set[str]()
        self.materials = Materials(self.glb, vram)
        self.first = motion.clip(self.hmd, 0, 1)
        self.rest = self._decomposed(self.first.coordinates[0])
        self.morphs = dict(islice(motion.morphs(self.hmd), motion.MAX_MORPHS))
        self.morphed: dict[int, list[motion.Weight]] = {}  # by node
        self.glb.add("nodes", name=model.path.stem)
        self.glb.json |= {"scene": 0, "scenes": [{"nodes": [_ROOT]}]}
        for index in range(len(self.hmd.parents)):
            parts = {name: getattr(self.rest, name)[index].tolist() for name in Trs._fields[:3]}
            self.glb.add("nodes", name=f"coordinate {index}", **parts)
        for index, parent in enumerate(self.hmd.parents):
            self._adopt(_ROOT if parent is None else parent + 1, index + 1)

    def _adopt(self, parent: int, child: int) -> None:
        self.glb.json["nodes"][parent].setdefault("children", []).append(child)

    def _decomposed(self, coordinates: Table) -> Trs:
        trs = Trs.of(coordinates)
        if trs.is_sheared:
            self.lost.add("shear in a coordinate's matrix")
        return trs

    def _nodes_of_calls(self) -> Indices:
        """A block without a coordinate has the matrices of the one before."""
        nodes, current = [], _ROOT
        for block, chain in enumerate(self.hmd.blocks):
            if chain and (coordinate := self.hmd.coordinate_of(block)) is not None:
                current = coordinate + 1
            nodes.append(current)
        return np.array(nodes)[[block for block, _ in self.hmd.calls]]

    def _bind_matrices(self) -> Table:
        """Each node's world matrix at rest. One that cannot be inverted binds its vertices where they are."""
        worlds, local = np.tile(np.eye(4), (len(self.hmd.parents) + 1, 1, 1)), self.rest.matrices
        pending = [_ROOT]
        for node in pending:
            for child in self.glb.json["nodes"][node].get("children", ()):
                if child < len(worlds):
                    worlds[child] = np.nan_to_num(worlds[node] @ local[child - 1])
                    pending.append(child)
        sizes = np.abs(np.linalg.det(worlds))
        worlds[~((sizes > 1e-9) & (sizes < 1e9))] = np.eye(4)
        return worlds

    def add_meshes(self) -> None:
        calls, nodes = self.polygons["call"][self.mesh.faces], self._nodes_of_calls()
        is_shared = np.array([bool(each.type and each.type.is_shared) for _, each in self.hmd.calls])[calls]
        for node in np.unique(nodes[calls[~is_shared]]).tolist():
            own = np.flatnonzero(~is_shared & (nodes[calls] == node))
            self._adopt(node, self._add_mesh(f"mesh {node - 1}" if node else "mesh", own, None))
        if is_shared.any():
            binds = self._bind_matrices()
            node = self._add_mesh("shared polygons", np.flatnonzero(is_shared), (nodes, binds))
            inverses = np.linalg.inv(binds).transpose(0, 2, 1)
            inverses[:, :, 3] = 0, 0, 0, 1
            skin = self.glb.add(
                "skins", joints=list(range(len(binds))), inverseBindMatrices=self.glb.add_array(inverses)
            )
            self.glb.json["nodes"][node]["skin"] = skin
            self.glb.json["scenes"][0]["nodes"].append(node)

    def _add_mesh(self, name: str, triangles: Indices, skin: tuple[Indices, Table] | None) -> int:
        corners = self.polygons["corners"][
            self.mesh.faces[triangles, None], self.mesh.corners[triangles][:, _ANTICLOCKWISE]
        ]
        moving = [
            key
            for key, delta in self.morphs.items()
            if any(_deltas(delta, corners[f]).any() for f in ("vertex", "normal"))
        ]
        paints, groups = np.unique(self._paints(triangles), axis=0, return_inverse=True)
        primitives = [
            self._primitive(
                corners[groups.ravel() == number], Paint(*paint[:3], *map(bool, paint[3:])), moving, skin
            )
            for number, paint in enumerate(paints.tolist())
        ]
        weights = [float(self.first.weights.get(key, [0])[0]) for key in moving]
        names = [f"id {array.id} weight {index}" for array, index in moving]
        mesh = self.glb.add(
            "meshes",
            name=name,
            primitives=primitives,
            weights=weights,
            extras=names and {"targetNames": names},
        )
        node = self.glb.add("nodes", name=name, mesh=mesh)
        self.morphed[node] = moving
        return node

    def _paints(self, triangles: Indices) -> Table:
        polygons = self.polygons[self.mesh.faces[triangles]]
        kinds = np.array([p.type.word if p.type and p.type.is_polygon else 0 for _, p in self.hmd.calls])[
            polygons["call"]
        ]
        first = polygons["corners"][:, 0]
        is_blended = (kinds & STP != 0) | (first["colour"] >> OPCODE_SHIFT & SEMI_TRANSPARENT != 0)
        flags = is_blended, kinds & BOT != 0, first["normal"]["offset"] == NONE
        return np.column_stack(
            [polygons["tpage"], polygons["clut"], polygons["window"] & _WINDOW_BITS, *flags]
        )

    def _primitive(
        self, corners: Table, paint: Paint, moving: list[motion.Weight], skin: tuple[Indices, Table] | None
    ) -> dict[str, Any]:
        vertices, normals = corners["vertex"], corners["normal"]

        def placed(vectors: Table, sources: Table, is_point: bool = False) -> Table:
            vectors = np.asarray(vectors * UPRIGHT)
            if skin is None:
                return vectors
            binds = skin[1][skin[0][sources["call"]]]
            return np.asarray(
                np.einsum("...ij,...j->...i", binds[..., :3, :3], vectors) + is_point * binds[..., :3, 3]
            )

        positions = placed(stored_vectors(vertices) * METRES_PER_UNIT, vertices, True)
        directions = placed(stored_vectors(normals) / ONE, normals)
        faces = np.cross(positions[:, 1] - positions[:, 0], positions[:, 2] - positions[:, 0])[:, None]
        for fallback in (faces, (0, 1, 0)):
            directions = np.where(directions.any(axis=-1, keepdims=True), directions, fallback)
        levels = corners["colour"][..., None] >> np.array([0, 8, 16]) & 255
        if paint.page:
            levels[corners["colour"][:, 0] >> OPCODE_SHIFT & RAW_TEXTURE != 0] = 128
            if (levels > 128).any():
                self.lost.add("vertex colours above 128, which brighten a texture")
        columns = {
            "POSITION": positions,
            "NORMAL": directions / np.linalg.norm(directions, axis=-1, keepdims=True),
            "COLOR_0": linear_colours(levels / (128 if paint.page else 255)),
        }
        if paint.page:
            columns["TEXCOORD_0"] = ((corners["uv"][..., None] >> np.array([0, 8]) & 255) + 0.5) / PAGE_TEXELS
        if skin:
            columns["JOINTS_0"] = (skin[0][vertices["call"]][..., None] * (1, 0, 0, 0)).astype(np.uint16)
            columns["WEIGHTS_0"] = np.broadcast_to([1.0, 0, 0, 0], (*corners.shape, 4))
        targets = [
            {
                "POSITION": placed(_deltas(self.morphs[key], vertices) * METRES_PER_UNIT, vertices),
                "NORMAL": placed(_deltas(self.morphs[key], normals) / ONE, normals),
            }
            for key in moving
        ]
        return self._welded(columns, targets) | {"material": self.materials.index(paint)}

    def _welded(self, columns: dict[str, Table], targets: list[dict[str, Table]]) -> dict[str, Any]:
        """Corners that agree in everything become one vertex."""
        everything = np.concatenate(
            [each for group in (columns, *targets) for each in group.values()], axis=-1
        )
        _, firsts, indices = np.unique(
            everything.reshape(-1, everything.shape[-1]), axis=0, return_index=True, return_inverse=True
        )

        def added(group: dict[str, Table]) -> dict[str, int]:
            rows = {name: values.reshape(-1, values.shape[-1])[firsts] for name, values in group.items()}
            return {
                name: self.glb.add_array(values, VERTEX_DATA, name == "POSITION")
                for name, values in rows.items()
            }

        primitive = {
            "attributes": added(columns),
            "indices": self.glb.add_array(indices.ravel().astype(np.uint32), INDEX_DATA),
        }
        return primitive | ({"targets": [added(target) for target in targets]} if targets else {})

    def add_animation(self, name: str, clip: motion.Clip) -> None:
        trs, frames = self._decomposed(clip.coordinates), len(clip.coordinates)
        turns_round = np.einsum("fci,fci->fc", trs.rotation[1:], trs.rotation[:-1]) < 0
        trs.rotation[1:] *= np.cumprod(np.where(turns_round, -1, 1), axis=0)[..., None]
        tracks = {
            (index + 1, path): values[:, index]
            for path, values, at_rest in zip(Trs._fields[:3], trs[:3], self.rest[:3], strict=True)
            for index in np.flatnonzero((values != at_rest).any(axis=(0, 2))).tolist()
        }
        for node, keys in self.morphed.items():
            if clip.weights.keys() & keys:
                tracks[node, "weights"] = np.column_stack(
                    [clip.weights.get(k, np.zeros(frames)) for k in keys]
                ).ravel()
        if tracks:
            times = self.glb.add_array(np.arange(frames) / _FRAMES_PER_SECOND, with_bounds=True)
            samplers = [{"input": times, "output": self.glb.add_array(values)} for values in tracks.values()]
            channels = [
                {"sampler": i, "target": {"node": n, "path": path}} for i, (n, path) in enumerate(tracks)
            ]
            self.glb.add("animations", name=name, samplers=samplers, channels=channels)


def _deltas(added: Table, sources: Table) -> Table:
    """What was added to some vertices or normals."""
    places = sources["offset"][..., None] // 2 + np.arange(3)
    return np.where(sources["offset"][..., None] == NONE, 0, added.take(places, mode="clip"))


def _losses(hmd: Hmd) -> Iterator[str]:
    kinds = [each.type for each in hmd.primitives if each.type]
    bits = np.bitwise_or.reduce([0, *(kind.word for kind in kinds if kind.is_polygon)])
    bent = (
        each
        for each in hmd.primitives
        if each.type and each.type.driver in (mime.JOINT_AXES, mime.JOINT_ANGLES)
    )
    weights = [range(each.offset, each.offset + 4 * each.size) for each in weight_arrays(hmd) if each.offset]
    targets = [track.record.target for track in Animation(hmd, Memory.copy_of(hmd)).tracks]
    strays = (
        at
        for at in targets
        if at is not None and not any(at in span for span in (hmd.coordinates.span, *weights))
    )
    for is_lost, what in (
        (bits & FOG, "fog"),
        (bits & (DIV | ADV), "subdivision: the polygons are whole"),
        (Category.ENVMAP in hmd.categories, "environment maps: their polygons are plain"),
        (Category.EQUIPMENT in hmd.categories, "cameras and lights"),
        (any(each.section("weights") is None for each in bent), "joint MIMe whose weights the program sets"),
        (any(True for _ in strays), "tracks that animate anything but coordinates and MIMe weights"),
        (
            any(k.driver not in exported.ALL and not k.is_polygon for k in kinds),
            "primitives of unknown types",
        ),
    ):
        if is_lost:
            yield what
