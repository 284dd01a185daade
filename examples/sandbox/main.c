/* ashlar-sandbox: a small game in a streamed world. */
#include "sandbox/app.h"
#include "sandbox/engine/vertex_input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_VIEW = 32, MAX_VIEW = 512, AUTOSAVE_SECONDS = 30 };

/* The time step is clamped to this, so that a stall slows the game down instead of harming the
 * player. */
static const double LONGEST_TICK = 0.1;

static const char USAGE[] =
    "usage: ashlar-sandbox [scene.vox] [OPTION...]\n\n"
    "Walk, dig and build in an endless landscape, or around a MagicaVoxel scene.\n\n"
    "  --smooth       walk, sculpt and shoot in smooth hills instead\n"
    "  --save PATH    the folder to save in and resume from (default: the scene's\n"
    "                 file name, ashlar-sandbox or ashlar-smooth, and .save)\n"
    "  --view CELLS   how far to see, from 32 to 512 (default 256)\n"
    "  --format NAME  the vertex format: wide, packed or pulled (default pulled)\n"
    "  -h, --help     show this text\n";

static bool parse_view(const char *text, int *out_cells, ashlar_error *error) {
    char *end;
    const long cells = strtol(text, &end, 10);
    if (*end || cells < MIN_VIEW || cells > MAX_VIEW)
        return FAIL(error, "--view must be from %d to %d, not \"%s\"", MIN_VIEW, MAX_VIEW, text);
    *out_cells = (int)cells;
    return true;
}

static bool parse_format(const char *text, ashlar_buffer_format *out_format, ashlar_error *error) {
    for (*out_format = 0; *out_format < FORMAT_COUNT; ++*out_format) {
        if (strcmp(text, vertex_input_name(*out_format)) == 0) return true;
    }
    return FAIL(error, "--format must be wide, packed or pulled, not \"%s\"", text);
}

static bool parse(char **words, app_options *options, bool *out_help, ashlar_error *error) {
    for (const char *word; (word = *words++) != NULL;) {
        const bool save = strcmp(word, "--save") == 0;
        const bool distance = strcmp(word, "--view") == 0;
        const bool format = strcmp(word, "--format") == 0;
        if (save || distance || format) {
            const char *value = *words++;
            if (!value) return FAIL(error, "%s needs a value", word);
            if (save) options->save_path = value;
            if (distance && !parse_view(value, &options->view_distance, error)) return false;
            if (format && !parse_format(value, &options->format, error)) return false;
        } else if (strcmp(word, "--smooth") == 0) {
            options->smooth = true;
        } else if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0) {
            *out_help = true;
        } else if (word[0] == '-' || options->vox_path) {
            return FAIL(error, "unexpected argument %s", word);
        } else {
            options->vox_path = word;
        }
    }
    return !(options->smooth && options->vox_path) || FAIL(error, "--smooth takes no scene");
}

static bool play(app *a, ashlar_error *error) {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    double unsaved_seconds = 0;
    for (Uint64 last = SDL_GetPerformanceCounter();;) {
        const controls c = window_read_controls();
        const Uint64 now = SDL_GetPerformanceCounter();
        const double seconds = (double)(now - last) / (double)SDL_GetPerformanceFrequency();
        last = now;
        if (!app_step(a, &c, fmin(fmax(seconds, 1e-6), LONGEST_TICK), error) ||
            !app_draw_world(a, error)) {
            /* Save anyway, so that a damaged chunk does not lose the edits. */
            voxels_save(&a->voxels, NULL);
            return false;
        }
        if (c.quit) return voxels_save(&a->voxels, error);
        unsaved_seconds += seconds;
        if (unsaved_seconds > AUTOSAVE_SECONDS) {
            if (!voxels_save(&a->voxels, error)) return false;
            unsaved_seconds = 0;
        }
        app_draw_hud(a);
        SDL_GL_SwapWindow(a->window.handle);
    }
}

int main(int argc, char **argv) {
    app_options options = {
        .width = 1280, .height = 720, .view_distance = 256, .format = ASHLAR_BUFFERS_PULLED};
    ashlar_error error;
    bool help = false;
    if (argc > 0 && !parse(argv + 1, &options, &help, &error)) {
        fprintf(stderr, "ashlar-sandbox: %s\n%s", error.message, USAGE);
        return 2;
    }
    if (help) return fputs(USAGE, stdout) == EOF;

    char save_path[FILENAME_MAX];
    const char *name = options.vox_path ? options.vox_path
                       : options.smooth ? "ashlar-smooth"
                                        : "ashlar-sandbox";
    const char *slash = strrchr(name, '/');
    snprintf(save_path, sizeof save_path, "%s.save", slash ? slash + 1 : name);
    if (!options.save_path) options.save_path = save_path;

    static app a;
    const bool played = app_open(&a, &options, &error) && play(&a, &error);
    app_close(&a);
    if (!played) fprintf(stderr, "ashlar-sandbox: %s\n", error.message);
    return !played;
}
