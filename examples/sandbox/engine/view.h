/* What passes between the engine and the game each frame: controls in, and a view out. */
#ifndef SANDBOX_ENGINE_VIEW_H
#define SANDBOX_ENGINE_VIEW_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct controls {
    double forward, right;             /* From -1 to 1. */
    double turn, tilt;                 /* In radians since the last frame: to the right, and up. */
    bool jump, run, digging, building; /* True while held. The rest are set once for each press. */
    bool dig, build, blast, shoot, use, skip_time;
    int slot;   /* The hotbar slot that was chosen, from 1; or 0. */
    int scroll; /* Slots to move on by. */
    bool toggle_lods, toggle_metrics, quit;
} controls;

/* A box to draw that is not part of the voxel world. */
typedef struct prop {
    double center[3];
    float half_extents[3];
    float yaw;
    float color[4];
    float light[4]; /* Sky, red, green and blue. */
} prop;

enum { MAX_PROPS = 256, BIOME_MAP_SIZE = 64, BIOME_SPACING = 32 };

/* The tint of plants around the eye, for each square of BIOME_SPACING cells. */
typedef struct biome_map {
    /* By z and x, modulo the size. 128 leaves a colour as it is. */
    uint8_t tints[BIOME_MAP_SIZE][BIOME_MAP_SIZE][4];
    int32_t corner[2]; /* Its lowest square. */
    uint32_t version;  /* Raised whenever the tints change. */
} biome_map;

typedef struct view {
    double eye[3];
    double yaw; /* 0 looks along +X, and a quarter turn along +Z. */
    double pitch;
    double distance; /* The distance at which the fog is opaque. */
    float sun[3];    /* The direction toward it. */
    biome_map biomes;
    float darkness; /* Of the fog: 0 outdoors, and 1 in a cave. */
    bool submerged;
    bool tint_lods;
    bool no_sky; /* Leaves the clear colour wherever no mesh is drawn. */
    prop props[MAX_PROPS];
    size_t prop_count;
} view;

static inline void view_add_prop(view *v, const prop *p) {
    if (v->prop_count < MAX_PROPS) v->props[v->prop_count++] = *p;
}

static inline void direction_of(double yaw, double pitch, double out_direction[3]) {
    out_direction[0] = cos(yaw) * cos(pitch);
    out_direction[1] = sin(pitch);
    out_direction[2] = sin(yaw) * cos(pitch);
}

#endif
