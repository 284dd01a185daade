/* Keeping track of what a series has yet to send: the chunks that enter its window, those that
 * change, and those that it withdraws. */
#ifndef ASHLARI_IO_DELTA_BACKLOG_H
#define ASHLARI_IO_DELTA_BACKLOG_H

#include "io/delta/message.h"

/* The most bytes in the withdrawal of a block, and in any withdrawal. */
enum { ASHLARI_MAX_BLOCK_WITHDRAWAL = 24, ASHLARI_MAX_WITHDRAWAL = 64 };

/* Has the receiver discard the chunks that have left the window, and marks those that have entered
 * it as missing. Then fills the message's `changed`. */
ashlar_status ashlari_backlog_update(ashlari_message *message);

/* Withdraws what is left in `changed`. If their list would pass the message's limit, it withdraws
 * a box around them instead, for which there must be room. */
ashlar_status ashlari_withdraw_changed(ashlari_message *message);

/* Withdraws every chunk of the window. */
ashlar_status ashlari_withdraw_all(ashlari_message *message);

#endif
