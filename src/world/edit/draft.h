/* Drafts: the chunks that an edit writes in place.
 *
 * The first write that changes a chunk puts a copy of it, a draft, in the edit's own tree. Later
 * writes set bits in that copy's planes (grid/chunk/write.h), so their order does not change their
 * cost, and the tree can be read at any moment. The commit compacts every draft. A large edit also
 * compacts them on the way, so that its memory follows what it holds and not what it has touched.
 *
 * Each call here takes a chunk that is known. It may replace or compact any draft, so a view of the
 * edit's tree does not outlast it. */
#ifndef ASHLARI_WORLD_EDIT_DRAFT_H
#define ASHLARI_WORLD_EDIT_DRAFT_H

#include "grid/chunk/write.h"
#include "world/edit/edit.h"

/* The version of every draft. A published root never contains one. */
#define ASHLARI_DRAFT_VERSION UINT64_MAX

/* NULL if the slot holds anything else. */
ASHLARI_INLINE ashlar_chunk *ashlari_draft_in(ashlari_slot slot) {
    ashlar_chunk *chunk = ashlari_is_tile(slot) ? NULL : ashlari_branch_of(slot);
    return chunk && chunk->version == ASHLARI_DRAFT_VERSION ? chunk : NULL;
}

/* The fast path of a write: sets the cells of row y + 16 * z whose x is a bit of `cells`. It does
 * nothing and returns false unless `slot` holds a draft whose palette has `material`. */
ASHLARI_INLINE bool ashlari_draft_try_fill_row(ashlari_slot slot, uint32_t row, uint32_t cells,
                                               ashlar_material_id material) {
    ashlar_chunk *draft = ashlari_draft_in(slot);
    if (!draft || draft->bits == 0) return false;
    ashlari_chunk_prefetch_row(draft, row);
    const int32_t index = ashlari_chunk_find_index(draft, material);
    if (index == ASHLARI_NO_INDEX) return false;
    ashlari_chunk_fill_row(draft, row, cells, material, (uint32_t)index);
    return true;
}

/* Sets `count` cells, from the one with index `first` on. */
ashlar_status ashlari_draft_fill_run(ashlar_edit *edit, const int32_t chunk[3], uint32_t first,
                                     uint32_t count, ashlar_material_id material);

ashlar_status ashlari_draft_fill_mask(ashlar_edit *edit, const int32_t chunk[3],
                                      const ashlari_mask *cells, ashlar_material_id material);

/* Sets all 4096 cells, and keeps the chunk's extras. */
ashlar_status ashlari_draft_set_cells(ashlar_edit *edit, const int32_t chunk[3],
                                      const ashlar_material_id *cells);

/* Gets the 4096 values of a channel, to write to until the next call here. */
ashlar_status ashlari_draft_open_channel(ashlar_edit *edit, const int32_t chunk[3],
                                         ashlar_channel channel, uint8_t **out_values);

/* Takes over the reference to `bytes`, which may be NULL. */
ashlar_status ashlari_draft_set_game_bytes(ashlar_edit *edit, const int32_t chunk[3],
                                           ashlari_blob *bytes);

/* Turns every draft into an ordinary chunk or a tile. */
ashlar_status ashlari_drafts_compact(ashlar_edit *edit);

/* Stores `content` at `chunk` under a new version, and takes over its reference. */
ashlar_status ashlari_edit_install(ashlar_edit *edit, const int32_t chunk[3],
                                   ashlar_chunk *content);

/* Sets `chunks` to a tile, or a single chunk to the content that it had in an earlier root. */
ashlar_status ashlari_edit_put(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot content);

#endif
