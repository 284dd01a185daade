/* Dirty marking for a kind with ASHLARI_SPREADS, where each change reaches up to 27 chunks.
 *
 * Two things keep that cheap. If all that a commit changes lies in one small box, light/reach.h
 * says how far each channel can differ, which is mostly not far. And a large commit remembers the
 * chunks that it has marked whole, since its changes mostly reach the same ones. */
#ifndef ASHLARI_WORLD_DIRTY_SPREAD_H
#define ASHLARI_WORLD_DIRTY_SPREAD_H

#include "world/dirty/marking.h"

enum {
    ASHLARI_REMEMBERED_BLOCKS = 256,
    ASHLARI_MANY_CELLS = 256 /* A change to a box of so many counts as one to its whole chunks. */
};

/* The state of one commit. */
typedef struct ashlari_spread {
    bool is_small;      /* So far all changes lie in `pending`, and none is marked. */
    ashlar_box pending; /* In cells. */
    /* A direct-mapped cache of blocks of chunks (grid/tree/block.h). */
    uint64_t in_use[ASHLARI_REMEMBERED_BLOCKS / 64];
    struct ashlari_marked_block {
        int32_t at[3];
        bool piecemeal;
        uint64_t chunks;
    } blocks[ASHLARI_REMEMBERED_BLOCKS];
} ashlari_spread;

/* `may_be_small` is false for a commit whose marks may be piecemeal. */
void ashlari_spread_begin(ashlari_spread *spread, bool may_be_small);

/* Marks all that is within reach of a box of cells, or leaves that to ashlari_spread_end(). */
ashlar_status ashlari_mark_cells(ashlari_marking *marks, const ashlar_box *cells);

/* The same for whole chunks. False in `out_is_done` leaves them to the caller. */
ashlar_status ashlari_spread_from_chunks(ashlari_marking *marks, const ashlar_box *chunks,
                                         bool *out_is_done);

/* Whether all that a change in `chunk` can reach is known to be marked already. */
bool ashlari_spread_covers(const ashlari_marking *marks, const int32_t chunk[3]);

/* As ashlari_mark_readers(), for an impact that has been found. */
ashlar_status ashlari_spread_impact(ashlari_marking *marks, const int32_t chunk[3],
                                    const ashlari_impact *impact);

ashlar_status ashlari_spread_end(ashlari_marking *marks);

#endif
