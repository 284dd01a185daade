/* Measures the body's way, and records its contacts. */
#include "collide/mover/state.h"

#include <math.h>
#include <string.h>

double ashlari_mover_distance_from(const ashlari_mover *mover, const double offset[3]) {
    double displacement[3];
    for (int axis = 0; axis < 3; axis++)
        displacement[axis] = mover->state.offset[axis] - offset[axis];
    return sqrt(ashlari_mover_dot(displacement, displacement));
}

double ashlari_mover_progress_since(const ashlari_mover *mover, const ashlari_mover_state *earlier,
                                    const double direction[3]) {
    double displacement[3];
    for (int axis = 0; axis < 3; axis++)
        displacement[axis] = mover->state.offset[axis] - earlier->offset[axis];
    return ashlari_mover_dot(displacement, direction);
}

void ashlari_mover_add_contact(ashlari_mover *mover, const ashlar_touch *touch) {
    ASHLARI_ASSERT(mover->state.contact_count <= ASHLAR_MAX_MOVE_CONTACTS);
    ashlari_mover_state *state = &mover->state;
    if (touch->material == ASHLAR_UNKNOWN) {
        state->flags |= ASHLAR_MOVED_INTO_UNKNOWN;
    } else {
        const bool overhead = touch->normal[mover->up] <= -ASHLARI_COS_45;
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
