#include "sandbox/game/player.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/doors.h"

static const double QUARTER_TURN = 1.5707963267948966;
/* In cells and seconds. */
static const double EYE_HEIGHT = 1.6, REACH = 6, BRUSH_REACH = 24, BLAST_RADIUS = 2.05;
static const double WALK_SPEED = 5, RUN_SPEED = 9;

player player_make(const double feet[3], bool sculpts) {
    return (player){.body = {.radius = 0.3,
                             .height = 1.8,
                             .step_height = 0.6,
                             .is_round = sculpts,
                             .feet = {feet[0], feet[1], feet[2]}},
                    .yaw = -QUARTER_TURN,
                    .sculpts = sculpts,
                    .held = tools_get(sculpts, 0)};
}

void player_choose(player *p, int slot) {
    p->held = tools_get(p->sculpts, slot);
    p->slot = (int)(p->held - tools_get(p->sculpts, 0));
}

void player_get_eye(const player *p, double out_eye[3]) {
    for (int axis = 0; axis < 3; axis++) out_eye[axis] = p->body.feet[axis];
    out_eye[1] += EYE_HEIGHT - p->body.step_lag;
}

static void use_tool(const player *p, const controls *c, const ashlar_snapshot *now, double seconds,
                     ashlar_edit *edit) {
    const ashlar_ray_hit *at = &p->target;
    const bool carves = p->sculpts && at->material >= MEADOW;
    if (c->dig && !carves) tools_place(NULL, now, at->cell, 0, edit);
    if (c->digging && carves) tools_sculpt(NULL, at->point, seconds, edit);
    if (c->building && p->held->is_brush) tools_sculpt(p->held, at->point, seconds, edit);
    if (c->build && !p->held->is_brush && !body_overlaps_cell(&p->body, at->front_cell))
        tools_place(p->held, now, at->front_cell, p->yaw, edit);
    if (c->blast && p->sculpts)
        ashlar_edit_sculpt_sphere(edit, at->point, BLAST_RADIUS, ASHLAR_AIR);
    if (c->blast && !p->sculpts) ashlar_edit_fill_sphere(edit, at->point, BLAST_RADIUS, ASHLAR_AIR);
}

void player_act(player *p, const controls *c, const ashlar_snapshot *now, double seconds,
                ashlar_edit *edit) {
    p->yaw += c->turn;
    p->pitch = fmin(fmax(p->pitch + c->tilt, -QUARTER_TURN), QUARTER_TURN);
    player_choose(p, c->slot ? c->slot - 1 : p->slot + c->scroll);

    ashlar_ray ray = {.end = p->sculpts ? BRUSH_REACH : REACH};
    player_get_eye(p, ray.origin);
    direction_of(p->yaw, p->pitch, ray.direction);
    ashlar_snapshot_cast_ray(now, &ray, NULL, &p->target);

    const ashlar_overlay_id door = c->use ? doors_find(now, ray.origin, 3) : 0;
    if (door) door_set_open(edit, now, door, !door_is_open(now, door));
    if (p->target.outcome == ASHLAR_OUTCOME_HIT && !p->target.overlay)
        use_tool(p, c, now, seconds, edit);
}

ashlar_status player_move(player *p, const controls *c, const ashlar_snapshot *now,
                          double seconds) {
    const double speed = (c->run ? RUN_SPEED : WALK_SPEED) / fmax(hypot(c->forward, c->right), 1);
    return body_move(&p->body, now, speed * (c->forward * cos(p->yaw) - c->right * sin(p->yaw)),
                     speed * (c->forward * sin(p->yaw) + c->right * cos(p->yaw)), c->jump, seconds);
}
