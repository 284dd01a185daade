/* Where the body is, what it asks of the world, and what it has met. */
#include "collide/mover/mover.h"

#include <math.h>
#include <string.h>

void ashlari_mover_position(const ashlari_mover *mover, double out_position[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] = mover->origin[axis] + mover->state.offset[axis];
}

double ashlari_mover_distance_from(const ashlari_mover *mover, const double offset[3]) {
    double way[3];
    for (int axis = 0; axis < 3; axis++) way[axis] = mover->state.offset[axis] - offset[axis];
    return sqrt(ashlari_mover_dot(way, way));
}

double ashlari_mover_progress_since(const ashlari_mover *mover, const ashlari_mover_state *earlier,
                                    const double direction[3]) {
    double way[3];
    for (int axis = 0; axis < 3; axis++)
        way[axis] = mover->state.offset[axis] - earlier->offset[axis];
    return ashlari_mover_dot(way, direction);
}

void ashlari_mover_shift(ashlari_mover *mover, const double motion[3], double share) {
    if (share == 0) return;
    ashlari_mover_state *state = &mover->state;
    for (int axis = 0; axis < 3; axis++) state->offset[axis] += share * motion[axis];
    if (mover->trail && state->trail_count < mover->trail->capacity)
        ashlari_mover_position(mover, mover->trail->points[state->trail_count]);
    state->trail_count++;
}

static void sweep(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit) {
    double position[3];
    ashlari_mover_position(mover, position);
    if (ashlar_snapshot_sweep(mover->snapshot, mover->shape, position, motion, &mover->sweep,
                              out_hit) != ASHLAR_OK) {
        mover->refused = true;
        *out_hit = (ashlar_sweep_hit){0};
    }
    if (out_hit->flags & ASHLAR_HIT_PROVISIONAL) mover->provisional = true;
}

bool ashlari_mover_cast(ashlari_mover *mover, const double motion[3], ashlar_sweep_hit *out_hit) {
    sweep(mover, motion, out_hit);
    /* Rounding can take a touch just past its limit. */
    if (out_hit->outcome == ASHLAR_OUTCOME_OVERLAP || out_hit->touch.distance < 0) {
        ashlari_mover_settle(mover);
        sweep(mover, motion, out_hit);
    }
    if (out_hit->outcome != ASHLAR_OUTCOME_MISS) return true;
    out_hit->t = 1;
    return false;
}

bool ashlari_mover_lift(ashlari_mover *mover, double height, ashlar_sweep_hit *out_hit) {
    double motion[3] = {0};
    motion[mover->up] = height;
    const bool blocked = ashlari_mover_cast(mover, motion, out_hit);
    ashlari_mover_shift(mover, motion, out_hit->t);
    return blocked;
}

bool ashlari_mover_is_ground(const ashlari_mover *mover, const ashlar_touch *touch) {
    return touch->material != ASHLAR_UNKNOWN &&
           touch->normal[mover->up] >= mover->options.slope_cosine;
}

void ashlari_mover_note_contact(ashlari_mover *mover, const ashlar_touch *touch) {
    ashlari_mover_state *state = &mover->state;
    if (touch->material == ASHLAR_UNKNOWN) {
        state->flags |= ASHLAR_MOVED_INTO_UNKNOWN;
    } else {
        const bool overhead = touch->normal[mover->up] <= -sqrt(0.5);
        state->flags |= overhead ? ASHLAR_MOVED_INTO_CEILING : ASHLAR_MOVED_INTO_WALL;
        state->met_solid = true;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        if (!ashlari_normals_match(state->contacts[i].normal, touch->normal))
            state->contacts[kept++] = state->contacts[i];
    }
    if (kept == ASHLAR_MAX_MOVE_CONTACTS)
        memmove(state->contacts, state->contacts + 1, --kept * sizeof(ashlar_touch));
    state->contacts[kept] = *touch;
    state->contact_count = kept + 1;
}

void ashlari_mover_measure_liquid(ashlari_mover *mover, ashlar_move_result *result) {
    const ashlar_ray_options options = {.struct_size = sizeof options,
                                        .ends = ASHLAR_ENDS_OPEN_OPEN,
                                        .layers = ASHLAR_LAYER_LIQUID,
                                        .ignored = mover->options.ignored,
                                        .ignored_count = mover->options.ignored_count,
                                        .flags = ASHLAR_RAY_PASS_UNKNOWN};
    ashlar_ray head_to_feet = {.end = 2 * mover->half_height};
    ashlari_mover_position(mover, head_to_feet.origin);
    head_to_feet.origin[mover->up] += mover->half_height;
    head_to_feet.direction[mover->up] = -1;
    ashlar_ray_hit hit;
    if (ashlar_snapshot_cast_ray(mover->snapshot, &head_to_feet, &options, &hit) != ASHLAR_OK)
        mover->refused = true;
    const double depth = head_to_feet.end - hit.t;
    if (hit.outcome != ASHLAR_OUTCOME_HIT || depth < mover->tolerance) return;
    result->liquid_depth = depth;
    result->liquid = hit.material;
}
