/* Reading a field from a halo: first the signs, as bit masks, and then the densities if the signs
 * show any surface. */
#include "surface/field.h"

static bool is_inside(const void *materials, ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->opaque_cube;
}

static bool is_outside(const void *materials, ashlar_material_id material) {
    return !is_inside(materials, material);
}

bool ashlari_field_may_have_surface(const ashlar_halo *halo, const int32_t offset[3]) {
    bool inside = false;
    bool outside = false;
    for (int corner = 0; corner < 8 && !(inside && outside); corner++) {
        const ashlari_view view = ashlari_halo_view(
            halo, offset[0] + (corner & 1), offset[1] + (corner >> 1 & 1), offset[2] + corner / 4);
        inside = inside || ashlari_view_any(view, is_inside, halo->materials);
        outside = outside || ashlari_view_any(view, is_outside, halo->materials);
    }
    return inside && outside;
}

/* The cells of the neighbour at `side` that the field holds, in that chunk's own coordinates. */
static ashlar_box part_of(const ashlari_field *field, const int32_t side[3]) {
    const ashlar_box points = ashlari_box_cube(-field->reach, 16 + field->reach);
    return ashlari_box_in_chunk(&points, side);
}

/* Finds a chunk's inside cells, at least in the z slices of `part`. If every material is an opaque
 * cube and palette index 0 is air, they are the OR of its bit planes. */
static void select_inside(const ashlari_material_table *materials, ashlari_view view,
                          const ashlar_box *part, ashlari_mask *out_mask) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (!materials->all_opaque || !chunk || chunk->palette_size == 0 ||
        ashlari_chunk_palette(chunk)[0] != ASHLAR_AIR) {
        ashlari_view_select(view, is_inside, materials, out_mask);
        return;
    }
    for (int32_t z = part->min[2]; z <= part->max[2]; z++) {
        const uint16_t *planes = ashlari_chunk_slice(chunk, (uint32_t)z);
        uint16_t any[16] = {0};
        for (size_t plane = 0; plane < chunk->bits; plane++) {
            for (size_t y = 0; y < 16; y++) any[y] |= planes[16 * plane + y];
        }
        memcpy(&out_mask->rows[(size_t)16 * (size_t)z], any, sizeof any);
    }
}

/* Reads the signs of the row of three chunks along x, at chunk offsets `y` and `z`. */
static void read_signs(ashlari_field *field, int32_t y, int32_t z) {
    const ashlar_box part = part_of(field, (const int32_t[3]){0, y, z});
    ashlari_mask masks[3];
    for (int32_t x = -1; x <= 1; x++)
        select_inside(field->materials, field->views[ashlari_neighbor_index(x, y, z)], &part,
                      masks + 1 + x);
    for (int32_t slice = part.min[2]; slice <= part.max[2]; slice++) {
        uint32_t *rows = field->inside + ashlari_field_row_index(16 * y, 16 * z + slice);
        for (int32_t row = part.min[1]; row <= part.max[1]; row++) {
            const int32_t from = row + 16 * slice;
            rows[row] = (uint32_t)masks[0].rows[from] >> (16 - ASHLARI_FIELD_MARGIN) |
                        (uint32_t)masks[1].rows[from] << ASHLARI_FIELD_MARGIN |
                        (uint32_t)masks[2].rows[from] << (16 + ASHLARI_FIELD_MARGIN);
        }
    }
}

static uint32_t count_crossed_edges(const ashlari_field *field) {
    uint32_t count = 0;
    for (int32_t z = 0; z <= 16; z++) {
        for (int32_t y = 0; y <= 16; y++) {
            const uint64_t row = ashlari_field_row(field, y, z);
            count += ashlari_count_bits(
                ((row ^ row >> 1) & 0xFFFF) |
                (row ^ ashlari_field_row(field, ashlari_min(y + 1, 16), z)) << 16 |
                (row ^ ashlari_field_row(field, y, ashlari_min(z + 1, 16))) << 40);
        }
    }
    return count;
}

/* Expands eight sign bits to eight saturated samples, one in each byte: 127 or -127. */
static uint64_t saturate(uint32_t signs) {
    const uint64_t ones = 0x0101010101010101U;
    const uint64_t picked = (signs & 0xFF) * ones & 0x8040201008040201U;
    return 0x81 * ones - ((picked + 0x7F * ones) >> 6 & 2 * ones);
}

static void read_densities(ashlari_field *field, const int32_t side[3]) {
    const ashlari_blob *channel = ashlari_view_extra(
        field->views[ashlari_neighbor_index(side[0], side[1], side[2])], ASHLAR_CHANNEL_DENSITY);
    if (!channel) return;
    const ashlar_box part = part_of(field, side);
    for (int32_t z = part.min[2]; z <= part.max[2]; z++) {
        for (int32_t y = part.min[1]; y <= part.max[1]; y++) {
            const int32_t start[3] = {16 * side[0], 16 * side[1] + y, 16 * side[2] + z};
            for (int32_t x = part.min[0]; x <= part.max[0]; x++) {
                int8_t *value = (int8_t *)ashlari_field_sample(
                    field, (const int32_t[3]){start[0] + x, start[1], start[2]});
                const uint8_t stored =
                    ashlari_channel_get(channel, (uint32_t)(x + 16 * y + 256 * z));
                *value = ashlari_density_resolve(*value > 0, (int8_t)stored);
            }
        }
    }
}

uint32_t ashlari_field_read(ashlari_field *field, const ashlar_halo *halo, const int32_t offset[3],
                            int32_t reach) {
    ASHLARI_ASSERT(reach >= 0 && reach < ASHLARI_FIELD_MARGIN);
    field->materials = halo->materials;
    field->reach = reach;
    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        field->views[ashlari_neighbor_index(side[0], side[1], side[2])] =
            ashlari_halo_view(halo, offset[0] + side[0], offset[1] + side[1], offset[2] + side[2]);
    }
    for (int32_t i = 0; i < 9; i++) read_signs(field, i % 3 - 1, i / 3 - 1);
    const uint32_t count = count_crossed_edges(field);
    if (count == 0) return 0;

    for (int32_t z = -reach; z <= 16 + reach; z++) {
        for (int32_t y = -reach; y <= 16 + reach; y++) {
            const int32_t row = ashlari_field_row_index(y, z);
            for (int32_t x = 0; x < ASHLARI_FIELD_SIDE; x += 8) {
                ashlari_store64(&field->values[row * ASHLARI_FIELD_SIDE + x],
                                saturate(field->inside[row] >> x));
            }
        }
    }
    ASHLARI_EACH_IN_BOX (side, &sides) read_densities(field, side);
    return count;
}
