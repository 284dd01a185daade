/* An intrusive bucket queue: 64 priorities, called ranks, each with a circular doubly linked list.
 * Rank 0 comes first. The links are members of the items, so no operation allocates or fails.
 *
 * When priorities change, the items can be ranked again a few at a time. That goes in rounds: an
 * item is up to date if it was pushed in the current one, and such items are at the ends of lists.
 */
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
    uint32_t round; /* In which it was pushed. */
} ashlari_link;

/* A zeroed queue is empty. */
struct ashlari_queue {
    uint64_t ranks; /* Bit n is set if rank n has items. */
    size_t count;
    uint32_t round;
    uint64_t this_round; /* The ranks that may still have outdated items in this round. */
    uint64_t next_round; /* Those that have been outdated since it began. */
    ashlari_link *heads[64];
};

/* The item of `type` whose `field` is `link`. */
#define ASHLARI_ITEM_OF(type, field, link)                                                         \
    ((type *)(void *)((char *)(link) - offsetof(type, field)))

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
    *link =
        (ashlari_link){head ? head->previous : link, head ? head : link, queue, rank, queue->round};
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
    link->round--; /* Or it would hide the outdated items behind it. */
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

/* Notes that the items at `ranks` may belong elsewhere by now. */
static inline void ashlari_queue_outdate(ashlari_queue *queue, uint64_t ranks) {
    queue->next_round |= ranks & queue->ranks;
}

static inline bool ashlari_queue_is_outdated(const ashlari_queue *queue) {
    return (queue->this_round | queue->next_round) & queue->ranks;
}

/* Removes the first outdated item, for the caller to push again. NULL if none is left. */
static inline ashlari_link *ashlari_queue_take_outdated(ashlari_queue *queue) {
    for (;; queue->this_round &= queue->this_round - 1) {
        if (!queue->this_round) {
            if (!queue->next_round) return NULL;
            queue->this_round = queue->next_round;
            queue->next_round = 0;
            queue->round++;
        }
        ashlari_link *link = queue->heads[ashlari_lowest_bit(queue->this_round)];
        if (!link || link->round == queue->round) continue;
        ashlari_link_remove(link);
        return link;
    }
}

#endif
