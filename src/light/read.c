#include "light/read.h"

#include "base/error.h"
#include "grid/snapshot/dense.h"
#include "light/build.h"
#include "light/plain.h"

ashlar_status ashlari_light_take(const ashlar_snapshot *root, const int32_t chunk[3],
                                 ashlari_slot *out_light) {
    *out_light = ashlari_light_tile(0);
    if (!ashlari_is_chunk(chunk)) return ASHLAR_OK;
    const ashlari_slot stored = ashlari_tree_get(&root->derived[ASHLARI_LIGHT].results, chunk);
    if (stored != ASHLARI_ABSENT) {
        ashlari_slot_retain(stored);
        *out_light = stored;
        return ASHLAR_OK;
    }
    if (ashlari_grid_view(&root->grid, chunk) == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    *out_light = ashlari_light_of_plain(root, chunk);
    if (*out_light != ASHLARI_ABSENT) return ASHLAR_OK;
    const int32_t chunks[1][3] = {{chunk[0], chunk[1], chunk[2]}};
    return ashlari_light_build(root, chunks, 1, out_light);
}

ashlar_status ashlari_light_read(const ashlar_snapshot *root, const ashlar_box *cells,
                                 uint16_t *out_values) {
    const ptrdiff_t width = cells->max[0] - cells->min[0] + 1;
    const ashlari_dense dense = {*cells, {1, width, width * (cells->max[1] - cells->min[1] + 1)}};
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ashlari_slot light;
        ASHLARI_TRY(ashlari_light_take(root, chunk, &light));
        ashlar_box rows = ashlari_box_in_chunk(cells, chunk);
        const size_t length = (size_t)(rows.max[0] - rows.min[0]) + 1;
        rows.max[0] = rows.min[0];
        ASHLARI_EACH_IN_BOX (at, &rows) {
            uint16_t values[16];
            ashlari_light_row(light, (uint32_t)(at[1] + 16 * at[2]), values);
            memcpy(&out_values[ashlari_dense_offset(&dense, chunk, at[0], at[1], at[2])],
                   &values[at[0]], length * sizeof *values);
        }
        ashlari_slot_release(light);
    }
    return ASHLAR_OK;
}
