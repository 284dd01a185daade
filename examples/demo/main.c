/* ashlar-demo: loads a scene, blasts a crater in it, and walks and draws it before and after. */
#include "common/gltf.h"
#include "demo/crater.h"
#include "demo/options.h"
#include "demo/render.h"
#include "demo/report.h"
#include "demo/saving.h"
#include "demo/scene.h"
#include "demo/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PANEL_ASPECT = 4.0 / 3;

typedef struct demo {
    options options;
    scene scene;
    camera view;
    ashlar_snapshot *before;
    ashlar_snapshot *after;
    walk walk;
    picture picture;
    ashlar_error error;
} demo;

static bool load(demo *d) {
    const double start = report_milliseconds();
    if (!scene_create(&d->options, &d->scene, &d->error)) return false;
    const char *step = d->options.scene_path || d->options.open_path ? "load" : "generate";
    const ashlar_box *cells = &d->scene.cells;
    if (d->scene.empty) {
        report_step(step, start, "the scene is empty");
    } else {
        report_step(step, start, "%.0f x %.0f x %.0f cells", cells->max[0] + 1.0 - cells->min[0],
                    cells->max[1] + 1.0 - cells->min[1], cells->max[2] + 1.0 - cells->min[2]);
    }
    if (d->options.save_path && !saving_save(d->scene.world, d->options.save_path, &d->error))
        return false;
    return walker_create(&d->scene, &d->walk.walker, &d->error);
}

/* Rebuilds what is dirty, and reports how the new snapshot differs from `previous`. */
static bool publish(demo *d, const char *step, const ashlar_snapshot *previous,
                    ashlar_snapshot **out_snapshot) {
    return report_update(step, d->scene.world, &d->error) &&
           succeeded(ashlar_world_take_snapshot(d->scene.world, out_snapshot), &d->error) &&
           report_changes(previous, *out_snapshot, &d->error);
}

static bool export_scene(demo *d) {
    if (!d->options.gltf_path) return true;
    const double start = report_milliseconds();
    const char *name = d->options.scene_path ? d->options.scene_path : "landscape";
    while (strpbrk(name, "/\\")) name = strpbrk(name, "/\\") + 1;
    size_t triangles;
    if (!gltf_save(d->before, name, d->options.gltf_path, &triangles, &d->error)) return false;
    report_step("export", start, "%zu triangles to %s", triangles, d->options.gltf_path);
    return true;
}

static bool blast(demo *d) {
    crater c;
    if (!camera_frame(d->before, PANEL_ASPECT, &d->view, &d->error)) return false;
    if (!crater_aim(&d->scene, d->before, &d->view, &c, &d->error)) return false;
    const double start = report_milliseconds();
    if (c.radius == 0) {
        report_step("blast", start, "nothing in view");
        return true;
    }
    if (!crater_blast(&c, d->scene.world, d->before, &d->error)) return false;
    report_step("blast", start, "a crater of radius %.1f at (%.1f, %.1f, %.1f)", c.radius,
                c.center[0], c.center[1], c.center[2]);
    return true;
}

/* The first snapshot still shows the scene without the crater, although the world has changed. */
static bool draw(demo *d) {
    const double start = report_milliseconds();
    const int width = d->options.width;
    const int panel_width = width / 2 - width / 400;
    const int height = (int)(panel_width / PANEL_ASPECT);
    if (!picture_create(width, height, &d->picture, &d->error)) return false;
    const picture left = picture_columns(&d->picture, 0, panel_width);
    const picture right = picture_columns(&d->picture, width - panel_width, panel_width);
    const double floor_height = d->scene.cells.min[1];
    uint64_t rays = 0;
    if (!render(d->before, &d->view, floor_height, &left, &rays, &d->error) ||
        !render(d->after, &d->view, floor_height, &right, &rays, &d->error) ||
        !walk_draw(&d->walk, &left, &right, &d->error)) {
        return false;
    }
    report_step("draw", start, "%d x %d pixels from %.1f million rays", width, height,
                (double)rays / 1e6);
    return true;
}

static bool save_picture(demo *d) {
    const double start = report_milliseconds();
    if (!picture_save(&d->picture, d->options.picture_path, &d->error)) return false;
    report_step("write", start, "%s", d->options.picture_path);
    return true;
}

static bool run(demo *d) {
    if (!load(d) || !publish(d, "derive", NULL, &d->before) || !export_scene(d) || !blast(d) ||
        !publish(d, "republish", d->before, &d->after) ||
        !walk_run(&d->walk, d->before, d->after, &d->view, &d->error) || !draw(d) ||
        !save_picture(d)) {
        return false;
    }
    report_library(d->after);
    return true;
}

int main(int argc, char **argv) {
    demo d = {0};
    if (!options_parse(argc, argv, &d.options, &d.error)) {
        (void)fprintf(stderr, "ashlar-demo: %s\n\n%s", d.error.message, options_usage);
        return 2;
    }
    if (d.options.help) {
        (void)fputs(options_usage, stdout);
        return 0;
    }
    const bool ok = run(&d);
    if (!ok) (void)fprintf(stderr, "ashlar-demo: %s\n", d.error.message);
    walk_free(&d.walk);
    free(d.picture.pixels);
    ashlar_snapshot_release(d.before);
    ashlar_snapshot_release(d.after);
    ashlar_world_destroy(d.scene.world);
    return ok ? 0 : 1;
}
