/* The state of encoding one delta, which the encoders of its sections share. */
#ifndef ASHLARI_IO_DELTA_ENCODER_H
#define ASHLARI_IO_DELTA_ENCODER_H

#include "io/delta/delta.h"

typedef struct ashlari_delta_encoder {
    ashlari_heap *heap;
    ashlar_omit_flags omit;
    ashlari_compressor compressor;
    ashlar_codec *codec;                             /* Created on first use. */
    bool has_extended_materials;                     /* They need version 3. */
    ashlari_writer sections[ASHLARI_DELTA_SECTIONS]; /* Their content, not yet compressed. */
    ashlari_writer scratch;
} ashlari_delta_encoder;

/* What is compared. In each pair, index 0 is the side before the delta and 1 the side after it. */
typedef struct ashlari_delta_sides {
    const ashlar_snapshot *roots[2];
    const ashlari_overlays *overlays[2];
    ashlar_box windows[2];
    bool has_window;
} ashlari_delta_sides;

void ashlari_delta_encoder_init(ashlari_delta_encoder *encoder, ashlari_heap *heap,
                                const ashlar_delta_options *options);
void ashlari_delta_encoder_clear(ashlari_delta_encoder *encoder);

/* Whether no section has any content yet. */
bool ashlari_delta_is_empty(const ashlari_delta_encoder *encoder);

void ashlari_delta_put_materials(ashlari_delta_encoder *encoder,
                                 const ashlari_material_table *before,
                                 const ashlari_material_table *after);

/* Call this after the sections that hold changes. */
void ashlari_delta_put_id_range(ashlari_delta_encoder *encoder, uint64_t before, uint64_t after);

/* Writes the sections to `record`, in the lowest version of the format that has them all. */
ashlar_status ashlari_delta_finish(ashlari_delta_encoder *encoder, ashlari_writer *record);

/* Visits the chunks that are in the window of `side` and not in the other one. It reads `tree`,
 * or that side's source grid if `tree` is NULL. */
ashlar_status ashlari_delta_visit_window_difference(const ashlari_delta_sides *sides, int side,
                                                    const ashlari_tree *tree,
                                                    ashlari_visitor *visitor, void *user);

/* The overlay `id` if it reaches into `window`, and else NULL. */
const ashlari_overlay *ashlari_find_in_window(const ashlari_overlays *overlays,
                                              ashlar_overlay_id id, const ashlar_box *window);

#endif
