/* The public calls that size and fill a mesh's buffers. formats.h has the writers. */
#include "base/error.h"
#include "base/sized.h"
#include "mesh/buffers/formats.h"

/* The fields of ashlar_buffer_layout::encoding begin at these bits. The LOD is in the lowest. */
enum { ENCODING_WORDS = 8, ENCODING_LIGHT_CHANNELS = 16, ENCODING_INSETS = 19 };

static void describe_pulled(const ashlar_mesh *mesh, ashlar_buffer_layout *layout) {
    const ashlari_pulled_parts parts = ashlari_pulled_parts_of(mesh);
    const uint32_t words = ashlari_pulled_words(parts);
    layout->pulled_quad_size = words * (uint32_t)sizeof(uint32_t);
    layout->encoding = mesh->info.level | words << ENCODING_WORDS |
                       parts.light_channels << ENCODING_LIGHT_CHANNELS |
                       (uint32_t)parts.has_insets << ENCODING_INSETS;
}

/* Counts what a mesh expands to in each format. False if that overflows 32 bits. */
static bool find_layout(const ashlar_mesh *mesh, ashlar_buffer_layout *out_layout) {
    if (!mesh) {
        *out_layout = (ashlar_buffer_layout){0};
        return true;
    }
    /* Every field is set below. Clearing them first would take as long as all the rest. */
    const ashlar_mesh_info *info = &mesh->info;
    ASHLARI_UNROLL
    for (size_t pass = 0; pass <= ASHLAR_MESH_PASSES; pass++) {
        const uint64_t quads = (uint64_t)info->quad_starts[6 * pass] + info->facet_starts[pass];
        const uint64_t indices = 6 * quads + info->index_starts[pass];
        const uint64_t vertices = 4 * quads + info->vertex_count;
        if (indices > UINT32_MAX || vertices > UINT32_MAX) return false;
        out_layout->index_starts[pass] = out_layout->index_count = (uint32_t)indices;
        out_layout->vertex_count = (uint32_t)vertices;
        out_layout->quad_starts[pass] = out_layout->quad_count = (uint32_t)quads;
    }
    out_layout->free_vertex_count = info->vertex_count;
    out_layout->free_index_count = info->index_starts[ASHLAR_MESH_PASSES];
    memcpy(out_layout->free_index_starts, info->index_starts, sizeof info->index_starts);
    memcpy(out_layout->bounds_min, info->bounds_min, sizeof info->bounds_min);
    memcpy(out_layout->bounds_max, info->bounds_max, sizeof info->bounds_max);
    describe_pulled(mesh, out_layout);
    return true;
}

ashlar_status ashlar_mesh_get_layout(const ashlar_mesh *mesh, ashlar_buffer_layout *out_layout) {
    if (!ASHLARI_CAN_WRITE_SIZED(ashlar_buffer_layout, out_layout)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_buffer_layout layout;
    if (!find_layout(mesh, &layout)) return ASHLAR_ERROR_LIMIT;
    ashlari_write_sized(out_layout, &layout, sizeof layout);
    return ASHLAR_OK;
}

static ashlar_status check_triangle_buffers(const ashlar_buffers *to, uint32_t vertex_count,
                                            uint32_t index_count, ashlar_error *error) {
    if (!ashlari_is_index_size(to->index_size))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "an index is 2 or 4 bytes, not %u",
                            (unsigned)to->index_size);
    if (to->index_size == sizeof(uint16_t) && vertex_count > ASHLAR_MAX_SHORT_VERTICES)
        return ashlari_fail(
            error, ASHLAR_ERROR_LIMIT,
            "the mesh has %u vertices, and 16-bit indices reach 65535: use 32-bit ones",
            (unsigned)vertex_count);
    if ((!to->vertices && to->vertex_capacity > 0) || (!to->indices && to->index_capacity > 0))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "a buffer with a capacity is NULL");
    if (to->vertex_capacity < vertex_count || to->index_capacity < index_count)
        return ashlari_fail(
            error, ASHLAR_ERROR_LIMIT,
            "the mesh has %u vertices and %u indices, but there is room for %u and %u",
            (unsigned)vertex_count, (unsigned)index_count, (unsigned)to->vertex_capacity,
            (unsigned)to->index_capacity);
    if ((uintptr_t)to->indices & (to->index_size - 1) ||
        (uintptr_t)to->vertices % _Alignof(ashlar_vertex) ||
        (uintptr_t)to->blends % _Alignof(ashlar_vertex_blend))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "a buffer is not aligned for its elements");
    return ASHLAR_OK;
}

static ashlar_status check_buffers(const ashlar_buffers *to, const ashlar_buffer_layout *layout,
                                   ashlar_error *error) {
    if (to->format > ASHLAR_BUFFERS_PULLED)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "format %u is unknown",
                            (unsigned)to->format);
    if (to->flags & ~(uint32_t)ASHLAR_BUFFERS_EXACT || to->reserved)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "a flag is unknown");
    if ((!to->quads && to->quad_bytes > 0) || (uintptr_t)to->quads % sizeof(uint32_t))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the buffer of quads is NULL, or is not aligned to 4 bytes");
    if (to->format == ASHLAR_BUFFERS_WIDE)
        return check_triangle_buffers(to, layout->vertex_count, layout->index_count, error);
    const uint32_t quad_size = to->format == ASHLAR_BUFFERS_PACKED
                                   ? 4 * (uint32_t)sizeof(ashlar_packed_vertex)
                                   : layout->pulled_quad_size;
    if (to->quad_bytes < (uint64_t)layout->quad_count * quad_size)
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT,
                            "the mesh has %u quads of %u bytes, but there is room for %u bytes",
                            (unsigned)layout->quad_count, (unsigned)quad_size,
                            (unsigned)to->quad_bytes);
    return check_triangle_buffers(to, layout->free_vertex_count, layout->free_index_count, error);
}

ashlar_status ashlar_mesh_write_buffers(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                                        const ashlar_buffers *buffers, ashlar_error *error) {
    ashlar_buffers to;
    if (!snapshot || !buffers || !ASHLARI_READ_SIZED(ashlar_buffers, &to, buffers))
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the snapshot or the buffers are NULL, or their struct_size is wrong");
    if (to.index_size == 0) to.index_size = sizeof(uint32_t);
    ashlar_buffer_layout layout;
    if (!find_layout(mesh, &layout))
        return ashlari_fail(error, ASHLAR_ERROR_LIMIT, "the mesh has over 2^32 - 1 indices");
    ASHLARI_TRY(check_buffers(&to, &layout, error));
    if (!mesh) return ashlari_report(error, ASHLAR_OK);

    if (layout.free_index_count > 0 || (to.format == ASHLAR_BUFFERS_WIDE && layout.quad_count > 0))
        ashlari_write_wide(mesh, snapshot, &to);
    if (to.lights) ashlari_write_lights(mesh, &to);
    if (to.blends) ashlari_write_blends(mesh, &to);
    if (layout.quad_count > 0 && to.format == ASHLAR_BUFFERS_PACKED)
        ashlari_write_packed(mesh, ashlari_turns_of(snapshot), &to);
    if (layout.quad_count > 0 && to.format == ASHLAR_BUFFERS_PULLED)
        ashlari_write_pulled(mesh, ashlari_turns_of(snapshot), &to);
    return ashlari_report(error, ASHLAR_OK);
}

ashlar_status ashlar_quad_write_indices(size_t quad_count, uint32_t index_size, void *out_indices) {
    if (index_size == 0) index_size = sizeof(uint32_t);
    if (!ashlari_is_index_size(index_size) || (!out_indices && quad_count > 0) ||
        (uintptr_t)out_indices % index_size)
        return ASHLAR_ERROR_ARGUMENT;
    const bool is_short = index_size == sizeof(uint16_t);
    if (quad_count > (is_short ? ASHLAR_MAX_SHORT_VERTICES / 4 : UINT32_MAX / 6))
        return ASHLAR_ERROR_LIMIT;
    for (size_t i = 0; i < quad_count; i++)
        ashlari_write_quad_indices((char *)out_indices + 6 * i * index_size, index_size,
                                   4 * (uint32_t)i, 0);
    return ASHLAR_OK;
}
