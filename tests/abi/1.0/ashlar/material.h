/** @file
 *  What a cell is made of: how it is drawn, what it stops, and what shape it has.
 *
 *  An id that was never defined is a nameless opaque cube, so a table is optional. */
#ifndef ASHLAR_MATERIAL_H
#define ASHLAR_MATERIAL_H

#include "space.h"

/** What a cell stores. The ids from 1 to ASHLAR_LAST_MATERIAL are the game's. */
typedef uint16_t ashlar_material_id;
enum {
    ASHLAR_AIR = 0,
    ASHLAR_LAST_MATERIAL = 65534, /**< The highest id that a cell can hold. */
    ASHLAR_UNKNOWN = 65535        /**< What a cell that is not loaded reads as. Never stored. */
};

/** How a material is drawn. */
typedef uint32_t ashlar_pass;
enum {
    ASHLAR_PASS_OPAQUE = 0,
    ASHLAR_PASS_CUTOUT = 1,      /**< Opaque with holes, as leaves are. */
    ASHLAR_PASS_TRANSLUCENT = 2, /**< Blended, as glass is. */
    ASHLAR_PASS_LIQUID = 3,
    ASHLAR_PASS_NONE = 4 /**< Invisible. */
};

/** A set of query layers. A material stops a query when their sets share a bit. Bits 8 to 31 are
 *  the game's; the others are reserved. */
typedef uint32_t ashlar_layers;
enum {
    ASHLAR_LAYER_RAY = 1 << 0,    /**< The default of ray casts. */
    ASHLAR_LAYER_SIGHT = 1 << 1,  /**< The default of line of sight. */
    ASHLAR_LAYER_BODY = 1 << 2,   /**< The default of sweeps, the mover and colliders. */
    ASHLAR_LAYER_LIQUID = 1 << 3, /**< What a body can be immersed in. */
    ASHLAR_LAYER_NONE = 1 << 7    /**< Matches nothing: the empty set, since 0 means default. */
};

/** Bits of ashlar_material::flags. */
enum {
    /** The game draws it. Meshes list its cells instead of its faces, and it hides nothing. */
    ASHLAR_MATERIAL_CUSTOM = 1 << 0
};

/** Bits of ashlar_material::nav_flags. */
enum {
    ASHLAR_NAV_SWIM = 1 << 0, /**< A liquid to agents: those that cannot swim keep out. */
    ASHLAR_NAV_CLIMB = 1 << 1 /**< A ladder, for walkers with a climb height. */
};

enum {
    ASHLAR_MATERIAL_NAME_SIZE = 128, /**< Bytes in a name, with its NUL. */
    ASHLAR_MAX_MATERIAL_BOXES = 32
};

/** A part of a cell, in sixteenths: 0 <= min < max <= 16. */
typedef struct ashlar_material_box {
    uint8_t min[3];
    uint8_t max[3];
} ashlar_material_box;

/** One entry of the material table. All zeros is an opaque cube. */
typedef struct ashlar_material {
    uint32_t struct_size;
    ashlar_pass pass;
    /** Identifies the material when ids change. Unique in a world, or empty. */
    char name[ASHLAR_MATERIAL_NAME_SIZE];
    uint32_t textures[6]; /**< The game's texture id for each ::ashlar_face. */
    uint8_t color[4];     /**< Red, green, blue and alpha, for hosts without textures. */
    /** See-through materials of one group hide the faces between them. 0 is a group of its own. */
    uint32_t cull_group;
    /** 0 follows the pass: opaque is RAY, SIGHT and BODY; cut-out and translucent are RAY and
     *  BODY; liquid is LIQUID; none is BODY. */
    ashlar_layers layers;
    uint32_t nav_flags;
    float nav_cost;     /**< Multiplies the cost of travel on or through it. 0 means 1. */
    uint32_t box_count; /**< 0 is the full cube. */
    ashlar_material_box boxes[ASHLAR_MAX_MATERIAL_BOXES];
    uint32_t flags;
} ashlar_material;

/** Defines or redefines `id`. It raises the rules version, and what was derived from cells of this
 *  material is rebuilt. Two materials with one name fail the commit. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_material(ashlar_edit *edit, ashlar_material_id id,
                                                  const ashlar_material *material);

/** Defines `count` rotated copies of `material`, boxes and textures alike, from id `first` on.
 *
 *  `count` is 4 or 24. Variant `4 * tilt + turn` is first turned `turn` quarters about the up axis,
 *  counter-clockwise seen from above. Then its top is tilted to look: 0 up, 1 down, 2 along +X,
 *  3 along -X, 4 along the other level axis, 5 against it. Variant 0 keeps the name, and variant n
 *  gets "#n" appended; a name with no room for that is ASHLAR_ERROR_LIMIT. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_rotated_materials(ashlar_edit *edit,
                                                           ashlar_material_id first, uint32_t count,
                                                           const ashlar_material *material);

/** Reads the definition of `id`, with `layers` and `nav_cost` resolved. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_material(const ashlar_snapshot *snapshot,
                                                      ashlar_material_id id,
                                                      ashlar_material *out_material);

/** Finds the material called `name`, or gives ASHLAR_UNKNOWN. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_find_material(const ashlar_snapshot *snapshot,
                                                       const char *name,
                                                       ashlar_material_id *out_id);

#endif
