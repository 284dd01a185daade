#include "grid/overlay/view.h"

#include "grid/overlay/patch.h"

/* Up to here, matching each palette entry against whole planes beats reading each cell. */
enum { SMALL_PALETTE = 64 };

void ashlari_view_decode(ashlari_view view, ashlar_material_id *out_cells) {
    if (ashlari_is_tile(view)) {
        const ashlar_material_id material = ashlari_view_material(view, 0);
        for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) out_cells[i] = material;
    } else if (ashlari_view_patch(view)) {
        ashlari_patch_decode(ashlari_view_patch(view), out_cells);
    } else {
        ashlari_chunk_decode(ashlari_view_chunk(view), out_cells);
    }
}

bool ashlari_view_any(ashlari_view view, ashlari_material_test *test, const void *user) {
    if (ashlari_view_is_uniform(view)) return test(user, ashlari_view_material(view, 0));
    if (ashlari_view_patch(view)) return ashlari_patch_any(ashlari_view_patch(view), test, user);
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if (test(user, ashlari_chunk_palette(chunk)[i])) return true;
    }
    for (uint32_t i = 0; chunk->palette_size == 0 && i < ASHLAR_CHUNK_CELLS; i++) {
        if (test(user, ashlari_chunk_material(chunk, i))) return true;
    }
    return false;
}

/* Flips the bits of the cells that hold palette entry `index`. */
static void toggle_entry(const ashlar_chunk *chunk, uint32_t index, ashlari_mask *mask) {
    for (uint32_t z = 0; z < 16; z++) {
        const uint16_t *planes = ashlari_chunk_slice(chunk, z);
        for (size_t y = 0; y < 16; y += 4) {
            uint64_t match = UINT64_MAX;
            for (size_t plane = 0; plane < chunk->bits; plane++) {
                match &=
                    ashlari_load64(planes + 16 * plane + y) ^ ((uint64_t)(index >> plane & 1) - 1);
            }
            uint16_t *rows = &mask->rows[(size_t)16 * z + y];
            ashlari_store64(rows, ashlari_load64(rows) ^ match);
        }
    }
}

static void select_by_palette(const ashlar_chunk *chunk, ashlari_material_test *test,
                              const void *user, ashlari_mask *out_mask) {
    uint64_t passed = 0;
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        passed |= (uint64_t)test(user, ashlari_chunk_palette(chunk)[i]) << i;
    }
    /* Start from the majority's answer, and correct the others. */
    const bool most_pass = 2 * ashlari_count_bits(passed) > chunk->palette_size;
    memset(out_mask, most_pass ? 0xFF : 0, sizeof *out_mask);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if ((bool)(passed >> i & 1) != most_pass) toggle_entry(chunk, i, out_mask);
    }
}

void ashlari_view_select(ashlari_view view, ashlari_material_test *test, const void *user,
                         ashlari_mask *out_mask) {
    if (ashlari_view_is_uniform(view)) {
        memset(out_mask, test(user, ashlari_view_material(view, 0)) ? 0xFF : 0, sizeof *out_mask);
        return;
    }
    if (ashlari_view_patch(view)) {
        ashlari_patch_select(ashlari_view_patch(view), test, user, out_mask);
        return;
    }
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (chunk->palette_size > 0 && chunk->palette_size <= SMALL_PALETTE) {
        select_by_palette(chunk, test, user, out_mask);
        return;
    }
    memset(out_mask, 0, sizeof *out_mask);
    for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        if (test(user, ashlari_chunk_material(chunk, i)))
            out_mask->rows[i >> 4] |= (uint16_t)(1 << (i & 15));
    }
}

/* Compares two dense chunks of `size` bytes a cell. */
static bool compare_dense(const void *a, const void *b, size_t size, ashlari_mask *out_changed) {
    bool any = false;
    for (size_t row = 0; row < 256; row++) {
        const char *row_a = (const char *)a + 16 * size * row;
        const char *row_b = (const char *)b + 16 * size * row;
        uint32_t changed = 0;
        if (memcmp(row_a, row_b, 16 * size) != 0) {
            for (size_t i = 0; i < 16 * size; i++)
                changed |= (uint32_t)(row_a[i] != row_b[i]) << i / size;
            any = true;
        }
        out_changed->rows[row] = (uint16_t)changed;
    }
    return any;
}

static bool share_a_palette(const ashlar_chunk *a, const ashlar_chunk *b) {
    return a && b && a->bits != 0 && a->bits == b->bits && a->palette_size == b->palette_size &&
           memcmp(ashlari_chunk_palette(a), ashlari_chunk_palette(b),
                  a->palette_size * sizeof(uint16_t)) == 0;
}

static bool compare_planes(const ashlar_chunk *a, const ashlar_chunk *b,
                           ashlari_mask *out_changed) {
    uint64_t any = 0;
    for (uint32_t row = 0; row < 256; row += 4) {
        const uint16_t *planes_a = ashlari_chunk_slice(a, row >> 4) + (row & 15);
        const uint16_t *planes_b = ashlari_chunk_slice(b, row >> 4) + (row & 15);
        uint64_t changed = 0;
        for (size_t plane = 0; plane < a->bits; plane++) {
            changed |=
                ashlari_load64(planes_a + 16 * plane) ^ ashlari_load64(planes_b + 16 * plane);
        }
        ashlari_store64(&out_changed->rows[row], changed);
        any |= changed;
    }
    return any != 0;
}

static bool is_other_material(const void *user, ashlar_material_id material) {
    return material != *(const ashlar_material_id *)user;
}

bool ashlari_views_compare_cells(ashlari_view a, ashlari_view b, ashlari_mask *out_changed) {
    a = ashlari_view_cells(a);
    b = ashlari_view_cells(b);
    const bool patched = ashlari_view_patch(a) || ashlari_view_patch(b);
    if (!patched && (ashlari_view_is_uniform(a) || ashlari_view_is_uniform(b))) {
        const ashlari_view uniform = ashlari_view_is_uniform(a) ? a : b;
        const ashlari_view other = uniform == a ? b : a;
        const ashlar_material_id material = ashlari_view_material(uniform, 0);
        ashlari_view_select(other, is_other_material, &material, out_changed);
        return ashlari_view_any(other, is_other_material, &material);
    }
    if (share_a_palette(ashlari_view_chunk(a), ashlari_view_chunk(b))) {
        return compare_planes(ashlari_view_chunk(a), ashlari_view_chunk(b), out_changed);
    }
    ashlar_material_id cells[2][ASHLAR_CHUNK_CELLS];
    ashlari_view_decode(a, cells[0]);
    ashlari_view_decode(b, cells[1]);
    return compare_dense(cells[0], cells[1], sizeof cells[0][0], out_changed);
}

bool ashlari_views_compare_channel(ashlari_view a, ashlari_view b, ashlar_channel channel,
                                   ashlari_mask *out_changed) {
    if (ashlari_view_extra(a, channel) == ashlari_view_extra(b, channel)) {
        memset(out_changed, 0, sizeof *out_changed);
        return false;
    }
    uint8_t values[2][ASHLAR_CHUNK_CELLS];
    ashlari_channel_unpack(ashlari_view_extra(a, channel), values[0]);
    ashlari_channel_unpack(ashlari_view_extra(b, channel), values[1]);
    return compare_dense(values[0], values[1], 1, out_changed);
}

ashlar_status ashlari_view_take_chunk(ashlari_view view, ashlari_heap *heap,
                                      ashlar_chunk **out_chunk) {
    if (ashlari_is_tile(view)) {
        *out_chunk = ashlari_chunk_uniform(heap, ashlari_view_material(view, 0));
    } else {
        *out_chunk = ashlari_branch_of(view);
        ashlari_retain(*out_chunk);
    }
    return *out_chunk ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}
