/* Requests: the loads and saves that a streaming world hands to its host.
 *
 * The host may answer late, twice or never, so a request is a record of its own, found by its id.
 * When its answer is no longer needed, it is cut loose from its chunk's record and stays as an
 * orphan until the host answers. */
#ifndef ASHLARI_WORLD_STREAM_REQUEST_H
#define ASHLARI_WORLD_STREAM_REQUEST_H

#include "world/stream/resident.h"

/* Whether the host still has a load of `chunk` whose answer is not needed. */
bool ashlari_requests_has_orphan(const ashlari_stream *stream, const int32_t chunk[3]);

/* Checks that `id` is a load or has been answered. Gives the load if its answer is still needed,
 * and else NULL. */
ashlar_status ashlari_requests_find_load(const ashlar_world *world, ashlar_request_id id,
                                         const ashlari_request **out_load);

#endif
