/* Interest management: viewers and tickets, and the demand that they make on each chunk.
 *
 * An interest has a zone for each artifact that it asks for. Rules that are the same for all
 * interests widen those zones, to the cells and the dependencies that the artifacts read. A demand
 * begins when a chunk enters a zone, and ends when it leaves a margin around that (hysteresis). */
#ifndef ASHLARI_WORLD_STATE_INTEREST_H
#define ASHLARI_WORLD_STATE_INTEREST_H

#include "grid/tree/box_index.h"
#include "world/derive/kinds.h"
#include "world/state/zone.h"

#include <ashlar/stream.h>

/* The LODs that one viewer asks for, in chunks. All zeros asks for nothing. */
typedef struct ashlari_lod_ranges {
    double distances[ASHLAR_MAX_LEVEL]; /* LOD n + 1 will do from this far on. */
    double margin;                      /* But a finer one stays for this much further. */
} ashlari_lod_ranges;

/* An interest's zones. The artifacts' come first, in the order of their bits. */
enum {
    ASHLARI_ZONE_DATA = ASHLARI_MAX_ARTIFACTS, /* Cells that are asked for as such. */
    ASHLARI_ZONE_KEEP,                         /* Cells that a ticket holds whatever the budget. */
    ASHLARI_ZONE_COUNT
};

/* A chunk's demand has a bit for each zone, and then one for the cells that each artifact reads. So
 * the low bits are ::ashlar_artifacts, and any other bit asks for the chunk's cells. */
enum {
    ASHLARI_DEMAND_ARTIFACTS = (1 << ASHLARI_MAX_ARTIFACTS) - 1,
    ASHLARI_FIRST_INPUT_BIT = ASHLARI_ZONE_COUNT,
    ASHLARI_DEMAND_BITS = ASHLARI_FIRST_INPUT_BIT + ASHLARI_MAX_ARTIFACTS,
    ASHLARI_DEMAND_CELLS = (1 << ASHLARI_DEMAND_BITS) - 1 - ASHLARI_DEMAND_ARTIFACTS
};

/* What is wanted of a block (grid/tree/block.h): for each bit, the chunks that have it. */
typedef struct ashlari_demand {
    uint64_t of[ASHLARI_DEMAND_BITS];
} ashlari_demand;

/* The chunks of a zone, and those up to so many chunks below and above them, get a bit of demand.
 */
typedef struct ashlari_demand_rule {
    uint8_t zone;
    uint8_t bit;
    uint8_t below[3];
    uint8_t above[3];
} ashlari_demand_rule;

/* There is one rule for each bit, and one for each artifact that another reads, directly or not. */
enum {
    ASHLARI_MAX_DEMAND_RULES = ASHLARI_ZONE_COUNT + ASHLARI_MAX_ARTIFACTS +
                               ASHLARI_MAX_ARTIFACTS * (ASHLARI_MAX_ARTIFACTS - 1) / 2
};

typedef struct ashlari_demand_rules {
    uint32_t count;
    ashlari_demand_rule items[ASHLARI_MAX_DEMAND_RULES];
} ashlari_demand_rules;

typedef struct ashlari_interest_zones {
    ashlari_zone of[ASHLARI_ZONE_COUNT];
    int32_t margin;    /* A demand that has begun lasts this much further out. */
    ashlar_box bounds; /* Of all its demand, with the margin. */
} ashlari_interest_zones;

/* A viewer or a ticket. */
typedef struct ashlari_interest {
    uint64_t id;
    bool is_removed; /* It stays until the blocks have lost its demand. */
    bool is_viewer;
    bool has_new_zones; /* `zones` have changed since `target` was made of them. */
    bool is_retargeted; /* The sweep under way has to apply `target`. */
    int32_t chunk[3];   /* A viewer's. */
    ashlari_lod_ranges lod;
    ashlari_interest_zones zones;   /* As the host has asked for them, without bounds. */
    ashlari_interest_zones target;  /* As the latest sweep (world/stream/demand.h) took them. */
    ashlari_interest_zones applied; /* As all blocks know them. */
} ashlari_interest;

typedef struct ashlari_interests {
    ashlari_array items;          /* In the order of their ids. */
    ashlari_box_index by_zones;   /* By their targets. */
    ashlari_box_index by_viewers; /* As the work was last ranked. */
    ashlari_demand_rules rules;   /* Those of the targets. */
    ashlari_demand_rules applied_rules;
    uint32_t core;      /* The bits of demand that may use the reserved share of each budget. */
    uint32_t under_sky; /* Those that also ask where the sun falls. None if light is off. */
    uint64_t last_id;
    bool moved; /* One has come, gone or entered another chunk since the work was ranked. */
    bool have_new_zones;
    bool lods_are_stale;
} ashlari_interests;

/* Demand may have changed in the chunks of each `zone` that are not in its `hole`. */
typedef struct ashlari_zone_changes {
    uint32_t count;
    struct {
        ashlari_zone zone;
        ashlari_zone hole;
    } items[2 * ASHLARI_MAX_DEMAND_RULES];
} ashlari_zone_changes;

/* Up to this distance in chunks, each has a rank of its own. Further out, six share one. */
enum { ASHLARI_NEAR_RANKS = 16 };

ashlari_interest_zones ashlari_no_zones(void);

ashlari_interests ashlari_interests_make(ashlari_heap *heap, const ashlari_derive_options *derive);
void ashlari_interests_clear(ashlari_interests *interests);

/* Appends an item that wants nothing. */
ashlar_status ashlari_interests_append(ashlari_interests *interests);

/* Brings ashlari_interests_distance_rank() up to date. */
void ashlari_interests_locate_viewers(ashlari_interests *interests);

/* Rises with the distance to the nearest viewer, and is below ASHLARI_DISTANCE_RANKS. */
uint32_t ashlari_interests_distance_rank(const ashlari_interests *interests,
                                         const int32_t chunk[3]);

/* What the targets want of a block. The margins apply to `granted`, which has been wanted so far.
 */
void ashlari_interests_demand(const ashlari_interests *interests, const int32_t block[3],
                              const ashlari_demand *granted, ashlari_demand *out_demand);

/* A sweep calls these three in turn. The first makes the targets, with the footprints of `root`,
 * and returns whether any has changed. The second says where one interest's demand may differ from
 * what was applied, or lists all that it covers or did. The third notes the targets as applied. */
bool ashlari_interests_retarget(ashlari_interests *interests, const ashlari_derive_options *derive,
                                const ashlar_snapshot *root);
void ashlari_interests_list_changes(const ashlari_interests *interests,
                                    const ashlari_interest *interest, bool all,
                                    ashlari_zone_changes *out_changes);
void ashlari_interests_conclude(ashlari_interests *interests);

#endif
