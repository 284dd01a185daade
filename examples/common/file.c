#include "common/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { FIRST_CAPACITY = 1 << 16, MAX_SIZE = 1 << 30 };

/* Grows as it goes, since a pipe has no size to ask for. */
static bool read_stream(FILE *stream, file_bytes *bytes, ashlar_error *error) {
    for (size_t capacity = FIRST_CAPACITY; capacity <= MAX_SIZE; capacity *= 2) {
        unsigned char *data = realloc(bytes->data, capacity);
        if (!data) return FAIL(error, "out of memory");
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, capacity - bytes->size, stream);
        if (ferror(stream)) return FAIL(error, "cannot read it: %s", strerror(errno));
        if (bytes->size < capacity) return true;
    }
    return fgetc(stream) == EOF || FAIL(error, "it is larger than 1 GiB");
}

static FILE *binary_stdin(void) {
#ifdef _WIN32
    (void)_setmode(_fileno(stdin), _O_BINARY);
#endif
    return stdin;
}

bool file_read(const char *path, file_bytes *out_bytes, ashlar_error *error) {
    *out_bytes = (file_bytes){0};
    FILE *stream = path ? fopen(path, "rb") : binary_stdin();
    if (!stream) return FAIL(error, "cannot open it: %s", strerror(errno));
    const bool ok = read_stream(stream, out_bytes, error);
    if (path) (void)fclose(stream);
    if (ok) return true;
    free(out_bytes->data);
    *out_bytes = (file_bytes){0};
    return false;
}

bool file_read_vox(const char *path, ashlar_vox **out_vox, ashlar_error *error) {
    file_bytes bytes;
    if (!file_read(path, &bytes, error)) return false;
    const ashlar_status status = ashlar_vox_create(bytes.data, bytes.size, NULL, out_vox, error);
    free(bytes.data);
    return status == ASHLAR_OK;
}
