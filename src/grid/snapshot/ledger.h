/* The ledger: how a world learns what other threads have done with its snapshots.
 *
 * A save may run on any thread, but only the writer may change the world. So a save posts a
 * receipt, which lists its chunks, to a lock-free stack, and the writer collects the stack before
 * each edit. All roots of a world share one ledger.
 *
 * Receipts and the sets of saved chunks grow with the save, not with what is loaded, so they live
 * in a heap with no budget. That heap is part of the ledger: whoever keeps such a set keeps the
 * ledger. */
#ifndef ASHLARI_GRID_SNAPSHOT_LEDGER_H
#define ASHLARI_GRID_SNAPSHOT_LEDGER_H

#include "grid/tree/chunk_set.h"

/* The chunks that one save wrote. */
typedef struct ashlari_receipt {
    struct ashlari_receipt *next;
    ashlari_chunk_set chunks;
    uint64_t version; /* Of the snapshot that was saved. */
} ashlari_receipt;

typedef struct ashlari_ledger {
    ashlari_object object;
    ashlari_heap heap;
    ashlari_atomic receipts;      /* The latest that has not been collected. */
    ashlari_atomic posted;        /* How many there have ever been. */
    ashlari_atomic last_version;  /* Of the latest. */
    ashlari_atomic whole_version; /* Of the latest that covered all of its snapshot. */
    /* These are 0 or 1. */
    ashlari_atomic has_sent_delta;
    ashlari_atomic has_encoded_chunk; /* The host has, with a codec of its own. */
    ashlari_atomic has_store;         /* One is open to write, in a world that streams. */
} ashlari_ledger;

/* NULL if memory ran out. */
ashlari_ledger *ashlari_ledger_create(ashlari_heap *world_heap);

static inline ashlari_heap *ashlari_ledger_heap(ashlari_ledger *ledger) {
    return &ledger->heap;
}

/* Posts a receipt for `chunks`, saved from the snapshot of this `version`. `whole` says that the
 * save now has all of that snapshot, so that saving it again need post nothing. Any thread. */
ashlar_status ashlari_ledger_post(ashlari_ledger *ledger, const ashlari_chunk_set *chunks,
                                  uint64_t version, bool whole);

/* The latest receipt, which leads to the others, or NULL. They stay posted. Writer only. */
static inline ashlari_receipt *ashlari_ledger_peek(const ashlari_ledger *ledger) {
    return ashlari_pointer_of(ashlari_atomic_load(&ledger->receipts));
}

/* Frees `latest` and the receipts before it, and keeps any that were posted since. Writer only. */
void ashlari_ledger_drop(ashlari_ledger *ledger, ashlari_receipt *latest);

#endif
