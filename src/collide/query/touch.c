/* Finds the box that an ashlar_touch refers to. */
#include "collide/query/touch.h"

#include "base/assertion.h"
#include "grid/snapshot/root.h"

double ashlari_touch_bound(const ashlar_snapshot *snapshot, const ashlar_touch *touch, int axis,
                           bool positive) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3 && touch->material != ASHLAR_UNKNOWN);
    if (touch->box == ASHLAR_TOUCH_TRIANGLE) return touch->point[axis];
    const double cell_size = snapshot->settings.cell_size;
    const ashlari_overlay *overlay =
        touch->overlay ? ashlari_overlays_find(&snapshot->overlays, touch->overlay) : NULL;
    if (overlay && overlay->given.kind == ASHLAR_OVERLAY_OBJECT) {
        const int64_t steps = positive ? overlay->max[axis] : overlay->min[axis];
        return (double)steps / ASHLARI_OBJECT_STEPS * cell_size;
    }
    const ashlari_traits *traits = ashlari_traits_of(snapshot->materials, touch->material);
    int sixteenths = positive ? 16 : 0;
    if (traits->box_count) {
        ASHLARI_ASSERT(touch->box < traits->box_count);
        const ashlari_collision *collision = &traits->definition->collision;
        const ashlar_material_box box =
            collision->layers ? collision->boxes[touch->box]
                              : ashlari_filling_box(snapshot->settings.up, collision->level);
        sixteenths = positive ? box.max[axis] : box.min[axis];
    }
    return (touch->cell[axis] + sixteenths / 16.0) * cell_size;
}
