/* A step is three sweeps: up, forward and down.
 *
 * The body rises to the top of what blocks it, and further only if it is blocked again. Rising by
 * the whole step height at once would bar a low step under a lintel. */
#include "collide/mover/step.h"

#include "collide/mover/cast.h"
#include "collide/mover/near.h"
#include "collide/mover/slope.h"

#include <math.h>

/* How high the feet must rise to pass a blocker. A steep triangle does not tell, since the slope
 * goes on beyond it, so there they rise as far as they may. */
static double top_of(const ashlari_mover *mover, const ashlar_touch *touch, double highest) {
    if (touch->material == ASHLAR_UNKNOWN) return INFINITY;
    return ashlari_touch_is_terrain(touch) ? highest : ashlari_mover_edge_height(mover, touch);
}

static double lowest_top_above(const ashlari_mover *mover, const ashlari_slide *slide,
                               double height, double highest) {
    double lowest = INFINITY;
    for (int i = 0; i < slide->planes.count; i++) {
        const double top = top_of(mover, &slide->blockers[i], highest);
        if (top > height) lowest = ashlari_fmin(lowest, top);
    }
    return lowest;
}

/* Whether the slide that was made up there does at least as well as a slide along the step would.
 * Its heading does not tell if a ceiling may soon end it, or a second wall the slide. */
static bool beats_sliding(ashlari_mover *mover, const ashlari_mover_state *below,
                          const ashlari_slide *raised, const ashlari_slide *turned,
                          bool cut_short) {
    if (!cut_short && ashlari_mover_dot(raised->velocity, raised->desired) >=
                          ashlari_mover_dot(turned->velocity, raised->desired))
        return true;
    ashlari_mover slider = *mover;
    slider.state = *below;
    slider.trace = NULL;
    ashlari_slide along_step = *turned;
    ashlari_slide_run(&slider, &along_step);
    return ashlari_mover_progress_since(mover, below, raised->desired) >=
           ashlari_mover_progress_since(&slider, below, raised->desired);
}

/* Whether a second step, met in the same spot as the first, is better taken than slid along. */
static bool gains_by_rising(const ashlari_mover *mover, const ashlari_mover_state *below,
                            const ashlari_slide *slide, double rise) {
    ashlari_mover climber = *mover;
    climber.state = *below;
    climber.trace = NULL;
    ashlar_sweep_hit ceiling;
    if (ashlari_mover_move_vertically(&climber, rise, &ceiling)) return false;
    ashlari_slide higher;
    ashlari_slide_begin(&higher, slide->desired, slide->time, slide->max_length, true);
    ashlari_slide_run(&climber, &higher);
    return higher.planes.count == 0 &&
           ashlari_mover_progress_since(&climber, below, slide->desired) >
               ashlari_mover_progress_since(mover, below, slide->desired);
}

/* Rises until `out_slide`, a copy of `slide`, gets past `blocker`. */
static bool rise_and_pass(ashlari_mover *mover, const ashlari_slide *slide,
                          const ashlar_touch *blocker, double highest, ashlari_slide *out_slide) {
    double wall[3];
    if (!ashlari_normal_flatten(blocker->normal, mover->up, wall)) return false;
    double top = top_of(mover, blocker, highest);
    ashlari_mover_state below;
    ashlari_mover_save(mover, &below);
    const double feet = ashlari_mover_feet(mover);
    while (top <= highest) {
        ashlari_mover_restore(mover, &below);
        ashlar_sweep_hit ceiling;
        const bool cut_short = ashlari_mover_move_vertically(mover, top - feet, &ceiling);
        ashlari_slide_begin(out_slide, slide->desired, slide->time, slide->max_length, true);
        ashlari_slide_run(mover, out_slide);
        top = cut_short ? INFINITY : lowest_top_above(mover, out_slide, top, highest);
        if (top <= highest && gains_by_rising(mover, &below, slide, top - feet)) continue;
        /* To sink into what blocks it up there is no progress, if it could rise above that too. */
        const double min_progress =
            mover->slop * (top <= highest ? ASHLARI_SURE_STEP_SLOPS : ASHLARI_MIN_STEP_SLOPS);
        if (ashlari_mover_progress_since(mover, &below, wall) < -min_progress) {
            ashlari_slide turned = *slide;
            turned.max_plane_count = ASHLARI_MAX_PLANES; /* Its walls are not in doubt here. */
            ashlari_slide_deflect(mover, &turned, blocker);
            if (beats_sliding(mover, &below, out_slide, &turned, cut_short)) return true;
        }
    }
    return false;
}

/* A round foot can come down on an edge above the one that it rose to. */
static bool sink_onto_step(ashlari_mover *mover, double depth, double highest) {
    ashlar_sweep_hit landing;
    if (!ashlari_mover_move_vertically(mover, -depth, &landing)) return true;
    return landing.outcome == ASHLAR_OUTCOME_HIT && landing.touch.point[mover->up] <= highest;
}

/* The raised slide may have ended against such an edge, beside the step. One more leads past it. */
static bool come_down(ashlari_mover *mover, ashlari_slide *raised, double height, double highest) {
    ashlari_mover_state above;
    ashlari_mover_save(mover, &above);
    const double depth = above.offset[mover->up] - height;
    if (sink_onto_step(mover, depth, highest)) return true;
    ashlari_mover_restore(mover, &above);
    ashlari_slide onward;
    ashlari_slide_begin(&onward, raised->desired, raised->time - raised->time_taken,
                        raised->max_length, true);
    ashlari_slide_run(mover, &onward);
    raised->time_taken += onward.time_taken;
    return sink_onto_step(mover, depth, highest);
}

bool ashlari_mover_step_up(ashlari_mover *mover, ashlari_slide *slide, const ashlar_touch *blocker,
                           double floor) {
    ASHLARI_ASSERT(slide->horizontal && !slide->stopped);
    const int up = mover->up;
    if (blocker->material == ASHLAR_UNKNOWN) return false;
    /* An edge within the slope limit is rolled over, whatever the step height. */
    const bool is_slope = ashlari_mover_is_walkable(mover, blocker);
    /* With no step height, a box still takes a lip within the slack, as a round foot would. */
    if (!is_slope && mover->options.step_height == 0 &&
        (mover->radius > 0 || ashlari_touch_is_terrain(blocker)))
        return false;
    const double edge = ashlari_mover_edge_height(mover, blocker);
    const double allowed = floor + mover->options.step_height;
    const double highest =
        (is_slope ? ashlari_fmax(allowed, edge) : allowed) + ashlari_mover_height_slack(mover);
    if (edge > highest ||
        ashlari_near_has_tall_wall(mover, blocker->normal, highest - ashlari_mover_feet(mover)) ||
        (edge > floor + mover->slop && ashlari_mover_starts_steep_slope(mover, blocker, floor)))
        return false;

    ashlari_mover_state below;
    ashlari_mover_save(mover, &below);
    ashlari_slide raised;
    if (!rise_and_pass(mover, slide, blocker, highest, &raised) ||
        !come_down(mover, &raised, below.offset[up], highest)) {
        ashlari_mover_restore(mover, &below);
        return false;
    }
    if (!is_slope) mover->state.step += ashlari_fmax(mover->state.offset[up] - below.offset[up], 0);
    slide->time_taken = raised.time_taken;
    return true;
}
