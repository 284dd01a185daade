#include "grid/overlay/prediction.h"

typedef struct target {
    ashlari_heap *heap;
    ashlari_tree *tree;
} target;

static ashlar_status put_confirmed(void *user, const ashlar_box *places, ashlari_slot confirmed) {
    const target *to = user;
    if (confirmed == ASHLARI_ABSENT) return ASHLAR_OK;
    return ashlari_tree_fill(to->tree, to->heap, places,
                             confirmed == ASHLARI_WAS_ABSENT ? ASHLARI_ABSENT : confirmed);
}

static ashlar_status hide(const ashlari_tree *confirmed, ashlari_heap *heap, ashlari_tree *tree) {
    const ashlar_box all = ashlari_all_chunks();
    return ashlari_tree_visit(confirmed, &all, put_confirmed, &(target){heap, tree});
}

ashlar_status ashlari_predictions_hide_chunks(const ashlari_predictions *predictions,
                                              ashlari_heap *heap, ashlari_tree *source) {
    return hide(&predictions->chunks, heap, source);
}

ashlar_status ashlari_predictions_hide_overlays(const ashlari_predictions *predictions,
                                                ashlari_heap *heap, ashlari_tree *by_id) {
    return hide(&predictions->overlays, heap, by_id);
}
