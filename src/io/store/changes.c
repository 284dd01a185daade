/* Finding what a snapshot knows and the store lacks. */
#include "base/error.h"
#include "io/codec/hash.h"
#include "io/store/pack.h"

typedef struct search {
    ashlari_packer *packer;
    const ashlari_grid *source;
    ashlari_tree entries; /* As they were before this search, which changes the catalog's. */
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

/* Where a background answers once more, what was saved must give way to it and to later ones. */
static ashlar_status erase_unless_evicted(void *found, const ashlar_box *chunks,
                                          ashlari_slot evicted) {
    return add_region(found, chunks,
                      evicted == ASHLARI_MEMBER ? ASHLARI_FILL_UNKNOWN : ASHLARI_FILL_NOTHING);
}

static ashlar_status add_if_covered(void *user, const ashlar_box *chunks, ashlari_slot background) {
    const search *found = user;
    if (background == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_chunk_set_visit(&found->source->evicted, chunks, erase_unless_evicted, user);
}

static ashlar_status add_if_absent(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const search *found = user;
    if (slot != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_backgrounds_visit(&found->source->backgrounds, chunks, add_if_covered, user);
}

static ashlar_status add_change(void *found, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    (void)before;
    if (after == ASHLARI_UNKNOWN_TILE) return add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
    return (after == ASHLARI_ABSENT ? add_if_absent : add_if_known)(found, chunks, after);
}

static ashlar_status add_changed_eviction(void *user, const ashlar_box *chunks, ashlari_slot before,
                                          ashlari_slot after) {
    (void)before;
    (void)after;
    const search *found = user;
    return ashlari_tree_visit(&found->source->tree, chunks, add_if_absent, user);
}

static ashlar_status mark_if_present(void *found, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? ASHLAR_OK : add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
}

/* What was generated or unloaded inside a background must be asked for again after opening.
 * Streaming loads only what is unknown there, so it adds nothing to mark by itself. */
static ashlar_status mark_unsaved(search *found) {
    const ashlari_backgrounds *backgrounds = &found->source->backgrounds;
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        ASHLARI_TRY(ashlari_tree_visit(&found->source->tree, &backgrounds->items[i].chunks,
                                       mark_if_present, found));
    }
    return ASHLAR_OK;
}

static ashlar_status add_edited(search *found, const ashlari_edited *edited) {
    for (size_t i = 0; i < edited->chunks.count; i++) {
        const ashlar_box chunk = ashlari_box_at((const int32_t *)edited->chunks.items + 3 * i);
        ASHLARI_TRY(add_if_known(found, &chunk, ashlari_grid_view(found->source, chunk.min)));
    }
    if (!edited->has_unloads) return ASHLAR_OK;
    ashlari_tree_clear(&found->entries);
    found->entries = ashlari_tree_copy(&found->packer->catalog->entries);
    return mark_unsaved(found);
}

ashlar_status ashlari_packer_add_changes(ashlari_packer *packer, const ashlari_grid *source,
                                         const ashlari_edited *edited) {
    const ashlari_grid *base = &packer->store->base;
    search found = {packer, source, ashlari_tree_copy(&packer->catalog->entries), 0};
    ashlar_status status = edited
                               ? add_edited(&found, edited)
                               : ashlari_tree_diff(&base->tree, &source->tree, add_change, &found);
    if (status == ASHLAR_OK) {
        status =
            ashlari_chunk_set_diff(&base->evicted, &source->evicted, add_changed_eviction, &found);
    }
    ashlari_tree_clear(&found.entries);
    return status;
}
