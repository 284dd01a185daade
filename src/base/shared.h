/* An atomic shared pointer: one thread replaces a reference-counted object while any number of
 * others take references to it.
 *
 * A reader cannot simply load the pointer and retain it, since the writer might release the object
 * between the two steps. Split reference counts solve this without a lock. One atomic addition
 * tells a reader which slot is current, and records that it has entered that slot. The slot keeps
 * its object alive until every reader that entered has left, so readers are wait-free. */
#ifndef ASHLARI_BASE_SHARED_H
#define ASHLARI_BASE_SHARED_H

#include "base/heap.h"

/* An old slot stays in use only while a reader is suspended inside it. The writer would have to
 * wait if this many readers were, each in a different one. */
enum { ASHLARI_SHARED_SLOTS = 64 };

/* A zeroed struct points at nothing. */
typedef struct ashlari_shared {
    ashlari_atomic entered; /* The current slot, plus ASHLARI_SHARED_SLOTS for each reader. */
    struct ashlari_shared_slot {
        const void *object;
        ashlari_atomic to_leave; /* Falls to 0, which frees the slot, as the last reader leaves. */
    } slots[ASHLARI_SHARED_SLOTS];
} ashlari_shared;

/* A new reference to the current object, once one has been put. Any thread. */
const void *ashlari_shared_take(const ashlari_shared *shared);

/* Makes `object` current and takes over its reference. Pass NULL to release the last object. Writer
 * only. */
void ashlari_shared_put(ashlari_shared *shared, const void *object);

#endif
