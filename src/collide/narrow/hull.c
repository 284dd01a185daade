/* Builds a convex hull by brute force: a triple of points lies in a face if no point is in front of
 * it. With 32 points at most that is quick, and has none of the failure modes of an incremental
 * method.
 *
 * Faces are taken largest first, and each absorbs the triples that lie in its plane. Edges are
 * taken likewise, longest first, from the outline of each face. They cannot be found where two
 * faces meet, because a sliver between those two may have been too thin to count as a face. */
#include "collide/narrow/hull.h"

#include "base/error.h"
#include "base/platform/bits.h"

enum { PREPARED = 0x68756C6C, MAX_POINTS = ASHLAR_MAX_HULL_POINTS };

_Static_assert(sizeof(ashlari_hull) <= sizeof(ashlar_hull), "the hull must fit its storage");

typedef struct builder {
    ashlari_hull hull;
    double size;
    /* Bit k of [i][j] is set if no point lies in front of the triangle i, j, k. */
    uint32_t outer[MAX_POINTS][MAX_POINTS];
    /* Bit j of [i] is set if the points i < j lie along a side of some face. */
    uint32_t outline[MAX_POINTS];
} builder;

double ashlari_hull_support(const ashlari_hull *hull, ashlari_vec3 direction) {
    double extent = -DBL_MAX;
    for (uint32_t i = 0; i < hull->point_count; i++)
        extent = ashlari_fmax(extent, vec3_dot(direction, hull->points[i]));
    return extent;
}

/* The normal of the triangle i, j, k, with a length of twice its area. */
static ashlari_vec3 area_of(const ashlari_hull *hull, uint32_t i, uint32_t j, uint32_t k) {
    ASHLARI_ASSERT(i < hull->point_count && j < hull->point_count && k < hull->point_count);
    return vec3_cross(vec3_sub(hull->points[j], hull->points[i]),
                      vec3_sub(hull->points[k], hull->points[i]));
}

static double distance_between(const ashlari_hull *hull, uint32_t i, uint32_t j) {
    return vec3_length(vec3_sub(hull->points[j], hull->points[i]));
}

static bool is_outer(const builder *build, uint32_t i, uint32_t j, uint32_t k) {
    const ashlari_hull *hull = &build->hull;
    const ashlari_vec3 area = area_of(hull, i, j, k);
    const double first = distance_between(hull, i, j);
    const double second = distance_between(hull, i, k);
    if (vec3_length(area) <= ASHLARI_HULL_FLATNESS * build->size * ashlari_fmax(first, second))
        return false;
    const double rounding = ASHLARI_DETERMINANT_EPSILON * first * second * build->size;
    for (uint32_t p = 0; p < hull->point_count; p++) {
        const double height = vec3_dot(area, vec3_sub(hull->points[p], hull->points[i]));
        if (height > rounding) return false;
    }
    return true;
}

static void find_outer_triples(builder *build) {
    ASHLARI_ASSERT(build->hull.point_count >= 4 && build->hull.point_count <= MAX_POINTS);
    const uint32_t count = build->hull.point_count;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count; j++) {
            for (uint32_t k = i + 1; k < count; k++)
                build->outer[i][j] |= (uint32_t)is_outer(build, i, j, k) << k;
        }
    }
}

/* Whether the points of a face, a bit each in `on`, all lie to one side of the line from point i to
 * point j. */
static bool is_on_outline(const builder *build, ashlari_vec3 normal, uint32_t on, uint32_t i,
                          uint32_t j) {
    double left = 0;
    double right = 0;
    for (; on; on &= on - 1) {
        const double side = vec3_dot(normal, area_of(&build->hull, i, j, ashlari_lowest_bit(on)));
        left = ashlari_fmax(left, side);
        right = ashlari_fmax(right, -side);
    }
    return ashlari_fmin(left, right) <=
           ASHLARI_HULL_FLATNESS * build->size * distance_between(&build->hull, i, j);
}

static void mark_outline(builder *build, ashlari_vec3 normal, uint32_t on) {
    for (uint32_t first = on; first; first &= first - 1) {
        const uint32_t i = ashlari_lowest_bit(first);
        for (uint32_t second = first & (first - 1); second; second &= second - 1) {
            const uint32_t j = ashlari_lowest_bit(second);
            build->outline[i] |= (uint32_t)is_on_outline(build, normal, on, i, j) << j;
        }
    }
}

/* Returns false, and adds nothing, once every outer triple lies in a face. */
static bool add_largest_face(builder *build) {
    ASHLARI_ASSERT(build->hull.face_count < ASHLARI_MAX_HULL_FACES);
    ashlari_hull *hull = &build->hull;
    ashlari_vec3 largest = {{0}};
    uint32_t on = 0;
    uint32_t anchor = 0;
    for (uint32_t pair = 0; pair < MAX_POINTS * MAX_POINTS; pair++) {
        const uint32_t i = pair / MAX_POINTS;
        const uint32_t j = pair % MAX_POINTS;
        for (uint32_t rest = build->outer[i][j]; rest; rest &= rest - 1) {
            const uint32_t k = ashlari_lowest_bit(rest);
            const ashlari_vec3 area = area_of(hull, i, j, k);
            if (vec3_dot(area, area) <= vec3_dot(largest, largest)) continue;
            largest = area;
            on = 1U << i | 1U << j | 1U << k;
            anchor = i;
        }
    }
    if (!on) return false;

    const ashlari_vec3 normal = vec3_normalize(largest);
    for (uint32_t p = 0; p < hull->point_count; p++) {
        const double height = vec3_dot(normal, vec3_sub(hull->points[p], hull->points[anchor]));
        on |= (uint32_t)(height >= -ASHLARI_HULL_FLATNESS * build->size) << p;
    }
    for (uint32_t i = 0; i < MAX_POINTS; i++) {
        for (uint32_t j = 0; j < MAX_POINTS; j++) {
            if (on >> i & on >> j & 1) build->outer[i][j] &= ~on;
        }
    }
    mark_outline(build, normal, on);
    hull->faces[hull->face_count++] = (ashlari_plane){normal, ashlari_hull_support(hull, normal)};
    return true;
}

/* Returns false, and adds nothing, once no outline has an edge of any length left. */
static bool add_longest_edge(builder *build) {
    ASHLARI_ASSERT(build->hull.edge_count < ASHLARI_MAX_HULL_EDGES);
    ashlari_hull *hull = &build->hull;
    uint8_t *ends = hull->edges[hull->edge_count];
    double longest = 0;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        for (uint32_t rest = build->outline[i]; rest; rest &= rest - 1) {
            const double length = distance_between(hull, i, ashlari_lowest_bit(rest));
            if (length <= longest) continue;
            longest = length;
            ends[0] = (uint8_t)i;
            ends[1] = (uint8_t)ashlari_lowest_bit(rest);
        }
    }
    if (longest <= ASHLARI_HULL_FLATNESS * build->size) return false;

    const ashlari_vec3 along = vec3_sub(hull->points[ends[1]], hull->points[ends[0]]);
    uint32_t on = 1U << ends[0] | 1U << ends[1];
    for (uint32_t p = 0; p < hull->point_count; p++) {
        const ashlari_vec3 offset = vec3_sub(hull->points[p], hull->points[ends[0]]);
        const double fraction = vec3_dot(offset, along) / (longest * longest);
        const ashlari_vec3 off =
            vec3_move(offset, along, -ashlari_fmin(ashlari_fmax(fraction, 0), 1));
        on |= (uint32_t)(vec3_length(off) <= ASHLARI_HULL_FLATNESS * build->size) << p;
    }
    for (uint32_t rest = on; rest; rest &= rest - 1)
        build->outline[ashlari_lowest_bit(rest)] &= ~on;
    hull->edge_count++;
    return true;
}

/* Returns what is wrong with the points, or NULL. */
static const char *build_hull(builder *build, const double *points, size_t count) {
    if (!points) return "points is NULL";
    if (count < 4 || count > MAX_POINTS) return "it needs 4 to 32 points";
    for (size_t i = 0; i < 3 * count; i++) {
        if (ashlari_magnitude(points[i]) > ashlari_magnitude(ASHLARI_MAX_SHAPE_NUMBER))
            return "a point is not finite, or further out than any shape reaches";
    }
    ashlari_hull *hull = &build->hull;
    hull->point_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        hull->points[i] = vec3_load(points + 3 * i);
        build->size =
            ashlari_fmax(build->size, 2 * vec3_length(vec3_sub(hull->points[i], hull->points[0])));
    }
    if (build->size < ASHLARI_MIN_HULL_SIZE) return "its points are all in one place";
    find_outer_triples(build);
    while (hull->face_count < ASHLARI_MAX_HULL_FACES && add_largest_face(build)) {
    }
    if (hull->face_count < 4) return "its points lie in one plane";
    while (hull->edge_count < ASHLARI_MAX_HULL_EDGES && add_longest_edge(build)) {
    }
    hull->prepared = PREPARED;
    return NULL;
}

ashlar_status ashlar_hull_init(ashlar_hull *hull, const double *points, size_t count,
                               ashlar_error *error) {
    if (!hull) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "hull is NULL");
    builder build = {0};
    const char *fault = build_hull(&build, points, count);
    memset(hull, 0, sizeof *hull);
    if (fault) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid hull: %s", fault);
    memcpy(hull, &build.hull, sizeof build.hull);
    return ashlari_report(error, ASHLAR_OK);
}

bool ashlari_hull_read(const ashlar_hull *given, ashlari_hull *out_hull) {
    if (!given) return false;
    memcpy(out_hull, given, sizeof *out_hull);
    return out_hull->prepared == PREPARED;
}

void ashlari_hull_of_box(ashlari_vec3 half_extents, ashlari_hull *out_hull) {
    out_hull->point_count = 8;
    out_hull->face_count = 6;
    out_hull->edge_count = 0;
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const bool positive = corner >> axis & 1;
            out_hull->points[corner].at[axis] = (positive ? 1 : -1) * half_extents.at[axis];
            if (positive) continue;
            uint8_t *edge = out_hull->edges[out_hull->edge_count++];
            edge[0] = (uint8_t)corner;
            edge[1] = (uint8_t)(corner | 1 << axis);
        }
    }
    for (int face = 0; face < 6; face++) {
        out_hull->faces[face] =
            (ashlari_plane){vec3_along(face / 2, face & 1 ? 1 : -1), half_extents.at[face / 2]};
    }
}
