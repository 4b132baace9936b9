"""The records of MIMe: weighted differences for vertices, normals and joints."""

from collections.abc import Iterator

from formats.layout import HEX16, HEX32, S16, S32, U16, U32, layout

JOINT_AXES, JOINT_ANGLES = 0x0401_0010, 0x0401_0011
VERTICES, NORMALS = 0x0401_0020, 0x0401_0021
RESET = 8  # added to one of those, it gives the type that undoes it
TYPES = frozenset(
    kind | reset for kind in (JOINT_AXES, JOINT_ANGLES, VERTICES, NORMALS) for reset in (0, RESET)
)

ID_MASK = 0xFFFF
MAX_WEIGHTS = 32
USES_ROTATION, USES_TRANSLATION = 1, 2

# Followed by the offsets of its differences from the block, and of its `changed` flags from the section.
VECTOR_BLOCK = layout(flag_count=U16, difference_count=U16, weight_mask=HEX32)
VECTOR_DIFFERENCE = layout(first=U32, pad=U16, count=U16)  # followed by its vectors
RESET_BLOCK = layout(pad=U16, range_count=U16)
RESET_RANGE = layout(first=U32, first_original=U32, changed=U16, count=U16)

# Followed by its differences, and then by a save area.
JOINT_BLOCK = layout(coordinate=U16, difference_count=U16, weight_mask=HEX32)
JOINT_DIFFERENCE = SAVED_ANGLES = layout(rotation=(S16, 3), flags=HEX16, translation=(S32, 3))
SAVED_MATRIX = layout(matrix=(S16, 9), flags=HEX16, translation=(S32, 3))


def weight_indices(mask: int) -> Iterator[int]:
    """The weight of each difference of a block, in order."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
