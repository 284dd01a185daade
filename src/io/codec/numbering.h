/* The one-to-one match between a world's material ids and those in its saved records.
 *
 * Saved ids never change, so renumbering a game's materials rewrites no record. */
#ifndef ASHLARI_IO_CODEC_NUMBERING_H
#define ASHLARI_IO_CODEC_NUMBERING_H

#include "io/record/bytes.h"
#include "world/edit/edit.h"

enum { ASHLARI_ID_WORDS = (1 << 16) / 64 };

/* What one number stands for as a saved id, and as a world's. */
typedef struct ashlari_id_partners {
    uint16_t in_world;
    uint16_t saved;
} ashlari_id_partners;

/* Counted, and shared by the codecs of one save. Once they exist, only `in_use` changes. */
typedef struct ashlari_numbering {
    ashlari_object object;
    ashlari_id_partners *partners;
    uint32_t count; /* The ids from here on, which may be all, are the same on both sides. */
    /* The saved ids that records may hold. Without names, nothing else says that they are taken. */
    ashlari_atomic in_use[ASHLARI_ID_WORDS];
} ashlari_numbering;

/* One that changes no id, or NULL. */
ashlari_numbering *ashlari_numbering_create(ashlari_heap *heap);

static inline ashlar_material_id ashlari_id_in_world(const ashlari_numbering *numbering,
                                                     uint32_t saved) {
    return saved < numbering->count ? numbering->partners[saved].in_world
                                    : (ashlar_material_id)saved;
}

/* The saved id for a world's, which is in use from now on. Any thread. */
ashlar_material_id ashlari_id_to_save(ashlari_numbering *numbering, uint32_t id);

void ashlari_put_ids_in_use(ashlari_writer *out, const ashlari_numbering *numbering);
void ashlari_take_ids_in_use(ashlari_reader *in, ashlari_numbering *numbering);

void ashlari_put_materials(ashlari_writer *out, ashlari_numbering *numbering,
                           const ashlari_material_table *materials);

/* Matches saved materials with those of the edit's world, and defines the ones that it lacks.
 * `numbering` is new, but for its ids in use. */
ashlar_status ashlari_numbering_match(ashlari_numbering *numbering, ashlari_reader saved,
                                      ashlar_edit *edit);

#endif
