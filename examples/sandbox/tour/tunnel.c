/* Underground: a miner blasts a tunnel along +X, and every frame of it is drawn and checked. */
#include "sandbox/tour/tour.h"

#include <stdio.h>

/* A long time step, in which the miner runs most of a cell, is the hardest case for mesh
 * rebuilds. */
static const double TICK = 0.1;

enum {
    DEPTH = -38,      /* The middle of the deep caves. */
    CAVE_FLOOR = -72, /* Below the caves is only rock, which would test little. */
    ENTRANCE = 32,    /* How far along X the sky may still be visible. */
    BEND = 16,        /* The tunnel zigzags, so that no view along it reaches the view distance. */
    STRETCH = 50,     /* Digging is checked for each stretch of this length. */
    MIN_DUG = 50,     /* Cells to dig in each stretch. A bare passage takes twice as many. */
    MAX_IDLE_FRAMES = 300, /* The most frames that advancing one cell may take. */
    SABOTAGE_FROM = 10     /* A fault begins after walking this many cells. */
};

typedef struct miner {
    double start;    /* The x from which its walk is counted. */
    double furthest; /* The greatest whole x so far. */
    int idle_frames; /* Frames since `furthest` last grew. */
    bool blocked;
    size_t min_dug;      /* The fewest cells dug in any stretch. */
    view vista;          /* The view that saw the furthest. */
    double vista_length; /* How far it saw. */
} miner;

/* When stuck, the miner blasts in other directions, since the obstacle may be beside, above or
 * below its line of sight. It tries downward last, or it would sink below the caves. */
static controls steer(const tour *t, const miner *m) {
    static const double tries[][2] = {{0, 0},   {0, 0.6},  {0, 0},    {0.7, 0},     {-0.7, 0},
                                      {0, 1.1}, {0, -0.3}, {0, -0.7}, {-0.9, -0.8}, {0.9, -0.8}};
    const player *p = &t->app.game.player;
    const double *aside = tries[m->idle_frames / 4 % (int)(sizeof tries / sizeof *tries)];
    const double yaw = ((long)floor(p->body.feet[0] / BEND) % 2 ? 0.5 : -0.5) + aside[0];
    const double pitch = fmin(fmax((DEPTH - p->body.feet[1]) / 12, -0.6), 0.6) + aside[1];
    return (controls){.forward = !tour_has_fault(t, FAULT_STALL),
                      .run = true,
                      .jump = m->blocked && p->body.feet[1] < DEPTH + 8,
                      .turn = yaw - p->yaw,
                      .tilt = pitch - p->pitch,
                      .blast = !tour_has_fault(t, FAULT_COAST)};
}

static bool clear_the_way(tour *t) {
    const double *feet = t->app.game.player.body.feet;
    const int32_t at[3] = {(int32_t)floor(feet[0]), (int32_t)floor(feet[1]),
                           (int32_t)floor(feet[2])};
    const ashlar_box way = {{at[0] - 1, at[1], at[2] - 2}, {at[0] + 3, at[1] + 3, at[2] + 2}};
    return tour_fill(t, &way, ASHLAR_AIR);
}

static bool advance(tour *t, miner *m) {
    const double *feet = t->app.game.player.body.feet;
    const double x = feet[0];
    const controls c = steer(t, m);
    if (tour_has_fault(t, FAULT_COAST) && !clear_the_way(t)) return false;
    if (!tour_step(t, &c, TICK)) return false;
    m->blocked = feet[0] - x < 0.1;
    m->idle_frames = feet[0] >= m->furthest + 1 ? 0 : m->idle_frames + 1;
    m->furthest = fmax(m->furthest, floor(feet[0]));
    t->sabotaging = feet[0] - m->start > SABOTAGE_FROM;
    return m->idle_frames < MAX_IDLE_FRAMES ||
           FAIL(&t->error, "the player walked only %.0f cells of %d, and stopped at (%g, %g, %g)",
                fmax(m->furthest - m->start, 0), t->length, feet[0], feet[1], feet[2]);
}

static void record_vista(const tour *t, miner *m) {
    const view *v = &t->app.view;
    ashlar_ray ray = {.origin = {v->eye[0], v->eye[1], v->eye[2]}, .end = v->distance};
    ashlar_ray_hit hit;
    direction_of(v->yaw, v->pitch, ray.direction);
    ashlar_snapshot_cast_ray(t->app.renderer.meshes.shown, &ray, NULL, &hit);
    if (hit.outcome != ASHLAR_OUTCOME_HIT || hit.t <= m->vista_length) return;
    m->vista = *v;
    m->vista_length = hit.t;
}

/* Every other frame looks at the new holes ahead, and the rest look all around. */
static bool check_frame(tour *t) {
    if (t->frames % 2) {
        t->app.view.yaw += 1.2 * t->frames;
        t->app.view.pitch = sin(0.37 * t->frames);
    }
    return tour_check_picture(t);
}

static bool dig_stretch(tour *t, miner *m, int end) {
    const size_t before = t->dug_count;
    while (m->furthest < m->start + end) {
        if (!advance(t, m) || !check_frame(t)) return false;
        record_vista(t, m);
    }
    const size_t dug = t->dug_count - before;
    if (dug < m->min_dug) m->min_dug = dug;
    if (t->app.game.player.body.feet[1] < CAVE_FLOOR)
        return FAIL(&t->error, "the player sank below the caves");
    return dug >= MIN_DUG || FAIL(&t->error, "the player dug only %zu cells between %d and %d", dug,
                                  end - STRETCH, end);
}

static bool photograph_vista(tour *t, const miner *m) {
    if (!voxels_fill_view(&t->app.voxels, m->vista.eye, &t->error)) return false;
    ashlar_snapshot *now;
    ashlar_world_take_snapshot(t->app.voxels.world, &now);
    const bool synced = renderer_sync(&t->app.renderer, now, &t->error);
    ashlar_snapshot_release(now);
    t->app.view = m->vista;
    t->app.view.distance = t->options.view_distance;
    return synced && tour_photograph(t, "cave");
}

bool tour_tunnel(tour *t) {
    const app_options wide = t->options;
    t->options = tour_small_options(NULL, wide.save_path);
    /* A longer tour meets longer caves, and a view must not end before they do. */
    if (t->length > 500) t->options.view_distance = 128;
    if (!t->fault && !tour_restart(t)) return false;
    const double *feet = t->app.game.player.body.feet;
    miner m = {.start = floor(feet[0]) + ENTRANCE, .furthest = feet[0], .min_dug = SIZE_MAX};
    while (m.furthest < m.start) {
        if (!advance(t, &m)) return false;
    }
    for (int end = STRETCH; end < t->length + STRETCH; end += STRETCH) {
        if (!dig_stretch(t, &m, end)) return false;
        if (end % 1000 == 0 && end < t->length && !tour_restart(t)) return false;
    }
    printf("walked   %.0f cells along X, underground\n", m.furthest - m.start);
    printf("dug      %zu cells, and %zu at least in every %d walked\n", t->dug_count, m.min_dug,
           STRETCH);
    printf("drew     %u underground frames, with no pixel of the clear colour\n",
           t->checked_frames);
    printf("moved    for %u frames, and never through the ground\n", t->frames);
    if (!tour_restart(t) || !tour_check_dug_cells(t)) return false;
    puts("resumed  where the player was, with every hole still there");
    t->options = wide;
    return tour_restart(t) && photograph_vista(t, &m);
}
