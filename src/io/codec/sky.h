/* The sky section of a delta: the covers (grid/sky/cover.h) with which a receiver finds the sun
 * where its sender does.
 *
 * What a receiver needs for a stack is a function of the sender's snapshot and the window: one
 * cover for all that is above the window, and the sender's own within it. An entry of the section
 * replaces all the covers of a box of stacks. So the sender remembers nothing, but compares that
 * function's results for two snapshots. docs/formats/deltas.md is the specification. */
#ifndef ASHLARI_IO_CODEC_SKY_H
#define ASHLARI_IO_CODEC_SKY_H

#include "grid/sky/cover.h"
#include "io/record/bytes.h"

typedef struct ashlari_sky_writer {
    ashlari_writer *out;
    /* Before the delta and after it. A new receiver has no first root, and an empty first window.
     */
    const ashlar_snapshot *roots[2];
    ashlar_box windows[2];
    bool is_capped;
    size_t max_covers; /* For one stack. */
    ashlari_array lists[2];
    double covers_left; /* Before the section is too large. */
    /* The last entry, which grows if the next one has the same covers and continues its row. */
    ashlar_box stacks;
    int32_t origin[3]; /* What its position is counted from. */
    size_t start;
    ashlari_array covers;
} ashlari_sky_writer;

/* `before` is NULL for a new receiver. */
void ashlari_sky_writer_init(ashlari_sky_writer *writer, ashlari_writer *out,
                             const ashlar_snapshot *before, const ashlar_snapshot *after,
                             const ashlar_box windows[2]);
void ashlari_sky_writer_clear(ashlari_sky_writer *writer);

/* For a series, in which no entry may take more than `bytes`. Its receiver also gets a cover for
 * the open air within its window, so that it can light the ground before those chunks have come. */
void ashlari_sky_writer_cap(ashlari_sky_writer *writer, size_t bytes);

/* Is given stacks, and the covers that the receiver needs for each of them after the delta. */
typedef ashlar_status ashlari_covers_visitor(void *user, const ashlar_box *stacks,
                                             ashlari_covers covers);

/* Visits those of `stacks`, in the new window, for which the receiver needs any. */
ashlar_status ashlari_sky_visit_needed(ashlari_sky_writer *writer, const ashlar_box *stacks,
                                       ashlari_covers_visitor *visitor, void *user);

/* Visits the stacks of both windows for which it needs others than before. */
ashlar_status ashlari_sky_visit_changed(ashlari_sky_writer *writer, ashlari_covers_visitor *visitor,
                                        void *user);

/* The stacks that are in the window of `side` alone, in up to four boxes. Returns their number. */
uint32_t ashlari_sky_window_difference(const ashlari_sky_writer *writer, int side,
                                       ashlar_box out_stacks[6]);

/* Begins the section, unless it has begun. The first entry does so too. */
void ashlari_sky_put_height(const ashlari_sky_writer *writer);

/* Appends an entry. Its `user` is the writer. */
ashlari_covers_visitor ashlari_sky_put;

/* Appends entries that remove the covers of the stacks that have left the window. */
ashlar_status ashlari_sky_put_leaving(ashlari_sky_writer *writer);

/* An upper bound on the bytes that an entry adds to the section. */
size_t ashlari_sky_entry_size(ashlari_covers covers);

/* Applies a section to the root of an edit. Returns ASHLAR_ERROR_WRONG_BASE if the sender's sky
 * height is another. */
ashlar_status ashlari_take_sky(ashlari_reader *in, ashlar_snapshot *root, int32_t *out_height);

#endif
