/* Structs that begin with `struct_size`, from callers built against older or newer headers. */
#ifndef ASHLARI_BASE_SIZED_H
#define ASHLARI_BASE_SIZED_H

#include <stdbool.h>
#include <stddef.h>

/* Copies the caller's struct, or NULL, into ours, with zeros for what it lacks. False if its size
 * is impossible or it sets a field that we do not know.
 *
 * `least` is the size at which the struct was first released. The macros are for structs that have
 * not grown since; one that has must give that size itself. */
bool ashlari_read_sized(void *ours, size_t size, size_t least, const void *theirs);
#define ASHLARI_READ_SIZED(type, ours, theirs)                                                     \
    ashlari_read_sized(ours, sizeof(type), sizeof(type), theirs)

/* Whether the caller's struct is there, with a possible size. */
bool ashlari_has_valid_size(const void *theirs, size_t least);
#define ASHLARI_CAN_WRITE_SIZED(type, theirs) ashlari_has_valid_size(theirs, sizeof(type))

/* Fills the caller's struct, which has a valid size or is NULL, and keeps its `struct_size`. */
void ashlari_write_sized(void *theirs, const void *ours, size_t size);

#endif
