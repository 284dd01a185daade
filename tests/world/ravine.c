#include "world/ravine.h"

#include <stdlib.h>
#include <string.h>

const ashlar_box ravine_chunks = {{0, 0, 0}, {RAVINE_STACKS - 1, RAVINE_LAYERS - 1, 1}};

static const uint8_t opacities[RAVINE_MATERIALS] = {[ROCK] = 15, [WATER] = 1, [RED_LAMP] = 15};
static const uint8_t emissions[RAVINE_MATERIALS][3] = {[RED_LAMP] = {15}, [TEAL_LAMP] = {0, 9, 13}};

void ravine_surround(ashlar_world *world, int32_t sky_height) {
    const int32_t far = ASHLAR_CHUNK_LIMIT - 1;
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_material(edit, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    ashlar_edit_set_material(edit, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    ashlar_edit_set_material(
        edit, SLAB, SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    ashlar_edit_set_material(edit, RED_LAMP, SIZED(ashlar_material, .emission = {15}));
    ashlar_edit_set_material(
        edit, TEAL_LAMP,
        SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT, .emission = {0, 9, 13}));
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_add_background(edit, BOX(-far, -far, -far, far, RAVINE_LAYERS - 1, far), ROCK);
    ashlar_box stacks = ravine_chunks;
    stacks.max[1] = sky_height / 16 - 1;
    ashlar_edit_unload(edit, &stacks);
    commit_edit(edit);
}

void ravine_fill(ravine_cells *cells, const ashlar_box *box, uint8_t material) {
    EACH_POINT (at, box) cells->at[at[2] - RAVINE_FIRST_Z][at[1]][at[0]] = material;
}

ashlar_box ravine_part(const int32_t chunk[3]) {
    const int32_t z = RAVINE_FIRST_Z + chunk[2] * RAVINE_WIDTH / 2;
    return *BOX(16 * chunk[0], 16 * chunk[1], z, 16 * chunk[0] + 15, 16 * chunk[1] + 15,
                z + RAVINE_WIDTH / 2 - 1);
}

ashlar_chunk *ravine_make_chunk(const ravine_cells *cells, const ashlar_world *world,
                                const int32_t chunk[3]) {
    if (chunk[1] >= RAVINE_LAYERS) return NULL;
    ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) materials[i] = ROCK;
    const ashlar_box part = ravine_part(chunk);
    EACH_POINT (at, &part)
        materials[at[0] % 16 + at[1] % 16 * 16 + at[2] % 16 * 256] =
            cells->at[at[2] - RAVINE_FIRST_Z][at[1]][at[0]];
    ashlar_chunk *made;
    assert_ok(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = materials), &made));
    return made;
}

enum { LAYER = RAVINE_HEIGHT * RAVINE_LENGTH, CELLS = RAVINE_WIDTH * LAYER };

/* One channel's levels, and a ring of the cells that have yet to pass theirs on. */
typedef struct flood {
    const uint8_t *materials;
    int32_t glass_opacity;
    uint8_t levels[CELLS];
    bool is_queued[CELLS];
    uint16_t queue[CELLS];
    size_t first;
    size_t end;
} flood;

static void offer(flood *state, int32_t cell, int32_t level) {
    if (level <= state->levels[cell]) return;
    state->levels[cell] = (uint8_t)level;
    if (!state->is_queued[cell]) state->queue[state->end++ % CELLS] = (uint16_t)cell;
    state->is_queued[cell] = true;
}

static void pass_on(flood *state, int32_t cell, int32_t step, bool is_sky) {
    const int32_t next = cell + step;
    const bool goes_down = step == -RAVINE_LENGTH;
    if (abs(step) == RAVINE_LENGTH && state->materials[goes_down ? cell : next] == SLAB) return;
    const int32_t opacity =
        state->materials[next] == GLASS ? state->glass_opacity : opacities[state->materials[next]];
    const bool is_free = is_sky && goes_down && state->levels[cell] == 15;
    offer(state, next, state->levels[cell] - (opacity > 0 ? opacity : !is_free));
}

static void spread(flood *state, bool is_sky) {
    while (state->first < state->end) {
        const int32_t cell = state->queue[state->first++ % CELLS];
        state->is_queued[cell] = false;
        if (cell % RAVINE_LENGTH > 0) pass_on(state, cell, -1, is_sky);
        if (cell % RAVINE_LENGTH < RAVINE_LENGTH - 1) pass_on(state, cell, 1, is_sky);
        if (cell % LAYER >= RAVINE_LENGTH) pass_on(state, cell, -RAVINE_LENGTH, is_sky);
        if (cell % LAYER < LAYER - RAVINE_LENGTH) pass_on(state, cell, RAVINE_LENGTH, is_sky);
        if (cell >= LAYER) pass_on(state, cell, -LAYER, is_sky);
        if (cell < CELLS - LAYER) pass_on(state, cell, LAYER, is_sky);
    }
}

void ravine_flood(const ravine_cells *cells, ravine_light *out_light) {
    flood *channels = calloc(4, sizeof *channels);
    assert_non_null(channels);
    const uint8_t *materials = (const uint8_t *)cells;
    for (int32_t cell = 0; cell < CELLS; cell++) {
        if (cell % LAYER >= RAVINE_DEPTH * RAVINE_LENGTH) offer(&channels[0], cell, 15);
        for (int i = 1; i < 4 && materials[cell] >= RED_LAMP; i++)
            offer(&channels[i], cell, emissions[materials[cell]][i - 1]);
    }
    for (int i = 0; i < 4; i++) {
        channels[i].materials = materials;
        channels[i].glass_opacity = cells->glass_opacity;
        spread(&channels[i], i == 0);
    }
    ashlar_light *lights = (ashlar_light *)(void *)out_light;
    for (int32_t cell = 0; cell < CELLS; cell++) {
        lights[cell] = (ashlar_light){channels[0].levels[cell], channels[1].levels[cell],
                                      channels[2].levels[cell], channels[3].levels[cell]};
    }
    free(channels);
}

bool ravine_light_is(const ravine_light *light, const ashlar_box *part,
                     const ashlar_light *lights) {
    const size_t length = (size_t)part->max[0] - (size_t)part->min[0] + 1;
    EACH_POINT (row, BOX(0, part->min[1], part->min[2], 0, part->max[1], part->max[2])) {
        if (memcmp(lights, &light->at[row[2] - RAVINE_FIRST_Z][row[1]][part->min[0]],
                   length * sizeof *lights) != 0)
            return false;
        lights += length;
    }
    return true;
}
