/** @file
 *  Statuses, errors, allocators, and the conventions that every header follows.
 *
 *  **Structs.** One that begins with `struct_size` may grow. Zero it, set `struct_size` to its
 *  `sizeof`, then set what you need: zero means the default. This holds for the ones that the
 *  library fills, too. All other structs are frozen. Fields named `reserved` are zero. What is in
 *  a field named `opaque` holds only in the process that made it.
 *
 *  **Arguments** come in this order: the object, the inputs, `options`, the outputs, `error`.
 *  An array is followed by its count, capacity or strides, also where it is an output.
 *  `options`, `error` and an array whose count or capacity is 0 may always be NULL, and no other
 *  pointer unless the call says so. No call keeps a pointer to the caller's memory unless it says
 *  that it borrows it.
 *
 *  **Units.** Doubles are in world units, and integers count cells, or chunks where their name says
 *  so. Floats in derived data are in cells from its origin.
 *
 *  **Ownership** follows from the verb.
 *  - *create*, *build*, *open*, *take*: the result is the caller's, to destroy, release, close or
 *    finish. The calls that let go of something accept NULL.
 *  - *get*: fills the caller's struct, or lends memory for as long as the object lives.
 *  - *read*, *list*, *find*: write to the caller's memory.
 *
 *  **Errors.** Any call may return ASHLAR_ERROR_ARGUMENT, and any that allocates
 *  ASHLAR_ERROR_MEMORY. A call names the other errors that it has. A value beyond an ASHLAR_MAX_
 *  constant is ASHLAR_ERROR_ARGUMENT unless its header says ASHLAR_ERROR_LIMIT; too little room for
 *  a result is always the latter. Unless it says otherwise, a call that fails changes nothing but
 *  its outputs. An object that it was to make is NULL. No outcome, cell or flag says that the way
 *  is clear, but a count may be 0.
 *
 *  **Threads.** "Writer only" calls on one world must not overlap each other. "Any thread" calls
 *  may overlap anything but the destruction of an object that they are given. Where a call says
 *  neither, its header's opening comment does. */
#ifndef ASHLAR_BASE_H
#define ASHLAR_BASE_H

#include <stddef.h>
#include <stdint.h>

/** The version of these headers. ashlar_version() gives that of the library. */
#define ASHLAR_VERSION_MAJOR 1
#define ASHLAR_VERSION_MINOR 0 /**< See ::ASHLAR_VERSION_MAJOR. */
#define ASHLAR_VERSION_PATCH 0 /**< See ::ASHLAR_VERSION_MAJOR. */

/** @cond */
#if defined(ASHLAR_SHARED) && defined(_WIN32) && defined(ASHLAR_BUILDING)
#define ASHLAR_LINKAGE __declspec(dllexport)
#elif defined(ASHLAR_SHARED) && defined(_WIN32)
#define ASHLAR_LINKAGE __declspec(dllimport)
#elif defined(ASHLAR_SHARED)
#define ASHLAR_LINKAGE __attribute__((visibility("default")))
#else
#define ASHLAR_LINKAGE
#endif

#ifdef __cplusplus
#define ASHLAR_API extern "C" ASHLAR_LINKAGE
#else
#define ASHLAR_API ASHLAR_LINKAGE
#endif
/** @endcond */

/** The mutable world, which one thread at a time writes. See world.h. */
typedef struct ashlar_world ashlar_world;
/** One transaction on a world. See edit.h. */
typedef struct ashlar_edit ashlar_edit;
/** One immutable state of a world, which any thread may ask. See snapshot.h. */
typedef struct ashlar_snapshot ashlar_snapshot;

/** Whether a call did its work. What a query found is an ::ashlar_outcome instead. */
typedef int32_t ashlar_status;
enum {
    ASHLAR_OK = 0,
    ASHLAR_ERROR_ARGUMENT = 1,      /**< NULL, NaN, out of range, or a wrong `struct_size`. */
    ASHLAR_ERROR_MEMORY = 2,        /**< The allocator refused, or the byte budget is spent. */
    ASHLAR_ERROR_LIMIT = 3,         /**< More than a documented limit, or the room given, allows. */
    ASHLAR_ERROR_STATE = 4,         /**< Not now: an edit is open, or this one has ended. */
    ASHLAR_ERROR_UNKNOWN_SPACE = 5, /**< The call needs cells that are not loaded. */
    ASHLAR_ERROR_CORRUPT = 6,       /**< The data is truncated or contradicts itself. */
    ASHLAR_ERROR_UNSUPPORTED = 7,   /**< Another format, or a feature that this machine lacks. */
    ASHLAR_ERROR_IO = 8,            /**< The file system refused, for a reason not listed here. */
    ASHLAR_ERROR_NOT_FOUND = 9,     /**< There is no such file, or no saved world. */
    ASHLAR_ERROR_DISK_FULL = 10,    /**< The disk, or the user's share of it, has no room. */
    ASHLAR_ERROR_BUSY = 11,      /**< Another writer has the store, or another save is running. */
    ASHLAR_ERROR_WRONG_BASE = 12 /**< The world is not what a delta starts from. */
};

/** How a query ended. Only ASHLAR_OUTCOME_MISS means that the way is clear. */
typedef uint32_t ashlar_outcome;
enum {
    ASHLAR_OUTCOME_NONE = 0,       /**< The query did not run. */
    ASHLAR_OUTCOME_HIT = 1,        /**< It met something solid. */
    ASHLAR_OUTCOME_MISS = 2,       /**< It reached its end. */
    ASHLAR_OUTCOME_UNKNOWN = 3,    /**< It met space that is not loaded. */
    ASHLAR_OUTCOME_UNFINISHED = 4, /**< Its budget ran out first. */
    ASHLAR_OUTCOME_OVERLAP = 5     /**< A body is inside something solid. */
};

/** A set of kernels. All give identical results. */
typedef uint32_t ashlar_simd;
enum {
    ASHLAR_SIMD_BEST = 0,     /**< The fastest that this machine runs. */
    ASHLAR_SIMD_PORTABLE = 1, /**< Plain C. */
    ASHLAR_SIMD_BASELINE = 2, /**< SSE2 on x86-64, NEON on AArch64. */
    ASHLAR_SIMD_AVX2 = 3
};

/** The cause of a failure, for calls that can fail in many ways. Cleared on success. */
typedef struct ashlar_error {
    ashlar_status status;
    char message[252]; /**< One line of UTF-8, NUL-terminated. Its wording may change. */
} ashlar_error;

/** Where memory comes from. Both functions may be called from any thread that uses the library,
 *  until the last object made with them is released. */
typedef struct ashlar_allocator {
    /** Returns NULL to refuse. `size` is never 0; `alignment` is a power of two. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /** Gets the size that was asked for. `memory` is never NULL. */
    void (*deallocate)(void *user, void *memory, size_t size);
    void *user;
} ashlar_allocator;

/** The library's version, as major * 1000000 + minor * 1000 + patch. Any thread. */
ASHLAR_API uint32_t ashlar_version(void);

/** A few static words that describe `status`; never NULL. Any thread. */
ASHLAR_API const char *ashlar_status_describe(ashlar_status status);

#endif
