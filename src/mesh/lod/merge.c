/* Merging quads at chunk borders. Whether a quad merges cannot be predicted, so the loops have no
 * branches, and treat a quad as one integer. A quad that has been absorbed is 0. */
#include "mesh/lod/merge.h"

/* The bytes of an ashlar_quad that one round of merging reads. */
typedef struct merge_direction {
    size_t start;  /* The coordinate along which quads grow, */
    size_t length; /* and their size along it. */
    size_t across; /* The other coordinate in their plane. */
    size_t plane;
} merge_direction;

/* The entry of ashlari_quad_merger::ending for the side of `quad` at `position`. */
ASHLARI_INLINE size_t border_cell(const uint8_t *quad, merge_direction along, size_t side,
                                  size_t position) {
    return 1 + ((position / ASHLAR_CHUNK_SIZE - 1) * side + quad[along.plane]) * side +
           quad[along.across];
}

/* Notes where quads end at a border, and lists those that start at one. Returns their number. */
ASHLARI_INLINE size_t index_quads(ashlari_quad_merger merger, merge_direction along,
                                  ashlari_border_quads border) {
    const uint64_t borders = merger.side == 32 ? 0x10000 : 0x1000100010000;
    size_t count = 0;
    for (size_t i = 0; i < border.count; i++) {
        const uint8_t *quad = (const uint8_t *)&border.quads[i];
        const size_t start = quad[along.start];
        const size_t end = start + quad[along.length];
        merger.ending[border_cell(quad, along, merger.side, end) * (borders >> end % 64 & 1)] =
            (uint16_t)i;
        merger.starting[count] = (uint16_t)i;
        count += borders >> start & 1;
    }
    return count;
}

/* Each quad that starts at a border absorbs the one that ends there, if they match. Its own end
 * does not move, so the next chunk's quad can absorb it in turn. */
ASHLARI_INLINE void merge_along(ashlari_quad_merger merger, merge_direction along,
                                ashlari_border_quads border) {
    const uint64_t start_byte = (uint64_t)0xFF << 8 * along.start;
    const uint64_t length_byte = (uint64_t)0xFF << 8 * along.length;
    const size_t count = index_quads(merger, along, border);
    for (size_t i = 0; i < count; i++) {
        const size_t own = merger.starting[i];
        const uint8_t *quad = (const uint8_t *)&border.quads[own];
        const size_t named =
            merger.ending[border_cell(quad, along, merger.side, quad[along.start])];
        const size_t other = named < border.count ? named : own;
        const uint8_t *before = (const uint8_t *)&border.quads[other];
        const uint64_t low = ashlari_load64(before);
        const uint64_t high = ashlari_load64(quad);
        uint64_t differs =
            ((low ^ high) & ~(start_byte | length_byte)) |
            (uint32_t)((before[along.start] + before[along.length]) ^ quad[along.start]);
        /* Quads side by side have the same shade at the corners that they share. So if their shades
         * are equal, neither changes in this direction. */
        if (border.shades)
            differs |= ashlari_load64(border.shades + other) ^ ashlari_load64(border.shades + own);
        ashlari_store64(border.quads + other, ashlari_if_zero(differs, 0, low));
        ashlari_store64(border.quads + own,
                        ashlari_if_zero(differs, low + (high & length_byte), high));
    }
}

static size_t drop_absorbed(ashlari_border_quads border) {
    size_t kept = 0;
    for (size_t i = 0; i < border.count; i++) {
        const uint64_t quad = ashlari_load64(border.quads + i);
        ashlari_store64(border.quads + kept, quad);
        if (border.shades) border.shades[kept] = border.shades[i];
        kept += quad != 0;
    }
    return kept;
}

void ashlari_merge_border_quads(const ashlari_quad_merger *merger, int axis,
                                ashlari_border_quads *border) {
    ASHLARI_ASSERT(merger->side == 32 || merger->side == 64);
    /* At most 64^2 - 58^2 faces of each of 64 planes touch a border. */
    ASHLARI_ASSERT(border->count <= UINT16_MAX);
    const size_t plane = (size_t)axis;
    const size_t u = (plane + 1) % 3;
    const size_t v = (plane + 2) % 3;
    merge_along(*merger, (merge_direction){u, offsetof(ashlar_quad, width), v, plane}, *border);
    merge_along(*merger, (merge_direction){v, offsetof(ashlar_quad, height), u, plane}, *border);
    border->count = drop_absorbed(*border);
}
