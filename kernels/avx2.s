// Arithmetic mod p in the four lanes of AVX2, for the bodies in lanes.s.
//
// .Lblock = 16: p = 2^130 - 5, and 2^130 = F = 5 (mod p).
// .Lblock = 15: p = 2^127 - 1, and 2^130 = F = 8 (mod p).
//
// An operand is five limbs, the sum of ak 2^(26k). The unreduced SUM is five columns of the same
// weights. vpmuludq multiplies the low 32 bits of two limbs.
//
// Bounds
//   block, power   every limb < 2^26
//   reduced        every limb < 2^26 + 2^16
//   operand        reduced, or a power plus a block: every limb < 2^27, and F times it < 2^30
//   one product    adds at most (1 + 4F) 2^54 <= 33 * 2^54 to a column
//   SUM            at most 15 products and 16 blocks: every column < 496 * 2^54 < 2^63
//
// Registers. B is never whole: its limbs are cut from the raw row one at a time.
//   ymm0-4  SUM      ymm10-11  a raw row, low and high halves     ymm13  scratch     ymm15  F
//   ymm5-9  A        ymm12     one limb of B                      ymm14  2^26 - 1
//
// Lanes 0 to 3 read at r8 to r11, plus rax. In a register they lie in the order 0 2 1 3.

.set .Llog_lanes, 2

.macro SPLAT n, value
    mov             ebx, \value
    vmovd           xmm\n, ebx
    vpbroadcastq    ymm\n, xmm\n
.endm

.macro SET_UP
    SPLAT           14, 0x3ffffff
  .if .Lblock == 16
    SPLAT           15, 5
  .else
    SPLAT           15, 8
  .endif
.endm

// (ymm10, ymm11) = the next block of each lane. A 15-byte block is read with one byte of a
// neighbour: the byte after it, or with back = 1 the byte before it.
.macro NEXT_ROW back
  .if .Ladjacent
    vmovdqu         ymm12, [r8 + rax]
    vmovdqu         ymm13, [r10 + rax]
    prefetcht0      [r8 + rax + 2048]
  .else
    vmovdqu         xmm12, [r8 + rax - \back]
    vinserti128     ymm12, ymm12, [r9 + rax - \back], 1
    vmovdqu         xmm13, [r10 + rax - \back]
    vinserti128     ymm13, ymm13, [r11 + rax - \back], 1
  .endif
    add             rax, rsi
    vpunpcklqdq     ymm10, ymm12, ymm13
    vpunpckhqdq     ymm11, ymm12, ymm13
.endm

// out = limb k of the raw row, whose blocks begin at bit 8 * back.
.macro LIMB out, k, back
  .if \k == 0 && \back == 0
    vpand           \out, ymm10, ymm14
  .elseif \k <= 1
    vpsrlq          \out, ymm10, 26 * \k + 8 * \back
    vpand           \out, \out, ymm14
  .elseif \k == 2
    vpsrlq          \out, ymm10, 52 + 8 * \back
    vpsllq          ymm13, ymm11, 12 - 8 * \back
    vpor            \out, \out, ymm13
    vpand           \out, \out, ymm14
  .elseif \k == 3
    vpsrlq          \out, ymm11, 14 + 8 * \back
    vpand           \out, \out, ymm14
  .elseif .Lblock == 15 && \back == 0
    vpsllq          \out, ymm11, 8              // the neighbour's byte falls off
    vpsrlq          \out, \out, 48
  .else
    vpsrlq          \out, ymm11, 40 + 8 * \back
  .endif
.endm

// A = the next row.
.macro ROW_TO_A back
    NEXT_ROW        \back
    LIMB            ymm5, 0, \back
    LIMB            ymm6, 1, \back
    LIMB            ymm7, 2, \back
    LIMB            ymm8, 3, \back
    LIMB            ymm9, 4, \back
.endm

// limb += limb k of power
.macro PLUS_POWER limb, power, k
    vpbroadcastq    ymm13, qword ptr [\power + 40 + 8 * \k]
    vpaddq          \limb, \limb, ymm13
.endm

// ymm12 = limb k of B. With separated = 1, B is power + the raw row; otherwise it is power.
.macro LIMB_OF_B power, separated, k
  .if \separated
    LIMB            ymm12, \k, 0
    PLUS_POWER      ymm12, \power, \k
  .else
    vpbroadcastq    ymm12, qword ptr [\power + 40 + 8 * \k]
  .endif
.endm

// ymm12 = F times limb k of B, which it holds now. The table has these for a plain power.
.macro FOLD_LIMB power, separated, k
  .if \separated
    vpmuludq        ymm12, ymm12, ymm15
  .else
    vpbroadcastq    ymm12, qword ptr [\power + 72 + 8 * \k]
  .endif
.endm

// column += a ymm12. With fresh = 1, the column starts from 0.
.macro TERM column, a, fresh=0
  .if \fresh
    vpmuludq        \column, \a, ymm12
  .else
    vpmuludq        ymm13, \a, ymm12
    vpaddq          \column, \column, ymm13
  .endif
.endm

// SUM += A B. The term ai bk goes to column i + k, or times F to column i + k - 5.
.macro ADD_PRODUCT power, separated, fresh
    LIMB_OF_B       \power, \separated, 0
    TERM            ymm0, ymm5, \fresh
    TERM            ymm2, ymm7, \fresh
    TERM            ymm3, ymm8, \fresh
    TERM            ymm1, ymm6, \fresh
    TERM            ymm4, ymm9, \fresh
    LIMB_OF_B       \power, \separated, 1
    TERM            ymm1, ymm5
    TERM            ymm2, ymm6
    TERM            ymm3, ymm7
    TERM            ymm4, ymm8
    FOLD_LIMB       \power, \separated, 1
    TERM            ymm0, ymm9
    LIMB_OF_B       \power, \separated, 2
    TERM            ymm2, ymm5
    TERM            ymm3, ymm6
    TERM            ymm4, ymm7
    FOLD_LIMB       \power, \separated, 2
    TERM            ymm0, ymm8
    TERM            ymm1, ymm9
    LIMB_OF_B       \power, \separated, 3
    TERM            ymm3, ymm5
    TERM            ymm4, ymm6
    FOLD_LIMB       \power, \separated, 3
    TERM            ymm0, ymm7
    TERM            ymm1, ymm8
    TERM            ymm2, ymm9
    LIMB_OF_B       \power, \separated, 4
    TERM            ymm4, ymm5
    FOLD_LIMB       \power, \separated, 4
    TERM            ymm0, ymm6
    TERM            ymm3, ymm9
    TERM            ymm1, ymm7
    TERM            ymm2, ymm8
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
    vpor            ymm9, ymm9, ymm15
.endm

// Trades F in ymm15 for the byte 01, as a bit of the top limb: 2^128 or 2^120.
// ADD_SEPARATED and ADD_LEAF cannot follow.
.macro SET_UP_PADDING
  .if .Lblock == 16
    SPLAT           15, 0x1000000
  .else
    SPLAT           15, 0x10000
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
    ROW_TO_A        0
    PLUS_POWER      ymm5, rdx, 0
    PLUS_POWER      ymm6, rdx, 1
    PLUS_POWER      ymm7, rdx, 2
    PLUS_POWER      ymm8, rdx, 3
    PLUS_POWER      ymm9, rdx, 4
    ADD_SEPARATED   rdx+128, \fresh
    ROW_TO_A        (16-.Lblock)
    ADD_A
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
  .irp name, SPLAT, SET_UP, SET_UP_PADDING, NEXT_ROW, LIMB, ROW_TO_A, PLUS_POWER, LIMB_OF_B, FOLD_LIMB, TERM, ADD_PRODUCT, CLEAR_SUM, PADDED_ROW_TO_A, ADD_A, ADD_SEPARATED, ADD_SCALED, ADD_LEAF, CARRY, REDUCE_TO_A, SAVE_SUM, RESTORE_SUM, ADD_SAVED, STORE_A, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
