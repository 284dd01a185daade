/* The records of streaming. world/stream/resident.h explains how they work together. */
#ifndef ASHLARI_WORLD_STATE_RESIDENTS_H
#define ASHLARI_WORLD_STATE_RESIDENTS_H

#include "base/queue.h"
#include "grid/tree/table.h"
#include "world/state/interest.h"

#include <ashlar/stream.h>

typedef struct ashlari_history_entry ashlari_history_entry;

/* The undo log that world/history/history.h keeps. */
typedef struct ashlari_history {
    ashlari_history_entry *oldest;   /* Only a starting point: its own content is not needed. */
    ashlari_history_entry *stripped; /* The entries up to here have given up their content. */
    uint64_t entry_bytes;
    uint64_t content_bytes;
} ashlari_history;

typedef struct ashlari_resident ashlari_resident;

/* A load or save that the host has taken and not yet answered. Its id is its key in the table. */
typedef struct ashlari_request {
    ashlari_entry entry;
    ashlar_request_kind kind;
    int32_t chunk[3];
    ashlari_resident *resident; /* NULL once the answer is not needed. */
    ashlar_ending ending;       /* Why it is not needed. */
    uint64_t bytes;             /* What it counts as against the flight budget. */
    uint64_t edited;            /* For a save: the version of the last edit that it contains. */
} ashlari_request;

enum { ASHLARI_COUNT_WANTED, ASHLARI_COUNT_MISSING, ASHLARI_COUNT_UNSAVED, ASHLARI_COUNTS };

struct ashlari_resident {
    ashlari_entry entry;
    ashlari_link link;
    ashlari_resident *next_to_announce;
    ashlari_request *request;
    const ashlar_chunk *arrived; /* Loaded but not yet published, if `has_arrived`. NULL is air. */
    uint64_t edited;             /* The version of its last edit; 0 if that is saved. */
    uint64_t first_edit;         /* That of its first edit since it was loaded, or 0. */
    uint64_t retry_at;           /* In calls of ashlar_world_stream(). */
    uint32_t failures;           /* Of its requests, in a row. */
    ashlari_demand demand;
    ashlari_demand announced; /* The artifacts that the scheduler takes to be wanted. */
    uint8_t counted;          /* A bit for each count that it is in. */
    bool to_announce;
    bool has_arrived;
    bool save_asked;  /* The host wants it saved, though it is not leaving. */
    bool shed;        /* It is wanted, but must make room. */
    bool never_saved; /* It is in the root's `saved` only because it has been edited. */
    bool save_began;  /* A save has had it since it was loaded. */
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
    ashlari_queue retries; /* A timing wheel: the rank is the call that is due, modulo 64. */
    ashlari_resident *to_announce;
    ashlari_history history;
    uint64_t counts[ASHLARI_COUNTS];
    uint64_t calls;
    uint64_t last_request;
    uint64_t last_unload; /* The version of the last edit that unloaded, or changed backgrounds. */
    uint64_t bytes_in_flight;
    uint64_t mean_load_bytes; /* The bytes of recent loads, on average. */
    uint64_t next_shed;   /* Until this call, the last shedding may not have freed its memory. */
    bool loaded_is_stale; /* Viewers have moved since that queue was ranked. */
    bool demand_is_stale; /* Updating the records' demand failed halfway. */
} ashlari_stream;

/* Whether the chunk is to be evicted, once it is saved. */
static inline bool ashlari_resident_is_leaving(const ashlari_resident *record) {
    return record->shed || !(record->demand & ~ASHLARI_DEMAND_ARTIFACTS);
}

#endif
