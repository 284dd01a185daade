/* The definition of one material: what the caller gave, and all that follows from it.
 *
 * Defaults and rotations are worked out once, here, so that meshers, light and queries only look
 * them up. A definition is immutable and reference counted. */
#ifndef ASHLARI_GRID_MATERIAL_DEFINITION_H
#define ASHLARI_GRID_MATERIAL_DEFINITION_H

#include "base/heap.h"
#include "grid/material/collision.h"
#include "grid/material/outline.h"

/* A material's look says which mesher draws it. It is one of these bits, or 0 for air. */
enum {
    ASHLARI_LOOK_OPAQUE = 1 << ASHLAR_PASS_OPAQUE,
    ASHLARI_LOOK_CUBES = 0xF, /* A full cube has the bit of its pass. */
    ASHLARI_LOOK_INVISIBLE = 1 << ASHLAR_PASS_NONE,
    ASHLARI_LOOK_SHAPE = 1 << 5,
    ASHLARI_LOOK_CUSTOM = 1 << 6,
    /* Only free geometry: a model with no boxes, a liquid with a level, or something invisible that
     * stands in a liquid. */
    ASHLARI_LOOK_FREE = 1 << 7
};

/* Features that most worlds do not use. Code tests the table's union of these bits first, so that
 * such a world does not pay for them. */
enum {
    ASHLARI_HAS_TALL_BOXES = 1 << 0, /* A collision box rises above its cell. */
    ASHLARI_HAS_MODELS = 1 << 1,
    ASHLARI_HAS_LEVELS = 1 << 2, /* It is a liquid with a level, or stands in one. */
    ASHLARI_HAS_EMITTERS = 1 << 3,
    ASHLARI_HAS_WATERLOGGED = 1 << 4,
    ASHLARI_HAS_TURNS = 1 << 5, /* The texture of some face is turned. */
    /* Its cell holds a liquid that is not drawn as a plain cube. */
    ASHLARI_LIQUID_FEATURES = ASHLARI_HAS_LEVELS | ASHLARI_HAS_WATERLOGGED
};

enum { ASHLARI_MAX_LIGHT_LEVEL = 15, ASHLARI_VARIANTS = 24 };

/* The outline of a partial shape follows in memory, and then the quads of a model. */
typedef struct ashlari_definition {
    ashlari_object object;
    ashlar_material material;
    /* The definition of `material.liquid`, retained. NULL if there is none, and in an open edit
     * that has yet to define it. */
    const struct ashlari_definition *liquid;
    ashlar_up up;
    uint8_t look;
    uint8_t features;
    uint8_t opacity; /* Like `emission`, with the default and the liquid's share resolved. */
    uint8_t emission[3];
    uint8_t texture_turns[6]; /* The stated turns and those of its variant together. */
    ashlari_collision collision;
} ashlari_definition;

/* `material` comes from ashlari_material_read(), and is copied with its model. `liquid` may be
 * NULL. Returns NULL if memory ran out. */
ashlari_definition *ashlari_definition_create(ashlari_heap *heap, const ashlar_material *material,
                                              ashlar_up up, const ashlari_definition *liquid);

/* Whether other materials can stand in it. `definition` may be NULL. */
bool ashlari_is_liquid(const ashlari_definition *definition);
bool ashlari_material_is_liquid(const ashlar_material *material);

/* Whether a material is drawn as a whole cell: no model, and no boxes or one that fills it. */
bool ashlari_material_is_cube(const ashlar_material *material);

/* Compares two results of ashlari_material_read(), and the quads of their models. */
bool ashlari_materials_are_equal(const ashlar_material *a, const ashlar_material *b);

static inline bool ashlari_layers_are_valid(ashlar_layers layers) {
    const ashlar_layers reserved = 0x70;
    return !(layers & reserved);
}

enum { ASHLARI_OPAQUE_LAYERS = ASHLAR_LAYER_RAY | ASHLAR_LAYER_SIGHT | ASHLAR_LAYER_BODY };

/* Checks a caller's material and resolves its defaults. The result borrows the caller's model. `id`
 * is for the message. */
ashlar_status ashlari_material_read(const ashlar_material *given, ashlar_material_id id,
                                    ashlar_up up, ashlar_material *out_material,
                                    ashlar_error *error);

/* Reports a bad definition, and returns ASHLAR_ERROR_ARGUMENT. */
ashlar_status ashlari_material_fail(ashlar_error *error, ashlar_material_id id, const char *name,
                                    const char *fault);

/* The unit normal of a quad, which need not be flat. False if it has next to no area. */
bool ashlari_quad_normal(const float corners[4][3], float out_normal[3]);

/* Variant `variant` of ashlar_edit_set_rotated_materials(). `out_model` has room for the quads of
 * its model. False if its name is too long. */
bool ashlari_material_rotate(const ashlar_material *material, ashlar_up up, uint32_t variant,
                             ashlar_material *out_material, ashlar_model_quad *out_model);

/* The clockwise quarter turns that make the texture on each face follow a variant's rotation. */
void ashlari_variant_turns(ashlar_up up, uint32_t variant, uint8_t out_turns[6]);

/* The clockwise quarter turns of a face's texture, from how it lies when Y is up. */
static inline uint32_t ashlari_upright_turn(ashlar_up up, uint32_t face) {
    static const uint8_t with_z_up[6] = {1, 3, 0, 2, 2, 0};
    return up == ASHLAR_UP_Z ? with_z_up[face] : 0;
}

/* The ::ashlar_face that u (0) or v (1) runs toward, in a texture on `face` that is turned `turn`
 * times from how it lies when Y is up. */
static inline uint32_t ashlari_texture_direction(uint32_t face, uint32_t turn, uint32_t v) {
    /* Seen from the front, u runs right and v runs down. A turn puts u where v was. */
    static const uint8_t unturned[6][2] = {{5, 2}, {4, 2}, {1, 4}, {1, 5}, {0, 2}, {1, 2}};
    return unturned[face][(turn + v) & 1] ^ ((turn + v) >> 1 & 1);
}

/* One of the ASHLARI_LOOK_* bits. */
uint8_t ashlari_material_look(const ashlar_material *material);

#endif
