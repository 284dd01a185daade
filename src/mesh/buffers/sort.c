/* The indices of a mesh's blended faces, from back to front. Each quad, facet and free triangle
 * becomes an item for depth_order.h. */
#include "base/error.h"
#include "base/sized.h"
#include "mesh/buffers/depth_order.h"
#include "mesh/buffers/formats.h"
#include "mesh/buffers/tolerances.h"

#include <ashlar/blocks.h>

/* The triangles that are drawn for one item. */
typedef struct face {
    uint32_t first; /* A quad's first vertex, or a free triangle's place in the mesh's indices. */
    uint8_t diagonal;
    bool is_free;
    float corners[4][3];
} face;

typedef struct sorter {
    const ashlar_mesh *mesh;
    ashlari_depth_item *items;
    face *faces; /* By the id of an item. */
    uint32_t count;
} sorter;

/* Adds the face that the caller has put after the last. */
static ashlari_depth_item *add_item(sorter *s) {
    const face *f = &s->faces[s->count];
    ashlari_depth_item *item = &s->items[s->count];
    *item = (ashlari_depth_item){.corners = f->corners, .id = s->count++};
    for (int axis = 0; axis < 3; axis++) {
        float min = f->corners[0][axis];
        float max = min;
        for (int i = 1; i < 4; i++) {
            const float value = f->corners[i][axis];
            min = value < min ? value : min;
            max = value > max ? value : max;
        }
        item->min[axis] = min;
        item->max[axis] = max;
    }
    return item;
}

/* Makes flat boxes thin, on the side that `normal` points away from, and pulls in their edges. So
 * no two intersect where they only touch, and of two faces that lie back to back, as where glass
 * meets water, the one that is turned away from the eye is in front. */
static void separate(ashlari_depth_item *item, const float normal[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (item->max[axis] - item->min[axis] > 4 * ASHLARI_SORT_THICKNESS) {
            item->min[axis] += 2 * ASHLARI_SORT_THICKNESS;
            item->max[axis] -= 2 * ASHLARI_SORT_THICKNESS;
            continue;
        }
        if (normal[axis] > 0) {
            item->min[axis] -= ASHLARI_SORT_THICKNESS;
        } else {
            item->max[axis] += ASHLARI_SORT_THICKNESS;
        }
        /* A model reaches half a cell below 0, so 1 is added. */
        const uint32_t height = (uint32_t)((item->min[axis] + 1) / ASHLARI_SORT_THICKNESS);
        item->plane = 3 * height + (uint32_t)axis;
    }
}

static void add_rectangle(sorter *s, const float corners[12], ashlar_face direction, uint32_t first,
                          bool diagonal) {
    face *f = &s->faces[s->count];
    *f = (face){.first = first, .diagonal = diagonal};
    for (int i = 0; i < 12; i++)
        f->corners[i / 3][i % 3] = corners[i] * (float)(1 << s->mesh->info.level);
    float normal[3] = {0};
    normal[direction / 2] = direction % 2 ? 1 : -1;
    separate(add_item(s), normal);
}

static void add_quads(sorter *s, size_t pass, bool is_wide) {
    const ashlar_mesh *mesh = s->mesh;
    const ashlar_mesh_info *info = &mesh->info;
    /* Compact quads have no free vertices before them, and begin at their diagonal. */
    uint32_t vertex = (is_wide ? info->vertex_count : 0) +
                      4 * (info->quad_starts[6 * pass] + info->facet_starts[pass]);
    float corners[12];
    for (uint32_t i = info->quad_starts[6 * pass]; i < info->quad_starts[6 * pass + 6]; i++) {
        const bool turned = is_wide && mesh->shades && mesh->shades[i].diagonal;
        ashlar_quad_get_corners(&mesh->quads[i], corners);
        add_rectangle(s, corners, mesh->quads[i].face, vertex, turned);
        vertex += 4;
    }
    for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++) {
        const ashlar_facet *facet = &mesh->facets[i];
        ashlar_facet_get_corners(facet, corners);
        add_rectangle(s, corners, facet->face, vertex, is_wide && facet->shade.diagonal);
        vertex += 4;
    }
}

static void add_triangles(sorter *s, size_t pass) {
    const ashlar_mesh *mesh = s->mesh;
    const uint32_t *starts = &mesh->info.index_starts[pass];
    for (uint32_t first = starts[0]; first < starts[1]; first += 3) {
        face *f = &s->faces[s->count];
        *f = (face){.first = first, .is_free = true};
        for (uint32_t i = 0; i < 4; i++)
            memcpy(f->corners[i], mesh->vertices[mesh->indices[first + (i < 3 ? i : 2)]].position,
                   sizeof f->corners[i]);
        separate(add_item(s), mesh->vertices[mesh->indices[first]].normal);
    }
}

static void write_indices(const sorter *s, uint32_t index_size, char *to) {
    for (uint32_t i = 0; i < s->count; i++) {
        const face *f = &s->faces[s->items[i].id];
        if (f->is_free) {
            ashlari_copy_indices(to, index_size, s->mesh->indices + f->first, 3);
        } else {
            ashlari_write_quad_indices(to, index_size, f->first, f->diagonal);
        }
        to += (size_t)(f->is_free ? 3 : 6) * index_size;
    }
}

static void sort_passes(sorter *s, const double eye[3], const ashlar_sort_options *options) {
    uint32_t sorted = 0;
    for (size_t pass = ASHLAR_PASS_TRANSLUCENT; pass <= ASHLAR_PASS_LIQUID; pass++) {
        if (options->geometry != ASHLAR_GEOMETRY_FREE)
            add_quads(s, pass, options->geometry == ASHLAR_GEOMETRY_ALL);
        if (options->geometry != ASHLAR_GEOMETRY_QUADS) add_triangles(s, pass);
        if (options->flags & ASHLAR_SORT_ACROSS_PASSES && pass < ASHLAR_PASS_LIQUID) continue;
        ashlari_order_by_depth(s->items + sorted, s->count - sorted, eye);
        sorted = s->count;
    }
}

static bool read_options(const ashlar_sort_options *given, ashlar_sort_options *out) {
    if (!ASHLARI_READ_SIZED(ashlar_sort_options, out, given)) return false;
    if (out->index_size == 0) out->index_size = sizeof(uint32_t);
    return ashlari_is_index_size(out->index_size) && out->geometry <= ASHLAR_GEOMETRY_FREE &&
           !(out->flags & ~(uint32_t)ASHLAR_SORT_ACROSS_PASSES);
}

static size_t count_blended(const uint32_t starts[ASHLAR_MESH_PASSES + 1]) {
    return starts[ASHLAR_PASS_LIQUID + 1] - starts[ASHLAR_PASS_TRANSLUCENT];
}

ashlar_status ashlar_mesh_sort_indices(const ashlar_mesh *mesh, const double eye[3],
                                       const ashlar_sort_options *options, void *out_indices,
                                       size_t capacity) {
    ashlar_sort_options o;
    if (!read_options(options, &o) || !eye || (!out_indices && capacity > 0) ||
        (uintptr_t)out_indices % o.index_size)
        return ASHLAR_ERROR_ARGUMENT;
    for (int axis = 0; axis < 3; axis++) {
        if (!(eye[axis] >= -DBL_MAX && eye[axis] <= DBL_MAX)) return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    ASHLARI_TRY(ashlar_mesh_get_layout(mesh, &layout));
    const bool has_quads = o.geometry != ASHLAR_GEOMETRY_FREE;
    const bool has_free = o.geometry != ASHLAR_GEOMETRY_QUADS;
    const size_t quads = has_quads ? count_blended(layout.quad_starts) : 0;
    const size_t triangles = has_free ? count_blended(layout.free_index_starts) / 3 : 0;
    const uint32_t vertices =
        (has_quads ? 4 * layout.quad_count : 0) + (has_free ? layout.free_vertex_count : 0);
    if (capacity < 6 * quads + 3 * triangles ||
        (o.index_size == sizeof(uint16_t) && vertices > ASHLAR_MAX_SHORT_VERTICES))
        return ASHLAR_ERROR_LIMIT;
    const size_t count = quads + triangles;
    if (count == 0) return ASHLAR_OK;

    ashlari_heap *heap = mesh->branch.object.heap;
    const size_t size = count * (sizeof(ashlari_depth_item) + sizeof(face));
    sorter s = {.mesh = mesh, .items = ashlari_allocate(heap, size)};
    if (!s.items) return ASHLAR_ERROR_MEMORY;
    s.faces = (face *)(void *)(s.items + count);
    sort_passes(&s, eye, &o);
    ASHLARI_ASSERT(s.count == count);
    write_indices(&s, o.index_size, out_indices);
    ashlari_free(heap, s.items, size);
    return ASHLAR_OK;
}
