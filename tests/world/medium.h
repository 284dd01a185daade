/* Where a simulated game saves: the library's store on a disk in memory, or a database of its own
 * with a record for each chunk and one for the state. */
#ifndef TESTS_WORLD_MEDIUM_H
#define TESTS_WORLD_MEDIUM_H

#include "io/store/fake_disk.h"
#include "world/host.h"

/* Chunks from (-3, -1, -2) to (2, 0, 0), which straddle the tree's nodes on every axis. */
enum { PLOT_CHUNKS = 6 * 2 * 3 };
const int32_t *plot_chunk(int index);

/* What the generator makes. */
enum { GENERATED = 3 };

typedef struct medium {
    fake_disk *disk; /* NULL for a database. */
    ashlar_store *store;
    ashlar_codec *codec;
    byte_copy records[PLOT_CHUNKS];
    byte_copy state;
} medium;

medium medium_create(bool is_store);
void medium_destroy(medium *save);

void medium_open(medium *save, ashlar_world *world);
void medium_close(medium *save);

/* A reference to the chunk as it was saved, or NULL. */
ashlar_chunk *medium_read(const medium *save, int index);

/* Saves the world as it is now. A store can do so `from_snapshot` too. */
void medium_save(medium *save, ashlar_world *world, bool streams, bool from_snapshot);

/* Streams and answers all requests. True if that took a save. */
bool medium_serve(medium *save, ashlar_world *world);

/* ashlar_snapshot_save() with ASHLAR_STORE_REPLACE, on a store that is closed. */
ashlar_status medium_replace(medium *save, const ashlar_snapshot *snapshot);

#endif
