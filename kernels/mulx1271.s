// The groups of 4-hash1271, in 64-bit words with mulx, adcx and adox. p = 2^127 - 1.
//
//     out = Poly(x^16; U1, ..., U(count)),  where Ui is BRW of the i-th group of 15 blocks
//
// extern "sysv64" fn(
//     rdi  out      *mut u128
//     rsi  groups   *const u8     225 count bytes; nothing else is read
//     rdx  powers   [u128; 5]     x, x^2, x^4, x^8, x^16
//     rcx  count    usize         at least 1
// )
//
// Bounds, with N = 2^254
//   x < 2^126, other powers < 2^127, a block < 2^120, a reduced value < 2^127 + 8
//   (x + M)(x^2 + M) + M              < 0.52 N
//   reduced (power + M)               < 1.01 N
//   the largest sum, a group's last   < (0.52 + 3 * 1.01) N < 4 N = 2^256: four words hold it
//
// Registers
//   r8-r11  W, a sum     rax, rbx  A     rcx, rbp  scratch
//   r12-r15 T, a sum     rdx, rdi  B
// Stack: 0 the powers, 80 the running value, 96 count, 104 out.

// (low, high) = block n of the group. The high word is read so as to end with the block.
.macro BLOCK low, high, n
    mov     \low, [rsi + 15 * (\n - 1)]
    mov     \high, [rsi + 15 * (\n - 1) + 7]
    shr     \high, 8
.endm

// (low, high) = x^(2^j) + block n
.macro POWER_PLUS_BLOCK low, high, j, n
    BLOCK   \low, \high, \n
    add     \low, [rsp + 16 * \j]
    adc     \high, [rsp + 16 * \j + 8]
.endm

// sum += a0 b1 2^64, with b1 in rdx
.macro ADD_CROSS_TERM s1, s2, s3
    mulx    rbp, rcx, rax
    add     \s1, rcx
    adc     \s2, rbp
    adc     \s3, 0
.endm

// sum = A B
.macro SET_PRODUCT s0, s1, s2, s3
    mulx    \s1, \s0, rax                   // a0 b0
    mulx    \s2, rcx, rbx                   // a1 b0
    mov     rdx, rdi
    mulx    \s3, rbp, rbx                   // a1 b1
    add     \s1, rcx
    adc     \s2, rbp
    adc     \s3, 0
    ADD_CROSS_TERM \s1, \s2, \s3
.endm

// sum += A B. Low words ride the carry flag, and high words the overflow flag.
.macro ADD_PRODUCT s0, s1, s2, s3
    xor     ecx, ecx
    mulx    rbp, rcx, rax                   // a0 b0
    adcx    \s0, rcx
    adox    \s1, rbp
    mulx    rbp, rcx, rbx                   // a1 b0
    adcx    \s1, rcx
    adox    \s2, rbp
    mov     rdx, rdi
    mulx    rbp, rcx, rbx                   // a1 b1
    adcx    \s2, rcx
    adox    \s3, rbp
    adc     \s3, 0
    ADD_CROSS_TERM \s1, \s2, \s3
.endm

// sum = or += (x + Mn)(x^2 + M(n+1)) + M(n+2), as `product` is SET_PRODUCT or ADD_PRODUCT.
.macro LEAF product, s0, s1, s2, s3, n
    POWER_PLUS_BLOCK rax, rbx, 0, \n
    POWER_PLUS_BLOCK rdx, rdi, 1, (\n+1)
    \product \s0, \s1, \s2, \s3
    BLOCK   rcx, rbp, (\n+2)
    add     \s0, rcx
    adc     \s1, rbp
    adc     \s2, 0
    adc     \s3, 0
.endm

// A = sum, reduced, for any sum. 2^128 = 2 and 2^127 = 1 (mod p).
.macro REDUCE s0, s1, s2, s3
    xor     eax, eax
    add     \s0, \s2
    adc     \s1, \s3
    adc     eax, 0
    add     \s0, \s2
    adc     \s1, \s3
    adc     eax, 0                          // rax 2^128 + (s0, s1) = low half + 2 high half
    btr     \s1, 63
    adc     eax, eax                        // all that lies above bit 126: at most 5
    mov     rbx, \s1
    add     rax, \s0
    adc     rbx, 0
.endm

// A = sum, reduced, for a sum below N: its two halves of 127 bits add without overflow.
.macro REDUCE_LEAF s0, s1, s2, s3
    btr     \s1, 63
    adc     \s2, \s2
    adc     \s3, \s3
    mov     rax, \s0
    mov     rbx, \s1
    add     rax, \s2
    adc     rbx, \s3
    btr     rbx, 63
    adc     rax, 0
    adc     rbx, 0
.endm

  .irp reg, rbp, rbx, r12, r13, r14, r15, rdi, rcx
    push    \reg
  .endr
    push    0
    push    0
  .irp word, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
    push    qword ptr [rdx + 8 * \word]
  .endr

    .p2align 6
5:
  .irp line, 0, 1, 2, 3
    prefetcht0 [rsi + 2048 + 64 * \line]
  .endr
    LEAF    SET_PRODUCT, r8, r9, r10, r11, 1        // W = BRW(M1..M3)
    LEAF    SET_PRODUCT, r12, r13, r14, r15, 5      // T = BRW(M5..M7)
    REDUCE_LEAF r8, r9, r10, r11
    POWER_PLUS_BLOCK rdx, rdi, 2, 4
    ADD_PRODUCT r12, r13, r14, r15                  // T = BRW(M1..M7)
    LEAF    SET_PRODUCT, r8, r9, r10, r11, 9        // W = BRW(M9..M11)
    REDUCE  r12, r13, r14, r15
    POWER_PLUS_BLOCK rdx, rdi, 3, 8
    SET_PRODUCT r12, r13, r14, r15                  // T = BRW(M1..M7) (x^8 + M8)
    REDUCE_LEAF r8, r9, r10, r11
    POWER_PLUS_BLOCK rdx, rdi, 2, 12
    ADD_PRODUCT r12, r13, r14, r15                  // T += BRW(M9..M11) (x^4 + M12)
    LEAF    ADD_PRODUCT, r12, r13, r14, r15, 13     // T = U
    mov     rax, [rsp + 80]
    mov     rbx, [rsp + 88]
    mov     rdx, [rsp + 64]
    mov     rdi, [rsp + 72]
    ADD_PRODUCT r12, r13, r14, r15                  // T += running value times x^16
    REDUCE  r12, r13, r14, r15
    mov     [rsp + 80], rax
    mov     [rsp + 88], rbx
    add     rsi, 225
    dec     qword ptr [rsp + 96]
    jnz     5b

    mov     rdi, [rsp + 104]
    mov     [rdi], rax
    mov     [rdi + 8], rbx
  .irp reg, rax, rcx, rdx, r8, r9, r10, r11
    xor     \reg, \reg
  .endr
  .irp word, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    mov     [rsp + 8 * \word], rax
  .endr
    add     rsp, 112
  .irp reg, r15, r14, r13, r12, rbx, rbp
    pop     \reg
  .endr
    ret

  .irp name, BLOCK, POWER_PLUS_BLOCK, ADD_CROSS_TERM, SET_PRODUCT, ADD_PRODUCT, LEAF, REDUCE, REDUCE_LEAF
    .purgem \name
  .endr
