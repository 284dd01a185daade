/* Puts one public call through all that can go wrong with it.
 *
 * The call is written once, with good arguments, each wrapped in a function of arguments.h that
 * offers the faults of its kind. It is then made as it stands, with each fault in turn, and with
 * each of its allocations refused in turn. */
#ifndef TESTS_API_TRIAL_H
#define TESTS_API_TRIAL_H

#include "support/support.h"

/* The arguments are evaluated twice: first with no fault, so that the rig makes what they name. */
#define TRY(function, ...)                                                                         \
    for (trial_begin(#function); trial_next(); trial_judge(function(__VA_ARGS__)))                 \
    trial_arm(0, __VA_ARGS__)

#define TRY_NULL(function) (trial_note(#function), function(NULL))

void trial_begin(const char *function);
bool trial_next(void);
void trial_arm(int unused, ...);
void trial_judge(ashlar_status status);

/* For a function that is tested in another way. */
void trial_note(const char *function);
bool trial_has_seen(const char *function);

/* A cmocka teardown, which fails if any trial since the last has. */
int trial_conclude(void **state);

typedef enum verdict {
    REFUSED,  /* As a bad argument, or as past a limit. */
    FAILED,   /* For any reason. */
    ACCEPTED, /* It succeeds. */
    SURVIVED  /* It succeeds or fails, but cleanly. */
} verdict;

/* Offers a fault. True if its turn has come. */
bool offer(verdict expected, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A copy with no byte to spare, until the call has been judged. NULL `bytes` are junk. */
void *scratch(const void *bytes, size_t size);

/* A failure must leave `value` in the `size` bytes at `output`. */
void expect_on_failure(const void *output, size_t size, uint64_t value);
/* A success must leave zeros there. */
void expect_zeros_on_success(const void *output, size_t size);

/* Destroys an object, and returns a figure that depends on its content. */
typedef uint64_t disposal(void *object);

/* The call puts an object in `*slot`, or NULL if it fails. */
void expect_object(void **slot, disposal *dispose);

typedef enum taking { ON_SUCCESS, UNLESS_REFUSED, ALWAYS } taking;

/* The call takes over the object in `*slot`. */
void expect_taken(void **slot, taking when);

/* The call may have done part of its work when memory runs out. */
void expect_progress(void);

/* When memory runs out, the call cannot be repeated before `start_again`. */
void expect_spoiling(void (*start_again)(void));

/* For the call's `error`. Every failure is also tried with NULL. */
ashlar_error *error(void);

#endif
