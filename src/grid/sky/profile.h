/* A stack's profile: the columns that are open at each height, from the sky down.
 *
 * Columns only ever close, so it is a short list of steps. A chunk that is neither known nor
 * covered is a *gap*. The steps go on below it as if it were air, since a roof shades what is under
 * it whatever is above. So the sky is unknown only from the highest gap down to where all is
 * shaded.
 *
 * A root stores the profiles of the stacks that have a cover, or a chunk that is not a tile. Any
 * other is worked out when it is asked for, so backgrounds and large fills take no memory. */
#ifndef ASHLARI_GRID_SKY_PROFILE_H
#define ASHLARI_GRID_SKY_PROFILE_H

#include "grid/sky/columns.h"

/* Below every chunk. */
enum { ASHLARI_NO_HEIGHT = -ASHLAR_CHUNK_LIMIT - 1 };

/* From `high` down to the next step, these columns are open at the top cell of each chunk. */
typedef struct ashlari_sky_step {
    int32_t high;
    uint32_t unused; /* 0, so that steps can be compared as bytes. */
    ashlari_columns open;
} ashlari_sky_step;

typedef struct ashlari_sky_profile {
    const ashlari_sky_step *steps; /* Above the first, all columns are open. */
    uint32_t count;
    int32_t gap; /* The height of the highest with an open column, or ASHLARI_NO_HEIGHT. */
} ashlari_sky_profile;

/* A leaf of the root's tree. */
typedef struct ashlari_profile_leaf {
    ashlari_branch branch;
    uint32_t count;
    int32_t gap;
    ashlari_sky_step steps[];
} ashlari_profile_leaf;

/* The profile of the stack of `chunk`. One that is not stored has one step at most, which goes in
 * `room`. Unless `stacks` is NULL, it is narrowed to stacks that have the same profile. */
ashlari_sky_profile ashlari_sky_profile_of(const ashlar_snapshot *root, const int32_t chunk[3],
                                           ashlari_sky_step *room, ashlar_box *stacks);

/* The number of steps at or above `height`. */
static inline uint32_t ashlari_sky_steps_down_to(const ashlari_sky_profile *profile,
                                                 int32_t height) {
    uint32_t count = 0;
    while (count < profile->count && profile->steps[count].high >= height) count++;
    return count;
}

static inline ashlari_columns ashlari_sky_profile_at(const ashlari_sky_profile *profile,
                                                     int32_t height) {
    const uint32_t count = ashlari_sky_steps_down_to(profile, height);
    return count > 0 ? profile->steps[count - 1].open : ashlari_all_columns();
}

/* The height from which down no column is open, or ASHLARI_NO_HEIGHT. */
static inline int32_t ashlari_sky_profile_floor(const ashlari_sky_profile *profile) {
    if (profile->count == 0) return ASHLARI_NO_HEIGHT;
    const ashlari_sky_step *last = &profile->steps[profile->count - 1];
    return ashlari_columns_are_none(&last->open) ? last->high : ASHLARI_NO_HEIGHT;
}

static inline bool ashlari_sky_profile_knows(const ashlari_sky_profile *profile, int32_t height) {
    return height > profile->gap || height <= ashlari_sky_profile_floor(profile);
}

bool ashlari_sky_profiles_equal(const ashlari_sky_profile *a, const ashlari_sky_profile *b);

/* Stores the profile of the stack of `chunk`, whose chunks from `low` to `high` have changed. It
 * follows the sun from there only until it agrees with the old profile again. */
ashlar_status ashlari_sky_profile_update(ashlar_snapshot *root, const int32_t chunk[3], int32_t low,
                                         int32_t high);

/* Whether a slot is a chunk whose cells are not all alike. */
static inline bool ashlari_is_mixed(ashlari_slot slot) {
    return ashlari_is_branch(slot) && !ashlari_is_tile(ashlari_view_cells(slot));
}

/* A visitor that ends a walk of the tree, by failing, at the first such chunk. */
static inline ashlar_status ashlari_stop_at_mixed(void *user, const ashlar_box *chunks,
                                                  ashlari_slot slot) {
    (void)user;
    (void)chunks;
    return ashlari_is_mixed(slot) ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

#endif
