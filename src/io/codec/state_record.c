/* Encoding a state record from a snapshot, and resuming a world from one. */
#include "io/codec/state_record.h"

#include "base/error.h"
#include "io/codec/saved_index.h"
#include "io/codec/state.h"
#include "world/state/world.h"
#include "world/transaction.h"

enum {
    SETTINGS,
    MATERIALS,
    BACKGROUNDS,
    OVERLAYS,
    IDS_IN_USE,
    SAVED_INDEX,
    SURFACE,
    VARIANTS,
    SECTION_COUNT
};

static const ashlari_format STATE_FORMAT = {'S', 2, SECTION_COUNT, "state record"};

/* Version 2 differs only in allowing extended materials, so a world without any gets version 1. */
static ashlari_format format_for(const ashlari_material_table *materials) {
    ashlari_format format = STATE_FORMAT;
    format.version = 1;
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlari_definition *definition = materials->traits[id].definition;
        if (definition && ashlari_material_is_extended(&definition->material)) format.version = 2;
    }
    return format;
}

static void put_backgrounds(ashlar_codec *codec, const ashlar_snapshot *snapshot) {
    ashlari_backgrounds saved = snapshot->source.backgrounds;
    for (uint32_t i = 0; i < saved.count; i++)
        saved.items[i].material = ashlari_id_to_save(codec->id_map, saved.items[i].material);
    ashlari_put_backgrounds(&codec->scratch, &saved);
}

static void put_overlays(ashlar_codec *codec, const ashlar_snapshot *snapshot) {
    ashlari_writer *out = &codec->scratch;
    ashlari_array list = ashlari_array_make(codec->heap, sizeof(const ashlari_overlay *));
    ashlari_overlays confirmed = {.by_id = ashlari_tree_copy(&snapshot->overlays.by_id)};
    ashlari_writer_fail(out, ashlari_predictions_hide_overlays(&snapshot->predictions, codec->heap,
                                                               &confirmed.by_id));
    ashlari_writer_fail(out, ashlari_overlays_list(&confirmed, &list));
    /* A resumed world continues from this id, which also preserves its range of ids. */
    const ashlar_overlay_id range_start = snapshot->overlays.own_range << ASHLARI_ID_RANGE_SHIFT;
    const ashlar_overlay_id last =
        snapshot->overlays.last_id > range_start ? snapshot->overlays.last_id : range_start;
    /* Only ids from a forged save or delta get this high. No reader would accept the record. */
    if (last > ASHLARI_MAX_OVERLAY_ID) ashlari_writer_fail(out, ASHLAR_ERROR_LIMIT);
    ashlari_put_varint(out, last > codec->last_overlay ? last : codec->last_overlay);
    ashlar_overlay_id before = 0;
    for (size_t i = 0; i < list.count; i++) {
        const ashlari_overlay *overlay = ((const ashlari_overlay **)list.items)[i];
        ashlar_overlay saved = overlay->given;
        saved.material = ashlari_id_to_save(codec->id_map, saved.material);
        ASHLARI_ASSERT(overlay->id > before);
        ashlari_put_varint(out, overlay->id - before);
        ashlari_put_overlay(out, &saved);
        before = overlay->id;
    }
    ashlari_array_clear(&list);
    ashlari_tree_clear(&confirmed.by_id);
}

static void put_variants(ashlar_codec *codec, const ashlari_material_table *materials) {
    for (uint32_t id = 1; id < materials->count; id++) {
        const ashlari_definition *definition = materials->traits[id].definition;
        if (definition && definition->material.variant)
            ashlari_put_variant(&codec->scratch, ashlari_id_to_save(codec->id_map, id),
                                definition->material.variant);
    }
}

static void end_section(ashlar_codec *codec, uint32_t kind) {
    const bool compresses = kind != SETTINGS && kind != SAVED_INDEX;
    ashlari_put_written_section(&codec->record, compresses ? &codec->compressor : NULL, kind,
                                &codec->scratch);
}

ashlar_status ashlari_codec_put_state(ashlar_codec *codec, const ashlar_snapshot *snapshot,
                                      bool with_index) {
    ASHLARI_ASSERT(snapshot->object.heap == codec->anchor->heap);
    ashlari_writer *content = &codec->scratch;
    ashlari_writer_reset(content);
    const ashlari_format format = format_for(snapshot->materials);
    ashlari_record_begin(&codec->record, &format);
    ashlari_put_settings(content, &snapshot->settings);
    end_section(codec, SETTINGS);
    ashlari_put_materials(content, codec->id_map, snapshot->materials);
    end_section(codec, MATERIALS);
    put_backgrounds(codec, snapshot);
    end_section(codec, BACKGROUNDS);
    put_overlays(codec, snapshot);
    end_section(codec, OVERLAYS);
    ashlari_put_ids_in_use(content, codec->id_map);
    end_section(codec, IDS_IN_USE);
    if (with_index) ashlari_put_saved_index(content, snapshot);
    if (content->bytes.count > 0 || content->status != ASHLAR_OK) end_section(codec, SAVED_INDEX);
    if (!snapshot->settings.surface_is_a_guess) {
        ashlari_put_varint(content, snapshot->settings.surface);
        ashlari_put_written_section(&codec->record, NULL, SURFACE | ASHLARI_OPTIONAL, content);
    }
    put_variants(codec, snapshot->materials);
    if (content->bytes.count > 0 || content->status != ASHLAR_OK)
        end_section(codec, VARIANTS | ASHLARI_OPTIONAL);
    return ashlari_record_end(&codec->record);
}

ashlar_status ashlar_codec_encode_state(ashlar_codec *codec, const ashlar_snapshot *snapshot,
                                        const void **out_bytes, size_t *out_size) {
    if (out_bytes) *out_bytes = NULL;
    if (out_size) *out_size = 0;
    if (!codec || !snapshot || snapshot->object.heap != codec->anchor->heap || !out_bytes ||
        !out_size)
        return ASHLAR_ERROR_ARGUMENT;
    ASHLARI_TRY(ashlari_codec_put_state(codec, snapshot, true));
    *out_bytes = codec->record.bytes.items;
    *out_size = codec->record.bytes.count;
    return ASHLAR_OK;
}

ashlar_status ashlari_codec_peek_settings(const void *state, size_t size,
                                          ashlari_settings *out_settings, ashlar_error *error) {
    ashlari_section sections[SECTION_COUNT];
    ASHLARI_TRY(ashlari_record_split(&STATE_FORMAT, state, size, sections, error));
    ashlari_reader in = ashlari_reader_make(sections[SETTINGS].bytes, sections[SETTINGS].size);
    *out_settings = (ashlari_settings){0};
    ashlari_take_bytes(&in, &out_settings->cell_size, sizeof out_settings->cell_size);
    out_settings->up = (ashlar_up)ashlari_take_varint(&in, ASHLAR_UP_Z);
    const bool valid = !sections[SETTINGS].compressed && ashlari_reader_is_done(&in) &&
                       ashlari_is_cell_size(out_settings->cell_size);
    return ashlari_record_report(&STATE_FORMAT, "settings",
                                 valid ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT, error);
}

static ashlar_status check_world(const ashlar_snapshot *root, const void *state, size_t size,
                                 ashlar_error *error) {
    ashlari_settings saved;
    ASHLARI_TRY(ashlari_codec_peek_settings(state, size, &saved, error));
    if (saved.cell_size != root->settings.cell_size || saved.up != root->settings.up) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the save needs a world with a cell size of %.17g and %c up",
                            saved.cell_size, saved.up == ASHLAR_UP_Y ? 'Y' : 'Z');
    }
    if (root->overlays.last_id == 0) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_STATE,
                        "the world has had overlays, whose ids the saved ones may need");
}

static ashlar_status apply_ids_in_use(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    (void)edit;
    ashlari_take_ids_in_use(in, codec->id_map);
    return ashlari_reader_is_done(in) ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}

static ashlar_status apply_materials(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    ASHLARI_TRY(ashlari_id_map_build(codec->id_map, *in, edit));
    /* The commit would also find duplicate names, but would report them as the caller's mistake. */
    const bool changed = edit->root->materials != edit->world->root->materials;
    return changed ? ashlari_materials_finish(edit->root->materials, NULL) : ASHLAR_OK;
}

/* The materials that the game has defined stay as they are. */
static ashlar_status apply_variants(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    for (uint32_t count = 1; in->left > 0; count++) {
        ashlar_material_id id;
        uint8_t variant;
        if (!ashlari_take_variant(in, &id, &variant) || count > ASHLAR_LAST_MATERIAL)
            return ASHLAR_ERROR_CORRUPT;
        id = ashlari_id_in_world(codec->id_map, id);
        if (!ashlari_material_of(edit->world->root->materials, id))
            ASHLARI_TRY(ashlari_edit_set_variant(edit, id, variant));
    }
    return ASHLAR_OK;
}

static ashlar_status apply_backgrounds(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    ashlari_backgrounds read;
    ashlari_take_backgrounds(in, &read);
    if (!ashlari_reader_is_done(in)) return ASHLAR_ERROR_CORRUPT;
    for (uint32_t i = 0; i < read.count; i++)
        read.items[i].material = ashlari_id_in_world(codec->id_map, read.items[i].material);
    return ashlari_edit_put_backgrounds(edit, &read);
}

static ashlar_status apply_overlays(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    const ashlar_overlay_id last = ashlari_take_varint(in, ASHLARI_MAX_OVERLAY_ID);
    /* New ids continue from `last`, in its range. */
    const uint64_t range = last >> ASHLARI_ID_RANGE_SHIFT;
    if (range > 1 && range > edit->root->overlays.own_range) edit->root->overlays.own_range = range;
    for (ashlar_overlay_id id = 0; in->left > 0;) {
        const uint64_t step = ashlari_take_varint(in, last - id);
        ashlar_overlay overlay;
        ashlari_take_overlay(in, &overlay);
        if (in->failed || step == 0) return ASHLAR_ERROR_CORRUPT;
        id += step;
        overlay.material = ashlari_id_in_world(codec->id_map, overlay.material);
        const ashlar_status status = ashlari_edit_put_overlay(edit, id, &overlay);
        if (status != ASHLAR_OK)
            return status == ASHLAR_ERROR_MEMORY ? status : ASHLAR_ERROR_CORRUPT;
    }
    codec->last_overlay = last;
    ashlari_edit_reserve_overlay_ids(edit, last);
    return in->failed ? ASHLAR_ERROR_CORRUPT : ASHLAR_OK;
}

static ashlar_status apply_saved_index(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    (void)codec;
    return ashlari_take_saved_index(in, edit);
}

/* Release 1.0 saved no surface. A world that opens such a save keeps the one of its options. */
static ashlar_status apply_surface(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit) {
    (void)codec;
    const ashlar_world *world = edit->world;
    if (in->left == 0) {
        ashlari_settings *own = &edit->root->settings;
        own->surface_is_a_guess =
            !world->surface_is_fixed && !world->was_given_mesher && !ashlari_is_smooth(own);
        return ASHLAR_OK;
    }
    ashlar_surface saved;
    ASHLARI_TRY(ashlari_take_surface(in, &saved));
    return world->surface_is_fixed ? ASHLAR_OK : ashlari_edit_set_surface(edit, saved);
}

/* The order in which sections are applied. Each depends on those before it. */
static const struct step {
    uint32_t kind;
    const char *name;
    ashlar_status (*apply)(ashlar_codec *codec, ashlari_reader *in, ashlar_edit *edit);
} STEPS[] = {{SURFACE, "surface", apply_surface},
             {IDS_IN_USE, "ids in use", apply_ids_in_use},
             {MATERIALS, "materials", apply_materials},
             {VARIANTS, "variants", apply_variants},
             {BACKGROUNDS, "backgrounds", apply_backgrounds},
             {OVERLAYS, "overlays", apply_overlays},
             {SAVED_INDEX, "saved chunks", apply_saved_index}};

ashlar_status ashlari_codec_apply_state(ashlar_codec *codec, ashlar_edit *edit, const void *state,
                                        size_t size, ashlar_error *error) {
    ASHLARI_TRY(check_world(edit->root, state, size, error));
    ashlari_section sections[SECTION_COUNT];
    ASHLARI_TRY(ashlari_record_split(&STATE_FORMAT, state, size, sections, error));
    /* The index takes memory outside the budget. Left uncompressed, its size bounds how much. */
    if (sections[SAVED_INDEX].compressed)
        return ashlari_record_report(&STATE_FORMAT, "saved chunks", ASHLAR_ERROR_CORRUPT, error);
    for (size_t i = 0; i < sizeof STEPS / sizeof STEPS[0]; i++) {
        ashlari_reader in;
        ashlar_status status = ashlari_section_open(&sections[STEPS[i].kind], &codec->compressor,
                                                    ASHLARI_MAX_SECTION, &codec->scratch, &in);
        if (status == ASHLAR_OK) status = STEPS[i].apply(codec, &in, edit);
        if (status == ASHLAR_ERROR_LIMIT) {
            return ashlari_fail(error, status,
                                "the saved materials and the world's are more than %d together, or "
                                "their models have more than %d quads",
                                ASHLAR_LAST_MATERIAL, ASHLARI_MAX_TABLE_QUADS);
        }
        if (status == ASHLAR_ERROR_ARGUMENT) status = ASHLAR_ERROR_CORRUPT;
        ASHLARI_TRY(ashlari_record_report(&STATE_FORMAT, STEPS[i].name, status, error));
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_codec_resume(ashlar_world *world, const void *state, size_t state_size,
                                  const ashlar_codec_options *options, ashlar_codec **out_codec,
                                  ashlar_error *error) {
    if (out_codec) *out_codec = NULL;
    if (!world || (!state && state_size > 0) || !out_codec)
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "world, state or out_codec is NULL");
    ashlar_codec *codec = NULL;
    ashlar_edit *edit = NULL;
    ashlar_status status = ashlari_codec_create(world->heap, options, &codec);
    if (status == ASHLAR_OK) status = ashlari_edit_begin_internal(world, 0, &edit);
    status = status == ASHLAR_OK ? ashlari_codec_apply_state(codec, edit, state, state_size, error)
                                 : ashlari_report(error, status);
    if (status == ASHLAR_OK) status = ashlar_edit_commit(edit, NULL, error);
    if (status == ASHLAR_OK) {
        ashlari_codec_attach_ledger(codec, world->root->ledger);
        *out_codec = codec;
    } else {
        ashlar_edit_cancel(edit);
        ashlar_codec_destroy(codec);
    }
    return status;
}
