#include "nav/flood.h"

#include <math.h>
#include <stdlib.h>

/* Quarter cells. Positions are at the middle of each eighth horizontally, and at each quarter up.
 */
enum {
    WIDE = 4 * FLOOD_WIDTH,
    HIGH = 4 * FLOOD_HEIGHT,
    SPOTS = 2 * WIDE,
    NODES = SPOTS * SPOTS * HIGH
};
enum { UNSEEN, NO_PLACE, PLACE, REACHED };

struct flood {
    bool solid[WIDE][HIGH][WIDE];
    int32_t sums[WIDE + 1][HIGH + 1][WIDE + 1];
    uint8_t states[NODES];
    int32_t queue[NODES];
    size_t count;
    ashlar_profile profile;
    double half[3];
};

typedef struct node {
    int32_t x, y, z;
} node;

flood *flood_create(void) {
    flood *fill = calloc(1, sizeof *fill);
    assert_non_null(fill);
    return fill;
}

void flood_destroy(flood *fill) {
    free(fill);
}

void flood_set(flood *fill, const int32_t low[3], const int32_t high[3], bool solid) {
    EACH_POINT (at, BOX(low[0], low[1], low[2], high[0] - 1, high[1] - 1, high[2] - 1))
        fill->solid[at[0]][at[1]][at[2]] = solid;
}

static void add_up(flood *fill) {
    EACH_POINT (at, BOX(0, 0, 0, WIDE - 1, HIGH - 1, WIDE - 1)) {
        int32_t sum = fill->solid[at[0]][at[1]][at[2]];
        for (int corner = 0; corner < 7; corner++) {
            const int sign = __builtin_popcount(corner) % 2 ? -1 : 1;
            sum +=
                sign *
                fill->sums[at[0] + (corner & 1)][at[1] + (corner >> 1 & 1)][at[2] + (corner >> 2)];
        }
        fill->sums[at[0] + 1][at[1] + 1][at[2] + 1] = sum;
    }
}

/* Whether anything is in the open box, which is in cells. */
static bool is_solid(const flood *fill, const double low[3], const double high[3]) {
    int32_t ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        ends[0][axis] = (int32_t)floor(4 * low[axis]);
        ends[1][axis] = (int32_t)ceil(4 * high[axis]);
        if (ends[0][axis] < 0 || ends[1][axis] > (axis == 1 ? HIGH : WIDE)) return true;
    }
    int32_t sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int sign = __builtin_popcount(corner) % 2 ? 1 : -1;
        sum +=
            sign * fill->sums[ends[corner & 1][0]][ends[corner >> 1 & 1][1]][ends[corner >> 2][2]];
    }
    return sum > 0;
}

static bool walks(const flood *fill) {
    return fill->profile.gait == ASHLAR_GAIT_WALK;
}

static void place_of(const flood *fill, node at, double out_place[3]) {
    out_place[0] = (at.x + 0.5) / 8;
    out_place[1] = (at.y + (walks(fill) ? 0 : 0.5)) / 4;
    out_place[2] = (at.z + 0.5) / 8;
}

/* The box around the body at two nodes, from `below` to `above` their heights. */
static bool is_blocked(const flood *fill, node a, node b, double width, double below,
                       double above) {
    double low[3];
    double high[3];
    double other[3];
    place_of(fill, a, low);
    place_of(fill, b, other);
    for (int axis = 0; axis < 3; axis++) {
        high[axis] = fmax(low[axis], other[axis]) + (axis == 1 ? above : width * fill->half[axis]);
        low[axis] = fmin(low[axis], other[axis]) - (axis == 1 ? below : width * fill->half[axis]);
    }
    return is_solid(fill, low, high);
}

static bool fits(const flood *fill, node a, node b) {
    return walks(fill) ? !is_blocked(fill, a, b, 1, 0, fill->profile.height)
                       : !is_blocked(fill, a, b, 1, fill->half[1], fill->half[1]);
}

static bool rests(const flood *fill, node at) {
    return is_blocked(fill, at, at, 1, 0.1, 0);
}

static bool has_ground(const flood *fill, node at, double depth) {
    return is_blocked(fill, at, at, 0.001, depth + 0.01, 0);
}

static bool is_place(const flood *fill, node at) {
    return fits(fill, at, at) &&
           (!walks(fill) || (rests(fill, at) && has_ground(fill, at, fill->profile.step_height)));
}

static int32_t index_of(node at) {
    return (at.y * SPOTS + at.z) * SPOTS + at.x;
}

static node node_at(int32_t index) {
    return (node){index % SPOTS, index / SPOTS / SPOTS, index / SPOTS % SPOTS};
}

static bool is_new_place(flood *fill, node at) {
    if (at.x < 0 || at.x >= SPOTS || at.z < 0 || at.z >= SPOTS || at.y < 0 || at.y >= HIGH)
        return false;
    uint8_t *state = &fill->states[index_of(at)];
    if (*state == UNSEEN) *state = is_place(fill, at) ? PLACE : NO_PLACE;
    return *state == PLACE;
}

static void reach(flood *fill, node at) {
    fill->states[index_of(at)] = REACHED;
    fill->queue[fill->count++] = index_of(at);
}

/* Both ends must have their ground within a step of the higher one. */
static void try_steps(flood *fill, node from, int32_t dx, int32_t dz) {
    const double step = fill->profile.step_height;
    for (int32_t dy = -(int32_t)(4 * step); dy <= (int32_t)(4 * step); dy++) {
        const node to = {from.x + dx, from.y + dy, from.z + dz};
        const int32_t top = dy > 0 ? to.y : from.y;
        const node raised[2] = {{from.x, top, from.z}, {to.x, top, to.z}};
        if (is_new_place(fill, to) && fits(fill, raised[0], raised[1]) &&
            has_ground(fill, raised[0], step) && has_ground(fill, raised[1], step))
            reach(fill, to);
    }
}

/* From a brink, out until the body is clear of the ledge, and down. False if that is no place. */
static bool fall_from(const flood *fill, node from, int32_t dx, int32_t dz, node *out_bottom) {
    node out = {from.x + dx, from.y, from.z + dz};
    if (!has_ground(fill, from, 0) || has_ground(fill, out, fill->profile.step_height))
        return false;
    const int32_t steps = (int32_t)(8 * fill->half[dx ? 0 : 2] + 0.5);
    out.x += steps * dx;
    out.z += steps * dz;
    if (!fits(fill, from, out) || rests(fill, out)) return false;
    while (!rests(fill, out)) out.y--;
    *out_bottom = out;
    return is_place(fill, out);
}

static void try_ledges(flood *fill, node from, int32_t dx, int32_t dz) {
    node bottom;
    if (fall_from(fill, from, dx, dz, &bottom) &&
        from.y - bottom.y <= 4 * fill->profile.drop_height && is_new_place(fill, bottom))
        reach(fill, bottom);
    const int32_t steps = 1 + (int32_t)(8 * fill->half[dx ? 0 : 2] + 0.5);
    for (int32_t rise = 1; rise <= (int32_t)(4 * fill->profile.jump_height); rise++) {
        const node top = {from.x + steps * dx, from.y + rise, from.z + steps * dz};
        if (is_new_place(fill, top) && fall_from(fill, top, -dx, -dz, &bottom) &&
            bottom.y == from.y)
            reach(fill, top);
    }
}

static node random_place(const flood *fill, test_random *random) {
    for (int tries = 0; tries < 100000; tries++) {
        const node at = node_at(random_int(random, 0, NODES - 1));
        if (is_place(fill, at)) return at;
    }
    return (node){-1, -1, -1};
}

bool flood_run(flood *fill, const ashlar_profile *profile, test_random *random,
               double out_start[3]) {
    fill->profile = *profile;
    fill->half[0] = profile->radius + profile->half_extents[0];
    fill->half[1] = profile->height > 0 ? profile->height / 2 : profile->radius;
    fill->half[2] = profile->radius + profile->half_extents[1];
    add_up(fill);
    for (size_t i = 0; i < NODES; i++) fill->states[i] = UNSEEN;
    const node start = random_place(fill, random);
    if (start.x < 0) return false;
    place_of(fill, start, out_start);
    fill->count = 0;
    reach(fill, start);
    for (size_t next = 0; next < fill->count; next++) {
        const node from = node_at(fill->queue[next]);
        for (int face = 0; face < 6; face++) {
            const int32_t sign = face & 1 ? 1 : -1;
            const node to = {from.x + sign * (face / 2 == 0), from.y + sign * (face / 2 == 1),
                             from.z + sign * (face / 2 == 2)};
            if (!walks(fill)) {
                if (is_new_place(fill, to) && fits(fill, from, to)) reach(fill, to);
            } else if (face / 2 != 1) {
                try_steps(fill, from, to.x - from.x, to.z - from.z);
                try_ledges(fill, from, to.x - from.x, to.z - from.z);
            }
        }
    }
    return true;
}

bool flood_pick(const flood *fill, test_random *random, double out_place[3]) {
    const node at = random_int(random, 0, 1)
                        ? node_at(fill->queue[random_int(random, 0, (int32_t)fill->count - 1)])
                        : random_place(fill, random);
    place_of(fill, at, out_place);
    return at.x >= 0 && fill->states[index_of(at)] == REACHED;
}
