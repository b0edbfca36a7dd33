// The three vector kernels for 64-bit Arm, over the arithmetic of neon.s.
//
// Each of four lanes reads its own run of blocks and yields one value mod p. A row is one block of
// every lane. The caller chooses what the lanes are: streams, subtrees, groups or neighbouring blocks.
//
// extern "C" fn(
//     x0     out      [[u32; 4]; 5]   gets limb k of every lane in out[k], reduced
//     x1     stride   usize           bytes from a lane's block to its next
//     x2     powers   *const Power    128 bytes for each power of the key
//     x3     count    usize           at least 1; each kernel says of what
//     x4-7   lanes    *const u8       the first block of each lane
// )
//
// Set before this file: .Lblock, 15 or 16.
//
// Only a lane's own span is read, from its first block to its last. Branches and addresses depend
// on count, stride and lanes alone. What held a secret, in registers or on the stack, is wiped.
// No general register ever holds one, and none above x12 is used: Apple and Windows reserve x18.
//
// The frame has a record of 256 bytes for each level j from 0 to 10: powers[j], spread over the
// lanes, and then a slot for one SUM. It is smaller than a page, so it cannot step over a stack guard.

.set .Lrecord, 256
.set .Lslot, 96
.set .Lframe, 11 * .Lrecord

// Sets up the first x12 records, and leaves their end in x12.
.macro ENTER_KERNEL
    stp             d10, d11, [sp, #-48]!
    stp             d12, d13, [sp, #16]
    str             d14, [sp, #32]
    sub             sp, sp, #.Lframe
    mov             x10, sp
    mov             x11, x2
    add             x12, x10, x12, lsl #8
    b               7f
6:  SPREAD_POWER    x10, x11
    add             x10, x10, #.Lrecord
    add             x11, x11, #128
7:  cmp             x10, x12
    b.ne            6b
    mov             x8, #0
    SET_UP
.endm

// Returns A. Restoring the low halves of its registers clears the high halves.
.macro LEAVE_KERNEL
    SAVE_A          x0, 0
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
    movi            d\n, #0                     // this clears the high half too
  .endr
    mov             x10, sp
    b               9f
8:
  .rept .Lrecord / 32
    stp             q0, q0, [x10], #32
  .endr
9:  cmp             x10, x12
    b.ne            8b
    add             sp, sp, #.Lframe
    ldr             d14, [sp, #32]
    ldp             d12, d13, [sp, #16]
    ldp             d10, d11, [sp], #48
    ret
.endm

// SUM += BRW of the next 2^level - 1 rows: level - 1 products. With fresh = 1, SUM starts from 0.
// It uses the first level records, and with fresh = 0 the slots of all but the first two.
//
//     BRW(left, M, right) = BRW(left) (x^(2^(level-1)) + M) + BRW(right)
//
// Only the left half is reduced, since only it is multiplied again.
.macro ADD_SUBTREE level, fresh
  .if \level == 2
    ADD_LEAF        0, .Lrecord, \fresh
  .else
   .if \fresh == 0
    add             x10, sp, #(.Lrecord * (\level - 1))
    SAVE_SUM        x10, .Lslot
   .endif
    ADD_SUBTREE     (\level-1), 1
    REDUCE_TO_A
   .if \fresh == 0
    add             x10, sp, #(.Lrecord * (\level - 1))
    RESTORE_SUM     x10, .Lslot
   .endif
    ADD_SEPARATED   sp, (.Lrecord*(\level-1)), \fresh
    ADD_SUBTREE     (\level-1), 0
  .endif
.endm

// out = BRW(M1, ..., M(8 count - 1)), where count is a power of two, at most 256.
// powers[j] = x^(2^j).
//
// Rows come in runs of seven and a separator. A separator whose place is an odd multiple of 2^j
// closes the subtree of 2^j - 1 rows before it: that is the last run plus the products waiting in
// the slots of levels 3 to j - 1. Its own product then waits in slot j.
// At the deepest tree SUM holds the last run's 2 products and 8 from the slots.
.macro TREE_KERNEL
    rbit            x12, x3
    clz             x12, x12
    add             x12, x12, #3                // the height of the tree
    ENTER_KERNEL
    add             x3, x3, x3                  // counts down from 2 count to count
    .p2align 4
5:  ADD_SUBTREE     3, 1
    sub             x3, x3, #1                  // now it has j - 3 trailing zeros
    mov             x11, x3
    add             x10, sp, #(3 * .Lrecord)
    tbnz            x11, #0, 3f
2:  ADD_SAVED       x10, .Lslot
    add             x10, x10, #.Lrecord
    lsr             x11, x11, #1
    tbz             x11, #0, 2b
3:  REDUCE_TO_A
    cmp             x11, #1                     // only count itself has a single bit
    b.eq            4f
    ADD_SEPARATED   x10, 0, 1
    SAVE_SUM        x10, .Lslot
    b               5b
4:  LEAVE_KERNEL
.endm

// out = Poly(y; U1, ..., U(count)), where Ui is BRW of a group of 2^level - 1 blocks, and
// y = x^(4 * 2^level). The lanes take four consecutive groups in each turn.
// powers[j] = x^(2^j). SUM holds at most level products, and level is at most 5.
//
// The value so far waits in the first slot and is multiplied last, so a turn can start before the
// reduction that ends the one before it is done.
.macro GROUPS_KERNEL level
    mov             x12, #\level
    ENTER_KERNEL
    CLEAR_A
    .p2align 4
5:  SAVE_A          sp, .Lslot
    ADD_SUBTREE     \level, 1
    RESTORE_A       sp, .Lslot
    ADD_SCALED      (\level+2), 0
    REDUCE_TO_A
    add             x8, x8, #(3 * ((1 << \level) - 1) * .Lblock)
    subs            x3, x3, #1
    b.ne            5b
    LEAVE_KERNEL
.endm

// out = Poly(y; M1, ..., M(8 count)), each block with a byte 01 appended. powers[j] = y^(j + 1).
// Eight rows share one reduction, so SUM holds 8 products:
//
//     sum = sum y^8 + M1 y^7 + ... + M7 y + M8
.macro HORNER_KERNEL
    mov             x12, #0
    ENTER_KERNEL
    SET_UP_PADDING
    CLEAR_A
    .p2align 4
5:  ADD_SCALED      7, 1
  .irp j, 6, 5, 4, 3, 2, 1, 0
    PADDED_ROW_TO_A
    ADD_SCALED      \j, 0
  .endr
    ADD_PADDED_ROW
    REDUCE_TO_A
    subs            x3, x3, #1
    b.ne            5b
    LEAVE_KERNEL
.endm

// All assembly of a program shares one namespace of macros.
.macro FORGET_MACROS
    FORGET_ARITHMETIC
  .irp name, FORGET_ARITHMETIC, ENTER_KERNEL, LEAVE_KERNEL, ADD_SUBTREE, TREE_KERNEL, GROUPS_KERNEL, HORNER_KERNEL, FORGET_MACROS
    .purgem \name
  .endr
.endm
