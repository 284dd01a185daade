/* The remapping table between a world's material ids and the ids in its saved records. It is a
 * permutation, built by matching material names when a save is resumed.
 *
 * Saved ids never change, so a game can renumber its materials without rewriting any record. */
#ifndef ASHLARI_IO_CODEC_ID_MAP_H
#define ASHLARI_IO_CODEC_ID_MAP_H

#include "io/record/bytes.h"
#include "world/edit/edit.h"

enum { ASHLARI_ID_WORDS = (1 << 16) / 64 };

/* Entry i of the table, in both directions. */
typedef struct ashlari_id_map_entry {
    uint16_t in_world; /* The world id of saved id i. */
    uint16_t saved;    /* The saved id of world id i. */
} ashlari_id_map_entry;

/* Reference-counted, and shared by a codec and its clones. Once it is built, only `in_use`
 * changes. */
typedef struct ashlari_id_map {
    ashlari_object object;
    ashlari_id_map_entry *entries;
    uint32_t count; /* Ids from here on map to themselves. 0 for the identity. */
    /* A bit for each saved id that a record may hold. For a material with no definition, nothing
     * else shows that its id is taken. */
    ashlari_atomic in_use[ASHLARI_ID_WORDS];
} ashlari_id_map;

/* The identity map, or NULL if memory ran out. */
ashlari_id_map *ashlari_id_map_create(ashlari_heap *heap);

static inline ashlar_material_id ashlari_id_in_world(const ashlari_id_map *id_map, uint32_t saved) {
    ASHLARI_ASSERT(saved <= UINT16_MAX);
    return saved < id_map->count ? id_map->entries[saved].in_world : (ashlar_material_id)saved;
}

/* Maps a world id to its saved id, and marks that as in use. Thread-safe. */
ashlar_material_id ashlari_id_to_save(ashlari_id_map *id_map, uint32_t id);

void ashlari_put_ids_in_use(ashlari_writer *out, const ashlari_id_map *id_map);
void ashlari_take_ids_in_use(ashlari_reader *in, ashlari_id_map *id_map);

void ashlari_put_materials(ashlari_writer *out, ashlari_id_map *id_map,
                           const ashlari_material_table *materials);

/* Builds the map by matching the `saved` materials with those of the edit's world, and defines
 * the ones that the world lacks. The map must be new, apart from its ids in use. */
ashlar_status ashlari_id_map_build(ashlari_id_map *id_map, ashlari_reader saved, ashlar_edit *edit);

#endif
