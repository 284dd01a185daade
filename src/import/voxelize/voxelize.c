/* Voxelization: a tiled, conservative rasterizer in exact arithmetic, with an optional solid fill.
 *
 * 1. triangle_mesh.c validates the mesh, and rounds its vertices to subcells.
 * 2. For a fill, watertight.c checks that the mesh is closed, and seals its T-junctions.
 * 3. The triangles are binned by chunk. A piece is one pair of a triangle and a chunk that it
 * overlaps.
 * 4. The pieces are sorted by chunk, so that raster.c draws each chunk once, and each column of
 * chunks from the bottom up.
 *
 * The chunks between those of a column contain no surface, so a fill makes them uniform tiles. Time
 * and memory therefore grow with the surface area, and not with the volume. */
#include "base/error.h"
#include "base/sized.h"
#include "import/voxelize/radix_sort.h"
#include "import/voxelize/raster.h"
#include "import/voxelize/triangle_mesh.h"
#include "import/voxelize/watertight.h"
#include "world/edit/edit.h"

#include <math.h>

/* A piece's key is its chunk's position relative to the mesh's minimum, with y in the low bits. */
enum { KEY_BITS = 21 };
static const int key_shifts[3] = {KEY_BITS, 0, 2 * KEY_BITS};
_Static_assert(ASHLAR_MAX_VOXELIZE_EXTENT / ASHLAR_CHUNK_SIZE + 2 < 1 << KEY_BITS,
               "a key holds every chunk of a mesh");

typedef struct voxelizer {
    ashlar_edit *edit;
    ashlar_material_id material;
    bool fills;
    ashlari_triangle_mesh mesh;
    ashlari_array pieces;
    ashlari_raster raster;
} voxelizer;

static uint64_t key_of(const voxelizer *v, const int32_t chunk[3]) {
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(chunk[axis] >= v->mesh.cells.min[axis] >> 4 &&
                       chunk[axis] <= v->mesh.cells.max[axis] >> 4);
        key |= (uint64_t)(chunk[axis] - (v->mesh.cells.min[axis] >> 4)) << key_shifts[axis];
    }
    return key;
}

static void get_chunk(const voxelizer *v, uint64_t key, int32_t out_chunk[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int32_t along = (int32_t)(key >> key_shifts[axis] & ((1 << KEY_BITS) - 1));
        out_chunk[axis] = (v->mesh.cells.min[axis] >> 4) + along;
    }
}

static ashlar_status refuse_size(voxelizer *v) {
    return ashlari_edit_fail(v->edit, ASHLAR_ERROR_LIMIT,
                             "voxelize: the triangles reach into more than %d chunks, or %d "
                             "counted for each triangle; use larger cells",
                             ASHLAR_MAX_EDIT_CHUNKS, ASHLAR_MAX_VOXELIZE_PIECES);
}

/* A fill also needs the triangles that only touch a chunk's bottom face. */
static bool reaches_into(const ashlari_triangle *triangle, const ashlar_box *chunks) {
    ashlari_subcell_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = chunks->min[axis] * (ASHLAR_CHUNK_SIZE * ASHLARI_SUBCELLS) - (axis == 1);
        box.max[axis] = (chunks->max[axis] + 1) * (ASHLAR_CHUNK_SIZE * ASHLARI_SUBCELLS);
    }
    return ashlari_triangle_overlaps_box(triangle, &box);
}

/* Bisects `chunks` recursively down to single chunks, at most 63 calls deep. */
static ashlar_status add_pieces(voxelizer *v, const ashlari_triangle *triangle, uint32_t index,
                                const ashlar_box *chunks) {
    ASHLARI_ASSERT(!ashlari_box_is_empty(chunks));
    if (ashlari_box_is_single(chunks)) {
        if (v->pieces.count == ASHLAR_MAX_VOXELIZE_PIECES) return refuse_size(v);
        return ashlari_array_push(&v->pieces, &(ashlari_record){key_of(v, chunks->min), index});
    }
    int cut = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (chunks->max[axis] - chunks->min[axis] > chunks->max[cut] - chunks->min[cut]) cut = axis;
    }
    ashlar_box halves[2] = {*chunks, *chunks};
    halves[0].max[cut] = (chunks->min[cut] + chunks->max[cut]) >> 1;
    halves[1].min[cut] = halves[0].max[cut] + 1;
    for (int i = 0; i < 2; i++) {
        if (!reaches_into(triangle, &halves[i])) continue;
        ASHLARI_TRY(add_pieces(v, triangle, index, &halves[i]));
    }
    return ASHLAR_OK;
}

/* A triangle reaches into at least as many chunks as its projection along an axis covers. This
 * bound quickly rejects a mesh that is in the wrong units. */
static ashlar_status check_areas(voxelizer *v) {
    const double side = ASHLAR_CHUNK_SIZE * ASHLARI_SUBCELLS;
    double total = 0;
    for (uint32_t index = 0; index < v->mesh.given.triangle_count; index++) {
        ashlari_triangle triangle;
        ashlari_triangle_mesh_get_triangle(&v->mesh, index, &triangle);
        double chunks = 0;
        for (int axis = 0; axis < 3; axis++) {
            chunks = ashlari_fmax(chunks, fabs(triangle.normal[axis]) / (2 * side * side));
        }
        total += chunks;
        if (chunks > ASHLAR_MAX_EDIT_CHUNKS || total > ASHLAR_MAX_VOXELIZE_PIECES) {
            return refuse_size(v);
        }
    }
    return ASHLAR_OK;
}

static ashlar_status list_pieces(voxelizer *v) {
    const size_t count = v->mesh.given.triangle_count + v->mesh.slivers.count;
    for (uint32_t index = 0; index < count; index++) {
        ashlari_triangle triangle;
        if (!ashlari_triangle_mesh_get_triangle(&v->mesh, index, &triangle)) continue;
        ashlar_box cells = ashlari_triangle_cells(&triangle);
        if (v->fills) cells.max[1] = ashlari_cell_of_subcell(triangle.max[1]);
        const ashlar_box chunks = ashlari_chunks_of(&cells);
        ASHLARI_TRY(add_pieces(v, &triangle, index, &chunks));
    }
    ASHLARI_TRY(ashlari_radix_sort(&v->pieces));

    const ashlari_record *pieces = v->pieces.items;
    size_t chunk_count = 1;
    for (size_t i = 1; i < v->pieces.count; i++) chunk_count += pieces[i].key != pieces[i - 1].key;
    return chunk_count > ASHLAR_MAX_EDIT_CHUNKS ? refuse_size(v) : ASHLAR_OK;
}

/* The chunks between the last one and `chunk` are all inside or all outside. */
static ashlar_status fill_gap(voxelizer *v, const int32_t chunk[3]) {
    ashlar_box gap = v->raster.cells;
    gap.min[1] = gap.max[1] + 1;
    gap.max[1] = chunk[1] * ASHLAR_CHUNK_SIZE - 1;
    if (v->raster.windings[0][0] == 0 || ashlari_box_is_empty(&gap)) return ASHLAR_OK;
    /* A closed surface leaves the winding number at 0 above the last chunk of a column. */
    ASHLARI_ASSERT(v->fills && gap.min[0] >> 4 == chunk[0] && gap.min[2] >> 4 == chunk[2]);
    return ashlar_edit_fill_box(v->edit, &gap, v->material);
}

static ashlar_status write_chunk(voxelizer *v, const ashlari_record *pieces, size_t count) {
    ashlari_raster *raster = &v->raster;
    int32_t chunk[3];
    get_chunk(v, pieces[0].key, chunk);
    ASHLARI_TRY(fill_gap(v, chunk));
    ashlari_raster_begin(raster, chunk);
    const ashlar_material_id *materials = v->mesh.given.materials;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = pieces[i].value;
        /* The last triangle wins, so the sort must have kept their order. */
        ASHLARI_ASSERT(i == 0 || index > pieces[i - 1].value);
        ashlari_triangle triangle;
        ashlari_triangle_mesh_get_triangle(&v->mesh, index, &triangle);
        if (index < v->mesh.given.triangle_count) {
            ashlari_raster_draw(raster, &triangle, materials ? materials[index] : v->material);
        }
        if (v->fills) ashlari_raster_count_crossings(raster, &triangle);
    }
    if (v->fills) ashlari_raster_fill(raster, v->material);
    if (!raster->drawn) return ASHLAR_OK;
    return ashlar_edit_write_cells(v->edit, &raster->cells, raster->materials, NULL);
}

static ashlar_status voxelize(voxelizer *v, const ashlar_triangle_soup *mesh,
                              const int32_t offset[3]) {
    ASHLARI_TRY(ashlari_triangle_mesh_read(v->edit, mesh, offset, &v->mesh));
    ASHLARI_TRY(check_areas(v));
    if (v->fills) ASHLARI_TRY(ashlari_make_watertight(v->edit, &v->mesh));
    ASHLARI_TRY(list_pieces(v));
    const ashlari_record *pieces = v->pieces.items;
    for (size_t first = 0, end = 0; first < v->pieces.count; first = end) {
        while (end < v->pieces.count && pieces[end].key == pieces[first].key) end++;
        ASHLARI_TRY(write_chunk(v, pieces + first, end - first));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_voxelize(ashlar_edit *edit, const ashlar_triangle_soup *soup,
                                   ashlar_material_id material,
                                   const ashlar_voxelize_options *options) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    ashlar_voxelize_options given;
    if (!ASHLARI_READ_SIZED(ashlar_voxelize_options, &given, options) || given.reserved ||
        given.flags & ~(uint32_t)ASHLAR_VOXELIZE_FILL) {
        return ashlari_edit_reject(
            edit, "voxelize", "the options have a wrong struct_size, or an unknown flag or field");
    }
    if (material == ASHLAR_UNKNOWN) {
        return ashlari_edit_reject(edit, "voxelize", "the material is ASHLAR_UNKNOWN");
    }
    ashlari_heap *heap = ashlari_edit_heap(edit);
    voxelizer *v = ashlari_allocate_zeroed(heap, sizeof *v);
    if (!v) return ashlari_edit_fail_on(edit, ASHLAR_ERROR_MEMORY);
    v->edit = edit;
    v->material = material;
    v->fills = given.flags & ASHLAR_VOXELIZE_FILL;
    v->pieces = ashlari_array_make(heap, sizeof(ashlari_record));
    const ashlar_status status = voxelize(v, soup, given.offset);
    ashlari_array_clear(&v->pieces);
    ashlari_triangle_mesh_clear(&v->mesh);
    ashlari_free(heap, v, sizeof *v);
    return ashlari_edit_fail_on(edit, status);
}
