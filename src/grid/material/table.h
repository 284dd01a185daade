/* The material table, which says what each material id means.
 *
 * It is a flat array indexed by id. An entry has the few traits that inner loops need, and points
 * at the full definition. Snapshots share a table until an edit changes it, which copies the array
 * and shares the definitions (copy-on-write). Two tables thus define an id alike if they have the
 * same pointer for it. */
#ifndef ASHLARI_GRID_MATERIAL_TABLE_H
#define ASHLARI_GRID_MATERIAL_TABLE_H

#include "grid/material/definition.h"

#include <ashlar/navigation.h>
#include <string.h>

/* The most quads that all models may have together. It keeps a table small enough to be saved in
 * one section, and sent in one transfer. */
enum { ASHLARI_MAX_TABLE_QUADS = 1 << 20 };

/* What inner loops need to know about a material. */
typedef struct ashlari_traits {
    ashlar_layers layers; /* Those of its boxes and of its liquid together. */
    uint8_t pass;
    uint8_t box_count; /* Of its collision shape. 0 for one plain cube. */
    bool opaque_cube;  /* Its look is ASHLARI_LOOK_OPAQUE, so it is not a custom material. */
    uint8_t look;
    const ashlari_definition *definition; /* NULL if it was never defined. */
} ashlari_traits;

typedef struct ashlari_material_table {
    ashlari_object object;
    uint64_t version;
    uint32_t count;     /* A power of two. All ids from here up share one last, undefined entry. */
    bool all_opaque;    /* Everything but air is an opaque cube. */
    uint8_t looks;      /* The union of the looks of all materials. */
    uint8_t features;   /* The union of their ASHLARI_HAS_* bits. */
    float min_nav_cost; /* Over all materials, and never above 1. */
    ashlari_shape_summary shapes;
    uint32_t profile_mask; /* A bit for each navigation profile that is defined. */
    const void *profiles[ASHLAR_MAX_PROFILES]; /* Reference-counted, and opaque to this layer. */
    uint16_t *by_name; /* A hash table of ids, filled by ashlari_materials_finish(). */
    ashlari_traits traits[];
} ashlari_material_table;

ASHLARI_INLINE const ashlari_traits *ashlari_traits_of(const ashlari_material_table *materials,
                                                       uint32_t id) {
    return &materials->traits[id < materials->count ? id : materials->count];
}

/* Ground is what the smooth surface stands for in queries: opaque cubes that collide as cubes. */
ASHLARI_INLINE bool ashlari_is_ground(const ashlari_material_table *materials,
                                      ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    return traits->opaque_cube && traits->box_count == 0 && material != ASHLAR_UNKNOWN;
}

static inline const ashlari_outline *ashlari_outline_of(const ashlari_traits *traits) {
    ASHLARI_ASSERT(traits->look == ASHLARI_LOOK_SHAPE);
    return (const ashlari_outline *)(const void *)(traits->definition + 1);
}

/* The `traits->box_count` boxes that queries meet. */
static inline const ashlar_material_box *ashlari_collision_boxes(const ashlari_traits *traits) {
    ASHLARI_ASSERT(traits->box_count > 0);
    return traits->definition->collision.boxes;
}

/* The layers of those boxes or of its cube, without those of its liquid. */
static inline ashlar_layers ashlari_own_layers(const ashlari_traits *traits) {
    return traits->box_count ? traits->definition->collision.layers : traits->layers;
}

/* Whether it is a liquid that does not fill its cell, unless more of it lies above. */
static inline bool ashlari_is_only_liquid(const ashlari_traits *traits) {
    return traits->box_count && traits->definition->collision.level && !traits->definition->liquid;
}

/* Whether queries meet the whole cell of both, or the same boxes in the same order. */
static inline bool ashlari_have_same_collision(const ashlari_traits *a, const ashlari_traits *b) {
    return a->box_count == b->box_count &&
           (a->box_count == 0 || memcmp(ashlari_collision_boxes(a), ashlari_collision_boxes(b),
                                        a->box_count * sizeof(ashlar_material_box)) == 0);
}

/* Whether neither is drawn as a partial shape, or both cover the same parts of their cell's
 * sides. */
static inline bool ashlari_have_same_outline(const ashlari_traits *a, const ashlari_traits *b) {
    if (a->look != ASHLARI_LOOK_SHAPE || b->look != ASHLARI_LOOK_SHAPE)
        return a->look != ASHLARI_LOOK_SHAPE && b->look != ASHLARI_LOOK_SHAPE;
    return memcmp(ashlari_outline_of(a)->sides, ashlari_outline_of(b)->sides,
                  6 * sizeof(ashlari_stencil)) == 0;
}

/* ASHLARI_HAS_* bits. */
static inline uint32_t ashlari_features_of(const ashlari_traits *traits) {
    return traits->definition ? traits->definition->features : 0;
}

/* From 0 to 15. */
static inline uint32_t ashlari_opacity_of(const ashlari_traits *traits) {
    if (traits->definition) return traits->definition->opacity;
    return traits->opaque_cube ? ASHLARI_MAX_LIGHT_LEVEL : 0;
}

/* Red, green and blue, each from 0 to 15. */
static inline const uint8_t *ashlari_emission_of(const ashlari_traits *traits) {
    static const uint8_t dark[3] = {0};
    return traits->definition ? traits->definition->emission : dark;
}

/* The liquid that a material stands in, or air. */
static inline ashlar_material_id ashlari_liquid_of(const ashlari_traits *traits) {
    return ashlari_features_of(traits) & ASHLARI_HAS_WATERLOGGED
               ? traits->definition->material.liquid
               : ASHLAR_AIR;
}

/* The liquid in a cell of `id`: itself if it is one, or the one that it stands in, or air. */
ashlar_material_id ashlari_liquid_in(const ashlari_material_table *materials,
                                     ashlar_material_id id);

/* Whether two results of ashlari_liquid_in() are one liquid, which has no face between them. */
bool ashlari_is_same_liquid(const ashlari_material_table *materials, ashlar_material_id a,
                            ashlar_material_id b);

/* How many sixteenths of a cell of `id` its liquid fills, under a cell of `above`. 0 if dry. */
uint32_t ashlari_liquid_height(const ashlari_material_table *materials, ashlar_material_id id,
                               ashlar_material_id above);

/* An ashlari_material_test: whether two tables of one world define `id` differently. `tables` is an
 * array of the two pointers. */
bool ashlari_is_redefined(const void *tables, ashlar_material_id id);

/* An empty table, or NULL if memory ran out. */
ashlari_material_table *ashlari_materials_create(ashlari_heap *heap);

/* Defines `id` and gives the table `version`, unless the definition is unchanged. A shared table is
 * first replaced by a copy. `material` comes from ashlari_material_read(). */
ashlar_status ashlari_materials_define(ashlari_material_table **materials, ashlar_material_id id,
                                       const ashlar_material *material, ashlar_up up,
                                       uint64_t version);

/* Sets or removes a navigation profile, which it retains. A shared table is first replaced by a
 * copy. The version does not change. */
ashlar_status ashlari_materials_set_profile(ashlari_material_table **materials, uint32_t index,
                                            const void *profile);

/* Call after defining materials: links materials to their liquids, and updates the summary fields
 * and the index of names. Fails if a liquid is none, or if two materials have the same name. */
ashlar_status ashlari_materials_finish(ashlari_material_table *materials, ashlar_error *error);

/* Its model belongs to the table. */
void ashlari_materials_get(const ashlari_material_table *materials, ashlar_material_id id,
                           ashlar_material *out_material);
ashlar_material_id ashlari_materials_find(const ashlari_material_table *materials,
                                          const char *name);

#endif
