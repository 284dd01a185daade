/* Rotated variants of a material, as quarter turns of its boxes and textures. */
#include "grid/material/table.h"

#include <stdio.h>
#include <string.h>

/* The quarter turn that takes the positive direction of axis `from` to that of `to`. */
static void turn(ashlar_material *material, size_t from, size_t to) {
    for (uint32_t i = 0; i < material->box_count; i++) {
        ashlar_material_box *box = &material->boxes[i];
        const ashlar_material_box old = *box;
        box->min[to] = old.min[from];
        box->max[to] = old.max[from];
        box->min[from] = (uint8_t)(16 - old.max[to]);
        box->max[from] = (uint8_t)(16 - old.min[to]);
    }
    uint32_t old[6];
    memcpy(old, material->textures, sizeof old);
    for (size_t side = 0; side < 2; side++) {
        material->textures[2 * to + side] = old[2 * from + side];
        material->textures[2 * from + 1 - side] = old[2 * to + side];
    }
}

bool ashlari_material_rotate(const ashlar_material *material, ashlar_up up, uint32_t variant,
                             ashlar_material *out_material) {
    ASHLARI_ASSERT(variant < 24);
    *out_material = *material;
    const size_t vertical = up == ASHLAR_UP_Z ? 2 : 1;
    for (uint32_t i = 0; i < variant % 4; i++) {
        turn(out_material, (vertical + 1) % 3, (vertical + 2) % 3);
    }
    const uint32_t tilt = variant / 4;
    const uint32_t quarters[6] = {0, 2, 1, 3, 1, 3};
    for (uint32_t i = 0; i < quarters[tilt]; i++) {
        turn(out_material, vertical, tilt < 4 ? 0 : 3 - vertical);
    }
    if (variant == 0 || !material->name[0]) return true;
    const size_t capacity = sizeof out_material->name;
    return (size_t)snprintf(out_material->name, capacity, "%s#%u", material->name,
                            (unsigned)variant) < capacity;
}
