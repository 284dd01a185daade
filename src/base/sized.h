/* Structs that begin with `struct_size`, from callers built against older or newer headers. */
#ifndef ASHLARI_BASE_SIZED_H
#define ASHLARI_BASE_SIZED_H

#include "base/first_sizes.h"

#include <stdbool.h>
#include <stddef.h>

/* Copies the caller's struct into ours, with zeros for the fields that it lacks, or for all if it
 * is NULL. False if its `struct_size` is invalid, or if it sets a field that this version does not
 * know. */
bool ashlari_read_sized(void *ours, size_t size, size_t min_size, const void *theirs);
#define ASHLARI_READ_SIZED(type, ours, theirs)                                                     \
    ashlari_read_sized(ours, sizeof(type), ASHLARI_FIRST_SIZE_##type, theirs)
#define ASHLARI_SIZE_FAULT "struct_size is wrong, or an unknown field is set"

/* Whether the caller's struct is not NULL and has a valid `struct_size`. */
bool ashlari_has_valid_size(const void *theirs, size_t min_size);
#define ASHLARI_CAN_WRITE_SIZED(type, theirs)                                                      \
    ashlari_has_valid_size(theirs, ASHLARI_FIRST_SIZE_##type)

/* Fills the caller's struct, which has a valid size or is NULL, and keeps its `struct_size`. */
void ashlari_write_sized(void *theirs, const void *ours, size_t size);

#endif
