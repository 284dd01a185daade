/* Playing a frame, and checking the player and the save. The checks read only cells, so they do not
 * depend on the sweeps, raycasts and diffs that they test. */
#include "sandbox/tour/tour.h"

#include <stdlib.h>

enum { WATCHED = 21, WATCHED_CELLS = WATCHED * WATCHED * WATCHED }; /* Around the player. */
enum { TICKS_PER_SECOND = 30 };

static const double TOUCH = 1e-5;

static bool cell_stops(const ashlar_snapshot *now, const int32_t cell[3], const double low[3],
                       const double high[3]) {
    ashlar_material_id id;
    ashlar_snapshot_get_cell(now, cell, &id);
    if (id == ASHLAR_AIR || id == ASHLAR_UNKNOWN) return id == ASHLAR_UNKNOWN;
    ashlar_material m = {.struct_size = sizeof m};
    ashlar_snapshot_get_material(now, id, &m);
    if (!(m.layers & ASHLAR_LAYER_BODY)) return false;
    for (const ashlar_material_box *box = m.boxes; box < m.boxes + m.box_count; box++) {
        int axes = 0;
        for (int a = 0; a < 3; a++)
            axes += cell[a] + box->min[a] / 16.0 < high[a] && cell[a] + box->max[a] / 16.0 > low[a];
        if (axes == 3) return true;
    }
    return m.box_count == 0;
}

/* Whether the body, at the x and z of `feet`, would be in something between two heights. */
static bool is_blocked(const ashlar_snapshot *now, const body *b, const double feet[3],
                       double bottom, double top) {
    const double r = b->radius - TOUCH;
    const double low[3] = {feet[0] - r, bottom + TOUCH, feet[2] - r};
    const double high[3] = {feet[0] + r, top - TOUCH, feet[2] + r};
    for (int32_t z = (int32_t)floor(low[2]); z < high[2]; z++) {
        for (int32_t y = (int32_t)floor(low[1]); y < high[1]; y++) {
            for (int32_t x = (int32_t)floor(low[0]); x < high[0]; x++) {
                if (cell_stops(now, (int32_t[]){x, y, z}, low, high)) return true;
            }
        }
    }
    return false;
}

/* Detects tunnelling. At each quarter of a cell that the body descended, there must be free space
 * somewhere within the horizontal extent of its move. */
static bool fell_through(const ashlar_snapshot *now, const body *b, const double from[3]) {
    enum { TRIES = 16 };
    const double *to = b->feet;
    for (int quarter = 1; from[1] - quarter / 4.0 > to[1]; quarter++) {
        const double y = from[1] - quarter / 4.0;
        bool room = false;
        for (int i = 0; i <= TRIES * TRIES + 2 * TRIES && !room; i++) {
            const int along_x = i % (TRIES + 1);
            const int along_z = i / (TRIES + 1);
            const double at[3] = {to[0] + (from[0] - to[0]) * along_x / TRIES, y,
                                  to[2] + (from[2] - to[2]) * along_z / TRIES};
            room = !is_blocked(now, b, at, y, y + 0.25);
        }
        if (!room) return true;
    }
    return is_blocked(now, b, to, to[1], to[1] + b->height);
}

static void read_around(const tour *t, const int32_t corner[3], ashlar_material_id *out_cells) {
    const ashlar_box cells = {
        {corner[0], corner[1], corner[2]},
        {corner[0] + WATCHED - 1, corner[1] + WATCHED - 1, corner[2] + WATCHED - 1}};
    ashlar_snapshot *now;
    ashlar_world_take_snapshot(t->app.voxels.world, &now);
    ashlar_snapshot_read_cells(now, &cells, out_cells, NULL);
    ashlar_snapshot_release(now);
}

static bool record_dug(tour *t, const int32_t corner[3], int index) {
    if (t->dug_count == t->dug_capacity) {
        t->dug_capacity = 2 * t->dug_capacity + 1024;
        int32_t (*dug)[3] = realloc(t->dug, t->dug_capacity * sizeof *dug);
        if (!dug) return FAIL(&t->error, "out of memory");
        t->dug = dug;
    }
    for (int axis = 0; axis < 3; axis++, index /= WATCHED)
        t->dug[t->dug_count][axis] = corner[axis] + index % WATCHED;
    t->dug_count++;
    return true;
}

bool tour_fill(tour *t, const ashlar_box *cells, ashlar_material_id material) {
    ashlar_edit *edit;
    ashlar_edit_begin(t->app.voxels.world, NULL, &edit);
    ashlar_edit_fill_box(edit, cells, material);
    return ashlar_edit_commit(edit, NULL, &t->error) == ASHLAR_OK;
}

static bool drop_into_pocket(tour *t, body *b) {
    b->feet[1] -= 5;
    ashlar_box pocket;
    for (int axis = 0; axis < 3; axis++) {
        pocket.min[axis] = (int32_t)floor(b->feet[axis]) - 1;
        pocket.max[axis] = pocket.min[axis] + 3;
    }
    return tour_fill(t, &pocket, ASHLAR_AIR);
}

bool tour_step(tour *t, const controls *c, double seconds) {
    static ashlar_material_id before[WATCHED_CELLS];
    static ashlar_material_id after[WATCHED_CELLS];
    body *b = &t->app.game.player.body;
    const double from[3] = {b->feet[0], b->feet[1], b->feet[2]};
    int32_t corner[3];
    for (int axis = 0; axis < 3; axis++) corner[axis] = (int32_t)floor(from[axis]) - WATCHED / 2;
    read_around(t, corner, before);
    SDL_PumpEvents();
    if (!app_step(&t->app, c, seconds, &t->error)) return false;
    t->frames++;
    read_around(t, corner, after);
    for (int i = 0; i < WATCHED_CELLS; i++) {
        const bool was_solid = before[i] != ASHLAR_AIR && before[i] != ASHLAR_UNKNOWN;
        if (was_solid && after[i] == ASHLAR_AIR && !record_dug(t, corner, i)) return false;
    }
    if (tour_has_fault(t, FAULT_SINK) && b->grounded) b->feet[1] -= 0.125;
    if (tour_has_fault(t, FAULT_DROP) && !drop_into_pocket(t, b)) return false;
    ashlar_snapshot *now;
    ashlar_world_take_snapshot(t->app.voxels.world, &now);
    /* Cells do not bound smooth ground. hills.c checks the player against its triangles. */
    const bool fell = !t->options.smooth && fell_through(now, b, from);
    ashlar_snapshot_release(now);
    return !fell ||
           FAIL(&t->error, "the player fell through the ground, from (%g, %g, %g) to (%g, %g, %g)",
                from[0], from[1], from[2], b->feet[0], b->feet[1], b->feet[2]);
}

/* The script runs faster than real time, so it waits for the rebuilds that would finish during a
 * real frame. */
bool tour_press(tour *t, controls c) {
    return tour_step(t, &c, 1.0 / TICKS_PER_SECOND) &&
           succeeded(ashlar_pool_update(t->app.voxels.pool, NULL, NULL), &t->error);
}

bool tour_hold(tour *t, controls c, double seconds) {
    for (long ticks = lround(seconds * TICKS_PER_SECOND); ticks > 0; ticks--) {
        if (!tour_press(t, c)) return false;
    }
    return true;
}

bool tour_restart(tour *t) {
    const player left = t->app.game.player;
    if (tour_has_fault(t, FAULT_FORGET)) {
        const int32_t *at = t->dug[t->dug_count - 1];
        if (!tour_fill(t, &(ashlar_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}}, 1))
            return false;
    }
    if (!tour_has_fault(t, FAULT_CRASH) && !voxels_save(&t->app.voxels, &t->error)) return false;
    app_close(&t->app);
    if (!app_open(&t->app, &t->options, &t->error)) return false;
    const player *back = &t->app.game.player;
    bool same = back->yaw == left.yaw && back->pitch == left.pitch && back->held == left.held;
    for (int axis = 0; axis < 3; axis++) same &= back->body.feet[axis] == left.body.feet[axis];
    return same || FAIL(&t->error, "the save lost the player's place");
}

ashlar_material_id tour_read_cell(const tour *t, const int32_t cell[3]) {
    ashlar_snapshot *now;
    ashlar_material_id id;
    ashlar_world_take_snapshot(t->app.voxels.world, &now);
    ashlar_snapshot_get_cell(now, cell, &id);
    ashlar_snapshot_release(now);
    return id;
}

bool tour_check_dug_cells(tour *t) {
    for (size_t i = t->dug_count; i-- > 0;) {
        const int32_t *cell = t->dug[i];
        if (tour_read_cell(t, cell) == ASHLAR_UNKNOWN &&
            !voxels_fill_view(&t->app.voxels, (double[]){cell[0], cell[1], cell[2]}, &t->error))
            return false;
        if (tour_read_cell(t, cell) != ASHLAR_AIR)
            return FAIL(&t->error, "the save lost the hole at (%d, %d, %d)", cell[0], cell[1],
                        cell[2]);
    }
    return true;
}

double tour_distance_to(const tour *t, int species) {
    const double *a = t->app.game.creatures[species].body.feet;
    const double *b = t->app.game.player.body.feet;
    return hypot(a[0] - b[0], a[2] - b[2]);
}
