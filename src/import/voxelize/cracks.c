/* Sealing the cracks at T-junctions, by ear clipping.
 *
 * At a T-junction, the faces on the two sides of a line divide it at different vertices. Their
 * edges do not cancel, but form a loop of the boundary that runs along the line and back. Any two
 * consecutive edges of that loop make a flat triangle, an ear, and clipping ears shrinks the loop
 * to nothing. The loop around a real hole has corners, and stays.
 *
 * Rounding moves vertices off a slanted line, so the crack has a width, and a fill could leak
 * through it. Each ear is therefore kept as a sliver. With those the surface is exactly closed. */
#include "base/error.h"
#include "import/voxelize/boundary.h"

#include <math.h>

/* The widest crack, as a part of the largest coordinate: what six significant digits can lose. */
static const double RELATIVE_WIDTH = 0x1p-16;
/* In ticks: what rounding to ticks adds to it. */
static const double ROUNDING_WIDTH = 2;
/* In ticks. This keeps slivers far from the centre of any cell that no triangle sets. */
static const double MAX_WIDTH = ASHLARI_CELL_TICKS / 16;
/* The tangent of the sharpest bend that counts as straight on. A needle, whose two close corners
 * should have been one vertex, is thin but is no T-junction. */
static const double MAX_BEND = 0.25;

/* No ear is sought at a vertex that more edges leave, as that takes quadratic time. A crack that
 * ends there is clipped at its other vertices. */
enum { MAX_FAN = 1024 };

static const uint64_t CLIPPED = UINT64_MAX; /* In place of an edge's key. */

typedef struct clipper {
    ashlari_soup *soup;
    ashlari_record *edges;
    ashlari_array by_start; /* Sorted records: the vertex that an edge leaves, and its index. */
    ashlari_array shorter;  /* The boundary after this pass. */
    double max_width;
} clipper;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* How far the middle corner lies from the line through the others. Infinite if none is between. */
static double width_of(const ashlari_triangle *ear) {
    const double twice_area = sqrt(dot(ear->normal, ear->normal));
    for (int i = 0; i < 3; i++) {
        if (twice_area > MAX_BEND * dot(ear->edges[i], ear->edges[(i + 1) % 3])) continue;
        const double *base = ear->edges[(i + 2) % 3];
        return twice_area / sqrt(dot(base, base));
    }
    return INFINITY;
}

/* The first place in `by_start` whose edge leaves `vertex` or a later one. */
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
        if (!ashlari_soup_make_triangle(c->soup, corners, &ear)) return next;
        const double width = width_of(&ear);
        if (width > best_width) continue;
        best = next;
        best_width = width;
    }
    return best;
}

static ashlar_status clip(clipper *c, ashlari_record *edge, ashlari_record *next) {
    /* It runs against both edges, and so cancels them. */
    const uint32_t corners[3] = {ashlari_edge_to(next->key), ashlari_edge_to(edge->key),
                                 ashlari_edge_from(edge->key)};
    ashlari_triangle sliver;
    if (ashlari_soup_make_triangle(c->soup, corners, &sliver)) {
        ASHLARI_TRY(ashlari_array_push(&c->soup->slivers, corners));
    }
    /* If the two overlap, what stays open is a part of the longer. */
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
    ASHLARI_TRY(ashlari_records_sort(&c->by_start));
    for (ashlari_record *edge = c->edges; edge < c->edges + count; edge++) {
        ashlari_record *next = edge->key == CLIPPED ? NULL : find_next(c, edge);
        if (next) ASHLARI_TRY(clip(c, edge, next));
    }
    for (const ashlari_record *edge = c->edges; edge < c->edges + count; edge++) {
        if (edge->key != CLIPPED) ASHLARI_TRY(ashlari_array_push(&c->shorter, edge));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_soup_clip_flat_ears(ashlari_soup *soup, ashlari_array *boundary) {
    clipper c = {
        .soup = soup,
        .edges = boundary->items,
        .by_start = ashlari_array_make(boundary->heap, sizeof(ashlari_record)),
        .shorter = ashlari_array_make(boundary->heap, sizeof(ashlari_record)),
        .max_width = ashlari_fmin(RELATIVE_WIDTH * soup->magnitude + ROUNDING_WIDTH, MAX_WIDTH),
    };
    const ashlar_status status = clip_all(&c, (uint32_t)boundary->count);
    ashlari_array_clear(&c.by_start);
    ashlari_array_clear(boundary);
    *boundary = c.shorter;
    return status;
}
