/* The records of streaming. world/stream/block.h and resident.h explain how they work together. */
#ifndef ASHLARI_WORLD_STATE_RESIDENTS_H
#define ASHLARI_WORLD_STATE_RESIDENTS_H

#include "base/queue.h"
#include "grid/tree/block.h"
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

enum {
    ASHLARI_COUNT_WANTED,
    ASHLARI_COUNT_MISSING,  /* Wanted and unknown. */
    ASHLARI_COUNT_LOADABLE, /* Waiting to be requested. */
    ASHLARI_COUNT_STAYING,  /* Loaded, and not leaving. */
    ASHLARI_COUNTS
};

/* In a world with light: the blocks above and below one another. See world/stream/tower.h. */
typedef struct ashlari_tower {
    ashlari_entry entry; /* Its key is in units of blocks, with a height of 0. */
    ashlari_link link;
    struct ashlari_resident_block *lowest;
    /* The most urgent of its chunks that wait for the sky. Loads for the sky take its rank. */
    int32_t waiting[3];
    bool core_is_waiting;
} ashlari_tower;

/* A block of 4 x 4 x 4 chunks of which any is wanted or loaded. Each mask is a set of those. */
typedef struct ashlari_resident_block {
    ashlari_entry entry; /* Its key is in units of blocks. */
    /* Where the scheduler takes each artifact to be wanted. */
    uint64_t announced[ASHLARI_MAX_ARTIFACTS];
    ashlari_demand demand;
    uint64_t for_sky;    /* They are asked for, to find out whether the sun passes them. */
    uint64_t wanted;     /* They are that, or there is demand for their cells. */
    uint64_t core;       /* That demand may use the reserved share of each budget. */
    uint64_t known;      /* In the current root. */
    uint64_t loaded;     /* Known, and not only as background. */
    uint64_t shed;       /* They are wanted, but must make room. */
    uint64_t save_began; /* A save has had them since they were loaded. */
    uint64_t recorded;   /* They have an ashlari_resident. */
    uint64_t loading;    /* That record has a request for a load. */
    uint64_t busy;       /* That record keeps them from being loaded or evicted now. */
    uint64_t arrived;    /* Their loads are complete, and not yet published. */
    /* What has arrived for each chunk: a tile, or the host's chunk with a reference. It is
     * allocated when a load is requested, so that no answer can fail, and is NULL while none is. */
    ashlari_slot *arrivals;
    /* What it is in `loads` and in `loaded` for, and those of the former that have its rank. */
    uint64_t queued_loads;
    uint64_t queued_loaded;
    uint64_t next_loads;
    uint8_t counted[ASHLARI_COUNTS]; /* Its part of each count. */
    uint8_t gaining;                 /* The artifacts whose gains and losses are being announced. */
    uint8_t losing;
    uint8_t load_rank;                    /* That of the last load that the host took. */
    struct ashlari_resident_block *above; /* The next in its tower. */
    ashlari_link in_loads;
    ashlari_link in_arrivals;
    ashlari_link in_announcements;
    ashlari_link in_loaded;
    ashlari_link in_evictions;
} ashlari_resident_block;

/* A chunk that is being loaded, has failed to load, or has been edited since it was loaded. */
struct ashlari_resident {
    ashlari_entry entry;
    ashlari_link link;
    ashlari_resident_block *block;
    ashlari_request *request;
    uint64_t edited;     /* The version of its last edit; 0 if that is saved. */
    uint64_t first_edit; /* That of its first edit since it was loaded, or 0. */
    uint64_t retry_at;   /* In calls of ashlar_world_stream(). */
    uint32_t failures;   /* Of its requests, in a row. */
    bool is_counted;     /* Among the unsaved. */
    bool save_asked;     /* The host wants it saved, though it is not leaving. */
    bool never_saved;    /* It is in the root's `saved` only because it has been edited. */
};

/* Where the sweep of world/stream/demand.h has got to. */
typedef struct ashlari_demand_sweep_state {
    bool is_under_way;
    bool has_failed;      /* A block could not be allocated. */
    bool repairs;         /* The sweep before it failed, so it reviews every block. */
    bool has_just_failed; /* In the call under way. */
    bool has_tickets;
    bool needs_wider_shell;
    bool is_leaving; /* It is past the shells, at the blocks that the interests have left. */
    int32_t shell;
    size_t item;
    int32_t row[3]; /* Counted from the corner of that interest's shell. */
} ashlari_demand_sweep_state;

/* Where the review of world/dirty/lod.h has got to. */
typedef struct ashlari_lod_review {
    uint32_t round;
    bool is_waiting; /* The next swap would have joined too large a group. */
    uint32_t count;  /* 0 if none is under way. */
    /* The boxes of meshes that are still to review, the next one last. Halving all space down to
     * one mesh leaves a box behind for each bit of a chunk's coordinates. */
    ashlar_box boxes[3 * 27 + 1];
} ashlari_lod_review;

_Static_assert(2 * ASHLAR_CHUNK_LIMIT == 1 << 27, "see ashlari_lod_review");

/* The chunks that an edit by streaming loads or evicts, so that its commit need not look for them.
 */
enum { ASHLARI_MAX_STREAMED_BLOCKS = 64 };

typedef struct ashlari_streamed {
    uint32_t count;
    struct {
        ashlari_resident_block *block;
        uint64_t chunks;
    } items[ASHLARI_MAX_STREAMED_BLOCKS];
} ashlari_streamed;

/* Work is ranked by distance, the core before the others. */
enum { ASHLARI_RANK_OUTER = 32 };

typedef struct ashlari_stream {
    ashlar_stream_options options; /* With the defaults resolved. */
    ashlari_table blocks;
    ashlari_table residents;
    ashlari_table requests;
    ashlari_table towers;
    /* Queues of blocks. */
    ashlari_queue loads;
    ashlari_queue arrivals;
    ashlari_queue announcements;
    ashlari_queue loaded; /* With chunks to shed. No chunk's rank is above its block's. */
    ashlari_queue evictions;
    /* Queues of residents. */
    ashlari_queue saves;
    ashlari_queue retries; /* A timing wheel: the rank is the call that is due, modulo 64. */
    /* Queues of towers. */
    ashlari_queue sky_reviews;
    ashlari_queue unused_covers;
    ashlari_demand_sweep_state sweep;
    ashlari_lod_review lod_review;
    ashlari_streamed streamed;
    ashlari_history history;
    uint64_t counts[ASHLARI_COUNTS];
    uint64_t unsaved_count;
    uint64_t calls;
    uint64_t last_request;
    uint64_t last_unload; /* The version of the last edit that unloaded, or changed backgrounds. */
    uint64_t bytes_in_flight;
    uint64_t mean_load_bytes; /* The bytes of recent loads, on average. */
    uint64_t next_shed;   /* Until this call, the last shedding may not have freed its memory. */
    uint32_t slice_steps; /* The size of a slice of work: see world/stream.c. */
    bool must_check_pressure; /* This call has yet to see whether anything must be shed. */
} ashlari_stream;

/* The block that holds `chunk`, or NULL. */
static inline ashlari_resident_block *ashlari_block_find(const ashlari_stream *stream,
                                                         const int32_t chunk[3]) {
    int32_t at[3];
    ashlari_block_of_chunk(chunk, at);
    return ashlari_table_find(&stream->blocks, at);
}

/* The chunks that have any of these `bits` of demand. */
static inline uint64_t ashlari_block_demand(const ashlari_resident_block *block, uint32_t bits) {
    uint64_t chunks = 0;
    ASHLARI_EACH_KIND (bit, bits) chunks |= block->demand.of[bit];
    return chunks;
}

/* The chunks that are to be evicted, once they are saved. */
static inline uint64_t ashlari_block_leaving(const ashlari_resident_block *block) {
    return block->shed | ~block->wanted;
}

/* Where a block keeps what has arrived for `chunk`. */
static inline ashlari_slot *ashlari_block_arrival(const ashlari_resident_block *block,
                                                  const int32_t chunk[3]) {
    return &block->arrivals[ashlari_lowest_bit(ashlari_block_bit(chunk))];
}

static inline bool ashlari_resident_save_began(const ashlari_resident *record) {
    return record->block->save_began & ashlari_block_bit(record->entry.chunk);
}

#endif
