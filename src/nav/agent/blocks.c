/* Turning cells and overlays into blocks. Cells that are alike are merged into boxes greedily, on a
 * bitmask of the chunk, since all later work grows with the number of blocks. */
#include "nav/agent/blocks.h"

#include "base/error.h"
#include "nav/agent/tolerances.h"

typedef struct gatherer {
    const ashlari_profile *profile;
    const ashlari_material_table *materials;
    ashlar_up up;
    ashlari_array *blocks; /* Where the blocks go, or NULL if the visitor gets them. */
    ashlari_block_visitor *visitor;
    void *user;
    /* The current chunk. */
    int32_t corner[3]; /* In cells from the corner that blocks are relative to. */
    ashlar_box part;   /* Its cells that are in reach. */
} gatherer;

ashlari_block ashlari_block_of(const ashlari_profile *profile,
                               const ashlari_material_table *materials,
                               ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    const uint32_t flags = traits->definition ? traits->definition->material.nav_flags : 0;
    ashlari_block block = {.cost = ashlari_profile_material_cost(profile, materials, material)};
    const bool is_solid = traits->layers & profile->layers;
    if (block.cost > ASHLARI_NAV_MAX_COST) {
        const bool bears = is_solid && profile->walks;
        return (ashlari_block){.cost = 1, .roles = ASHLARI_BLOCKS | (bears ? ASHLARI_NO_FOOTING : 0)};
    }
    if (is_solid) {
        block.roles = profile->walks ? ASHLARI_BLOCKS | ASHLARI_SUPPORTS : ASHLARI_BLOCKS;
    } else if (flags & ASHLAR_NAV_SWIM) {
        /* To a swimmer on foot, water is a floor that lies a little deeper. */
        block.roles = profile->walks || !profile->swims ? ASHLARI_BLOCKS : 0;
        if (profile->swims) block.roles |= ASHLARI_SUPPORTS | ASHLARI_WET;
        block.cost *= profile->action_costs[ASHLAR_ACTION_SWIM];
    } else if (profile->given.gait == ASHLAR_GAIT_DIVE) {
        block.roles = ASHLARI_BLOCKS;
    } else if (!profile->walks && block.cost != 1) {
        block.roles = ASHLARI_SUPPORTS;
    }
    if (profile->climb && flags & ASHLAR_NAV_CLIMB) block.roles |= ASHLARI_CLIMBABLE;
    if (!(block.roles & ASHLARI_SUPPORTS)) block.cost = 1;
    return block;
}

bool ashlari_block_starts_a_ground(const ashlari_block *blocks, size_t index) {
    const ashlari_ground ground = ashlari_block_ground(&blocks[index]);
    if (ashlari_grounds_equal(ground, ashlari_plain_ground())) return false;
    for (size_t i = index; i-- > 0;) {
        if (ashlari_grounds_equal(ground, ashlari_block_ground(&blocks[i]))) return false;
    }
    return true;
}

/* The number of boxes in a material, or 0 for a full cube. To a diver every cell is a full cube. */
static uint32_t part_count(const gatherer *gather, ashlar_material_id material) {
    return gather->profile->given.gait == ASHLAR_GAIT_DIVE
               ? 0
               : ashlari_traits_of(gather->materials, material)->box_count;
}

/* A plain material is a solid cube of cost 1. Most are, and they merge with one another. */
static bool is_plain(const void *user, ashlar_material_id material) {
    const gatherer *gather = user;
    const ashlari_block block = ashlari_block_of(gather->profile, gather->materials, material);
    const uint32_t plain =
        gather->profile->walks ? ASHLARI_BLOCKS | ASHLARI_SUPPORTS : ASHLARI_BLOCKS;
    return block.roles == plain && block.cost == 1 && part_count(gather, material) == 0;
}

static bool is_special(const void *user, ashlar_material_id material) {
    const gatherer *gather = user;
    return !is_plain(user, material) &&
           ashlari_block_of(gather->profile, gather->materials, material).roles != 0;
}

static bool is_not_plain(const void *user, ashlar_material_id material) {
    return !is_plain(user, material);
}

static bool blocks_are_alike(ashlari_block a, ashlari_block b) {
    return a.roles == b.roles && a.cost == b.cost;
}

bool ashlari_cells_are_alike(const ashlari_profile *profile,
                             const ashlari_material_table *const tables[2],
                             const ashlar_material_id materials[2]) {
    const ashlari_block block = ashlari_block_of(profile, tables[0], materials[0]);
    if (!blocks_are_alike(block, ashlari_block_of(profile, tables[1], materials[1]))) return false;
    const bool stops_a_diver =
        profile->given.gait == ASHLAR_GAIT_DIVE && block.roles == ASHLARI_BLOCKS;
    if (block.roles == 0 || stops_a_diver) return true;
    const ashlari_traits *a = ashlari_traits_of(tables[0], materials[0]);
    const ashlari_traits *b = ashlari_traits_of(tables[1], materials[1]);
    ASHLARI_ASSERT((a->definition || !a->box_count) && (b->definition || !b->box_count));
    return ashlari_have_same_collision(a, b);
}

/* It has no roles if the agent ignores such an object. */
static ashlari_block object_block_of(const ashlari_profile *profile,
                                     const ashlari_material_table *materials,
                                     ashlar_material_id material) {
    /* An object that stops nothing leaves the liquid around it as it is. */
    if (profile->given.gait == ASHLAR_GAIT_DIVE &&
        !(ashlari_traits_of(materials, material)->layers & profile->layers) &&
        ashlari_profile_material_cost(profile, materials, material) <= ASHLARI_NAV_MAX_COST)
        return (ashlari_block){.cost = 1};
    return ashlari_block_of(profile, materials, material);
}

bool ashlari_objects_are_alike(const ashlari_profile *profile,
                               const ashlari_material_table *const tables[2],
                               const ashlar_material_id materials[2]) {
    return blocks_are_alike(object_block_of(profile, tables[0], materials[0]),
                            object_block_of(profile, tables[1], materials[1]));
}

typedef struct likeness {
    const gatherer *gather;
    ashlar_material_id material;
} likeness;

static bool is_alike(const void *user, ashlar_material_id material) {
    const likeness *to = user;
    const ashlari_material_table *const tables[2] = {to->gather->materials, to->gather->materials};
    return ashlari_cells_are_alike(to->gather->profile, tables,
                                   (const ashlar_material_id[2]){to->material, material});
}

bool ashlari_view_is_all_solid(const ashlari_profile *profile,
                               const ashlari_material_table *materials, ashlari_view view) {
    const gatherer gather = {.profile = profile, .materials = materials};
    return !ashlari_view_patch(view) && !ashlari_view_any(view, is_not_plain, &gather);
}

/* `low` and `high` are in the world's axes. */
ASHLARI_INLINE ashlar_status add_block(const gatherer *gather, ashlari_block block,
                                       const int32_t low[3], const int32_t high[3]) {
    ashlari_nav_swap(gather->up, low, block.extent.low);
    ashlari_nav_swap(gather->up, high, block.extent.high);
    if (gather->profile->walks && block.roles & ASHLARI_WET) {
        const int32_t draft = ashlari_profile_draft(gather->profile);
        block.extent.low[ASHLARI_UP] -= draft;
        block.extent.high[ASHLARI_UP] -= draft;
    }
    block.extent.high[ASHLARI_UP] += (block.roles & ASHLARI_NO_FOOTING) != 0;
    ASHLARI_ASSERT(low[0] < high[0] && low[1] < high[1] && low[2] < high[2]);
    ashlari_array *blocks = gather->blocks;
    ASHLARI_ASSERT(blocks || gather->visitor);
    if (!blocks) {
        gather->visitor(gather->user, block);
        return ASHLAR_OK;
    }
    if (blocks->count == blocks->capacity) ASHLARI_TRY(ashlari_array_reserve(blocks, 128));
    ((ashlari_block *)blocks->items)[blocks->count++] = block;
    return ASHLAR_OK;
}

/* Adds one box of a material for each of `cells`. Along an axis on which the box spans its cell,
 * those of neighbouring cells merge. */
static ashlar_status add_parts(const gatherer *gather, const ashlari_block *block,
                               const ashlar_box *cells, const ashlar_material_box *part) {
    ASHLARI_ASSERT(!ashlari_box_is_empty(cells));
    ashlar_box starts = *cells;
    for (int axis = 0; axis < 3; axis++) {
        if (part->max[axis] - part->min[axis] == 16) starts.max[axis] = starts.min[axis];
    }
    ASHLARI_EACH_IN_BOX (start, &starts) {
        int32_t low[3];
        int32_t high[3];
        for (int axis = 0; axis < 3; axis++) {
            const int32_t first = gather->corner[axis] + start[axis];
            const int32_t last = first + cells->max[axis] - starts.max[axis];
            low[axis] = first * ASHLARI_UNITS + part->min[axis] * (ASHLARI_UNITS / 16);
            high[axis] = last * ASHLARI_UNITS + part->max[axis] * (ASHLARI_UNITS / 16);
        }
        ASHLARI_TRY(add_block(gather, *block, low, high));
    }
    return ASHLAR_OK;
}

ASHLARI_INLINE ashlar_status add_cells(const gatherer *gather, const ashlari_block *block,
                                       const ashlar_box *cells, const ashlar_material *shape) {
    for (uint32_t i = 0; shape && i < shape->box_count; i++)
        ASHLARI_TRY(add_parts(gather, block, cells, &shape->boxes[i]));
    if (shape) return ASHLAR_OK;
    int32_t low[3];
    int32_t high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (gather->corner[axis] + cells->min[axis]) * ASHLARI_UNITS;
        high[axis] = (gather->corner[axis] + cells->max[axis] + 1) * ASHLARI_UNITS;
    }
    return add_block(gather, *block, low, high);
}

/* Grows `cells` from one run along X, first along the other horizontal axis, `across`, and then
 * upward. Removes them from the mask. */
ASHLARI_INLINE void take_box(const gatherer *gather, int across, ashlari_mask *mask, uint32_t span,
                             ashlar_box *cells) {
    ASHLARI_ASSERT(span != 0 && (across == 1 || across == 2));
    const int up = 3 - across;
    const int32_t across_stride = across == 1 ? 1 : 16;
    const int32_t up_stride = 17 - across_stride;
    uint16_t *first = &mask->rows[cells->min[1] + 16 * cells->min[2]];
    const int32_t max_width = gather->part.max[across] - cells->min[across];
    int32_t width = 0;
    for (; width <= max_width && (first[width * across_stride] & span) == span; width++)
        first[width * across_stride] &= (uint16_t)~span;
    cells->max[across] += width - 1;
    for (; cells->max[up] < gather->part.max[up]; cells->max[up]++) {
        first += up_stride;
        uint32_t common = span;
        for (int32_t i = 0; i < width; i++) common &= first[i * across_stride];
        if (common != span) return;
        for (int32_t i = 0; i < width; i++) first[i * across_stride] &= (uint16_t)~span;
    }
}

ASHLARI_INLINE ashlar_status add_layers(const gatherer *gather, int across,
                                        const ashlari_block *block, const ashlar_material *shape,
                                        ashlari_mask *mask) {
    const ashlar_box part = gather->part;
    const uint32_t in_reach = ashlari_bit_span(part.min[0], part.max[0]);
    const int32_t stride = across == 1 ? 1 : 16;
    for (int32_t layer = part.min[3 - across]; layer <= part.max[3 - across]; layer++) {
        const uint16_t *rows = &mask->rows[layer * (17 - stride)];
        uint32_t any = 0;
        for (int32_t i = part.min[across]; i <= part.max[across]; i++) any |= rows[i * stride];
        for (int32_t i = part.min[across]; any & in_reach && i <= part.max[across]; i++) {
            for (uint32_t row = rows[i * stride] & in_reach, span; row; row &= ~span) {
                span = row & ~(row + (row & (0 - row)));
                const int32_t y = across == 1 ? i : layer;
                const int32_t z = across == 1 ? layer : i;
                ashlar_box cells = {{(int32_t)ashlari_lowest_bit(span), y, z},
                                    {(int32_t)ashlari_highest_bit(span), y, z}};
                take_box(gather, across, mask, span, &cells);
                ASHLARI_TRY(add_cells(gather, block, &cells, shape));
            }
        }
    }
    return ASHLAR_OK;
}

/* Adds blocks for the cells of `mask` that are in reach, and clears those. `shape` is NULL for
 * cubes. */
static ashlar_status add_mask(const gatherer *gather, const ashlari_block *block,
                              const ashlar_material *shape, ashlari_mask *mask) {
    return gather->up == ASHLAR_UP_Z ? add_layers(gather, 1, block, shape, mask)
                                     : add_layers(gather, 2, block, shape, mask);
}

/* Cells that are alike go together, so that no tile depends on which of them a cell holds. */
static ashlar_status add_special_cells(const gatherer *gather, ashlari_view view) {
    const uint32_t keys = gather->profile->given.door_keys;
    ashlari_mask left;
    ashlari_view_select_with_keys(view, keys, is_special, gather, &left);
    const uint32_t in_reach = ashlari_bit_span(gather->part.min[0], gather->part.max[0]);
    for (uint32_t row = 0; row < 256; row++) {
        while (left.rows[row] & in_reach) {
            const ashlar_material_id material = ashlari_view_material_with_keys(
                view, keys, 16 * row + ashlari_lowest_bit(left.rows[row] & in_reach));
            ashlari_mask mask;
            ashlari_view_select_with_keys(view, keys, is_alike, &(likeness){gather, material},
                                          &mask);
            for (size_t i = 0; i < 256; i++) left.rows[i] &= (uint16_t)~mask.rows[i];
            const ashlari_block block =
                ashlari_block_of(gather->profile, gather->materials, material);
            const ashlari_definition *definition =
                ashlari_traits_of(gather->materials, material)->definition;
            ASHLARI_TRY(add_mask(gather, &block,
                                 part_count(gather, material) ? &definition->material : NULL,
                                 &mask));
        }
    }
    return ASHLAR_OK;
}

/* The fast path for a chunk of air and plain materials: the occupied cells are the OR of its bit
 * planes. False for any other chunk. */
static bool select_occupied(const gatherer *gather, const ashlar_chunk *chunk, ashlari_mask *mask) {
    if (!chunk || chunk->palette_size == 0 || gather->profile->given.gait == ASHLAR_GAIT_DIVE)
        return false;
    const uint16_t *palette = ashlari_chunk_palette(chunk);
    const bool has_air = palette[0] == ASHLAR_AIR;
    for (uint32_t i = has_air; i < chunk->palette_size; i++) {
        if (!is_plain(gather, palette[i])) return false;
    }
    for (int32_t z = gather->part.min[2]; z <= gather->part.max[2]; z++) {
        const uint16_t *planes = ashlari_chunk_slice(chunk, (uint32_t)z);
        for (int32_t y = gather->part.min[1] & ~3; y <= gather->part.max[1]; y += 4) {
            uint64_t rows = has_air ? 0 : UINT64_MAX;
            for (int32_t plane = 0; has_air && plane < chunk->bits; plane++)
                rows |= ashlari_load64(planes + 16 * plane + y);
            ashlari_store64(&mask->rows[16 * z + y], rows);
        }
    }
    return true;
}

static ashlar_status add_view(const gatherer *gather, ashlari_view view) {
    const ashlari_block plain = {.cost = 1,
                                 .roles = gather->profile->walks ? ASHLARI_BLOCKS | ASHLARI_SUPPORTS
                                                                 : ASHLARI_BLOCKS};
    if (ashlari_view_is_uniform(view) && !is_special(gather, ashlari_view_material(view, 0))) {
        return is_plain(gather, ashlari_view_material(view, 0))
                   ? add_cells(gather, &plain, &gather->part, NULL)
                   : ASHLAR_OK;
    }
    ashlari_mask mask;
    if (select_occupied(gather, ashlari_view_chunk(view), &mask))
        return add_mask(gather, &plain, NULL, &mask);
    ashlari_view_select_with_keys(view, gather->profile->given.door_keys, is_plain, gather, &mask);
    ASHLARI_TRY(add_mask(gather, &plain, NULL, &mask));
    return ashlari_view_any(view, is_special, gather) ? add_special_cells(gather, view) : ASHLAR_OK;
}

static ashlar_status add_object(const gatherer *gather, const ashlari_patch *patch,
                                const ashlari_overlay *object) {
    const ashlari_block block =
        object_block_of(gather->profile, gather->materials, object->given.material);
    if (block.roles == 0) return ASHLAR_OK;
    const int shift = ASHLARI_OBJECT_SHIFT - ASHLARI_UNIT_SHIFT;
    int32_t low[3];
    int32_t high[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t origin =
            ((int64_t)16 * patch->chunk[axis] - gather->corner[axis]) * ASHLARI_UNITS;
        low[axis] = ashlari_max((int32_t)((object->min[axis] >> shift) - origin),
                                (gather->corner[axis] + gather->part.min[axis]) * ASHLARI_UNITS);
        high[axis] =
            ashlari_min((int32_t)(-(-object->max[axis] >> shift) - origin),
                        (gather->corner[axis] + gather->part.max[axis] + 1) * ASHLARI_UNITS);
        if (low[axis] >= high[axis]) return ASHLAR_OK;
    }
    return add_block(gather, block, low, high);
}

/* `offset` and `cells` are relative to the same chunk as the blocks are. */
static ashlar_status add_chunk(gatherer *gather, const int32_t offset[3], const ashlar_box *cells,
                               ashlari_view view) {
    if (view == ASHLARI_AIR_TILE && gather->profile->given.gait != ASHLAR_GAIT_DIVE)
        return ASHLAR_OK;
    for (int axis = 0; axis < 3; axis++) gather->corner[axis] = 16 * offset[axis];
    gather->part = ashlari_box_in_chunk(cells, offset);
    if (view == ASHLARI_UNKNOWN_TILE) {
        const ashlari_block unknown = {.cost = 1, .roles = ASHLARI_BLOCKS | ASHLARI_NOT_LOADED};
        return add_cells(gather, &unknown, &gather->part, NULL);
    }
    const ashlari_patch *patch = ashlari_view_patch(view);
    if (!patch) return add_view(gather, view);
    ASHLARI_EACH_OVERLAY (object, patch->list, ASHLARI_OBJECTS, &gather->part)
        ASHLARI_TRY(add_object(gather, patch, object));
    return add_view(gather, ashlari_view_cells_with_keys(view, gather->profile->given.door_keys));
}

ashlar_status ashlari_blocks_gather(const ashlar_halo *halo, const ashlari_profile *profile,
                                    ashlari_array *blocks) {
    gatherer gather = {.profile = profile,
                       .materials = halo->materials,
                       .up = halo->settings.up,
                       .blocks = blocks};
    const ashlar_box offsets = ashlari_footprint_offsets(&profile->footprint);
    ashlar_box read;
    for (int axis = 0; axis < 3; axis++) {
        read.min[axis] = -(int32_t)profile->footprint.below[axis];
        read.max[axis] = 15 + (int32_t)profile->footprint.above[axis];
    }
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const ashlari_view view = ashlari_halo_view(halo, offset[0], offset[1], offset[2]);
        ASHLARI_TRY(add_chunk(&gather, offset, &read, view));
    }
    return ASHLAR_OK;
}

void ashlari_blocks_visit(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                          const int32_t origin[3], const ashlar_box *cells,
                          ashlari_block_visitor *visitor, void *user) {
    gatherer gather = {.profile = profile,
                       .materials = snapshot->materials,
                       .up = snapshot->settings.up,
                       .visitor = visitor,
                       .user = user};
    const ashlar_box offsets = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        int32_t chunk[3];
        for (int axis = 0; axis < 3; axis++) chunk[axis] = origin[axis] + offset[axis];
        /* Only a growing array can fail. */
        (void)add_chunk(&gather, offset, cells,
                        ashlari_is_chunk(chunk) ? ashlari_grid_view(&snapshot->grid, chunk)
                                                : ASHLARI_UNKNOWN_TILE);
    }
}
