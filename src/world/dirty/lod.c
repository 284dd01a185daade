#include "world/dirty/lod.h"

#include "base/error.h"
#include "base/exact.h"
#include "mesh/lod/lod.h"
#include "world/dirty/marking.h"
#include "world/jobs/schedule.h"
#include "world/state/tolerances.h"
#include "world/state/world.h"

static bool is_length(double value) {
    return ashlari_magnitude(value) <= ashlari_magnitude(ASHLARI_MAX_LENGTH) && value >= 0;
}

ashlar_status ashlari_lod_read_ranges(const ashlar_world *world, const ashlar_viewer *viewer,
                                      ashlari_lod_ranges *out_lod) {
    if (!is_length(viewer->detail_distance) || !is_length(viewer->pixel_error) ||
        !is_length(viewer->focal_length) || (viewer->pixel_error > 0) != (viewer->focal_length > 0))
        return ASHLAR_ERROR_ARGUMENT;
    const double chunk = world->root->settings.cell_size * ASHLAR_CHUNK_SIZE;
    /* A viewer that wavers about a chunk's corner moves by less than two. */
    const double margin = ashlari_fmax(viewer->margin / chunk, 2);
    double furthest = ASHLAR_MAX_VIEWER_RADIUS / (double)ASHLAR_CHUNK_SIZE;
    if (world->stream && viewer->mesh_radius > 0) {
        /* No mesh that it keeps, nor a neighbour of one, is further. */
        const double beyond = 2 * (margin + 2.0 * world->derive.mesh.span / ASHLAR_CHUNK_SIZE);
        furthest = ashlari_fmin(furthest, viewer->mesh_radius / chunk + beyond);
    }
    const double cell_fits =
        viewer->focal_length / ashlari_fmax(viewer->pixel_error, ASHLARI_MIN_PIXEL_ERROR);
    for (int n = 0; n < ASHLAR_MAX_LEVEL; n++) {
        const double by_distance = viewer->detail_distance / chunk * (1 << n);
        const double by_error = cell_fits / ASHLAR_CHUNK_SIZE * ((2 << n) - 1);
        out_lod->distances[n] = ashlari_fmin(ashlari_fmax(by_distance, by_error), furthest);
    }
    out_lod->margin = out_lod->distances[0] > 0 ? margin : 0;
    return ASHLAR_OK;
}

typedef struct review {
    ashlar_world *world;
    const ashlar_mesh_options *options;
    ashlari_box_index viewers; /* By the chunks whose LOD they may lower. */
    ashlari_tree lods;
    ashlari_marking marks;
} review;

enum { LARGEST_GRAIN = 15 };

/* Far LODs end on the borders of larger blocks, the tree's own, so that their ends cost no more
 * than near ones. This is such a block's width in chunks, less one. */
static int32_t grain_for(double distance) {
    return distance >= 48 ? LARGEST_GRAIN : distance >= 12 ? 3 : 0;
}

/* Whether the nearest of some meshes, or the furthest, lies at least so far from a chunk. */
static bool is_beyond(const review *work, const int32_t from[3], const ashlar_box *meshes,
                      bool furthest, double begins, double margin) {
    const int32_t width = 1 << ashlari_span_shift(work->options);
    const int32_t grain = grain_for(begins) | (width - 1);
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t low = (furthest ? meshes->max : meshes->min)[axis] * width & ~grain;
        const int32_t high = (furthest ? meshes->min : meshes->max)[axis] * width | grain;
        const double distance =
            ashlari_max(ashlari_max(low - from[axis], from[axis] - high) - 1, 0);
        square += distance * distance;
    }
    return square >= (begins + margin) * (begins + margin);
}

static ashlar_status index_viewers(review *work) {
    const ashlari_array *interests = &work->world->interests.items;
    const ashlari_interest *items = interests->items;
    work->viewers = ashlari_box_index_make(work->world->heap);
    ASHLARI_TRY(ashlari_box_index_reserve(&work->viewers, interests->count));
    for (size_t i = 0; i < interests->count; i++) {
        const ashlari_lod_ranges *lod = &items[i].lod;
        if (lod->margin == 0) continue;
        /* is_beyond() takes a grain and one chunk off each distance. */
        const double reach = lod->distances[ASHLAR_MAX_LEVEL - 1] + lod->margin;
        const ashlar_box own = ashlari_box_at(items[i].chunk);
        const ashlar_box near = ashlari_box_grow(&own, (int32_t)reach + LARGEST_GRAIN + 2);
        ashlari_box_index_add(&work->viewers, &near, i);
    }
    ashlari_box_index_finish(&work->viewers);
    return ASHLAR_OK;
}

typedef struct choice {
    const review *work;
    const ashlar_box *meshes;
    int32_t old_lod;
    bool coarsest;
    int32_t chosen;
} choice;

static void ask_viewer(void *user, size_t item) {
    choice *made = user;
    const ashlari_interest *viewer =
        (const ashlari_interest *)made->work->world->interests.items.items + item;
    int32_t enough = 0;
    while (enough < made->chosen && is_beyond(made->work, viewer->chunk, made->meshes,
                                              made->coarsest, viewer->lod.distances[enough],
                                              enough >= made->old_lod ? viewer->lod.margin : 0))
        enough++;
    made->chosen = enough;
}

/* The finest LOD that any of `meshes` gets, or the coarsest, given that all have `old_lod`. */
static int32_t choose(const review *work, const ashlar_box *meshes, int32_t old_lod,
                      bool coarsest) {
    choice made = {work, meshes, old_lod, coarsest, (int32_t)work->options->coarsest_level};
    const ashlar_box chunks = ashlari_box_refine(meshes, ashlari_span_shift(work->options));
    ashlari_box_index_visit(&work->viewers, &chunks, ask_viewer, &made);
    return ashlari_max(made.chosen, (int32_t)work->options->level);
}

/* Boxes are split only where a LOD ends, so the cost is that of those surfaces. */
static ashlar_status review_meshes(review *work, const ashlar_box *meshes, int32_t old_lod) {
    const int32_t chosen = choose(work, meshes, old_lod, false);
    if (!ashlari_box_is_single(meshes) && chosen != choose(work, meshes, old_lod, true)) {
        ashlar_box halves[2];
        ashlari_box_halve(meshes, halves);
        ASHLARI_TRY(review_meshes(work, &halves[0], old_lod));
        return review_meshes(work, &halves[1], old_lod);
    }
    if (chosen == old_lod) return ASHLAR_OK;
    const ashlar_box chunks = ashlari_box_refine(meshes, ashlari_span_shift(work->options));
    const bool is_coarsest = chosen == (int32_t)work->options->coarsest_level;
    return ashlari_tree_fill(&work->lods, work->world->heap, &chunks,
                             is_coarsest ? ASHLARI_ABSENT : ashlari_tile((uint64_t)chosen));
}

static ashlar_status review_region(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    review *work = user;
    const ashlar_box meshes = ashlari_spans_beginning_in(work->options, chunks);
    if (ashlari_box_is_empty(&meshes)) return ASHLAR_OK;
    return review_meshes(work, &meshes, ashlari_lod_of(work->options, entry));
}

/* Ends a walk at the first entry that is known. */
static ashlar_status stop_at_entry(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)user;
    (void)chunks;
    return slot != ASHLARI_ABSENT && slot != ASHLARI_UNKNOWN_TILE ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

static bool is_open(const void *materials, ashlar_material_id material) {
    return material == ASHLAR_UNKNOWN || !ashlari_traits_of(materials, material)->opaque_cube;
}

/* Ends a walk at the first chunk that is not all opaque cubes. */
static ashlar_status stop_at_opening(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    const review *work = user;
    return ashlari_view_any(view, is_open, work->world->root->materials) ? ASHLAR_ERROR_LIMIT
                                                                         : ASHLAR_OK;
}

/* Empty space has no meshes to swap, and nor has deep rock, or a background away from content. */
static bool may_have_meshes(review *work, const ashlar_box *chunks) {
    const ashlar_snapshot *root = work->world->root;
    const ashlar_box all = ashlari_all_chunks();
    ashlar_box near = ashlari_box_grow(chunks, 1);
    near = ashlari_box_intersection(&near, &all);
    return (ashlari_tree_visit(&root->grid.tree, &near, stop_at_entry, NULL) != ASHLAR_OK &&
            ashlari_grid_visit(&root->grid, &near, stop_at_opening, work) != ASHLAR_OK) ||
           ashlari_tree_visit(&root->derived[ASHLARI_MESHES].results, &near, stop_at_entry, NULL) !=
               ASHLAR_OK;
}

/* Each swap is a group of its own, so only those that share a mesh wait for each other. */
static ashlar_status mark_swaps(review *work, const ashlar_box *meshes) {
    const int32_t shift = ashlari_span_shift(work->options);
    const ashlar_box around = ashlari_box_grow(meshes, work->options->skirt_depth == 0);
    const ashlar_box chunks = ashlari_box_refine(&around, shift);
    if (!may_have_meshes(work, &chunks)) return ASHLAR_OK;
    if (!ashlari_box_is_single(meshes)) {
        ashlar_box halves[2];
        ashlari_box_halve(meshes, halves);
        ASHLARI_TRY(mark_swaps(work, &halves[0]));
        return mark_swaps(work, &halves[1]);
    }
    ashlari_marking marks = work->marks;
    ASHLARI_EACH_IN_BOX (at, &around) {
        int apart = 0;
        for (int axis = 0; axis < 3; axis++) apart += at[axis] != meshes->min[axis];
        if (apart > ashlari_lod_reach(work->options)) continue;
        const int32_t width = 1 << shift;
        const ashlar_box first =
            ashlari_box_at((const int32_t[3]){at[0] * width, at[1] * width, at[2] * width});
        ASHLARI_TRY(ashlari_mark_box(&marks, &first));
    }
    ashlari_schedule_commit(work->world);
    return ASHLAR_OK;
}

static ashlar_status mark_region(void *user, const ashlar_box *chunks, ashlari_slot before,
                                 ashlari_slot after) {
    (void)before;
    (void)after;
    review *work = user;
    const ashlar_box meshes = ashlari_spans_beginning_in(work->options, chunks);
    return ashlari_box_is_empty(&meshes) ? ASHLAR_OK : mark_swaps(work, &meshes);
}

/* Marks that outlast a failure only rebuild meshes as they are. */
static ashlar_status publish(review *work) {
    ashlar_world *world = work->world;
    ASHLARI_TRY(ashlari_tree_trim(&work->lods, world->heap));
    ashlar_snapshot *root = ashlari_root_fork(world->root);
    if (!root) return ASHLAR_ERROR_MEMORY;
    ashlari_tree_clear(&root->lods);
    root->lods = ashlari_tree_copy(&work->lods);
    work->marks = ashlari_marking_make(world, root, ASHLARI_MESHES, false);
    work->marks.for_lod = true;
    const ashlar_status status =
        ashlari_tree_diff(&world->root->lods, &root->lods, mark_region, work);
    if (status != ASHLAR_OK) {
        ashlari_schedule_roll_back(&world->schedule);
        ashlari_release(root);
        return status;
    }
    root->version = ashlari_world_next_version(world);
    ashlari_world_publish(world, root);
    return ASHLAR_OK;
}

ashlar_status ashlari_lod_update(ashlar_world *world) {
    if (!ashlari_has_lods(&world->derive.mesh) || !(world->derive.artifacts & ASHLAR_ARTIFACT_MESH))
        return ASHLAR_OK;
    const ashlari_tree *old = &world->root->lods;
    review work = {.world = world, .options = &world->derive.mesh, .lods = ashlari_tree_copy(old)};
    const ashlar_box all = ashlari_all_chunks();
    ashlar_status status = index_viewers(&work);
    if (status == ASHLAR_OK) status = ashlari_tree_visit(old, &all, review_region, &work);
    ashlari_box_index_clear(&work.viewers);
    if (status == ASHLAR_OK && work.lods.top != old->top) status = publish(&work);
    ashlari_tree_clear(&work.lods);
    return status;
}
