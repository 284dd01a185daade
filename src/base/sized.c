/* Copying sized structs between a caller's version and the library's. */
#include "base/sized.h"

#include "base/assertion.h"

#include <stdint.h>
#include <string.h>

/* A larger size is an uninitialised field rather than a future version. */
enum { MAX_STRUCT_SIZE = 4096 };

static size_t size_of(const void *theirs) {
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    return size;
}

bool ashlari_has_valid_size(const void *theirs, size_t min_size) {
    if (!theirs) return false;
    const size_t size = size_of(theirs);
    return size >= min_size && size <= MAX_STRUCT_SIZE && size % 4 == 0;
}

bool ashlari_read_sized(void *ours, size_t size, size_t min_size, const void *theirs) {
    ASHLARI_ASSERT(min_size >= sizeof(uint32_t) && min_size <= size);
    memset(ours, 0, size);
    if (!theirs) return true;
    if (!ashlari_has_valid_size(theirs, min_size)) return false;
    const size_t given = size_of(theirs);
    for (size_t i = size; i < given; i++) {
        if (((const unsigned char *)theirs)[i] != 0) return false;
    }
    memcpy(ours, theirs, given < size ? given : size);
    return true;
}

void ashlari_write_sized(void *theirs, const void *ours, size_t size) {
    if (!theirs) return;
    const size_t given = size_of(theirs);
    ASHLARI_ASSERT(given >= sizeof(uint32_t) && given <= MAX_STRUCT_SIZE);
    const size_t skip = sizeof(uint32_t);
    memcpy((char *)theirs + skip, (const char *)ours + skip, (given < size ? given : size) - skip);
    if (given > size) memset((char *)theirs + size, 0, given - size);
}
