/* Compiles only while the headers keep all that has been released. assertions.inc has one line for
 * each promise. It only ever grows: `cmake/run abi record` appends to it. */
#include "base/first_sizes.h"

#include <ashlar/ashlar.h>

/* Sizes and offsets are given for 64-bit pointers, then for 32-bit ones. */
#if UINTPTR_MAX == UINT64_MAX
#define HERE(wide, narrow) (wide)
#else
#define HERE(wide, narrow) (narrow)
#endif
#define POINTS_TO(pointer, ...) _Generic((pointer), __typeof__(__VA_ARGS__) *: 1, default: 0)

#define CONSTANT(name, value) _Static_assert((name) == (value), #name " has changed")
#define LIMIT(name, value) _Static_assert((name) >= (value), #name " has been lowered")
#define TYPE(name, ...)                                                                            \
    _Static_assert(POINTS_TO((__typeof__(name) *)0, __VA_ARGS__), #name " has changed")
#define FUNCTION(name, ...) _Static_assert(POINTS_TO(&(name), __VA_ARGS__), #name " has changed")
#define FROZEN(name, wide, narrow)                                                                 \
    _Static_assert(sizeof(name) == HERE(wide, narrow), #name " has changed its size")
#define SIZED(name, wide, narrow)                                                                  \
    _Static_assert(sizeof(name) >= HERE(wide, narrow), #name " has shrunk");                       \
    _Static_assert(ASHLARI_FIRST_SIZE_##name <= HERE(wide, narrow),                                \
                   #name " is refused at a released size")
#define FIELD(name, field, wide, narrow, ...)                                                      \
    _Static_assert(offsetof(name, field) == HERE(wide, narrow) &&                                  \
                       POINTS_TO(&((__typeof__(name) *)0)->field, __VA_ARGS__),                    \
                   #name "::" #field " has changed")

#include "assertions.inc"
