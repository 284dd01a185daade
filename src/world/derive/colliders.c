/* The descriptor of box colliders. */
#include "collide/collider/collider.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)derive;
    (void)root;
    (void)instance;
    return ashlari_collider_footprint();
}

static bool may_yield(ashlari_view view) {
    return ashlari_slot_has_solid(view);
}

static ashlar_status build(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_collider *collider = NULL;
    const ashlar_status status =
        ashlar_collider_build(input->halo, &input->derive->collider, &collider);
    *out_result = ashlari_slot_of(collider);
    return status;
}

static double viewer_radius(const ashlar_viewer *viewer) {
    return viewer->collider_radius;
}

const ashlari_descriptor ashlari_collider_descriptor = {
    .first_kind = ASHLARI_COLLIDERS,
    .instance_count = 1,
    .flags = ASHLARI_IS_CORE | ASHLARI_IS_SURFACE | ASHLARI_NEEDS_CONTENT_AT_FACE,
    .safety = ASHLARI_SAFETY_OWN_CHUNK,
    .footprint = footprint,
    .may_yield = may_yield,
    .build = build,
    .viewer_radius = viewer_radius,
};
