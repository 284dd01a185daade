/* The one-to-one match between a world's material ids and those in its saved records.
 *
 * Saved ids never change, so renumbering a game's materials rewrites no record. */
#ifndef ASHLARI_IO_NUMBERING_H
#define ASHLARI_IO_NUMBERING_H

#include "io/bytes.h"
#include "world/edit.h"

enum { ASHLARI_ID_COUNT = 1 << 16, ASHLARI_ID_WORDS = ASHLARI_ID_COUNT / 64 };

typedef struct ashlari_id_tables {
    uint16_t to_world[ASHLARI_ID_COUNT];
    uint16_t to_saved[ASHLARI_ID_COUNT];
} ashlari_id_tables;

/* Counted, and shared by the codecs of one save. Once they exist, only `in_use` changes. */
typedef struct ashlari_numbering {
    ashlari_object object;
    ashlari_id_tables *tables; /* NULL if every id is the same on both sides. */
    ashlari_atomic lock;       /* For changing `in_use`. */
    /* The saved ids that records may hold. Without names, nothing else says that they are taken. */
    ashlari_atomic in_use[ASHLARI_ID_WORDS];
} ashlari_numbering;

/* One that changes no id, or NULL. */
ashlari_numbering *ashlari_numbering_create(ashlari_heap *heap);

static inline ashlar_material_id ashlari_id_in_world(const ashlari_numbering *numbering,
                                                     uint32_t saved) {
    return numbering->tables ? numbering->tables->to_world[saved] : (ashlar_material_id)saved;
}

/* The saved id for a world's, which is in use from now on. Any thread. */
ashlar_material_id ashlari_id_to_save(ashlari_numbering *numbering, uint32_t id);

void ashlari_put_ids_in_use(ashlari_writer *out, const ashlari_numbering *numbering);
void ashlari_take_ids_in_use(ashlari_reader *in, ashlari_numbering *numbering);

void ashlari_put_materials(ashlari_writer *out, ashlari_numbering *numbering,
                           const ashlari_rules *rules);

/* Matches saved materials with those of the edit's world, and defines the ones that it lacks.
 * `numbering` is new, but for its ids in use. */
ashlar_status ashlari_numbering_match(ashlari_numbering *numbering, ashlari_reader materials,
                                      ashlar_edit *edit);

#endif
