/* Underground: a miner blasts a tunnel along +X, and every frame of it is drawn and checked. */
#include "sandbox/tour/tour.h"

#include <stdio.h>

/* Long frames, in which the miner runs most of a cell, leave the meshes the least time. */
static const double TICK = 0.1;

enum {
    DEPTH = -38,       /* The middle of the deep caves. */
    CAVE_FLOOR = -72,  /* Under them is only rock, which would test little. */
    ENTRANCE = 32,     /* The cells along X from which the sky may be seen. */
    BEND = 16,         /* The tunnel zigzags, so that it cannot be seen to the end of the view. */
    STRETCH = 50,      /* In each of these, */
    LEAST_DUG = 50,    /* so many cells must be dug. A bare passage takes twice as many. */
    PATIENCE = 300,    /* The frames that it may take to gain a cell. */
    SABOTAGE_FROM = 10 /* The cells walked. */
};

typedef struct miner {
    double start;    /* The x from which its walk is counted. */
    double furthest; /* The greatest whole x so far. */
    int idle_frames; /* Since that. */
    bool blocked;
    size_t least_dug;    /* In any stretch. */
    view vista;          /* The one that saw the furthest, */
    double vista_length; /* and how far. */
} miner;

/* What is in the way may be beside, above or under the line of sight. It looks down last,
 * or it would sink below the caves. */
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
    return m->idle_frames < PATIENCE ||
           FAIL(&t->error, "the player walked only %.0f cells of %d, and stopped at (%g, %g, %g)",
                fmax(m->furthest - m->start, 0), t->length, feet[0], feet[1], feet[2]);
}

static void note_vista(const tour *t, miner *m) {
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
        note_vista(t, m);
    }
    const size_t dug = t->dug_count - before;
    if (dug < m->least_dug) m->least_dug = dug;
    if (t->app.game.player.body.feet[1] < CAVE_FLOOR)
        return FAIL(&t->error, "the player sank below the caves");
    return dug >= LEAST_DUG || FAIL(&t->error, "the player dug only %zu cells between %d and %d",
                                    dug, end - STRETCH, end);
}

static bool photograph_vista(tour *t, const miner *m) {
    if (!voxels_fill_view(&t->app.voxels, m->vista.eye, &t->error)) return false;
    ashlar_snapshot *now;
    ashlar_world_take_snapshot(t->app.voxels.world, &now);
    const bool followed = renderer_follow(&t->app.renderer, now, &t->error);
    ashlar_snapshot_release(now);
    t->app.view = m->vista;
    t->app.view.distance = t->options.view_distance;
    return followed && tour_photograph(t, "cave");
}

bool tour_tunnel(tour *t) {
    const app_options wide = t->options;
    t->options = tour_small_options(NULL, wide.save_path);
    /* A longer tour meets longer caves, and a view must not end before they do. */
    if (t->length > 500) t->options.view_distance = 128;
    if (!t->fault && !tour_restart(t)) return false;
    const double *feet = t->app.game.player.body.feet;
    miner m = {.start = floor(feet[0]) + ENTRANCE, .furthest = feet[0], .least_dug = SIZE_MAX};
    while (m.furthest < m.start) {
        if (!advance(t, &m)) return false;
    }
    for (int end = STRETCH; end < t->length + STRETCH; end += STRETCH) {
        if (!dig_stretch(t, &m, end)) return false;
        if (end % 1000 == 0 && end < t->length && !tour_restart(t)) return false;
    }
    printf("walked   %.0f cells along X, underground\n", m.furthest - m.start);
    printf("dug      %zu cells, and %zu at least in every %d walked\n", t->dug_count, m.least_dug,
           STRETCH);
    printf("drew     %u underground frames, with no pixel of the clear colour\n",
           t->checked_frames);
    printf("moved    for %u frames, and never through the ground\n", t->frames);
    if (!tour_restart(t) || !tour_check_dug_cells(t)) return false;
    puts("resumed  where the player was, with every hole still there");
    t->options = wide;
    return tour_restart(t) && photograph_vista(t, &m);
}
