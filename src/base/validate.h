/* Validators check all the invariants of a data structure, which costs too much for an assertion.
 *
 * A validator returns NULL, or the place and text of the first condition that is false. Validators
 * live in files named validate.c, which are linked into the tests and never into the library. */
#ifndef ASHLARI_BASE_VALIDATE_H
#define ASHLARI_BASE_VALIDATE_H

#include <stddef.h>

typedef const char *ashlari_fault;

#define ASHLARI_QUOTE(text) #text
#define ASHLARI_QUOTE_VALUE(macro) ASHLARI_QUOTE(macro)

/* Returns from the calling validator unless `condition` holds. */
#define ASHLARI_REQUIRE(condition)                                                                 \
    do {                                                                                           \
        if (!(condition)) return __FILE__ ":" ASHLARI_QUOTE_VALUE(__LINE__) ": " #condition;       \
    } while (0)

/* Returns from the calling validator if another has found a fault. */
#define ASHLARI_VALIDATE(call)                                                                     \
    do {                                                                                           \
        const ashlari_fault fault_ = (call);                                                       \
        if (fault_) return fault_;                                                                 \
    } while (0)

#endif
