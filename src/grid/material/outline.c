/* Finding the surface of a partial shape: rasterise its boxes into layers of 16 x 16 bits, and
 * merge the exposed bits of each layer into rectangles. */
#include "grid/material/outline.h"

#include "base/assertion.h"
#include "base/platform/bits.h"

size_t ashlari_stencil_cut(ashlari_stencil stencil, int face, int depth,
                           ashlari_rectangle out_rectangles[ASHLARI_MAX_STENCIL_RECTANGLES]) {
    ASHLARI_ASSERT(face >= 0 && face < 6 && depth >= 0 && depth <= 16);
    const int axis = face / 2;
    size_t count = 0;
    for (int row = 0; row < 16; row++) {
        while (stencil.rows[row]) {
            const uint32_t bits = stencil.rows[row];
            const uint32_t first = ashlari_lowest_bit(bits);
            const uint32_t run = bits & ~(bits + (1U << first));
            /* Merge only whole runs. A row then never splits into more than eight, which bounds the
             * number of rectangles. */
            const uint32_t around = run | run << 1 | run >> 1;
            int end = row;
            for (; end < 16 && (stencil.rows[end] & around) == run; end++)
                stencil.rows[end] ^= (uint16_t)run;

            ASHLARI_ASSERT(count < ASHLARI_MAX_STENCIL_RECTANGLES);
            ashlari_rectangle *to = &out_rectangles[count++];
            to->face = (ashlar_face)face;
            to->box.min[axis] = to->box.max[axis] = (uint8_t)depth;
            to->box.min[(axis + 1) % 3] = (uint8_t)first;
            to->box.max[(axis + 1) % 3] = (uint8_t)(ashlari_highest_bit(run) + 1);
            to->box.min[(axis + 2) % 3] = (uint8_t)row;
            to->box.max[(axis + 2) % 3] = (uint8_t)end;
        }
    }
    return count;
}

/* Layer n is at `out_layers[n + 1]`, between two empty ones. */
static void rasterize_layers(const ashlar_material *material, int axis,
                             ashlari_stencil out_layers[18]) {
    memset(out_layers, 0, 18 * sizeof *out_layers);
    const int across = (axis + 1) % 3;
    const int down = (axis + 2) % 3;
    for (uint32_t i = 0; i < material->box_count; i++) {
        const ashlar_material_box *box = &material->boxes[i];
        const uint16_t bits = (uint16_t)ashlari_bit_span(box->min[across], box->max[across] - 1);
        for (int layer = box->min[axis]; layer < box->max[axis]; layer++) {
            for (int row = box->min[down]; row < box->max[down]; row++)
                out_layers[layer + 1].rows[row] |= bits;
        }
    }
}

static void set_side(ashlari_outline *outline, int face, const ashlari_stencil *side) {
    uint32_t all = 0xFFFF;
    for (int row = 0; row < 16; row++) all &= side->rows[row];
    outline->sides[face] = *side;
    outline->full_sides |= (uint32_t)(all == 0xFFFF) << face;
}

size_t ashlari_outline_trace(const ashlar_material *material, ashlari_outline *out_outline) {
    size_t count = 0;
    if (out_outline) out_outline->full_sides = 0;
    for (int face = 0; face < 6; face++) {
        const int side = face & 1;
        ashlari_stencil layers[18];
        rasterize_layers(material, face / 2, layers);
        if (out_outline) set_side(out_outline, face, &layers[side ? 16 : 1]);
        for (int depth = 1; depth < 16; depth++) {
            ashlari_stencil exposed = layers[depth + 1 - side];
            for (int row = 0; row < 16; row++)
                exposed.rows[row] &= (uint16_t)~layers[depth + side].rows[row];
            ashlari_rectangle found[ASHLARI_MAX_STENCIL_RECTANGLES];
            const size_t more = ashlari_stencil_cut(exposed, face, depth, found);
            if (out_outline) memcpy(out_outline->inner + count, found, more * sizeof *found);
            count += more;
        }
    }
    if (out_outline) out_outline->inner_count = (uint32_t)count;
    return sizeof(ashlari_outline) + count * sizeof(ashlari_rectangle);
}
