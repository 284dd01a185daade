/* Derived data, and the descriptor that tells the scheduler about each sort of it.
 *
 * Derived data is a cache: a pure function of the cells in a footprint around a chunk, and of other
 * derived data nearby. It is kept up to date as a build system keeps its targets: a change marks
 * its readers dirty, and dirty results are rebuilt in dependency order.
 *
 * An *artifact* is what a user asks for, with one bit of ::ashlar_artifacts. A *kind* is one tree
 * of results in a root. Most artifacts are one kind; navigation has an *instance* for each profile.
 * Each artifact has one descriptor, in a file of its own, listed in world/derive/table.c. Marking,
 * scheduling, publishing and streaming know an artifact through its descriptor alone. */
#ifndef ASHLARI_WORLD_DERIVE_KIND_H
#define ASHLARI_WORLD_DERIVE_KIND_H

#include "base/assertion.h"
#include "grid/snapshot/halo.h"

#include <ashlar/stream.h>
#include <ashlar/world.h>

/* The size of a table of descriptors. It can be raised to 7; the next bit is ASHLAR_ARTIFACT_NONE.
 */
enum { ASHLARI_MAX_ARTIFACTS = 6 };

/* A set of kinds, with a bit for each. */
typedef uint32_t ashlari_kinds;

_Static_assert(ASHLARI_KIND_COUNT <= 32, "a set of kinds has 32 bits");
_Static_assert(1 << ASHLARI_MAX_ARTIFACTS <= ASHLAR_ARTIFACT_NONE, "artifacts have seven bits");

/* Runs the statement that follows for the `index` of each set bit, the lowest first. */
#define ASHLARI_EACH_KIND(index, bits)                                                             \
    for (uint32_t index = 0, index##_rest = (bits);                                                \
         index##_rest && ((index) = ashlari_lowest_bit(index##_rest), true);                       \
         index##_rest &= index##_rest - 1)
#define ASHLARI_EACH_ARTIFACT(index, bits) ASHLARI_EACH_KIND (index, bits)

typedef struct ashlari_descriptor ashlari_descriptor;

/* Entry n describes the artifact 1 << n, or is NULL. A table is constant, and outlives every job.
 */
typedef struct ashlari_descriptor_table {
    const ashlari_descriptor *of[ASHLARI_MAX_ARTIFACTS];
} ashlari_descriptor_table;

/* The chunks that one result is made of. All zeros is one result for each chunk, of that chunk. */
typedef struct ashlari_layout {
    uint8_t span_shift; /* There is one result for each aligned cube of 2^shift chunks a side. */
    uint8_t extent;     /* It is made of this many chunks past its lowest, on each axis. */
} ashlari_layout;

/* What a world derives, and how. It is fixed when the world is created, and each job has a copy. */
typedef struct ashlari_derive_options {
    ashlar_artifacts artifacts; /* Those that the user asked for, and their dependencies. */
    ashlar_mesh_options mesh;
    ashlar_collider_options collider;
    ashlar_clock clock;
    const ashlari_descriptor_table *table;
    /* ashlari_derive_resolve() works out the rest from the descriptors. */
    ashlari_kinds core;        /* Kinds with ASHLARI_IS_CORE. */
    ashlari_kinds drawn;       /* Kinds with ASHLARI_IS_DRAWN. */
    ashlari_kinds slow;        /* Kinds with ASHLARI_IS_SLOW. */
    ashlari_kinds with_safety; /* Kinds that have safety overlays. */
    ashlari_kinds spreading;   /* Kinds with ASHLARI_SPREADS. One at most, which reads no other. */
    ashlari_kinds dependent;   /* Kinds that read other kinds. */
    ashlari_kinds depended_on; /* Kinds that other kinds read. */
    ashlari_kinds under_sky;   /* Kinds with ASHLARI_READS_SKY, and all that read those. */
    uint8_t artifact_of[ASHLARI_KIND_COUNT];
    ashlari_kinds kinds_of[ASHLARI_MAX_ARTIFACTS];
    uint8_t dependencies[ASHLARI_MAX_ARTIFACTS]; /* The artifacts that each reads directly. */
    uint8_t stages[ASHLARI_MAX_ARTIFACTS];       /* The length of its longest chain of those. */
    ashlari_layout layouts[ASHLARI_MAX_ARTIFACTS];
} ashlari_derive_options;

/* The flags of a descriptor. */
enum {
    /* Gameplay needs it, so it and its cells may use the reserved share of each budget. */
    ASHLARI_IS_CORE = 1 << 0,
    /* Neighbouring results are seen side by side, and must always fit each other. So a result goes
     * in the same root as any chunk that it reads, and does not come back from an older job. */
    ASHLARI_IS_DRAWN = 1 << 1,
    /* It sees no object overlays, even when it asks whether a chunk is empty. */
    ASHLARI_IGNORES_OBJECTS = 1 << 2,
    /* There is no result where the whole footprint is one material without a partial shape. */
    ASHLARI_IS_SURFACE = 1 << 3,
    /* A chunk of background is derived only if content shares a face with it. Without this flag, or
     * with a wide layout, it is derived if there is content anywhere in its footprint. */
    ASHLARI_NEEDS_CONTENT_AT_FACE = 1 << 4,
    /* The result is a value for each cell, which depends only on what is as near to that cell as
     * the footprint and the reaches are wide. A small edit then outdates fewer of its readers. */
    ASHLARI_IS_PER_CELL = 1 << 5,
    /* The result spreads from cell to cell through faces, as light does, for as many steps as the
     * footprint is wide. So chunks that lie together are built together (world/jobs/cluster.h), and
     * from the current results around them. To tell those apart, a result that is outdated has a
     * tile in the kind's tree of safety overlays. A reader can do without any result. */
    ASHLARI_SPREADS = 1 << 8,
    /* A build takes many times as long as a mesh's, so it has jobs and batches of its own, which no
     * other kind waits for. It reads no other kind, and none reads it. */
    ASHLARI_IS_SLOW = 1 << 6,
    /* It also reads where the sun falls (grid/sky/sky.h), in the chunks of its footprint. So it,
     * and whatever reads it, can be built only where that is known. */
    ASHLARI_READS_SKY = 1 << 7
};

/* Which changes a kind's safety overlays (grid/snapshot/safety.h) record until it is rebuilt. */
typedef enum ashlari_safety_policy {
    ASHLARI_SAFETY_NONE,
    /* Those in its own chunk, whose solids alone a result holds. A buried chunk has no result, so
     * any change that may expose it covers it whole. */
    ASHLARI_SAFETY_OWN_CHUNK,
    ASHLARI_SAFETY_FOOTPRINT /* All that it reads. */
} ashlari_safety_policy;

/* What one build may read. */
typedef struct ashlari_build_input {
    const ashlari_derive_options *derive;
    uint32_t instance;
    const ashlar_halo *halo; /* No chunk of the kind's footprint is unknown. */
    /* For a kind with dependencies: a root with the halo's cells, and the results that it reads. */
    const ashlar_snapshot *root;
    uint32_t kind;
} ashlari_build_input;

/* Which results of a kind can tell that something has changed. */
typedef enum ashlari_effect {
    ASHLARI_NO_EFFECT,
    ASHLARI_OWN_CHUNK, /* Only that of the chunk in which it is. */
    ASHLARI_ALL_READERS
} ashlari_effect;

/* What has changed its material. */
typedef enum ashlari_subject {
    ASHLARI_OF_A_CELL,
    ASHLARI_OF_WHOLE_CHUNKS, /* They were uniform, and still are. */
    ASHLARI_OF_AN_OBJECT     /* Air means that there is none. */
} ashlari_subject;

/* One material in place of another: another id, the same id defined anew, or both. */
typedef struct ashlari_substitution {
    const ashlari_derive_options *derive;
    const ashlari_settings *settings;
    uint32_t instance;
    ashlari_subject subject;
    const ashlari_material_table *tables[2]; /* Before and after. */
    ashlar_material_id ids[2];               /* Neither is unknown. */
} ashlari_substitution;

static inline const ashlari_traits *ashlari_traits_in(const ashlari_substitution *change,
                                                      int side) {
    return ashlari_traits_of(change->tables[side], change->ids[side]);
}

typedef ashlar_status ashlari_chunk_visitor(void *user, const int32_t chunk[3]);

/* `footprint`, `may_yield` and a way to build are required. Every other function may be NULL. */
struct ashlari_descriptor {
    uint32_t first_kind; /* From the enum in grid/snapshot/root.h. */
    uint32_t instance_count;
    uint32_t flags;
    ashlari_safety_policy safety;

    /* The cells and channels that a build reads, and so the changes that outdate a result. */
    ashlar_footprint (*footprint)(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance);
    /* False if a chunk with this view never has a result, as one that is unknown does not. */
    bool (*may_yield)(ashlari_view view);
    /* Runs on any thread. The result is a tile, a branch with one reference, or absent. After
     * ASHLAR_ERROR_LIMIT the chunk goes without one, until its input changes. */
    ashlar_status (*build)(const ashlari_build_input *input, ashlari_slot *out_result);
    /* In place of `build`, for a kind with ASHLARI_SPREADS. After a failure, all are absent. */
    ashlar_status (*build_cluster)(const ashlar_snapshot *root, const int32_t (*chunks)[3],
                                   uint32_t count, ashlari_slot *out_results);
    /* The bounds, from 0 to 15, of the cells in which two results differ. With it, a reader whose
     * part has come out the same is not rebuilt (see world/jobs/dependencies.h). */
    ashlar_box (*compare)(ashlari_slot before, ashlari_slot after);

    /* Which results may differ after a substitution. NULL means all that read it. */
    ashlari_effect (*effect_of)(const ashlari_substitution *change);
    /* The keys with which a build reads doors (see ashlari_overlay_replaces_cells()). */
    uint32_t (*door_keys)(const ashlar_snapshot *root, uint32_t instance);

    /* The artifacts whose results a build reads. The world then derives those too. Each has one
     * instance and the default layout, and there are no cycles. */
    ashlar_artifacts (*dependencies)(const ashlari_derive_options *derive);
    /* How many cells past its own chunk it reads one of those: min <= 0 <= max on each axis. NULL
     * means none. Reaches and footprints along a chain add up to ASHLAR_MAX_HALO_WIDTH at most. */
    ashlar_box (*reach)(const ashlari_derive_options *derive, ashlar_artifacts dependency);

    /* How far around itself a viewer wants it, in world units. NULL leaves it to tickets. */
    double (*viewer_radius)(const ashlar_viewer *viewer);
    ashlari_layout (*layout)(const ashlari_derive_options *derive);
    /* The part of the footprint that can see a change in `chunk`, where that is less than all. It
     * reads no further into the dependencies of that chunk either. */
    ashlar_footprint (*footprint_into)(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *before, const ashlar_snapshot *after,
                                       uint32_t instance, const int32_t chunk[3]);

    /* Instances that edits define: a bit for each that exists, and for each that has changed. */
    uint32_t (*instances_in_use)(const ashlar_snapshot *root);
    uint32_t (*instances_redefined)(const ashlar_snapshot *before, const ashlar_snapshot *after);
    /* False for a result, or the lack of one, that was built for an older definition. */
    bool (*accepts)(const ashlar_snapshot *root, uint32_t instance, ashlari_slot result);

    /* A cheap test that a chunk has no result, which saves its job. */
    bool (*is_barren)(const ashlar_snapshot *root, uint32_t instance, const int32_t chunk[3]);
    /* A build may skip a chunk for how it and those around it are stored. This visits the chunks
     * for which that begins or ends now that `changed` has changed, even in a way that has no
     * effect. */
    ashlar_status (*visit_changed_needs)(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *before,
                                         const ashlar_snapshot *after, uint32_t instance,
                                         const int32_t changed[3], ashlari_chunk_visitor *visitor,
                                         void *user);

    /* Updates whatever indexes the results, after those of `before` have changed in its fork. */
    ashlar_status (*finish)(const ashlar_snapshot *before, ashlar_snapshot *after, uint32_t kind);
};

#endif
