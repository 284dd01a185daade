/* A small world, and one object of every kind, each made when it is first asked for. */
#ifndef TESTS_API_RIG_H
#define TESTS_API_RIG_H

#include "support/support.h"

/* The chunks from -2 to 1 are known. A floor fills y = 0 for x and z from -8 to 7. */
enum { STONE = 1, SLAB = 2, WALKER = 0 };

extern test_allocator rig_counter;

typedef struct rig_state {
    uint64_t content; /* A hash of what the world holds, and what is saved. */
    uint64_t books;   /* And one of its version and its queues. */
} rig_state;

rig_state rig_observe(void);

void rig_open_edit(void);
/* Commits the edit, if one is open. */
ashlar_status rig_commit(ashlar_error *error);

/* Whether anything has been lent that a call may change. */
bool rig_is_used(void);

/* Does the work that is queued, or a little of it, and returns a hash of what results. */
uint64_t rig_settle(bool wholly);

/* Hands back the job and the pool's jobs. */
void rig_stop_work(void);
void rig_begin_search(void);

/* Destroys everything. False if memory is left over. */
bool rig_clear(void);

typedef struct byte_span {
    const void *data;
    size_t size;
} byte_span;

/* These are only read. */
const ashlar_snapshot *the_snapshot(void);
const ashlar_snapshot *an_older_snapshot(void);
const ashlar_chunk *the_chunk(void);
const ashlar_mesh *the_mesh(void);
const ashlar_mesh *the_smooth_mesh(void);
const ashlar_triangle_collider *the_triangle_collider(void);
const ashlar_collider *the_collider(void);
const ashlar_nav_tile *the_tile(void);
const ashlar_path *the_path(void);
const ashlar_diff *the_diff(void);
const ashlar_delta *the_delta(void); /* From the snapshot to the older one. */
const ashlar_frozen *the_frozen(void);
const ashlar_vox *the_vox(void);
const ashlar_halo *the_halo(void);
ashlar_overlay_id the_door(void);
byte_span chunk_record(void);
byte_span state_record(void);
byte_span delta_bytes(void);
byte_span image_bytes(void);
byte_span vox_bytes(void);

/* These may be changed. The rig has one world at a time, so a call names just one. */
ashlar_world *the_world(void);
ashlar_world *a_dirty_world(void);
ashlar_world *a_streaming_world(void); /* It has edits to save, and chunks to load. */
ashlar_world *an_empty_world(void);
ashlar_world *a_lit_world(void); /* Its light is yet to be built. */
/* It has levels, and a viewer whose meshes are yet to be built. */
ashlar_world *a_detailed_world(ashlar_mesher mesher);
const ashlar_snapshot *a_current_snapshot(ashlar_world *world);
ashlar_edit *the_edit(void);
ashlar_codec *the_codec(void);
ashlar_search *a_begun_search(void);
ashlar_search *a_finished_search(void);
ashlar_pool *the_pool(void);
ashlar_store *the_store(ashlar_world *world);
ashlar_store *a_saved_store(void);
const char *a_new_folder(void);
const char *a_saved_folder(void);
ashlar_viewer_id the_viewer(void);
ashlar_ticket_id the_ticket(void);
ashlar_request_id a_load_request(void);

/* A call that takes these over sets them to NULL. */
void **halo_slot(void);
void **job_slot(bool has_run);
void **bundle_slot(void);
void **edit_slot(void);

#endif
