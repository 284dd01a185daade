/* Gathering a halo's views from a snapshot, and checking later whether they are out of date. */
#include "grid/snapshot/halo.h"

#include "base/sized.h"
#include "grid/snapshot/dense.h"
#include "grid/snapshot/neighbors.h"

/* Space outside the range of coordinates is air, so that nothing waits for it to load. */
ASHLARI_INLINE ashlari_view view_beside(const ashlari_grid *grid, const int32_t chunk[3],
                                        const int32_t offset[3]) {
    const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
    return ashlari_is_chunk(at) ? ashlari_grid_view(grid, at) : ASHLARI_AIR_TILE;
}

/* Looks up the chunks that the footprint reads. */
static void find_views(ashlar_halo *halo, const ashlari_grid *grid) {
    ashlar_box chunks = halo->offsets;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] += halo->chunk[axis];
        chunks.max[axis] += halo->chunk[axis];
    }
    if (halo->footprint.neighbors == 26 && ashlari_has_fast_box(grid, &chunks)) {
        ashlari_box_views(grid, &chunks, halo->views);
        return;
    }
    ashlari_view *next = halo->views;
    ASHLARI_EACH_IN_BOX (at, &halo->offsets) {
        *next++ = ashlari_footprint_reads(&halo->footprint, at) ? view_beside(grid, halo->chunk, at)
                                                                : ASHLARI_ABSENT;
    }
}

ASHLARI_INLINE ashlari_leased_view lease_at(const ashlar_halo *halo, int32_t x, int32_t y,
                                            int32_t z) {
    return (ashlari_leased_view){ashlari_halo_view(halo, x, y, z),
                                 {(int16_t)x, (int16_t)y, (int16_t)z}};
}

/* The chunks along the three axes come first; most footprints read no others. */
static void take_leases(ashlar_halo *restrict halo, const ashlari_grid *restrict grid) {
    find_views(halo, grid);
    const ashlar_box offsets = halo->offsets;
    ashlari_leased_view *restrict next = halo->leases;
    *next++ = lease_at(halo, 0, 0, 0);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t at = -1; at >= offsets.min[axis]; at--)
            *next++ = lease_at(halo, axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
        for (int32_t at = 1; at <= offsets.max[axis]; at++)
            *next++ = lease_at(halo, axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
    }
    const ashlari_view *view = halo->views;
    uint32_t unknown_count = 0;
    for (int32_t z = offsets.min[2]; z <= offsets.max[2]; z++) {
        for (int32_t y = offsets.min[1]; y <= offsets.max[1]; y++) {
            const int row_axes = (y != 0) + (z != 0);
            for (int32_t x = offsets.min[0]; x <= offsets.max[0]; x++, view++) {
                unknown_count += *view == ASHLARI_UNKNOWN_TILE;
                if (row_axes + (x != 0) > 1 && *view != ASHLARI_ABSENT)
                    *next++ = (ashlari_leased_view){*view, {(int16_t)x, (int16_t)y, (int16_t)z}};
            }
        }
    }
    halo->lease_count = (uint32_t)(next - halo->leases);
    halo->unknown_count = unknown_count;
}

/* A faster take_leases() for a halo one chunk wide, as a mesh has. `max_axes` is 1 for the 6 face
 * neighbours, or 3 for all 26. */
ASHLARI_INLINE void take_adjacent_leases(ashlar_halo *restrict halo,
                                         const ashlari_grid *restrict grid, int max_axes) {
    ASHLARI_ASSERT(max_axes == 1 || max_axes == 3);
    static const uint8_t order[27] = {13, 12, 14, 10, 16, 4,  22, 0,  1,  2,  3,  5,  6, 7,
                                      8,  9,  11, 15, 17, 18, 19, 20, 21, 23, 24, 25, 26};
    ashlari_neighbor_views(grid, halo->chunk, max_axes, halo->views);
    const uint32_t count = max_axes == 1 ? 7 : 27;
    uint32_t unknown_count = 0;
    ASHLARI_UNROLL
    for (uint32_t first = 0; first < count; first += 9) {
        ASHLARI_UNROLL
        for (uint32_t i = first; i < first + 9; i++) {
            if (i >= count) break;
            const int at = order[i];
            halo->leases[i] = (ashlari_leased_view){
                halo->views[at],
                {(int16_t)(at % 3 - 1), (int16_t)(at / 3 % 3 - 1), (int16_t)(at / 9 - 1)}};
            unknown_count += halo->views[at] == ASHLARI_UNKNOWN_TILE;
        }
    }
    halo->lease_count = count;
    halo->unknown_count = unknown_count;
}

/* Lists the leases that are chunks rather than tiles. It is branchless, since the CPU cannot
 * predict which they are. */
ASHLARI_INLINE void list_held(ashlar_halo *halo) {
    const ashlari_leased_view *leases = halo->leases;
    const size_t lease_count = halo->lease_count;
    uint16_t *restrict held = halo->held = (uint16_t *)(halo->leases + lease_count);
    size_t count = 0;
    for (size_t i = 0; i < lease_count; i++) {
        held[count] = (uint16_t)i;
        count += !ashlari_is_tile(leases[i].view);
    }
    halo->held_count = (uint32_t)count;
}

static void retain_leases(ashlar_halo *halo) {
    list_held(halo);
    const ashlari_leased_view *leases = halo->leases;
    /* An atomic addition waits for its cache line before the next can start. The first seven have
     * been prefetched if they will be read. */
    for (uint32_t i = 7; i < halo->held_count; i++)
        ashlari_prefetch_range(ashlari_branch_of(leases[halo->held[i]].view), sizeof(ashlar_chunk));
    for (const uint16_t *held = halo->held, *end = held + halo->held_count; held < end; held++)
        ashlari_retain(ashlari_branch_of(leases[*held].view));
}

ASHLARI_INLINE size_t size_for(const ashlar_box *offsets, bool holds_references) {
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)(offsets->max[axis] - offsets->min[axis] + 1);
    return sizeof(ashlar_halo) + count * (sizeof(ashlari_view) + sizeof(ashlari_leased_view) +
                                          (holds_references ? sizeof(uint16_t) : 0));
}

/* Initialises a halo without retaining anything. */
ASHLARI_INLINE void fill(ashlar_halo *halo, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                         const ashlar_footprint *footprint, const ashlar_box *offsets) {
    int32_t strides[4] = {1};
    int32_t own = 0;
    for (int axis = 0; axis < 3; axis++) {
        own -= offsets->min[axis] * strides[axis];
        strides[axis + 1] = strides[axis] * (offsets->max[axis] - offsets->min[axis] + 1);
    }
    *halo = (ashlar_halo){.heap = snapshot->object.heap,
                          .size = size_for(offsets, true),
                          .materials = snapshot->materials,
                          .lods = snapshot->lods,
                          .root = NULL,
                          .light = NULL,
                          .settings = snapshot->settings,
                          .generation = snapshot->version,
                          .footprint = *footprint,
                          .chunk = {chunk[0], chunk[1], chunk[2]},
                          .offsets = *offsets,
                          .strides = {strides[0], strides[1], strides[2]},
                          .own = own,
                          .lease_count = 0,
                          .unknown_count = 0,
                          .held_count = 0,
                          .held = NULL,
                          .may_have_overlays = snapshot->overlays.by_chunk.top != NULL,
                          .leases = (ashlari_leased_view *)(halo->views + strides[3])};
    const bool adjacent = strides[1] == 3 && strides[2] == 9 && strides[3] == 27 && own == 13 &&
                          ashlari_has_fast_neighbors(&snapshot->grid, chunk);
    if (adjacent && footprint->neighbors == 6) {
        take_adjacent_leases(halo, &snapshot->grid, 1);
    } else if (adjacent && footprint->neighbors == 26) {
        take_adjacent_leases(halo, &snapshot->grid, 3);
    } else {
        take_leases(halo, &snapshot->grid);
    }
    ashlari_halo_prefetch(halo);
}

const ashlar_halo *ashlari_halo_borrow(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                       const ashlar_footprint *footprint,
                                       ashlari_halo_storage *storage) {
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    if (size_for(&offsets, false) > sizeof *storage) return NULL;
    fill(&storage->halo, snapshot, chunk, footprint, &offsets);
    return &storage->halo;
}

ashlar_status ashlar_halo_create(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                 const ashlar_footprint *footprint, ashlar_halo **out_halo) {
    if (out_halo) *out_halo = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !ashlari_footprint_is_valid(footprint) ||
        !out_halo) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    ashlar_halo *halo = ashlari_allocate(snapshot->object.heap, size_for(&offsets, true));
    if (!halo) return ASHLAR_ERROR_MEMORY;
    const bool reads_light =
        footprint->flags & ASHLAR_FOOTPRINT_MESH && snapshot->settings.has_light;
    ashlar_footprint wider;
    if (reads_light || (snapshot->materials->features & ASHLARI_HAS_LEVELS &&
                        footprint->flags & ASHLAR_FOOTPRINT_MESH)) {
        wider = *footprint;
        wider.neighbors = 26;
        footprint = &wider;
    }
    fill(halo, snapshot, chunk, footprint, &offsets);
    if (reads_light) ashlari_retain(halo->root = snapshot);
    ashlari_retain(halo->materials);
    ashlari_retain(halo->lods.top);
    retain_leases(halo);
    *out_halo = halo;
    return ASHLAR_OK;
}

void ashlar_halo_destroy(ashlar_halo *halo) {
    if (!halo) return;
    const ashlari_leased_view *leases = halo->leases;
    for (const uint16_t *held = halo->held, *end = held + halo->held_count; held < end; held++)
        ashlari_release(ashlari_branch_of(leases[*held].view));
    ashlari_release(halo->materials);
    ashlari_release(halo->lods.top);
    if (halo->root) ashlari_release(halo->root);
    ashlari_free(halo->heap, halo, halo->size);
}

bool ashlari_halo_covers(const ashlar_halo *halo, const ashlar_footprint *footprint) {
    const ashlar_footprint *held = &halo->footprint;
    bool covers = held->neighbors >= footprint->neighbors &&
                  !(footprint->channels & ~held->channels) && !(footprint->flags & ~held->flags);
    for (int axis = 0; axis < 3; axis++) {
        covers &= held->below[axis] >= footprint->below[axis] &&
                  held->above[axis] >= footprint->above[axis];
    }
    return covers;
}

ashlar_status ashlar_halo_get_info(const ashlar_halo *halo, ashlar_halo_info *out_info) {
    if (!halo || !ASHLARI_CAN_WRITE_SIZED(ashlar_halo_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    const ashlar_halo_info info = {.chunk = {halo->chunk[0], halo->chunk[1], halo->chunk[2]},
                                   .generation = halo->generation,
                                   .rules_version = halo->materials->version,
                                   .lease_count = halo->lease_count,
                                   .unknown_count = halo->unknown_count};
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

ashlar_status ashlar_halo_get_lease(const ashlar_halo *halo, uint32_t index,
                                    ashlar_lease *out_lease) {
    if (!halo || index >= halo->lease_count || !out_lease) return ASHLAR_ERROR_ARGUMENT;
    *out_lease = ashlari_halo_lease(halo, index);
    return ASHLAR_OK;
}

/* Clips `local`, a box in `chunk`, to the footprint, and gets that chunk's view. False if nothing
 * is left. */
static bool clip_to_footprint(const ashlar_halo *halo, const int32_t chunk[3], ashlar_box *local,
                              ashlari_view *out_view) {
    const int32_t offset[3] = {chunk[0] - halo->chunk[0], chunk[1] - halo->chunk[1],
                               chunk[2] - halo->chunk[2]};
    if (!ashlari_box_contains(&halo->offsets, offset) ||
        !ashlari_footprint_reads(&halo->footprint, offset))
        return false;
    *out_view = ashlari_halo_view(halo, offset[0], offset[1], offset[2]);
    const ashlar_box part = ashlari_footprint_part(&halo->footprint, offset);
    *local = ashlari_box_intersection(local, &part);
    return !ashlari_box_is_empty(local);
}

ashlar_status ashlar_halo_read_cells(const ashlar_halo *halo, const ashlar_box *cells,
                                     ashlar_material_id *out_materials, const int64_t strides[3]) {
    ashlari_dense dense;
    if (!halo || !out_materials || !ashlari_dense_init(&dense, cells, strides)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ashlar_box local = ashlari_box_in_chunk(cells, chunk);
        ashlari_dense_read_cells(&dense, chunk, &local, ASHLARI_UNKNOWN_TILE, out_materials);
        ashlari_view view;
        if (clip_to_footprint(halo, chunk, &local, &view))
            ashlari_dense_read_cells(&dense, chunk, &local, view, out_materials);
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_halo_read_channel(const ashlar_halo *halo, const ashlar_box *cells,
                                       ashlar_channel channel, void *out_values,
                                       const int64_t strides[3]) {
    ashlari_dense dense;
    if (!halo || channel >= ASHLARI_CHANNEL_COUNT || !(halo->footprint.channels >> channel & 1) ||
        !out_values || !ashlari_dense_init(&dense, cells, strides)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        ashlar_box local = ashlari_box_in_chunk(cells, chunk);
        ashlari_dense_read_channel(&dense, chunk, &local, NULL, out_values);
        ashlari_view view;
        if (clip_to_footprint(halo, chunk, &local, &view)) {
            ashlari_dense_read_channel(&dense, chunk, &local, ashlari_view_extra(view, channel),
                                       out_values);
        }
    }
    return ASHLAR_OK;
}

/* Gets the offset of lease `index`, and returns whether `footprint` reads that chunk. */
static bool reads_lease(const ashlar_halo *halo, const ashlar_footprint *footprint, uint32_t index,
                        int32_t out_offset[3]) {
    for (int axis = 0; axis < 3; axis++) out_offset[axis] = halo->leases[index].offset[axis];
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    return ashlari_box_contains(&offsets, out_offset) &&
           ashlari_footprint_reads(footprint, out_offset);
}

bool ashlari_halo_is_stale(const ashlar_halo *halo, const ashlar_footprint *footprint,
                           const ashlar_snapshot *snapshot) {
    ASHLARI_ASSERT(halo->heap == snapshot->object.heap);
    const ashlari_material_table *const materials[2] = {halo->materials, snapshot->materials};
    for (uint32_t i = 0; i < halo->lease_count; i++) {
        const ashlari_view held = halo->leases[i].view;
        int32_t offset[3];
        if (!reads_lease(halo, footprint, i, offset)) continue;
        if (materials[0] != materials[1] && ashlari_view_any(held, ashlari_is_redefined, materials))
            return true;

        const ashlari_view current = view_beside(&snapshot->grid, halo->chunk, offset);
        if (current == held) continue;
        ashlari_changes changes;
        ashlari_mask changed;
        ashlari_changes_find(held, current, &changes);
        ashlari_footprint_select(footprint, &changes, &changed);
        if (ashlari_footprint_sees(footprint, offset, &changed)) return true;
    }
    return false;
}

bool ashlari_halo_has_unknown(const ashlar_halo *halo, const ashlar_footprint *footprint) {
    for (uint32_t i = 0; halo->unknown_count > 0 && i < halo->lease_count; i++) {
        int32_t offset[3];
        if (halo->leases[i].view == ASHLARI_UNKNOWN_TILE && reads_lease(halo, footprint, i, offset))
            return true;
    }
    return false;
}

ashlar_halo *ashlari_halo_flatten(const ashlar_halo *halo) {
    ashlar_halo *flat = ashlari_allocate(halo->heap, halo->size);
    if (!flat) return NULL;
    /* A borrowed halo ends with its leases. */
    memcpy(flat, halo,
           (size_t)((const char *)(halo->leases + halo->lease_count) - (const char *)halo));
    flat->leases =
        (ashlari_leased_view *)((char *)flat + ((const char *)halo->leases - (const char *)halo));
    flat->may_have_overlays = false;
    flat->root = NULL;
    ashlari_retain(flat->materials);
    ashlari_retain(flat->lods.top);
    bool whole = true;
    for (uint32_t i = 0; i < flat->lease_count; i++) {
        ashlari_leased_view *held = &flat->leases[i];
        held->view = ashlari_view_flatten(flat->heap, held->view);
        flat->views[flat->own + held->offset[0] + held->offset[1] * flat->strides[1] +
                    held->offset[2] * flat->strides[2]] = held->view;
        whole &= held->view != ASHLARI_ABSENT;
    }
    list_held(flat);
    if (whole) return flat;
    ashlar_halo_destroy(flat);
    return NULL;
}
