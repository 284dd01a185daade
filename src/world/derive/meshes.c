/* The descriptor of render meshes. */
#include "mesh/build.h"
#include "mesh/lod/lod.h"
#include "world/derive/table.h"

static ashlar_footprint footprint(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)instance;
    return ashlari_mesh_footprint(&derive->mesh, root);
}

/* The first liquid with a level widens the footprint, and so changes which meshes can be built. */
static uint32_t instances_redefined(const ashlar_snapshot *before, const ashlar_snapshot *after) {
    return ((before->materials->features ^ after->materials->features) & ASHLARI_HAS_LEVELS) != 0;
}

/* A stitched mesh reads one layer of a neighbour's cells, at that neighbour's LOD. */
static ashlar_footprint footprint_into(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *before, const ashlar_snapshot *root,
                                       uint32_t instance, const int32_t chunk[3]) {
    (void)before;
    (void)instance;
    if (!ashlari_has_lods(&derive->mesh) || derive->mesh.skirt_depth > 0)
        return ashlari_mesh_footprint(&derive->mesh, root);
    ashlar_mesh_options options = derive->mesh;
    options.coarsest_level = ashlari_lod_of(&options, ashlari_tree_get(&root->lods, chunk));
    /* A coarse surface reads further than the finest, whatever the LOD of what it reads. */
    if (ashlari_mesher_is_smooth(options.mesher) && options.coarsest_level == 0)
        options.coarsest_level = 1;
    return ashlari_mesh_footprint(&options, root);
}

static bool may_yield(ashlari_view view) {
    return ashlari_slot_has_solid(view);
}

static ashlar_status build(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_mesh *mesh = NULL;
    const ashlar_status status =
        ashlari_mesh_build(input->halo, input->root, &input->derive->mesh, &mesh);
    *out_result = ashlari_slot_of(mesh);
    return status;
}

/* Whether a material is drawn as it was. Its textures, colour and emission count although no quad
 * holds them, since a renderer reads those only when it is given a new mesh. */
static ASHLARI_NOINLINE bool is_drawn_as_before(const ashlari_material_table *const tables[2],
                                                ashlar_material_id id) {
    ashlar_material sides[2];
    for (int i = 0; i < 2; i++) {
        ashlari_materials_get(tables[i], id, &sides[i]);
        memset(sides[i].name, 0, sizeof sides[i].name);
        memset(sides[i].collision_boxes, 0, sizeof sides[i].collision_boxes);
        sides[i].layers = sides[i].nav_flags = sides[i].collision_box_count = 0;
        sides[i].nav_cost = 0;
        sides[i].opacity = 0;
    }
    return ashlari_materials_are_equal(&sides[0], &sides[1]);
}

static bool stands_in_the_same(const ashlari_substitution *change) {
    const ashlar_material_id liquid = ashlari_liquid_of(ashlari_traits_in(change, 1));
    return liquid == ASHLAR_AIR || is_drawn_as_before(change->tables, liquid);
}

/* Whether the liquid in a cell, if any, is the same to the cells around it. */
static bool keeps_liquid(const ashlari_substitution *change) {
    const ashlar_material_id liquid = ashlari_liquid_in(change->tables[0], change->ids[0]);
    return liquid == ashlari_liquid_in(change->tables[1], change->ids[1]) &&
           !ashlari_is_redefined(change->tables, liquid);
}

/* Whether both materials hide and shade the same faces of the cells around them. */
static bool cover_alike(const ashlari_substitution *change) {
    const ashlari_traits *before = ashlari_traits_in(change, 0);
    const ashlari_traits *after = ashlari_traits_in(change, 1);
    if ((ashlari_features_of(before) | ashlari_features_of(after)) & ASHLARI_LIQUID_FEATURES &&
        !keeps_liquid(change))
        return false;
    if (!((before->look | after->look) & (ASHLARI_LOOK_CUBES | ASHLARI_LOOK_SHAPE))) return true;
    if (before->look != after->look || before->pass != after->pass ||
        !ashlari_have_same_outline(before, after))
        return false;
    if (after->pass == ASHLAR_PASS_OPAQUE) return true;
    const uint32_t group = after->definition->material.cull_group;
    return group == before->definition->material.cull_group &&
           (group != 0 || change->ids[0] == change->ids[1]);
}

static ashlari_effect effect_of(const ashlari_substitution *change) {
    const uint32_t looks = ashlari_traits_in(change, 0)->look | ashlari_traits_in(change, 1)->look;
    if (!(looks & ~(uint32_t)ASHLARI_LOOK_INVISIBLE) ||
        (change->ids[0] == change->ids[1] && is_drawn_as_before(change->tables, change->ids[0]) &&
         stands_in_the_same(change)))
        return ASHLARI_NO_EFFECT;
    /* Any other mesh takes materials from beyond its lowest chunk. */
    const ashlar_mesh_options *options = &change->derive->mesh;
    const bool is_of_one_chunk = !ashlari_mesher_is_smooth(options->mesher) &&
                                 options->span == ASHLAR_CHUNK_SIZE &&
                                 options->coarsest_level == 0 && options->skirt_depth == 0;
    return is_of_one_chunk && cover_alike(change) ? ASHLARI_OWN_CHUNK : ASHLARI_ALL_READERS;
}

static ashlar_artifacts dependencies(const ashlari_derive_options *derive) {
    return derive->mesh.flags & ASHLAR_MESH_WORLD_LIGHT ? ASHLAR_ARTIFACT_LIGHT : 0;
}

static ashlar_box reach(const ashlari_derive_options *derive, ashlar_artifacts dependency) {
    (void)dependency;
    return ashlari_mesh_light_reach(&derive->mesh);
}

static double viewer_radius(const ashlar_viewer *viewer) {
    return viewer->mesh_radius;
}

/* The last cubes of a smooth mesh reach the first samples of the next chunks. */
static ashlari_layout layout(const ashlari_derive_options *derive) {
    const ashlar_mesh_options *options = &derive->mesh;
    return (ashlari_layout){
        (uint8_t)ashlari_span_shift(options),
        (uint8_t)(options->span / ASHLAR_CHUNK_SIZE - !ashlari_mesher_is_smooth(options->mesher))};
}

const ashlari_descriptor ashlari_mesh_descriptor = {
    .first_kind = ASHLARI_MESHES,
    .instance_count = 1,
    .flags = ASHLARI_IS_DRAWN | ASHLARI_IGNORES_OBJECTS | ASHLARI_IS_SURFACE |
             ASHLARI_NEEDS_CONTENT_AT_FACE,
    .footprint = footprint,
    .may_yield = may_yield,
    .build = build,
    .effect_of = effect_of,
    .dependencies = dependencies,
    .reach = reach,
    .viewer_radius = viewer_radius,
    .layout = layout,
    .footprint_into = footprint_into,
    .instances_redefined = instances_redefined,
};
