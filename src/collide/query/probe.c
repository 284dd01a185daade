#include "collide/query/probe.h"

#include "base/sized.h"

bool ashlari_probe_init(ashlari_probe *probe, const ashlar_snapshot *snapshot,
                        const ashlar_sweep_options *options) {
    ashlar_sweep_options chosen = {0};
    if (!snapshot || (options && !ASHLARI_READ_SIZED(ashlar_sweep_options, &chosen, options)))
        return false;
    probe->snapshot = snapshot;
    probe->filter =
        (ashlari_filter){snapshot->materials, chosen.layers ? chosen.layers : ASHLAR_LAYER_BODY,
                         chosen.ignored, chosen.ignored_count};
    probe->visit_budget = chosen.visit_budget;
    probe->pass_unknown = chosen.flags & ASHLAR_SWEEP_PASS_UNKNOWN;
    probe->resume = chosen.flags & ASHLAR_SWEEP_RESUME;
    return ashlari_layers_are_valid(chosen.layers) &&
           (chosen.ignored || chosen.ignored_count == 0) &&
           !(chosen.flags & ~(uint32_t)(ASHLAR_SWEEP_PASS_UNKNOWN | ASHLAR_SWEEP_RESUME));
}

bool ashlari_probe_fits_range(const ashlari_probe *probe, ashlari_vec3 position) {
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        fits &= position.at[axis] + probe->body.bounds.low.at[axis] >= -ASHLAR_CELL_LIMIT &&
                position.at[axis] + probe->body.bounds.high.at[axis] <= ASHLAR_CELL_LIMIT;
    }
    return fits;
}

bool ashlari_probe_place(const ashlari_probe *probe, const double position[3],
                         ashlari_vec3 *out_position) {
    if (!position) return false;
    for (int axis = 0; axis < 3; axis++) {
        if (ashlari_magnitude(position[axis]) > ashlari_magnitude(0x1p60)) return false;
    }
    *out_position = vec3_divide(vec3_load(position), probe->snapshot->settings.cell_size);
    return ashlari_probe_fits_range(probe, *out_position);
}

bool ashlari_probe_length(const ashlari_probe *probe, double length, double *out_length) {
    if (ashlari_magnitude(length) > ashlari_magnitude(0x1p60)) return false;
    *out_length = length / probe->snapshot->settings.cell_size;
    return length >= 0 && *out_length <= ASHLAR_MAX_SHAPE_REACH;
}

ashlar_box ashlari_probe_cells(const ashlari_probe *probe, ashlari_vec3 position, double margin) {
    const ashlari_bounds *bounds = &probe->body.bounds;
    /* Half the slop covers the rounding of these sums at the end of the range. */
    const double wide = margin + ASHLARI_SLOP / 2;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ashlari_max(
            ashlari_floor(position.at[axis] + (bounds->low.at[axis] - wide)), -ASHLAR_CELL_LIMIT);
        cells.max[axis] =
            ashlari_min(ashlari_floor(position.at[axis] + (bounds->high.at[axis] + wide)),
                        ASHLAR_CELL_LIMIT - 1);
    }
    return cells;
}
