"""The rasteriser against console captures and emulator recordings: no pixel may differ."""

import gzip
import json
import zlib

import numpy as np

from gpu import Gpu
from tests.corpus import CORPUS, each, needs_corpus


@each("path", "gpu/hardware/*.gp0", "gpu/random/*.gp0", "gpu/bench/*.gp0")
def test_stream_leaves_the_recorded_vram(path):
    manifest = {entry["name"]: entry for entry in json.loads((CORPUS / "gpu/manifest.json").read_text())}
    known_bits = 0xFFFF if manifest[f"{path.parent.name}/{path.stem}"]["bit15_known"] else 0x7FFF
    expected = np.frombuffer(gzip.decompress(path.with_suffix(".vram.gz").read_bytes()), "<u2")
    gpu = Gpu()
    gpu.write_gp0(np.fromfile(path, "<u4"))
    assert np.count_nonzero((gpu.vram.ravel() ^ expected) & known_bits) == 0


@each("path", "gpu/random/*.gp0")
def test_every_checkpoint(path):
    words = np.fromfile(path, "<u4")
    gpu, start = Gpu(), 0
    for stop, crc in json.loads(path.with_suffix(".crc.json").read_text()):
        gpu.write_gp0(words[start:stop])
        assert zlib.crc32(gpu.vram) == crc, f"words {start} to {stop}"
        start = stop


@needs_corpus
def test_every_console_probe():
    lines = gzip.decompress((CORPUS / "gpu/probes.jsonl.gz").read_bytes()).splitlines()
    assert lines
    for probe in map(json.loads, lines):
        gpu = Gpu()
        gpu.write_gp0(np.frombuffer(bytes.fromhex(probe["gp0"]), "<u4"))
        assert [[x, y, gpu.vram[y, x]] for x, y, _ in probe["pixels"]] == probe["pixels"], probe["id"]
