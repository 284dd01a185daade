#include "light/reference.h"

#include <stdlib.h>
#include <string.h>

enum { MATERIALS = 32 };

size_t reference_index(const ashlar_box *cells, const int32_t cell[3]) {
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        index = index * (size_t)(cells->max[axis] - cells->min[axis] + 1) +
                (size_t)(cell[axis] - cells->min[axis]);
    }
    return index;
}

static bool covers(const reference_optics *optics, int face, int u, int v) {
    const int axis = face / 2;
    for (uint32_t i = 0; i < optics->box_count; i++) {
        const ashlar_material_box *box = &optics->boxes[i];
        if ((face & 1 ? box->max[axis] == 16 : box->min[axis] == 0) &&
            box->min[(axis + 1) % 3] <= u && u < box->max[(axis + 1) % 3] &&
            box->min[(axis + 2) % 3] <= v && v < box->max[(axis + 2) % 3])
            return true;
    }
    return false;
}

typedef struct flood {
    const reference_scene *scene;
    int32_t size[3];
    int32_t strides[3];
    int8_t shut[MATERIALS][MATERIALS][6]; /* 0 until it is first asked, and then -1 or 1. */
    uint8_t *levels;
} flood;

static bool is_shut(flood *f, ashlar_material_id from, ashlar_material_id to, int face) {
    int8_t *shut = &f->shut[from][to][face];
    for (int i = 0; *shut == 0 && i < 256; i++) {
        if (!covers(&f->scene->optics[from], face, i % 16, i / 16) &&
            !covers(&f->scene->optics[to], face ^ 1, i % 16, i / 16))
            *shut = -1;
    }
    if (*shut == 0) *shut = 1;
    return *shut > 0;
}

/* Raises the neighbours of a cell of some level. The sun has fallen already. */
static void spread(flood *f, int32_t index, int level) {
    const ashlar_material_id *materials = f->scene->materials;
    for (int face = 0; face < 6; face++) {
        const int32_t next = index + (face & 1 ? 1 : -1) * f->strides[face / 2];
        const int32_t along = index / f->strides[face / 2] % f->size[face / 2];
        if (along == (face & 1 ? f->size[face / 2] - 1 : 0) || f->levels[next] >= level - 1)
            continue;
        const int opacity = f->scene->optics[materials[next]].opacity;
        const int left = level - (opacity > 1 ? opacity : 1);
        if (left > f->levels[next] && !is_shut(f, materials[index], materials[next], face))
            f->levels[next] = (uint8_t)left;
    }
}

static void let_sun_fall(flood *f) {
    const reference_scene *scene = f->scene;
    const int up = scene->up;
    ashlar_box top = scene->cells;
    top.min[up] = top.max[up];
    EACH_POINT (column, &top) {
        int32_t index = (int32_t)reference_index(&scene->cells, column);
        ashlar_material_id above = ASHLAR_AIR;
        for (int32_t height = top.max[up]; height >= scene->cells.min[up]; height--) {
            const ashlar_material_id here = scene->materials[index];
            if (height < scene->sky_height) {
                if (scene->optics[here].opacity > 0 || is_shut(f, above, here, 2 * up)) break;
                above = here;
            }
            f->levels[index] = 15;
            index -= f->strides[up];
        }
    }
}

ashlar_light *reference_light(const reference_scene *scene) {
    flood f = {.scene = scene};
    int32_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        f.size[axis] = scene->cells.max[axis] - scene->cells.min[axis] + 1;
        f.strides[axis] = count;
        count *= f.size[axis];
    }
    uint8_t *channels = calloc(4, (size_t)count);
    ashlar_light *lights = malloc((size_t)count * sizeof *lights);
    assert_true(channels && lights);
    for (int channel = 0; channel < 4; channel++) {
        f.levels = channels + (size_t)channel * (size_t)count;
        if (channel == 0) let_sun_fall(&f);
        for (int32_t i = 0; channel > 0 && i < count; i++)
            f.levels[i] = scene->optics[scene->materials[i]].emission[channel - 1];
        for (int level = 15; level > 1; level--) {
            const uint8_t *end = f.levels + count;
            for (const uint8_t *at = f.levels; (at = memchr(at, level, (size_t)(end - at))); at++)
                spread(&f, (int32_t)(at - f.levels), level);
        }
    }
    for (size_t i = 0, n = (size_t)count; i < n; i++)
        lights[i] =
            (ashlar_light){channels[i], channels[n + i], channels[2 * n + i], channels[3 * n + i]};
    free(channels);
    return lights;
}
