/* The descriptor of colliders. */
#include "collide/collider/collider.h"
#include "collide/collider/solids.h"
#include "surface/field.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)instance;
    return ashlari_collider_footprint(&derive->collider, root->settings.surface);
}

static bool has_triangles(const ashlari_derive_options *derive) {
    return derive->collider.flags & ASHLAR_COLLIDER_TRIANGLES;
}

/* The last cubes of the smooth surface reach the first samples of the next chunks. */
static ashlari_layout layout(const ashlari_derive_options *derive) {
    return (ashlari_layout){.extent = has_triangles(derive)};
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

/* Whether two materials give the same boxes, and the same height to a liquid below them. */
static bool have_same_boxes(const ashlari_substitution *change) {
    const ashlar_layers layers = change->derive->collider.layers;
    const ashlari_traits *before = ashlari_traits_in(change, 0);
    const ashlari_traits *after = ashlari_traits_in(change, 1);
    const bool meets_liquids =
        (change->tables[0]->shapes.liquid_layers | change->tables[1]->shapes.liquid_layers) &
        layers;
    return ashlari_have_same_collision(before, after) &&
           (!meets_liquids || before->definition == after->definition);
}

/* Triangles take their materials from the ground, and bend to meet blocks. */
static bool changes_triangles(const ashlari_substitution *change) {
    const ashlari_traits *before = ashlari_traits_in(change, 0);
    const ashlari_traits *after = ashlari_traits_in(change, 1);
    if (ashlari_role_of(before) == ASHLARI_ROLE_OPEN && ashlari_role_of(after) == ASHLARI_ROLE_OPEN)
        return false;
    return change->ids[0] != change->ids[1] || before->definition != after->definition;
}

/* A box has its material. Of other chunks, a collider sees only the cells that bury its faces. */
static ashlari_effect effect_of(const ashlari_substitution *change) {
    const ashlari_traits *before = ashlari_traits_in(change, 0);
    const ashlari_traits *after = ashlari_traits_in(change, 1);
    const bool was_solid = before->layers & change->derive->collider.layers;
    const bool is_solid = after->layers & change->derive->collider.layers;
    const bool is_object = change->subject == ASHLARI_OF_AN_OBJECT;
    if (has_triangles(change->derive) && !is_object && changes_triangles(change))
        return ASHLARI_ALL_READERS;
    if (!was_solid && !is_solid) return ASHLARI_NO_EFFECT;
    if (was_solid != is_solid) return is_object ? ASHLARI_OWN_CHUNK : ASHLARI_ALL_READERS;
    if (!is_object && !have_same_boxes(change)) return ASHLARI_ALL_READERS;
    return change->ids[0] != change->ids[1] ? ASHLARI_OWN_CHUNK : ASHLARI_NO_EFFECT;
}

/* Buried rock goes without a collider only while it has no overlay. */
static ashlar_status visit_changed_needs(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *before,
                                         const ashlar_snapshot *after, uint32_t instance,
                                         const int32_t changed[3], ashlari_chunk_visitor *visitor,
                                         void *user) {
    (void)instance;
    if (before->overlays.by_chunk.top == after->overlays.by_chunk.top) return ASHLAR_OK;
    const ashlari_view old = ashlari_grid_view(&before->grid, changed);
    const ashlari_view now = ashlari_grid_view(&after->grid, changed);
    if (!ashlari_view_patch(old) == !ashlari_view_patch(now)) return ASHLAR_OK;
    const bool was_plain = !ashlari_view_patch(old);
    const ashlari_collider_filter filter = ashlari_collider_filter_for(
        (was_plain ? before : after)->materials, &after->settings, &derive->collider);
    return ashlari_collider_all_cubes(&filter, was_plain ? old : now) ? visitor(user, changed)
                                                                      : ASHLAR_OK;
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
    .effect_of = effect_of,
    .viewer_radius = viewer_radius,
    .layout = layout,
    .visit_changed_needs = visit_changed_needs,
};
