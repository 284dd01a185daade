/* Applying a delta, section by section. */
#include "base/error.h"
#include "base/sized.h"
#include "io/codec/sky.h"
#include "io/delta/apply_chunks.h"
#include "world/state/world.h"

/* The highest range of overlay ids that a sender may claim. It leaves room above it for the
 * receiver's own. */
#define MAX_ID_RANGE ((ASHLARI_MAX_OVERLAY_ID >> ASHLARI_ID_RANGE_SHIFT) - 4)

static uint64_t take_hash(ashlari_reader *in) {
    uint64_t hash;
    ashlari_take_bytes(in, &hash, sizeof hash);
    return hash;
}

static ashlar_status apply_settings(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    double cell_size;
    ashlari_take_bytes(in, &cell_size, sizeof cell_size);
    const uint64_t up = ashlari_take_varint(in, ASHLAR_UP_Z);
    if (!ashlari_reader_is_done(in) || !ashlari_is_cell_size(cell_size))
        return ASHLAR_ERROR_CORRUPT;
    const ashlari_settings *own = &decoder->edit->root->settings;
    if (cell_size == own->cell_size && up == own->up) return ASHLAR_OK;
    return ashlari_edit_fail(decoder->edit, ASHLAR_ERROR_WRONG_BASE,
                             "the delta needs a world with a cell size of %.17g and %c up",
                             cell_size, up == ASHLAR_UP_Y ? 'Y' : 'Z');
}

/* Both sides must collide with the same thing, so a receiver takes the sender's surface whatever it
 * draws. */
static ashlar_status apply_surface(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    static const char *const names[] = {"CELLS", "MARCHING_CUBES", "DUAL_CONTOURING"};
    ashlar_edit *edit = decoder->edit;
    ashlar_surface sent;
    ASHLARI_TRY(ashlari_take_surface(in, &sent));
    if (!edit->world->surface_is_fixed || sent == edit->root->settings.surface)
        return ashlari_edit_set_surface(edit, sent);
    return ashlari_edit_fail(edit, ASHLAR_ERROR_WRONG_BASE,
                             "the delta needs a world with ASHLAR_SURFACE_%s",
                             names[sent - ASHLAR_SURFACE_CELLS]);
}

/* The new material is accepted as a base too, since a game may define its materials on both
 * sides. */
static ashlar_status apply_material(ashlari_delta_decoder *decoder, ashlar_material_id id,
                                    uint64_t base, const ashlar_material *material) {
    ashlar_material own;
    ashlari_materials_get(decoder->edit->root->materials, id, &own);
    const uint64_t own_hash = ashlari_delta_hash_material(&decoder->scratch, &own);
    const uint64_t new_hash = ashlari_delta_hash_material(&decoder->scratch, material);
    ASHLARI_TRY(decoder->scratch.status);
    if (own_hash == new_hash) return ASHLAR_OK;
    if (own_hash == base) return ashlar_edit_set_material(decoder->edit, id, material);
    return ashlari_edit_fail(decoder->edit, ASHLAR_ERROR_WRONG_BASE,
                             "material %u is not what the delta starts from", (unsigned)id);
}

static ashlar_status apply_each_material(ashlari_delta_decoder *decoder, ashlari_reader *in,
                                         ashlari_array *model) {
    for (uint64_t id = 0; in->left > 0;) {
        const uint64_t step = ashlari_take_varint(in, ASHLAR_LAST_MATERIAL - id);
        const uint64_t base = take_hash(in);
        ashlar_material material;
        ASHLARI_TRY(ashlari_take_material(in, ashlari_edit_up(decoder->edit), model, &material));
        if (step == 0) return ASHLAR_ERROR_CORRUPT;
        id += step;
        ASHLARI_TRY(apply_material(decoder, (ashlar_material_id)id, base, &material));
    }
    return ASHLAR_OK;
}

static ashlar_status apply_materials(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    ashlar_edit *edit = decoder->edit;
    ashlari_array model = ashlari_array_make(ashlari_edit_heap(edit), sizeof(ashlar_model_quad));
    ashlar_status status = apply_each_material(decoder, in, &model);
    ashlari_array_clear(&model);
    ASHLARI_TRY(status);
    /* The commit would also find duplicate names, but would report them as the caller's mistake. */
    if (edit->root->materials == edit->world->root->materials) return ASHLAR_OK;
    ashlar_error fault;
    status = ashlari_materials_finish(edit->root->materials, &fault);
    if (status != ASHLAR_ERROR_ARGUMENT) return status;
    return ashlari_edit_fail(edit, ASHLAR_ERROR_WRONG_BASE, "after the delta, %s", fault.message);
}

static ashlar_status apply_variants(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    for (ashlar_material_id id, previous = 0; in->left > 0; previous = id) {
        uint8_t variant;
        if (!ashlari_take_variant(in, &id, &variant) || id <= previous) return ASHLAR_ERROR_CORRUPT;
        ASHLARI_TRY(ashlari_edit_set_variant(decoder->edit, id, variant));
    }
    return ASHLAR_OK;
}

/* New backgrounds take effect last, because the bases of the chunks refer to the old ones. */
static ashlar_status read_backgrounds(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    const uint64_t base = take_hash(in);
    ashlari_backgrounds read;
    ashlari_take_backgrounds(in, &read);
    if (!ashlari_reader_is_done(in)) return ASHLAR_ERROR_CORRUPT;
    if (decoder->partial) return ASHLAR_OK;
    const uint64_t own = ashlari_delta_hash_backgrounds(&decoder->scratch, &decoder->backgrounds);
    ASHLARI_TRY(decoder->scratch.status);
    decoder->backgrounds = read;
    if (own == base) return ASHLAR_OK;
    return ashlari_edit_fail(decoder->edit, ASHLAR_ERROR_WRONG_BASE,
                             "the backgrounds are not those that the delta starts from");
}

static ashlar_status apply_overlay(ashlari_delta_decoder *decoder, ashlar_overlay_id id,
                                   const uint64_t *base, const ashlar_overlay *overlay) {
    ASHLARI_ASSERT(id != 0 && (base || overlay));
    ashlar_edit *edit = decoder->edit;
    const ashlari_overlay *own = ashlari_overlays_find(&edit->root->overlays, id);
    const bool fits = own && base
                          ? *base == ashlari_delta_hash_overlay(&decoder->scratch, &own->given)
                          : !own && !base;
    ASHLARI_TRY(decoder->scratch.status);
    if (!fits) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_WRONG_BASE,
                                 "overlay %llu is not what the delta starts from",
                                 (unsigned long long)id);
    }
    if (!overlay) return ashlar_edit_remove_overlay(edit, id);
    const ashlar_status status = ashlari_edit_put_overlay(edit, id, overlay);
    if (status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY) return status;
    edit->state->error.status = ASHLAR_OK; /* The fault is the delta's, not the caller's. */
    return ASHLAR_ERROR_CORRUPT;
}

static ashlar_status apply_overlays(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    for (ashlar_overlay_id id = 0; in->left > 0;) {
        const uint64_t step = ashlari_take_varint(in, ASHLARI_MAX_OVERLAY_ID - id);
        const uint64_t sides = ashlari_take_varint(in, ASHLARI_OVERLAY_WAS | ASHLARI_OVERLAY_IS);
        const uint64_t base = sides & ASHLARI_OVERLAY_WAS ? take_hash(in) : 0;
        ashlar_overlay overlay;
        if (sides & ASHLARI_OVERLAY_IS) ashlari_take_overlay(in, &overlay);
        if (in->failed || step == 0 || sides == 0) return ASHLAR_ERROR_CORRUPT;
        id += step;
        ASHLARI_TRY(apply_overlay(decoder, id, sides & ASHLARI_OVERLAY_WAS ? &base : NULL,
                                  sides & ASHLARI_OVERLAY_IS ? &overlay : NULL));
    }
    return ASHLAR_OK;
}

/* A receiver that is partial, or that streams, loads its own chunks, and so finds the sky for
 * itself. */
static ashlar_status apply_sky(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    ashlar_snapshot *root = decoder->edit->root;
    if (!root->settings.has_light || decoder->partial || root->settings.streams) return ASHLAR_OK;
    int32_t height;
    const ashlar_status status = ashlari_take_sky(in, root, &height);
    if (status != ASHLAR_ERROR_WRONG_BASE) return status;
    return ashlari_edit_fail(decoder->edit, status,
                             "the delta needs a world with a sky_height of %ld", (long)height);
}

static ashlar_status apply_sections(ashlari_delta_decoder *decoder,
                                    const ashlari_section *sections);

/* A transfer is a delta of version 1, with nothing but chunks, or materials and their variants. */
static ashlar_status apply_transfer(ashlari_delta_decoder *decoder, const ashlari_blob *record) {
    const ashlari_format format = ashlari_delta_format(1);
    ashlari_section sections[ASHLARI_DELTA_SECTIONS] = {0};
    if (ashlari_record_split(&format, record->bytes, (size_t)record->size, sections, NULL) !=
        ASHLAR_OK)
        return ASHLAR_ERROR_CORRUPT;
    for (int kind = 0; kind < ASHLARI_DELTA_SECTIONS; kind++) {
        if (sections[kind].bytes && kind != ASHLARI_DELTA_MATERIALS &&
            kind != ASHLARI_DELTA_CHUNKS && kind != ASHLARI_DELTA_VARIANTS)
            return ASHLAR_ERROR_CORRUPT;
    }
    decoder->is_transfer = true;
    const ashlar_status status = apply_sections(decoder, sections);
    decoder->is_transfer = false;
    return status;
}

static ashlar_status apply_fragment(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    ashlari_inbox *inbox = decoder->inbox;
    ASHLARI_TRY(ashlari_inbox_add_fragment(inbox, in));
    if (inbox->received < inbox->transfer->size) return ASHLAR_OK;
    ASHLARI_TRY(apply_transfer(decoder, inbox->transfer));
    ashlari_inbox_drop_transfer(inbox);
    return ASHLAR_OK;
}

/* The sections that change the world. The others say how to read them, and are read first. */
static const struct step {
    const char *name;
    ashlar_status (*apply)(ashlari_delta_decoder *decoder, ashlari_reader *in);
} STEPS[ASHLARI_DELTA_SECTIONS] = {
    [ASHLARI_DELTA_SETTINGS] = {"settings", apply_settings},
    [ASHLARI_DELTA_MATERIALS] = {"materials", apply_materials},
    [ASHLARI_DELTA_BACKGROUNDS] = {"backgrounds", read_backgrounds},
    [ASHLARI_DELTA_CHUNKS] = {"chunks", ashlari_delta_apply_chunks},
    [ASHLARI_DELTA_OVERLAYS] = {"overlays", apply_overlays},
    [ASHLARI_DELTA_WITHDRAWALS] = {"withdrawals", ashlari_inbox_apply_withdrawals},
    [ASHLARI_DELTA_FRAGMENT] = {"fragments", apply_fragment},
    [ASHLARI_DELTA_LOADS] = {"chunks", ashlari_delta_apply_chunks},
    [ASHLARI_DELTA_SURFACE] = {"surface", apply_surface},
    [ASHLARI_DELTA_SKY] = {"sky", apply_sky},
    [ASHLARI_DELTA_VARIANTS] = {"variants", apply_variants}};

static ashlar_status apply_sections(ashlari_delta_decoder *decoder,
                                    const ashlari_section *sections) {
    ashlar_edit *edit = decoder->edit;
    ashlari_compressor compressor = ashlari_compressor_make(ashlari_edit_heap(edit), 0);
    ashlari_writer content = ashlari_writer_make(ashlari_edit_heap(edit));
    ashlar_status status = ASHLAR_OK;
    for (size_t kind = 0; kind < ASHLARI_DELTA_SECTIONS && status == ASHLAR_OK; kind++) {
        if (!sections[kind].bytes || !STEPS[kind].apply) continue;
        ashlari_reader in;
        status =
            ashlari_section_open(&sections[kind], &compressor, ASHLARI_MAX_SECTION, &content, &in);
        if (status == ASHLAR_OK) status = STEPS[kind].apply(decoder, &in);
        if (status == ASHLAR_ERROR_CORRUPT)
            ashlari_edit_fail(edit, status, "the delta has invalid %s", STEPS[kind].name);
    }
    ashlari_writer_clear(&content);
    ashlari_compressor_clear(&compressor);
    return ashlari_edit_fail_on(edit, status);
}

static ashlar_status read_omitted(ashlari_delta_decoder *decoder, const ashlari_section *section) {
    ashlari_reader in = ashlari_reader_make(section->bytes, section->size);
    decoder->omit = section->bytes ? (uint32_t)ashlari_take_varint(&in, ASHLARI_OMIT_ALL) : 0;
    if (!section->compressed && ashlari_reader_is_done(&in)) return ASHLAR_OK;
    return ashlari_edit_fail(decoder->edit, ASHLAR_ERROR_CORRUPT,
                             "the delta has an invalid list of omitted content");
}

static ashlar_status apply_sequence(ashlari_delta_decoder *decoder, const ashlari_section *sections,
                                    uint32_t checksum) {
    const ashlari_section *sequence = &sections[ASHLARI_DELTA_SEQUENCE];
    if (!sequence->bytes) {
        /* The sections after it, up to the loads, occur only in a series. */
        for (int kind = ASHLARI_DELTA_SEQUENCE; kind <= ASHLARI_DELTA_LOADS; kind++) {
            if (sections[kind].bytes) return ASHLAR_ERROR_CORRUPT;
        }
        return ASHLAR_OK;
    }
    if (sequence->compressed) return ASHLAR_ERROR_CORRUPT;
    if (decoder->partial) {
        return ashlari_edit_fail(decoder->edit, ASHLAR_ERROR_STATE,
                                 "a capped delta cannot be applied with ASHLAR_APPLY_PARTIAL");
    }
    ashlari_reader in = ashlari_reader_make(sequence->bytes, sequence->size);
    ASHLARI_TRY(ashlari_inbox_open(decoder, &in, checksum));
    decoder->edit->state->loads_piecemeal = true;
    if (!sections[ASHLARI_DELTA_FRAGMENT].bytes) ashlari_inbox_drop_transfer(decoder->inbox);
    return ASHLAR_OK;
}

/* Overlay ids are partitioned into ranges, so that a receiver's own overlays never collide with
 * replicated ones. This moves the world's range above the sender's, and so above all those
 * further upstream.
 *
 * Receivers take even ranges. A world that sent deltas before it received its first takes an odd
 * one, since its own receivers have already chosen theirs. */
static ashlar_status apply_id_range(ashlar_edit *edit, const ashlari_section *section) {
    ashlari_reader in = ashlari_reader_make(section->bytes, section->size);
    const uint64_t sender = section->bytes ? ashlari_take_varint(&in, MAX_ID_RANGE) : 0;
    if (section->compressed || !ashlari_reader_is_done(&in))
        return ashlari_edit_fail(edit, ASHLAR_ERROR_CORRUPT, "the delta has an invalid id range");
    ashlari_overlays *overlays = &edit->root->overlays;
    /* A sender that has risen above this world has found a server of its own, and now passes on ids
     * from the ranges below it. But two worlds that replicate to each other would raise their
     * ranges for ever, so an odd range is kept unless it collides. */
    const uint64_t own = overlays->own_range;
    const bool must_move =
        overlays->follows ? own == sender || (own < sender && own % 2 == 0) : own <= (sender | 1);
    overlays->follows = true;
    if (!must_move) return ASHLAR_OK;
    const uint64_t used = overlays->last_id >> ASHLARI_ID_RANGE_SHIFT;
    const uint64_t has_sent = (uint64_t)ashlari_atomic_load(&edit->root->ledger->has_sent_delta);
    overlays->own_range = ((sender > used ? sender : used) | 1) + 1 + has_sent;
    return ASHLAR_OK;
}

static ashlar_status apply(ashlari_delta_decoder *decoder, const void *bytes, size_t size) {
    ashlar_edit *edit = decoder->edit;
    const bool is_first_version = size > 1 && ((const uint8_t *)bytes)[1] == 1;
    const ashlari_format format = ashlari_delta_format(is_first_version ? 1 : 3);
    ashlari_section sections[ASHLARI_DELTA_SECTIONS] = {0};
    ASHLARI_TRY(ashlari_record_split(&format, bytes, size, sections, &edit->state->error));
    for (int kind = ASHLARI_DELTA_OMITTED; is_first_version && kind <= ASHLARI_DELTA_LOADS;
         kind++) {
        /* Version 1 does not know these kinds. */
        if (sections[kind].bytes && !sections[kind].is_optional) {
            return ashlari_edit_fail(
                edit, ASHLAR_ERROR_UNSUPPORTED,
                "the delta has a section of kind %d, which needs a newer Ashlar", kind);
        }
        sections[kind] = (ashlari_section){0};
    }
    const ashlar_status status =
        apply_sequence(decoder, sections, ashlari_record_checksum(bytes, size));
    if (status == ASHLAR_ERROR_CORRUPT)
        return ashlari_edit_fail(edit, status, "the delta has an invalid sequence");
    ASHLARI_TRY(ashlari_edit_fail_on(edit, status));
    ASHLARI_TRY(read_omitted(decoder, &sections[ASHLARI_DELTA_OMITTED]));
    ASHLARI_TRY(apply_id_range(edit, &sections[ASHLARI_DELTA_ID_RANGE]));
    ASHLARI_TRY(ashlar_edit_undo_predictions(edit));
    ASHLARI_TRY(apply_sections(decoder, sections));
    edit->root->source.backgrounds = decoder->backgrounds;
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_apply_delta(ashlar_edit *edit, const void *bytes, size_t size,
                                      const ashlar_apply_options *options,
                                      ashlar_apply_result *out_result) {
    const bool writable = ASHLARI_CAN_WRITE_SIZED(ashlar_apply_result, out_result);
    const ashlar_apply_result none = {.wrong_chunks = ashlari_box_cube(0, -1)};
    if (writable) ashlari_write_sized(out_result, &none, sizeof none);
    ASHLARI_TRY(ashlari_edit_check_unpredicted(edit, __func__));
    if (!bytes && size > 0) return ashlari_edit_reject(edit, __func__, "bytes is NULL");
    ashlar_apply_options chosen;
    if (!ASHLARI_READ_SIZED(ashlar_apply_options, &chosen, options) ||
        chosen.flags & ~(uint32_t)ASHLAR_APPLY_PARTIAL || (out_result && !writable))
        return ashlari_edit_reject(edit, __func__, "a struct_size is wrong, or a flag is unknown");

    ashlari_delta_decoder decoder = {.edit = edit,
                                     .partial = chosen.flags & ASHLAR_APPLY_PARTIAL,
                                     .backgrounds = edit->root->source.backgrounds,
                                     .visits_left = 4 * ASHLAR_MAX_EDIT_CHUNKS,
                                     .scratch = ashlari_writer_make(ashlari_edit_heap(edit)),
                                     .result = none};
    const ashlar_status status = apply(&decoder, bytes, size);
    ashlari_writer_clear(&decoder.scratch);
    if (status != ASHLAR_OK) decoder.result.changes_applied = decoder.result.changes_skipped = 0;
    ashlari_write_sized(out_result, &decoder.result, sizeof decoder.result);
    return status;
}
