/* The version of the library that is linked. */
#include <ashlar/base.h>

uint32_t ashlar_version(void) {
    return ASHLAR_VERSION_MAJOR * 1000000 + ASHLAR_VERSION_MINOR * 1000 + ASHLAR_VERSION_PATCH;
}
