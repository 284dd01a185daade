/* A seeded game in which everything that can be late, repeated or fail is, under a watch that
 * checks the four promises at every root. */
#ifndef TESTS_WORLD_SIMULATION_H
#define TESTS_WORLD_SIMULATION_H

#include "world/disk.h"
#include "world/truth.h"

typedef struct simulation_plan {
    uint64_t seed; /* It also chooses the policy, the budgets, and whether to stream. */
    int steps;
    ashlar_simd simd;
    int64_t first_refusal;  /* The allocation to refuse, counted from 1; 0 refuses none. */
    int64_t refusal_period; /* Then refuse again after so many; 0 never does. */
} simulation_plan;

typedef struct simulation_report {
    uint64_t checksum; /* Of all that was seen in every root. */
    uint64_t roots;
    uint64_t saves;
    uint64_t dropped_loads;
    int64_t allocations;
    uint64_t endings[16];
    uint64_t unfinished_streams; /* Calls that left work for the next. */
} simulation_report;

simulation_report simulate(const simulation_plan *plan);

/* How often the cases that matter came up in games that save. */
typedef struct saving_report {
    uint64_t covered;  /* A background or a box was laid over a saved chunk that was not loaded. */
    uint64_t restored; /* A restore undid an edit to a chunk that its snapshot did not hold. */
    uint64_t replaced; /* One-call saves over the world's own folder. */
    uint64_t refused;  /* Those that would have lost a chunk. */
    uint64_t reopened; /* Chunks that a new world found as they were saved. */
    uint64_t tiles;    /* Navmesh tiles that were validated, summed over the steps. */
} saving_report;

/* A game that edits, unloads, adds backgrounds, loads boxes, restores, saves in every way and
 * reopens, in random order. The seed chooses whether it streams, and whether it keeps a store or a
 * database of its own. Adds to `report`. */
void simulate_saving(uint64_t seed, int steps, saving_report *report);

/* The rest is shared among the simulation's own files. */

enum { MAX_OUT = 24, MAX_BUNDLES = MAP_CHUNKS, MAX_UNSEEN_ROOTS = 512 };

/* What a renderer and a physics engine hold of a chunk, told only by diffs. */
typedef struct mirror {
    const ashlar_mesh *mesh;
    uint64_t generation;
    uint64_t faces;
    bool steady; /* It has been current, and stayed wanted and complete: no mesh means no faces. */
    const ashlar_collider *collider;
    cell_rows boxes;
} mirror;

typedef struct past_edit {
    uint64_t version;
    chunk_set changed;  /* Whose faces it changed. */
    chunk_set complete; /* Whose halos were, before and after. */
    chunk_set seams[3]; /* Whose high face it changed, on either side. */
} past_edit;

typedef struct held_request {
    ashlar_request request;
    ashlar_chunk *read; /* What the disk held when a load began. */
} held_request;

/* A root that has yet to be checked, and the artifacts that were wanted of each chunk in it. */
typedef struct unseen_root {
    ashlar_snapshot *root;
    ashlar_artifacts wanted[MAP_CHUNKS];
} unseen_root;

typedef struct simulation {
    simulation_plan plan;
    simulation_report report;
    test_random random;
    truth model;
    disk store;
    ashlar_world *world;
    bool streams;
    bool by_hand;
    bool short_of_memory;
    /* The allocator. */
    test_allocator counter;
    ashlar_allocator allocator;
    bool in_call; /* The checks' own allocations are neither counted nor refused. */
    /* The host. */
    ashlar_job *jobs[MAX_OUT];
    held_request requests[MAX_OUT];
    ashlar_bundle *bundles[MAX_OUT][MAX_BUNDLES + 1];
    ashlar_request_id last_answered;
    ashlar_viewer viewers[2];
    ashlar_viewer_id viewer_ids[2];
    ashlar_ticket_id ticket;
    int32_t focus[3];
    /* The watch. */
    ashlar_snapshot *watched;
    unseen_root unseen[MAX_UNSEEN_ROOTS];
    size_t unseen_count;
    chunk_set known;
    chunk_set complete;
    mirror mirrors[MAP_CHUNKS];
    past_edit edits[MAX_EDITS];
    size_t edit_count;
    double ticks; /* Of its clock. */
} simulation;

/* One random act of the host. */
void host_step(simulation *game);

/* Finishes all that the host holds. */
void host_drain(simulation *game);

/* Keeps the current root to be checked, if it is new. */
void watch_catch_root(simulation *game);

/* Checks every root since the last call. */
void watch_roots(simulation *game);

chunk_set complete_chunks(const ashlar_snapshot *snapshot, chunk_set *out_known);

#endif
