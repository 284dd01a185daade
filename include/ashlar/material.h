/** @file
 *  Materials (block types): how a cell is drawn, which queries it blocks, and what shape it has.
 *
 *  Each cell stores a material id. Define what an id means with ashlar_edit_set_material(). That is
 *  optional: an id that was never defined is an opaque cube with no name. */
#ifndef ASHLAR_MATERIAL_H
#define ASHLAR_MATERIAL_H

#include "space.h"

/** An index into the material table. The game may use the ids from 1 to ASHLAR_LAST_MATERIAL. */
typedef uint16_t ashlar_material_id;
enum {
    ASHLAR_AIR = 0,
    ASHLAR_LAST_MATERIAL = 65534, /**< The highest id that a cell can hold. */
    ASHLAR_UNKNOWN = 65535        /**< Read from cells that are not loaded. Never stored. */
};

/** The render pass that a material is drawn in. */
typedef uint32_t ashlar_pass;
enum {
    ASHLAR_PASS_OPAQUE = 0,
    ASHLAR_PASS_CUTOUT = 1,      /**< Alpha-tested, such as leaves. */
    ASHLAR_PASS_TRANSLUCENT = 2, /**< Alpha-blended, such as glass. */
    ASHLAR_PASS_LIQUID = 3,      /**< Alpha-blended too, such as water. */
    ASHLAR_PASS_NONE = 4         /**< Invisible. */
};

/** A mask of collision layers. A material blocks a query if their masks share a bit. Bits 8 to 31
 *  are for the game; the others are reserved. */
typedef uint32_t ashlar_layers;
enum {
    ASHLAR_LAYER_RAY = 1 << 0,    /**< The default for raycasts. */
    ASHLAR_LAYER_SIGHT = 1 << 1,  /**< The default for line of sight. */
    ASHLAR_LAYER_BODY = 1 << 2,   /**< The default for sweeps, the mover and colliders. */
    ASHLAR_LAYER_LIQUID = 1 << 3, /**< What a body can be immersed in. */
    /** Matches nothing. Use it for an empty mask, as 0 means default. */
    ASHLAR_LAYER_NONE = 1 << 7
};

/** Bits of ashlar_material::flags. */
enum {
    /** The game draws this material itself. Meshes list its cells instead of its faces, and it
     *  hides no faces of its neighbours. */
    ASHLAR_MATERIAL_CUSTOM = 1 << 0
};

/** Bits of ashlar_material::nav_flags. */
enum {
    /** Agents treat it as a liquid, and keep out unless they can swim. */
    ASHLAR_NAV_SWIM = 1 << 0,
    ASHLAR_NAV_CLIMB = 1 << 1 /**< A ladder, for walkers with a climb height. */
};

enum {
    ASHLAR_MATERIAL_NAME_SIZE = 128, /**< Bytes in a name, with its NUL. */
    ASHLAR_MAX_MATERIAL_BOXES = 32,
    ASHLAR_MAX_COLLISION_HEIGHT = 24, /**< In sixteenths of a cell: as high as a fence. */
    ASHLAR_MAX_MODEL_QUADS = 256,
    /** For ashlar_material::opacity: dims no light. Use it for an opacity of 0, as 0 means
     *  default. */
    ASHLAR_OPACITY_NONE = 1 << 7
};

/** One AABB of a partial shape such as a slab or a stair, in sixteenths of a cell: 0 <= min < max
 *  <= 16. Only ashlar_material::collision_boxes may be higher. */
typedef struct ashlar_material_box {
    uint8_t min[3];
    uint8_t max[3];
} ashlar_material_box;

/** Bits of ashlar_model_quad::flags. */
enum {
    ASHLAR_MODEL_TWO_SIDED = 1 << 0 /**< Drawn from behind as well, as the blades of a plant are. */
};

/** One quad of a model, such as a plant, a torch or a rail. Repeat a corner for a triangle. */
typedef struct ashlar_model_quad {
    /** Counter-clockwise seen from its front. The cell runs from 0 to 1 on each axis, and a corner
     *  may lie up to half a cell outside it. */
    float corners[4][3];
    float uv[4][2];   /**< The texture coordinates of each corner. */
    uint32_t texture; /**< The game's texture id. */
    /** `1 << face` for the ::ashlar_face whose neighbour hides the quad, if it covers that face.
     *  With several bits, all those faces must be covered. 0 means never hidden. */
    uint8_t hidden_by;
    uint8_t flags;
    uint16_t reserved;
} ashlar_model_quad;

/** One entry of the material table. All zeros is an opaque cube. */
typedef struct ashlar_material {
    uint32_t struct_size;
    ashlar_pass pass;
    /** Identifies the material when ids change, as between a save and a newer game. It must be
     *  unique in the world, or empty. */
    char name[ASHLAR_MATERIAL_NAME_SIZE];
    uint32_t textures[6]; /**< The game's texture id for each ::ashlar_face. */
    uint8_t color[4];     /**< Red, green, blue and alpha, for hosts without textures. */
    /** Faces between see-through materials of the same group are culled. 0 puts the material in a
     *  group of its own. */
    uint32_t cull_group;
    /** The queries that it blocks. 0 chooses by pass: RAY, SIGHT and BODY if opaque; RAY and BODY
     *  if cut-out or translucent; LIQUID if liquid; BODY if invisible. A model with no boxes of
     *  either kind gets RAY alone, so that bodies pass through a plant. */
    ashlar_layers layers;
    uint32_t nav_flags;
    float nav_cost;     /**< Multiplies the path cost on or through it. 0 means 1. */
    uint32_t box_count; /**< The number of `boxes` in a partial shape. 0 means a full cube. */
    ashlar_material_box boxes[ASHLAR_MAX_MATERIAL_BOXES];
    uint32_t flags;
    uint8_t emission[3]; /**< The red, green and blue light that it gives, each from 0 to 15. */
    /** How much light is lost on entering it, from 1 to 15, or ASHLAR_OPACITY_NONE. 0 chooses 15
     *  for an opaque cube, 1 for a liquid or a cut-out cube, and none for all else, but no less
     *  than that of the liquid that it stands in. */
    uint8_t opacity;
    /** The number of `collision_boxes`. With 0, queries meet what is drawn: `boxes`, or else the
     *  bounds of `model`, or else the cube. */
    uint32_t collision_box_count;
    /** What queries meet in place of the drawn shape. Each begins in the cell, and may rise to
     *  ASHLAR_MAX_COLLISION_HEIGHT along the world's up axis. */
    ashlar_material_box collision_boxes[ASHLAR_MAX_MATERIAL_BOXES];
    /** The liquid that fills the rest of the cell (waterlogging), or ASHLAR_AIR. That must be a
     *  material of ASHLAR_PASS_LIQUID with no boxes or model. Neither an opaque cube nor a liquid
     *  can stand in one. */
    ashlar_material_id liquid;
    /** How high a liquid stands, in sixteenths of a cell from 1 to 16. 0 means a plain cube. Its
     *  top slopes toward the levels of the same liquid beside it, and under the same liquid it
     *  fills its cell. Materials with the same `cull_group` are the same liquid. */
    uint8_t liquid_level;
    /** Which variant of ashlar_edit_set_rotated_materials() this is. The texture on each face is
     *  turned to match. Leave it 0 in a material that you describe yourself. */
    uint8_t variant;
    /** Further quarter turns of the texture on each ::ashlar_face, clockwise: 0 to 3. */
    uint8_t texture_turns[6];
    uint16_t model_quad_count; /**< The number of quads in `model`. */
    /** Free quads that are drawn in place of the cube, or together with `boxes`. They are copied.
     *  ashlar_snapshot_get_material() lends the copy, for as long as the snapshot lives. */
    const ashlar_model_quad *model;
} ashlar_material;

/** Defines or redefines material `id`.
 *
 *  This raises ashlar_snapshot_info::rules_version, and whatever derived data can tell the
 *  difference is rebuilt. The commit fails, with a message that names the material, if a field is
 *  out of range, if `liquid` is no liquid by then, or if two materials have the same name. Writer
 *  only. */
ASHLAR_API ashlar_status ashlar_edit_set_material(ashlar_edit *edit, ashlar_material_id id,
                                                  const ashlar_material *material);

/** Defines the rotated variants of a material, such as stairs that face each way. They get `count`
 *  consecutive ids from `first`. Boxes, models and textures are all rotated. A tilted variant's
 *  collision boxes are cut off at its cell, and a liquid's level stays along the up axis.
 *
 *  `count` is 4 or 24. Variant `4 * tilt + turn` is first turned by `turn` quarter turns about the
 *  up axis, counter-clockwise seen from above. Then `tilt` points its top: 0 up, 1 down, 2 along
 *  +X, 3 along -X, 4 along the other horizontal axis, 5 against that axis.
 *
 *  Variant 0 keeps the name, and variant n has "#n" appended. Returns ASHLAR_ERROR_LIMIT if the
 *  name has no room for that. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_rotated_materials(ashlar_edit *edit,
                                                           ashlar_material_id first, uint32_t count,
                                                           const ashlar_material *material);

/** Gets the definition of material `id`, with the defaults for `layers` and `nav_cost` filled in.
 *  Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_material(const ashlar_snapshot *snapshot,
                                                      ashlar_material_id id,
                                                      ashlar_material *out_material);

/** Looks up a material's id by its name. The id is ASHLAR_UNKNOWN if there is none. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_find_material(const ashlar_snapshot *snapshot,
                                                       const char *name,
                                                       ashlar_material_id *out_id);

#endif
