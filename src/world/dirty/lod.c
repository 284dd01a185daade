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
    ashlari_lod_review *state;
    int64_t steps_left;
    ashlar_snapshot *root; /* With the LODs that have been chosen. NULL until one changes. */
    ashlari_marking marks;
} review;

enum { LARGEST_GRAIN = 15 };

/* Swaps that share a mesh join one group, which one call must start and one call publish. So under
 * a time budget, a swap waits while it would join a group of this many meshes. */
enum { MAX_GROUP = 256 };

/* What looking for meshes in a box counts as, in steps, and what marking a swap does. */
enum { STEPS_TO_LOOK = 2, STEPS_TO_SWAP = 4 };

/* With a time budget, a review takes three rounds: for the meshes within these many chunks of a
 * viewer, and then for all. */
static const int32_t round_radii[] = {4, 16};
enum { LAST_ROUND = sizeof round_radii / sizeof round_radii[0] };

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

/* Whether a swap of `meshes` must be marked. A mesh that is not wanted has no result, and is built
 * from a later root if it becomes wanted. */
static bool needs_swap(review *work, const ashlar_box *meshes) {
    const ashlar_box around = ashlari_box_grow(meshes, work->options->skirt_depth == 0);
    const ashlar_box chunks = ashlari_box_refine(&around, ashlari_span_shift(work->options));
    work->steps_left -= STEPS_TO_LOOK;
    if (!may_have_meshes(work, &chunks)) return false;
    return !ashlari_box_is_single(meshes) ||
           ashlari_wanted_kinds(work->world, chunks.min) >> ASHLARI_MESHES & 1 ||
           ashlari_kinds_wanted_among(work->world, &chunks) >> ASHLARI_MESHES & 1;
}

/* Lists the lowest chunks of the meshes that read the LOD of one, and returns their number. */
static uint32_t list_readers(const ashlar_world *world, const ashlar_box *mesh,
                             int32_t out_chunks[27][3]) {
    const int32_t width = 1 << ashlari_span_shift(&world->derive.mesh);
    const int reach = ashlari_lod_reach(&world->derive.mesh, world->root->materials);
    uint32_t count = 0;
    for (int32_t z = -1; z <= 1; z++) {
        for (int32_t y = -1; y <= 1; y++) {
            for (int32_t x = -1; x <= 1; x++) {
                if (x * x + y * y + z * z > reach) continue;
                out_chunks[count][0] = (mesh->min[0] + x) * width;
                out_chunks[count][1] = (mesh->min[1] + y) * width;
                out_chunks[count++][2] = (mesh->min[2] + z) * width;
            }
        }
    }
    return count;
}

static bool has_time_budget(const ashlar_world *world) {
    return world->stream && world->stream->options.max_seconds > 0;
}

static bool must_wait(const ashlar_world *world, const ashlar_box *mesh) {
    if (!has_time_budget(world)) return false;
    const uint32_t lane = ashlari_lane_of(&world->schedule, ASHLARI_MESHES);
    int32_t readers[27][3];
    for (uint32_t i = list_readers(world, mesh, readers); i-- > 0;) {
        const ashlari_task *task = ashlari_task_find(&world->schedule, lane, readers[i]);
        if (task && task->leader && task->leader->size >= MAX_GROUP) return true;
    }
    return false;
}

/* Each swap is a group of its own, so only those that share a mesh wait for each other. Marks that
 * outlast a failure only rebuild meshes as they are. */
static ashlar_status mark_swap(review *work, const ashlar_box *mesh) {
    ashlari_marking marks = work->marks;
    int32_t readers[27][3];
    const uint32_t count = list_readers(work->world, mesh, readers);
    for (uint32_t i = 0; i < count; i++) {
        const ashlar_box first = ashlari_box_at(readers[i]);
        ASHLARI_TRY(ashlari_mark_box(&marks, &first));
    }
    ashlari_schedule_commit(work->world);
    work->steps_left -= STEPS_TO_SWAP;
    return ASHLAR_OK;
}

static ashlar_status set_lod(review *work, const ashlar_box *chunks, int32_t lod) {
    if (!work->root) {
        work->root = ashlari_root_fork(work->world->root);
        if (!work->root) return ASHLAR_ERROR_MEMORY;
        work->marks = ashlari_marking_make(work->world, work->root, ASHLARI_MESHES, false);
        work->marks.for_lod = true;
    }
    const bool is_coarsest = lod == (int32_t)work->options->coarsest_level;
    return ashlari_tree_fill(&work->root->lods, work->world->heap, chunks,
                             is_coarsest ? ASHLARI_ABSENT : ashlari_tile((uint64_t)lod));
}

/* The LOD of the first of `chunks`. Returns false unless the tree has one entry for them all. */
static bool find_old_lod(const review *work, const ashlar_box *chunks, int32_t *out_lod) {
    const ashlari_tree *lods = work->root ? &work->root->lods : &work->world->root->lods;
    int32_t depth;
    *out_lod = ashlari_lod_of(work->options, ashlari_tree_find(lods, chunks->min, &depth));
    if (depth >= 0) {
        const ashlar_box extent = ashlari_slot_extent(lods, true, chunks->min, depth);
        return ashlari_box_covers(&extent, chunks);
    }
    const ashlar_box window = ashlari_tree_window(lods);
    return !ashlari_boxes_overlap(&window, chunks);
}

static void note_found(void *found, size_t item) {
    (void)item;
    *(bool *)found = true;
}

static bool is_in_round(const review *work, const ashlar_box *chunks) {
    if (work->state->round == LAST_ROUND) return true;
    const ashlar_box near = ashlari_box_grow(chunks, round_radii[work->state->round]);
    bool found = false;
    ashlari_box_index_visit(&work->world->interests.by_viewers, &near, note_found, &found);
    return found;
}

static void push(ashlari_lod_review *state, const ashlar_box *meshes) {
    ASHLARI_ASSERT(state->count < sizeof state->boxes / sizeof state->boxes[0]);
    state->boxes[state->count++] = *meshes;
}

static ashlar_status split(const review *work, const ashlar_box *meshes) {
    ashlar_box halves[2];
    ashlari_box_halve(meshes, halves);
    push(work->state, &halves[1]);
    push(work->state, &halves[0]);
    return ASHLAR_OK;
}

/* Boxes are split only where a LOD ends, so the cost is that of those surfaces. */
static ashlar_status review_meshes(review *work, const ashlar_box *meshes) {
    const ashlar_box chunks = ashlari_box_refine(meshes, ashlari_span_shift(work->options));
    const bool is_single = ashlari_box_is_single(meshes);
    if (!is_in_round(work, &chunks)) return ASHLAR_OK;
    int32_t old_lod;
    if (!find_old_lod(work, &chunks, &old_lod) && !is_single) return split(work, meshes);
    const int32_t chosen = choose(work, meshes, old_lod, false);
    if (!is_single && chosen != choose(work, meshes, old_lod, true)) return split(work, meshes);
    if (chosen == old_lod) return ASHLAR_OK;
    if (!needs_swap(work, meshes)) return set_lod(work, &chunks, chosen);
    if (!is_single) return split(work, meshes);
    if (must_wait(work->world, meshes)) {
        push(work->state, meshes);
        work->state->is_waiting = true;
        return ASHLAR_OK;
    }
    ASHLARI_TRY(set_lod(work, &chunks, chosen));
    return mark_swap(work, meshes);
}

static void begin_round(const ashlar_world *world, ashlari_lod_review *state, uint32_t round) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box meshes = ashlari_spans_beginning_in(&world->derive.mesh, &all);
    state->round = round;
    push(state, &meshes);
}

static ashlar_status review_boxes(review *work) {
    ashlari_lod_review *state = work->state;
    ASHLARI_TRY(index_viewers(work));
    state->is_waiting = false;
    while (state->count > 0 && !state->is_waiting && work->steps_left-- > 0) {
        const ashlar_box meshes = state->boxes[--state->count];
        ASHLARI_TRY(review_meshes(work, &meshes));
        if (state->count == 0 && state->round < LAST_ROUND)
            begin_round(work->world, state, state->round + 1);
    }
    return work->root ? ashlari_tree_trim(&work->root->lods, work->world->heap) : ASHLAR_OK;
}

static ashlar_status review_and_publish(ashlar_world *world, ashlari_lod_review *state,
                                        int64_t steps) {
    review work = {
        .world = world, .options = &world->derive.mesh, .state = state, .steps_left = steps};
    const ashlar_status status = review_boxes(&work);
    ashlari_box_index_clear(&work.viewers);
    if (status != ASHLAR_OK) {
        ashlari_schedule_roll_back(&world->schedule);
        ashlari_release(work.root);
    } else if (work.root) {
        work.root->version = ashlari_world_next_version(world);
        ashlari_world_publish(world, work.root);
    }
    return status;
}

static bool has_lods(const ashlar_world *world) {
    return ashlari_has_lods(&world->derive.mesh) && world->derive.artifacts & ASHLAR_ARTIFACT_MESH;
}

ashlar_status ashlari_lod_update(ashlar_world *world) {
    if (!has_lods(world)) return ASHLAR_OK;
    ashlari_lod_review state = {0};
    begin_round(world, &state, LAST_ROUND);
    return review_and_publish(world, &state, INT64_MAX);
}

bool ashlari_lod_can_review(const ashlar_world *world) {
    const ashlari_lod_review *state = &world->stream->lod_review;
    if (state->count == 0) return world->interests.lods_are_stale && has_lods(world);
    return !state->is_waiting || !must_wait(world, &state->boxes[state->count - 1]);
}

/* A review that is under way follows the viewers as they move, and is not begun again until it has
 * ended. Otherwise it might never reach the LODs that they have left behind. */
ashlar_status ashlari_lod_review_some(ashlar_world *world, uint32_t steps) {
    ashlari_lod_review *state = &world->stream->lod_review;
    if (state->count == 0) {
        world->interests.lods_are_stale = false;
        begin_round(world, state, has_time_budget(world) ? 0 : LAST_ROUND);
    }
    const ashlar_status status = review_and_publish(world, state, steps);
    if (status != ASHLAR_OK) {
        state->count = 0;
        world->interests.lods_are_stale = true;
    }
    return status;
}
