/* The material table. */
#ifndef ASHLARI_GRID_MATERIAL_TABLE_H
#define ASHLARI_GRID_MATERIAL_TABLE_H

#include "base/heap.h"
#include "grid/material/outline.h"

#include <ashlar/navigation.h>

/* That of a partial shape is followed by its outline. */
typedef struct ashlari_definition {
    ashlari_object object;
    ashlar_material material;
} ashlari_definition;

/* How a material shows in a mesh: as one of these bits, or none for air. */
enum {
    ASHLARI_LOOK_OPAQUE = 1 << ASHLAR_PASS_OPAQUE,
    ASHLARI_LOOK_CUBES = 0xF, /* A full cube has the bit of its pass. */
    ASHLARI_LOOK_INVISIBLE = 1 << ASHLAR_PASS_NONE,
    ASHLARI_LOOK_SHAPE = 1 << 5,
    ASHLARI_LOOK_CUSTOM = 1 << 6
};

/* What hot loops need of a material, at hand. */
typedef struct ashlari_traits {
    ashlar_layers layers;
    uint8_t pass;
    uint8_t box_count;
    bool opaque_cube; /* As a mesh shows it, so never a custom one. */
    uint8_t look;
    const ashlari_definition *definition; /* NULL if it was never defined. */
} ashlari_traits;

typedef struct ashlari_material_table {
    ashlari_object object;
    uint64_t version;
    uint32_t count;        /* The ids from here on share one more entry, which is never defined. */
    bool all_opaque;       /* Everything but air is an opaque cube. */
    uint8_t looks;         /* Of all materials. */
    float min_nav_cost;    /* 1 at most. */
    uint32_t profile_mask; /* A bit for each that is defined. */
    const void *profiles[ASHLAR_MAX_PROFILES]; /* Counted objects of navigation's, or NULL. */
    uint16_t *by_name; /* A hash table of ids, after the traits. Finishing fills it. */
    ashlari_traits traits[];
} ashlari_material_table;

ASHLARI_INLINE const ashlari_traits *ashlari_traits_of(const ashlari_material_table *materials,
                                                       uint32_t id) {
    return &materials->traits[id < materials->count ? id : materials->count];
}

/* `traits` has ASHLARI_LOOK_SHAPE. */
static inline const ashlari_outline *ashlari_outline_of(const ashlari_traits *traits) {
    return (const ashlari_outline *)(const void *)(traits->definition + 1);
}

static inline bool ashlari_layers_are_valid(ashlar_layers layers) {
    const ashlar_layers reserved = 0x70;
    return !(layers & reserved);
}

/* A material test: whether `tables`, an array of two from one world, define `id` differently. */
bool ashlari_is_redefined(const void *tables, ashlar_material_id id);

/* The table that defines nothing, or NULL. */
ashlari_material_table *ashlari_materials_create(ashlari_heap *heap);

/* Checks a caller's material and resolves its defaults. */
ashlar_status ashlari_material_read(const ashlar_material *given, ashlar_material *out_material,
                                    ashlar_error *error);

/* Defines `id` in `*rules`, which is first replaced by a copy if it is shared, and gets `version`.
 * Nothing happens if `material`, which has been read, is what it already says. */
ashlar_status ashlari_materials_define(ashlari_material_table **materials, ashlar_material_id id,
                                       const ashlar_material *material, uint64_t version);

/* The same for a profile, which gains a reference and may be NULL. The table keeps its version. */
ashlar_status ashlari_materials_set_profile(ashlari_material_table **materials, uint32_t index,
                                            const void *profile);

/* Checks a table that has been changed, and brings its summary up to date. */
ashlar_status ashlari_materials_finish(ashlari_material_table *materials, ashlar_error *error);

/* Variant `variant` of ashlar_edit_set_rotated_materials(). False if its name is too long. */
bool ashlari_material_rotate(const ashlar_material *material, ashlar_up up, uint32_t variant,
                             ashlar_material *out_material);

void ashlari_materials_get(const ashlari_material_table *materials, ashlar_material_id id,
                           ashlar_material *out_material);
ashlar_material_id ashlari_materials_find(const ashlari_material_table *materials,
                                          const char *name);

#endif
