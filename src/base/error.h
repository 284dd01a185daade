/* Reporting failures: passing a status up, and giving the caller a message. */
#ifndef ASHLARI_BASE_ERROR_H
#define ASHLARI_BASE_ERROR_H

#include "base/platform/compiler.h"

#include <ashlar/base.h>

/* Returns the status from the calling function if `call` fails. Use it only where there is nothing
 * to clean up. */
#define ASHLARI_TRY(call)                                                                          \
    do {                                                                                           \
        const ashlar_status tried_ = (call);                                                       \
        if (tried_ != ASHLAR_OK) return tried_;                                                    \
    } while (0)

/* Fills `error`, which may be NULL, and returns `status`. */
ASHLARI_PRINTF(3, 4)
ashlar_status ashlari_fail(ashlar_error *error, ashlar_status status, const char *format, ...);

/* As ashlari_fail(), with the status's standard description. ASHLAR_OK clears the message. */
ashlar_status ashlari_report(ashlar_error *error, ashlar_status status);

/* Turns the result of checking an options struct into a status. `fault` says what is wrong, or is
 * NULL if nothing is. `kind` names the options in the message. */
ashlar_status ashlari_check_options(const char *kind, const char *fault, ashlar_error *error);

#endif
