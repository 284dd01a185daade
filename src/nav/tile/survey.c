#include "nav/tile/survey.h"

/* How far the cache reaches past the query that fills it. */
enum { MARGIN = 2 * ASHLARI_UNITS };

/* `at` and `box` are relative to the survey's origin. */
typedef struct query {
    ashlari_survey *survey;
    int32_t at[3];
    ashlari_extent box;
    ashlari_block_visitor *visitor;
    void *user;
} query;

void ashlari_survey_init(ashlari_survey *survey, const ashlar_snapshot *snapshot,
                         const ashlari_profile *profile) {
    memset(survey, 0, offsetof(ashlari_survey, blocks));
    survey->snapshot = snapshot;
    survey->profile = profile;
}

static void read_cells(const ashlari_survey *survey, const ashlari_extent *box,
                       ashlari_block_visitor *visitor, void *user) {
    int32_t origin[3];
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(survey->snapshot->settings.up, axis);
        /* The block of a liquid lies a draft below its cells. */
        const int32_t draft = axis == ASHLARI_UP ? ashlari_profile_draft(survey->profile) : 0;
        origin[world_axis] = (int32_t)(survey->origin[axis] / ASHLARI_TILE_UNITS);
        cells.min[world_axis] = (box->low[axis] - 1) >> ASHLARI_UNIT_SHIFT;
        cells.max[world_axis] = (box->high[axis] + draft) >> ASHLARI_UNIT_SHIFT;
    }
    ashlari_blocks_visit(survey->snapshot, survey->profile, origin, &cells, visitor, user);
}

static void keep(void *user, ashlari_block block) {
    ashlari_survey *survey = user;
    if (survey->count < ASHLARI_SURVEY_BLOCKS) survey->blocks[survey->count] = block;
    survey->count++;
}

static void cover(ashlari_survey *survey, const int64_t at[3], const ashlari_extent *box) {
    bool covered = true;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t local = at[axis] - survey->origin[axis];
        covered &= local + box->low[axis] >= survey->window.low[axis] &&
                   local + box->high[axis] <= survey->window.high[axis];
    }
    if (covered) return;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t local = (int32_t)(at[axis] & (ASHLARI_TILE_UNITS - 1));
        survey->origin[axis] = at[axis] - local;
        survey->window.low[axis] = local + box->low[axis] - MARGIN;
        survey->window.high[axis] = local + box->high[axis] + MARGIN;
    }
    survey->count = 0;
    read_cells(survey, &survey->window, keep, survey);
}

static inline void offer(void *user, ashlari_block block) {
    const query *asked = user;
    for (int axis = 0; axis < 3; axis++) {
        if (block.extent.low[axis] >= asked->box.high[axis] ||
            block.extent.high[axis] <= asked->box.low[axis])
            return;
    }
    for (int axis = 0; axis < 3; axis++) {
        block.extent.low[axis] -= asked->at[axis];
        block.extent.high[axis] -= asked->at[axis];
    }
    asked->survey->met_unknown |= (block.roles & ASHLARI_NOT_LOADED) != 0;
    asked->visitor(asked->user, block);
}

void ashlari_survey_visit(ashlari_survey *survey, const int64_t at[3], const ashlari_extent *box,
                          ashlari_block_visitor *visitor, void *user) {
    cover(survey, at, box);
    query asked = {.survey = survey, .visitor = visitor, .user = user};
    for (int axis = 0; axis < 3; axis++) {
        asked.at[axis] = (int32_t)(at[axis] - survey->origin[axis]);
        asked.box.low[axis] = asked.at[axis] + box->low[axis];
        asked.box.high[axis] = asked.at[axis] + box->high[axis];
    }
    if (survey->count > ASHLARI_SURVEY_BLOCKS) {
        read_cells(survey, &asked.box, offer, &asked);
        return;
    }
    for (size_t i = 0; i < survey->count; i++) offer(&asked, survey->blocks[i]);
}
