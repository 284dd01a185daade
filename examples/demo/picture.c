#include "demo/picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keep the static analyser out of stb's code. */
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

bool picture_create(int width, int height, picture *out_picture, ashlar_error *error) {
    const size_t size = 3 * (size_t)width * (size_t)height;
    *out_picture = (picture){malloc(size), width, height, 3 * width};
    if (!out_picture->pixels) return FAIL(error, "out of memory");
    memset(out_picture->pixels, 255, size);
    return true;
}

picture picture_columns(const picture *whole, int left, int width) {
    return (picture){whole->pixels + 3 * (size_t)left, width, whole->height, whole->stride};
}

static void write_bytes(void *file, void *bytes, int size) {
    (void)fwrite(bytes, 1, (size_t)size, file);
}

bool picture_save(const picture *p, const char *path, ashlar_error *error) {
    /* stbi_write_png() would not notice a full disk. */
    FILE *file = fopen(path, "wb");
    if (file) {
        const bool written = stbi_write_png_to_func(write_bytes, file, p->width, p->height, 3,
                                                    p->pixels, p->stride) &&
                             !ferror(file);
        if (fclose(file) == 0 && written) return true;
    }
    return FAIL(error, "%s: cannot write it: %s", path, strerror(errno));
}
