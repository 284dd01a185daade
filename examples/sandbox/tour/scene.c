/* The part of the tour that plays in a separate world, made from a MagicaVoxel scene. */
#include "sandbox/tour/tour.h"

#include "sandbox/game/blocks.h"

#include <stdio.h>

/* One model of 1 x 1 x 3 voxels, of the colours 7, 8 and 9 from the ground up. */
static const char PILLAR[] = "VOX \x96\0\0\0"
                             "MAIN\0\0\0\0\x34\0\0\0"
                             "SIZE\x0C\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\3\0\0\0"
                             "XYZI\x10\0\0\0\0\0\0\0\3\0\0\0\0\0\0\7\0\0\1\x08\0\0\2\x09";

static bool write_pillar(const char *path, ashlar_error *error) {
    FILE *file = fopen(path, "wb");
    const bool written = file && fwrite(PILLAR, sizeof PILLAR - 1, 1, file) == 1;
    return (file && fclose(file) == 0 && written) || FAIL(error, "cannot write %s", path);
}

static bool dig_the_pillar(tour *t) {
    const player *p = &t->app.game.player;
    return tour_hold(t, (controls){.forward = 1}, 6) &&
           tour_expect(t, fabs(p->body.feet[2] - 1.3) < 1e-3, "the scene stops the player") &&
           tour_expect(t, p->target.material == FIRST_VOX_COLOR + 8 - 1,
                       "the scene's second colour is at eye height") &&
           tour_press(t, (controls){.dig = true}) &&
           tour_expect(t, t->dug_count == 1, "the player digs one cell") && tour_restart(t) &&
           tour_check_dug_cells(t);
}

bool tour_scene(tour *t) {
    char vox_path[FILENAME_MAX];
    char save_path[FILENAME_MAX];
    snprintf(vox_path, sizeof vox_path, "%s/pillar.vox", t->directory);
    snprintf(save_path, sizeof save_path, "%s/pillar.save", t->directory);
    if (!write_pillar(vox_path, &t->error)) return false;
    t->options = tour_small_options(vox_path, save_path);
    t->dug_count = 0;
    const bool passed = app_open(&t->app, &t->options, &t->error) && dig_the_pillar(t);
    app_close(&t->app);
    if (passed)
        puts("scene    a .vox file stopped the player, and a hole in it outlived a restart");
    return passed;
}
