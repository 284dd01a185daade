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
