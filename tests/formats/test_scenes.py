import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.layout import FormatError
from formats.manifest import read_manifest
from formats.scenebin import Entry, Placement, read_scenebin, write_scenebin
from tests.corpus import CORPUS, needs_corpus

MORE_LENIENT_THAN_THE_CONVERTER = ("scene ", "\ufeff")


@needs_corpus
def test_manifests_convert_as_the_engines_converter_does():
    for case in json.loads((CORPUS / "scenes/manifest-cases.json").read_bytes()):
        data = case["text"].encode()
        if case["hex"]:
            assert write_scenebin(read_manifest(data).entries).hex() == case["hex"]
        elif case["text"].startswith(MORE_LENIENT_THAN_THE_CONVERTER):
            assert len(read_manifest(data).entries) == 1
        else:
            with pytest.raises(FormatError, match="line 1"):
                read_manifest(data)


def test_a_manifest_reads_the_same_however_it_was_typed():
    clean = read_manifest(b"texture A.TIM 320 auto 0 240\nobject B.MB")
    typed = read_manifest(
        b"\xef\xbb\xbf# note\r\n\r\nTEXTURE\tA.TIM  320 AUTO 0 240 \r\n \t\r\nObject B.MB\r\n"
    )
    assert typed.entries == clean.entries


def test_a_wrong_line_is_reported_by_its_number():
    with pytest.raises(FormatError, match="line 3: y is '512'"):
        read_manifest(b"# note\n\ntexture A.TIM 0 512 0 0")


names = st.text("ABC/._0", max_size=20)
numbers = st.integers(0, 0xFFFF)
entries = st.one_of(
    st.builds(Entry, st.sampled_from(["object", "vag", "scene"]), names),
    st.builds(Entry, st.just("texture_extra"), names, st.builds(Placement, *[numbers] * 5)),
)


@given(st.lists(entries, max_size=5))
def test_a_written_scene_reads_back(listed):
    assert list(read_scenebin(write_scenebin(listed)).entries) == listed
