#include "sandbox/app.h"

#include <stdio.h>

bool app_open(app *a, const app_options *options, ashlar_error *error) {
    *a = (app){.view = {.distance = options->view_distance}};
    if (!chunk_source_open(&a->chunk_source, options->vox_path, options->smooth, error))
        return false;
    const voxels_options world = {.view_distance = options->view_distance,
                                  .smooth = options->smooth,
                                  .sky_height = a->chunk_source.sky_height,
                                  .make_chunk = chunk_source_make_chunk,
                                  .user = &a->chunk_source,
                                  .record = &a->game.record,
                                  .record_size = sizeof a->game.record};
    if (!window_open(&a->window, options->width, options->height, error) ||
        !renderer_open(&a->renderer, options->format, error) || !hud_open(&a->hud, error) ||
        !voxels_open(&a->voxels, &world, error) ||
        !game_open(&a->game, a->voxels.world, &a->chunk_source, error) ||
        !voxels_resume(&a->voxels, options->save_path, error) ||
        !game_resume(&a->game, &a->chunk_source, error))
        return false;
    player_get_eye(&a->game.player, a->view.eye);
    return voxels_fill_view(&a->voxels, a->view.eye, error);
}

bool app_step(app *a, const controls *c, double seconds, ashlar_error *error) {
    a->view.tint_lods ^= c->toggle_lods;
    a->hide_metrics ^= c->toggle_metrics;
    if (!game_tick(&a->game, c, seconds, error)) return false;
    player_get_eye(&a->game.player, a->view.eye);
    if (!voxels_update(&a->voxels, a->view.eye, error)) return false;

    ashlar_snapshot *now;
    ashlar_world_take_snapshot(a->voxels.world, &now);
    game_show(&a->game, now, seconds, &a->view);
    const bool synced = renderer_sync(&a->renderer, now, error);
    ashlar_snapshot_release(now);
    return synced;
}

bool app_draw_world(app *a, ashlar_error *error) {
    int width, height;
    SDL_GL_GetDrawableSize(a->window.handle, &width, &height);
    return renderer_draw(&a->renderer, &a->view, width, height, error);
}

void app_draw_hud(app *a) {
    int width, height;
    SDL_GL_GetDrawableSize(a->window.handle, &width, &height);
    hud_begin(&a->hud, width, height);
    if (!a->hide_metrics) hud_print_metrics(&a->hud, a->voxels.world, &a->renderer);
    char text[256];
    snprintf(
        text, sizeof text,
        "WASD, Space, Shift: move   Mouse: dig, build   1-9, wheel: %s   Q: blast   F: shoot   "
        "E: door   T: time   L: levels   M: metrics   Esc: save and quit",
        a->game.player.held->name);
    hud_print(&a->hud, text, false);
}

void app_close(app *a) {
    game_close(&a->game);
    voxels_close(&a->voxels);
    renderer_close(&a->renderer);
    window_close(&a->window);
    chunk_source_close(&a->chunk_source);
}
