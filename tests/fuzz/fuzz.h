/* What a fuzz target defines, and what all of them share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Aborts on any fault. Returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef void seed_sink(const void *data, size_t size);

/* Makes inputs that reach far into the reader. */
void fuzz_make_seeds(seed_sink *sink);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

static inline _Noreturn void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
}

/* An aligned copy with no byte to spare, for the caller to free. */
static inline uint8_t *fuzz_copy(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    REQUIRE(copy != NULL);
    if (size) memcpy(copy, data, size);
    return copy;
}

/* A failure of a reader blames the bytes or a limit, and says why. */
static inline void fuzz_check_status(ashlar_status status, const ashlar_error *error) {
    REQUIRE(error->status == status && status != ASHLAR_ERROR_ARGUMENT);
    REQUIRE(status == ASHLAR_OK || strlen(error->message) > 0);
}

#endif
