/* What counts as the same content in a delta, and the hashes by which it identifies its base. */
#include "io/delta/delta.h"

#include "base/xxh64.h"

ashlari_slot ashlari_delta_reduce(ashlari_slot slot, ashlar_omit_flags omit) {
    if (!omit || !ashlari_is_branch(slot) || !ashlari_view_is_uniform(slot)) return slot;
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (ashlari_kept_extra(slot, i, omit)) return slot;
    }
    return ashlari_tile(ashlari_view_material(slot, 0));
}

/* Chunks are canonical, so equal cells have equal bytes. */
static bool have_equal_cells(ashlari_view a, ashlari_view b) {
    if (ashlari_view_is_uniform(a) || ashlari_view_is_uniform(b)) {
        return ashlari_view_is_uniform(a) && ashlari_view_is_uniform(b) &&
               ashlari_view_material(a, 0) == ashlari_view_material(b, 0);
    }
    const ashlar_chunk *first = ashlari_view_chunk(a);
    const ashlar_chunk *second = ashlari_view_chunk(b);
    return first->palette_size == second->palette_size &&
           memcmp(ashlari_chunk_palette(first), ashlari_chunk_palette(second),
                  first->palette_size * sizeof(uint16_t)) == 0 &&
           memcmp(ashlari_chunk_slice(first, 0), ashlari_chunk_slice(second, 0),
                  (size_t)512 * first->bits) == 0;
}

bool ashlari_delta_views_equal(ashlari_view a, ashlari_view b, ashlar_omit_flags omit) {
    if (a == b) return true;
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (!ashlari_blobs_equal(ashlari_kept_extra(a, i, omit), ashlari_kept_extra(b, i, omit)))
            return false;
    }
    return have_equal_cells(a, b);
}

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
