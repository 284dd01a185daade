#include "world/edit/draft.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"

enum {
    /* The bytes of drafts that any edit may have: enough for thousands of chunks. */
    MIN_ALLOWANCE = 8 << 20,
    /* More than one write allocates: a raw chunk or a channel, and the nodes above it. */
    BYTES_OF_A_WRITE = 32 << 10
};

static ashlari_tree *tree_of(const ashlar_edit *edit) {
    return &edit->root->source.tree;
}

/* Storing finished chunks. */

ashlar_status ashlari_edit_install(ashlar_edit *edit, const int32_t chunk[3],
                                   ashlar_chunk *content) {
    ASHLARI_ASSERT(ashlari_is_unique(content) ||
                   ashlari_slot_of(content) == ashlari_tree_get(tree_of(edit), chunk));
    content->version = ashlari_world_next_version(edit->world);
    const ashlari_slot slot = ashlari_chunk_into_slot(content);
    const ashlar_status status = ashlari_tree_set(tree_of(edit), edit->world->heap, chunk, slot);
    ashlari_slot_release(slot);
    return status;
}

/* The published chunk if it equals `content`, and else absent. Keeping it keeps its version, so
 * that nothing is rebuilt. */
static ashlari_slot find_published(const ashlar_edit *edit, const int32_t chunk[3],
                                   const ashlar_chunk *content) {
    const ashlari_slot slot = ashlari_tree_get(&edit->world->root->source.tree, chunk);
    return ashlari_is_branch(slot) && ashlari_chunks_equal(ashlari_branch_of(slot), content)
               ? slot
               : ASHLARI_ABSENT;
}

static ashlar_status install_if_changed(ashlar_edit *edit, const int32_t chunk[3],
                                        ashlar_chunk *content) {
    const ashlari_slot published = find_published(edit, chunk, content);
    if (published == ASHLARI_ABSENT) return ashlari_edit_install(edit, chunk, content);
    ashlari_release(content);
    return ashlari_tree_set(tree_of(edit), edit->world->heap, chunk, published);
}

ashlar_status ashlari_edit_put(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot content) {
    ashlari_heap *heap = ashlari_edit_heap(edit);
    if (!ashlari_is_branch(content)) return ashlari_tree_fill(tree_of(edit), heap, chunks, content);
    ASHLARI_ASSERT(ashlari_box_is_single(chunks) && !ashlari_draft_in(content));
    const ashlari_slot published = find_published(edit, chunks->min, ashlari_branch_of(content));
    if (published != ASHLARI_ABSENT)
        return ashlari_tree_set(tree_of(edit), heap, chunks->min, published);
    ashlar_chunk *copy = ashlari_chunk_clone(heap, ashlari_branch_of(content));
    return copy ? ashlari_edit_install(edit, chunks->min, copy) : ASHLAR_ERROR_MEMORY;
}

/* Compacting. */

ashlar_status ashlari_drafts_compact(ashlar_edit *edit) {
    ashlari_drafts *drafts = &edit->state->drafts;
    const int32_t *chunk = drafts->chunks.items;
    drafts->bytes_kept = 0;
    for (size_t i = 0; i < drafts->chunks.count; i++, chunk += 3) {
        ashlar_chunk *draft = ashlari_draft_in(ashlari_tree_get(tree_of(edit), chunk));
        if (!draft) continue;
        ashlar_chunk *content = ashlari_chunk_compact(draft);
        if (!content) return ASHLAR_ERROR_MEMORY;
        if (content->bits > 0) drafts->bytes_kept += content->branch.object.size;
        for (ashlar_channel channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
            const ashlari_blob *values = content->extras[channel];
            if (values) drafts->bytes_kept += values->size;
        }
        ASHLARI_TRY(install_if_changed(edit, chunk, content));
    }
    drafts->chunks.count = 0;
    drafts->bytes = 0;
    return ASHLAR_OK;
}

/* Call this before a write allocates. The allowance follows what the last compaction could not
 * free, as a garbage collector's does. So writes that keep returning to the same chunks compact
 * them only a few times, unless the world's byte budget is nearly used up. */
static ashlar_status compact_if_due(ashlar_edit *edit) {
    const ashlari_drafts *drafts = &edit->state->drafts;
    const ashlari_heap *heap = edit->world->heap;
    const int64_t room = ashlari_heap_content_limit(heap) - ashlari_atomic_load(&heap->bytes);
    const bool is_due = drafts->bytes > MIN_ALLOWANCE + 2 * drafts->bytes_kept ||
                        (int64_t)drafts->bytes / 8 + BYTES_OF_A_WRITE > room;
    return is_due ? ashlari_drafts_compact(edit) : ASHLAR_OK;
}

/* Making drafts. */

/* The cells at `chunk`. For a tile it fills in `header`, a uniform chunk without its bricks. */
static const ashlar_chunk *content_at(const ashlar_edit *edit, const int32_t chunk[3],
                                      ashlar_chunk *header) {
    const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
    ASHLARI_ASSERT(view != ASHLARI_UNKNOWN_TILE);
    if (!ashlari_is_tile(view)) return ashlari_view_chunk(view);
    *header = (ashlar_chunk){.material = ashlari_view_material(view, 0)};
    return header;
}

/* Puts `copy`, which may be NULL, in the place of `old` as a draft. The tree takes its reference.
 */
static ashlar_status replace_by_draft(ashlar_edit *edit, const int32_t chunk[3],
                                      const ashlar_chunk *old, ashlar_chunk *copy) {
    if (!copy) return ASHLAR_ERROR_MEMORY;
    ashlari_drafts *drafts = &edit->state->drafts;
    const bool is_listed = old->version == ASHLARI_DRAFT_VERSION;
    drafts->bytes += copy->branch.object.size - (is_listed ? old->branch.object.size : 0);
    copy->version = ASHLARI_DRAFT_VERSION;
    /* Two materials are never all air, so the nodes above stay right when it is compacted in place.
     */
    if (copy->bits > 0) copy->branch.solid = UINT64_MAX;
    ashlar_status status = is_listed ? ASHLAR_OK : ashlari_array_push(&drafts->chunks, chunk);
    if (status == ASHLAR_OK)
        status = ashlari_tree_set(tree_of(edit), edit->world->heap, chunk, ashlari_slot_of(copy));
    ashlari_release(copy);
    return status;
}

/* Gets a draft that has an index for `material`, or NULL if `cells` hold that already. */
static ashlar_status open_for_cells(ashlar_edit *edit, const int32_t chunk[3],
                                    const ashlari_mask *cells, ashlar_material_id material,
                                    ashlar_chunk **out_draft) {
    *out_draft = ashlari_draft_in(ashlari_tree_get(tree_of(edit), chunk));
    if (*out_draft && ashlari_chunk_find_index(*out_draft, material) != ASHLARI_NO_INDEX)
        return ASHLAR_OK;
    *out_draft = NULL;
    ASHLARI_TRY(compact_if_due(edit));
    ashlar_chunk header;
    const ashlar_chunk *old = content_at(edit, chunk, &header);
    if (ashlari_chunk_holds(old, cells, material)) return ASHLAR_OK;
    *out_draft = ashlari_chunk_loosen(edit->world->heap, old, material);
    return replace_by_draft(edit, chunk, old, *out_draft);
}

static ashlar_status open_for_extras(ashlar_edit *edit, const int32_t chunk[3],
                                     ashlar_chunk **out_draft) {
    ASHLARI_TRY(compact_if_due(edit));
    ashlar_chunk header;
    const ashlar_chunk *old = content_at(edit, chunk, &header);
    *out_draft = ashlari_draft_in(ashlari_slot_of(old));
    if (*out_draft) return ASHLAR_OK;
    ashlari_heap *heap = edit->world->heap;
    *out_draft = old == &header ? ashlari_chunk_uniform(heap, old->material)
                                : ashlari_chunk_clone(heap, old);
    return replace_by_draft(edit, chunk, old, *out_draft);
}

/* Writing. */

static ashlar_status fill_row_of_copy(ashlar_edit *edit, const int32_t chunk[3], uint32_t row,
                                      uint32_t cells, ashlar_material_id material) {
    ASHLARI_ASSERT(row < 256 && cells > 0 && cells <= 0xFFFF);
    ASHLARI_TRY(compact_if_due(edit));
    ashlar_chunk header;
    const ashlar_chunk *old = content_at(edit, chunk, &header);
    while (cells && ashlari_chunk_material(old, 16 * row + ashlari_lowest_bit(cells)) == material)
        cells &= cells - 1;
    if (!cells) return ASHLAR_OK;
    ashlar_chunk *draft = ashlari_chunk_loosen(edit->world->heap, old, material);
    ASHLARI_TRY(replace_by_draft(edit, chunk, old, draft));
    ashlari_chunk_fill_row(draft, row, cells, material,
                           (uint32_t)ashlari_chunk_find_index(draft, material));
    return ASHLAR_OK;
}

ashlar_status ashlari_draft_fill_run(ashlar_edit *edit, const int32_t chunk[3], uint32_t first,
                                     uint32_t count, ashlar_material_id material) {
    ASHLARI_ASSERT(first + count <= ASHLAR_CHUNK_CELLS);
    for (uint32_t at = first; at < first + count; at = (at | 15) + 1) {
        const int32_t last = ashlari_min((int32_t)(first + count - 1), (int32_t)(at | 15));
        const uint32_t cells = ashlari_bit_span((int32_t)at & 15, last & 15);
        const ashlari_slot slot = ashlari_tree_get(tree_of(edit), chunk);
        if (!ashlari_draft_try_fill_row(slot, at >> 4, cells, material))
            ASHLARI_TRY(fill_row_of_copy(edit, chunk, at >> 4, cells, material));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_draft_fill_mask(ashlar_edit *edit, const int32_t chunk[3],
                                      const ashlari_mask *cells, ashlar_material_id material) {
    ashlar_chunk *draft;
    ASHLARI_TRY(open_for_cells(edit, chunk, cells, material, &draft));
    if (draft) ashlari_chunk_fill_mask(draft, cells, material);
    return ASHLAR_OK;
}

ashlar_status ashlari_draft_set_cells(ashlar_edit *edit, const int32_t chunk[3],
                                      const ashlar_material_id *cells) {
    ASHLARI_TRY(compact_if_due(edit));
    ashlar_chunk *content = ashlari_chunk_encode(edit->world->heap, cells);
    if (!content) return ASHLAR_ERROR_MEMORY;
    ashlar_chunk header;
    const ashlar_chunk *old = content_at(edit, chunk, &header);
    ashlari_chunk_share_extras(content, old);
    if (old->version != ASHLARI_DRAFT_VERSION || ashlari_chunk_pack_channels(content) == ASHLAR_OK)
        return install_if_changed(edit, chunk, content);
    ashlari_release(content);
    return ASHLAR_ERROR_MEMORY;
}

static bool is_writable(const ashlari_blob *channel) {
    return channel && channel->size == ASHLAR_CHUNK_CELLS && ashlari_is_unique(channel);
}

ashlar_status ashlari_draft_open_channel(ashlar_edit *edit, const int32_t chunk[3],
                                         ashlar_channel channel, uint8_t **out_values) {
    ASHLARI_ASSERT(channel < ASHLARI_CHANNEL_COUNT);
    ashlar_chunk *draft = ashlari_draft_in(ashlari_tree_get(tree_of(edit), chunk));
    if (!draft || !is_writable(draft->extras[channel]))
        ASHLARI_TRY(open_for_extras(edit, chunk, &draft));
    ashlari_blob *old = draft->extras[channel];
    if (!is_writable(old)) {
        ashlari_blob *own = ashlari_blob_create(edit->world->heap, NULL, ASHLAR_CHUNK_CELLS);
        if (!own) return ASHLAR_ERROR_MEMORY;
        ashlari_channel_unpack(old, own->bytes);
        ashlari_release(old);
        draft->extras[channel] = own;
        edit->state->drafts.bytes += own->object.size;
    }
    *out_values = draft->extras[channel]->bytes;
    return ASHLAR_OK;
}

ashlar_status ashlari_draft_set_game_bytes(ashlar_edit *edit, const int32_t chunk[3],
                                           ashlari_blob *bytes) {
    ashlar_chunk *draft = NULL;
    const ashlar_status status = open_for_extras(edit, chunk, &draft);
    ashlari_release(status == ASHLAR_OK ? draft->extras[ASHLARI_GAME_BYTES] : bytes);
    if (status == ASHLAR_OK) draft->extras[ASHLARI_GAME_BYTES] = bytes;
    return status;
}
