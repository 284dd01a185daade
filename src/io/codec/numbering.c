#include "io/codec/numbering.h"

#include "base/error.h"
#include "base/xxh64.h"
#include "io/codec/state.h"
#include "world/state/world.h"

static void drop_numbering(void *object) {
    const ashlari_numbering *numbering = object;
    ashlari_free(numbering->object.heap, numbering->partners,
                 numbering->count * sizeof *numbering->partners);
}

ashlari_numbering *ashlari_numbering_create(ashlari_heap *heap) {
    ashlari_numbering *numbering = ashlari_object_create(heap, sizeof *numbering, drop_numbering);
    const size_t skip = sizeof(ashlari_object);
    if (numbering) memset((char *)numbering + skip, 0, sizeof *numbering - skip);
    return numbering;
}

static uint64_t word_in_use(const ashlari_numbering *numbering, uint32_t saved) {
    return (uint64_t)ashlari_atomic_load(&numbering->in_use[saved / 64]);
}

static bool is_in_use(const ashlari_numbering *numbering, uint32_t saved) {
    return word_in_use(numbering, saved) >> saved % 64 & 1;
}

static void note_use(ashlari_numbering *numbering, uint32_t saved) {
    for (uint64_t word; !((word = word_in_use(numbering, saved)) >> saved % 64 & 1);) {
        (void)ashlari_atomic_replace(&numbering->in_use[saved / 64], (int64_t)word,
                                     (int64_t)(word | ashlari_bit(saved % 64)));
    }
}

ashlar_material_id ashlari_id_to_save(ashlari_numbering *numbering, uint32_t id) {
    const uint32_t saved = id < numbering->count ? numbering->partners[id].saved : id;
    note_use(numbering, saved);
    return (ashlar_material_id)saved;
}

static uint32_t count_words_in_use(const ashlari_numbering *numbering) {
    uint32_t words = ASHLARI_ID_WORDS;
    while (words > 0 && ashlari_atomic_load(&numbering->in_use[words - 1]) == 0) words--;
    return words;
}

void ashlari_put_ids_in_use(ashlari_writer *out, const ashlari_numbering *numbering) {
    const uint32_t words = count_words_in_use(numbering);
    for (uint32_t i = 0; i < words; i++) {
        const int64_t word = ashlari_atomic_load(&numbering->in_use[i]);
        ashlari_put_bytes(out, &word, sizeof word);
    }
}

void ashlari_take_ids_in_use(ashlari_reader *in, ashlari_numbering *numbering) {
    for (uint32_t i = 0; i < ASHLARI_ID_WORDS && in->left > 0; i++)
        ashlari_take_bytes(in, &numbering->in_use[i].value, sizeof(int64_t));
    if (is_in_use(numbering, ASHLAR_UNKNOWN)) ashlari_reader_fail(in);
}

void ashlari_put_materials(ashlari_writer *out, ashlari_numbering *numbering,
                           const ashlari_material_table *materials) {
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlar_material *material = ashlari_material_of(materials, id);
        if (!material) continue;
        ashlari_put_varint(out, ashlari_id_to_save(numbering, id));
        ashlari_put_material(out, material);
    }
}

typedef struct matching {
    ashlari_numbering *numbering;
    ashlari_id_partners *partners;           /* 0 stands for none yet. */
    uint32_t last;                           /* The highest id that has them. */
    const ashlari_material_table *materials; /* The world's own. */
    uint32_t next_free; /* Where the search for an unused id of the world goes on. */
    uint64_t defined[ASHLARI_ID_WORDS]; /* Saved ids that have a definition. */
    uint64_t named[ASHLARI_ID_WORDS];   /* And a name. */
    uint32_t name_mask;
    uint16_t by_name[]; /* A hash table of the world's ids. */
} matching;

static bool has_bit(const uint64_t *words, uint32_t id) {
    return words[id / 64] >> id % 64 & 1;
}

/* Where `name` is in the table, or would go. */
static uint16_t *place_of_name(matching *match, const char *name) {
    for (uint64_t at = ashlari_xxh64(name, strlen(name), 0);; at++) {
        uint16_t *place = &match->by_name[at & match->name_mask];
        if (!*place ||
            strcmp(match->materials->traits[*place].definition->material.name, name) == 0)
            return place;
    }
}

static void pair(const matching *match, uint32_t saved, uint32_t id) {
    match->partners[saved].in_world = (uint16_t)id;
    match->partners[id].saved = (uint16_t)saved;
}

static void index_names(matching *match) {
    for (uint32_t id = 1; id < match->materials->count; id++) {
        const ashlar_material *material = ashlari_material_of(match->materials, id);
        if (material) match->next_free = id + 1;
        if (material && material->name[0]) *place_of_name(match, material->name) = (uint16_t)id;
    }
}

static ashlar_status pair_by_name(matching *match, ashlari_reader in) {
    while (in.left > 0) {
        const uint32_t saved = (uint32_t)ashlari_take_varint(&in, match->last);
        ashlar_material material;
        ashlari_take_material(&in, &material);
        if (in.failed || saved == ASHLAR_AIR || !is_in_use(match->numbering, saved) ||
            has_bit(match->defined, saved))
            return ASHLAR_ERROR_CORRUPT;
        match->defined[saved / 64] |= ashlari_bit(saved % 64);
        if (!material.name[0]) continue;
        match->named[saved / 64] |= ashlari_bit(saved % 64);
        const uint32_t id = *place_of_name(match, material.name);
        if (id && match->partners[id].saved) return ASHLAR_ERROR_CORRUPT;
        if (id) pair(match, saved, id);
    }
    return ASHLAR_OK;
}

static bool needs_partner(const matching *match, uint32_t saved) {
    return is_in_use(match->numbering, saved) && !match->partners[saved].in_world;
}

static bool is_free_in_world(const matching *match, uint32_t id) {
    return !match->partners[id].saved && !ashlari_material_of(match->materials, id);
}

/* A nameless material is whatever the world has at its id. A dropped one must not become that. */
static void pair_in_place(matching *match) {
    for (uint32_t id = 1; id <= match->last; id++) {
        if (!needs_partner(match, id)) continue;
        if (has_bit(match->named, id) ? is_free_in_world(match, id) : !match->partners[id].saved)
            pair(match, id, id);
    }
}

/* The displaced go above the world's own materials, since gaps may be in use without a name. */
static ashlar_status pair_displaced(matching *match) {
    uint32_t tried = 0;
    for (uint32_t saved = 1; saved <= match->last; saved++) {
        while (needs_partner(match, saved)) {
            if (tried++ == match->last) return ASHLAR_ERROR_LIMIT;
            if (match->next_free > match->last) match->next_free = 1;
            if (is_free_in_world(match, match->next_free)) pair(match, saved, match->next_free);
            match->next_free++;
        }
    }
    return ASHLAR_OK;
}

/* Gives every id of the world a saved one, and tells whether any differs from its own. */
static bool pair_the_rest(const matching *match) {
    bool differs = false;
    for (uint32_t id = 1; id <= match->last; id++) {
        if (!match->partners[id].saved && !match->partners[id].in_world) pair(match, id, id);
        differs |= match->partners[id].saved != id;
    }
    for (uint32_t id = 1, saved = 1; differs && id <= match->last; id++) {
        if (match->partners[id].saved) continue;
        while (match->partners[saved].in_world) saved++;
        pair(match, saved, id);
    }
    return differs;
}

static ashlar_status define_missing(const matching *match, ashlari_reader in, ashlar_edit *edit) {
    while (in.left > 0) {
        const uint16_t id = match->partners[ashlari_take_varint(&in, match->last)].in_world;
        ashlar_material material;
        ashlari_take_material(&in, &material);
        if (!ashlari_material_of(match->materials, id))
            ASHLARI_TRY(ashlar_edit_set_material(edit, id, &material));
    }
    return ASHLAR_OK;
}

static ashlar_status match_all(matching *match, ashlari_reader materials, ashlar_edit *edit) {
    index_names(match);
    ASHLARI_TRY(pair_by_name(match, materials));
    pair_in_place(match);
    ASHLARI_TRY(pair_displaced(match));
    ASHLARI_TRY(define_missing(match, materials, edit));
    if (pair_the_rest(match)) {
        match->numbering->partners = match->partners;
        match->numbering->count = match->last + 1;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_numbering_match(ashlari_numbering *numbering, ashlari_reader saved,
                                      ashlar_edit *edit) {
    ashlari_heap *heap = numbering->object.heap;
    const ashlari_material_table *materials = edit->world->root->materials;
    /* There is room for every saved id to move above the world's. */
    const uint32_t needed = materials->count + 64 * count_words_in_use(numbering);
    const uint32_t last = needed < ASHLAR_LAST_MATERIAL ? needed : ASHLAR_LAST_MATERIAL;
    const uint32_t places = 2 * materials->count; /* A power of two. */
    const size_t size = sizeof(matching) + places * sizeof(uint16_t);
    matching *match = ashlari_allocate_zeroed(heap, size);
    ashlari_id_partners *partners = ashlari_allocate_zeroed(heap, (last + 1) * sizeof *partners);
    ashlar_status status = ASHLAR_ERROR_MEMORY;
    if (match && partners) {
        match->numbering = numbering;
        match->partners = partners;
        match->last = last;
        match->materials = materials;
        match->next_free = 1;
        match->name_mask = places - 1;
        status = match_all(match, saved, edit);
    }
    if (!numbering->partners) ashlari_free(heap, partners, (last + 1) * sizeof *partners);
    ashlari_free(heap, match, size);
    return status;
}
