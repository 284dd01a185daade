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

/* The inside cells of one chunk, read a slice at a time. */
typedef struct sign_source {
    const uint16_t *rows; /* Those of the first plane at z = 0. */
    size_t plane_count;   /* The cells are the OR of this many planes. */
    size_t slice_step;
} sign_source;

/* If every material is an opaque cube and palette index 0 is air, the inside cells are the OR of
 * the chunk's own bit planes. Otherwise they are put in `scratch`. */
static sign_source open_signs(const ashlari_material_table *materials, ashlari_view view,
                              ashlari_mask *scratch) {
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    const bool has_palette = chunk && chunk->palette_size > 0;
    if (materials->all_opaque && has_palette && ashlari_chunk_palette(chunk)[0] == ASHLAR_AIR)
        return (sign_source){ashlari_chunk_slice(chunk, 0), chunk->bits, (size_t)16 * chunk->bits};
    if (ashlari_view_is_uniform(view) || (materials->all_opaque && has_palette)) {
        const bool inside = is_inside(materials, ashlari_view_material(view, 0));
        memset(scratch->rows, inside ? 0xFF : 0, 16 * sizeof *scratch->rows);
        return (sign_source){scratch->rows, 1, 0};
    }
    ashlari_view_select(view, is_inside, materials, scratch);
    return (sign_source){scratch->rows, 1, 16};
}

ASHLARI_INLINE void read_sign_slice(const sign_source *source, size_t z,
                                    uint16_t *restrict out_rows) {
    const uint16_t *planes = source->rows + z * source->slice_step;
    uint64_t words[4] = {0};
    for (size_t plane = 0; plane < source->plane_count; plane++) {
        for (size_t i = 0; i < 4; i++) words[i] |= ashlari_load64(planes + 16 * plane + 4 * i);
    }
    memcpy(out_rows, words, sizeof words);
}

/* Reads the signs of the row of three chunks along x, at chunk offsets `y` and `z`. */
ASHLARI_INLINE void read_signs(ashlari_field *field, int32_t y, int32_t z) {
    ashlari_mask scratch[3];
    sign_source sources[3];
    for (int32_t x = 0; x < 3; x++) {
        sources[x] = open_signs(field->materials, field->views[ashlari_neighbor_index(x - 1, y, z)],
                                &scratch[x]);
    }
    const int32_t first_row = y < 0 ? 16 - ASHLARI_FIELD_MARGIN : 0;
    const int32_t end_row = y > 0 ? ASHLARI_FIELD_MARGIN : 16;
    const int32_t last_slice = z > 0 ? field->reach : 15;
    for (int32_t slice = z < 0 ? 16 - field->reach : 0; slice <= last_slice; slice++) {
        uint16_t signs[3][16];
        ASHLARI_UNROLL
        for (size_t x = 0; x < 3; x++) read_sign_slice(&sources[x], (size_t)slice, signs[x]);
        const int32_t start = ashlari_field_row_index(16 * y, 16 * z + slice);
        for (int32_t row = first_row; row < end_row; row++) {
            field->inside[start + row] = (uint32_t)signs[0][row] >> (16 - ASHLARI_FIELD_MARGIN) |
                                         (uint32_t)signs[1][row] << ASHLARI_FIELD_MARGIN |
                                         (uint32_t)signs[2][row] << (16 + ASHLARI_FIELD_MARGIN);
        }
    }
}

static void list_crossed_edges(ashlari_field *field) {
    size_t listed = 0;
    for (int32_t z = 0; z <= 16; z++) {
        ASHLARI_UNROLL
        for (int32_t y = 0; y <= 16; y++) {
            const uint64_t row = ashlari_field_row(field, y, z);
            const uint64_t crossed =
                ((row ^ row >> 1) & 0xFFFF) |
                (row ^ ashlari_field_row(field, ashlari_min(y + 1, 16), z)) << 17 |
                (row ^ ashlari_field_row(field, y, ashlari_min(z + 1, 16))) << 34;
            /* Branchless append: every row is stored, but the list grows only if it has edges. */
            field->crossed[listed] = crossed;
            field->crossed_rows[listed][0] = (uint8_t)y;
            field->crossed_rows[listed][1] = (uint8_t)z;
            listed += crossed != 0;
        }
    }
    field->crossed[listed] = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < listed; i++) count += ashlari_count_bits(field->crossed[i]);
    field->crossed_count = count;
}

/* For each byte of signs, its eight saturated samples: 127 or -127 in each byte. */
#define SAMPLE(signs, x) ((uint64_t)((signs) >> (x) & 1 ? 0x7F : 0x81) << 8 * (x))
#define SATURATE(n)                                                                                \
    (SAMPLE(n, 0) | SAMPLE(n, 1) | SAMPLE(n, 2) | SAMPLE(n, 3) | SAMPLE(n, 4) | SAMPLE(n, 5) |     \
     SAMPLE(n, 6) | SAMPLE(n, 7))
#define FOUR(f, n) f(4 * (n)), f(4 * (n) + 1), f(4 * (n) + 2), f(4 * (n) + 3)
#define SIXTEEN(f, n)                                                                              \
    FOUR(f, 4 * (n)), FOUR(f, 4 * (n) + 1), FOUR(f, 4 * (n) + 2), FOUR(f, 4 * (n) + 3)
#define SIXTY_FOUR(f, n)                                                                           \
    SIXTEEN(f, 4 * (n)), SIXTEEN(f, 4 * (n) + 1), SIXTEEN(f, 4 * (n) + 2), SIXTEEN(f, 4 * (n) + 3)
static const uint64_t saturated[256] = {SIXTY_FOUR(SATURATE, 0), SIXTY_FOUR(SATURATE, 1),
                                        SIXTY_FOUR(SATURATE, 2), SIXTY_FOUR(SATURATE, 3)};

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

static bool is_block(const void *materials, ashlar_material_id material) {
    return ashlari_role_of(ashlari_traits_of(materials, material)) == ASHLARI_ROLE_BLOCK;
}

/* Marks the samples from 0 to 16 that are blocks, and returns whether there may be any. */
static bool read_blocks(ashlari_field *field) {
    if (field->materials->all_opaque) return false;
    memset(field->blocks, 0, sizeof field->blocks);
    bool found = false;
    const ashlar_box sides = ashlari_box_cube(0, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        const ashlari_view view = field->views[ashlari_neighbor_index(side[0], side[1], side[2])];
        if (!ashlari_view_any(view, is_block, field->materials)) continue;
        found = true;
        ashlari_mask mask;
        ashlari_view_select(view, is_block, field->materials, &mask);
        for (int32_t z = 16 * side[2]; z < 16 + side[2]; z++) {
            for (int32_t y = 16 * side[1]; y < 16 + side[1]; y++)
                field->blocks[y + 17 * z] |= (uint32_t)mask.rows[y % 16 + z % 16 * 16]
                                             << 16 * side[0];
        }
    }
    return found;
}

bool ashlari_field_read(ashlari_field *field, const ashlar_halo *halo, const int32_t offset[3],
                        int32_t reach) {
    ASHLARI_ASSERT(reach >= 0 && reach < ASHLARI_FIELD_MARGIN);
    field->materials = halo->materials;
    field->reach = reach;
    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        field->views[ashlari_neighbor_index(side[0], side[1], side[2])] =
            ashlari_halo_view(halo, offset[0] + side[0], offset[1] + side[1], offset[2] + side[2]);
    }
    for (int32_t z = -1; z <= 1; z++) {
        ASHLARI_UNROLL
        for (int32_t y = -1; y <= 1; y++) read_signs(field, y, z);
    }
    list_crossed_edges(field);
    if (field->crossed_count == 0) return false;
    field->has_blocks = read_blocks(field);

    for (int32_t z = -reach; z <= 16 + reach; z++) {
        for (int32_t y = -reach; y <= 16 + reach; y++) {
            const int32_t row = ashlari_field_row_index(y, z);
            const uint32_t signs = field->inside[row];
            for (int32_t x = 0; x < ASHLARI_FIELD_SIDE; x += 8) {
                ashlari_store64(&field->values[row * ASHLARI_FIELD_SIDE + x],
                                saturated[signs >> x & 0xFF]);
            }
        }
    }
    ASHLARI_EACH_IN_BOX (side, &sides) read_densities(field, side);
    return true;
}
