/* The smooth surface as queries meet it. Usage: test_surface [SEEDS]. */
#include "surface/parts.h"
#include "surface/scene.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc > 1) seed_count = (int)strtol(argv[1], NULL, 10);
    return run_brushes() + run_cases() + run_rays() + run_shores() + run_state() + run_triangles();
}
