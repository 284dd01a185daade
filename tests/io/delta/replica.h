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

/* A sender's side of a series of capped deltas. Begin with all zeros but `window` and `cap`. */
typedef struct feed {
    ashlar_box window;
    const int32_t *center;
    uint32_t cap;
    ashlar_omit_flags omit;
    ashlar_delta *last;     /* For the caller to destroy. */
    ashlar_delta_info info; /* Of that. */
} feed;

/* Makes the next delta from the server's state, and checks that it keeps within the cap. */
packet feed_next(feed *series, const ashlar_world *server);

/* The same, and `client` must accept it. Returns its size. */
size_t feed_send(feed *series, const ashlar_world *server, ashlar_world *client);

/* One that derives nothing. */
ashlar_world *new_client(void);

/* `chunks` may be NULL. */
uint64_t hash_world(const ashlar_world *world, const ashlar_box *chunks);
uint64_t hash_without(const ashlar_world *world, const ashlar_box *chunks, ashlar_omit_flags omit);

#endif
