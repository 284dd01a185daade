/* Compression to and from single zstd frames. No other file of the library includes zstd.h.
 *
 * A statically linked zstd takes its working memory from an Ashlar heap. A shared one uses
 * malloc. */
#ifndef ASHLARI_IO_RECORD_COMPRESS_H
#define ASHLARI_IO_RECORD_COMPRESS_H

#include "io/record/bytes.h"

enum { ASHLARI_DEFAULT_COMPRESSION_LEVEL = 3, ASHLARI_MAX_COMPRESSION_LEVEL = 19 };

/* Not thread-safe. The zstd contexts are created on first use. */
typedef struct ashlari_compressor {
    ashlari_heap *heap;
    int32_t compression_level;
    void *compress_context;   /* ZSTD_CCtx */
    void *decompress_context; /* ZSTD_DCtx */
} ashlari_compressor;

/* A `compression_level` of 0 is the default. */
static inline ashlari_compressor ashlari_compressor_make(ashlari_heap *heap,
                                                         int32_t compression_level) {
    return (ashlari_compressor){.heap = heap,
                                .compression_level = compression_level
                                                         ? compression_level
                                                         : ASHLARI_DEFAULT_COMPRESSION_LEVEL};
}

void ashlari_compressor_clear(ashlari_compressor *compressor);

/* Appends one frame, whose header gives its decompressed size. `bytes` must not point into
 * `out`. */
void ashlari_compress(ashlari_compressor *compressor, const void *bytes, size_t size,
                      ashlari_writer *out);

/* Appends the decompressed content of `frame`. Returns ASHLAR_ERROR_CORRUPT unless `frame` is
 * exactly one valid frame whose header gives a size of `max_size` or less. */
ashlar_status ashlari_decompress(ashlari_compressor *compressor, const void *frame, size_t size,
                                 size_t max_size, ashlari_writer *out);

#endif
