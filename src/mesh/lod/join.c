/* Joining meshes in two passes: sum the parts' counts and bounds, then copy them range by range. */
#include "mesh/lod/join.h"

/* For now, `quad_starts` gets the length of each range, one entry late. */
static void add_part(ashlar_mesh_info *restrict sum, const ashlari_mesh_part *part) {
    const ashlar_mesh_info *info = &part->mesh->info;
    ASHLARI_ASSERT(info->level == 0 && info->vertex_count == 0);
    for (int i = 0; i < ASHLARI_QUAD_RANGES; i++)
        sum->quad_starts[i + 1] +=
            info->quad_starts[i + 1] - info->quad_starts[i] - part->absorbed[i];
    for (int i = 0; i <= ASHLAR_MESH_PASSES; i++) sum->facet_starts[i] += info->facet_starts[i];
    sum->custom_count += info->custom_count;
    const float scale = (float)(1U << sum->level);
    for (int axis = 0; axis < 3; axis++) {
        const float low = (info->bounds_min[axis] + (float)part->offset[axis]) * scale;
        const float high = (info->bounds_max[axis] + (float)part->offset[axis]) * scale;
        if (low < sum->bounds_min[axis]) sum->bounds_min[axis] = low;
        if (high > sum->bounds_max[axis]) sum->bounds_max[axis] = high;
    }
}

/* Copies records that begin with a cell, and moves them by `offset`. */
ASHLARI_INLINE void copy_moved(void *restrict to, const void *restrict from, size_t count,
                               size_t size, const uint8_t offset[3]) {
    const uint64_t move = offset[0] | (uint64_t)offset[1] << 8 | (uint64_t)offset[2] << 16;
    if (size > sizeof move) memcpy(to, from, count * size);
    for (size_t at = 0; at < count * size; at += size)
        ashlari_store64((char *)to + at, ashlari_load64((const char *)from + at) + move);
}

/* `next` is where each range of `to` goes on. */
static void copy_part(ashlar_mesh *to, ashlar_mesh_info *next, const ashlari_mesh_part *part) {
    const ashlar_mesh *from = part->mesh;
    const uint32_t *starts = from->info.quad_starts;
    for (int range = 0; starts[range] < starts[ASHLARI_QUAD_RANGES]; range++) {
        const uint32_t first = starts[range];
        const uint32_t count = starts[range + 1] - first - part->absorbed[range];
        const uint32_t at = next->quad_starts[range];
        ASHLARI_ASSERT(at + count <= to->info.quad_starts[range + 1]);
        ASHLARI_ASSERT(!to->shades || from->shades);
        copy_moved(to->quads + at, from->quads + first, count, sizeof *to->quads, part->offset);
        if (to->shades) memcpy(to->shades + at, from->shades + first, count * sizeof *to->shades);
        ashlari_copy_lights(ASHLAR_MESH_PART_QUADS, to, at, from, first, count);
        next->quad_starts[range] += count;
    }
    if (from->info.facet_starts[ASHLAR_MESH_PASSES] + from->info.custom_count == 0) return;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        const uint32_t first = from->info.facet_starts[pass];
        const uint32_t count = from->info.facet_starts[pass + 1] - first;
        ASHLARI_ASSERT(next->facet_starts[pass] + count <= to->info.facet_starts[pass + 1]);
        copy_moved(to->facets + next->facet_starts[pass], from->facets + first, count,
                   sizeof *to->facets, part->offset);
        ashlari_copy_lights(ASHLAR_MESH_PART_FACETS, to, next->facet_starts[pass], from, first,
                            count);
        next->facet_starts[pass] += count;
    }
    ASHLARI_ASSERT(next->custom_count + from->info.custom_count <= to->info.custom_count);
    copy_moved(to->customs + next->custom_count, from->customs, from->info.custom_count,
               sizeof *to->customs, part->offset);
    ashlari_copy_lights(ASHLAR_MESH_PART_CUSTOM_CELLS, to, next->custom_count, from, 0,
                        from->info.custom_count);
    next->custom_count += from->info.custom_count;
}

ashlar_status ashlari_mesh_join(ashlari_heap *heap, const ashlar_mesh_info *info,
                                size_t input_count, const ashlari_mesh_part *parts, size_t count,
                                ashlar_mesh **out_mesh) {
    *out_mesh = NULL;
    ashlar_mesh_info sum = *info;
    memset(sum.quad_starts, 0, sizeof sum.quad_starts);
    memset(sum.facet_starts, 0, sizeof sum.facet_starts);
    sum.custom_count = 0;
    ashlari_bounds_clear(&sum);
    for (size_t i = 0; i < count; i++) {
        if (parts[i].mesh) add_part(&sum, &parts[i]);
    }
    if (sum.bounds_min[0] > sum.bounds_max[0]) return ASHLAR_OK;
    for (int i = 0; i < ASHLARI_QUAD_RANGES; i++) sum.quad_starts[i + 1] += sum.quad_starts[i];

    *out_mesh = ashlari_mesh_create(heap, &sum, input_count);
    if (!*out_mesh) return ASHLAR_ERROR_MEMORY;
    sum.custom_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i].mesh) copy_part(*out_mesh, &sum, &parts[i]);
    }
    return ASHLAR_OK;
}
