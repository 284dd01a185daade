#include "grid/sky/sky.h"

#include "grid/sky/fall.h"
#include "grid/sky/profile.h"

ashlari_sky_reach ashlari_sky_at(const ashlar_snapshot *root, const int32_t chunk[3],
                                 ashlari_columns *out_columns) {
    ASHLARI_ASSERT(root->settings.has_light);
    const int32_t height = chunk[ashlari_up_axis(root)];
    ashlari_columns open = ashlari_all_columns();
    bool is_known = true;
    if (height <= ashlari_sky_top(root)) {
        ashlari_sky_step room;
        const ashlari_sky_profile profile = ashlari_sky_profile_of(root, chunk, &room, NULL);
        open = ashlari_sky_profile_at(&profile, height);
        is_known = ashlari_sky_profile_knows(&profile, height);
    }
    if (out_columns) *out_columns = is_known ? open : (ashlari_columns){{0}};
    if (!is_known) return ASHLARI_SKY_UNKNOWN;
    if (ashlari_columns_are_none(&open)) return ASHLARI_SKY_NONE;
    return ashlari_columns_are_all(&open) ? ASHLARI_SKY_ALL : ASHLARI_SKY_SOME;
}

ashlari_sky_reach ashlari_sky_cells(const ashlar_snapshot *root, const int32_t chunk[3],
                                    ashlari_mask *out_cells) {
    ashlari_columns open;
    const ashlari_sky_reach reach = ashlari_sky_at(root, chunk, &open);
    if (chunk[ashlari_up_axis(root)] > ashlari_sky_top(root)) {
        memset(out_cells, 0xFF, sizeof *out_cells);
    } else if (reach <= ASHLARI_SKY_NONE) {
        memset(out_cells, 0, sizeof *out_cells);
    } else {
        ashlari_fall_through(root, ashlari_grid_view(&root->grid, chunk), &open, out_cells);
    }
    return reach;
}

int32_t ashlari_sky_next_gap(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const int up = ashlari_up_axis(root);
    const ashlari_covers covers = ashlari_covers_of(root, chunk);
    int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
    for (;;) {
        ASHLARI_ASSERT(at[up] <= ashlari_sky_top(root));
        ashlar_box extent;
        if (ashlari_grid_locate(&root->grid, at, &extent) != ASHLARI_UNKNOWN_TILE) {
            at[up] = extent.max[up] + 1;
            continue;
        }
        const ashlari_cover *cover = ashlari_covers_find(covers, at[up]);
        if (!cover || cover->high < at[up]) return at[up];
        at[up] = cover->high + 1;
    }
}

bool ashlari_sky_find_missing(const ashlar_snapshot *root, const ashlar_box *chunks,
                              int32_t out_missing[3]) {
    const int up = ashlari_up_axis(root);
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box valid = ashlari_box_intersection(chunks, &all);
    /* What is known for the highest chunks is known for those below them. */
    const ashlar_box highest = ashlari_stacks_between(root, &valid, valid.max[up], valid.max[up]);
    ASHLARI_EACH_IN_BOX (chunk, &highest) {
        if (ashlari_sky_at(root, chunk, NULL) != ASHLARI_SKY_UNKNOWN) continue;
        memcpy(out_missing, chunk, 3 * sizeof *chunk);
        out_missing[up] = ashlari_sky_next_gap(root, chunk);
        return true;
    }
    return false;
}
