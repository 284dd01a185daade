/* Drafts: chunks that an edit holds decoded, in its own tree, while it writes to them. */
#ifndef ASHLARI_WORLD_EDIT_DRAFT_H
#define ASHLARI_WORLD_EDIT_DRAFT_H

#include "world/edit/edit.h"

/* A chunk whose payload is its dense cells. No published root holds one. */
typedef ashlar_chunk ashlari_draft;

static inline ashlar_material_id *ashlari_draft_cells(ashlari_draft *draft) {
    return (ashlar_material_id *)draft->payload;
}

/* The draft of `chunk`, which is known. It stays valid until the next one is opened. */
ashlar_status ashlari_draft_open(ashlar_edit *edit, const int32_t chunk[3],
                                 ashlari_draft **out_draft);

/* The draft's own 4096 values of a channel. */
ashlar_status ashlari_draft_open_channel(ashlari_draft *draft, ashlar_channel channel,
                                         uint8_t **out_values);

/* Encodes every draft that is still open. */
ashlar_status ashlari_drafts_seal(ashlar_edit *edit);

/* Puts `content`, whose reference it takes, at `chunk` with a fresh version. */
ashlar_status ashlari_edit_install(ashlar_edit *edit, const int32_t chunk[3],
                                   ashlar_chunk *content);

/* Gives `chunks` a tile, or a single one the content that it had in an earlier root. */
ashlar_status ashlari_edit_put(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot content);

#endif
