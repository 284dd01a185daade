/* The hashes by which a delta identifies its base. */
#include "io/delta/delta.h"

#include "base/xxh64.h"

static uint64_t hash_written(const ashlari_writer *scratch) {
    return ashlari_xxh64(scratch->bytes.items, scratch->bytes.count, 0);
}

uint64_t ashlari_delta_hash_material(ashlari_writer *scratch, const ashlar_material *material) {
    scratch->bytes.count = 0;
    ashlari_put_material(scratch, material);
    return hash_written(scratch);
}

uint64_t ashlari_delta_hash_overlay(ashlari_writer *scratch, const ashlar_overlay *overlay) {
    scratch->bytes.count = 0;
    ashlari_put_overlay(scratch, overlay);
    return hash_written(scratch);
}

uint64_t ashlari_delta_hash_backgrounds(ashlari_writer *scratch,
                                        const ashlari_backgrounds *backgrounds) {
    scratch->bytes.count = 0;
    ashlari_put_backgrounds(scratch, backgrounds);
    return hash_written(scratch);
}
