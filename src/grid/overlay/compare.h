/* Finding the cells in which two views of the same chunk differ. */
#ifndef ASHLARI_GRID_OVERLAY_COMPARE_H
#define ASHLARI_GRID_OVERLAY_COMPARE_H

#include "grid/overlay/view.h"

/* These mark the cells whose material, or value in a channel, differs. False if there are none. */
bool ashlari_views_compare_cells_with_keys(ashlari_view a, ashlari_view b, uint32_t keys,
                                           ashlari_mask *out_changed);
bool ashlari_views_compare_channel(ashlari_view a, ashlari_view b, ashlar_channel channel,
                                   ashlari_mask *out_changed);

static inline bool ashlari_views_compare_cells(ashlari_view a, ashlari_view b,
                                               ashlari_mask *out_changed) {
    return ashlari_views_compare_cells_with_keys(a, b, 0, out_changed);
}

/* Marks the cells of the overlays that differ, and the source cells that differ under a door. If
 * there are none it returns false, and may leave the mask unset. */
bool ashlari_views_compare_overlays(ashlari_view a, ashlari_view b, ashlari_mask *out_changed);

/* Picks cells by their materials in two views, which it reads with `keys`. */
typedef struct ashlari_cell_filter {
    ashlari_view views[2];
    uint32_t keys;
    bool (*test)(const void *user, ashlar_material_id before, ashlar_material_id after);
    const void *user;
} ashlari_cell_filter;

/* Marks those of `cells` that pass. The two masks may be the same. */
void ashlari_cell_filter_apply(const ashlari_cell_filter *filter, const ashlari_mask *cells,
                               ashlari_mask *out_passed);

/* Whether any of `cells` within `local` passes. */
bool ashlari_cell_filter_any(const ashlari_cell_filter *filter, const ashlari_mask *cells,
                             const ashlar_box *local);

#endif
