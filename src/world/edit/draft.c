#include "world/edit/draft.h"

#include "base/assertion.h"
#include "base/error.h"
#include "world/state/world.h"

/* No real chunk has this many bits a cell, so the value tells a draft apart. */
enum { DRAFT_BITS = 0xFFFF, DRAFT_WORDS = ASHLAR_CHUNK_CELLS * sizeof(ashlar_material_id) / 8 };

static ashlari_draft *draft_in(ashlari_slot slot) {
    ashlari_draft *draft = ashlari_is_branch(slot) ? ashlari_branch_of(slot) : NULL;
    return draft && draft->bits == DRAFT_BITS ? draft : NULL;
}

ashlar_status ashlari_edit_install(ashlar_edit *edit, const int32_t chunk[3],
                                   ashlar_chunk *content) {
    ASHLARI_ASSERT(ashlari_is_unique(content) && content->bits != DRAFT_BITS);
    content->version = ashlari_world_next_version(edit->world);
    const ashlari_slot slot = ashlari_chunk_into_slot(content);
    const ashlar_status status =
        ashlari_tree_set(&edit->root->source.tree, edit->world->heap, chunk, slot);
    ashlari_slot_release(slot);
    return status;
}

ashlar_status ashlari_edit_put(ashlar_edit *edit, const ashlar_box *chunks, ashlari_slot content) {
    ashlari_tree *tree = &edit->root->source.tree;
    ashlari_heap *heap = ashlari_edit_heap(edit);
    if (!ashlari_is_branch(content)) return ashlari_tree_fill(tree, heap, chunks, content);
    ASHLARI_ASSERT(ashlari_box_is_single(chunks) && !draft_in(content));
    /* If that is what is published already, the chunk keeps its version and nothing is rebuilt. */
    const ashlari_slot published = ashlari_tree_get(&edit->world->root->source.tree, chunks->min);
    if (ashlari_is_branch(published) &&
        ashlari_chunks_equal(ashlari_branch_of(published), ashlari_branch_of(content)))
        return ashlari_tree_set(tree, heap, chunks->min, published);
    ashlar_chunk *copy = ashlari_chunk_clone(heap, ashlari_branch_of(content));
    return copy ? ashlari_edit_install(edit, chunks->min, copy) : ASHLAR_ERROR_MEMORY;
}

static ashlar_status pack_extras(ashlari_heap *heap, const ashlari_draft *draft,
                                 ashlar_chunk *content) {
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        ashlari_blob *extra = draft->extras[i];
        /* A channel that was written may hold one value by now, and then packs into a byte. */
        if (i < ASHLARI_CHANNEL_COUNT && extra && extra->size > 1 && ashlari_is_unique(extra)) {
            ASHLARI_TRY(ashlari_channel_pack(heap, extra->bytes, &content->extras[i]));
        } else {
            ashlari_retain(extra);
            content->extras[i] = extra;
        }
    }
    return ASHLAR_OK;
}

static ashlar_status encode_draft(ashlar_edit *edit, const int32_t chunk[3]) {
    ashlari_heap *heap = edit->world->heap;
    ashlari_tree *tree = &edit->root->source.tree;
    ashlari_draft *draft = draft_in(ashlari_tree_get(tree, chunk));
    if (!draft) return ASHLAR_OK;
    ashlar_chunk *content = ashlari_chunk_encode(heap, ashlari_draft_cells(draft));
    if (!content || pack_extras(heap, draft, content) != ASHLAR_OK) {
        ashlari_release(content);
        return ASHLAR_ERROR_MEMORY;
    }
    /* Writes that changed nothing leave the chunk, and so its version, as it was. */
    const ashlari_slot published = ashlari_tree_get(&edit->world->root->source.tree, chunk);
    if (ashlari_is_branch(published) &&
        ashlari_chunks_equal(ashlari_branch_of(published), content)) {
        ashlari_release(content);
        return ashlari_tree_set(tree, heap, chunk, published);
    }
    return ashlari_edit_install(edit, chunk, content);
}

/* A draft is several times the size of its chunk, so a tight budget allows only one at a time. */
static bool is_short_of_room(const ashlari_heap *heap) {
    return ashlari_atomic_load(&heap->bytes) + (int64_t)4 * 8 * DRAFT_WORDS > heap->budget / 4 * 3;
}

ashlar_status ashlari_draft_open(ashlar_edit *edit, const int32_t chunk[3],
                                 ashlari_draft **out_draft) {
    ashlari_grid *grid = &edit->root->source;
    *out_draft = draft_in(ashlari_tree_get(&grid->tree, chunk));
    if (*out_draft) return ASHLAR_OK;

    if (is_short_of_room(edit->world->heap)) ASHLARI_TRY(ashlari_drafts_encode(edit));
    int32_t *place = edit->state->drafts[edit->state->drafts_opened % ASHLARI_MAX_DRAFTS];
    if (edit->state->drafts_opened >= ASHLARI_MAX_DRAFTS) ASHLARI_TRY(encode_draft(edit, place));
    ashlari_draft *draft = ashlari_chunk_allocate(edit->world->heap, DRAFT_WORDS);
    if (!draft) return ASHLAR_ERROR_MEMORY;
    const ashlari_view view = ashlari_grid_view(grid, chunk);
    ASHLARI_ASSERT(view != ASHLARI_UNKNOWN_TILE);
    draft->branch.solid = UINT64_MAX;
    draft->bits = DRAFT_BITS;
    ashlari_view_decode(view, ashlari_draft_cells(draft));
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        draft->extras[i] = ashlari_view_extra(view, i);
        ashlari_retain(draft->extras[i]);
    }
    const ashlar_status status =
        ashlari_tree_set(&grid->tree, edit->world->heap, chunk, ashlari_slot_of(draft));
    ashlari_release(draft);
    if (status != ASHLAR_OK) return status;
    memcpy(place, chunk, sizeof edit->state->drafts[0]);
    edit->state->drafts_opened++;
    *out_draft = draft;
    return ASHLAR_OK;
}

ashlar_status ashlari_draft_open_channel(ashlari_draft *draft, ashlar_channel channel,
                                         uint8_t **out_values) {
    ASHLARI_ASSERT(channel < ASHLARI_CHANNEL_COUNT && draft->bits == DRAFT_BITS);
    ashlari_blob *old = draft->extras[channel];
    if (!old || old->size == 1 || !ashlari_is_unique(old)) {
        ashlari_blob *own =
            ashlari_blob_create(draft->branch.object.heap, NULL, ASHLAR_CHUNK_CELLS);
        if (!own) return ASHLAR_ERROR_MEMORY;
        ashlari_channel_unpack(old, own->bytes);
        ashlari_release(old);
        draft->extras[channel] = own;
    }
    *out_values = draft->extras[channel]->bytes;
    return ASHLAR_OK;
}

ashlar_status ashlari_drafts_encode(ashlar_edit *edit) {
    for (uint64_t i = 0; i < edit->state->drafts_opened && i < ASHLARI_MAX_DRAFTS; i++) {
        ASHLARI_TRY(encode_draft(edit, edit->state->drafts[i]));
    }
    edit->state->drafts_opened = 0;
    return ASHLAR_OK;
}
