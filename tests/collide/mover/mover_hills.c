#include "collide/mover/mover_hills.h"

#include <math.h>
#include <stdlib.h>

typedef struct vector {
    double at[3];
} vector;

typedef struct hills_triangle {
    vector corners[3];
    vector normal;
    bool of_slab; /* A face of a block, which is no part of the closed surface. */
    uint32_t visit;
} hills_triangle;

static vector add(vector a, vector b, double scale) {
    for (int axis = 0; axis < 3; axis++) a.at[axis] += b.at[axis] * scale;
    return a;
}

static double dot(vector a, vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static vector cross(vector a, vector b) {
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

/* Zero stays zero. */
static vector unit(vector a) {
    const double length = sqrt(dot(a, a));
    return add((vector){{0}}, a, length > 1e-150 ? 1 / length : 0);
}

/* --- Building --- */

static void add_triangle(test_hills *hills, vector a, vector b, vector c, bool of_slab) {
    if (hills->triangle_count % 1024 == 0) {
        hills_triangle *more =
            realloc(hills->triangles, (hills->triangle_count + 1024) * sizeof(hills_triangle));
        assert_non_null(more);
        hills->triangles = more;
    }
    const vector normal = unit(cross(add(b, a, -1), add(c, a, -1)));
    if (dot(normal, normal) > 0)
        hills->triangles[hills->triangle_count++] = (hills_triangle){{a, b, c}, normal, of_slab, 0};
}

static void add_slab(test_hills *hills, const int32_t cell[3]) {
    vector corners[8];
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++)
            corners[i].at[axis] = cell[axis] + (i >> axis & 1) * (axis == hills->up ? 0.5 : 1);
    }
    for (int face = 0; face < 6; face++) {
        const int first = (face & 1) << face / 2;
        const int u = 1 << (face / 2 + 1) % 3, v = 1 << (face / 2 + 2) % 3;
        add_triangle(hills, corners[first], corners[first + u], corners[first + u + v], true);
        add_triangle(hills, corners[first], corners[first + v], corners[first + u + v], true);
    }
}

static void add_chunk(test_hills *hills, const int32_t place[3], ashlar_mesher mesher) {
    const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .mesher = mesher);
    int32_t chunk[3];
    for (int axis = 0; axis < 3; axis++) chunk[axis] = hills->corner / 16 + place[axis];
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(hills->snapshot, chunk, &footprint, &halo));
    assert_ok(ashlar_mesh_build(halo, options, &mesh));
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t vertex_count, count;
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &count));
    for (size_t i = 0; i < count; i += 3) {
        vector corners[3];
        for (size_t k = 0; k < 9; k++)
            corners[k / 3].at[k % 3] =
                vertices[indices[i + k / 3]].position[k % 3] + 16.0 * place[k % 3];
        add_triangle(hills, corners[0], corners[1], corners[2], false);
    }
    ashlar_mesh_release(mesh);
    ashlar_halo_destroy(halo);
}

static ashlar_box cells_around(const vector *points, int count, const double margin[3]) {
    ashlar_box box = {{HILLS_SIZE - 1, HILLS_SIZE - 1, HILLS_SIZE - 1}, {0}};
    for (int i = 0; i < 3 * count; i++) {
        const int axis = i % 3;
        const double at = points[i / 3].at[axis];
        box.min[axis] = (int32_t)fmax(fmin(box.min[axis], at - margin[axis]), 0);
        box.max[axis] = (int32_t)fmin(fmax(box.max[axis], at + margin[axis]), HILLS_SIZE - 1);
    }
    return box;
}

static int index_of(const int32_t cell[3]) {
    return (cell[2] * HILLS_SIZE + cell[1]) * HILLS_SIZE + cell[0];
}

/* A counting sort. */
static void list_by_cell(test_hills *hills) {
    enum { CELLS = HILLS_SIZE * HILLS_SIZE * HILLS_SIZE };
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < hills->triangle_count; i++) {
            const ashlar_box cells = cells_around(hills->triangles[i].corners, 3, POINT(0, 0, 0));
            EACH_POINT (cell, &cells) {
                if (pass == 0) hills->firsts[index_of(cell)]++;
                if (pass == 1) hills->lists[--hills->firsts[index_of(cell)]] = i;
            }
        }
        if (pass == 1) return;
        for (int i = 1; i <= CELLS; i++) hills->firsts[i] += hills->firsts[i - 1];
        hills->lists = calloc(hills->firsts[CELLS] + 1, sizeof(uint32_t));
        assert_non_null(hills->lists);
    }
}

/* Carving keeps clear of the hollow's outer cells, so the surface is closed. */
static void apply_brush(const test_hills *hills, ashlar_edit *edit, test_random *random) {
    const ashlar_material_id material = random_int(random, 0, 2) ? STONE : ASHLAR_AIR;
    const double size = material ? random_real(random, 0.6, 7) : random_real(random, 1, 3.5);
    double center[3], half[3], rotation[4];
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const double low = material ? 0 : 1.8 * size + 2;
        const double high = axis == hills->up ? fmax(low, 16 - size) + 1 : HILLS_SIZE - low;
        const double at = hills->corner + random_real(random, low, high);
        center[axis] = at * hills->cell_size;
        half[axis] = size * random_real(random, 0.2, 1) * hills->cell_size;
        rotation[axis] = random_real(random, -0.5, 0.5);
        cells.min[axis] = (int32_t)floor(at);
        cells.max[axis] = cells.min[axis] + random_int(random, 0, 1);
    }
    rotation[3] = 1;
    const int kind = random_int(random, 0, 4);
    assert_ok(kind < 2 ? ashlar_edit_sculpt_sphere(edit, center, size * hills->cell_size, material)
              : kind < 4 ? ashlar_edit_sculpt_box(edit, center, half, rotation, material)
                         : ashlar_edit_fill_box(edit, &cells, material));
}

test_hills *new_hills(test_random *random, ashlar_mesher mesher) {
    test_hills *hills = calloc(1, sizeof *hills);
    assert_non_null(hills);
    const int up = hills->up = random_int(random, 1, 2);
    hills->corner = AT(0, -16, 1 << 20)[random_int(random, 0, 2)];
    hills->cell_size = POINT(1, 0.1, 2.5)[random_int(random, 0, 2)];
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .cell_size = hills->cell_size,
                                          .up = up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y,
                                          .mesh = SIZED(ashlar_mesh_options, .mesher = mesher)));
    ashlar_material slab = {
        .struct_size = sizeof slab, .box_count = 1, .boxes = {{{0}, {16, 16, 16}}}};
    slab.boxes[0].max[up] = 8;
    set_material(world, SLAB, &slab);

    const int32_t low = hills->corner + 2, high = hills->corner + HILLS_SIZE - 3;
    ashlar_box hollow = {{low, low, low}, {high, high, high}};
    hollow.min[up] += 6;
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_add_background(edit, NULL, STONE));
    assert_ok(ashlar_edit_fill_box(edit, &hollow, ASHLAR_AIR));
    for (int i = 0; i < 60; i++) apply_brush(hills, edit, random);
    for (int i = 0; i < 30; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] =
                axis == up ? random_int(random, 7, 14) : random_int(random, 2, HILLS_SIZE - 3);
        add_slab(hills, cell);
        for (int axis = 0; axis < 3; axis++) cell[axis] += hills->corner;
        assert_ok(ashlar_edit_set_cell(edit, cell, SLAB));
    }
    commit_edit(edit);
    hills->snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    EACH_POINT (place, BOX(0, 0, 0, 1, 1, 1)) add_chunk(hills, place, mesher);
    list_by_cell(hills);
    return hills;
}

void free_hills(test_hills *hills) {
    ashlar_snapshot_release(hills->snapshot);
    free(hills->triangles);
    free(hills->lists);
    free(hills);
}

/* --- Testing --- */

/* A body's core on its way is a zonotope: a centre, plus or minus each of these vectors. */
typedef struct swept_core {
    vector center;
    vector spans[4];
    int span_count;
} swept_core;

/* The gap between the two when projected on a direction. It never exceeds their distance. */
static double gap_along(const swept_core *core, const hills_triangle *triangle, vector direction) {
    direction = unit(direction);
    if (dot(direction, direction) == 0) return -INFINITY;
    double low = INFINITY, high = -INFINITY, reach = 0;
    for (int i = 0; i < 3; i++) {
        const double at = dot(add(triangle->corners[i], core->center, -1), direction);
        low = at < low ? at : low;
        high = at > high ? at : high;
    }
    for (int i = 0; i < core->span_count; i++) reach += fabs(dot(core->spans[i], direction));
    return (low > -high ? low : -high) - reach;
}

/* The nearest points of two polytopes are apart along a face's normal, across two edges, from a
 * vertex square to an edge, or between two vertices. So the widest of those gaps is their distance.
 * The last two kinds matter only to a core that is grown by a radius. */
static bool are_apart(const swept_core *core, const hills_triangle *triangle, double distance) {
    if (gap_along(core, triangle, triangle->normal) >= distance) return true;
    vector edges[7];
    const int edge_count = 3 + core->span_count;
    for (int i = 0; i < edge_count; i++)
        edges[i] = i < 3 ? add(triangle->corners[(i + 1) % 3], triangle->corners[i], -1)
                         : core->spans[i - 3];
    for (int i = 3; i < edge_count; i++) {
        for (int j = 0; j < i; j++) {
            if (gap_along(core, triangle, cross(edges[i], edges[j])) >= distance) return true;
        }
    }
    for (int pair = 0; core->span_count == 2 && pair < 12; pair++) {
        vector between = add(triangle->corners[pair / 4], core->center, -1);
        for (int i = 0; i < 2; i++) between = add(between, core->spans[i], pair >> i & 1 ? 1 : -1);
        if (gap_along(core, triangle, between) >= distance) return true;
        for (int i = 0; i < edge_count; i++) {
            if (gap_along(core, triangle, cross(edges[i], cross(edges[i], between))) >= distance)
                return true;
        }
    }
    return false;
}

/* The swept volume of a box can be deeper in a triangle than the box ever is: to clip a corner by a
 * touch on each of its faces, it passes sqrt(2) touches from the tip. So this finds whether there
 * is a time, from -1 to 1, at which the gap is less than `distance` along every axis. */
static bool is_box_ever_within(const swept_core *core, const hills_triangle *triangle,
                               double distance) {
    double first = -1, last = 1;
    for (int i = 0; i < 13; i++) {
        const vector side = core->spans[1 + i % 3];
        const vector edge =
            add(triangle->corners[(i / 3 + 1) % 3], triangle->corners[i / 3 % 3], -1);
        const vector direction = unit(i < 9 ? cross(edge, side) : i < 12 ? side : triangle->normal);
        if (dot(direction, direction) == 0) continue;
        double low = INFINITY, high = -INFINITY, reach = distance;
        for (int k = 0; k < 3; k++) {
            const double at = dot(add(triangle->corners[k], core->center, -1), direction);
            low = fmin(low, at);
            high = fmax(high, at);
            reach += fabs(dot(core->spans[1 + k], direction));
        }
        const double speed = dot(core->spans[0], direction);
        if (speed == 0 && (low >= reach || high <= -reach)) return false;
        if (speed == 0) continue;
        first = fmax(first, (speed > 0 ? low - reach : high + reach) / speed);
        last = fmin(last, (speed > 0 ? high + reach : low - reach) / speed);
    }
    return first < last;
}

/* The next triangle of a cell that this query has not seen, or NULL. */
static const hills_triangle *next_in(test_hills *hills, const int32_t cell[3], uint32_t *taken) {
    const int index = index_of(cell);
    while (hills->firsts[index] + *taken < hills->firsts[index + 1]) {
        hills_triangle *triangle =
            &hills->triangles[hills->lists[hills->firsts[index] + (*taken)++]];
        if (triangle->visit == hills->visit) continue;
        triangle->visit = hills->visit;
        return triangle;
    }
    return NULL;
}

bool hills_block(test_hills *hills, const test_body *body, const double from[3], const double to[3],
                 double depth) {
    const vector ends[2] = {{{from[0], from[1], from[2]}}, {{to[0], to[1], to[2]}}};
    swept_core core = {.spans = {add((vector){{0}}, add(ends[1], ends[0], -1), 0.5)},
                       .span_count = 1};
    core.center = add(ends[0], core.spans[0], 1);
    const double radius = body->round ? body->half_width : 0;
    double margin[3];
    for (int axis = 0; axis < 3; axis++) {
        const double half = axis == hills->up ? body->height / 2 : body->half_width;
        margin[axis] = half + fabs(depth);
        if (axis == hills->up || !body->round)
            core.spans[core.span_count++].at[axis] = half - radius;
    }
    const ashlar_box cells = cells_around(ends, 2, margin);
    hills->visit++;
    EACH_POINT (cell, &cells) {
        uint32_t taken = 0;
        for (const hills_triangle *triangle; (triangle = next_in(hills, cell, &taken));) {
            if (!are_apart(&core, triangle, radius - depth) &&
                (body->round || is_box_ever_within(&core, triangle, -depth)))
                return true;
        }
    }
    return false;
}

/* Counts how a line to the rock at the far end of X enters and leaves the ground. */
bool hills_contain(test_hills *hills, const double point[3]) {
    /* Slightly aside, so that it meets no edge. */
    const vector origin = {{point[0], point[1] + sqrt(2) * 1e-4, point[2] + sqrt(3) * 1e-4}};
    const vector ends[2] = {origin, {{HILLS_SIZE, origin.at[1], origin.at[2]}}};
    const ashlar_box cells = cells_around(ends, 2, POINT(0, 0, 0));
    int entries = 0;
    hills->visit++;
    EACH_POINT (cell, &cells) {
        uint32_t taken = 0;
        for (const hills_triangle *triangle; (triangle = next_in(hills, cell, &taken));) {
            const double facing = triangle->normal.at[0];
            bool crosses =
                !triangle->of_slab &&
                dot(add(triangle->corners[0], origin, -1), triangle->normal) * facing > 0;
            for (int i = 0; i < 3 && crosses; i++) {
                crosses = facing * cross(add(triangle->corners[i], origin, -1),
                                         add(triangle->corners[(i + 1) % 3], origin, -1))
                                       .at[0] >
                          0;
            }
            if (crosses) entries += facing < 0 ? 1 : -1;
        }
    }
    return entries <= 0;
}
