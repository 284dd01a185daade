/* A chunk and the neighbours that a footprint reaches, each held by a lease. */
#ifndef ASHLARI_GRID_HALO_H
#define ASHLARI_GRID_HALO_H

#include "grid/footprint.h"
#include "grid/root.h"

struct ashlar_halo {
    ashlari_heap *heap;
    size_t size;
    const ashlari_rules *rules;
    ashlari_settings settings;
    uint64_t generation;
    ashlar_footprint footprint;
    int32_t chunk[3];
    ashlar_box offsets;
    int32_t strides[3];
    int32_t own; /* Where the halo's own chunk is among the views. */
    uint32_t lease_count;
    uint32_t unknown_count;
    ashlari_view views[]; /* One for each of `offsets`; absent where the footprint does not read. */
};

/* The view at `x`, `y` and `z` chunks from the halo's own; the offset is within its bounds. */
ASHLARI_INLINE ashlari_view ashlari_halo_view(const ashlar_halo *halo, int32_t x, int32_t y,
                                              int32_t z) {
    return halo->views[halo->own + x + y * halo->strides[1] + z * halo->strides[2]];
}

/* Whether the halo holds all that `footprint` reads. */
bool ashlari_halo_covers(const ashlar_halo *halo, const ashlar_footprint *footprint);

/* Writes the leases from `first` on, `count` of them at most. */
void ashlari_halo_list_leases(const ashlar_halo *halo, uint32_t first, uint32_t count,
                              ashlar_lease *out_leases);

bool ashlari_halo_is_stale(const ashlar_halo *halo, const ashlar_snapshot *snapshot);

#endif
