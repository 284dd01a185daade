#include "world/jobs/cluster.h"

#include "grid/sky/sky.h"
#include "grid/snapshot/neighbors.h"
#include "world/state/world.h"

enum {
    BLOCK_WIDTH = 4, /* In chunks. A block is taller, so that it seldom cuts the ground in two. */
    BLOCK_HEIGHT = 8,
    MAX_MEMBERS = BLOCK_WIDTH * BLOCK_WIDTH * BLOCK_HEIGHT,
    MAX_SMALL_BOUNDS = 256 /* The chunks in the bounds of a batch that is one cluster. */
};

/* What becomes of one member. */
typedef struct cluster_part {
    int32_t chunk[3];
    bool is_wanted;
    bool is_built; /* If so, its result is the next in the cluster's. */
    uint8_t outcome;
} cluster_part;

struct ashlari_cluster {
    ashlari_heap *heap;
    uint32_t count;
    uint32_t result_count;
    ashlari_slot results[MAX_MEMBERS];
    cluster_part parts[MAX_MEMBERS];
};

static bool needs_cluster(const ashlar_world *world, const ashlari_member *member) {
    return member->kinds & world->derive.spreading && !member->is_clustered;
}

static void join(ashlari_member *leader, ashlari_member *member) {
    member->is_clustered = true;
    member->next_in_cluster = leader->next_in_cluster;
    leader->next_in_cluster = member;
}

static bool is_small(const ashlar_world *world, const ashlari_batch *batch) {
    ashlar_box bounds = ashlari_box_none();
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->count && count <= MAX_MEMBERS; i++) {
        if (!needs_cluster(world, &batch->members[i])) continue;
        const ashlar_box one = ashlari_box_at(batch->members[i].task->entry.chunk);
        bounds = ashlari_box_union(&bounds, &one);
        count++;
    }
    return count <= MAX_MEMBERS && ashlari_box_volume(&bounds) <= MAX_SMALL_BOUNDS;
}

static void gather_block(const ashlar_world *world, ashlari_member *leader) {
    ashlar_box chunks = ashlari_box_at(leader->task->entry.chunk);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t side = axis == ashlari_up_axis(world->root) ? BLOCK_HEIGHT : BLOCK_WIDTH;
        chunks.min[axis] &= -side;
        chunks.max[axis] |= side - 1;
    }
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const ashlari_task *task = ashlari_task_find(&world->schedule, ASHLARI_MAIN_LANE, chunk);
        for (ashlari_member *member = task ? task->members : NULL; member; member = member->later) {
            if (member->batch == leader->batch && needs_cluster(world, member))
                join(leader, member);
        }
    }
}

void ashlari_clusters_form(const ashlar_world *world, ashlari_batch *batch) {
    const bool is_one = is_small(world, batch);
    ashlari_member *leader = NULL;
    for (ashlari_member *member = batch->members; member < batch->members + batch->count;
         member++) {
        if (!needs_cluster(world, member)) continue;
        if (is_one && leader) {
            join(leader, member);
            continue;
        }
        leader = member;
        leader->is_clustered = leader->leads_cluster = true;
        batch->job_count += !(leader->stages & 1);
        leader->stages |= 1;
        if (!is_one) gather_block(world, leader);
    }
}

ashlari_cluster *ashlari_cluster_create(const ashlar_world *world, const ashlari_member *leader) {
    ashlari_cluster *cluster = ashlari_allocate(world->heap, sizeof *cluster);
    if (!cluster) return NULL;
    cluster->heap = world->heap;
    cluster->count = cluster->result_count = 0;
    for (const ashlari_member *member = leader; member; member = member->next_in_cluster) {
        ASHLARI_ASSERT(cluster->count < MAX_MEMBERS);
        const int32_t *chunk = member->task->entry.chunk;
        cluster->parts[cluster->count++] =
            (cluster_part){.chunk = {chunk[0], chunk[1], chunk[2]},
                           .is_wanted = member->kinds & world->derive.spreading &
                                        ashlari_wanted_kinds(world, chunk),
                           .outcome = ASHLAR_ENDING_CANCELLED};
    }
    return cluster;
}

void ashlari_cluster_destroy(ashlari_cluster *cluster) {
    for (uint32_t i = 0; i < cluster->result_count; i++) ashlari_slot_release(cluster->results[i]);
    ashlari_free(cluster->heap, cluster, sizeof *cluster);
}

/* Any status but success ends a walk. */
static ashlar_status stop_if_unknown(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)user;
    (void)chunks;
    return view == ASHLARI_UNKNOWN_TILE ? ASHLAR_ERROR_UNKNOWN_SPACE : ASHLAR_OK;
}

/* Whether nothing is missing around any part, which one look at all of them mostly shows. */
static bool lacks_nothing(const ashlari_cluster *cluster, const ashlar_snapshot *root) {
    ashlar_box near = ashlari_box_none();
    for (uint32_t i = 0; i < cluster->count; i++) {
        const ashlar_box one = ashlari_box_at(cluster->parts[i].chunk);
        near = ashlari_box_union(&near, &one);
    }
    near = ashlari_box_grow(&near, 1);
    const ashlari_grid *grid = &root->grid;
    const bool is_all_known = ashlari_sole_background(grid) != ASHLARI_ABSENT &&
                              !(grid->tree.top && grid->tree.top->unknown);
    int32_t missing[3];
    return ashlari_is_chunk_box(&near) &&
           (is_all_known || (ashlari_grid_visit(grid, &near, stop_if_unknown, NULL) == ASHLAR_OK &&
                             !ashlari_sky_find_missing(root, &near, missing)));
}

static void plan_part(cluster_part *part, const ashlari_derive_options *derive,
                      const ashlar_snapshot *root, bool is_complete) {
    const uint32_t kind = ashlari_lowest_bit(derive->spreading);
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    part->outcome = ASHLAR_ENDING_PUBLISHED;
    if (descriptor->is_barren && descriptor->is_barren(root, 0, part->chunk)) return;
    const ashlar_footprint footprint = ashlari_kind_footprint(derive, root, kind);
    if (is_complete) {
        part->is_built =
            ashlari_kind_is_near_content(derive, &root->grid, kind, &footprint, part->chunk);
        return;
    }
    ashlari_halo_storage room;
    const ashlar_halo *halo = ashlari_halo_borrow(root, part->chunk, &footprint, &room);
    ASHLARI_ASSERT(halo);
    ashlari_kinds kinds = derive->spreading;
    ashlari_results unused = {.incomplete = 0};
    part->outcome = (uint8_t)ashlari_results_plan(derive, root, halo, &kinds, &unused);
    part->is_built = kinds != 0;
}

ashlar_status ashlari_cluster_build(ashlari_cluster *cluster, const ashlari_derive_options *derive,
                                    const ashlar_snapshot *root) {
    int32_t chunks[MAX_MEMBERS][3];
    uint32_t count = 0;
    const bool is_complete = lacks_nothing(cluster, root);
    for (cluster_part *part = cluster->parts; part < cluster->parts + cluster->count; part++) {
        if (part->is_wanted) plan_part(part, derive, root, is_complete);
        if (part->is_built) memcpy(chunks[count++], part->chunk, sizeof part->chunk);
    }
    if (count == 0) return ASHLAR_OK;
    cluster->result_count = count;
    return ashlari_descriptor_of(derive, ashlari_lowest_bit(derive->spreading))
        ->build_cluster(root, (const int32_t (*)[3])chunks, count, cluster->results);
}

void ashlari_cluster_hand_in(ashlari_cluster *cluster, const ashlari_derive_options *derive,
                             ashlari_member *leader) {
    const uint32_t kind = ashlari_lowest_bit(derive->spreading);
    const cluster_part *part = cluster->parts;
    const ashlari_slot *result = cluster->results;
    for (ashlari_member *member = leader; member; member = member->next_in_cluster, part++) {
        ashlari_member_note_outcome(member, part->is_wanted ? derive->spreading : 0, part->outcome);
        if (part->is_built) member->results.slots[kind] = *result++;
    }
    ASHLARI_ASSERT(result == cluster->results + cluster->result_count);
    cluster->result_count = 0;
}
