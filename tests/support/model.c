#include "support/model.h"

#include <stdlib.h>
#include <string.h>

model *model_create(const int32_t first_chunk[3], ashlar_material_id material) {
    model *dense = malloc(sizeof *dense);
    if (!dense) abort();
    for (int axis = 0; axis < 3; axis++) {
        dense->chunks.min[axis] = first_chunk[axis];
        dense->chunks.max[axis] = first_chunk[axis] + MODEL_CHUNKS - 1;
        dense->cells.min[axis] = 16 * first_chunk[axis];
        dense->cells.max[axis] = 16 * first_chunk[axis] + MODEL_SIZE - 1;
    }
    dense->outside = material;
    for (size_t i = 0; i < COUNT_OF(dense->materials); i++) dense->materials[i] = material;
    return dense;
}

ashlar_material_id *model_at(model *dense, const int32_t cell[3]) {
    const int32_t *min = dense->cells.min;
    return &dense->materials[(cell[0] - min[0]) +
                             MODEL_SIZE * ((cell[1] - min[1]) + MODEL_SIZE * (cell[2] - min[2]))];
}

ashlar_material_id model_get(const model *dense, const int32_t cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < dense->cells.min[axis] || cell[axis] > dense->cells.max[axis])
            return dense->outside;
    }
    return *model_at((model *)dense, cell);
}

ashlar_box model_random_box(const model *dense, test_random *random, int32_t longest) {
    const int32_t grain = longest >= 16 && random_int(random, 0, 2) == 0 ? 16 : 1;
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t length = random_int(random, 1, longest / grain);
        box.min[axis] =
            dense->cells.min[axis] + grain * random_int(random, 0, MODEL_SIZE / grain - length);
        box.max[axis] = box.min[axis] + grain * length - 1;
    }
    return box;
}

static void paint(model *dense, const int32_t cell[3], ashlar_material_id material) {
    if (model_get(dense, cell) != ASHLAR_UNKNOWN) *model_at(dense, cell) = material;
}

static void paint_sphere(model *dense, ashlar_edit *edit, test_random *random,
                         ashlar_material_id material) {
    /* In halves of a cell, so that the reference is in integers. */
    const int32_t radius = random_int(random, 0, 60);
    int64_t center[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = 2 * (int64_t)dense->cells.min[axis] +
                       random_int(random, radius, 2 * MODEL_SIZE - radius);
    }
    ashlar_edit_fill_sphere(
        edit, POINT((double)center[0] / 2, (double)center[1] / 2, (double)center[2] / 2),
        radius / 2.0, material);
    EACH_POINT (cell, &dense->cells) {
        int64_t squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t offset = 2 * (int64_t)cell[axis] + 1 - center[axis];
            squared += offset * offset;
        }
        if (squared <= (int64_t)radius * radius) paint(dense, cell, material);
    }
}

/* The array is stored with z fastest and x backward. */
static void write_noise(model *dense, ashlar_edit *edit, test_random *random,
                        ashlar_material_id max_material) {
    enum { SIDE = 20 };
    static ashlar_material_id noise[SIDE][SIDE][SIDE];
    const ashlar_box box = model_random_box(dense, random, SIDE);
    EACH_POINT (cell, &box) {
        const int32_t kind = random_int(random, 0, 3);
        const ashlar_material_id material = kind == 0   ? ASHLAR_UNKNOWN
                                            : kind == 1 ? ASHLAR_AIR
                                                        : random_int(random, 1, max_material);
        noise[SIDE - 1 - (cell[0] - box.min[0])][cell[1] - box.min[1]][cell[2] - box.min[2]] =
            material;
        if (material != ASHLAR_UNKNOWN) paint(dense, cell, material);
    }
    const ashlar_material_id *first =
        (const ashlar_material_id *)noise + (size_t)(SIDE - 1) * SIDE * SIDE;
    ashlar_edit_write_cells(edit, &box, first, (const int64_t[3]){-(int64_t)SIDE * SIDE, SIDE, 1});
}

static void change_what_is_known(model *dense, ashlar_edit *edit, test_random *random, bool load,
                                 ashlar_material_id material) {
    ashlar_box chunks = model_random_box(dense, random, load ? MODEL_SIZE : 8);
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] =
            dense->chunks.min[axis] + (chunks.min[axis] - dense->cells.min[axis]) / 16;
        chunks.max[axis] =
            dense->chunks.min[axis] + (chunks.max[axis] - dense->cells.min[axis]) / 16;
        cells.min[axis] = 16 * chunks.min[axis];
        cells.max[axis] = 16 * chunks.max[axis] + 15;
    }
    if (load) {
        ashlar_edit_load_box(edit, &chunks, material);
    } else {
        ashlar_edit_unload(edit, &chunks);
    }
    EACH_POINT (cell, &cells) {
        if (!load) *model_at(dense, cell) = ASHLAR_UNKNOWN;
        if (load && model_get(dense, cell) == ASHLAR_UNKNOWN) *model_at(dense, cell) = material;
    }
}

void model_edit_randomly(model *dense, ashlar_edit *edit, test_random *random,
                         ashlar_material_id max_material) {
    const ashlar_material_id material =
        random_int(random, 0, 2) ? random_int(random, 1, max_material) : ASHLAR_AIR;
    const int32_t kind = random_int(random, 0, 15);
    const ashlar_box box = model_random_box(dense, random,
                                            kind < 3   ? 1
                                            : kind < 5 ? 6
                                                       : MODEL_SIZE);
    if (kind < 8) {
        if (kind < 3) {
            ashlar_edit_set_cell(edit, box.min, material);
        } else {
            ashlar_edit_fill_box(edit, &box, material);
        }
        EACH_POINT (cell, &box) paint(dense, cell, material);
    } else if (kind == 8) {
        const ashlar_material_id sample = model_get(dense, box.max);
        const ashlar_material_id from = sample == ASHLAR_UNKNOWN ? ASHLAR_AIR : sample;
        ashlar_edit_replace(edit, &box, from, material);
        EACH_POINT (cell, &box) {
            if (model_get(dense, cell) == from) paint(dense, cell, material);
        }
    } else if (kind == 9) {
        paint_sphere(dense, edit, random, material);
    } else if (kind < 12) {
        write_noise(dense, edit, random, max_material);
    } else {
        change_what_is_known(dense, edit, random, kind > 12, material);
    }
}

void model_assert_equal(const model *dense, const ashlar_snapshot *snapshot) {
    static ashlar_material_id read[COUNT_OF(dense->materials)];
    assert_ok(ashlar_snapshot_read_cells(snapshot, &dense->cells, read, NULL));
    assert_true(memcmp(read, dense->materials, sizeof read) == 0);
}
