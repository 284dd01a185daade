/* The section of a chunk record that holds its cells. */
#ifndef ASHLARI_IO_CODEC_CELLS_H
#define ASHLARI_IO_CODEC_CELLS_H

#include "io/codec/codec.h"

/* The kinds of section in a chunk record. One of the first two holds the cells. */
enum {
    ASHLARI_SECTION_CORNERS,
    ASHLARI_SECTION_PLANES,
    ASHLARI_SECTION_EXTRAS, /* And one more for each further extra. */
    ASHLARI_CHUNK_SECTIONS = ASHLARI_SECTION_EXTRAS + ASHLARI_EXTRA_COUNT
};

/* Appends the section that holds the cells to the codec's record. */
void ashlari_codec_put_cells(ashlar_codec *codec, const ashlar_chunk *chunk);

/* Decodes the content of a corners or planes section. The chunk has no extras yet. */
ashlar_status ashlari_codec_take_cells(const ashlar_codec *codec, uint32_t kind, ashlari_reader *in,
                                       ashlar_chunk **out_chunk);

#endif
