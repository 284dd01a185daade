/* Finding what a snapshot knows and the store lacks. */
#include "base/error.h"
#include "io/codec/hash.h"
#include "io/store/pack.h"

typedef struct search {
    ashlari_packer *packer;
    const ashlari_grid *source;
    const ashlari_edited *edited; /* NULL to save all that is loaded. */
    ashlari_tree entries; /* As they were before the pass at hand, which changes the catalog's. */
    uint32_t fill;        /* Of the region at hand. */
} search;

static ashlar_status add_if_different(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const search *found = user;
    const uint32_t saved = ashlari_entry_fill(entry);
    /* Unloading deletes nothing, so unknown space is noted only where nothing is saved. */
    if (found->fill == ASHLARI_FILL_UNKNOWN ? saved != ASHLARI_FILL_NOTHING : saved == found->fill)
        return ASHLAR_OK;
    return ashlari_store_note(
        found->packer->error,
        ashlari_catalog_add_region(found->packer->catalog, chunks, found->fill));
}

static ashlar_status add_region(search *found, const ashlar_box *chunks, uint32_t fill) {
    found->fill = fill;
    if (ashlari_box_is_single(chunks))
        return add_if_different(found, chunks, ashlari_tree_get(&found->entries, chunks->min));
    return ashlari_tree_visit(&found->entries, chunks, add_if_different, found);
}

static ashlar_status add_chunk(ashlari_packer *packer, const int32_t chunk[3], ashlari_view view) {
    const uint64_t hash = ashlari_view_hash(view);
    const ashlari_slot entry = ashlari_tree_get(&packer->catalog->entries, chunk);
    if (hash != 0 && ashlari_entry_is_record(entry)) {
        const ashlari_pack *pack = ashlari_catalog_find(packer->catalog, entry)->pack;
        const ashlari_pack_record *saved = ashlari_pack_record_at(pack, ashlari_entry_value(entry));
        if ((uint64_t)ashlari_atomic_load(&saved->hash) == hash) return ASHLAR_OK;
    }
    const void *bytes;
    size_t size;
    ASHLARI_TRY(ashlari_store_note(
        packer->error,
        ashlar_codec_encode_chunk(packer->store->codec, ashlari_view_chunk(view), &bytes, &size)));
    ashlari_put_bytes(&packer->pending, bytes, size);
    return ashlari_packer_add_record(packer, chunk, size, hash);
}

static ashlar_status add_if_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    search *found = user;
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    ashlari_packer *packer = found->packer;
    ASHLARI_TRY(ashlari_store_note(
        packer->error, ashlari_chunk_set_add(&packer->saved, packer->store->heap, chunks)));
    if (!ashlari_is_tile(view)) return add_chunk(packer, chunks->min, view);
    return add_region(
        found, chunks,
        ashlari_id_to_save(packer->store->codec->numbering, ashlari_view_material(view, 0)));
}

/* What was unloaded or generated inside a background must be asked for again after opening. */
static ashlar_status note_if_covered(void *found, const ashlar_box *chunks,
                                     ashlari_slot background) {
    return background == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK
                                              : add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
}

static ashlar_status note_unknown(search *found, const ashlar_box *chunks) {
    return ashlari_backgrounds_visit(&found->source->backgrounds, chunks, note_if_covered, found);
}

static ashlar_status add_slot(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    search *found = user;
    if (slot == ASHLARI_ABSENT) return ASHLAR_OK;
    if (slot == ASHLARI_UNKNOWN_TILE) return add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
    return found->edited ? note_unknown(found, chunks) : add_if_known(found, chunks, slot);
}

static ashlar_status add_change(void *found, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    (void)before;
    return add_slot(found, chunks, after);
}

/* The store has an evicted chunk already, unless the world has it from another save. */
static ashlar_status add_eviction(void *found, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    (void)before;
    return after == ASHLARI_MEMBER ? note_unknown(found, chunks) : ASHLAR_OK;
}

static ashlar_status erase_unless_evicted(void *found, const ashlar_box *chunks,
                                          ashlari_slot evicted) {
    return evicted == ASHLARI_MEMBER ? ASHLAR_OK : add_region(found, chunks, ASHLARI_FILL_NOTHING);
}

static ashlar_status erase(void *user, const ashlar_box *chunks, ashlari_slot before,
                           ashlari_slot after) {
    (void)before;
    (void)after;
    const search *found = user;
    return ashlari_chunk_set_visit(&found->source->evicted, chunks, erase_unless_evicted, user);
}

/* A deleted chunk may have been made again just as it was, which the base would not show. */
static ashlar_status add_again(void *user, const ashlar_box *chunks, ashlari_slot before,
                               ashlari_slot after) {
    (void)before;
    (void)after;
    const search *found = user;
    return ashlari_tree_visit(&found->source->tree, chunks, add_slot, user);
}

/* Lets the next pass see what the passes so far have added. */
static void catch_up(search *found) {
    ashlari_tree_clear(&found->entries);
    found->entries = ashlari_tree_copy(&found->packer->catalog->entries);
}

static ashlar_status add_all(search *found, const ashlari_tree *deleted) {
    const ashlar_store *store = found->packer->store;
    const ashlari_edited *edited = found->edited;
    catch_up(found);
    ASHLARI_TRY(ashlari_tree_diff(&store->deleted, deleted, erase, found));
    catch_up(found);
    for (size_t i = 0; edited && i < edited->chunks.count; i++) {
        const ashlar_box chunk = ashlari_box_at((const int32_t *)edited->chunks.items + 3 * i);
        ASHLARI_TRY(add_if_known(found, &chunk, ashlari_grid_view(found->source, chunk.min)));
    }
    if (edited) catch_up(found);
    /* Streaming by itself loads only what is unknown, so it adds nothing to note. */
    if (!edited || edited->has_unloads)
        ASHLARI_TRY(ashlari_tree_diff(&store->base.tree, &found->source->tree, add_change, found));
    catch_up(found);
    ASHLARI_TRY(ashlari_tree_diff(&store->deleted, deleted, add_again, found));
    return ashlari_chunk_set_diff(&store->base.evicted, &found->source->evicted, add_eviction,
                                  found);
}

ashlar_status ashlari_packer_add_changes(ashlari_packer *packer, const ashlari_grid *source,
                                         const ashlari_tree *deleted,
                                         const ashlari_edited *edited) {
    search found = {.packer = packer, .source = source, .edited = edited};
    const ashlar_status status = add_all(&found, deleted);
    ashlari_tree_clear(&found.entries);
    return status;
}
