/** @file
 *  Halos, for engines that drive derivation themselves. ashlar_world_update() needs none of this.
 *
 *  A halo is a chunk with the border that a derivation reads around it. It holds a lease on each
 *  chunk in it, and on nothing else, so a slow job does not keep a whole snapshot alive. It never
 *  changes. Everything here may be called from any thread. */
#ifndef ASHLAR_HALO_H
#define ASHLAR_HALO_H

#include "material.h"

/** A chunk and its border, as they were in one snapshot. */
typedef struct ashlar_halo ashlar_halo;

enum { ASHLAR_MAX_HALO_WIDTH = 128 };

/** Bits of ashlar_footprint::flags. */
enum {
    /** It reads objects and doors as such. Every footprint sees the cells that overlays set. */
    ASHLAR_FOOTPRINT_OVERLAYS = 1 << 0
};

/** What a derivation reads beyond its own chunk. */
typedef struct ashlar_footprint {
    uint32_t below[3];  /**< Cells past the chunk's low side on each axis. */
    uint32_t above[3];  /**< Cells past its high side. */
    uint32_t neighbors; /**< 6 for faces alone, 18 with the edges, 26 with the corners. */
    uint32_t channels;  /**< Bit n is set if it reads ::ashlar_channel n. */
    uint32_t flags;
    uint32_t reserved;
} ashlar_footprint;

/** One chunk that a halo holds. */
typedef struct ashlar_lease {
    uint64_t version;         /**< 0 if the chunk was unknown. */
    uint64_t overlay_version; /**< Differs whenever the overlays on it do; 0 if it had none. */
    int32_t chunk[3];
    uint32_t reserved;
} ashlar_lease;

/** Where a halo is, and what it was taken from. */
typedef struct ashlar_halo_info {
    uint32_t struct_size;
    int32_t chunk[3];
    uint64_t generation; /**< The version of the snapshot that it came from. */
    uint64_t rules_version;
    uint32_t lease_count;
    uint32_t unknown_count; /**< Leases on unknown chunks. With any, the halo is incomplete. */
} ashlar_halo_info;

/** Leases `chunk` and the neighbours that `footprint` reaches. Unknown chunks are no error. */
ASHLAR_API ashlar_status ashlar_halo_create(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                            const ashlar_footprint *footprint,
                                            ashlar_halo **out_halo);

/** Ends the halo's leases. Accepts NULL. */
ASHLAR_API void ashlar_halo_destroy(ashlar_halo *halo);

/** Describes the halo. */
ASHLAR_API ashlar_status ashlar_halo_get_info(const ashlar_halo *halo, ashlar_halo_info *out_info);

/** Reads lease `index`. Lease 0 is on the halo's own chunk. */
ASHLAR_API ashlar_status ashlar_halo_get_lease(const ashlar_halo *halo, uint32_t index,
                                               ashlar_lease *out_lease);

/** Copies a box of world cells as ashlar_snapshot_read_cells() does, with overlays applied. Cells
 *  outside the footprint read as ASHLAR_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_halo_read_cells(const ashlar_halo *halo, const ashlar_box *cells,
                                                ashlar_material_id *out_materials,
                                                const int64_t strides[3]);

/** Sets `out_stale` to 1 if `snapshot`, of the same world, differs from the halo anywhere in its
 *  footprint, or in a material that its chunks use; else to 0. */
ASHLAR_API ashlar_status ashlar_halo_check_stale(const ashlar_halo *halo,
                                                 const ashlar_snapshot *snapshot,
                                                 uint32_t *out_stale);

#endif
