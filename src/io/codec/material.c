/* Writing and reading materials. */
#include "io/codec/material.h"

#include "base/error.h"
#include "world/edit/edit.h"

/* The parts of an extended material, in the order in which they follow. Their bits share a varint
 * with the pass, above its PASS_BITS. */
enum {
    PART_LIGHT = 1 << 0,
    PART_LIQUID = 1 << 1,
    PART_TURNS = 1 << 2,
    PART_COLLISION = 1 << 3,
    PART_MODEL = 1 << 4,
    ALL_PARTS = (1 << 5) - 1,
    PASS_BITS = 4
};

static bool is_default(const ashlar_material *material, uint8_t variant) {
    const ashlar_material plain = {.struct_size = sizeof plain,
                                   .layers = ASHLARI_OPAQUE_LAYERS,
                                   .nav_cost = 1,
                                   .variant = variant};
    return ashlari_materials_are_equal(material, &plain);
}

const ashlar_material *ashlari_material_of(const ashlari_material_table *materials, uint32_t id) {
    const ashlari_definition *definition = ashlari_traits_of(materials, id)->definition;
    return definition && !is_default(&definition->material, 0) ? &definition->material : NULL;
}

bool ashlari_material_is_hashed(const ashlar_material *material) {
    return !is_default(material, material->variant);
}

static uint32_t parts_of(const ashlar_material *material) {
    static const uint8_t zeros[6] = {0};
    uint32_t parts = 0;
    if (material->opacity || memcmp(material->emission, zeros, 3) != 0) parts |= PART_LIGHT;
    if (material->liquid || material->liquid_level) parts |= PART_LIQUID;
    if (memcmp(material->texture_turns, zeros, 6) != 0) parts |= PART_TURNS;
    if (material->collision_box_count) parts |= PART_COLLISION;
    if (material->model_quad_count) parts |= PART_MODEL;
    return parts;
}

bool ashlari_material_is_extended(const ashlar_material *material) {
    return parts_of(material) != 0;
}

static void put_boxes(ashlari_writer *out, const ashlar_material_box *boxes, uint32_t count) {
    ASHLARI_ASSERT(count <= ASHLAR_MAX_MATERIAL_BOXES);
    ashlari_put_varint(out, count);
    ashlari_put_bytes(out, boxes, count * sizeof *boxes);
}

static void put_model(ashlari_writer *out, const ashlar_model_quad *quads, uint32_t count) {
    ashlari_put_varint(out, count);
    for (const ashlar_model_quad *quad = quads; quad < quads + count; quad++) {
        ashlari_put_bytes(out, quad->corners, sizeof quad->corners);
        ashlari_put_bytes(out, quad->uv, sizeof quad->uv);
        ashlari_put_varint(out, quad->texture);
        ashlari_put_byte(out, quad->hidden_by);
        ashlari_put_byte(out, quad->flags);
    }
}

static void put_parts(ashlari_writer *out, const ashlar_material *material, uint32_t parts) {
    if (parts & PART_LIGHT) {
        ashlari_put_bytes(out, material->emission, sizeof material->emission);
        ashlari_put_byte(out, material->opacity);
    }
    if (parts & PART_LIQUID) {
        ashlari_put_varint(out, material->liquid);
        ashlari_put_byte(out, material->liquid_level);
    }
    if (parts & PART_TURNS)
        ashlari_put_bytes(out, material->texture_turns, sizeof material->texture_turns);
    if (parts & PART_COLLISION)
        put_boxes(out, material->collision_boxes, material->collision_box_count);
    if (parts & PART_MODEL) put_model(out, material->model, material->model_quad_count);
}

void ashlari_put_material(ashlari_writer *out, const ashlar_material *material) {
    const uint32_t parts = parts_of(material);
    const size_t length = strlen(material->name);
    ashlari_put_varint(out, length);
    ashlari_put_bytes(out, material->name, length);
    ashlari_put_varint(out, material->pass | parts << PASS_BITS);
    ashlari_put_varint(out, material->flags);
    for (int face = 0; face < 6; face++) ashlari_put_varint(out, material->textures[face]);
    ashlari_put_bytes(out, material->color, sizeof material->color);
    ashlari_put_varint(out, material->cull_group);
    ashlari_put_varint(out, material->layers);
    ashlari_put_varint(out, material->nav_flags);
    ashlari_put_bytes(out, &material->nav_cost, sizeof material->nav_cost);
    put_boxes(out, material->boxes, material->box_count);
    put_parts(out, material, parts);
}

static uint32_t take_word(ashlari_reader *in) {
    return (uint32_t)ashlari_take_varint(in, UINT32_MAX);
}

static uint32_t take_boxes(ashlari_reader *in, ashlar_material_box *out_boxes) {
    const uint32_t count = (uint32_t)ashlari_take_varint(in, ASHLAR_MAX_MATERIAL_BOXES);
    ashlari_take_bytes(in, out_boxes, count * sizeof *out_boxes);
    return count;
}

static ashlar_status take_model(ashlari_reader *in, ashlari_array *model, ashlar_material *to) {
    ASHLARI_ASSERT(model->item_size == sizeof(ashlar_model_quad));
    to->model_quad_count = (uint16_t)ashlari_take_varint(in, ASHLAR_MAX_MODEL_QUADS);
    model->count = 0;
    for (uint32_t i = 0; i < to->model_quad_count; i++) {
        ashlar_model_quad quad = {0};
        ashlari_take_bytes(in, quad.corners, sizeof quad.corners);
        ashlari_take_bytes(in, quad.uv, sizeof quad.uv);
        quad.texture = take_word(in);
        quad.hidden_by = ashlari_take_byte(in);
        quad.flags = ashlari_take_byte(in);
        ASHLARI_TRY(ashlari_array_push(model, &quad));
    }
    to->model = model->items;
    return ASHLAR_OK;
}

static ashlar_status take_parts(ashlari_reader *in, uint32_t parts, ashlari_array *model,
                                ashlar_material *to) {
    if (parts & PART_LIGHT) {
        ashlari_take_bytes(in, to->emission, sizeof to->emission);
        to->opacity = ashlari_take_byte(in);
    }
    if (parts & PART_LIQUID) {
        to->liquid = (ashlar_material_id)ashlari_take_varint(in, ASHLAR_LAST_MATERIAL);
        to->liquid_level = ashlari_take_byte(in);
    }
    if (parts & PART_TURNS) ashlari_take_bytes(in, to->texture_turns, sizeof to->texture_turns);
    if (parts & PART_COLLISION) to->collision_box_count = take_boxes(in, to->collision_boxes);
    return parts & PART_MODEL ? take_model(in, model, to) : ASHLAR_OK;
}

ashlar_status ashlari_take_material(ashlari_reader *in, ashlar_up up, ashlari_array *model,
                                    ashlar_material *out_material) {
    ashlar_material read = {.struct_size = sizeof read};
    const size_t length = (size_t)ashlari_take_varint(in, sizeof read.name - 1);
    ashlari_take_bytes(in, read.name, length);
    const uint32_t both = (uint32_t)ashlari_take_varint(in, ((ALL_PARTS + 1) << PASS_BITS) - 1);
    const uint32_t parts = both >> PASS_BITS;
    read.pass = both & ((1U << PASS_BITS) - 1);
    read.flags = take_word(in);
    for (int face = 0; face < 6; face++) read.textures[face] = take_word(in);
    ashlari_take_bytes(in, read.color, sizeof read.color);
    read.cull_group = take_word(in);
    read.layers = take_word(in);
    read.nav_flags = take_word(in);
    ashlari_take_bytes(in, &read.nav_cost, sizeof read.nav_cost);
    read.box_count = take_boxes(in, read.boxes);
    ASHLARI_TRY(take_parts(in, parts, model, &read));
    const bool is_valid =
        !in->failed &&
        ashlari_material_read(&read, ASHLAR_AIR, up, out_material, NULL) == ASHLAR_OK &&
        strlen(read.name) == length && parts_of(&read) == parts;
    return is_valid ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}

void ashlari_put_variant(ashlari_writer *out, uint32_t id, uint8_t variant) {
    ashlari_put_varint(out, id);
    ashlari_put_varint(out, variant);
}

bool ashlari_take_variant(ashlari_reader *in, ashlar_material_id *out_id, uint8_t *out_variant) {
    *out_id = (ashlar_material_id)ashlari_take_varint(in, ASHLAR_LAST_MATERIAL);
    *out_variant = (uint8_t)ashlari_take_varint(in, ASHLARI_VARIANTS - 1);
    return !in->failed && *out_id != ASHLAR_AIR;
}

ashlar_status ashlari_edit_set_variant(ashlar_edit *edit, ashlar_material_id id, uint8_t variant) {
    ashlar_material material;
    ashlari_materials_get(edit->root->materials, id, &material);
    if (material.variant == variant) return ASHLAR_OK;
    material.variant = variant;
    return ashlar_edit_set_material(edit, id, &material);
}
