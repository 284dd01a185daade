/* The questions of surface/terrain.h: the triangles near a box, their neighbours, and whether a
 * point is inside. */
#include "surface/query/pierce.h"
#include "surface/tolerances.h"

/* Returns false to stop. `triangles` are those of `cube`. */
typedef bool cube_visitor(void *user, const int32_t cube[3],
                          const ashlari_cube_triangles *triangles);

typedef struct cube_scan {
    ashlari_terrain *terrain;
    ashlar_box cubes; /* Those whose triangles may reach the wanted ones. */
    ashlari_cube_filter filter;
    cube_visitor *visitor; /* NULL stops at the first cube that the surface crosses. */
    void *user;
} cube_scan;

/* The parts of a 4 x 4 x 4 block that are in `box`, given the coordinates of its first. */
ASHLARI_INLINE uint64_t parts_within(const ashlar_box *box, const int32_t first[3]) {
    uint64_t parts = UINT64_MAX;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        parts &= ashlari_children_between(axis, box->min[axis] - first[axis],
                                          box->max[axis] - first[axis]);
    return parts;
}

static bool scan_chunk(const cube_scan *scan, const int32_t chunk[3]) {
    const ashlar_box bricks = ashlari_box_coarsen(&scan->cubes, 2);
    const uint64_t wanted =
        parts_within(&bricks, (const int32_t[3]){4 * chunk[0], 4 * chunk[1], 4 * chunk[2]});
    ashlari_octet octet;
    for (uint64_t left = ashlari_octet_open(scan->terrain, chunk, wanted, &octet); left;
         left &= left - 1) {
        const uint32_t brick = ashlari_lowest_bit(left);
        int32_t first[3];
        for (int axis = 0; axis < 3; axis++)
            first[axis] = 16 * chunk[axis] + 4 * ashlari_child_offset(brick, axis);
        uint64_t corners[8];
        uint64_t crossed = ashlari_brick_read(scan->terrain, &octet, brick, corners) &
                           parts_within(&scan->cubes, first);
        if (crossed && !scan->visitor) return false;
        for (; crossed; crossed &= crossed - 1) {
            const uint32_t index = ashlari_lowest_bit(crossed);
            int32_t cube[3];
            for (int axis = 0; axis < 3; axis++)
                cube[axis] = first[axis] + ashlari_child_offset(index, axis);
            ashlari_cube_triangles triangles;
            ashlari_cube_triangulate(scan->terrain, &octet, cube,
                                     ashlari_corner_signs(corners, index), &scan->filter,
                                     &triangles);
            const uint32_t displaced = scan->terrain->displaced;
            if (!scan->visitor(scan->user, cube, &triangles)) return false;
            if (scan->terrain->displaced != displaced)
                (void)ashlari_octet_open(scan->terrain, chunk, wanted, &octet);
        }
    }
    return true;
}

/* A large box is halved until each part is small, or has no surface. */
static bool scan_chunks(const cube_scan *scan, const ashlar_box *chunks) {
    enum { FEW_CHUNKS = 64 };
    const ashlari_terrain_source *source = scan->terrain->source;
    if (source->may_differ && ashlari_box_volume(chunks) > FEW_CHUNKS) {
        ashlar_box halves[2] = {*chunks};
        for (int axis = 0; axis < 3; axis++) halves[0].max[axis]++;
        if (!source->may_differ(scan->terrain, &halves[0])) return true;
        ashlari_box_halve(chunks, halves);
        return scan_chunks(scan, &halves[0]) && scan_chunks(scan, &halves[1]);
    }
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        if (!scan_chunk(scan, chunk)) return false;
    }
    return true;
}

/* `wanted` may be inside out, and `cubes` must then reach both of its ends. */
static bool reaches(const void *wanted, const ashlar_box *cubes) {
    const ashlar_box *box = wanted;
    bool reaching = true;
    for (int axis = 0; axis < 3; axis++)
        reaching &= (cubes->min[axis] <= box->max[axis]) & (cubes->max[axis] >= box->min[axis]);
    return reaching;
}

/* Visits the triangles that may lie in the `wanted` cubes. With no visitor, it tests those cubes.
 */
static bool scan_cubes(ashlari_terrain *terrain, const ashlar_box *wanted, cube_visitor *visitor,
                       void *user) {
    const ashlar_box all = ashlari_box_cube(-ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1);
    const ashlar_box cubes = ashlari_box_grow(wanted, visitor ? ashlari_cube_overhang(terrain) : 0);
    const cube_scan scan = {
        terrain, ashlari_box_intersection(&cubes, &all), {reaches, wanted}, visitor, user};
    const ashlar_box chunks = ashlari_chunks_of(&scan.cubes);
    return ashlari_box_is_empty(&scan.cubes) || scan_chunks(&scan, &chunks);
}

/* The cubes that touch a closed box. */
static ashlar_box cubes_near(const double min[3], const double max[3]) {
    const double limit = ASHLAR_CELL_LIMIT + 16.0;
    ashlar_box cubes;
    for (int axis = 0; axis < 3; axis++) {
        cubes.min[axis] =
            -ashlari_floor(ashlari_fmin(ashlari_fmax(1.5 - min[axis], -limit), limit));
        cubes.max[axis] = ashlari_floor(ashlari_fmin(ashlari_fmax(max[axis] - 0.5, -limit), limit));
    }
    return cubes;
}

ASHLARI_INLINE void origin_of(const int32_t cube[3], int32_t out_origin[3]) {
    for (int axis = 0; axis < 3; axis++) out_origin[axis] = cube[axis] & ~15;
}

static bool has_area(const float corners[3][3]) {
    double area[3];
    ashlari_triangle_area(corners, area);
    return area[0] != 0 || area[1] != 0 || area[2] != 0;
}

typedef struct box_visit {
    ashlari_terrain *terrain;
    const double *min;
    const double *max;
    ashlari_triangle_visitor *visitor;
    void *user;
} box_visit;

ASHLARI_INLINE bool touches(const box_visit *visit, const int32_t origin[3],
                            const float corners[3][3]) {
    bool touching = true;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double a = corners[0][axis];
        const double b = corners[1][axis];
        const double c = corners[2][axis];
        touching &= origin[axis] + ashlari_fmin(a, ashlari_fmin(b, c)) <= visit->max[axis];
        touching &= origin[axis] + ashlari_fmax(a, ashlari_fmax(b, c)) >= visit->min[axis];
    }
    return touching;
}

static bool visit_touching(void *user, const int32_t cube[3],
                           const ashlari_cube_triangles *triangles) {
    const box_visit *visit = user;
    ashlari_triangle triangle;
    origin_of(cube, triangle.origin);
    uint32_t described = UINT32_MAX;
    for (uint32_t i = 0; i < triangles->count; i++) {
        const ashlari_cube_triangle *item = &triangles->items[i];
        /* Marching cubes puts no three corners of a triangle on one line. */
        if (!touches(visit, triangle.origin, item->corners) ||
            (visit->terrain->is_dual && !has_area(item->corners)))
            continue;
        memcpy(triangle.corners, item->corners, sizeof triangle.corners);
        if (described != item->solid)
            ashlari_cube_describe(visit->terrain, cube, described = item->solid, &triangle);
        if (!visit->visitor(visit->user, &triangle)) return false;
    }
    return true;
}

bool ashlari_terrain_visit(ashlari_terrain *terrain, const double min[3], const double max[3],
                           ashlari_triangle_visitor *visitor, void *user) {
    const ashlar_box cubes = cubes_near(min, max);
    return scan_cubes(terrain, &cubes, visit_touching,
                      &(box_visit){terrain, min, max, visitor, user});
}

typedef struct edge_search {
    const int32_t *origin;
    const float *from;
    const float *to;
    float *third;
} edge_search;

static bool lacks_edge(void *user, const int32_t cube[3], const ashlari_cube_triangles *triangles) {
    const edge_search *search = user;
    for (uint32_t i = 0; i < triangles->count; i++) {
        const float (*corners)[3] = triangles->items[i].corners;
        for (int k = 0; k < 3; k++) {
            bool matches = true;
            for (int axis = 0; matches && axis < 3; axis++) {
                const float shift = (float)((cube[axis] & ~15) - search->origin[axis]);
                matches = corners[k][axis] + shift == search->to[axis] &&
                          corners[(k + 1) % 3][axis] + shift == search->from[axis];
                search->third[axis] = corners[(k + 2) % 3][axis] + shift;
            }
            if (matches && has_area(corners)) return false;
        }
    }
    return true;
}

bool ashlari_terrain_find_neighbor(ashlari_terrain *terrain, const ashlari_triangle *triangle,
                                   int edge, float out_corner[3]) {
    ASHLARI_ASSERT(edge >= 0 && edge < 3);
    edge_search search = {triangle->origin, triangle->corners[edge],
                          triangle->corners[(edge + 1) % 3], out_corner};
    /* The neighbour has both ends, so it is near the lower and near the higher on each axis. */
    double lower[3];
    double higher[3];
    for (int axis = 0; axis < 3; axis++) {
        lower[axis] = triangle->origin[axis] + ashlari_fmin(search.from[axis], search.to[axis]);
        higher[axis] = triangle->origin[axis] + ashlari_fmax(search.from[axis], search.to[axis]);
    }
    const ashlar_box cubes = cubes_near(higher, lower);
    return !scan_cubes(terrain, &cubes, lacks_edge, &search);
}

bool ashlari_terrain_is_edge_active(ashlari_terrain *terrain, const ashlari_triangle *triangle,
                                    int edge) {
    float third[3];
    if (!ashlari_terrain_find_neighbor(terrain, triangle, edge, third)) return true;
    double area[3];
    ashlari_triangle_area(triangle->corners, area);
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += area[axis] * (third[axis] - triangle->corners[edge][axis]);
    return height < 0;
}

/* The crossings of the surface on the way from a point to a sample, which is at t = 1. */
typedef struct winding {
    ashlari_sheared_line line;
    int32_t exits; /* Less the entries. */
    bool starts_on_surface;
} winding;

static bool count_crossings(void *user, const int32_t cube[3],
                            const ashlari_cube_triangles *triangles) {
    winding *count = user;
    int32_t origin[3];
    origin_of(cube, origin);
    for (uint32_t i = 0; i < triangles->count; i++) {
        ashlari_piercing found;
        if (!ashlari_pierce(&count->line, origin, triangles->items[i].corners, &found)) continue;
        count->starts_on_surface |= found.t == 0;
        if (found.counts && found.t > 0 && found.t <= 1) count->exits += found.enters ? -1 : 1;
    }
    return true;
}

/* The cell among `cells` whose sample is the highest, or else the furthest from zero. */
static int32_t find_extreme(ashlari_terrain *terrain, const ashlar_box *cells, bool highest,
                            int32_t out_cell[3]) {
    int32_t best = 0;
    int32_t best_score = INT32_MIN;
    ASHLARI_EACH_IN_BOX (cell, cells) {
        const int32_t value = ashlari_terrain_sample(terrain, cell);
        const int32_t score = highest || value > 0 ? value : -value;
        if (score <= best_score) continue;
        best = value;
        best_score = score;
        memcpy(out_cell, cell, 3 * sizeof *out_cell);
    }
    return best;
}

/* Counts crossings on the way to a sample that is on the side which its sign says. With marching
 * cubes, all are. Dual contouring can pass a sample that is near the surface on its other side, so
 * the one furthest from zero is taken. */
static bool is_enclosed(ashlari_terrain *terrain, const int32_t cell[3], const double offset[3],
                        const ashlar_box *samples) {
    int32_t sample[3] = {cell[0], cell[1], cell[2]};
    const int32_t value = terrain->is_dual ? find_extreme(terrain, samples, false, sample)
                                           : ashlari_terrain_sample(terrain, sample);
    double direction[3];
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        /* Stopping short of the sample keeps the line out of the other cubes around it. */
        const double end =
            sample[axis] - cell[axis] + 0.5 +
            (offset[axis] < 0.5 ? -ASHLARI_SAMPLE_CLEARANCE : ASHLARI_SAMPLE_CLEARANCE);
        direction[axis] = end - offset[axis];
        min[axis] = cell[axis] + ashlari_fmin(offset[axis], end);
        max[axis] = cell[axis] + ashlari_fmax(offset[axis], end);
    }
    if (direction[0] == 0 && direction[1] == 0 && direction[2] == 0) return value > 0;
    winding count = {.exits = 0};
    ashlari_sheared_line_init(&count.line, cell, offset, direction);
    const ashlar_box cubes = cubes_near(min, max);
    (void)scan_cubes(terrain, &cubes, count_crossings, &count);
    return !count.starts_on_surface && (value > 0) + count.exits > 0;
}

bool ashlari_terrain_contains(ashlari_terrain *terrain, const int32_t cell[3],
                              const double offset[3], ashlari_triangle *out_solid) {
    int32_t own[3];
    double within[3];
    ashlar_box cubes;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t whole = ashlari_floor(offset[axis]);
        own[axis] = cell[axis] + whole;
        within[axis] = offset[axis] - whole;
        cubes.min[axis] = cubes.max[axis] = own[axis] - (within[axis] < 0.5);
    }
    /* A triangle of dual contouring comes within one cube of some cube that it is made of. */
    cubes = ashlari_box_grow(&cubes, terrain->is_dual);
    ashlar_box samples = cubes;
    for (int axis = 0; axis < 3; axis++) samples.max[axis]++;
    const bool is_near_surface = !scan_cubes(terrain, &cubes, NULL, NULL);
    if (!(is_near_surface ? is_enclosed(terrain, own, within, &samples)
                          : ashlari_terrain_sample(terrain, own) > 0))
        return false;
    if (!out_solid) return true;
    memcpy(out_solid->cell, own, sizeof own);
    if (ashlari_terrain_sample(terrain, own) < 0)
        (void)find_extreme(terrain, &samples, true, out_solid->cell);
    out_solid->material =
        terrain->source->read(terrain, ashlari_terrain_chunk_of(terrain, out_solid->cell),
                              out_solid->cell, &out_solid->overlay);
    return true;
}
