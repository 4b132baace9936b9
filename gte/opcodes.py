"""The command word: which command, and its option bits."""

RTPS, NCLIP, OP, DPCS, INTPL, MVMVA, NCDS, CDP = 0x01, 0x06, 0x0C, 0x10, 0x11, 0x12, 0x13, 0x14
NCDT, NCCS, CC, NCS, NCT, SQR, DCPL, DPCT = 0x16, 0x1B, 0x1C, 0x1E, 0x20, 0x28, 0x29, 0x2A
AVSZ3, AVSZ4, RTPT, GPF, GPL, NCCT = 0x2D, 0x2E, 0x30, 0x3D, 0x3E, 0x3F

OPCODE_MASK = 0x3F
LM_BIT = 1 << 10  # results may not be negative
SF_BIT = 1 << 19  # results drop their 12 fraction bits

# MVMVA chooses its three operands with two bits each.
TRANSLATION_SHIFT, VECTOR_SHIFT, MATRIX_SHIFT = 13, 15, 17
FAR_COLOUR_CHOICE = 2
LAST_CHOICE = 3  # no translation; IR as the vector; the matrix of stray values
