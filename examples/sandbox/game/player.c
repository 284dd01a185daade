#include "sandbox/game/player.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/doors.h"

static const double QUARTER_TURN = 1.5707963267948966;
/* In cells and seconds. */
static const double EYE_HEIGHT = 1.6, REACH = 6, BLAST_RADIUS = 2.05, WALK_SPEED = 5, RUN_SPEED = 9;

static const ashlar_material_id SLOTS[] = {BRICKS, PLANKS, GLASS, SLAB, STAIRS, ROOF, WATER, SAND};

player player_make(const double feet[3]) {
    return (player){.body = {.radius = 0.3,
                             .height = 1.8,
                             .step_height = 0.6,
                             .feet = {feet[0], feet[1], feet[2]}},
                    .yaw = -QUARTER_TURN,
                    .held = SLOTS[0]};
}

void player_get_eye(const player *p, double out_eye[3]) {
    for (int axis = 0; axis < 3; axis++) out_eye[axis] = p->body.feet[axis];
    out_eye[1] += EYE_HEIGHT - p->body.step_lag;
}

/* Stairs are placed so that they rise away from the player. */
static ashlar_material_id block_to_place(const player *p) {
    const long turns = p->held >= STAIRS ? lround(-p->yaw / QUARTER_TURN) & 3 : 0;
    return (ashlar_material_id)(p->held + turns);
}

void player_act(player *p, const controls *c, const ashlar_snapshot *now, ashlar_edit *edit) {
    p->yaw += c->turn;
    p->pitch = fmin(fmax(p->pitch + c->tilt, -QUARTER_TURN), QUARTER_TURN);
    if (c->slot >= 1 && c->slot <= (int)(sizeof SLOTS / sizeof *SLOTS))
        p->held = SLOTS[c->slot - 1];

    ashlar_ray ray = {.end = REACH};
    player_get_eye(p, ray.origin);
    direction_of(p->yaw, p->pitch, ray.direction);
    ashlar_snapshot_cast_ray(now, &ray, NULL, &p->target);

    const ashlar_overlay_id door = c->use ? doors_find(now, ray.origin, 3) : 0;
    if (door) door_set_open(edit, now, door, !door_is_open(now, door));
    if (p->target.outcome != ASHLAR_OUTCOME_HIT || p->target.overlay) return;
    if (c->dig) ashlar_edit_set_cell(edit, p->target.cell, ASHLAR_AIR);
    if (c->blast) ashlar_edit_fill_sphere(edit, p->target.point, BLAST_RADIUS, ASHLAR_AIR);
    if (c->build && !body_overlaps_cell(&p->body, p->target.front_cell))
        ashlar_edit_set_cell(edit, p->target.front_cell, block_to_place(p));
}

ashlar_status player_move(player *p, const controls *c, const ashlar_snapshot *now,
                          double seconds) {
    const double speed = (c->run ? RUN_SPEED : WALK_SPEED) / fmax(hypot(c->forward, c->right), 1);
    return body_move(&p->body, now, speed * (c->forward * cos(p->yaw) - c->right * sin(p->yaw)),
                     speed * (c->forward * sin(p->yaw) + c->right * cos(p->yaw)), c->jump, seconds);
}
