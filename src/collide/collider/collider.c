/* Builds the collider of one chunk, and has its public accessors. */
#include "collide/collider/collider.h"

#include "base/sized.h"
#include "collide/collider/merge.h"
#include "surface/terrain.h"

enum {
    ALL_FACES = 63,
    /* A chunk with more boxes is merged twice: once to count them, and once to write them. */
    STACK_BOXES = 192
};

const char *ashlari_collider_read_options(const ashlar_collider_options *given,
                                          ashlar_collider_options *out_options) {
    if (!ASHLARI_READ_SIZED(ashlar_collider_options, out_options, given)) return ASHLARI_SIZE_FAULT;
    if (out_options->layers == 0) out_options->layers = ASHLAR_LAYER_BODY;
    if (!ashlari_layers_are_valid(out_options->layers)) return "layers has a reserved bit";
    if (out_options->flags &
        ~(uint32_t)(ASHLAR_COLLIDER_KEEP_MATERIALS | ASHLAR_COLLIDER_TRIANGLES))
        return "flags has an unknown bit";
    return NULL;
}

ashlar_footprint ashlari_collider_footprint(const ashlar_collider_options *options,
                                            ashlar_surface surface) {
    ashlar_footprint footprint = {
        .below = {1, 1, 1}, .above = {1, 1, 1}, .neighbors = 6, .flags = ASHLAR_FOOTPRINT_OVERLAYS};
    if (!(options->flags & ASHLAR_COLLIDER_TRIANGLES)) return footprint;
    footprint.neighbors = 26;
    footprint.channels = 1U << ASHLAR_CHANNEL_DENSITY;
    for (int axis = 0; axis < 3; axis++)
        footprint.below[axis] = footprint.above[axis] =
            (uint32_t)ashlari_terrain_reach(surface) + 1;
    return footprint;
}

ashlar_status ashlar_collider_get_footprint(const ashlar_collider_options *options,
                                            ashlar_footprint *out_footprint) {
    ashlar_collider_options chosen;
    if (ashlari_collider_read_options(options, &chosen) != NULL || !out_footprint)
        return ASHLAR_ERROR_ARGUMENT;
    *out_footprint = ashlari_collider_footprint(&chosen, ASHLAR_SURFACE_DUAL_CONTOURING);
    return ASHLAR_OK;
}

static void destroy_collider(void *collider) {
    ashlari_release(((ashlar_collider *)collider)->triangles);
}

/* Allocates a collider of `halo` with room for `box_count` boxes. NULL if memory runs out. */
static ashlar_collider *allocate_collider(const ashlar_halo *halo,
                                          const ashlar_collider_options *options,
                                          size_t box_count) {
    const size_t size = sizeof(ashlar_collider) + halo->lease_count * sizeof(ashlar_lease) +
                        box_count * sizeof(ashlar_collider_box);
    ashlar_collider *collider = ashlari_content_create(halo->heap, size, destroy_collider);
    if (!collider) return NULL;
    collider->triangles = NULL;
    collider->branch.solid = UINT64_MAX;
    collider->info = (ashlar_collider_info){
        .generation = halo->generation,
        .source_version = ashlari_view_version(ashlari_halo_view(halo, 0, 0, 0)),
        .rules_version = halo->materials->version,
        .layers = options->layers,
        .flags = options->flags};
    for (int axis = 0; axis < 3; axis++)
        collider->info.origin[axis] = halo->chunk[axis] * ASHLAR_CHUNK_SIZE;
    collider->input_count = halo->lease_count;
    for (uint32_t i = 0; i < halo->lease_count; i++)
        collider->inputs[i] = ashlari_halo_lease(halo, i);
    collider->box_count = box_count;
    collider->boxes = (ashlar_collider_box *)(collider->inputs + collider->input_count);
    return collider;
}

static void read_neighborhood(const ashlar_halo *halo, const ashlar_collider_options *options,
                              ashlari_collider_neighborhood *out_neighborhood) {
    out_neighborhood->filter =
        ashlari_collider_filter_for(halo->materials, &halo->settings, options);
    ashlari_collider_solids_init(&out_neighborhood->own, ashlari_halo_view(halo, 0, 0, 0));
    for (int face = 0; face < 6; face++) {
        int32_t at[3] = {0};
        at[face / 2] = face & 1 ? 1 : -1;
        ashlari_collider_solids_init(&out_neighborhood->neighbors[face],
                                     ashlari_halo_view(halo, at[0], at[1], at[2]));
    }
    ashlari_collider_neighborhood_stack(out_neighborhood);
}

/* Whether the chunk and its neighbours are all one liquid with a level, which then fills them. */
static bool is_deep_in_liquid(const ashlari_collider_neighborhood *neighborhood) {
    const ashlari_view view = neighborhood->own.view;
    bool is_deep = ashlari_is_tile(view) &&
                   ashlari_is_only_liquid(ashlari_traits_of(neighborhood->filter.materials,
                                                            ashlari_view_material(view, 0)));
    for (int face = 0; face < 6 && is_deep; face++)
        is_deep = neighborhood->neighbors[face].view == view;
    return is_deep;
}

/* False if the chunk has no solid, or is solid throughout and buried on all six sides. */
static bool can_be_touched(ashlari_collider_neighborhood *neighborhood) {
    if (is_deep_in_liquid(neighborhood)) return false;
    if (ashlari_view_patch(neighborhood->own.view) ||
        !ashlari_collider_all_cubes(&neighborhood->filter, neighborhood->own.view))
        return ashlari_collider_any_solid(&neighborhood->filter, neighborhood->own.view);
    const ashlar_box cells = ashlari_box_cube(0, ASHLAR_CHUNK_SIZE - 1);
    return ashlari_collider_buried_cube_faces(neighborhood, &cells) != ALL_FACES;
}

/* The result is NULL if it would be empty, unless it `has_triangles`. */
static ASHLARI_NOINLINE ashlar_status build_boxes(const ashlar_halo *halo,
                                                  const ashlar_collider_options *options,
                                                  bool has_triangles,
                                                  ashlar_collider **out_collider) {
    ashlari_collider_neighborhood neighborhood;
    read_neighborhood(halo, options, &neighborhood);
    const ashlar_box cells = ashlari_box_cube(0, ASHLAR_CHUNK_SIZE - 1);
    ashlar_collider_box stack_boxes[STACK_BOXES];
    ashlari_collider_list list = {stack_boxes, STACK_BOXES, 0};
    if (can_be_touched(&neighborhood))
        ashlari_collider_merge(&neighborhood, &cells, cells.min, &list);
    if (list.count == 0 && !has_triangles) return ASHLAR_OK;
    ashlar_collider *collider = allocate_collider(halo, options, list.count);
    if (!collider) return ASHLAR_ERROR_MEMORY;
    if (list.count <= STACK_BOXES) {
        memcpy(collider->boxes, stack_boxes, list.count * sizeof stack_boxes[0]);
    } else {
        list = (ashlari_collider_list){collider->boxes, collider->box_count, 0};
        ashlari_collider_merge(&neighborhood, &cells, cells.min, &list);
    }
    ASHLARI_ASSERT(list.count == collider->box_count);
    *out_collider = collider;
    return ASHLAR_OK;
}

static ashlar_status build_collider(const ashlar_halo *halo, const ashlar_collider_options *options,
                                    ashlar_collider **out_collider) {
    ashlar_triangle_collider *triangles = NULL;
    ashlar_status status = ASHLAR_OK;
    if (options->flags & ASHLAR_COLLIDER_TRIANGLES && ashlari_is_smooth(&halo->settings))
        status = ashlari_collider_build_triangles(halo, options->layers, &triangles);
    if (status == ASHLAR_OK) status = build_boxes(halo, options, triangles != NULL, out_collider);
    if (*out_collider) {
        (*out_collider)->triangles = triangles;
    } else {
        ashlari_release(triangles);
    }
    return status;
}

ashlar_status ashlar_collider_build(const ashlar_halo *halo, const ashlar_collider_options *options,
                                    ashlar_collider **out_collider) {
    if (out_collider) *out_collider = NULL;
    ashlar_collider_options chosen;
    if (!halo || ashlari_collider_read_options(options, &chosen) != NULL || !out_collider)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_footprint footprint = ashlari_collider_footprint(&chosen, halo->settings.surface);
    if (!ashlari_halo_covers(halo, &footprint)) return ASHLAR_ERROR_ARGUMENT;
    if (ashlari_halo_has_unknown(halo, &footprint)) return ASHLAR_ERROR_UNKNOWN_SPACE;
    return build_collider(halo, &chosen, out_collider);
}

ashlar_status ashlar_snapshot_get_collider(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                           const ashlar_collider **out_collider) {
    if (out_collider) *out_collider = NULL;
    if (!snapshot || !ashlari_is_chunk(chunk) || !out_collider) return ASHLAR_ERROR_ARGUMENT;
    *out_collider =
        ashlari_branch_of(ashlari_tree_get(&snapshot->derived[ASHLARI_COLLIDERS].results, chunk));
    return ASHLAR_OK;
}

ashlar_status ashlar_collider_get_boxes(const ashlar_collider *collider,
                                        const ashlar_collider_box **out_boxes, size_t *out_count) {
    if (out_boxes) *out_boxes = collider ? collider->boxes : NULL;
    if (out_count) *out_count = collider && out_boxes ? collider->box_count : 0;
    return out_boxes && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status
ashlar_collider_get_triangle_collider(const ashlar_collider *collider,
                                      const ashlar_triangle_collider **out_triangles) {
    if (!out_triangles) return ASHLAR_ERROR_ARGUMENT;
    *out_triangles = collider ? collider->triangles : NULL;
    return ASHLAR_OK;
}

ashlar_status ashlar_collider_get_inputs(const ashlar_collider *collider,
                                         const ashlar_lease **out_inputs, size_t *out_count) {
    if (out_inputs) *out_inputs = collider ? collider->inputs : NULL;
    if (out_count) *out_count = collider && out_inputs ? collider->input_count : 0;
    return out_inputs && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_collider_get_info(const ashlar_collider *collider,
                                       ashlar_collider_info *out_info) {
    if (!collider || !ASHLARI_CAN_WRITE_SIZED(ashlar_collider_info, out_info))
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_write_sized(out_info, &collider->info, sizeof collider->info);
    return ASHLAR_OK;
}

void ashlar_collider_retain(const ashlar_collider *collider) {
    ashlari_retain(collider);
}

void ashlar_collider_release(const ashlar_collider *collider) {
    ashlari_release(collider);
}
