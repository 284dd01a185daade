/* Applying a delta's changes to chunks. Bases are looked up in a copy of the grid as it was. */
#include "io/delta/apply_chunks.h"

#include "base/error.h"
#include "grid/sky/cover.h"
#include "io/delta/patch.h"
#include "world/edit/draft.h"
#include "world/history/load.h"
#include "world/history/saved.h"
#include "world/state/world.h"

typedef struct change {
    uint32_t content;
    ashlar_box chunks;
    bool has_base;
    uint64_t base;
    ashlari_slot tile;
    ashlari_reader bytes; /* The encoded record or patch. */
} change;

typedef struct chunk_decoder {
    ashlari_delta_decoder *decoder;
    ashlari_grid old;
    ashlari_tree withdrawn; /* A copy of the inbox's. */
    ashlar_codec *codec;    /* Created on first use. */
    change next;
    bool any_held; /* The receiver has some of the chunks that `next` changes. */
} chunk_decoder;

/* On entry `next` holds the previous change, from which positions are delta-coded. */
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

static ashlar_status count_visit(const chunk_decoder *job) {
    return ashlari_delta_count_visit(job->decoder, NULL, ASHLARI_ABSENT);
}

static ashlar_status fill(const chunk_decoder *job, const ashlar_box *chunks, ashlari_slot slot) {
    ashlar_edit *edit = job->decoder->edit;
    return ashlari_tree_fill(&edit->root->source.tree, ashlari_edit_heap(edit), chunks, slot);
}

static ashlar_status fill_unless_background(void *user, const ashlar_box *chunks,
                                            ashlari_slot background) {
    chunk_decoder *job = user;
    ASHLARI_TRY(count_visit(job));
    return background == job->next.tile
               ? ashlari_edit_revert_to_background(job->decoder->edit, chunks, background)
               : fill(job, chunks, job->next.tile);
}

/* Stores `content` with what the delta omits of the receiver's `own`, and takes over its
 * reference. */
static ashlar_status install(const chunk_decoder *job, const int32_t chunk[3],
                             ashlar_chunk *content, ashlari_view own) {
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (!(job->decoder->omit >> i & 1)) continue;
        if (content->extras[i]) {
            ashlari_release(content);
            return ASHLAR_ERROR_CORRUPT;
        }
        content->extras[i] = ashlari_view_extra(own, i);
        ashlari_retain(content->extras[i]);
    }
    return ashlari_edit_install(job->decoder->edit, chunk, content);
}

/* A tile has no extras, so a chunk that had some of its own gets a leaf again. */
static ashlar_status keep_omitted(void *user, const ashlar_box *chunk, ashlari_slot own) {
    const chunk_decoder *job = user;
    bool has_any = false;
    for (uint32_t i = 0; ashlari_is_branch(own) && i < ASHLARI_EXTRA_COUNT; i++)
        has_any |= ashlari_kept_extra(own, i, ~job->decoder->omit) != NULL;
    if (!has_any) return ASHLAR_OK;
    ashlar_chunk *content =
        ashlari_chunk_uniform(ashlari_edit_heap(job->decoder->edit),
                              (ashlar_material_id)ashlari_tile_value(job->next.tile));
    return content ? install(job, chunk->min, content, own) : ASHLAR_ERROR_MEMORY;
}

static ashlar_status write_tile(chunk_decoder *job, const ashlar_box *chunks) {
    ASHLARI_ASSERT(ashlari_is_tile(job->next.tile));
    ashlar_edit *edit = job->decoder->edit;
    const ashlari_backgrounds *backgrounds = &job->decoder->backgrounds;
    if (job->next.tile == ASHLARI_UNKNOWN_TILE) {
        edit->state->unloads |= job->next.has_base;
        return ashlari_edit_make_unknown(edit, backgrounds, chunks);
    }
    /* A streaming world needs a real entry even where a background matches: it saves only
     * entries, and its store may have recorded these chunks as unknown. */
    const bool needs_entry =
        job->next.content == ASHLARI_CHANGE_TILE ||
        (edit->world->stream && ashlari_backgrounds_equal(&job->old.backgrounds, backgrounds));
    ASHLARI_TRY(needs_entry
                    ? fill(job, chunks, job->next.tile)
                    : ashlari_backgrounds_visit(backgrounds, chunks, fill_unless_background, job));
    return job->decoder->omit ? ashlari_tree_visit(&job->old.tree, chunks, keep_omitted, job)
                              : ASHLAR_OK;
}

static ashlar_status write_record(chunk_decoder *job, ashlari_view own) {
    ASHLARI_ASSERT(job->next.content == ASHLARI_CHANGE_RECORD &&
                   ashlari_box_is_single(&job->next.chunks));
    ashlar_edit *edit = job->decoder->edit;
    if (!job->codec) ASHLARI_TRY(ashlari_codec_create(ashlari_edit_heap(edit), NULL, &job->codec));
    ashlar_chunk *content;
    ashlar_error fault;
    const ashlar_status status = ashlar_codec_decode_chunk(job->codec, job->next.bytes.at,
                                                           job->next.bytes.left, &content, &fault);
    if (status == ASHLAR_OK) return install(job, job->next.chunks.min, content, own);
    return ashlari_edit_fail(edit, status, "in the delta, %s", fault.message);
}

/* Writes the part of the change that lies in `chunks`. */
static ashlar_status write_change(chunk_decoder *job, const ashlar_box *chunks) {
    ASHLARI_ASSERT(ashlari_box_covers(&job->next.chunks, chunks));
    if (job->next.content < ASHLARI_CHANGE_RECORD) return write_tile(job, chunks);
    ashlar_edit *edit = job->decoder->edit;
    const bool written_before = ashlari_tree_get(&edit->root->source.tree, chunks->min) !=
                                ashlari_tree_get(&job->old.tree, chunks->min);
    if (written_before) return ASHLAR_ERROR_CORRUPT;
    const ashlari_view own = ashlari_grid_view(&job->old, chunks->min);
    if (job->next.content == ASHLARI_CHANGE_RECORD) return write_record(job, own);
    return ashlari_apply_patch(&job->next.bytes, edit, chunks->min, own, job->decoder->omit);
}

static ashlar_status refuse_base(const chunk_decoder *job, const ashlar_box *chunks,
                                 ashlari_view own) {
    job->decoder->result.wrong_chunks = *chunks;
    const char *fault = own == ASHLARI_UNKNOWN_TILE ? "is not loaded, and the delta changes it"
                        : job->next.has_base        ? "is not what the delta starts from"
                                                    : "is known already, and the delta loads it";
    return ashlari_edit_fail(job->decoder->edit, ASHLAR_ERROR_WRONG_BASE,
                             "chunk (%ld, %ld, %ld) %s", (long)chunks->min[0], (long)chunks->min[1],
                             (long)chunks->min[2], fault);
}

static ashlar_status check_base(void *user, const ashlar_box *chunks, ashlari_view own) {
    chunk_decoder *job = user;
    ASHLARI_TRY(count_visit(job));
    const bool fits =
        own == ASHLARI_UNKNOWN_TILE
            ? !job->next.has_base
            : job->next.has_base && ashlari_view_hash(own, job->decoder->omit) == job->next.base;
    return fits ? ASHLAR_OK : refuse_base(job, chunks, own);
}

/* For a partial receiver: applies the change only to chunks that it holds. A chunk that the
 * sender has loaded again, which has no base, replaces the receiver's copy. */
static ashlar_status write_if_held(void *user, const ashlar_box *chunks, ashlari_view own) {
    chunk_decoder *job = user;
    ASHLARI_TRY(count_visit(job));
    if (own == ASHLARI_UNKNOWN_TILE ||
        (!job->next.has_base && job->next.tile == ASHLARI_UNKNOWN_TILE))
        return ASHLAR_OK;
    if (job->next.has_base && ashlari_view_hash(own, job->decoder->omit) != job->next.base)
        return refuse_base(job, chunks, own);
    job->any_held = true;
    return write_change(job, chunks);
}

/* A load that has completed but is not yet in the world is older than the delta. Install it now
 * so that the delta applies to it, or it would appear later without the change. */
static ashlar_status load_arrivals(void *user, void *record) {
    chunk_decoder *job = user;
    const ashlari_resident_block *block = record;
    ashlar_edit *edit = job->decoder->edit;
    ASHLARI_TRY(count_visit(job));
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk,
                          block->arrived &
                              ashlari_block_mask(block->entry.chunk, &job->next.chunks)) {
        if (ashlari_grid_view(&job->old, chunk) != ASHLARI_UNKNOWN_TILE) continue;
        ASHLARI_TRY(ashlari_edit_load_arrivals(edit, block, ashlari_block_bit(chunk)));
        ASHLARI_TRY(ashlari_tree_set(&job->old.tree, ashlari_edit_heap(edit), chunk,
                                     ashlari_tree_get(&edit->root->source.tree, chunk)));
    }
    return ASHLAR_OK;
}

/* A change to a withdrawn chunk brings it back first, as its base. */
static ashlar_status bring_back(void *user, const ashlar_box *chunks, ashlari_slot content) {
    chunk_decoder *job = user;
    ashlar_edit *edit = job->decoder->edit;
    ashlari_heap *heap = ashlari_edit_heap(edit);
    ASHLARI_TRY(count_visit(job));
    if (content == ASHLARI_ABSENT) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_tree_fill(&job->decoder->inbox->withdrawn, heap, chunks, ASHLARI_ABSENT));
    ASHLARI_TRY(ashlari_edit_put(edit, chunks, content));
    return ashlari_tree_fill(&job->old.tree, heap, chunks,
                             ashlari_tree_get(&edit->root->source.tree, chunks->min));
}

static ashlar_status apply_change(chunk_decoder *job) {
    const ashlar_box *chunks = &job->next.chunks;
    ashlari_delta_decoder *decoder = job->decoder;
    if (job->withdrawn.top)
        ASHLARI_TRY(ashlari_tree_visit(&job->withdrawn, chunks, bring_back, job));
    ASHLARI_TRY(ashlari_tree_visit(&decoder->edit->root->source.tree, chunks,
                                   ashlari_delta_count_visit, decoder));
    const ashlari_stream *stream = decoder->edit->world->stream;
    if (decoder->partial && stream && stream->arrivals.count > 0) {
        const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
        ASHLARI_TRY(ashlari_table_visit(&stream->blocks, &blocks, load_arrivals, job));
    }
    job->any_held = !decoder->partial;
    ASHLARI_TRY(
        ashlari_grid_visit(&job->old, chunks, decoder->partial ? write_if_held : check_base, job));
    decoder->result.changes_applied += job->any_held;
    decoder->result.changes_skipped += !job->any_held;
    /* What a partial receiver remembers of a chunk that it has evicted is now out of date. */
    ASHLARI_TRY(decoder->partial ? ashlari_covers_remove(decoder->edit->root, chunks)
                                 : write_change(job, chunks));
    return decoder->is_transfer ? ashlari_inbox_withdraw(decoder, chunks) : ASHLAR_OK;
}

ashlar_status ashlari_delta_apply_chunks(ashlari_delta_decoder *decoder, ashlari_reader *in) {
    ASHLARI_TRY(ashlari_drafts_compact(decoder->edit));
    const ashlari_grid *source = &decoder->edit->root->source;
    chunk_decoder job = {.decoder = decoder, .old = ashlari_grid_copy(source)};
    if (decoder->inbox) job.withdrawn = ashlari_tree_copy(&decoder->inbox->withdrawn);
    ashlar_status status = ASHLAR_OK;
    while (in->left > 0 && status == ASHLAR_OK)
        status = take_change(in, &job.next) ? apply_change(&job) : ASHLAR_ERROR_CORRUPT;
    ashlari_grid_clear(&job.old);
    ashlari_tree_clear(&job.withdrawn);
    ashlar_codec_destroy(job.codec);
    return status;
}
