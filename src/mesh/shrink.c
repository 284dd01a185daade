#include "mesh/shrink.h"

/* The cells of one kind in a coarse cell, and the highest of them in each column. */
typedef struct tally {
    uint32_t cells;
    uint32_t count;
    ashlar_material_id materials[256];
    uint16_t votes[256];
} tally;

static void vote(tally *votes, ashlar_material_id material) {
    uint32_t i = 0;
    while (i < votes->count && votes->materials[i] != material) i++;
    if (i == votes->count) {
        votes->materials[votes->count] = material;
        votes->votes[votes->count++] = 0;
    }
    votes->votes[i]++;
}

static ashlar_material_id winner(const tally *votes) {
    uint32_t best = 0;
    for (uint32_t i = 0; i < votes->count; i++) {
        const uint32_t score = (uint32_t)votes->votes[i] << 16 | (0xFFFFU - votes->materials[i]);
        if (score > best) best = score;
    }
    return (ashlar_material_id)(0xFFFF - (best & 0xFFFF));
}

static ashlar_material_id shrink_materials(const ashlari_rules *rules, ashlari_view view,
                                           uint32_t corner, uint32_t side, int up) {
    if (ashlari_view_is_uniform(view)) {
        const ashlar_material_id material = ashlari_view_material(view, 0);
        const bool is_cube = ashlari_traits_of(rules, material)->opaque_cube ||
                             ashlari_is_clear_cube(rules, material);
        return is_cube ? material : ASHLAR_AIR;
    }
    tally kinds[2]; /* Clear, then opaque. */
    kinds[0].cells = kinds[0].count = kinds[1].cells = kinds[1].count = 0;
    const uint32_t rise = up == 1 ? 16 : 256;
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t x = 0; x < side; x++) {
            bool seen[2] = {false, false};
            for (uint32_t height = side; height-- > 0;) {
                const ashlar_material_id material =
                    ashlari_view_material(view, corner + x + row * (272 - rise) + height * rise);
                const bool opaque = ashlari_traits_of(rules, material)->opaque_cube;
                if (!opaque && !ashlari_is_clear_cube(rules, material)) continue;
                kinds[opaque].cells++;
                if (!seen[opaque]) vote(&kinds[opaque], material);
                seen[opaque] = true;
            }
        }
    }
    const uint32_t half = side * side * side / 2;
    if (kinds[1].cells >= half) return winner(&kinds[1]);
    return kinds[0].cells + kinds[1].cells >= half ? winner(&kinds[0]) : ASHLAR_AIR;
}

static uint8_t brightest(const ashlari_blob *light, uint32_t corner, uint32_t side) {
    if (!light || light->size == 1) return ashlari_channel_get(light, 0);
    int32_t most = 0;
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t y = 0; y < side; y++) {
            for (uint32_t x = 0; x < side; x++)
                most = ashlari_max(most, light->bytes[corner + x + 16 * y + 256 * z]);
        }
    }
    return (uint8_t)most;
}

ashlari_coarse_cell ashlari_shrink(const ashlari_rules *rules, ashlari_view view, uint32_t level,
                                   const int32_t at[3], int up) {
    const uint32_t corner = ashlari_cell_index(at) << level;
    const uint32_t side = 1U << level;
    return (ashlari_coarse_cell){
        level == 0 ? ashlari_view_material(view, corner)
                   : shrink_materials(rules, view, corner, side, up),
        brightest(ashlari_view_extra(view, ASHLAR_CHANNEL_LIGHT), corner, side)};
}
