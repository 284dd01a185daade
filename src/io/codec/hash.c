/* Hashing chunks and snapshots.
 *
 * The hash of a region is the sum, over its chunks, of the chunk's hash times a weight for its
 * position. A weight is a product over the axes of f(c + 1) - f(c), so the weights of a box
 * telescope as in a summed-area table. A uniform box thus costs as much as one chunk, and the
 * result does not depend on how the tree cuts space into boxes. */
#include "io/codec/hash.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/xxh64.h"
#include "io/codec/state.h"

enum { ALL_PARTS = ASHLAR_HASH_CHUNKS | ASHLAR_HASH_RULES | ASHLAR_HASH_OVERLAYS };

/* The bytes can be hashed as they are, since chunks are canonical: see grid/chunk/chunk.h. */
uint64_t ashlari_view_hash(ashlari_view view, ashlar_omit_flags omit) {
    if (view == ASHLARI_UNKNOWN_TILE) return 0;
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    uint64_t hash;
    if (ashlari_view_is_uniform(view)) {
        const ashlar_material_id material = ashlari_view_material(view, 0);
        hash = ashlari_xxh64(&material, sizeof material, 0);
    } else {
        hash = ashlari_xxh64(ashlari_chunk_palette(chunk), (size_t)2 * chunk->palette_size, 0);
        hash = ashlari_xxh64(ashlari_chunk_slice(chunk, 0), (size_t)512 * chunk->bits, hash);
    }
    for (uint32_t i = 0; chunk && i < ASHLARI_EXTRA_COUNT; i++) {
        const ashlari_blob *extra = ashlari_kept_extra(view, i, omit);
        if (extra) hash = ashlari_xxh64(extra->bytes, (size_t)extra->size, hash + i + 1);
    }
    return hash;
}

ashlar_status ashlar_chunk_hash(const ashlar_chunk *chunk, uint64_t *out_hash) {
    if (!out_hash) return ASHLAR_ERROR_ARGUMENT;
    *out_hash = chunk ? ashlari_view_hash(ashlari_slot_of(chunk), 0) : 0;
    return chunk ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

/* The function f above. Consecutive values differ by an odd number, so multiplying by a weight
 * loses no bit of a chunk's hash. */
static uint64_t weight_prefix_sum(int32_t coordinate, int axis) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3);
    return 2 * ashlari_xxh64(&coordinate, sizeof coordinate, (uint64_t)axis) +
           ((uint64_t)coordinate & 1);
}

typedef struct chunk_sum {
    ashlar_omit_flags omit;
    uint64_t *total;
} chunk_sum;

static ashlar_status add_box(void *user, const ashlar_box *chunks, ashlari_view view) {
    const chunk_sum *sum = user;
    uint64_t term = ashlari_view_hash(view, sum->omit);
    for (int axis = 0; axis < 3 && term; axis++)
        term *= weight_prefix_sum(chunks->max[axis] + 1, axis) -
                weight_prefix_sum(chunks->min[axis], axis);
    *sum->total += term;
    return ASHLAR_OK;
}

/* Folds what `item` holds into `hash`, and empties it. */
static ashlar_status fold(ashlari_writer *item, uint64_t *hash) {
    ASHLARI_TRY(item->status);
    *hash = ashlari_xxh64(item->bytes.items, item->bytes.count, *hash);
    ashlari_writer_reset(item);
    return ASHLAR_OK;
}

static ashlar_status hash_settings_and_materials(const ashlar_snapshot *snapshot,
                                                 ashlari_writer *item, uint64_t *hash) {
    ashlari_put_settings(item, &snapshot->settings);
    ASHLARI_TRY(fold(item, hash));
    for (uint32_t id = 1; id < snapshot->materials->count; id++) {
        const ashlar_material *material = ashlari_material_of(snapshot->materials, id);
        if (!material || !ashlari_material_is_hashed(material)) continue;
        ashlari_put_varint(item, id);
        ashlari_put_material(item, material);
        ASHLARI_TRY(fold(item, hash));
    }
    return ASHLAR_OK;
}

static ashlar_status hash_overlays(const ashlar_snapshot *snapshot, const ashlar_box *chunks,
                                   ashlari_writer *item, uint64_t *hash) {
    const ashlar_box cells = ashlari_cells_of(chunks);
    ashlari_array list = ashlari_array_make(item->bytes.heap, sizeof(const ashlari_overlay *));
    ashlar_status status = ashlari_overlays_list(&snapshot->overlays, &list);
    for (size_t i = 0; i < list.count && status == ASHLAR_OK; i++) {
        const ashlari_overlay *overlay = ((const ashlari_overlay **)list.items)[i];
        if (!ashlari_boxes_overlap(&overlay->cells, &cells)) continue;
        ashlar_overlay given = overlay->given;
        for (int axis = 0; axis < 3; axis++) {
            /* Adding zero makes -0 into 0. */
            given.min[axis] += 0.0;
            given.max[axis] += 0.0;
        }
        ashlari_put_overlay(item, &given);
        status = fold(item, hash);
    }
    ashlari_array_clear(&list);
    return status;
}

ashlar_status ashlar_snapshot_hash(const ashlar_snapshot *snapshot,
                                   const ashlar_hash_options *options, uint64_t *out_hash) {
    if (out_hash) *out_hash = 0;
    ashlar_hash_options chosen;
    if (!snapshot || !out_hash || !ASHLARI_READ_SIZED(ashlar_hash_options, &chosen, options) ||
        chosen.parts & ~(uint32_t)ALL_PARTS || chosen.reserved_pointer ||
        chosen.omit & ~(uint32_t)ASHLARI_OMIT_ALL || chosen.reserved ||
        (chosen.chunks && !ashlari_is_chunk_box(chosen.chunks)))
        return ASHLAR_ERROR_ARGUMENT;
    const uint32_t parts = chosen.parts ? chosen.parts : ALL_PARTS;
    const ashlar_box chunks = chosen.chunks ? *chosen.chunks : ashlari_all_chunks();

    uint64_t hashes[3] = {0};
    ashlari_writer item = ashlari_writer_make(snapshot->object.heap);
    ashlar_status status = ASHLAR_OK;
    if (parts & ASHLAR_HASH_CHUNKS)
        status = ashlari_grid_visit(&snapshot->source, &chunks, add_box,
                                    &(chunk_sum){chosen.omit, &hashes[0]});
    if (parts & ASHLAR_HASH_RULES && status == ASHLAR_OK)
        status = hash_settings_and_materials(snapshot, &item, &hashes[1]);
    if (parts & ASHLAR_HASH_OVERLAYS && status == ASHLAR_OK)
        status = hash_overlays(snapshot, &chunks, &item, &hashes[2]);
    ashlari_writer_clear(&item);
    if (status == ASHLAR_OK) *out_hash = ashlari_xxh64(hashes, sizeof hashes, 0);
    return status;
}
