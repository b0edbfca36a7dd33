// The groups of 4-hash1271, in the arithmetic of mulx.s, which states the bounds. p = 2^127 - 1.
//
//     out = Poly(x^16; U1, ..., U(count)),  where Ui is BRW of the i-th group of 15 blocks
//
// extern "sysv64" fn(
//     rdi  out      *mut u128     gets a value below 2^127 + 2^121
//     rsi  groups   *const u8     225 count bytes; nothing else is read
//     rdx  powers   [u128; 5]     x, x^2, x^4, x^8, and y = x^16
//     rcx  count    usize         at least 1
// )
//
// Stack: 0 the powers, 80 the running value, 96 count, 104 out.

  .irp reg, rbp, rbx, r12, r13, r14, r15, rdi, rcx
    push    \reg
  .endr
    push    0
    push    0
  .irp word, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
    push    qword ptr [rdx + 8 * \word]
  .endr
    mov     edi, 8

    .p2align 6
5:
  .irp line, 0, 1, 2, 3
    prefetcht0 [rsi + 2048 + 64 * \line]
  .endr
    ADD_GROUP 0, 0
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
