/* What a world has to learn from the threads that hold its snapshots: which chunks they have saved,
 * and whether they have sent a delta. All roots of a world share one ledger.
 *
 * A save posts a receipt to a lock-free stack, and the writer collects the stack before each edit.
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
} ashlari_receipt;

typedef struct ashlari_ledger {
    ashlari_object object;
    ashlari_heap heap;
    ashlari_atomic receipts;       /* The latest that has not been collected. */
    ashlari_atomic whole_version;  /* Of the last snapshot that was posted as saved whole. */
    ashlari_atomic has_sent_delta; /* 0 or 1. */
} ashlari_ledger;

/* NULL if memory ran out. */
ashlari_ledger *ashlari_ledger_create(ashlari_heap *world_heap);

static inline ashlari_heap *ashlari_ledger_heap(ashlari_ledger *ledger) {
    return &ledger->heap;
}

/* Posts a receipt with a reference to `chunks`. Any thread. */
ashlar_status ashlari_ledger_post(ashlari_ledger *ledger, const ashlari_chunk_set *chunks);

/* The latest receipt, which leads to the others, or NULL. They stay posted. Writer only. */
static inline ashlari_receipt *ashlari_ledger_peek(const ashlari_ledger *ledger) {
    return ashlari_pointer_of(ashlari_atomic_load(&ledger->receipts));
}

/* Frees `latest` and the receipts before it, and keeps any that were posted since. Writer only. */
void ashlari_ledger_drop(ashlari_ledger *ledger, ashlari_receipt *latest);

#endif
