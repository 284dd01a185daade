/* A picture in memory, and saving it as PNG. */
#ifndef EXAMPLES_DEMO_PICTURE_H
#define EXAMPLES_DEMO_PICTURE_H

#include "common/fail.h"

/* Rows of red, green and blue bytes, from the top. */
typedef struct picture {
    uint8_t *pixels;
    int width;
    int height;
    int stride; /* Bytes from one row to the next. */
} picture;

/* All white. The caller frees `pixels`. */
bool picture_create(int width, int height, picture *out_picture, ashlar_error *error);

/* The `width` columns from `left` on, sharing their pixels with `whole`. */
picture picture_columns(const picture *whole, int left, int width);

bool picture_save(const picture *p, const char *path, ashlar_error *error);

#endif
