// The four lanes of AVX-512 VL, for avx512.s. They take a short message of four streams, which would leave
// four of the eight lanes of zmm.s idle.
//
// Lanes 0 to 3 read at r8 to r11, plus rax. In a register they lie in the order 0 2 1 3.

.set .Llog_lanes, 2

.macro SPLAT reg, value
    mov             rbx, \value
    vpbroadcastq    \reg, rbx
.endm

// (low, high) = the halves of 16 bytes of each lane, from back bytes before its next block.
// The registers with the numbers m and n are lost.
.macro LOAD_ROW low, high, back, m, n
  .if .Ladjacent
    vmovdqu         ymm\m, [r8 + rax]
    vmovdqu         ymm\n, [r8 + rax + 32]
  .else
    vmovdqu         xmm\m, [r8 + rax - \back]
    vmovdqu         xmm\n, [r10 + rax - \back]
    vinserti128     ymm\m, ymm\m, [r9 + rax - \back], 1
    vinserti128     ymm\n, ymm\n, [r11 + rax - \back], 1
  .endif
    add             rax, rsi
    vpunpcklqdq     \low, ymm\m, ymm\n
    vpunpckhqdq     \high, ymm\m, ymm\n
.endm

.macro FORGET_WIDTH
  .irp name, SPLAT, LOAD_ROW, FORGET_WIDTH
    .purgem \name
  .endr
.endm
