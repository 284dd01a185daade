/* Checking an image's header, tables and tree.
 *
 * Each record must begin after the end of the one that was checked before it. So records cannot
 * overlap, be shared or form a cycle, and checking takes linear time. */
#include "frozen/check.h"

#include "base/error.h"
#include "frozen/check_leaf.h"
#include "grid/snapshot/root.h"

typedef struct checker {
    ashlar_frozen *frozen;
    uint64_t next;    /* The end of the last record. */
    uint32_t current; /* The start of the record being checked, for messages. */
    uint32_t leaf_count;
    ashlar_box bounds;
    ashlar_error *error;
} checker;

static ashlar_status refuse(const checker *in, const char *fault) {
    (void)ashlari_fail(in->error, ASHLAR_ERROR_CORRUPT, "invalid frozen image, at word %lu: %s",
                       (unsigned long)in->current, fault);
    return ASHLAR_ERROR_CORRUPT;
}

/* Checks that a record of `bytes` may lie at `offset`, and moves past it. */
static ashlar_status claim(checker *in, uint64_t offset, uint64_t bytes) {
    const uint64_t end = offset + ashlari_frozen_words(bytes);
    if (offset % 2 != 0 || offset < in->next || end > in->frozen->header.words)
        return refuse(in, "the next record is misaligned, out of order or past the end");
    in->current = (uint32_t)offset;
    in->next = end;
    return ASHLAR_OK;
}

/* As claim(), for an optional part of a leaf. An empty part may have the offset 0. */
static ashlar_status claim_part(checker *in, uint32_t offset, uint64_t bytes) {
    return offset == 0 && bytes == 0 ? ASHLAR_OK : claim(in, offset, bytes);
}

static ashlar_status check_backgrounds(checker *in) {
    const ashlari_frozen_header *header = &in->frozen->header;
    if (header->background_count > ASHLAR_MAX_BACKGROUNDS)
        return refuse(in, "there are too many backgrounds");
    ASHLARI_TRY(claim(in, header->backgrounds,
                      header->background_count * sizeof(ashlari_frozen_background)));
    const ashlari_frozen_background *items = ashlari_frozen_at(in->frozen, header->backgrounds);
    ashlari_backgrounds *backgrounds = &in->frozen->grid.backgrounds;
    const ashlar_box all = ashlari_all_chunks();
    for (uint32_t i = 0; i < header->background_count; i++) {
        if (!ashlari_is_chunk_box(&items[i].chunks) || items[i].material > ASHLAR_LAST_MATERIAL)
            return refuse(in, "a background's box or material is out of range");
        backgrounds->items[backgrounds->count++] =
            (ashlari_background){items[i].chunks, items[i].material};
        backgrounds->open_air =
            items[i].material == ASHLAR_AIR && ashlari_box_covers(&items[i].chunks, &all);
    }
    return ASHLAR_OK;
}

static bool is_undefined(const ashlari_frozen_material *material, uint32_t id) {
    const ashlari_frozen_material air = {.pass = ASHLAR_PASS_NONE};
    const ashlari_frozen_material cube = {.layers = ASHLAR_LAYER_RAY | ASHLAR_LAYER_SIGHT |
                                                    ASHLAR_LAYER_BODY};
    return memcmp(material, id == ASHLAR_AIR ? &air : &cube, sizeof cube) == 0;
}

static ashlar_status claim_definition(checker *in, ashlar_material_id id) {
    const ashlari_frozen_material *material = &in->frozen->materials[id];
    ASHLARI_TRY(claim(in, material->definition, sizeof(ashlari_frozen_definition)));
    const ashlari_frozen_definition *definition =
        ashlari_frozen_at(in->frozen, material->definition);
    if (definition->box_count > ASHLAR_MAX_MATERIAL_BOXES)
        return refuse(in, "a material has too many boxes");
    return claim(in, in->next, definition->box_count * sizeof(ashlar_material_box));
}

static ashlar_status claim_extensions(checker *in) {
    const ashlar_frozen *frozen = in->frozen;
    const ashlari_frozen_header *header = &frozen->header;
    ASHLARI_TRY(claim(in, header->extensions, header->material_count * sizeof(uint32_t)));
    for (uint32_t id = 0; id < header->material_count; id++) {
        const uint32_t offset = frozen->words[header->extensions + id];
        if (offset == 0) continue;
        if (!frozen->materials[id].definition)
            return refuse(in, "a material has an extension and no definition");
        ASHLARI_TRY(claim(in, offset, sizeof(ashlari_frozen_extension)));
        ashlar_material given;
        ashlari_frozen_describe(frozen, (ashlar_material_id)id, &given);
        ASHLARI_TRY(claim(in, in->next, given.model_quad_count * sizeof *given.model));
    }
    return ASHLAR_OK;
}

static ashlar_status read_material(checker *in, ashlar_material_id id,
                                   ashlar_material *out_material) {
    ashlar_material given;
    ashlar_error fault;
    ashlari_frozen_describe(in->frozen, id, &given);
    if (ashlari_material_read(&given, id, in->frozen->header.up, out_material, &fault) != ASHLAR_OK)
        return refuse(in, fault.message);
    if (given.layers == 0 || given.nav_cost == 0) return refuse(in, "a default is not resolved");
    return ASHLAR_OK;
}

/* Holds what rays read of a material against its fields. */
static ashlar_status check_definition(checker *in, ashlar_material_id id) {
    ashlar_frozen *frozen = in->frozen;
    const ashlari_frozen_material *row = &frozen->materials[id];
    in->current = row->definition;
    ashlar_material material;
    ashlar_material liquid;
    ASHLARI_TRY(read_material(in, id, &material));
    if (material.liquid) {
        ASHLARI_TRY(read_material(in, material.liquid, &liquid));
        if (!ashlari_material_is_liquid(&liquid))
            return refuse(in, "a material stands in what is not a liquid");
    }
    ashlari_collision collision;
    ashlari_collision_resolve(&material, material.liquid ? &liquid : NULL, &collision);
    const ashlari_frozen_extension *extension = ashlari_frozen_extension_of(frozen, id);
    if (row->layers != ashlari_collision_layers(&collision) ||
        row->box_count != collision.box_count ||
        (extension && memcmp(&extension->collision, &collision, sizeof collision) != 0) ||
        (ashlari_frozen_has_collision_shape(&material) &&
         !(frozen->header.features & ASHLARI_FROZEN_COLLISION_SHAPES)))
        return refuse(in, "a material contradicts its definition");
    ashlari_shape_summary_add(&frozen->shapes, &collision);
    return ASHLAR_OK;
}

static ashlar_status check_materials(checker *in) {
    ashlar_frozen *frozen = in->frozen;
    const uint32_t count = frozen->header.material_count;
    if (count < 2 || count > ASHLAR_UNKNOWN + 1)
        return refuse(in, "the number of materials is out of range");
    ASHLARI_TRY(claim(in, frozen->header.materials, count * sizeof(ashlari_frozen_material)));
    frozen->materials = ashlari_frozen_at(frozen, frozen->header.materials);
    for (uint32_t id = 0; id < count; id++) {
        const ashlari_frozen_material *material = &frozen->materials[id];
        if (material->definition && id != ASHLAR_AIR && id != count - 1) {
            ASHLARI_TRY(claim_definition(in, (ashlar_material_id)id));
        } else if (!is_undefined(material, id)) {
            return refuse(in, "a material without a definition is not the default");
        }
    }
    if (frozen->header.extensions) ASHLARI_TRY(claim_extensions(in));
    for (uint32_t id = 0; id < count; id++) {
        if (frozen->materials[id].definition)
            ASHLARI_TRY(check_definition(in, (ashlar_material_id)id));
    }
    return ASHLAR_OK;
}

static ashlar_status claim_leaf_parts(checker *in, const ashlari_frozen_leaf *leaf) {
    if (leaf->occupied) ASHLARI_TRY(claim(in, in->next, 64 * sizeof(uint64_t)));
    ASHLARI_TRY(claim_part(in, leaf->palette, (uint64_t)2 * leaf->palette_size));
    ASHLARI_TRY(claim_part(in, leaf->planes, (uint64_t)ASHLARI_FROZEN_PLANE_BYTES * leaf->bits));
    for (int channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        const uint32_t entry = leaf->channels[channel];
        if (ashlari_is_branch(entry)) ASHLARI_TRY(claim(in, entry, ASHLAR_CHUNK_CELLS));
    }
    ASHLARI_TRY(claim_part(in, leaf->game_bytes, leaf->game_byte_count));
    return claim_part(in, leaf->overlays,
                      (uint64_t)leaf->overlay_count * sizeof(ashlari_frozen_overlay));
}

static ashlar_status check_leaf(checker *in, uint32_t offset, const int32_t chunk[3]) {
    ASHLARI_TRY(claim(in, offset, sizeof(ashlari_frozen_leaf)));
    const ashlari_frozen_leaf *leaf = ashlari_frozen_at(in->frozen, offset);
    ASHLARI_TRY(claim_leaf_parts(in, leaf));
    in->current = offset;
    if (leaf->number != in->leaf_count++) return refuse(in, "a leaf has the wrong number");
    const char *fault = ashlari_frozen_find_leaf_fault(in->frozen, leaf, chunk);
    if (fault) return refuse(in, fault);
    ashlari_frozen_bound_leaf(&in->bounds, chunk, leaf->occupied);
    return ASHLAR_OK;
}

static ashlar_status check_node(checker *in, uint32_t offset, int32_t depth,
                                const int32_t origin[3]);

/* Checks the entry for the block `at`, which is not absent. */
static ashlar_status check_child(checker *in, uint32_t entry, int32_t depth, const int32_t at[3],
                                 bool *out_occupied) {
    const ashlar_box chunks = ashlari_block_chunks(at, depth);
    if (!ashlari_is_chunk_box(&chunks)) return refuse(in, "a node holds chunks out of range");
    if (ashlari_is_tile(entry)) {
        if (entry > ASHLARI_UNKNOWN_TILE) return refuse(in, "a tile's material is out of range");
        *out_occupied = entry != ASHLARI_AIR_TILE;
        if (*out_occupied) ashlari_frozen_bound_tile(&in->bounds, &chunks);
        return ASHLAR_OK;
    }
    const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
    ASHLARI_TRY(depth > 0 ? check_node(in, entry, depth - 1, inner) : check_leaf(in, entry, at));
    *out_occupied = ashlari_load64(ashlari_frozen_at(in->frozen, entry)) != 0;
    return ASHLAR_OK;
}

static ashlar_status check_node(checker *in, uint32_t offset, int32_t depth,
                                const int32_t origin[3]) {
    ASHLARI_ASSERT(depth >= 0 && depth <= ASHLARI_MAX_TREE_DEPTH);
    ASHLARI_TRY(claim(in, offset, sizeof(ashlari_frozen_node)));
    const ashlari_frozen_node *node = ashlari_frozen_at(in->frozen, offset);
    uint64_t mask = 0;
    for (uint32_t index = 0; index < 64; index++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        bool occupied = !in->frozen->grid.backgrounds.open_air;
        if (node->children[index] != ASHLARI_ABSENT)
            ASHLARI_TRY(check_child(in, node->children[index], depth, at, &occupied));
        mask |= (uint64_t)occupied << index;
    }
    in->current = offset;
    return mask == node->occupied ? ASHLAR_OK
                                  : refuse(in, "a node's mask contradicts its children");
}

static ashlar_status check_tree(checker *in) {
    const ashlari_frozen_header *header = &in->frozen->header;
    ashlari_grid *grid = &in->frozen->grid;
    in->current = 0;
    if (header->depth > ASHLARI_MAX_TREE_DEPTH ||
        !ashlari_within(header->origin, (uint32_t)ASHLAR_CHUNK_LIMIT >> 2 * header->depth))
        return refuse(in, "the window is out of range");
    grid->tree.depth = (int32_t)header->depth;
    memcpy(grid->tree.origin, header->origin, sizeof header->origin);
    if (header->top) ASHLARI_TRY(check_node(in, header->top, grid->tree.depth, header->origin));

    in->current = 0;
    grid->bounds = in->bounds;
    if (ashlari_box_is_empty(&in->bounds)) in->bounds = ashlari_box_cube(0, -1);
    if (memcmp(&in->bounds, &header->bounds, sizeof in->bounds) != 0 ||
        in->leaf_count != header->leaf_count)
        return refuse(in, "the bounds or the number of leaves contradict the tree");
    return ASHLAR_OK;
}

static ashlar_status check_envelope(ashlar_frozen *frozen, size_t size, ashlar_error *error) {
    ashlari_frozen_header *header = &frozen->header;
    const size_t magic_size = size < sizeof header->magic ? size : sizeof header->magic;
    if (size > 0 && memcmp(frozen->words, ASHLARI_FROZEN_MAGIC, magic_size) != 0)
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED, "this is not a frozen image");
    if (size < sizeof *header)
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the frozen image ends in its header");
    memcpy(header, frozen->words, sizeof *header);
    if (header->version != ASHLARI_FROZEN_VERSION ||
        header->features & ~(uint32_t)ASHLARI_FROZEN_COLLISION_SHAPES) {
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED,
                            "the frozen image has version %lu and features %#lx, and needs a "
                            "newer library",
                            (unsigned long)header->version, (unsigned long)header->features);
    }
    if (header->words > size / 4 || header->words < sizeof *header / 4 || header->words % 2 != 0) {
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT,
                            "the frozen image claims %lu words, and %zu bytes are there",
                            (unsigned long)header->words, size);
    }
    if (header->checksum != ashlari_frozen_checksum(frozen->words, (size_t)header->words * 4))
        return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "the frozen image fails its checksum");
    return ASHLAR_OK;
}

ashlar_status ashlari_frozen_check(ashlar_frozen *frozen, size_t size, ashlar_error *error) {
    ASHLARI_TRY(check_envelope(frozen, size, error));
    const ashlari_frozen_header *header = &frozen->header;
    checker in = {frozen, header->header_words, 0, 0, ashlari_box_none(), error};
    if (header->header_words < sizeof *header / 4 || !ashlari_is_cell_size(header->cell_size) ||
        header->up > ASHLAR_UP_Z)
        return refuse(&in, "the header's size, the cell size or the up axis is out of range");
    ASHLARI_TRY(check_backgrounds(&in));
    ASHLARI_TRY(check_materials(&in));
    return check_tree(&in);
}
