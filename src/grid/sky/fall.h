/* Following direct sunlight down a stack. It crosses a uniform run of chunks in one step, so the
 * height of the sky costs next to nothing. Chunks at or above that height count as air. */
#ifndef ASHLARI_GRID_SKY_FALL_H
#define ASHLARI_GRID_SKY_FALL_H

#include "grid/sky/cover.h"

/* Lets the sun into the `open` columns of a known chunk. Narrows those to the ones in which it
 * comes out again, and marks the cells that it reaches. */
void ashlari_fall_through(const ashlar_snapshot *root, ashlari_view view, ashlari_columns *open,
                          ashlari_mask *out_cells);

/* Whether the shapes at the top or bottom of a known chunk may close a border only together with
 * those of the next chunk. */
bool ashlari_fall_depends_on_neighbors(const ashlar_snapshot *root, ashlari_view view);

/* Whether the sun passes a material in the same way in both tables. */
bool ashlari_fall_is_alike(const ashlar_snapshot *before, const ashlar_snapshot *after,
                           ashlar_material_id id);

typedef struct ashlari_fall {
    const ashlar_snapshot *root;
    ashlari_covers covers;
    int32_t chunk[3];     /* The next one to enter. */
    ashlari_columns open; /* The columns that nothing known has shaded so far. */
    ashlari_view above;   /* The chunk that it has just left, or air if its cells are unknown. */
} ashlari_fall;

/* Chunks of a stack that have the same columns open at their top cells. */
typedef struct ashlari_fall_run {
    int32_t low;
    int32_t high;
    ashlari_columns open;
    bool is_gap;       /* They are neither known nor covered. */
    ashlar_box extent; /* The grid has the same view in all of this as at `high`. */
} ashlari_fall_run;

/* Begins at the top of the chunk at `height`, in the stack of `chunk`. */
ashlari_fall ashlari_fall_begin(const ashlar_snapshot *root, const int32_t chunk[3], int32_t height,
                                const ashlari_columns *open);

/* False once the run before had no open column, or was the lowest in the world. */
bool ashlari_fall_next(ashlari_fall *fall, ashlari_fall_run *out_run);

#endif
