/* The descriptions of statuses, and filling in a caller's error record. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *ashlar_status_describe(ashlar_status status) {
    switch (status) {
    case ASHLAR_OK:
        return "success";
    case ASHLAR_ERROR_ARGUMENT:
        return "invalid argument";
    case ASHLAR_ERROR_MEMORY:
        return "out of memory, or over the byte budget";
    case ASHLAR_ERROR_LIMIT:
        return "over a limit";
    case ASHLAR_ERROR_STATE:
        return "not allowed in this state";
    case ASHLAR_ERROR_UNKNOWN_SPACE:
        return "the cells are not loaded";
    case ASHLAR_ERROR_CORRUPT:
        return "corrupt data";
    case ASHLAR_ERROR_UNSUPPORTED:
        return "not supported";
    case ASHLAR_ERROR_IO:
        return "a file operation failed";
    case ASHLAR_ERROR_NOT_FOUND:
        return "not found";
    case ASHLAR_ERROR_DISK_FULL:
        return "the disk is full";
    case ASHLAR_ERROR_BUSY:
        return "in use by another writer";
    case ASHLAR_ERROR_WRONG_BASE:
        return "the world is not what the delta starts from";
    default:
        return "unknown status";
    }
}

ashlar_status ashlari_fail(ashlar_error *error, ashlar_status status, const char *format, ...) {
    if (!error) return status;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

ashlar_status ashlari_report(ashlar_error *error, ashlar_status status) {
    return ashlari_fail(error, status, "%s",
                        status == ASHLAR_OK ? "" : ashlar_status_describe(status));
}

ashlar_status ashlari_check_options(const char *kind, const char *fault, ashlar_error *error) {
    if (!fault) return ASHLAR_OK;
    return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid %s options: %s", kind, fault);
}
