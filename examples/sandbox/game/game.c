#include "sandbox/game/game.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/doors.h"
#include "sandbox/game/weather.h"

#include <string.h>

/* Sand and water move this often, in seconds. */
static const double FLOW_INTERVAL = 0.08;
static const double SECONDS_PER_HOUR = 25, SKIPPED_HOURS = 3;

static void update_record(game *g) {
    const player *p = &g->player;
    memcpy(g->record.feet, p->body.feet, sizeof g->record.feet);
    g->record.yaw = p->yaw;
    g->record.pitch = p->pitch;
    g->record.held_material = p->held->material;
    g->record.held_mode = (uint16_t)p->held->mode;
    g->record.hours = (float)g->hours;
}

/* A shut door stops sand and water, and sand buries nobody. */
static bool is_blocked(const void *user, const ashlar_snapshot *now, const int32_t cell[3],
                       ashlar_material_id material) {
    const game *g = user;
    bool buries = body_overlaps_cell(&g->player.body, cell);
    for (int i = 0; i < SPECIES_COUNT; i++)
        buries |= body_overlaps_cell(&g->creatures[i].body, cell);
    const ashlar_overlay_id door = doors_find(now, (double[]){cell[0], cell[1], cell[2]}, 0);
    return (buries && material == SAND) || (door && !door_is_open(now, door));
}

bool game_open(game *g, ashlar_world *world, const chunk_source *source, ashlar_error *error) {
    *g = (game){.world = world,
                .player = player_make(source->start, source->smooth),
                .record.scene_hash = source->hash,
                .flow = {.is_blocked = is_blocked, .user = g}};
    update_record(g);
    ashlar_edit *edit;
    ashlar_edit_begin(world, NULL, &edit);
    chunk_source_define_materials(source, edit);
    for (uint32_t i = 0; i < SPECIES_COUNT; i++)
        g->creatures[i] = creature_make(i, source->smooth, edit);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK &&
           succeeded(ashlar_search_create(world, &g->search), error);
}

bool game_resume(game *g, const chunk_source *source, ashlar_error *error) {
    g->player = player_make(g->record.feet, source->smooth);
    g->player.yaw = g->record.yaw;
    g->player.pitch = g->record.pitch;
    g->hours = g->record.hours;
    for (int slot = 0; slot == 0 || tools_get(source->smooth, slot) != tools_get(source->smooth, 0);
         slot++) {
        const tool *t = tools_get(source->smooth, slot);
        if (t->material == g->record.held_material && t->mode == g->record.held_mode)
            player_choose(&g->player, slot);
    }
    return g->record.scene_hash == source->hash ||
           FAIL(error, "the save is of another world: choose another with --save");
}

static ashlar_status run_flow(game *g, const ashlar_snapshot *now, double seconds,
                              ashlar_edit *edit) {
    g->flow_seconds += seconds;
    if (g->flow_seconds < FLOW_INTERVAL) return ASHLAR_OK;
    g->flow_seconds = fmod(g->flow_seconds, FLOW_INTERVAL);
    int32_t center[3];
    for (int axis = 0; axis < 3; axis++) center[axis] = (int32_t)floor(g->player.body.feet[axis]);
    return flow_tick(&g->flow, center, now, edit);
}

/* All the changes of one tick go into one edit, so that queries see them all at once. */
static bool act(game *g, const controls *c, double seconds, ashlar_error *error) {
    const ashlar_edit_options options = {sizeof options,
                                         ASHLAR_EDIT_SKIP_UNKNOWN | ASHLAR_EDIT_TICK};
    ashlar_snapshot *now;
    ashlar_edit *edit;
    ashlar_world_take_snapshot(g->world, &now);
    ashlar_edit_begin(g->world, &options, &edit);
    player_act(&g->player, c, now, seconds, edit);
    ashlar_status status = ASHLAR_OK;
    for (int i = 0; i < SPECIES_COUNT && status == ASHLAR_OK; i++)
        status =
            creature_tick(&g->creatures[i], now, g->search, g->player.body.feet, seconds, edit);
    if (status == ASHLAR_OK) status = run_flow(g, now, seconds, edit);
    ashlar_snapshot_release(now);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK && succeeded(status, error);
}

static void shoot(game *g) {
    double eye[3];
    double direction[3];
    player_get_eye(&g->player, eye);
    direction_of(g->player.yaw, g->player.pitch, direction);
    shots_fire(&g->shots, eye, direction);
}

bool game_tick(game *g, const controls *c, double seconds, ashlar_error *error) {
    ashlar_snapshot *before = g->seen;
    ashlar_world_take_snapshot(g->world, &g->seen);
    const bool synced = doors_sync(g->world, before, g->seen, error);
    ashlar_snapshot_release(before);
    if (!synced || !act(g, c, seconds, error)) return false;

    /* Take a new snapshot, so that a block stops the player in the tick in which it is placed. */
    ashlar_snapshot *now;
    ashlar_world_take_snapshot(g->world, &now);
    ashlar_status status = player_move(&g->player, c, now, seconds);
    if (c->shoot) shoot(g);
    if (status == ASHLAR_OK) status = shots_move(&g->shots, now, seconds);
    if (status == ASHLAR_OK) status = flow_notice(&g->flow, now);
    ashlar_snapshot_release(now);
    g->hours = fmod(g->hours + seconds / SECONDS_PER_HOUR + c->skip_time * SKIPPED_HOURS, 24);
    update_record(g);
    return succeeded(status, error);
}

/* Marks the cell that the player aims at, or on smooth ground the very point. */
static void show_target(const player *p, const ashlar_snapshot *now, view *v) {
    const ashlar_ray_hit *at = &p->target;
    ashlar_material_id aimed_at;
    ashlar_snapshot_get_cell(now, at->cell, &aimed_at);
    if (at->outcome != ASHLAR_OUTCOME_HIT || aimed_at == ASHLAR_AIR) return;
    prop marker = {.color = {1, 1, 1, p->sculpts ? 0.6F : 0.15F}};
    for (int axis = 0; axis < 3; axis++) {
        marker.center[axis] = p->sculpts ? at->point[axis] : at->cell[axis] + 0.5;
        marker.half_extents[axis] = p->sculpts ? 0.08F : 0.505F;
    }
    view_add_prop(v, &marker);
}

void game_show(const game *g, const ashlar_snapshot *now, double seconds, view *v) {
    player_get_eye(&g->player, v->eye);
    v->yaw = g->player.yaw;
    v->pitch = g->player.pitch;
    v->submerged = g->player.body.liquid_depth > v->eye[1] - g->player.body.feet[1];
    v->prop_count = 0;
    for (int i = 0; i < SPECIES_COUNT; i++) creature_show(&g->creatures[i], v);
    shots_show(&g->shots, v);
    show_target(&g->player, now, v);
    weather_show(now, g->hours, seconds, v);
}

void game_close(game *g) {
    for (int i = 0; i < SPECIES_COUNT; i++) ashlar_path_destroy(g->creatures[i].path);
    ashlar_search_destroy(g->search);
    ashlar_snapshot_release(g->seen);
    ashlar_snapshot_release(g->flow.seen);
}
