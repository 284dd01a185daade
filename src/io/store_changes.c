/* Finding what a snapshot knows and the store lacks. */
#include "base/error.h"
#include "io/hash.h"
#include "io/store_pack.h"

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
    if (!ashlari_is_tile(view)) return add_chunk(found->packer, chunks->min, view);
    return add_region(
        found, chunks,
        ashlari_id_to_save(found->packer->store->codec->numbering, ashlari_view_material(view, 0)));
}

/* Where a background answers once more, what was saved must give way to it and to later ones. */
static ashlar_status erase_if_known(void *found, const ashlar_box *chunks, ashlari_slot tile) {
    return tile == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK
                                        : add_region(found, chunks, ASHLARI_FILL_NOTHING);
}

static ashlar_status add_change(void *user, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    (void)before;
    search *found = user;
    if (after == ASHLARI_UNKNOWN_TILE) return add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
    if (after != ASHLARI_ABSENT) return add_if_known(found, chunks, after);
    return ashlari_backgrounds_visit(&found->source->backgrounds, chunks, erase_if_known, found);
}

static search begin_search(ashlari_packer *packer, const ashlar_snapshot *snapshot) {
    return (search){packer, &snapshot->source, ashlari_tree_copy(&packer->catalog->entries), 0};
}

ashlar_status ashlari_packer_add_snapshot(ashlari_packer *packer, const ashlar_snapshot *snapshot) {
    search found = begin_search(packer, snapshot);
    const ashlar_status status =
        ashlari_tree_diff(&packer->store->base, &snapshot->source.tree, add_change, &found);
    ashlari_tree_clear(&found.entries);
    return status;
}

static ashlar_status mark_if_present(void *found, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? ASHLAR_OK : add_region(found, chunks, ASHLARI_FILL_UNKNOWN);
}

/* What was generated or unloaded inside a background must be asked for again after opening.
 * Streaming loads only what is unknown there, so it adds nothing to mark by itself. */
static ashlar_status mark_unsaved(ashlari_packer *packer, const ashlar_snapshot *snapshot) {
    search found = begin_search(packer, snapshot);
    const ashlari_backgrounds *backgrounds = &snapshot->source.backgrounds;
    ashlar_status status = ASHLAR_OK;
    for (uint32_t i = 0; i < backgrounds->count && status == ASHLAR_OK; i++) {
        status = ashlari_tree_visit(&snapshot->source.tree, &backgrounds->items[i].chunks,
                                    mark_if_present, &found);
    }
    ashlari_tree_clear(&found.entries);
    return status;
}

ashlar_status ashlari_packer_add_edited(ashlari_packer *packer, const ashlar_snapshot *snapshot,
                                        const ashlari_edited *edited) {
    search found = begin_search(packer, snapshot);
    ashlar_status status = ASHLAR_OK;
    for (size_t i = 0; i < edited->chunks.count && status == ASHLAR_OK; i++) {
        const ashlar_box chunk = ashlari_box_at((const int32_t *)edited->chunks.items + 3 * i);
        status = add_if_known(&found, &chunk, ashlari_grid_view(&snapshot->source, chunk.min));
    }
    ashlari_tree_clear(&found.entries);
    return status == ASHLAR_OK && edited->has_unloads ? mark_unsaved(packer, snapshot) : status;
}
