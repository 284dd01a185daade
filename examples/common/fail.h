/* Failures in the examples: a function returns false, and an ashlar_error says why. */
#ifndef EXAMPLES_COMMON_FAIL_H
#define EXAMPLES_COMMON_FAIL_H

#include <ashlar/base.h>

#include <stdbool.h>

/* Has the compiler check a format. To MinGW, plain "printf" means a dialect without %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

PRINTF_LIKE(2, 3)
void set_message(ashlar_error *error, const char *format, ...);

/* Sets the message, and evaluates to false. It is a macro so that static analysers can see the
 * value. */
#define FAIL(error, ...) (set_message(error, __VA_ARGS__), false)

/* Whether `status` is ASHLAR_OK. If it is not, its description becomes the message. */
static inline bool succeeded(ashlar_status status, ashlar_error *error) {
    return status == ASHLAR_OK || FAIL(error, "%s", ashlar_status_describe(status));
}

#endif
