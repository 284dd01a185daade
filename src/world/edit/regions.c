#include "world/edit/regions.h"

#include "base/array.h"
#include "base/error.h"

#include <math.h>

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

typedef struct dry_run {
    ashlari_coverage_test *test;
    const void *brush;
    bool streams; /* Then the inside counts too, since each chunk gets a record. */
    double grain; /* Parts of this many chunks are estimated, and not halved further. */
    double count;
} dry_run;

/* Estimates how many chunks of a box a surface crosses. A quarter of its largest face errs low,
 * also where the surface only cuts a corner, so that no brush within the limit is refused. */
static double surface_in(const ashlar_box *chunks) {
    double side = INFINITY;
    for (int axis = 0; axis < 3; axis++) side = fmin(side, chunks->max[axis] - chunks->min[axis]);
    return fmax(1, ashlari_box_volume(chunks) / (side + 1) / 4);
}

static ashlar_status count_chunks(void *user, const ashlar_box *chunks, ashlari_view view) {
    dry_run *run = user;
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    const ashlari_coverage covered = run->test(run->brush, chunks, tile_in(view));
    if (covered == ASHLARI_COVERS_SOME && ashlari_box_volume(chunks) > run->grain) {
        ashlar_box halves[2];
        ashlari_box_halve(chunks, halves);
        ASHLARI_TRY(count_chunks(run, &halves[0], view));
        return count_chunks(run, &halves[1], view);
    }
    if (covered == ASHLARI_COVERS_SOME) run->count += surface_in(chunks);
    if (covered == ASHLARI_COVERS_ALL && (run->streams || !ashlari_is_tile(view)))
        run->count += ashlari_box_volume(chunks);
    return ashlari_edit_check_size(run->count);
}

ashlar_status ashlari_edit_check_brush(ashlar_edit *edit, const ashlar_box *chunks,
                                       ashlari_coverage_test *test, const void *brush) {
    ASHLARI_TRY(ashlari_edit_check_chunks_unpredicted(edit, chunks));
    if (ashlari_edit_check_size(ashlari_box_volume(chunks)) == ASHLAR_OK) return ASHLAR_OK;
    /* In chunks. The coarse passes quickly refuse a brush that is far past the limit. */
    static const double GRAINS[] = {0x1p24, 0x1p12, 1};
    for (size_t i = 0; i < sizeof GRAINS / sizeof GRAINS[0]; i++) {
        dry_run run = {test, brush, edit->root->settings.streams, GRAINS[i], 0};
        ASHLARI_TRY(ashlari_grid_visit(&edit->root->source, chunks, count_chunks, &run));
    }
    return ASHLAR_OK;
}
