/* Drafts: a write-back cache of decoded chunks.
 *
 * Stored chunks are palette-compressed, so a write would have to decode and encode one every time.
 * An edit instead decodes a chunk once, into a draft that takes the chunk's place in the edit's own
 * tree. The oldest draft is encoded again when the ring is full, and all of them at the commit. */
#ifndef ASHLARI_WORLD_EDIT_DRAFT_H
#define ASHLARI_WORLD_EDIT_DRAFT_H

#include "world/edit/edit.h"

/* A chunk whose payload is a plain array of its cells. A published root never contains one. */
typedef ashlar_chunk ashlari_draft;

static inline ashlar_material_id *ashlari_draft_cells(ashlari_draft *draft) {
    return (ashlar_material_id *)draft->payload;
}

/* Gets the draft of a known `chunk`, decoding it if need be. Opening another may end this one. */
ashlar_status ashlari_draft_open(ashlar_edit *edit, const int32_t chunk[3],
                                 ashlari_draft **out_draft);

/* Gets the 4096 values of one of the draft's channels, to write to. */
ashlar_status ashlari_draft_open_channel(ashlari_draft *draft, ashlar_channel channel,
                                         uint8_t **out_values);

/* Encodes every draft that is still open. */
ashlar_status ashlari_drafts_encode(ashlar_edit *edit);

/* Stores `content` at `chunk` under a new version, and takes over its reference. */
ashlar_status ashlari_edit_install(ashlar_edit *edit, const int32_t chunk[3],
                                   ashlar_chunk *content);

/* Sets `chunks` to a tile, or a single chunk to the content that it had in an earlier root. */
ashlar_status ashlari_edit_put(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot content);

#endif
