/* The allocator hooks (ZSTD_customMem, and the two calls that take it) are outside zstd's stable
 * API. They have been the same since 1.4.0, the least version that Ashlar accepts. */
#include "io/compress.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#if ZSTD_VERSION_NUMBER < 10400
#error "Ashlar needs zstd 1.4.0 or later"
#endif

enum {
    /* zstd frees without a size, so that is kept before each allocation. */
    PREFIX = 16,
    /* A block takes 4 bytes at least, and holds 128 KiB at most. */
    MAX_RATIO = 1 << 15
};

static void *allocate(void *heap, size_t size) {
    uint8_t *memory = ashlari_allocate(heap, size + PREFIX);
    if (!memory) return NULL;
    memcpy(memory, &size, sizeof size);
    return memory + PREFIX;
}

static void deallocate(void *heap, void *address) {
    if (!address) return;
    uint8_t *memory = (uint8_t *)address - PREFIX;
    size_t size;
    memcpy(&size, memory, sizeof size);
    ashlari_free(heap, memory, size + PREFIX);
}

static ZSTD_customMem hooks_of(const ashlari_compressor *compressor) {
    return (ZSTD_customMem){allocate, deallocate, compressor->heap};
}

static void drop_packing(ashlari_compressor *compressor) {
    (void)ZSTD_freeCCtx(compressor->packing);
    compressor->packing = NULL;
}

void ashlari_compressor_clear(ashlari_compressor *compressor) {
    drop_packing(compressor);
    (void)ZSTD_freeDCtx(compressor->unpacking);
    compressor->unpacking = NULL;
}

void ashlari_compress(ashlari_compressor *compressor, const void *bytes, size_t size,
                      ashlari_writer *out) {
    if (!compressor->packing) compressor->packing = ZSTD_createCCtx_advanced(hooks_of(compressor));
    if (!compressor->packing) ashlari_writer_fail(out, ASHLAR_ERROR_MEMORY);
    const size_t bound = ZSTD_compressBound(size);
    uint8_t *room = ashlari_put_room(out, bound);
    if (!room) return;
    const size_t used =
        ZSTD_compressCCtx(compressor->packing, room, bound, bytes, size, compressor->level);
    if (ZSTD_isError(used)) {
        /* With room for the bound, only memory can have run out. */
        drop_packing(compressor);
        ashlari_writer_fail(out, ASHLAR_ERROR_MEMORY);
    } else {
        out->bytes.count -= bound - used;
    }
}

/* Some builds of zstd also take formats from before 1.0, which must not reach them. */
static bool is_one_frame(const void *frame, size_t size) {
    const uint32_t magic = ZSTD_MAGICNUMBER;
    return size >= sizeof magic && memcmp(frame, &magic, sizeof magic) == 0 &&
           ZSTD_findFrameCompressedSize(frame, size) == size;
}

ashlar_status ashlari_decompress(ashlari_compressor *compressor, const void *frame, size_t size,
                                 size_t most, ashlari_writer *out) {
    if (!is_one_frame(frame, size)) return ASHLAR_ERROR_CORRUPT;
    /* Its answers for "not stated" and "invalid" are above any limit. */
    const uint64_t stated = ZSTD_getFrameContentSize(frame, size);
    if (stated > most || stated / MAX_RATIO > size) return ASHLAR_ERROR_CORRUPT;
    if (!compressor->unpacking)
        compressor->unpacking = ZSTD_createDCtx_advanced(hooks_of(compressor));
    uint8_t *room = compressor->unpacking ? ashlari_put_room(out, (size_t)stated) : NULL;
    if (!room) return ASHLAR_ERROR_MEMORY;
    const size_t made =
        ZSTD_decompressDCtx(compressor->unpacking, room, (size_t)stated, frame, size);
    return made == stated ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}
