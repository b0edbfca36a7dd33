// Arithmetic mod p with AVX-512 IFMA, for the bodies in lanes.s. It comes after zmm.s or ymm.s.
//
// .Lblock = 16: p = 2^130 - 5, and 2^132 = F = 20 (mod p).
// .Lblock = 15: p = 2^127 - 1, and 2^132 = F = 32 (mod p).
//
// An operand is three limbs, a0 + a1 2^44 + a2 2^88. IFMA multiplies the low 52 bits of two limbs,
// and adds either the low or the high 52 bits of the product to a lane. So the unreduced SUM has
// two lanes for each column k, and stands for the sum of (Lk + Hk 2^52) 2^(44k).
//
// Bounds
//   block, power   every limb < 2^44
//   reduced        every limb < 2^44 + 2^20
//   operand        reduced, or a power plus a block: every limb < 2^45, and F times it < 2^50
//   one product    adds three terms to each lane: < 3 * 2^52 to Lk, < 3 * 2^43 to Hk
//   SUM            at most 16 products and 16 blocks: Lk < 2^58, Hk < 2^49
//
// Registers
//   v, lanes             ymm and 4, or zmm and 8
//   l0-l2, h0-h2         SUM, in the first six registers
//   a0-a2, b0-b2         A and B
//   fb1, fb2             F b1 and F b2, in registers 12 and 13. A raw row passes through 14 and 15.
//   mask44, mask32       2^44 - 1 and 2^32 - 1
//   fold, fold256        F and F 2^8
//   padding              the byte 01 after a block
//   x0-x2, sq0-sq2       x and x^2, in registers 20 to 25

.macro RADIX44 v, lanes, l0, l1, l2, h0, h1, h2, a0, a1, a2, b0, b1, b2, fb1, fb2, mask44, fold, fold256, padding, x0, x1, x2, sq0, sq1, sq2, mask32

.macro SET_UP
    SPLAT           \mask44, 0xfffffffffff
  .if .Lblock == 16
    SPLAT           \fold, 20
  .else
    SPLAT           \fold, 32
    SPLAT           \mask32, 0xffffffff
  .endif
    vpsllq          \fold256, \fold, 8
    vpbroadcastq    \x0, qword ptr [rdx]
    vpbroadcastq    \x1, qword ptr [rdx + 8]
    vpbroadcastq    \x2, qword ptr [rdx + 16]
    vpbroadcastq    \sq0, qword ptr [rdx + 128]
    vpbroadcastq    \sq1, qword ptr [rdx + 136]
    vpbroadcastq    \sq2, qword ptr [rdx + 144]
.endm

// (m0, m1, m2) = the next block of each lane. A 15-byte block is read with one byte of a neighbour:
// the byte after it, or with back = 1 the byte before it.
.macro NEXT_ROW m0, m1, m2, back
    LOAD_ROW        \m0, \m2, \back, 14, 15
    vpshrdq         \m1, \m0, \m2, 44 + 8 * \back
    vpsrlq          \m2, \m2, 24 + 8 * \back
  .if \back
    vpsrlq          \m0, \m0, 8
  .elseif .Lblock == 15
    vpandq          \m2, \m2, \mask32
  .endif
    vpandq          \m0, \m0, \mask44
    vpandq          \m1, \m1, \mask44
.endm

// SUM += a b 2^(44k), where (low, high) is column k.
.macro TERM low, high, a, b
    vpmadd52luq     \low, \a, \b
    vpmadd52huq     \high, \a, \b
.endm

// (fb1, fb2) = (F b1, F b2), exactly, since both are below 2^50.
.macro FOLD_B
    vpxor           xmm12, xmm12, xmm12
    vpxor           xmm13, xmm13, xmm13
    vpmadd52luq     \fb1, \b1, \fold
    vpmadd52luq     \fb2, \b2, \fold
.endm

// SUM += A B. Terms of weight 2^132 and 2^176 wrap round to columns 0 and 1, times F.
.macro ADD_PRODUCT
    TERM            \l2, \h2, \a2, \b0
    TERM            \l1, \h1, \a1, \b0
    TERM            \l0, \h0, \a0, \b0
    TERM            \l2, \h2, \a1, \b1
    TERM            \l1, \h1, \a0, \b1
    TERM            \l0, \h0, \a2, \fb1
    TERM            \l2, \h2, \a0, \b2
    TERM            \l1, \h1, \a2, \fb2
    TERM            \l0, \h0, \a1, \fb2
.endm

// SUM = 0
.macro CLEAR_SUM
  .irp n, 0, 1, 2, 3, 4, 5
    vpxor           xmm\n, xmm\n, xmm\n
  .endr
.endm

// The byte 01 after a block, as a bit of the top limb: 2^128 or 2^120.
.macro SET_UP_PADDING
  .if .Lblock == 16
    SPLAT           \padding, 0x10000000000
  .else
    SPLAT           \padding, 0x100000000
  .endif
.endm

// A = the next row, each block with a byte 01 appended.
.macro PADDED_ROW_TO_A back
    NEXT_ROW        \a0, \a1, \a2, \back
    vporq           \a2, \a2, \padding
.endm

// SUM += A
.macro ADD_A
    vpaddq          \l0, \l0, \a0
    vpaddq          \l1, \l1, \a1
    vpaddq          \l2, \l2, \a2
.endm

// A = the next row.
.macro ROW_TO_A back
    NEXT_ROW        \a0, \a1, \a2, \back
.endm

// SUM += the next row. A is lost.
.macro ADD_ROW back
    ROW_TO_A        \back
    ADD_A
.endm

// SUM += (x + M1)(x^2 + M2) + M3, over the next three rows. With fresh = 1, SUM starts from 0.
.macro ADD_LEAF fresh
    NEXT_ROW        \a0, \a1, \a2, 0
    NEXT_ROW        \b0, \b1, \b2, 0
    vpaddq          \b0, \b0, \sq0
    vpaddq          \b1, \b1, \sq1
    vpaddq          \b2, \b2, \sq2
    FOLD_B
    vpaddq          \a0, \a0, \x0
    vpaddq          \a1, \a1, \x1
    vpaddq          \a2, \a2, \x2
  .if \fresh
    CLEAR_SUM
    NEXT_ROW        \l0, \l1, \l2, (16-.Lblock)
    ADD_PRODUCT
  .else
    ADD_PRODUCT
    ADD_ROW         (16-.Lblock)
  .endif
.endm

// SUM += A (power + the next row). With fresh = 1, SUM starts from 0.
.macro ADD_SEPARATED power, fresh
    NEXT_ROW        \b0, \b1, \b2, 0
    vpaddq          \b0, \b0, qword ptr [\power]{1to\lanes}
    vpaddq          \b1, \b1, qword ptr [\power + 8]{1to\lanes}
    vpaddq          \b2, \b2, qword ptr [\power + 16]{1to\lanes}
    FOLD_B
  .if \fresh
    CLEAR_SUM
  .endif
    ADD_PRODUCT
.endm

// SUM += A power. With fresh = 1, SUM starts from 0.
.macro ADD_SCALED power, fresh
    vpbroadcastq    \b0, qword ptr [\power]
    vpbroadcastq    \b1, qword ptr [\power + 8]
    vpbroadcastq    \b2, qword ptr [\power + 16]
    vpbroadcastq    \fb1, qword ptr [\power + 24]
    vpbroadcastq    \fb2, qword ptr [\power + 32]
  .if \fresh
    CLEAR_SUM
  .endif
    ADD_PRODUCT
.endm

// A = SUM, reduced. SUM is lost.
.macro REDUCE_TO_A
    TERM            \l0, \h0, \h2, \fold256     // H2 weighs 2^140 = F 2^8: L0 < 2^59, H0 < 2^50
    vpsllq          \h1, \h1, 8                 // Hk weighs 2^8 in column k + 1
    vpsllq          \h0, \h0, 8
    vpaddq          \l2, \l2, \h1
    vpaddq          \l1, \l1, \h0               // every column < 2^59
    vpsrlq          \h2, \l2, 44                // three carries at once, each < 2^15
    vpsrlq          \h0, \l0, 44
    vpsrlq          \h1, \l1, 44
    vpandq          \a0, \l0, \mask44
    vpandq          \a1, \l1, \mask44
    vpandq          \a2, \l2, \mask44
    vpmadd52luq     \a0, \h2, \fold             // the top carry weighs 2^132 = F: < 2^20
    vpaddq          \a1, \a1, \h0
    vpaddq          \a2, \a2, \h1
.endm

// A leaf allows no shorter way.
.macro REDUCE_LEAF_TO_A
    REDUCE_TO_A
.endm

.macro SAVE_SUM slot
  .irp n, 0, 1, 2, 3, 4, 5
    vmovdqa64       [\slot + 64 * \n], \v\n
  .endr
.endm

.macro RESTORE_SUM slot
  .irp n, 0, 1, 2, 3, 4, 5
    vmovdqa64       \v\n, [\slot + 64 * \n]
  .endr
.endm

.macro ADD_SAVED slot
  .irp n, 0, 1, 2, 3, 4, 5
    vpaddq          \v\n, \v\n, [\slot + 64 * \n]
  .endr
.endm

// Limb k of A goes to out + 64 k.
.macro STORE_A out
    vmovdqu64       [\out], \a0
    vmovdqu64       [\out + 64], \a1
    vmovdqu64       [\out + 128], \a2
.endm

.macro WIPE_HIGH_REGISTERS
  .irp n, 20, 21, 22, 23, 24, 25
    vpxord          \v\n, \v\n, \v\n
  .endr
.endm

.endm // RADIX44

.if .Llog_lanes == 3
RADIX44 zmm, 8, zmm0, zmm1, zmm2, zmm3, zmm4, zmm5, zmm6, zmm7, zmm8, zmm9, zmm10, zmm11, zmm12, zmm13, zmm16, zmm17, zmm18, zmm19, zmm20, zmm21, zmm22, zmm23, zmm24, zmm25, zmm26
.else
RADIX44 ymm, 4, ymm0, ymm1, ymm2, ymm3, ymm4, ymm5, ymm6, ymm7, ymm8, ymm9, ymm10, ymm11, ymm12, ymm13, ymm16, ymm17, ymm18, ymm19, ymm20, ymm21, ymm22, ymm23, ymm24, ymm25, ymm26
.endif

.macro FORGET_ARITHMETIC
    FORGET_WIDTH
  .irp name, RADIX44, SET_UP, SET_UP_PADDING, NEXT_ROW, TERM, FOLD_B, ADD_PRODUCT, CLEAR_SUM, PADDED_ROW_TO_A, ADD_A, ROW_TO_A, ADD_ROW, ADD_LEAF, ADD_SEPARATED, ADD_SCALED, REDUCE_TO_A, REDUCE_LEAF_TO_A, SAVE_SUM, RESTORE_SUM, ADD_SAVED, STORE_A, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
