/* Sending deltas from one world to another. */
#ifndef TESTS_IO_REPLICA_H
#define TESTS_IO_REPLICA_H

#include "support/mixed.h"

typedef struct packet {
    uint8_t *bytes; /* With no byte to spare, for the caller to free. */
    size_t size;
} packet;

/* `before` and `options` may be NULL. */
packet packet_create(const ashlar_snapshot *before, const ashlar_snapshot *after,
                     const ashlar_delta_options *options);

typedef struct receipt {
    ashlar_status status;
    ashlar_apply_result result;
    ashlar_error error;
} receipt;

/* One whole edit. After a failure it checks that the world is as it was. */
receipt receive(ashlar_world *world, const void *bytes, size_t size, uint32_t flags);

/* Brings `client` from `*sent`, which may be NULL, to the server's state, and `*sent` too. */
receipt send_changes(const ashlar_world *server, ashlar_snapshot **sent, ashlar_world *client,
                     const ashlar_delta_options *options, uint32_t flags);

/* One that derives nothing. */
ashlar_world *new_client(void);

/* `chunks` may be NULL. */
uint64_t hash_world(const ashlar_world *world, const ashlar_box *chunks);

#endif
