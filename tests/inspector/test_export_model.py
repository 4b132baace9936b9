"""The exported file is read back and posed as a glTF viewer would, with none of the exporter's code."""

import io
import json
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from formats.hmd.writer import HmdWriter, NewImage
from gpu.vram import TexturePage, clut_word
from inspector.export.model import export_model
from inspector.libhmd.setup import AnimationEvent, MimeEvent
from inspector.playing.player import Player
from inspector.progress import finished
from inspector.shapes.mesh import model_mesh
from inspector.workspace import Workspace
from tests import corpus, samples

FIGURE = Path(__file__).parents[2] / "resources" / "demos" / "figure.hmd"
TO_CONSOLE = np.array([1000, -1000, -1000])
CLOSE = 0.002
COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}


class Viewer:
    def __init__(self, path):
        workspace = Workspace([path])
        self.model, self.vram = workspace.model, workspace.loading.vram.cells
        data, self.lost = finished(export_model(self.model, self.vram))
        magic, version, total, size = struct.unpack_from("<4sIII", data)
        assert (magic, version, total) == (b"glTF", 2, len(data))
        self.json, self.buffer = json.loads(data[20 : 20 + size]), data[28 + size :]

    def bytes(self, item):
        view = self.json["bufferViews"][item["bufferView"]]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def array(self, index):
        item = self.json["accessors"][index]
        return np.frombuffer(self.bytes(item), COMPONENTS[item["componentType"]]).reshape(item["count"], -1)

    def corners(self, primitive, accessor):
        return self.array(accessor)[self.array(primitive["indices"]).reshape(-1, 3)]

    def attribute(self, primitive, name):
        return self.corners(primitive, primitive["attributes"][name])

    @property
    def primitives(self):
        return [each for mesh in self.json["meshes"] for each in mesh["primitives"]]

    def nodes(self, sequence, frame):
        nodes = [dict(node) for node in self.json["nodes"]]
        for animation in self.json.get("animations", []):
            for channel in animation["channels"] if animation["name"] == f"sequence {sequence}" else ():
                sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
                times = self.array(sampler["input"]).ravel()
                keys = self.array(sampler["output"]).reshape(len(times), -1)
                nodes[target["node"]][target["path"]] = [np.interp(frame / 60, times, k) for k in keys.T]
        return nodes

    def triangles(self, sequence=None, frame=0, weights=None):
        """In the console's units and axes."""
        nodes = self.nodes(sequence, frame)
        worlds = np.array([local_matrix(node) for node in nodes])
        pending = list(self.json["scenes"][0]["nodes"])
        for parent in pending:
            for child in nodes[parent].get("children", []):
                worlds[child] = worlds[parent] @ worlds[child]
                pending.append(child)
        found = []
        for index in (index for index in pending if "mesh" in nodes[index]):
            node, matrices = nodes[index], worlds[index]
            mesh = self.json["meshes"][node["mesh"]]
            mix = node.get("weights", mesh.get("weights", []))
            if weights and mix:
                mix = [weights.get(name, 0) for name in mesh["extras"]["targetNames"]]
            for primitive in mesh["primitives"]:
                points = self.attribute(primitive, "POSITION")
                for weight, target in zip(mix, primitive.get("targets", []), strict=True):
                    points = points + weight * self.corners(primitive, target["POSITION"])
                if "skin" in node:
                    skin = self.json["skins"][node["skin"]]
                    inverses = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
                    joints = (worlds[skin["joints"]] @ inverses)[self.attribute(primitive, "JOINTS_0")]
                    matrices = np.einsum("tcj,tcjab->tcab", self.attribute(primitive, "WEIGHTS_0"), joints)
                found.append((matrices[..., :3, :3] @ points[..., None])[..., 0] + matrices[..., :3, 3])
        return np.concatenate(found) * TO_CONSOLE

    def drawn(self, frame=0, **events):
        setup = replace(self.model.default_setup, **events)
        return model_mesh(Player(self.model.hmd, setup).frame(setup, frame, self.vram).capture).positions

    def texels(self):
        return np.array(Image.open(io.BytesIO(self.bytes(self.json["images"][0]))))


def local_matrix(node):
    *axis, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def gap(exported, drawn, slack=0):
    """How far the worst of some drawn triangles is from an exported one, as a share of the model's size."""
    turned = np.concatenate([np.roll(exported[:, ::-1], turn, axis=1) for turn in range(3)])
    worst = max(np.abs(turned - each).max(axis=(1, 2)).min() for each in drawn[:: len(drawn) // 100 + 1])
    return (worst - slack) / np.linalg.norm(np.ptp(drawn, axis=(0, 1)))


@pytest.fixture(scope="module")
def figure():
    return Viewer(FIGURE)


@pytest.fixture
def view(tmp_path):
    return lambda data: Viewer(samples.write(tmp_path / "model.hmd", data))


def test_the_rest_pose_is_the_first_frame(figure):
    assert "skins" in figure.json
    assert len(figure.triangles()) == len(figure.drawn())
    assert gap(figure.triangles(), figure.drawn()) < CLOSE


@pytest.mark.parametrize("sequence", [0, 1])
def test_each_sequence_moves_as_it_is_drawn(figure, sequence):
    drawn = figure.drawn(17, animation=(AnimationEvent(sequence=sequence),))
    assert gap(figure.triangles(sequence, 17), drawn) < CLOSE < gap(figure.triangles(), drawn)


@corpus.each("path", "hmd/*.hmd")
def test_samples_are_posed_as_they_are_drawn(path):
    viewer = Viewer(path)
    slack = len(viewer.model.hmd.parents)  # the console drops up to a unit at every joint
    assert gap(viewer.triangles(), viewer.drawn(), slack) < CLOSE
    frames = [
        viewer.json["accessors"][each["samplers"][0]["input"]]["count"]
        for each in viewer.json.get("animations", [])
        if each["name"] == "sequence 0"
    ]
    for middle in (min(count // 2, 50) for count in frames):
        assert gap(viewer.triangles(0, middle), viewer.drawn(middle), slack) < CLOSE


@corpus.each("path", "hmd/tuto-vtxmime.hmd")
def test_a_morph_target_is_a_mime_weight(path):
    viewer = Viewer(path)
    drawn = viewer.drawn(mime=(MimeEvent(weights=(3072,)),))
    assert (
        gap(viewer.triangles(weights={"id 0 weight 0": 0.75}), drawn) < CLOSE < gap(viewer.triangles(), drawn)
    )


def test_a_square_stays_upright_and_faces_the_viewer(view):
    writer = HmdWriter()
    corners = [(100, -900, 50), (300, -900, 50), (100, -200, 50), (300, -200, 50)]
    samples.add_square(writer, writer.add_coordinate() + 1, corners=corners)
    viewer = view(writer.to_bytes())
    [square] = viewer.primitives
    points = viewer.attribute(square, "POSITION")
    assert points.min(axis=(0, 1)) == pytest.approx([0.1, 0.2, -0.05])
    assert (viewer.attribute(square, "NORMAL") == (0, 0, 1)).all()
    assert (viewer.attribute(square, "COLOR_0") == (1, 0, 0)).all()
    assert viewer.lost == []


def test_front_faces_go_anticlockwise_round_their_normals(figure):
    points, normals = (
        np.concatenate([figure.attribute(each, name) for each in figure.primitives])
        for name in ("POSITION", "NORMAL")
    )
    a, b, c = points.swapaxes(0, 1)
    assert ((np.cross(b - a, c - a) * normals.sum(axis=1)).sum(axis=1) > 0).mean() > 0.99


def test_corners_show_their_texels(view):
    viewer = view(samples.textured_square())
    texels, [material] = viewer.texels(), viewer.json["materials"]
    u, v = (viewer.attribute(viewer.primitives[0], "TEXCOORD_0") * len(texels)).astype(int).T
    assert {*u.flat} == {*v.flat} == {0, 15}
    assert (texels[v, u] == (255, 0, 0, 255)).all()
    assert viewer.json["samplers"][0]["magFilter"] == 9728  # nearest
    assert "KHR_materials_unlit" in material["extensions"]


@pytest.mark.parametrize(("command", "mode", "alpha"), [(0x2D, "MASK", 255), (0x2F, "BLEND", 128)])
def test_colour_zero_is_a_hole_and_only_marked_texels_blend(view, command, mode, alpha):
    writer, palette = HmdWriter(), np.zeros((1, 16), np.uint16)
    palette[0, 1:3] = samples.RED, samples.GREEN | 0x8000
    writer.add_image(NewImage(640, 0, np.full((2, 2), 0x0210, np.uint16)), NewImage(0, 480, palette))
    texture = {"uv": [[0] * 4], "tpage": TexturePage(640, 0, 4).word, "clut": clut_word(0, 480)}
    samples.add_square(writer, writer.add_coordinate() + 1, 0x00040051, c=[[command << 24]], **texture)
    viewer = view(writer.to_bytes())
    assert viewer.texels()[0, :3].tolist() == [[0, 0, 0, 0], [255, 0, 0, 255], [0, 255, 0, alpha]]
    assert viewer.json["materials"][0]["alphaMode"] == mode


def test_a_texture_that_nothing_loads_is_listed(view):
    [lost] = view(samples.textured_square(with_image=False)).lost
    assert "page (640, 0)" in lost


@corpus.each("path", "hmd/envmap-star09.hmd", "hmd/equip-snowman.hmd", "hmd/tuto-jntmime.hmd")
def test_what_gltf_cannot_hold_is_listed(path):
    [lost] = Viewer(path).lost
    assert {"envmap": "environment maps", "equip": "cameras", "tuto": "joint MIMe"}[
        path.stem.split("-")[0]
    ] in lost


def test_animation_past_the_limit_is_cut_and_listed(view, monkeypatch):
    monkeypatch.setattr("inspector.export.motion.MAX_SAMPLES", 5)
    viewer = view(samples.sliding_square())
    assert len(viewer.array(viewer.json["animations"][0]["samplers"][0]["input"])) == 5
    assert viewer.lost == ["animation past 256 sequences or 5 poses"]


def test_a_second_model_is_said_to_be_left_out(cli, tmp_path):
    first, second = (samples.write(tmp_path / name, samples.two_squares()) for name in ("a.hmd", "b.hmd"))
    result = cli(
        "export", first, second, samples.write(tmp_path / "c.tim", samples.tim()), "-o", tmp_path / "a.glb"
    )
    assert result.status == 0
    assert result.err == "Not carried over: the shape of b.hmd, as only the first file is exported\n"
