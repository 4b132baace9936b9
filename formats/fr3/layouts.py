"""The records of a level. Its payload has no offsets and no alignment, so it must be walked."""

import numpy as np

from formats.layout import HEX32, S8, S32, U8, U16, U32, layout

VERSIONS = range(37, 44)
FIRST_WITH_INDEX_TEXTURES = 38
FIRST_WITH_COLOUR_COUNT = 40
FIRST_WITH_STRIP_FLAG = 42
FIRST_WITH_FULL_NORMALS = 43
DETAIL_LEVELS, TERRAIN_LEVELS, PALETTES, CATEGORIES = 4, 3, 8, 9
FIRST_SHINE_CATEGORY = 6
RESTART, NO_MATRIX = 0xFFFF_FFFF, -1
NORMAL_LENGTH = 128

F32, U64 = np.dtype("<f4"), np.dtype("<u8")
LENGTH = layout(count=U64)
VERSION = layout(version=U16)
FLAG = layout(flag=U8)
TEXTURE = layout(width=U16, height=U16, id=HEX32)
TEXEL = layout(rgba=(U8, 4))
DRAW = layout(mode=HEX32, texture=S32)
TRIANGLE_COUNT = layout(triangle_count=U32)
RUN = layout(first_vertex=U32, length=U16, pad=U16)
INDEX = layout(index=U32)
VISIBILITY = layout(index_count=U32, triangle_count=U32, node=U16, prototype=U16)
WIND_RANGE = layout(index_count=U32, instance=U32, visibility=U32)
WIND_INSTANCE = layout(rows=(F32, 16), wind_index=U16, stiffness=F32)
BOUNDS = layout(category_bounds=(U32, CATEGORIES + 1))
COLOUR_INDEX = layout(colour_index=U16)
MATRIX = layout(rows=(F32, 16))
GROUP = layout(matrix=S32, start=U32, end=U32, has_normals=U8, pad=(U8, 3))
VERTEX = layout(position=(F32, 3), st=(F32, 2), normal=(S8, 3), tint=(U8, 4), pad=U8)
COLOUR_COUNT = layout(colour_count=U32)
