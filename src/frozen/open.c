/* Opening and closing an image. */
#include "base/error.h"
#include "base/simd/dispatch.h"
#include "base/sized.h"
#include "frozen/check.h"

/* A value that this release does not know is ignored, like any other in a spare word. */
static size_t count_roles(const ashlar_frozen *frozen) {
    const uint32_t surface = frozen->header.surface;
    return surface == ASHLAR_SURFACE_MARCHING_CUBES || surface == ASHLAR_SURFACE_DUAL_CONTOURING
               ? frozen->header.material_count
               : 0;
}

static void find_roles(ashlar_frozen *frozen) {
    uint8_t *roles = (uint8_t *)(frozen + 1);
    roles[ASHLAR_AIR] = ASHLARI_ROLE_OPEN;
    for (uint32_t id = 1; id < frozen->header.material_count; id++) {
        ashlar_material material;
        ashlari_frozen_describe(frozen, (ashlar_material_id)id, &material);
        const ashlari_role role = ashlari_role_for(ashlari_material_look(&material), material.pass);
        const bool has_own_boxes = role == ASHLARI_ROLE_GROUND && frozen->materials[id].box_count;
        roles[id] = (uint8_t)(has_own_boxes ? ASHLARI_ROLE_OPEN : role);
    }
    frozen->roles = roles;
}

static ashlar_status create_handle(const ashlar_frozen *checked, const ashlar_allocator *allocator,
                                   ashlar_frozen **out_frozen) {
    ashlari_heap *heap;
    ASHLARI_TRY(ashlari_heap_create(allocator, 0, &heap));
    ashlar_frozen *frozen = ashlari_allocate(heap, sizeof *frozen + count_roles(checked));
    /* From here on the handle's own bytes keep the heap alive. */
    ashlari_heap_abandon(heap);
    if (!frozen) return ASHLAR_ERROR_MEMORY;
    *frozen = *checked;
    frozen->heap = heap;
    if (count_roles(frozen)) find_roles(frozen);
    *out_frozen = frozen;
    return ASHLAR_OK;
}

ashlar_status ashlar_frozen_open(const void *bytes, size_t size,
                                 const ashlar_frozen_options *options, ashlar_frozen **out_frozen,
                                 ashlar_error *error) {
    if (!out_frozen) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "out_frozen is NULL");
    *out_frozen = NULL;
    if ((!bytes && size) || (uintptr_t)bytes % ASHLAR_FROZEN_ALIGNMENT != 0)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the bytes are NULL, or not aligned to 8 bytes");
    ashlar_frozen_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_frozen_options, &chosen, options) ||
        chosen.simd > ASHLAR_SIMD_AVX2) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the options have a wrong struct_size or simd");
    }
    if (chosen.simd == ASHLAR_SIMD_BEST) chosen.simd = ashlari_simd_best();
    if (!ashlari_simd_is_available(chosen.simd))
        return ashlari_fail(error, ASHLAR_ERROR_UNSUPPORTED, "this machine lacks the chosen simd");
    ashlar_frozen checked = {.words = bytes, .simd = chosen.simd};
    ASHLARI_TRY(ashlari_frozen_check(&checked, size, error));
    return ashlari_report(error, create_handle(&checked, chosen.allocator, out_frozen));
}

void ashlar_frozen_close(ashlar_frozen *frozen) {
    if (frozen) ashlari_free(frozen->heap, frozen, sizeof *frozen + count_roles(frozen));
}
