// The hybrid kernel of 4-hash1271, called as hybrid.s says. p = 2^127 - 1.
//
// A turn is eight groups of 15 blocks of 15 bytes, one for each of eight lanes. The first four lanes are
// those of AVX2, and the others are scalar. Each yields
//
//     Poly(y; U1, ..., U(count)),  where Ui is BRW of its i-th group, and y = x^128 = powers[7]
//
// It reads 1800 count bytes, for a count of at least 1. SUM holds at most 4 products.

// A copy of powers[7], in the frame.
.set .Ly, 384
// Bytes from a row to the next.
.set .Lstride, 15

.macro SCALAR_LANE lane
    PREFETCH        7, (4096+448*\lane)
    ADD_GROUP       \lane, (225*(4+\lane))
.endm

    ENTER_HYBRID    4
  .irp j, 0, 1, 2, 3
    COPY_WORDS      2, \j, 16*\j
    vmovdqa         ymm0, [rdx + 128 * 7 + 32 * \j]
    vmovdqa         [rsp + .Ly + 32 * \j], ymm0
  .endr
    COPY_WORDS      2, 7, 64
    CLEAR_SUM
    vmovdqu         [rsp + .Lrunning], ymm0
    vmovdqu         [rsp + .Lrunning + 32], ymm0
    mov             edi, 8

    .p2align 6
5:  INTERLEAVE      276
    .set .Lrow, 0
    REDUCE_TO_A
    ADD_SCALED      rsp+.Ly, 1                      // the running value times y
    SAVE_SUM        rsp+.Lslots
    SEVEN_ROWS_TO_A
    RESTORE_SUM     rsp+.Lslots
    ADD_SEPARATOR   3, 0                            // + BRW(M1..M7) (x^8 + M8)
    SAVE_SUM        rsp+.Lslots
    ADD_THREE_ROWS  1
    REDUCE_LEAF_TO_A
    RESTORE_SUM     rsp+.Lslots
    ADD_SEPARATOR   2, 0                            // + BRW(M9..M11) (x^4 + M12)
    ADD_THREE_ROWS  0                               // + BRW(M13..M15)
    END_INTERLEAVE
    add             rsi, 1800
    dec             qword ptr [rsp + .Lcount]
    jnz             5b

    mov             rdi, [rsp + .Lout]
    REDUCE_TO_A
    STORE_A         rdi
  .irp lane, 0, 1, 2, 3                             // the scalar lanes, cut into limbs
    mov             rax, [rsp + .Lrunning + 16 * \lane]
    mov             rbx, [rsp + .Lrunning + 16 * \lane + 8]
   .irp limb, 0, 1, 2, 3, 4
    mov             ecx, eax
    and             ecx, 0x3ffffff
    mov             [rdi + 64 * \limb + 32 + 8 * \lane], rcx
    shrd            rax, rbx, 26
    shr             rbx, 26
   .endr
  .endr
    LEAVE_HYBRID

    FORGET_HYBRID
