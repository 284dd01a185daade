/* Where direct sunlight falls: the sky index.
 *
 * Sky light of 15 goes straight down until it meets a cell with any opacity, or a border that
 * partial shapes close. So, unlike all other light, it depends on cells that are any distance away.
 * The index answers for any chunk with one lookup, as a heightmap does in other engines.
 *
 * A *stack* is all the chunks above and below one another, and has 16 x 16 *columns* of cells. The
 * root has two trees that are keyed by stack, which is a chunk with a height of 0:
 *
 * - `covers` (cover.h) keep what is known of chunks that are not loaded.
 * - `profiles` (profile.h) are a cache of how far down the sun gets through the grid and the
 *   covers (fall.h). Each commit brings them up to date, from the chunks that it changed down. */
#ifndef ASHLARI_GRID_SKY_SKY_H
#define ASHLARI_GRID_SKY_SKY_H

#include "grid/sky/columns.h"

typedef enum ashlari_sky_reach {
    ASHLARI_SKY_UNKNOWN, /* It depends on a chunk that is not loaded. */
    ASHLARI_SKY_NONE,
    ASHLARI_SKY_SOME,
    ASHLARI_SKY_ALL
} ashlari_sky_reach;

/* The columns in which the top cell of a known chunk has direct sunlight; none if that is unknown.
 * `out_columns` may be NULL. */
ashlari_sky_reach ashlari_sky_at(const ashlar_snapshot *root, const int32_t chunk[3],
                                 ashlari_columns *out_columns);

/* The same for all of its cells. The result is that of the top ones. */
ashlari_sky_reach ashlari_sky_cells(const ashlar_snapshot *root, const int32_t chunk[3],
                                    ashlari_mask *out_cells);

/* Whether the sky is unknown for any of a few known `chunks`. If so, it gives the next chunk to
 * load above that one. */
bool ashlari_sky_find_missing(const ashlar_snapshot *root, const ashlar_box *chunks,
                              int32_t out_missing[3]);

/* The lowest chunk above `chunk` that is neither known nor covered. The sky is unknown for `chunk`,
 * and it is known itself. */
int32_t ashlari_sky_next_gap(const ashlar_snapshot *root, const int32_t chunk[3]);

#endif
