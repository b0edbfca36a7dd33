// What hybrid1271.s and hybrid1305.s share. They keep the vector units and the 64-bit multiplier busy at
// once. radix26.s, avx2.s and mulx.s come first, and state their own bounds.
//
// The two kinds of code share no register, and vector instructions leave the flags alone. So each is
// written by itself, and the assembler interleaves them: wherever the vector code has a PAUSE, it puts
// the next few steps of the scalar code.
//
// extern "sysv64" fn(
//     rdi  out      [[u64; 8]; 5]    gets limb k of every lane in out[k], reduced
//     rsi  message  *const u8        each kernel says how much; nothing else is read
//     rdx  powers   *const Power     powers[j] = x^(2^j)
//     rcx  count    usize            of turns
// )
//
// Branches and addresses depend on the arguments alone. What held a secret is wiped.

// The frame. Its first 160 bytes are for the scalar code, and the constants of avx2.s start at 256.
.set .Lcount, 160
.set .Lout, 168
.set .Lcaller, 176                                  // the stack pointer to go back to
// For each level j, 256 bytes: the three pieces of x^(2^j), each in every lane, and a slot for one SUM.
.set .Lpowers, 512
.set .Lslots, .Lpowers + 96

// ---- Interleaving ----

// Spreads the steps of SCALAR_LANE 0 to 3, which each kernel defines, evenly over this many pauses.
// A wrong number costs only speed.
.macro INTERLEAVE pauses
    .set .Lpauses, \pauses
    .set .Lpaused, 0
    .set .Lend_step, 0
    .set .Lstep, 0
    SCALAR_LANE     0                               // only to count its steps
    .set .Llane_steps, .Lstep
.endm

// Assembles the steps that are still missing. Later pauses are empty.
.macro END_INTERLEAVE
    STEPS_UP_TO     (4*.Llane_steps)
    .set .Lpauses, 0
.endm

.macro STEPS_UP_TO end
    .set .Lfirst_step, .Lend_step
    .set .Lend_step, \end
  .irp lane, 0, 1, 2, 3
    .set .Lstep, \lane * .Llane_steps
   .if .Lstep < .Lend_step && .Lstep + .Llane_steps > .Lfirst_step
    SCALAR_LANE     \lane
   .endif
  .endr
.endm

.set .Lpauses, 0
.purgem PAUSE
.macro PAUSE
  .if .Lpauses
    .set .Lpaused, .Lpaused + 1
    STEPS_UP_TO     (4*.Llane_steps*.Lpaused/.Lpauses)
  .endif
.endm

// ---- Rows and powers ----
// The scalar code takes every general register. So these replace the macros of avx2.s and radix26.s that
// use one: a row lies at the offset .Lrow from rsi, and the powers are in the frame.

  .irp name, NEXT_ROW, WORD_AT, END_ROW, PIECE_PLUS_POWER
    .purgem \name
  .endr

.macro NEXT_ROW back
  .if .Ladjacent == 0
    TWO_BLOCKS      12, rsi+.Lrow-\back, rsi+.Lrow+225-\back
    TWO_BLOCKS      13, rsi+.Lrow+225*2-\back, rsi+.Lrow+225*3-\back
    vpunpcklqdq     ymm10, ymm12, ymm13
    vpunpckhqdq     ymm11, ymm12, ymm13
    PAUSE
  .endif
.endm

.macro WORD_AT out, byte
    vmovdqu         \out, [rsi + .Lrow + \byte]
    vpblendd        \out, \out, [rsi + .Lrow + 24 + \byte], 0xcc
.endm

.macro END_ROW
    .set .Lrow, .Lrow + .Lstride
    PAUSE
.endm

.macro PIECE_PLUS_POWER out, j, power
    PIECE           \out, \j, 0
    vpaddq          \out, \out, [\power + 32 * \j]
  .if \j < 2
    PAUSE
  .endif
.endm

// SUM += A (x^(2^level) + the next row). With fresh = 1, SUM starts from 0.
.macro ADD_SEPARATOR level, fresh
    ADD_SEPARATED   rsp+.Lpowers+256*\level, \fresh
.endm

// SUM += BRW of the next three rows. With fresh = 1, SUM starts from 0.
.macro ADD_THREE_ROWS fresh
    ADD_LEAF        \fresh, rsp+.Lpowers, rsp+.Lpowers+256
.endm

// A = BRW of the next seven rows. SUM is lost.
.macro SEVEN_ROWS_TO_A
    ADD_THREE_ROWS  1
    REDUCE_LEAF_TO_A
    ADD_SEPARATOR   2, 1
    ADD_THREE_ROWS  0
    REDUCE_TO_A
.endm

// Steps that prefetch this many cache lines, from this offset.
.macro PREFETCH lines, at
    .set .Lline, \at
  .rept \lines
    STEP            prefetcht0 [rsi + .Lline]
    .set .Lline, .Lline + 64
  .endr
.endm

// ---- Entering and leaving ----

// Makes a frame for this many levels, and fills in their powers.
.macro ENTER_HYBRID levels
    .set .Lframe, .Lpowers + 256 * \levels
  .irp reg, rbp, rbx, r12, r13, r14, r15
    push            \reg
  .endr
    mov             rax, rsp
    sub             rsp, .Lframe
    and             rsp, -64
    mov             [rsp + .Lcaller], rax
    mov             [rsp + .Lout], rdi
    mov             [rsp + .Lcount], rcx
    SET_UP
    .set .Lj, 0
  .rept \levels
    vpbroadcastq    ymm0, qword ptr [rdx + 128 * .Lj + 112]
    vpbroadcastq    ymm1, qword ptr [rdx + 128 * .Lj + 120]
    vpbroadcastq    ymm2, qword ptr [rdx + 128 * .Lj + 72]
   .irp piece, 0, 1, 2
    vmovdqa         [rsp + .Lpowers + 256 * .Lj + 32 * \piece], ymm\piece
   .endr
    .set .Lj, .Lj + 1
  .endr
.endm

// Writes this many words of powers[j] at this offset in the frame. They are cut from its three pieces.
.macro COPY_WORDS words, j, at
    mov             rax, [rdx + 128 * \j + 112]
    mov             rbx, [rdx + 128 * \j + 120]
    mov             rcx, [rdx + 128 * \j + 72]
    shl             rax, 12
    shrd            rax, rbx, 12
    mov             [rsp + \at], rax
    shl             rbx, 12
    shrd            rbx, rcx, 24
    mov             [rsp + \at + 8], rbx
  .if \words == 3
    shr             rcx, 24
    mov             [rsp + \at + 16], rcx
  .endif
.endm

.macro LEAVE_HYBRID
    mov             rsi, [rsp + .Lcaller]
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    vpxor           xmm\n, xmm\n, xmm\n
  .endr
  .irp reg, rax, rcx, rdx, r8, r9, r10, r11
    xor             \reg, \reg
  .endr
    mov             edi, .Lframe - 128
8:
  .irp at, 0, 32, 64, 96
    vmovdqa         [rsp + rdi + \at], ymm0
  .endr
    sub             rdi, 128
    jae             8b
    mov             rsp, rsi
  .irp reg, r15, r14, r13, r12, rbx, rbp
    pop             \reg
  .endr
    vzeroupper
    ret
.endm

// All assembly of a program shares one namespace of macros.
.macro FORGET_HYBRID
    FORGET_ARITHMETIC
    FORGET_MULX
  .irp name, FORGET_ARITHMETIC, SCALAR_LANE, INTERLEAVE, END_INTERLEAVE, STEPS_UP_TO, ADD_SEPARATOR, ADD_THREE_ROWS, SEVEN_ROWS_TO_A, PREFETCH, ENTER_HYBRID, COPY_WORDS, LEAVE_HYBRID, FORGET_HYBRID
    .purgem \name
  .endr
.endm
