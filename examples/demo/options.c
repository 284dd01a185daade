#include "demo/options.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_WIDTH = 64, DEFAULT_WIDTH = 1280, MAX_WIDTH = 8192 };

const char options_usage[] =
    "usage: ashlar-demo [scene.vox] [-o picture.png] [--width PIXELS]\n\n"
    "Loads a MagicaVoxel scene, or generates one, and meshes it. Then it blasts a crater,\n"
    "rebuilds what changed, and draws the snapshots from before and after with ray casts.\n\n"
    "  -o picture.png   where to write the picture (default ashlar-demo.png)\n"
    "  --width PIXELS   the picture's width, from 64 to 8192 (default 1280)\n"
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
    return true;
}
