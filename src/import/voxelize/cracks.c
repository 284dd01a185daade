/* Sealing the cracks at T-junctions, by ear clipping.
 *
 * At a T-junction, the faces on the two sides of a line divide it at different vertices. Their
 * edges do not cancel, but form a loop of the boundary that runs along the line and back. Any two
 * consecutive edges of that loop make a flat triangle, an ear, and clipping ears shrinks the loop
 * to nothing. The loop around a real hole has corners, and stays.
 *
 * Rounding moves vertices off a slanted line, so the crack has a width, and a fill could leak
 * through it. Each ear is therefore kept as a sliver. With those the surface is exactly closed.
 *
 * Rounding can also turn a very short edge in any direction, as between a corner and a T-junction
 * close to it. Near such an edge an ear need only be thin, and not straight. Those ears are clipped
 * only when no straight one is left, because a short edge makes a thin ear with the edges of other
 * cracks too, and each such mistake widens a crack. */
#include "import/voxelize/cracks.h"

#include "base/error.h"
#include "import/voxelize/boundary.h"

#include <math.h>

/* A vertex with more outgoing edges than this is skipped, since searching them takes quadratic
 * time. A crack that ends there is clipped at its other vertices. */
enum { MAX_FAN = 1024 };

/* A pass clips a third or more of the edges around a crack, so this is ample for any mesh. */
enum { MAX_PASSES = 64 };

static const uint64_t CLIPPED = UINT64_MAX; /* In place of an edge's key. */

typedef struct clipper {
    ashlari_triangle_mesh *mesh;
    ashlari_record *edges;
    ashlari_array by_start; /* Sorted records: the vertex that an edge leaves, and its index. */
    ashlari_array shorter;  /* The boundary after this pass. */
    double max_width;
    ashlari_array on_short_edge; /* bool by vertex: it is an end of a short edge. */
    bool allows_bends;           /* This pass also clips the bent ears at those vertices. */
} clipper;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double length_of(const double a[3]) {
    return sqrt(dot(a, a));
}

/* Whether one corner lies between the others, with the ear's sides nearly in line there. */
static bool is_straight(const ashlari_triangle *ear) {
    const double twice_area = length_of(ear->normal);
    for (int i = 0; i < 3; i++) {
        if (twice_area <= ASHLARI_CRACK_MAX_BEND * dot(ear->edges[i], ear->edges[(i + 1) % 3]))
            return true;
    }
    return false;
}

static bool may_bend(const clipper *c, const uint32_t corners[3]) {
    const bool *marks = c->on_short_edge.items;
    return c->allows_bends && (marks[corners[0]] || marks[corners[1]] || marks[corners[2]]);
}

/* The distance from the ear's longest side to the opposite corner. */
static double width_of(const ashlari_triangle *ear) {
    double longest = 0;
    for (int i = 0; i < 3; i++) longest = ashlari_fmax(longest, length_of(ear->edges[i]));
    ASHLARI_ASSERT(longest > 0);
    return length_of(ear->normal) / longest;
}

/* Binary search: the first index in `by_start` whose edge leaves `vertex` or a higher one. */
static size_t lower_bound(const clipper *c, uint64_t vertex) {
    const ashlari_record *items = c->by_start.items;
    size_t low = 0;
    for (size_t high = c->by_start.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (items[middle].key < vertex) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The edge after `edge` that makes the flattest ear with it. NULL if none is flat enough. */
static ashlari_record *find_next(const clipper *c, const ashlari_record *edge) {
    const uint32_t tip = ashlari_edge_to(edge->key);
    const size_t first = lower_bound(c, tip);
    const size_t end = lower_bound(c, tip + 1);
    if (end - first > MAX_FAN) return NULL;
    ashlari_record *best = NULL;
    double best_width = c->max_width;
    for (size_t i = first; i < end; i++) {
        ashlari_record *next = &c->edges[((const ashlari_record *)c->by_start.items)[i].value];
        if (next->key == CLIPPED) continue;
        const uint32_t corners[3] = {ashlari_edge_from(edge->key), tip, ashlari_edge_to(next->key)};
        ashlari_triangle ear;
        if (!ashlari_triangle_mesh_make_triangle(c->mesh, corners, &ear)) return next;
        if (!is_straight(&ear) && !may_bend(c, corners)) continue;
        const double width = width_of(&ear);
        if (width > best_width) continue;
        best = next;
        best_width = width;
    }
    return best;
}

static ashlar_status clip(clipper *c, ashlari_record *edge, ashlari_record *next) {
    ASHLARI_ASSERT(edge != next && edge->key != CLIPPED && next->key != CLIPPED);
    ASHLARI_ASSERT(ashlari_edge_to(edge->key) == ashlari_edge_from(next->key));
    /* The sliver runs against both edges, and so cancels them. */
    const uint32_t corners[3] = {ashlari_edge_to(next->key), ashlari_edge_to(edge->key),
                                 ashlari_edge_from(edge->key)};
    ashlari_triangle sliver;
    if (ashlari_triangle_mesh_make_triangle(c->mesh, corners, &sliver)) {
        ASHLARI_TRY(ashlari_array_push(&c->mesh->slivers, corners));
    }
    /* If the two overlap, what stays open is part of the longer edge, so messages name it. */
    const bool next_is_longer =
        dot(sliver.edges[0], sliver.edges[0]) > dot(sliver.edges[1], sliver.edges[1]);
    const ashlari_record rest = {ashlari_edge_key(corners[2], corners[0]),
                                 next_is_longer ? next->value : edge->value};
    edge->key = next->key = CLIPPED;
    return ashlari_array_push(&c->shorter, &rest);
}

static ashlar_status clip_all(clipper *c, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ashlari_record start = {ashlari_edge_from(c->edges[i].key), i};
        ASHLARI_TRY(ashlari_array_push(&c->by_start, &start));
    }
    ASHLARI_TRY(ashlari_radix_sort(&c->by_start));
    for (ashlari_record *edge = c->edges; edge < c->edges + count; edge++) {
        ashlari_record *next = edge->key == CLIPPED ? NULL : find_next(c, edge);
        if (next) ASHLARI_TRY(clip(c, edge, next));
    }
    for (const ashlari_record *edge = c->edges; edge < c->edges + count; edge++) {
        if (edge->key != CLIPPED) ASHLARI_TRY(ashlari_array_push(&c->shorter, edge));
    }
    return ASHLAR_OK;
}

/* Each ear that is clipped replaces two edges of `boundary` by one. */
static ashlar_status run_pass(clipper *c, ashlari_array *boundary) {
    ASHLARI_ASSERT(boundary->count <= UINT32_MAX);
    c->edges = boundary->items;
    c->by_start.count = c->shorter.count = 0;
    ASHLARI_TRY(clip_all(c, (uint32_t)boundary->count));
    const ashlari_array old = *boundary;
    *boundary = c->shorter;
    c->shorter = old;
    return ashlari_cancel_edges(boundary);
}

/* An edge is short if moving one end by the width of a crack can bend it past
 * ASHLARI_CRACK_MAX_BEND. */
static ashlar_status mark_short_edges(clipper *c, const uint32_t *welded) {
    ASHLARI_TRY(ashlari_array_reserve(&c->on_short_edge, c->mesh->vertices.count));
    bool *marks = c->on_short_edge.items;
    memset(marks, 0, c->mesh->vertices.count * sizeof *marks);
    for (uint32_t corner = 0; corner < 3 * c->mesh->given.triangle_count; corner++) {
        const uint32_t from = welded[ashlari_triangle_mesh_index(c->mesh, corner)];
        const uint32_t to =
            welded[ashlari_triangle_mesh_index(c->mesh, ashlari_next_corner(corner))];
        if (from == to) continue;
        const double *a = ashlari_triangle_mesh_vertex(c->mesh, from);
        const double *b = ashlari_triangle_mesh_vertex(c->mesh, to);
        const double along[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
        if (length_of(along) * ASHLARI_CRACK_MAX_BEND <= c->max_width)
            marks[from] = marks[to] = true;
    }
    return ASHLAR_OK;
}

static ashlar_status run_passes(clipper *c, ashlari_array *boundary) {
    for (int pass = 0; pass < MAX_PASSES && boundary->count > 0; pass++) {
        const size_t before = boundary->count;
        ASHLARI_TRY(run_pass(c, boundary));
        ASHLARI_ASSERT(boundary->count <= before);
        const bool stuck = boundary->count == before;
        if (stuck && c->allows_bends) break;
        c->allows_bends = stuck;
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_seal_cracks(ashlari_triangle_mesh *mesh, const uint32_t *welded,
                                  ashlari_array *boundary) {
    if (boundary->count == 0) return ASHLAR_OK;
    clipper c = {
        .mesh = mesh,
        .by_start = ashlari_array_make(boundary->heap, sizeof(ashlari_record)),
        .shorter = ashlari_array_make(boundary->heap, sizeof(ashlari_record)),
        .max_width = ashlari_fmin(ASHLARI_CRACK_RELATIVE_WIDTH * mesh->magnitude +
                                      ASHLARI_CRACK_ROUNDING_WIDTH,
                                  ASHLARI_CRACK_MAX_WIDTH),
        .on_short_edge = ashlari_array_make(boundary->heap, sizeof(bool)),
    };
    ashlar_status status = mark_short_edges(&c, welded);
    if (status == ASHLAR_OK) status = run_passes(&c, boundary);
    ashlari_array_clear(&c.by_start);
    ashlari_array_clear(&c.shorter);
    ashlari_array_clear(&c.on_short_edge);
    return status;
}
