// The arithmetic of radix26.s in the eight lanes of zmm.s, for AVX-512 F and BW. It comes after both.

.set .Lcut_ahead, 0
// Gathering eight lanes takes long.
.set .Lload_ahead, 1

//      v    SUM                           A                             B             raw row       t      constants
RADIX26 zmm, zmm0, zmm1, zmm2, zmm3, zmm4, zmm5, zmm6, zmm7, zmm8, zmm9, zmm12, zmm15, zmm10, zmm11, zmm13, zmm14, zmm16, zmm17, zmm18, vpandq, vporq, vmovdqa64, vmovdqu64

.macro CONSTANT reg, value
    SPLAT           \reg, \value
.endm

.macro SET_UP
    SET_UP_CONSTANTS
  .if .Lblock == 15
    SPLAT           zmm19, 0x8080808080800605
    SPLAT           zmm13, 0x8080808080800e0d
    vpunpcklqdq     zmm19, zmm19, zmm13         // the pattern of BYTES_5_AND_6
  .endif
.endm

// out = those two bytes of each word of from.
.macro BYTES_5_AND_6 out, from
    vpshufb         \out, \from, zmm19
.endm

// out = (out | other) & mask
.macro OR_AND out, other, mask
    vpternlogq      \out, \other, \mask, (0xf0 | 0xcc) & 0xaa
.endm

.macro NEXT_ROW back
    LOAD_ROW        zmm10, zmm11, \back, 15, 13
.endm

.macro PIECE out, j, back
    CUT_PIECE       \out, \j, \back
.endm

// They hold only constants.
.macro WIPE_HIGH_REGISTERS
.endm

.macro FORGET_ARITHMETIC
    FORGET_RADIX26
    FORGET_WIDTH
  .irp name, CONSTANT, SET_UP, BYTES_5_AND_6, OR_AND, NEXT_ROW, PIECE, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
