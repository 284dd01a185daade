#include "world/derive/relink.h"

#include "base/error.h"
#include "nav/tile/graph.h"

typedef struct relinker {
    const ashlari_profile *profile;
    ashlar_up up;
    const ashlari_derived *before;
    ashlari_derived *after;
    ashlari_linker linker;
} relinker;

static ashlar_status link_tile(relinker *work, const int32_t chunk[3],
                               const ashlar_nav_tile *tile) {
    ashlari_heap *heap = work->linker.links.heap;
    ashlari_tree *graphs = &work->after->graphs;
    if (!tile || tile->info.region_count == 0)
        return ashlari_tree_set(graphs, heap, chunk, tile ? ASHLARI_NO_REGIONS : ASHLARI_ABSENT);
    ashlari_graph *graph;
    ASHLARI_TRY(ashlari_graph_create(&work->linker, &work->after->results, chunk, tile, &graph));
    const ashlar_status status = ashlari_tree_set(graphs, heap, chunk, ashlari_slot_of(graph));
    ashlari_release(graph);
    return status;
}

static ashlar_status on_changed_tile(void *user, const ashlar_box *chunks, ashlari_slot before,
                                     ashlari_slot after) {
    relinker *work = user;
    const int32_t *own = chunks->min;
    ASHLARI_TRY(link_tile(work, own, ashlari_branch_of(after)));
    if (ashlari_tiles_have_same_regions(ashlari_branch_of(before), ashlari_branch_of(after)))
        return ASHLAR_OK;
    const ashlar_box around = ashlari_tiles_leading_to(work->profile, work->up, own);
    const int across = ashlari_nav_axis(work->up, 1);
    ASHLARI_EACH_IN_BOX (chunk, &around) {
        if (chunk[0] != own[0] && chunk[across] != own[across]) continue;
        /* Tiles that have changed too are linked in their own turn, and the others only once. */
        const ashlari_slot graph = ashlari_tree_get(&work->before->graphs, chunk);
        if (!ashlari_is_branch(graph)) continue;
        const ashlar_nav_tile *tile = ((const ashlari_graph *)ashlari_branch_of(graph))->tile;
        if (ashlari_tile_leads_to(tile, own) &&
            ashlari_tree_get(&work->after->graphs, chunk) == graph &&
            ashlari_tree_get(&work->after->results, chunk) == ashlari_slot_of(tile))
            ASHLARI_TRY(link_tile(work, chunk, tile));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_relink(const ashlar_snapshot *before, ashlar_snapshot *after, uint32_t kind) {
    const ashlari_profile *profile =
        ashlari_profile_of(after->materials, kind - ASHLARI_NAVIGATION);
    relinker work = {profile ? ashlari_profile_for(profile, &after->settings) : NULL,
                     after->settings.up, &before->derived[kind], &after->derived[kind],
                     ashlari_linker_make(after->object.heap)};
    const ashlar_status status =
        ashlari_tree_diff(&work.before->results, &work.after->results, on_changed_tile, &work);
    ashlari_linker_clear(&work.linker);
    return status == ASHLAR_OK ? ashlari_tree_trim(&work.after->graphs, after->object.heap)
                               : status;
}
