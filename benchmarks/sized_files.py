"""Files of any size. Each writer fills a folder with `times` the usual, and returns the file to open."""

from pathlib import Path

import numpy as np

from benchmarks.yardstick import load_stream
from formats import psxgpu
from formats.fr3.writer import NewInstance, NewPrototype, write_level
from formats.hmd.writer import HmdWriter, NewImage, polygon_records, vectors, words
from formats.layout import Table
from formats.tim import write_tim
from gpu.vram import TexturePage, clut_word
from gte.fixed import ONE
from scripts.demos.arrays import rounded
from scripts.demos.lathe import arc, lathe, placed, strips

_BLOCKS, _TEXTURES, _PROTOTYPES, _FRAMES = 20, 30, 10, 30
LIT_GOURAUD_TRIANGLE, _LIT_TEXTURED_TRIANGLE = 0x0000_000C, 0x0000_000D
_GREY_TRIANGLE = 0x3080_8080  # without its command byte, the GPU would draw nothing
_BALL_SIDES, _BALL_BANDS, _BALL_RADIUS = 25, 7, 100  # 350 triangles
_TEXTURE_CELLS, _TEXTURES_IN_A_ROW, _BESIDE_THE_SCREEN = 16, 32, 512
_INSTANCES_OF_EACH = 50
_SIDES, _BANDS = 10, 5  # 100 triangles, which each of the two passes draws
_BAD_EVERY, _SPACING = 25, 3


def ball(sides: int = _BALL_SIDES, bands: int = _BALL_BANDS) -> tuple[Table, Table, Table]:
    """Return the vertices and normals of a ball, and the corners of its triangles."""
    surface = lathe(arc((0, 0), _BALL_RADIUS, -80, 80, bands), sides)
    grid = np.arange(surface.positions.size // 3).reshape(surface.positions.shape[:2])
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=-1)
    corners = quads[..., [0, 1, 2, 1, 3, 2]].reshape(-1, 3)
    return rounded(surface.positions).reshape(-1, 3), rounded(surface.normals * ONE).reshape(-1, 3), corners


def model(folder: Path, times: int) -> Path:
    return _written(folder / "model.hmd", heap_of_balls(np.random.default_rng(0), _BLOCKS * times))


def textured_model(folder: Path) -> Path:
    """Write an HMD of one lit ball, with the 4-bit texture that it shows."""
    writer, (positions, normals, corners) = HmdWriter(), ball()
    cells = np.random.default_rng(0).integers(1, 1 << 15, (_TEXTURE_CELLS, _TEXTURE_CELLS), np.uint16)
    writer.add_image(NewImage(_BESIDE_THE_SCREEN, 0, cells), NewImage(_BESIDE_THE_SCREEN, 256, cells[:1]))
    page, clut = TexturePage(_BESIDE_THE_SCREEN, 0, 4).word, clut_word(_BESIDE_THE_SCREEN, 256)
    records = polygon_records(
        _LIT_TEXTURED_TRIANGLE,
        len(corners),
        v=corners,
        n=corners,
        uv=[[0, 0x3F, 0xF00]],
        tpage=page,
        clut=clut,
    )
    sections = (writer.add_section(vectors(each)) for each in (positions, normals))
    writer.add_polygons(writer.add_coordinate() + 1, [(_LIT_TEXTURED_TRIANGLE, records)], *sections)
    return _written(folder / "textured.hmd", writer.to_bytes())


def heap_of_balls(random: np.random.Generator, count: int, *sides_and_bands: int) -> bytes:
    """Return an HMD of balls, each with its own coordinate, vertices and normals."""
    writer = HmdWriter()
    positions, normals, corners = ball(*sides_and_bands)
    records = polygon_records(LIT_GOURAUD_TRIANGLE, len(corners), v=corners, n=corners, c=[_GREY_TRIANGLE])
    for place in random.integers(-1000, 1000, (count, 3)).tolist():
        sections = (writer.add_section(vectors(each)) for each in (positions, normals))
        block = writer.add_coordinate(translation=place) + 1
        writer.add_polygons(block, [(LIT_GOURAUD_TRIANGLE, records)], *sections)
    return writer.to_bytes()


def scene(folder: Path, times: int) -> Path:
    """Write a scene of 4-bit textures side by side, with their CLUTs below them."""
    random, lines = np.random.default_rng(0), []
    for number in range(_TEXTURES * times):
        row, column = divmod(number, _TEXTURES_IN_A_ROW)
        x, y, clut_y = _BESIDE_THE_SCREEN + column * _TEXTURE_CELLS, row * _TEXTURE_CELLS, 256 + row
        cells = random.integers(1, 1 << 15, (_TEXTURE_CELLS, _TEXTURE_CELLS), np.uint16)
        _written(folder / f"T{number}.TIM", write_tim(4, cells, (x, y), cells[:1], (x, clut_y)))
        lines.append(f"texture T{number}.TIM {x} {y} {x} {clut_y}\n")
    return _written(folder / "scene.txt", "".join(lines).encode())


def level(folder: Path, times: int) -> Path:
    return _written(folder / "level.fr3", _level(_PROTOTYPES * times))


def dump(folder: Path, times: int) -> Path:
    set_up, frame = (
        words(psxgpu.GP0 << 24 | len(each)) + each.tobytes() for each in load_stream("typical-frame")
    )
    frames = (frame + words(psxgpu.SYNC << 24)) * (_FRAMES * times)
    return _written(
        folder / "dump.psxgpu", psxgpu.MAGIC + b"1\0\0" + set_up + words(psxgpu.START << 24) + frames
    )


def _written(path: Path, data: bytes) -> Path:
    path.write_bytes(data)
    return path


def _level(prototypes: int) -> bytes:
    """Return a level with 50 instances and 10,000 drawn triangles per prototype.

    One prototype in 25 has swapped axes.
    """
    random, count = np.random.default_rng(0), prototypes * _INSTANCES_OF_EACH
    rows, columns = np.divmod(random.permutation(count), int(count**0.5))
    instances = [
        NewInstance(placed((x, 0, z), random.uniform(0.6, 1.4), random.uniform(0, 360)))
        for x, z in zip(rows * _SPACING, columns * _SPACING, strict=True)
    ]
    made = []
    for number in range(prototypes):
        surface = lathe(arc((0, 1), 1, -60, 60, _BANDS) * random.uniform(0.6, 1, 2), _SIDES)
        if number % _BAD_EVERY == 0:
            surface = surface._replace(normals=surface.normals[..., [0, 2, 1]] * (1, -1, 1))
        made.append(NewPrototype(f"pot-{number}", strips(surface), instances[number::prototypes], 0, 1))
    sky = np.broadcast_to(np.linspace((40, 30, 20, 255), (200, 230, 255, 255), 32)[:, None], (32, 32, 4))
    return write_level("large", {"clay": np.full((4, 4, 4), (150, 90, 60, 255)), "sky": sky}, made)
