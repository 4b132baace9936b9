import json
import struct

import numpy as np
import pytest

from formats.disc.track import Track
from formats.hmd.writer import HmdWriter, NewImage
from formats.tim import read_tim, write_tim
from inspector.sources.disc.hits import Hit
from inspector.sources.disc.search import scan
from tests import discs, samples
from tests.corpus import CORPUS, each, needs_corpus
from tests.discs import SECTOR, cue, framed, noise, record
from tests.samples import link, write

TIM, HMD = samples.tim(size=(64, 40)), samples.textured_square()
PIECE = 1 << 20


def hits(path):
    return [found for found in scan(path) if isinstance(found, Hit)]


def hits_in(data, tmp_path):
    return hits(write(tmp_path / "archive.dat", data))


def game():
    """The model crosses a sector, inside an archive. The last texture is in no file."""
    image, at = discs.iso({"DATA": {"DEEP": {"PACK.ARC": noise(2000) + HMD}}, "LOGO.TIM": TIM})
    return image + TIM, [
        Hit("hmd", at["DATA/DEEP/PACK.ARC"] + 2000, len(HMD), "DATA/DEEP/PACK.ARC"),
        Hit("tim", at["LOGO.TIM"], len(TIM), "LOGO.TIM"),
        Hit("tim", len(image), len(TIM), None),
    ]


GAME, IN_GAME = game()


@pytest.fixture
def disc(tmp_path):
    write(tmp_path / "game.bin", framed(GAME, "MODE2/2352"))
    return write(tmp_path / "game.cue", cue())


@pytest.mark.parametrize("layout", discs.LAYOUTS)
@pytest.mark.parametrize("opened", ["game.cue", "game.bin"])
def test_every_layout_gives_the_original_bytes(cli, tmp_path, layout, opened):
    write(tmp_path / "game.bin", framed(GAME, layout))
    write(tmp_path / "game.cue", cue(layout=layout))
    result = cli("scan", tmp_path / opened, "--json", "--extract", tmp_path / "out")
    assert result.json == {"found": [hit._asdict() for hit in IN_GAME]}
    assert [(tmp_path / "out" / hit.file_name).read_bytes() for hit in IN_GAME] == [HMD, TIM, TIM]


@pytest.mark.parametrize("layout", discs.LAYOUTS)
def test_audio_tracks_are_left_out(tmp_path, layout):
    audio, sectors = framed(TIM, layout).ljust(4 * 2352, b"\0"), -(-len(GAME) // SECTOR)
    data, gap, after = framed(GAME, layout), discs.time_of(sectors), discs.time_of(sectors + 3)
    write(tmp_path / "game.bin", data + audio)
    write(tmp_path / "late.bin", audio + data)
    write(tmp_path / "data.bin", data)
    write(tmp_path / "audio.bin", audio)
    for sheet in (
        cue(layout=layout) + f"TRACK 02 AUDIO\nINDEX 00 {gap}\nINDEX 01 {after}\n",
        cue("data.bin", layout) + cue("audio.bin", "AUDIO"),
        cue("audio.bin", "AUDIO") + cue("data.bin", layout),
        cue("late.bin", "AUDIO") + f"TRACK 02 {layout}\nINDEX 01 00:00:04\n",
    ):
        assert hits(write(tmp_path / "game.cue", sheet)) == IN_GAME, sheet


SHEETS = {
    "crlf": cue().replace("\n", "\r\n"),
    "bom": cue().encode("utf-8-sig"),
    "a title in another encoding": f'TITLE "Astérix"\n{cue()}'.encode("cp1252"),
    "tabs": cue().replace(" ", "\t"),
    "lower case": cue().lower(),
    "upper case": cue().upper(),
    "no quotes": cue().replace('"', ""),
    "another system's folder": cue("C:\\Rips\\GAME.BIN"),
    "no file type": cue().replace(" BINARY", ""),
    "no file type and no quotes": cue().replace(" BINARY", "").replace('"', ""),
    "no closing quote": cue().replace('bin"', "bin"),
    "no spaces round the name": cue().replace(' "game.bin" ', '"game.bin"'),
    "quotes round the sheet": f'"{cue().strip()}"',
    "quotes round each line": "\n".join(f'"{line}"' for line in cue().replace('"', '""').splitlines()),
    "typographic quotes": cue().replace('"game.bin"', "\u201cgame.bin\u201d").encode(),
    "single quotes": cue().replace('"', "'"),
    "an unknown track type": cue(layout="MODE2_RAW"),
    "data called audio": cue(layout="AUDIO"),
    "a pregap that is not stored": cue().replace("INDEX 01 00:00", "INDEX 00 00:00:00\nINDEX 01 00:02"),
    "a missing audio file": cue() + cue("gone.wav", "AUDIO"),
    "one digit": 'REM by hand\nFILE "game.bin" BINARY\nTRACK 1 MODE2/2352\nFLAGS DCP\nINDEX 1 0:0:0',
    "a long line": f"FILE{' ' * 200_000}x{' ' * 200_000}!\n{cue()}",
}


@pytest.mark.parametrize("kind", SHEETS)
def test_cue_sheets_as_users_save_them(disc, kind):
    assert hits(write(disc, SHEETS[kind])) == IN_GAME


def test_a_name_with_spaces_and_accents(disc):
    disc.with_suffix(".bin").rename(disc.with_name("Astérix (Track 1).bin"))
    assert hits(write(disc, cue("Astérix (Track 1).bin").encode())) == IN_GAME


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (cue("gone.bin"), "names gone.bin"),
        (cue() + cue("second.bin"), "names second.bin"),
        (cue().replace("00:00:00", "soon"), "line 3"),
        (cue() + "TRACK 02 AUDIO\n", "INDEX 01"),
        (cue() + "TRACK 02 AUDIO\nINDEX 01 00:09:00\nTRACK 03 AUDIO\nINDEX 01 00:08:00", "line 7"),
        (cue() * 100, "99 tracks"),
        ("", "not a usable cue sheet"),
        (cue().encode("utf-16"), "UTF-8"),
        (cue("Astérix.bin").encode("cp1252"), "UTF-8"),
    ],
)
def test_a_bad_cue_sheet_is_explained(cli, disc, sheet, cause):
    result = cli("scan", write(disc.with_name("other.cue"), sheet))
    assert result.status == 2 and "other.cue" in result.err and cause in result.err


@pytest.mark.parametrize("asset", [TIM, HMD], ids=["tim", "hmd"])
def test_an_asset_is_found_once_across_a_pieces_border_and_at_the_end(tmp_path, asset):
    for offset in (0, *range(1, 4), *range(PIECE - 24, PIECE + 4)):
        assert [hit[1:3] for hit in hits_in(bytes(offset) + asset, tmp_path)] == [(offset, len(asset))]


@pytest.mark.parametrize("data", [b"", b"\x10", bytes(PIECE), noise(16 * PIECE), TIM[:-4]], ids=len)
def test_no_hit_says_why(cli, tmp_path, data):
    result = cli("scan", write(tmp_path / "data.bin", data), "--json")
    assert (result.status, result.json) == (0, {"found": []}) and "compress" in result.err


def test_signatures_amid_random_bytes_are_no_hits(tmp_path):
    words = np.frombuffer(noise(4 * PIECE), "<u4").reshape(-1, 16).copy()
    words[:, :2] = np.resize([(0x10, 8), (0x10, 2), (0x50, 0), (0x50, 1)], (len(words), 2))
    words[::3, 2:4] &= 0xFF
    assert hits_in(words.tobytes(), tmp_path) == []


def model_with_a_large_image():
    writer = HmdWriter()
    writer.add_image(NewImage(640, 0, np.full((64, 64), 0x1111, np.uint16)))
    return writer.to_bytes()


@pytest.mark.parametrize(
    "outer", [samples.tim(size=(64, 64)), model_with_a_large_image()], ids=["tim", "hmd"]
)
@pytest.mark.parametrize("inner", [TIM, HMD], ids=["tim", "hmd"])
@pytest.mark.parametrize("place", [1001, 8000])
def test_a_stale_header_hides_nothing(cli, tmp_path, outer, inner, place):
    result = cli("scan", write(tmp_path / "ram.bin", outer[:place] + inner + bytes(9000)), "--json")
    found = [(each["offset"], each["size"]) for each in result.json["found"]]
    assert found == [(0, len(outer)), (place, len(inner))] and "at 0x0 spans another hit" in result.err


def test_hits_that_overlap_cannot_fill_a_drive(cli, tmp_path):
    whole = write_tim(16, np.zeros((512, 1024), np.uint16), (0, 0))
    result = cli("scan", write(tmp_path / "a.dat", whole[:20] * 1100 + whole), "--extract", tmp_path / "out")
    assert result.status == 2 and "overlap" in result.err and not (tmp_path / "out").exists()


def test_a_hit_of_the_size_of_vram_opens_as_what_it_is(cli, tmp_path):
    texture = write_tim(16, np.ones((512, 1000), np.uint16), (0, 0)).ljust(1 << 20, b"\0")
    image = write(tmp_path / "game.iso", discs.iso({"BIG.TIM": texture})[0])
    (hit,) = hits(image)
    assert hit.size == 1 << 20
    assert cli("dump", image, "--offset", hit.offset, "--json").json["format"] == "tim"


ODD_TIM = samples.tim(size=(3, 3))


@pytest.mark.parametrize(
    ("name", "contents", "sizes"),
    [
        ("A.TIM", ODD_TIM + bytes(2), [len(ODD_TIM) + 2]),
        ("A.DAT", ODD_TIM + b"\1\2", [len(ODD_TIM) + 2]),
        ("A.HMD", HMD + noise(5000), [len(HMD) + 5000]),
        ("A.ARC", HMD + noise(5000), [len(HMD)]),
        ("TWO.TIM", TIM + bytes(99_999) + TIM, [len(TIM)] * 2),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_hit_that_is_a_whole_file_has_the_directorys_size(tmp_path, name, contents, sizes):
    found = hits_in(framed(discs.iso({name: contents})[0], "MODE2/2352"), tmp_path)
    assert [hit.size for hit in found] == sizes


NEAR_MISSES = {
    "tim": struct.pack("<5I", 0x10, 2, 100, 0, 0x0001_0001),
    "hmd": struct.pack("<4I", 0x50, 0, 9, 1),
    "mapped hmd": struct.pack("<5I", 0x50, 1, 0x8001_0000, 1, 0x8001_0100),
    "hmd whose set leads nowhere": struct.pack("<11I", 0x50, 0, 5, 1, 8, 1, 1, 0, 0x7000_0000, 6, 0),
}


@pytest.mark.parametrize("kind", NEAR_MISSES)
def test_near_misses_are_read_a_few_times_at_most_and_report_progress(tmp_path, monkeypatch, kind):
    sizes, read = [], Track.read
    monkeypatch.setattr(Track, "read", lambda *given: sizes.append(len(data := read(*given))) or data)
    path = write(tmp_path / "near.dat", NEAR_MISSES[kind] * 2000 + bytes(3 * PIECE))
    shares = list(scan(path))
    assert not any(isinstance(share, Hit) for share in shares)
    assert len(shares) > 20 and shares == sorted(shares) and shares[-1] == 1
    assert sum(sizes) < 5 * path.stat().st_size


@pytest.mark.parametrize(
    "name", ["../../UP.TIM", "..\\UP.TIM", "/ROOT.TIM", "C:UP", "..", "CON", "\x1b[2J\0"]
)
def test_a_name_cannot_lead_outside_the_folder(cli, tmp_path, name):
    image, out = write(tmp_path / "game.iso", discs.iso({"..": {name: TIM}})[0]), tmp_path / "a" / "b" / "out"
    result = cli("scan", image, "--extract", out)
    assert result.status == 0 and "\x1b" not in result.out
    assert [each.parent for each in tmp_path.rglob("*") if each.is_file() and each != image] == [out]


def test_extracting_replaces_no_other_file_and_follows_no_link(cli, disc, tmp_path):
    out = tmp_path / "out"
    assert [cli("scan", disc, "--extract", out).status for _ in range(2)] == [0, 0]
    edited = write(out / IN_GAME[0].file_name, "edited")
    assert "exists already" in cli("scan", disc, "--extract", out).err and edited.read_text() == "edited"
    assert "cannot be made a folder" in cli("scan", disc, "--extract", edited).err
    edited.unlink()
    link(edited, tmp_path / "outside")
    assert cli("scan", disc, "--extract", out).status == 2 and not (tmp_path / "outside").exists()


def test_looping_and_huge_directories_end(tmp_path):
    sectors, root = 500, discs.ROOT
    endless = b"".join(
        discs.whole_sectors(
            record(b"LOOP", root, 0xFFFF_FFFF, True)
            + record(b"NEXT", root + number + 1, 0xFFFF_FFFF, True)
            + record(b"A.TIM;1", root + sectors, len(TIM))
        )
        for number in range(sectors)
    )
    (hit,) = hits_in(discs.volume(0xFFFF_FFFF) + endless + TIM, tmp_path)
    assert hit.name.endswith("A.TIM")


@pytest.mark.parametrize(
    "command",
    [["dump", "--json"], ["trace"], ["explain", "--pixel", "160,120", "--json"]],
    ids=lambda words: words[0],
)
def test_offset_prints_what_the_loose_file_does(cli, disc, tmp_path, command):
    inside = cli(*command, disc, "--offset", hex(IN_GAME[0].offset))
    loose = cli(*command, write(tmp_path / IN_GAME[0].file_name, HMD))
    assert inside.status == 0
    assert inside.out.replace(f"game.cue@{IN_GAME[0].offset:#x}", IN_GAME[0].file_name) == loose.out


@pytest.mark.parametrize(
    ("command", "out", "index"),
    [("render", "o.png", 0), ("vram", "o.bin", 1), ("export", "o.png", 1), ("export", "o.glb", 0)],
)
def test_offset_writes_what_the_loose_file_does(cli, disc, tmp_path, command, out, index):
    hit, out = IN_GAME[index], tmp_path / out
    loose = write(tmp_path / hit.file_name, GAME[hit.offset :][: hit.size])
    assert cli(command, loose, "-o", out).status == 0
    expected = out.read_bytes()
    out.unlink()
    assert cli(command, disc, "--offset", hit.offset, "-o", out).status == 0
    assert out.read_bytes() == expected


@pytest.mark.parametrize(("name", "what"), [("game.cue", "is a cue sheet"), ("game.bin", "is a disc image")])
def test_a_disc_without_an_offset_is_explained(cli, disc, name, what):
    for command in (["dump"], ["check"], ["export", "-o", disc.with_name("a.glb")]):
        result = cli(*command, disc.with_name(name))
        assert result.status == 2 and all(words in result.err for words in (what, "scan", "--offset"))


def test_offset_never_overwrites_the_image(cli, disc):
    result = cli("vram", disc, "--offset", IN_GAME[1].offset, "-o", disc.with_suffix(".bin"))
    assert result.status == 2 and hits(disc) == IN_GAME


@pytest.mark.parametrize(
    ("offset", "cause"), [("4", "game.cue@0x4"), ("999999", "has only"), ("x", "0x1000")]
)
def test_a_wrong_offset_is_explained(cli, disc, offset, cause):
    result = cli("dump", disc, "--offset", offset)
    assert result.status == 2 and cause in result.err


def embedded(path, tmp_path):
    """What a scan cuts out of random bytes around this file."""
    data = path.read_bytes()
    offset = len(data) % 997
    archive = noise(offset) + data + noise(PIECE, len(data))
    (hit,) = hits_in(archive, tmp_path)
    assert (hit.format, hit.offset) == (path.suffix[1:].lower(), offset)
    return archive[offset:][: hit.size]


@each("path", "tim/real/*.tim", "hmd/tim/*.tim", "tim/generated/length-*.tim")
def test_corpus_tims_are_found_whole(path, tmp_path):
    (found,), original = read_tim(embedded(path, tmp_path)).images, read_tim(path.read_bytes()).images[0]
    assert not found.pixels.missing and np.array_equal(found.pixels.cells, original.pixels.cells)


@each("path", "hmd/*.hmd", "traces/*/*.hmd", "hmd/oddities/*-loop.hmd")
def test_corpus_hmds_are_found_and_end_within_their_file(path, tmp_path):
    assert path.read_bytes().startswith(embedded(path, tmp_path))


@each("path", "tim/real/*.tim", "hmd/tim/*.tim")
def test_corpus_tims_come_off_a_disc_as_they_went_on(path, tmp_path):
    (hit,) = hits_in(discs.iso({"A.TIM": path.read_bytes()})[0], tmp_path)
    assert hit.size == path.stat().st_size


@needs_corpus
def test_extracted_hmds_trace_as_the_originals(cli, tmp_path):
    compared = 0
    for path in sorted(CORPUS.glob("traces/*/*.setup.json")):
        setup = json.loads(path.read_text())
        setup.pop("watch", None)  # it can name padding, which no record reaches
        model = path.parent / setup["model"]
        if (found := embedded(model, tmp_path)) != model.read_bytes():
            traces = []
            for data in (model.read_bytes(), found):
                write(tmp_path / "model.hmd", data)
                copy = write(tmp_path / "model.setup.json", json.dumps(setup | {"model": "model.hmd"}))
                traces.append(cli("trace", copy))
            assert traces[0].status == 0 and traces[0].out == traces[1].out, path
            compared += 1
    assert compared
