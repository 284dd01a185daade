#include "grid/sky/cover.h"

#include "base/array.h"
#include "base/error.h"

const ashlari_cover *ashlari_covers_find(ashlari_covers covers, int32_t height) {
    size_t first = 0;
    for (size_t end = covers.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (covers.items[middle].low > height) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < covers.count ? &covers.items[first] : NULL;
}

bool ashlari_cover_equals(const ashlari_cover *a, const ashlari_cover *b) {
    return a->low == b->low && a->high == b->high && a->cells == b->cells &&
           ashlari_columns_equal(&a->open, &b->open);
}

static void drop_leaf(void *object) {
    const ashlari_cover_leaf *leaf = object;
    for (size_t i = 0; i < leaf->count; i++) ashlari_slot_release(leaf->items[i].cells);
}

static ashlar_status set_each(ashlar_snapshot *root, const ashlar_box *stacks,
                              const ashlari_cover_leaf *leaf) {
    ASHLARI_EACH_IN_BOX (stack, stacks)
        ASHLARI_TRY(
            ashlari_tree_set(&root->sky.covers, root->object.heap, stack, ashlari_slot_of(leaf)));
    return ASHLAR_OK;
}

ashlar_status ashlari_covers_set(ashlar_snapshot *root, const ashlar_box *chunks,
                                 ashlari_covers covers) {
    ashlari_heap *heap = root->object.heap;
    const ashlar_box stacks = ashlari_stacks_of(root, chunks);
    if (covers.count == 0) {
        /* Whole heights, so that a fill can take whole nodes. */
        const ashlar_box whole =
            ashlari_stacks_between(root, chunks, -ASHLAR_CHUNK_LIMIT, ASHLAR_CHUNK_LIMIT - 1);
        return ashlari_tree_fill(&root->sky.covers, heap,
                                 ashlari_box_is_single(&stacks) ? &stacks : &whole, ASHLARI_ABSENT);
    }
    const size_t bytes = covers.count * sizeof(ashlari_cover);
    ashlari_cover_leaf *leaf = ashlari_object_create(heap, sizeof *leaf + bytes, drop_leaf);
    if (!leaf) return ASHLAR_ERROR_MEMORY;
    leaf->branch.solid = 0;
    leaf->count = covers.count;
    memcpy(leaf->items, covers.items, bytes);
    for (size_t i = 0; i < covers.count; i++) ashlari_slot_retain(covers.items[i].cells);
    const ashlar_status status = set_each(root, &stacks, leaf);
    ashlari_release(leaf);
    return status;
}

/* Appends the part of `cover` from `low` to `high` to a list that has room. Runs of air thus become
 * one cover. */
static void append(ashlari_array *list, const ashlari_cover *cover, int32_t low, int32_t high) {
    ashlari_cover part = *cover;
    part.low = ashlari_max(part.low, low);
    part.high = ashlari_min(part.high, high);
    if (part.low > part.high) return;
    ashlari_cover *items = list->items;
    ashlari_cover *last = list->count > 0 ? &items[list->count - 1] : NULL;
    ASHLARI_ASSERT(list->count < list->capacity && (!last || last->low > part.high));
    if (last && last->low == part.high + 1 && !last->cells && !part.cells &&
        ashlari_columns_equal(&last->open, &part.open)) {
        last->low = part.low;
        last->materials |= part.materials;
    } else {
        items[list->count++] = part;
    }
}

/* A change to the covers of one stack, or of many. */
typedef struct change {
    ashlar_snapshot *root;
    int32_t low; /* The heights to clear. */
    int32_t high;
    const ashlari_cover *added; /* What to put there, or NULL. */
    uint64_t materials;         /* Covers with any of these go, at any height. */
} change;

static ashlar_status apply(const change *job, const ashlar_box *stack) {
    const ashlari_covers old = ashlari_covers_of(job->root, stack->min);
    ashlari_array list = ashlari_array_make(job->root->object.heap, sizeof(ashlari_cover));
    ASHLARI_TRY(ashlari_array_reserve(&list, old.count + 3));
    for (size_t i = 0; i < old.count; i++) {
        if (!(old.items[i].materials & job->materials))
            append(&list, &old.items[i], job->high + 1, INT32_MAX);
    }
    if (job->added) append(&list, job->added, job->low, job->high);
    for (size_t i = 0; i < old.count; i++) {
        if (!(old.items[i].materials & job->materials))
            append(&list, &old.items[i], INT32_MIN, job->low - 1);
    }
    const ashlar_status status =
        ashlari_covers_set(job->root, stack, (ashlari_covers){list.items, list.count});
    ashlari_array_clear(&list);
    return status;
}

ashlar_status ashlari_covers_add(ashlar_snapshot *root, const int32_t chunk[3],
                                 const ashlari_cover *cover) {
    ASHLARI_ASSERT(cover->low <= cover->high && cover->high <= ashlari_sky_top(root));
    const ashlar_box stack = ashlari_box_at(chunk);
    return apply(&(change){root, cover->low, cover->high, cover, 0}, &stack);
}

static ashlar_status apply_if_needed(void *user, const ashlar_box *stack, ashlari_slot slot) {
    const change *job = user;
    const ashlari_cover_leaf *leaf = ashlari_branch_of(slot);
    if (!leaf) return ASHLAR_OK;
    const ashlari_cover *nearest =
        ashlari_covers_find((ashlari_covers){leaf->items, leaf->count}, job->high);
    bool is_needed = nearest && nearest->high >= job->low;
    for (size_t i = 0; job->materials && i < leaf->count; i++)
        is_needed |= (leaf->items[i].materials & job->materials) != 0;
    return is_needed ? apply(job, stack) : ASHLAR_OK;
}

static ashlar_status apply_to_stacks(change job, const ashlar_box *chunks) {
    const ashlar_box stacks = ashlari_stacks_of(job.root, chunks);
    if (ashlari_box_is_single(&stacks))
        return apply_if_needed(&job, &stacks, ashlari_tree_get(&job.root->sky.covers, stacks.min));
    ashlari_tree old = ashlari_tree_copy(&job.root->sky.covers);
    const ashlar_status status = ashlari_tree_visit(&old, &stacks, apply_if_needed, &job);
    ashlari_tree_clear(&old);
    return status;
}

ashlar_status ashlari_covers_remove(ashlar_snapshot *root, const ashlar_box *chunks) {
    const int up = ashlari_up_axis(root);
    if (!root->sky.covers.top) return ASHLAR_OK;
    return apply_to_stacks((change){root, chunks->min[up], chunks->max[up], NULL, 0}, chunks);
}

ashlar_status ashlari_covers_remove_materials(ashlar_snapshot *root, uint64_t materials) {
    const ashlar_box all = ashlari_all_chunks();
    const int32_t above_all = ASHLAR_CHUNK_LIMIT;
    return apply_to_stacks((change){root, above_all, above_all, NULL, materials}, &all);
}
