/* Saving a snapshot to an open store. */
#ifndef ASHLARI_IO_STORE_SAVE_H
#define ASHLARI_IO_STORE_SAVE_H

#include "io/store/pack_writer.h"

/* Fails if `snapshot` has saved chunks that are not loaded, since a new store would lack them. */
ashlar_status ashlari_check_all_loaded(const ashlar_snapshot *snapshot, ashlar_error *error);

ashlar_status ashlari_store_read_save_options(const ashlar_save_options *given,
                                              ashlar_save_options *out_options,
                                              ashlar_error *error);

/* Saves `snapshot`. If `edited` is not NULL, only those chunks are saved. */
ashlar_status ashlari_store_save(ashlar_store *store, const ashlar_snapshot *snapshot,
                                 const ashlari_edited *edited, const ashlar_save_options *options,
                                 ashlar_error *error);

#endif
