#include "collide/mover/mover_room.h"

#include <math.h>
#include <string.h>

/* Material FIRST_PANE + 2 * axis + high is a pane on that side of its cell. The slabs follow. */
enum { FIRST_PANE = STONE + 1, FIRST_SLAB = FIRST_PANE + 6, MATERIAL_END = FIRST_SLAB + 6 };

static ashlar_material_box box_of(int material) {
    ashlar_material_box box = {{0, 0, 0}, {16, 16, 16}};
    if (material == STONE) return box;
    const int side = (material - FIRST_PANE) % 6;
    const uint8_t thickness = material < FIRST_SLAB ? 1 : 8;
    if (side % 2) {
        box.min[side / 2] = 16 - thickness;
    } else {
        box.max[side / 2] = thickness;
    }
    return box;
}

static ashlar_box in_world(const test_room *room, ashlar_box cells) {
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] += room->corner;
        cells.max[axis] += room->corner;
    }
    return cells;
}

static ashlar_overlay_id add_cover(const test_room *room, ashlar_edit *edit, ashlar_box cells,
                                   int material) {
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .cells = in_world(room, cells),
                                            .material = (ashlar_material_id)material),
                                      &id));
    return id;
}

static ashlar_overlay_id add_box(const test_room *room, ashlar_edit *edit, const double min[3],
                                 const double max[3]) {
    ashlar_overlay object = {
        .struct_size = sizeof object, .kind = ASHLAR_OVERLAY_OBJECT, .material = STONE};
    for (int axis = 0; axis < 3; axis++) {
        object.min[axis] = (min[axis] + room->corner) * room->cell_size;
        object.max[axis] = (max[axis] + room->corner) * room->cell_size;
    }
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit, &object, &id));
    return id;
}

static void fill(const test_room *room, ashlar_edit *edit, ashlar_box cells, int material) {
    cells = in_world(room, cells);
    assert_ok(ashlar_edit_fill_box(edit, &cells, (ashlar_material_id)material));
}

static void build_side(const test_room *room, ashlar_edit *edit, test_random *random, int axis,
                       bool high) {
    const int32_t *size = room->size;
    ashlar_box cells = {{0, 0, 0}, {size[0] - 1, size[1] - 1, size[2] - 1}};
    cells.min[axis] = cells.max[axis] = high ? size[axis] : -1;
    const int material = random_int(random, 0, 2) ? FIRST_PANE + 2 * axis + !high : STONE;
    const int kind = random_int(random, 0, 3);
    if (kind == 0) {
        double min[3] = {0}, max[3] = {size[0], size[1], size[2]};
        min[axis] = high ? size[axis] : -1 / 64.0;
        max[axis] = min[axis] + 1 / 64.0;
        add_box(room, edit, min, max);
    } else if (kind == 1) {
        add_cover(room, edit, cells, material);
    } else {
        fill(room, edit, cells, material);
    }
}

test_room new_room(test_random *random) {
    static const int32_t corners[] = {0, -2, 1006, 33000, -140000, 500000, -(1 << 20) - 1};
    static const double cell_sizes[] = {1, 1, 0.1, 2.5};
    test_room room = {0};
    room.up = random_int(random, 1, 2);
    room.corner = corners[random_int(random, 0, COUNT_OF(corners) - 1)];
    room.cell_size = cell_sizes[random_int(random, 0, 3)];
    for (int axis = 0; axis < 3; axis++)
        room.size[axis] = random_int(random, axis == room.up ? 2 : 1, 4);
    room.world = new_air_world(SIZED(ashlar_world_options, .cell_size = room.cell_size,
                                     .up = room.up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y));
    ashlar_edit *edit = begin_edit(room.world);
    for (int id = FIRST_PANE; id < MATERIAL_END; id++) {
        assert_ok(ashlar_edit_set_material(
            edit, (ashlar_material_id)id,
            SIZED(ashlar_material, .box_count = 1, .boxes = {box_of(id)})));
    }
    for (int side = 0; side < 6; side++) build_side(&room, edit, random, side / 2, side % 2);
    commit_edit(edit);
    return room;
}

static ashlar_box one_cell(const int32_t cell[3]) {
    return (ashlar_box){{cell[0], cell[1], cell[2]}, {cell[0], cell[1], cell[2]}};
}

/* A door's leaf, or now and then a crate. Either may reach through the room's sides. */
static void drop_object(test_room *room, ashlar_edit *edit, test_random *random,
                        const double center[3]) {
    test_drop *drop = &room->drops[room->drop_count++];
    const int thin_axis = random_int(random, 0, 3);
    for (int axis = 0; axis < 3; axis++) {
        const int sixteenths = random_int(random, 1, axis == thin_axis ? 3 : 40);
        const double start = floor(16 * center[axis]) - random_int(random, -4, sixteenths + 4);
        drop->min[axis] = start / 16;
        drop->max[axis] = (start + sixteenths) / 16;
    }
    drop->cell[0] = -1;
    drop->overlay = add_box(room, edit, drop->min, drop->max);
}

static void drop_block(test_room *room, ashlar_edit *edit, test_random *random,
                       const double center[3]) {
    const int material =
        random_int(random, 0, 1) ? STONE : random_int(random, FIRST_PANE, MATERIAL_END - 1);
    const ashlar_material_box box = box_of(material);
    test_drop drop = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double near = floor(center[axis] + random_real(random, -0.5, 0.5));
        drop.cell[axis] = (int32_t)fmin(fmax(near, 0), room->size[axis] - 1);
        drop.min[axis] = drop.cell[axis] + box.min[axis] / 16.0;
        drop.max[axis] = drop.cell[axis] + box.max[axis] / 16.0;
    }
    for (int i = 0; i < room->drop_count; i++) {
        if (memcmp(room->drops[i].cell, drop.cell, sizeof drop.cell) == 0) return;
    }
    if (random_int(random, 0, 2)) {
        fill(room, edit, one_cell(drop.cell), material);
    } else {
        drop.overlay = add_cover(room, edit, one_cell(drop.cell), material);
    }
    room->drops[room->drop_count++] = drop;
}

void room_drop(test_room *room, test_random *random, const double center[3]) {
    if (room->drop_count == MAX_DROPS) return;
    ashlar_edit *edit = begin_edit(room->world);
    (random_int(random, 0, 1) ? drop_object : drop_block)(room, edit, random, center);
    commit_edit(edit);
}

void room_clear(test_room *room) {
    ashlar_edit *edit = begin_edit(room->world);
    for (; room->drop_count > 0; room->drop_count--) {
        const test_drop *drop = &room->drops[room->drop_count - 1];
        if (drop->overlay) {
            assert_ok(ashlar_edit_remove_overlay(edit, drop->overlay));
        } else {
            fill(room, edit, one_cell(drop->cell), ASHLAR_AIR);
        }
    }
    commit_edit(edit);
}

static double half_extent(const test_room *room, const test_body *body, int axis) {
    return axis == room->up ? body->height / 2 : body->half_width;
}

bool room_holds(const test_room *room, const test_body *body, const double center[3],
                double depth) {
    for (int axis = 0; axis < 3; axis++) {
        const double reach = half_extent(room, body, axis) - depth;
        if (!(center[axis] - reach >= 0 && center[axis] + reach <= room->size[axis])) return false;
    }
    return true;
}

bool room_drops_overlap(const test_room *room, const test_body *body, const double center[3],
                        double depth) {
    const double radius = body->round ? body->half_width : 0;
    for (int i = 0; i < room->drop_count; i++) {
        const test_drop *drop = &room->drops[i];
        double widest = -INFINITY, square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double core = half_extent(room, body, axis) - radius;
            const double gap =
                fmax(drop->min[axis] - center[axis], center[axis] - drop->max[axis]) - core;
            widest = fmax(widest, gap);
            square += gap > 0 ? gap * gap : 0;
        }
        if ((widest > 0 ? sqrt(square) : widest) - radius < -depth) return true;
    }
    return false;
}
