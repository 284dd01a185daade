#include "world/state/world.h"

#include "grid/sky/columns.h"

ashlar_status ashlar_world_take_snapshot(const ashlar_world *world,
                                         ashlar_snapshot **out_snapshot) {
    if (out_snapshot) *out_snapshot = NULL;
    if (!world || !out_snapshot) return ASHLAR_ERROR_ARGUMENT;
    *out_snapshot = (ashlar_snapshot *)ashlari_shared_take(&world->published);
    return ASHLAR_OK;
}

void ashlari_world_publish(ashlar_world *world, const ashlar_snapshot *root) {
    world->root = root;
    ashlari_shared_put(&world->published, root);
}

static ashlari_kinds kinds_announced(const ashlar_world *world, const ashlari_resident_block *block,
                                     uint64_t chunks) {
    ashlari_kinds kinds = 0;
    for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++)
        kinds |= block->announced[artifact] & chunks ? world->derive.kinds_of[artifact] : 0;
    return kinds;
}

ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    if (!world->stream) return UINT32_MAX;
    const ashlari_resident_block *block = ashlari_block_find(world->stream, chunk);
    return block ? kinds_announced(world, block, ashlari_block_bit(chunk)) : 0;
}

ashlari_kinds ashlari_kinds_wanted_among(const ashlar_world *world, const ashlar_box *chunks) {
    if (!world->stream) return UINT32_MAX;
    ashlari_kinds kinds = 0;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    ASHLARI_EACH_IN_BOX (at, &blocks) {
        const ashlari_resident_block *block = ashlari_table_find(&world->stream->blocks, at);
        if (block) kinds |= kinds_announced(world, block, ashlari_block_mask(at, chunks));
    }
    return kinds;
}

bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]) {
    const ashlari_resident_block *block =
        world->stream ? ashlari_block_find(world->stream, chunk) : NULL;
    return block && block->demand.of[ASHLARI_ZONE_KEEP] & ashlari_block_bit(chunk);
}

ashlari_tower *ashlari_tower_find(const ashlar_world *world, const int32_t at[3]) {
    int32_t key[3] = {at[0], at[1], at[2]};
    key[ashlari_up_axis(world->root)] = 0;
    return ashlari_table_find(&world->stream->towers, key);
}

static ashlar_status queue_review(void *stream, void *record) {
    ashlari_queue *reviews = &((ashlari_stream *)stream)->sky_reviews;
    ashlari_tower *tower = record;
    if (tower->link.queue != reviews) ashlari_queue_push(reviews, &tower->link, 0);
    return ASHLAR_OK;
}

void ashlari_tower_outdate(ashlar_world *world, const int32_t at[3]) {
    (void)queue_review(world->stream, ashlari_tower_find(world, at));
}

void ashlari_towers_outdate(ashlar_world *world, const ashlar_box *chunks) {
    if (!world->stream) return;
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    const ashlar_box keys = ashlari_stacks_of(world->root, &blocks);
    (void)ashlari_table_visit(&world->stream->towers, &keys, queue_review, world->stream);
}

typedef struct confirmations {
    const ashlari_tree *source;
    ashlari_diff_visitor *visitor;
    void *user;
} confirmations;

static ashlar_status report_slot(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    const confirmations *to = user;
    return to->visitor(to->user, chunks, slot, slot);
}

static ashlar_status on_changed_prediction(void *user, const ashlar_box *chunks,
                                           ashlari_slot before, ashlari_slot after) {
    (void)before;
    (void)after;
    const confirmations *to = user;
    return ashlari_tree_visit(to->source, chunks, report_slot, user);
}

ashlar_status ashlari_diff_confirmations(const ashlar_snapshot *before,
                                         const ashlar_snapshot *after,
                                         ashlari_diff_visitor *visitor, void *user) {
    confirmations to = {&after->source.tree, visitor, user};
    return ashlari_tree_diff(&before->predictions.chunks, &after->predictions.chunks,
                             on_changed_prediction, &to);
}
