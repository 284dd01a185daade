#include "io/delta/message.h"

#include "base/error.h"
#include "io/delta/encode_overlays.h"

/* The envelope (6 bytes), the headers of six sections of any size (36), the settings (11), the id
 * range (5), the surface (3), the omitted content (3), the sequence (16) and a fragment's two
 * numbers (8). */
enum { OVERHEAD = 88 };

size_t ashlari_message_materials_size(const ashlari_message *message) {
    const ashlari_writer *sections = message->encoder.sections;
    const size_t variants = sections[ASHLARI_DELTA_VARIANTS].bytes.count;
    return sections[ASHLARI_DELTA_MATERIALS].bytes.count +
           (variants > 0 ? ASHLARI_SECTION_HEADER + variants : 0);
}

size_t ashlari_message_size(const ashlari_message *message) {
    const ashlari_writer *sections = message->encoder.sections;
    const size_t sky = sections[ASHLARI_DELTA_SKY].bytes.count;
    return OVERHEAD + (sky > 0 ? ASHLARI_SECTION_HEADER + sky : 0) + message->overlay_bytes +
           message->fragment_bytes + ashlari_message_materials_size(message) +
           sections[ASHLARI_DELTA_CHUNKS].bytes.count +
           sections[ASHLARI_DELTA_WITHDRAWALS].bytes.count +
           sections[ASHLARI_DELTA_LOADS].bytes.count;
}

static ashlar_status put_overlay(ashlari_message *message, ashlar_overlay_id id) {
    ashlari_series *series = message->series;
    const ashlari_overlay *held = ashlari_overlays_find(&series->overlays, id);
    const ashlari_overlay *current =
        ashlari_find_in_window(&series->snapshot->overlays, id, &series->window);
    if (held == current) return ASHLAR_OK;
    /* The section is sorted by id, so this only measures the change, with the longest step. */
    ashlari_writer *trial = &message->encoder.sections[ASHLARI_DELTA_OVERLAYS];
    ashlari_put_overlay_change(trial, &message->encoder.scratch, id, held ? &held->given : NULL,
                               current ? &current->given : NULL);
    ASHLARI_TRY(trial->status);
    const size_t size = trial->bytes.count;
    trial->bytes.count = 0;
    message->refused_size = 0;
    if (ashlari_message_size(message) + size > message->limit) return ASHLARI_STOP;
    message->overlay_bytes += size;
    return ashlari_overlays_put(&series->overlays, message->encoder.heap, id, current, 0);
}

static ashlar_status put_listed(void *message, const ashlar_box *chunk, ashlari_slot slot) {
    (void)chunk;
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ALL_OVERLAYS, NULL)
        ASHLARI_TRY(put_overlay(message, overlay->id));
    return ASHLAR_OK;
}

ashlar_status ashlari_message_put_overlays(ashlari_message *message, const ashlar_box *chunks) {
    /* What this message has already given the receiver is current, so the earlier lists do. */
    const ashlari_tree *held = &message->previous->overlays.by_chunk;
    const ashlari_tree *current = &message->series->snapshot->overlays.by_chunk;
    if (held->top) ASHLARI_TRY(ashlari_tree_visit(held, chunks, put_listed, message));
    if (!current->top || !ashlari_boxes_overlap(chunks, &message->series->window)) return ASHLAR_OK;
    return ashlari_tree_visit(current, chunks, put_listed, message);
}

ashlar_status ashlari_message_put_change(ashlari_message *message, ashlari_change_list *list,
                                         const ashlar_box *chunks, ashlari_view base,
                                         ashlari_view view) {
    const ashlari_change_list before = *list;
    const size_t start = list->out->bytes.count;
    ASHLARI_TRY(ashlari_put_change(list, chunks, base, view, view != ASHLARI_UNKNOWN_TILE));
    if (ashlari_message_size(message) <= message->limit) return ASHLAR_OK;
    message->refused_size = list->out->bytes.count - start;
    list->out->bytes.count = start;
    *list = before;
    return ASHLARI_STOP;
}

void ashlari_transfer_retain(const ashlari_transfer *transfer) {
    ashlari_retain(transfer->record);
    ashlari_retain(transfer->materials);
    ashlari_slot_retain(transfer->content);
}

void ashlari_transfer_clear(ashlari_transfer *transfer) {
    ashlari_release(transfer->record);
    ashlari_release(transfer->materials);
    ashlari_slot_release(transfer->content);
    *transfer = (ashlari_transfer){0};
}

/* Starts `transfer` with a nested delta, which has `content` and any `variants`. It empties both.
 */
static ashlar_status begin_transfer(ashlari_message *message, ashlari_transfer transfer,
                                    uint32_t kind, ashlari_writer *content,
                                    ashlari_writer *variants) {
    ashlari_heap *heap = message->encoder.heap;
    const ashlari_format format = ashlari_delta_format(1);
    ashlari_writer record = ashlari_writer_make(heap);
    ashlari_record_begin(&record, &format);
    ashlari_put_written_section(&record, &message->encoder.compressor, kind, content);
    if (variants && variants->bytes.count > 0)
        ashlari_put_written_section(&record, &message->encoder.compressor,
                                    ASHLARI_DELTA_VARIANTS | ASHLARI_OPTIONAL, variants);
    if (ashlari_record_end(&record) == ASHLAR_OK)
        transfer.record = ashlari_blob_create(heap, record.bytes.items, record.bytes.count);
    ashlari_writer_clear(&record);
    if (!transfer.record) return ASHLAR_ERROR_MEMORY;
    ASHLARI_ASSERT(transfer.record->size <= ASHLARI_MAX_TRANSFER);
    ashlari_transfer_retain(&transfer);
    ashlari_release(transfer.record);
    ashlari_transfer_clear(&message->series->transfer);
    message->series->transfer = transfer;
    return ASHLAR_OK;
}

ashlar_status ashlari_transfer_materials(ashlari_message *message) {
    const ashlari_transfer transfer = {.materials = message->series->snapshot->materials};
    ashlari_writer *sections = message->encoder.sections;
    return begin_transfer(message, transfer, ASHLARI_DELTA_MATERIALS,
                          &sections[ASHLARI_DELTA_MATERIALS], &sections[ASHLARI_DELTA_VARIANTS]);
}

ashlar_status ashlari_transfer_chunk(ashlari_message *message, const int32_t chunk[3],
                                     ashlari_view base, ashlari_view view) {
    const ashlari_transfer transfer = {.content = view, .chunk = {chunk[0], chunk[1], chunk[2]}};
    const ashlar_box single = ashlari_box_at(chunk);
    ashlari_writer content = ashlari_writer_make(message->encoder.heap);
    ashlari_change_list list = {.encoder = &message->encoder, .out = &content};
    ashlar_status status = ashlari_put_change(&list, &single, base, view, true);
    if (status == ASHLAR_OK)
        status = begin_transfer(message, transfer, ASHLARI_DELTA_CHUNKS, &content, NULL);
    ashlari_writer_clear(&content);
    return status;
}

/* A chunk may have changed while it was on its way. So it arrives withdrawn, and is then sent like
 * any other, as a patch that is most often empty. */
static ashlar_status end_transfer(ashlari_message *message) {
    ashlari_series *series = message->series;
    ashlari_transfer *transfer = &series->transfer;
    if (transfer->materials) {
        ashlari_retain(transfer->materials);
        ashlari_release(series->materials);
        series->materials = transfer->materials;
    } else {
        ASHLARI_ASSERT(ashlari_tree_get(&series->missing, transfer->chunk) != ASHLARI_ABSENT);
        ASHLARI_TRY(ashlari_tree_set(&series->missing, message->encoder.heap, transfer->chunk,
                                     transfer->content));
    }
    ashlari_transfer_clear(transfer);
    return ASHLAR_OK;
}

ashlar_status ashlari_message_put_fragment(ashlari_message *message) {
    ashlari_transfer *transfer = &message->series->transfer;
    ashlari_writer *out = &message->encoder.sections[ASHLARI_DELTA_FRAGMENT];
    ASHLARI_ASSERT(out->bytes.count == 0 && ashlari_message_size(message) <= message->cap);
    const size_t room = message->cap - ashlari_message_size(message);
    const size_t left = (size_t)transfer->record->size - transfer->sent;
    message->fragment_bytes = left < room ? left : room;
    ashlari_put_varint(out, transfer->record->size);
    ashlari_put_varint(out, transfer->sent);
    ashlari_put_bytes(out, transfer->record->bytes + transfer->sent, message->fragment_bytes);
    transfer->sent += message->fragment_bytes;
    return left <= room ? end_transfer(message) : ASHLAR_OK;
}
