#include "world/jobs/publish.h"

#include "base/error.h"
#include "light/result.h"
#include "world/state/world.h"

bool ashlari_may_be_buried(const ashlar_snapshot *root, uint32_t kind, const int32_t chunk[3]) {
    return ashlari_tree_get(&root->derived[kind].results, chunk) == ASHLARI_ABSENT &&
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

ashlar_status ashlari_derived_finish(const ashlar_world *world, ashlar_snapshot *root,
                                     uint32_t kind) {
    ASHLARI_TRY(ashlari_tree_trim(&root->derived[kind].results, root->object.heap));
    ASHLARI_TRY(ashlari_tree_trim(&root->derived[kind].safety, root->object.heap));
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(&world->derive, kind);
    return descriptor->finish ? descriptor->finish(world->root, root, kind) : ASHLAR_OK;
}

static const ashlar_snapshot *root_of(const ashlari_publication *publication) {
    return publication->root ? publication->root : publication->world->root;
}

static void set(ashlari_publication *publication, uint32_t kind, bool safety,
                const int32_t chunk[3], ashlari_slot slot) {
    if (publication->status != ASHLAR_OK) return;
    if (!publication->root) publication->root = ashlari_root_fork(publication->world->root);
    if (!publication->root) {
        publication->status = ASHLAR_ERROR_MEMORY;
        return;
    }
    ashlari_derived *derived = &publication->root->derived[kind];
    publication->changed |= 1U << kind;
    publication->status = ashlari_tree_set(safety ? &derived->safety : &derived->results,
                                           publication->world->heap, chunk, slot);
}

/* A current result needs no safety overlay, and a missing one needs the whole chunk covered. */
static void update_safety(ashlari_publication *publication, uint32_t kind, const int32_t chunk[3],
                          bool incomplete, bool behind) {
    const ashlar_snapshot *root = root_of(publication);
    const ashlari_slot safety = ashlari_tree_get(&root->derived[kind].safety, chunk);
    const ashlari_safety_policy policy =
        ashlari_descriptor_of(&publication->world->derive, kind)->safety;
    if (incomplete || (behind && policy == ASHLARI_SAFETY_OWN_CHUNK &&
                       ashlari_may_be_buried(root, kind, chunk))) {
        if (!ashlari_is_tile(safety))
            set(publication, kind, true, chunk, ashlari_tile(publication->world->last_version + 1));
    } else if (!behind && safety != ASHLARI_ABSENT) {
        set(publication, kind, true, chunk, ASHLARI_ABSENT);
    }
}

/* For a kind with ASHLARI_SPREADS. */
static void flag_outdated(ashlari_publication *publication, uint32_t kind, const int32_t chunk[3],
                          bool is_outdated) {
    /* A flag that is there has the parts of every change since the last current result. */
    const ashlari_slot flag = ashlari_tree_get(&root_of(publication)->derived[kind].safety, chunk);
    if (is_outdated != (flag != ASHLARI_ABSENT))
        set(publication, kind, true, chunk,
            is_outdated ? ashlari_tile(ASHLARI_ALL_OUTDATED) : ASHLARI_ABSENT);
}

void ashlari_publication_add(ashlari_publication *publication, const int32_t chunk[3],
                             const ashlari_results *results, ashlari_kinds kinds,
                             ashlari_kinds behind) {
    const ashlari_derive_options *derive = &publication->world->derive;
    const ashlari_kinds wanted = ashlari_wanted_kinds(publication->world, chunk);
    ASHLARI_EACH_KIND (kind, kinds) {
        const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
        if (descriptor->accepts &&
            !descriptor->accepts(root_of(publication), kind - descriptor->first_kind,
                                 results->slots[kind]))
            continue;
        const ashlari_slot result = wanted >> kind & 1 ? results->slots[kind] : ASHLARI_ABSENT;
        if (ashlari_tree_get(&root_of(publication)->derived[kind].results, chunk) != result) {
            set(publication, kind, false, chunk, result);
            publication->counts[derive->artifact_of[kind]]++;
        }
        if (descriptor->safety != ASHLARI_SAFETY_NONE) {
            update_safety(publication, kind, chunk, (results->incomplete & wanted) >> kind & 1,
                          (behind & wanted) >> kind & 1);
        } else if (descriptor->flags & ASHLARI_SPREADS) {
            flag_outdated(publication, kind, chunk, behind >> kind & 1 && result != ASHLARI_ABSENT);
        }
    }
}

ashlar_status ashlari_publication_commit(ashlari_publication *publication) {
    ashlar_world *world = publication->world;
    ASHLARI_ASSERT(!world->edits.open);
    ASHLARI_EACH_KIND (kind, publication->changed) {
        if (publication->status == ASHLAR_OK)
            publication->status = ashlari_derived_finish(world, publication->root, kind);
    }
    if (publication->status != ASHLAR_OK || !publication->root) {
        ashlari_release(publication->root);
        return publication->status;
    }
    publication->root->version = ashlari_world_next_version(world);
    ashlari_world_publish(world, publication->root);
    ASHLARI_EACH_ARTIFACT (artifact, world->derive.artifacts)
        world->stats.published[artifact] += publication->counts[artifact];
    return ASHLAR_OK;
}
