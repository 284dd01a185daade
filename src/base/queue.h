/* An intrusive bucket queue: 64 priorities, called ranks, each with a circular doubly linked list.
 * Rank 0 comes first. The links are members of the items, so no operation allocates or fails. */
#ifndef ASHLARI_BASE_QUEUE_H
#define ASHLARI_BASE_QUEUE_H

#include "base/assertion.h"
#include "base/platform/bits.h"

#include <stdbool.h>

typedef struct ashlari_queue ashlari_queue;

/* A zeroed link is in no queue. */
typedef struct ashlari_link {
    struct ashlari_link *previous;
    struct ashlari_link *next;
    ashlari_queue *queue;
    uint32_t rank;
} ashlari_link;

/* A zeroed queue is empty. */
struct ashlari_queue {
    uint64_t ranks; /* Bit n is set if rank n has items. */
    size_t count;
    ashlari_link *heads[64];
};

/* The item of `type` whose `field` is `link`. */
#define ASHLARI_ITEM_OF(type, field, link) ((type *)(void *)((char *)(link)-offsetof(type, field)))

/* Accepts a link that is in no queue. */
static inline void ashlari_link_remove(ashlari_link *link) {
    ashlari_queue *queue = link->queue;
    if (!queue) return;
    ASHLARI_ASSERT(queue->count > 0 && queue->ranks >> link->rank & 1);
    ASHLARI_ASSERT(link->previous->next == link && link->next->previous == link);
    link->previous->next = link->next;
    link->next->previous = link->previous;
    if (link->next == link) queue->ranks &= ~ashlari_bit(link->rank);
    if (queue->heads[link->rank] == link)
        queue->heads[link->rank] = link->next == link ? NULL : link->next;
    queue->count--;
    link->queue = NULL;
}

/* Appends `link` to a rank, after removing it from any queue that it is in. */
static inline void ashlari_queue_push(ashlari_queue *queue, ashlari_link *link, uint32_t rank) {
    ASHLARI_ASSERT(rank < 64);
    ashlari_link_remove(link);
    ashlari_link *head = queue->heads[rank];
    *link = (ashlari_link){head ? head->previous : link, head ? head : link, queue, rank};
    link->previous->next = link;
    link->next->previous = link;
    if (!head) queue->heads[rank] = link;
    queue->ranks |= ashlari_bit(rank);
    queue->count++;
}

static inline void ashlari_queue_push_front(ashlari_queue *queue, ashlari_link *link,
                                            uint32_t rank) {
    ashlari_queue_push(queue, link, rank);
    queue->heads[rank] = link;
}

/* The first item of the lowest of `ranks` that has any, or NULL. */
static inline ashlari_link *ashlari_queue_first_in(const ashlari_queue *queue, uint64_t ranks) {
    ranks &= queue->ranks;
    return ranks ? queue->heads[ashlari_lowest_bit(ranks)] : NULL;
}

static inline ashlari_link *ashlari_queue_first(const ashlari_queue *queue) {
    return ashlari_queue_first_in(queue, UINT64_MAX);
}

/* The item after `link`, across ranks, or NULL. */
static inline ashlari_link *ashlari_link_next(const ashlari_link *link) {
    ASHLARI_ASSERT(link->queue);
    if (link->next != link->queue->heads[link->rank]) return link->next;
    return ashlari_queue_first_in(link->queue, UINT64_MAX << link->rank << 1);
}

/* Moves the items of `ranks`, in order, to rank 0 of `to`. */
static inline void ashlari_queue_drain(ashlari_queue *from, uint64_t ranks, ashlari_queue *to) {
    ASHLARI_ASSERT(from != to || !(ranks & 1));
    for (ashlari_link *link; (link = ashlari_queue_first_in(from, ranks)) != NULL;)
        ashlari_queue_push(to, link, 0);
}

#endif
