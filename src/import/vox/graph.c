/* A depth-first traversal of the scene graph, with an explicit stack.
 *
 * Nodes can be shared, so a few bytes can describe any number of instances. The graph is therefore
 * traversed twice: first to count against the limits, and only then to store the instances. */
#include "import/vox/graph.h"

#include "base/error.h"
#include "base/platform/bits.h"
#include "import/vox/node.h"

/* One node on the path from the root. */
typedef struct path_entry {
    ashlari_vox_node *node;
    ashlari_vox_cursor children;     /* Those still to visit. */
    ashlari_vox_transform transform; /* From the node to the scene. */
    bool hidden;
} path_entry;

typedef struct walk {
    ashlari_vox_reader *reader;
    ashlari_array path; /* path_entry */
    bool storing;       /* This is the second traversal. */
    size_t instances;
    uint64_t nodes;
    uint64_t voxels;
    uint64_t chunks;
} walk;

static ashlar_status add_to_total(walk *w, uint64_t *total, uint64_t amount, uint32_t limit,
                                  const char *what) {
    *total += amount;
    if (*total <= limit) return ASHLAR_OK;
    return ashlari_fail(w->reader->error, ASHLAR_ERROR_LIMIT,
                        "the scene's instances add up to more than %u %s", limit, what);
}

static uint64_t chunks_to_cover(const ashlar_box *cells) {
    uint64_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        count *= (uint64_t)(cells->max[axis] - cells->min[axis]) / ASHLAR_CHUNK_SIZE + 1;
    }
    return count;
}

static ashlar_status store(ashlar_vox *vox, const ashlari_vox_instance *instance,
                           const ashlar_box *cells) {
    for (int axis = 0; axis < 3; axis++) {
        vox->bounds.min[axis] = ashlari_min(vox->bounds.min[axis], cells->min[axis]);
        vox->bounds.max[axis] = ashlari_max(vox->bounds.max[axis], cells->max[axis]);
    }
    for (int i = 0; i < ASHLAR_VOX_COLORS / 64; i++) vox->colors[i] |= instance->model->colors[i];
    return ashlari_array_push(&vox->instances, instance);
}

static ashlar_status place_shape(walk *w, const path_entry *shape) {
    ashlar_vox *vox = w->reader->vox;
    const ashlari_vox_node *node = shape->node;
    if ((size_t)node->model >= vox->models.count) {
        return ashlari_fail(w->reader->error, ASHLAR_ERROR_CORRUPT,
                            "node %d names model %d, but the file has %zu", node->id, node->model,
                            vox->models.count);
    }
    const ashlari_vox_model *model = (const ashlari_vox_model *)vox->models.items + node->model;
    if (shape->hidden || model->voxels.count == 0) return ASHLAR_OK;

    ashlari_vox_transform pivot = ashlari_vox_identity();
    for (int axis = 0; axis < 3; axis++) pivot.translation[axis] = -(model->size[axis] / 2);
    const ashlari_vox_instance instance = {model, ashlari_vox_compose(&shape->transform, &pivot)};
    ashlar_box cells;
    if (!ashlari_vox_transform_box(&instance.transform, &model->bounds, &cells)) {
        return ashlari_fail(w->reader->error, ASHLAR_ERROR_LIMIT,
                            "translations put node %d more than %d cells from the origin", node->id,
                            ASHLAR_CELL_LIMIT);
    }
    ASHLARI_ASSERT(!w->storing || vox->instances.count < w->instances);
    if (w->storing) return store(vox, &instance, &cells);
    w->instances++;
    ASHLARI_TRY(
        add_to_total(w, &w->voxels, model->voxels.count, ASHLAR_MAX_VOX_PLACED_VOXELS, "voxels"));
    return add_to_total(w, &w->chunks, chunks_to_cover(&cells), ASHLAR_MAX_VOX_PLACED_CHUNKS,
                        "chunks");
}

/* Descends to node `id`. Hidden nodes are visited too, so that their faults are found. */
static ashlar_status enter(walk *w, const path_entry *parent, int32_t id) {
    ashlar_error *error = w->reader->error;
    ashlari_vox_node *node = ashlari_vox_find_node(w->reader, id);
    if (!node) return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "node %d is missing", id);
    if (node->on_path) {
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT,
                            "the scene graph has a cycle: node %d is its own ancestor", id);
    }
    if (w->path.count == ASHLAR_MAX_VOX_DEPTH) {
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT, "the scene graph is more than %d nodes deep",
                            ASHLAR_MAX_VOX_DEPTH);
    }
    ASHLARI_TRY(add_to_total(w, &w->nodes, 1, ASHLAR_MAX_VOX_PLACED_NODES, "nodes"));

    const path_entry next = {.node = node,
                             .children = node->children,
                             .transform = ashlari_vox_compose(&parent->transform, &node->transform),
                             .hidden = parent->hidden || ashlari_vox_is_hidden(w->reader, node)};
    if (node->model != ASHLARI_VOX_NONE) return place_shape(w, &next);
    node->on_path = true;
    return ashlari_array_push(&w->path, &next);
}

static ashlar_status walk_from_root(walk *w) {
    const path_entry above_root = {.transform = ashlari_vox_identity()};
    ASHLARI_ASSERT(w->path.count == 0);
    w->nodes = 0;
    ASHLARI_TRY(enter(w, &above_root, 0));
    while (w->path.count) {
        path_entry *top = (path_entry *)w->path.items + (w->path.count - 1);
        if (top->children.left) {
            ASHLARI_TRY(enter(w, top, ashlari_vox_take_int(&top->children)));
        } else {
            ASHLARI_ASSERT(top->node->on_path);
            top->node->on_path = false;
            w->path.count--;
        }
    }
    return ASHLAR_OK;
}

static ashlar_status count_then_store(walk *w) {
    ASHLARI_TRY(walk_from_root(w));
    ASHLARI_TRY(ashlari_array_reserve(&w->reader->vox->instances, w->instances));
    w->storing = true;
    return walk_from_root(w);
}

/* With no graph, models are the frames of an animation. The first has its corner at the origin. */
static ashlar_status show_first_model(ashlar_vox *vox) {
    const ashlari_vox_model *model = vox->models.items;
    if (vox->models.count == 0 || model->voxels.count == 0) return ASHLAR_OK;
    const ashlari_vox_instance instance = {model, ashlari_vox_identity()};
    return store(vox, &instance, &model->bounds);
}

ashlar_status ashlari_vox_flatten(ashlari_vox_reader *reader) {
    if (reader->nodes.count == 0) return show_first_model(reader->vox);
    walk w = {.reader = reader, .path = ashlari_array_make(reader->vox->heap, sizeof(path_entry))};
    const ashlar_status status = count_then_store(&w);
    ashlari_array_clear(&w.path);
    return status;
}
