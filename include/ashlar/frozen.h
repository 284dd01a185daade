/** @file
 *  Frozen images: a snapshot baked into one read-only buffer with no pointers, for upload to a GPU
 *  or for a memory-mapped file.
 *
 *  Write an image with ashlar_snapshot_freeze(). To query it on the CPU, open it with
 *  ashlar_frozen_open(); no world is needed. docs/frozen.md describes the layout.
 *
 *  An image holds cells, channels, game bytes, materials, backgrounds and the enabled overlays. It
 *  holds no derived data and no versions, so a hit's `version` is 0. Apart from that, each query
 *  gives bit for bit the same result as the corresponding query on the snapshot.
 *
 *  Every call here is thread-safe, and the queries never allocate. */
#ifndef ASHLAR_FROZEN_H
#define ASHLAR_FROZEN_H

#include "chunk.h"
#include "ray.h"

/** A validated image, ready for queries. It borrows the bytes, and belongs to no world. */
typedef struct ashlar_frozen ashlar_frozen;

enum {
    ASHLAR_FROZEN_ALIGNMENT = 8 /**< An image's address and size are multiples of this. */
};

/** Bits of ashlar_freeze_options::flags, which leave data out of the image. That data then reads as
 *  if it had never been written. */
enum {
    ASHLAR_FREEZE_NO_LIGHT = 1 << 0,
    ASHLAR_FREEZE_NO_DENSITY = 1 << 1,
    ASHLAR_FREEZE_NO_GAME_BYTES = 1 << 2
};

/** Options for ashlar_snapshot_freeze(). */
typedef struct ashlar_freeze_options {
    uint32_t struct_size;
    uint32_t flags;
    /** The chunks to include; all others are unknown in the image. NULL means everywhere. */
    const ashlar_box *chunks;
} ashlar_freeze_options;

/** Writes an image of `snapshot` to `out_bytes`, and its size to `out_size`. Pass NULL for
 *  `out_bytes` to get the size alone.
 *
 *  `out_bytes` must be aligned to ASHLAR_FROZEN_ALIGNMENT. If `capacity` is less than the size, the
 *  call writes nothing there and returns ASHLAR_ERROR_LIMIT. An image of 16 GiB or more also gives
 *  ASHLAR_ERROR_LIMIT, with a size of 0. The call allocates only if `options` limits it to a box of
 *  chunks. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_freeze(const ashlar_snapshot *snapshot,
                                                const ashlar_freeze_options *options,
                                                void *out_bytes, size_t capacity, size_t *out_size,
                                                ashlar_error *error);

/** Options for ashlar_frozen_open(). */
typedef struct ashlar_frozen_options {
    uint32_t struct_size;
    ashlar_simd simd;                  /**< As in ::ashlar_world_options. */
    const ashlar_allocator *allocator; /**< Copied. NULL means malloc. */
} ashlar_frozen_options;

/** Opens an image for queries, without copying it. Every byte is validated, in time proportional to
 *  the size.
 *
 *  `bytes` must be aligned to ASHLAR_FROZEN_ALIGNMENT, and must not change until the image is
 *  closed. Bytes past the end of the image are ignored.
 *
 *  Returns ASHLAR_ERROR_UNSUPPORTED for another format or a newer one, and ASHLAR_ERROR_CORRUPT for
 *  a truncated, damaged or inconsistent image. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_frozen_open(const void *bytes, size_t size,
                                            const ashlar_frozen_options *options,
                                            ashlar_frozen **out_frozen, ashlar_error *error);

/** Closes the image, after which you may free its bytes. Accepts NULL. */
ASHLAR_API void ashlar_frozen_close(ashlar_frozen *frozen);

/** The settings, size and bounds of an image. */
typedef struct ashlar_frozen_info {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size;
    uint64_t size; /**< In bytes. */
    /** An AABB around everything but air, not counting backgrounds and the unknown space around the
     *  world. May be empty. */
    ashlar_box cells;
    uint32_t leaf_count; /**< The number of chunks with more than one material. */
    uint32_t background_count;
} ashlar_frozen_info;

/** Gets an image's settings, size and bounds. */
ASHLAR_API ashlar_status ashlar_frozen_get_info(const ashlar_frozen *frozen,
                                                ashlar_frozen_info *out_info);

/** Gets the definition of a material. See ashlar_snapshot_get_material(). */
ASHLAR_API ashlar_status ashlar_frozen_get_material(const ashlar_frozen *frozen,
                                                    ashlar_material_id id,
                                                    ashlar_material *out_material);

/** Reads the material of one cell. See ashlar_snapshot_get_cell(). */
ASHLAR_API ashlar_status ashlar_frozen_get_cell(const ashlar_frozen *frozen, const int32_t cell[3],
                                                ashlar_material_id *out_material);

/** Reads the materials of many cells. See ashlar_snapshot_get_cell_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_get_cell_batch(const ashlar_frozen *frozen,
                                                      const int32_t *cells, size_t count,
                                                      ashlar_material_id *out_materials);

/** Reads one cell's value in a channel. An unknown cell reads as 0. */
ASHLAR_API ashlar_status ashlar_frozen_get_channel(const ashlar_frozen *frozen,
                                                   const int32_t cell[3], ashlar_channel channel,
                                                   uint8_t *out_value);

/** Gets a chunk's game bytes, as a pointer into the image. See ashlar_snapshot_get_game_bytes(). */
ASHLAR_API ashlar_status ashlar_frozen_get_game_bytes(const ashlar_frozen *frozen,
                                                      const int32_t chunk[3],
                                                      const void **out_bytes, size_t *out_size);

/** Raycasts against the image. See ashlar_snapshot_cast_ray(). */
ASHLAR_API ashlar_status ashlar_frozen_cast_ray(const ashlar_frozen *frozen, const ashlar_ray *ray,
                                                const ashlar_ray_options *options,
                                                ashlar_ray_hit *out_hit);

/** Runs many raycasts against the image. See ashlar_snapshot_cast_ray_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_cast_ray_batch(const ashlar_frozen *frozen,
                                                      const ashlar_ray *rays, size_t count,
                                                      const ashlar_ray_options *options,
                                                      ashlar_ray_hit *out_hits);

/** Starts a resumable raycast, as ashlar_cast_begin() does. The cast borrows the image. Get its
 *  hits with ashlar_cast_next(). */
ASHLAR_API ashlar_status ashlar_cast_begin_frozen(ashlar_cast *cast, const ashlar_frozen *frozen,
                                                  const ashlar_ray *ray,
                                                  const ashlar_ray_options *options);

/** Tests the line of sight between two points. See ashlar_snapshot_check_sight(). */
ASHLAR_API ashlar_status ashlar_frozen_check_sight(const ashlar_frozen *frozen,
                                                   const double from[3], const double to[3],
                                                   const ashlar_ray_options *options,
                                                   ashlar_sight *out_sight);

/** Tests many lines of sight. See ashlar_snapshot_check_sight_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_check_sight_batch(const ashlar_frozen *frozen,
                                                         const double *from, const double *to,
                                                         size_t count,
                                                         const ashlar_ray_options *options,
                                                         ashlar_sight *out_sights);

#endif
