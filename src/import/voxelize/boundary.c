/* Cancelling opposite edges: sorting by key puts them side by side. */
#include "import/voxelize/boundary.h"

#include "base/error.h"

ashlar_status ashlari_cancel_edges(ashlari_array *edges) {
    ASHLARI_TRY(ashlari_radix_sort(edges));
    ashlari_record *items = edges->items;
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        ASHLARI_ASSERT(ashlari_edge_from(items[i].key) != ashlari_edge_to(items[i].key));
        if (kept > 0 && items[kept - 1].key == (items[i].key ^ 1)) {
            kept--;
        } else {
            items[kept++] = items[i];
        }
    }
    edges->count = kept;
    return ASHLAR_OK;
}
