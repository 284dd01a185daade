/* Applying a delta's changes to chunks. Bases are looked up in a copy of the grid as it was. */
#include "base/error.h"
#include "io/codec/hash.h"
#include "io/delta/delta.h"
#include "world/edit/draft.h"
#include "world/edit/load.h"
#include "world/edit/saved.h"
#include "world/state/world.h"

typedef struct change {
    uint32_t content;
    ashlar_box chunks;
    bool has_base;
    uint64_t base;
    ashlari_slot tile;
    ashlari_reader bytes; /* Of a record or a patch. */
} change;

typedef struct applier {
    ashlari_delta_taker *taker;
    ashlari_grid old;
    ashlar_codec *codec; /* Made when it is first needed. */
    int64_t visits_left; /* Boxes that overlap could make a few bytes cost any time. */
    change next;
    bool any_held;
} applier;

/* `next` holds the change before. */
static bool take_change(ashlari_reader *in, change *next) {
    const uint64_t tag = ashlari_take_varint(in, 2 * ASHLARI_CHANGE_IS_BOX - 1);
    next->content = tag & ASHLARI_CHANGE_CONTENT;
    next->has_base = tag & ASHLARI_CHANGE_HAS_BASE;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t min = ashlari_take_coordinate(in, next->chunks.min[axis], ASHLAR_CHUNK_LIMIT);
        const uint64_t room = (uint64_t)(ASHLAR_CHUNK_LIMIT - 1 - min);
        next->chunks.min[axis] = next->chunks.max[axis] = min;
        if (tag & ASHLARI_CHANGE_IS_BOX)
            next->chunks.max[axis] += (int32_t)ashlari_take_varint(in, room);
    }
    if (next->has_base) ashlari_take_bytes(in, &next->base, sizeof next->base);
    if (next->content < ASHLARI_CHANGE_RECORD) {
        next->tile = ashlari_tile(ashlari_take_varint(in, ASHLAR_UNKNOWN));
        return !in->failed;
    }
    const size_t size = (size_t)ashlari_take_varint(in, in->left);
    next->tile = ASHLARI_ABSENT;
    next->bytes = ashlari_reader_make(ashlari_take_span(in, size), size);
    return !in->failed && !(tag & ASHLARI_CHANGE_IS_BOX) &&
           (next->has_base || next->content != ASHLARI_CHANGE_PATCH);
}

static ashlar_status count_visit(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)chunks;
    (void)slot;
    return --((applier *)user)->visits_left < 0 ? ASHLAR_ERROR_LIMIT : ASHLAR_OK;
}

static ashlar_status fill(const applier *job, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_edit *edit = job->taker->edit;
    return ashlari_tree_fill(&edit->root->source.tree, ashlari_edit_heap(edit), chunks, slot);
}

static ashlar_status fill_unless_given(void *user, const ashlar_box *chunks,
                                       ashlari_slot background) {
    applier *job = user;
    ASHLARI_TRY(count_visit(job, chunks, background));
    return background == job->next.tile
               ? ashlari_edit_revert_to_background(job->taker->edit, chunks, background)
               : fill(job, chunks, job->next.tile);
}

static ashlar_status write_tile(applier *job, const ashlar_box *chunks) {
    ashlar_edit *edit = job->taker->edit;
    const ashlari_backgrounds *backgrounds = &job->taker->backgrounds;
    if (job->next.tile == ASHLARI_UNKNOWN_TILE) {
        edit->state->unloads |= job->next.has_base;
        return ashlari_edit_make_unknown(edit, backgrounds, chunks);
    }
    /* Streaming saves only content, and the store may have noted that these are unknown. */
    const bool needs_entry =
        job->next.content == ASHLARI_CHANGE_TILE ||
        (edit->world->stream && ashlari_backgrounds_equal(&job->old.backgrounds, backgrounds));
    if (needs_entry) return fill(job, chunks, job->next.tile);
    return ashlari_backgrounds_visit(backgrounds, chunks, fill_unless_given, job);
}

static ashlar_status write_record(applier *job) {
    ashlar_edit *edit = job->taker->edit;
    if (!job->codec) ASHLARI_TRY(ashlari_codec_create(ashlari_edit_heap(edit), NULL, &job->codec));
    ashlar_chunk *content;
    ashlar_error fault;
    const ashlar_status status = ashlar_codec_decode_chunk(job->codec, job->next.bytes.at,
                                                           job->next.bytes.left, &content, &fault);
    if (status == ASHLAR_OK) return ashlari_edit_install(edit, job->next.chunks.min, content);
    return ashlari_edit_fail(edit, status, "in the delta, %s", fault.message);
}

/* Writes the part of the change that lies in `chunks`. */
static ashlar_status write_change(applier *job, const ashlar_box *chunks) {
    if (job->next.content < ASHLARI_CHANGE_RECORD) return write_tile(job, chunks);
    ashlar_edit *edit = job->taker->edit;
    const bool written_before = ashlari_tree_get(&edit->root->source.tree, chunks->min) !=
                                ashlari_tree_get(&job->old.tree, chunks->min);
    if (written_before) return ASHLAR_ERROR_CORRUPT;
    if (job->next.content == ASHLARI_CHANGE_RECORD) return write_record(job);
    return ashlari_apply_patch(&job->next.bytes, edit, chunks->min,
                               ashlari_grid_view(&job->old, chunks->min));
}

static ashlar_status refuse_base(const applier *job, const ashlar_box *chunks, ashlari_view own) {
    job->taker->result.wrong_chunks = *chunks;
    const char *fault = own == ASHLARI_UNKNOWN_TILE ? "is not loaded, and the delta changes it"
                        : job->next.has_base        ? "is not what the delta starts from"
                                                    : "is known already, and the delta loads it";
    return ashlari_edit_fail(job->taker->edit, ASHLAR_ERROR_WRONG_BASE, "chunk (%ld, %ld, %ld) %s",
                             (long)chunks->min[0], (long)chunks->min[1], (long)chunks->min[2],
                             fault);
}

static ashlar_status check_base(void *user, const ashlar_box *chunks, ashlari_view own) {
    applier *job = user;
    ASHLARI_TRY(count_visit(job, chunks, own));
    const bool fits = own == ASHLARI_UNKNOWN_TILE
                          ? !job->next.has_base
                          : job->next.has_base && ashlari_view_hash(own) == job->next.base;
    return fits ? ASHLAR_OK : refuse_base(job, chunks, own);
}

/* What the sender has loaded anew replaces a copy that the receiver kept meanwhile. */
static ashlar_status write_if_held(void *user, const ashlar_box *chunks, ashlari_view own) {
    applier *job = user;
    ASHLARI_TRY(count_visit(job, chunks, own));
    if (own == ASHLARI_UNKNOWN_TILE ||
        (!job->next.has_base && job->next.tile == ASHLARI_UNKNOWN_TILE))
        return ASHLAR_OK;
    if (job->next.has_base && ashlari_view_hash(own) != job->next.base)
        return refuse_base(job, chunks, own);
    job->any_held = true;
    return write_change(job, chunks);
}

/* A fetch that has arrived is older than the delta, so it must not land after it, unchanged. */
static ashlar_status load_if_arrived(void *user, void *record) {
    applier *job = user;
    const ashlari_resident *resident = record;
    const int32_t *chunk = resident->entry.chunk;
    ashlar_edit *edit = job->taker->edit;
    ASHLARI_TRY(count_visit(job, NULL, ASHLARI_ABSENT));
    if (!resident->has_arrived || ashlari_grid_view(&job->old, chunk) != ASHLARI_UNKNOWN_TILE)
        return ASHLAR_OK;
    ASHLARI_TRY(ashlari_edit_load_arrival(edit, resident));
    return ashlari_tree_set(&job->old.tree, ashlari_edit_heap(edit), chunk,
                            ashlari_tree_get(&edit->root->source.tree, chunk));
}

static ashlar_status apply_change(applier *job) {
    const ashlar_box *chunks = &job->next.chunks;
    ashlari_delta_taker *taker = job->taker;
    ASHLARI_TRY(ashlari_tree_visit(&taker->edit->root->source.tree, chunks, count_visit, job));
    const ashlari_stream *stream = taker->edit->world->stream;
    if (taker->partial && stream && stream->arrivals.count > 0)
        ASHLARI_TRY(ashlari_table_visit(&stream->residents, chunks, load_if_arrived, job));
    job->any_held = !taker->partial;
    ASHLARI_TRY(
        ashlari_grid_visit(&job->old, chunks, taker->partial ? write_if_held : check_base, job));
    taker->result.changes_applied += job->any_held;
    taker->result.changes_skipped += !job->any_held;
    return taker->partial ? ASHLAR_OK : write_change(job, chunks);
}

ashlar_status ashlari_delta_apply_chunks(ashlari_delta_taker *taker, ashlari_reader *in) {
    ASHLARI_TRY(ashlari_drafts_encode(taker->edit));
    const ashlari_grid *source = &taker->edit->root->source;
    applier job = {.taker = taker,
                   .old = ashlari_grid_copy(source),
                   .visits_left = 3 * ASHLAR_MAX_EDIT_CHUNKS};
    ashlar_status status = ASHLAR_OK;
    while (in->left > 0 && status == ASHLAR_OK)
        status = take_change(in, &job.next) ? apply_change(&job) : ASHLAR_ERROR_CORRUPT;
    ashlari_grid_clear(&job.old);
    ashlar_codec_destroy(job.codec);
    return status;
}
