/* Edits that change what is known: loads, unloads and backgrounds. */
#include "world/history/load.h"
#include "base/assertion.h"
#include "base/error.h"
#include "world/edit/draft.h"
#include "world/edit/regions.h"
#include "world/history/saved.h"

static ashlar_status load_if_unknown(ashlar_edit *edit, const void *material,
                                     const ashlar_box *chunks, ashlari_slot tile) {
    if (tile != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_edit_load_unsaved(edit, chunks,
                                     ashlari_tile(*(const ashlar_material_id *)material));
}

ashlar_status ashlar_edit_load_box(ashlar_edit *edit, const ashlar_box *chunks,
                                   ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!ashlari_is_chunk_box(chunks))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHUNK_BOX);
    if (material == ASHLAR_UNKNOWN)
        return ashlari_edit_reject(edit, __func__, "the material is ASHLAR_UNKNOWN");
    return ashlari_edit_fail_on(edit,
                                ashlari_edit_regions(edit, chunks, load_if_unknown, &material));
}

ashlar_status ashlar_edit_load_chunk(ashlar_edit *edit, const int32_t chunk[3],
                                     const ashlar_chunk *content) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!ashlari_is_chunk(chunk) || !content) {
        return ashlari_edit_reject(edit, __func__,
                                   "the chunk or content is NULL, or the chunk is out of range");
    }
    /* What is loaded is confirmed, whatever was predicted there. */
    const ashlar_box single = ashlari_box_at(chunk);
    ASHLARI_TRY(ashlari_edit_fail_on(edit, ashlari_edit_drop_predictions(edit, &single)));
    ashlar_chunk *copy = ashlari_chunk_clone(ashlari_edit_heap(edit), content);
    return ashlari_edit_fail_on(edit, copy ? ashlari_edit_install(edit, chunk, copy)
                                           : ASHLAR_ERROR_MEMORY);
}

ashlar_status ashlar_edit_unload(ashlar_edit *edit, const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!ashlari_is_chunk_box(chunks))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHUNK_BOX);
    edit->state->unloads = true;
    /* In a streaming world this discards a chunk, which may then come back as something else. */
    edit->state->remembers_unloads = !edit->root->settings.streams && !edit->root->sky.is_replica;
    const ashlari_backgrounds *backgrounds = &edit->root->source.backgrounds;
    return ashlari_edit_fail_on(edit, edit->state->flags & ASHLAR_EDIT_IGNORE_SAVED
                                          ? ashlari_edit_delete(edit, backgrounds, chunks)
                                          : ashlari_edit_make_unknown(edit, backgrounds, chunks));
}

ashlar_status ashlar_edit_add_background(ashlar_edit *edit, const ashlar_box *chunks,
                                         ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (chunks && !ashlari_is_chunk_box(chunks))
        return ashlari_edit_reject(edit, __func__, ASHLARI_BAD_CHUNK_BOX);
    if (material == ASHLAR_UNKNOWN)
        return ashlari_edit_reject(edit, __func__, "the material is ASHLAR_UNKNOWN");
    ashlari_backgrounds *backgrounds = &edit->root->source.backgrounds;
    const ashlari_background added = {chunks ? *chunks : ashlari_all_chunks(), material};

    /* A background that the new one hides completely would only use up a place in the list. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        if (!ashlari_box_covers(&added.chunks, &backgrounds->items[i].chunks)) {
            backgrounds->items[kept++] = backgrounds->items[i];
        }
    }
    if (kept == ASHLAR_MAX_BACKGROUNDS) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT, "a world has %d backgrounds at most",
                                 ASHLAR_MAX_BACKGROUNDS);
    }
    backgrounds->items[kept] = added;
    backgrounds->count = kept + 1;
    const ashlar_box all = ashlari_all_chunks();
    backgrounds->open_air = material == ASHLAR_AIR && ashlari_box_covers(&added.chunks, &all);
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_clear_backgrounds(ashlar_edit *edit) {
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    edit->root->source.backgrounds.count = 0;
    edit->root->source.backgrounds.open_air = false;
    return ASHLAR_OK;
}

ashlar_status ashlari_edit_load_arrivals(ashlar_edit *edit, const ashlari_resident_block *block,
                                         uint64_t chunks) {
    ASHLARI_ASSERT(!(chunks & ~block->arrived));
    while (chunks) {
        const ashlari_slot arrival = block->arrivals[ashlari_lowest_bit(chunks)];
        if (!ashlari_is_tile(arrival)) {
            int32_t chunk[3];
            ashlari_block_first(block->entry.chunk, chunks, chunk);
            ASHLARI_TRY(ashlar_edit_load_chunk(edit, chunk, ashlari_branch_of(arrival)));
            chunks &= chunks - 1;
            continue;
        }
        uint64_t alike = 0;
        for (uint64_t rest = chunks; rest; rest &= rest - 1) {
            const uint32_t index = ashlari_lowest_bit(rest);
            alike |= (uint64_t)(block->arrivals[index] == arrival) << index;
        }
        ASHLARI_TRY(ashlari_edit_fail_on(
            edit, ashlari_tree_fill_block(&edit->root->source.tree, ashlari_edit_heap(edit),
                                          block->entry.chunk, alike, arrival)));
        chunks ^= alike;
    }
    return ASHLAR_OK;
}
