/* Viewers and tickets, and what they want of each chunk. */
#ifndef ASHLARI_WORLD_STATE_INTEREST_H
#define ASHLARI_WORLD_STATE_INTEREST_H

#include "grid/tree/box_index.h"
#include "world/state/zone.h"

#include <ashlar/stream.h>

/* What one viewer asks for, in chunks. All zeros asks for nothing. */
typedef struct ashlari_detail {
    double begins[ASHLAR_MAX_LEVEL]; /* Level n + 1 will do from this far on. */
    double margin;                   /* But a finer one stays for this much further. */
} ashlari_detail;

/* What can be wanted of a chunk. The first three are as the bits of ::ashlar_artifacts; the next
 * three are the cells that each of those reads. */
enum { ASHLARI_WISH_FOR_INPUTS = 3, ASHLARI_WISH_DATA = 6, ASHLARI_WISH_KEEP, ASHLARI_WISH_COUNT };

/* A bit for each wish. */
typedef uint8_t ashlari_wishes;

enum {
    ASHLARI_ARTIFACT_WISHES = 7,
    /* Those that may use the reserved share of each budget. */
    ASHLARI_CORE_WISHES = 6 << ASHLARI_WISH_FOR_INPUTS | 1 << ASHLARI_WISH_KEEP
};

typedef struct ashlari_interest_zones {
    ashlari_zone of[ASHLARI_WISH_COUNT];
    int32_t margin;    /* A wish that has been granted lasts this much further out. */
    ashlar_box bounds; /* Of all of them, with the margin. */
} ashlari_interest_zones;

typedef struct ashlari_interest {
    uint64_t id;
    bool is_removed; /* It stays until its wishes have gone. */
    bool is_viewer;
    int32_t chunk[3]; /* A viewer's. */
    ashlari_detail detail;
    ashlari_interest_zones zones;
    ashlari_interest_zones applied; /* As the chunks' records know them. */
} ashlari_interest;

typedef struct ashlari_interests {
    ashlari_array items;          /* In the order of their ids. */
    ashlari_box_index by_zones;   /* As they were last applied. */
    ashlari_box_index by_viewers; /* As the work was last ranked. */
    uint64_t last_id;
    bool moved; /* One has come, gone or entered another chunk since the work was ranked. */
    bool levels_are_stale;
} ashlari_interests;

ashlari_interest_zones ashlari_no_zones(void);

ashlari_interests ashlari_interests_make(ashlari_heap *heap);
void ashlari_interests_clear(ashlari_interests *interests);

/* Appends an item that wants nothing. */
ashlar_status ashlari_interests_append(ashlari_interests *interests);

/* Brings ashlari_interests_distance_rank() up to date. */
void ashlari_interests_locate_viewers(ashlari_interests *interests);

/* Rises with the distance to the nearest viewer, and is below ASHLARI_DISTANCE_RANKS. */
uint32_t ashlari_interests_distance_rank(const ashlari_interests *interests,
                                         const int32_t chunk[3]);

/* What is wanted of a chunk, of which `granted` was wanted so far. */
ashlari_wishes ashlari_interests_wishes(const ashlari_interests *interests, const int32_t chunk[3],
                                        ashlari_wishes granted);

/* Visits each chunk whose wishes may have changed since the last call. After a failure the next
 * call misses some wishes that have ended. `reaches` are the offsets of the chunks that each
 * artifact reads, which are empty if the world has none of it. */
ashlar_status ashlari_interests_apply(ashlari_interests *interests, const ashlar_box reaches[3],
                                      ashlari_chunk_visitor *visitor, void *user);

#endif
