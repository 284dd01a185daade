/* The public reads of light. */
#include "base/error.h"
#include "grid/sky/sky.h"
#include "grid/snapshot/dense.h"
#include "light/build.h"
#include "light/read.h"

#include <ashlar/light.h>

static ashlar_light_state state_of(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const ashlari_stored_light stored = ashlari_light_stored(root, chunk);
    const bool is_behind = stored.light != ASHLARI_ABSENT && stored.outdated;
    const ashlar_box own = ashlari_box_at(chunk);
    const ashlar_box all = ashlari_all_chunks();
    ashlar_box near = ashlari_box_grow(&own, 1);
    near = ashlari_box_intersection(&near, &all);
    if (stored.outdated) {
        ASHLARI_EACH_IN_BOX (at, &near) {
            if (ashlari_grid_view(&root->grid, at) == ASHLARI_UNKNOWN_TILE)
                return ASHLAR_LIGHT_UNKNOWN;
        }
    }
    /* Light stays stored when a roof is opened below unknown space, so that nothing flickers. */
    int32_t missing[3];
    if (ashlari_sky_find_missing(root, &near, missing)) return ASHLAR_LIGHT_UNKNOWN;
    return is_behind ? ASHLAR_LIGHT_BEHIND : ASHLAR_LIGHT_CURRENT;
}

static ashlar_light unpack(uint32_t packed) {
    return (ashlar_light){packed & 15, packed >> 4 & 15, packed >> 8 & 15, packed >> 12 & 15};
}

static ashlar_status take(const ashlar_snapshot *root, const int32_t chunk[3],
                          ashlari_slot *out_light, ashlar_light_state *out_state) {
    *out_light = ashlari_light_tile(0);
    *out_state = state_of(root, chunk);
    return *out_state == ASHLAR_LIGHT_UNKNOWN ? ASHLAR_OK
                                              : ashlari_light_take(root, chunk, out_light);
}

ashlar_status ashlar_snapshot_get_light(const ashlar_snapshot *snapshot, const int32_t cell[3],
                                        ashlar_light *out_light, ashlar_light_state *out_state) {
    if (out_light) *out_light = unpack(0);
    if (out_state) *out_state = ASHLAR_LIGHT_UNKNOWN;
    if (!snapshot || !ashlari_is_cell(cell) || !out_light || !out_state)
        return ASHLAR_ERROR_ARGUMENT;
    if (!snapshot->settings.has_light) return ASHLAR_ERROR_STATE;
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    ashlari_slot light;
    ashlar_light_state state;
    ASHLARI_TRY(take(snapshot, chunk, &light, &state));
    *out_light = unpack(ashlari_light_at(light, ashlari_cell_index(cell)));
    *out_state = state;
    ashlari_slot_release(light);
    return ASHLAR_OK;
}

static void copy_chunk(const ashlari_dense *dense, const int32_t chunk[3], ashlari_slot light,
                       ashlar_light *out_lights) {
    const ashlar_box local = ashlari_box_in_chunk(&dense->cells, chunk);
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            uint16_t values[16];
            ashlari_light_row(light, (uint32_t)(y + 16 * z), values);
            ptrdiff_t to = ashlari_dense_offset(dense, chunk, local.min[0], y, z);
            for (int32_t x = local.min[0]; x <= local.max[0]; x++, to += dense->strides[0])
                out_lights[to] = unpack(values[x]);
        }
    }
}

ashlar_status ashlar_snapshot_read_light(const ashlar_snapshot *snapshot, const ashlar_box *cells,
                                         ashlar_light *out_lights, const int64_t strides[3],
                                         ashlar_light_state *out_state) {
    if (out_state) *out_state = ASHLAR_LIGHT_UNKNOWN;
    ashlari_dense dense;
    if (!snapshot || !out_lights || !out_state || !ashlari_dense_init(&dense, cells, strides))
        return ASHLAR_ERROR_ARGUMENT;
    if (!snapshot->settings.has_light) return ASHLAR_ERROR_STATE;
    ashlar_light_state worst = ASHLAR_LIGHT_CURRENT;
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ashlari_slot light;
        ashlar_light_state state;
        ASHLARI_TRY(take(snapshot, chunk, &light, &state));
        copy_chunk(&dense, chunk, light, out_lights);
        ashlari_slot_release(light);
        if (state < worst) worst = state;
    }
    *out_state = worst;
    return ASHLAR_OK;
}
