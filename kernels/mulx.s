// BRW of a group of 15 blocks mod p = 2^127 - 1, in 64-bit words with mulx. Blocks lie at offsets from rsi.
//
// Bounds, with N = 2^254
//   x < 2^126, other powers < 2^127, a block < 2^120
//   operand                  a power or a reduced sum, plus a block: < 2^127 + 2^121
//   (x + M)(x^2 + M)         < 0.52 N
//   any other product        < 1.04 N
//   the largest sum          < (0.52 + 3 * 1.04) N < 4 N = 2^256: four words hold it
//
// Registers
//   r8-r11  W, a sum     rax, rbx  A                   rcx, rbp  scratch
//   r12-r15 T, a sum     rdx       a word of B         rdi       8
// Stack: x, x^2, x^4, x^8 and y, two words each, and then the running values.

.set .Lrunning, 80

// The code is a list of steps, so that hybrid.s can assemble a few at a time. Otherwise all are wanted.
.set .Lstep, 0
.set .Lfirst_step, 0
.set .Lend_step, 1 << 30

// Assembles the action, unless its number is outside the steps that are wanted now.
.macro STEP action:vararg
  .if .Lstep >= .Lfirst_step && .Lstep < .Lend_step
    \action
  .endif
  .set .Lstep, .Lstep + 1
.endm

// (s0, s1, s2) += (t0, t1, t2)
.macro ADD_WORDS s0, s1, s2, t0, t1, t2=0
    add     \s0, \t0
    adc     \s1, \t1
    adc     \s2, \t2
.endm

// A = the block at this offset. Its high word is read so as to end with the block.
.macro BLOCK_TO_A at
    mov     rax, [rsi + \at]
    shrx    rbx, [rsi + \at + 7], rdi
.endm

// A = x + the block at this offset.
.macro X_PLUS_BLOCK_TO_A at
    BLOCK_TO_A \at
    add     rax, [rsp]
    adc     rbx, [rsp + 8]
.endm

// rdx = word k of B, which is power j, plus the block at an offset if one is given.
// The carry flag must be kept from word 0 to word 1.
.macro WORD_OF_B k, j, at
  .ifb \at
    mov     rdx, [rsp + 16 * \j + 8 * \k]
  .elseif \k == 0
    mov     rdx, [rsi + \at]
    add     rdx, [rsp + 16 * \j]
  .else
    shrx    rdx, [rsi + \at + 7], rdi
    adc     rdx, [rsp + 16 * \j + 8]
  .endif
.endm

// sum = A B
.macro SET_PRODUCT s0, s1, s2, s3, j, at
    STEP    WORD_OF_B 0, \j, \at
    STEP    mulx \s1, \s0, rax                      // a0 b0
    STEP    mulx rbp, rcx, rbx                      // a1 b0
    STEP    WORD_OF_B 1, \j, \at
    STEP    mulx \s3, \s2, rbx                      // a1 b1
    STEP    mulx rbx, rax, rax                      // a0 b1
    STEP    ADD_WORDS \s1, \s2, \s3, rcx, rbp
    STEP    ADD_WORDS \s1, \s2, \s3, rax, rbx
.endm

// T += A B. W is lost.
.macro ADD_PRODUCT_TO_T j, at
    SET_PRODUCT r8, r9, r10, r11, \j, \at
    STEP    ADD_WORDS r12, r13, r14, r8, r9, r10
    STEP    adc r15, r11
.endm

// sum = (x + M1)(x^2 + M2), where M1 is at this offset.
.macro SET_PAIR s0, s1, s2, s3, at
    STEP    X_PLUS_BLOCK_TO_A \at
    SET_PRODUCT \s0, \s1, \s2, \s3, 1, (\at+15)
.endm

// A = W, reduced, plus the block at this offset. W is below N, so its halves of 127 bits add without overflow.
.macro REDUCE_W at
    STEP    btr r9, 63
    STEP    adc r10, r10
    STEP    adc r11, r11
    STEP    add r8, r10
    STEP    adc r9, r11
    STEP    BLOCK_TO_A \at
    STEP    btr r9, 63
    STEP    adc rax, r8
    STEP    adc rbx, r9
.endm

// A = T, reduced, plus the block at this offset. 2^128 = 2 and 2^127 = 1 (mod p).
.macro REDUCE_T at
    STEP    xor ecx, ecx
    STEP    ADD_WORDS r12, r13, ecx, r14, r15
    STEP    ADD_WORDS r12, r13, ecx, r14, r15       // low half + 2 high half
    STEP    BLOCK_TO_A \at
    STEP    btr r13, 63
    STEP    adc ecx, ecx                            // all that lies above bit 126: at most 5
    STEP    add rax, rcx
    STEP    adc rbx, 0
    STEP    add rax, r12
    STEP    adc rbx, r13
.endm

// R = R y + BRW(M1, ..., M15), where R is the running value of this index, and M1 is at this offset.
// The last block of a subtree is added when the subtree is reduced.
.macro ADD_GROUP index, at
    SET_PAIR r8, r9, r10, r11, \at
    SET_PAIR r12, r13, r14, r15, (\at+15*4)
    REDUCE_W (\at+15*2)                             // A = BRW(M1..M3)
    ADD_PRODUCT_TO_T 2, (\at+15*3)                  // T = A (x^4 + M4) + (x + M5)(x^2 + M6)
    SET_PAIR r8, r9, r10, r11, (\at+15*8)
    REDUCE_T (\at+15*6)                             // A = BRW(M1..M7)
    SET_PRODUCT r12, r13, r14, r15, 3, (\at+15*7)   // T = A (x^8 + M8)
    REDUCE_W (\at+15*10)                            // A = BRW(M9..M11)
    ADD_PRODUCT_TO_T 2, (\at+15*11)                 // T += A (x^4 + M12)
    STEP    X_PLUS_BLOCK_TO_A (\at+15*12)
    ADD_PRODUCT_TO_T 1, (\at+15*13)                 // T += (x + M13)(x^2 + M14)
    STEP    mov rax, [rsp + .Lrunning + 16 * \index]
    STEP    mov rbx, [rsp + .Lrunning + 16 * \index + 8]
    ADD_PRODUCT_TO_T 4                              // T += R y
    REDUCE_T (\at+15*14)
    STEP    mov [rsp + .Lrunning + 16 * \index], rax
    STEP    mov [rsp + .Lrunning + 16 * \index + 8], rbx
.endm

.macro FORGET_MULX
  .irp name, STEP, ADD_WORDS, BLOCK_TO_A, X_PLUS_BLOCK_TO_A, WORD_OF_B, SET_PRODUCT, ADD_PRODUCT_TO_T, SET_PAIR, REDUCE_W, REDUCE_T, ADD_GROUP, FORGET_MULX
    .purgem \name
  .endr
.endm
