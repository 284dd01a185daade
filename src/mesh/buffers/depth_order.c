#include "mesh/buffers/depth_order.h"

#include "base/assertion.h"
#include "mesh/buffers/shadow.h"

#include <stdbool.h>

enum {
    PLANES = 65,     /* One on each border between the cells of the widest mesh. */
    SMALL_GROUP = 6, /* Testing its pairs is quicker than looking for a plane. */
    MAX_GROUP = 1024 /* Testing its pairs takes some milliseconds. */
};

static void swap(ashlari_depth_item *a, ashlari_depth_item *b) {
    const ashlari_depth_item held = *a;
    *a = *b;
    *b = held;
}

/* Whether some ray from the eye meets `front` and then `back`. For boxes that is so if `back`,
 * shrunk toward the eye by a factor between 0 and 1, overlaps `front`. Each axis bounds that
 * factor. */
static bool is_in_front(const ashlari_depth_item *front, const ashlari_depth_item *back,
                        const double eye[3]) {
    double low = 0;
    double high = 1;
    for (int bound = 0; bound < 6; bound++) {
        const int axis = bound / 2;
        const double at = eye[axis];
        /* The condition is factor * scaled < limit. */
        const double scaled = bound % 2 ? at - back->max[axis] : back->min[axis] - at;
        const double limit = bound % 2 ? at - front->min[axis] : front->max[axis] - at;
        if (scaled >= 0 && limit <= 0) return false;
        if (scaled > 0 && limit < high * scaled) high = limit / scaled;
        if (scaled < 0 && limit < low * scaled) low = limit / scaled;
    }
    if (low >= high || high < 1) return low < high;
    /* The boxes intersect, as those of slanted faces may. Of two faces that do, neither is in
     * front. */
    return ashlari_face_hides(front->corners, back->corners, eye) &&
           !ashlari_face_hides(back->corners, front->corners, eye);
}

/* The test of planes settles nearly every pair in a sea. */
static inline bool hides(const ashlari_depth_item *front, const ashlari_depth_item *back,
                         const double eye[3]) {
    return (front->plane != back->plane || front->plane == 0) && is_in_front(front, back, eye);
}

static double distance_squared(const ashlari_depth_item *item, const double eye[3]) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = ((double)item->min[axis] + item->max[axis]) / 2 - eye[axis];
        sum += offset * offset;
    }
    return sum;
}

static bool goes_before(const ashlari_depth_item *a, const ashlari_depth_item *b,
                        const double eye[3]) {
    if (a->hidden_count != b->hidden_count) return a->hidden_count < b->hidden_count;
    const double farther = distance_squared(a, eye) - distance_squared(b, eye);
    return farther != 0 ? farther > 0 : a->id < b->id;
}

/* Kahn's algorithm. In a cycle, the box that hides the fewest goes first. */
static void sort_topologically(ashlari_depth_item *items, size_t count, const double eye[3]) {
    for (size_t i = 0; i < count; i++) {
        items[i].hidden_count = 0;
        for (size_t k = 0; k < count; k++)
            items[i].hidden_count += k != i && hides(&items[i], &items[k], eye);
    }
    for (size_t done = 0; done + 1 < count; done++) {
        size_t next = done;
        for (size_t i = done + 1; i < count && items[next].hidden_count > 0; i++) {
            if (goes_before(&items[i], &items[next], eye)) next = i;
        }
        swap(&items[done], &items[next]);
        for (size_t i = done + 1; i < count; i++) {
            if (items[i].hidden_count > 0 && hides(&items[i], &items[done], eye))
                items[i].hidden_count--;
        }
    }
}

/* The first plane above `coordinate`, or PLANES if there is none. */
static int plane_above(float coordinate) {
    return coordinate < 0 ? 0 : coordinate >= PLANES ? PLANES : (int)coordinate + 1;
}

/* The first plane that a box does not reach past. */
static int plane_after(const ashlari_depth_item *item, int axis) {
    const int above = plane_above(item->max[axis]);
    return above - (above > 0 && item->max[axis] == (float)(above - 1));
}

typedef struct split {
    int axis;
    int plane;
    size_t cut;       /* The boxes that the plane passes through. They count as above it. */
    size_t imbalance; /* Between the counts on its two sides. */
} split;

/* The plane that cuts the fewest boxes, and of those the most even. `cut` is SIZE_MAX if no plane
 * has boxes on both sides. */
static split find_split(const ashlari_depth_item *items, size_t count) {
    split best = {.cut = SIZE_MAX};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t begin[PLANES + 1] = {0};
        uint32_t end[PLANES + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            const int after = plane_after(&items[i], axis);
            const int above = plane_above(items[i].min[axis]);
            begin[above < after ? above : after]++;
            end[after]++;
        }
        size_t begun = 0;
        size_t below = 0;
        for (int plane = 0; plane < PLANES && below < count; plane++) {
            begun += begin[plane];
            below += end[plane];
            if (below == 0 || below == count) continue;
            const split here = {axis, plane, begun - below,
                                2 * below > count ? 2 * below - count : count - 2 * below};
            if (here.cut < best.cut || (here.cut == best.cut && here.imbalance < best.imbalance))
                best = here;
        }
    }
    return best;
}

/* Moves the boxes on the far side of the plane to the front, and counts them. */
static size_t partition(ashlari_depth_item *items, size_t count, const split *by,
                        const double eye[3]) {
    const bool eye_is_below = eye[by->axis] < by->plane;
    size_t far_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_below = plane_after(&items[i], by->axis) <= by->plane;
        if (is_below != eye_is_below) swap(&items[far_count++], &items[i]);
    }
    ASHLARI_ASSERT(far_count > 0 && far_count < count);
    return far_count;
}

/* No plane is used twice on the way down, so the recursion is 3 * PLANES deep at most. */
void ashlari_order_by_depth(ashlari_depth_item *items, size_t count, const double eye[3]) {
    while (count > SMALL_GROUP) {
        const split by = find_split(items, count);
        if (by.cut == SIZE_MAX || (by.cut > 0 && count <= MAX_GROUP)) break;
        const size_t far_count = partition(items, count, &by, eye);
        ashlari_order_by_depth(items, far_count, eye);
        items += far_count;
        count -= far_count;
    }
    sort_topologically(items, count, eye);
}
