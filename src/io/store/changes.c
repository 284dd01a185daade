/* Finding what a save must write, by diffing the snapshot against the store's base and catalog. */
#include "base/error.h"
#include "io/codec/hash.h"
#include "io/store/pack_writer.h"

typedef struct save_diff {
    ashlari_pack_writer *writer;
    const ashlari_grid *source;
    const ashlari_tree *placeholders;
    const ashlari_edited *edited; /* NULL to save all that is loaded. */
    ashlari_tree entries;         /* The catalog's entries as they were before the current pass. */
    uint32_t fill;                /* The fill of the region being added. */
} save_diff;

static ashlar_status add_if_different(void *user, const ashlar_box *chunks, ashlari_slot entry) {
    const save_diff *diff = user;
    const uint32_t saved = ashlari_entry_fill(entry);
    /* Unloading must not erase saved chunks, so unknown space is recorded only where nothing is
     * saved. */
    if (diff->fill == ASHLARI_FILL_UNKNOWN ? saved != ASHLARI_FILL_NOTHING : saved == diff->fill)
        return ASHLAR_OK;
    return ashlari_store_report(
        diff->writer->error, ashlari_catalog_add_region(diff->writer->catalog, chunks, diff->fill));
}

static ashlar_status add_region(save_diff *diff, const ashlar_box *chunks, uint32_t fill) {
    ASHLARI_ASSERT(fill <= ASHLARI_FILL_NOTHING);
    diff->fill = fill;
    if (ashlari_box_is_single(chunks))
        return add_if_different(diff, chunks, ashlari_tree_get(&diff->entries, chunks->min));
    return ashlari_tree_visit(&diff->entries, chunks, add_if_different, diff);
}

static bool has_content(ashlari_slot entry) {
    const uint32_t saved = ashlari_entry_fill(entry);
    return saved != ASHLARI_FILL_NOTHING && saved != ASHLARI_FILL_UNKNOWN;
}

static ashlar_status add_if_unsaved(void *diff, const ashlar_box *chunks, ashlari_slot entry) {
    return has_content(entry) ? ASHLAR_OK : add_if_different(diff, chunks, entry);
}

/* A placeholder never replaces saved content. See world/history/saved.h. */
static ashlar_status add_tile(void *user, const ashlar_box *chunks, ashlari_slot placeholder) {
    save_diff *diff = user;
    if (placeholder == ASHLARI_ABSENT) return add_region(diff, chunks, diff->fill);
    return ashlari_tree_visit(&diff->entries, chunks, add_if_unsaved, diff);
}

static ashlar_status add_chunk(const save_diff *diff, const int32_t chunk[3], ashlari_view view) {
    ASHLARI_ASSERT(!ashlari_is_tile(view));
    ashlari_pack_writer *writer = diff->writer;
    const ashlari_slot entry = ashlari_tree_get(&writer->catalog->entries, chunk);
    if (has_content(entry) && ashlari_tree_get(diff->placeholders, chunk) != ASHLARI_ABSENT)
        return ASHLAR_OK;
    const uint64_t hash = ashlari_view_hash(view, 0);
    if (hash != 0 && ashlari_entry_is_record(entry)) {
        const ashlari_pack *pack = ashlari_catalog_find(writer->catalog, entry)->pack;
        const ashlari_pack_record *saved = ashlari_pack_record_at(pack, ashlari_entry_value(entry));
        if ((uint64_t)ashlari_atomic_load(&saved->hash) == hash) return ASHLAR_OK;
    }
    const void *bytes;
    size_t size;
    ASHLARI_TRY(ashlari_store_report(
        writer->error,
        ashlar_codec_encode_chunk(writer->store->codec, ashlari_view_chunk(view), &bytes, &size)));
    ashlari_put_bytes(&writer->pending, bytes, size);
    return ashlari_pack_writer_add_record(writer, chunk, size, hash);
}

static ashlar_status add_if_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    save_diff *diff = user;
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    ashlari_pack_writer *writer = diff->writer;
    ASHLARI_TRY(ashlari_store_report(
        writer->error, ashlari_chunk_set_add(&writer->saved, writer->store->heap, chunks)));
    if (!ashlari_is_tile(view)) return add_chunk(diff, chunks->min, view);
    diff->fill = ashlari_id_to_save(writer->store->codec->id_map, ashlari_view_material(view, 0));
    return ashlari_tree_visit(diff->placeholders, chunks, add_tile, diff);
}

/* A chunk that was unloaded or generated inside a background is recorded as unknown. Otherwise
 * the background would replace it after reopening, and it would not be requested again. */
static ashlar_status add_unknown_if_covered(void *diff, const ashlar_box *chunks,
                                            ashlari_slot background) {
    return background == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK
                                              : add_region(diff, chunks, ASHLARI_FILL_UNKNOWN);
}

static ashlar_status add_unknown(save_diff *diff, const ashlar_box *chunks) {
    return ashlari_backgrounds_visit(&diff->source->backgrounds, chunks, add_unknown_if_covered,
                                     diff);
}

static ashlar_status add_slot(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    save_diff *diff = user;
    if (slot == ASHLARI_ABSENT) return ASHLAR_OK;
    if (slot == ASHLARI_UNKNOWN_TILE) return add_region(diff, chunks, ASHLARI_FILL_UNKNOWN);
    return diff->edited ? add_unknown(diff, chunks) : add_if_known(diff, chunks, slot);
}

static ashlar_status add_change(void *diff, const ashlar_box *chunks, ashlari_slot before,
                                ashlari_slot after) {
    (void)before;
    return add_slot(diff, chunks, after);
}

/* An evicted chunk is normally in the store already. If it was saved elsewhere, it is recorded
 * as unknown. */
static ashlar_status add_eviction(void *diff, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    (void)before;
    return after == ASHLARI_MEMBER ? add_unknown(diff, chunks) : ASHLAR_OK;
}

static ashlar_status erase_unless_evicted(void *diff, const ashlar_box *chunks,
                                          ashlari_slot evicted) {
    return evicted == ASHLARI_MEMBER ? ASHLAR_OK : add_region(diff, chunks, ASHLARI_FILL_NOTHING);
}

static ashlar_status erase(void *user, const ashlar_box *chunks, ashlari_slot before,
                           ashlari_slot after) {
    (void)before;
    (void)after;
    const save_diff *diff = user;
    return ashlari_chunk_set_visit(&diff->source->evicted, chunks, erase_unless_evicted, user);
}

/* A deleted chunk may have been recreated with the same content, which the diff against the base
 * would miss. */
static ashlar_status add_again(void *user, const ashlar_box *chunks, ashlari_slot before,
                               ashlari_slot after) {
    (void)before;
    (void)after;
    const save_diff *diff = user;
    return ashlari_tree_visit(&diff->source->tree, chunks, add_slot, user);
}

/* Lets the next pass see what the passes so far have added. */
static void refresh_entries(save_diff *diff) {
    ashlari_tree_clear(&diff->entries);
    diff->entries = ashlari_tree_copy(&diff->writer->catalog->entries);
}

static ashlar_status add_all(save_diff *diff, const ashlari_tree *deleted) {
    const ashlar_store *store = diff->writer->store;
    const ashlari_edited *edited = diff->edited;
    refresh_entries(diff);
    ASHLARI_TRY(ashlari_tree_diff(&store->deleted, deleted, erase, diff));
    refresh_entries(diff);
    for (size_t i = 0; edited && i < edited->chunks.count; i++) {
        const ashlar_box chunk = ashlari_box_at((const int32_t *)edited->chunks.items + 3 * i);
        ASHLARI_TRY(add_if_known(diff, &chunk, ashlari_grid_view(diff->source, chunk.min)));
    }
    if (edited) refresh_entries(diff);
    /* Streaming loads only chunks that were unknown, so without unloads there is no new unknown
     * space to record. */
    if (!edited || edited->has_unloads)
        ASHLARI_TRY(ashlari_tree_diff(&store->base.tree, &diff->source->tree, add_change, diff));
    refresh_entries(diff);
    ASHLARI_TRY(ashlari_tree_diff(&store->deleted, deleted, add_again, diff));
    return ashlari_chunk_set_diff(&store->base.evicted, &diff->source->evicted, add_eviction, diff);
}

ashlar_status ashlari_pack_writer_add_changes(ashlari_pack_writer *writer,
                                              const ashlari_grid *source,
                                              const ashlar_snapshot *snapshot,
                                              const ashlari_edited *edited) {
    save_diff diff = {.writer = writer,
                      .source = source,
                      .placeholders = &snapshot->placeholders,
                      .edited = edited};
    const ashlar_status status = add_all(&diff, &snapshot->deleted);
    ashlari_tree_clear(&diff.entries);
    return status;
}
