/* Materials, backgrounds and overlays as bytes, and back into an edit. Saves, deltas and hashes
 * share these forms, which docs/formats/records.md specifies. */
#ifndef ASHLARI_IO_CODEC_STATE_H
#define ASHLARI_IO_CODEC_STATE_H

#include "io/record/bytes.h"
#include "world/edit/edit.h"

#define ASHLARI_MAX_OVERLAY_ID ((uint64_t)1 << 62)

/* NULL if `id` is a nameless opaque cube, whether by definition or for lack of one. */
const ashlar_material *ashlari_material_of(const ashlari_material_table *materials, uint32_t id);

/* Equal materials give equal bytes, once ashlari_material_read() has resolved them. */
void ashlari_put_material(ashlari_writer *out, const ashlar_material *material);
/* Fails the reader unless the material is valid. */
void ashlari_take_material(ashlari_reader *in, ashlar_material *out_material);

/* `overlay` is valid. Its id is not part of it. */
void ashlari_put_overlay(ashlari_writer *out, const ashlar_overlay *overlay);
/* The last checks need a cell size, and are left to ashlari_edit_put_overlay(). */
void ashlari_take_overlay(ashlari_reader *in, ashlar_overlay *out_overlay);

void ashlari_put_backgrounds(ashlari_writer *out, const ashlari_backgrounds *backgrounds);
void ashlari_take_backgrounds(ashlari_reader *in, ashlari_backgrounds *out_backgrounds);

/* Fills an empty array of `const ashlari_overlay *` with all of them, by rising id. */
ashlar_status ashlari_overlays_list(const ashlari_overlays *overlays, ashlari_array *out_list);

/* Adds or replaces the overlay `id`, which the world will not hand out afterwards. An invalid
 * overlay or id spoils the edit with ASHLAR_ERROR_ARGUMENT. */
ashlar_status ashlari_edit_put_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                       const ashlar_overlay *overlay);

/* Keeps the world from handing out ids up to `last`, which is ASHLARI_MAX_OVERLAY_ID at most. */
void ashlari_edit_reserve_overlay_ids(ashlar_edit *edit, ashlar_overlay_id last);

/* Replaces all backgrounds. */
ashlar_status ashlari_edit_put_backgrounds(ashlar_edit *edit,
                                           const ashlari_backgrounds *backgrounds);

#endif
