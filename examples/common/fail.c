#include "common/fail.h"

#include <stdarg.h>
#include <stdio.h>

void set_message(ashlar_error *error, const char *format, ...) {
    /* Format into a copy, so that an argument may be the old message. */
    ashlar_error next = {.status = ASHLAR_ERROR_ARGUMENT};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
}
