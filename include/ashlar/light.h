/** @file
 *  Sky light and coloured lamps (flood-fill lighting, as in Minecraft).
 *
 *  Point ashlar_world_options::light at an ::ashlar_light_options, and give your lamps an
 *  ashlar_material::emission. ashlar_world_update() then keeps light current, and meshes carry it.
 *  Gameplay reads it with ashlar_snapshot_get_light(). */
#ifndef ASHLAR_LIGHT_H
#define ASHLAR_LIGHT_H

#include "world.h"

/** Options for a world with light. */
struct ashlar_light_options {
    uint32_t struct_size;
    /** The height, in cells along the up axis, at and above which every cell has full sky light.
     *  Choose a multiple of 16 above all that can cast a shadow. A chunk is lit only once the
     *  chunks above it are known up to here, or up to a roof; a background of air will do.
     *
     *  It has no default, so 0 is refused. Over terrain that ends at 0, use 16. */
    int32_t sky_height;
};

/** The light in a cell. Each channel is from 0 (dark) to 15. */
typedef struct ashlar_light {
    uint8_t sky; /**< As at noon. Scale it for the time of day. */
    uint8_t red;
    uint8_t green;
    uint8_t blue;
} ashlar_light;

/** How far to trust light that was read. */
typedef uint32_t ashlar_light_state;
enum {
    /** It depends on chunks that are not loaded, beside it or above it. It reads as 0. */
    ASHLAR_LIGHT_UNKNOWN = 0,
    /** An edit nearby awaits an update, and this is the light from before it. */
    ASHLAR_LIGHT_BEHIND = 1,
    ASHLAR_LIGHT_CURRENT = 2 /**< It is right for the snapshot's cells. */
};

/** Gets the light in a cell. An opaque cell has only its own emission, so ask for the cell in front
 *  of a wall.
 *
 *  Where the world has not built the light, as beyond its viewers, each call works out that of a
 *  whole chunk. That allocates, so prefer ashlar_snapshot_read_light() there. Returns
 *  ASHLAR_ERROR_STATE in a world without light. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_light(const ashlar_snapshot *snapshot,
                                                   const int32_t cell[3], ashlar_light *out_light,
                                                   ashlar_light_state *out_state);

/** Copies the light in a box into a dense array, as ashlar_snapshot_read_cells() does materials.
 *
 *  `out_state` gets the lowest state of any of the cells. Returns ASHLAR_ERROR_STATE in a world
 *  without light. Any thread. */
ASHLAR_API ashlar_status ashlar_snapshot_read_light(const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells,
                                                    ashlar_light *out_lights,
                                                    const int64_t strides[3],
                                                    ashlar_light_state *out_state);

#endif
