"""Seeded damage to a file's bytes. PSX_INSPECTOR_FUZZ_ROUNDS multiplies the length of every fuzz test."""

import os
from random import Random

ROUNDS = int(os.environ.get("PSX_INSPECTOR_FUZZ_ROUNDS", "1"))
HEADER_BYTES = 128


def mutated(data: bytes, random: Random) -> bytes:
    """`data` with one to eight faults: few, as a rule, so that most of the file still makes sense."""
    damaged = bytearray(data)
    for _ in range(random.choice((1, 1, 1, 2, 2, 4, 8))):
        if damaged:
            (damage,) = random.choices(
                (_flip_bit, _set_word, _set_halfword, _splice, _truncate), weights=(6, 8, 6, 3, 1)
            )
            damage(damaged, random)
    return bytes(damaged)


def _place(data, random, alignment=1):
    """An offset, often in the header, where the counts and sizes are."""
    end = min(len(data), HEADER_BYTES) if random.random() < 0.25 else len(data)
    return random.randrange(end) // alignment * alignment


def _flip_bit(data, random):
    data[_place(data, random)] ^= 1 << random.randrange(8)


def _set_word(data, random):
    _set_edge_value(data, random, 4)


def _set_halfword(data, random):
    _set_edge_value(data, random, 2)


def _set_edge_value(data, random, size):
    at = _place(data, random, random.choice((size, size, size, 1)))
    size = min(size, len(data) - at)
    old = int.from_bytes(data[at : at + size], "little")
    span = 1 << 8 * size
    infinity, largest_float = 0x7F800000, 0x7F7FFFFF
    edges = (0, span // 2, 1 << random.randrange(8 * size), old, len(data), len(data) // 4)
    value = random.choice((*edges, infinity, largest_float)) + random.choice((-1, 0, 0, 1))
    data[at : at + size] = (value % span).to_bytes(size, "little")


def _splice(data, random):
    """Overwrite, insert or delete a run, with bytes from elsewhere in the file."""
    alignment = random.choice((1, 4, 4))
    source, target = _place(data, random, alignment), _place(data, random, alignment)
    run = data[source : source + alignment * random.randint(1, 16)]
    new, replaced = random.choice(((run, len(run)), (run, 0), (b"", len(run))))
    data[target : target + replaced] = new


def _truncate(data, random):
    del data[_place(data, random) :]
