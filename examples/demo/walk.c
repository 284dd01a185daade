#include "demo/walk.h"

#include "demo/draw.h"
#include "demo/report.h"

#include <stdlib.h>

enum { BEFORE, AFTER };

static bool choose(walk *w, ashlar_error *error) {
    const double start = report_milliseconds();
    if (!route_choose(&w->walker, w->snapshots, w->view, &w->route, error)) return false;
    const double *from = w->route.ends[0];
    const double *to = w->route.ends[1];
    if (w->route.found) {
        report_step("route", start, "from (%.1f, %.0f, %.1f) to (%.1f, %.0f, %.1f)", from[0],
                    from[1], from[2], to[0], to[1], to[2]);
    } else {
        report_step("route", start, "nowhere in view to walk");
    }
    return true;
}

static bool plan(walk *w, int when, ashlar_error *error) {
    const char *step = when == BEFORE ? "plan" : "replan";
    const char *time = when == BEFORE ? "before" : "after";
    const double start = report_milliseconds();
    if (!walker_plan(&w->walker, w->snapshots[when], w->route.ends[0], w->route.ends[1],
                     &w->paths[when], error)) {
        return false;
    }
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(w->paths[when], &waypoints, &count);
    if (w->paths[when]) {
        report_step(step, start, "%s the blast: %.1f cells long, with %zu waypoints", time,
                    path_length(w->paths[when]), count);
    } else {
        report_step(step, start, "%s the blast: there is no path", time);
    }
    return true;
}

static bool follow(walk *w, int when, ashlar_error *error) {
    if (!w->paths[when]) return true;
    const double start = report_milliseconds();
    trail *t = &w->trails[when];
    if (!walker_follow(&w->walker, w->snapshots[when], w->paths[when], t, error)) return false;
    report_step("walk", start, "the mover %s after %zu moves",
                t->arrived ? "arrived" : "left the path", t->count - 1);
    return true;
}

static bool check_old_path(const walk *w, ashlar_error *error) {
    if (!w->paths[BEFORE]) return true;
    const double start = report_milliseconds();
    ashlar_path_check check;
    if (!succeeded(ashlar_snapshot_check_path(w->snapshots[AFTER], w->paths[BEFORE], 0, &check),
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

bool walk_run(walk *w, const ashlar_snapshot *before, const ashlar_snapshot *after,
              const camera *view, ashlar_error *error) {
    w->snapshots[BEFORE] = before;
    w->snapshots[AFTER] = after;
    w->view = view;
    if (!choose(w, error)) return false;
    if (!w->route.found) return true;
    return plan(w, BEFORE, error) && follow(w, BEFORE, error) && check_old_path(w, error) &&
           plan(w, AFTER, error) && follow(w, AFTER, error);
}

bool walk_draw(const walk *w, const picture *before, const picture *after, ashlar_error *error) {
    for (int when = BEFORE; when <= AFTER && w->route.found; when++) {
        if (!draw_trail(&w->trails[when], &w->route, &w->walker, w->snapshots[when], w->view,
                        when == BEFORE ? before : after, error)) {
            return false;
        }
    }
    return true;
}

void walk_free(walk *w) {
    for (int when = BEFORE; when <= AFTER; when++) {
        ashlar_path_destroy(w->paths[when]);
        free(w->trails[when].points);
    }
    ashlar_search_destroy(w->walker.search);
}
