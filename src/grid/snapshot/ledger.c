#include "grid/snapshot/ledger.h"

static void free_receipts(ashlari_heap *heap, ashlari_receipt *receipt) {
    while (receipt) {
        ashlari_receipt *next = receipt->next;
        ashlari_chunk_set_clear(&receipt->chunks);
        ashlari_free(heap, receipt, sizeof *receipt);
        receipt = next;
    }
}

static void drop_ledger(void *ledger) {
    free_receipts(ashlari_ledger_heap(ledger), ashlari_ledger_peek(ledger));
}

ashlari_ledger *ashlari_ledger_create(ashlari_heap *world_heap) {
    ashlari_ledger *ledger = ashlari_object_create(world_heap, sizeof *ledger, drop_ledger);
    if (!ledger) return NULL;
    *ledger = (ashlari_ledger){.object = ledger->object,
                               .heap = ashlari_heap_make(&world_heap->allocator, 0)};
    return ledger;
}

ashlar_status ashlari_ledger_post(ashlari_ledger *ledger, const ashlari_chunk_set *chunks,
                                  uint64_t version, bool whole) {
    /* Only edits collect receipts, so those of a world that is not edited would pile up. */
    if (!chunks->blocks.top || ashlari_atomic_load(&ledger->whole_version) == (int64_t)version)
        return ASHLAR_OK;
    ashlari_receipt *receipt = ashlari_allocate(ashlari_ledger_heap(ledger), sizeof *receipt);
    if (!receipt) return ASHLAR_ERROR_MEMORY;
    receipt->chunks = ashlari_chunk_set_copy(chunks);
    receipt->version = version;
    ashlari_atomic_exchange(&ledger->last_version, (int64_t)version);
    ashlari_atomic_add(&ledger->posted, 1);
    do {
        receipt->next = ashlari_ledger_peek(ledger);
    } while (!ashlari_atomic_replace(&ledger->receipts, ashlari_word_of(receipt->next),
                                     ashlari_word_of(receipt)));
    if (whole) ashlari_atomic_exchange(&ledger->whole_version, (int64_t)version);
    return ASHLAR_OK;
}

void ashlari_ledger_drop(ashlari_ledger *ledger, ashlari_receipt *latest) {
    if (!ashlari_atomic_replace(&ledger->receipts, ashlari_word_of(latest), 0)) {
        /* Once a receipt is posted, only the writer follows or changes its link. */
        ashlari_receipt *newer = ashlari_ledger_peek(ledger);
        while (newer->next != latest) newer = newer->next;
        newer->next = NULL;
    }
    free_receipts(ashlari_ledger_heap(ledger), latest);
}
