#include "grid/sky/profile.h"

#include "grid/sky/fall.h"

/* Each step closes a column at least. */
enum { MAX_STEPS = 256 };

static ashlari_sky_profile profile_in(const ashlari_profile_leaf *leaf) {
    return (ashlari_sky_profile){leaf->steps, leaf->count, leaf->gap};
}

/* Keeps to the stacks of `extent`. */
static void narrow(const ashlar_snapshot *root, ashlar_box *stacks, const ashlar_box *extent) {
    const ashlar_box others = ashlari_stacks_of(root, extent);
    *stacks = ashlari_box_intersection(stacks, &others);
}

ashlari_sky_profile ashlari_sky_profile_of(const ashlar_snapshot *root, const int32_t chunk[3],
                                           ashlari_sky_step *room, ashlar_box *stacks) {
    const ashlari_tree *tree = &root->sky.profiles;
    int32_t stack[3] = {chunk[0], chunk[1], chunk[2]};
    stack[ashlari_up_axis(root)] = 0;
    int32_t depth;
    const ashlari_profile_leaf *leaf = ashlari_branch_of(ashlari_tree_find(tree, stack, &depth));
    if (stacks) {
        const ashlar_box extent = ashlari_slot_extent(tree, tree->top != NULL, stack, depth);
        narrow(root, stacks, &extent);
    }
    if (leaf) return profile_in(leaf);

    ashlari_sky_profile profile = {room, 0, ASHLARI_NO_HEIGHT};
    const ashlari_columns all = ashlari_all_columns();
    ashlari_fall fall = ashlari_fall_begin(root, stack, ashlari_sky_top(root), &all);
    for (ashlari_fall_run run; ashlari_fall_next(&fall, &run);) {
        if (stacks) narrow(root, stacks, &run.extent);
        if (run.is_gap) profile.gap = ashlari_max(profile.gap, run.high);
        if (ashlari_columns_are_all(&run.open)) continue;
        ASHLARI_ASSERT(ashlari_columns_are_none(&run.open));
        *room = (ashlari_sky_step){.high = run.high};
        profile.count = 1;
    }
    return profile;
}

bool ashlari_sky_profiles_equal(const ashlari_sky_profile *a, const ashlari_sky_profile *b) {
    return a->gap == b->gap && a->count == b->count &&
           (a->count == 0 || memcmp(a->steps, b->steps, a->count * sizeof *a->steps) == 0);
}

static ashlar_status store(ashlar_snapshot *root, const int32_t chunk[3],
                           const ashlari_sky_profile *profile) {
    const size_t bytes = profile->count * sizeof(ashlari_sky_step);
    ashlari_profile_leaf *leaf =
        ashlari_object_create(root->object.heap, sizeof *leaf + bytes, NULL);
    if (!leaf) return ASHLAR_ERROR_MEMORY;
    leaf->branch.solid = 0;
    leaf->count = profile->count;
    leaf->gap = profile->gap;
    memcpy(leaf->steps, profile->steps, bytes);
    int32_t stack[3] = {chunk[0], chunk[1], chunk[2]};
    stack[ashlari_up_axis(root)] = 0;
    const ashlar_status status =
        ashlari_tree_set(&root->sky.profiles, root->object.heap, stack, ashlari_slot_of(leaf));
    ashlari_release(leaf);
    return status;
}

/* A profile that is being rewritten from the top down. */
typedef struct rewrite {
    ashlari_sky_profile old;
    ashlari_sky_profile profile;
    ashlari_sky_step steps[MAX_STEPS];
} rewrite;

static void keep_steps(rewrite *job, uint32_t first, uint32_t end) {
    ASHLARI_ASSERT(job->profile.count + end - first <= MAX_STEPS);
    for (uint32_t i = first; i < end; i++) job->steps[job->profile.count++] = job->old.steps[i];
}

static void add_run(rewrite *job, const ashlari_fall_run *run) {
    ashlari_sky_profile *profile = &job->profile;
    if (run->is_gap) profile->gap = ashlari_max(profile->gap, run->high);
    const bool is_new =
        profile->count > 0
            ? !ashlari_columns_equal(&run->open, &job->steps[profile->count - 1].open)
            : !ashlari_columns_are_all(&run->open);
    ASHLARI_ASSERT(!is_new || profile->count < MAX_STEPS);
    if (is_new) job->steps[profile->count++] = (ashlari_sky_step){run->high, 0, run->open};
}

/* Takes the rest from the old profile if that agrees at `height`, where nothing has changed. If the
 * old gap has been filled, the next one has to be found first. */
static bool rejoin(rewrite *job, const ashlari_fall_run *run, int32_t height) {
    const ashlari_columns was_open = ashlari_sky_profile_at(&job->old, height);
    if (!ashlari_columns_equal(&was_open, &run->open)) return false;
    if (job->profile.gap == ASHLARI_NO_HEIGHT) {
        if (job->old.gap > height) return false;
        job->profile.gap = job->old.gap;
    }
    keep_steps(job, ashlari_sky_steps_down_to(&job->old, height), job->old.count);
    return true;
}

ashlar_status ashlari_sky_profile_update(ashlar_snapshot *root, const int32_t chunk[3], int32_t low,
                                         int32_t high) {
    const int32_t top = ashlari_sky_top(root);
    const ashlari_profile_leaf *leaf = ashlari_stack_get(root, &root->sky.profiles, chunk);
    rewrite job;
    job.profile = (ashlari_sky_profile){job.steps, 0, ASHLARI_NO_HEIGHT};
    job.old = leaf ? profile_in(leaf) : job.profile;
    if (!leaf) {
        low = -ASHLAR_CHUNK_LIMIT;
        high = top;
    }
    if (leaf && (low > top || high < ashlari_sky_profile_floor(&job.old))) return ASHLAR_OK;
    /* It begins one chunk higher, whose bottom cells may help to close the first border. */
    const int32_t unchanged = ashlari_min(high, top) + 1;
    const ashlari_columns open = ashlari_sky_profile_at(&job.old, unchanged);
    keep_steps(&job, 0, ashlari_sky_steps_down_to(&job.old, unchanged));
    if (job.old.gap >= unchanged) job.profile.gap = job.old.gap;
    ashlari_fall fall = ashlari_fall_begin(root, chunk, ashlari_min(unchanged, top), &open);
    for (ashlari_fall_run run; ashlari_fall_next(&fall, &run);) {
        add_run(&job, &run);
        if (run.low < low && rejoin(&job, &run, ashlari_min(run.high, low - 1))) break;
    }
    return leaf && ashlari_sky_profiles_equal(&job.old, &job.profile)
               ? ASHLAR_OK
               : store(root, chunk, &job.profile);
}
