/* Creating and forking roots, and the public queries about a snapshot as a whole. */
#include "grid/snapshot/root.h"

#include "base/sized.h"

#include <ashlar/snapshot.h>

static void each_reference(const ashlar_snapshot *root, void (*count)(const void *object)) {
    count(root->materials);
    count(root->grid.tree.top);
    count(root->source.tree.top);
    count(root->grid.evicted.blocks.top);
    count(root->source.evicted.blocks.top);
    count(root->saved.blocks.top);
    count(root->deleted.top);
    count(root->placeholders.top);
    count(root->predictions.chunks.top);
    count(root->predictions.overlays.top);
    count(root->history);
    count(root->inbox);
    count(root->overlays.by_id.top);
    count(root->overlays.by_chunk.top);
    count(root->lods.top);
    if (root->settings.has_light) {
        count(root->sky.covers.top);
        count(root->sky.profiles.top);
    }
    for (int kind = 0; kind < ASHLARI_KIND_COUNT; kind++) {
        const ashlari_derived *derived = &root->derived[kind];
        /* Most kinds are unused, and one branch passes each of those by. */
        if (!((uintptr_t)derived->results.top | (uintptr_t)derived->safety.top |
              (uintptr_t)derived->graphs.top))
            continue;
        count(derived->results.top);
        count(derived->safety.top);
        count(derived->graphs.top);
    }
    count(root->ledger); /* Last, since the sets live in its heap. */
}

static void retain(const void *object) {
    ashlari_retain(object);
}

static void release(const void *object) {
    ashlari_release(object);
}

static void drop_root(void *root) {
    each_reference(root, release);
}

ashlar_snapshot *ashlari_root_create(ashlari_heap *heap, const ashlari_settings *settings) {
    ashlar_snapshot *root = ashlari_object_create(heap, sizeof *root, drop_root);
    if (!root) return NULL;
    *root = (ashlar_snapshot){.object = root->object,
                              .version = ASHLARI_FIRST_VERSION,
                              .settings = *settings,
                              .materials = ashlari_materials_create(heap),
                              .ledger = ashlari_ledger_create(heap)};
    if (root->materials && root->ledger) return root;
    ashlari_release(root);
    return NULL;
}

ashlar_snapshot *ashlari_root_fork(const ashlar_snapshot *base) {
    ashlar_snapshot *root = ashlari_object_create(base->object.heap, sizeof *root, drop_root);
    if (!root) return NULL;
    /* Skip the header: other threads may be changing its reference count. */
    const size_t skip = sizeof(ashlari_object);
    memcpy((char *)root + skip, (const char *)base + skip, sizeof *root - skip);
    each_reference(root, retain);
    return root;
}

void ashlar_snapshot_retain(const ashlar_snapshot *snapshot) {
    ashlari_retain(snapshot);
}

void ashlar_snapshot_release(const ashlar_snapshot *snapshot) {
    ashlari_release(snapshot);
}

ashlar_status ashlar_snapshot_get_info(const ashlar_snapshot *snapshot,
                                       ashlar_snapshot_info *out_info) {
    if (!snapshot || !ASHLARI_CAN_WRITE_SIZED(ashlar_snapshot_info, out_info)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_snapshot_info info = {
        .up = snapshot->settings.up,
        .cell_size = snapshot->settings.cell_size,
        .version = snapshot->version,
        .rules_version = snapshot->materials->version,
        .solid_chunks = ashlari_tree_solid_bounds(&snapshot->source.tree),
        .simd = snapshot->settings.simd,
        .background_count = snapshot->source.backgrounds.count,
    };
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_get_background(const ashlar_snapshot *snapshot, uint32_t index,
                                             ashlar_box *out_chunks,
                                             ashlar_material_id *out_material) {
    if (out_material) *out_material = ASHLAR_UNKNOWN;
    if (!snapshot || index >= snapshot->source.backgrounds.count || !out_chunks || !out_material) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlari_background *background = &snapshot->source.backgrounds.items[index];
    *out_chunks = background->chunks;
    *out_material = (ashlar_material_id)background->material;
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_get_material(const ashlar_snapshot *snapshot, ashlar_material_id id,
                                           ashlar_material *out_material) {
    if (!snapshot || id == ASHLAR_UNKNOWN ||
        !ASHLARI_CAN_WRITE_SIZED(ashlar_material, out_material)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_material material;
    ashlari_materials_get(snapshot->materials, id, &material);
    ashlari_write_sized(out_material, &material, sizeof material);
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_find_material(const ashlar_snapshot *snapshot, const char *name,
                                            ashlar_material_id *out_id) {
    if (out_id) *out_id = ASHLAR_UNKNOWN;
    if (!snapshot || !name || !out_id) return ASHLAR_ERROR_ARGUMENT;
    *out_id = ashlari_materials_find(snapshot->materials, name);
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_get_surface(const ashlar_snapshot *snapshot,
                                          ashlar_surface *out_surface) {
    if (out_surface) *out_surface = snapshot ? snapshot->settings.surface : ASHLAR_SURFACE_DEFAULT;
    return snapshot && out_surface ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
