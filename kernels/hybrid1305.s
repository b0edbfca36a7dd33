// The hybrid kernel of 4-decbrwhash1305, called as hybrid.s says. p = 2^130 - 5.
//
// A turn is 16 rows of four blocks of 16 bytes, one for each lane. Each lane yields
//
//     BRW(M1, ..., M(16 count - 1)),  where count is a power of two from 2 to 128
//
// It reads 1024 count - 64 bytes and 11 powers. Subtrees wait in slots as in TREE_KERNEL of lanes.s, and at
// the deepest tree SUM holds 3 products and 7 from the slots.
//
// The scalar code makes one leaf in four. It works a turn ahead, and writes to two buffers in turn, since
// a vector load stalls if narrow stores to its address are still under way.
//
// Bounds of the scalar code
//   x < 2^128, x^2 < 2^130, a block < 2^128
//   A = x + M1 < 2 * 2^128, and B = x^2 + M2 < 5 * 2^128
//   A B                      < 10 * 2^256: five words hold it
//   the leaf                 < 2^133
//
// Its registers
//   rdx, rdi, r15  A     r8-r10  B     r11-r14, rdi  A B     rax, rbx  scratch
// It finds x and x^2, three words each, at the start of the frame.

// Bytes from a row to the next.
.set .Lstride, 64
// In the frame, the number of this turn, from 1. The buffers are the slots of levels 0 and 1.
.set .Lturn, 48

// ---- Scalar code ----

// (w0, w1, w2) = power j + the block at this offset.
.macro POWER_PLUS_BLOCK w0, w1, w2, j, at
    STEP    mov \w0, [rsp + 24 * \j]
    STEP    mov \w1, [rsp + 24 * \j + 8]
    STEP    mov \w2, [rsp + 24 * \j + 16]
    STEP    ADD_BLOCK \w0, \w1, \w2, \at
.endm

.macro ADD_BLOCK w0, w1, w2, at
    add     \w0, [rsi + \at]
    adc     \w1, [rsi + \at + 8]
    adc     \w2, 0
.endm

// (r11-r14, rdi) = A B. B is lost.
.macro MULTIPLY_WORDS
    STEP    mulx r12, r11, r8
    STEP    mulx r13, rax, r9
    STEP    mulx r14, rbx, r10
    STEP    ADD_WORDS r12, r13, r14, rax, rbx       // a0 B
    STEP    mov rdx, rdi
    STEP    mulx rbx, rax, r8
    STEP    add r12, rax
    STEP    adc r13, rbx
    STEP    mulx rdi, rax, r10
    STEP    adc r14, rax
    STEP    adc rdi, 0
    STEP    mulx rbx, rax, r9
    STEP    ADD_WORDS r13, r14, rdi, rax, rbx       // + a1 B 2^64
    STEP    imul r8, r15                            // a2 is 0 or 1
    STEP    imul r9, r15
    STEP    imul r10, r15
    STEP    ADD_WORDS r13, r14, rdi, r8, r9, r10    // + a2 B 2^128
.endm

// low = the low word of (low, high) div 4. On Zen 3 this is faster than shrd.
.macro SHIFT_WORD low, high
    STEP    shr \low, 2
    STEP    mov rbx, \high
    STEP    shl rbx, 62
    STEP    add \low, rbx
.endm

// (r11, r12, rax) = that product, reduced. With the product cut at bit 130, this is low + 4 high + high.
.macro REDUCE_WORDS
    STEP    mov eax, r13d
    STEP    and eax, 3
    STEP    and r13, -4
    STEP    ADD_WORDS r11, r12, rax, r13, r14, rdi
    SHIFT_WORD r13, r14
    SHIFT_WORD r14, rdi
    STEP    shr rdi, 2
    STEP    ADD_WORDS r11, r12, rax, r13, r14, rdi
.endm

// (r11, r12, rax) = (x + M1)(x^2 + M2) + M3, where M1 is at this offset.
.macro LEAF_IN_WORDS at
    POWER_PLUS_BLOCK r8, r9, r10, 1, (\at+.Lstride)
    POWER_PLUS_BLOCK rdx, rdi, r15, 0, \at
    MULTIPLY_WORDS
    REDUCE_WORDS
    STEP    ADD_BLOCK r11, r12, rax, (\at+2*.Lstride)
.endm

// Writes BRW(M9..M11) of the next turn to the buffer at rbp.
.macro SCALAR_LANE lane
    PREFETCH        4, (4096+256*\lane)
    LEAF_IN_WORDS   (1024+.Lstride*8+16*\lane)
    .set .Lplace, 16 * (\lane & 1) + 8 * (\lane >> 1) // in a register, lanes lie in the order 0 2 1 3
    STEP            mov [rbp + .Lplace], r11
    STEP            mov [rbp + .Lplace + 32], r12
    STEP            mov [rbp + .Lplace + 64], rax
.endm

// ---- Vector code ----

// A = the leaves at rcx: word k of every lane at 32 k. Each is below 2^133, so a4 < 2^29.
.macro LEAVES_TO_A
    vmovdqa         ymm10, [rcx]
    vmovdqa         ymm11, [rcx + 32]
    vmovdqa         ymm12, [rcx + 64]
    CUT_PIECE       ymm6, 0, 0
    SPLIT           ymm5, ymm6
    PAUSE
    CUT_PIECE       ymm8, 1, 0
    SPLIT           ymm7, ymm8
    PAUSE
    CUT_PIECE       ymm9, 2, 0
    vpsllq          ymm12, ymm12, 24
    vpaddq          ymm9, ymm9, ymm12
.endm

// SUM = BRW of the 15 rows at rsi, given BRW(M9..M11) at rcx: 3 products.
.macro FIFTEEN_ROWS
    .set .Lrow, 0
    SEVEN_ROWS_TO_A
    ADD_SEPARATOR   3, 1                            // BRW(M1..M7) (x^8 + M8)
    LEAVES_TO_A
    .set .Lrow, .Lrow + 3 * .Lstride
    ADD_SEPARATOR   2, 0                            // + BRW(M9..M11) (x^4 + M12)
    ADD_THREE_ROWS  0                               // + BRW(M13..M15)
.endm

// A = SUM + the products that wait in the slots of levels 4 to j - 1, where the number of the turn has
// j - 4 trailing zeros. It leaves 256 j in rdi.
.macro CLOSE_TURN
    mov             rbx, [rsp + .Lturn]
    mov             edi, 256 * 4
    shr             rbx, 1
    jc              3f
2:  ADD_SAVED       rsp+rdi+.Lslots
    add             edi, 256
    shr             rbx, 1
    jnc             2b
3:  REDUCE_TO_A
.endm

// Moves on to the next turn: the leaves at rbp become those at rcx.
.macro NEXT_TURN
    mov             rax, rcx
    mov             rcx, rbp
    mov             rbp, rax
    add             rsi, 1024
    add             qword ptr [rsp + .Lturn], 1
.endm

// ---- The kernel ----

    ENTER_HYBRID    11
    COPY_WORDS      3, 0, 0
    COPY_WORDS      3, 1, 24
    lea             rcx, [rsp + .Lslots]
    lea             rbp, [rsp + .Lslots + 256]
    mov             qword ptr [rsp + .Lturn], 0
    sub             rsi, 1024                       // a turn 0 makes the first leaves
  .irp lane, 0, 1, 2, 3
    SCALAR_LANE     \lane
  .endr
    NEXT_TURN

    .p2align 6
5:  INTERLEAVE      192
    FIFTEEN_ROWS
    END_INTERLEAVE
    CLOSE_TURN
    ADD_SEPARATED   rsp+rdi+.Lpowers, 1
    SAVE_SUM        rsp+rdi+.Lslots
    NEXT_TURN
    mov             rax, [rsp + .Lturn]
    cmp             rax, [rsp + .Lcount]
    jb              5b

    FIFTEEN_ROWS                                    // the last turn has no next one to prepare
    CLOSE_TURN
    mov             rdi, [rsp + .Lout]
    STORE_A         rdi
    LEAVE_HYBRID

  .irp name, POWER_PLUS_BLOCK, ADD_BLOCK, MULTIPLY_WORDS, SHIFT_WORD, REDUCE_WORDS, LEAF_IN_WORDS, LEAVES_TO_A, FIFTEEN_ROWS, CLOSE_TURN, NEXT_TURN
    .purgem \name
  .endr
    FORGET_HYBRID
