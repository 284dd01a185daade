/* A script that plays the sandbox through its controls, and checks what happens. */
#ifndef SANDBOX_TOUR_TOUR_H
#define SANDBOX_TOUR_TOUR_H

#include "demo/picture.h"
#include "sandbox/app.h"

/* Faults to inject on purpose. Each must make one check fail. */
typedef enum fault {
    FAULT_NONE,
    FAULT_HOLE,   /* The mesh around the eye is not drawn. */
    FAULT_CRACK,  /* Quads do not grow. */
    FAULT_SINK,   /* The player is moved into the floor. */
    FAULT_DROP,   /* The player is moved to a pocket under the floor. */
    FAULT_STALL,  /* The player stops walking. */
    FAULT_COAST,  /* The way is clear, so that there is nothing to dig. */
    FAULT_CRASH,  /* The game ends without saving. */
    FAULT_FORGET, /* A hole is filled behind the script's back before it saves. */
    FAULT_COUNT
} fault;

typedef struct tour {
    app app;
    app_options options;
    const char *directory; /* For the save and the pictures. */
    int length;            /* The cells to walk underground. */
    fault fault;
    bool sabotaging; /* The fault has begun. */
    ashlar_error error;

    int32_t (*dug)[3]; /* Each cell that the player has removed. */
    size_t dug_count;
    size_t dug_capacity;
    unsigned frames;
    unsigned checked_frames;
} tour;

static inline bool tour_has_fault(const tour *t, fault which) {
    return t->sabotaging && t->fault == which;
}

/* A small window and view. Software rendering is slow, and most frames need no more. */
static inline app_options tour_small_options(const char *vox_path, const char *save_path) {
    return (app_options){vox_path, save_path, 320, 180, 64, ASHLAR_BUFFERS_PULLED, false};
}

static inline bool tour_expect(tour *t, bool holds, const char *what) {
    return holds || FAIL(&t->error, "expected that %s", what);
}

/* Fills a box directly, without going through the player. */
bool tour_fill(tour *t, const ashlar_box *cells, ashlar_material_id material);

/* Plays a frame, records the cells that were dug, and checks that the player did not pass through
 * the ground. */
bool tour_step(tour *t, const controls *c, double seconds);

/* Play one step, or many. Each step waits for all rebuilds. */
bool tour_press(tour *t, controls c);
bool tour_hold(tour *t, controls c, double seconds);

ashlar_material_id tour_read_cell(const tour *t, const int32_t cell[3]);

/* How far a creature is from the player, horizontally. */
double tour_distance_to(const tour *t, int species);

/* Draws the view with no sky and no props. The caller frees the pixels. */
bool tour_draw_meshes(tour *t, picture *out_picture);

/* Draws the view with no sky, and fails if any pixel keeps the clear colour. */
bool tour_check_picture(tour *t);

/* They show no text while the metrics are hidden. */
bool tour_photograph(tour *t, const char *name);
bool tour_photograph_from(tour *t, const char *name, const double eye[3], double yaw, double pitch);

/* Draws the view in each vertex format, and fails unless every pixel is the same. */
bool tour_compare_formats(tour *t);

/* Saves, destroys everything, and resumes with the current options. The player must be where it
 * was. */
bool tour_restart(tour *t);

/* Loads every cell that was dug, and fails unless it is air. */
bool tour_check_dug_cells(tour *t);

/* The parts of the tour. The scene opens an app of its own. The others need one that is open. */
bool tour_formats(tour *t);
bool tour_yard(tour *t);
bool tour_tunnel(tour *t);
bool tour_garden(tour *t);
bool tour_hills(tour *t);
bool tour_scene(tour *t);

#endif
