"""The records of MIMe: weighted differences for vertices, normals and joints."""

from collections.abc import Iterator

from formats.layout import S16, S32, U16, layout, meaning

JOINT_AXES, JOINT_ANGLES = 0x0401_0010, 0x0401_0011
VERTICES, NORMALS = 0x0401_0020, 0x0401_0021
RESET = 8  # added to one of those, it gives the type that undoes it
TYPES = frozenset(
    kind | reset for kind in (JOINT_AXES, JOINT_ANGLES, VERTICES, NORMALS) for reset in (0, RESET)
)

ID_MASK = 0xFFFF
MAX_WEIGHTS = 32
USES_ROTATION, USES_TRANSLATION = 1, 2

_MASK, _FLAGS = meaning("<u4", "weight_mask"), meaning("<u2", "joint_flags")
_ELEMENT, _IN_SECTION = meaning("<u4", "element"), meaning("<u4", "difference_word")

WEIGHT = layout(weight=meaning("<i4", "weight"))
BLOCK_OFFSET = layout(block=_IN_SECTION)

# Followed by the offsets of its differences from the block, and of its `changed` flags from the section.
VECTOR_BLOCK = layout(flag_count=U16, difference_count=U16, weight_mask=_MASK)
DIFFERENCE_OFFSET = layout(difference=meaning("<u4", "block_word"))
FLAG_OFFSET = layout(flag=_IN_SECTION)
VECTOR_DIFFERENCE = layout(first=_ELEMENT, pad=U16, count=U16)  # followed by its vectors
RESET_BLOCK = layout(pad=U16, range_count=U16)
RESET_RANGE = layout(first=_ELEMENT, first_original=meaning("<u4", "original"), changed=U16, count=U16)

# Followed by its differences, and then by a save area.
JOINT_BLOCK = layout(coordinate=meaning("<u2", "coordinate"), difference_count=U16, weight_mask=_MASK)
JOINT_DIFFERENCE = SAVED_ANGLES = layout(rotation=(S16, 3), flags=_FLAGS, translation=(S32, 3))
SAVED_MATRIX = layout(matrix=(S16, 9), flags=_FLAGS, translation=(S32, 3))


def weight_indices(mask: int) -> Iterator[int]:
    """The weight of each difference of a block, in order."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
