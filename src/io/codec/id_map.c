/* Building the material id map. Saved ids are given world ids in four passes: by name, then at
 * the same id where that is free, then at unused ids, and last the remaining ids are paired off
 * to complete the permutation. */
#include "io/codec/id_map.h"

#include "base/error.h"
#include "base/xxh64.h"
#include "io/codec/state.h"
#include "world/state/world.h"

static void drop_id_map(void *object) {
    const ashlari_id_map *id_map = object;
    ashlari_free(id_map->object.heap, id_map->entries, id_map->count * sizeof *id_map->entries);
}

ashlari_id_map *ashlari_id_map_create(ashlari_heap *heap) {
    ashlari_id_map *id_map = ashlari_object_create(heap, sizeof *id_map, drop_id_map);
    const size_t skip = sizeof(ashlari_object);
    if (id_map) memset((char *)id_map + skip, 0, sizeof *id_map - skip);
    return id_map;
}

static uint64_t word_in_use(const ashlari_id_map *id_map, uint32_t saved) {
    ASHLARI_ASSERT(saved / 64 < ASHLARI_ID_WORDS);
    return (uint64_t)ashlari_atomic_load(&id_map->in_use[saved / 64]);
}

static bool is_in_use(const ashlari_id_map *id_map, uint32_t saved) {
    return word_in_use(id_map, saved) >> saved % 64 & 1;
}

static void mark_in_use(ashlari_id_map *id_map, uint32_t saved) {
    for (uint64_t word; !((word = word_in_use(id_map, saved)) >> saved % 64 & 1);) {
        (void)ashlari_atomic_replace(&id_map->in_use[saved / 64], (int64_t)word,
                                     (int64_t)(word | ashlari_bit(saved % 64)));
    }
}

ashlar_material_id ashlari_id_to_save(ashlari_id_map *id_map, uint32_t id) {
    ASHLARI_ASSERT(id <= UINT16_MAX);
    const uint32_t saved = id < id_map->count ? id_map->entries[id].saved : id;
    mark_in_use(id_map, saved);
    return (ashlar_material_id)saved;
}

static uint32_t count_words_in_use(const ashlari_id_map *id_map) {
    uint32_t words = ASHLARI_ID_WORDS;
    while (words > 0 && ashlari_atomic_load(&id_map->in_use[words - 1]) == 0) words--;
    return words;
}

void ashlari_put_ids_in_use(ashlari_writer *out, const ashlari_id_map *id_map) {
    const uint32_t words = count_words_in_use(id_map);
    for (uint32_t i = 0; i < words; i++) {
        const int64_t word = ashlari_atomic_load(&id_map->in_use[i]);
        ashlari_put_bytes(out, &word, sizeof word);
    }
}

void ashlari_take_ids_in_use(ashlari_reader *in, ashlari_id_map *id_map) {
    for (uint32_t i = 0; i < ASHLARI_ID_WORDS && in->left > 0; i++)
        ashlari_take_bytes(in, &id_map->in_use[i].value, sizeof(int64_t));
    if (is_in_use(id_map, ASHLAR_UNKNOWN)) ashlari_reader_fail(in);
}

void ashlari_put_materials(ashlari_writer *out, ashlari_id_map *id_map,
                           const ashlari_material_table *materials) {
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlar_material *material = ashlari_material_of(materials, id);
        if (!material) continue;
        ashlari_put_varint(out, ashlari_id_to_save(id_map, id));
        ashlar_material saved = *material;
        if (saved.liquid) saved.liquid = ashlari_id_to_save(id_map, saved.liquid);
        ashlari_put_material(out, &saved);
    }
}

typedef struct matcher {
    ashlari_id_map *id_map;
    ashlari_id_map_entry *entries;           /* 0 means not mapped yet. */
    uint32_t last;                           /* The highest id in the table. */
    const ashlari_material_table *materials; /* The world's own. */
    ashlar_up up;
    ashlari_array model; /* Of the saved material at hand. */
    uint32_t next_free;  /* Where the search for an unused id of the world goes on. */
    uint64_t defined[ASHLARI_ID_WORDS]; /* Saved ids that have a definition. */
    uint64_t named[ASHLARI_ID_WORDS];   /* Those of them that have a name. */
    uint32_t name_mask;
    uint16_t by_name[]; /* World ids by name: a hash table with linear probing. */
} matcher;

static bool has_bit(const uint64_t *words, uint32_t id) {
    return words[id / 64] >> id % 64 & 1;
}

/* The slot that holds `name`, or the empty one where it would go. */
static uint16_t *find_name_slot(matcher *match, const char *name) {
    for (uint64_t at = ashlari_xxh64(name, strlen(name), 0);; at++) {
        uint16_t *slot = &match->by_name[at & match->name_mask];
        if (!*slot || strcmp(match->materials->traits[*slot].definition->material.name, name) == 0)
            return slot;
    }
}

static void pair(const matcher *match, uint32_t saved, uint32_t id) {
    ASHLARI_ASSERT(saved >= 1 && saved <= match->last && id >= 1 && id <= match->last);
    ASHLARI_ASSERT(!match->entries[saved].in_world && !match->entries[id].saved);
    match->entries[saved].in_world = (uint16_t)id;
    match->entries[id].saved = (uint16_t)saved;
}

static void index_names(matcher *match) {
    for (uint32_t id = 1; id < match->materials->count; id++) {
        const ashlar_material *material = ashlari_material_of(match->materials, id);
        if (material) match->next_free = id + 1;
        if (material && material->name[0]) *find_name_slot(match, material->name) = (uint16_t)id;
    }
}

static ashlar_status pair_by_name(matcher *match, ashlari_reader in) {
    while (in.left > 0) {
        const uint32_t saved = (uint32_t)ashlari_take_varint(&in, match->last);
        ashlar_material material;
        ASHLARI_TRY(ashlari_take_material(&in, match->up, &match->model, &material));
        if (saved == ASHLAR_AIR || !is_in_use(match->id_map, saved) ||
            has_bit(match->defined, saved))
            return ASHLAR_ERROR_CORRUPT;
        match->defined[saved / 64] |= ashlari_bit(saved % 64);
        if (!material.name[0]) continue;
        match->named[saved / 64] |= ashlari_bit(saved % 64);
        const uint32_t id = *find_name_slot(match, material.name);
        if (id && match->entries[id].saved) return ASHLAR_ERROR_CORRUPT;
        if (id) pair(match, saved, id);
    }
    return ASHLAR_OK;
}

static bool needs_world_id(const matcher *match, uint32_t saved) {
    return is_in_use(match->id_map, saved) && !match->entries[saved].in_world;
}

static bool is_free_in_world(const matcher *match, uint32_t id) {
    return !match->entries[id].saved && !ashlari_material_of(match->materials, id);
}

/* A nameless saved material becomes whatever the world has at the same id. A named one that the
 * game has dropped must not turn into another, so it keeps its id only if that is free. */
static void pair_in_place(matcher *match) {
    for (uint32_t id = 1; id <= match->last; id++) {
        if (!needs_world_id(match, id)) continue;
        if (has_bit(match->named, id) ? is_free_in_world(match, id) : !match->entries[id].saved)
            pair(match, id, id);
    }
}

/* Saved ids that are still unmapped go above the world's own materials first, since the game may
 * use the gaps between those without defining them. */
static ashlar_status pair_displaced(matcher *match) {
    uint32_t tried = 0;
    for (uint32_t saved = 1; saved <= match->last; saved++) {
        while (needs_world_id(match, saved)) {
            if (tried++ == match->last) return ASHLAR_ERROR_LIMIT;
            if (match->next_free > match->last) match->next_free = 1;
            if (is_free_in_world(match, match->next_free)) pair(match, saved, match->next_free);
            match->next_free++;
        }
    }
    return ASHLAR_OK;
}

/* Completes the permutation. Returns false if it is the identity. */
static bool pair_the_rest(const matcher *match) {
    bool differs = false;
    for (uint32_t id = 1; id <= match->last; id++) {
        if (!match->entries[id].saved && !match->entries[id].in_world) pair(match, id, id);
        differs |= match->entries[id].saved != id;
    }
    for (uint32_t id = 1, saved = 1; differs && id <= match->last; id++) {
        if (match->entries[id].saved) continue;
        while (match->entries[saved].in_world) saved++;
        pair(match, saved, id);
    }
    return differs;
}

/* If the game has made a saved liquid into something else, what stood in it is left dry. */
static ashlar_status map_liquid(const matcher *match, ashlar_material *material) {
    if (material->liquid == ASHLAR_AIR) return ASHLAR_OK;
    if (!has_bit(match->defined, material->liquid)) return ASHLAR_ERROR_CORRUPT;
    const ashlar_material_id id = match->entries[material->liquid].in_world;
    const bool is_dry = ashlari_material_of(match->materials, id) &&
                        !ashlari_is_liquid(ashlari_traits_of(match->materials, id)->definition);
    material->liquid = is_dry ? ASHLAR_AIR : id;
    return ASHLAR_OK;
}

static ashlar_status define_missing(matcher *match, ashlari_reader in, ashlar_edit *edit) {
    while (in.left > 0) {
        const uint16_t id = match->entries[ashlari_take_varint(&in, match->last)].in_world;
        ashlar_material material;
        ASHLARI_TRY(ashlari_take_material(&in, match->up, &match->model, &material));
        ASHLARI_TRY(map_liquid(match, &material));
        if (!ashlari_material_of(match->materials, id))
            ASHLARI_TRY(ashlar_edit_set_material(edit, id, &material));
    }
    return ASHLAR_OK;
}

static ashlar_status match_all(matcher *match, ashlari_reader materials, ashlar_edit *edit) {
    index_names(match);
    ASHLARI_TRY(pair_by_name(match, materials));
    pair_in_place(match);
    ASHLARI_TRY(pair_displaced(match));
    ASHLARI_TRY(define_missing(match, materials, edit));
    if (pair_the_rest(match)) {
        match->id_map->entries = match->entries;
        match->id_map->count = match->last + 1;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_id_map_build(ashlari_id_map *id_map, ashlari_reader saved,
                                   ashlar_edit *edit) {
    ASHLARI_ASSERT(!id_map->entries && id_map->count == 0);
    ashlari_heap *heap = id_map->object.heap;
    const ashlari_material_table *materials = edit->world->root->materials;
    /* There is room for every saved id to move above the world's. */
    const uint32_t needed = materials->count + 64 * count_words_in_use(id_map);
    const uint32_t last = needed < ASHLAR_LAST_MATERIAL ? needed : ASHLAR_LAST_MATERIAL;
    const uint32_t slot_count = 2 * materials->count;
    ASHLARI_ASSERT(slot_count > 0 && (slot_count & (slot_count - 1)) == 0);
    const size_t size = sizeof(matcher) + slot_count * sizeof(uint16_t);
    matcher *match = ashlari_allocate_zeroed(heap, size);
    ashlari_id_map_entry *entries = ashlari_allocate_zeroed(heap, (last + 1) * sizeof *entries);
    ashlar_status status = ASHLAR_ERROR_MEMORY;
    if (match && entries) {
        match->id_map = id_map;
        match->entries = entries;
        match->last = last;
        match->materials = materials;
        match->next_free = 1;
        match->name_mask = slot_count - 1;
        match->up = ashlari_edit_up(edit);
        match->model = ashlari_array_make(heap, sizeof(ashlar_model_quad));
        status = match_all(match, saved, edit);
        ashlari_array_clear(&match->model);
    }
    if (!id_map->entries) ashlari_free(heap, entries, (last + 1) * sizeof *entries);
    ashlari_free(heap, match, size);
    return status;
}
