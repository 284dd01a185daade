/* A chunk and the neighbours that a footprint reaches, each held by a lease. */
#ifndef ASHLARI_GRID_SNAPSHOT_HALO_H
#define ASHLARI_GRID_SNAPSHOT_HALO_H

#include "grid/overlay/footprint.h"
#include "grid/snapshot/root.h"

typedef struct ashlari_leased_view {
    ashlari_view view;
    int16_t offset[3];
} ashlari_leased_view;

struct ashlar_halo {
    ashlari_heap *heap;
    size_t size;
    const ashlari_material_table *materials;
    ashlari_tree levels;
    ashlari_settings settings;
    uint64_t generation;
    ashlar_footprint footprint;
    int32_t chunk[3];
    ashlar_box offsets;
    int32_t strides[3];
    int32_t own; /* Where the halo's own chunk is among the views. */
    uint32_t lease_count;
    uint32_t unknown_count;
    bool may_have_overlays;
    ashlari_leased_view *leases; /* Its own chunk first. They follow the views in memory. */
    ashlari_view views[]; /* One for each of `offsets`; set only where the footprint reads. */
};

/* Enough for a chunk and its 26 neighbours. */
typedef union ashlari_halo_storage {
    ashlar_halo halo;
    char bytes[sizeof(ashlar_halo) + 27 * (sizeof(ashlari_view) + sizeof(ashlari_leased_view))];
} ashlari_halo_storage;

/* A halo in `room` that lasts as long as the snapshot, or NULL if it does not fit. It is never
 * destroyed and counts nothing, so threads that work side by side write to no common memory. */
const ashlar_halo *ashlari_halo_borrow(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                       const ashlar_footprint *footprint,
                                       ashlari_halo_storage *room);

/* The view at `x`, `y` and `z` chunks from the halo's own; the footprint reads it. */
ASHLARI_INLINE ashlari_view ashlari_halo_view(const ashlar_halo *halo, int32_t x, int32_t y,
                                              int32_t z) {
    return halo->views[halo->own + x + y * halo->strides[1] + z * halo->strides[2]];
}

/* Whether the halo holds all that `footprint` reads. */
bool ashlari_halo_covers(const ashlar_halo *halo, const ashlar_footprint *footprint);

static inline ashlar_lease ashlari_halo_lease(const ashlar_halo *halo, uint32_t index) {
    const ashlari_leased_view *held = &halo->leases[index];
    const int32_t *own = halo->chunk;
    const ashlari_overlay_list *overlays = ashlari_view_overlays(held->view);
    return (ashlar_lease){
        ashlari_view_version(held->view),
        overlays ? overlays->version : 0,
        {own[0] + held->offset[0], own[1] + held->offset[1], own[2] + held->offset[2]},
        0};
}

/* Whether `snapshot` differs anywhere in `footprint`, which the halo covers. */
bool ashlari_halo_is_stale(const ashlar_halo *halo, const ashlar_footprint *footprint,
                           const ashlar_snapshot *snapshot);

/* Whether any chunk that `footprint` reads is unknown. */
bool ashlari_halo_has_unknown(const ashlar_halo *halo, const ashlar_footprint *footprint);

/* A halo of the same cells whose views have no patches, or NULL. Its leases are its own, so it does
 * not tell the versions of overlays. */
ashlar_halo *ashlari_halo_flatten(const ashlar_halo *halo);

#endif
