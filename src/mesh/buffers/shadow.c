#include "mesh/buffers/shadow.h"

#include "base/vec3.h"
#include "mesh/buffers/tolerances.h"

/* Each of five planes adds one corner at most, unless rounding has made the polygon concave. */
enum { MAX_CORNERS = 12 };

/* Its corners are relative to the eye. */
typedef struct polygon {
    int count;
    ashlari_vec3 corners[MAX_CORNERS];
} polygon;

/* Keeps what lies clearly beyond the plane through `point`. */
static void clip(polygon *rest, ashlari_vec3 point, ashlari_vec3 normal) {
    const double limit = vec3_dot(normal, point) + ASHLARI_SORT_THICKNESS * vec3_length(normal);
    const polygon whole = *rest;
    rest->count = 0;
    for (int i = 0; i < whole.count && rest->count + 2 <= MAX_CORNERS; i++) {
        const ashlari_vec3 from = whole.corners[i];
        const ashlari_vec3 to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
        const double heights[2] = {vec3_dot(normal, from) - limit, vec3_dot(normal, to) - limit};
        if (heights[0] > 0) rest->corners[rest->count++] = from;
        if ((heights[0] > 0) != (heights[1] > 0))
            rest->corners[rest->count++] =
                vec3_move(from, vec3_sub(to, from), heights[0] / (heights[0] - heights[1]));
    }
}

bool ashlari_face_hides(const float front[4][3], const float back[4][3], const double eye[3]) {
    ashlari_vec3 caster[4];
    polygon rest = {.count = 4};
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 3; axis++) {
            caster[i].at[axis] = front[i][axis] - eye[axis];
            rest.corners[i].at[axis] = back[i][axis] - eye[axis];
        }
    }
    const ashlari_vec3 normal =
        vec3_cross(vec3_sub(caster[1], caster[0]), vec3_sub(caster[2], caster[0]));
    const double facing = vec3_dot(normal, caster[0]);
    if (facing == 0) return false;
    const double away = facing > 0 ? 1 : -1;
    clip(&rest, caster[0], vec3_scale(normal, away));
    for (int i = 0; i < 4 && rest.count > 0; i++) {
        const ashlari_vec3 edge = vec3_sub(caster[(i + 1) % 4], caster[i]);
        if (vec3_dot(edge, edge) > 0)
            clip(&rest, caster[i], vec3_scale(vec3_cross(caster[i], edge), away));
    }
    return rest.count > 0;
}
