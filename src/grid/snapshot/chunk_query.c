/* The public queries about one chunk of a snapshot. */
#include "base/sized.h"
#include "grid/snapshot/root.h"

typedef struct material_set {
    uint64_t seen[1024];
    uint32_t count;
} material_set;

static bool count_material(const void *user, ashlar_material_id material) {
    material_set *found = (material_set *)user;
    found->count += !(found->seen[material >> 6] >> (material & 63) & 1);
    found->seen[material >> 6] |= ashlari_bit(material & 63);
    return false;
}

static uint32_t count_materials(ashlari_view view) {
    if (ashlari_view_is_uniform(view)) return view != ASHLARI_UNKNOWN_TILE;
    if (ashlari_view_chunk(view)->palette_size) return ashlari_view_chunk(view)->palette_size;
    material_set found = {0};
    (void)ashlari_view_any(view, count_material, &found);
    return found.count;
}

ashlar_status ashlar_snapshot_get_chunk_info(const ashlar_snapshot *snapshot,
                                             const int32_t chunk[3], ashlar_chunk_info *out_info) {
    if (!ASHLARI_CAN_WRITE_SIZED(ashlar_chunk_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    const bool valid = snapshot && ashlari_is_chunk(chunk);
    const ashlari_view view =
        valid ? ashlari_grid_view(&snapshot->source, chunk) : ASHLARI_UNKNOWN_TILE;
    ashlar_chunk_info info = {.version = ashlari_view_version(view),
                              .material_count = count_materials(view),
                              .material = ASHLAR_UNKNOWN};
    if (!ashlari_view_is_uniform(view)) {
        const uint32_t bits = ashlari_view_chunk(view)->bits;
        info.form = bits == ASHLARI_RAW_BITS ? ASHLAR_CHUNK_RAW : ASHLAR_CHUNK_PALETTE;
        info.payload_bytes = 512 * bits;
    } else if (view != ASHLARI_UNKNOWN_TILE) {
        info.form = ASHLAR_CHUNK_UNIFORM;
        info.material = ashlari_view_material(view, 0);
    }
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (ashlari_view_extra(view, channel)) info.channels |= 1U << channel;
    }
    ashlari_write_sized(out_info, &info, sizeof info);
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_snapshot_take_chunk(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                         ashlar_chunk **out_chunk) {
    if (out_chunk) *out_chunk = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_chunk) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = ashlari_grid_view(&snapshot->source, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_view_take_chunk(view, snapshot->object.heap, out_chunk);
}

ashlar_status ashlar_snapshot_get_game_bytes(const ashlar_snapshot *snapshot,
                                             const int32_t chunk[3], const void **out_bytes,
                                             size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_bytes || !out_size)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = ashlari_grid_view(&snapshot->source, chunk);
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_ERROR_UNKNOWN_SPACE;
    const ashlari_blob *blob = ashlari_view_extra(view, ASHLARI_GAME_BYTES);
    if (blob) {
        *out_bytes = blob->bytes;
        *out_size = (size_t)blob->size;
    }
    return ASHLAR_OK;
}
