/* Diagnosis: ashlar_world_explain_cell() and ashlar_world_check_ready(). */
#include "base/sized.h"
#include "collide/collider/collider.h"
#include "grid/overlay/obstacles.h"
#include "mesh/lod/lod.h"
#include "world/derive/wide.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream/request.h"

#include <ashlar/metrics.h>
#include <ashlar/safety.h>
#include <stdio.h>

static ashlari_kinds incomplete_kinds(const ashlar_world *world, const int32_t chunk[3],
                                      ashlari_kinds kinds, int32_t out_missing[3]) {
    ASHLARI_EACH_KIND (kind, kinds) {
        int32_t at[3];
        ashlari_layout_origin(ashlari_layout_of(&world->derive, kind), chunk, at);
        if (!ashlari_kind_may_yield_at(&world->derive, &world->root->grid, kind, at) ||
            !ashlari_kind_find_missing(&world->derive, world->root, kind, at, out_missing))
            kinds &= ~(1U << kind);
    }
    return kinds;
}

ashlar_status ashlar_world_check_ready(const ashlar_world *world, const ashlar_box *chunks,
                                       ashlar_artifacts artifacts, uint32_t *out_waiting) {
    if (out_waiting) *out_waiting = UINT32_MAX;
    if (!world || !ashlari_is_chunk_box(chunks) ||
        !ashlari_artifacts_are_valid(world->derive.table, artifacts) ||
        artifacts & ~world->derive.artifacts || !out_waiting)
        return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_box_volume(chunks) > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    const ashlari_kinds kinds = ashlari_kinds_of(&world->derive, world->root, artifacts);
    *out_waiting = 0;
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        int32_t missing[3];
        *out_waiting += ashlari_grid_view(&world->root->grid, chunk) == ASHLARI_UNKNOWN_TILE ||
                        kinds & ~ashlari_kinds_over(ashlari_wanted_kinds, world, chunk) ||
                        kinds & ashlari_dirty_kinds(world, chunk) ||
                        incomplete_kinds(world, chunk, kinds, missing);
    }
    return ASHLAR_OK;
}

static ashlar_chunk_state state_of(const ashlar_world *world, const int32_t chunk[3], bool known) {
    const ashlari_stream *stream = world->stream;
    const ashlari_resident *record = stream ? ashlari_table_find(&stream->residents, chunk) : NULL;
    const ashlari_resident_block *block = stream ? ashlari_block_find(stream, chunk) : NULL;
    if (record && record->link.queue == &stream->retries)
        return record->failures ? ASHLAR_STATE_FAILED : ASHLAR_STATE_CANCELLED;
    if (known) {
        if (block && block->loaded & ashlari_block_leaving(block) & ashlari_block_bit(chunk))
            return ASHLAR_STATE_EVICTING;
        return ashlari_dirty_kinds(world, chunk) ? ASHLAR_STATE_DERIVING : ASHLAR_STATE_PUBLISHED;
    }
    if (block && block->arrived & ashlari_block_bit(chunk)) return ASHLAR_STATE_DECODED;
    if (record && record->request && record->request->kind == ASHLAR_REQUEST_LOAD)
        return ASHLAR_STATE_LOADING;
    return stream && ashlari_requests_has_orphan(stream, chunk) ? ASHLAR_STATE_CANCELLED
                                                                : ASHLAR_STATE_UNLOADED;
}

static void add_overlays(ashlari_view view, const int32_t cell[3], ashlar_explanation *found) {
    const ashlari_overlay_list *list = ashlari_view_overlays(view);
    bool decided = false;
    const ashlar_box local = ashlari_local_cell(ashlari_cell_index(cell));
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ENABLED_OVERLAYS, &local) {
        const bool sets_cells = overlay->given.kind == ASHLAR_OVERLAY_CELLS;
        if (sets_cells || !decided) found->overlay = overlay->id;
        decided |= sets_cells;
        found->overlay_count++;
    }
}

static uint64_t version_among(const ashlar_lease *inputs, size_t count, const int32_t chunk[3]) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp(inputs[i].chunk, chunk, sizeof inputs[i].chunk) == 0) return inputs[i].version;
    }
    return 0;
}

static void add_versions(const ashlar_world *world, const int32_t chunk[3],
                         ashlar_explanation *found) {
    const ashlar_snapshot *root = world->root;
    const ashlar_box span = ashlari_span_around(&world->derive.mesh, chunk);
    const ashlar_mesh *mesh;
    const ashlar_collider *collider;
    (void)ashlar_snapshot_get_mesh(root, span.min, &mesh);
    (void)ashlar_snapshot_get_collider(root, chunk, &collider);
    if (mesh) found->mesh_generation = mesh->info.generation;
    if (collider) found->collider_generation = collider->info.generation;
    for (int i = 0; i < 7; i++) {
        int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
        if (i > 0) at[(i - 1) / 2] += i & 1 ? -1 : 1;
        found->halo_versions[i] = ashlari_view_version(ashlari_grid_view(&root->grid, at));
        if (mesh) found->mesh_versions[i] = version_among(mesh->inputs, mesh->input_count, at);
        if (collider)
            found->collider_versions[i] =
                version_among(collider->inputs, collider->input_count, at);
    }
}

static const char *why_unknown(const ashlar_world *world, const int32_t chunk[3],
                               ashlar_chunk_state state) {
    if (state == ASHLAR_STATE_LOADING) return "the host has not answered its load";
    if (state == ASHLAR_STATE_DECODED) return "it lands in the next ashlar_world_stream()";
    if (state == ASHLAR_STATE_FAILED) return "its load failed, and will be repeated";
    if (state == ASHLAR_STATE_CANCELLED) return "its load was cancelled";
    if (!world->stream) return "no edit has loaded it, and no background covers it";
    const ashlari_resident_block *block = ashlari_block_find(world->stream, chunk);
    return block && block->wanted & ashlari_block_bit(chunk)
               ? "its load waits to be taken, or for room in a budget"
               : "no viewer or ticket wants it";
}

static const char *why_unseen(const ashlar_world *world, const ashlar_explanation *found) {
    if (found->seen != found->stored) return "an overlay replaces the stored material";
    if (found->dirty) return "a rebuild is due, and what is published may be older than the cell";
    if (found->seen == ASHLAR_AIR) return "the cell is air";
    if (ashlari_traits_of(world->root->materials, found->seen)->pass == ASHLAR_PASS_NONE)
        return "its material is invisible";
    if (!(world->derive.artifacts & ASHLAR_ARTIFACT_MESH)) return "the world derives no meshes";
    if (!(found->wanted & ASHLAR_ARTIFACT_MESH)) return "no viewer or ticket wants its mesh";
    return found->mesh_generation ? "its mesh is published and current"
                                  : "its chunk shows no face, or is a background far from content";
}

static void summarize(const ashlar_world *world, const int32_t chunk[3],
                      ashlar_explanation *found) {
    const int32_t *missing = found->missing_chunk;
    if (found->stored == ASHLAR_UNKNOWN) {
        (void)snprintf(found->summary, sizeof found->summary, "its chunk is not loaded: %s",
                       why_unknown(world, chunk, found->state));
    } else if (found->incomplete) {
        (void)snprintf(found->summary, sizeof found->summary,
                       "its chunk cannot be derived until chunk (%ld, %ld, %ld) is loaded",
                       (long)missing[0], (long)missing[1], (long)missing[2]);
    } else {
        (void)snprintf(found->summary, sizeof found->summary, "%s", why_unseen(world, found));
    }
}

ashlar_status ashlar_world_explain_cell(const ashlar_world *world, const int32_t cell[3],
                                        ashlar_explanation *out_explanation) {
    if (!world || !ashlari_is_cell(cell) ||
        !ASHLARI_CAN_WRITE_SIZED(ashlar_explanation, out_explanation))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_snapshot *root = world->root;
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    const ashlari_kinds wanted = ashlari_kinds_over(ashlari_wanted_kinds, world, chunk) &
                                 ashlari_kinds_of(&world->derive, root, world->derive.artifacts);
    ashlar_explanation found = {
        .snapshot_version = root->version,
        .rules_version = root->materials->version,
        .stored = ashlari_grid_material(&root->source, cell),
        .seen = ashlari_grid_material(&root->grid, cell),
        .wanted = ashlari_artifacts_of(&world->derive, wanted),
        .dirty = ashlari_artifacts_of(&world->derive, ashlari_dirty_kinds(world, chunk))};
    found.state = state_of(world, chunk, found.stored != ASHLAR_UNKNOWN);
    found.incomplete = ashlari_artifacts_of(
        &world->derive, incomplete_kinds(world, chunk, wanted, found.missing_chunk));
    ashlar_safety_overlay safety;
    (void)ashlar_snapshot_get_safety_overlay(root, chunk, &safety);
    found.in_safety_overlay = safety.rows[ashlari_cell_index(cell) >> 4] >> (cell[0] & 15) & 1;
    const ashlari_resident *record =
        world->stream ? ashlari_table_find(&world->stream->residents, chunk) : NULL;
    found.unsaved = record && record->edited;
    add_overlays(ashlari_grid_view(&root->grid, chunk), cell, &found);
    add_versions(world, chunk, &found);
    summarize(world, chunk, &found);
    ashlari_write_sized(out_explanation, &found, sizeof found);
    return ASHLAR_OK;
}
