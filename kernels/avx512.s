// Arithmetic mod p in the eight lanes of AVX-512 IFMA, for the bodies in lanes.s. It comes after zmm.s.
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
//   zmm0-2   L0 L1 L2      zmm6-8    A       zmm12-13  F b1, F b2     zmm16  2^44 - 1
//   zmm3-5   H0 H1 H2      zmm9-11   B       zmm14-15  a raw row      zmm17  F
//   zmm20-22 x             zmm23-25  x^2     zmm19     the 01 byte    zmm18  F 2^8
//   zmm26    2^32 - 1

.macro SET_UP
    SPLAT           zmm16, 0xfffffffffff
  .if .Lblock == 16
    SPLAT           zmm17, 20
  .else
    SPLAT           zmm17, 32
    SPLAT           zmm26, 0xffffffff
  .endif
    vpsllq          zmm18, zmm17, 8
    vpbroadcastq    zmm20, qword ptr [rdx]
    vpbroadcastq    zmm21, qword ptr [rdx + 8]
    vpbroadcastq    zmm22, qword ptr [rdx + 16]
    vpbroadcastq    zmm23, qword ptr [rdx + 128]
    vpbroadcastq    zmm24, qword ptr [rdx + 136]
    vpbroadcastq    zmm25, qword ptr [rdx + 144]
.endm

// (l0, l1, l2) = the next block of each lane. A 15-byte block is read with one byte of a neighbour:
// the byte after it, or with back = 1 the byte before it.
.macro NEXT_ROW l0, l1, l2, back
    LOAD_ROW        \l0, \l2, \back, 14, 15
    vpshrdq         \l1, \l0, \l2, 44 + 8 * \back
    vpsrlq          \l2, \l2, 24 + 8 * \back
  .if \back
    vpsrlq          \l0, \l0, 8
  .elseif .Lblock == 15
    vpandq          \l2, \l2, zmm26
  .endif
    vpandq          \l0, \l0, zmm16
    vpandq          \l1, \l1, zmm16
.endm

// SUM += u v 2^(44k), where (low, high) is column k.
.macro TERM low, high, u, v
    vpmadd52luq     \low, \u, \v
    vpmadd52huq     \high, \u, \v
.endm

// (zmm12, zmm13) = (F b1, F b2), exactly, since both are below 2^50.
.macro FOLD_B
    vpxor           xmm12, xmm12, xmm12
    vpxor           xmm13, xmm13, xmm13
    vpmadd52luq     zmm12, zmm10, zmm17
    vpmadd52luq     zmm13, zmm11, zmm17
.endm

// SUM += A B. Terms of weight 2^132 and 2^176 wrap round to columns 0 and 1, times F.
.macro ADD_PRODUCT
    TERM            zmm2, zmm5, zmm8, zmm9      // a2 b0
    TERM            zmm1, zmm4, zmm7, zmm9      // a1 b0
    TERM            zmm0, zmm3, zmm6, zmm9      // a0 b0
    TERM            zmm2, zmm5, zmm7, zmm10     // a1 b1
    TERM            zmm1, zmm4, zmm6, zmm10     // a0 b1
    TERM            zmm0, zmm3, zmm8, zmm12     // a2 b1 F
    TERM            zmm2, zmm5, zmm6, zmm11     // a0 b2
    TERM            zmm1, zmm4, zmm8, zmm13     // a2 b2 F
    TERM            zmm0, zmm3, zmm7, zmm13     // a1 b2 F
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
    SPLAT           zmm19, 0x10000000000
  .else
    SPLAT           zmm19, 0x100000000
  .endif
.endm

// A = the next row, each block with a byte 01 appended.
.macro PADDED_ROW_TO_A back
    NEXT_ROW        zmm6, zmm7, zmm8, \back
    vporq           zmm8, zmm8, zmm19
.endm

// SUM += A
.macro ADD_A
    vpaddq          zmm0, zmm0, zmm6
    vpaddq          zmm1, zmm1, zmm7
    vpaddq          zmm2, zmm2, zmm8
.endm

// A = the next row.
.macro ROW_TO_A back
    NEXT_ROW        zmm6, zmm7, zmm8, \back
.endm

// SUM += the next row. A is lost.
.macro ADD_ROW back
    ROW_TO_A        \back
    ADD_A
.endm

// SUM += (x + M1)(x^2 + M2) + M3, over the next three rows. With fresh = 1, SUM starts from 0.
.macro ADD_LEAF fresh
    NEXT_ROW        zmm6, zmm7, zmm8, 0
    NEXT_ROW        zmm9, zmm10, zmm11, 0
    vpaddq          zmm9, zmm9, zmm23
    vpaddq          zmm10, zmm10, zmm24
    vpaddq          zmm11, zmm11, zmm25
    FOLD_B
    vpaddq          zmm6, zmm6, zmm20
    vpaddq          zmm7, zmm7, zmm21
    vpaddq          zmm8, zmm8, zmm22
  .if \fresh
    CLEAR_SUM
    NEXT_ROW        zmm0, zmm1, zmm2, (16-.Lblock)
    ADD_PRODUCT
  .else
    ADD_PRODUCT
    ADD_ROW         (16-.Lblock)
  .endif
.endm

// SUM += A (power + the next row). With fresh = 1, SUM starts from 0.
.macro ADD_SEPARATED power, fresh
    NEXT_ROW        zmm9, zmm10, zmm11, 0
    vpaddq          zmm9, zmm9, qword ptr [\power]{1to8}
    vpaddq          zmm10, zmm10, qword ptr [\power + 8]{1to8}
    vpaddq          zmm11, zmm11, qword ptr [\power + 16]{1to8}
    FOLD_B
  .if \fresh
    CLEAR_SUM
  .endif
    ADD_PRODUCT
.endm

// SUM += A power. With fresh = 1, SUM starts from 0.
.macro ADD_SCALED power, fresh
    vpbroadcastq    zmm9, qword ptr [\power]
    vpbroadcastq    zmm10, qword ptr [\power + 8]
    vpbroadcastq    zmm11, qword ptr [\power + 16]
    vpbroadcastq    zmm12, qword ptr [\power + 24]
    vpbroadcastq    zmm13, qword ptr [\power + 32]
  .if \fresh
    CLEAR_SUM
  .endif
    ADD_PRODUCT
.endm

// A = SUM, reduced. SUM is lost.
.macro REDUCE_TO_A
    TERM            zmm0, zmm3, zmm5, zmm18     // H2 weighs 2^140 = F 2^8: L0 < 2^59, H0 < 2^50
    vpsllq          zmm4, zmm4, 8               // Hk weighs 2^8 in column k + 1
    vpsllq          zmm3, zmm3, 8
    vpaddq          zmm2, zmm2, zmm4
    vpaddq          zmm1, zmm1, zmm3            // every column < 2^59
    vpsrlq          zmm5, zmm2, 44              // three carries at once, each < 2^15
    vpsrlq          zmm3, zmm0, 44
    vpsrlq          zmm4, zmm1, 44
    vpandq          zmm6, zmm0, zmm16
    vpandq          zmm7, zmm1, zmm16
    vpandq          zmm8, zmm2, zmm16
    vpmadd52luq     zmm6, zmm5, zmm17           // the top carry weighs 2^132 = F: < 2^20
    vpaddq          zmm7, zmm7, zmm3
    vpaddq          zmm8, zmm8, zmm4
.endm

// A leaf allows no shorter way.
.macro REDUCE_LEAF_TO_A
    REDUCE_TO_A
.endm

.macro SAVE_SUM slot
  .irp n, 0, 1, 2, 3, 4, 5
    vmovdqa64       [\slot + 64 * \n], zmm\n
  .endr
.endm

.macro RESTORE_SUM slot
  .irp n, 0, 1, 2, 3, 4, 5
    vmovdqa64       zmm\n, [\slot + 64 * \n]
  .endr
.endm

.macro ADD_SAVED slot
  .irp n, 0, 1, 2, 3, 4, 5
    vpaddq          zmm\n, zmm\n, [\slot + 64 * \n]
  .endr
.endm

// Limb k of A goes to out + 64 k.
.macro STORE_A out
    vmovdqu64       [\out], zmm6
    vmovdqu64       [\out + 64], zmm7
    vmovdqu64       [\out + 128], zmm8
.endm

.macro WIPE_HIGH_REGISTERS
  .irp n, 20, 21, 22, 23, 24, 25
    vpxord          zmm\n, zmm\n, zmm\n
  .endr
.endm

.macro FORGET_ARITHMETIC
    FORGET_ZMM
  .irp name, SET_UP, SET_UP_PADDING, NEXT_ROW, TERM, FOLD_B, ADD_PRODUCT, CLEAR_SUM, PADDED_ROW_TO_A, ADD_A, ROW_TO_A, ADD_ROW, ADD_LEAF, ADD_SEPARATED, ADD_SCALED, REDUCE_TO_A, REDUCE_LEAF_TO_A, SAVE_SUM, RESTORE_SUM, ADD_SAVED, STORE_A, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
