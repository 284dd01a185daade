#include "surface/query/samples.h"

#define EIGHT_TIMES(word) word, word, word, word, word, word, word, word
#define SIXTY_FOUR_TIMES(word)                                                                     \
    EIGHT_TIMES(word), EIGHT_TIMES(word), EIGHT_TIMES(word), EIGHT_TIMES(word), EIGHT_TIMES(word), \
        EIGHT_TIMES(word), EIGHT_TIMES(word), EIGHT_TIMES(word)
const uint64_t ashlari_uniform_bricks[2][64] = {{0}, {SIXTY_FOUR_TIMES(UINT64_MAX)}};

/* One plane's bits for the cells of a brick. */
static uint64_t read_plane(const ashlari_terrain_chunk *chunk, size_t plane, uint32_t brick) {
    const size_t row_bytes = 2;
    const size_t slice_bytes = 16 * row_bytes * chunk->bits;
    const uint8_t *rows = chunk->planes + (size_t)(brick >> 4) * 4 * slice_bytes +
                          (16 * plane + (size_t)(brick & 12)) * row_bytes;
    uint64_t bits = 0;
    for (size_t z = 0; z < 4; z++) {
        const uint64_t nibbles =
            ashlari_load64(rows + z * slice_bytes) >> 4 * (brick & 3) & 0x000F000F000F000F;
        /* The product gathers the four nibbles in its top 16 bits. */
        bits |= nibbles * 0x0001001001001000 >> 48 << 16 * z;
    }
    return bits;
}

static uint64_t select_entries(const ashlari_terrain_chunk *chunk, uint32_t brick) {
    uint64_t planes[6];
    ASHLARI_ASSERT(chunk->bits <= 6);
    for (size_t plane = 0; plane < chunk->bits; plane++)
        planes[plane] = read_plane(chunk, plane, brick);
    uint64_t inside = 0;
    for (uint64_t entries = chunk->inside_entries; entries; entries &= entries - 1) {
        const uint64_t entry = ashlari_lowest_bit(entries);
        uint64_t equal = UINT64_MAX;
        for (size_t plane = 0; plane < chunk->bits; plane++)
            equal &= planes[plane] ^ ((entry >> plane & 1) - 1);
        inside |= equal;
    }
    return inside;
}

uint64_t ashlari_brick_decode(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                              uint32_t brick) {
    if (!(chunk->any >> brick & 1)) return 0;
    if (!(chunk->flags & (ASHLARI_CHUNK_READ_BY_CELL | ASHLARI_CHUNK_HAS_COVERS)))
        return select_entries(chunk, brick);
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = 16 * chunk->at[axis] + 4 * ashlari_child_offset(brick, axis);
        cells.max[axis] = cells.min[axis] + 3;
    }
    const ashlari_terrain_source *source = terrain->source;
    if (!(chunk->flags & ASHLARI_CHUNK_READ_BY_CELL) && !source->may_cover(terrain, chunk, &cells))
        return select_entries(chunk, brick);
    uint64_t inside = 0;
    uint64_t bit = 1;
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        ashlar_overlay_id overlay;
        if (source->role_of(terrain, source->read(terrain, chunk, cell, &overlay)) ==
            ASHLARI_ROLE_GROUND)
            inside |= bit;
        bit <<= 1;
    }
    return inside;
}

int32_t ashlari_terrain_sample(ashlari_terrain *terrain, const int32_t cell[3]) {
    const ashlari_terrain_chunk *chunk = ashlari_terrain_chunk_of(terrain, cell);
    const uint32_t at[3] = {(uint32_t)cell[0], (uint32_t)cell[1], (uint32_t)cell[2]};
    const uint64_t signs =
        ashlari_brick_signs(terrain, chunk, ashlari_child_index(at[0] / 4, at[1] / 4, at[2] / 4));
    return ashlari_density_resolve(
        signs >> ashlari_child_index(at[0], at[1], at[2]) & 1,
        (int8_t)chunk->densities[ashlari_cell_index(cell) & chunk->density_mask]);
}

void ashlari_focus_on(ashlari_terrain *terrain, const int32_t chunk[3]) {
    ashlari_focus *focus = &terrain->focus;
    if (terrain->has_focus && memcmp(focus->chunk, chunk, sizeof focus->chunk) == 0) return;
    const uint32_t parity = (uint32_t)((chunk[0] & 1) | (chunk[1] & 1) << 1 | (chunk[2] & 1) << 2);
    if (!terrain->has_focus || (focus->parities >> parity & 1 &&
                                memcmp(focus->owners[parity], chunk, sizeof focus->chunk) != 0)) {
        focus->parities = 0;
        memset(focus->has_point, 0, sizeof focus->has_point);
        memset(focus->has_cube, 0, sizeof focus->has_cube);
    }
    terrain->has_focus = true;
    focus->parity = parity;
    focus->parities |= 1U << parity;
    memcpy(focus->owners[parity], chunk, sizeof focus->chunk);
    memcpy(focus->chunk, chunk, sizeof focus->chunk);
    memset(focus->loaded, 0, sizeof focus->loaded);
    memset(focus->tested, 0, sizeof focus->tested);
}

/* `brick` counts from the chunk in focus, from -1 to 4. The samples are resolved in one flat loop,
 * which compilers vectorise. */
static void load_brick(ashlari_terrain *terrain, const int32_t brick[3]) {
    ashlari_focus *focus = &terrain->focus;
    const ashlari_terrain_chunk *chunk = ashlari_terrain_chunk_at(
        terrain, focus->chunk[0] + (brick[0] >> 2), focus->chunk[1] + (brick[1] >> 2),
        focus->chunk[2] + (brick[2] >> 2));
    const uint64_t signs = ashlari_brick_signs(
        terrain, chunk,
        ashlari_child_index((uint32_t)brick[0], (uint32_t)brick[1], (uint32_t)brick[2]));
    const int32_t first[3] = {4 * brick[0], 4 * brick[1], 4 * brick[2]};
    int8_t values[64];
    uint8_t inside[64];
    if (chunk->density_mask) {
        const uint8_t *stored = chunk->densities + ashlari_cell_index(first);
        ASHLARI_UNROLL
        for (size_t row = 0; row < 16; row++)
            memcpy(values + 4 * row, stored + 16 * (row % 4) + 256 * (row / 4), 4);
    } else {
        memset(values, chunk->densities[0], sizeof values);
    }
    ASHLARI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        /* Each byte gets all eight signs, and keeps its own. */
        ashlari_store64(inside + 8 * i,
                        (signs >> 8 * i & 0xFF) * 0x0101010101010101 & 0x8040201008040201);
    }
    for (size_t i = 0; i < 64; i++) values[i] = ashlari_density_resolve(inside[i], values[i]);
    int8_t *to = ashlari_focus_sample(focus, first);
    ASHLARI_UNROLL
    for (ptrdiff_t row = 0; row < 16; row++) {
        memcpy(to + row % 4 * ashlari_field_step(1) + row / 4 * ashlari_field_step(2),
               values + 4 * row, 4);
    }
}

void ashlari_focus_load(void *terrain, const ashlar_box *samples) {
    ashlari_focus *focus = &((ashlari_terrain *)terrain)->focus;
    const ashlar_box bricks = ashlari_box_coarsen(samples, 2);
    if (ashlari_box_is_empty(samples)) return;
    for (int axis = 0; axis < 3; axis++)
        ASHLARI_ASSERT(bricks.min[axis] >= -1 && bricks.max[axis] <= 4);
    const uint32_t wanted = ashlari_bit_span(bricks.min[0] + 1, bricks.max[0] + 1);
    for (int32_t z = bricks.min[2]; z <= bricks.max[2]; z++) {
        for (int32_t y = bricks.min[1]; y <= bricks.max[1]; y++) {
            uint8_t *loaded = &focus->loaded[z + 1][y + 1];
            for (uint32_t missing = wanted & ~(uint32_t)*loaded; missing; missing &= missing - 1)
                load_brick(terrain,
                           (const int32_t[3]){(int32_t)ashlari_lowest_bit(missing) - 1, y, z});
            *loaded |= (uint8_t)wanted;
        }
    }
}
