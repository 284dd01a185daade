/* Cutting a passage into one link for each pair of regions that it joins. A link into another piece
 * stays unresolved. */
#include "nav/build/passages.h"

#include "base/error.h"
#include "nav/agent/actions.h"

static ashlar_status add_link(ashlari_tile_builder *build, const ashlari_passage *passage,
                              ashlari_nav_link link, uint32_t source) {
    const ashlari_region *regions = build->regions.items;
    ashlari_link_narrow(&link, &regions[source]);
    const ashlari_extent end = ashlari_link_end(&link);
    if (link.offset[0] || link.offset[1] || link.offset[2] ||
        !ashlari_piece_contains(&build->own.piece, end.low[0], end.low[1]))
        return ashlari_array_push(&build->links, &(ashlari_pending_link){link, source});
    ASHLARI_ASSERT(passage->to->heightfield < build->heightfields.count);
    const ashlari_heightfield *heightfield =
        (const ashlari_heightfield *)build->heightfields.items + passage->to->heightfield;
    for (uint32_t target = heightfield->first_region; target < heightfield->end_region; target++) {
        if (!ashlari_region_overlaps(&regions[target], &end)) continue;
        ashlari_pending_link pending = {link, source};
        pending.link.target = target;
        ashlari_link_narrow(&pending.link, &regions[target]);
        ASHLARI_TRY(ashlari_array_push(&build->links, &pending));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_builder_add_passage(ashlari_tile_builder *build,
                                          const ashlari_passage *passage) {
    ASHLARI_ASSERT(passage->axis == 0 || passage->axis == 1);
    ASHLARI_ASSERT(passage->low < passage->high);
    ASHLARI_ASSERT((passage->shift != 0) == ashlari_action_is_off_mesh(passage->action));
    ASHLARI_ASSERT(passage->shift == 0 || (passage->shift > 0) == passage->forward);
    const int axis = passage->axis;
    const int32_t *sides = build->own.piece.sides[axis];
    const int32_t start = passage->line - passage->forward;
    const int32_t end = passage->line + passage->shift - !passage->forward;
    if (passage->from->heightfield == ASHLARI_NO_HEIGHTFIELD || start < sides[0] ||
        start >= sides[1])
        return ASHLAR_OK;
    const int32_t rise = passage->to->height - passage->from->height;
    const int32_t shift = passage->shift;
    ashlari_nav_link link = {.shift = (int16_t)shift,
                             .axis = (uint8_t)axis,
                             .forward = passage->forward,
                             .action = (uint8_t)passage->action,
                             .target = ASHLARI_UNRESOLVED,
                             .end_height = passage->to->height & (ASHLARI_TILE_UNITS - 1)};
    if (shift != 0) {
        link.extra_cost = build->profile->action_costs[passage->action] *
                          (float)(ashlari_max(rise, -rise) + ashlari_max(shift, -shift)) /
                          ASHLARI_UNITS;
    }
    link.low[axis] = link.high[axis] = (int16_t)passage->line;
    link.low[1 - axis] = (int16_t)passage->low;
    link.high[1 - axis] = (int16_t)passage->high;
    link.low[ASHLARI_UP] = (int16_t)passage->from->height;
    link.high[ASHLARI_UP] = (int16_t)(passage->from->height + 1);
    link.offset[axis] = (int8_t)(end >> (ASHLARI_UNIT_SHIFT + 4));
    link.offset[ASHLARI_UP] = (int8_t)(passage->to->height >> (ASHLARI_UNIT_SHIFT + 4));

    const ashlari_heightfield *heightfield =
        (const ashlari_heightfield *)build->heightfields.items + passage->from->heightfield;
    const ashlari_extent slice = ashlari_link_start(&link);
    for (uint32_t source = heightfield->first_region; source < heightfield->end_region; source++) {
        if (ashlari_region_overlaps((const ashlari_region *)build->regions.items + source, &slice))
            ASHLARI_TRY(add_link(build, passage, link, source));
    }
    return ASHLAR_OK;
}
