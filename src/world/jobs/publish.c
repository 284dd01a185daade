#include "world/jobs/publish.h"

#include "base/error.h"
#include "world/derive/relink.h"
#include "world/state/world.h"

void ashlari_results_clear(ashlari_results *results, ashlari_kinds kinds) {
    ASHLARI_EACH_KIND (kind, kinds) {
        ashlari_slot_release(results->slots[kind]);
        results->slots[kind] = ASHLARI_ABSENT;
    }
}

ashlar_ending ashlari_results_plan(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, const ashlar_halo *halo,
                                   ashlari_kinds *kinds, ashlari_results *results) {
    const ashlari_view own = ashlari_halo_view(halo, 0, 0, 0);
    if (own == ASHLARI_UNKNOWN_TILE) {
        *kinds = 0;
        return ASHLAR_ENDING_SOURCE_PENDING;
    }
    ASHLARI_EACH_KIND (kind, *kinds) {
        const ashlar_footprint footprint = ashlari_kind_footprint(derive, root, kind);
        if (!ashlari_kind_may_yield_at(derive, &root->grid, kind, halo->chunk) ||
            !ashlari_kind_is_near_content(derive, &root->grid, kind, &footprint, halo->chunk)) {
            *kinds &= ~(1U << kind);
        } else if (ashlari_halo_has_unknown(halo, &footprint)) {
            *kinds &= ~(1U << kind);
            results->incomplete |= 1U << kind;
        }
    }
    return results->incomplete ? ASHLAR_ENDING_HALO_INCOMPLETE : ASHLAR_ENDING_PUBLISHED;
}

bool ashlari_may_be_bare_rock(const ashlar_snapshot *root, const int32_t chunk[3]) {
    return ashlari_tree_get(&root->derived[ASHLARI_COLLIDERS].results, chunk) == ASHLARI_ABSENT &&
           ashlari_slot_has_solid(ashlari_grid_view(&root->grid, chunk));
}

ashlar_status ashlari_derived_withdraw(ashlar_snapshot *root, uint32_t kind,
                                       const int32_t chunk[3]) {
    ashlari_tree *trees[2] = {&root->derived[kind].results, &root->derived[kind].safety};
    for (int i = 0; i < 2; i++) {
        if (ashlari_tree_get(trees[i], chunk) != ASHLARI_ABSENT)
            ASHLARI_TRY(ashlari_tree_set(trees[i], root->object.heap, chunk, ASHLARI_ABSENT));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_derived_finish(const ashlar_snapshot *before, ashlar_snapshot *root,
                                     uint32_t kind) {
    ASHLARI_TRY(ashlari_tree_trim(&root->derived[kind].results, root->object.heap));
    ASHLARI_TRY(ashlari_tree_trim(&root->derived[kind].safety, root->object.heap));
    return kind >= ASHLARI_NAVIGATION ? ashlari_relink(before, root, kind) : ASHLAR_OK;
}

static const ashlar_snapshot *root_of(const ashlari_landing *landing) {
    return landing->root ? landing->root : landing->world->root;
}

static void set(ashlari_landing *landing, uint32_t kind, bool safety, const int32_t chunk[3],
                ashlari_slot slot) {
    if (landing->status != ASHLAR_OK) return;
    if (!landing->root) landing->root = ashlari_root_fork(landing->world->root);
    if (!landing->root) {
        landing->status = ASHLAR_ERROR_MEMORY;
        return;
    }
    ashlari_derived *derived = &landing->root->derived[kind];
    landing->changed |= 1U << kind;
    landing->status = ashlari_tree_set(safety ? &derived->safety : &derived->results,
                                       landing->world->heap, chunk, slot);
}

static void settle_safety(ashlari_landing *landing, uint32_t kind, const int32_t chunk[3],
                          bool incomplete, bool behind) {
    const ashlar_snapshot *root = root_of(landing);
    const ashlari_slot safety = ashlari_tree_get(&root->derived[kind].safety, chunk);
    if (incomplete ||
        (behind && kind == ASHLARI_COLLIDERS && ashlari_may_be_bare_rock(root, chunk))) {
        if (!ashlari_is_tile(safety))
            set(landing, kind, true, chunk, ashlari_tile(landing->world->last_version + 1));
    } else if (!behind && safety != ASHLARI_ABSENT) {
        set(landing, kind, true, chunk, ASHLARI_ABSENT);
    }
}

void ashlari_landing_add(ashlari_landing *landing, const int32_t chunk[3],
                         const ashlari_results *results, ashlari_kinds kinds,
                         ashlari_kinds behind) {
    const ashlari_kinds wanted = ashlari_wanted_kinds(landing->world, chunk);
    ASHLARI_EACH_KIND (kind, kinds) {
        if (!ashlari_kind_accepts(root_of(landing), kind, results->slots[kind])) continue;
        const ashlari_slot result = wanted >> kind & 1 ? results->slots[kind] : ASHLARI_ABSENT;
        if (ashlari_tree_get(&root_of(landing)->derived[kind].results, chunk) != result) {
            set(landing, kind, false, chunk, result);
            landing->mesh_count += kind == ASHLARI_MESHES;
        }
        if (kind != ASHLARI_MESHES) {
            settle_safety(landing, kind, chunk, (results->incomplete & wanted) >> kind & 1,
                          (behind & wanted) >> kind & 1);
        }
    }
}

ashlar_status ashlari_landing_publish(ashlari_landing *landing) {
    ashlar_world *world = landing->world;
    ASHLARI_EACH_KIND (kind, landing->changed) {
        if (landing->status == ASHLAR_OK)
            landing->status = ashlari_derived_finish(world->root, landing->root, kind);
    }
    if (landing->status != ASHLAR_OK || !landing->root) {
        ashlari_release(landing->root);
        return landing->status;
    }
    landing->root->version = ashlari_world_next_version(world);
    ashlari_world_publish(world, landing->root);
    world->stats.meshes_published += landing->mesh_count;
    return ASHLAR_OK;
}
