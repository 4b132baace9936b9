"""Disc images of every framing: what is extracted, and what `--offset` opens, is what was planted."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import random
import zipfile

import pytest

from formats.compression import compressed
from formats.disc.detection import find_sectors
from inspector.sources.disc.container import open_container
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import Remark, asset_at, scan
from tests import discs, samples
from tests.corpus import CORPUS, needs_corpus
from tests.discs import SECTOR, cue, form_2, framed, noise, riff
from tests.inspector.sources.disc.test_scan import GAME, HMD, IN_GAME, TIM, hits
from tests.samples import write

RAW = "MODE2/2352"
FRAMED = [layout for layout in discs.LAYOUTS if layout != "MODE1/2048"]
WITH_FORM_2 = ["MODE2/2352", "MODE2/2336", "MODE2/2340", "MODE2/2448"]
PACK = noise(101) + TIM + noise(33) + HMD + noise(3000)
OTHER = samples.tim(size=(32, 90), colour=samples.GREEN)
REPORTED = CORPUS / "reported"


def contents(path):
    """The bytes of each hit, which its offset alone must give too."""
    found = hits(path)
    with open_container(path) as container:
        extracted = [container.read(hit.offset, hit.size) for hit in found]
    with open_container(path) as container:
        assert [asset_at(container, hit.offset) for hit in found] == list(zip(extracted, found, strict=True))
    return extracted


def remarks(path):
    return " ".join(each.text for each in scan(path) if isinstance(each, Remark))


@pytest.mark.parametrize("true", discs.LAYOUTS)
@pytest.mark.parametrize("declared", ["MODE1/2048", "MODE1/2352", "MODE2/2352", "MODE2/2336"])
def test_the_datas_framing_overrules_the_sheets(tmp_path, true, declared):
    for data, assets in ((GAME, [HMD, TIM, TIM]), (PACK * 2, [TIM, HMD] * 2)):
        write(tmp_path / "game.bin", framed(data, true) + OTHER * 3)
        audio = f"TRACK 02 AUDIO\nINDEX 01 {discs.time_of(-(-len(data) // SECTOR))}"
        sheet = write(tmp_path / "game.cue", cue(layout=declared) + audio)
        assert contents(sheet) == assets and not remarks(sheet)


@pytest.mark.parametrize("layout", discs.LAYOUTS)
@pytest.mark.parametrize("size", [7, 44, 256, 1536, 150 * 2048, 150 * 2352])
def test_a_header_and_a_footer_change_no_hit(tmp_path, layout, size):
    image = write(tmp_path / "game.nrg", bytes(size) + framed(GAME, layout) + b"CUEX" + noise(150))
    assert hits(image) == IN_GAME and not remarks(image)


@pytest.mark.parametrize("layout", FRAMED)
@pytest.mark.parametrize("wrap", [bytes, riff, noise(100).__add__], ids=["bare", "riff", "header"])
def test_a_file_copied_with_its_framing(tmp_path, layout, wrap):
    path = write(tmp_path / "pack.dat", wrap(framed(PACK, layout)))
    assert contents(path) == [TIM, HMD] and hits(path)[0].offset == 101


@pytest.mark.parametrize("before", [b"", OTHER], ids=["first", "in the middle"])
@pytest.mark.parametrize("data", [PACK, GAME], ids=["file", "disc"])
def test_raw_sectors_among_an_archives_other_contents(tmp_path, before, data):
    found = contents(write(tmp_path / "a.dat", before + framed(data, RAW) + noise(3) + OTHER))
    assert found.count(OTHER) == 1 + bool(before) and set(found) == {OTHER, TIM, HMD}


@pytest.mark.parametrize("fill", [b"\0", b"\x11", b"\0\0\x08\0", b"\x08\x08"])
def test_a_fill_is_not_taken_for_subheaders(fill):
    assert find_sectors(io.BytesIO(fill * 2336 * 9), 0, len(fill) * 2336 * 9) is None


def test_a_volume_descriptor_in_a_memory_dump_is_no_disc(tmp_path):
    dump = noise(100_000) + GAME[16 * SECTOR : 17 * SECTOR] + noise(9000) + TIM
    assert hits(write(tmp_path / "ram.bin", dump)) == [Hit("tim", len(dump) - len(TIM), len(TIM), None)]


@pytest.mark.parametrize("layout", WITH_FORM_2)
@pytest.mark.parametrize("start", [0, 2040, 2048, 2200, 2323])
def test_form_2_sectors_hold_2324_bytes(tmp_path, layout, start):
    stream = form_2(noise(start) + OTHER + HMD, layout)
    path = write(tmp_path / "game.bin", framed(GAME, layout) + stream + framed(TIM, layout))
    assert contents(path) == [HMD, TIM, TIM, OTHER, HMD, TIM]
    sectors = path.stat().st_size // discs.LAYOUTS[layout][1]
    assert hits(path)[-1].offset == sectors * SECTOR - len(discs.whole_sectors(TIM))


@pytest.mark.parametrize("seed", range(8))
def test_sectors_of_any_mode_and_form_follow_each_other(cli, tmp_path, seed):
    chance, planted = random.Random(seed), [TIM, HMD, OTHER] * 100
    data = io.BytesIO(b"".join(chance.randbytes(chance.randrange(3000)) + each for each in planted))
    kinds = (
        lambda: framed(data.read(SECTOR), RAW),
        lambda: framed(data.read(SECTOR), "MODE1/2352"),
        lambda: form_2(data.read(discs.FORM_2_DATA), RAW),
        lambda: form_2(samples.tim(), RAW, discs.XA_AUDIO) * chance.choice((1, 1, 7)),
    )
    sectors = [kinds[3]()]
    while data.tell() < len(data.getbuffer()):
        sectors.append(chance.choice(kinds)())
    path = write(tmp_path / "mixed.bin", b"".join(sectors))
    assert contents(path) == planted
    assert "has sound" in cli("dump", path, "--offset", 0).err


@pytest.mark.parametrize("layout", discs.LAYOUTS)
@pytest.mark.parametrize("data", [GAME, PACK], ids=["disc", "no directory"])
def test_a_stored_pregap_changes_no_hit(tmp_path, layout, data):
    expected = hits(write(tmp_path / "game.iso", data))
    sheet = cue(layout=layout).replace("INDEX 01 00:00", "INDEX 00 00:00:00\nINDEX 01 00:02")
    for gap in (framed(bytes(150 * SECTOR), layout), bytes(150 * discs.LAYOUTS[layout][1])):
        write(tmp_path / "game.bin", gap + framed(data, layout))
        assert hits(write(tmp_path / "game.cue", sheet)) == expected


def test_every_data_track_is_searched(cli, tmp_path):
    first, second = framed(GAME, RAW), framed(discs.iso({"LATE.TIM": OTHER})[0], "MODE1/2352")
    audio, sectors = TIM.ljust(4 * 2352, b"\0"), len(first) // 2352
    for name, data in (("all", first + audio + second), ("a", first), ("b", audio), ("c", second)):
        write(tmp_path / f"{name}.bin", data)
    later = f"TRACK 2 AUDIO\nINDEX 1 {discs.time_of(sectors)}\n"
    later += f"TRACK 3 {RAW}\nINDEX 1 {discs.time_of(sectors + 4)}"
    for text in (cue("all.bin") + later, cue("a.bin") + cue("b.bin", "AUDIO") + cue("c.bin")):
        sheet = write(tmp_path / "game.cue", text)
        assert contents(sheet) == [HMD, TIM, TIM, OTHER]
        assert hits(sheet)[:3] == IN_GAME and hits(sheet)[3].name == "LATE.TIM"
    assert "is an input" in cli("vram", sheet, "--offset", IN_GAME[1].offset, "-o", tmp_path / "c.bin").err


@pytest.mark.parametrize(
    ("named", "renamed"),
    [("old.bin", "New.bin"), ("old.bin", "NEW.IMG"), ("Old (Track 1).bin", "New (Track 1).bin")],
)
def test_a_renamed_image_is_found_by_its_sheets_name(cli, tmp_path, named, renamed):
    write(tmp_path / renamed, framed(GAME, RAW))
    sheet = write(tmp_path / "New.cue", cue(named))
    assert hits(sheet) == IN_GAME and f"{named} is not there, so {renamed}" in cli("scan", sheet).err


def test_another_tracks_file_does_not_stand_in_for_a_missing_one(cli, tmp_path):
    write(tmp_path / "game.bin", noise(2352))
    result = cli("scan", write(tmp_path / "game.cue", cue("gone.bin") + cue("game.bin", "AUDIO")))
    assert result.status == 2 and "names gone.bin" in result.err


@pytest.mark.parametrize("layout", discs.LAYOUTS)
@pytest.mark.parametrize("rest", [0, 5, 700])
def test_a_cut_image_gives_its_whole_assets_and_says_so(cli, tmp_path, layout, rest):
    size = (IN_GAME[1].offset // SECTOR + 1) * discs.LAYOUTS[layout][1] + rest
    write(tmp_path / "game.bin", framed(GAME, layout)[:size])
    for path in (tmp_path / "game.bin", write(tmp_path / "game.cue", cue(layout=layout))):
        assert hits(path) == IN_GAME[:1] and "game.bin is cut short" in cli("scan", path).err


def test_a_link_to_an_audio_track_is_no_sign_of_a_cut(tmp_path):
    for attributes, is_cut in ((b"\x45\x55", False), (b"\x0d\x55", True)):
        link = discs.record(b"SONG.DA;1", 9000, SECTOR, extension=bytes(4) + attributes + b"XA" + bytes(6))
        image = write(tmp_path / "game.iso", discs.volume(SECTOR) + discs.whole_sectors(link))
        assert ("cut short" in remarks(image)) == is_cut


def zipped(data):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("game.bin", data)
    return archive.getvalue()


PACKED = {
    "chd": (b"MComprHD" + PACK, "CHD", "chdman extractcd"),
    "pbp": (b"\0PBP" + PACK, "PBP", "psxpackager"),
    "ecm": (b"ECM\0" + PACK, "ECM", "ecm2bin"),
    "7z": (b"7z\xbc\xaf\x27\x1c" + PACK, "7z", "7z x"),
    "rar": (b"Rar!\x1a\x07\0" + PACK, "RAR", "unrar x"),
    "zip": (zipped(GAME), "zip", "7z x"),
    "gz": (gzip.compress(GAME), "gzip", "gzip -d"),
    "bz2": (bz2.compress(GAME), "bzip2", "bzip2 -d"),
    "xz": (lzma.compress(GAME), "xz", "xz -d"),
    "zst": (compressed(GAME), "zstd", "zstd -d"),
}


@pytest.mark.parametrize("extension", PACKED)
def test_every_command_names_a_compressed_format_and_its_converter(cli, tmp_path, extension):
    data, title, converter = PACKED[extension]
    image, out = write(tmp_path / f"game.{extension}", data), tmp_path / "out.png"
    commands = (["scan"], ["dump"], ["dump", "--offset", 4], ["check"], ["trace"], ["export", "-o", out])
    for path in (image, write(tmp_path / "other.bin", data), write(tmp_path / "a.cue", cue(image.name))):
        for command in (*commands, ["render", "-o", out], ["vram", "-o", out]):
            result = cli(*command, path)
            assert result.status == 2 and title in result.err and converter in result.err, (command, path)


def test_a_sheet_whose_image_was_compressed_says_so(cli, tmp_path):
    write(tmp_path / "game.bin.ecm", PACKED["ecm"][0])
    result = cli("scan", write(tmp_path / "game.cue", cue()))
    assert result.status == 2 and "ecm2bin" in result.err and "game.bin.ecm" in result.err


@needs_corpus
@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("sector-2448/game.mdf", "sector-2448"),
        ("raw-2336/pack.dat", "raw-2336"),
        ("riff-cdxa/pack.dat", "riff-cdxa"),
        ("unaligned/prog.cpe", "unaligned"),
        ("loose-cue/d.cue", "loose-cue"),
        ("stray-quote/d.cue", "loose-cue"),
    ],
)
def test_the_planted_files_come_out(cli, tmp_path, file, expected):
    assert cli("scan", REPORTED / file, "--extract", tmp_path / "out").status == 0
    digests = sorted(hashlib.sha256(each.read_bytes()).hexdigest() for each in (tmp_path / "out").iterdir())
    assert digests == json.loads((REPORTED / "expected.json").read_text())[expected]["sha256"]


@needs_corpus
def test_the_recorded_wrong_sheets_cut_image_and_hidden_hit():
    folder = REPORTED / "wrong-cue"
    for sheet in ("wrong.cue", "wrong2.cue"):
        assert hits(folder / sheet) == hits(folder / "game.iso") != []
        assert contents(folder / sheet) == contents(folder / "game.iso")
    assert "cut short" in remarks(folder / "cut.bin")
    assert 0x9A0 in [hit.offset for hit in hits(REPORTED / "hidden-hit" / "ram.bin")]
