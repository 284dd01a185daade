/* Joining meshes. Their quads are collected range by range, and those at the borders between chunks
 * are merged (merge.h). That gives the size of the result, into which everything is then copied. */
#include "mesh/lod/join.h"

#include "mesh/lod/merge.h"

static void add_part(ashlar_mesh_info *sum, const ashlari_mesh_part *part) {
    const ashlar_mesh_info *info = &part->mesh->info;
    ASHLARI_ASSERT(info->level == 0 && info->vertex_count == 0);
    for (int i = 0; i <= ASHLARI_QUAD_RANGES; i++) sum->quad_starts[i] += info->quad_starts[i];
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

/* Three coordinates as they lie in the first bytes of a record. */
ASHLARI_INLINE uint32_t pack_cell(const uint8_t cell[3]) {
    return cell[0] | (uint32_t)cell[1] << 8 | (uint32_t)cell[2] << 16;
}

/* Copies records that begin with a cell, and moves them by `offset`. */
ASHLARI_INLINE void copy_moved(void *to, const void *from, size_t count, size_t size,
                               const uint8_t offset[3]) {
    const uint64_t move = pack_cell(offset);
    char *bytes = memcpy(to, from, count * size);
    for (size_t i = 0; i < count; i++, bytes += size)
        ashlari_store64(bytes, ashlari_load64(bytes) + move);
}

/* Copies a part's facets and custom cells. `next` is where each range of `to` goes on. */
static void copy_shapes(ashlar_mesh *to, ashlar_mesh_info *next, const ashlari_mesh_part *part) {
    const ashlar_mesh *from = part->mesh;
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        const uint32_t first = from->info.facet_starts[pass];
        const uint32_t count = from->info.facet_starts[pass + 1] - first;
        ASHLARI_ASSERT(next->facet_starts[pass] + count <= to->info.facet_starts[pass + 1]);
        copy_moved(to->facets + next->facet_starts[pass], from->facets + first, count,
                   sizeof *to->facets, part->offset);
        next->facet_starts[pass] += count;
    }
    ASHLARI_ASSERT(next->custom_count + from->info.custom_count <= to->info.custom_count);
    copy_moved(to->customs + next->custom_count, from->customs, from->info.custom_count,
               sizeof *to->customs, part->offset);
    next->custom_count += from->info.custom_count;
}

/* The quads of the joined mesh, in one temporary allocation. */
typedef struct collection {
    size_t size;
    ashlar_quad *quads;
    ashlar_shade *shades; /* NULL without shading. */
    size_t count;
    ashlari_border_quads border; /* Of the current range. They join `quads` once merged. */
    ashlari_quad_merger merger;
} collection;

/* Allocates room for the quads that `sum` counts. False if memory runs out. */
static bool open_collection(ashlari_heap *heap, const ashlar_mesh_info *sum, collection *out) {
    size_t longest = 0;
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++) {
        const size_t count = sum->quad_starts[range + 1] - sum->quad_starts[range];
        longest = count > longest ? count : longest;
    }
    const size_t total = sum->quad_starts[ASHLARI_QUAD_RANGES];
    const size_t shades = sum->flags & ASHLARI_MESH_SHADED ? total + longest : 0;
    const uint32_t side = (uint32_t)ashlari_max((int32_t)(sum->span >> sum->level), 16);
    const size_t cells = ashlari_border_cell_count(side);
    *out =
        (collection){.size = (total + longest) * sizeof(ashlar_quad) +
                             shades * sizeof(ashlar_shade) + (cells + longest) * sizeof(uint16_t)};
    out->quads = ashlari_allocate(heap, out->size);
    if (!out->quads) return false;
    out->border.quads = out->quads + total;
    ashlar_shade *rest = (ashlar_shade *)(out->border.quads + longest);
    out->shades = shades ? rest : NULL;
    out->border.shades = shades ? rest + total : NULL;
    uint16_t *ending = memset(rest + shades, 0, cells * sizeof *ending);
    out->merger = (ashlari_quad_merger){side, ending, ending + cells};
    return true;
}

/* Where a part goes, and the sides on which it has a neighbour to merge with. Each has a byte for
 * each axis, as in pack_cell(). A side with a neighbour has 16 there. */
typedef struct placement {
    uint32_t move;
    uint32_t below;
    uint32_t above;
} placement;

static placement place_part(const ashlari_mesh_part *part, uint32_t side) {
    placement place = {pack_cell(part->offset), 0, 0};
    for (int axis = 0; part->merges && axis < 3; axis++) {
        place.below |= (uint32_t)(part->offset[axis] > 0) * 16 << 8 * axis;
        place.above |= (uint32_t)(part->offset[axis] + 16U < side) * 16 << 8 * axis;
    }
    return place;
}

/* Adds one range of a part to the collection: to its border quads if they touch a neighbour. Each
 * quad is written to both lists, and one of them grows, so that there is no branch to mispredict.
 */
ASHLARI_INLINE void collect_part(collection *to, const ashlar_mesh *from, placement place,
                                 int range, bool shaded) {
    /* These move a width and a height to the bytes of their axes, one byte too high. */
    static const uint32_t spreads[3] = {1 << 16, 1 + (1 << 24), 1 << 8};
    const int axis = range % 6 / 2;
    const uint32_t spread = spreads[axis];
    const uint32_t below = place.below & ~(0xFFU << 8 * axis);
    const collection lists = *to;
    const ashlar_quad *quads = from->quads;
    const ashlar_shade *shades = from->shades;
    size_t inner = lists.count;
    size_t border = lists.border.count;
    for (size_t i = from->info.quad_starts[range], end = from->info.quad_starts[range + 1]; i < end;
         i++) {
        const uint64_t quad = ashlari_load64(quads + i);
        const uint32_t ends = (uint32_t)quad + ((uint16_t)(quad >> 32) * spread >> 8);
        const size_t touches = (((0x101010 - (uint32_t)quad) & below) | (ends & place.above)) != 0;
        ashlari_store64(lists.quads + inner, quad + place.move);
        ashlari_store64(lists.border.quads + border, quad + place.move);
        if (shaded) lists.shades[inner] = lists.border.shades[border] = shades[i];
        inner += 1 - touches;
        border += touches;
    }
    to->count = inner;
    to->border.count = border;
}

static void collect_range(collection *to, const ashlari_mesh_part *parts, const placement *places,
                          size_t count, int range) {
    ashlari_border_quads *border = &to->border;
    border->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (to->shades) {
            collect_part(to, parts[i].mesh, places[i], range, true);
        } else {
            collect_part(to, parts[i].mesh, places[i], range, false);
        }
    }
    if (border->count == 0) return;
    ashlari_merge_border_quads(&to->merger, range % 6 / 2, border);
    memcpy(to->quads + to->count, border->quads, border->count * sizeof *to->quads);
    if (to->shades)
        memcpy(to->shades + to->count, border->shades, border->count * sizeof *to->shades);
    to->count += border->count;
}

/* Collects and merges all quads, and corrects the ranges of `sum` for those that were absorbed. */
static void collect_quads(collection *to, const ashlari_mesh_part *parts, size_t count,
                          ashlar_mesh_info *sum) {
    placement places[ASHLARI_MAX_MESH_PARTS];
    for (size_t i = 0; i < count; i++) places[i] = place_part(&parts[i], to->merger.side);
    uint32_t unmerged = 0;
    for (int range = 0; range < ASHLARI_QUAD_RANGES; range++) {
        if (sum->quad_starts[range + 1] > unmerged) collect_range(to, parts, places, count, range);
        unmerged = sum->quad_starts[range + 1];
        sum->quad_starts[range + 1] = (uint32_t)to->count;
    }
}

ashlar_status ashlari_mesh_join(ashlari_heap *heap, const ashlar_mesh_info *info,
                                size_t input_count, const ashlari_mesh_part *parts, size_t count,
                                ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(count >= 1 && count <= ASHLARI_MAX_MESH_PARTS);
    *out_mesh = NULL;
    ashlar_mesh_info sum = *info;
    memset(sum.quad_starts, 0, sizeof sum.quad_starts);
    memset(sum.facet_starts, 0, sizeof sum.facet_starts);
    sum.custom_count = 0;
    ashlari_bounds_clear(&sum);
    for (size_t i = 0; i < count; i++) add_part(&sum, &parts[i]);

    collection all;
    if (!open_collection(heap, &sum, &all)) return ASHLAR_ERROR_MEMORY;
    collect_quads(&all, parts, count, &sum);
    ashlar_mesh *mesh = *out_mesh = ashlari_mesh_create(heap, &sum, input_count);
    if (mesh) memcpy(mesh->quads, all.quads, all.count * sizeof *all.quads);
    if (mesh && all.shades) memcpy(mesh->shades, all.shades, all.count * sizeof *all.shades);
    ashlari_free(heap, all.quads, all.size);
    if (!mesh) return ASHLAR_ERROR_MEMORY;

    if (sum.facet_starts[ASHLAR_MESH_PASSES] + sum.custom_count == 0) return ASHLAR_OK;
    sum.custom_count = 0;
    for (size_t i = 0; i < count; i++) copy_shapes(mesh, &sum, &parts[i]);
    return ASHLAR_OK;
}
