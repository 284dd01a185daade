#include "nav/build/pieces.h"

#include "base/error.h"
#include "nav/agent/actions.h"
#include "nav/build/floors.h"
#include "nav/build/heightfields.h"
#include "nav/build/ledges.h"
#include "nav/build/pack.h"
#include "nav/build/slopes.h"
#include "nav/build/steps.h"
#include "nav/build/volumes.h"

enum {
    /* Bytes of bitmaps up to which a tile is built whole. That covers ordinary terrain. */
    SMALL_TILE = 1 << 20,
    SMALL_PIECE = 1 << 16 /* The same, for a square of a tile that is cut up. */
};

typedef struct square {
    int16_t low[2];
    int16_t side;
} square;

typedef struct plan {
    ashlari_array blocks; /* Of the whole tile. */
    size_t count;
    square squares[ASHLAR_CHUNK_SIZE * ASHLAR_CHUNK_SIZE];
} plan;

static const square whole_tile = {{0, 0}, ASHLARI_TILE_UNITS};

/* Makes `area` the piece at hand, and sizes its maps for the builder's blocks. */
static ashlar_status survey(ashlari_tile_builder *build, square area) {
    build->own = (ashlari_built_piece){.piece.sides = {{area.low[0], area.low[0] + area.side},
                                                       {area.low[1], area.low[1] + area.side}},
                                       .first_region = (uint32_t)build->regions.count};
    build->floors.count = build->map_count = 0;
    for (int axis = 0; axis < 3; axis++)
        ashlari_partition_free(&build->partitions[axis], build->heap);
    return build->profile->walks ? ashlari_survey_floors(build) : ashlari_survey_volumes(build);
}

static uint64_t workspace_of(const ashlari_tile_builder *build) {
    return (uint64_t)build->map_count * build->map_words * sizeof(uint64_t);
}

/* The same, for those of the tile's blocks that are within reach of `area`. */
static ashlar_status survey_part(ashlari_tile_builder *build, const plan *cuts, square area) {
    const ashlari_extent *reach = &build->profile->reach;
    const ashlari_block *blocks = cuts->blocks.items;
    build->blocks.count = 0;
    for (size_t i = 0; i < cuts->blocks.count; i++) {
        bool is_near = true;
        for (int axis = 0; axis < 2; axis++) {
            const int32_t high =
                area.low[axis] + area.side + reach->high[axis] - ASHLARI_TILE_UNITS;
            is_near &= blocks[i].extent.high[axis] > area.low[axis] + reach->low[axis] &&
                       blocks[i].extent.low[axis] < high;
        }
        if (is_near) ASHLARI_TRY(ashlari_array_push(&build->blocks, &blocks[i]));
    }
    return survey(build, area);
}

/* Adds `area` to the plan, whole or in parts, whichever has the smaller bitmaps. Parts share the
 * blocks near their sides, so they do not help a large agent, or with a heap of objects. */
static ashlar_status divide(ashlari_tile_builder *build, plan *cuts, square area,
                            uint64_t *out_workspace) {
    ASHLARI_TRY(survey_part(build, cuts, area));
    const uint64_t whole = workspace_of(build);
    const size_t first = cuts->count;
    *out_workspace = whole;
    if (whole > SMALL_PIECE && area.side > ASHLARI_UNITS) {
        const int16_t half = (int16_t)(area.side / 2);
        *out_workspace = 0;
        for (int i = 0; i < 4 && *out_workspace < whole; i++) {
            const square quarter = {
                {(int16_t)(area.low[0] + (i & 1) * half), (int16_t)(area.low[1] + i / 2 * half)},
                half};
            uint64_t part;
            ASHLARI_TRY(divide(build, cuts, quarter, &part));
            *out_workspace += part;
        }
        if (*out_workspace < whole) return ASHLAR_OK;
    }
    *out_workspace = whole;
    cuts->count = first;
    cuts->squares[cuts->count++] = area;
    return ASHLAR_OK;
}

static ashlar_status find_walker_regions(ashlari_tile_builder *build) {
    ASHLARI_TRY(ashlari_find_floors(build));
    if (build->profile->slope_run) ashlari_remove_steep_treads(build);
    ASHLARI_TRY(ashlari_find_heightfields(build));
    if (build->regions.count == build->own.first_region) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_find_steps(build));
    return ashlari_has_off_mesh_links(build->profile) ? ashlari_find_ledges(build) : ASHLAR_OK;
}

static ashlar_status build_surveyed(ashlari_tile_builder *build) {
    if (build->map_count == 0) return ASHLAR_OK;
    ASHLARI_TRY(build->profile->walks ? find_walker_regions(build) : ashlari_find_volumes(build));
    return build->regions.count > build->own.first_region ? ashlari_pack_piece(build) : ASHLAR_OK;
}

static bool is_between_pieces(const ashlari_nav_link *link) {
    return link->target == ASHLARI_UNRESOLVED && !link->offset[0] && !link->offset[1] &&
           !link->offset[2];
}

/* Adds a link to each region that `given` meets. */
static ashlar_status resolve(ashlari_tile_builder *build, ashlari_pending_link given) {
    const ashlari_region *regions = build->regions.items;
    const ashlari_built_piece *pieces = build->pieces.items;
    const ashlari_extent end = ashlari_link_end(&given.link);
    for (const ashlari_built_piece *to = pieces; to < pieces + build->pieces.count; to++) {
        const int32_t (*sides)[2] = to->piece.sides;
        if (end.high[0] <= sides[0][0] || end.low[0] >= sides[0][1] || end.high[1] <= sides[1][0] ||
            end.low[1] >= sides[1][1])
            continue;
        for (uint32_t target = to->first_region; target < to->end_region; target++) {
            if (!ashlari_region_overlaps(&regions[target], &end)) continue;
            ashlari_pending_link found = given;
            found.link.target = target;
            ashlari_link_narrow(&found.link, &regions[target]);
            ASHLARI_TRY(ashlari_array_push(&build->links, &found));
        }
    }
    return ASHLAR_OK;
}

/* Replaces the links between pieces by resolved ones, which follow all others. */
static ashlar_status join_pieces(ashlari_tile_builder *build) {
    for (size_t i = 0, count = build->links.count; i < count; i++) {
        const ashlari_pending_link given = ((const ashlari_pending_link *)build->links.items)[i];
        if (is_between_pieces(&given.link)) ASHLARI_TRY(resolve(build, given));
    }
    ashlari_pending_link *links = build->links.items;
    size_t kept = 0;
    for (size_t i = 0; i < build->links.count; i++) {
        if (!is_between_pieces(&links[i].link)) links[kept++] = links[i];
    }
    build->links.count = kept;
    return ASHLAR_OK;
}

static ashlar_status build_by_plan(ashlari_tile_builder *build, plan *cuts) {
    uint64_t workspace;
    ASHLARI_TRY(divide(build, cuts, whole_tile, &workspace));
    if (workspace > ASHLAR_MAX_TILE_WORKSPACE) return ASHLAR_ERROR_LIMIT;
    for (size_t i = 0; i < cuts->count; i++) {
        ASHLARI_TRY(survey_part(build, cuts, cuts->squares[i]));
        ASHLARI_TRY(build_surveyed(build));
    }
    return join_pieces(build);
}

/* Whether any floors follow one another by steps, and together gain more than one. */
static bool may_have_flights(const ashlari_tile_builder *build) {
    const ashlari_floor_maps *floors = build->floors.items;
    const int32_t step = build->profile->step;
    for (size_t i = 1, foot = 0; i < build->floors.count; i++) {
        if (floors[i].height - floors[i - 1].height > step) foot = i;
        if (floors[i].height - floors[foot].height > step) return true;
    }
    return false;
}

ashlar_status ashlari_build_pieces(ashlari_tile_builder *build) {
    ASHLARI_TRY(survey(build, whole_tile));
    if (workspace_of(build) <= SMALL_TILE) return build_surveyed(build);
    /* Pieces overlap by the length of a flight, which is much of a small piece. */
    const ashlari_profile *profile = build->profile;
    const ashlari_profile narrow = ashlari_profile_without_flights(profile);
    if (!may_have_flights(build)) build->profile = &narrow;
    plan cuts = {.blocks = build->blocks};
    build->blocks = ashlari_array_make(build->heap, sizeof(ashlari_block));
    const ashlar_status status = build_by_plan(build, &cuts);
    build->profile = profile;
    ashlari_array_clear(&cuts.blocks);
    return status;
}
