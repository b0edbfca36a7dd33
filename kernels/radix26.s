// Arithmetic mod p in limbs of 26 bits, for the bodies in lanes.s, in vectors of any width.
//
// .Lblock = 16: p = 2^130 - 5, and 2^130 = F = 5 (mod p).
// .Lblock = 15: p = 2^127 - 1, and 2^130 = F = 8 (mod p).
//
// An operand is five limbs, the sum of ak 2^(26k). The unreduced SUM is five columns of the same
// weights. vpmuludq multiplies the low 32 bits of two limbs.
//
// A block is first cut into three pieces, at bits 52 and 104. A piece has the weight of a column, and
// is two limbs. So adding a block to a power or to SUM takes three additions, not five.
//
// Bounds
//   block, power   every piece < 2^52, every limb < 2^26
//   reduced        every limb < 2^26 + 2^16
//   operand        reduced, or a power plus a block: every limb < 2^27, and F times it < 2^30
//   one product    adds at most (1 + 4F) 2^54 <= 33 * 2^54 to a column
//   SUM            at most 15 products and 16 blocks: every column < 499 * 2^54 < 2^63.
//                  With F = 5, at most 10, of which one may come after REDUCE_LEAF_TO_A
//
// The file of a width, avx2.s or avx512f.s, comes after this one. It sets up constants and loads rows,
// and calls RADIX26 with its registers. B is never whole: its limbs are cut from the row two at a time.
//   v                       ymm or zmm
//   s0-s4, a0-a4            SUM, in the first five registers, and A
//   b0, b1, t               limbs of B, and scratch
//   raw0, raw1              a raw row: the low and the high eight bytes of each block
//   mask26, mask52          2^26 - 1 and 2^52 - 1
//   fold, padding           F, and the byte 01 after a block
//   vpand to vmovdqu        these instructions, as the width spells them

.macro RADIX26 v, s0, s1, s2, s3, s4, a0, a1, a2, a3, a4, b0, b1, raw0, raw1, t, mask26, mask52, fold, padding, vpand, vpor, vmovdqa, vmovdqu

.set .Lvector, 8 << .Llog_lanes

// Where hybrid.s puts scalar instructions.
.macro PAUSE
.endm

.macro SET_UP_CONSTANTS
    SPLAT           \mask26, 0x3ffffff
    CONSTANT        \mask52, 0xfffffffffffff
  .if .Lblock == 16
    CONSTANT        \fold, 5
  .else
    CONSTANT        \fold, 8
  .endif
.endm

// The byte 01 after a block, as a bit of the top limb: 2^128 or 2^120.
.macro SET_UP_PADDING
  .if .Lblock == 16
    CONSTANT        \padding, 0x1000000
  .else
    CONSTANT        \padding, 0x10000
  .endif
.endm

// out = piece j of the raw row. A 15-byte block was read with one byte of a neighbour: the byte after it,
// or with back = 1 the byte before it.
.macro CUT_PIECE out, j, back
  .if \j == 0 && \back == 0
    \vpand          \out, \raw0, \mask52
  .elseif \j == 0
    vpsrlq          \out, \raw0, 8
    \vpand          \out, \out, \mask52
  .elseif \j == 1
    vpsrlq          \out, \raw0, 52 + 8 * \back
    vpsllq          \t, \raw1, 12 - 8 * \back
    OR_AND          \out, \t, \mask52
  .elseif .Lblock == 15 && \back == 0
    BYTES_5_AND_6   \out, \raw1
  .else
    vpsrlq          \out, \raw1, 40 + 8 * \back
  .endif
.endm

// out = piece j of power + the row.
.macro PIECE_PLUS_POWER out, j, power
    PIECE           \out, \j, 0
  .if \j < 2
    vpbroadcastq    \t, qword ptr [\power + 112 + 8 * \j]
  .else
    vpbroadcastq    \t, qword ptr [\power + 72]
  .endif
    vpaddq          \out, \out, \t
.endm

// (even, odd) = the two limbs of the piece in odd.
.macro SPLIT even, odd
    \vpand          \even, \odd, \mask26
    vpsrlq          \odd, \odd, 26
.endm

// A = the next row.
.macro ROW_TO_A back
    NEXT_ROW        \back
    PIECE           \a1, 0, \back
    SPLIT           \a0, \a1
    PIECE           \a3, 1, \back
    SPLIT           \a2, \a3
    PIECE           \a4, 2, \back
.endm

// SUM += the next row. A is lost.
.macro ADD_ROW back
    NEXT_ROW        \back
    ADD_PIECES      \back
.endm

// SUM += the row that NEXT_ROW has started on. A is lost.
.macro ADD_PIECES back
    PIECE           \a0, 0, \back
    PIECE           \a2, 1, \back
    PIECE           \a4, 2, \back
    vpaddq          \s4, \s4, \a4
    vpaddq          \s0, \s0, \a0
    vpaddq          \s2, \s2, \a2
.endm

// (even, odd) = the limbs of piece j of B; piece 2 has only the first. With separated = 1, B is
// power + the row; otherwise it is power.
.macro LIMBS_OF_B even, odd, j, power, separated
  .if \separated && \j < 2
    PIECE_PLUS_POWER \odd, \j, \power
    SPLIT           \even, \odd
  .elseif \separated
    PIECE_PLUS_POWER \even, \j, \power
  .else
    vpbroadcastq    \even, qword ptr [\power + 40 + 16 * \j]
   .if \j < 2
    vpbroadcastq    \odd, qword ptr [\power + 48 + 16 * \j]
   .endif
  .endif
.endm

// b = F times limb k of B, which it holds now. The table has these for a plain power.
.macro FOLD_LIMB b, power, separated, k
  .if \separated
    vpmuludq        \b, \b, \fold
  .else
    vpbroadcastq    \b, qword ptr [\power + 72 + 8 * \k]
  .endif
.endm

// column += a b. With fresh = 1, the column starts from 0.
.macro TERM column, a, b, fresh=0
  .if \fresh
    vpmuludq        \column, \a, \b
  .else
    vpmuludq        \t, \a, \b
    vpaddq          \column, \column, \t
  .endif
    PAUSE
.endm

// SUM += A b 2^(26k), where b is limb k of B. The term ai bk goes to column i + k, or times F to
// column i + k - 5.
.macro TIMES_LIMB b, k, power, separated, fresh=0
  .if \k == 0
    TERM            \s0, \a0, \b, \fresh
    TERM            \s1, \a1, \b, \fresh
    TERM            \s2, \a2, \b, \fresh
    TERM            \s3, \a3, \b, \fresh
    TERM            \s4, \a4, \b, \fresh
  .elseif \k == 1
    TERM            \s1, \a0, \b
    TERM            \s2, \a1, \b
    TERM            \s3, \a2, \b
    TERM            \s4, \a3, \b
    FOLD_LIMB       \b, \power, \separated, 1
    TERM            \s0, \a4, \b
  .elseif \k == 2
    TERM            \s2, \a0, \b
    TERM            \s3, \a1, \b
    TERM            \s4, \a2, \b
    FOLD_LIMB       \b, \power, \separated, 2
    TERM            \s0, \a3, \b
    TERM            \s1, \a4, \b
  .elseif \k == 3
    TERM            \s3, \a0, \b
    TERM            \s4, \a1, \b
    FOLD_LIMB       \b, \power, \separated, 3
    TERM            \s0, \a2, \b
    TERM            \s1, \a3, \b
    TERM            \s2, \a4, \b
  .else
    TERM            \s4, \a0, \b
    FOLD_LIMB       \b, \power, \separated, 4
    TERM            \s0, \a1, \b
    TERM            \s3, \a4, \b
    TERM            \s1, \a2, \b
    TERM            \s2, \a3, \b
  .endif
.endm

// SUM += A B. Where PIECE needs no raw row, those registers let each piece be cut a step ahead.
// With load = 1, it starts on the last row of a leaf, as soon as the raw row and b1 are free.
.macro ADD_PRODUCT power, separated, fresh, load=0
    LIMBS_OF_B      \b0, \b1, 0, \power, \separated
    TIMES_LIMB      \b0, 0, \power, \separated, \fresh
  .if .Lcut_ahead
    LIMBS_OF_B      \raw0, \raw1, 1, \power, \separated
    TIMES_LIMB      \b1, 1, \power, \separated
    TIMES_LIMB      \raw0, 2, \power, \separated
    LIMBS_OF_B      \b0, \b1, 2, \power, \separated
    TIMES_LIMB      \raw1, 3, \power, \separated
  .else
    TIMES_LIMB      \b1, 1, \power, \separated
    LIMBS_OF_B      \b0, \b1, 1, \power, \separated
    TIMES_LIMB      \b0, 2, \power, \separated
    TIMES_LIMB      \b1, 3, \power, \separated
    LIMBS_OF_B      \b0, \b1, 2, \power, \separated
  .endif
  .if \load
    NEXT_ROW        (16-.Lblock)
  .endif
    TIMES_LIMB      \b0, 4, \power, \separated
.endm

// SUM = 0
.macro CLEAR_SUM
  .irp n, 0, 1, 2, 3, 4
    vpxor           xmm\n, xmm\n, xmm\n
  .endr
.endm

// A = the next row, each block with a byte 01 appended.
.macro PADDED_ROW_TO_A back
    ROW_TO_A        \back
    \vpor           \a4, \a4, \padding
.endm

// SUM += A
.macro ADD_A
    vpaddq          \s0, \s0, \a0
    vpaddq          \s1, \s1, \a1
    vpaddq          \s2, \s2, \a2
    vpaddq          \s3, \s3, \a3
    vpaddq          \s4, \s4, \a4
.endm

// SUM += A (power + the next row). With fresh = 1, SUM starts from 0.
.macro ADD_SEPARATED power, fresh
    NEXT_ROW        0
    ADD_PRODUCT     \power, 1, \fresh
.endm

// SUM += A power. With fresh = 1, SUM starts from 0.
.macro ADD_SCALED power, fresh
    ADD_PRODUCT     \power, 0, \fresh
.endm

// SUM += (x + M1)(x^2 + M2) + M3, over the next three rows. With fresh = 1, SUM starts from 0.
// x and square are the addresses of the two powers.
.macro ADD_LEAF fresh, x=rdx, square=rdx+128
    NEXT_ROW        0
    PIECE_PLUS_POWER \a1, 0, \x
    SPLIT           \a0, \a1
    PIECE_PLUS_POWER \a3, 1, \x
    SPLIT           \a2, \a3
    PIECE_PLUS_POWER \a4, 2, \x
    NEXT_ROW        0
    ADD_PRODUCT     \square, 1, \fresh, .Lload_ahead
  .if .Lload_ahead == 0
    NEXT_ROW        (16-.Lblock)
  .endif
    ADD_PIECES      (16-.Lblock)
.endm

// low = from mod 2^26, and high = onto + from div 2^26
.macro CARRY low, from, high, onto
    vpsrlq          \t, \from, 26
    \vpand          \low, \from, \mask26
    vpaddq          \high, \onto, \t
    PAUSE
.endm

// A = SUM, reduced, by two chains of carries side by side. SUM is lost.
.macro REDUCE_TO_A
    CARRY           \a3, \s3, \s4, \s4          // a carry out of a column is < 2^38
    CARRY           \a0, \s0, \s1, \s1
    vpsrlq          \b0, \s4, 26                // this one weighs 2^130 = F
    \vpand          \a4, \s4, \mask26
  .if .Lblock == 16
    vpaddq          \a0, \a0, \b0
    vpsllq          \b0, \b0, 2
  .else
    vpsllq          \b0, \b0, 3
  .endif
    vpaddq          \a0, \a0, \b0               // a0 < 2^42
    CARRY           \a1, \s1, \s2, \s2
    CARRY           \a0, \a0, \a1, \a1          // a1 < 2^26 + 2^16
    CARRY           \a2, \s2, \a3, \a3          // a3 < 2^39
    CARRY           \a3, \a3, \a4, \a4          // a4 < 2^26 + 2^13
.endm

// A = SUM, which is a single leaf, reduced just enough to be multiplied by a power plus a block.
//
// With F = 5 its columns are below (47, 37, 32, 16, 12) 2^52, so one carry out of each leaves limbs below
// (59, 48, 38, 33, 17) 2^26, within 32 bits. That product adds less than 2^62.1 to a column.
.macro REDUCE_LEAF_TO_A
  .if .Lblock == 16
    vpsrlq          \b0, \s4, 26
    \vpand          \a0, \s0, \mask26
    vpmuludq        \b0, \b0, \fold
    vpaddq          \a0, \a0, \b0
    CARRY_IN        \a1, \s1, \s0
    CARRY_IN        \a2, \s2, \s1
    CARRY_IN        \a3, \s3, \s2
    CARRY_IN        \a4, \s4, \s3
  .else
    REDUCE_TO_A
  .endif
.endm

// limb = column mod 2^26 + below div 2^26
.macro CARRY_IN limb, column, below
    vpsrlq          \t, \below, 26
    \vpand          \limb, \column, \mask26
    vpaddq          \limb, \limb, \t
    PAUSE
.endm

.macro SAVE_SUM slot
  .irp n, 0, 1, 2, 3, 4
    \vmovdqa        [\slot + .Lvector * \n], \v\n
  .endr
.endm

.macro RESTORE_SUM slot
  .irp n, 0, 1, 2, 3, 4
    \vmovdqa        \v\n, [\slot + .Lvector * \n]
  .endr
.endm

.macro ADD_SAVED slot
  .irp n, 0, 1, 2, 3, 4
    vpaddq          \v\n, \v\n, [\slot + .Lvector * \n]
  .endr
.endm

// Limb k of A goes to out + 64 k.
.macro STORE_A out
    \vmovdqu        [\out], \a0
    \vmovdqu        [\out + 64], \a1
    \vmovdqu        [\out + 128], \a2
    \vmovdqu        [\out + 192], \a3
    \vmovdqu        [\out + 256], \a4
.endm

.endm // RADIX26

.macro FORGET_RADIX26
  .irp name, PAUSE, RADIX26, SET_UP_CONSTANTS, SET_UP_PADDING, CUT_PIECE, PIECE_PLUS_POWER, SPLIT, ROW_TO_A, ADD_ROW, ADD_PIECES, LIMBS_OF_B, FOLD_LIMB, TERM, TIMES_LIMB, ADD_PRODUCT, CLEAR_SUM, PADDED_ROW_TO_A, ADD_A, ADD_SEPARATED, ADD_SCALED, ADD_LEAF, CARRY, CARRY_IN, REDUCE_TO_A, REDUCE_LEAF_TO_A, SAVE_SUM, RESTORE_SUM, ADD_SAVED, STORE_A, FORGET_RADIX26
    .purgem \name
  .endr
.endm
