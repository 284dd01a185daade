/* The descriptor of light. */
#include "light/borders.h"
#include "light/build.h"
#include "light/plain.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)derive;
    (void)root;
    (void)instance;
    const uint32_t reach = ASHLARI_LIGHT_REACH;
    return (ashlar_footprint){
        .below = {reach, reach, reach}, .above = {reach, reach, reach}, .neighbors = 26};
}

static bool may_yield(ashlari_view view) {
    return view != ASHLARI_UNKNOWN_TILE;
}

static bool is_barren(const ashlar_snapshot *root, uint32_t instance, const int32_t chunk[3]) {
    (void)instance;
    return ashlari_light_is_plain(root, chunk);
}

static bool cover_alike(const ashlari_traits *a, const ashlari_traits *b) {
    if (!ashlari_shape_stops_light(a) || !ashlari_shape_stops_light(b))
        return ashlari_shape_stops_light(a) == ashlari_shape_stops_light(b);
    return memcmp(ashlari_outline_of(a)->sides, ashlari_outline_of(b)->sides,
                  sizeof ashlari_outline_of(a)->sides) == 0;
}

static ashlari_effect effect_of(const ashlari_substitution *change) {
    const ashlari_traits *before = ashlari_traits_in(change, 0);
    const ashlari_traits *after = ashlari_traits_in(change, 1);
    const bool is_alike = ashlari_opacity_of(before) == ashlari_opacity_of(after) &&
                          memcmp(ashlari_emission_of(before), ashlari_emission_of(after), 3) == 0 &&
                          cover_alike(before, after);
    return is_alike ? ASHLARI_NO_EFFECT : ASHLARI_ALL_READERS;
}

static double viewer_radius(const ashlar_viewer *viewer) {
    return viewer->light_radius;
}

const ashlari_descriptor ashlari_light_descriptor = {
    .first_kind = ASHLARI_LIGHT,
    .instance_count = 1,
    .flags = ASHLARI_IGNORES_OBJECTS | ASHLARI_IS_SURFACE | ASHLARI_IS_PER_CELL | ASHLARI_SPREADS |
             ASHLARI_READS_SKY,
    .footprint = footprint,
    .may_yield = may_yield,
    .build_cluster = ashlari_light_build,
    .effect_of = effect_of,
    .viewer_radius = viewer_radius,
    .compare = ashlari_light_compare,
    .is_barren = is_barren,
};
