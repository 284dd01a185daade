#include "demo/camera.h"

static const double HALF_HEIGHT = 0.26; /* The tangent of half the vertical field of view. */
static const double FILL = 0.88;        /* How much of the view the scene may take. */

/* The side planes of the view frustum: right, left, top and bottom. Each has an outward normal and
 * an offset along it. The offsets start at minus infinity, and grow to contain each solid cell. */
typedef struct frustum {
    vec3 outward[4];
    double reach[4];
} frustum;

static void include_cell(frustum *f, vec3 corner) {
    for (int i = 0; i < 4; i++) {
        const vec3 n = f->outward[i];
        const vec3 farthest = vec3_add(corner, (vec3){n.x > 0, n.y > 0, n.z > 0});
        const double reach = vec3_dot(farthest, n);
        if (reach > f->reach[i]) f->reach[i] = reach;
    }
}

static void include_chunk(frustum *f, const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE;
        box.max[axis] = box.min[axis] + (ASHLAR_CHUNK_SIZE - 1);
    }
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlar_snapshot_read_cells(snapshot, &box, cells, NULL);
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        if (cells[i] == ASHLAR_AIR) continue;
        include_cell(
            f, (vec3){box.min[0] + (i & 15), box.min[1] + (i >> 4 & 15), box.min[2] + (i >> 8)});
    }
}

/* A diff against NULL lists every chunk. Uniform chunks come in boxes, of which only the corners
 * matter. */
static bool include_world(frustum *f, const ashlar_snapshot *snapshot, ashlar_error *error) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(NULL, snapshot, ASHLAR_SUBJECT_CHUNKS, &diff), error))
        return false;
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    for (size_t i = 0; i < count; i++) {
        const ashlar_box *box = &changes[i].chunks;
        ashlar_chunk_info info = {.struct_size = sizeof info};
        ashlar_snapshot_get_chunk_info(snapshot, box->min, &info);
        if (info.material == ASHLAR_AIR) continue;
        const int corners = info.form == ASHLAR_CHUNK_UNIFORM ? 8 : 1;
        for (int corner = 0; corner < corners; corner++) {
            int32_t chunk[3];
            for (int a = 0; a < 3; a++) chunk[a] = corner >> a & 1 ? box->max[a] : box->min[a];
            include_chunk(f, snapshot, chunk);
        }
    }
    ashlar_diff_destroy(diff);
    return true;
}

bool camera_frame(const ashlar_snapshot *snapshot, double aspect, camera *out_view,
                  ashlar_error *error) {
    const vec3 forward = vec3_unit((vec3){-0.62, -0.66, -1});
    const vec3 right = vec3_unit(vec3_cross(forward, (vec3){0, 1, 0}));
    const vec3 sides[2] = {right, vec3_cross(right, forward)};
    const double slopes[2] = {FILL * HALF_HEIGHT * aspect, FILL * HALF_HEIGHT};
    frustum f;
    for (int i = 0; i < 4; i++) {
        f.outward[i] = vec3_step(vec3_scale(sides[i / 2], i % 2 ? -1 : 1), forward, -slopes[i / 2]);
        f.reach[i] = -INFINITY;
    }
    if (!include_world(&f, snapshot, error)) return false;
    if (isinf(f.reach[0])) include_cell(&f, (vec3){0, 0, 0});

    /* Each pair of opposite planes meets in a line. Put the eye on the line that is further back,
     * so that the scene fits both ways. */
    vec3 eye = {0, 0, 0};
    double depth = INFINITY;
    for (int pair = 0; pair < 2; pair++) {
        const double *reach = &f.reach[2 * pair];
        eye = vec3_step(eye, sides[pair], (reach[0] - reach[1]) / 2);
        depth = fmin(depth, -(reach[0] + reach[1]) / (2 * slopes[pair]));
    }
    *out_view = (camera){.eye = vec3_step(eye, forward, depth),
                         .forward = forward,
                         .right = vec3_scale(sides[0], HALF_HEIGHT * aspect),
                         .up = vec3_scale(sides[1], HALF_HEIGHT)};
    return true;
}

ashlar_ray camera_ray(const camera *view, double across, double down) {
    const vec3 horizontal = vec3_step(view->forward, view->right, 2 * across - 1);
    const vec3 direction = vec3_step(horizontal, view->up, 1 - 2 * down);
    return (ashlar_ray){.origin = {view->eye.x, view->eye.y, view->eye.z},
                        .direction = {direction.x, direction.y, direction.z},
                        .end = INFINITY};
}

bool camera_project(const camera *view, vec3 point, double *out_across, double *out_down) {
    const vec3 offset = vec3_subtract(point, view->eye);
    const double depth = vec3_dot(offset, view->forward);
    if (depth <= 0) return false;
    const double right = vec3_dot(offset, view->right) / vec3_dot(view->right, view->right) / depth;
    const double up = vec3_dot(offset, view->up) / vec3_dot(view->up, view->up) / depth;
    *out_across = (1 + right) / 2;
    *out_down = (1 - up) / 2;
    return fabs(right) <= 1 && fabs(up) <= 1;
}

bool camera_sees(const camera *view, const ashlar_snapshot *snapshot, vec3 point) {
    const vec3 to_eye = vec3_subtract(view->eye, point);
    const ashlar_ray ray = {{point.x, point.y, point.z}, {to_eye.x, to_eye.y, to_eye.z}, 1};
    ashlar_ray_hit hit;
    ashlar_snapshot_cast_ray(snapshot, &ray, NULL, &hit);
    return hit.outcome == ASHLAR_OUTCOME_MISS;
}
