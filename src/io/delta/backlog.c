#include "io/delta/backlog.h"

#include "base/error.h"

static ashlar_status mark_missing(ashlari_message *message, const ashlar_box *chunks,
                                  ashlari_slot base) {
    return ashlari_tree_fill(&message->series->missing, message->encoder.heap, chunks, base);
}

static ashlari_writer *withdrawals_of(ashlari_message *message) {
    return &message->encoder.sections[ASHLARI_DELTA_WITHDRAWALS];
}

/* The window. */

static ashlar_status mark_if_listed(void *message, const ashlar_box *chunk, ashlari_slot list) {
    return list == ASHLARI_ABSENT ? ASHLAR_OK : mark_missing(message, chunk, ASHLARI_UNKNOWN_TILE);
}

static ashlar_status discard_leaving(ashlari_message *message) {
    const ashlari_series *previous = message->previous;
    ashlari_series *series = message->series;
    ashlar_box parts[6];
    const uint32_t count = ashlari_box_subtract(&previous->window, &series->window, parts);
    if (count == 0) return ASHLAR_OK;
    for (uint32_t i = 0; i < count; i++) {
        ASHLARI_TRY(mark_missing(message, &parts[i], ASHLARI_ABSENT));
        ASHLARI_TRY(
            ashlari_tree_visit(&previous->overlays.by_chunk, &parts[i], mark_if_listed, message));
    }
    if (series->transfer.content && !ashlari_box_contains(&series->window, series->transfer.chunk))
        ashlari_transfer_clear(&series->transfer);
    ashlari_put_byte(withdrawals_of(message), ASHLARI_DISCARD_AROUND);
    ashlari_put_box(withdrawals_of(message), &previous->window);
    ashlari_put_box(withdrawals_of(message), &series->window);
    return ASHLAR_OK;
}

static ashlar_status move_window(ashlari_message *message) {
    const ashlar_box *window = &message->series->window;
    if (!message->previous->snapshot) return mark_missing(message, window, ASHLARI_UNKNOWN_TILE);
    ASHLARI_TRY(discard_leaving(message));
    ashlar_box parts[6];
    const uint32_t count = ashlari_box_subtract(window, &message->previous->window, parts);
    for (uint32_t i = 0; i < count; i++)
        ASHLARI_TRY(mark_missing(message, &parts[i], ASHLARI_UNKNOWN_TILE));
    return ASHLAR_OK;
}

/* Changes. */

typedef struct marking {
    ashlari_message *message;
    ashlari_tree missing; /* A copy to walk, while the series' own changes. */
    ashlari_view held;    /* The receiver's content in the region at hand. */
} marking;

static ashlar_status note_unless_missing(void *user, const ashlar_box *chunks, ashlari_slot base) {
    const marking *job = user;
    ashlari_message *message = job->message;
    if (base != ASHLARI_ABSENT) return ASHLAR_OK;
    /* What the receiver does not know cannot be stale, so it can wait. */
    if (job->held == ASHLARI_UNKNOWN_TILE) return mark_missing(message, chunks, job->held);
    message->changed_count++;
    return ashlari_tree_fill(&message->changed, message->encoder.heap, chunks, job->held);
}

static ashlar_status note_change(void *user, const ashlar_box *chunks, ashlari_view before) {
    marking *job = user;
    job->held = before;
    return ashlari_tree_visit(&job->missing, chunks, note_unless_missing, job);
}

static ashlar_status on_changed_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                       ashlari_view after) {
    const ashlari_series *series = ((const marking *)user)->message->series;
    const ashlar_box part = ashlari_box_intersection(chunks, &series->window);
    if (ashlari_box_is_empty(&part) || ashlari_delta_views_equal(before, after, series->omit))
        return ASHLAR_OK;
    return note_change(user, &part, before);
}

static ashlar_status note_chunks_under(marking *job, const ashlari_overlay *overlay) {
    if (!overlay) return ASHLAR_OK;
    const ashlar_box chunks = ashlari_chunks_of(&overlay->cells);
    const ashlar_box part = ashlari_box_intersection(&chunks, &job->message->series->window);
    if (ashlari_box_is_empty(&part)) return ASHLAR_OK;
    return ashlari_grid_visit(&job->message->previous->snapshot->source, &part, note_change, job);
}

/* If the receiver has an even older form of the overlay, the chunks under that are missing. */
static ashlar_status on_changed_overlay(void *job, const ashlar_box *place, ashlari_slot before,
                                        ashlari_slot after) {
    (void)place;
    ASHLARI_TRY(note_chunks_under(job, ashlari_branch_of(before)));
    return note_chunks_under(job, ashlari_branch_of(after));
}

static ashlar_status find_changes(marking *job, const ashlar_snapshot *before,
                                  const ashlar_snapshot *after) {
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->source, &after->source, on_changed_chunks, job));
    ASHLARI_TRY(
        ashlari_grid_diff_backgrounds(&before->source, &after->source, on_changed_chunks, job));
    return ashlari_tree_diff(&before->overlays.by_id, &after->overlays.by_id, on_changed_overlay,
                             job);
}

ashlar_status ashlari_backlog_update(ashlari_message *message) {
    const ashlari_series *previous = message->previous;
    const ashlari_series *series = message->series;
    ASHLARI_TRY(move_window(message));
    if (!previous->snapshot || !ashlari_boxes_overlap(&previous->window, &series->window))
        return ASHLAR_OK;
    marking job = {.message = message, .missing = ashlari_tree_copy(&series->missing)};
    const ashlar_status status = find_changes(&job, previous->snapshot, series->snapshot);
    ashlari_tree_clear(&job.missing);
    return status;
}

/* Withdrawals. */

/* Lists the entries under `node`, until the message has passed its limit. */
static void put_entries(ashlari_message *message, const ashlari_node *node, int32_t depth,
                        const int32_t origin[3], int32_t previous[3]) {
    ashlari_writer *out = withdrawals_of(message);
    if (ashlari_message_size(message) > message->limit) return;
    if (depth == 0) {
        ashlari_put_byte(out, ASHLARI_WITHDRAW_BLOCK);
        ashlari_put_position(out, previous, origin);
        ashlari_put_bytes(out, &node->present, sizeof node->present);
        return;
    }
    for (uint64_t rest = node->present; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = origin[axis] + ashlari_child_offset(index, axis);
        if (ashlari_is_tile(node->children[index])) {
            const ashlar_box chunks = ashlari_block_chunks(at, depth);
            ashlari_put_byte(out, ASHLARI_WITHDRAW_BOX);
            ashlari_put_box(out, &chunks);
        } else {
            const int32_t inner[3] = {at[0] * 4, at[1] * 4, at[2] * 4};
            put_entries(message, ashlari_branch_of(node->children[index]), depth - 1, inner,
                        previous);
        }
    }
}

/* The changed chunks that were not sent. */
typedef struct leftovers {
    ashlari_message *message;
    ashlar_box bounds;
    int32_t reach; /* The least, over those chunks, of the largest gap to the center on any axis. */
} leftovers;

static ashlar_status mark_leftover(void *user, const ashlar_box *chunks, ashlari_slot held) {
    leftovers *left = user;
    if (held == ASHLARI_ABSENT) return ASHLAR_OK;
    const int32_t *center = left->message->walk.center;
    int32_t gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        gap = ashlari_max(gap, chunks->min[axis] - center[axis]);
        gap = ashlari_max(gap, center[axis] - chunks->max[axis]);
    }
    left->reach = ashlari_min(left->reach, gap);
    left->bounds = ashlari_box_union(&left->bounds, chunks);
    return mark_missing(left->message, chunks, held);
}

static ashlar_status mark_leftovers(ashlari_message *message, leftovers *out_left) {
    *out_left = (leftovers){message, ashlari_box_none(), INT32_MAX};
    const ashlar_status status =
        ashlari_tree_visit(&message->changed, &message->series->window, mark_leftover, out_left);
    ashlari_tree_clear(&message->changed);
    return status;
}

static ashlar_status mark_if_known(void *message, const ashlar_box *chunks, ashlari_view view) {
    return view == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK : mark_missing(message, chunks, view);
}

static ashlar_status mark_if_held(void *user, const ashlar_box *chunks, ashlari_slot base) {
    ashlari_message *message = user;
    if (base != ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_grid_visit(&message->series->snapshot->source, chunks, mark_if_known, message);
}

/* Withdraws `chunks` outside `hole`, which may be empty. All that are not missing are current. */
static ashlar_status withdraw_around(ashlari_message *message, const ashlar_box *chunks,
                                     const ashlar_box *hole) {
    const bool has_hole = !ashlari_box_is_empty(hole);
    ashlari_put_byte(withdrawals_of(message),
                     has_hole ? ASHLARI_WITHDRAW_AROUND : ASHLARI_WITHDRAW_BOX);
    ashlari_put_box(withdrawals_of(message), chunks);
    if (has_hole) ashlari_put_box(withdrawals_of(message), hole);
    ashlar_box parts[6];
    const uint32_t count = ashlari_box_subtract(chunks, hole, parts);
    ashlari_tree missing = ashlari_tree_copy(&message->series->missing);
    ashlar_status status = ASHLAR_OK;
    for (uint32_t i = 0; i < count && status == ASHLAR_OK; i++)
        status = ashlari_tree_visit(&missing, &parts[i], mark_if_held, message);
    ashlari_tree_clear(&missing);
    return status;
}

ashlar_status ashlari_withdraw_changed(ashlari_message *message) {
    const ashlari_tree *changed = &message->changed;
    if (!changed->top) return ASHLAR_OK;
    ASHLARI_ASSERT(ashlari_message_size(message) + ASHLARI_MAX_WITHDRAWAL <= message->limit);
    const size_t start = withdrawals_of(message)->bytes.count;
    put_entries(message, changed->top, changed->depth, changed->origin, (int32_t[3]){0});
    leftovers left;
    ASHLARI_TRY(mark_leftovers(message, &left));
    if (ashlari_message_size(message) <= message->limit) return ASHLAR_OK;

    withdrawals_of(message)->bytes.count = start;
    const ashlar_box center = ashlari_box_at(message->walk.center);
    const ashlar_box current = ashlari_box_grow(&center, left.reach - 1);
    const ashlar_box hole = ashlari_box_intersection(&current, &left.bounds);
    return withdraw_around(message, &left.bounds, &hole);
}

ashlar_status ashlari_withdraw_all(ashlari_message *message) {
    leftovers left;
    ASHLARI_TRY(mark_leftovers(message, &left));
    const ashlar_box no_hole = ashlari_box_none();
    return withdraw_around(message, &message->series->window, &no_hole);
}
