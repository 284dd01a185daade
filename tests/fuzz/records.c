#include "fuzz/records.h"

#include "io/record/envelope.h"

void fuzz_record(record_trial *trial, const uint8_t *data, size_t size) {
    trial(data, size);
    if (ashlari_record_is_intact(data, size)) return;
    uint8_t *sealed = fuzz_copy(data, size);
    ashlari_record_reseal(sealed, size);
    trial(sealed, size);
    free(sealed);
}

void fuzz_seed_record(seed_sink *sink, const void *record, size_t size) {
    sink(record, size);
    ashlari_section sections[64];
    const uint8_t *head = record;
    const ashlari_format format = {head[0], head[1], COUNT_OF(sections), "seed"};
    REQUIRE(ashlari_record_split(&format, record, size, sections, NULL) == ASHLAR_OK);
    ashlari_heap *heap;
    REQUIRE(ashlari_heap_create(NULL, 0, &heap) == ASHLAR_OK);
    ashlari_compressor compressor = ashlari_compressor_make(heap, 0);
    ashlari_writer plain = ashlari_writer_make(heap);
    ashlari_writer scratch = ashlari_writer_make(heap);
    ashlari_record_begin(&plain, &format);
    for (uint32_t kind = 0; kind < COUNT_OF(sections); kind++) {
        if (!sections[kind].bytes) continue;
        ashlari_reader in;
        REQUIRE(ashlari_section_open(&sections[kind], &compressor, SIZE_MAX, &scratch, &in) ==
                ASHLAR_OK);
        ashlari_put_section(&plain, NULL, kind, in.at, in.left);
    }
    REQUIRE(ashlari_record_end(&plain) == ASHLAR_OK);
    if (plain.bytes.count != size) sink(plain.bytes.items, plain.bytes.count);
    ashlari_writer_clear(&plain);
    ashlari_writer_clear(&scratch);
    ashlari_compressor_clear(&compressor);
    ashlari_heap_abandon(heap);
}
