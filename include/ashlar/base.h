/** @file
 *  Status codes, errors, allocators, and the conventions that every header follows.
 *
 *  **Terms.** A *cell* is one voxel, and a *chunk* is 16 x 16 x 16 cells. *Unknown* space is space
 *  that is not loaded; it is never assumed to be air. *Derived data* is what a world builds from
 *  its cells: meshes, colliders and navmesh tiles. The *host* is the engine or game that calls
 *  Ashlar.
 *
 *  **Structs.** A struct that begins with `struct_size` may gain fields in later releases. Zero it,
 *  set `struct_size` to its `sizeof`, then set the fields that you need: zero means the default. Do
 *  this for the structs that the library fills in, too. All other structs keep their layout for
 *  ever. Fields named `reserved` are zero. A field named `opaque` is valid only in the process that
 *  wrote it.
 *
 *  **Arguments** come in this order: the object, the inputs, `options`, the outputs, `error`. An
 *  array is followed by its count, capacity or strides, even if it is an output. `options`,
 *  `error`, and an array whose count or capacity is 0 may always be NULL. Any other pointer may be
 *  NULL only if the call says so. A call keeps a pointer to your memory only if it says that it
 *  borrows it.
 *
 *  **Units.** Doubles are in world units. Integers count cells, or chunks if their name says so.
 *  Floats in derived data are in cells, relative to the origin of that mesh, collider or tile.
 *
 *  **Ownership** follows from the verb in a call's name.
 *  - *create*, *build*, *open*, *take*: you own the result, and must destroy, release, close or
 *    finish it. The calls that free an object accept NULL.
 *  - *get*: fills in your struct, or gives a pointer into the object. Do not free that pointer; it
 *    is valid for as long as the object lives.
 *  - *read*, *list*, *find*: write to memory that you provide.
 *
 *  **Errors.** Any call may return ASHLAR_ERROR_ARGUMENT, and any call that allocates may return
 *  ASHLAR_ERROR_MEMORY. Other errors are documented where they can occur. A value above an
 *  ASHLAR_MAX_ constant gives ASHLAR_ERROR_ARGUMENT, unless its header says ASHLAR_ERROR_LIMIT. An
 *  output that is too small for the result gives ASHLAR_ERROR_LIMIT, never ASHLAR_ERROR_ARGUMENT.
 *
 *  Unless it says otherwise, a call that fails changes nothing but its outputs. An object that it
 *  should have created is NULL. No outcome, cell or flag in its outputs reads as "the way is
 *  clear", but a count may be 0, so check the status before you trust one.
 *
 *  **Threads.** Calls marked "writer only" are not thread-safe: on one world, only one of them may
 *  run at a time. Calls marked "any thread" are thread-safe: they may run during any other call,
 *  except the destruction of an object that they were given. If a call has neither mark, see the
 *  comment at the top of its header. */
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

/** A mutable voxel world. One thread at a time, the *writer*, may change it. See world.h. */
typedef struct ashlar_world ashlar_world;
/** A transaction: a set of changes to a world that appear together. See edit.h. */
typedef struct ashlar_edit ashlar_edit;
/** An immutable state of a world, which any thread may query. See snapshot.h. */
typedef struct ashlar_snapshot ashlar_snapshot;

/** Whether a call succeeded. What a query found, such as a hit or a miss, is an
 *  ::ashlar_outcome. */
typedef int32_t ashlar_status;
enum {
    ASHLAR_OK = 0,
    ASHLAR_ERROR_ARGUMENT = 1, /**< NULL, NaN, out of range, or a wrong `struct_size`. */
    ASHLAR_ERROR_MEMORY = 2,   /**< The allocator refused, or the byte budget is used up. */
    ASHLAR_ERROR_LIMIT = 3,    /**< A documented limit is exceeded, or an output is too small. */
    ASHLAR_ERROR_STATE = 4,    /**< Not allowed now: for example, an edit is open or has ended. */
    ASHLAR_ERROR_UNKNOWN_SPACE = 5, /**< The call needs cells that are not loaded. */
    ASHLAR_ERROR_CORRUPT = 6,       /**< The data is truncated or contradicts itself. */
    ASHLAR_ERROR_UNSUPPORTED = 7,   /**< Another format, or a feature that this machine lacks. */
    ASHLAR_ERROR_IO = 8,            /**< A file system error that no other status covers. */
    ASHLAR_ERROR_NOT_FOUND = 9,     /**< There is no such file, or no saved world. */
    ASHLAR_ERROR_DISK_FULL = 10,    /**< The disk is full, or the user's quota is used up. */
    ASHLAR_ERROR_BUSY = 11,         /**< Another writer has the store, or a save is running. */
    ASHLAR_ERROR_WRONG_BASE = 12    /**< The world is not in the state that a delta starts from. */
};

/** What a query found. Only ASHLAR_OUTCOME_MISS means that the way is clear. */
typedef uint32_t ashlar_outcome;
enum {
    ASHLAR_OUTCOME_NONE = 0,       /**< The query did not run. */
    ASHLAR_OUTCOME_HIT = 1,        /**< It hit something solid. */
    ASHLAR_OUTCOME_MISS = 2,       /**< It reached its end without hitting anything. */
    ASHLAR_OUTCOME_UNKNOWN = 3,    /**< It reached space that is not loaded. */
    ASHLAR_OUTCOME_UNFINISHED = 4, /**< Its budget ran out before it had an answer. */
    ASHLAR_OUTCOME_OVERLAP = 5     /**< A body is inside something solid. */
};

/** Which SIMD instruction set to use. Results are deterministic: the same with every choice. */
typedef uint32_t ashlar_simd;
enum {
    ASHLAR_SIMD_BEST = 0,     /**< The fastest that this machine supports. */
    ASHLAR_SIMD_PORTABLE = 1, /**< Plain C. */
    ASHLAR_SIMD_BASELINE = 2, /**< SSE2 on x86-64, NEON on AArch64. */
    ASHLAR_SIMD_AVX2 = 3
};

/** The details of a failure, filled in by calls that can fail in many ways. Cleared on success. */
typedef struct ashlar_error {
    ashlar_status status;
    char message[252]; /**< One line of UTF-8, NUL-terminated. Its wording may change. */
} ashlar_error;

/** A custom memory allocator. Both functions must be thread-safe: any thread that uses the library
 *  may call them, until the last object that was allocated with them is released. */
typedef struct ashlar_allocator {
    /** Returns `size` bytes, or NULL on failure. `size` is never 0, and `alignment` is a power of
     *  two. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /** Frees `memory`, which is never NULL. `size` is the size that was passed to `allocate`. */
    void (*deallocate)(void *user, void *memory, size_t size);
    void *user; /**< Passed to both functions. */
} ashlar_allocator;

/** Returns the library's version, as major * 1000000 + minor * 1000 + patch. Any thread. */
ASHLAR_API uint32_t ashlar_version(void);

/** Returns a short description of `status`, as a static string that is never NULL. Any thread. */
ASHLAR_API const char *ashlar_status_describe(ashlar_status status);

#endif
