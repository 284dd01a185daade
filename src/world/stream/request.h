/* Loads and saves that the host has. */
#ifndef ASHLARI_WORLD_STREAM_REQUEST_H
#define ASHLARI_WORLD_STREAM_REQUEST_H

#include "world/stream/resident.h"

/* What a chunk, or NULL, counts against the flight budget. */
uint64_t ashlari_content_bytes(const ashlar_chunk *content);

/* Whether a load of `chunk` is out whose answer is not needed. */
bool ashlari_requests_has_orphan(const ashlari_stream *stream, const int32_t chunk[3]);

#endif
