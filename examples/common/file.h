/* Reading whole files. Error messages give the cause; the caller adds the path. */
#ifndef EXAMPLES_COMMON_FILE_H
#define EXAMPLES_COMMON_FILE_H

#include "common/fail.h"

#include <ashlar/vox.h>

typedef struct file_bytes {
    unsigned char *data; /* For the caller to free. */
    size_t size;
} file_bytes;

/* Reads up to 1 GiB from `path`, or from standard input if it is NULL. */
bool file_read(const char *path, file_bytes *out_bytes, ashlar_error *error);

bool file_read_vox(const char *path, ashlar_vox **out_vox, ashlar_error *error);

#endif
