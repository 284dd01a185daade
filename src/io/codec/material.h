/* The encoding of a material, which saves, deltas and hashes share. docs/formats/records.md
 * specifies it.
 *
 * A material that uses only the fields of release 1.0 has the bytes that it had then. Any other is
 * *extended*: it has further parts, and the record that holds it needs a higher version.
 *
 * `variant` is not among those bytes. Programs for release 1.0 already rotate materials, and must
 * keep their hashes and write what 1.0 can read. So variants have an optional section of their
 * own. */
#ifndef ASHLARI_IO_CODEC_MATERIAL_H
#define ASHLARI_IO_CODEC_MATERIAL_H

#include "grid/material/table.h"
#include "io/record/bytes.h"

/* The definition of `id`. NULL if it has none, or if it equals the default: a nameless opaque
 * cube. */
const ashlar_material *ashlari_material_of(const ashlari_material_table *materials, uint32_t id);

/* These take the results of ashlari_material_read(). */

bool ashlari_material_is_extended(const ashlar_material *material);
/* Whether it differs from an undefined id in anything that is hashed. */
bool ashlari_material_is_hashed(const ashlar_material *material);

/* Equal materials give equal bytes. */
void ashlari_put_material(ashlari_writer *out, const ashlar_material *material);

/* Reads and checks a material. `model` is an array of ashlar_model_quad, whose content is replaced
 * by the quads that the material borrows. Returns ASHLAR_ERROR_CORRUPT unless it is valid. */
ashlar_status ashlari_take_material(ashlari_reader *in, ashlar_up up, ashlari_array *model,
                                    ashlar_material *out_material);

/* One entry of a section of variants. Taking gives false if it is corrupt. */
void ashlari_put_variant(ashlari_writer *out, uint32_t id, uint8_t variant);
bool ashlari_take_variant(ashlari_reader *in, ashlar_material_id *out_id, uint8_t *out_variant);

/* Changes nothing else about the material. */
ashlar_status ashlari_edit_set_variant(ashlar_edit *edit, ashlar_material_id id, uint8_t variant);

#endif
