/* The demo's command line. */
#ifndef EXAMPLES_DEMO_OPTIONS_H
#define EXAMPLES_DEMO_OPTIONS_H

#include "common/fail.h"

#include <ashlar/mesh.h>

typedef struct options {
    const char *scene_path; /* NULL for the generated scene. */
    const char *picture_path;
    const char *gltf_path; /* NULL for no export. */
    const char *save_path; /* NULL for no save. */
    const char *open_path; /* A saved world, in place of a scene. */
    ashlar_mesher mesher;
    int level;
    double cell_size; /* For a triangle mesh; 0 chooses a size. */
    bool is_model;    /* The scene file holds triangles, not voxels. */
    bool fill;
    int width;
    bool help;
} options;

extern const char options_usage[];

bool options_parse(int argc, char **argv, options *out_options, ashlar_error *error);

#endif
