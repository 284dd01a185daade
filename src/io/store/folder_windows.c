/* The folder interface on Windows. */
#include "io/store/folder.h"

#ifdef _WIN32

#include "base/error.h"

#include <string.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    MAX_TRANSFER = 1 << 30,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    PATH_ROOM = 32768, /* The longest path that Windows has, with its NUL. */
    PREFIX_ROOM = 8,
    RENAME_TRIES = 100,
    /* Codes that some toolchains lack. */
    WRONG_CHECKSUM = 323, /* ERROR_DATA_CHECKSUM_ERROR */
    HARDWARE_FAULT = 483, /* ERROR_DEVICE_HARDWARE_ERROR */
    OVER_QUOTA = 1295     /* ERROR_DISK_QUOTA_EXCEEDED */
};

/* Only reads run concurrently with other calls, and they need no path. So two path buffers, as a
 * rename needs, are enough. */
typedef struct windows_folder {
    ashlari_folder folder;
    ashlari_heap *heap;
    size_t size;
    HANDLE lock;
    size_t length; /* Of the folder's path, up to where a name goes. */
    wchar_t paths[];
} windows_folder;

static HANDLE handle_of(ashlari_file file) {
    return (HANDLE)file; /* NOLINT(performance-no-int-to-ptr) */
}

static size_t room_for_path(size_t length) {
    return length + ASHLARI_MAX_FILE_NAME + 1;
}

static const wchar_t *path_of(ashlari_folder *folder, size_t which, const char *name) {
    windows_folder *own = (windows_folder *)folder;
    wchar_t *path = own->paths + which * room_for_path(own->length);
    for (size_t i = 0; i <= strlen(name); i++) path[own->length + i] = (wchar_t)name[i];
    return path;
}

static ashlar_status report_os_error(DWORD code, ashlar_error *error) {
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
        return ashlari_report(error, ASHLAR_ERROR_NOT_FOUND);
    if (code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL || code == OVER_QUOTA)
        return ashlari_report(error, ASHLAR_ERROR_DISK_FULL);
    if (code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_OUTOFMEMORY)
        return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    if (code == ERROR_HANDLE_EOF)
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the file is cut short");
    if (code == ERROR_ACCESS_DENIED)
        return ashlari_fail(error, ASHLAR_ERROR_IO, "access is denied");
    return ashlari_fail(error, ASHLAR_ERROR_IO, "Windows error %lu", (unsigned long)code);
}

static ashlar_status check(BOOL succeeded, ashlar_error *error) {
    return succeeded ? ASHLAR_OK : report_os_error(GetLastError(), error);
}

/* Translates the error of a read. The file is open, so it is never reported as missing. */
static ashlar_status report_read_error(DWORD code, ashlar_error *error) {
    const bool is_bad_block = code == ERROR_CRC || code == ERROR_SECTOR_NOT_FOUND ||
                              code == ERROR_READ_FAULT || code == ERROR_IO_DEVICE ||
                              code == ERROR_FILE_CORRUPT || code == WRONG_CHECKSUM ||
                              code == HARDWARE_FAULT;
    if (!is_bad_block && code != ERROR_FILE_NOT_FOUND && code != ERROR_PATH_NOT_FOUND)
        return report_os_error(code, error);
    return ashlari_fail(error, is_bad_block ? ASHLARI_ERROR_BAD_BLOCK : ASHLAR_ERROR_IO,
                        "Windows error %lu", (unsigned long)code);
}

static HANDLE open_in(ashlari_folder *folder, const char *name, DWORD access, DWORD sharing,
                      DWORD disposition) {
    return CreateFileW(path_of(folder, 0, name), access, sharing, NULL, disposition,
                       FILE_ATTRIBUTE_NORMAL, NULL);
}

static ashlar_status lock_folder(ashlari_folder *folder, const char *name, ashlar_error *error) {
    windows_folder *own = (windows_folder *)folder;
    own->lock = open_in(folder, name, GENERIC_WRITE, FILE_SHARE_READ, OPEN_ALWAYS);
    if (own->lock != INVALID_HANDLE_VALUE) return ASHLAR_OK;
    const DWORD code = GetLastError();
    return code == ERROR_SHARING_VIOLATION ? ashlari_report(error, ASHLAR_ERROR_BUSY)
                                           : report_os_error(code, error);
}

static ashlar_status open_file(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                               uint64_t *out_size, ashlar_error *error) {
    HANDLE file = open_in(folder, name, GENERIC_READ, SHARE_ALL, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) {
        const DWORD code = GetLastError();
        /* The file is not known to be missing if its folder has moved or its drive is gone. */
        if (code != ERROR_PATH_NOT_FOUND) return report_os_error(code, error);
        return ashlari_fail(error, ASHLAR_ERROR_IO, "the folder cannot be reached");
    }
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file, &size)) {
        const DWORD code = GetLastError();
        CloseHandle(file);
        return ashlari_fail(error, ASHLAR_ERROR_IO, "Windows error %lu", (unsigned long)code);
    }
    *out_file = (ashlari_file)file;
    *out_size = (uint64_t)size.QuadPart;
    return ASHLAR_OK;
}

static ashlar_status create_file(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                                 ashlar_error *error) {
    HANDLE file = open_in(folder, name, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, CREATE_ALWAYS);
    if (file != INVALID_HANDLE_VALUE) *out_file = (ashlari_file)file;
    return check(file != INVALID_HANDLE_VALUE, error);
}

static DWORD part_of(size_t size) {
    return (DWORD)(size < MAX_TRANSFER ? size : MAX_TRANSFER);
}

static ashlar_status read_file(ashlari_folder *folder, ashlari_file file, uint64_t offset,
                               void *out_bytes, size_t size, ashlar_error *error) {
    (void)folder;
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = {0};
        place.Offset = (DWORD)(offset + done);
        place.OffsetHigh = (DWORD)((offset + done) >> 32);
        DWORD got = 0;
        if (!ReadFile(handle_of(file), (char *)out_bytes + done, part_of(size - done), &got,
                      &place))
            return report_read_error(GetLastError(), error);
        if (got == 0) return report_os_error(ERROR_HANDLE_EOF, error);
        done += got;
    }
    return ASHLAR_OK;
}

static ashlar_status append_to_file(ashlari_folder *folder, ashlari_file file, const void *bytes,
                                    size_t size, ashlar_error *error) {
    (void)folder;
    for (size_t done = 0; done < size;) {
        DWORD put = 0;
        ASHLARI_TRY(check(WriteFile(handle_of(file), (const char *)bytes + done,
                                    part_of(size - done), &put, NULL),
                          error));
        if (put == 0) return report_os_error(ERROR_DISK_FULL, error);
        done += put;
    }
    return ASHLAR_OK;
}

static ashlar_status sync_file(ashlari_folder *folder, ashlari_file file, ashlar_error *error) {
    (void)folder;
    return check(FlushFileBuffers(handle_of(file)), error);
}

static void close_file(ashlari_folder *folder, ashlari_file file) {
    (void)folder;
    CloseHandle(handle_of(file));
}

/* Retries, since a reader or a virus scanner that has either file open blocks the rename
 * briefly. */
static ashlar_status rename_file(ashlari_folder *folder, const char *from, const char *to,
                                 ashlar_error *error) {
    for (int tries = 1;; tries++) {
        if (MoveFileExW(path_of(folder, 0, from), path_of(folder, 1, to),
                        MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return ASHLAR_OK;
        const DWORD code = GetLastError();
        if (tries == RENAME_TRIES ||
            (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION))
            return report_os_error(code, error);
        Sleep(10);
    }
}

static ashlar_status remove_file(ashlari_folder *folder, const char *name, ashlar_error *error) {
    return check(DeleteFileW(path_of(folder, 0, name)), error);
}

/* Flushing a file writes its name too, and renames are written through. Some file systems also
 * flush a whole folder; the others refuse, which is no failure. */
static ashlar_status sync_names(ashlari_folder *folder, ashlar_error *error) {
    (void)error;
    HANDLE directory = CreateFileW(path_of(folder, 0, ""), GENERIC_WRITE, SHARE_ALL, NULL,
                                   OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (directory == INVALID_HANDLE_VALUE) return ASHLAR_OK;
    (void)FlushFileBuffers(directory);
    CloseHandle(directory);
    return ASHLAR_OK;
}

static bool narrow_name(const wchar_t *wide, char out_name[ASHLARI_MAX_FILE_NAME + 1]) {
    for (size_t i = 0; i <= ASHLARI_MAX_FILE_NAME && wide[i] < 0x80; i++) {
        out_name[i] = (char)wide[i];
        if (wide[i] == 0) return true;
    }
    return false;
}

static ashlar_status list_files(ashlari_folder *folder, ashlari_name_visitor *visitor, void *user,
                                ashlar_error *error) {
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(path_of(folder, 0, "*"), &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return check(GetLastError() == ERROR_FILE_NOT_FOUND, error);
    do {
        char name[ASHLARI_MAX_FILE_NAME + 1];
        if (narrow_name(entry.cFileName, name)) visitor(user, name);
    } while (FindNextFileW(listing, &entry));
    const DWORD code = GetLastError();
    FindClose(listing);
    return code == ERROR_NO_MORE_FILES ? ASHLAR_OK : report_os_error(code, error);
}

static void release_folder(ashlari_folder *folder) {
    windows_folder *own = (windows_folder *)folder;
    if (own->lock != INVALID_HANDLE_VALUE) CloseHandle(own->lock);
    ashlari_free(own->heap, own, own->size);
}

static const ashlari_folder_calls CALLS = {.lock = lock_folder,
                                           .open = open_file,
                                           .create = create_file,
                                           .read = read_file,
                                           .append = append_to_file,
                                           .sync = sync_file,
                                           .close = close_file,
                                           .rename = rename_file,
                                           .remove = remove_file,
                                           .sync_names = sync_names,
                                           .list = list_files,
                                           .release = release_folder};

typedef struct path_buffers {
    wchar_t given[PATH_ROOM];
    wchar_t full[PREFIX_ROOM + PATH_ROOM + 1];
} path_buffers;

/* The full path in the form that has no limit of 260 characters, with a backslash at its end. */
static ashlar_status resolve(const char *path, path_buffers *buffers, const wchar_t **out_path,
                             ashlar_error *error) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, buffers->given, PATH_ROOM))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the path is not UTF-8, or is too long");
    wchar_t *full = buffers->full + PREFIX_ROOM;
    const DWORD length = GetFullPathNameW(buffers->given, PATH_ROOM, full, NULL);
    if (length == 0 || length >= PATH_ROOM)
        return report_os_error(length ? ERROR_FILENAME_EXCED_RANGE : GetLastError(), error);
    if (full[length - 1] != L'\\') memcpy(full + length, L"\\", sizeof L"\\");
    *out_path = full;
    if (full[0] != L'\\') {
        *out_path = memcpy(full - 4, L"\\\\?\\", 4 * sizeof *full);
    } else if (full[2] != L'?' && full[2] != L'.') {
        *out_path = memcpy(full - 6, L"\\\\?\\UNC", 7 * sizeof *full);
    }
    return ASHLAR_OK;
}

static ashlar_status open_resolved(ashlari_heap *heap, const wchar_t *path, bool create,
                                   ashlari_folder **out_folder, ashlar_error *error) {
    const DWORD refusal = create && !CreateDirectoryW(path, NULL) ? GetLastError() : 0;
    const DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return report_os_error(refusal ? refusal : GetLastError(), error);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return ashlari_fail(error, ASHLAR_ERROR_IO, "it is not a folder");
    const size_t length = wcslen(path);
    const size_t size = sizeof(windows_folder) + 2 * room_for_path(length) * sizeof *path;
    windows_folder *own = ashlari_allocate(heap, size);
    if (!own) return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    own->folder.calls = &CALLS;
    own->heap = heap;
    own->size = size;
    own->lock = INVALID_HANDLE_VALUE;
    own->length = length;
    for (size_t i = 0; i < 2; i++)
        memcpy(own->paths + i * room_for_path(length), path, length * sizeof *path);
    *out_folder = &own->folder;
    return ASHLAR_OK;
}

ashlar_status ashlari_folder_open(ashlari_heap *heap, const char *path, bool create,
                                  ashlari_folder **out_folder, ashlar_error *error) {
    path_buffers *buffers = ashlari_allocate(heap, sizeof *buffers);
    if (!buffers) return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    const wchar_t *resolved = L"";
    ashlar_status status = resolve(path, buffers, &resolved, error);
    if (status == ASHLAR_OK) status = open_resolved(heap, resolved, create, out_folder, error);
    ashlari_free(heap, buffers, sizeof *buffers);
    return status;
}

#endif
