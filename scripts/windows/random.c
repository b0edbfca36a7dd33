/* Wine 8 lacks bcryptprimitives.dll, from which Rust's programs take their random bytes. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return count <= MAXDWORD && RtlGenRandom(bytes, (ULONG)count);
}
