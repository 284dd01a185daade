/* Expanding a mesh's quads, facets and smooth triangles into vertex and index buffers. */
#include "base/error.h"
#include "base/sized.h"
#include "mesh/buffers/corners.h"
#include "mesh/buffers/mesh.h"

#include <ashlar/buffers.h>

/* The normal, texture axes and corner order that all rectangles of one direction share. */
typedef struct face_frame {
    float normal[3];
    int32_t uv_axes[2];
    int32_t uv_signs[2];
    bool is_high[4][3]; /* For each corner and axis. */
} face_frame;

typedef struct writer {
    ashlar_buffers to;
    const ashlari_material_table *materials;
    face_frame frames[6];
    float scale; /* From sixteenths of the mesh's cells to cells of the world. */
    uint32_t vertex_count;
    uint32_t index_count;
} writer;

/* The sign of the cross product of the unit vectors of two different axes. */
static int32_t cross_sign(int a, int b) {
    return (a + 1) % 3 == b ? 1 : -1;
}

/* Seen from the front, u runs right and v runs down. On horizontal faces, u is x. */
static face_frame frame_of(int face, int up) {
    const int axis = face / 2;
    const int32_t sign = face & 1 ? 1 : -1;
    face_frame frame = {.uv_axes = {axis == up ? 0 : 3 - axis - up}};
    frame.normal[axis] = (float)sign;
    frame.uv_signs[0] = axis == up ? 1 : cross_sign(up, axis) * sign;
    frame.uv_axes[1] = 3 - axis - frame.uv_axes[0];
    frame.uv_signs[1] = frame.uv_signs[0] * cross_sign(frame.uv_axes[0], axis) * sign;
    for (int i = 0; i < 12; i++)
        frame.is_high[i / 3][i % 3] = ashlari_corner_is_high(face, i / 3, i % 3);
    return frame;
}

ASHLARI_INLINE void write_indices(writer *w, const uint32_t *indices, uint32_t count,
                                  uint32_t base) {
    ASHLARI_ASSERT(w->to.index_capacity - w->index_count >= count);
    if (w->to.index_size == sizeof(uint16_t)) {
        uint16_t *to = (uint16_t *)w->to.indices + w->index_count;
        for (uint32_t i = 0; i < count; i++) to[i] = (uint16_t)(base + indices[i]);
    } else {
        uint32_t *to = (uint32_t *)w->to.indices + w->index_count;
        for (uint32_t i = 0; i < count; i++) to[i] = base + indices[i];
    }
    w->index_count += count;
}

/* Writes four vertices and two triangles. `box` is flat, and in sixteenths of a cell. */
static void write_rectangle(writer *w, int face, const ashlar_box *box, ashlar_material_id material,
                            ashlar_shade shade) {
    static const uint32_t triangles[2][6] = {{0, 1, 2, 2, 3, 0}, {1, 2, 3, 3, 0, 1}};
    ASHLARI_ASSERT(face >= 0 && face < 6 && shade.diagonal <= 1);
    ASHLARI_ASSERT(w->to.vertex_capacity - w->vertex_count >= 4);
    const face_frame *frame = &w->frames[face];
    const ashlari_definition *definition = ashlari_traits_of(w->materials, material)->definition;
    ashlar_vertex vertex = {.texture = definition ? definition->material.textures[face] : 0,
                            .material = material};
    memcpy(vertex.normal, frame->normal, sizeof vertex.normal);
    write_indices(w, triangles[shade.diagonal], 6, w->vertex_count);
    for (int corner = 0; corner < 4; corner++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = frame->is_high[corner][axis] ? box->max[axis] : box->min[axis];
            vertex.position[axis] = (float)at[axis] * w->scale;
        }
        for (int i = 0; i < 2; i++)
            vertex.uv[i] = (float)(at[frame->uv_axes[i]] * frame->uv_signs[i]) * w->scale;
        vertex.ambient = (uint8_t)(85 * (3 - (shade.occlusion >> 2 * corner & 3)));
        vertex.light = shade.light[corner];
        w->to.vertices[w->vertex_count++] = vertex;
    }
}

static void write_quad(writer *w, const ashlar_quad *quad, ashlar_shade shade) {
    const int axis = quad->face / 2;
    ashlar_box box;
    for (int a = 0; a < 3; a++)
        box.min[a] = box.max[a] = 16 * (quad->cell[a] + (a == axis && quad->face & 1));
    box.max[(axis + 1) % 3] += 16 * quad->width;
    box.max[(axis + 2) % 3] += 16 * quad->height;
    write_rectangle(w, quad->face, &box, quad->material, shade);
}

static void write_facet(writer *w, const ashlar_facet *facet) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = 16 * facet->cell[axis] + facet->box.min[axis];
        box.max[axis] = 16 * facet->cell[axis] + facet->box.max[axis];
    }
    write_rectangle(w, facet->face, &box, facet->material, facet->shade);
}

/* The smooth vertices are written first, so that their indices need no offset. */
static void write_mesh(writer *w, const ashlar_mesh *mesh) {
    const ashlar_mesh_info *info = &mesh->info;
    w->vertex_count = info->vertex_count;
    if (w->vertex_count)
        memcpy(w->to.vertices, mesh->vertices, w->vertex_count * sizeof *mesh->vertices);
    for (size_t pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        for (uint32_t i = info->quad_starts[6 * pass]; i < info->quad_starts[6 * pass + 6]; i++)
            write_quad(w, &mesh->quads[i], mesh->shades ? mesh->shades[i] : ASHLARI_NO_SHADE);
        for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++)
            write_facet(w, &mesh->facets[i]);
        write_indices(w, mesh->indices + info->index_starts[pass],
                      info->index_starts[pass + 1] - info->index_starts[pass], 0);
    }
}

/* Counts the vertices and indices that a mesh expands to. False if they overflow 32 bits. */
static bool find_layout(const ashlar_mesh *mesh, ashlar_buffer_layout *out_layout) {
    *out_layout = (ashlar_buffer_layout){0};
    if (!mesh) return true;
    const ashlar_mesh_info *info = &mesh->info;
    for (size_t pass = 1; pass <= ASHLAR_MESH_PASSES; pass++) {
        const uint64_t rectangles =
            (uint64_t)info->quad_starts[6 * pass] + info->facet_starts[pass];
        const uint64_t indices = 6 * rectangles + info->index_starts[pass];
        const uint64_t vertices = 4 * rectangles + info->vertex_count;
        if (indices > UINT32_MAX || vertices > UINT32_MAX) return false;
        out_layout->index_starts[pass] = out_layout->index_count = (uint32_t)indices;
        out_layout->vertex_count = (uint32_t)vertices;
    }
    memcpy(out_layout->bounds_min, info->bounds_min, sizeof info->bounds_min);
    memcpy(out_layout->bounds_max, info->bounds_max, sizeof info->bounds_max);
    return true;
}

ashlar_status ashlar_mesh_get_layout(const ashlar_mesh *mesh, ashlar_buffer_layout *out_layout) {
    if (!ASHLARI_CAN_WRITE_SIZED(ashlar_buffer_layout, out_layout)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_buffer_layout layout;
    if (!find_layout(mesh, &layout)) return ASHLAR_ERROR_LIMIT;
    ashlari_write_sized(out_layout, &layout, sizeof layout);
    return ASHLAR_OK;
}

static ashlar_status check_buffers(const ashlar_buffers *to, const ashlar_buffer_layout *layout,
                                   ashlar_error *error) {
    if (to->index_size != sizeof(uint16_t) && to->index_size != sizeof(uint32_t))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "an index is 2 or 4 bytes, not %u",
                            (unsigned)to->index_size);
    if (to->index_size == sizeof(uint16_t) && layout->vertex_count > ASHLAR_MAX_SHORT_VERTICES)
        return ashlari_fail(
            error, ASHLAR_ERROR_LIMIT,
            "the mesh has %u vertices, and 16-bit indices reach 65535: use 32-bit ones",
            (unsigned)layout->vertex_count);
    if ((!to->vertices && to->vertex_capacity > 0) || (!to->indices && to->index_capacity > 0))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "a buffer with a capacity is NULL");
    if (to->vertex_capacity < layout->vertex_count || to->index_capacity < layout->index_count)
        return ashlari_fail(
            error, ASHLAR_ERROR_LIMIT,
            "the mesh has %u vertices and %u indices, but there is room for %u and %u",
            (unsigned)layout->vertex_count, (unsigned)layout->index_count,
            (unsigned)to->vertex_capacity, (unsigned)to->index_capacity);
    if ((uintptr_t)to->indices % to->index_size ||
        (uintptr_t)to->vertices % _Alignof(ashlar_vertex))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "a buffer is not aligned for its elements");
    return ASHLAR_OK;
}

ashlar_status ashlar_mesh_write_buffers(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                                        const ashlar_buffers *buffers, ashlar_error *error) {
    writer w = {0};
    if (!snapshot || !buffers || !ASHLARI_READ_SIZED(ashlar_buffers, &w.to, buffers))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the snapshot or the buffers are NULL, or their struct_size is wrong");
    if (w.to.index_size == 0) w.to.index_size = sizeof(uint32_t);
    ashlar_buffer_layout layout;
    if (!find_layout(mesh, &layout))
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT, "the mesh has over 2^32 - 1 indices");
    ASHLARI_TRY(check_buffers(&w.to, &layout, error));
    if (mesh && layout.index_count > 0) {
        w.materials = snapshot->materials;
        w.scale = (float)(1U << mesh->info.level) / 16;
        for (int face = 0; face < 6; face++)
            w.frames[face] = frame_of(face, snapshot->settings.up == ASHLAR_UP_Z ? 2 : 1);
        write_mesh(&w, mesh);
        ASHLARI_ASSERT(w.vertex_count == layout.vertex_count &&
                       w.index_count == layout.index_count);
    }
    return ashlari_report(error, ASHLAR_OK);
}
