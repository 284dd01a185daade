#include "world/landing.h"

#include "world/world.h"

void ashlari_results_clear(ashlari_results *results) {
    for (int kind = 0; kind < ASHLARI_KIND_COUNT; kind++) {
        ashlari_slot_release(results->slots[kind]);
        results->slots[kind] = ASHLARI_ABSENT;
    }
}

ashlar_ending ashlari_results_plan(const ashlari_recipe *recipe, const ashlar_snapshot *root,
                                   const ashlar_halo *halo, ashlari_kinds *kinds,
                                   ashlari_results *results) {
    const ashlari_view own = ashlari_halo_view(halo, 0, 0, 0);
    if (own == ASHLARI_UNKNOWN_TILE) {
        *kinds = 0;
        return ASHLAR_ENDING_SOURCE_PENDING;
    }
    ASHLARI_EACH_KIND (kind, *kinds) {
        const ashlar_footprint footprint = ashlari_kind_footprint(recipe, root, kind);
        if (!ashlari_kind_may_yield(kind, own) ||
            !ashlari_kind_is_near_content(&root->grid, kind, halo->chunk)) {
            *kinds &= ~(1U << kind);
        } else if (ashlari_halo_lacks(halo, &footprint)) {
            *kinds &= ~(1U << kind);
            results->incomplete |= 1U << kind;
        }
    }
    return results->incomplete ? ASHLAR_ENDING_HALO_INCOMPLETE : ASHLAR_ENDING_PUBLISHED;
}

static const ashlari_derived *derived_of(const ashlari_landing *landing, uint32_t kind) {
    return &(landing->root ? landing->root : landing->world->root)->derived[kind];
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

void ashlari_landing_add(ashlari_landing *landing, const int32_t chunk[3],
                         const ashlari_results *results, ashlari_kinds kinds,
                         ashlari_kinds behind) {
    ASHLARI_EACH_KIND (kind, kinds) {
        if (ashlari_tree_get(&derived_of(landing, kind)->results, chunk) != results->slots[kind]) {
            set(landing, kind, false, chunk, results->slots[kind]);
            landing->mesh_count += kind == ASHLARI_MESHES;
        }
        if (kind == ASHLARI_MESHES) continue;
        const ashlari_slot safety = ashlari_tree_get(&derived_of(landing, kind)->safety, chunk);
        if (results->incomplete >> kind & 1) {
            if (!ashlari_is_tile(safety))
                set(landing, kind, true, chunk, ashlari_tile(landing->world->last_version + 1));
        } else if (!(behind >> kind & 1) && safety != ASHLARI_ABSENT) {
            set(landing, kind, true, chunk, ASHLARI_ABSENT);
        }
    }
}

ashlar_status ashlari_landing_publish(ashlari_landing *landing) {
    ashlar_world *world = landing->world;
    ASHLARI_EACH_KIND (kind, landing->changed) {
        ashlari_derived *derived = &landing->root->derived[kind];
        if (landing->status == ASHLAR_OK)
            landing->status = ashlari_tree_trim(&derived->results, world->heap);
        if (landing->status == ASHLAR_OK)
            landing->status = ashlari_tree_trim(&derived->safety, world->heap);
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
