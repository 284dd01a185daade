/* A halo is the input for building one chunk's derived data: that chunk, and the neighbours that a
 * footprint reads (also known as an apron, or ghost cells).
 *
 * It holds a lease, which is a reference, on each of those chunks instead of on the whole snapshot.
 * So a slow job keeps little memory alive, and its result can be checked against a newer snapshot
 * chunk by chunk. */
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
    ashlari_tree lods;
    const ashlar_snapshot *root; /* A reference, only with ASHLAR_FOOTPRINT_MESH in a lit world. */
    struct ashlari_light_reader *light; /* Only in a copy for one build: see mesh/light/reader.h. */
    ashlari_settings settings;
    uint64_t generation;
    ashlar_footprint footprint;
    int32_t chunk[3];
    ashlar_box offsets;
    int32_t strides[3];
    int32_t own; /* The index of the central chunk in `views`. */
    uint32_t lease_count;
    uint32_t unknown_count;
    uint32_t held_count;
    bool may_have_overlays;
    ashlari_leased_view *leases; /* The central chunk first. They follow `views` in memory. */
    /* The indices of the leases that are chunks, not tiles, and so hold a reference. They follow
     * `leases` in memory. A borrowed halo has none. */
    uint16_t *held;
    ashlari_view views[]; /* One for each of `offsets`; set only where the footprint reads. */
};

/* Enough for a chunk and its 26 neighbours. */
typedef union ashlari_halo_storage {
    ashlar_halo halo;
    char bytes[sizeof(ashlar_halo) + 27 * (sizeof(ashlari_view) + sizeof(ashlari_leased_view))];
} ashlari_halo_storage;

/* Builds a halo in `storage`, or returns NULL if it does not fit. It borrows from the snapshot and
 * must not be destroyed. It changes no reference count, so parallel jobs do not contend for cache
 * lines. */
const ashlar_halo *ashlari_halo_borrow(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                       const ashlar_footprint *footprint,
                                       ashlari_halo_storage *storage);

/* The view at an offset in chunks from the central one. The footprint must read that chunk. */
ASHLARI_INLINE ashlari_view ashlari_halo_view(const ashlar_halo *halo, int32_t x, int32_t y,
                                              int32_t z) {
    ASHLARI_ASSERT(ashlari_box_contains(&halo->offsets, (const int32_t[3]){x, y, z}));
    return halo->views[halo->own + x + y * halo->strides[1] + z * halo->strides[2]];
}

/* Most users of a halo read the whole central chunk, and the occupancy of its face neighbours. This
 * starts loading those, unless the chunk is empty. */
ASHLARI_INLINE void ashlari_halo_prefetch(const ashlar_halo *halo) {
    const ashlar_chunk *own = ashlari_view_chunk(halo->views[halo->own]);
    if (!own || own->branch.solid == 0) return;
    ashlari_prefetch_range(own, own->branch.object.size);
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        if ((face & 1 ? halo->offsets.max : halo->offsets.min)[face / 2] == 0) continue;
        const int32_t step = halo->strides[face / 2] * (face & 1 ? 1 : -1);
        const ashlar_chunk *next = ashlari_view_chunk(halo->views[halo->own + step]);
        if (next) ashlari_prefetch_range(next, sizeof *next + 520);
    }
}

/* Whether the halo holds all that `footprint` reads. */
bool ashlari_halo_covers(const ashlar_halo *halo, const ashlar_footprint *footprint);

static inline ashlar_lease ashlari_halo_lease(const ashlar_halo *halo, uint32_t index) {
    ASHLARI_ASSERT(index < halo->lease_count);
    const ashlari_leased_view *held = &halo->leases[index];
    const int32_t *own = halo->chunk;
    const ashlari_overlay_list *overlays =
        halo->may_have_overlays ? ashlari_view_overlays(held->view) : NULL;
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

/* A copy in which each patch is encoded as a plain chunk, or NULL if memory ran out. Its leases no
 * longer have the versions of overlays. */
ashlar_halo *ashlari_halo_flatten(const ashlar_halo *halo);

#endif
