#include "sandbox/game/tools.h"

#include "sandbox/game/blocks.h"

#include <math.h>

static const double QUARTER_TURN = 1.5707963267948966;
static const double BRUSH_RADIUS = 2.5;   /* In cells. */
static const double BRUSH_SECONDS = 0.25; /* To have most of its effect. */

static const tool BLOCKS[] = {{"bricks", .material = BRICKS},
                              {"planks", .material = PLANKS},
                              {"glass", .material = GLASS},
                              {"stairs", .material = STAIRS},
                              {"fence", .material = FENCE},
                              {"lantern", .material = LANTERN},
                              {"red lamp", .material = RED_LAMP},
                              {"green lamp", .material = GREEN_LAMP},
                              {"blue lamp", .material = BLUE_LAMP},
                              {"slab", .material = SLAB},
                              {"roof", .material = ROOF},
                              {"water", .material = WATER},
                              {"sand", .material = SAND}};

static const tool BRUSHES[] = {{"add grass", MEADOW, true, ASHLAR_BRUSH_FILL},
                               {"add rock", ROCK, true, ASHLAR_BRUSH_FILL},
                               {"smooth", ASHLAR_AIR, true, ASHLAR_BRUSH_SMOOTH},
                               {"flatten", ASHLAR_AIR, true, ASHLAR_BRUSH_FLATTEN},
                               {"paint grass", MEADOW, true, ASHLAR_BRUSH_PAINT},
                               {"paint rock", ROCK, true, ASHLAR_BRUSH_PAINT},
                               {"paint sand", BEACH, true, ASHLAR_BRUSH_PAINT},
                               {"paint snow", FROST, true, ASHLAR_BRUSH_PAINT},
                               {"lantern", .material = LANTERN}};

const tool *tools_get(bool smooth, int slot) {
    const int count = smooth ? sizeof BRUSHES / sizeof *BRUSHES : sizeof BLOCKS / sizeof *BLOCKS;
    return (smooth ? BRUSHES : BLOCKS) + (slot % count + count) % count;
}

void tools_place(const tool *t, const ashlar_snapshot *now, const int32_t cell[3], double yaw,
                 ashlar_edit *edit) {
    ashlar_material_id old;
    ashlar_snapshot_get_cell(now, cell, &old);
    if (!t) {
        ashlar_material removed = {.struct_size = sizeof removed};
        ashlar_snapshot_get_material(now, old, &removed);
        ashlar_edit_set_cell(edit, cell, removed.liquid);
        return;
    }
    const int first = t->material == STAIRS && old == WATER ? WET_STAIRS : t->material;
    const long turns = first >= STAIRS && first <= FENCE ? lround(-yaw / QUARTER_TURN) & 3 : 0;
    ashlar_edit_set_cell(edit, cell, (ashlar_material_id)(first + turns));
}

void tools_sculpt(const tool *t, const double point[3], double seconds, ashlar_edit *edit) {
    ashlar_brush brush = {.struct_size = sizeof brush,
                          .mode = t ? t->mode : ASHLAR_BRUSH_FILL,
                          .material = t ? t->material : ASHLAR_AIR,
                          .center = {point[0], point[1], point[2]},
                          .radius = BRUSH_RADIUS,
                          .strength = 1};
    if (brush.mode != ASHLAR_BRUSH_PAINT) {
        brush.strength = 1 - exp(-seconds / BRUSH_SECONDS);
        brush.falloff = BRUSH_RADIUS / 2;
    }
    ashlar_edit_sculpt(edit, &brush);
}
