/* Splitting regions by the backgrounds that cover them. */
#include "grid/snapshot/background.h"

#include "base/error.h"

void ashlari_backgrounds_narrow(const ashlari_backgrounds *backgrounds, const int32_t chunk[3],
                                ashlar_box *extent) {
    for (uint32_t i = backgrounds->count; i-- > 0;) {
        const ashlar_box *covered = &backgrounds->items[i].chunks;
        if (ashlari_box_contains(covered, chunk)) {
            *extent = ashlari_box_intersection(extent, covered);
            return;
        }
        ashlari_box_avoid(extent, covered, chunk);
    }
}

/* Visits `chunks` as the first `count` backgrounds cover them. */
static ashlar_status visit_under(const ashlari_backgrounds *backgrounds, uint32_t count,
                                 const ashlar_box *chunks, ashlari_visitor *visitor, void *user) {
    while (count > 0 && !ashlari_boxes_overlap(chunks, &backgrounds->items[count - 1].chunks))
        count--;
    if (count == 0) return visitor(user, chunks, ASHLARI_UNKNOWN_TILE);

    const ashlari_background *winner = &backgrounds->items[count - 1];
    const ashlar_box covered = ashlari_box_intersection(chunks, &winner->chunks);
    ASHLARI_TRY(visitor(user, &covered, ashlari_tile(winner->material)));
    ashlar_box rest[6];
    const uint32_t rest_count = ashlari_box_subtract(chunks, &covered, rest);
    for (uint32_t i = 0; i < rest_count; i++) {
        ASHLARI_TRY(visit_under(backgrounds, count - 1, &rest[i], visitor, user));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_backgrounds_visit(const ashlari_backgrounds *backgrounds,
                                        const ashlar_box *chunks, ashlari_visitor *visitor,
                                        void *user) {
    ASHLARI_ASSERT(backgrounds->count <= ASHLAR_MAX_BACKGROUNDS);
    return visit_under(backgrounds, backgrounds->count, chunks, visitor, user);
}

bool ashlari_backgrounds_equal(const ashlari_backgrounds *a, const ashlari_backgrounds *b) {
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof a->items[0]) == 0;
}
