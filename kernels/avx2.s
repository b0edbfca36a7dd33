// Arithmetic mod p in the four lanes of AVX2, for the bodies in lanes.s.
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
// Registers. B is never whole: its limbs are cut from the row two at a time.
//   ymm0-4  SUM      ymm10-11  a raw row, low and high halves     ymm13  scratch
//   ymm5-9  A        ymm12, ymm15  limbs of B                     ymm14  2^26 - 1
//
// Lanes 0 to 3 read at r8 to r11, plus rax. In a register they lie in the order 0 2 1 3.

.set .Llog_lanes, 2

// Constants, in the frame behind the first slot's SUM: 2^52 - 1, F, and the byte 01 after a block.
.set .Lmask52, 256
.set .Lfold, 288
.set .Lpadding, 320

.macro SPLAT n, value
    mov             rbx, \value
    vmovq           xmm\n, rbx
    vpbroadcastq    ymm\n, xmm\n
.endm

.macro CONSTANT place, value
    SPLAT           13, \value
    vmovdqa         [rsp + \place], ymm13
.endm

.macro SET_UP
    SPLAT           14, 0x3ffffff
    CONSTANT        .Lmask52, 0xfffffffffffff
  .if .Lblock == 16
    CONSTANT        .Lfold, 5
  .else
    CONSTANT        .Lfold, 8
  .endif
.endm

// Starts on the next block of each lane. Unless they are adjacent, (ymm10, ymm11) gets them. A 15-byte
// block is read with one byte of a neighbour: the byte after it, or with back = 1 the byte before it.
.macro NEXT_ROW back
  .if .Lprefetch_rows
    prefetcht0      [r8 + rax + 4096]           // the processor's own prefetch stops at the end of a page
  .endif
  .if .Ladjacent == 0
    vmovdqu         xmm12, [r8 + rax - \back]
    vinserti128     ymm12, ymm12, [r9 + rax - \back], 1
    vmovdqu         xmm13, [r10 + rax - \back]
    vinserti128     ymm13, ymm13, [r11 + rax - \back], 1
    vpunpcklqdq     ymm10, ymm12, ymm13
    vpunpckhqdq     ymm11, ymm12, ymm13
  .endif
.endm

// A body that reads long input row by row sets this, unless it has its own prefetch.
.set .Lprefetch_rows, .Ladjacent

// out = eight bytes of each of the four adjacent blocks, from this byte on.
.macro WORD_AT out, byte
    vmovdqu         \out, [r8 + rax + \byte]
    vpblendd        \out, \out, [r8 + rax + 24 + \byte], 0xcc
.endm

// out = piece j of the row. Piece 2 comes last, and ends the row.
.macro PIECE out, j, back
  .if .Ladjacent
   .if \j == 0
    WORD_AT         \out, 0
    vpand           \out, \out, [rsp + .Lmask52]
   .elseif \j == 1
    WORD_AT         \out, 5
    vpsrlq          \out, \out, 12
   .else
    WORD_AT         \out, 8
    vpsrlq          \out, \out, 40
   .endif
  .elseif \j == 0 && \back == 0
    vpand           \out, ymm10, [rsp + .Lmask52]
  .elseif \j == 0
    vpsrlq          \out, ymm10, 8
    vpand           \out, \out, [rsp + .Lmask52]
  .elseif \j == 1
    vpsrlq          \out, ymm10, 52 + 8 * \back
    vpsllq          ymm13, ymm11, 12 - 8 * \back
    vpor            \out, \out, ymm13
    vpand           \out, \out, [rsp + .Lmask52]
  .elseif .Lblock == 15 && \back == 0
    vpsllq          \out, ymm11, 8              // the neighbour's byte falls off
    vpsrlq          \out, \out, 48
  .else
    vpsrlq          \out, ymm11, 40 + 8 * \back
  .endif
  .if \j == 2
    add             rax, rsi
  .endif
.endm

// out = piece j of power + the row.
.macro PIECE_PLUS_POWER out, j, power
    PIECE           \out, \j, 0
  .if \j < 2
    vpbroadcastq    ymm13, qword ptr [\power + 112 + 8 * \j]
  .else
    vpbroadcastq    ymm13, qword ptr [\power + 72]
  .endif
    vpaddq          \out, \out, ymm13
.endm

// (even, odd) = the two limbs of the piece in odd.
.macro SPLIT even, odd
    vpand           \even, \odd, ymm14
    vpsrlq          \odd, \odd, 26
.endm

// A = the next row.
.macro ROW_TO_A back
    NEXT_ROW        \back
    PIECE           ymm6, 0, \back
    SPLIT           ymm5, ymm6
    PIECE           ymm8, 1, \back
    SPLIT           ymm7, ymm8
    PIECE           ymm9, 2, \back
.endm

// SUM += the next row. A is lost.
.macro ADD_ROW back
    NEXT_ROW        \back
    PIECE           ymm5, 0, \back
    PIECE           ymm7, 1, \back
    PIECE           ymm9, 2, \back
    vpaddq          ymm4, ymm4, ymm9
    vpaddq          ymm0, ymm0, ymm5
    vpaddq          ymm2, ymm2, ymm7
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
    vpmuludq        \b, \b, [rsp + .Lfold]
  .else
    vpbroadcastq    \b, qword ptr [\power + 72 + 8 * \k]
  .endif
.endm

// column += a b. With fresh = 1, the column starts from 0.
.macro TERM column, a, b, fresh=0
  .if \fresh
    vpmuludq        \column, \a, \b
  .else
    vpmuludq        ymm13, \a, \b
    vpaddq          \column, \column, ymm13
  .endif
.endm

// SUM += A b 2^(26k), where b is limb k of B. The term ai bk goes to column i + k, or times F to
// column i + k - 5.
.macro TIMES_LIMB b, k, power, separated, fresh=0
  .if \k == 0
    TERM            ymm0, ymm5, \b, \fresh
    TERM            ymm1, ymm6, \b, \fresh
    TERM            ymm2, ymm7, \b, \fresh
    TERM            ymm3, ymm8, \b, \fresh
    TERM            ymm4, ymm9, \b, \fresh
  .elseif \k == 1
    TERM            ymm1, ymm5, \b
    TERM            ymm2, ymm6, \b
    TERM            ymm3, ymm7, \b
    TERM            ymm4, ymm8, \b
    FOLD_LIMB       \b, \power, \separated, 1
    TERM            ymm0, ymm9, \b
  .elseif \k == 2
    TERM            ymm2, ymm5, \b
    TERM            ymm3, ymm6, \b
    TERM            ymm4, ymm7, \b
    FOLD_LIMB       \b, \power, \separated, 2
    TERM            ymm0, ymm8, \b
    TERM            ymm1, ymm9, \b
  .elseif \k == 3
    TERM            ymm3, ymm5, \b
    TERM            ymm4, ymm6, \b
    FOLD_LIMB       \b, \power, \separated, 3
    TERM            ymm0, ymm7, \b
    TERM            ymm1, ymm8, \b
    TERM            ymm2, ymm9, \b
  .else
    TERM            ymm4, ymm5, \b
    FOLD_LIMB       \b, \power, \separated, 4
    TERM            ymm0, ymm6, \b
    TERM            ymm3, ymm9, \b
    TERM            ymm1, ymm7, \b
    TERM            ymm2, ymm8, \b
  .endif
.endm

// SUM += A B. Adjacent lanes leave two registers free, so that each piece is cut a step ahead.
.macro ADD_PRODUCT power, separated, fresh
    LIMBS_OF_B      ymm12, ymm15, 0, \power, \separated
    TIMES_LIMB      ymm12, 0, \power, \separated, \fresh
  .if .Ladjacent
    LIMBS_OF_B      ymm10, ymm11, 1, \power, \separated
    TIMES_LIMB      ymm15, 1, \power, \separated
    TIMES_LIMB      ymm10, 2, \power, \separated
    LIMBS_OF_B      ymm12, ymm15, 2, \power, \separated
    TIMES_LIMB      ymm11, 3, \power, \separated
  .else
    TIMES_LIMB      ymm15, 1, \power, \separated
    LIMBS_OF_B      ymm12, ymm15, 1, \power, \separated
    TIMES_LIMB      ymm12, 2, \power, \separated
    TIMES_LIMB      ymm15, 3, \power, \separated
    LIMBS_OF_B      ymm12, ymm15, 2, \power, \separated
  .endif
    TIMES_LIMB      ymm12, 4, \power, \separated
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
    vpor            ymm9, ymm9, [rsp + .Lpadding]
.endm

// The byte 01 after a block, as a bit of the top limb: 2^128 or 2^120.
.macro SET_UP_PADDING
  .if .Lblock == 16
    CONSTANT        .Lpadding, 0x1000000
  .else
    CONSTANT        .Lpadding, 0x10000
  .endif
.endm

// SUM += A
.macro ADD_A
    vpaddq          ymm0, ymm0, ymm5
    vpaddq          ymm1, ymm1, ymm6
    vpaddq          ymm2, ymm2, ymm7
    vpaddq          ymm3, ymm3, ymm8
    vpaddq          ymm4, ymm4, ymm9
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
.macro ADD_LEAF fresh
    NEXT_ROW        0
    PIECE_PLUS_POWER ymm6, 0, rdx
    SPLIT           ymm5, ymm6
    PIECE_PLUS_POWER ymm8, 1, rdx
    SPLIT           ymm7, ymm8
    PIECE_PLUS_POWER ymm9, 2, rdx
    ADD_SEPARATED   rdx+128, \fresh
    ADD_ROW         (16-.Lblock)
.endm

// low = from mod 2^26, and high = onto + from div 2^26
.macro CARRY low, from, high, onto
    vpsrlq          ymm13, \from, 26
    vpand           \low, \from, ymm14
    vpaddq          \high, \onto, ymm13
.endm

// A = SUM, reduced, by two chains of carries side by side. SUM is lost.
.macro REDUCE_TO_A
    CARRY           ymm8, ymm3, ymm4, ymm4      // a carry out of a column is < 2^38
    CARRY           ymm5, ymm0, ymm1, ymm1
    vpsrlq          ymm12, ymm4, 26             // this one weighs 2^130 = F
    vpand           ymm9, ymm4, ymm14
  .if .Lblock == 16
    vpaddq          ymm5, ymm5, ymm12
    vpsllq          ymm12, ymm12, 2
  .else
    vpsllq          ymm12, ymm12, 3
  .endif
    vpaddq          ymm5, ymm5, ymm12           // a0 < 2^42
    CARRY           ymm6, ymm1, ymm2, ymm2
    CARRY           ymm5, ymm5, ymm6, ymm6      // a1 < 2^26 + 2^16
    CARRY           ymm7, ymm2, ymm8, ymm8      // a3 < 2^39
    CARRY           ymm8, ymm8, ymm9, ymm9      // a4 < 2^26 + 2^13
.endm

// A = SUM, which is a single leaf, reduced just enough to be multiplied by a power plus a block.
//
// With F = 5 its columns are below (47, 37, 32, 16, 12) 2^52, so one carry out of each leaves limbs below
// (59, 48, 38, 33, 17) 2^26, within 32 bits. That product adds less than 2^62.1 to a column.
.macro REDUCE_LEAF_TO_A
  .if .Lblock == 16
    vpsrlq          ymm12, ymm4, 26
    vpand           ymm5, ymm0, ymm14
    vpmuludq        ymm12, ymm12, [rsp + .Lfold]
    vpaddq          ymm5, ymm5, ymm12
    CARRY_IN        ymm6, ymm1, ymm0
    CARRY_IN        ymm7, ymm2, ymm1
    CARRY_IN        ymm8, ymm3, ymm2
    CARRY_IN        ymm9, ymm4, ymm3
  .else
    REDUCE_TO_A
  .endif
.endm

// limb = column mod 2^26 + below div 2^26
.macro CARRY_IN limb, column, below
    vpsrlq          ymm13, \below, 26
    vpand           \limb, \column, ymm14
    vpaddq          \limb, \limb, ymm13
.endm

.macro SAVE_SUM slot
  .irp n, 0, 1, 2, 3, 4
    vmovdqa         [\slot + 32 * \n], ymm\n
  .endr
.endm

.macro RESTORE_SUM slot
  .irp n, 0, 1, 2, 3, 4
    vmovdqa         ymm\n, [\slot + 32 * \n]
  .endr
.endm

.macro ADD_SAVED slot
  .irp n, 0, 1, 2, 3, 4
    vpaddq          ymm\n, ymm\n, [\slot + 32 * \n]
  .endr
.endm

// Limb k of A goes to out + 64 k.
.macro STORE_A out
    vmovdqu         [\out], ymm5
    vmovdqu         [\out + 64], ymm6
    vmovdqu         [\out + 128], ymm7
    vmovdqu         [\out + 192], ymm8
    vmovdqu         [\out + 256], ymm9
.endm

.macro WIPE_HIGH_REGISTERS
.endm

.macro FORGET_ARITHMETIC
  .irp name, SPLAT, CONSTANT, SET_UP, SET_UP_PADDING, NEXT_ROW, WORD_AT, PIECE, PIECE_PLUS_POWER, SPLIT, ROW_TO_A, ADD_ROW, LIMBS_OF_B, FOLD_LIMB, TERM, TIMES_LIMB, ADD_PRODUCT, CLEAR_SUM, PADDED_ROW_TO_A, ADD_A, ADD_SEPARATED, ADD_SCALED, ADD_LEAF, CARRY, CARRY_IN, REDUCE_TO_A, REDUCE_LEAF_TO_A, SAVE_SUM, RESTORE_SUM, ADD_SAVED, STORE_A, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
