/* ashlar-sandbox-tour: plays the sandbox from a script, and checks it. */
#include "sandbox/tour/tour.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_LENGTH = 2000, SHORT_LENGTH = 150, FAULTY_LENGTH = 100 };
/* At the tour's small size, only one frame in some dozens has a crack. */
enum { CRACKED_LENGTH = 400 };

static const char *const FAULT_NAMES[FAULT_COUNT] = {"",      "hole",  "crack", "sink",  "drop",
                                                     "stall", "coast", "crash", "forget"};

static const char USAGE[] =
    "usage: ashlar-sandbox-tour DIRECTORY full | short | FAULT\n\n"
    "Plays the sandbox from a script, and writes its saves and its pictures to DIRECTORY, which\n"
    "must exist and hold no save. A tour with a fault must fail. The faults are hole, crack, "
    "sink,\n"
    "drop, stall, coast, crash and forget.\n";

static bool parse(int argc, char **argv, tour *t) {
    if (argc != 3) return false;
    t->directory = argv[1];
    for (int i = FAULT_NONE + 1; i < FAULT_COUNT; i++) {
        if (strcmp(argv[2], FAULT_NAMES[i]) == 0) t->fault = (fault)i;
    }
    if (t->fault) t->length = t->fault == FAULT_CRACK ? CRACKED_LENGTH : FAULTY_LENGTH;
    if (strcmp(argv[2], "short") == 0) t->length = SHORT_LENGTH;
    if (strcmp(argv[2], "full") == 0) t->length = FULL_LENGTH;
    return t->length > 0;
}

static bool tour_landscape(tour *t) {
    return (t->fault || (tour_formats(t) && tour_yard(t))) && tour_tunnel(t);
}

/* Plays one part of the tour in a new world. */
static bool visit(tour *t, const char *name, bool smooth, bool (*play)(tour *t)) {
    char save_path[FILENAME_MAX];
    snprintf(save_path, sizeof save_path, "%s/%s.save", t->directory, name);
    t->options = t->length == FULL_LENGTH
                     ? (app_options){NULL, save_path, 1280, 720, 256, ASHLAR_BUFFERS_PULLED, false}
                     : tour_small_options(NULL, save_path);
    t->options.smooth = smooth;
    t->dug_count = 0;
    const bool passed = app_open(&t->app, &t->options, &t->error) && play(t);
    app_close(&t->app);
    return passed;
}

int main(int argc, char **argv) {
    static tour t;
    if (!parse(argc, argv, &t)) {
        fputs(USAGE, stderr);
        return 2;
    }
    const bool passed = (t.fault || (visit(&t, "garden", false, tour_garden) &&
                                     visit(&t, "hills", true, tour_hills) && tour_scene(&t))) &&
                        visit(&t, "landscape", false, tour_landscape);
    free(t.dug);
    if (!passed) fprintf(stderr, "ashlar-sandbox-tour: %s\n", t.error.message);
    return !passed;
}
