/* The beginning and the end of a world's streaming state. */
#ifndef ASHLARI_WORLD_STREAM_H
#define ASHLARI_WORLD_STREAM_H

#include "world/stream/resident.h"

/* Checks a caller's options, and resolves the defaults that need no world. Returns any fault. */
const char *ashlari_stream_read_options(const ashlar_stream_options *given,
                                        ashlar_stream_options *out_options);

/* NULL if memory ran out. */
ashlari_stream *ashlari_stream_create(ashlari_heap *heap, const ashlar_stream_options *options);

/* Accepts NULL. */
void ashlari_stream_destroy(ashlari_stream *stream);

#endif
