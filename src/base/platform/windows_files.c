/* Files, on Windows with MinGW. A directory or a lock is a descriptor around a handle. */
#include "base/platform/files.h"

#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>
#include <windows.h>

enum {
    PATH_SIZE = 4096,
    SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LOCK_POLL_MILLISECONDS = 20,
    DENIALS_WHILE_DELETING = 10 /* a lock file that is on its way out denies access for a moment */
};

/* Sets errno from the last error, unless the call has succeeded. */
static bool check(bool succeeded)
{
    if (!succeeded) {
        const DWORD code = GetLastError();
        errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND  ? ENOENT
                : code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS   ? EEXIST
                : code == ERROR_DISK_FULL                                     ? ENOSPC
                : code == ERROR_SHARING_VIOLATION                             ? EBUSY
                : code == ERROR_ACCESS_DENIED || code == ERROR_DELETE_PENDING ? EACCES
                                                                              : EINVAL;
    }
    return succeeded;
}

static HANDLE handle_of(int descriptor)
{
    return descriptor < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(descriptor);
}

static bool locate(int within, const char *name, wchar_t path[PATH_SIZE])
{
    DWORD used = 0;
    if (within != PRC_ANYWHERE) {
        used = GetFinalPathNameByHandleW(handle_of(within), path, PATH_SIZE, 0);
        if (!check(used > 0 && used < PATH_SIZE - 1)) {
            return false;
        }
        if (path[used - 1] != L'\\') {
            path[used++] = L'\\';
        }
    }
    return check(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, path + used,
                                     (int)(PATH_SIZE - used)));
}

static int open_within(int within, const char *name, DWORD access, DWORD sharing, DWORD disposition,
                       DWORD flags)
{
    wchar_t path[PATH_SIZE];
    if (!locate(within, name, path)) {
        return -1;
    }
    flags |= within == PRC_ANYWHERE ? 0 : FILE_FLAG_OPEN_REPARSE_POINT;
    HANDLE handle = CreateFileW(path, access, sharing, NULL, disposition, flags, NULL);
    if (!check(handle != INVALID_HANDLE_VALUE)) {
        return -1;
    }
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) {
        CloseHandle(handle);
    }
    return descriptor;
}

static int open_to_look(int within, const char *name)
{
    return open_within(within, name, FILE_READ_ATTRIBUTES, SHARED, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS);
}

/* Only some reparse points are links: a file that OneDrive keeps is one too. */
static bool is_real(int descriptor, DWORD directory_flag)
{
    FILE_ATTRIBUTE_TAG_INFO about;
    HANDLE handle = handle_of(descriptor);
    return GetFileType(handle) == FILE_TYPE_DISK &&
           GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &about, sizeof about) &&
           (about.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) == directory_flag &&
           !(about.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
             IsReparseTagNameSurrogate(about.ReparseTag));
}

static prc_file_facts look_at_open(int descriptor)
{
    BY_HANDLE_FILE_INFORMATION about = {0};
    GetFileInformationByHandle(handle_of(descriptor), &about);
    return (prc_file_facts){descriptor >= 0, is_real(descriptor, 0), about.dwVolumeSerialNumber,
                            (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
}

prc_file_facts prc_file_look(int within, const char *name)
{
    const int descriptor = open_to_look(within, name);
    const prc_file_facts facts = look_at_open(descriptor);
    prc_directory_close(descriptor);
    return facts;
}

prc_file_facts prc_file_look_at_input(void)
{
    return look_at_open(_fileno(stdin));
}

FILE *prc_file_stream(int within, const char *name, bool create)
{
    const int descriptor = open_within(within, name, create ? GENERIC_WRITE : GENERIC_READ, SHARED,
                                       create ? CREATE_NEW : OPEN_EXISTING, 0);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, create ? "wb" : "rb");
    if (descriptor < 0 && errno == EACCES) { /* which is all that Windows says of a directory */
        const int directory = prc_directory_open(within, name);
        prc_directory_close(directory);
        errno = directory < 0 ? EACCES : EISDIR;
    }
    if (!file) {
        prc_directory_close(descriptor);
    }
    return file;
}

bool prc_file_move(int from, int to, const char *name)
{
    wchar_t source[PATH_SIZE], target[PATH_SIZE];
    return locate(from, name, source) && locate(to, name, target) &&
           check(MoveFileExW(source, target, 0));
}

int prc_directory_open(int within, const char *name)
{
    const int directory = open_to_look(within, name);
    if (directory >= 0 && !is_real(directory, FILE_ATTRIBUTE_DIRECTORY)) {
        _close(directory);
        errno = ENOTDIR;
        return -1;
    }
    return directory;
}

void prc_directory_close(int directory)
{
    if (directory >= 0) {
        _close(directory);
    }
}

bool prc_directory_make(int within, const char *name)
{
    wchar_t path[PATH_SIZE];
    return locate(within, name, path) && check(CreateDirectoryW(path, NULL));
}

void prc_directory_clear(int directory)
{
    wchar_t path[PATH_SIZE + MAX_PATH];
    WIN32_FIND_DATAW entry;
    HANDLE listing =
        locate(directory, "*", path) ? FindFirstFileW(path, &entry) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE) {
        return;
    }
    wchar_t *name = wcsrchr(path, L'*');
    do {
        wcscpy(name, entry.cFileName);
        DeleteFileW(path);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

void prc_directory_remove(int within, const char *name)
{
    wchar_t path[PATH_SIZE];
    if (locate(within, name, path)) {
        RemoveDirectoryW(path);
    }
}

/* The lock is a file that is open and shared with no one. */
int prc_lock_take(int within, const char *name)
{
    for (int denials = 0;; Sleep(LOCK_POLL_MILLISECONDS)) {
        const int lock = open_within(within, name, GENERIC_WRITE | DELETE, 0, OPEN_ALWAYS,
                                     FILE_FLAG_DELETE_ON_CLOSE);
        if (lock >= 0 ||
            (errno != EBUSY && (errno != EACCES || ++denials > DENIALS_WHILE_DELETING))) {
            return lock;
        }
    }
}

void prc_lock_release(int within, const char *name, int lock)
{
    (void)within, (void)name;
    _close(lock);
}
#endif
