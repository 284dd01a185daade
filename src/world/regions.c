#include "world/regions.h"

#include "base/array.h"

typedef struct region {
    ashlar_box chunks;
    ashlari_slot tile;
} region;

static ashlari_slot tile_in(ashlari_view view) {
    return ashlari_is_tile(view) ? view : ASHLARI_ABSENT;
}

static ashlar_status list_region(void *regions, const ashlar_box *chunks, ashlari_view view) {
    return ashlari_array_push(regions, &(region){*chunks, tile_in(view)});
}

ashlar_status ashlari_edit_regions(ashlar_edit *edit, const ashlar_box *chunks,
                                   ashlari_region_editor *editor, const void *user) {
    const ashlari_grid *grid = &edit->root->source;
    if (ashlari_box_is_single(chunks)) {
        return editor(edit, user, chunks, tile_in(ashlari_grid_view(grid, chunks->min)));
    }
    ashlari_array regions = ashlari_array_make(ashlari_edit_heap(edit), sizeof(region));
    ashlar_status status = ashlari_grid_visit(grid, chunks, list_region, &regions);
    for (size_t i = 0; i < regions.count && status == ASHLAR_OK; i++) {
        const region *next = (const region *)regions.items + i;
        status = editor(edit, user, &next->chunks, next->tile);
    }
    ashlari_array_clear(&regions);
    return status;
}
