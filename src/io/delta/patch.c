/* Encoding and applying chunk patches. Cells and channels are coded as runs, and game bytes as
 * what lies between their common prefix and suffix. */
#include "io/delta/patch.h"

#include "base/error.h"
#include "grid/overlay/compare.h"
#include "world/edit/draft.h"

/* The first byte has a bit for the cells, and then one for each extra. */
enum { PART_CELLS = 1, ALL_PARTS = (2 << ASHLARI_EXTRA_COUNT) - 1 };

/* Starting a run of a channel costs about this many bytes, so runs with no larger gap are
 * joined. */
enum { MAX_GAP = 2 };

static uint32_t part_of(uint32_t extra) {
    ASHLARI_ASSERT(extra < ASHLARI_EXTRA_COUNT);
    return 2U << extra;
}

/* The first changed cell from `from` on, or the number of cells. */
static uint32_t next_changed(const ashlari_mask *changed, uint32_t from) {
    for (; from < ASHLAR_CHUNK_CELLS; from = (from | 63) + 1) {
        const uint64_t rest = ashlari_load64(&changed->rows[(size_t)from / 64 * 4]) >> from % 64;
        if (rest) return from + ashlari_lowest_bit(rest);
    }
    return ASHLAR_CHUNK_CELLS;
}

static void put_run(ashlari_writer *out, uint32_t previous_end, uint32_t first, uint32_t end) {
    ASHLARI_ASSERT(previous_end <= first && first < end && end <= ASHLAR_CHUNK_CELLS);
    ashlari_put_varint(out, end - first);
    ashlari_put_varint(out, first - previous_end);
}

static void put_cells(ashlari_writer *out, ashlari_view after, const ashlari_mask *changed) {
    uint32_t first = next_changed(changed, 0);
    for (uint32_t done = 0; first < ASHLAR_CHUNK_CELLS; first = next_changed(changed, done)) {
        /* A run extends over unchanged cells of the same material, to reach further changes. */
        const ashlar_material_id material = ashlari_view_material(after, first);
        uint32_t end = first + 1;
        for (uint32_t i = end, stop = next_changed(changed, end);
             stop < ASHLAR_CHUNK_CELLS && ashlari_view_material(after, i) == material; i++) {
            if (i < stop) continue;
            end = i + 1;
            stop = next_changed(changed, end);
        }
        put_run(out, done, first, end);
        ashlari_put_varint(out, material);
        done = end;
    }
    ashlari_put_varint(out, 0);
}

static void put_channel(ashlari_writer *out, const ashlari_blob *after,
                        const ashlari_mask *changed) {
    uint32_t first = next_changed(changed, 0);
    for (uint32_t done = 0; first < ASHLAR_CHUNK_CELLS;) {
        uint32_t end = first + 1;
        uint32_t next = next_changed(changed, end);
        for (; next < ASHLAR_CHUNK_CELLS && next - end <= MAX_GAP;
             next = next_changed(changed, end))
            end = next + 1;
        put_run(out, done, first, end);
        uint8_t *values = ashlari_put_room(out, end - first);
        for (uint32_t i = first; values && i < end; i++)
            values[i - first] = ashlari_channel_get(after, i);
        done = end;
        first = next;
    }
    ashlari_put_varint(out, 0);
}

static size_t size_of(const ashlari_blob *blob) {
    return blob ? (size_t)blob->size : 0;
}

static void put_game_bytes(ashlari_writer *out, const ashlari_blob *before,
                           const ashlari_blob *after) {
    const size_t size = size_of(after);
    const size_t shared = size < size_of(before) ? size : size_of(before);
    size_t prefix = 0;
    size_t suffix = 0;
    while (prefix < shared && before->bytes[prefix] == after->bytes[prefix]) prefix++;
    while (prefix + suffix < shared &&
           before->bytes[before->size - 1 - suffix] == after->bytes[size - 1 - suffix])
        suffix++;
    ashlari_put_varint(out, prefix);
    ashlari_put_varint(out, suffix);
    if (after) ashlari_put_bytes(out, after->bytes + prefix, size - prefix - suffix);
}

void ashlari_put_patch(ashlari_writer *out, ashlari_view before, ashlari_view after,
                       ashlar_omit_flags omit) {
    ASHLARI_ASSERT(before != ASHLARI_UNKNOWN_TILE && after != ASHLARI_UNKNOWN_TILE);
    ashlari_mask changed;
    uint32_t parts =
        before != after && ashlari_views_compare_cells(before, after, &changed) ? PART_CELLS : 0;
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (!ashlari_blobs_equal(ashlari_kept_extra(before, i, omit),
                                 ashlari_kept_extra(after, i, omit)))
            parts |= part_of(i);
    }
    ashlari_put_byte(out, parts);
    if (parts & PART_CELLS) put_cells(out, after, &changed);
    for (ashlar_channel channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (!(parts & part_of(channel))) continue;
        (void)ashlari_views_compare_channel(before, after, channel, &changed);
        put_channel(out, ashlari_view_extra(after, channel), &changed);
    }
    if (parts & part_of(ASHLARI_GAME_BYTES)) {
        put_game_bytes(out, ashlari_view_extra(before, ASHLARI_GAME_BYTES),
                       ashlari_view_extra(after, ASHLARI_GAME_BYTES));
    }
}

/* Moves `*at` from the end of one run to the start of the next. Returns its length, or 0 at the
 * end of the list. */
static size_t take_run(ashlari_reader *in, size_t *at) {
    ASHLARI_ASSERT(*at <= ASHLAR_CHUNK_CELLS);
    const size_t length = (size_t)ashlari_take_varint(in, ASHLAR_CHUNK_CELLS - *at);
    if (length > 0) *at += (size_t)ashlari_take_varint(in, ASHLAR_CHUNK_CELLS - *at - length);
    return length;
}

static ashlar_status take_cells(ashlari_reader *in, ashlar_edit *edit, const int32_t chunk[3]) {
    for (size_t at = 0, length; (length = take_run(in, &at)) > 0; at += length) {
        const uint64_t material = ashlari_take_varint(in, ASHLAR_LAST_MATERIAL);
        ASHLARI_TRY(ashlari_draft_fill_run(edit, chunk, (uint32_t)at, (uint32_t)length,
                                           (ashlar_material_id)material));
    }
    return ASHLAR_OK;
}

static void take_channel(ashlari_reader *in, uint8_t *values) {
    for (size_t at = 0, length; (length = take_run(in, &at)) > 0; at += length)
        ashlari_take_bytes(in, values + at, length);
}

static ashlar_status take_game_bytes(ashlari_reader *in, ashlari_heap *heap,
                                     const ashlari_blob *base, ashlari_blob **out_blob) {
    const size_t prefix = (size_t)ashlari_take_varint(in, size_of(base));
    const size_t suffix = (size_t)ashlari_take_varint(in, size_of(base) - prefix);
    const size_t middle = in->left;
    if (prefix + middle + suffix > ASHLAR_MAX_GAME_BYTES) return ASHLAR_ERROR_CORRUPT;
    ashlari_blob *blob = NULL;
    if (prefix + middle + suffix > 0) {
        blob = ashlari_blob_create(heap, NULL, prefix + middle + suffix);
        if (!blob) return ASHLAR_ERROR_MEMORY;
        ashlari_take_bytes(in, blob->bytes + prefix, middle);
    }
    if (blob && base) {
        memcpy(blob->bytes, base->bytes, prefix);
        memcpy(blob->bytes + prefix + middle, base->bytes + base->size - suffix, suffix);
    }
    *out_blob = blob;
    return ASHLAR_OK;
}

ashlar_status ashlari_apply_patch(ashlari_reader *in, ashlar_edit *edit, const int32_t chunk[3],
                                  ashlari_view base, ashlar_omit_flags omit) {
    const uint64_t parts = ashlari_take_varint(in, ALL_PARTS);
    if (parts >> 1 & omit) return ASHLAR_ERROR_CORRUPT;
    if (parts & PART_CELLS) ASHLARI_TRY(take_cells(in, edit, chunk));
    for (ashlar_channel channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (!(parts & part_of(channel))) continue;
        uint8_t *values;
        ASHLARI_TRY(ashlari_draft_open_channel(edit, chunk, channel, &values));
        take_channel(in, values);
    }
    if (parts & part_of(ASHLARI_GAME_BYTES)) {
        ashlari_blob *bytes;
        ASHLARI_TRY(take_game_bytes(in, ashlari_edit_heap(edit),
                                    ashlari_view_extra(base, ASHLARI_GAME_BYTES), &bytes));
        ASHLARI_TRY(ashlari_draft_set_game_bytes(edit, chunk, bytes));
    }
    return ashlari_reader_is_done(in) ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}
