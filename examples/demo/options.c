#include "demo/options.h"

#include "common/word.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_WIDTH = 64, DEFAULT_WIDTH = 1280, MAX_WIDTH = 8192 };

const char options_usage[] =
    "usage: ashlar-demo [scene.vox | MESH] [OPTION...]\n\n"
    "Loads a MagicaVoxel scene or a mesh (.obj, .gltf, .glb, .stl or .ply), or generates a scene.\n"
    "Then it blasts a crater, and draws the snapshots from before and after with ray casts.\n"
    "In each it plans a path, walks it with the mover, and draws the trail.\n\n"
    "  -o picture.png   where to write the picture (default ashlar-demo.png)\n"
    "  --width PIXELS   the picture's width, from 64 to 8192 (default 1280)\n"
    "  --cell-size SIZE the size of a cell, in a mesh's units (default: to suit the file)\n"
    "  --fill           make the closed surfaces of a mesh solid\n"
    "  --gltf FILE      export the scene, before the blast, as binary glTF\n"
    "  --save DIR       save the world, before the blast, in place of any in that folder\n"
    "  --open DIR       start from a saved world\n"
    "  --mesher NAME    greedy (default), faces, marching-cubes or dual-contouring\n"
    "  --level N        mesh with cells 2^N times as wide, from 0 (default) to 4\n"
    "  -h, --help       show this text\n";

static bool parse_integer(const char *option, const char *text, int min, int max, int *out_value,
                          ashlar_error *error) {
    char *end;
    const long value = strtol(text, &end, 10);
    if (end == text || *end || value < min || value > max) {
        return FAIL(error, "%s must be from %d to %d, not \"%s\"", option, min, max, text);
    }
    *out_value = (int)value;
    return true;
}

static bool parse_mesher(const char *text, ashlar_mesher *out_mesher, ashlar_error *error) {
    /* In the order of the library's constants. */
    static const char *const names[] = {"greedy", "faces", "marching-cubes", "dual-contouring"};
    for (*out_mesher = 0; *out_mesher < sizeof names / sizeof names[0]; ++*out_mesher) {
        if (strcmp(text, names[*out_mesher]) == 0) return true;
    }
    return FAIL(error, "--mesher must be %s, %s, %s or %s, not \"%s\"", names[0], names[1],
                names[2], names[3], text);
}

static bool parse_cell_size(const char *text, double *out_size, ashlar_error *error) {
    if (!word_parse_number(text, out_size, error)) {
        return FAIL(error, "--cell-size: %s", error->message);
    }
    return (*out_size > 0 && isfinite(*out_size)) ||
           FAIL(error, "--cell-size must be finite and more than 0, not %s", text);
}

static bool is_model_path(const char *path) {
    static const char *const extensions[] = {".obj", ".gltf", ".glb", ".stl", ".ply"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof extensions[0]; i++) {
        if (word_is_keyword(dot, extensions[i])) return true;
    }
    return false;
}

static bool check_model_options(const options *o, ashlar_error *error) {
    return o->is_model || (o->cell_size == 0 && !o->fill) ||
           FAIL(error, "--cell-size and --fill are for meshes");
}

static bool takes_value(const char *word) {
    static const char *const names[] = {"-o",       "--width", "--cell-size", "--gltf",
                                        "--mesher", "--level", "--save",      "--open"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(word, names[i]) == 0) return true;
    }
    return false;
}

static bool parse_value(const char *word, const char *value, options *o, ashlar_error *error) {
    if (!value) return FAIL(error, "%s needs a value", word);
    if (strcmp(word, "--width") == 0)
        return parse_integer(word, value, MIN_WIDTH, MAX_WIDTH, &o->width, error);
    if (strcmp(word, "--level") == 0)
        return parse_integer(word, value, 0, ASHLAR_MAX_LEVEL, &o->level, error);
    if (strcmp(word, "--cell-size") == 0) return parse_cell_size(value, &o->cell_size, error);
    if (strcmp(word, "--mesher") == 0) return parse_mesher(value, &o->mesher, error);
    if (strcmp(word, "--gltf") == 0) o->gltf_path = value;
    if (strcmp(word, "--save") == 0) o->save_path = value;
    if (strcmp(word, "--open") == 0) o->open_path = value;
    if (strcmp(word, "-o") == 0) o->picture_path = value;
    return true;
}

bool options_parse(int argc, char **argv, options *out_options, ashlar_error *error) {
    *out_options = (options){.picture_path = "ashlar-demo.png", .width = DEFAULT_WIDTH};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (takes_value(word)) {
            if (!parse_value(word, argv[++i], out_options, error)) return false;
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
            out_options->is_model = is_model_path(word);
        }
    }
    if (out_options->open_path && out_options->scene_path)
        return FAIL(error, "give a scene or --open, not both");
    return check_model_options(out_options, error);
}
