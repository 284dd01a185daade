/* Heights here are in cells, from the corner of the chunk that the walker is in. */
#include "nav/agent/ground.h"

#include "nav/agent/clip.h"
#include "nav/agent/columns.h"

#include <math.h>

typedef struct probe {
    int up;
    int32_t chunk[3];
    double point[3]; /* From that chunk's corner, in the world's axes. */
    double ground;   /* The highest so far that is not above the point. */
} probe;

static void offer(probe *down, double height) {
    if (height <= down->point[down->up]) down->ground = ashlari_fmax(down->ground, height);
}

static bool try_triangle(void *user, const ashlari_triangle *triangle) {
    probe *down = user;
    ashlari_fragment part = {.count = 3};
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            part.corners[i].at[axis] = (triangle->origin[axis] - 16 * down->chunk[axis]) +
                                       (double)triangle->corners[i][axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        if (axis != down->up &&
            !ashlari_fragment_clip(&part, axis, down->point[axis] - ASHLARI_NAV_PROBE_RADIUS,
                                   down->point[axis] + ASHLARI_NAV_PROBE_RADIUS, &part))
            return true;
    }
    double heights[2];
    ashlari_fragment_range(&part, down->up, heights);
    offer(down, heights[1]);
    return true;
}

static void try_block(void *user, ashlari_block block) {
    probe *down = user;
    const double at[2] = {down->point[0] * ASHLARI_UNITS,
                          down->point[3 - down->up] * ASHLARI_UNITS};
    bool is_under = block.roles & ASHLARI_SUPPORTS;
    for (int axis = 0; axis < 2; axis++)
        is_under &= at[axis] >= block.extent.low[axis] && at[axis] <= block.extent.high[axis];
    if (is_under) offer(down, (double)block.extent.high[ASHLARI_UP] / ASHLARI_UNITS);
}

/* Not inlined, so that only smooth worlds need its stack. */
static ASHLARI_NOINLINE void try_surface(const ashlari_agent *agent, probe *down, double lowest) {
    const ashlari_filter filter = {.materials = agent->snapshot->materials,
                                   .layers = agent->profile->layers};
    ashlari_terrain terrain;
    ashlari_terrain_open(&terrain, agent->snapshot, &filter, agent->profile->given.door_keys);
    double corners[2][3];
    for (int axis = 0; axis < 3; axis++)
        corners[0][axis] = corners[1][axis] = 16.0 * down->chunk[axis] + down->point[axis];
    corners[0][down->up] = 16.0 * down->chunk[down->up] + lowest;
    (void)ashlari_terrain_visit(&terrain, corners[0], corners[1], try_triangle, down);
}

void ashlari_put_on_ground(const ashlari_agent *agent, double position[3]) {
    const ashlari_profile *profile = agent->profile;
    const ashlari_settings *settings = &agent->snapshot->settings;
    if (!profile->walks || !profile->column) return;
    probe down = {.up = ashlari_vertical(settings->up), .ground = -DBL_MAX};
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double at = position[axis] / settings->cell_size;
        down.chunk[axis] = ashlari_floor(at) >> 4;
        down.point[axis] = at - 16.0 * down.chunk[axis];
        cells.min[axis] = cells.max[axis] = ashlari_floor(down.point[axis]);
    }
    const int32_t height = ashlari_floor(down.point[down.up] * ASHLARI_UNITS + 0.5);
    if (!ashlari_is_on_slope(profile, height)) return;
    down.point[down.up] = (height + 0.5) / ASHLARI_UNITS;
    const double lowest = (double)(height - profile->max_sag - profile->slope_step) / ASHLARI_UNITS;
    cells.min[down.up] = ashlari_floor(lowest) - 1;
    try_surface(agent, &down, lowest);
    ashlari_blocks_visit_boxes(agent->snapshot, profile, down.chunk, &cells, try_block, &down);
    /* On a tile that is behind, the ground may be gone. */
    if (down.ground >= lowest)
        position[down.up] = (16.0 * down.chunk[down.up] + down.ground) * settings->cell_size + 0;
}
