/* The public iterator over the cells along a ray. */
#include "base/sized.h"
#include "grid/snapshot/root.h"
#include "ray/exact/walk.h"

enum { BEGUN = 0x7261794B };

/* The content of an ashlar_traversal. It is copied in and out with memcpy(), for strict
 * aliasing. */
typedef struct iterator {
    ashlari_line line;
    ashlari_walk walk;
    double last_enter; /* Rounding must not make a later cell look earlier. */
    uint32_t begun;
} iterator;

_Static_assert(sizeof(iterator) <= sizeof(ashlar_traversal), "the iterator must fit its storage");

static bool load(const ashlar_traversal *traversal, iterator *out_state) {
    if (!traversal) return false;
    memcpy(out_state, traversal, sizeof *out_state);
    return out_state->begun == BEGUN;
}

ashlar_status ashlar_traversal_begin(ashlar_traversal *traversal, const ashlar_ray *ray,
                                     const ashlar_traversal_options *options) {
    if (!traversal) return ASHLAR_ERROR_ARGUMENT;
    memset(traversal, 0, sizeof *traversal);
    ashlar_traversal_options chosen;
    if (!ray || !ASHLARI_READ_SIZED(ashlar_traversal_options, &chosen, options))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_policy policy = {chosen.contact, chosen.plane, chosen.ends};
    const double cell_size = chosen.cell_size == 0 ? 1 : chosen.cell_size;
    ashlar_ray in_cells;
    if (!ashlari_policy_is_valid(&policy) || policy.plane == ASHLAR_PLANE_BETWEEN ||
        !ashlari_is_cell_size(cell_size) || !ashlari_ray_to_cells(ray, cell_size, &in_cells)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    iterator state = {.begun = BEGUN};
    ashlari_line_init(&state.line, &in_cells, &policy);
    ashlari_walk_begin(&state.walk, &state.line);
    memcpy(traversal, &state, sizeof state);
    return ASHLAR_OK;
}

static ashlar_visit describe_cell(iterator *state) {
    const ashlari_line *line = &state->line;
    const ashlari_walk *walk = &state->walk;
    const ashlari_time exit = ashlari_walk_exit(walk, line);
    ashlar_visit visit = {.face = ASHLAR_FACE_NONE};
    visit.enter = state->last_enter =
        ashlari_fmax(ashlari_time_value(line, &walk->time), state->last_enter);
    visit.exit = ashlari_fmax(ashlari_time_value(line, &exit), visit.enter);
    ashlari_walk_get_cell(walk, line, walk->lane, visit.cell);
    for (int turn = 0; turn < 3; turn++) {
        const int axis = ashlari_policy_axis(&line->policy, turn);
        if (ashlari_walk_stepped(walk) >> axis & 1) visit.face = ashlari_entry_face(line, axis);
    }
    return visit;
}

ashlar_status ashlar_traversal_next(ashlar_traversal *traversal, ashlar_visit *out_visits,
                                    size_t capacity, size_t *out_count) {
    if (out_count) *out_count = 0;
    iterator state;
    if (!load(traversal, &state) || (!out_visits && capacity > 0) || !out_count)
        return ASHLAR_ERROR_ARGUMENT;
    while (*out_count < capacity && !ashlari_walk_is_over(&state.walk)) {
        out_visits[(*out_count)++] = describe_cell(&state);
        ashlari_walk_advance(&state.walk, &state.line);
    }
    memcpy(traversal, &state, sizeof state);
    return ASHLAR_OK;
}

ashlar_status ashlar_traversal_get_state(const ashlar_traversal *traversal,
                                         ashlar_traversal_state *out_state) {
    iterator state;
    if (!load(traversal, &state) || !ASHLARI_CAN_WRITE_SIZED(ashlar_traversal_state, out_state)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlari_line *line = &state.line;
    ashlar_traversal_state shown = {.finished = ashlari_walk_is_over(&state.walk),
                                    .end = line->end.plane};
    for (int axis = 0; axis < 3; axis++) {
        shown.cell[axis] = state.walk.cell[axis];
        shown.step[axis] = line->step[axis];
        shown.next[axis] = shown.spacing[axis] = INFINITY;
        if (line->step[axis] == 0) continue;
        const double distance = fabs(state.walk.next[axis].plane - line->origin[axis]);
        shown.next[axis] = ashlari_multiply_divide(distance, 1, fabs(line->direction[axis]));
        shown.spacing[axis] = ashlari_multiply_divide(1, 1, fabs(line->direction[axis]));
    }
    ashlari_write_sized(out_state, &shown, sizeof shown);
    return ASHLAR_OK;
}
