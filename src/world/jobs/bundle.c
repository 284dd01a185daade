/* Bundles: results that the host has built itself, checked and published in place of jobs.
 *
 * The public struct has a field for each artifact, so this file names them. */
#include "base/error.h"
#include "base/sized.h"
#include "collide/collider/collider.h"
#include "mesh/lod/lod.h"
#include "nav/tile/tile.h"
#include "world/derive/table.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/budget.h"
#include "world/state/world.h"

#include <ashlar/bundle.h>

struct ashlar_bundle {
    ashlar_halo *halo;
    ashlar_artifacts artifacts;
    ashlar_status status;
    ashlari_results results;
    bool listed; /* Only while a call looks for duplicates. */
    ashlar_ending ending;
};

typedef struct dirty_list {
    ashlar_dirty_chunk *chunks;
    size_t capacity;
    size_t count;
    uint64_t group;
} dirty_list;

/* A chunk that waits in both lanes is listed once, in its group of the main lane. */
static void list_group(const ashlar_world *world, const ashlari_task *leader, dirty_list *list) {
    const bool is_main = leader->lane == ASHLARI_MAIN_LANE;
    list->group++;
    for (const ashlari_task *task = leader; task; task = task->next_in_group) {
        const int32_t *at = task->entry.chunk;
        const ashlari_task *twin = ashlari_task_find(
            &world->schedule, is_main ? ASHLARI_SLOW_LANE : ASHLARI_MAIN_LANE, at);
        const ashlari_kinds others = twin ? twin->queued : 0;
        if (!task->queued || (others && !is_main) || list->count++ >= list->capacity) continue;
        list->chunks[list->count - 1] =
            (ashlar_dirty_chunk){{at[0], at[1], at[2]},
                                 ashlari_artifacts_of(&world->derive, task->queued | others),
                                 list->group,
                                 0};
    }
}

static void list_queue(const ashlar_world *world, const ashlari_queue *queue, uint64_t ranks,
                       dirty_list *list) {
    for (ashlari_link *link = ashlari_queue_first_in(queue, ranks); link && ranks >> link->rank & 1;
         link = ashlari_link_next(link)) {
        if (!ASHLARI_ITEM_OF(ashlari_work, link, link)->is_batch)
            list_group(world, ASHLARI_ITEM_OF(ashlari_task, work.link, link), list);
    }
}

ashlar_status ashlar_world_list_dirty(const ashlar_world *world, ashlar_dirty_chunk *out_chunks,
                                      size_t capacity, size_t *out_count) {
    if (out_count) *out_count = 0;
    if (!world || (!out_chunks && capacity > 0) || !out_count) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_lane *lanes = world->schedule.lanes;
    dirty_list list = {.capacity = capacity};
    list.chunks = out_chunks;
    list_queue(world, &lanes[ASHLARI_MAIN_LANE].queue, ~ASHLARI_RENDER_RANKS, &list);
    list_queue(world, &lanes[ASHLARI_SLOW_LANE].queue, UINT64_MAX, &list);
    list_queue(world, &lanes[ASHLARI_MAIN_LANE].queue, ASHLARI_RENDER_RANKS, &list);
    list_queue(world, &world->schedule.parked, UINT64_MAX, &list);
    *out_count = list.count;
    return list.count <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}

ashlar_status ashlar_world_get_footprint(const ashlar_world *world, ashlar_artifacts artifacts,
                                         ashlar_footprint *out_footprint) {
    if (!world || !ashlari_artifacts_are_valid(world->derive.table, artifacts) || !out_footprint)
        return ASHLAR_ERROR_ARGUMENT;
    *out_footprint = ashlari_kinds_footprint(
        &world->derive, world->root, ashlari_kinds_of(&world->derive, world->root, artifacts));
    return ASHLAR_OK;
}

ashlar_status ashlar_bundle_create(ashlar_halo *halo, const ashlar_bundle_content *content,
                                   ashlar_bundle **out_bundle) {
    if (out_bundle) *out_bundle = NULL;
    ashlar_bundle_content given;
    if (!halo || !out_bundle || !ASHLARI_READ_SIZED(ashlar_bundle_content, &given, content) ||
        given.artifacts == 0 || given.artifacts & ASHLAR_ARTIFACT_LIGHT ||
        !ashlari_artifacts_are_valid(&ashlari_standard_descriptors, given.artifacts) ||
        given.reserved != 0 || given.tile_count > ASHLAR_MAX_PROFILES ||
        (given.tile_count > 0 && !(given.tiles && given.artifacts & ASHLAR_ARTIFACT_NAVIGATION)) ||
        (given.mesh && !(given.artifacts & ASHLAR_ARTIFACT_MESH)) ||
        (given.collider && !(given.artifacts & ASHLAR_ARTIFACT_COLLIDER)))
        return ASHLAR_ERROR_ARGUMENT;
    ashlar_bundle *bundle = ashlari_allocate(halo->heap, sizeof *bundle);
    if (!bundle) return ASHLAR_ERROR_MEMORY;
    *bundle = (ashlar_bundle){.halo = halo, .artifacts = given.artifacts, .status = given.status};
    bundle->results.slots[ASHLARI_MESHES] = ashlari_slot_of(given.mesh);
    bundle->results.slots[ASHLARI_COLLIDERS] = ashlari_slot_of(given.collider);
    ashlari_retain(given.mesh);
    ashlari_retain(given.collider);
    for (size_t i = 0; i < given.tile_count; i++) {
        bundle->results.slots[ASHLARI_NAVIGATION + i] = ashlari_slot_of(given.tiles[i]);
        ashlari_retain(given.tiles[i]);
    }
    *out_bundle = bundle;
    return ASHLAR_OK;
}

void ashlar_bundle_destroy(ashlar_bundle *bundle) {
    if (!bundle) return;
    ashlar_halo *halo = bundle->halo;
    ashlari_results_clear(&bundle->results, (ashlari_kinds)(ashlari_bit(ASHLARI_KIND_COUNT) - 1));
    ashlari_free(halo->heap, bundle, sizeof *bundle);
    ashlar_halo_destroy(halo);
}

static bool is_from_halo(const ashlar_halo *halo, const void *result, const int32_t origin[3],
                         uint64_t generation) {
    const ashlar_box cells = ashlari_cells_of_chunk(halo->chunk);
    return ((const ashlari_object *)result)->heap == halo->heap && generation == halo->generation &&
           memcmp(origin, cells.min, sizeof cells.min) == 0;
}

static bool are_lods_of(const ashlar_mesh_options *options, const ashlari_tree *tree,
                        const ashlar_halo *halo, const uint8_t lods[27]) {
    uint8_t chosen[27];
    ashlari_lods_read(options, halo->materials, tree, halo->chunk, chosen);
    return memcmp(chosen, lods, sizeof chosen) == 0;
}

static bool is_mesh_of(const ashlar_mesh_options *options, const ashlar_halo *halo,
                       const ashlar_mesh *mesh) {
    const ashlar_mesh_info *info = &mesh->info;
    return is_from_halo(halo, mesh, info->origin, info->generation) &&
           info->mesher == options->mesher && info->flags == options->flags &&
           info->span == options->span && mesh->skirt_depth == options->skirt_depth &&
           are_lods_of(options, &halo->lods, halo, mesh->lods);
}

static bool has_stale_lods(const ashlar_world *world, const ashlar_bundle *bundle) {
    const ashlar_halo *halo = bundle->halo;
    uint8_t lods[27];
    ashlari_lods_read(&world->derive.mesh, halo->materials, &halo->lods, halo->chunk, lods);
    return bundle->artifacts & ASHLAR_ARTIFACT_MESH &&
           !are_lods_of(&world->derive.mesh, &world->root->lods, halo, lods);
}

static bool is_compatible(const ashlar_world *world, const ashlar_bundle *bundle) {
    const ashlari_derive_options *derive = &world->derive;
    const ashlar_halo *halo = bundle->halo;
    const ashlar_mesh *mesh = ashlari_branch_of(bundle->results.slots[ASHLARI_MESHES]);
    const ashlar_collider *collider = ashlari_branch_of(bundle->results.slots[ASHLARI_COLLIDERS]);
    if (halo->heap != world->heap || bundle->artifacts & ~derive->artifacts) return false;
    /* A halo holds cells alone, so it cannot vouch for results that depend on one another. */
    if (ashlari_kinds_for(derive, bundle->artifacts) & (derive->dependent | derive->depended_on))
        return false;
    if (mesh && !is_mesh_of(&derive->mesh, halo, mesh)) return false;
    for (uint32_t i = 0; i < ASHLAR_MAX_PROFILES; i++) {
        const ashlar_nav_tile *tile =
            ashlari_branch_of(bundle->results.slots[ASHLARI_NAVIGATION + i]);
        if (bundle->artifacts & ASHLAR_ARTIFACT_NAVIGATION &&
            halo->materials->profiles[i] != world->root->materials->profiles[i])
            return false;
        if (tile && !(is_from_halo(halo, tile, tile->info.origin, tile->info.generation) &&
                      tile->info.profile == i))
            return false;
    }
    return !collider ||
           (is_from_halo(halo, collider, collider->info.origin, collider->info.generation) &&
            collider->info.layers == derive->collider.layers &&
            collider->info.flags == derive->collider.flags);
}

static ashlari_kinds kinds_in(const ashlar_world *world, const ashlar_bundle *bundle) {
    return ashlari_kinds_of(&world->derive, world->root, bundle->artifacts);
}

/* Decides how a bundle ends unless another of the call is refused, and drops those of its results
 * that a job would not have published. */
static ashlar_ending judge(const ashlar_world *world, ashlar_bundle *bundle) {
    const ashlari_kinds kinds = kinds_in(world, bundle);
    const ashlar_footprint footprint = ashlari_kinds_footprint(&world->derive, world->root, kinds);
    if (!is_compatible(world, bundle) || !ashlari_halo_covers(bundle->halo, &footprint))
        return ASHLAR_ENDING_INCOMPATIBLE;
    if (ashlari_halo_is_stale(bundle->halo, &footprint, world->root) ||
        has_stale_lods(world, bundle))
        return ASHLAR_ENDING_STALE;

    ashlari_kinds shown = kinds & ashlari_wanted_kinds(world, bundle->halo->chunk);
    const ashlar_ending ending = shown
                                     ? ashlari_results_plan(&world->derive, world->root,
                                                            bundle->halo, &shown, &bundle->results)
                                     : ASHLAR_ENDING_CANCELLED;
    const bool excused = bundle->status == ASHLAR_ERROR_UNKNOWN_SPACE &&
                         ashlari_halo_has_unknown(bundle->halo, &footprint);
    const bool is_over_limit =
        bundle->status == ASHLAR_ERROR_LIMIT && bundle->artifacts & ASHLAR_ARTIFACT_NAVIGATION;
    if (bundle->status != ASHLAR_OK && !excused && !is_over_limit) return ASHLAR_ENDING_FAILED;
    ashlari_results_clear(&bundle->results, kinds & ~shown);
    return is_over_limit && shown ? ASHLAR_ENDING_OVER_LIMIT : ending;
}

static bool is_refusal(ashlar_ending ending) {
    return ending >= ASHLAR_ENDING_FAILED && ending <= ASHLAR_ENDING_STALE;
}

static bool are_distinct(ashlar_bundle *const *bundles, size_t count) {
    size_t good = 0;
    for (; good < count && bundles[good] && !bundles[good]->listed; good++)
        bundles[good]->listed = true;
    for (size_t i = 0; i < good; i++) bundles[i]->listed = false;
    return good == count;
}

static ashlar_status publish(ashlar_world *world, ashlar_bundle *const *bundles, size_t count) {
    ashlari_publication publication = {.world = world};
    for (size_t i = 0; i < count; i++) {
        ashlari_publication_add(&publication, bundles[i]->halo->chunk, &bundles[i]->results,
                                kinds_in(world, bundles[i]), 0);
    }
    ASHLARI_TRY(ashlari_publication_commit(&publication));
    for (size_t i = 0; i < count; i++) {
        ashlari_schedule_supersede(&world->schedule, bundles[i]->halo->chunk,
                                   kinds_in(world, bundles[i]));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_world_publish_bundles(ashlar_world *world, ashlar_bundle *const *bundles,
                                           size_t count, ashlar_ending *out_endings) {
    for (size_t i = 0; out_endings && i < count; i++) out_endings[i] = ASHLAR_ENDING_NONE;
    if (count > 0 && (!bundles || !are_distinct(bundles, count))) return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_world_check_writable(world));
    bool refused = false;
    for (size_t i = 0; i < count; i++) {
        bundles[i]->ending = judge(world, bundles[i]);
        refused |= is_refusal(bundles[i]->ending);
    }
    const ashlar_status status = refused ? ASHLAR_OK : publish(world, bundles, count);
    for (size_t i = 0; i < count; i++) {
        ashlar_ending ending = status == ASHLAR_OK ? bundles[i]->ending : ASHLAR_ENDING_FAILED;
        if (refused && !is_refusal(ending)) ending = ASHLAR_ENDING_CANCELLED;
        if (out_endings) out_endings[i] = ending;
        ashlari_stats_note_ending(&world->stats, ending);
        ashlar_bundle_destroy(bundles[i]);
    }
    return status;
}
