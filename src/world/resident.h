/* What a streaming world knows of each chunk that is wanted, loaded, or on its way.
 *
 * A record holds facts. After any of them changes, ashlari_resident_settle() works out what should
 * happen next, and puts the record in the queue for that. */
#ifndef ASHLARI_WORLD_RESIDENT_H
#define ASHLARI_WORLD_RESIDENT_H

#include "base/queue.h"
#include "grid/table.h"
#include "world/history.h"
#include "world/interest.h"
#include "world/kinds.h"

#include <ashlar/stream.h>

typedef struct ashlari_resident ashlari_resident;

/* A request that the host has. Its id is its place in the table of them. */
typedef struct ashlari_request {
    ashlari_entry entry;
    ashlar_request_kind kind;
    int32_t chunk[3];
    ashlari_resident *resident; /* NULL once the answer is not needed. */
    ashlar_ending ending;       /* Why not. */
    uint64_t bytes;
    uint64_t edited; /* What a save confirms. */
} ashlari_request;

enum { ASHLARI_COUNT_WANTED, ASHLARI_COUNT_MISSING, ASHLARI_COUNT_UNSAVED, ASHLARI_COUNTS };

struct ashlari_resident {
    ashlari_entry entry;
    ashlari_link link;
    ashlari_resident *next_to_announce;
    ashlari_request *request;
    const ashlar_chunk *arrived; /* NULL is air, while `has_arrived`. */
    uint64_t edited;             /* The version of its last edit; 0 if that is saved. */
    uint64_t retry_at;           /* In calls of ashlar_world_stream(). */
    uint32_t failures;
    ashlari_wishes wishes;
    ashlari_wishes announced; /* The artifacts that the scheduler takes to be wanted. */
    uint8_t counted;          /* A bit for each count that it is in. */
    bool to_announce;
    bool has_arrived;
    bool save_asked;
    bool shed;        /* It is wanted, but must make room. */
    bool never_saved; /* It is in the root's `saved` only because it has been edited. */
    bool logged;      /* The history has seen its first edit since it was loaded. */
};

/* Loads and residents are ranked by distance, the core before the others. */
enum { ASHLARI_RANK_OUTER = 32 };

typedef struct ashlari_stream {
    ashlar_stream_options options; /* With the defaults resolved. */
    ashlari_table residents;
    ashlari_table requests;
    ashlari_queue loads;
    ashlari_queue arrivals;
    ashlari_queue loaded;
    ashlari_queue saves;
    ashlari_queue evictions;
    ashlari_queue retries; /* Ranked by the call at which they are due, round and round. */
    ashlari_resident *to_announce;
    ashlari_history history;
    uint64_t counts[ASHLARI_COUNTS];
    uint64_t calls;
    uint64_t last_request;
    uint64_t last_unload; /* The version of the last edit that unloaded, or changed backgrounds. */
    uint64_t bytes_in_flight;
    uint64_t usual_load;   /* The bytes of recent loads, on average. */
    uint64_t next_shed;    /* The call before which the last shedding may not show yet. */
    bool loaded_is_stale;  /* Viewers have moved since that queue was ranked. */
    bool wishes_are_stale; /* Applying them failed halfway. */
} ashlari_stream;

static inline bool ashlari_resident_is_leaving(const ashlari_resident *record) {
    return record->shed || !(record->wishes & ~ASHLARI_ARTIFACT_WISHES);
}

/* It may free the record. */
void ashlari_resident_settle(ashlar_world *world, ashlari_resident *record);

/* The same for each in a queue, whose ranks may be out of date. */
void ashlari_residents_settle_queue(ashlar_world *world, ashlari_queue *queue, uint64_t ranks);

/* Drops a load that is out, or has arrived, for this reason. */
void ashlari_resident_drop_load(ashlar_world *world, ashlari_resident *record, ashlar_ending why);

/* Loads what has arrived for `record` in an edit. */
ashlar_status ashlari_resident_load(ashlar_edit *edit, const ashlari_resident *record);

/* ASHLAR_ERROR_LIMIT if `after` writes more chunks than may each have a record. */
ashlar_status ashlari_residents_check_limit(const ashlar_world *world,
                                            const ashlar_snapshot *after);

/* Makes the records that an edit by the host needs. Then, published or not, they are settled. A
 * `predicted` edit leaves nothing to save. */
ashlar_status ashlari_residents_prepare(ashlar_world *world, const ashlar_snapshot *after);
void ashlari_residents_conclude(ashlar_world *world, const ashlar_snapshot *before,
                                const ashlar_snapshot *after, bool predicted);

/* Notes that a save has the loaded ones among `chunks`. Any world. */
void ashlari_residents_note_saved(const ashlar_world *world, const ashlar_box *chunks);

/* Makes every loaded chunk that is saved count as edited, for a save that starts empty. */
void ashlari_residents_unsave(ashlar_world *world);

/* Whether a ticket holds `chunk`. */
bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]);

/* The kinds of derived data that `chunk` is to have. */
ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]);

#endif
