/* Chunk patches: the run-length coded differences between a chunk and its base. */
#ifndef ASHLARI_IO_DELTA_PATCH_H
#define ASHLARI_IO_DELTA_PATCH_H

#include "io/codec/hash.h"
#include "io/record/bytes.h"
#include "world/edit/edit.h"

/* Appends the patch from `before` to `after`, which are known views of the source grid. */
void ashlari_put_patch(ashlari_writer *out, ashlari_view before, ashlari_view after,
                       ashlar_omit_flags omit);

/* Applies the patch that fills `in` to `chunk`, whose content is `base`. */
ashlar_status ashlari_apply_patch(ashlari_reader *in, ashlar_edit *edit, const int32_t chunk[3],
                                  ashlari_view base, ashlar_omit_flags omit);

#endif
