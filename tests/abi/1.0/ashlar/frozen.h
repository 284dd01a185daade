/** @file
 *  Frozen images: a snapshot as one read-only buffer with no pointers, for a GPU or a mapped file.
 *
 *  An image holds cells, channels, game bytes, materials, backgrounds and the overlays that are on.
 *  It holds no derived data, and no versions: a hit's `version` is 0. In all else each call here
 *  answers as its namesake does for the snapshot, to the bit. docs/frozen.md has the layout.
 *  Everything here may be called from any thread, and the queries never allocate. */
#ifndef ASHLAR_FROZEN_H
#define ASHLAR_FROZEN_H

#include "chunk.h"
#include "ray.h"

/** An image that has been checked. It borrows the bytes, and belongs to no world. */
typedef struct ashlar_frozen ashlar_frozen;

enum { ASHLAR_FROZEN_ALIGNMENT = 8 /**< Of an image's first byte, and of its size. */ };

/** Bits of ashlar_freeze_options::flags. What is left out reads as if it was never written. */
enum {
    ASHLAR_FREEZE_NO_LIGHT = 1 << 0,
    ASHLAR_FREEZE_NO_DENSITY = 1 << 1,
    ASHLAR_FREEZE_NO_GAME_BYTES = 1 << 2
};

/** For ashlar_snapshot_freeze(). */
typedef struct ashlar_freeze_options {
    uint32_t struct_size;
    uint32_t flags;
    const ashlar_box *chunks; /**< All else is unknown in the image. NULL is everywhere. */
} ashlar_freeze_options;

/** Writes an image of `snapshot` to `out_bytes`, which is aligned, and its size to `out_size`.
 *
 *  With a NULL `out_bytes` it only measures. If `capacity` is less than the size, nothing is
 *  written to `out_bytes` and the status is ASHLAR_ERROR_LIMIT; so it is, with a size of 0, for an
 *  image of 16 GiB or more. It allocates only for a box of chunks. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_snapshot_freeze(const ashlar_snapshot *snapshot,
                                                const ashlar_freeze_options *options,
                                                void *out_bytes, size_t capacity, size_t *out_size,
                                                ashlar_error *error);

/** For ashlar_frozen_open(). */
typedef struct ashlar_frozen_options {
    uint32_t struct_size;
    ashlar_simd simd;                  /**< As for a world. */
    const ashlar_allocator *allocator; /**< Copied. NULL is malloc. */
} ashlar_frozen_options;

/** Checks every byte of an image, in time that follows its size, and copies none. `bytes` is
 *  aligned, and must stay as it is until the image is closed. Bytes past the image are ignored.
 *
 *  Another format, or a newer one, is ASHLAR_ERROR_UNSUPPORTED. A truncated, damaged or
 *  contradictory image is ASHLAR_ERROR_CORRUPT. `options` may be NULL. */
ASHLAR_API ashlar_status ashlar_frozen_open(const void *bytes, size_t size,
                                            const ashlar_frozen_options *options,
                                            ashlar_frozen **out_frozen, ashlar_error *error);

/** Ends the loan of the bytes. Accepts NULL. */
ASHLAR_API void ashlar_frozen_close(ashlar_frozen *frozen);

/** An image as a whole. */
typedef struct ashlar_frozen_info {
    uint32_t struct_size;
    ashlar_up up;
    double cell_size;
    uint64_t size; /**< In bytes. */
    /** Holds all that is not air, save for backgrounds and the unknown space around the world. May
     *  be empty. */
    ashlar_box cells;
    uint32_t leaf_count; /**< Chunks that are more than one material. */
    uint32_t background_count;
} ashlar_frozen_info;

/** Describes the image as a whole. */
ASHLAR_API ashlar_status ashlar_frozen_get_info(const ashlar_frozen *frozen,
                                                ashlar_frozen_info *out_info);

/** See ashlar_snapshot_get_material(). */
ASHLAR_API ashlar_status ashlar_frozen_get_material(const ashlar_frozen *frozen,
                                                    ashlar_material_id id,
                                                    ashlar_material *out_material);

/** See ashlar_snapshot_get_cell(). */
ASHLAR_API ashlar_status ashlar_frozen_get_cell(const ashlar_frozen *frozen, const int32_t cell[3],
                                                ashlar_material_id *out_material);

/** See ashlar_snapshot_get_cell_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_get_cell_batch(const ashlar_frozen *frozen,
                                                      const int32_t *cells, size_t count,
                                                      ashlar_material_id *out_materials);

/** Reads one cell of a channel. One that is unknown reads as 0. */
ASHLAR_API ashlar_status ashlar_frozen_get_channel(const ashlar_frozen *frozen,
                                                   const int32_t cell[3], ashlar_channel channel,
                                                   uint8_t *out_value);

/** See ashlar_snapshot_get_game_bytes(). They lie in the image. */
ASHLAR_API ashlar_status ashlar_frozen_get_game_bytes(const ashlar_frozen *frozen,
                                                      const int32_t chunk[3],
                                                      const void **out_bytes, size_t *out_size);

/** See ashlar_snapshot_cast_ray(). */
ASHLAR_API ashlar_status ashlar_frozen_cast_ray(const ashlar_frozen *frozen, const ashlar_ray *ray,
                                                const ashlar_ray_options *options,
                                                ashlar_ray_hit *out_hit);

/** See ashlar_snapshot_cast_ray_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_cast_ray_batch(const ashlar_frozen *frozen,
                                                      const ashlar_ray *rays, size_t count,
                                                      const ashlar_ray_options *options,
                                                      ashlar_ray_hit *out_hits);

/** See ashlar_cast_begin(). The cast borrows the image, and goes on with ashlar_cast_next(). */
ASHLAR_API ashlar_status ashlar_cast_begin_frozen(ashlar_cast *cast, const ashlar_frozen *frozen,
                                                  const ashlar_ray *ray,
                                                  const ashlar_ray_options *options);

/** See ashlar_snapshot_check_sight(). */
ASHLAR_API ashlar_status ashlar_frozen_check_sight(const ashlar_frozen *frozen,
                                                   const double from[3], const double to[3],
                                                   const ashlar_ray_options *options,
                                                   ashlar_sight *out_sight);

/** See ashlar_snapshot_check_sight_batch(). */
ASHLAR_API ashlar_status ashlar_frozen_check_sight_batch(const ashlar_frozen *frozen,
                                                         const double *from, const double *to,
                                                         size_t count,
                                                         const ashlar_ray_options *options,
                                                         ashlar_sight *out_sights);

#endif
