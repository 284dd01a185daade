/* The simulation's game with light. It plays in a ravine (ravine.h), with a host that is late in
 * all that it does, and a client that follows by deltas. */
#ifndef TESTS_WORLD_SIMULATION_LIGHT_H
#define TESTS_WORLD_SIMULATION_LIGHT_H

#include "world/ravine.h"

/* How often the cases that matter came up. */
typedef struct light_report {
    uint64_t roots;
    uint64_t far_edits;   /* They changed meshes three or more chunks below them. */
    uint64_t held;        /* A mesh stayed while the sky over it was unknown. */
    uint64_t behind;      /* Gameplay read light from before an edit. */
    uint64_t told_client; /* The client knew the sky under chunks that it lacked. */
    uint64_t by_hand;     /* A mesh whose LOD the viewer chose was checked. */
    uint64_t refusals;
} light_report;

/* The seed chooses the height of the sky, the budgets, the meshes, the kind of deltas, and whether
 * to stream. Every `refusal_period`th allocation fails, unless that is 0. Adds to `report`. */
void simulate_light(uint64_t seed, int steps, int64_t refusal_period, light_report *report);

/* The rest is shared among the game's own files. */

enum { MAX_STATES = 256, MAX_HELD = 16, DOORS = 2 };

/* The ravine after one edit. */
typedef struct lit_state {
    uint64_t version;
    ravine_light light;
    uint64_t meshes[RAVINE_CHUNKS]; /* Hashes, from a world that is never behind. */
} lit_state;

/* What the watch knows of a chunk. */
typedef struct lit_chunk {
    uint64_t mesh; /* Its hash, or 0. */
    uint64_t generation;
    /* Since this version its mesh has been wanted and could be built, and then it was up to date.
     * Otherwise 0. */
    uint64_t steady_since;
    uint64_t light; /* The slot of its stored light. */
} lit_chunk;

typedef struct lit_game {
    test_random random;
    light_report *report;
    int32_t sky_height;
    bool streams;
    bool is_timed;
    ashlar_mesh_options mesh;
    ashlar_world *world;
    ashlar_world *twin;
    /* The allocator. */
    test_allocator counter;
    int64_t refusal_period;
    int64_t allocations;
    bool in_call;
    double ticks;
    /* The truth. */
    ravine_cells cells;
    ashlar_overlay doors[DOORS];
    lit_state *states[MAX_STATES];
    size_t state_count;
    /* The host. */
    ashlar_job *jobs[MAX_HELD];
    ashlar_request requests[MAX_HELD];
    ashlar_viewer_id viewer;
    ashlar_ticket_id ticket;
    /* The client. */
    ashlar_world *client;
    uint32_t cap;
    ashlar_box window;
    ashlar_snapshot *sent;
    ashlar_delta *last_delta;
    /* The watch. */
    ashlar_snapshot *watched;
    lit_chunk chunks[RAVINE_CHUNKS];
} lit_game;

/* Records the truth after an edit that both the world and the twin have had. `top` is the highest
 * cell that it changed. */
void lit_record_state(lit_game *game, int32_t top);

/* Checks the world's root, if it is new. `by_stream` says that streaming alone has made it. */
void lit_watch(lit_game *game, bool by_stream);

/* Checks the client against the snapshot that it was sent last. */
void lit_watch_client(lit_game *game, bool has_caught_up);

/* Checks that `world` has current light in `chunks`, and that it is the flood's. */
void lit_assert_flooded(const lit_game *game, const ashlar_world *world, const ashlar_box *chunks);

#endif
