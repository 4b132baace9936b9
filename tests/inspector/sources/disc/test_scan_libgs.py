"""A scan finds TMD, TOD and PMD files, and nothing that only resembles them."""

import gzip
import struct
from random import Random

import numpy as np
import pytest

from formats import tmd
from formats.hmd.writer import words
from formats.layout import offset_of
from formats.tod import write_tod
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import scan
from inspector.sources.disc.signatures import candidates
from inspector.sources.psyq.libgs.extents import Probe
from tests import discs
from tests import libgs_samples as made
from tests.corpus import CORPUS, needs_corpus
from tests.discs import framed, noise
from tests.fuzz import libgs_files
from tests.fuzz.mutations import mutated
from tests.inspector.sources.disc.test_scan import HMD, PIECE, hits_in
from tests.libgs_samples import PMD, TMD, TOD
from tests.samples import write

FILES = {"tmd": TMD, "tod": TOD, "pmd": PMD}


def places(found):
    return [hit[:3] for hit in found]


def changed(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


@pytest.mark.parametrize("kind", FILES)
def test_a_file_is_found_once_at_any_byte_and_only_if_it_is_whole(kind, tmp_path):
    data = FILES[kind]
    for offset in (*range(4), *range(PIECE - 24, PIECE + 4)):
        assert places(hits_in(bytes(offset) + data, tmp_path)) == [(kind, offset, len(data))]
    assert all(Probe.of(data[:size]).extent(kind) is None for size in range(len(data)))


@pytest.mark.parametrize("kind", FILES)
def test_a_hit_opens_and_extracts_as_the_loose_file(kind, cli, tmp_path):
    image, at = discs.iso({"PACK.ARC": noise(2001) + FILES[kind] + noise(99)})
    disc, offset = write(tmp_path / "game.bin", framed(image, "MODE2/2352")), at["PACK.ARC"] + 2001
    assert cli("scan", disc, "--extract", tmp_path / "out").status == 0
    (extracted,) = (tmp_path / "out").iterdir()
    assert (extracted.name, extracted.read_bytes()) == (f"PACK-{offset:08x}.{kind}", FILES[kind])
    inside = cli("dump", disc, "--offset", offset, "--json").json
    assert inside["format"] == kind
    assert inside | {"findings": 0} == cli("dump", extracted, "--json").json | {"findings": 0}


def test_models_have_a_picture_and_a_tod_its_length(tmp_path):
    path = write(tmp_path / "a.dat", TMD + PMD + TOD)
    thumbnails = discs.thumbnails(path)
    assert [each.words for each in thumbnails] == ["3 polygons", "3 polygons", "3 frames"]
    assert [len(each.picture.getcolors(9999)) > 1 for each in thumbnails if each.picture] == [True, True]


def test_a_linked_model_in_a_memory_dump_is_found(tmp_path):
    first_primitive = tmd.read_tmd(TMD).objects[0].primitive_offset
    linked = changed(made.with_addresses(TMD), first_primitive, b"\1\0")
    assert places(hits_in(noise(400) + linked + noise(400), tmp_path)) == [("tmd", 400, len(TMD))]


@pytest.mark.parametrize("records", [1, 2])
def test_a_tod_with_an_hmds_first_words_is_a_tod(records, tmp_path):
    """With resolution 0 it starts with the word 0x50, and with one record it goes on as a mapped HMD does."""
    data = changed(write_tod([(1, [made.move(1)])] * records), 2, bytes(2))
    expected = [("tod", 0, len(data)), ("hmd", len(data), len(HMD))]
    assert places(hits_in(data + HMD, tmp_path)) == expected


_FIRST = tmd.HEADER.itemsize + 2 * tmd.OBJECT.itemsize
BROKEN = {
    "tmd: flags": changed(TMD, 4, words(2)),
    "tmd: no primitive": tmd.write_tmd([made.square()]),
    "tmd: a count": changed(TMD, 24, words(65537)),
    "tmd: a pointer into the table": changed(TMD, 12, words(28)),
    "tmd: an odd pointer": changed(TMD, 20, words(58)),
    "tmd: a flag": changed(TMD, _FIRST + 2, b"\x08"),
    "tmd: a length": changed(TMD, _FIRST + 1, b"\5"),
    "tmd: a mode": changed(TMD, _FIRST + 3, b"\x80"),
    "tmd: a normal index": changed(TMD, _FIRST + 8, b"\1"),
    "tmd: a vertex index": changed(TMD, _FIRST + 16, b"\4"),
    "tmd: a line's length": made.tmd_of(words(0x4001_0103, 0)),
    "tod: falling frames": made.tod_of(frames=(2, 1)),
    "tod: a record's size": changed(TOD, 8, bytes([TOD[8] + 1])),
    "tod: a packet's length": write_tod([(0, [made.move(1), words(0x0208_0001, 0)])]),
    "tod: a length of 0": write_tod([(0, [made.move(1), words(0x0009_0001)])]),
    "tod: no motion": write_tod([(0, [made.create(1), made.link(1)])]),
    "pmd: the table's end": changed(PMD, 4, words(28)),
    "pmd: an empty group": changed(PMD, 32, bytes(2)),
    "pmd: a type": changed(PMD, 34, b"\x44"),
    "pmd: a command": changed(PMD, 43, b"\x30"),
}


@pytest.mark.parametrize("what", BROKEN)
def test_a_file_that_breaks_one_rule_is_no_hit(what, tmp_path):
    assert hits_in(BROKEN[what] + bytes(PIECE), tmp_path) == []


@pytest.mark.parametrize("number", [2, 3, 4, 1026, 1027, 1028, 1099])
def test_every_polygon_of_a_long_run_keeps_the_rules(number):
    kind, points = tmd.Kind(0x20, 0), np.zeros((4, 3))
    run = tmd.primitive_records(kind, 1100, v=[1, 2, 3], n=[3])
    data, record = tmd.write_tmd([tmd.NewObject(points, points, [run], 1100)]), tmd.primitive_layout(kind)
    start = data.index(run) + number * record.itemsize
    for field, value in {"ilen": 2, "flag": 8, "mode": 0x80, "n0": 4, "v0": 4, "v2": 4}.items():
        assert Probe.of(changed(data, start + offset_of(record, field), bytes([value]))).extent("tmd") is None
    for field in "olen", "flag", "c0":
        assert Probe.of(changed(data, start + offset_of(record, field), b"\2")).extent("tmd") == len(data)


def test_the_quick_test_passes_all_that_the_rules_accept():
    accepted = 0
    for seed in range(600):
        random = Random(seed)
        kind = random.choice(list(FILES))
        whole = getattr(libgs_files, f"random_{kind}")(random)
        for data in whole, mutated(whole, random):
            if Probe.of(data).extent(kind):
                accepted += 1
                assert (0, kind) in candidates(data)
    assert accepted > 800


def test_tables_of_small_numbers_and_ids_are_no_hits(tmp_path):
    values = np.random.default_rng(0).choice([0, 0, 1, 1, 2, 4, 24, 28, 0x41, 0x42, 0x50], PIECE // 8)
    assert hits_in(values.astype("<u4").tobytes() + values.astype("<u2").tobytes(), tmp_path) == []


def headers_of_one_object(count, primitives):
    """Many TMD headers that all lead to the same 65,536 primitives."""
    headers = (
        struct.pack("<10I", tmd.ID, 0, 1, at, 4, at, 1, at + 32, 65536, 0)
        for at in range(40 * count - 12, 0, -40)
    )
    return b"".join(headers) + bytes(32) + primitives


def test_headers_that_claim_much_cost_only_what_is_read_of_them(tmp_path):
    data = headers_of_one_object(5000, made.polygon() + bytes(2 * PIECE))
    assert places(hits_in(data + TOD, tmp_path)) == [("tod", len(data), len(TOD))]


def test_headers_that_share_their_records_are_refused_past_a_limit(cli, tmp_path):
    result = cli("scan", write(tmp_path / "a.dat", headers_of_one_object(5000, made.polygon() * 65535)))
    assert result.status == 2 and "a.dat" in result.err and "limit of 1,048,576 records" in result.err


@needs_corpus
@pytest.mark.parametrize("layout", [None, "MODE2/2352"])
def test_every_whole_real_file_comes_out_of_an_archive_as_it_went_in(layout, cli, tmp_path):
    paths = [path for kind in FILES for path in sorted(CORPUS.glob(f"tmd/files/*.{kind}"))]
    whole = [path for path in paths if path.stem != "yaroze-temp1"]
    archive = b"".join(noise(number, number) + path.read_bytes() for number, path in enumerate(whole))
    data = framed(discs.iso({"PACK.ARC": archive})[0], layout) if layout else archive
    found = cli("scan", write(tmp_path / "a.bin", data), "--json", "--extract", tmp_path / "out").json[
        "found"
    ]
    assert [(each["format"], (tmp_path / "out" / Hit(**each).file_name).read_bytes()) for each in found] == [
        (path.suffix[1:], path.read_bytes()) for path in whole
    ]


@needs_corpus
def test_no_other_file_of_the_corpus_has_a_false_hit(tmp_path):
    paths = [path for path in CORPUS.rglob("*") if path.is_file() and not path.name.endswith(".json.gz")]
    tods_elsewhere = {"tod-lookalike.hmd": ("tod", 0), "embedded.bin": ("tod", 64)}  # decoys, but real TODs
    for path in paths:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        own = tods_elsewhere.get(path.name, (path.suffix[1:].lower(), 0))
        for found in scan(write(tmp_path / "a.dat", bytes(4) + data)):
            if isinstance(found, Hit) and (found.format in FILES or path.suffix[1:] in FILES):
                assert (found.format, found.offset - 4) == own, path
    assert len(paths) > 500
