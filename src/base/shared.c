/* The split reference counts of base/shared.h. */
#include "base/shared.h"

/* Added to the current slot's count, so that it cannot reach 0 while readers may still enter. */
#define STILL_CURRENT ((int64_t)1 << 62)

static void leave(struct ashlari_shared_slot *slot, int64_t count) {
    /* The writer may use the slot again as soon as its count is 0. */
    const void *object = slot->object;
    if (ashlari_atomic_add(&slot->to_leave, -count) == 0) ashlari_release(object);
}

const void *ashlari_shared_take(const ashlari_shared *shared) {
    ashlari_shared *counts = (ashlari_shared *)shared;
    const int64_t entered = ashlari_atomic_add(&counts->entered, ASHLARI_SHARED_SLOTS);
    struct ashlari_shared_slot *slot = &counts->slots[(uint64_t)entered % ASHLARI_SHARED_SLOTS];
    const void *object = slot->object;
    ASHLARI_ASSERT(object);
    ashlari_retain(object);
    leave(slot, 1);
    return object;
}

void ashlari_shared_put(ashlari_shared *shared, const void *object) {
    /* Slot 0 is current in a zeroed struct, and is never used. */
    int64_t next = 1;
    while (ashlari_atomic_load(&shared->slots[next].to_leave) != 0)
        next = next % (ASHLARI_SHARED_SLOTS - 1) + 1;
    shared->slots[next].object = object;
    ashlari_atomic_exchange(&shared->slots[next].to_leave, STILL_CURRENT);
    const int64_t entered = ashlari_atomic_exchange(&shared->entered, next);
    leave(&shared->slots[entered % ASHLARI_SHARED_SLOTS],
          STILL_CURRENT - entered / ASHLARI_SHARED_SLOTS);
}
