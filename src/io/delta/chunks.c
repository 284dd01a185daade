/* Listing the chunks that a delta changes.
 *
 * The receiver is to have the same content, but may hold as an entry what a background gives here,
 * or the reverse. So where the backgrounds change, every uniform chunk is listed. */
#include "base/error.h"
#include "io/codec/hash.h"
#include "io/delta/delta.h"

/* No record is much smaller, so a patch up to here is not held against one. */
enum { SMALL_PATCH = 48 };

typedef struct lister {
    ashlari_delta_maker *maker;
    ashlar_codec *codec; /* Made when it is first needed. */
    int32_t previous[3];
    uint32_t count;
    ashlar_box common; /* Of the two windows. */
    /* Of the region at hand: the two slots, and what the backgrounds said before. */
    ashlari_slot slots[2];
    ashlari_slot background_before;
} lister;

static ashlar_status put_head(lister *list, const ashlar_box *chunks, ashlari_view base,
                              uint32_t content) {
    if (++list->count > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    ashlari_writer *out = &list->maker->content;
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

static ashlar_status encode_whole(lister *list, ashlari_view view, const void **out_bytes,
                                  size_t *out_size) {
    if (!list->codec) {
        const ashlar_codec_options options = {sizeof options, list->maker->level};
        ASHLARI_TRY(ashlari_codec_create(list->maker->content.bytes.heap, &options, &list->codec));
    }
    return ashlar_codec_encode_chunk(list->codec, ashlari_view_chunk(view), out_bytes, out_size);
}

/* As a patch or as a whole record, whichever is smaller. */
static ashlar_status put_leaf(lister *list, const ashlar_box *chunk, ashlari_view before,
                              ashlari_view after) {
    ashlari_writer *patch = &list->maker->scratch;
    ashlari_writer_reset(patch);
    if (before != ASHLARI_UNKNOWN_TILE) ashlari_put_patch(patch, before, after);
    ASHLARI_TRY(patch->status);
    const void *bytes = patch->bytes.items;
    size_t size = before != ASHLARI_UNKNOWN_TILE ? patch->bytes.count : SIZE_MAX;
    if (size == 1) return ASHLAR_OK; /* Only the version differs. */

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
    ASHLARI_TRY(put_head(list, chunk, before, content));
    ashlari_put_varint(&list->maker->content, size);
    ashlari_put_bytes(&list->maker->content, bytes, size);
    return ASHLAR_OK;
}

static ashlar_status put_change(lister *list, const ashlar_box *chunks, ashlari_view before,
                                ashlari_view after, bool has_entry) {
    if (list->maker->has_window) {
        if (before == after) return ASHLAR_OK;
        has_entry = after != ASHLARI_UNKNOWN_TILE;
    }
    if (!ashlari_is_tile(after)) return put_leaf(list, chunks, before, after);
    ASHLARI_TRY(
        put_head(list, chunks, before, has_entry ? ASHLARI_CHANGE_TILE : ASHLARI_CHANGE_NO_ENTRY));
    ashlari_put_varint(&list->maker->content, ashlari_tile_value(after));
    return ASHLAR_OK;
}

static const ashlari_grid *grid_of(const lister *list, int side) {
    return &list->maker->roots[side]->source;
}

static ashlar_status with_both_backgrounds(void *user, const ashlar_box *chunks,
                                           ashlari_slot background) {
    lister *list = user;
    const ashlari_slot *slots = list->slots;
    if (slots[0] == slots[1] && background == list->background_before) return ASHLAR_OK;
    const ashlari_view before = slots[0] != ASHLARI_ABSENT ? slots[0] : list->background_before;
    const ashlari_view after = slots[1] != ASHLARI_ABSENT ? slots[1] : background;
    /* Outside the backgrounds, the receiver has no use for an entry that is unknown. */
    const bool plainly_unknown = after == ASHLARI_UNKNOWN_TILE && background == after;
    if (plainly_unknown && before == after) return ASHLAR_OK;
    return put_change(list, chunks, before, after, slots[1] != ASHLARI_ABSENT && !plainly_unknown);
}

static ashlar_status with_background_before(void *user, const ashlar_box *chunks,
                                            ashlari_slot background) {
    lister *list = user;
    list->background_before = background;
    return ashlari_backgrounds_visit(&grid_of(list, 1)->backgrounds, chunks, with_both_backgrounds,
                                     list);
}

/* Cuts a region where either side's backgrounds change their answer. */
static ashlar_status on_slots(void *user, const ashlar_box *chunks, ashlari_slot before,
                              ashlari_slot after) {
    lister *list = user;
    const ashlar_box part = ashlari_box_intersection(chunks, &list->common);
    if (ashlari_box_is_empty(&part)) return ASHLAR_OK;
    list->slots[0] = before;
    list->slots[1] = after;
    return ashlari_backgrounds_visit(&grid_of(list, 0)->backgrounds, &part, with_background_before,
                                     list);
}

static ashlar_status if_same_after(void *user, const ashlar_box *chunks, ashlari_slot after) {
    lister *list = user;
    return after == list->slots[0] ? on_slots(list, chunks, after, after) : ASHLAR_OK;
}

static ashlar_status if_uniform_before(void *user, const ashlar_box *chunks, ashlari_slot before) {
    lister *list = user;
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

ashlar_status ashlari_delta_visit_margin(const ashlari_delta_maker *maker, int side,
                                         const ashlari_tree *tree, ashlari_visitor *visitor,
                                         void *user) {
    if (ashlari_box_is_empty(&maker->windows[side])) return ASHLAR_OK;
    ashlar_box parts[6];
    const uint32_t count =
        ashlari_box_subtract(&maker->windows[side], &maker->windows[!side], parts);
    for (uint32_t i = 0; i < count; i++) {
        ASHLARI_TRY(
            tree ? ashlari_tree_visit(tree, &parts[i], visitor, user)
                 : ashlari_grid_visit(&maker->roots[side]->source, &parts[i], visitor, user));
    }
    return ASHLAR_OK;
}

static ashlar_status list_changes(lister *list) {
    const ashlari_grid *before = grid_of(list, 0);
    const ashlari_grid *after = grid_of(list, 1);
    ASHLARI_TRY(ashlari_delta_visit_margin(list->maker, 0, NULL, on_leaving, list));
    ASHLARI_TRY(ashlari_delta_visit_margin(list->maker, 1, NULL, on_entering, list));
    if (ashlari_box_is_empty(&list->common)) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_grid_diff_slots(before, after, on_slots, list));
    if (ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds)) return ASHLAR_OK;
    return ashlari_grid_visit_slots(before, &list->common, if_uniform_before, list);
}

ashlar_status ashlari_delta_put_chunks(ashlari_delta_maker *maker) {
    lister list = {.maker = maker,
                   .common = ashlari_box_intersection(&maker->windows[0], &maker->windows[1])};
    const ashlar_status status = list_changes(&list);
    ashlar_codec_destroy(list.codec);
    return status;
}
