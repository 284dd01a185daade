/* A world's streaming state as a whole: its beginning, its end and what it has left to do. */
#ifndef ASHLARI_WORLD_STREAM_H
#define ASHLARI_WORLD_STREAM_H

#include "world/stream/resident.h"

/* Checks a caller's options, and resolves the defaults that need no world. Returns any fault. */
const char *ashlari_stream_read_options(const ashlar_stream_options *given,
                                        const ashlar_clock *clock,
                                        ashlar_stream_options *out_options);

/* `span` is that of the world's meshes. NULL if memory ran out. */
ashlari_stream *ashlari_stream_create(ashlari_heap *heap, const ashlar_stream_options *options,
                                      uint32_t span);

/* Accepts NULL. */
void ashlari_stream_destroy(ashlari_stream *stream);

/* See ashlar_world_metrics::stream_backlog. */
uint64_t ashlari_stream_backlog(const ashlar_world *world);

/* Begins an edit by streaming that changes nothing but the sky's covers. */
ashlar_status ashlari_stream_begin_covering(ashlar_world *world, ashlar_edit **out_edit);

#endif
