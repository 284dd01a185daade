/* Changing the material table by copy-on-write, and looking materials up. */
#include "grid/material/table.h"

#include "base/error.h"

#include <string.h>

static ashlari_traits traits_of(const ashlari_definition *definition) {
    if (!definition)
        return (ashlari_traits){ASHLARI_OPAQUE_LAYERS, 0, 0, true, ASHLARI_LOOK_OPAQUE, NULL};
    return (ashlari_traits){ashlari_collision_layers(&definition->collision),
                            (uint8_t)definition->material.pass,
                            definition->collision.box_count,
                            definition->look == ASHLARI_LOOK_OPAQUE,
                            definition->look,
                            definition};
}

static void drop_table(void *object) {
    const ashlari_material_table *materials = object;
    for (uint32_t id = 0; id < materials->count; id++)
        ashlari_release(materials->traits[id].definition);
    for (int i = 0; i < ASHLAR_MAX_PROFILES; i++) ashlari_release(materials->profiles[i]);
}

static size_t name_table_size(uint32_t count) {
    return 2 * (size_t)count * sizeof(uint16_t);
}

/* A table with room for `count` ids and the content of `old`, which may be NULL. */
static ashlari_material_table *copy_table(ashlari_heap *heap, const ashlari_material_table *old,
                                          uint32_t count) {
    ASHLARI_ASSERT(count > 0 && !(count & (count - 1)));
    ASHLARI_ASSERT(!old || old->count <= count);
    ashlari_material_table *materials = ashlari_object_create(
        heap,
        sizeof *materials + (count + 1) * sizeof materials->traits[0] + name_table_size(count),
        drop_table);
    if (!materials) return NULL;
    materials->by_name = memset(&materials->traits[count + 1], 0, name_table_size(count));
    materials->version = old ? old->version : 0;
    materials->profile_mask = old ? old->profile_mask : 0;
    materials->min_nav_cost = 1;
    for (int i = 0; i < ASHLAR_MAX_PROFILES; i++) {
        materials->profiles[i] = old ? old->profiles[i] : NULL;
        ashlari_retain(materials->profiles[i]);
    }
    materials->count = count;
    materials->all_opaque = true;
    materials->looks = ASHLARI_LOOK_OPAQUE;
    materials->features = old ? old->features : 0;
    materials->shapes = old ? old->shapes : (ashlari_shape_summary){0};
    materials->traits[ASHLAR_AIR] = (ashlari_traits){.pass = ASHLAR_PASS_NONE};
    for (uint32_t id = 1; id <= count; id++) {
        materials->traits[id] = old ? *ashlari_traits_of(old, id) : traits_of(NULL);
        ashlari_retain(materials->traits[id].definition);
    }
    return materials;
}

ashlari_material_table *ashlari_materials_create(ashlari_heap *heap) {
    return copy_table(heap, NULL, 1);
}

void ashlari_materials_get(const ashlari_material_table *materials, ashlar_material_id id,
                           ashlar_material *out_material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, id);
    if (traits->definition) {
        *out_material = traits->definition->material;
        return;
    }
    *out_material = (ashlar_material){.struct_size = sizeof *out_material,
                                      .pass = traits->pass,
                                      .layers = traits->layers ? traits->layers : ASHLAR_LAYER_NONE,
                                      .nav_cost = 1};
}

/* `material` may be part of the definition that it replaces. */
static ashlar_status replace_definition(ashlari_material_table *materials, uint32_t id,
                                        const ashlar_material *material, ashlar_up up) {
    const ashlari_definition *liquid = ashlari_traits_of(materials, material->liquid)->definition;
    const ashlari_definition *definition = ashlari_definition_create(
        materials->object.heap, material, up, ashlari_is_liquid(liquid) ? liquid : NULL);
    if (!definition) return ASHLAR_ERROR_MEMORY;
    ashlari_release(materials->traits[id].definition);
    materials->traits[id] = traits_of(definition);
    materials->features |= definition->features;
    return ASHLAR_OK;
}

ashlar_status ashlari_materials_define(ashlari_material_table **materials, ashlar_material_id id,
                                       const ashlar_material *material, ashlar_up up,
                                       uint64_t version) {
    ASHLARI_ASSERT(id != ASHLAR_AIR && id != ASHLAR_UNKNOWN);
    ashlar_material current;
    ashlari_materials_get(*materials, id, &current);
    if (ashlari_materials_are_equal(&current, material)) return ASHLAR_OK;

    ashlari_heap *heap = (*materials)->object.heap;
    if (id >= (*materials)->count || !ashlari_is_unique(*materials)) {
        uint32_t count = (*materials)->count;
        while (count <= id) count *= 2;
        ashlari_material_table *copy = copy_table(heap, *materials, count);
        if (!copy) return ASHLAR_ERROR_MEMORY;
        ashlari_release(*materials);
        *materials = copy;
    }
    ASHLARI_TRY(replace_definition(*materials, id, material, up));
    (*materials)->version = version;
    return ASHLAR_OK;
}

ashlar_status ashlari_materials_set_profile(ashlari_material_table **materials, uint32_t index,
                                            const void *profile) {
    ASHLARI_ASSERT(index < ASHLAR_MAX_PROFILES);
    if (!ashlari_is_unique(*materials)) {
        ashlari_material_table *copy =
            copy_table((*materials)->object.heap, *materials, (*materials)->count);
        if (!copy) return ASHLAR_ERROR_MEMORY;
        ashlari_release(*materials);
        *materials = copy;
    }
    ashlari_retain(profile);
    ashlari_release((*materials)->profiles[index]);
    (*materials)->profiles[index] = profile;
    (*materials)->profile_mask &= ~(1U << index);
    (*materials)->profile_mask |= (uint32_t)(profile != NULL) << index;
    return ASHLAR_OK;
}

bool ashlari_is_redefined(const void *tables, ashlar_material_id id) {
    const ashlari_material_table *const *materials = tables;
    return ashlari_traits_of(materials[0], id)->definition !=
           ashlari_traits_of(materials[1], id)->definition;
}

static const char *name_of(const ashlari_material_table *materials, uint32_t id) {
    const ashlari_definition *definition = materials->traits[id].definition;
    return definition ? definition->material.name : "";
}

static uint32_t hash_name(const char *name) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *name; name++) hash = (hash ^ (uint8_t)*name) * 16777619U;
    return hash;
}

/* The bucket that has `name`, or else the empty one where it would go. Linear probing. */
static uint16_t *find_name_bucket(const ashlari_material_table *materials, const char *name) {
    const uint32_t mask = 2 * materials->count - 1; /* The count is a power of two. */
    uint32_t bucket = hash_name(name) & mask;
    while (materials->by_name[bucket] &&
           strcmp(name_of(materials, materials->by_name[bucket]), name) != 0)
        bucket = (bucket + 1) & mask;
    return &materials->by_name[bucket];
}

static ashlar_status index_names(ashlari_material_table *materials, ashlar_error *error) {
    memset(materials->by_name, 0, name_table_size(materials->count));
    for (uint32_t id = 1; id < materials->count; id++) {
        const char *name = name_of(materials, id);
        if (!*name) continue;
        uint16_t *bucket = find_name_bucket(materials, name);
        if (*bucket) {
            return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                                "materials %u and %u are both named \"%s\"", (unsigned)*bucket,
                                (unsigned)id, name);
        }
        *bucket = (uint16_t)id;
    }
    return ASHLAR_OK;
}

/* A material whose liquid was redefined gets a new definition too. So whatever compares two tables
 * sees that its cells have changed, without knowing about liquids. */
static ashlar_status link_liquid(ashlari_material_table *materials, uint32_t id,
                                 ashlar_error *error) {
    const ashlari_definition *definition = materials->traits[id].definition;
    if (!definition || definition->material.liquid == ASHLAR_AIR) return ASHLAR_OK;
    const ashlar_material *material = &definition->material;
    const ashlari_definition *liquid = ashlari_traits_of(materials, material->liquid)->definition;
    if (!ashlari_is_liquid(liquid))
        return ashlari_material_fail(error, (ashlar_material_id)id, material->name,
                                     "it stands in what is not a liquid with no boxes or model");
    if (liquid == definition->liquid) return ASHLAR_OK;
    const ashlar_status status = replace_definition(materials, id, material, definition->up);
    return status == ASHLAR_OK ? status : ashlari_report(error, status);
}

ashlar_status ashlari_materials_finish(ashlari_material_table *materials, ashlar_error *error) {
    for (uint32_t id = 1; id < materials->count; id++)
        ASHLARI_TRY(link_liquid(materials, id, error));
    materials->looks = ASHLARI_LOOK_OPAQUE;
    materials->features = 0;
    materials->shapes = (ashlari_shape_summary){0};
    materials->min_nav_cost = 1;
    uint32_t quads = 0;
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlari_definition *definition = materials->traits[id].definition;
        materials->looks |= materials->traits[id].look;
        if (!definition) continue;
        materials->features |= definition->features;
        ashlari_shape_summary_add(&materials->shapes, &definition->collision);
        quads += definition->material.model_quad_count;
        if (quads > ASHLARI_MAX_TABLE_QUADS)
            return ashlari_fail(error, ASHLAR_ERROR_LIMIT,
                                "with material %u \"%s\", the models have more than %d quads",
                                (unsigned)id, definition->material.name, ASHLARI_MAX_TABLE_QUADS);
        if (definition->material.nav_cost < materials->min_nav_cost)
            materials->min_nav_cost = definition->material.nav_cost;
    }
    materials->all_opaque = materials->looks == ASHLARI_LOOK_OPAQUE;
    return index_names(materials, error);
}

ashlar_material_id ashlari_materials_find(const ashlari_material_table *materials,
                                          const char *name) {
    const uint16_t id = *find_name_bucket(materials, name);
    return id ? id : ASHLAR_UNKNOWN;
}

ashlar_material_id ashlari_liquid_in(const ashlari_material_table *materials,
                                     ashlar_material_id id) {
    const ashlari_traits *traits = ashlari_traits_of(materials, id);
    return ashlari_is_liquid(traits->definition) ? id : ashlari_liquid_of(traits);
}

bool ashlari_is_same_liquid(const ashlari_material_table *materials, ashlar_material_id a,
                            ashlar_material_id b) {
    if (a == ASHLAR_AIR || b == ASHLAR_AIR) return false;
    if (a == b) return true;
    const uint32_t group = ashlari_traits_of(materials, a)->definition->material.cull_group;
    return group != 0 && group == ashlari_traits_of(materials, b)->definition->material.cull_group;
}

uint32_t ashlari_liquid_height(const ashlari_material_table *materials, ashlar_material_id id,
                               ashlar_material_id above) {
    const ashlar_material_id liquid = ashlari_liquid_in(materials, id);
    if (liquid == ASHLAR_AIR) return 0;
    const uint32_t level = ashlari_traits_of(materials, liquid)->definition->material.liquid_level;
    return level == 0 ||
                   ashlari_is_same_liquid(materials, liquid, ashlari_liquid_in(materials, above))
               ? 16
               : level;
}
