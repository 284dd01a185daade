/* zstd takes its memory from the heap if it can. Its allocator hooks (ZSTD_customMem, and the two
 * calls that take it) are outside its stable API, and may be called only in a static zstd. They
 * have been the same since 1.4.0, the least version that Ashlar accepts. */
#include "io/record/compress.h"

#ifdef ASHLAR_STATIC_ZSTD
#define ZSTD_STATIC_LINKING_ONLY
#endif
#include <zstd.h>

#if ZSTD_VERSION_NUMBER < 10400
#error "Ashlar needs zstd 1.4.0 or later"
#endif

/* A block takes 4 bytes at least, and holds 128 KiB at most. */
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

/* zstd frees without a size, so that is kept before each allocation. */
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

static ZSTD_CCtx *create_packing(ashlari_heap *heap) {
    const ZSTD_customMem hooks = {allocate, deallocate, heap};
    return is_linked_statically() ? ZSTD_createCCtx_advanced(hooks) : ZSTD_createCCtx();
}

static ZSTD_DCtx *create_unpacking(ashlari_heap *heap) {
    const ZSTD_customMem hooks = {allocate, deallocate, heap};
    return is_linked_statically() ? ZSTD_createDCtx_advanced(hooks) : ZSTD_createDCtx();
}

#else

static ZSTD_CCtx *create_packing(ashlari_heap *heap) {
    (void)heap;
    return ZSTD_createCCtx();
}

static ZSTD_DCtx *create_unpacking(ashlari_heap *heap) {
    (void)heap;
    return ZSTD_createDCtx();
}

#endif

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
    if (!compressor->packing) compressor->packing = create_packing(compressor->heap);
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
    if (!compressor->unpacking) compressor->unpacking = create_unpacking(compressor->heap);
    uint8_t *room = compressor->unpacking ? ashlari_put_room(out, (size_t)stated) : NULL;
    if (!room) return ASHLAR_ERROR_MEMORY;
    const size_t made =
        ZSTD_decompressDCtx(compressor->unpacking, room, (size_t)stated, frame, size);
    return made == stated ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}
