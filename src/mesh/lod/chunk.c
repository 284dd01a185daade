/* Filling LOD chunks from a halo, and presenting them to the block mesher as halos of their own. */
#include "mesh/lod/chunk.h"

#include "base/error.h"
#include "mesh/lod/downsample.h"

typedef struct resample_scratch {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint16_t light[ASHLAR_CHUNK_CELLS];
    ashlari_coarse_cell shown[ASHLAR_CHUNK_CELLS]; /* One chunk of the world, at its own LOD. */
    uint8_t bytes[ASHLAR_CHUNK_CELLS]; /* These two hold `light` as a chunk stores it. */
    ashlari_mask planes[ASHLARI_LIGHT_PLANES];
} resample_scratch;

/* The cells of the chunk at `offset`, at its LOD, that lie in or against a box of the mesh's. */
static ashlar_box shown_part(const ashlari_mesh_plan *plan, const int32_t offset[3], uint32_t lod,
                             const ashlar_box *own) {
    ashlar_box cells = ashlari_box_refine(own, (int32_t)plan->lod);
    const ashlar_box layer = ashlari_box_cube(-1, 16 * plan->chunks);
    cells = ashlari_box_intersection(&cells, &layer);
    cells = ashlari_box_in_chunk(&cells, offset);
    return ashlari_box_coarsen(&cells, (int32_t)lod);
}

/* The clear cube that hides only what both materials hide, or air. `first` may be an opaque cube,
 * which hides everything. */
static ashlar_material_id in_common(const ashlari_material_table *materials,
                                    ashlar_material_id first, ashlar_material_id second) {
    if (first == second || ashlari_traits_of(materials, first)->opaque_cube)
        return ashlari_clear_form(materials, second);
    if (!(materials->features & ASHLARI_LIQUID_FEATURES)) return ASHLAR_AIR;
    const ashlar_material_id liquid = ashlari_liquid_in(materials, first);
    return ashlari_is_same_liquid(materials, liquid, ashlari_liquid_in(materials, second))
               ? liquid
               : ASHLAR_AIR;
}

/* What several finer cells are to the face of one coarse cell. */
static ashlari_coarse_cell merge(const ashlari_mesh_plan *plan, const resample_scratch *work,
                                 const ashlar_box *part) {
    const ashlari_material_table *materials = plan->halo->materials;
    ashlari_coarse_cell all = work->shown[ashlari_cell_index(part->min)];
    ASHLARI_EACH_IN_BOX (at, part) {
        const ashlari_coarse_cell one = work->shown[ashlari_cell_index(at)];
        all.light = ashlari_light_max(plan->options->flags, all.light, one.light);
        if (ashlari_traits_of(materials, one.material)->opaque_cube) continue;
        all.material = in_common(materials, all.material, one.material);
    }
    return all;
}

/* Paints those of the mesh's `cells` that lie in the world's chunk at `offset`. */
static void resample(const ashlari_mesh_plan *plan, int32_t inset, const ashlar_box *cells,
                     const int32_t offset[3], resample_scratch *work) {
    const uint32_t flags = plan->options->flags;
    const ashlari_view view = ashlari_halo_view(plan->halo, offset[0], offset[1], offset[2]);
    if (view == ASHLARI_AIR_TILE && !(flags & ASHLAR_MESH_WORLD_LIGHT)) return;
    const uint32_t lod = ashlari_plan_lod_at(plan, offset);
    const ashlar_box chunk = ashlari_box_at(offset);
    ashlar_box own = ashlari_box_refine(&chunk, 4 - (int32_t)plan->lod);
    own = ashlari_box_intersection(&own, cells);
    const ashlar_box needed = shown_part(plan, offset, lod, &own);
    ashlari_downsampler downsampler = {
        .halo = plan->halo, .flags = flags, .lod = lod, .up = plan->up};
    ASHLARI_EACH_IN_BOX (at, &needed)
        work->shown[ashlari_cell_index(at)] = ashlari_downsample(&downsampler, offset, at);

    ASHLARI_EACH_IN_BOX (at, &own) {
        int32_t from[3];
        for (int axis = 0; axis < 3; axis++) from[axis] = (at[axis] * (1 << plan->lod) & 15) >> lod;
        ashlari_coarse_cell cell;
        if (lod >= plan->lod) {
            cell = work->shown[ashlari_cell_index(from)];
        } else {
            const ashlar_box single = ashlari_box_at(at);
            const ashlar_box part = shown_part(plan, offset, lod, &single);
            cell = merge(plan, work, &part);
        }
        const uint32_t to =
            ashlari_cell_index((const int32_t[3]){at[0] + inset, at[1] + inset, at[2] + inset});
        work->cells[to] = cell.material;
        work->light[to] = cell.light;
    }
}

/* Only shading, shores and the slopes of liquids read past the mesh's edges and corners. */
static bool is_read(const ashlari_mesh_plan *plan, const int32_t offset[3]) {
    int outside = 0;
    for (int axis = 0; axis < 3; axis++)
        outside += offset[axis] < 0 || offset[axis] >= plan->chunks;
    return outside <= 1 || plan->options->flags & ASHLARI_MESH_SHADED || plan->has_shores ||
           (plan->lod == 0 && plan->halo->materials->features & ASHLARI_HAS_LEVELS);
}

static ashlar_status store_bytes(ashlari_heap *heap, resample_scratch *work, ashlar_chunk *chunk) {
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) work->bytes[i] = (uint8_t)work->light[i];
    return ashlari_channel_pack(heap, work->bytes, &chunk->extras[ASHLAR_CHANNEL_LIGHT]);
}

static ashlar_status store_planes(const ashlar_halo *halo, resample_scratch *work,
                                  ashlari_slot *out_light) {
    memset(work->planes, 0, sizeof work->planes);
    for (size_t row = 0; row < 256; row++) {
        uint64_t words[4];
        memcpy(words, work->light + 16 * row, sizeof words);
        uint64_t used = words[0] | words[1] | words[2] | words[3];
        used |= used >> 32;
        for (used = (used | used >> 16) & 0xFFFF; used; used &= used - 1) {
            const uint32_t plane = ashlari_lowest_bit(used);
            /* The multiply gathers a bit from each of a word's four cells into its top. */
            uint64_t bits = 0;
            for (uint32_t i = 0; i < 4; i++)
                bits |=
                    (words[i] >> plane & 0x0001000100010001U) * 0x1000200040008000U >> 60 << 4 * i;
            work->planes[plane].rows[row] = (uint16_t)bits;
        }
    }
    const ashlari_mask *planes[ASHLARI_LIGHT_PLANES];
    for (size_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++)
        planes[plane] = &work->planes[plane];
    *out_light = ASHLARI_KERNEL_FOR(halo->settings.simd, ashlari_light_encode)(halo->heap, planes,
                                                                               ASHLARI_ABSENT);
    return *out_light == ASHLARI_ABSENT ? ASHLAR_ERROR_MEMORY : ASHLAR_OK;
}

/* A counted view, which is absent if memory ran out. With the world's light, a chunk that is not
 * the world's own gets that in `out_light`. */
static ashlari_view make_view(const ashlari_mesh_plan *plan, int32_t inset, const int32_t chunk[3],
                              resample_scratch *work, ashlari_slot *out_light) {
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
        (out_light ? store_planes(plan->halo, work, out_light) : store_bytes(heap, work, made)) !=
            ASHLAR_OK) {
        ashlari_release(made);
        return ASHLARI_ABSENT;
    }
    return ashlari_chunk_into_slot(made);
}

static int32_t view_index(const ashlar_halo *halo, const int32_t chunk[3]) {
    return chunk[0] + 1 + halo->strides[1] * (chunk[1] + 1) + halo->strides[2] * (chunk[2] + 1);
}

static size_t view_count(const ashlar_halo *halo) {
    return (size_t)halo->strides[1] * (size_t)halo->strides[2];
}

static ashlar_status make_views(const ashlari_mesh_plan *plan, ashlari_lod_chunks *set) {
    ashlar_halo *halo = set->halo;
    memset(halo->views, 0, view_count(halo) * sizeof *halo->views);
    resample_scratch *work = ashlari_allocate(halo->heap, sizeof *work);
    bool whole = work != NULL;
    const ashlar_box chunks = ashlari_box_cube(-1, set->count);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (!whole) break;
        const bool unused = set->inset && (chunk[0] | chunk[1] | chunk[2]);
        ashlari_slot *light = halo->light ? &set->light.slots[view_index(halo, chunk)] : NULL;
        if (light && unused) *light = ashlari_light_tile(0);
        const ashlari_view view =
            unused ? ASHLARI_AIR_TILE : make_view(plan, set->inset, chunk, work, light);
        halo->views[view_index(halo, chunk)] = view;
        whole = view != ASHLARI_ABSENT;
    }
    ashlari_free(halo->heap, work, sizeof *work);
    return whole ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

static void borrow_views(const ashlari_mesh_plan *plan, ashlari_lod_chunks *set) {
    ashlari_view *restrict next = set->halo->views;
    const int32_t count = set->count;
    for (int32_t z = -1; z <= count; z++) {
        for (int32_t y = -1; y <= count; y++) {
            for (int32_t x = -1; x <= count; x++) *next++ = ashlari_halo_view(plan->halo, x, y, z);
        }
    }
}

ashlar_status ashlari_lod_chunks_create(const ashlari_mesh_plan *plan,
                                        ashlari_lod_chunks *out_set) {
    ASHLARI_ASSERT(plan->side >= 1 && plan->side <= 64 &&
                   plan->side << plan->lod == 16 * plan->chunks);
    static const uint8_t finest[27] = {0};
    const int32_t count = (plan->side + 15) / 16;
    const int32_t width = count + 2;
    const ashlari_light_reader *light = plan->halo->light;
    const size_t views = (size_t)width * (size_t)width * (size_t)width;
    const size_t size =
        sizeof(ashlar_halo) + views * (sizeof(ashlari_view) + (light ? sizeof(ashlari_slot) : 0));
    *out_set = (ashlari_lod_chunks){.count = count,
                                    .inset = plan->side < 16,
                                    .owns_views = memcmp(plan->lods, finest, sizeof finest) != 0,
                                    .halo = ashlari_allocate(plan->halo->heap, size)};
    if (!out_set->halo) return ASHLAR_ERROR_MEMORY;
    *out_set->halo = (ashlar_halo){.heap = plan->halo->heap,
                                   .size = size,
                                   .materials = plan->halo->materials,
                                   .settings = plan->halo->settings,
                                   .offsets = ashlari_box_cube(-1, 1),
                                   .strides = {1, width, width * width}};
    memcpy(out_set->lowest, plan->halo->chunk, sizeof out_set->lowest);
    if (light) {
        out_set->halo->light = &out_set->light;
        ashlari_light_reader_open(&out_set->light, light->root, light->by_hand,
                                  out_set->halo->views + views, views);
    }
    if (out_set->owns_views) return make_views(plan, out_set);
    borrow_views(plan, out_set);
    return ASHLAR_OK;
}

ashlar_status ashlari_lod_chunks_destroy(ashlari_lod_chunks *set) {
    ashlar_halo *halo = set->halo;
    if (!halo) return ASHLAR_OK;
    for (size_t i = 0; set->owns_views && i < view_count(halo); i++)
        ashlari_slot_release(halo->views[i]);
    const ashlar_status status =
        halo->light ? ashlari_light_reader_close(halo->light, view_count(halo)) : ASHLAR_OK;
    ashlari_free(halo->heap, halo, halo->size);
    return status;
}

const ashlar_halo *ashlari_lod_chunks_halo(ashlari_lod_chunks *set, const int32_t chunk[3]) {
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_ASSERT(chunk[axis] >= 0 && chunk[axis] < set->count);
        /* The light of the world's own chunks is looked up by this. They occur only at LOD 0. */
        set->halo->chunk[axis] = set->lowest[axis] + chunk[axis];
    }
    set->halo->own = view_index(set->halo, chunk);
    return set->halo;
}
