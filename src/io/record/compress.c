/* The calls to zstd.
 *
 * Its allocator hooks (ZSTD_customMem, and the two calls that take it) are outside its stable
 * API, so they may be used only if zstd is linked statically. They have not changed since 1.4.0,
 * the oldest version that Ashlar accepts. */
#include "io/record/compress.h"

#ifdef ASHLAR_STATIC_ZSTD
#define ZSTD_STATIC_LINKING_ONLY
#endif
#include <zstd.h>

#if ZSTD_VERSION_NUMBER < 10400
#error "Ashlar needs zstd 1.4.0 or later"
#endif

/* The best ratio that zstd can reach: a block takes at least 4 bytes and holds at most 128 KiB.
 * A frame that claims more is refused before memory is allocated for it. */
enum { MAX_RATIO = 1 << 15 };

#ifdef ASHLAR_STATIC_ZSTD

#ifdef __ELF__
/* A shared zstd need not export these. */
#pragma weak ZSTD_createCCtx_advanced
#pragma weak ZSTD_createDCtx_advanced

/* The linker's names for the bounds of the code in this executable or shared library. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier) */
__attribute__((weak, visibility("hidden"))) extern const char __ehdr_start[], _etext[];

/* libashlar.a may have been built beside a static zstd and yet be linked with a shared one. A
 * static zstd lies in the same binary as Ashlar. Code that is not position-independent cannot tell,
 * since it sees a stub in its own binary either way. */
static bool is_linked_statically(void) {
#ifdef __PIC__
    const uintptr_t address = (uintptr_t)ZSTD_createCCtx_advanced;
    return address > (uintptr_t)__ehdr_start && address < (uintptr_t)_etext;
#else
    return false;
#endif
}
#else
static bool is_linked_statically(void) {
    return true;
}
#endif

/* zstd does not pass a size to free, and a heap needs one, so it is stored before each block. */
enum { PREFIX = 16 };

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

static ZSTD_CCtx *create_compress_context(ashlari_heap *heap) {
    const ZSTD_customMem hooks = {allocate, deallocate, heap};
    return is_linked_statically() ? ZSTD_createCCtx_advanced(hooks) : ZSTD_createCCtx();
}

static ZSTD_DCtx *create_decompress_context(ashlari_heap *heap) {
    const ZSTD_customMem hooks = {allocate, deallocate, heap};
    return is_linked_statically() ? ZSTD_createDCtx_advanced(hooks) : ZSTD_createDCtx();
}

#else

static ZSTD_CCtx *create_compress_context(ashlari_heap *heap) {
    (void)heap;
    return ZSTD_createCCtx();
}

static ZSTD_DCtx *create_decompress_context(ashlari_heap *heap) {
    (void)heap;
    return ZSTD_createDCtx();
}

#endif

static void free_compress_context(ashlari_compressor *compressor) {
    (void)ZSTD_freeCCtx(compressor->compress_context);
    compressor->compress_context = NULL;
}

void ashlari_compressor_clear(ashlari_compressor *compressor) {
    free_compress_context(compressor);
    (void)ZSTD_freeDCtx(compressor->decompress_context);
    compressor->decompress_context = NULL;
}

void ashlari_compress(ashlari_compressor *compressor, const void *bytes, size_t size,
                      ashlari_writer *out) {
    ASHLARI_ASSERT(compressor->compression_level >= 1 &&
                   compressor->compression_level <= ASHLARI_MAX_COMPRESSION_LEVEL);
    if (!compressor->compress_context)
        compressor->compress_context = create_compress_context(compressor->heap);
    if (!compressor->compress_context) ashlari_writer_fail(out, ASHLAR_ERROR_MEMORY);
    const size_t bound = ZSTD_compressBound(size);
    uint8_t *room = ashlari_put_room(out, bound);
    if (!room) return;
    const size_t used = ZSTD_compressCCtx(compressor->compress_context, room, bound, bytes, size,
                                          compressor->compression_level);
    if (ZSTD_isError(used)) {
        /* With room for the bound, only memory can have run out. */
        free_compress_context(compressor);
        ashlari_writer_fail(out, ASHLAR_ERROR_MEMORY);
    } else {
        ASHLARI_ASSERT(used <= bound);
        out->bytes.count -= bound - used;
    }
}

/* Some builds of zstd also decode its legacy formats. Checking the magic number keeps input away
 * from those decoders. */
static bool is_one_frame(const void *frame, size_t size) {
    const uint32_t magic = ZSTD_MAGICNUMBER;
    return size >= sizeof magic && memcmp(frame, &magic, sizeof magic) == 0 &&
           ZSTD_findFrameCompressedSize(frame, size) == size;
}

ashlar_status ashlari_decompress(ashlari_compressor *compressor, const void *frame, size_t size,
                                 size_t max_size, ashlari_writer *out) {
    if (!is_one_frame(frame, size)) return ASHLAR_ERROR_CORRUPT;
    /* ZSTD_CONTENTSIZE_UNKNOWN and ZSTD_CONTENTSIZE_ERROR are above any limit. */
    const uint64_t content_size = ZSTD_getFrameContentSize(frame, size);
    if (content_size > max_size || content_size / MAX_RATIO > size) return ASHLAR_ERROR_CORRUPT;
    if (!compressor->decompress_context)
        compressor->decompress_context = create_decompress_context(compressor->heap);
    uint8_t *room =
        compressor->decompress_context ? ashlari_put_room(out, (size_t)content_size) : NULL;
    if (!room) return ASHLAR_ERROR_MEMORY;
    const size_t made = ZSTD_decompressDCtx(compressor->decompress_context, room,
                                            (size_t)content_size, frame, size);
    return made == content_size ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}
