// Arithmetic mod p in four lanes of NEON, for the bodies in neon_lanes.s.
//
// .Lblock = 16: p = 2^130 - 5, and 2^130 = F = 5 (mod p).
// .Lblock = 15: p = 2^127 - 1, and 2^130 = F = 8 (mod p).
//
// An operand is five limbs, the sum of ak 2^(26k). A register holds one limb of all four lanes, in
// 32 bits each. The unreduced SUM is five columns of the same weights, in 64 bits each, so a column
// takes two registers: umlal adds to that of lanes 0 and 1, and umlal2 to that of lanes 2 and 3.
//
// Bounds
//   block, power   every limb < 2^26
//   A              reduced, a block, or a power plus a block: a0 < 9 * 2^26, other limbs < 2^27
//   B              a power, or a power plus a block: every limb < 2^27, and F times it < 2^30
//   one product    adds at most (4.5 + 4F) 2^54 < 37 * 2^54 to a column, as a0 never meets F
//   one block      adds less than 2^50 to a column
//   SUM            at most 13 products and 16 blocks: every column < 482 * 2^54 < 2^63
//
// Registers. B is never whole: its limbs are cut from the raw row one at a time.
//   v0-4    SUM, lanes 0 and 1    v16-19  a raw row, by words of 32 bits    v29  see SET_UP
//   v20-24  SUM, lanes 2 and 3    v5      one limb of B                     v30  2^26 - 1
//   v10-14  A                     v6-7, v25-28  scratch                     v31  F, and weights
//
// Lanes 0 to 3 read at x4 to x7, plus x8. x9 is scratch.
//
// A Neoverse N1 multiplies in one of its two vector pipes and shifts in the other. So limbs are cut
// with shifts, between the multiplications.

// Where a Power has its five limbs, and F times the last four, in 8 bytes each.
.set .Llimbs, 40
.set .Lfolded, 80

.macro SET_UP
    mvni            v30.4s, #0xfc, lsl #24
  .if .Lblock == 16
    mov             x9, #5
    movk            x9, #(1 << 6), lsl #32
    fmov            d31, x9
    mov             x9, #(1 << 12)
    movk            x9, #(1 << 2), lsl #48
    mov             v31.d[1], x9                // F, 2^6, 2^12, 2^18
  .else
    mov             x9, #8
    movk            x9, #(1 << 6), lsl #32
    fmov            d31, x9
    mov             x9, #(1 << 4)
    movk            x9, #(1 << 10), lsl #32
    mov             v31.d[1], x9                // F, 2^6, 2^4, 2^10
    movi            d29, #0x000000ff000000ff    // the low byte of the first two words
  .endif
.endm

// v16 to v19 = the four words of the next block of each lane. A 15-byte block is read with the byte
// after it, which is then cleared.
.macro NEXT_ROW
    ldr             q16, [x4, x8]
    ldr             q17, [x5, x8]
    ldr             q18, [x6, x8]
    ldr             q19, [x7, x8]
    add             x8, x8, x1
    uzp1            v25.4s, v16.4s, v17.4s
    uzp1            v26.4s, v18.4s, v19.4s
    uzp2            v27.4s, v16.4s, v17.4s
    uzp2            v28.4s, v18.4s, v19.4s
    uzp1            v16.4s, v25.4s, v26.4s
    uzp1            v17.4s, v27.4s, v28.4s
    uzp2            v18.4s, v25.4s, v26.4s
    uzp2            v19.4s, v27.4s, v28.4s
  .if .Lblock == 15
    bic             v19.4s, #0xff, lsl #24
  .endif
.endm

// out = limb k of the raw row, for k from 1 to 3: the top 6k bits of one word, then the next word.
.macro MIDDLE_LIMB out, k, word, next
    ushr            \out\().4s, \word\().4s, #(32 - 6 * \k)
    sli             \out\().4s, \next\().4s, #(6 * \k)
    and             \out\().16b, \out\().16b, v30.16b
.endm

// out = limb k of the raw row.
.macro LIMB out, k
  .if \k == 0
    and             \out\().16b, v16.16b, v30.16b
  .elseif \k == 1
    MIDDLE_LIMB     \out, 1, v16, v17
  .elseif \k == 2
    MIDDLE_LIMB     \out, 2, v17, v18
  .elseif \k == 3
    MIDDLE_LIMB     \out, 3, v18, v19
  .else
    ushr            \out\().4s, v19.4s, #8
  .endif
.endm

// out += the same as MIDDLE_LIMB gives. The bits above the limb fall off to the left.
.macro ADD_MIDDLE_LIMB out, k, word, next
    shl             v7.4s, \next\().4s, #(6 * \k + 6)
    usra            \out\().4s, \word\().4s, #(32 - 6 * \k)
    usra            \out\().4s, v7.4s, #6
.endm

// Register n = limb k of (power + the raw row). SPREAD_POWER has put the power at base + at.
.macro SEPARATED_LIMB n, k, base, at
    ldr             q\n, [\base, #(\at + 16 * \k)]
  .if \k == 0
    LIMB            v7, 0
    add             v\n\().4s, v\n\().4s, v7.4s
  .elseif \k == 1
    ADD_MIDDLE_LIMB v\n, 1, v16, v17
  .elseif \k == 2
    ADD_MIDDLE_LIMB v\n, 2, v17, v18
  .elseif \k == 3
    ADD_MIDDLE_LIMB v\n, 3, v18, v19
  .else
    usra            v\n\().4s, v19.4s, #8
  .endif
.endm

// v5 = limb k of B. With separated = 1, B is a spread power + the raw row. Otherwise it is the
// Power at base + at, and only the first word of v5 is set.
.macro LIMB_OF_B k, separated, base, at
  .if \separated
    SEPARATED_LIMB  5, \k, \base, \at
  .else
    ldr             s5, [\base, #(\at + .Llimbs + 8 * \k)]
  .endif
.endm

// v5 = F times limb k of B, which it holds now. The table has these for a plain power.
.macro FOLD_LIMB k, separated, base, at
  .if \separated == 0
    ldr             s5, [\base, #(\at + .Lfolded + 8 * (\k - 1))]
  .elseif .Lblock == 16
    shl             v7.4s, v5.4s, #2
    add             v5.4s, v5.4s, v7.4s
  .else
    shl             v5.4s, v5.4s, #3
  .endif
.endm

// Column += ai v5, with umlal. With umull, the column starts from 0.
.macro TERM separated, column, i, multiply=umlal
  .if \separated
    \multiply       v\column\().2d, v1\i\().2s, v5.2s
    \multiply\()2   v2\column\().2d, v1\i\().4s, v5.4s
  .else
    \multiply       v\column\().2d, v1\i\().2s, v5.s[0]
    \multiply\()2   v2\column\().2d, v1\i\().4s, v5.s[0]
  .endif
.endm

// SUM += A B. The term ai bk goes to column i + k, or times F to column i + k - 5.
// With fresh = 1, SUM starts from 0.
.macro ADD_PRODUCT separated, base, at, fresh
    LIMB_OF_B       0, \separated, \base, \at
  .irp i, 2, 3, 4, 1, 0
   .if \fresh
    TERM            \separated, \i, \i, umull
   .else
    TERM            \separated, \i, \i
   .endif
  .endr
    LIMB_OF_B       1, \separated, \base, \at
    TERM            \separated, 3, 2
    TERM            \separated, 4, 3
    TERM            \separated, 2, 1
    TERM            \separated, 1, 0
    FOLD_LIMB       1, \separated, \base, \at
    TERM            \separated, 0, 4
    LIMB_OF_B       2, \separated, \base, \at
    TERM            \separated, 3, 1
    TERM            \separated, 4, 2
    TERM            \separated, 2, 0
    FOLD_LIMB       2, \separated, \base, \at
    TERM            \separated, 1, 4
    TERM            \separated, 0, 3
    LIMB_OF_B       3, \separated, \base, \at
    TERM            \separated, 3, 0
    TERM            \separated, 4, 1
    FOLD_LIMB       3, \separated, \base, \at
    TERM            \separated, 0, 2
    TERM            \separated, 1, 3
    TERM            \separated, 2, 4
    LIMB_OF_B       4, \separated, \base, \at
    TERM            \separated, 4, 0
    FOLD_LIMB       4, \separated, \base, \at
    TERM            \separated, 0, 1
    TERM            \separated, 3, 4
    TERM            \separated, 1, 2
    TERM            \separated, 2, 3
.endm

// SUM += the next row, which is not cut into limbs: word k goes to column k, times the weight in v31.
// Nothing beyond the block is read. The last two words of a 15-byte block begin at its byte 7,
// which is cleared there, so they weigh 2^56 and 2^88.
.macro ADD_ROW
  .if .Lblock == 16
    ldr             q16, [x4, x8]
    ldr             q17, [x5, x8]
    ldr             q18, [x6, x8]
    ldr             q19, [x7, x8]
    zip2            v27.4s, v16.4s, v17.4s
    zip2            v28.4s, v18.4s, v19.4s
  .else
    add             x9, x8, #7
    ldr             d16, [x4, x8]
    ldr             d17, [x5, x8]
    ldr             d18, [x6, x8]
    ldr             d19, [x7, x8]
    ldr             d25, [x4, x9]
    ldr             d27, [x5, x9]
    ldr             d26, [x6, x9]
    ldr             d28, [x7, x9]
    zip1            v27.4s, v25.4s, v27.4s
    zip1            v28.4s, v26.4s, v28.4s
    bic             v27.16b, v27.16b, v29.16b
    bic             v28.16b, v28.16b, v29.16b
  .endif
    add             x8, x8, x1
    zip1            v25.4s, v16.4s, v17.4s      // words 0 and 1 of two lanes; v27 has words 2 and 3
    zip1            v26.4s, v18.4s, v19.4s      // the same for the other two, with v28
    uaddw           v0.2d, v0.2d, v25.2s
    uaddw           v20.2d, v20.2d, v26.2s
    umlal2          v3.2d, v27.4s, v31.s[3]
    umlal2          v23.2d, v28.4s, v31.s[3]
    umlal2          v1.2d, v25.4s, v31.s[1]
    umlal2          v21.2d, v26.4s, v31.s[1]
    umlal           v2.2d, v27.2s, v31.s[2]
    umlal           v22.2d, v28.2s, v31.s[2]
.endm

// v6 = a byte 01 after a block, as a bit of the top limb: 2^128 or 2^120.
.macro SET_UP_PADDING
    movi            v6.4s, #1, lsl #(8 * .Lblock - 104)
.endm

// A = the next row, each block with a byte 01 appended.
.macro PADDED_ROW_TO_A
    NEXT_ROW
  .irp k, 2, 3, 4, 1, 0
    LIMB            v1\k, \k
  .endr
    orr             v14.16b, v14.16b, v6.16b
.endm

// SUM += the next row, each block with a byte 01 appended.
.macro ADD_PADDED_ROW
    ADD_ROW
    uaddw           v4.2d, v4.2d, v6.2s
    uaddw           v24.2d, v24.2d, v6.2s
.endm

// SUM += A (spread power + the next row). With fresh = 1, SUM starts from 0.
.macro ADD_SEPARATED base, at, fresh
    NEXT_ROW
    ADD_PRODUCT     1, \base, \at, \fresh
.endm

// SUM += A powers[j]. With fresh = 1, SUM starts from 0.
.macro ADD_SCALED j, fresh
    ADD_PRODUCT     0, x2, (128*\j), \fresh
.endm

// SUM += (x + M1)(x^2 + M2) + M3, over the next three rows. x and x^2 are spread at these places
// in the frame. With fresh = 1, SUM starts from 0.
.macro ADD_LEAF x, square, fresh
    NEXT_ROW
  .irp k, 2, 3, 4, 1, 0
    SEPARATED_LIMB  1\k, \k, sp, \x
  .endr
    ADD_SEPARATED   sp, \square, \fresh
    ADD_ROW
.endm

// Column to += column from div 2^26, which is below 2^38. Limb from of A = the rest.
.macro CARRY from, to
    usra            v\to\().2d, v\from\().2d, #26
    usra            v2\to\().2d, v2\from\().2d, #26
    uzp1            v1\from\().4s, v\from\().4s, v2\from\().4s
    and             v1\from\().16b, v1\from\().16b, v30.16b
.endm

// Column k = limb k of A + 2^26 middle + 2^52 high, where middle < 2^26 and high < 2^12.
.macro SPLIT k, middle, high
    uzp2            \high\().4s, v\k\().4s, v2\k\().4s
    uzp1            v1\k\().4s, v\k\().4s, v2\k\().4s
    MIDDLE_LIMB     \middle, 1, v1\k, \high
    ushr            \high\().4s, \high\().4s, #20
    and             v1\k\().16b, v1\k\().16b, v30.16b
.endm

// A = SUM, reduced, by two short chains of carries side by side. SUM is lost.
.macro REDUCE_TO_A
    CARRY           0, 1
    CARRY           3, 4
    CARRY           1, 2
    SPLIT           4, v25, v26                 // its upper parts weigh 2^130 = F and 2^26 F
    SPLIT           2, v27, v28
    mla             v10.4s, v25.4s, v31.s[0]    // a0 < (1 + F) 2^26
    mla             v11.4s, v26.4s, v31.s[0]    // a1 < 2^26 + 2^15
    add             v13.4s, v13.4s, v27.4s      // a3 < 2^27
    add             v14.4s, v14.4s, v28.4s      // a4 < 2^26 + 2^12
.endm

// A = 0
.macro CLEAR_A
  .irp k, 0, 1, 2, 3, 4
    movi            d1\k, #0
  .endr
.endm

.macro SPREAD_LIMB k, to, from
    ldr             s\k, [\from, #(.Llimbs + 8 * \k)]
    dup             v\k\().4s, v\k\().s[0]
    str             q\k, [\to, #(16 * \k)]
.endm

// Writes each limb of the Power at from to all four lanes: 80 bytes at to.
.macro SPREAD_POWER to, from
  .irp k, 0, 1, 2, 3, 4
    SPREAD_LIMB     \k, \to, \from
  .endr
.endm

// A SUM takes 160 bytes at base + at.
.macro SAVE_SUM base, at
  .irp k, 0, 1, 2, 3, 4
    stp             q\k, q2\k, [\base, #(\at + 32 * \k)]
  .endr
.endm

.macro RESTORE_SUM base, at
  .irp k, 0, 1, 2, 3, 4
    ldp             q\k, q2\k, [\base, #(\at + 32 * \k)]
  .endr
.endm

.macro ADD_SAVED_COLUMN k, base, at
    ldp             q25, q26, [\base, #(\at + 32 * \k)]
    add             v\k\().2d, v\k\().2d, v25.2d
    add             v2\k\().2d, v2\k\().2d, v26.2d
.endm

.macro ADD_SAVED base, at
  .irp k, 0, 3, 1, 4, 2
    ADD_SAVED_COLUMN \k, \base, \at
  .endr
.endm

// Limb k of A goes to base + at + 16 k.
.macro SAVE_A base, at
    stp             q10, q11, [\base, #\at]
    stp             q12, q13, [\base, #(\at + 32)]
    str             q14, [\base, #(\at + 64)]
.endm

.macro RESTORE_A base, at
    ldp             q10, q11, [\base, #\at]
    ldp             q12, q13, [\base, #(\at + 32)]
    ldr             q14, [\base, #(\at + 64)]
.endm

.macro FORGET_ARITHMETIC
  .irp name, SET_UP, NEXT_ROW, MIDDLE_LIMB, LIMB, ADD_MIDDLE_LIMB, SEPARATED_LIMB, LIMB_OF_B, FOLD_LIMB, TERM, ADD_PRODUCT, ADD_ROW, SET_UP_PADDING, PADDED_ROW_TO_A, ADD_PADDED_ROW, ADD_SEPARATED, ADD_SCALED, ADD_LEAF, CARRY, SPLIT, REDUCE_TO_A, CLEAR_A, SPREAD_LIMB, SPREAD_POWER, SAVE_SUM, RESTORE_SUM, ADD_SAVED_COLUMN, ADD_SAVED, SAVE_A, RESTORE_A
    .purgem \name
  .endr
.endm
