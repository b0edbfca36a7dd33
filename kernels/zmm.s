// The eight lanes of AVX-512, for avx512f.s and avx512.s.
//
// Lanes 0 to 7 read at r8 to r15, plus rax. In a register they lie in the order 0 4 1 5 2 6 3 7.

.set .Llog_lanes, 3

.macro SPLAT reg, value
    mov             rbx, \value
    vpbroadcastq    \reg, rbx
.endm

// (low, high) = the halves of 16 bytes of each lane, from back bytes before its next block.
// The registers with the numbers m and n are lost.
.macro LOAD_ROW low, high, back, m, n
  .if .Ladjacent
    vmovdqu64       zmm\m, [r8 + rax]
    vmovdqu64       zmm\n, [r12 + rax]
    prefetcht0      [r8 + rax + 2048]
    prefetcht0      [r12 + rax + 2048]
  .else
    vmovdqu         xmm\m, [r8 + rax - \back]
    vmovdqu         xmm\n, [r12 + rax - \back]
    vinserti128     ymm\m, ymm\m, [r9 + rax - \back], 1
    vinserti128     ymm\n, ymm\n, [r13 + rax - \back], 1
    vinserti32x4    zmm\m, zmm\m, [r10 + rax - \back], 2
    vinserti32x4    zmm\n, zmm\n, [r14 + rax - \back], 2
    vinserti32x4    zmm\m, zmm\m, [r11 + rax - \back], 3
    vinserti32x4    zmm\n, zmm\n, [r15 + rax - \back], 3
  .endif
    add             rax, rsi
    vpunpcklqdq     \low, zmm\m, zmm\n
    vpunpckhqdq     \high, zmm\m, zmm\n
.endm

.macro FORGET_WIDTH
  .irp name, SPLAT, LOAD_ROW, FORGET_WIDTH
    .purgem \name
  .endr
.endm
