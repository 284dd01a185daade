/* Reading a caller's profile number, points and lengths. */
#include "nav/agent/agent.h"

#include "base/exact.h"
#include "collide/narrow/tolerances.h"

_Static_assert((int)ASHLARI_SLACK_PARTS <= ASHLARI_UNITS,
               "the mover must allow for the planner's rounding");

bool ashlari_agent_init(ashlari_agent *agent, const ashlar_snapshot *snapshot, uint32_t profile) {
    agent->snapshot = snapshot;
    agent->profile = snapshot ? ashlari_profile_of(snapshot->materials, profile) : NULL;
    if (agent->profile) agent->profile = ashlari_profile_in(agent->profile, snapshot);
    agent->derived = agent->profile ? &snapshot->derived[ASHLARI_NAVIGATION + profile] : NULL;
    return agent->profile != NULL;
}

bool ashlari_agent_read_point(const ashlari_agent *agent, const double point[3],
                              double out_cells[3]) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    for (int axis = 0; point && axis < 3; axis++) {
        if (ashlari_magnitude(point[axis]) >=
            ashlari_magnitude(ASHLAR_CELL_LIMIT * settings->cell_size))
            return false;
        out_cells[ashlari_nav_axis(settings->up, axis)] = point[axis] / settings->cell_size;
    }
    return point != NULL;
}

bool ashlari_agent_read_length(const ashlari_agent *agent, double length, double max_cells,
                               double *out_cells) {
    const double cell_size = agent->snapshot->settings.cell_size;
    if (ashlari_magnitude(length) > ashlari_magnitude(max_cells * cell_size) || length < 0)
        return false;
    *out_cells = length / cell_size;
    return true;
}

ashlar_shape ashlari_agent_body(const ashlari_agent *agent) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX};
    for (int axis = 0; axis < 3; axis++) {
        const double half =
            axis == ASHLARI_UP ? agent->profile->height / 2.0 : agent->profile->half[axis];
        body.half_extents[ashlari_nav_axis(settings->up, axis)] =
            half / ASHLARI_UNITS * settings->cell_size;
    }
    return body;
}
