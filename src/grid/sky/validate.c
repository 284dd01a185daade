#include "grid/sky/validate.h"

#include "grid/sky/fall.h"
#include "grid/sky/profile.h"
#include "grid/tree/validate.h"

static ashlar_status stop_at_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)user;
    (void)chunks;
    return view != ASHLARI_UNKNOWN_TILE ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static ashlari_fault validate_covers(const void *user, const ashlar_box *stack, ashlari_slot slot) {
    const ashlar_snapshot *root = user;
    ASHLARI_REQUIRE(ashlari_is_branch(slot) && stack->min[ashlari_up_axis(root)] == 0);
    ASHLARI_REQUIRE(ashlari_stack_get(root, &root->sky.profiles, stack->min));
    const ashlari_cover_leaf *leaf = ashlari_branch_of(slot);
    ASHLARI_REQUIRE(leaf->count > 0);
    int32_t above = ashlari_sky_top(root) + 1;
    for (const ashlari_cover *cover = leaf->items; cover < leaf->items + leaf->count; cover++) {
        ASHLARI_REQUIRE(cover->high < above && cover->low <= cover->high);
        ASHLARI_REQUIRE(cover->low >= -ASHLAR_CHUNK_LIMIT);
        const ashlar_box chunks = ashlari_stacks_between(root, stack, cover->low, cover->high);
        ASHLARI_REQUIRE(root->sky.is_replica ||
                        ashlari_grid_visit(&root->grid, &chunks, stop_at_known, NULL) == ASHLAR_OK);
        above = cover->low;
    }
    return NULL;
}

static ashlari_fault validate_profile(const void *user, const ashlar_box *stack,
                                      ashlari_slot slot) {
    const ashlar_snapshot *root = user;
    ASHLARI_REQUIRE(ashlari_is_branch(slot) && stack->min[ashlari_up_axis(root)] == 0);
    const ashlar_box under_sky =
        ashlari_stacks_between(root, stack, -ASHLAR_CHUNK_LIMIT, ashlari_sky_top(root));
    ASHLARI_REQUIRE(ashlari_covers_of(root, stack->min).count > 0 ||
                    ashlari_tree_visit(&root->grid.tree, &under_sky, ashlari_stop_at_mixed, NULL) !=
                        ASHLAR_OK);
    const ashlari_profile_leaf *leaf = ashlari_branch_of(slot);
    ashlari_columns open = ashlari_all_columns();
    ashlari_fall fall = ashlari_fall_begin(root, stack->min, ashlari_sky_top(root), &open);
    int32_t gap = ASHLARI_NO_HEIGHT;
    uint32_t count = 0;
    for (ashlari_fall_run run; ashlari_fall_next(&fall, &run);) {
        if (run.is_gap) gap = ashlari_max(gap, run.high);
        if (ashlari_columns_equal(&run.open, &open)) continue;
        open = run.open;
        ASHLARI_REQUIRE(count < leaf->count && leaf->steps[count].high == run.high);
        ASHLARI_REQUIRE(ashlari_columns_equal(&leaf->steps[count].open, &open));
        count++;
    }
    ASHLARI_REQUIRE(count == leaf->count && gap == leaf->gap);
    return NULL;
}

static ashlari_fault validate_chunk(const void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const ashlar_snapshot *root = user;
    if (ashlari_is_mixed(slot) && chunks->min[ashlari_up_axis(root)] <= ashlari_sky_top(root))
        ASHLARI_REQUIRE(ashlari_stack_get(root, &root->sky.profiles, chunks->min));
    return NULL;
}

ashlari_fault ashlari_sky_validate(const ashlar_snapshot *snapshot) {
    if (!snapshot->settings.has_light) {
        ASHLARI_REQUIRE(!snapshot->sky.covers.top && !snapshot->sky.profiles.top);
        return NULL;
    }
    ASHLARI_VALIDATE(ashlari_tree_validate(&snapshot->sky.covers, validate_covers, snapshot));
    ASHLARI_VALIDATE(ashlari_tree_validate(&snapshot->sky.profiles, validate_profile, snapshot));
    return ashlari_tree_validate(&snapshot->grid.tree, validate_chunk, snapshot);
}
