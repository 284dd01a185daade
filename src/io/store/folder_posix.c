/* The folder interface on POSIX systems. */
/* NOLINTBEGIN(*-reserved-*): the C library asks for these names. */
#undef _GNU_SOURCE /* Its strerror_r() is another function. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(*-reserved-*) */
#include "io/store/folder.h"

#ifndef _WIN32

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TRANSFER = 1 << 30 };

/* Files are opened relative to the folder's descriptor, so moving the folder or changing the
 * working directory does no harm. */
typedef struct posix_folder {
    ashlari_folder folder;
    ashlari_heap *heap;
    int directory;
    pid_t process; /* The process that opened the folder, to detect a fork. */
    /* One of these two holds the lock, if it has been taken. */
    int lock;
    void *lock_mapping;
} posix_folder;

static int directory_of(const ashlari_folder *folder) {
    return ((const posix_folder *)folder)->directory;
}

static ashlar_status report_os_error(int code, ashlar_error *error) {
    char reason[128] = "";
    (void)strerror_r(code, reason, sizeof reason);
    ashlar_status status = ASHLAR_ERROR_IO;
    if (code == ENOENT) status = ASHLAR_ERROR_NOT_FOUND;
    if (code == ENOSPC || code == EDQUOT || code == EFBIG) status = ASHLAR_ERROR_DISK_FULL;
    if (code == ENOMEM) status = ASHLAR_ERROR_MEMORY;
    return ashlari_fail(error, status, "%s", reason);
}

static ashlar_status check(int result, ashlar_error *error) {
    return result < 0 ? report_os_error(errno, error) : ASHLAR_OK;
}

/* Translates the error of a read. The file is open, so it is never reported as missing. File
 * systems that keep checksums report a wrong one as EIO or EBADMSG. */
static ashlar_status report_read_error(int code, ashlar_error *error) {
    if (code != EIO && code != EBADMSG && code != ENOENT) return report_os_error(code, error);
    (void)report_os_error(code, error);
    const ashlar_status status = code == ENOENT ? ASHLAR_ERROR_IO : ASHLARI_ERROR_BAD_BLOCK;
    if (error) error->status = status;
    return status;
}

/* A forked child has a copy of the store but not its lock, so its saves could undo the parent's. */
static ashlar_status check_process(const ashlari_folder *folder, ashlar_error *error) {
    if (((const posix_folder *)folder)->process == getpid()) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE, "the store was opened before a fork");
}

static int open_in(int directory, const char *name, int flags) {
    for (;;) {
        const int file = openat(directory, name, flags | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EINTR) return file;
    }
}

/* Unlike a record lock, flock() also keeps out a second store of the same process. */
static ashlar_status take_lock(posix_folder *own, const char *name, ashlar_error *error) {
    const int file = open_in(own->directory, name, O_RDWR | O_CREAT);
    if (file < 0) return report_os_error(errno, error);
    if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        own->lock = file;
        return ASHLAR_OK;
    }
    const int code = errno;
    (void)close(file);
    return code == EWOULDBLOCK ? ashlari_report(error, ASHLAR_ERROR_BUSY)
                               : report_os_error(code, error);
}

/* A forked child inherits the lock's descriptor, and would keep the lock if the writer died. On
 * Linux a mapping of the file holds the lock too, and can be kept from children, so one takes the
 * descriptor's place. False if the descriptor stays. */
static bool move_lock_to_mapping(posix_folder *own) {
#ifdef __linux__ /* Emscripten defines MADV_DONTFORK too, but throws on mapping an empty file. */
    void *mapping = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, own->lock, 0);
    if (mapping != MAP_FAILED) own->lock_mapping = mapping;
    if (own->lock_mapping && madvise(mapping, 1, MADV_DONTFORK) == 0) {
        (void)close(own->lock);
        own->lock = -1;
    }
#endif
    return own->lock < 0;
}

static ashlar_status lock_folder(ashlari_folder *folder, const char *name, ashlar_error *error) {
    posix_folder *own = (posix_folder *)folder;
    ASHLARI_TRY(take_lock(own, name, error));
    if (!move_lock_to_mapping(own)) return ASHLAR_OK;
    /* An emulation of Linux may drop the lock with the descriptor. Then this takes it again. */
    const ashlar_status status = take_lock(own, name, error);
    return status == ASHLAR_ERROR_BUSY ? ASHLAR_OK : status;
}

/* Closing is not enough, since a forked child's copy of the descriptor would keep the lock.
 * Unlocking affects all copies, so only the parent may do it. */
static void release_lock(const posix_folder *own) {
    if (own->process == getpid()) {
        if (own->lock >= 0) (void)flock(own->lock, LOCK_UN);
        if (own->lock_mapping) (void)munmap(own->lock_mapping, 1);
    }
    if (own->lock >= 0) (void)close(own->lock);
}

static ashlar_status open_file(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                               uint64_t *out_size, ashlar_error *error) {
    const int file = open_in(directory_of(folder), name, O_RDONLY);
    if (file < 0) return report_os_error(errno, error);
    struct stat info;
    if (fstat(file, &info) < 0) {
        const int code = errno;
        (void)close(file);
        /* It has just been opened, so it must not be reported as missing. */
        return report_os_error(code == ENOENT ? ESTALE : code, error);
    }
    *out_file = file;
    *out_size = (uint64_t)info.st_size;
    return ASHLAR_OK;
}

static ashlar_status create_file(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                                 ashlar_error *error) {
    ASHLARI_TRY(check_process(folder, error));
    const int file = open_in(directory_of(folder), name, O_RDWR | O_CREAT | O_TRUNC);
    if (file >= 0) *out_file = file;
    return check(file, error);
}

static ashlar_status read_file(ashlari_folder *folder, ashlari_file file, uint64_t offset,
                               void *out_bytes, size_t size, ashlar_error *error) {
    (void)folder;
    for (size_t done = 0; done < size;) {
        const size_t part = size - done < MAX_TRANSFER ? size - done : MAX_TRANSFER;
        const ssize_t got =
            pread((int)file, (char *)out_bytes + done, part, (off_t)(offset + done));
        if (got == 0) return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the file is cut short");
        if (got < 0 && errno != EINTR) return report_read_error(errno, error);
        if (got > 0) done += (size_t)got;
    }
    return ASHLAR_OK;
}

static ashlar_status append_to_file(ashlari_folder *folder, ashlari_file file, const void *bytes,
                                    size_t size, ashlar_error *error) {
    (void)folder;
    for (size_t done = 0; done < size;) {
        const size_t part = size - done < MAX_TRANSFER ? size - done : MAX_TRANSFER;
        const ssize_t put = write((int)file, (const char *)bytes + done, part);
        if (put == 0) return report_os_error(ENOSPC, error);
        if (put < 0 && errno != EINTR) return report_os_error(errno, error);
        if (put > 0) done += (size_t)put;
    }
    return ASHLAR_OK;
}

static int flush(int file) {
#ifdef F_FULLFSYNC
    /* Apple's fsync() leaves the bytes in the drive's cache. */
    if (fcntl(file, F_FULLFSYNC) == 0) return 0;
    if (errno == EIO || errno == ENOSPC) return -1;
#endif
    for (;;) {
        if (fsync(file) == 0) return 0;
        if (errno != EINTR) return -1;
    }
}

static ashlar_status sync_file(ashlari_folder *folder, ashlari_file file, ashlar_error *error) {
    (void)folder;
    return check(flush((int)file), error);
}

static void close_file(ashlari_folder *folder, ashlari_file file) {
    (void)folder;
    (void)close((int)file);
}

static ashlar_status rename_file(ashlari_folder *folder, const char *from, const char *to,
                                 ashlar_error *error) {
    ASHLARI_TRY(check_process(folder, error));
    return check(renameat(directory_of(folder), from, directory_of(folder), to), error);
}

static ashlar_status remove_file(ashlari_folder *folder, const char *name, ashlar_error *error) {
    ASHLARI_TRY(check_process(folder, error));
    return check(unlinkat(directory_of(folder), name, 0), error);
}

/* EINVAL is from a file system that has no such operation on folders. */
static ashlar_status sync_names(ashlari_folder *folder, ashlar_error *error) {
    return flush(directory_of(folder)) == 0 || errno == EINVAL ? ASHLAR_OK
                                                               : report_os_error(errno, error);
}

static ashlar_status list_files(ashlari_folder *folder, ashlari_name_visitor *visitor, void *user,
                                ashlar_error *error) {
    const int directory = open_in(directory_of(folder), ".", O_RDONLY | O_DIRECTORY);
    DIR *listing = directory < 0 ? NULL : fdopendir(directory);
    int code = listing ? 0 : errno;
    while (listing) {
        errno = 0;
        /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this listing. */
        const struct dirent *entry = readdir(listing);
        code = entry ? 0 : errno;
        if (!entry) break;
        visitor(user, entry->d_name);
    }
    if (listing) {
        (void)closedir(listing);
    } else if (directory >= 0) {
        (void)close(directory);
    }
    return code ? report_os_error(code, error) : ASHLAR_OK;
}

static void release_folder(ashlari_folder *folder) {
    posix_folder *own = (posix_folder *)folder;
    release_lock(own);
    (void)close(own->directory);
    ashlari_free(own->heap, own, sizeof *own);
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

/* A new folder's own name must be durable too. A sandbox may forbid opening its parent, and a file
 * system may not sync folders, so only a lack of resources or a failing disk is an error. */
static ashlar_status sync_parent(int directory, ashlar_error *error) {
    const int parent = open_in(directory, "..", O_RDONLY | O_DIRECTORY);
    const int code = parent >= 0 && flush(parent) == 0 ? 0 : errno;
    if (parent >= 0) (void)close(parent);
    const bool failed = code == EMFILE || code == ENFILE || code == ENOMEM || code == EIO;
    return failed ? report_os_error(code, error) : ASHLAR_OK;
}

ashlar_status ashlari_folder_open(ashlari_heap *heap, const char *path, bool create,
                                  ashlari_folder **out_folder, ashlar_error *error) {
    if (create && mkdir(path, 0777) < 0 && errno != EEXIST) return report_os_error(errno, error);
    const int directory = open_in(AT_FDCWD, path, O_RDONLY | O_DIRECTORY);
    if (directory < 0) return report_os_error(errno, error);
    posix_folder *own = ashlari_allocate(heap, sizeof *own);
    if (!own) {
        (void)close(directory);
        return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    }
    *own = (posix_folder){{&CALLS}, heap, directory, getpid(), -1, NULL};
    const ashlar_status status = create ? sync_parent(directory, error) : ASHLAR_OK;
    if (status == ASHLAR_OK) {
        *out_folder = &own->folder;
    } else {
        release_folder(&own->folder);
    }
    return status;
}

#endif
