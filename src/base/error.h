/* Reporting failures. */
#ifndef ASHLARI_BASE_ERROR_H
#define ASHLARI_BASE_ERROR_H

#include "base/platform/compiler.h"

#include <ashlar/base.h>

/* Returns from the calling function if `call` fails. Only for callers with nothing to undo. */
#define ASHLARI_TRY(call)                                                                          \
    do {                                                                                           \
        const ashlar_status tried_ = (call);                                                       \
        if (tried_ != ASHLAR_OK) return tried_;                                                    \
    } while (0)

/* Fills `error`, which may be NULL, and returns `status`. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_fail(ashlar_error *error, ashlar_status status, const char *format, ...);

/* The same with the status's own description; ASHLAR_OK clears `error`. */
ashlar_status ashlari_report(ashlar_error *error, ashlar_status status);

/* ASHLAR_OK if `fault` is NULL. Else refuses the options of that `kind`, with `fault` as the cause.
 */
ashlar_status ashlari_check_options(const char *kind, const char *fault, ashlar_error *error);

#endif
