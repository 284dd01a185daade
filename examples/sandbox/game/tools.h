/* What the player can hold: blocks to place, and in the smooth world brushes to sculpt with. */
#ifndef SANDBOX_GAME_TOOLS_H
#define SANDBOX_GAME_TOOLS_H

#include <ashlar/ashlar.h>

#include <stdbool.h>

typedef struct tool {
    const char *name;
    ashlar_material_id material;
    bool is_brush;
    ashlar_brush_mode mode;
} tool;

/* The tool in a slot of the hotbar, which counts from 0 and wraps around. */
const tool *tools_get(bool smooth, int slot);

/* Sets a cell to a block that faces along `yaw`, or with `t` NULL removes what is there. Stairs
 * that are placed in water stand in it, and leave it behind. */
void tools_place(const tool *t, const ashlar_snapshot *now, const int32_t cell[3], double yaw,
                 ashlar_edit *edit);

/* Holds a brush to `point` for `seconds`, or with `t` NULL carves there. */
void tools_sculpt(const tool *t, const double point[3], double seconds, ashlar_edit *edit);

#endif
