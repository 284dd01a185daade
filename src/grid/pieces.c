#include "grid/pieces.h"

static bool stops(const void *filter, ashlar_material_id material) {
    return ashlari_filter_stops(filter, material);
}

bool ashlari_filter_finds_any(const ashlari_filter *filter, ashlari_view view) {
    return ashlari_view_any(view, stops, filter);
}
