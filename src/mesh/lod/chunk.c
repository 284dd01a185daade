/* Filling LOD chunks from a halo, and presenting them to the block mesher as halos of their own. */
#include "mesh/lod/chunk.h"

#include "mesh/lod/downsample.h"

enum { HALO_SIZE = sizeof(ashlari_halo_storage) };

typedef struct resample_scratch {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t light[ASHLAR_CHUNK_CELLS];
    ashlari_coarse_cell shown[ASHLAR_CHUNK_CELLS]; /* One chunk of the world, at its own LOD. */
} resample_scratch;

static int32_t view_index(const int32_t chunk[3]) {
    for (int axis = 0; axis < 3; axis++) ASHLARI_ASSERT(chunk[axis] >= -1 && chunk[axis] <= 4);
    return chunk[0] + 1 + 6 * (chunk[1] + 1) + 36 * (chunk[2] + 1);
}

/* The cells of the chunk at `offset`, at its LOD, that lie in or against a box of the mesh's. */
static ashlar_box shown_part(const ashlari_mesh_plan *plan, const int32_t offset[3], uint32_t lod,
                             const ashlar_box *own) {
    ashlar_box cells = ashlari_box_refine(own, (int32_t)plan->lod);
    const ashlar_box layer = ashlari_box_cube(-1, 16 * plan->chunks);
    cells = ashlari_box_intersection(&cells, &layer);
    cells = ashlari_box_in_chunk(&cells, offset);
    return ashlari_box_coarsen(&cells, (int32_t)lod);
}

/* What several finer cells are to the face of one coarse cell. */
static ashlari_coarse_cell merge(const ashlari_material_table *materials,
                                 const resample_scratch *work, const ashlar_box *part) {
    ashlari_coarse_cell all = work->shown[ashlari_cell_index(part->min)];
    ASHLARI_EACH_IN_BOX (at, part) {
        const ashlari_coarse_cell one = work->shown[ashlari_cell_index(at)];
        if (one.light > all.light) all.light = one.light;
        if (ashlari_traits_of(materials, one.material)->opaque_cube) continue;
        const bool agrees =
            all.material == one.material || ashlari_traits_of(materials, all.material)->opaque_cube;
        all.material =
            agrees && ashlari_is_clear_cube(materials, one.material) ? one.material : ASHLAR_AIR;
    }
    return all;
}

/* Paints those of the mesh's `cells` that lie in the world's chunk at `offset`. */
static void resample(const ashlari_mesh_plan *plan, int32_t inset, const ashlar_box *cells,
                     const int32_t offset[3], resample_scratch *work) {
    const ashlari_material_table *materials = plan->halo->materials;
    const ashlari_view view = ashlari_halo_view(plan->halo, offset[0], offset[1], offset[2]);
    if (view == ASHLARI_AIR_TILE) return;
    const uint32_t lod = ashlari_plan_lod_at(plan, offset);
    const ashlar_box chunk = ashlari_box_at(offset);
    ashlar_box own = ashlari_box_refine(&chunk, 4 - (int32_t)plan->lod);
    own = ashlari_box_intersection(&own, cells);
    const ashlar_box needed = shown_part(plan, offset, lod, &own);
    ashlari_downsampler downsampler = {.materials = materials, .lod = lod, .up = plan->up};
    ASHLARI_EACH_IN_BOX (at, &needed)
        work->shown[ashlari_cell_index(at)] = ashlari_downsample(&downsampler, view, at);

    ASHLARI_EACH_IN_BOX (at, &own) {
        int32_t from[3];
        for (int axis = 0; axis < 3; axis++) from[axis] = (at[axis] * (1 << plan->lod) & 15) >> lod;
        ashlari_coarse_cell cell;
        if (lod >= plan->lod) {
            cell = work->shown[ashlari_cell_index(from)];
        } else {
            const ashlar_box single = ashlari_box_at(at);
            const ashlar_box part = shown_part(plan, offset, lod, &single);
            cell = merge(materials, work, &part);
        }
        const uint32_t to =
            ashlari_cell_index((const int32_t[3]){at[0] + inset, at[1] + inset, at[2] + inset});
        work->cells[to] = cell.material;
        work->light[to] = cell.light;
    }
}

/* Only shading reads past the mesh's edges and corners. */
static bool is_read(const ashlari_mesh_plan *plan, const int32_t offset[3]) {
    int outside = 0;
    for (int axis = 0; axis < 3; axis++)
        outside += offset[axis] < 0 || offset[axis] >= plan->chunks;
    return outside <= 1 || plan->options->flags & ASHLARI_MESH_SHADED;
}

/* A counted view, which is absent if memory ran out. */
static ashlari_view make_view(const ashlari_mesh_plan *plan, int32_t inset, const int32_t chunk[3],
                              resample_scratch *work) {
    if (plan->lod == 0 && !is_read(plan, chunk)) return ASHLARI_AIR_TILE;
    if (plan->lod == 0 && ashlari_plan_lod_at(plan, chunk) == 0) {
        const ashlari_view view = ashlari_halo_view(plan->halo, chunk[0], chunk[1], chunk[2]);
        ashlari_slot_retain(view);
        return view;
    }
    ashlar_box cells = ashlari_box_cube(-1, plan->side);
    const ashlar_box whole = ashlari_cells_of_chunk(chunk);
    if (!inset) cells = ashlari_box_intersection(&cells, &whole);
    memset(work, 0, offsetof(resample_scratch, shown));
    const ashlar_box offsets = ashlari_box_coarsen(&cells, 4 - (int32_t)plan->lod);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        if (is_read(plan, offset)) resample(plan, inset, &cells, offset, work);
    }
    ashlari_heap *heap = plan->halo->heap;
    ashlar_chunk *made = ashlari_chunk_encode(heap, work->cells);
    if (!made) return ASHLARI_ABSENT;
    made->version = 0;
    if (plan->options->flags & ASHLAR_MESH_LIGHT &&
        ashlari_channel_pack(heap, work->light, &made->extras[ASHLAR_CHANNEL_LIGHT]) != ASHLAR_OK) {
        ashlari_release(made);
        return ASHLARI_ABSENT;
    }
    return ashlari_chunk_into_slot(made);
}

static ashlar_halo *make_halo(const ashlari_mesh_plan *plan) {
    ashlar_halo *halo = ashlari_allocate(plan->halo->heap, HALO_SIZE);
    if (!halo) return NULL;
    *halo = (ashlar_halo){.heap = plan->halo->heap,
                          .materials = plan->halo->materials,
                          .settings = plan->halo->settings,
                          .footprint = {.below = {1, 1, 1},
                                        .above = {1, 1, 1},
                                        .neighbors = 26,
                                        .channels = plan->halo->footprint.channels},
                          .offsets = ashlari_box_cube(-1, 1),
                          .strides = {1, 3, 9},
                          .own = ashlari_neighbor_index(0, 0, 0),
                          .lease_count = 27,
                          .leases = (ashlari_leased_view *)(halo->views + 27)};
    return halo;
}

ashlar_status ashlari_lod_chunks_create(const ashlari_mesh_plan *plan,
                                        ashlari_lod_chunks *out_set) {
    ASHLARI_ASSERT(plan->side >= 1 && plan->side <= 64 &&
                   plan->side << plan->lod == 16 * plan->chunks);
    *out_set = (ashlari_lod_chunks){
        .count = (plan->side + 15) / 16, .inset = plan->side < 16, .halo = make_halo(plan)};
    resample_scratch *work = ashlari_allocate(plan->halo->heap, sizeof *work);
    bool whole = work && out_set->halo;
    const ashlar_box chunks = ashlari_box_cube(-1, out_set->count);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (!whole) break;
        const bool unused = out_set->inset && (chunk[0] | chunk[1] | chunk[2]);
        const ashlari_view view =
            unused ? ASHLARI_AIR_TILE : make_view(plan, out_set->inset, chunk, work);
        out_set->views[view_index(chunk)] = view;
        whole = view != ASHLARI_ABSENT;
    }
    ashlari_free(plan->halo->heap, work, sizeof *work);
    return whole ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

void ashlari_lod_chunks_destroy(const ashlari_mesh_plan *plan, ashlari_lod_chunks *set) {
    for (size_t i = 0; i < sizeof set->views / sizeof set->views[0]; i++)
        ashlari_slot_release(set->views[i]);
    ashlari_free(plan->halo->heap, set->halo, HALO_SIZE);
}

const ashlar_halo *ashlari_lod_chunks_halo(ashlari_lod_chunks *set, const int32_t chunk[3]) {
    ashlar_halo *halo = set->halo;
    ASHLARI_EACH_IN_BOX (side, &halo->offsets) {
        const int32_t at[3] = {chunk[0] + side[0], chunk[1] + side[1], chunk[2] + side[2]};
        const int32_t index = ashlari_neighbor_index(side[0], side[1], side[2]);
        halo->views[index] = set->views[view_index(at)];
        ASHLARI_ASSERT(halo->views[index] != ASHLARI_ABSENT);
        halo->leases[(index + 27 - halo->own) % 27] = (ashlari_leased_view){
            halo->views[index], {(int16_t)side[0], (int16_t)side[1], (int16_t)side[2]}};
    }
    return halo;
}
