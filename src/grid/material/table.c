/* Checking materials, and changing the material table by copy-on-write. */
#include "grid/material/table.h"

#include "base/error.h"
#include "base/sized.h"

#include <float.h>
#include <string.h>

static ashlar_layers default_layers(ashlar_pass pass) {
    switch (pass) {
    case ASHLAR_PASS_OPAQUE:
        return ASHLAR_LAYER_RAY | ASHLAR_LAYER_SIGHT | ASHLAR_LAYER_BODY;
    case ASHLAR_PASS_LIQUID:
        return ASHLAR_LAYER_LIQUID;
    case ASHLAR_PASS_NONE:
        return ASHLAR_LAYER_BODY;
    default:
        return ASHLAR_LAYER_RAY | ASHLAR_LAYER_BODY;
    }
}

static const char *find_fault(const ashlar_material *material) {
    if (!memchr(material->name, 0, sizeof material->name)) return "its name has no NUL";
    if (material->pass > ASHLAR_PASS_NONE) return "its pass is not an ASHLAR_PASS value";
    if (!ashlari_layers_are_valid(material->layers)) return "it sets a reserved layer";
    if (material->nav_flags & ~(uint32_t)(ASHLAR_NAV_SWIM | ASHLAR_NAV_CLIMB)) {
        return "it sets an unknown navigation flag";
    }
    if (material->flags & ~(uint32_t)ASHLAR_MATERIAL_CUSTOM) return "it sets an unknown flag";
    if (!(material->nav_cost >= 0 && material->nav_cost <= FLT_MAX)) {
        return "its navigation cost is negative or not finite";
    }
    if (material->box_count > ASHLAR_MAX_MATERIAL_BOXES) return "it has more than 32 boxes";
    for (uint32_t i = 0; i < material->box_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const ashlar_material_box *box = &material->boxes[i];
            if (box->min[axis] >= box->max[axis] || box->max[axis] > 16) {
                return "a box is empty or leaves the cell (0 <= min < max <= 16)";
            }
        }
    }
    return NULL;
}

ashlar_status ashlari_material_read(const ashlar_material *given, ashlar_material *out_material,
                                    ashlar_error *error) {
    const bool readable = given && ASHLARI_READ_SIZED(ashlar_material, out_material, given);
    const char *fault =
        readable ? find_fault(out_material) : "it is NULL, or its struct_size is wrong";
    if (fault) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid material: %s", fault);

    out_material->struct_size = sizeof *out_material;
    if (out_material->layers == 0) out_material->layers = default_layers(out_material->pass);
    if (out_material->nav_cost == 0) out_material->nav_cost = 1;
    /* Zero the unused bytes, so that equal materials compare equal with memcmp(). */
    const size_t length = strlen(out_material->name);
    memset(out_material->name + length, 0, sizeof out_material->name - length);
    memset(out_material->boxes + out_material->box_count, 0,
           (ASHLAR_MAX_MATERIAL_BOXES - out_material->box_count) * sizeof out_material->boxes[0]);
    return ASHLAR_OK;
}

bool ashlari_material_is_cube(const ashlar_material *material) {
    const ashlar_material_box cube = {{0, 0, 0}, {16, 16, 16}};
    return material->box_count == 0 ||
           (material->box_count == 1 && !memcmp(material->boxes, &cube, sizeof cube));
}

static uint8_t look_of(const ashlar_material *material) {
    if (material->flags & ASHLAR_MATERIAL_CUSTOM) return ASHLARI_LOOK_CUSTOM;
    return material->pass == ASHLAR_PASS_NONE || ashlari_material_is_cube(material)
               ? (uint8_t)(1 << material->pass)
               : ASHLARI_LOOK_SHAPE;
}

static ashlari_traits traits_of(const ashlari_definition *definition) {
    if (!definition)
        return (ashlari_traits){
            default_layers(ASHLAR_PASS_OPAQUE), 0, 0, true, ASHLARI_LOOK_OPAQUE, NULL};
    const ashlar_material *material = &definition->material;
    const uint8_t look = look_of(material);
    return (ashlari_traits){material->layers & ~(uint32_t)ASHLAR_LAYER_NONE,
                            (uint8_t)material->pass,
                            (uint8_t)(ashlari_material_is_cube(material) ? 0 : material->box_count),
                            look == ASHLARI_LOOK_OPAQUE,
                            look,
                            definition};
}

static ashlari_definition *create_definition(ashlari_heap *heap, const ashlar_material *material) {
    const size_t outline_size =
        look_of(material) == ASHLARI_LOOK_SHAPE ? ashlari_outline_trace(material, NULL) : 0;
    ashlari_definition *definition =
        ashlari_object_create(heap, sizeof *definition + outline_size, NULL);
    if (!definition) return NULL;
    definition->material = *material;
    if (outline_size) ashlari_outline_trace(material, (ashlari_outline *)(void *)(definition + 1));
    return definition;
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

ashlar_status ashlari_materials_define(ashlari_material_table **materials, ashlar_material_id id,
                                       const ashlar_material *material, uint64_t version) {
    ASHLARI_ASSERT(id != ASHLAR_AIR && id != ASHLAR_UNKNOWN);
    ashlar_material current;
    ashlari_materials_get(*materials, id, &current);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the one float is positive. */
    if (memcmp(&current, material, sizeof current) == 0) return ASHLAR_OK;

    ashlari_heap *heap = (*materials)->object.heap;
    if (id >= (*materials)->count || !ashlari_is_unique(*materials)) {
        uint32_t count = (*materials)->count;
        while (count <= id) count *= 2;
        ashlari_material_table *copy = copy_table(heap, *materials, count);
        if (!copy) return ASHLAR_ERROR_MEMORY;
        ashlari_release(*materials);
        *materials = copy;
    }
    ashlari_definition *definition = create_definition(heap, material);
    if (!definition) return ASHLAR_ERROR_MEMORY;
    ashlari_release((*materials)->traits[id].definition);
    (*materials)->traits[id] = traits_of(definition);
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

ashlar_status ashlari_materials_finish(ashlari_material_table *materials, ashlar_error *error) {
    materials->looks = ASHLARI_LOOK_OPAQUE;
    materials->min_nav_cost = 1;
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlari_definition *definition = materials->traits[id].definition;
        materials->looks |= materials->traits[id].look;
        if (definition && definition->material.nav_cost < materials->min_nav_cost)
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
