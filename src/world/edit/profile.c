/* Edits of navigation profiles, and of the surface, for which they are made. Searches are created
 * here too, since they need the world's heap. */
#include "nav/agent/profile.h"
#include "base/error.h"
#include "nav/find_path.h"
#include "world/edit/edit.h"
#include "world/state/world.h"

static bool are_equal(const ashlari_profile *a, const ashlari_profile *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
    return a && b ? memcmp(&a->given, &b->given, sizeof a->given) == 0 : a == b;
}

/* Defines a profile, or removes it. One that is unchanged keeps its tiles, unless `is_outdated`. */
static ashlar_status put_profile(ashlar_edit *edit, uint32_t profile,
                                 const ashlar_profile *definition, bool is_outdated) {
    ashlar_snapshot *root = edit->root;
    ashlari_profile *made = NULL;
    if (definition) {
        ASHLARI_TRY(ashlari_profile_create(root->object.heap, &root->settings, definition,
                                           ashlari_world_next_version(edit->world), &made,
                                           &edit->state->error));
    }
    ashlar_status status = ASHLAR_OK;
    if (is_outdated || !are_equal(made, root->materials->profiles[profile])) {
        status = ashlari_materials_set_profile(&root->materials, profile, made);
        ashlari_derived *derived = &root->derived[ASHLARI_NAVIGATION + profile];
        ashlari_tree_clear(&derived->results);
        ashlari_tree_clear(&derived->safety);
        ashlari_tree_clear(&derived->graphs);
    }
    ashlari_release(made);
    return ashlari_edit_fail_on(edit, status);
}

ashlar_status ashlar_edit_set_profile(ashlar_edit *edit, uint32_t profile,
                                      const ashlar_profile *definition) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (profile >= ASHLAR_MAX_PROFILES)
        return ashlari_edit_reject(edit, __func__, "profiles are numbered from 0 to 15");
    if (!(edit->world->derive.artifacts & ASHLAR_ARTIFACT_NAVIGATION))
        return ashlari_edit_fail(edit, ASHLAR_ERROR_STATE, "the world does not derive navigation");
    return put_profile(edit, profile, definition, false);
}

ashlar_status ashlari_edit_set_surface(ashlar_edit *edit, ashlar_surface surface) {
    ASHLARI_ASSERT(surface >= ASHLAR_SURFACE_CELLS && surface <= ASHLAR_SURFACE_DUAL_CONTOURING);
    ashlari_settings *settings = &edit->root->settings;
    settings->surface_is_a_guess = false;
    if (settings->surface == surface) return ASHLAR_OK;
    settings->surface = (uint8_t)surface;
    for (uint32_t i = 0; i < ASHLAR_MAX_PROFILES; i++) {
        const ashlari_profile *profile = edit->root->materials->profiles[i];
        if (profile) ASHLARI_TRY(put_profile(edit, i, &profile->given, true));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_search_create(const ashlar_world *world, ashlar_search **out_search) {
    if (out_search) *out_search = NULL;
    return world && out_search ? ashlari_search_create(world->heap, out_search)
                               : ASHLAR_ERROR_ARGUMENT;
}
