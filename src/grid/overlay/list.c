/* Changing, searching and comparing the lists of list.h. */
#include "grid/overlay/list.h"

#include "base/error.h"

typedef struct change {
    ashlari_heap *heap;
    ashlari_list_item item; /* Its overlay is NULL to remove its id. */
    uint64_t version;
} change;

static ashlar_box cells_of(const ashlari_list_item *item) {
    return (ashlar_box){{item->min[0], item->min[1], item->min[2]},
                        {item->max[0], item->max[1], item->max[2]}};
}

/* The lowest id of the upper half of a node that has both of these, which differ. */
static ashlar_overlay_id middle_of(ashlar_overlay_id first, ashlar_overlay_id last) {
    const uint32_t bit = ashlari_highest_bit(first ^ last);
    return last >> bit << bit;
}

static void drop_node(void *object) {
    const ashlari_overlay_list *node = object;
    for (int i = 0; i < 2; i++) ashlari_release(node->halves[i]);
    for (size_t i = 0; !node->halves[0] && i < node->count; i++)
        ashlari_release(node->items[i].overlay);
}

static ashlari_overlay_list *create_node(const change *put, size_t item_count) {
    ashlari_overlay_list *node = ashlari_object_create(
        put->heap, sizeof *node + item_count * sizeof node->items[0], drop_node);
    if (!node) return NULL;
    *node = (ashlari_overlay_list){.branch = {node->branch.object, UINT64_MAX},
                                   .version = put->version};
    return node;
}

static void add_material(ashlari_overlay_list *node, ashlar_material_id material) {
    if (node->material_count > ASHLARI_LISTED_MATERIALS) return;
    for (uint32_t i = 0; i < node->material_count; i++) {
        if (node->materials[i] == material) return;
    }
    if (node->material_count < ASHLARI_LISTED_MATERIALS)
        node->materials[node->material_count] = material;
    node->material_count++;
}

/* Takes over both references. NULL if either is NULL, or if memory ran out. */
static const ashlari_overlay_list *join(const change *put, const ashlari_overlay_list *low,
                                        const ashlari_overlay_list *high) {
    ashlari_overlay_list *node = low && high ? create_node(put, 0) : NULL;
    if (!node) {
        ashlari_release(low);
        ashlari_release(high);
        return NULL;
    }
    ASHLARI_ASSERT(low->last_id < middle_of(low->first_id, high->last_id));
    ASHLARI_ASSERT(high->first_id >= middle_of(low->first_id, high->last_id));
    node->halves[0] = low;
    node->halves[1] = high;
    node->count = low->count + high->count;
    node->first_id = low->first_id;
    node->last_id = high->last_id;
    node->sorts = low->sorts | high->sorts;
    for (size_t row = 0; row < 256; row++)
        node->covered.rows[row] = low->covered.rows[row] | high->covered.rows[row];
    const bool overflows = high->material_count > ASHLARI_LISTED_MATERIALS;
    node->material_count = (overflows ? high : low)->material_count;
    memcpy(node->materials, low->materials, sizeof node->materials);
    for (uint32_t i = 0; !overflows && i < high->material_count; i++)
        add_material(node, high->materials[i]);
    return node;
}

/* A list of some sorted items. NULL if memory ran out. */
static const ashlari_overlay_list *build(const change *put, const ashlari_list_item *items,
                                         size_t count) {
    ASHLARI_ASSERT(count > 0);
    if (count > ASHLARI_LEAF_OVERLAYS) {
        const ashlar_overlay_id middle = middle_of(items[0].id, items[count - 1].id);
        size_t low_count = 1;
        while (items[low_count].id < middle) low_count++;
        const ashlari_overlay_list *low = build(put, items, low_count);
        return join(put, low, build(put, items + low_count, count - low_count));
    }
    ashlari_overlay_list *leaf = create_node(put, count);
    if (!leaf) return NULL;
    leaf->count = count;
    leaf->first_id = items[0].id;
    leaf->last_id = items[count - 1].id;
    for (size_t i = 0; i < count; i++) {
        leaf->items[i] = items[i];
        leaf->sorts |= items[i].sorts;
        ashlari_retain(items[i].overlay);
        if (!(items[i].sorts & ASHLARI_ENABLED_OVERLAYS)) continue;
        const ashlar_box local = cells_of(&items[i]);
        ashlari_mask_fill(&leaf->covered, &local, true);
        add_material(leaf, items[i].overlay->given.material);
    }
    return leaf;
}

/* Appends the items of `node`, but not that of the id `left_out`. Returns the new count. */
static size_t gather(const ashlari_overlay_list *node, ashlar_overlay_id left_out,
                     ashlari_list_item *items, size_t count) {
    if (node->halves[0])
        return gather(node->halves[1], left_out, items,
                      gather(node->halves[0], left_out, items, count));
    for (size_t i = 0; i < node->count; i++) {
        if (node->items[i].id != left_out) items[count++] = node->items[i];
    }
    return count;
}

/* Changes a node that is small enough to end up as a leaf, or was one, by building it anew. */
static ASHLARI_NOINLINE ashlar_status rebuild(const change *put, const ashlari_overlay_list *node,
                                              const ashlari_overlay_list **out_node) {
    ashlari_list_item items[ASHLARI_LEAF_OVERLAYS + 2];
    size_t count = node ? gather(node, put->item.id, items, 0) : 0;
    if (put->item.overlay) {
        size_t place = count++;
        for (; place > 0 && items[place - 1].id > put->item.id; place--)
            items[place] = items[place - 1];
        items[place] = put->item;
    }
    *out_node = count > 0 ? build(put, items, count) : NULL;
    return count == 0 || *out_node ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

static const ashlari_overlay_list *shared(const ashlari_overlay_list *node) {
    ashlari_retain(node);
    return node;
}

static ashlar_status put_in(const change *put, const ashlari_overlay_list *node,
                            const ashlari_overlay_list **out_node) {
    if (!node || node->count <= ASHLARI_LEAF_OVERLAYS + 1) return rebuild(put, node, out_node);
    const ashlar_overlay_id id = put->item.id;
    const ashlar_overlay_id middle = middle_of(node->first_id, node->last_id);
    const bool is_high = id >= middle;
    /* An id that differs from the node's in a higher bit than they do goes beside the node. */
    const bool is_outside = put->item.overlay && (id ^ middle) >> ashlari_lowest_bit(middle) > 1;
    const ashlari_overlay_list *kept = is_outside ? node : node->halves[!is_high];
    const ashlari_overlay_list *changed;
    ASHLARI_TRY(put_in(put, is_outside ? NULL : node->halves[is_high], &changed));
    if (!changed) {
        /* A copy, so that it has the version. */
        *out_node = join(put, shared(kept->halves[0]), shared(kept->halves[1]));
    } else {
        *out_node = is_high ? join(put, shared(kept), changed) : join(put, changed, shared(kept));
    }
    return *out_node ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

static ashlari_list_item item_of(const ashlari_overlay *overlay, const int32_t chunk[3]) {
    const ashlar_overlay *given = &overlay->given;
    const uint32_t sort = given->flags & ASHLAR_OVERLAY_OFF      ? ASHLARI_DISABLED_OVERLAYS
                          : given->kind == ASHLAR_OVERLAY_OBJECT ? ASHLARI_OBJECTS
                                                                 : ASHLARI_CELL_OVERLAYS;
    ashlari_list_item item = {.overlay = overlay,
                              .id = overlay->id,
                              .sorts = (uint8_t)(sort | (given->door_keys ? ASHLARI_DOORS : 0))};
    const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, chunk);
    for (int axis = 0; axis < 3; axis++) {
        item.min[axis] = (uint8_t)local.min[axis];
        item.max[axis] = (uint8_t)local.max[axis];
    }
    return item;
}

ashlar_status ashlari_overlay_list_put(const ashlari_overlay_list *list, ashlari_heap *heap,
                                       const int32_t chunk[3], ashlar_overlay_id id,
                                       const ashlari_overlay *overlay, uint64_t version,
                                       const ashlari_overlay_list **out_list) {
    ASHLARI_ASSERT(id != 0 && (!overlay || overlay->id == id));
    const change put = {heap, overlay ? item_of(overlay, chunk) : (ashlari_list_item){.id = id},
                        version};
    return put_in(&put, list, out_list);
}

static bool may_have(const ashlari_overlay_list *node, uint32_t sorts, const ashlar_box *local) {
    if (!(node->sorts & sorts)) return false;
    /* The mask leaves disabled overlays out. */
    if (!local ||
        (node->sorts & ASHLARI_DISABLED_OVERLAYS && sorts & ~(uint32_t)ASHLARI_ENABLED_OVERLAYS))
        return true;
    return ashlari_box_is_single(local)
               ? ashlari_mask_get(&node->covered, ashlari_cell_index(local->min))
               : ashlari_mask_touches(&node->covered, local);
}

const ashlari_overlay *ashlari_overlay_list_next(const ashlari_overlay_list *list, uint32_t sorts,
                                                 const ashlar_box *local, ashlar_overlay_id after) {
    for (; list && list->last_id > after; list = list->halves[1]) {
        /* A walk comes back to a node for each overlay in it, but need not test its mask again. */
        if (!may_have(list, sorts, list->first_id > after ? local : NULL)) break;
        if (list->halves[0]) {
            const ashlari_overlay *found =
                ashlari_overlay_list_next(list->halves[0], sorts, local, after);
            if (found) return found;
            continue;
        }
        for (const ashlari_list_item *item = list->items; item < list->items + list->count;
             item++) {
            if (item->id <= after || !(item->sorts & sorts)) continue;
            const ashlar_box cells = cells_of(item);
            if (!local || ashlari_boxes_overlap(&cells, local)) return item->overlay;
        }
    }
    return NULL;
}

bool ashlari_overlay_list_any(const ashlari_overlay_list *list, ashlari_material_test *test,
                              const void *user) {
    if (list->material_count <= ASHLARI_LISTED_MATERIALS) {
        for (uint32_t i = 0; i < list->material_count; i++) {
            if (test(user, list->materials[i])) return true;
        }
        return false;
    }
    if (list->halves[0]) {
        return ashlari_overlay_list_any(list->halves[0], test, user) ||
               ashlari_overlay_list_any(list->halves[1], test, user);
    }
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ENABLED_OVERLAYS, NULL) {
        if (test(user, overlay->given.material)) return true;
    }
    return false;
}

static const ashlari_overlay *any_after(const ashlari_overlay_list *list, ashlar_overlay_id id) {
    return ashlari_overlay_list_next(list, ASHLARI_ALL_OVERLAYS, NULL, id);
}

static void diff_by_merging(const ashlari_overlay_list *const lists[2],
                            ashlari_overlay_diff_visitor *visitor, void *user) {
    const ashlari_overlay *a = any_after(lists[0], 0);
    const ashlari_overlay *b = any_after(lists[1], 0);
    while (a || b) {
        const ashlari_overlay *before = a && (!b || a->id <= b->id) ? a : NULL;
        const ashlari_overlay *after = b && (!a || b->id <= a->id) ? b : NULL;
        if (before != after) visitor(user, before, after);
        if (before) a = any_after(lists[0], a->id);
        if (after) b = any_after(lists[1], b->id);
    }
}

/* Cuts a node at the id `middle`. False for a leaf with ids on both sides. */
static bool cut_at(const ashlari_overlay_list *node, ashlar_overlay_id middle,
                   const ashlari_overlay_list *out_halves[2]) {
    const bool is_low = node->last_id < middle;
    const bool is_high = node->first_id >= middle;
    out_halves[0] = is_low ? node : is_high ? NULL : node->halves[0];
    out_halves[1] = is_high ? node : is_low ? NULL : node->halves[1];
    return is_low || is_high || node->halves[0];
}

void ashlari_overlay_list_diff(const ashlari_overlay_list *before,
                               const ashlari_overlay_list *after,
                               ashlari_overlay_diff_visitor *visitor, void *user) {
    if (before == after) return;
    if (before && after && (before->halves[0] || after->halves[0])) {
        const ashlar_overlay_id middle =
            middle_of(before->first_id < after->first_id ? before->first_id : after->first_id,
                      before->last_id > after->last_id ? before->last_id : after->last_id);
        const ashlari_overlay_list *halves[2][2];
        if (cut_at(before, middle, halves[0]) && cut_at(after, middle, halves[1])) {
            for (int i = 0; i < 2; i++)
                ashlari_overlay_list_diff(halves[0][i], halves[1][i], visitor, user);
            return;
        }
    }
    diff_by_merging((const ashlari_overlay_list *const[2]){before, after}, visitor, user);
}
