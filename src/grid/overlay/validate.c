/* Checking overlays, their two indexes, and the masks of patches. */
#include "grid/overlay/validate.h"

#include "grid/overlay/view.h"
#include "grid/tree/validate.h"

static ashlari_fault validate_shape(const ashlari_overlay *overlay) {
    const ashlar_overlay *given = &overlay->given;
    const ashlar_box *cells = &overlay->cells;
    ASHLARI_REQUIRE(given->material != ASHLAR_UNKNOWN && ashlari_is_cell_box(cells));
    for (int axis = 0; axis < 3; axis++)
        ASHLARI_REQUIRE(cells->max[axis] - cells->min[axis] < ASHLAR_MAX_OVERLAY_SIZE);
    if (given->kind == ASHLAR_OVERLAY_CELLS) {
        ASHLARI_REQUIRE(memcmp(cells, &given->cells, sizeof *cells) == 0);
        return NULL;
    }
    ASHLARI_REQUIRE(given->kind == ASHLAR_OVERLAY_OBJECT && given->material != ASHLAR_AIR);
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_REQUIRE(overlay->min[axis] < overlay->max[axis]);
        ASHLARI_REQUIRE(cells->min[axis] == overlay->min[axis] >> ASHLARI_OBJECT_SHIFT);
        ASHLARI_REQUIRE(cells->max[axis] == (overlay->max[axis] - 1) >> ASHLARI_OBJECT_SHIFT);
    }
    return NULL;
}

static ashlari_fault validate_overlay(const void *user, const ashlar_box *key, ashlari_slot slot) {
    const ashlari_overlays *overlays = user;
    ASHLARI_REQUIRE(ashlari_is_branch(slot));
    const ashlari_overlay *overlay = ashlari_branch_of(slot);
    ASHLARI_REQUIRE(overlay->id != 0 && overlay->id <= overlays->last_id);
    int32_t expected[3];
    ashlari_overlay_key(overlay->id, expected);
    ASHLARI_REQUIRE(ashlari_box_contains(key, expected));
    return validate_shape(overlay);
}

static bool lists_material(const ashlari_overlay_list *node, ashlar_material_id material) {
    bool found = node->material_count > ASHLARI_LISTED_MATERIALS;
    for (uint32_t i = 0; !found && i < node->material_count; i++)
        found = node->materials[i] == material;
    return found;
}

/* Checks what a node says about the overlays under it. */
static ashlari_fault validate_summary(const ashlari_overlay_list *node, const int32_t chunk[3]) {
    ashlari_mask covered = {0};
    size_t count = 0;
    uint32_t sorts = 0;
    ashlar_overlay_id last = 0;
    ASHLARI_EACH_OVERLAY (overlay, node, ASHLARI_ALL_OVERLAYS, NULL) {
        ASHLARI_REQUIRE(overlay->id > last && (count++ > 0 || overlay->id == node->first_id));
        last = overlay->id;
        const bool is_object = overlay->given.kind == ASHLAR_OVERLAY_OBJECT;
        const bool is_off = overlay->given.flags & ASHLAR_OVERLAY_OFF;
        sorts |= is_off      ? ASHLARI_DISABLED_OVERLAYS
                 : is_object ? ASHLARI_OBJECTS
                             : ASHLARI_CELL_OVERLAYS;
        if (overlay->given.door_keys) sorts |= ASHLARI_DOORS;
        if (is_off) continue;
        const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, chunk);
        ashlari_mask_fill(&covered, &local, true);
        ASHLARI_REQUIRE(lists_material(node, overlay->given.material));
    }
    ASHLARI_REQUIRE(count == node->count && last == node->last_id && sorts == node->sorts);
    ASHLARI_REQUIRE(memcmp(&covered, &node->covered, sizeof covered) == 0);
    return NULL;
}

static ashlari_fault validate_node(const ashlari_overlays *overlays, const ashlar_box *chunk,
                                   const ashlari_overlay_list *node) {
    const bool is_leaf = node->count <= ASHLARI_LEAF_OVERLAYS;
    ASHLARI_REQUIRE(node->count > 0 && is_leaf == !node->halves[0] && is_leaf == !node->halves[1]);
    for (size_t i = 0; is_leaf && i < node->count; i++) {
        const ashlari_list_item *item = &node->items[i];
        const ashlari_overlay *overlay = item->overlay;
        const ashlar_box chunks = ashlari_chunks_of(&overlay->cells);
        ASHLARI_REQUIRE(ashlari_box_covers(&chunks, chunk) && item->id == overlay->id);
        ASHLARI_REQUIRE(ashlari_overlays_find(overlays, overlay->id) == overlay);
        const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, chunk->min);
        for (int axis = 0; axis < 3; axis++)
            ASHLARI_REQUIRE(item->min[axis] == local.min[axis] &&
                            item->max[axis] == local.max[axis]);
    }
    for (int i = 0; !is_leaf && i < 2; i++) {
        const ashlari_overlay_list *half = node->halves[i];
        const uint32_t bit = ashlari_highest_bit(node->first_id ^ node->last_id);
        ASHLARI_REQUIRE((half->first_id ^ half->last_id) >> bit == 0);
        ASHLARI_VALIDATE(validate_node(overlays, chunk, half));
    }
    return validate_summary(node, chunk->min);
}

static ashlari_fault validate_list(const void *overlays, const ashlar_box *chunk,
                                   ashlari_slot slot) {
    ASHLARI_REQUIRE(ashlari_is_branch(slot));
    return validate_node(overlays, chunk, ashlari_branch_of(slot));
}

/* An overlay, of these or of earlier ones, is in a list of its chunks exactly if it is current. */
static ashlari_fault validate_listing(const ashlari_overlays *overlays,
                                      const ashlari_overlay *overlay, const int32_t chunk[3]) {
    const ashlari_overlay_list *list =
        ashlari_branch_of(ashlari_tree_get(&overlays->by_chunk, chunk));
    const bool listed =
        ashlari_overlay_list_next(list, ASHLARI_ALL_OVERLAYS, NULL, overlay->id - 1) == overlay;
    ASHLARI_REQUIRE(listed == (ashlari_overlays_find(overlays, overlay->id) == overlay));
    return NULL;
}

static ashlari_fault validate_changed_overlay(const void *overlays, const ashlar_box *key,
                                              ashlari_slot slot) {
    (void)key;
    const ashlari_overlay *overlay = ashlari_branch_of(slot);
    if (!overlay) return NULL;
    const ashlar_box chunks = ashlari_chunks_of(&overlay->cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks)
        ASHLARI_VALIDATE(validate_listing(overlays, overlay, chunk));
    return NULL;
}

static ashlari_fault validate_replaced_list(const void *overlays, const ashlar_box *chunk,
                                            ashlari_slot slot) {
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ALL_OVERLAYS, NULL)
        ASHLARI_VALIDATE(validate_listing(overlays, overlay, chunk->min));
    return NULL;
}

static ashlari_fault validate_diff(const ashlari_tree *earlier, const ashlari_tree *tree,
                                   ashlari_diff_visitor *side, ashlari_slot_validator *check,
                                   const ashlari_overlays *overlays) {
    ashlari_slot_check walk = {check, overlays, NULL};
    (void)ashlari_tree_diff(earlier, tree, side, &walk);
    return walk.fault;
}

ashlari_fault ashlari_overlays_validate(const ashlari_overlays *overlays,
                                        const ashlari_overlays *earlier) {
    const ashlari_tree *by_id = &overlays->by_id;
    const ashlari_tree *by_chunk = &overlays->by_chunk;
    ASHLARI_REQUIRE(overlays->last_id >= earlier->last_id);
    ASHLARI_VALIDATE(
        ashlari_tree_validate_since(by_id, &earlier->by_id, validate_overlay, overlays));
    ASHLARI_VALIDATE(
        ashlari_tree_validate_since(by_chunk, &earlier->by_chunk, validate_list, overlays));
    ASHLARI_VALIDATE(validate_diff(&earlier->by_id, by_id, ashlari_check_slot_before,
                                   validate_changed_overlay, overlays));
    ASHLARI_VALIDATE(validate_diff(&earlier->by_id, by_id, ashlari_check_slot_after,
                                   validate_changed_overlay, overlays));
    return validate_diff(&earlier->by_chunk, by_chunk, ashlari_check_slot_before,
                         validate_replaced_list, overlays);
}

static ashlari_fault validate_patch_masks(const ashlar_chunk *leaf, const ashlari_patch *patch) {
    for (uint32_t cell = 0; cell < ASHLAR_CHUNK_CELLS; cell++) {
        const uint32_t x = cell & 15, y = cell >> 4 & 15, z = cell >> 8;
        const uint64_t brick = leaf->payload[ashlari_child_index(x / 4, y / 4, z / 4)];
        const bool occupied = brick >> ashlari_child_index(x, y, z) & 1;
        ASHLARI_REQUIRE(occupied == (ashlari_mask_get(&patch->list->covered, cell) ||
                                     ashlari_view_material(patch->source, cell) != ASHLAR_AIR));
    }
    for (uint32_t brick = 0; brick < 64; brick++)
        ASHLARI_REQUIRE((leaf->branch.solid >> brick & 1) == (leaf->payload[brick] != 0));
    return NULL;
}

ashlari_fault ashlari_patch_validate(const ashlar_chunk *leaf) {
    ASHLARI_REQUIRE(ashlari_chunk_is_patched(leaf) && leaf->bits == 0 && leaf->palette_size == 0);
    const ashlari_patch *patch = ashlari_leaf_patch(leaf);
    ASHLARI_REQUIRE(ashlari_is_content(patch->source) && !ashlari_view_patch(patch->source));
    ASHLARI_REQUIRE(leaf->version == ashlari_view_version(patch->source));
    for (uint32_t extra = 0; extra < ASHLARI_EXTRA_COUNT; extra++)
        ASHLARI_REQUIRE(leaf->extras[extra] == ashlari_view_extra(patch->source, extra));
    return validate_patch_masks(leaf, patch);
}
