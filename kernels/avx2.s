// The four lanes of AVX2, for the arithmetic in radix26.s.
//
// Lanes 0 to 3 read at r8 to r11, plus rax. In a register they lie in the order 0 2 1 3.

.set .Llog_lanes, 2
// Adjacent lanes need no raw row.
.set .Lcut_ahead, .Ladjacent
.set .Lload_ahead, 0

// Constants, in the frame behind the first slot's SUM.
.set .Lmask52, 256
.set .Lfold, 288
.set .Lpadding, 320

//      v    SUM                           A                             B             raw row       t      constants
RADIX26 ymm, ymm0, ymm1, ymm2, ymm3, ymm4, ymm5, ymm6, ymm7, ymm8, ymm9, ymm12, ymm15, ymm10, ymm11, ymm13, ymm14, [rsp+.Lmask52], [rsp+.Lfold], [rsp+.Lpadding], vpand, vpor, vmovdqa, vmovdqu

.macro SPLAT reg, value
    mov             rbx, \value
    vmovq           xmm13, rbx
    vpbroadcastq    \reg, xmm13
.endm

.macro CONSTANT place, value
    SPLAT           ymm13, \value
    vmovdqa         \place, ymm13
.endm

.macro SET_UP
    SET_UP_CONSTANTS
.endm

// out = those two bytes of each word of from.
.macro BYTES_5_AND_6 out, from
    vpsllq          \out, \from, 8
    vpsrlq          \out, \out, 48
.endm

// out = (out | other) & mask
.macro OR_AND out, other, mask
    vpor            \out, \out, \other
    vpand           \out, \out, \mask
.endm

// Register n = 16 bytes from each of two addresses. ymm11 is lost. On Zen 3, vinserti128 is slower.
.macro TWO_BLOCKS n, low, high
    vmovdqu         xmm\n, [\low]
    vbroadcasti128  ymm11, [\high]
    vpblendd        ymm\n, ymm\n, ymm11, 0xf0
.endm

// Starts on the next block of each lane, less back bytes. Unless they are adjacent, the raw row gets them.
.macro NEXT_ROW back
  .if .Lprefetch_rows
    prefetcht0      [r8 + rax + 4096]           // the processor's own prefetch stops at the end of a page
  .endif
  .if .Ladjacent == 0
    TWO_BLOCKS      12, r8+rax-\back, r9+rax-\back
    TWO_BLOCKS      13, r10+rax-\back, r11+rax-\back
    vpunpcklqdq     ymm10, ymm12, ymm13
    vpunpckhqdq     ymm11, ymm12, ymm13
  .endif
.endm

// A body that reads long input row by row sets this, unless it has its own prefetch.
.set .Lprefetch_rows, .Ladjacent

// out = eight bytes of each of the four adjacent blocks, from this byte on.
.macro WORD_AT out, byte
    vmovdqu         \out, [r8 + rax + \byte]
    vpblendd        \out, \out, [r8 + rax + 24 + \byte], 0xcc
.endm

// Moves on by one stride.
.macro END_ROW
    add             rax, rsi
.endm

// out = piece j of the row. Piece 2 comes last, and ends the row.
.macro PIECE out, j, back
  .if .Ladjacent == 0
    CUT_PIECE       \out, \j, \back
  .elseif \j == 0
    WORD_AT         \out, 0
    vpand           \out, \out, [rsp + .Lmask52]
  .elseif \j == 1
    WORD_AT         \out, 5
    vpsrlq          \out, \out, 12
  .else
    WORD_AT         \out, 8
    vpsrlq          \out, \out, 40
  .endif
  .if \j == 2
    END_ROW
  .endif
.endm

.macro WIPE_HIGH_REGISTERS
.endm

.macro FORGET_ARITHMETIC
    FORGET_RADIX26
  .irp name, SPLAT, CONSTANT, SET_UP, BYTES_5_AND_6, OR_AND, TWO_BLOCKS, NEXT_ROW, WORD_AT, END_ROW, PIECE, WIPE_HIGH_REGISTERS
    .purgem \name
  .endr
.endm
