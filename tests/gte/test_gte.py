import gzip
import json
import math
from collections import defaultdict

import pytest

from gte import Gte, fixed
from gte.matrix import IDENTITY, Transform, compose, multiply
from tests.corpus import each


@each("path", "gte/*.jsonl*")
def test_every_recorded_case(path):
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    wrong = defaultdict(list)
    for case in map(json.loads, text.splitlines()):
        gte = Gte()
        for kind, *values in case["steps"]:
            if kind == "w":
                gte.write(*values)
            elif kind == "x":
                gte.execute(*values)
            elif gte.read(values[0]) & values[2] != values[1]:
                wrong[case["id"]].append(values[0])
    assert not wrong


@pytest.mark.parametrize("register", [-1, 64])
def test_a_register_that_does_not_exist_is_refused(register):
    with pytest.raises(ValueError, match="0 to 63"):
        Gte().read(register)


def test_the_table_root_is_low_by_under_one_percent():
    for value in range(1 << 16, 1 << 31, 7_654_321):
        assert 0.99 * math.sqrt(value) < fixed.square_root(value) <= math.sqrt(value)


def test_matrix_products_saturate():
    big = tuple(7 * element for element in IDENTITY)
    assert multiply(big, big)[0] == 32767
    assert compose(Transform(big, (1, 2, 3)), Transform(IDENTITY, (10, 0, 0))) == (big, (71, 2, 3))
