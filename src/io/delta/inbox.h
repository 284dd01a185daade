/* The receiver's side of a series of capped deltas (series.h): its place in the sequence, the
 * chunks that the sender has withdrawn, and the fragments of a transfer.
 *
 * A root holds its inbox, and each delta makes a new one. So a failed edit leaves it as it was. */
#ifndef ASHLARI_IO_DELTA_INBOX_H
#define ASHLARI_IO_DELTA_INBOX_H

#include "io/delta/delta.h"

typedef struct ashlari_inbox {
    ashlari_object object;
    uint64_t count;    /* The deltas that have been applied. */
    uint32_t checksum; /* Of the last of them. */
    ashlari_tree withdrawn;
    /* Room for the whole of a transfer, or NULL. Older inboxes share it, but each reads only its
     * own first `received` bytes, and only the writer touches it. */
    ashlari_blob *transfer;
    size_t received;
} ashlari_inbox;

/* The state of applying one delta. */
typedef struct ashlari_delta_decoder {
    ashlar_edit *edit;
    bool partial;
    ashlar_omit_flags omit;
    ashlari_inbox *inbox;            /* The edit's own, or NULL if the delta has no cap. */
    bool is_transfer;                /* The chunks at hand stay withdrawn. */
    ashlari_backgrounds backgrounds; /* The backgrounds after the delta. */
    int64_t visits_left; /* A work limit: overlapping boxes could make a tiny delta very slow. */
    ashlari_writer scratch;
    ashlar_apply_result result;
} ashlari_delta_decoder;

/* Counts one region against the decoder's work limit. It is an ashlari_visitor. */
ashlar_status ashlari_delta_count_visit(void *decoder, const ashlar_box *chunks, ashlari_slot slot);

/* Checks that the delta with this sequence section and `checksum` is the next one, and gives the
 * edit a new inbox. */
ashlar_status ashlari_inbox_open(ashlari_delta_decoder *decoder, ashlari_reader *sequence,
                                 uint32_t checksum);

/* Makes `chunks` unknown, and keeps their content in the inbox. */
ashlar_status ashlari_inbox_withdraw(ashlari_delta_decoder *decoder, const ashlar_box *chunks);

ashlar_status ashlari_inbox_apply_withdrawals(ashlari_delta_decoder *decoder, ashlari_reader *in);

/* Adds the fragment that fills `in` to the transfer. */
ashlar_status ashlari_inbox_add_fragment(ashlari_inbox *inbox, ashlari_reader *in);

void ashlari_inbox_drop_transfer(ashlari_inbox *inbox);

#endif
