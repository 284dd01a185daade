/* The state of encoding one delta, which the encoders of its sections share. */
#ifndef ASHLARI_IO_DELTA_ENCODER_H
#define ASHLARI_IO_DELTA_ENCODER_H

#include "io/delta/delta.h"

/* In each pair, index 0 is the side before the delta and 1 the side after it. */
typedef struct ashlari_delta_encoder {
    const ashlar_snapshot *roots[2];
    ashlar_box windows[2];
    bool has_window;
    int32_t compression_level;
    ashlari_writer content; /* The section being written. */
    ashlari_writer scratch;
} ashlari_delta_encoder;

/* Visits the chunks that are in the window of `side` and not in the other one. It reads `tree`,
 * or that side's source grid if `tree` is NULL. */
ashlar_status ashlari_delta_visit_window_difference(const ashlari_delta_encoder *encoder, int side,
                                                    const ashlari_tree *tree,
                                                    ashlari_visitor *visitor, void *user);

#endif
