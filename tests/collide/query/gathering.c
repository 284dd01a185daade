#include "collide/query/gathering.h"

#include "collide/query/cast.h"

enum { CAPACITY = 1024 };

typedef struct asked {
    const double *position;
    const double *motion;
    double margin;
    double reach;
    int gathered;
    ashlar_sweep_hit hit;
    size_t count;
    ashlar_touch touches[CAPACITY];
} asked;

static bool ask_the_set(ashlari_shape_query *query, void *user) {
    asked *call = user;
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = call->position[axis] - call->reach;
        max[axis] = call->position[axis] + call->reach;
    }
    ashlari_obstacle_set set;
    ashlari_gather(query, min, max, &set);
    call->gathered = query->set ? (int)set.count : -1;
    return ashlari_cast(query, call->position, call->motion, &call->hit) &&
           ashlari_find_touches(query, call->position, call->margin, call->touches, CAPACITY,
                                &call->count);
}

static void compare_hits(const ashlar_sweep_hit *got, const ashlar_sweep_hit *want) {
    assert_int_equal(got->outcome, want->outcome);
    assert_true(got->t == want->t);
    if (want->flags & ASHLAR_HIT_STARTED_INSIDE) {
        assert_true(got->flags & ASHLAR_HIT_STARTED_INSIDE && got->touch.distance < 0);
    } else {
        assert_memory_equal(got, want, sizeof *got);
    }
}

int check_gathering(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                    const ashlar_sweep_options *options, const double position[3],
                    const double motion[3], double margin, double reach) {
    static asked call;
    call = (asked){position, motion, margin, .reach = reach};
    const double cell_size = snapshot->settings.cell_size;
    ashlari_shape_query query;
    ashlari_hull_storage storage;
    assert_true(ashlari_shape_query_init(&query, snapshot, options) &&
                ashlari_body_init_any(&query.body, &storage, shape, cell_size) &&
                ashlari_shape_query_run(&query, ask_the_set, &call));

    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, shape, position, motion, options, &hit));
    compare_hits(&call.hit, &hit);
    static ashlar_touch touches[CAPACITY];
    size_t count;
    assert_ok(ashlar_snapshot_find_touches(snapshot, shape, position, margin, options, touches,
                                           CAPACITY, &count));
    /* Inside a solid, which faces are listed depends on how its cubes were merged. */
    if (count > 0 && touches[0].distance < 1e-6 * cell_size) return call.gathered;
    if (hit.flags & ASHLAR_HIT_STARTED_INSIDE) return call.gathered;
    assert_int_equal(call.count, count);
    for (size_t i = 0; i < count; i++)
        assert_true(fabs(call.touches[i].distance - touches[i].distance) < 1e-9);
    return call.gathered;
}
