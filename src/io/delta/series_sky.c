/* The sky in a series of capped deltas. As with chunks, what the receiver has is always current:
 * the covers of a stack are withdrawn if their change finds no room, and are then missing. */
#include "base/error.h"
#include "io/delta/message.h"

/* The largest entry with no covers. */
enum { MAX_EMPTY_ENTRY = 21 };

_Static_assert(ASHLARI_SECTION_HEADER + 5 + 5 * MAX_EMPTY_ENTRY <= ASHLARI_SKY_RESERVE,
               "the reserve holds the sky's height, four sides of a window, and a withdrawal");

static const ashlari_covers no_covers = {NULL, 0};

static ashlar_status set_missing(const ashlari_message *message, const ashlar_box *stacks,
                                 bool is_missing) {
    return ashlari_tree_fill(&message->series->missing_sky, message->encoder.heap, stacks,
                             is_missing ? ASHLARI_UNKNOWN_TILE : ASHLARI_ABSENT);
}

static bool fits(const ashlari_message *message, ashlari_covers covers) {
    return ashlari_message_size(message) + ASHLARI_SECTION_HEADER +
               ashlari_sky_entry_size(covers) <=
           message->limit;
}

typedef struct changes {
    ashlari_message *message;
    ashlar_box left_over; /* The bounds of the stacks that have found no room. */
} changes;

static ashlar_status send_change(void *user, const ashlar_box *stacks, ashlari_covers covers) {
    changes *job = user;
    ashlari_message *message = job->message;
    if (ashlari_box_is_single(stacks) &&
        ashlari_tree_get(&message->series->missing_sky, stacks->min) != ASHLARI_ABSENT)
        return ASHLAR_OK;
    if (!fits(message, covers)) {
        job->left_over = ashlari_box_union(&job->left_over, stacks);
        return ASHLAR_OK;
    }
    ASHLARI_TRY(ashlari_sky_put(&message->sky, stacks, covers));
    return set_missing(message, stacks, false);
}

ashlar_status ashlari_message_put_sky_changes(ashlari_message *message) {
    if (!message->previous->snapshot) ashlari_sky_put_height(&message->sky);
    ASHLARI_TRY(ashlari_sky_put_leaving(&message->sky));
    for (int side = 0; side < 2; side++) {
        ashlar_box parts[6];
        const uint32_t count = ashlari_sky_window_difference(&message->sky, side, parts);
        for (uint32_t i = 0; i < count; i++)
            ASHLARI_TRY(set_missing(message, &parts[i], side == 1));
    }
    changes job = {message, ashlari_box_none()};
    ASHLARI_TRY(ashlari_sky_visit_changed(&message->sky, send_change, &job));
    if (ashlari_box_is_empty(&job.left_over)) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_sky_put(&message->sky, &job.left_over, no_covers));
    return set_missing(message, &job.left_over, true);
}

/* The first entry may take all the room that is left, and the others half of it. */
static ashlar_status send_if_room(void *user, const ashlar_box *stack, ashlari_covers covers) {
    ashlari_message *message = user;
    if (!fits(message, covers)) return ASHLARI_STOP;
    if (message->limit == message->cap)
        message->limit = (ashlari_message_size(message) + message->cap) / 2;
    return ashlari_sky_put(&message->sky, stack, covers);
}

static ashlar_status send_missing(void *user, const ashlar_box *stack, ashlari_slot slot) {
    (void)slot;
    ashlari_message *message = user;
    ASHLARI_ASSERT(ashlari_box_is_single(stack));
    ASHLARI_TRY(ashlari_sky_visit_needed(&message->sky, stack, send_if_room, message));
    return set_missing(message, stack, false);
}

ashlar_status ashlari_message_put_missing_sky(ashlari_message *message, uint64_t *out_nearest) {
    ashlari_series *series = message->series;
    ashlari_nearest_walk walk = message->walk;
    walk.center[ashlari_up_axis(series->snapshot)] = 0;
    message->limit = message->cap;
    ASHLARI_TRY(ashlari_visit_nearest(&walk, &series->missing_sky, send_missing, message));
    *out_nearest = walk.squared_distance;
    return ashlari_tree_trim(&series->missing_sky, message->encoder.heap);
}
