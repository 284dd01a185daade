#include "grid/sky/diff.h"

#include "base/error.h"
#include "grid/sky/update.h"

/* Each turn takes the stacks that are like the one in the corner, or a strip as wide as those. */
ashlar_status ashlari_sky_visit_stacks(const ashlar_snapshot *before, const ashlar_snapshot *after,
                                       const ashlar_box *stacks, ashlari_profile_visitor *visitor,
                                       void *user) {
    const int across = 3 - ashlari_up_axis(after);
    for (ashlar_box rest = *stacks; !ashlari_box_is_empty(&rest);) {
        ashlar_box alike = rest;
        ashlari_sky_step room[2];
        const ashlari_sky_profile profiles[2] = {
            ashlari_sky_profile_of(before, rest.min, &room[0], &alike),
            ashlari_sky_profile_of(after, rest.min, &room[1], &alike)};
        ASHLARI_TRY(visitor(user, &alike, profiles));
        if (alike.max[across] == rest.max[across]) {
            rest.min[0] = alike.max[0] + 1;
            continue;
        }
        ashlar_box beside = rest;
        beside.min[0] = alike.max[0] + 1;
        beside.max[across] = alike.max[across];
        ASHLARI_TRY(ashlari_sky_visit_stacks(before, after, &beside, visitor, user));
        rest.min[across] = alike.max[across] + 1;
    }
    return ASHLAR_OK;
}

typedef struct comparison {
    const ashlar_snapshot *roots[2];
    ashlari_profile_visitor *visitor;
    void *user;
    int32_t low; /* The heights at which the change at hand can have moved a floor or a gap. */
    int32_t high;
} comparison;

static ashlar_status report(void *user, const ashlar_box *stacks,
                            const ashlari_sky_profile profiles[2]) {
    const comparison *both = user;
    return ashlari_sky_profiles_equal(&profiles[0], &profiles[1])
               ? ASHLAR_OK
               : both->visitor(both->user, stacks, profiles);
}

static ashlar_status on_changed_leaf(void *user, const ashlar_box *stack, ashlari_slot before,
                                     ashlari_slot after) {
    (void)before;
    (void)after;
    const comparison *both = user;
    return ashlari_sky_visit_stacks(both->roots[0], both->roots[1], stack, report, user);
}

static bool is_stored(const comparison *both, const int32_t chunk[3]) {
    return ashlari_stack_get(both->roots[0], &both->roots[0]->sky.profiles, chunk) ||
           ashlari_stack_get(both->roots[1], &both->roots[1]->sky.profiles, chunk);
}

static bool has_moved(const comparison *both, int32_t before, int32_t after) {
    const int32_t higher = ashlari_max(before, after);
    return before != after && higher >= both->low && higher <= both->high;
}

/* A fill changes many boxes above one another. Only the one that is the cause reports a stack. */
static ashlar_status report_if_caused(void *user, const ashlar_box *stacks,
                                      const ashlari_sky_profile profiles[2]) {
    const comparison *both = user;
    const bool is_cause = has_moved(both, profiles[0].gap, profiles[1].gap) ||
                          has_moved(both, ashlari_sky_profile_floor(&profiles[0]),
                                    ashlari_sky_profile_floor(&profiles[1]));
    return is_cause && !is_stored(both, stacks->min) ? both->visitor(both->user, stacks, profiles)
                                                     : ASHLAR_OK;
}

static ashlar_status on_changed_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                       ashlari_view after) {
    (void)before;
    (void)after;
    comparison *both = user;
    const ashlar_snapshot *root = both->roots[1];
    const ashlar_box stacks = ashlari_stacks_of(root, chunks);
    both->low = chunks->min[ashlari_up_axis(root)] - 1;
    both->high = chunks->max[ashlari_up_axis(root)];
    if (both->low >= ashlari_sky_top(root) ||
        (ashlari_box_is_single(&stacks) && is_stored(both, stacks.min)))
        return ASHLAR_OK;
    return ashlari_sky_visit_stacks(both->roots[0], root, &stacks, report_if_caused, both);
}

ashlar_status ashlari_sky_diff(const ashlar_snapshot *before, const ashlar_snapshot *after,
                               ashlari_profile_visitor *visitor, void *user) {
    comparison both = {{before, after}, visitor, user, 0, 0};
    if (ashlari_sky_redefined_materials(before, after) ||
        !ashlari_backgrounds_equal(&before->grid.backgrounds, &after->grid.backgrounds)) {
        const ashlar_box all = ashlari_all_chunks();
        const ashlar_box stacks = ashlari_stacks_of(after, &all);
        return ashlari_sky_visit_stacks(before, after, &stacks, report, &both);
    }
    ASHLARI_TRY(
        ashlari_tree_diff(&before->sky.profiles, &after->sky.profiles, on_changed_leaf, &both));
    return ashlari_grid_diff_entries(&before->grid, &after->grid, on_changed_chunks, &both);
}
