/* The options of a mesh. Internal functions take them only as ashlari_mesh_read_options() gives
 * them: valid, and with their defaults filled in. */
#ifndef ASHLARI_MESH_BUFFERS_OPTIONS_H
#define ASHLARI_MESH_BUFFERS_OPTIONS_H

#include <ashlar/mesh.h>
#include <stdbool.h>

/* With either flag, each quad has an ashlar_shade. */
enum { ASHLARI_MESH_SHADED = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT };

/* Every mesh of a world with light has that light, whatever its caller asked for. */
static inline void ashlari_mesh_use_world_light(ashlar_mesh_options *options) {
    options->flags |= ASHLAR_MESH_LIGHT | ASHLAR_MESH_WORLD_LIGHT;
}

/* How many channels of light a mesh with these flags has. */
static inline uint32_t ashlari_light_channels(uint32_t flags) {
    return flags & ASHLAR_MESH_WORLD_LIGHT ? 4 : flags & ASHLAR_MESH_LIGHT ? 1 : 0;
}

static inline bool ashlari_mesher_is_smooth(ashlar_mesher mesher) {
    return mesher >= ASHLAR_MESHER_MARCHING_CUBES;
}

/* Checks a caller's options, which may be NULL, and fills in their defaults. Returns NULL if they
 * are valid, or else a message that says what is wrong. */
const char *ashlari_mesh_read_options(const ashlar_mesh_options *given,
                                      ashlar_mesh_options *out_options);

#endif
