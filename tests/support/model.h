/* The reference that a world is held against: a plain dense array over a few chunks. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "support/support.h"

enum { MODEL_CHUNKS = 4, MODEL_SIZE = 16 * MODEL_CHUNKS };

typedef struct model {
    ashlar_box chunks;
    ashlar_box cells;
    ashlar_material_id outside; /* What every cell beyond the array holds. */
    ashlar_material_id materials[MODEL_SIZE * MODEL_SIZE * MODEL_SIZE];
} model;

/* Everything holds `material`, which may be ASHLAR_UNKNOWN. The caller frees it. */
model *model_create(const int32_t first_chunk[3], ashlar_material_id material);

/* A cell within the array. */
ashlar_material_id *model_at(model *dense, const int32_t cell[3]);
ashlar_material_id model_get(const model *dense, const int32_t cell[3]);

/* A box of at most `longest` cells a side within the array, often flush with chunk borders. */
ashlar_box model_random_box(const model *dense, test_random *random, int32_t longest);

/* Makes one random change, with materials up to `max_material`, to both. `edit` skips unknown
 * cells. */
void model_edit_randomly(model *dense, ashlar_edit *edit, test_random *random,
                         ashlar_material_id max_material);

void model_assert_equal(const model *dense, const ashlar_snapshot *snapshot);

#endif
