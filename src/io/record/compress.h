/* zstd frames. A static zstd takes its working memory from a heap, and a shared one from malloc. No
 * other file of the library includes zstd.h. */
#ifndef ASHLARI_IO_RECORD_COMPRESS_H
#define ASHLARI_IO_RECORD_COMPRESS_H

#include "io/record/bytes.h"

enum { ASHLARI_DEFAULT_LEVEL = 3, ASHLARI_MAX_LEVEL = 19 };

/* For one thread. The contexts are made when they are first needed. */
typedef struct ashlari_compressor {
    ashlari_heap *heap;
    int32_t level;
    void *packing;
    void *unpacking;
} ashlari_compressor;

/* A `level` of 0 is the default. */
static inline ashlari_compressor ashlari_compressor_make(ashlari_heap *heap, int32_t level) {
    return (ashlari_compressor){.heap = heap, .level = level ? level : ASHLARI_DEFAULT_LEVEL};
}

void ashlari_compressor_clear(ashlari_compressor *compressor);

/* Appends one frame, which states its content's size. `bytes` lie outside `out`. */
void ashlari_compress(ashlari_compressor *compressor, const void *bytes, size_t size,
                      ashlari_writer *out);

/* Appends the content of `frame`. ASHLAR_ERROR_CORRUPT unless that is exactly one sound frame which
 * states a size of `most` or less. */
ashlar_status ashlari_decompress(ashlari_compressor *compressor, const void *frame, size_t size,
                                 size_t most, ashlari_writer *out);

#endif
