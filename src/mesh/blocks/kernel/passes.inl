/* Kernel: the general path, for the full cubes of every render pass, with or without shading. See
 * kernel.h.
 *
 * It culls all faces first, which bounds the number of quads. It then shades, merges and writes one
 * direction at a time into the draft's scratch memory. */
#include "mesh/blocks/kernel/occlusion.inl"
#include "mesh/blocks/kernel/quads.inl"
#include "mesh/blocks/kernel/shading.inl"
#include "mesh/blocks/kernel/visible.inl"

/* Unrolling makes the direction a constant in each copy of the loops. Without AVX2 a slice takes
 * several registers, and six copies would be too much code. */
#ifdef ASHLARI_USE_AVX2
#define UNROLL_DIRECTIONS ASHLARI_UNROLL
#else
#define UNROLL_DIRECTIONS
#endif

/* Outdoors and deep underground, every face has the same light. Only occlusion then varies, which
 * is much cheaper to find. */
typedef enum shading_mode { UNSHADED, UNIFORM_LIGHT, VARYING_LIGHT } shading_mode;

/* Working memory that is too large for the stack. The color_workspace, the quads, and their
 * shades and lights follow it in the same allocation. */
typedef struct workspace {
    _Alignas(64) uint64_t face_shades[ASHLAR_CHUNK_CELLS];
    uint8_t indices[ASHLAR_CHUNK_CELLS];
    samples around;
    flat_shades flat;
    occluders near;
    padded_opacity opacity;
    shading_mode mode;
    uint8_t uniform_light; /* The brightest of `uniform_channels`, with the world's light. */
    ashlar_vertex_light uniform_channels;
    color_workspace *color;           /* NULL without the world's light. */
    ashlar_vertex_light *next_lights; /* Those of the next quad. */
} workspace;

/* Merges the faces of one range, adding a break wherever the shade changes. `breaks` has the
 * material breaks along the bits, then those along the rows. `flat` is NULL without shading. */
static void merge_direction(const visible_faces *found, int range, ashlari_rows breaks[2][16],
                            const flat_shades *flat, merged_faces *out) {
    clear_merged_faces(out);
    for (uint32_t slices = found->slices[range]; slices; slices &= slices - 1) {
        const size_t slice = ashlari_lowest_bit(slices);
        const ashlari_rows faces = found->faces[range][slice];
        ashlari_rows bit_breaks = breaks[0][slice];
        ashlari_rows row_breaks = breaks[1][slice];
        if (flat) {
            const ashlari_rows flat_bits = rows_load(flat->along_bits + 16 * slice);
            const ashlari_rows flat_rows = rows_load(flat->along_rows + 16 * slice);
            bit_breaks =
                rows_or(bit_breaks,
                        rows_without(faces, rows_and(flat_bits, rows_shift_left(flat_bits, 1))));
            row_breaks = rows_or(
                row_breaks, rows_without(faces, rows_and(flat_rows, rows_previous(flat_rows))));
        }
        merge_slice(out, slice, faces, bit_breaks, row_breaks);
    }
}

/* These two are not inlined, so that they add no code to the loops of a mesh without this light. */
static ASHLARI_NOINLINE void shade_in_color(workspace *work, uint32_t flags, int face,
                                            const uint16_t rows[16]) {
    color_workspace *color = work->color;
    if (!color) return; /* It never is, but the test lets the compiler drop the other path. */
    shade_direction(&work->around, color, flags, face, rows, work->face_shades, &work->flat);
}

static ASHLARI_NOINLINE void add_lights(workspace *work, int face, const ashlar_quad *quads,
                                        size_t count) {
    ashlar_vertex_light *lights = work->next_lights;
    work->next_lights += 4 * count;
    if (work->mode == VARYING_LIGHT) {
        write_lights(work->color, face, quads, count, lights);
        return;
    }
    const ashlar_vertex_light same = work->uniform_channels;
    const ashlar_vertex_light corners[4] = {same, same, same, same};
    for (size_t i = 0; i < count; i++) memcpy(lights + 4 * i, corners, sizeof corners);
}

/* Shades, merges and writes both directions of `axis` for one render pass. */
ASHLARI_INLINE void write_axis(const visible_faces *found, workspace *work,
                               const material_reader *from, int pass, int axis, quad_sink *sink,
                               ashlar_mesh_info *info) {
    const int first = 6 * pass + 2 * axis;
    info->quad_starts[first + 2] = info->quad_starts[first + 1] = info->quad_starts[first];
    if (!(found->slices[first] | found->slices[first + 1])) return;
    ashlari_rows breaks[2][16];
    if (info->mesher == ASHLAR_MESHER_FACES) {
        memset(breaks, 0xFF, sizeof breaks);
    } else {
        transpose_slices(found->breaks + (size_t)16 * (size_t)bit_axis(axis), axis, breaks[0]);
        transpose_slices(found->breaks + (size_t)16 * (size_t)row_axis(axis), axis, breaks[1]);
    }
    UNROLL_DIRECTIONS
    for (int side = 0; side < 2; side++) {
        const int range = first + side;
        const int face = 2 * axis + side;
        if (work->mode == VARYING_LIGHT && work->color) {
            shade_in_color(work, info->flags, face, found->rows[range]);
        } else if (work->mode == VARYING_LIGHT) {
            shade_direction(&work->around, NULL, info->flags, face, found->rows[range],
                            work->face_shades, &work->flat);
        } else if (work->mode == UNIFORM_LIGHT) {
            occlude_direction(&work->opacity, info->flags, face, found->slices[range], &work->near,
                              &work->flat);
        }
        merged_faces merged;
        merge_direction(found, range, breaks, work->mode == UNSHADED ? NULL : &work->flat, &merged);
        const uint32_t count = merged.quads.count;
        info->quad_starts[range + 1] = info->quad_starts[range] + count;
        if (work->mode == VARYING_LIGHT) {
            write_direction(&merged, from, face, true, sink);
        } else {
            write_direction(&merged, from, face, false, sink);
            if (work->mode == UNIFORM_LIGHT)
                write_occlusion(&work->near, work->uniform_light, face, sink->quads - count, count,
                                sink->shades);
            sink->shades += count;
        }
        if (work->color) add_lights(work, face, sink->quads - count, count);
    }
}

/* Chooses the shading mode, and loads what that mode reads. */
static void prepare_shading(const ashlar_halo *halo, uint32_t flags, const visible_faces *found,
                            workspace *work) {
    work->mode = flags & ASHLARI_MESH_SHADED ? UNIFORM_LIGHT : UNSHADED;
    work->uniform_light = ASHLARI_FULL_LIGHT;
    if (work->mode == UNSHADED) return;
    shading_reach reach;
    find_reach(found, &reach);
    load_padded_opacity(halo, found->opaque, &reach, &work->opacity);
    if (!(flags & ASHLAR_MESH_LIGHT)) return;

    light_sources sources;
    open_light(halo, work->color != NULL, &reach, &sources);
    if (work->color) {
        /* The means are not needed yet, so they lend their room. */
        const bool is_uniform =
            take_levels(halo, &sources, &work->opacity, &reach, (uint16_t *)work->color->means,
                        &work->color->levels, &work->uniform_channels);
        work->uniform_light = ashlari_brightest(work->uniform_channels);
        if (is_uniform) return;
    } else if (find_uniform_light(&sources, &work->opacity, &work->uniform_light)) {
        return;
    }

    work->mode = VARYING_LIGHT;
    memset(&work->flat, 0, sizeof work->flat);
    take_samples(&sources, &work->opacity, &reach, &work->around);
}

/* Allocates the draft's scratch memory, and returns the workspace in it. NULL if memory ran out. */
static workspace *open_workspace(ashlari_heap *heap, size_t max_quads, ashlari_block_draft *draft) {
    const bool has_color = draft->info.flags & ASHLAR_MESH_WORLD_LIGHT;
    const size_t color_size = has_color ? sizeof(color_workspace) : 0;
    const size_t quad_size = sizeof(ashlar_quad) + sizeof(ashlar_shade) +
                             (has_color ? 4 * sizeof(ashlar_vertex_light) : 0);
    draft->scratch_size =
        _Alignof(workspace) + sizeof(workspace) + color_size + max_quads * quad_size;
    draft->scratch = ashlari_allocate(heap, draft->scratch_size);
    if (!draft->scratch) return NULL;
    workspace *work = (workspace *)(void *)((char *)draft->scratch +
                                            (0 - (uintptr_t)draft->scratch) % _Alignof(workspace));
    work->color = has_color ? (color_workspace *)(work + 1) : NULL;
    draft->quads = (ashlar_quad *)(void *)((char *)(work + 1) + color_size);
    draft->shades = (ashlar_shade *)(draft->quads + max_quads);
    draft->quad_lights = work->next_lights = (ashlar_vertex_light *)(draft->shades + max_quads);
    return work;
}

ashlar_status ASHLARI_KERNEL(ashlari_draft_quads)(const ashlar_halo *halo,
                                                  ashlari_block_draft *draft) {
    ASHLARI_ASSERT(!draft->scratch && draft->info.quad_starts[ASHLARI_QUAD_RANGES] == 0);
    visible_faces found;
    if (!find_visible(halo, draft->looks, &found)) return ASHLAR_OK;
    const size_t max_quads =
        (size_t)ashlari_min(16 * (int32_t)found.row_count, 6 * ASHLAR_CHUNK_CELLS);
    workspace *work = open_workspace(halo->heap, max_quads, draft);
    if (!work) return ASHLAR_ERROR_MEMORY;
    prepare_shading(halo, draft->info.flags, &found, work);
    quad_sink sink = {draft->quads, draft->shades, work->face_shades};
    const material_reader from =
        open_material_reader(ashlari_halo_view(halo, 0, 0, 0), found.row_count, work->indices);
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        UNROLL_DIRECTIONS
        for (int axis = 0; axis < 3; axis++)
            write_axis(&found, work, &from, pass, axis, &sink, &draft->info);
    }
    ASHLARI_ASSERT(draft->info.quad_starts[ASHLARI_QUAD_RANGES] <= max_quads);
    ASHLARI_ASSERT(sink.quads == draft->quads + draft->info.quad_starts[ASHLARI_QUAD_RANGES]);
    set_bounds(&found.bounds, &draft->info);
    return ASHLAR_OK;
}
