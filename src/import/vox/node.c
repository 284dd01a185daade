/* Reading the nodes and layers of the scene graph. Of an animated node, only the earliest keyframe
 * is kept. */
#include "import/vox/node.h"

#include "base/error.h"

#include <string.h>

/* Extends a table with zeros until it has an entry `index`. */
static ashlar_status extend_to(ashlari_array *table, size_t index) {
    if (index < table->count) return ASHLAR_OK;
    const size_t extra = index + 1 - table->count;
    ASHLARI_TRY(ashlari_array_reserve(table, extra));
    memset((char *)table->items + table->count * table->item_size, 0, extra * table->item_size);
    table->count += extra;
    return ASHLAR_OK;
}

static ashlar_status check_id(ashlari_vox_reader *reader, const char *what, int32_t id,
                              int32_t limit) {
    if (id >= 0 && id < limit) return ASHLAR_OK;
    return ashlari_fail(reader->error, id < 0 ? ASHLAR_ERROR_CORRUPT : ASHLAR_ERROR_LIMIT,
                        "a %s has id %d; it must be from 0 to %d", what, id, limit - 1);
}

static bool says_hidden(ashlari_vox_cursor attributes) {
    ashlari_vox_cursor value;
    return ashlari_vox_find(attributes, "_hidden", &value) && ashlari_vox_equals(value, "1");
}

/* Reads the id and the attributes, with which every kind of node begins. */
static ashlari_vox_node take_node(ashlari_vox_cursor *content) {
    ashlari_vox_node node = {
        .transform = ashlari_vox_identity(), .layer = ASHLARI_VOX_NONE, .model = ASHLARI_VOX_NONE};
    node.id = ashlari_vox_take_int(content);
    node.hidden = says_hidden(ashlari_vox_take_dict(content));
    return node;
}

static ashlar_status refuse_node(ashlari_vox_reader *reader, const ashlari_vox_node *node,
                                 const char *cause) {
    return ashlari_fail(reader->error, ASHLAR_ERROR_CORRUPT, "node %d %s", node->id, cause);
}

static ashlar_status add_node(ashlari_vox_reader *reader, const ashlari_vox_node *node) {
    ASHLARI_TRY(check_id(reader, "node", node->id, ASHLAR_MAX_VOX_NODES));
    if (ashlari_vox_find_node(reader, node->id)) return refuse_node(reader, node, "occurs twice");
    ASHLARI_TRY(extend_to(&reader->node_numbers, (size_t)node->id));
    ASHLARI_TRY(ashlari_array_push(&reader->nodes, node));
    ((uint32_t *)reader->node_numbers.items)[node->id] = (uint32_t)reader->nodes.count;
    return ASHLAR_OK;
}

static ashlar_status read_frame_number(ashlari_vox_reader *reader, const ashlari_vox_node *node,
                                       ashlari_vox_cursor frame, int64_t *out_number) {
    ashlari_vox_cursor text;
    *out_number = 0;
    if (ashlari_vox_find(frame, "_f", &text) && !ashlari_vox_parse_ints(text, out_number, 1)) {
        return refuse_node(reader, node, "has a frame number (_f) that is not an integer");
    }
    return ASHLAR_OK;
}

static ashlar_status read_pose(ashlari_vox_reader *reader, const ashlari_vox_node *node,
                               ashlari_vox_cursor frame, ashlari_vox_transform *out_pose) {
    ashlari_vox_cursor text;
    int64_t bits;
    *out_pose = ashlari_vox_identity();
    if (ashlari_vox_find(frame, "_r", &text) &&
        !(ashlari_vox_parse_ints(text, &bits, 1) && ashlari_vox_set_rotation(out_pose, bits))) {
        return refuse_node(reader, node, "has a rotation (_r) that is none of the 48 valid ones");
    }
    /* The range is checked later, for each instance. Parsing saturates at 2^40, so the sum along a
     * path cannot overflow. */
    if (ashlari_vox_find(frame, "_t", &text) &&
        !ashlari_vox_parse_ints(text, out_pose->translation, 3)) {
        return refuse_node(reader, node, "has a translation (_t) that is not three integers");
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_vox_read_transform(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    ashlari_vox_node node = take_node(content);
    node.children = ashlari_vox_take(content, sizeof(int32_t));
    ashlari_vox_take(content, sizeof(int32_t)); /* Reserved. */
    node.layer = ashlari_vox_take_int(content);

    int64_t earliest = INT64_MAX;
    for (uint32_t left = ashlari_vox_take_count(content, sizeof(int32_t)); left > 0; left--) {
        const ashlari_vox_cursor frame = ashlari_vox_take_dict(content);
        int64_t number;
        ashlari_vox_transform pose;
        ASHLARI_TRY(read_frame_number(reader, &node, frame, &number));
        ASHLARI_TRY(read_pose(reader, &node, frame, &pose));
        if (number >= earliest) continue;
        earliest = number;
        node.transform = pose;
    }
    return add_node(reader, &node);
}

ashlar_status ashlari_vox_read_group(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    ashlari_vox_node node = take_node(content);
    const size_t count = ashlari_vox_take_count(content, sizeof(int32_t));
    node.children = ashlari_vox_take(content, count * sizeof(int32_t));
    return add_node(reader, &node);
}

ashlar_status ashlari_vox_read_shape(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    ashlari_vox_node node = take_node(content);
    int64_t earliest = INT64_MAX;
    for (uint32_t left = ashlari_vox_take_count(content, 2 * sizeof(int32_t)); left > 0; left--) {
        const int32_t model = ashlari_vox_take_int(content);
        int64_t number;
        if (model < 0) return refuse_node(reader, &node, "names a negative model");
        ASHLARI_TRY(read_frame_number(reader, &node, ashlari_vox_take_dict(content), &number));
        if (number >= earliest) continue;
        earliest = number;
        node.model = model;
    }
    return add_node(reader, &node);
}

ashlar_status ashlari_vox_read_layer(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    const int32_t id = ashlari_vox_take_int(content);
    if (!says_hidden(ashlari_vox_take_dict(content))) return ASHLAR_OK;
    ASHLARI_TRY(check_id(reader, "layer", id, ASHLAR_MAX_VOX_LAYERS));
    ASHLARI_TRY(extend_to(&reader->hidden_layers, (size_t)id));
    ((bool *)reader->hidden_layers.items)[id] = true;
    return ASHLAR_OK;
}

ashlari_vox_node *ashlari_vox_find_node(const ashlari_vox_reader *reader, int32_t id) {
    if (id < 0 || (size_t)id >= reader->node_numbers.count) return NULL;
    const uint32_t number = ((const uint32_t *)reader->node_numbers.items)[id];
    ASHLARI_ASSERT(number <= reader->nodes.count);
    return number ? (ashlari_vox_node *)reader->nodes.items + (number - 1) : NULL;
}

bool ashlari_vox_is_hidden(const ashlari_vox_reader *reader, const ashlari_vox_node *node) {
    const ashlari_array *layers = &reader->hidden_layers;
    return node->hidden || (node->layer >= 0 && (size_t)node->layer < layers->count &&
                            ((const bool *)layers->items)[node->layer]);
}
