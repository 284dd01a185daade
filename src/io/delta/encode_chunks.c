/* Finding and encoding the chunks that a delta changes.
 *
 * The receiver must end up with the same content, but it may hold a tree entry where the sender
 * relies on a background, or the reverse. So where the backgrounds change, every uniform chunk
 * is listed. */
#include "io/delta/encode_chunks.h"

#include "base/error.h"
#include "io/delta/patch.h"

/* A whole record is never much smaller than this, so for a patch up to this size none is tried. */
enum { SMALL_PATCH = 48 };

static ashlar_status put_change_header(ashlari_change_list *list, const ashlar_box *chunks,
                                       ashlari_view base, uint32_t content) {
    ASHLARI_ASSERT(content <= ASHLARI_CHANGE_CONTENT && !ashlari_box_is_empty(chunks));
    ASHLARI_ASSERT(content != ASHLARI_CHANGE_PATCH || base != ASHLARI_UNKNOWN_TILE);
    if (++list->count > ASHLAR_MAX_EDIT_CHUNKS) return ASHLAR_ERROR_LIMIT;
    ashlari_writer *out = list->out;
    const bool is_box = !ashlari_box_is_single(chunks);
    const bool has_base = base != ASHLARI_UNKNOWN_TILE;
    ashlari_put_byte(out, content | (has_base ? ASHLARI_CHANGE_HAS_BASE : 0) |
                              (is_box ? ASHLARI_CHANGE_IS_BOX : 0));
    for (int axis = 0; axis < 3; axis++) {
        ashlari_put_signed(out, chunks->min[axis] - list->previous[axis]);
        if (is_box) ashlari_put_varint(out, (uint64_t)(chunks->max[axis] - chunks->min[axis]));
        list->previous[axis] = chunks->min[axis];
    }
    if (has_base) {
        const uint64_t hash = ashlari_view_hash(base, list->encoder->omit);
        ashlari_put_bytes(out, &hash, sizeof hash);
    }
    return out->status;
}

static ashlar_status encode_whole(ashlari_delta_encoder *encoder, ashlari_view view) {
    if (!encoder->codec) {
        const ashlar_codec_options options = {sizeof options,
                                              encoder->compressor.compression_level};
        ASHLARI_TRY(ashlari_codec_create(encoder->heap, &options, &encoder->codec));
    }
    return ashlari_codec_put_chunk(encoder->codec, ashlari_view_chunk(view), encoder->omit);
}

/* Writes a chunk that is not a tile as a patch or as a whole record, whichever is smaller. */
static ashlar_status put_leaf(ashlari_change_list *list, const ashlar_box *chunk,
                              ashlari_view before, ashlari_view after) {
    ASHLARI_ASSERT(ashlari_box_is_single(chunk) && !ashlari_is_tile(after));
    ashlari_delta_encoder *encoder = list->encoder;
    ashlari_writer *patch = &encoder->scratch;
    ASHLARI_TRY(patch->status);
    ashlari_writer_reset(patch);
    if (before != ASHLARI_UNKNOWN_TILE) ashlari_put_patch(patch, before, after, encoder->omit);
    ASHLARI_TRY(patch->status);

    const size_t patch_size = before != ASHLARI_UNKNOWN_TILE ? patch->bytes.count : SIZE_MAX;
    const ashlari_blob *game_bytes = ashlari_kept_extra(after, ASHLARI_GAME_BYTES, encoder->omit);
    const ashlari_writer *best = patch;
    if (patch_size > SMALL_PATCH + (game_bytes ? game_bytes->size : 0)) {
        ASHLARI_TRY(encode_whole(encoder, after));
        if (encoder->codec->record.bytes.count < patch_size) best = &encoder->codec->record;
    }
    ASHLARI_TRY(put_change_header(list, chunk, before,
                                  best == patch ? ASHLARI_CHANGE_PATCH : ASHLARI_CHANGE_RECORD));
    ashlari_put_varint(list->out, best->bytes.count);
    ashlari_put_bytes(list->out, best->bytes.items, best->bytes.count);
    return list->out->status;
}

ashlar_status ashlari_put_change(ashlari_change_list *list, const ashlar_box *chunks,
                                 ashlari_view before, ashlari_view after, bool has_entry) {
    after = ashlari_delta_reduce(after, list->encoder->omit);
    if (!ashlari_is_tile(after)) return put_leaf(list, chunks, before, after);
    ASHLARI_TRY(put_change_header(list, chunks, before,
                                  has_entry ? ASHLARI_CHANGE_TILE : ASHLARI_CHANGE_NO_ENTRY));
    ashlari_put_varint(list->out, ashlari_tile_value(after));
    return list->out->status;
}

/* The search for all changes between two snapshots. */
typedef struct change_search {
    const ashlari_delta_sides *sides;
    ashlari_change_list list;
    ashlar_omit_flags omit;
    ashlar_box common; /* The intersection of the two windows. */
    /* For the region being visited: its slot on each side, and its old background. */
    ashlari_slot slots[2];
    ashlari_slot background_before;
    ashlari_slot uniform; /* The old slot of the region that if_uniform_before() looks at. */
} change_search;

static ashlar_status put_change(change_search *search, const ashlar_box *chunks,
                                ashlari_view before, ashlari_view after, bool has_entry) {
    const bool has_window = search->sides->has_window;
    /* Without a window, equal tiles may yet differ in whether they have an entry. */
    if ((has_window || !ashlari_is_tile(after)) &&
        ashlari_delta_views_equal(before, after, search->omit))
        return ASHLAR_OK;
    return ashlari_put_change(&search->list, chunks, before, after,
                              has_window ? after != ASHLARI_UNKNOWN_TILE : has_entry);
}

static const ashlari_grid *grid_of(const change_search *search, int side) {
    return &search->sides->roots[side]->source;
}

static ashlar_status with_both_backgrounds(void *user, const ashlar_box *chunks,
                                           ashlari_slot background) {
    change_search *search = user;
    const ashlari_slot *slots = search->slots;
    if (slots[0] == slots[1] && background == search->background_before) return ASHLAR_OK;
    const ashlari_view before = slots[0] != ASHLARI_ABSENT ? slots[0] : search->background_before;
    const ashlari_view after = slots[1] != ASHLARI_ABSENT ? slots[1] : background;
    /* Outside the backgrounds, the receiver has no use for an entry that is unknown. */
    const bool unknown_by_default = after == ASHLARI_UNKNOWN_TILE && background == after;
    if (unknown_by_default && before == after) return ASHLAR_OK;
    return put_change(search, chunks, before, after,
                      slots[1] != ASHLARI_ABSENT && !unknown_by_default);
}

static ashlar_status with_background_before(void *user, const ashlar_box *chunks,
                                            ashlari_slot background) {
    change_search *search = user;
    search->background_before = background;
    return ashlari_backgrounds_visit(&grid_of(search, 1)->backgrounds, chunks,
                                     with_both_backgrounds, search);
}

/* Splits a region of the diff by the old backgrounds and then by the new ones, so that each part
 * has one value on each side. */
static ashlar_status on_slots(void *user, const ashlar_box *chunks, ashlari_slot before,
                              ashlari_slot after) {
    change_search *search = user;
    const ashlar_box part = ashlari_box_intersection(chunks, &search->common);
    if (ashlari_box_is_empty(&part)) return ASHLAR_OK;
    search->slots[0] = ashlari_delta_reduce(before, search->omit);
    search->slots[1] = ashlari_delta_reduce(after, search->omit);
    return ashlari_backgrounds_visit(&grid_of(search, 0)->backgrounds, &part,
                                     with_background_before, search);
}

/* These two find the uniform regions that the diff skips because their slots are equal. A change
 * of backgrounds may still affect them. */
static ashlar_status if_same_after(void *user, const ashlar_box *chunks, ashlari_slot after) {
    change_search *search = user;
    return after == search->uniform ? on_slots(search, chunks, after, after) : ASHLAR_OK;
}

static ashlar_status if_uniform_before(void *user, const ashlar_box *chunks, ashlari_slot before) {
    change_search *search = user;
    if (ashlari_is_branch(ashlari_delta_reduce(before, search->omit))) return ASHLAR_OK;
    search->uniform = before;
    return ashlari_grid_visit_slots(grid_of(search, 1), chunks, if_same_after, search);
}

static ashlar_status on_leaving(void *search, const ashlar_box *chunks, ashlari_view view) {
    return put_change(search, chunks, view, ASHLARI_UNKNOWN_TILE, false);
}

static ashlar_status on_entering(void *search, const ashlar_box *chunks, ashlari_view view) {
    return put_change(search, chunks, ASHLARI_UNKNOWN_TILE, view, true);
}

static ashlar_status list_changes(change_search *search) {
    const ashlari_grid *before = grid_of(search, 0);
    const ashlari_grid *after = grid_of(search, 1);
    ASHLARI_TRY(ashlari_delta_visit_window_difference(search->sides, 0, NULL, on_leaving, search));
    ASHLARI_TRY(ashlari_delta_visit_window_difference(search->sides, 1, NULL, on_entering, search));
    if (ashlari_box_is_empty(&search->common)) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_grid_diff_slots(before, after, on_slots, search));
    if (ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds)) return ASHLAR_OK;
    return ashlari_grid_visit_slots(before, &search->common, if_uniform_before, search);
}

ashlar_status ashlari_delta_put_chunks(ashlari_delta_encoder *encoder,
                                       const ashlari_delta_sides *sides) {
    change_search search = {
        .sides = sides,
        .list = {.encoder = encoder, .out = &encoder->sections[ASHLARI_DELTA_CHUNKS]},
        .omit = encoder->omit,
        .common = ashlari_box_intersection(&sides->windows[0], &sides->windows[1])};
    return list_changes(&search);
}
