/* What passes between the engine and the game each frame: controls in, and a view out. */
#ifndef SANDBOX_ENGINE_VIEW_H
#define SANDBOX_ENGINE_VIEW_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct controls {
    double forward, right; /* From -1 to 1. */
    double turn, tilt;     /* In radians since the last frame: to the right, and up. */
    bool jump, run;        /* True while held. The fields below are set once for each press. */
    bool dig, blast, build, use;
    int slot; /* The hotbar slot that was chosen, from 1; or 0. */
    bool toggle_lods, toggle_metrics, quit;
} controls;

/* The texture ids of materials. The shader paints them, so that there are no files to load. */
enum {
    TEXTURE_PLAIN,
    TEXTURE_GRAIN,
    TEXTURE_TURF, /* Soil under a fringe of the material's colour. */
    TEXTURE_BOARDS,
    TEXTURE_BRICKS,
    TEXTURE_BARK,
    TEXTURE_FOLIAGE,
    TEXTURE_PANE,
    TEXTURE_RIPPLES,
    TEXTURE_FLOWER
};

/* A box to draw that is not part of the voxel world. */
typedef struct prop {
    double center[3];
    float half_extents[3];
    float yaw;
    float color[4];
} prop;

enum { MAX_PROPS = 256 };

typedef struct view {
    double eye[3];
    double yaw; /* 0 looks along +X, and a quarter turn along +Z. */
    double pitch;
    double distance; /* The distance at which the fog is opaque. */
    float darkness;  /* Of the fog: 0 outdoors, and 1 in a cave. */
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
