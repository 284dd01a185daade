/* Turning cells and overlays into blocks. Cells that are alike are merged into boxes greedily, on a
 * bitmask of the chunk, since all later work grows with the number of blocks. */
#include "nav/agent/blocks.h"

#include "base/error.h"
#include "nav/agent/columns.h"

typedef struct gatherer {
    const ashlari_profile *profile;
    const ashlari_material_table *materials;
    ashlar_up up;
    ashlari_array *blocks; /* Where the blocks go, or NULL if the visitor gets them. */
    ashlari_block_visitor *visitor;
    void *user;
    /* The current chunk. */
    int32_t corner[3];  /* In cells from the corner that blocks are relative to. */
    ashlar_box part;    /* Its cells that are in reach. */
    ashlari_view above; /* The chunk over it, where that decides the height of a liquid. */
} gatherer;

/* Those of the material itself, without the liquid that it may stand in. */
static ashlar_layers layers_of(const ashlari_traits *traits) {
    ASHLARI_ASSERT(traits->definition || !traits->box_count);
    return traits->box_count ? traits->definition->material.layers & ~(uint32_t)ASHLAR_LAYER_NONE
                             : traits->layers;
}

ashlari_block ashlari_block_of(const ashlari_profile *profile,
                               const ashlari_material_table *materials,
                               ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    const uint32_t flags = traits->definition ? traits->definition->material.nav_flags : 0;
    ashlari_block block = {.cost = ashlari_profile_material_cost(profile, materials, material)};
    const bool is_solid = layers_of(traits) & profile->layers;
    if (block.cost > ASHLARI_NAV_MAX_COST) {
        const bool bears = is_solid && profile->walks;
        return (ashlari_block){.cost = 1,
                               .roles = ASHLARI_BLOCKS | (bears ? ASHLARI_NO_FOOTING : 0)};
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

/* It has no roles if the agent ignores such an object. */
static ashlari_block object_block_of(const ashlari_profile *profile,
                                     const ashlari_material_table *materials,
                                     ashlar_material_id material) {
    /* An object that stops nothing leaves the liquid around it as it is. */
    if (profile->given.gait == ASHLAR_GAIT_DIVE &&
        !(layers_of(ashlari_traits_of(materials, material)) & profile->layers) &&
        ashlari_profile_material_cost(profile, materials, material) <= ASHLARI_NAV_MAX_COST)
        return (ashlari_block){.cost = 1};
    return ashlari_block_of(profile, materials, material);
}

/* What a cell of one material is to the agent. A block with no roles is absent. */
typedef struct cell_content {
    ashlari_block own;
    bool is_cube;                   /* Its own block fills the cell. */
    const ashlari_collision *shape; /* If set, its own block also has each of these boxes. */
    ashlari_block liquid;
    uint32_t level; /* Of the liquid, unless more of it lies above. */
} cell_content;

static cell_content content_of(const ashlari_profile *profile,
                               const ashlari_material_table *materials,
                               ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    cell_content content = {.own = ashlari_block_of(profile, materials, material),
                            .is_cube = traits->box_count == 0};
    /* Columns stand for smooth ground. A diver also keeps its cells, in which there is no liquid.
     */
    if (profile->column && profile->given.gait != ASHLAR_GAIT_DIVE &&
        ashlari_is_ground(materials, material) && traits->layers & profile->layers)
        content.own = (ashlari_block){.cost = 1};
    if (content.is_cube) return content;
    const ashlari_collision *collision = &traits->definition->collision;
    content.shape = collision;
    if (collision->level) {
        const ashlar_material_id liquid = ashlari_liquid_in(materials, material);
        content.liquid = ashlari_block_of(profile, materials, liquid);
        content.level = content.liquid.roles ? collision->level : 0;
        content.own = liquid == material ? (ashlari_block){.cost = 1}
                                         : object_block_of(profile, materials, material);
    } else if (profile->given.gait == ASHLAR_GAIT_DIVE) {
        /* What a dry shape leaves of its cell is air, which stops a diver too. */
        content.is_cube = true;
        if (!collision->overhang || !(collision->layers & profile->layers)) content.shape = NULL;
    }
    return content;
}

/* A plain material is a solid cube of cost 1. Most are, and they merge with one another. */
static bool content_is_plain(const ashlari_profile *profile, const cell_content *content) {
    const uint32_t plain = profile->walks ? ASHLARI_BLOCKS | ASHLARI_SUPPORTS : ASHLARI_BLOCKS;
    return content->own.roles == plain && content->own.cost == 1 && !content->shape;
}

static bool is_plain(const void *user, ashlar_material_id material) {
    const gatherer *gather = user;
    const cell_content content = content_of(gather->profile, gather->materials, material);
    return content_is_plain(gather->profile, &content);
}

static bool is_special(const void *user, ashlar_material_id material) {
    const gatherer *gather = user;
    const cell_content content = content_of(gather->profile, gather->materials, material);
    return !content_is_plain(gather->profile, &content) &&
           (content.own.roles | content.liquid.roles) != 0;
}

static bool is_not_plain(const void *user, ashlar_material_id material) {
    return !is_plain(user, material);
}

static bool blocks_are_alike(ashlari_block a, ashlari_block b) {
    return a.roles == b.roles && a.cost == b.cost;
}

/* A number that is the same for liquids that fill a cell of each other's from above. It is 0 if the
 * material holds no liquid that matters to the agent, or if no liquid has a level. */
static uint64_t liquid_identity(const ashlari_profile *profile,
                                const ashlari_material_table *materials,
                                ashlar_material_id material) {
    const ashlar_material_id liquid =
        materials->features & ASHLARI_HAS_LEVELS ? ashlari_liquid_in(materials, material) : 0;
    if (liquid == ASHLAR_AIR || ashlari_block_of(profile, materials, liquid).roles == 0) return 0;
    const uint64_t group = ashlari_traits_of(materials, liquid)->definition->material.cull_group;
    return group ? group << 16 : liquid;
}

static bool shape_surface_alike(const ashlari_profile *profile,
                                const ashlari_material_table *const tables[2],
                                const ashlar_material_id materials[2]) {
    const ashlari_role role = ashlari_role_of(ashlari_traits_of(tables[0], materials[0]));
    return role == ashlari_role_of(ashlari_traits_of(tables[1], materials[1])) &&
           ashlari_is_ground(tables[0], materials[0]) ==
               ashlari_is_ground(tables[1], materials[1]) &&
           blocks_are_alike(ashlari_block_of(profile, tables[0], materials[0]),
                            ashlari_block_of(profile, tables[1], materials[1]));
}

bool ashlari_cells_are_alike(const ashlari_profile *profile,
                             const ashlari_material_table *const tables[2],
                             const ashlar_material_id materials[2]) {
    if (profile->column && !shape_surface_alike(profile, tables, materials)) return false;
    const cell_content a = content_of(profile, tables[0], materials[0]);
    const cell_content b = content_of(profile, tables[1], materials[1]);
    if (!blocks_are_alike(a.own, b.own) || a.level != b.level ||
        (a.level && !blocks_are_alike(a.liquid, b.liquid)) ||
        liquid_identity(profile, tables[0], materials[0]) !=
            liquid_identity(profile, tables[1], materials[1]))
        return false;
    if (a.own.roles == 0) return true;
    if (a.is_cube != b.is_cube || !a.shape != !b.shape) return false;
    return !a.shape || ashlari_have_same_collision(ashlari_traits_of(tables[0], materials[0]),
                                                   ashlari_traits_of(tables[1], materials[1]));
}

bool ashlari_fills_space_evenly(const ashlari_profile *profile,
                                const ashlari_material_table *materials,
                                ashlar_material_id material, ashlari_block *out_block) {
    const cell_content content = content_of(profile, materials, material);
    *out_block = content.level ? content.liquid : ashlari_block_of(profile, materials, material);
    return content.own.roles == 0 ||
           (!content.level && ashlari_traits_of(materials, material)->box_count == 0);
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

ASHLARI_INLINE ashlar_status deliver(const gatherer *gather, ashlari_block block) {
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

/* `low` and `high` are in the world's axes. */
ASHLARI_INLINE ashlar_status add_block(const gatherer *gather, ashlari_block block,
                                       const int32_t low[3], const int32_t high[3]) {
    ASHLARI_ASSERT(low[0] < high[0] && low[1] < high[1] && low[2] < high[2]);
    const ashlari_profile *profile = gather->profile;
    ashlari_nav_swap(gather->up, low, block.extent.low);
    ashlari_nav_swap(gather->up, high, block.extent.high);
    int32_t *top = &block.extent.high[ASHLARI_UP];
    if (profile->walks && block.roles & ASHLARI_WET) {
        const int32_t draft = ashlari_profile_draft(profile);
        block.extent.low[ASHLARI_UP] -= draft;
        *top -= draft;
    }
    if (block.roles & ASHLARI_NO_FOOTING) ++*top;
    if (block.roles & ASHLARI_NOT_LOADED)
        *top += ashlari_profile_overhang(profile, gather->materials);
    if (block.roles & ASHLARI_SUPPORTS && ashlari_is_on_slope(profile, *top)) ++*top;
    return deliver(gather, block);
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

/* The boxes that a block has in each of its cells. With none, it fills them. */
typedef struct cell_shape {
    const ashlar_material_box *boxes;
    uint32_t count;
} cell_shape;

static const cell_shape whole_cell = {NULL, 0};

ASHLARI_INLINE ashlar_status add_cells(const gatherer *gather, const ashlari_block *block,
                                       const ashlar_box *cells, cell_shape shape) {
    for (uint32_t i = 0; i < shape.count; i++)
        ASHLARI_TRY(add_parts(gather, block, cells, &shape.boxes[i]));
    if (shape.count) return ASHLAR_OK;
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
                                        const ashlari_block *block, cell_shape shape,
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

/* Adds blocks for the cells of `mask` that are in reach, and clears those. */
static ashlar_status add_mask(const gatherer *gather, const ashlari_block *block, cell_shape shape,
                              ashlari_mask *mask) {
    return gather->up == ASHLAR_UP_Z ? add_layers(gather, 1, block, shape, mask)
                                     : add_layers(gather, 2, block, shape, mask);
}

static bool holds_same_liquid(const void *user, ashlar_material_id material) {
    const likeness *to = user;
    const ashlari_material_table *materials = to->gather->materials;
    return ashlari_is_same_liquid(materials, to->material, ashlari_liquid_in(materials, material));
}

/* Moves from `cells` to `out_full` those that have `liquid` in the cell above. */
static void take_covered(const gatherer *gather, ashlari_view view, ashlar_material_id liquid,
                         ashlari_mask *cells, ashlari_mask *out_full) {
    const uint32_t keys = gather->profile->given.door_keys;
    ashlari_mask wet[2];
    for (int i = 0; i < 2; i++) {
        ashlari_view_select_with_keys(i ? gather->above : view, keys, holds_same_liquid,
                                      &(likeness){gather, liquid}, &wet[i]);
    }
    const uint32_t stride = gather->up == ASHLAR_UP_Z ? 16 : 1;
    for (uint32_t row = 0; row < 256; row++) {
        const uint16_t covered =
            row / stride % 16 == 15 ? wet[1].rows[row - 15 * stride] : wet[0].rows[row + stride];
        out_full->rows[row] = cells->rows[row] & covered;
        cells->rows[row] &= (uint16_t)~covered;
    }
}

static ashlar_status add_liquid(const gatherer *gather, ashlari_view view,
                                ashlar_material_id material, const cell_content *content,
                                ashlari_mask cells) {
    if (content->level == 16) return add_mask(gather, &content->liquid, whole_cell, &cells);
    ashlari_mask mask;
    take_covered(gather, view, ashlari_liquid_in(gather->materials, material), &cells, &mask);
    ASHLARI_TRY(add_mask(gather, &content->liquid, whole_cell, &mask));
    if (gather->profile->given.gait == ASHLAR_GAIT_DIVE) {
        const ashlari_block air = ashlari_block_of(gather->profile, gather->materials, ASHLAR_AIR);
        ashlar_material_box dry = ashlari_filling_box(gather->up, 16);
        dry.min[ashlari_vertical(gather->up)] = (uint8_t)content->level;
        mask = cells;
        ASHLARI_TRY(add_mask(gather, &air, (cell_shape){&dry, 1}, &mask));
    }
    const ashlar_material_box wet = ashlari_filling_box(gather->up, content->level);
    return add_mask(gather, &content->liquid, (cell_shape){&wet, 1}, &cells);
}

/* Adds all that `material` has in each of `cells`, and may clear those. */
static ashlar_status add_content(const gatherer *gather, ashlari_view view,
                                 ashlar_material_id material, ashlari_mask *cells) {
    const cell_content content = content_of(gather->profile, gather->materials, material);
    if (content.level) ASHLARI_TRY(add_liquid(gather, view, material, &content, *cells));
    if (content.own.roles == 0) return ASHLAR_OK;
    if (content.shape) {
        ashlari_mask mask = *cells;
        ASHLARI_TRY(add_mask(gather, &content.own,
                             (cell_shape){content.shape->boxes, content.shape->box_count}, &mask));
    }
    return content.is_cube ? add_mask(gather, &content.own, whole_cell, cells) : ASHLAR_OK;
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
            ASHLARI_TRY(add_content(gather, view, material, &mask));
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
                   ? add_cells(gather, &plain, &gather->part, whole_cell)
                   : ASHLAR_OK;
    }
    ashlari_mask mask;
    if (select_occupied(gather, ashlari_view_chunk(view), &mask))
        return add_mask(gather, &plain, whole_cell, &mask);
    ashlari_view_select_with_keys(view, gather->profile->given.door_keys, is_plain, gather, &mask);
    ASHLARI_TRY(add_mask(gather, &plain, whole_cell, &mask));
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
        return add_cells(gather, &unknown, &gather->part, whole_cell);
    }
    const ashlari_patch *patch = ashlari_view_patch(view);
    if (!patch) return add_view(gather, view);
    ASHLARI_EACH_OVERLAY (object, patch->list, ASHLARI_OBJECTS, &gather->part)
        ASHLARI_TRY(add_object(gather, patch, object));
    return add_view(gather, ashlari_view_cells_with_keys(view, gather->profile->given.door_keys));
}

static ashlar_status add_column(void *gather, ashlari_block block) {
    return deliver(gather, block);
}

/* From the halo if there is one, and else from the snapshot. Not inlined, so that only smooth
 * worlds need its stack. */
static ASHLARI_NOINLINE ashlar_status add_columns(gatherer *gather, const ashlar_halo *halo,
                                                  const ashlar_snapshot *snapshot,
                                                  const int32_t origin[3],
                                                  const ashlar_box *cells) {
    const ashlari_profile *profile = gather->profile;
    const ashlari_filter filter = {.materials = gather->materials, .layers = profile->layers};
    ashlari_terrain terrain;
    if (halo) {
        ashlari_terrain_open_halo(&terrain, halo, &filter, profile->given.door_keys);
    } else {
        ashlari_terrain_open(&terrain, snapshot, &filter, profile->given.door_keys);
    }
    const ashlari_column_source source = {&terrain,   profile, gather->materials,
                                          gather->up, origin,  halo ? halo->heap : NULL};
    return ashlari_columns_visit(&source, cells, add_column, gather);
}

ashlar_status ashlari_blocks_gather(const ashlar_halo *halo, const ashlari_profile *profile,
                                    ashlari_array *blocks) {
    gatherer gather = {.profile = profile,
                       .materials = halo->materials,
                       .up = halo->settings.up,
                       .blocks = blocks};
    const ashlar_box read = ashlari_profile_cells_in_reach(profile, gather.up);
    const ashlar_box offsets = ashlari_chunks_of(&read);
    const int up = ashlari_vertical(gather.up);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const ashlari_view view = ashlari_halo_view(halo, offset[0], offset[1], offset[2]);
        gather.above = ASHLARI_AIR_TILE;
        if (halo->materials->features & ASHLARI_HAS_LEVELS && 16 * offset[up] + 15 <= read.max[up])
            gather.above =
                ashlari_halo_view(halo, offset[0], offset[1] + (up == 1), offset[2] + (up == 2));
        ASHLARI_TRY(add_chunk(&gather, offset, &read, view));
    }
    return profile->column ? add_columns(&gather, halo, NULL, halo->chunk, &read) : ASHLAR_OK;
}

static ashlari_view view_of(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    return ashlari_is_chunk(chunk) ? ashlari_grid_view(&snapshot->grid, chunk)
                                   : ASHLARI_UNKNOWN_TILE;
}

static gatherer visiting(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                         ashlari_block_visitor *visitor, void *user) {
    return (gatherer){.profile = profile,
                      .materials = snapshot->materials,
                      .up = snapshot->settings.up,
                      .visitor = visitor,
                      .user = user};
}

void ashlari_blocks_visit_boxes(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                                const int32_t origin[3], const ashlar_box *cells,
                                ashlari_block_visitor *visitor, void *user) {
    gatherer gather = visiting(snapshot, profile, visitor, user);
    const ashlar_box offsets = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        int32_t chunk[3];
        for (int axis = 0; axis < 3; axis++) chunk[axis] = origin[axis] + offset[axis];
        const ashlari_view view = view_of(snapshot, chunk);
        chunk[ashlari_vertical(gather.up)]++;
        gather.above = snapshot->materials->features & ASHLARI_HAS_LEVELS ? view_of(snapshot, chunk)
                                                                          : ASHLARI_AIR_TILE;
        (void)add_chunk(&gather, offset, cells, view); /* Only a growing array can fail. */
    }
}

void ashlari_blocks_visit(const ashlar_snapshot *snapshot, const ashlari_profile *profile,
                          const int32_t origin[3], const ashlar_box *cells,
                          ashlari_block_visitor *visitor, void *user) {
    ashlari_blocks_visit_boxes(snapshot, profile, origin, cells, visitor, user);
    if (!profile->column) return;
    gatherer gather = visiting(snapshot, profile, visitor, user);
    (void)add_columns(&gather, NULL, snapshot, origin, cells);
}
