#include "world/state/world.h"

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

ashlari_kinds ashlari_wanted_kinds(const ashlar_world *world, const int32_t chunk[3]) {
    if (!world->stream) return UINT32_MAX;
    const ashlari_resident *record = ashlari_table_find(&world->stream->residents, chunk);
    return ashlari_kinds_for(&world->derive, record ? record->announced : 0);
}

bool ashlari_is_kept(const ashlar_world *world, const int32_t chunk[3]) {
    const ashlari_resident *record =
        world->stream ? ashlari_table_find(&world->stream->residents, chunk) : NULL;
    return record && record->demand >> ASHLARI_ZONE_KEEP & 1;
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
