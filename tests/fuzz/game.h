/* A world, and beside it a dense array and a list of overlays that say what it should hold. */
#ifndef TESTS_FUZZ_GAME_H
#define TESTS_FUZZ_GAME_H

#include "fuzz/fuzz.h"
#include "support/model.h"

/* Two opaque cubes, and a material whose definition changes. */
enum { STONE = 1, BRICK, FICKLE };
typedef enum fickle_kind { AS_CUBE, AS_GLASS, AS_WATER, AS_POST, FICKLE_KINDS } fickle_kind;

enum { WINDOW = 32, GAME_OVERLAYS = 4 };

extern const ashlar_material_box game_post;

typedef struct game_state {
    model dense;
    fickle_kind fickle;
    ashlar_overlay overlays[GAME_OVERLAYS];
    ashlar_box overlay_cells[GAME_OVERLAYS]; /* Objects fill whole cells. */
    ashlar_overlay_id ids[GAME_OVERLAYS];    /* 0 where there is none. */
} game_state;

typedef struct game {
    ashlar_world *world;
    ashlar_mesh_options mesh;
    ashlar_up up;
    ashlar_box window; /* The cells that calls name: eight chunks of the array. */
    game_state now;
} game;

/* These abort unless the snapshot agrees with the state. */
void check_cells(const game_state *state, const ashlar_box *window,
                 const ashlar_snapshot *snapshot);
void check_ray(const game *play, const ashlar_snapshot *snapshot, const int32_t near[3],
               uint64_t seed);
/* Sweeps and moves a box from the middle of `cell`, by `reach` cells along `axis`. */
void check_body(const game *play, const ashlar_snapshot *snapshot, const int32_t cell[3], int axis,
                int32_t reach);
void check_path(const game *play, const ashlar_snapshot *snapshot, const ashlar_path *path);
/* For a world that is idle. */
void check_derived(const game *play, const ashlar_snapshot *snapshot);

#endif
