#include "light/validate.h"

#include "grid/tree/validate.h"
#include "light/result.h"

static ashlari_fault validate_result(const void *user, const ashlar_box *chunks,
                                     ashlari_slot slot) {
    (void)user;
    (void)chunks;
    if (ashlari_is_tile(slot)) {
        ASHLARI_REQUIRE(ashlari_tile_value(slot) <= UINT16_MAX);
        return NULL;
    }
    const ashlari_light_leaf *leaf = ashlari_branch_of(slot);
    uint32_t count = 0;
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        ASHLARI_REQUIRE(leaf->sources[plane] <= ASHLARI_FIRST_STORED_PLANE + count);
        count += leaf->sources[plane] == ASHLARI_FIRST_STORED_PLANE + count;
    }
    const size_t size = sizeof(ashlari_mask);
    ASHLARI_REQUIRE(count > 0 && leaf->branch.object.size == sizeof *leaf + count * size);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < ASHLARI_FIRST_STORED_PLANE; k++)
            ASHLARI_REQUIRE(memcmp(&leaf->stored[i], &ashlari_constant_planes[k], size) != 0);
        for (uint32_t k = 0; k < i; k++)
            ASHLARI_REQUIRE(memcmp(&leaf->stored[i], &leaf->stored[k], size) != 0);
    }
    return NULL;
}

static ashlari_fault validate_flag(const void *results, const ashlar_box *chunks,
                                   ashlari_slot slot) {
    ASHLARI_REQUIRE(ashlari_is_tile(slot));
    ASHLARI_EACH_IN_BOX (chunk, chunks)
        ASHLARI_REQUIRE(ashlari_tree_get(results, chunk) != ASHLARI_ABSENT);
    return NULL;
}

ashlari_fault ashlari_light_validate(const ashlar_snapshot *root) {
    const ashlari_derived *derived = &root->derived[ASHLARI_LIGHT];
    ASHLARI_REQUIRE(root->settings.has_light || !derived->results.top);
    ASHLARI_VALIDATE(ashlari_tree_validate(&derived->results, validate_result, NULL));
    return ashlari_tree_validate(&derived->safety, validate_flag, &derived->results);
}
