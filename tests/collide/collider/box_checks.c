#include "collide/collider/box_checks.h"

#include <stdlib.h>
#include <string.h>

/* A box in sixteenths from the region's corner, with `max` excluded. */
typedef struct fine_box {
    int32_t min[3];
    int32_t max[3];
} fine_box;

/* Bit x of row y + 16 * z, and the sum of the volumes that were painted into it. */
typedef struct painted_cell {
    uint16_t rows[256];
    int32_t volume;
} painted_cell;

static fine_box to_sixteenths(const box_list *list, const ashlar_collider_box *box) {
    fine_box fine;
    for (int axis = 0; axis < 3; axis++) {
        fine.min[axis] = (int32_t)(box->min[axis] * 16);
        fine.max[axis] = (int32_t)(box->max[axis] * 16);
        assert_true(fine.min[axis] == box->min[axis] * 16.0 &&
                    fine.max[axis] == box->max[axis] * 16.0);
        assert_true(0 <= fine.min[axis] && fine.min[axis] < fine.max[axis]);
        assert_true(fine.max[axis] <= 16 * (list->region.max[axis] - list->region.min[axis] + 1));
    }
    return fine;
}

static ashlar_box cells_under(const fine_box *box) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = box->min[axis] >> 4;
        cells.max[axis] = (box->max[axis] - 1) >> 4;
    }
    return cells;
}

static ashlar_material_box part_in(const fine_box *box, const int32_t cell[3]) {
    ashlar_material_box part;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t min = box->min[axis] - 16 * cell[axis];
        const int32_t max = box->max[axis] - 16 * cell[axis];
        part.min[axis] = (uint8_t)(min < 0 ? 0 : min);
        part.max[axis] = (uint8_t)(max > 16 ? 16 : max);
    }
    return part;
}

static ashlar_material_id material_at(const box_list *list, const int32_t cell[3]) {
    const int32_t *origin = list->region.min;
    return model_get(list->scene->dense,
                     AT(origin[0] + cell[0], origin[1] + cell[1], origin[2] + cell[2]));
}

static void paint(painted_cell *cell, const ashlar_material_box *part) {
    const uint16_t bits = (uint16_t)((1 << part->max[0]) - (1 << part->min[0]));
    for (int z = part->min[2]; z < part->max[2]; z++) {
        for (int y = part->min[1]; y < part->max[1]; y++) cell->rows[y + 16 * z] |= bits;
    }
    cell->volume += (part->max[0] - part->min[0]) * (part->max[1] - part->min[1]) *
                    (part->max[2] - part->min[2]);
}

static painted_cell paint_material(const box_list *list, ashlar_material_id material) {
    painted_cell cell = {0};
    const ashlar_material_box *parts;
    const uint32_t count = jumble_boxes(list->scene, material, list->layers, &parts);
    for (uint32_t i = 0; i < count; i++) paint(&cell, &parts[i]);
    return cell;
}

static bool is_buried(const box_list *list, const fine_box *box, int face, bool of_unknown) {
    const int axis = face / 2;
    fine_box layer = *box;
    layer.min[axis] = face & 1 ? box->max[axis] : box->min[axis] - 1;
    layer.max[axis] = layer.min[axis] + 1;
    const ashlar_box cells = cells_under(&layer);
    EACH_POINT (cell, &cells) {
        const ashlar_material_id material = material_at(list, cell);
        if (material == ASHLAR_UNKNOWN && !of_unknown) return false;
        const painted_cell solid = paint_material(list, material);
        const ashlar_material_box needed = part_in(&layer, cell);
        painted_cell both = solid;
        paint(&both, &needed);
        if (memcmp(both.rows, solid.rows, sizeof both.rows) != 0) return false;
    }
    return true;
}

static void check_box(const box_list *list, const ashlar_collider_box *box) {
    const fine_box fine = to_sixteenths(list, box);
    const ashlar_box cells = cells_under(&fine);
    const bool unknown = box->material == ASHLAR_UNKNOWN;
    assert_int_equal(box->material, material_at(list, cells.min));
    EACH_POINT (cell, &cells) {
        const ashlar_material_id material = material_at(list, cell);
        if (list->keeps_materials || unknown || material == ASHLAR_UNKNOWN)
            assert_int_equal(material, box->material);
    }
    uint32_t buried = 0;
    for (int face = 0; face < 6; face++)
        buried |= (uint32_t)is_buried(list, &fine, face, unknown) << face;
    assert_int_equal(box->buried_faces, buried);
    assert_int_equal(box->overlay, 0);
    assert_memory_equal(box->reserved, (uint8_t[5]){0}, 5);
}

static fine_box whole_region(const box_list *list) {
    fine_box whole = {0};
    for (int axis = 0; axis < 3; axis++)
        whole.max[axis] = 16 * (list->region.max[axis] - list->region.min[axis] + 1);
    return whole;
}

void check_boxes(const box_list *list) {
    const fine_box whole = whole_region(list);
    const ashlar_box all = cells_under(&whole);
    const int32_t width = all.max[0] + 1;
    const int32_t height = all.max[1] + 1;
    painted_cell *painted = calloc((size_t)width * height * (all.max[2] + 1), sizeof *painted);
    assert_non_null(painted);
    for (size_t i = 0; i < list->count; i++) {
        check_box(list, &list->boxes[i]);
        const fine_box fine = to_sixteenths(list, &list->boxes[i]);
        const ashlar_box cells = cells_under(&fine);
        EACH_POINT (cell, &cells) {
            const ashlar_material_box part = part_in(&fine, cell);
            paint(&painted[cell[0] + width * (cell[1] + height * cell[2])], &part);
        }
    }
    EACH_POINT (cell, &all) {
        const painted_cell expected = paint_material(list, material_at(list, cell));
        const painted_cell *found = &painted[cell[0] + width * (cell[1] + height * cell[2])];
        assert_true(memcmp(found->rows, expected.rows, sizeof expected.rows) == 0);
        assert_int_equal(found->volume, expected.volume);
    }
    free(painted);
}

static bool is_cube(const box_list *list, ashlar_material_id material) {
    const ashlar_material_box *parts;
    return jumble_boxes(list->scene, material, list->layers, &parts) == 1 &&
           memcmp(parts, &(ashlar_material_box){{0, 0, 0}, {16, 16, 16}}, sizeof *parts) == 0;
}

/* Whether `b` continues `a`, and both run from one cell border to another that way. */
static bool continues(const fine_box *a, const fine_box *b) {
    int equal = 0;
    int abutting = 0;
    for (int axis = 0; axis < 3; axis++) {
        equal += a->min[axis] == b->min[axis] && a->max[axis] == b->max[axis];
        abutting +=
            a->max[axis] == b->min[axis] && (a->min[axis] | a->max[axis] | b->max[axis]) % 16 == 0;
    }
    return equal == 2 && abutting == 1;
}

void check_merged(const box_list *list) {
    fine_box *fine = calloc(list->count + 1, sizeof *fine);
    assert_non_null(fine);
    for (size_t i = 0; i < list->count; i++) fine[i] = to_sixteenths(list, &list->boxes[i]);
    for (size_t a = 0; a < list->count; a++) {
        for (size_t b = 0; b < list->count; b++) {
            if (!continues(&fine[a], &fine[b])) continue;
            const ashlar_material_id first = list->boxes[a].material;
            const ashlar_material_id second = list->boxes[b].material;
            /* A shape of several boxes is no cube, even if one of them fills the cell. */
            assert_true((list->keeps_materials && first != second) ||
                        is_cube(list, first) != is_cube(list, second));
        }
    }
    free(fine);
}

bool is_buried_rock(const box_list *list) {
    const fine_box whole = whole_region(list);
    const ashlar_box all = cells_under(&whole);
    EACH_POINT (cell, &all) {
        if (!is_cube(list, material_at(list, cell))) return false;
    }
    for (int face = 0; face < 6; face++) {
        if (!is_buried(list, &whole, face, false)) return false;
    }
    return true;
}
