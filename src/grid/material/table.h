/* The material table, which says what each material id means.
 *
 * It is a flat array indexed by id. An entry has the few traits that inner loops need, and points
 * at the full definition. Snapshots share a table until an edit changes it, which copies the array
 * and shares the definitions (copy-on-write). Two tables thus define an id alike if they have the
 * same pointer for it. */
#ifndef ASHLARI_GRID_MATERIAL_TABLE_H
#define ASHLARI_GRID_MATERIAL_TABLE_H

#include "base/heap.h"
#include "grid/material/outline.h"

#include <ashlar/navigation.h>
#include <string.h>

/* A material as the caller defined it. For a partial shape, its outline follows in memory. */
typedef struct ashlari_definition {
    ashlari_object object;
    ashlar_material material;
} ashlari_definition;

/* A material's look says which mesher draws it. It is one of these bits, or 0 for air. */
enum {
    ASHLARI_LOOK_OPAQUE = 1 << ASHLAR_PASS_OPAQUE,
    ASHLARI_LOOK_CUBES = 0xF, /* A full cube has the bit of its pass. */
    ASHLARI_LOOK_INVISIBLE = 1 << ASHLAR_PASS_NONE,
    ASHLARI_LOOK_SHAPE = 1 << 5,
    ASHLARI_LOOK_CUSTOM = 1 << 6
};

/* What inner loops need to know about a material. */
typedef struct ashlari_traits {
    ashlar_layers layers;
    uint8_t pass;
    uint8_t box_count;
    bool opaque_cube; /* Its look is ASHLARI_LOOK_OPAQUE, so it is not a custom material. */
    uint8_t look;
    const ashlari_definition *definition; /* NULL if it was never defined. */
} ashlari_traits;

typedef struct ashlari_material_table {
    ashlari_object object;
    uint64_t version;
    uint32_t count;     /* A power of two. All ids from here up share one last, undefined entry. */
    bool all_opaque;    /* Everything but air is an opaque cube. */
    uint8_t looks;      /* The union of the looks of all materials. */
    float min_nav_cost; /* Over all materials, and never above 1. */
    uint32_t profile_mask; /* A bit for each navigation profile that is defined. */
    const void *profiles[ASHLAR_MAX_PROFILES]; /* Reference-counted, and opaque to this layer. */
    uint16_t *by_name; /* A hash table of ids, filled by ashlari_materials_finish(). */
    ashlari_traits traits[];
} ashlari_material_table;

ASHLARI_INLINE const ashlari_traits *ashlari_traits_of(const ashlari_material_table *materials,
                                                       uint32_t id) {
    return &materials->traits[id < materials->count ? id : materials->count];
}

static inline const ashlari_outline *ashlari_outline_of(const ashlari_traits *traits) {
    ASHLARI_ASSERT(traits->look == ASHLARI_LOOK_SHAPE);
    return (const ashlari_outline *)(const void *)(traits->definition + 1);
}

/* Whether both are cubes, or have the same boxes in the same order. */
static inline bool ashlari_have_same_shape(const ashlari_traits *a, const ashlari_traits *b) {
    return a->box_count == b->box_count &&
           (a->box_count == 0 ||
            memcmp(a->definition->material.boxes, b->definition->material.boxes,
                   a->box_count * sizeof(ashlar_material_box)) == 0);
}

static inline bool ashlari_layers_are_valid(ashlar_layers layers) {
    const ashlar_layers reserved = 0x70;
    return !(layers & reserved);
}

/* An ashlari_material_test: whether two tables of one world define `id` differently. `tables` is an
 * array of the two pointers. */
bool ashlari_is_redefined(const void *tables, ashlar_material_id id);

/* An empty table, or NULL if memory ran out. */
ashlari_material_table *ashlari_materials_create(ashlari_heap *heap);

/* Checks a caller's material and resolves its defaults. */
ashlar_status ashlari_material_read(const ashlar_material *given, ashlar_material *out_material,
                                    ashlar_error *error);

/* Whether a material has no boxes, or one that fills the cell. */
bool ashlari_material_is_cube(const ashlar_material *material);

/* Defines `id` and gives the table `version`, unless the definition is unchanged. A shared table is
 * first replaced by a copy. `material` comes from ashlari_material_read(). */
ashlar_status ashlari_materials_define(ashlari_material_table **materials, ashlar_material_id id,
                                       const ashlar_material *material, uint64_t version);

/* Sets or removes a navigation profile, which it retains. A shared table is first replaced by a
 * copy. The version does not change. */
ashlar_status ashlari_materials_set_profile(ashlari_material_table **materials, uint32_t index,
                                            const void *profile);

/* Call after defining materials: updates the summary fields and the index of names. Fails if two
 * materials have the same name. */
ashlar_status ashlari_materials_finish(ashlari_material_table *materials, ashlar_error *error);

/* Variant `variant` of ashlar_edit_set_rotated_materials(). False if its name is too long. */
bool ashlari_material_rotate(const ashlar_material *material, ashlar_up up, uint32_t variant,
                             ashlar_material *out_material);

void ashlari_materials_get(const ashlari_material_table *materials, ashlar_material_id id,
                           ashlar_material *out_material);
ashlar_material_id ashlari_materials_find(const ashlari_material_table *materials,
                                          const char *name);

#endif
