/* Lists the boxes of any region of a snapshot.
 *
 * A mixed chunk is merged as for its collider. A box of chunks that is all solid or all unknown is
 * a block, and waits in a short queue for neighbours to merge with. The tree is walked in order, so
 * the parts of a large block merge into rows, then slices, then the whole. */
#include "collide/collider/collider.h"
#include "collide/collider/merge.h"

/* While a large block merges, a row, a slice and a stack are pending at each depth of the tree. */
enum { MAX_PENDING_BLOCKS = 3 * (ASHLARI_MAX_TREE_DEPTH + 1) + 6 };

/* Cells that are all solid cubes, or all unknown. */
typedef struct block {
    ashlar_box cells;
    ashlar_material_id kind; /* Only blocks of one kind merge. */
} block;

typedef struct lister {
    const ashlari_grid *grid;
    ashlari_collider_filter filter;
    ashlar_box region;
    ashlar_box cells; /* Those being listed: the region, or the layer below it. */
    ashlari_collider_list list;
    size_t pending_count;
    block pending[MAX_PENDING_BLOCKS]; /* The oldest first. */
} lister;

/* The cells against one face of a block. */
typedef struct block_side {
    const ashlari_collider_filter *filter;
    ashlar_box cells;
    int face;
    bool of_unknown;
} block_side;

/* Returns an error, which ends the walk, at the first chunk that leaves part of the face
 * uncovered. */
static ashlar_status check_cover(void *user, const ashlar_box *chunks, ashlari_view view) {
    const block_side *side = user;
    if (view == ASHLARI_UNKNOWN_TILE && side->of_unknown) return ASHLAR_OK;
    /* If several chunks share the view, they are alike, so the first stands for all. */
    const ashlar_box cells = ashlari_box_in_chunk(&side->cells, chunks->min);
    const int axis = side->face / 2;
    ashlar_box layer = ashlari_box_refine(&cells, 4);
    layer.min[axis] = layer.max[axis] = side->face & 1 ? layer.min[axis] : layer.max[axis];
    ashlari_collider_solids solids;
    ashlari_collider_solids_init(&solids, view);
    const bool covered = ashlari_collider_all_cubes(side->filter, view) ||
                         ashlari_collider_solids_fill(&solids, side->filter, &layer, axis);
    return covered ? ASHLAR_OK : ASHLAR_ERROR_STATE;
}

static bool is_buried(const lister *listing, const block *solid, int face) {
    block_side side = {&listing->filter, ashlari_collider_face_layer(&solid->cells, face), face,
                       solid->kind == ASHLAR_UNKNOWN};
    /* Past the range of cells there is nothing, as in a halo. */
    if (!ashlari_is_cell_box(&side.cells)) return false;
    const ashlar_box chunks = ashlari_chunks_of(&side.cells);
    return ashlari_grid_visit(listing->grid, &chunks, check_cover, &side) == ASHLAR_OK;
}

static void list_block(lister *listing, const block *solid) {
    ashlar_collider_box *box = ashlari_collider_list_add(&listing->list);
    if (!box) return;
    *box =
        (ashlar_collider_box){.material = ashlari_grid_material(listing->grid, solid->cells.min)};
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = (float)(solid->cells.min[axis] - listing->region.min[axis]);
        box->max[axis] = (float)(solid->cells.max[axis] - listing->region.min[axis] + 1);
    }
    if (solid->kind == ASHLAR_UNKNOWN && listing->filter.overhang) {
        /* It may hold tall boxes. Nothing is known to cover it up there. */
        const int up = ashlari_vertical(listing->filter.up);
        box->min[up] = box->min[up] < 0 ? 0 : box->min[up];
        box->max[up] += (float)listing->filter.overhang / 16;
        return;
    }
    for (int face = 0; face < 6; face++)
        box->buried_faces |= (uint8_t)(is_buried(listing, solid, face) << face);
}

/* Whether two blocks share a whole face, so that their union is a box. */
static bool can_merge(const block *a, const block *b) {
    int equal = 0;
    int abutting = 0;
    for (int axis = 0; axis < 3; axis++) {
        equal +=
            a->cells.min[axis] == b->cells.min[axis] && a->cells.max[axis] == b->cells.max[axis];
        abutting += a->cells.max[axis] + 1 == b->cells.min[axis] ||
                    b->cells.max[axis] + 1 == a->cells.min[axis];
    }
    return a->kind == b->kind && equal == 2 && abutting == 1;
}

static block take_pending(lister *listing, size_t index) {
    ASHLARI_ASSERT(index < listing->pending_count);
    const block taken = listing->pending[index];
    listing->pending_count--;
    memmove(&listing->pending[index], &listing->pending[index + 1],
            (listing->pending_count - index) * sizeof taken);
    return taken;
}

static void add_block(lister *listing, block added) {
    for (size_t i = listing->pending_count; i-- > 0;) {
        if (!can_merge(&listing->pending[i], &added)) continue;
        const block joined = take_pending(listing, i);
        added.cells = ashlari_box_union(&added.cells, &joined.cells);
        i = listing->pending_count;
    }
    if (listing->pending_count == MAX_PENDING_BLOCKS) {
        const block oldest = take_pending(listing, 0);
        list_block(listing, &oldest);
    }
    ASHLARI_ASSERT(listing->pending_count < MAX_PENDING_BLOCKS);
    listing->pending[listing->pending_count++] = added;
}

static void list_chunk(lister *listing, const int32_t chunk[3], ashlari_view view) {
    ashlari_collider_neighborhood neighborhood;
    neighborhood.filter = listing->filter;
    ashlari_collider_solids_init(&neighborhood.own, view);
    for (int face = 0; face < 6; face++) {
        int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
        at[face / 2] += face & 1 ? 1 : -1;
        ashlari_collider_solids_init(&neighborhood.neighbors[face],
                                     ashlari_is_chunk(at) ? ashlari_grid_view(listing->grid, at)
                                                          : ASHLARI_AIR_TILE);
    }
    ashlari_collider_neighborhood_stack(&neighborhood);
    int32_t corner[3];
    for (int axis = 0; axis < 3; axis++)
        corner[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE - listing->region.min[axis];
    const ashlar_box cells = ashlari_box_in_chunk(&listing->cells, chunk);
    if (ashlari_box_covers(&listing->region, &listing->cells)) {
        ashlari_collider_merge(&neighborhood, &cells, corner, &listing->list);
    } else {
        ashlari_collider_merge_overhangs(&neighborhood, &cells, corner, &listing->list);
    }
}

static ashlar_status list_chunks(void *user, const ashlar_box *chunks, ashlari_view view) {
    lister *listing = user;
    const ashlari_collider_filter *filter = &listing->filter;
    const bool unknown = view == ASHLARI_UNKNOWN_TILE;
    const bool may_merge =
        filter->keep_materials ? ashlari_view_is_uniform(view) : !ashlari_view_patch(view);
    if (unknown || (may_merge && ashlari_collider_all_cubes(filter, view))) {
        const ashlar_box cells = ashlari_cells_of(chunks);
        block added = {ashlari_box_intersection(&cells, &listing->region), ASHLAR_AIR};
        if (unknown || filter->keep_materials) added.kind = ashlari_view_material(view, 0);
        add_block(listing, added);
    } else if (ashlari_collider_any_solid(filter, view)) {
        ASHLARI_EACH_IN_BOX (chunk, chunks) list_chunk(listing, chunk, view);
    }
    return ASHLAR_OK;
}

static bool is_tall(const void *user, ashlar_material_id material) {
    const ashlari_collider_filter *filter = user;
    return ashlari_traits_of(filter->materials, material)->layers & ASHLARI_LAYER_TALL;
}

static ashlar_status list_overhangs(void *user, const ashlar_box *chunks, ashlari_view view) {
    lister *listing = user;
    if (view == ASHLARI_UNKNOWN_TILE) {
        const ashlar_box cells = ashlari_cells_of(chunks);
        add_block(listing,
                  (block){ashlari_box_intersection(&cells, &listing->cells), ASHLAR_UNKNOWN});
    } else if (ashlari_view_any(view, is_tall, &listing->filter)) {
        ASHLARI_EACH_IN_BOX (chunk, chunks) list_chunk(listing, chunk, view);
    }
    return ASHLAR_OK;
}

static void list_cells(lister *listing, ashlar_box cells, ashlari_visitor *visitor) {
    if (!ashlari_is_cell_box(&cells)) return;
    listing->cells = cells;
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    (void)ashlari_grid_visit(listing->grid, &chunks, visitor, listing);
}

static bool is_region(const ashlar_box *cells) {
    if (!ashlari_is_cell_box(cells)) return false;
    for (int axis = 0; axis < 3; axis++) {
        if (cells->max[axis] - cells->min[axis] >= ASHLAR_MAX_COLLIDER_REGION) return false;
    }
    return true;
}

ashlar_status ashlar_snapshot_list_boxes(const ashlar_snapshot *snapshot, const ashlar_box *cells,
                                         const ashlar_collider_options *options,
                                         ashlar_collider_box *out_boxes, size_t capacity,
                                         size_t *out_count) {
    if (out_count) *out_count = 0;
    ashlar_collider_options chosen;
    if (!snapshot || !is_region(cells) || ashlari_collider_read_options(options, &chosen) != NULL ||
        (!out_boxes && capacity > 0) || !out_count)
        return ASHLAR_ERROR_ARGUMENT;

    lister listing = {
        .grid = &snapshot->grid,
        .filter = ashlari_collider_filter_for(snapshot->materials, &snapshot->settings, &chosen),
        .region = *cells,
        .list = {out_boxes, capacity, 0}};
    list_cells(&listing, *cells, list_chunks);
    if (listing.filter.overhang) {
        const int bottom = 2 * ashlari_vertical(listing.filter.up);
        list_cells(&listing, ashlari_collider_face_layer(cells, bottom), list_overhangs);
    }
    for (size_t i = 0; i < listing.pending_count; i++) list_block(&listing, &listing.pending[i]);
    *out_count = listing.list.count;
    return listing.list.count <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}
