/* The saved chunks are written as the entries of a chunk set: blocks with a bit mask, or larger
 * cubes that are full. */
#include "io/codec/saved_index.h"

#include "base/error.h"
#include "world/history/saved.h"

typedef struct listing {
    const ashlar_snapshot *snapshot;
    ashlari_chunk_set chunks;
    ashlari_slot content; /* The slot of the region being visited. */
} listing;

static ashlar_status list_unless_background(void *user, const ashlar_box *chunks,
                                            ashlari_slot tile) {
    listing *list = user;
    if (tile == list->content) return ASHLAR_OK;
    return ashlari_chunk_set_add(&list->chunks, ashlari_saved_heap(list->snapshot), chunks);
}

static ashlar_status list_content(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    listing *list = user;
    if (!ashlari_is_content(slot)) return ASHLAR_OK;
    list->content = slot;
    return ashlari_backgrounds_visit(&list->snapshot->source.backgrounds, chunks,
                                     list_unless_background, list);
}

/* A world that does not stream saves every chunk, except those equal to their background. */
static ashlar_status list_whole_world(listing *list) {
    const ashlar_snapshot *snapshot = list->snapshot;
    const ashlar_box all = ashlari_all_chunks();
    ashlari_tree confirmed = ashlari_tree_copy(&snapshot->source.tree);
    ashlar_status status = ashlari_predictions_hide_chunks(
        &snapshot->predictions, ashlari_saved_heap(snapshot), &confirmed);
    if (status == ASHLAR_OK) status = ashlari_tree_visit(&confirmed, &all, list_content, list);
    ashlari_tree_clear(&confirmed);
    ASHLARI_TRY(status);
    return ashlari_ledger_post(snapshot->ledger, &list->chunks, snapshot->version, true);
}

typedef struct block_writer {
    ashlari_writer *out;
    int32_t previous[3];
} block_writer;

static void put_entry(block_writer *to, const int32_t block[3], uint32_t side, uint32_t mask) {
    ASHLARI_ASSERT(mask != 0 && (side == 1 || mask == ASHLARI_WHOLE_BLOCK));
    ashlari_put_position(to->out, to->previous, block);
    ashlari_put_varint(to->out, ashlari_lowest_bit(side) / 2);
    if (side == 1) ashlari_put_varint(to->out, mask);
}

static ashlar_status put_blocks(void *to, const ashlar_box *blocks, ashlari_slot slot) {
    const uint32_t mask = (uint32_t)ashlari_tile_value(slot);
    if (mask == ASHLARI_WHOLE_BLOCK) {
        put_entry(to, blocks->min, (uint32_t)(blocks->max[0] - blocks->min[0] + 1), mask);
    } else if (mask != 0) {
        ASHLARI_EACH_IN_BOX (block, blocks) put_entry(to, block, 1, mask);
    }
    return ((block_writer *)to)->out->status;
}

void ashlari_put_saved_index(ashlari_writer *out, const ashlar_snapshot *snapshot) {
    const bool streams = snapshot->settings.streams;
    listing list = {snapshot,
                    ashlari_chunk_set_copy(streams ? &snapshot->saved : &snapshot->source.evicted),
                    ASHLARI_ABSENT};
    if (!streams) ashlari_writer_fail(out, list_whole_world(&list));
    const ashlar_box blocks = ashlari_chunk_set_all_blocks();
    (void)ashlari_tree_visit(&list.chunks.blocks, &blocks, put_blocks, &(block_writer){out, {0}});
    ashlari_chunk_set_clear(&list.chunks);
}

static ashlar_status take_entries(ashlari_reader *in, ashlari_heap *heap,
                                  ashlari_chunk_set *out_chunks) {
    const ashlar_box all = ashlari_chunk_set_all_blocks();
    ashlar_box blocks = {{0}, {0}};
    while (in->left > 0) {
        ashlari_take_position(in, blocks.min, -all.min[0]);
        const int32_t side = 1 << 2 * ashlari_take_varint(in, ASHLARI_MAX_TREE_DEPTH - 1);
        const uint64_t mask =
            side == 1 ? ashlari_take_varint(in, ASHLARI_WHOLE_BLOCK) : ASHLARI_WHOLE_BLOCK;
        if (in->failed || mask == 0 || (blocks.min[0] | blocks.min[1] | blocks.min[2]) & (side - 1))
            return ASHLAR_ERROR_CORRUPT;
        for (int axis = 0; axis < 3; axis++) blocks.max[axis] = blocks.min[axis] + side - 1;
        ASHLARI_TRY(ashlari_tree_fill(&out_chunks->blocks, heap, &blocks, ashlari_tile(mask)));
    }
    return ASHLAR_OK;
}

static ashlar_status mark_member(void *edit, const ashlar_box *chunks, ashlari_slot member) {
    (void)member;
    return ashlar_edit_mark_saved(edit, chunks);
}

ashlar_status ashlari_take_saved_index(ashlari_reader *in, ashlar_edit *edit) {
    const ashlar_box all = ashlari_all_chunks();
    ashlari_chunk_set chunks = {0};
    ashlar_status status = take_entries(in, ashlari_saved_heap(edit->root), &chunks);
    if (status == ASHLAR_OK)
        status = ashlari_chunk_set_visit_members(&chunks, &all, mark_member, edit);
    ashlari_chunk_set_clear(&chunks);
    return status;
}
