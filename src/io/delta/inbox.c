#include "io/delta/inbox.h"

#include "base/error.h"
#include "world/edit/draft.h"
#include "world/history/saved.h"

static void drop_inbox(void *object) {
    ashlari_inbox *inbox = object;
    ashlari_tree_clear(&inbox->withdrawn);
    ashlari_release(inbox->transfer);
}

ashlar_status ashlari_delta_count_visit(void *decoder, const ashlar_box *chunks,
                                        ashlari_slot slot) {
    (void)chunks;
    (void)slot;
    return --((ashlari_delta_decoder *)decoder)->visits_left < 0 ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

static ashlar_status check_turn(ashlar_edit *edit, const ashlari_inbox *last, uint64_t number,
                                uint32_t follows) {
    if (number != last->count) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_WRONG_BASE,
                                 "this is capped delta %llu, and the world expects %llu: %s",
                                 (unsigned long long)number, (unsigned long long)last->count,
                                 number < last->count ? "it is repeated, or of another series"
                                                      : "one is lost or late");
    }
    if (follows == last->checksum) return ASHLAR_OK;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_WRONG_BASE,
                             "the capped delta follows one that the world has not applied");
}

ashlar_status ashlari_inbox_open(ashlari_delta_decoder *decoder, ashlari_reader *sequence,
                                 uint32_t checksum) {
    ashlar_edit *edit = decoder->edit;
    const uint64_t number = ashlari_take_varint(sequence, UINT64_MAX);
    uint32_t follows;
    ashlari_take_bytes(sequence, &follows, sizeof follows);
    if (!ashlari_reader_is_done(sequence)) return ASHLAR_ERROR_CORRUPT;
    const ashlari_inbox none = {0};
    const ashlari_inbox *last = edit->root->inbox ? (const void *)edit->root->inbox : &none;
    ASHLARI_TRY(check_turn(edit, last, number, follows));

    ashlari_inbox *inbox =
        ashlari_object_create(ashlari_edit_heap(edit), sizeof *inbox, drop_inbox);
    if (!inbox) return ASHLAR_ERROR_MEMORY;
    *inbox = (ashlari_inbox){.object = inbox->object,
                             .count = number + 1,
                             .checksum = checksum,
                             .withdrawn = ashlari_tree_copy(&last->withdrawn),
                             .transfer = last->transfer,
                             .received = last->received};
    ashlari_retain(inbox->transfer);
    ashlari_release(edit->root->inbox);
    edit->root->inbox = &inbox->object;
    decoder->inbox = inbox;
    return ASHLAR_OK;
}

static ashlar_status keep_if_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    ashlari_delta_decoder *decoder = user;
    ASHLARI_TRY(ashlari_delta_count_visit(decoder, chunks, view));
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    return ashlari_tree_fill(&decoder->inbox->withdrawn, ashlari_edit_heap(decoder->edit), chunks,
                             view);
}

static ashlar_status make_unknown(ashlari_delta_decoder *decoder, const ashlar_box *chunks) {
    decoder->edit->state->unloads = true;
    return ashlari_edit_make_unknown(decoder->edit, &decoder->backgrounds, chunks);
}

ashlar_status ashlari_inbox_withdraw(ashlari_delta_decoder *decoder, const ashlar_box *chunks) {
    ASHLARI_TRY(ashlari_drafts_compact(decoder->edit));
    ASHLARI_TRY(ashlari_grid_visit(&decoder->edit->root->source, chunks, keep_if_known, decoder));
    return make_unknown(decoder, chunks);
}

static ashlar_status discard(ashlari_delta_decoder *decoder, const ashlar_box *chunks) {
    ashlar_edit *edit = decoder->edit;
    ashlari_tree *withdrawn = &decoder->inbox->withdrawn;
    ASHLARI_TRY(
        ashlari_tree_visit(&edit->root->source.tree, chunks, ashlari_delta_count_visit, decoder));
    ASHLARI_TRY(ashlari_tree_visit(withdrawn, chunks, ashlari_delta_count_visit, decoder));
    ASHLARI_TRY(ashlari_tree_fill(withdrawn, ashlari_edit_heap(edit), chunks, ASHLARI_ABSENT));
    return make_unknown(decoder, chunks);
}

/* On entry `corner` holds the previous block's, from which it is delta-coded. */
static ashlar_status apply_block(ashlari_delta_decoder *decoder, ashlari_reader *in,
                                 int32_t corner[3]) {
    uint64_t mask;
    ashlari_take_position(in, corner, ASHLAR_CHUNK_LIMIT);
    ashlari_take_bytes(in, &mask, sizeof mask);
    if (in->failed) return ASHLAR_ERROR_CORRUPT;
    for (; mask; mask &= mask - 1) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = corner[axis] + ashlari_child_offset(ashlari_lowest_bit(mask), axis);
        if (!ashlari_is_chunk(at)) return ASHLAR_ERROR_CORRUPT;
        const ashlar_box chunk = ashlari_box_at(at);
        ASHLARI_TRY(ashlari_inbox_withdraw(decoder, &chunk));
    }
    return ASHLAR_OK;
}

static ashlar_status apply_box(ashlari_delta_decoder *decoder, ashlari_reader *in, uint64_t kind) {
    const ashlar_box chunks = ashlari_take_box(in, ASHLAR_CHUNK_LIMIT);
    const ashlar_box hole = kind == ASHLARI_WITHDRAW_BOX ? ashlari_box_none()
                                                         : ashlari_take_box(in, ASHLAR_CHUNK_LIMIT);
    if (in->failed || ashlari_box_volume(&chunks) > ASHLAR_MAX_EDIT_CHUNKS)
        return ASHLAR_ERROR_CORRUPT;
    ashlar_box parts[6];
    const uint32_t count = ashlari_box_subtract(&chunks, &hole, parts);
    for (uint32_t i = 0; i < count; i++) {
        ASHLARI_TRY(kind == ASHLARI_DISCARD_AROUND ? discard(decoder, &parts[i])
                                                   : ashlari_inbox_withdraw(decoder, &parts[i]));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_inbox_apply_withdrawals(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    int32_t corner[3] = {0};
    while (in->left > 0) {
        const uint64_t kind = ashlari_take_varint(in, ASHLARI_DISCARD_AROUND);
        ASHLARI_TRY(kind == ASHLARI_WITHDRAW_BLOCK ? apply_block(decoder, in, corner)
                                                   : apply_box(decoder, in, kind));
    }
    return ASHLAR_OK;
}

void ashlari_inbox_drop_transfer(ashlari_inbox *inbox) {
    ashlari_release(inbox->transfer);
    inbox->transfer = NULL;
    inbox->received = 0;
}

ashlar_status ashlari_inbox_add_fragment(ashlari_inbox *inbox, ashlari_reader *in) {
    const size_t size = (size_t)ashlari_take_varint(in, ASHLARI_MAX_TRANSFER);
    const size_t offset = (size_t)ashlari_take_varint(in, size);
    const size_t length = in->left;
    if (in->failed || length > size - offset) return ASHLAR_ERROR_CORRUPT;
    if (offset == 0) {
        ashlari_inbox_drop_transfer(inbox);
        inbox->transfer = ashlari_blob_create(inbox->object.heap, NULL, size);
        if (!inbox->transfer) return ASHLAR_ERROR_MEMORY;
    } else if (offset != inbox->received || size != inbox->transfer->size) {
        return ASHLAR_ERROR_CORRUPT;
    }
    ashlari_take_bytes(in, inbox->transfer->bytes + offset, length);
    inbox->received = offset + length;
    return ASHLAR_OK;
}
