/* The regions of an agent that flies or dives: boxes of the space in which its centre can be. There
 * is one map for each layer of the lattice. */
#include "base/error.h"
#include "nav/build/builder.h"

typedef struct cuboid {
    ashlari_patches patches;
    uint32_t first_layer;
    uint32_t end_layer;
} cuboid;

static int32_t margin_for(const ashlari_tile_builder *build, const ashlari_block *block, int axis) {
    return block->roles & ASHLARI_BLOCKS ? build->profile->half[axis] : 0;
}

static ashlar_status draw_lines(ashlari_tile_builder *build) {
    const ashlari_block *blocks = build->blocks.items;
    for (int axis = 0; axis < 3; axis++) {
        ashlari_ruler *ruler = &build->rulers[axis];
        if (!ashlari_ruler_init(ruler, build->heap, 0, ASHLARI_TILE_UNITS, 2 * build->blocks.count))
            return ASHLAR_ERROR_MEMORY;
        for (const ashlari_block *block = blocks; block < blocks + build->blocks.count; block++) {
            ashlari_ruler_mark(ruler, block->extent.low[axis] - margin_for(build, block, axis));
            ashlari_ruler_mark(ruler, block->extent.high[axis] + margin_for(build, block, axis));
        }
        ashlari_ruler_finish(ruler);
    }
    return ASHLAR_OK;
}

static void paint(const ashlari_tile_builder *build, uint64_t *maps, const cuboid *box,
                  bool value) {
    for (size_t layer = box->first_layer; layer < box->end_layer; layer++)
        ashlari_map_paint(maps + layer * build->map_words, build->words, &box->patches, value);
}

static void paint_block(const ashlari_tile_builder *build, uint64_t *maps,
                        const ashlari_block *block, bool value) {
    const int32_t margins[3] = {margin_for(build, block, 0), margin_for(build, block, 1),
                                margin_for(build, block, 2)};
    const ashlari_ruler *up = &build->rulers[ASHLARI_UP];
    const cuboid box = {
        ashlari_patches_of(build->rulers, &block->extent, margins),
        ashlari_ruler_index(up, block->extent.low[ASHLARI_UP] - margins[ASHLARI_UP]),
        ashlari_ruler_index(up, block->extent.high[ASHLARI_UP] + margins[ASHLARI_UP])};
    paint(build, maps, &box, value);
}

static bool has_rows(const ashlari_tile_builder *build, uint64_t *map,
                     const ashlari_patches *patches, uint32_t first_row, uint32_t end_row) {
    for (uint32_t row = first_row; row < end_row; row++) {
        if (!ashlari_row_has_all(ashlari_map_row(build, map, row), patches->first[0],
                                 patches->end[0]))
            return false;
    }
    return true;
}

static void grow(const ashlari_tile_builder *build, uint64_t *maps, cuboid *box) {
    ashlari_patches *patches = &box->patches;
    uint64_t *map = maps + box->first_layer * build->map_words;
    patches->end[0] = ashlari_row_find(ashlari_map_row(build, map, patches->first[1]),
                                       patches->first[0], build->rulers[0].count, false);
    patches->end[1] = patches->first[1] + 1;
    while (patches->end[1] < build->rulers[1].count &&
           has_rows(build, map, patches, patches->end[1], patches->end[1] + 1))
        patches->end[1]++;
    box->end_layer = box->first_layer + 1;
    while (box->end_layer < build->rulers[ASHLARI_UP].count &&
           has_rows(build, maps + box->end_layer * build->map_words, patches, patches->first[1],
                    patches->end[1]))
        box->end_layer++;
}

/* Turns all of `maps` into regions. */
static ashlar_status cut_regions(ashlari_tile_builder *build, uint64_t *maps,
                                 ashlari_ground ground) {
    const ashlari_ruler *rulers = build->rulers;
    for (uint32_t layer = 0; layer < rulers[ASHLARI_UP].count; layer++) {
        for (uint32_t row = 0; row < rulers[1].count; row++) {
            const uint64_t *left = ashlari_map_row(build, maps + layer * build->map_words, row);
            for (uint32_t i = 0;
                 (i = ashlari_row_find(left, i, rulers[0].count, true)) < rulers[0].count;) {
                cuboid box = {{{i, row}, {0, 0}}, layer, 0};
                grow(build, maps, &box);
                paint(build, maps, &box, false);
                const ashlari_extent extent = {
                    {rulers[0].lines[i], rulers[1].lines[row], rulers[2].lines[layer]},
                    {rulers[0].lines[box.patches.end[0]], rulers[1].lines[box.patches.end[1]],
                     rulers[2].lines[box.end_layer]}};
                ASHLARI_TRY(ashlari_builder_add_region(build, &extent, ground));
            }
        }
    }
    return ASHLAR_OK;
}

static ashlar_status cut_grounds(ashlari_tile_builder *build) {
    const ashlari_block *blocks = build->blocks.items;
    const uint32_t layers = build->rulers[ASHLARI_UP].count;
    ASHLARI_TRY(ashlari_builder_make_maps(build, (size_t)2 * layers));
    uint64_t *open = ashlari_builder_map(build, 0);
    uint64_t *of_ground = ashlari_builder_map(build, layers);
    paint(build, open,
          &(cuboid){{{0, 0}, {build->rulers[0].count, build->rulers[1].count}}, 0, layers}, true);
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (blocks[i].roles & ASHLARI_BLOCKS) paint_block(build, open, &blocks[i], false);
    }
    for (size_t i = 0; i < build->blocks.count; i++) {
        if (!ashlari_block_starts_a_ground(blocks, i)) continue;
        const ashlari_ground ground = ashlari_block_ground(&blocks[i]);
        for (size_t k = i; k < build->blocks.count; k++) {
            if (ashlari_grounds_equal(ashlari_block_ground(&blocks[k]), ground))
                paint_block(build, of_ground, &blocks[k], true);
        }
        for (size_t k = 0; k < layers * build->map_words; k++) {
            of_ground[k] &= open[k];
            open[k] &= ~of_ground[k];
        }
        ASHLARI_TRY(cut_regions(build, of_ground, ground));
    }
    return cut_regions(build, open, ashlari_plain_ground());
}

/* `lists` has a head for each line of the axis, and then a place for each region. */
static ashlar_status join_across(ashlari_tile_builder *build, int axis, uint32_t *lists) {
    const ashlari_ruler *ruler = &build->rulers[axis];
    const ashlari_region *regions = build->regions.items;
    uint32_t *next = lists + ruler->count + 1;
    memset(lists, 0xFF, (ruler->count + 1) * sizeof *lists);
    for (uint32_t i = 0; i < build->regions.count; i++) {
        uint32_t *head = &lists[ashlari_ruler_index(ruler, regions[i].low[axis])];
        next[i] = *head;
        *head = i;
    }
    for (uint32_t lower = 0; lower < build->regions.count; lower++) {
        ashlari_extent beyond = ashlari_region_extent(&regions[lower]);
        beyond.low[axis] = beyond.high[axis]++;
        for (uint32_t upper = lists[ashlari_ruler_index(ruler, beyond.low[axis])];
             upper != UINT32_MAX; upper = next[upper]) {
            if (!ashlari_region_overlaps(&regions[upper], &beyond)) continue;
            ashlari_extent portal;
            for (int i = 0; i < 3; i++) {
                portal.low[i] = ashlari_max(regions[lower].low[i], regions[upper].low[i]);
                portal.high[i] = ashlari_min(regions[lower].high[i], regions[upper].high[i]);
            }
            ASHLARI_TRY(ashlari_builder_join(build, lower, upper, axis, &portal));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status add_exits(ashlari_tile_builder *build) {
    const ashlari_region *regions = build->regions.items;
    for (uint32_t source = 0; source < build->regions.count; source++) {
        for (int face = 0; face < 6; face++) {
            const ashlari_link_to link = ashlari_link_through_face(&regions[source], face);
            if (link.low[face / 2] == (face & 1 ? ASHLARI_TILE_UNITS : 0))
                ASHLARI_TRY(ashlari_array_push(&build->links, &(ashlari_draft_link){link, source}));
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_find_volumes(ashlari_tile_builder *build) {
    ASHLARI_TRY(draw_lines(build));
    ASHLARI_TRY(cut_grounds(build));
    for (int axis = 0; axis < 3; axis++) {
        const size_t size =
            (build->rulers[axis].count + 1 + build->regions.count) * sizeof(uint32_t);
        uint32_t *lists = ashlari_allocate(build->heap, size);
        const ashlar_status status = lists ? join_across(build, axis, lists) : ASHLAR_ERROR_MEMORY;
        ashlari_free(build->heap, lists, size);
        ASHLARI_TRY(status);
    }
    return add_exits(build);
}
