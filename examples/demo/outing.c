#include "demo/outing.h"

#include "demo/ink.h"
#include "demo/report.h"

#include <stdlib.h>

enum { BEFORE, AFTER };

static bool choose(outing *o, ashlar_error *error) {
    const double start = report_milliseconds();
    if (!errand_choose(&o->walker, o->snapshots, o->view, &o->errand, error)) return false;
    const double *from = o->errand.ends[0];
    const double *to = o->errand.ends[1];
    if (o->errand.found) {
        report_step("errand", start, "from (%.1f, %.0f, %.1f) to (%.1f, %.0f, %.1f)", from[0],
                    from[1], from[2], to[0], to[1], to[2]);
    } else {
        report_step("errand", start, "nowhere in view to walk");
    }
    return true;
}

static bool plan(outing *o, int when, ashlar_error *error) {
    const char *step = when == BEFORE ? "plan" : "replan";
    const char *time = when == BEFORE ? "before" : "after";
    const double start = report_milliseconds();
    if (!walker_plan(&o->walker, o->snapshots[when], o->errand.ends[0], o->errand.ends[1],
                     &o->paths[when], error)) {
        return false;
    }
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(o->paths[when], &waypoints, &count);
    if (o->paths[when]) {
        report_step(step, start, "%s the blast: %.1f cells long, with %zu waypoints", time,
                    path_length(o->paths[when]), count);
    } else {
        report_step(step, start, "%s the blast: there is no path", time);
    }
    return true;
}

static bool walk(outing *o, int when, ashlar_error *error) {
    if (!o->paths[when]) return true;
    const double start = report_milliseconds();
    trail *t = &o->trails[when];
    if (!walker_follow(&o->walker, o->snapshots[when], o->paths[when], t, error)) return false;
    report_step("walk", start, "the mover %s after %zu moves",
                t->arrived ? "arrived" : "left the path", t->count - 1);
    return true;
}

static bool check_old_path(const outing *o, ashlar_error *error) {
    if (!o->paths[BEFORE]) return true;
    const double start = report_milliseconds();
    ashlar_path_check check;
    if (!succeeded(ashlar_snapshot_check_path(o->snapshots[AFTER], o->paths[BEFORE], 0, &check),
                   error)) {
        return false;
    }
    if (check.outcome == ASHLAR_OUTCOME_MISS) {
        report_step("check", start, "that path can still be walked");
    } else {
        report_step("check", start, "that path now ends at (%.1f, %.0f, %.1f)", check.position[0],
                    check.position[1], check.position[2]);
    }
    return true;
}

bool outing_run(outing *o, const ashlar_snapshot *before, const ashlar_snapshot *after,
                const camera *view, ashlar_error *error) {
    o->snapshots[BEFORE] = before;
    o->snapshots[AFTER] = after;
    o->view = view;
    if (!choose(o, error)) return false;
    if (!o->errand.found) return true;
    return plan(o, BEFORE, error) && walk(o, BEFORE, error) && check_old_path(o, error) &&
           plan(o, AFTER, error) && walk(o, AFTER, error);
}

bool outing_draw(const outing *o, const picture *before, const picture *after,
                 ashlar_error *error) {
    for (int when = BEFORE; when <= AFTER && o->errand.found; when++) {
        if (!ink_trail(&o->trails[when], &o->errand, &o->walker, o->snapshots[when], o->view,
                       when == BEFORE ? before : after, error)) {
            return false;
        }
    }
    return true;
}

void outing_free(outing *o) {
    for (int when = BEFORE; when <= AFTER; when++) {
        ashlar_path_destroy(o->paths[when]);
        free(o->trails[when].points);
    }
    ashlar_search_destroy(o->walker.search);
}
