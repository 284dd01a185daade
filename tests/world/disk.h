/* What answers a streaming world: saved chunks, over a generator. */
#ifndef TESTS_WORLD_DISK_H
#define TESTS_WORLD_DISK_H

#include "world/host.h"

typedef enum terrain {
    GROUND, /* Rock below y = 0, and a floor of four cells above that. */
    RUBBLE  /* Loose cubes in every chunk, so that each has a large mesh. */
} terrain;

typedef struct disk {
    ashlar_world *saved; /* A plain world, so that it shares no memory with the one under test. */
    terrain kind;
    ashlar_chunk *rock;
    ashlar_chunk *mixed;
    size_t loads;
    size_t saves;
} disk;

disk disk_open(terrain kind);
void disk_close(disk *store);

/* A reference to what a load gets now; NULL is air. */
ashlar_chunk *disk_read(const disk *store, const int32_t chunk[3]);
void disk_write(disk *store, const int32_t chunk[3], const ashlar_chunk *content);

/* Does what a request asks, and completes it. */
ashlar_ending disk_answer(disk *store, ashlar_world *world, const ashlar_request *request);

/* Answers every request that can be taken, and returns how many. */
size_t disk_serve(disk *store, ashlar_world *world);

/* Runs frames until nothing has happened for several. Fails if that never comes. */
void stream_until_idle(ashlar_world *world, disk *store);

ashlar_request take_request(ashlar_world *world);
ashlar_viewer_id add_viewer(ashlar_world *world, const ashlar_viewer *viewer);
ashlar_ticket_id add_ticket(ashlar_world *world, const ashlar_box *chunks,
                            ashlar_artifacts artifacts);

#endif
