/* Finding the cells in which two views of the same chunk differ. */
#ifndef ASHLARI_GRID_OVERLAY_COMPARE_H
#define ASHLARI_GRID_OVERLAY_COMPARE_H

#include "grid/overlay/view.h"

/* These mark the cells whose material, or value in a channel, differs. False if there are none. */
bool ashlari_views_compare_cells(ashlari_view a, ashlari_view b, ashlari_mask *out_changed);
bool ashlari_views_compare_channel(ashlari_view a, ashlari_view b, ashlar_channel channel,
                                   ashlari_mask *out_changed);

/* Marks the cells of the overlays that differ, and the source cells that differ under a door. If
 * there are none it returns false, and may leave the mask unset. */
bool ashlari_views_compare_overlays(ashlari_view a, ashlari_view b, ashlari_mask *out_changed);

#endif
