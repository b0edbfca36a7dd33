// The vector kernels, written once over the arithmetic of radix26.s or avx512.s.
//
// Each lane reads its own run of blocks and yields one value mod p. A row is one block of every
// lane. The caller chooses what the lanes are: streams, subtrees, groups or neighbouring blocks.
//
// extern "sysv64" fn(
//     rdi  out      [[u64; 8]; 5]    gets limb k of every lane in out[k], reduced
//     rsi  stride   usize            bytes from a lane's block to its next
//     rdx  powers   *const Power     128 bytes for each power of the key
//     rcx  count    usize            at least 1; each kernel says of what
//     r8   lanes    [*const u8; 8]   the first block of each lane
//     r9   last     isize            only for ROWS_KERNEL
// )
//
// Set before this file: .Lblock, 15 or 16; and .Ladjacent, 1 if in each four lanes the blocks of a row
// lie side by side, so that they are loaded together.
//
// Only a lane's own span is read, from its first block to its last. Branches and addresses depend
// on the arguments alone. What held a secret, in registers or on the stack, is wiped.
//
// The frame has a slot of 512 bytes for one SUM at each level from 3 to 10. It is smaller than a
// page, so it cannot step over a stack guard.

// Keeps out, last and count at rbp, rbp + 8 and rbp + 16.
.macro ENTER_KERNEL
  .irp reg, rbp, rbx, r12, r13, r14, r15, rcx, r9, rdi
    push            \reg
  .endr
    mov             rbp, rsp
    sub             rsp, 7 * 512 + 384
    and             rsp, -64
    mov             r15, [r8 + 56]
    mov             r14, [r8 + 48]
    mov             r13, [r8 + 40]
    mov             r12, [r8 + 32]
    mov             r11, [r8 + 24]
    mov             r10, [r8 + 16]
    mov             r9, [r8 + 8]
    mov             r8, [r8]
    xor             eax, eax
    SET_UP
.endm

// Returns A. The first rdi / 128 slots were used.
.macro LEAVE_KERNEL
    mov             rax, [rbp]
    STORE_A         rax
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    vpxor           xmm\n, xmm\n, xmm\n
  .endr
    WIPE_HIGH_REGISTERS
    jmp             9f
8:  SAVE_SUM        rsp+4*rdi
9:  sub             rdi, 128
    jae             8b
    mov             rsp, rbp
  .irp reg, rdi, r9, rcx, r15, r14, r13, r12, rbx, rbp
    pop             \reg
  .endr
    vzeroupper
    ret
.endm

// SUM += BRW of the next 2^level - 1 rows: level - 1 products. With fresh = 1, SUM starts from 0.
//
//     BRW(left, M, right) = BRW(left) (x^(2^(level-1)) + M) + BRW(right)
//
// Only the left half is reduced, since only it is multiplied again.
.macro ADD_SUBTREE level, fresh
  .if \level == 2
    ADD_LEAF        \fresh
  .else
   .if \fresh == 0
    SAVE_SUM        rsp+512*(\level-3)
   .endif
    ADD_SUBTREE     (\level-1), 1
   .if \level == 3
    REDUCE_LEAF_TO_A
   .else
    REDUCE_TO_A
   .endif
   .if \fresh == 0
    RESTORE_SUM     rsp+512*(\level-3)
   .endif
    ADD_SEPARATED   rdx+128*(\level-1), \fresh
    ADD_SUBTREE     (\level-1), 0
  .endif
.endm

// A = SUM + the products that wait in the slots of levels 3 to j - 1, where rbx has j - 3 trailing
// zeros. It leaves 128 (j - 3) in rdi, and in rbx the bits above its lowest one.
.macro CLOSE_SUBTREE
    xor             edi, edi
    shr             rbx, 1
    jc              3f
2:  ADD_SAVED       rsp+4*rdi
    add             edi, 128
    shr             rbx, 1
    jnc             2b
3:  REDUCE_TO_A
.endm

// out = BRW(M1, ..., M(8 count - 1)), where count is a power of two, at most 256.
// powers[j] = x^(2^j).
//
// Rows come in runs of seven and a separator. A separator whose place is an odd multiple of 2^j
// closes the subtree of 2^j - 1 rows before it: that is the last run plus the products waiting in
// the slots of levels 3 to j - 1. Its own product then waits in slot j.
// At the deepest tree SUM holds the last run's 2 products and 8 from the slots.
.macro TREE_KERNEL
    .set .Lprefetch_rows, 1
    ENTER_KERNEL
    add             rcx, rcx                    // counts down from 2 count to count
    .p2align 6
5:  ADD_SUBTREE     3, 1
    dec             rcx                         // now it has j - 3 trailing zeros
    mov             rbx, rcx
    CLOSE_SUBTREE
    test            rbx, rbx                    // only count itself has a single bit
    jz              4f
    ADD_SEPARATED   rdx+rdi+384, 1
    SAVE_SUM        rsp+4*rdi
    jmp             5b
4:  LEAVE_KERNEL
.endm

// Starts on up to four more rows, and counts four in rcx. The last such rows are at offset last.
.macro NEXT_FOUR_ROWS
    add             ecx, 4
    cmp             rcx, [rbp + 16]
    cmovae          rax, [rbp + 8]
.endm

// SUM = BRW of the next three rows, times x^4 plus the fourth.
.macro FOUR_ROWS
    NEXT_FOUR_ROWS
    ADD_LEAF        1
    REDUCE_LEAF_TO_A
    ADD_SEPARATED   rdx+256, 1
.endm

// out = BRW(M1, ..., M(count)), for any count below 2048. powers[j] = x^(2^j).
//
// The last one to four rows, those after a multiple of four, are not read in their place, but at the
// offset last from each lane's first block. There the caller has a copy with zeros after it, and at
// least one byte more.
//
// Whole runs of eight go as in TREE_KERNEL. BRW of all rows is then the sum of the products that still
// wait, one for each set bit of count from bit 3 up, and BRW of the rows that are left: 10 products at most.
.macro ROWS_KERNEL
    ENTER_KERNEL
    xor             ecx, ecx                    // rows so far
    jmp             6f
    .p2align 6
5:  FOUR_ROWS
    NEXT_FOUR_ROWS
    ADD_LEAF        0
    mov             ebx, ecx
    shr             ebx, 3
    CLOSE_SUBTREE
    ADD_SEPARATED   rdx+rdi+384, 1
    SAVE_SUM        rsp+4*rdi
6:  lea             ebx, [rcx + 8]
    cmp             rbx, [rbp + 16]
    jbe             5b

    CLEAR_SUM
    test            byte ptr [rbp + 16], 4
    jz              2f
    FOUR_ROWS
2:  mov             rax, [rbp + 8]
    mov             rbx, [rbp + 16]
    mov             ecx, ebx
    and             ecx, 3
    jz              4f
    cmp             ecx, 2
    jb              3f
    je              2f
    ADD_LEAF        0                           // three rows
    jmp             4f
2:  ROW_TO_A        0                           // two: M1 x + M2
    ADD_SCALED      rdx, 0
3:  ADD_ROW         0                           // one

4:  xor             edi, edi
    shr             rbx, 3
    jz              4f
2:  test            bl, 1
    jz              3f
    ADD_SAVED       rsp+4*rdi
3:  add             edi, 128
    shr             rbx, 1
    jnz             2b
4:  REDUCE_TO_A
    LEAVE_KERNEL
.endm

// out = Poly(y; U1, ..., U(count)), where Ui is BRW of a group of 2^level - 1 blocks, and
// y = x^(2^level n) for n lanes. The lanes take n consecutive groups in each turn.
// powers[j] = x^(2^j). SUM holds at most level products, and level is at most 5.
.macro GROUPS_KERNEL level
    ENTER_KERNEL
    CLEAR_SUM
    .p2align 6
5:  REDUCE_TO_A
    ADD_SCALED      rdx+128*(\level+.Llog_lanes), 1
    ADD_SUBTREE     \level, 0
    .set .Lturn, (((1 << \level) - 1) * .Lblock) << .Llog_lanes
    .set .Lline, 0
  .rept (.Lturn + 63) / 64
    prefetcht0      [r8 + rax + 4096 + .Lline]
    .set .Lline, .Lline + 64
  .endr
    lea             rax, [rax + .Lturn - ((1 << \level) - 1) * .Lblock]
    dec             rcx
    jnz             5b
    REDUCE_TO_A
    mov             edi, 128 * (\level - 2)
    LEAVE_KERNEL
.endm

// out = Poly(y; M1, ..., M(8 count)), each block with a byte 01 appended. powers[j] = y^(j + 1).
// Eight rows share one reduction, so SUM holds 8 products:
//
//     sum = sum y^8 + M1 y^7 + ... + M7 y + M8
.macro HORNER_KERNEL
    .set .Lprefetch_rows, 1
    ENTER_KERNEL
    SET_UP_PADDING
    CLEAR_SUM
    .p2align 6
5:  REDUCE_TO_A
    ADD_SCALED      rdx+128*7, 1
  .irp j, 6, 5, 4, 3, 2, 1, 0
    PADDED_ROW_TO_A 0
    ADD_SCALED      rdx+128*\j, 0
  .endr
    PADDED_ROW_TO_A (16-.Lblock)
    ADD_A
    dec             rcx
    jnz             5b
    REDUCE_TO_A
    xor             edi, edi
    LEAVE_KERNEL
.endm

// All assembly of a program shares one namespace of macros.
.macro FORGET_MACROS
    FORGET_ARITHMETIC
  .irp name, FORGET_ARITHMETIC, ENTER_KERNEL, LEAVE_KERNEL, ADD_SUBTREE, CLOSE_SUBTREE, TREE_KERNEL, NEXT_FOUR_ROWS, FOUR_ROWS, ROWS_KERNEL, GROUPS_KERNEL, HORNER_KERNEL, FORGET_MACROS
    .purgem \name
  .endr
.endm
