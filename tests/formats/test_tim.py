import hashlib
import json

import numpy as np

from formats.tim import read_tim
from gpu.vram import texel_colours, texture_rgba
from tests.corpus import CORPUS, each


def sha256(array):
    return hashlib.sha256(np.ascontiguousarray(array)).hexdigest()


@each("path", "tim/**/*.tim")
def test_every_tim_gives_the_recorded_facts(path, cli):
    facts = json.loads((CORPUS / "tim/facts.json").read_bytes())[path.relative_to(CORPUS / "tim").as_posix()]
    dumped = cli("dump", path, "--json")
    assert [
        code for code in dumped.codes if code.startswith(("tim-", "clut-")) and code not in LAYOUT
    ] == facts["codes"]
    assert len(dumped.json["images"]) == len(facts["images"])
    for index, expected in enumerate(facts["images"]):
        assert dumped.json["images"][index].items() <= expected.items()
        image = read_tim(path.read_bytes()).images[index]
        cells, palettes = image.pixels.cells, list(image.palettes) or [None]
        assert sha256(cells) == expected["data_sha256"]
        if expected.get("colour_sha256"):
            assert sha256(texel_colours(cells, image.depth, palettes[0])) == expected["colour_sha256"]
        if expected.get("last_palette_colour_sha256"):
            assert (
                sha256(texel_colours(cells, image.depth, palettes[-1]))
                == expected["last_palette_colour_sha256"]
            )
        if expected.get("rgb24_sha256"):
            assert sha256(texture_rgba(cells, 24, None)[..., :3]) == expected["rgb24_sha256"]


LAYOUT = ("clut-overlap", "clut-misaligned")
