/* The store's virtual file system: one folder of files that are each written once, sequentially.
 *
 * It is a table of functions, so that tests can substitute a disk that fails. A failure puts
 * only the reason in `error`. The store adds what it was doing. */
#ifndef ASHLARI_IO_STORE_FOLDER_H
#define ASHLARI_IO_STORE_FOLDER_H

#include "base/heap.h"

typedef struct ashlari_folder ashlari_folder;
typedef intptr_t ashlari_file;

#define ASHLARI_NO_FILE ((ashlari_file) - 1)

/* From a read: the disk cannot deliver those bytes. Unlike other errors of the system, it is a
 * fault of the file. Public calls report it as ASHLAR_ERROR_IO. */
#define ASHLARI_ERROR_BAD_BLOCK ((ashlar_status)1000)

enum { ASHLARI_MAX_FILE_NAME = 31 }; /* In ASCII characters. A listing may omit other names. */

typedef void ashlari_name_visitor(void *user, const char *name);

typedef struct ashlari_folder_calls {
    /* Takes an exclusive lock until the folder is released or the process ends. Returns
     * ASHLAR_ERROR_BUSY if another has it. A forked child does not share the lock, and so may
     * change no file. */
    ashlar_status (*lock)(ashlari_folder *folder, const char *name, ashlar_error *error);
    /* Opens a file for reading. It stays readable if it is then removed or replaced. */
    ashlar_status (*open)(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                          uint64_t *out_size, ashlar_error *error);
    /* Creates or truncates a file, for appending and then for reading. */
    ashlar_status (*create)(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                            ashlar_error *error);
    /* Thread-safe. Reading past the end is ASHLAR_ERROR_CORRUPT. Never returns
     * ASHLAR_ERROR_NOT_FOUND. */
    ashlar_status (*read)(ashlari_folder *folder, ashlari_file file, uint64_t offset,
                          void *out_bytes, size_t size, ashlar_error *error);
    ashlar_status (*append)(ashlari_folder *folder, ashlari_file file, const void *bytes,
                            size_t size, ashlar_error *error);
    /* Makes the file's bytes durable, though not its name. */
    ashlar_status (*sync)(ashlari_folder *folder, ashlari_file file, ashlar_error *error);
    void (*close)(ashlari_folder *folder, ashlari_file file);
    /* Atomic. It replaces any file that is called `to`. */
    ashlar_status (*rename)(ashlari_folder *folder, const char *from, const char *to,
                            ashlar_error *error);
    ashlar_status (*remove)(ashlari_folder *folder, const char *name, ashlar_error *error);
    /* Makes all creations, renames and removals so far durable. */
    ashlar_status (*sync_names)(ashlari_folder *folder, ashlar_error *error);
    /* The visitor may remove the file that it gets. */
    ashlar_status (*list)(ashlari_folder *folder, ashlari_name_visitor *visitor, void *user,
                          ashlar_error *error);
    /* Frees the folder. All its files must be closed. */
    void (*release)(ashlari_folder *folder);
} ashlari_folder_calls;

/* The first member of each implementation's struct. */
struct ashlari_folder {
    const ashlari_folder_calls *calls;
};

/* Opens a folder of the operating system. With `create`, the last component of `path` is created
 * if it is missing. */
ashlar_status ashlari_folder_open(ashlari_heap *heap, const char *path, bool create,
                                  ashlari_folder **out_folder, ashlar_error *error);

#endif
