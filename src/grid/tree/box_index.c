/* Building and querying the BVH of grid/tree/box_index.h. */
#include "grid/tree/box_index.h"

#define LEAF UINT32_MAX

typedef struct node {
    ashlar_box box;
    uint32_t children[2]; /* In a leaf: its item, and LEAF. */
} node;

ashlari_box_index ashlari_box_index_make(ashlari_heap *heap) {
    return (ashlari_box_index){ashlari_array_make(heap, sizeof(node))};
}

ashlar_status ashlari_box_index_reserve(ashlari_box_index *index, size_t count) {
    if (count > INT32_MAX) return ASHLAR_ERROR_MEMORY;
    if (2 * count <= index->nodes.count) return ASHLAR_OK;
    return ashlari_array_reserve(&index->nodes, 2 * count - index->nodes.count);
}

void ashlari_box_index_add(ashlari_box_index *index, const ashlar_box *box, size_t item) {
    ASHLARI_ASSERT(index->nodes.count < index->nodes.capacity);
    ASHLARI_ASSERT(item <= UINT32_MAX && !ashlari_box_is_empty(box));
    ((node *)index->nodes.items)[index->nodes.count++] = (node){*box, {(uint32_t)item, LEAF}};
}

/* Partitions the leaves by their min corners, at the midpoint of the widest axis, and returns the
 * size of the first part. Each call halves an extent or a count, which bounds the tree's depth by
 * the bits in those. */
static uint32_t split(node *leaves, uint32_t count) {
    ashlar_box starts = ashlari_box_none();
    for (uint32_t i = 0; i < count; i++) {
        const ashlar_box start = ashlari_box_at(leaves[i].box.min);
        starts = ashlari_box_union(&starts, &start);
    }
    if (ashlari_box_is_single(&starts)) return count / 2;
    int axis = 0;
    for (int other = 1; other < 3; other++) {
        if (starts.max[other] - starts.min[other] > starts.max[axis] - starts.min[axis])
            axis = other;
    }
    const int32_t middle = starts.min[axis] + (starts.max[axis] - starts.min[axis]) / 2;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        const node leaf = leaves[i];
        if (leaf.box.min[axis] > middle) continue;
        leaves[i] = leaves[low];
        leaves[low++] = leaf;
    }
    return low;
}

/* Builds the subtree over these leaves, and returns its index. */
static uint32_t build(ashlari_array *array, uint32_t first, uint32_t count) {
    if (count == 1) return first;
    node *nodes = array->items;
    const uint32_t low_count = split(nodes + first, count);
    ASHLARI_ASSERT(low_count > 0 && low_count < count);
    const uint32_t low = build(array, first, low_count);
    const uint32_t high = build(array, first + low_count, count - low_count);
    ASHLARI_ASSERT(array->count < array->capacity);
    nodes[array->count] = (node){ashlari_box_union(&nodes[low].box, &nodes[high].box), {low, high}};
    return (uint32_t)array->count++;
}

void ashlari_box_index_finish(ashlari_box_index *index) {
    if (index->nodes.count > 0) (void)build(&index->nodes, 0, (uint32_t)index->nodes.count);
}

static void visit(const node *nodes, size_t at, const ashlar_box *box,
                  ashlari_item_visitor *visitor, void *user) {
    for (; ashlari_boxes_overlap(&nodes[at].box, box); at = nodes[at].children[1]) {
        if (nodes[at].children[1] == LEAF) {
            visitor(user, nodes[at].children[0]);
            return;
        }
        visit(nodes, nodes[at].children[0], box, visitor, user);
    }
}

void ashlari_box_index_visit(const ashlari_box_index *index, const ashlar_box *box,
                             ashlari_item_visitor *visitor, void *user) {
    if (index->nodes.count > 0)
        visit(index->nodes.items, index->nodes.count - 1, box, visitor, user);
}

static int64_t squared_distance(const ashlar_box *box, const int32_t chunk[3]) {
    int64_t square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t distance =
            ashlari_max(ashlari_max(box->min[axis] - chunk[axis], chunk[axis] - box->max[axis]), 0);
        square += distance * distance;
    }
    return square;
}

static int64_t nearest(const node *nodes, size_t at, const int32_t chunk[3], int64_t max_square) {
    const uint32_t *children = nodes[at].children;
    const int64_t square = squared_distance(&nodes[at].box, chunk);
    if (square >= max_square) return max_square;
    if (children[1] == LEAF) return square;
    const bool nearer = squared_distance(&nodes[children[1]].box, chunk) <
                        squared_distance(&nodes[children[0]].box, chunk);
    return nearest(nodes, children[!nearer], chunk,
                   nearest(nodes, children[nearer], chunk, max_square));
}

int64_t ashlari_box_index_nearest(const ashlari_box_index *index, const int32_t chunk[3],
                                  int64_t max_square) {
    if (index->nodes.count == 0) return max_square;
    return nearest(index->nodes.items, index->nodes.count - 1, chunk, max_square);
}
