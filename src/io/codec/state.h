/* Serializing settings, backgrounds and overlays, and restoring them into an edit.
 * Saves, deltas and hashes share these encodings, which docs/formats/records.md specifies. */
#ifndef ASHLARI_IO_CODEC_STATE_H
#define ASHLARI_IO_CODEC_STATE_H

#include "io/codec/material.h"
#include "world/edit/edit.h"

#define ASHLARI_MAX_OVERLAY_ID ((uint64_t)1 << 62)

/* The cell size and the up axis. */
void ashlari_put_settings(ashlari_writer *out, const ashlari_settings *settings);

/* Reads the whole of a section that names a surface. */
ashlar_status ashlari_take_surface(ashlari_reader *in, ashlar_surface *out_surface);

/* `overlay` must be valid. Its id is not written. */
void ashlari_put_overlay(ashlari_writer *out, const ashlar_overlay *overlay);
/* The checks that need a cell size are left to ashlari_edit_put_overlay(). */
void ashlari_take_overlay(ashlari_reader *in, ashlar_overlay *out_overlay);

void ashlari_put_backgrounds(ashlari_writer *out, const ashlari_backgrounds *backgrounds);
void ashlari_take_backgrounds(ashlari_reader *in, ashlari_backgrounds *out_backgrounds);

/* Fills an empty array of `const ashlari_overlay *` with all overlays, sorted by id. */
ashlar_status ashlari_overlays_list(const ashlari_overlays *overlays, ashlari_array *out_list);

/* Adds or replaces the overlay `id`, and reserves that id. An invalid overlay or id fails the
 * edit with ASHLAR_ERROR_ARGUMENT. */
ashlar_status ashlari_edit_put_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                       const ashlar_overlay *overlay);

/* Keeps the world from handing out ids up to `last`, which is ASHLARI_MAX_OVERLAY_ID at most. */
void ashlari_edit_reserve_overlay_ids(ashlar_edit *edit, ashlar_overlay_id last);

/* Replaces all backgrounds. */
ashlar_status ashlari_edit_put_backgrounds(ashlar_edit *edit,
                                           const ashlari_backgrounds *backgrounds);

#endif
