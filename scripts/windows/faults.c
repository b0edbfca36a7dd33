/* Imitates locks and drives that Wine does not have. It is linked into the library of random.c, which every
 * Rust program loads, and replaces some of that program's imports. BRWSUM_TEST_DRIVE chooses the drive. */
#include <string.h>
#include <wchar.h>
#include <windows.h>
#include <winternl.h>

NTSTATUS NTAPI NtReadFile(HANDLE, HANDLE, PIO_APC_ROUTINE, PVOID, PIO_STATUS_BLOCK, PVOID, ULONG, PLARGE_INTEGER, PULONG);

/* Always: Windows lets no other handle read a file that is locked, not even one of the same process.
 * Only the first byte is tried, which tells a lock on the content from one far past its end. */
static NTSTATUS NTAPI read_unless_locked(HANDLE file, HANDLE event, PIO_APC_ROUTINE routine, PVOID context,
                                         PIO_STATUS_BLOCK status, PVOID buffer, ULONG length, PLARGE_INTEGER offset,
                                         PULONG key) {
    const NTSTATUS lock_conflict = 0xC0000054;
    OVERLAPPED start = {0};
    if (LockFileEx(file, LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start)) UnlockFileEx(file, 0, 1, 0, &start);
    else if (GetLastError() == ERROR_LOCK_VIOLATION) return lock_conflict;
    return NtReadFile(file, event, routine, context, status, buffer, length, offset, key);
}

/* "lost-share": all that has "remote" in its path is on a share whose server is gone. */
static HANDLE WINAPI open_on_lost_share(LPCWSTR path, DWORD access, DWORD sharing, LPSECURITY_ATTRIBUTES security,
                                        DWORD creation, DWORD flags, HANDLE model) {
    if (!wcsstr(path, L"remote")) return CreateFileW(path, access, sharing, security, creation, flags, model);
    SetLastError(ERROR_BAD_NETPATH);
    return INVALID_HANDLE_VALUE;
}

/* "ram-disk": the drive cannot tell its letter. */
static DWORD WINAPI path_on_ram_disk(HANDLE file, LPWSTR path, DWORD room, DWORD flags) {
    if (flags & VOLUME_NAME_NT) return GetFinalPathNameByHandleW(file, path, room, flags);
    SetLastError(ERROR_INVALID_FUNCTION);
    return 0;
}

/* "cloud": every file is a placeholder, which has no content if it is opened as itself. */
static HANDLE WINAPI open_in_cloud(LPCWSTR path, DWORD access, DWORD sharing, LPSECURITY_ATTRIBUTES security,
                                   DWORD creation, DWORD flags, HANDLE model) {
    if (flags & FILE_FLAG_OPEN_REPARSE_POINT) access &= ~GENERIC_READ;
    return CreateFileW(path, access, sharing, security, creation, flags, model);
}

static BOOL WINAPI state_in_cloud(HANDLE file, LPBY_HANDLE_FILE_INFORMATION state) {
    const DWORD recall_on_data_access = 0x400000;
    if (!GetFileInformationByHandle(file, state)) return FALSE;
    state->dwFileAttributes |= recall_on_data_access;
    return TRUE;
}

/* "webdav": files have no identifiers. */
static BOOL WINAPI state_on_webdav(HANDLE file, LPBY_HANDLE_FILE_INFORMATION state) {
    if (!GetFileInformationByHandle(file, state)) return FALSE;
    state->nFileIndexHigh = state->nFileIndexLow = 0;
    return TRUE;
}

static BOOL WINAPI more_state_on_webdav(HANDLE file, FILE_INFO_BY_HANDLE_CLASS class, LPVOID state, DWORD size) {
    if (class != FileIdInfo) return GetFileInformationByHandleEx(file, class, state, size);
    SetLastError(ERROR_INVALID_PARAMETER);
    return FALSE;
}

static const struct {
    const char *drive, *import;
    void *replacement;
} replacements[] = {
    {"lost-share", "CreateFileW", open_on_lost_share},
    {"ram-disk", "GetFinalPathNameByHandleW", path_on_ram_disk},
    {"cloud", "CreateFileW", open_in_cloud},
    {"cloud", "GetFileInformationByHandle", state_in_cloud},
    {"webdav", "GetFileInformationByHandle", state_on_webdav},
    {"webdav", "GetFileInformationByHandleEx", more_state_on_webdav},
};

/* Returns whether the program has such an import. */
static BOOL replace_import(const char *name, void *replacement) {
    char *base = (char *)GetModuleHandleW(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress, old;
    BOOL is_replaced = FALSE;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + imports); library->Name; library++) {
        IMAGE_THUNK_DATA *import = (void *)(base + library->OriginalFirstThunk);
        for (void **slot = (void *)(base + library->FirstThunk); import->u1.AddressOfData; import++, slot++) {
            if (IMAGE_SNAP_BY_ORDINAL(import->u1.Ordinal)) continue;
            if (strcmp((char *)((IMAGE_IMPORT_BY_NAME *)(base + import->u1.AddressOfData))->Name, name)) continue;
            if (!VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &old)) return FALSE;
            *slot = replacement;
            is_replaced = TRUE;
        }
    }
    return is_replaced;
}

/* The program does not start unless all is imitated in full. */
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, LPVOID reserved) {
    char drive[32];
    BOOL is_known = FALSE;
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    if (!replace_import("NtReadFile", read_unless_locked)) return FALSE;
    if (!GetEnvironmentVariableA("BRWSUM_TEST_DRIVE", drive, sizeof drive)) return TRUE;
    for (size_t i = 0; i < ARRAYSIZE(replacements); i++) {
        if (strcmp(drive, replacements[i].drive)) continue;
        if (!replace_import(replacements[i].import, replacements[i].replacement)) return FALSE;
        is_known = TRUE;
    }
    return is_known;
}
