#include "demo/options.h"

#include "common/obj.h"
#include "common/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_WIDTH = 64, DEFAULT_WIDTH = 1280, MAX_WIDTH = 8192 };

const char options_usage[] =
    "usage: ashlar-demo [scene.vox | level.obj] [OPTION...]\n\n"
    "Loads a MagicaVoxel or OBJ scene, or generates one, and meshes it. Then it blasts a crater,\n"
    "rebuilds what changed, and draws the snapshots from before and after with ray casts.\n"
    "In each it plans a path, walks it with the mover, and draws the trail.\n\n"
    "  -o picture.png   where to write the picture (default ashlar-demo.png)\n"
    "  --width PIXELS   the picture's width, from 64 to 8192 (default 1280)\n"
    "  --cell-size SIZE the size of a cell, in an OBJ file's units (default: to suit the file)\n"
    "  --fill           make the closed surfaces of an OBJ file solid\n"
    "  -h, --help       show this text\n";

static bool parse_width(const char *text, int *out_width, ashlar_error *error) {
    char *end;
    const long width = strtol(text, &end, 10);
    if (*end || width < MIN_WIDTH || width > MAX_WIDTH) {
        return FAIL(error, "--width must be from %d to %d, not \"%s\"", MIN_WIDTH, MAX_WIDTH, text);
    }
    *out_width = (int)width;
    return true;
}

static bool parse_cell_size(const char *text, double *out_size, ashlar_error *error) {
    if (!text) return FAIL(error, "--cell-size needs a value");
    if (!text_parse_number(text, out_size, error)) {
        return FAIL(error, "--cell-size: %s", error->message);
    }
    return (*out_size > 0 && isfinite(*out_size)) ||
           FAIL(error, "--cell-size must be finite and more than 0, not %s", text);
}

static bool check_obj_options(const options *o, ashlar_error *error) {
    if ((o->cell_size == 0 && !o->fill) || (o->scene_path && obj_is_path(o->scene_path)))
        return true;
    return FAIL(error, "--cell-size and --fill are for OBJ files");
}

bool options_parse(int argc, char **argv, options *out_options, ashlar_error *error) {
    *out_options = (options){.picture_path = "ashlar-demo.png", .width = DEFAULT_WIDTH};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        const bool is_output = strcmp(word, "-o") == 0;
        const bool is_width = strcmp(word, "--width") == 0;
        if ((is_output || is_width) && ++i == argc) return FAIL(error, "%s needs a value", word);
        if (is_output) {
            out_options->picture_path = argv[i];
        } else if (is_width) {
            if (!parse_width(argv[i], &out_options->width, error)) return false;
        } else if (strcmp(word, "--cell-size") == 0) {
            if (!parse_cell_size(argv[++i], &out_options->cell_size, error)) return false;
        } else if (strcmp(word, "--fill") == 0) {
            out_options->fill = true;
        } else if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0) {
            out_options->help = true;
        } else if (word[0] == '-') {
            return FAIL(error, "unknown option %s", word);
        } else if (out_options->scene_path) {
            return FAIL(error, "%s is a second scene; put -o before the picture's name", word);
        } else {
            out_options->scene_path = word;
        }
    }
    return check_obj_options(out_options, error);
}
