/* Finding and encoding the chunks that a delta changes.
 *
 * The receiver must end up with the same content, but it may hold a tree entry where the sender
 * relies on a background, or the reverse. So where the backgrounds change, every uniform chunk
 * is listed. */
#include "io/delta/encode_chunks.h"

#include "base/error.h"
#include "io/codec/hash.h"
#include "io/delta/patch.h"

/* A whole record is never much smaller than this, so for a patch up to this size none is tried. */
enum { SMALL_PATCH = 48 };

typedef struct change_list {
    ashlari_delta_encoder *encoder;
    ashlar_codec *codec; /* Created on first use. */
    int32_t previous[3];
    uint32_t count;
    ashlar_box common; /* The intersection of the two windows. */
    /* For the region being visited: its slot on each side, and its old background. */
    ashlari_slot slots[2];
    ashlari_slot background_before;
} change_list;

static ashlar_status put_change_header(change_list *list, const ashlar_box *chunks,
                                       ashlari_view base, uint32_t content) {
    ASHLARI_ASSERT(content <= ASHLARI_CHANGE_CONTENT && !ashlari_box_is_empty(chunks));
    ASHLARI_ASSERT(content != ASHLARI_CHANGE_PATCH || base != ASHLARI_UNKNOWN_TILE);
    if (++list->count > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    ashlari_writer *out = &list->encoder->content;
    const bool is_box = !ashlari_box_is_single(chunks);
    const bool has_base = base != ASHLARI_UNKNOWN_TILE;
    ashlari_put_byte(out, content | (has_base ? ASHLARI_CHANGE_HAS_BASE : 0) |
                              (is_box ? ASHLARI_CHANGE_IS_BOX : 0));
    for (int axis = 0; axis < 3; axis++) {
        ashlari_put_signed(out, chunks->min[axis] - list->previous[axis]);
        if (is_box) ashlari_put_varint(out, (uint64_t)(chunks->max[axis] - chunks->min[axis]));
        list->previous[axis] = chunks->min[axis];
    }
    if (has_base) ashlari_put_bytes(out, &(uint64_t){ashlari_view_hash(base)}, sizeof(uint64_t));
    return out->status;
}

static ashlar_status encode_whole(change_list *list, ashlari_view view, const void **out_bytes,
                                  size_t *out_size) {
    if (!list->codec) {
        const ashlar_codec_options options = {sizeof options, list->encoder->compression_level};
        ASHLARI_TRY(
            ashlari_codec_create(list->encoder->content.bytes.heap, &options, &list->codec));
    }
    return ashlar_codec_encode_chunk(list->codec, ashlari_view_chunk(view), out_bytes, out_size);
}

/* Writes a chunk that is not a tile as a patch or as a whole record, whichever is smaller. */
static ashlar_status put_leaf(change_list *list, const ashlar_box *chunk, ashlari_view before,
                              ashlari_view after) {
    ASHLARI_ASSERT(ashlari_box_is_single(chunk) && !ashlari_is_tile(after));
    ashlari_writer *patch = &list->encoder->scratch;
    ashlari_writer_reset(patch);
    if (before != ASHLARI_UNKNOWN_TILE) ashlari_put_patch(patch, before, after);
    ASHLARI_TRY(patch->status);
    const void *bytes = patch->bytes.items;
    size_t size = before != ASHLARI_UNKNOWN_TILE ? patch->bytes.count : SIZE_MAX;
    if (size == 1) return ASHLAR_OK; /* An empty patch: the content is the same. */

    uint32_t content = ASHLARI_CHANGE_PATCH;
    const ashlari_blob *game_bytes = ashlari_view_extra(after, ASHLARI_GAME_BYTES);
    if (size > SMALL_PATCH + (game_bytes ? game_bytes->size : 0)) {
        const void *record;
        size_t record_size;
        ASHLARI_TRY(encode_whole(list, after, &record, &record_size));
        if (record_size < size) {
            content = ASHLARI_CHANGE_RECORD;
            bytes = record;
            size = record_size;
        }
    }
    ASHLARI_TRY(put_change_header(list, chunk, before, content));
    ashlari_put_varint(&list->encoder->content, size);
    ashlari_put_bytes(&list->encoder->content, bytes, size);
    return ASHLAR_OK;
}

static ashlar_status put_change(change_list *list, const ashlar_box *chunks, ashlari_view before,
                                ashlari_view after, bool has_entry) {
    if (list->encoder->has_window) {
        if (before == after) return ASHLAR_OK;
        has_entry = after != ASHLARI_UNKNOWN_TILE;
    }
    if (!ashlari_is_tile(after)) return put_leaf(list, chunks, before, after);
    ASHLARI_TRY(put_change_header(list, chunks, before,
                                  has_entry ? ASHLARI_CHANGE_TILE : ASHLARI_CHANGE_NO_ENTRY));
    ashlari_put_varint(&list->encoder->content, ashlari_tile_value(after));
    return ASHLAR_OK;
}

static const ashlari_grid *grid_of(const change_list *list, int side) {
    return &list->encoder->roots[side]->source;
}

static ashlar_status with_both_backgrounds(void *user, const ashlar_box *chunks,
                                           ashlari_slot background) {
    change_list *list = user;
    const ashlari_slot *slots = list->slots;
    if (slots[0] == slots[1] && background == list->background_before) return ASHLAR_OK;
    const ashlari_view before = slots[0] != ASHLARI_ABSENT ? slots[0] : list->background_before;
    const ashlari_view after = slots[1] != ASHLARI_ABSENT ? slots[1] : background;
    /* Outside the backgrounds, the receiver has no use for an entry that is unknown. */
    const bool unknown_by_default = after == ASHLARI_UNKNOWN_TILE && background == after;
    if (unknown_by_default && before == after) return ASHLAR_OK;
    return put_change(list, chunks, before, after,
                      slots[1] != ASHLARI_ABSENT && !unknown_by_default);
}

static ashlar_status with_background_before(void *user, const ashlar_box *chunks,
                                            ashlari_slot background) {
    change_list *list = user;
    list->background_before = background;
    return ashlari_backgrounds_visit(&grid_of(list, 1)->backgrounds, chunks, with_both_backgrounds,
                                     list);
}

/* Splits a region of the diff by the old backgrounds and then by the new ones, so that each part
 * has one value on each side. */
static ashlar_status on_slots(void *user, const ashlar_box *chunks, ashlari_slot before,
                              ashlari_slot after) {
    change_list *list = user;
    const ashlar_box part = ashlari_box_intersection(chunks, &list->common);
    if (ashlari_box_is_empty(&part)) return ASHLAR_OK;
    list->slots[0] = before;
    list->slots[1] = after;
    return ashlari_backgrounds_visit(&grid_of(list, 0)->backgrounds, &part, with_background_before,
                                     list);
}

/* These two find the uniform regions that the diff skips because their slots are equal. A change
 * of backgrounds may still affect them. */
static ashlar_status if_same_after(void *user, const ashlar_box *chunks, ashlari_slot after) {
    change_list *list = user;
    return after == list->slots[0] ? on_slots(list, chunks, after, after) : ASHLAR_OK;
}

static ashlar_status if_uniform_before(void *user, const ashlar_box *chunks, ashlari_slot before) {
    change_list *list = user;
    if (ashlari_is_branch(before)) return ASHLAR_OK;
    list->slots[0] = before;
    return ashlari_grid_visit_slots(grid_of(list, 1), chunks, if_same_after, list);
}

static ashlar_status on_leaving(void *list, const ashlar_box *chunks, ashlari_view view) {
    return put_change(list, chunks, view, ASHLARI_UNKNOWN_TILE, false);
}

static ashlar_status on_entering(void *list, const ashlar_box *chunks, ashlari_view view) {
    return put_change(list, chunks, ASHLARI_UNKNOWN_TILE, view, true);
}

static ashlar_status list_changes(change_list *list) {
    const ashlari_grid *before = grid_of(list, 0);
    const ashlari_grid *after = grid_of(list, 1);
    ASHLARI_TRY(ashlari_delta_visit_window_difference(list->encoder, 0, NULL, on_leaving, list));
    ASHLARI_TRY(ashlari_delta_visit_window_difference(list->encoder, 1, NULL, on_entering, list));
    if (ashlari_box_is_empty(&list->common)) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_grid_diff_slots(before, after, on_slots, list));
    if (ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds)) return ASHLAR_OK;
    return ashlari_grid_visit_slots(before, &list->common, if_uniform_before, list);
}

ashlar_status ashlari_delta_put_chunks(ashlari_delta_encoder *encoder) {
    change_list list = {.encoder = encoder,
                        .common =
                            ashlari_box_intersection(&encoder->windows[0], &encoder->windows[1])};
    const ashlar_status status = list_changes(&list);
    ashlar_codec_destroy(list.codec);
    return status;
}
