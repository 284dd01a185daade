#include "io/codec/sky.h"

#include "base/error.h"
#include "grid/sky/diff.h"

/* Which columns of a cover are open. */
enum { NONE_OPEN, ALL_OPEN, LISTED_OPEN };

/* The most bytes for the sky's height and an entry's stacks and count, and for a cover without its
 * mask. */
enum { MAX_HEAD_BYTES = 5 + 4 * 5 + 4, MAX_COVER_BYTES = 2 * 4 + 1 };

void ashlari_sky_writer_init(ashlari_sky_writer *writer, ashlari_writer *out,
                             const ashlar_snapshot *before, const ashlar_snapshot *after,
                             const ashlar_box windows[2]) {
    const ashlari_array empty = ashlari_array_make(out->bytes.heap, sizeof(ashlari_cover));
    *writer =
        (ashlari_sky_writer){.out = out,
                             .roots = {before, after},
                             .windows = {before ? windows[0] : ashlari_box_none(), windows[1]},
                             .max_covers = SIZE_MAX,
                             .lists = {empty, empty},
                             .covers_left = ASHLAR_MAX_EDIT_CHUNKS,
                             .covers = empty};
}

void ashlari_sky_writer_cap(ashlari_sky_writer *writer, size_t bytes) {
    writer->is_capped = true;
    writer->max_covers = (bytes - MAX_HEAD_BYTES) / (MAX_COVER_BYTES + sizeof(ashlari_columns));
}

void ashlari_sky_writer_clear(ashlari_sky_writer *writer) {
    for (int side = 0; side < 2; side++) ashlari_array_clear(&writer->lists[side]);
    ashlari_array_clear(&writer->covers);
}

static ashlari_covers covers_in(const ashlari_array *list) {
    return (ashlari_covers){list->items, list->count};
}

static bool are_equal(ashlari_covers a, ashlari_covers b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++) {
        if (!ashlari_cover_equals(&a.items[i], &b.items[i])) return false;
    }
    return a.count == b.count;
}

/* What a receiver needs. */

/* One cover for all that is above the window, or none. It is empty if `low` is above `high`. */
static ashlari_cover cover_from_the_sky(const ashlari_sky_writer *writer, int side,
                                        const ashlari_sky_profile *profile) {
    const int32_t top = ashlari_sky_top(writer->roots[side]);
    const int32_t roof =
        ashlari_min(writer->windows[side].max[ashlari_up_axis(writer->roots[1])], top);
    ashlari_cover cover = {
        .low = roof + 1, .high = top, .open = ashlari_sky_profile_at(profile, roof)};
    if (writer->is_capped) {
        /* The chunk above the first step is the first that may shade anything. */
        const int32_t step = profile->count > 0 ? profile->steps[0].high : ASHLARI_NO_HEIGHT;
        cover.low = ashlari_min(cover.low, ashlari_max(step + 2, profile->gap + 1));
    }
    if (cover.low > top) return cover;
    if (ashlari_columns_are_none(&cover.open)) {
        cover.low = top; /* So it stays as it is when the window moves. */
    } else if (profile->gap > roof) {
        /* The receiver must find a gap too, and below that the same columns shaded. */
        cover.high = cover.low < top && !ashlari_columns_are_all(&cover.open) ? cover.low : roof;
    }
    return cover;
}

/* The receiver has none of the chunks of covers that touch, so those become one. */
static ashlar_status add_own_cover(ashlari_array *list, const ashlari_cover *cover,
                                   bool may_merge) {
    ashlari_cover *last = may_merge ? (ashlari_cover *)list->items + list->count - 1 : NULL;
    if (!last || last->low != cover->high + 1) return ashlari_array_push(list, cover);
    last->low = cover->low;
    for (int row = 0; row < 16; row++) last->open.rows[row] &= cover->open.rows[row];
    return ASHLAR_OK;
}

static ashlar_status list_needed(ashlari_sky_writer *writer, int side, const int32_t stack[3],
                                 const ashlari_sky_profile *profile) {
    const ashlar_snapshot *root = writer->roots[side];
    ashlari_array *list = &writer->lists[side];
    list->count = 0;
    const ashlari_cover first = cover_from_the_sky(writer, side, profile);
    if (first.low <= first.high) ASHLARI_TRY(ashlari_array_push(list, &first));
    const size_t from_the_sky = list->count;
    const int up = ashlari_up_axis(root);
    const int32_t high = ashlari_min(writer->windows[side].max[up], first.low - 1);
    const int32_t low =
        ashlari_max(writer->windows[side].min[up], ashlari_sky_profile_floor(profile));
    const ashlari_covers own = ashlari_covers_of(root, stack);
    for (size_t i = 0; i < own.count; i++) {
        const ashlari_cover *held = &own.items[i];
        const ashlari_cover cover = {
            .low = ashlari_max(held->low, low),
            .high = ashlari_min(held->high, high),
            /* What depends on the chunks around it is worked out for the receiver. */
            .open = held->cells ? ashlari_sky_profile_at(profile, held->low - 1) : held->open};
        if (cover.low <= cover.high)
            ASHLARI_TRY(
                add_own_cover(list, &cover, list->count > from_the_sky && !root->sky.is_replica));
    }
    /* Without the lowest, the sky is at worst unknown there. */
    if (list->count > writer->max_covers) list->count = writer->max_covers;
    return ASHLAR_OK;
}

typedef struct search {
    ashlari_sky_writer *writer;
    ashlar_box stacks; /* Those to look at. */
    ashlari_covers_visitor *visitor;
    void *user;
} search;

static ashlar_status visit_if_needed(void *user, const ashlar_box *stacks,
                                     const ashlari_sky_profile profiles[2]) {
    const search *job = user;
    ASHLARI_TRY(list_needed(job->writer, 1, stacks->min, &profiles[1]));
    const ashlari_covers needed = covers_in(&job->writer->lists[1]);
    return needed.count > 0 ? job->visitor(job->user, stacks, needed) : ASHLAR_OK;
}

/* False for a whole world that has all of its chunks, which so costs nothing. */
static bool may_need_any(const ashlari_sky_writer *writer, int side) {
    const ashlar_snapshot *root = writer->roots[side];
    return root && (writer->is_capped || root->sky.covers.top ||
                    writer->windows[side].max[ashlari_up_axis(root)] < ashlari_sky_top(root));
}

ashlar_status ashlari_sky_visit_needed(ashlari_sky_writer *writer, const ashlar_box *stacks,
                                       ashlari_covers_visitor *visitor, void *user) {
    if (!may_need_any(writer, 1)) return ASHLAR_OK;
    return ashlari_sky_visit_stacks(writer->roots[1], writer->roots[1], stacks, visit_if_needed,
                                    &(search){writer, *stacks, visitor, user});
}

static ashlar_status visit_if_changed(void *user, const ashlar_box *stacks,
                                      const ashlari_sky_profile profiles[2]) {
    const search *job = user;
    const ashlar_box part = ashlari_box_intersection(stacks, &job->stacks);
    if (ashlari_box_is_empty(&part)) return ASHLAR_OK;
    for (int side = 0; side < 2; side++)
        ASHLARI_TRY(list_needed(job->writer, side, part.min, &profiles[side]));
    const ashlari_covers needed = covers_in(&job->writer->lists[1]);
    return are_equal(covers_in(&job->writer->lists[0]), needed)
               ? ASHLAR_OK
               : job->visitor(job->user, &part, needed);
}

/* A stack whose profile has changed too is visited for that. */
static ashlar_status visit_if_same_profile(void *job, const ashlar_box *stack,
                                           const ashlari_sky_profile profiles[2]) {
    return ashlari_sky_profiles_equal(&profiles[0], &profiles[1])
               ? visit_if_changed(job, stack, profiles)
               : ASHLAR_OK;
}

static ashlar_status on_changed_covers(void *user, const ashlar_box *stack, ashlari_slot before,
                                       ashlari_slot after) {
    (void)before;
    (void)after;
    const search *job = user;
    if (!ashlari_boxes_overlap(stack, &job->stacks)) return ASHLAR_OK;
    return ashlari_sky_visit_stacks(job->writer->roots[0], job->writer->roots[1], stack,
                                    visit_if_same_profile, user);
}

static ashlar_box stacks_of_window(const ashlari_sky_writer *writer, int side) {
    return ashlari_stacks_of(writer->roots[1], &writer->windows[side]);
}

ashlar_status ashlari_sky_visit_changed(ashlari_sky_writer *writer, ashlari_covers_visitor *visitor,
                                        void *user) {
    const ashlar_snapshot *const *roots = writer->roots;
    const ashlar_box *windows = writer->windows;
    const ashlar_box stacks[2] = {stacks_of_window(writer, 0), stacks_of_window(writer, 1)};
    search job = {writer, ashlari_box_intersection(&stacks[0], &stacks[1]), visitor, user};
    if (ashlari_box_is_empty(&job.stacks) || !(may_need_any(writer, 0) || may_need_any(writer, 1)))
        return ASHLAR_OK;
    const int up = ashlari_up_axis(roots[1]);
    if (windows[0].min[up] != windows[1].min[up] || windows[0].max[up] != windows[1].max[up])
        return ashlari_sky_visit_stacks(roots[0], roots[1], &job.stacks, visit_if_changed, &job);
    ASHLARI_TRY(ashlari_sky_diff(roots[0], roots[1], visit_if_changed, &job));
    return ashlari_tree_diff(&roots[0]->sky.covers, &roots[1]->sky.covers, on_changed_covers, &job);
}

uint32_t ashlari_sky_window_difference(const ashlari_sky_writer *writer, int side,
                                       ashlar_box out_stacks[6]) {
    const ashlar_box own = stacks_of_window(writer, side);
    const ashlar_box other = stacks_of_window(writer, !side);
    return ashlari_box_is_empty(&own) ? 0 : ashlari_box_subtract(&own, &other, out_stacks);
}

/* Writing. */

static uint32_t form_of(const ashlari_columns *open) {
    if (ashlari_columns_are_none(open)) return NONE_OPEN;
    return ashlari_columns_are_all(open) ? ALL_OPEN : LISTED_OPEN;
}

size_t ashlari_sky_entry_size(ashlari_covers covers) {
    size_t size = MAX_HEAD_BYTES + covers.count * MAX_COVER_BYTES;
    for (size_t i = 0; i < covers.count; i++)
        size += form_of(&covers.items[i].open) == LISTED_OPEN ? sizeof(ashlari_columns) : 0;
    return size;
}

static void put_last_entry(const ashlari_sky_writer *writer) {
    ashlari_writer *out = writer->out;
    const ashlar_box *stacks = &writer->stacks;
    for (int axis = 0; axis < 3; axis++) {
        if (axis == ashlari_up_axis(writer->roots[1])) continue;
        ashlari_put_signed(out, stacks->min[axis] - writer->origin[axis]);
        ashlari_put_varint(out, (uint64_t)(stacks->max[axis] - stacks->min[axis]));
    }
    const ashlari_covers covers = covers_in(&writer->covers);
    ashlari_put_varint(out, covers.count);
    int32_t next = ashlari_sky_top(writer->roots[1]);
    for (const ashlari_cover *cover = covers.items; cover < covers.items + covers.count; cover++) {
        ashlari_put_varint(out, (uint64_t)(next - cover->high));
        ashlari_put_varint(out, (uint64_t)(cover->high - cover->low));
        ashlari_put_byte(out, form_of(&cover->open));
        if (form_of(&cover->open) == LISTED_OPEN)
            ashlari_put_bytes(out, &cover->open, sizeof cover->open);
        next = cover->low - 1;
    }
}

static bool continues_last_entry(const ashlari_sky_writer *writer, const ashlar_box *stacks,
                                 ashlari_covers covers) {
    ashlar_box next = writer->stacks;
    next.min[0] = next.max[0] + 1;
    next.max[0] = stacks->max[0];
    return writer->start > 0 && memcmp(&next, stacks, sizeof next) == 0 &&
           are_equal(covers_in(&writer->covers), covers);
}

void ashlari_sky_put_height(const ashlari_sky_writer *writer) {
    if (writer->out->bytes.count == 0)
        ashlari_put_signed(writer->out, ashlari_sky_top(writer->roots[1]) + 1);
}

ashlar_status ashlari_sky_put(void *user, const ashlar_box *stacks, ashlari_covers covers) {
    ashlari_sky_writer *writer = user;
    ashlari_writer *out = writer->out;
    writer->covers_left -= ashlari_box_volume(stacks) * (double)covers.count;
    if (writer->covers_left < 0) return ASHLAR_ERROR_LIMIT;
    if (continues_last_entry(writer, stacks, covers)) {
        writer->stacks.max[0] = stacks->max[0];
        out->bytes.count = writer->start;
    } else {
        ashlari_sky_put_height(writer);
        memcpy(writer->origin, writer->stacks.min, sizeof writer->origin);
        writer->stacks = *stacks;
        writer->start = out->bytes.count;
        writer->covers.count = 0;
        for (size_t i = 0; i < covers.count; i++)
            ASHLARI_TRY(ashlari_array_push(&writer->covers, &covers.items[i]));
    }
    put_last_entry(writer);
    return out->status;
}

ashlar_status ashlari_sky_put_leaving(ashlari_sky_writer *writer) {
    ashlar_box parts[6];
    const uint32_t count =
        may_need_any(writer, 0) ? ashlari_sky_window_difference(writer, 0, parts) : 0;
    for (uint32_t i = 0; i < count; i++)
        ASHLARI_TRY(ashlari_sky_put(writer, &parts[i], (ashlari_covers){NULL, 0}));
    return ASHLAR_OK;
}

/* Reading. */

/* On entry `stacks` holds those of the previous entry. */
static void take_stacks(ashlari_reader *in, const ashlar_snapshot *root, ashlar_box *stacks) {
    for (int axis = 0; axis < 3; axis++) {
        if (axis == ashlari_up_axis(root)) continue;
        const int32_t first = ashlari_take_coordinate(in, stacks->min[axis], ASHLAR_CHUNK_LIMIT);
        stacks->min[axis] = first;
        stacks->max[axis] =
            first + (int32_t)ashlari_take_varint(in, (uint64_t)(ASHLAR_CHUNK_LIMIT - 1 - first));
    }
}

/* Reads how far a height is below `from`. It cannot be below the world. */
static int32_t take_height_below(ashlari_reader *in, int32_t from) {
    const int32_t room = from + ASHLAR_CHUNK_LIMIT;
    return from - (int32_t)ashlari_take_varint(in, (uint64_t)room);
}

static ashlar_status take_covers(ashlari_reader *in, const ashlar_snapshot *root,
                                 ashlari_array *list) {
    list->count = 0;
    int32_t next = ashlari_sky_top(root);
    for (uint64_t left = ashlari_take_varint(in, in->left); left > 0 && !in->failed; left--) {
        if (next < -ASHLAR_CHUNK_LIMIT) return ASHLAR_ERROR_CORRUPT;
        ashlari_cover cover = {0};
        cover.high = take_height_below(in, next);
        cover.low = take_height_below(in, cover.high);
        const uint64_t form = ashlari_take_varint(in, LISTED_OPEN);
        if (form == ALL_OPEN) cover.open = ashlari_all_columns();
        if (form == LISTED_OPEN) ashlari_take_bytes(in, &cover.open, sizeof cover.open);
        ASHLARI_TRY(ashlari_array_push(list, &cover));
        next = cover.low - 1;
    }
    return in->failed ? ASHLAR_ERROR_CORRUPT : ASHLAR_OK;
}

static ashlar_status take_entries(ashlari_reader *in, ashlar_snapshot *root, ashlari_array *list) {
    ashlar_box stacks = {{0}, {0}};
    /* A work limit: a few bytes could give many covers to each of many stacks. */
    for (double covers_left = ASHLAR_MAX_EDIT_CHUNKS; in->left > 0;) {
        take_stacks(in, root, &stacks);
        ASHLARI_TRY(take_covers(in, root, list));
        covers_left -= ashlari_box_volume(&stacks) * (double)list->count;
        if (covers_left < 0) return ASHLAR_ERROR_LIMIT;
        ASHLARI_TRY(ashlari_covers_set(root, &stacks, covers_in(list)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_take_sky(ashlari_reader *in, ashlar_snapshot *root, int32_t *out_height) {
    *out_height = ASHLAR_CHUNK_SIZE * ashlari_take_coordinate(in, 0, ASHLAR_CHUNK_LIMIT + 1);
    if (in->failed) return ASHLAR_ERROR_CORRUPT;
    if (*out_height != root->settings.sky_height) return ASHLAR_ERROR_WRONG_BASE;
    if (in->left == 0) return ASHLAR_OK;
    if (!root->sky.is_replica) ashlari_tree_clear(&root->sky.covers);
    root->sky.is_replica = true;
    ashlari_array list = ashlari_array_make(root->object.heap, sizeof(ashlari_cover));
    const ashlar_status status = take_entries(in, root, &list);
    ashlari_array_clear(&list);
    return status;
}
