/* Filling one message of a series up to a limit: chunks with their overlays, and fragments. */
#ifndef ASHLARI_IO_DELTA_MESSAGE_H
#define ASHLARI_IO_DELTA_MESSAGE_H

#include "io/codec/sky.h"
#include "io/delta/encode_chunks.h"
#include "io/delta/nearest.h"
#include "io/delta/series.h"

typedef struct ashlari_message {
    ashlari_delta_encoder encoder;
    const ashlari_series *previous; /* All zeros before the first message. */
    ashlari_series *series;         /* The state as it will be after this message. */
    ashlari_nearest_walk walk;
    size_t cap;
    size_t limit;         /* The size that what is being sent now must keep within. */
    size_t overlay_bytes; /* At least those of the overlays section, which is written last. */
    size_t fragment_bytes;
    size_t refused_size; /* Of the change that last did not fit. 0 if that was an overlay's. */
    /* The chunks that the receiver holds and that have changed, with the content that it holds. */
    ashlari_tree changed;
    size_t changed_count; /* At least as many as its entries. */
    ashlari_sky_writer sky;
} ashlari_message;

/* The most bytes that the tag and size of a section take. */
enum { ASHLARI_SECTION_HEADER = 6 };

/* An upper bound on the size of the message, if it ended now. */
size_t ashlari_message_size(const ashlari_message *message);
/* The part of that which its materials and their variants take. */
size_t ashlari_message_materials_size(const ashlari_message *message);

/* These return ASHLARI_STOP at the first thing that does not fit. */

/* Brings up to date the overlays that reach into `chunks`, on either side. Those that fit stay in
 * the message even if others do not. */
ashlar_status ashlari_message_put_overlays(ashlari_message *message, const ashlar_box *chunks);

/* Appends the change from `base` to `view`. */
ashlar_status ashlari_message_put_change(ashlari_message *message, ashlari_change_list *list,
                                         const ashlar_box *chunks, ashlari_view base,
                                         ashlari_view view);

/* The sky, in a world with light. The first sends or withdraws what has changed, and takes
 * ASHLARI_SKY_RESERVE bytes at most beyond the limit. The second sends what is missing, nearest
 * first, and gives the square of the distance to the nearest stack that is left. */
enum { ASHLARI_SKY_RESERVE = 128 };
ashlar_status ashlari_message_put_sky_changes(ashlari_message *message);
ashlar_status ashlari_message_put_missing_sky(ashlari_message *message, uint64_t *out_nearest);

/* These start a transfer, in place of any other. The first moves the materials section there. */
ashlar_status ashlari_transfer_materials(ashlari_message *message);
ashlar_status ashlari_transfer_chunk(ashlari_message *message, const int32_t chunk[3],
                                     ashlari_view base, ashlari_view view);

/* Appends as much of the transfer as the cap allows, and ends it if that is all. */
ashlar_status ashlari_message_put_fragment(ashlari_message *message);

void ashlari_transfer_retain(const ashlari_transfer *transfer);
void ashlari_transfer_clear(ashlari_transfer *transfer);

#endif
