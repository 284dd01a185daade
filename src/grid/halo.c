#include "grid/halo.h"

#include "base/sized.h"
#include "grid/dense.h"

/* Past the range of coordinates there is nothing, and nothing to wait for. */
static ashlari_view view_beside(const ashlari_grid *grid, const int32_t chunk[3],
                                const int32_t offset[3]) {
    const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
    return ashlari_is_chunk(at) ? ashlari_grid_view(grid, at) : ASHLARI_AIR_TILE;
}

static void take_lease(ashlar_halo *halo, const ashlari_grid *grid, const int32_t offset[3]) {
    const ashlari_view view = view_beside(grid, halo->chunk, offset);
    ashlari_slot_retain(view);
    halo->views[halo->own + offset[0] + offset[1] * halo->strides[1] +
                offset[2] * halo->strides[2]] = view;
    halo->lease_count++;
    halo->unknown_count += view == ASHLARI_UNKNOWN_TILE;
}

static void take_leases(ashlar_halo *halo, const ashlari_grid *grid) {
    const ashlar_box offsets = halo->offsets;
    for (int32_t z = offsets.min[2]; z <= offsets.max[2]; z++) {
        for (int32_t y = offsets.min[1]; y <= offsets.max[1]; y++) {
            const int32_t middle[3] = {0, y, z};
            const int32_t side[3] = {1, y, z};
            if (!ashlari_footprint_reads(&halo->footprint, middle)) continue;
            const bool whole_row = ashlari_footprint_reads(&halo->footprint, side);
            for (int32_t x = whole_row ? offsets.min[0] : 0; x <= (whole_row ? offsets.max[0] : 0);
                 x++) {
                take_lease(halo, grid, (const int32_t[3]){x, y, z});
            }
        }
    }
}

ashlar_status ashlar_halo_create(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                 const ashlar_footprint *footprint, ashlar_halo **out_halo) {
    if (out_halo) *out_halo = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !ashlari_footprint_is_valid(footprint) ||
        !out_halo) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    int32_t strides[4] = {1};
    int32_t own = 0;
    for (int axis = 0; axis < 3; axis++) {
        own -= offsets.min[axis] * strides[axis];
        strides[axis + 1] = strides[axis] * (offsets.max[axis] - offsets.min[axis] + 1);
    }
    const size_t views_size = (size_t)strides[3] * sizeof(ashlari_view);
    ashlar_halo *halo = ashlari_allocate(snapshot->object.heap, sizeof *halo + views_size);
    if (!halo) return ASHLAR_ERROR_MEMORY;
    *halo = (ashlar_halo){.heap = snapshot->object.heap,
                          .size = sizeof *halo + views_size,
                          .rules = snapshot->rules,
                          .settings = snapshot->settings,
                          .generation = snapshot->version,
                          .footprint = *footprint,
                          .chunk = {chunk[0], chunk[1], chunk[2]},
                          .offsets = offsets,
                          .strides = {strides[0], strides[1], strides[2]},
                          .own = own,
                          .lease_count = 0,
                          .unknown_count = 0};
    memset(halo->views, 0, views_size);
    ashlari_retain(halo->rules);
    take_leases(halo, &snapshot->grid);
    *out_halo = halo;
    return ASHLAR_OK;
}

void ashlar_halo_destroy(ashlar_halo *halo) {
    if (!halo) return;
    const size_t count = (halo->size - sizeof *halo) / sizeof(ashlari_view);
    for (size_t i = 0; i < count; i++) ashlari_slot_release(halo->views[i]);
    ashlari_release(halo->rules);
    ashlari_free(halo->heap, halo, halo->size);
}

bool ashlari_halo_covers(const ashlar_halo *halo, const ashlar_footprint *footprint) {
    const ashlar_footprint *held = &halo->footprint;
    bool covers =
        held->neighbors >= footprint->neighbors && !(footprint->channels & ~held->channels);
    for (int axis = 0; axis < 3; axis++) {
        covers &= held->below[axis] >= footprint->below[axis] &&
                  held->above[axis] >= footprint->above[axis];
    }
    return covers;
}

static ashlar_lease lease_at(const ashlar_halo *halo, const int32_t offset[3], ashlari_view view) {
    const int32_t *own = halo->chunk;
    return (ashlar_lease){ashlari_view_version(view),
                          {own[0] + offset[0], own[1] + offset[1], own[2] + offset[2]},
                          0};
}

void ashlari_halo_list_leases(const ashlar_halo *halo, uint32_t first, uint32_t count,
                              ashlar_lease *out_leases) {
    if (first == 0) out_leases[0] = lease_at(halo, (const int32_t[3]){0}, halo->views[halo->own]);
    uint32_t index = 1;
    const ashlari_view *view = halo->views;
    ASHLARI_EACH_IN_BOX (offset, &halo->offsets) {
        if (*view != ASHLARI_ABSENT && view != halo->views + halo->own) {
            if (index >= first && index - first < count)
                out_leases[index - first] = lease_at(halo, offset, *view);
            index++;
        }
        view++;
    }
}

ashlar_status ashlar_halo_get_info(const ashlar_halo *halo, ashlar_halo_info *out_info) {
    if (!halo || !ASHLARI_CAN_WRITE_SIZED(ashlar_halo_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    const ashlar_halo_info info = {.chunk = {halo->chunk[0], halo->chunk[1], halo->chunk[2]},
                                   .generation = halo->generation,
                                   .rules_version = halo->rules->version,
                                   .lease_count = halo->lease_count,
                                   .unknown_count = halo->unknown_count};
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

ashlar_status ashlar_halo_get_lease(const ashlar_halo *halo, uint32_t index,
                                    ashlar_lease *out_lease) {
    if (!halo || index >= halo->lease_count || !out_lease) return ASHLAR_ERROR_ARGUMENT;
    ashlari_halo_list_leases(halo, index, 1, out_lease);
    return ASHLAR_OK;
}

ashlar_status ashlar_halo_read_cells(const ashlar_halo *halo, const ashlar_box *cells,
                                     ashlar_material_id *out_materials, const int64_t strides[3]) {
    ashlari_dense dense;
    if (!halo || !out_materials || !ashlari_dense_init(&dense, cells, strides)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    const ashlar_box chunks = ashlari_chunks_of(cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const ashlar_box local = ashlari_box_in_chunk(cells, chunk);
        ashlari_dense_read_cells(&dense, chunk, &local, ASHLARI_UNKNOWN_TILE, out_materials);

        const int32_t offset[3] = {chunk[0] - halo->chunk[0], chunk[1] - halo->chunk[1],
                                   chunk[2] - halo->chunk[2]};
        if (!ashlari_box_holds(&halo->offsets, offset)) continue;
        const ashlari_view view = ashlari_halo_view(halo, offset[0], offset[1], offset[2]);
        const ashlar_box part = ashlari_footprint_part(&halo->footprint, offset);
        const ashlar_box read = ashlari_box_meet(&local, &part);
        if (view != ASHLARI_ABSENT && !ashlari_box_is_empty(&read)) {
            ashlari_dense_read_cells(&dense, chunk, &read, view, out_materials);
        }
    }
    return ASHLAR_OK;
}

bool ashlari_halo_is_stale(const ashlar_halo *halo, const ashlar_snapshot *snapshot) {
    const ashlari_rules *const rules[2] = {halo->rules, snapshot->rules};
    ASHLARI_EACH_IN_BOX (offset, &halo->offsets) {
        const ashlari_view held = ashlari_halo_view(halo, offset[0], offset[1], offset[2]);
        if (held == ASHLARI_ABSENT) continue;
        if (rules[0] != rules[1] && ashlari_view_any(held, ashlari_is_redefined, rules))
            return true;

        const ashlari_view current = view_beside(&snapshot->grid, halo->chunk, offset);
        if (current == held) continue;
        ashlari_changes changes;
        ashlari_changes_find(held, current, &changes);
        if (ashlari_footprint_sees(&halo->footprint, offset, &changes)) return true;
    }
    return false;
}

ashlar_status ashlar_halo_check_stale(const ashlar_halo *halo, const ashlar_snapshot *snapshot,
                                      uint32_t *out_stale) {
    if (!out_stale) return ASHLAR_ERROR_ARGUMENT;
    const bool valid = halo && snapshot && halo->heap == snapshot->object.heap;
    *out_stale = !valid || ashlari_halo_is_stale(halo, snapshot);
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
