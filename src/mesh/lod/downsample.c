/* Downsampling by majority. A coarse cell is filled if at least half of its cells are. It takes the
 * material that is most common seen from above, and in each channel the brightest light of its open
 * cells. */
#include "mesh/lod/downsample.h"

#include "base/assertion.h"

enum { MAX_COLUMNS = 16 * 16 };

/* The highest cells of one kind, in each column of a coarse cell. */
typedef struct tally {
    uint32_t count;
    ashlar_material_id materials[MAX_COLUMNS];
    uint16_t votes[MAX_COLUMNS];
} tally;

static void vote(tally *votes, ashlar_material_id material) {
    uint32_t i = 0;
    while (i < votes->count && votes->materials[i] != material) i++;
    if (i == votes->count) {
        ASHLARI_ASSERT(votes->count < MAX_COLUMNS);
        votes->materials[votes->count] = material;
        votes->votes[votes->count++] = 0;
    }
    votes->votes[i]++;
}

static ashlar_material_id winner(const tally *votes) {
    ASHLARI_ASSERT(votes->count > 0);
    uint32_t best = 0;
    for (uint32_t i = 0; i < votes->count; i++) {
        const uint32_t score = (uint32_t)votes->votes[i] << 16 | (0xFFFFU - votes->materials[i]);
        if (score > best) best = score;
    }
    return (ashlar_material_id)(0xFFFF - (best & 0xFFFF));
}

static bool is_opaque(const void *materials, ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->opaque_cube;
}

static bool is_clear(const void *materials, ashlar_material_id material) {
    return ashlari_clear_form(materials, material) != ASHLAR_AIR;
}

static uint32_t count_cells(const ashlari_mask *mask, uint32_t corner, uint32_t side) {
    ASHLARI_ASSERT(side >= 2 && corner % 16 + side <= 16);
    uint32_t count = 0;
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t y = 0; y < side; y += 2) {
            const uint16_t *rows = &mask->rows[corner / 16 + y + 16 * z];
            const uint32_t pair = (rows[0] | (uint32_t)rows[1] << 16) >> corner % 16;
            count += ashlari_count_bits(pair & ((1U << side) - 1) * 0x10001);
        }
    }
    return count;
}

static ashlar_material_id top_material(const ashlari_downsampler *downsampler,
                                       const ashlari_mask *mask, uint32_t corner, uint32_t side) {
    tally votes;
    votes.count = 0;
    ASHLARI_ASSERT(downsampler->up == 1 || downsampler->up == 2);
    const uint32_t rise = downsampler->up == 1 ? 1 : 16;
    for (uint32_t across = 0; across < side; across++) {
        uint32_t open = ((1U << side) - 1) << corner % 16;
        for (uint32_t height = side; open && height-- > 0;) {
            const uint32_t row = corner / 16 + across * (17 - rise) + height * rise;
            for (uint32_t tops = open & mask->rows[row]; tops; tops &= tops - 1)
                vote(&votes,
                     ashlari_view_material(downsampler->view, 16 * row + ashlari_lowest_bit(tops)));
            open &= ~(uint32_t)mask->rows[row];
        }
    }
    return winner(&votes);
}

static ashlar_material_id downsample_material(ashlari_downsampler *downsampler, ashlari_view view,
                                              uint32_t corner, uint32_t side) {
    const ashlari_material_table *materials = downsampler->halo->materials;
    if (ashlari_view_is_uniform(view)) {
        const ashlar_material_id material = ashlari_view_material(view, 0);
        return is_opaque(materials, material) ? material : ashlari_clear_form(materials, material);
    }
    if (view != downsampler->view) {
        downsampler->view = view;
        ashlari_view_select(view, is_opaque, materials, &downsampler->opaque);
        if (!materials->all_opaque)
            ashlari_view_select(view, is_clear, materials, &downsampler->clear);
    }
    const uint32_t half = side * side * side / 2;
    const uint32_t opaque = count_cells(&downsampler->opaque, corner, side);
    if (opaque >= half) return top_material(downsampler, &downsampler->opaque, corner, side);
    if (materials->all_opaque || opaque + count_cells(&downsampler->clear, corner, side) < half)
        return ASHLAR_AIR;
    return ashlari_clear_form(materials,
                              top_material(downsampler, &downsampler->clear, corner, side));
}

/* `closed` is NULL if all the cells are open. */
static uint8_t brightest_byte(const ashlari_blob *light, const ashlari_mask *closed,
                              uint32_t corner, uint32_t side) {
    if (!light || light->size == 1) return ashlari_channel_get(light, 0);
    int32_t max_light = 0;
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t y = 0; y < side; y++) {
            const uint32_t first = corner + 16 * y + 256 * z;
            const int32_t skipped = closed ? closed->rows[first / 16] >> first % 16 : 0;
            for (uint32_t x = 0; x < side; x++)
                max_light = ashlari_max(max_light, skipped >> x & 1 ? 0 : light->bytes[first + x]);
        }
    }
    return (uint8_t)max_light;
}

ASHLARI_INLINE uint32_t load_two_rows(const uint16_t *rows) {
    return rows[0] | (uint32_t)rows[1] << 16;
}

/* The same for the world's light. From the top bit of a channel down, it keeps the cells that have
 * that bit, if there are any. */
ASHLARI_INLINE uint16_t brightest_levels(ashlari_slot light, const ashlari_mask *closed,
                                         uint32_t corner, uint32_t side) {
    const uint32_t columns = ((1U << side) - 1) * 0x10001 << corner % 16;
    const uint32_t count = side * side / 2;
    uint8_t rows[16 * 16 / 2];
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (uint8_t)(corner / 16 + 2 * i % side + 16 * (2 * i / side));
    uint32_t value = 0;
    for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++) {
        const int32_t uniform = ashlari_light_uniform_level(light, channel);
        if (uniform >= 0) {
            value |= (uint32_t)uniform << 4 * channel;
            continue;
        }
        uint32_t kept[16 * 16 / 2];
        for (uint32_t i = 0; i < count; i++)
            kept[i] = columns & ~(closed ? load_two_rows(closed->rows + rows[i]) : 0);
        for (uint32_t bit = 4; bit-- > 0;) {
            const uint16_t *plane = ashlari_light_plane(light, channel, bit);
            uint32_t found = 0;
            for (uint32_t i = 0; i < count; i++) found |= kept[i] & load_two_rows(plane + rows[i]);
            const uint32_t ignored = found ? 0 : UINT32_MAX;
            for (uint32_t i = 0; i < count; i++)
                kept[i] &= load_two_rows(plane + rows[i]) | ignored;
            value |= (uint32_t)(found != 0) << (4 * channel + bit);
        }
    }
    return (uint16_t)value;
}

/* The light of an opaque cube means nothing, so only the other cells count. */
static uint16_t brightest(const ashlari_downsampler *downsampler, const int32_t offset[3],
                          ashlari_view view, uint32_t corner, uint32_t side) {
    const ashlar_halo *halo = downsampler->halo;
    const ashlari_mask *closed =
        side > 1 && !ashlari_view_is_uniform(view) ? &downsampler->opaque : NULL;
    if (closed ? count_cells(closed, corner, side) == side * side * side
               : is_opaque(halo->materials, ashlari_view_material(view, corner)))
        return 0;
    if (!(downsampler->flags & ASHLAR_MESH_WORLD_LIGHT))
        return brightest_byte(ashlari_view_extra(view, ASHLAR_CHANNEL_LIGHT), closed, corner, side);
    const ashlari_slot light = ashlari_halo_light(halo, offset[0], offset[1], offset[2]);
    if (side == 1 || ashlari_is_tile(light)) return ashlari_light_at(light, corner);
    /* Most cells are of LOD 1, which so gets loops of a fixed length. */
    return side == 2 ? brightest_levels(light, closed, corner, 2)
                     : brightest_levels(light, closed, corner, side);
}

ashlari_coarse_cell ashlari_downsample(ashlari_downsampler *downsampler, const int32_t offset[3],
                                       const int32_t at[3]) {
    const uint32_t lod = downsampler->lod;
    ASHLARI_ASSERT(lod <= 4 && (uint32_t)(at[0] | at[1] | at[2]) < 16U >> lod);
    const ashlari_view view = ashlari_halo_view(downsampler->halo, offset[0], offset[1], offset[2]);
    const uint32_t corner = ashlari_cell_index(at) << lod;
    const uint32_t side = 1U << lod;
    /* This makes the masks that the light needs. */
    const ashlar_material_id material = lod == 0
                                            ? ashlari_view_material(view, corner)
                                            : downsample_material(downsampler, view, corner, side);
    if (!(downsampler->flags & ASHLAR_MESH_LIGHT)) return (ashlari_coarse_cell){material, 0};
    return (ashlari_coarse_cell){material, brightest(downsampler, offset, view, corner, side)};
}
