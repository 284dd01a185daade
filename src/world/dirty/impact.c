#include "world/dirty/impact.h"

ashlari_judge ashlari_judge_make(const ashlari_derive_options *derive,
                                 const ashlar_snapshot *before, const ashlar_snapshot *after,
                                 uint32_t kind, const ashlar_footprint *footprint) {
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    const uint32_t instance = kind - descriptor->first_kind;
    return (ashlari_judge){.descriptor = descriptor,
                           .change = {.derive = derive,
                                      .settings = &after->settings,
                                      .instance = instance,
                                      .tables = {before->materials, after->materials}},
                           .sees_objects = footprint->flags & ASHLAR_FOOTPRINT_OVERLAYS,
                           .keys =
                               descriptor->door_keys ? descriptor->door_keys(after, instance) : 0,
                           .channels = footprint->channels};
}

ashlari_effect ashlari_judge_substitution(const ashlari_judge *judge, ashlari_subject subject,
                                          ashlar_material_id before, ashlar_material_id after) {
    if (before == after && !ashlari_is_redefined(judge->change.tables, after))
        return ASHLARI_NO_EFFECT;
    ASHLARI_ASSERT(before != ASHLAR_UNKNOWN && after != ASHLAR_UNKNOWN);
    if (!judge->descriptor->effect_of) return ASHLARI_ALL_READERS;
    ashlari_substitution change = judge->change;
    change.subject = subject;
    change.ids[0] = before;
    change.ids[1] = after;
    return judge->descriptor->effect_of(&change);
}

/* Whether a substitution has at least some effect. */
typedef struct question {
    const ashlari_judge *judge;
    ashlari_subject subject;
    ashlari_effect effect;
} question;

static bool has_effect(const void *user, ashlar_material_id before, ashlar_material_id after) {
    const question *asked = user;
    return ashlari_judge_substitution(asked->judge, asked->subject, before, after) >= asked->effect;
}

static bool has_effect_as_redefined(const void *asked, ashlar_material_id material) {
    return has_effect(asked, material, material);
}

static bool redefinitions_reach(const ashlari_judge *judge, ashlari_view view,
                                ashlari_effect effect) {
    const question of_cells = {judge, ASHLARI_OF_A_CELL, effect};
    const question of_objects = {judge, ASHLARI_OF_AN_OBJECT, effect};
    const ashlari_overlay_list *list = ashlari_view_overlays(view);
    return ashlari_view_any(ashlari_view_cells_with_keys(view, judge->keys),
                            has_effect_as_redefined, &of_cells) ||
           (judge->sees_objects && list &&
            ashlari_overlay_list_any(list, has_effect_as_redefined, &of_objects));
}

ashlari_effect ashlari_judge_redefinitions(const ashlari_judge *judge, ashlari_view view) {
    if (!redefinitions_reach(judge, view, ASHLARI_OWN_CHUNK)) return ASHLARI_NO_EFFECT;
    return redefinitions_reach(judge, view, ASHLARI_ALL_READERS) ? ASHLARI_ALL_READERS
                                                                 : ASHLARI_OWN_CHUNK;
}

bool ashlari_judge_minds_redefinitions(const ashlari_judge *judge) {
    const ashlari_material_table *const *tables = judge->change.tables;
    const question of_cells = {judge, ASHLARI_OF_A_CELL, ASHLARI_OWN_CHUNK};
    const question of_objects = {judge, ASHLARI_OF_AN_OBJECT, ASHLARI_OWN_CHUNK};
    for (uint32_t id = 1; id < tables[0]->count || id < tables[1]->count; id++) {
        if (has_effect_as_redefined(&of_cells, (ashlar_material_id)id) ||
            (judge->sees_objects && has_effect_as_redefined(&of_objects, (ashlar_material_id)id)))
            return true;
    }
    return false;
}

/* Gives the impact a mask of its own, which the changes other than those of cells are added to. */
static ashlari_mask *begin_others(ashlari_impact *impact) {
    if (!impact->has_others) {
        impact->has_others = true;
        impact->storage[1] = *impact->cells;
        impact->mask = &impact->storage[1];
        memset(&impact->others_for_all, 0, sizeof impact->others_for_all);
    }
    return &impact->storage[1];
}

static void add_object(ashlari_impact *impact, const ashlari_overlay *object,
                       ashlar_material_id before, ashlar_material_id after) {
    const ashlari_effect effect =
        ashlari_judge_substitution(impact->judge, ASHLARI_OF_AN_OBJECT, before, after);
    if (effect == ASHLARI_NO_EFFECT) return;
    const ashlari_patch *patch = ashlari_view_patch(impact->views[after != ASHLAR_AIR]);
    ashlari_patch_mark(patch, object, true, begin_others(impact));
    if (effect == ASHLARI_ALL_READERS)
        ashlari_patch_mark(patch, object, true, &impact->others_for_all);
}

static void on_changed_overlay(void *impact, const ashlari_overlay *before,
                               const ashlari_overlay *after) {
    const bool was_object = before && ashlari_overlay_is_on(before, ASHLAR_OVERLAY_OBJECT);
    const bool is_object = after && ashlari_overlay_is_on(after, ASHLAR_OVERLAY_OBJECT);
    if (was_object && is_object && memcmp(before->min, after->min, sizeof after->min) == 0 &&
        memcmp(before->max, after->max, sizeof after->max) == 0) {
        add_object(impact, after, before->given.material, after->given.material);
        return;
    }
    if (was_object) add_object(impact, before, before->given.material, ASHLAR_AIR);
    if (is_object) add_object(impact, after, ASHLAR_AIR, after->given.material);
}

static bool has_doors(ashlari_view view) {
    const ashlari_overlay_list *list = ashlari_view_overlays(view);
    return list && list->sorts & ASHLARI_DOORS;
}

static ashlari_cell_filter filter_for(const ashlari_impact *impact, const question *asked) {
    const uint32_t keys = impact->judge->keys;
    return (ashlari_cell_filter){{ashlari_view_cells_with_keys(impact->views[0], keys),
                                  ashlari_view_cells_with_keys(impact->views[1], keys)},
                                 keys,
                                 has_effect,
                                 asked};
}

void ashlari_impact_find(const ashlari_judge *judge, const ashlari_changes *changes, bool exact,
                         ashlari_impact *out_impact) {
    ashlari_impact *impact = out_impact;
    const ashlari_view *views = changes->views;
    impact->judge = judge;
    impact->cells = &changes->cells;
    impact->has_others = false;
    memcpy(impact->views, views, sizeof impact->views);
    if (judge->keys && (has_doors(views[0]) || has_doors(views[1]))) {
        (void)ashlari_views_compare_cells_with_keys(views[0], views[1], judge->keys,
                                                    &impact->storage[0]);
        impact->cells = &impact->storage[0];
    }
    if (exact) {
        const question asked = {judge, ASHLARI_OF_A_CELL, ASHLARI_OWN_CHUNK};
        const ashlari_cell_filter filter = filter_for(impact, &asked);
        ashlari_cell_filter_apply(&filter, impact->cells, &impact->storage[0]);
        impact->cells = &impact->storage[0];
    }
    impact->mask = impact->cells;
    if (judge->sees_objects && changes->any_overlay) {
        ashlari_overlay_list_diff(ashlari_view_overlays(views[0]), ashlari_view_overlays(views[1]),
                                  on_changed_overlay, impact);
    }
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (!((judge->channels & changes->changed_channels) >> channel & 1)) continue;
        ashlari_mask_add(begin_others(impact), &changes->channels[channel]);
        ashlari_mask_add(&impact->others_for_all, &changes->channels[channel]);
    }
    impact->bounds =
        impact->mask == &changes->cells ? changes->cell_bounds : ashlari_mask_bounds(impact->mask);
}

bool ashlari_impact_reaches(const ashlari_impact *impact, const ashlar_box *local,
                            ashlari_effect effect) {
    ASHLARI_ASSERT(effect != ASHLARI_NO_EFFECT);
    if (ashlari_box_is_empty(local)) return false;
    if (impact->has_others &&
        (effect == ASHLARI_OWN_CHUNK || ashlari_mask_touches(&impact->others_for_all, local)))
        return true;
    const question asked = {impact->judge, ASHLARI_OF_A_CELL, effect};
    const ashlari_cell_filter filter = filter_for(impact, &asked);
    return ashlari_cell_filter_any(&filter, impact->cells, local);
}
