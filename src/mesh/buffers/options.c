/* Validation and defaults of ashlar_mesh_options. */
#include "mesh/buffers/options.h"

#include "base/error.h"
#include "base/sized.h"

#include <ashlar/detail.h>

const char *ashlari_mesh_read_options(const ashlar_mesh_options *given,
                                      ashlar_mesh_options *out_options) {
    ashlar_mesh_options *own = out_options;
    if (!ASHLARI_READ_SIZED(ashlar_mesh_options, own, given)) return ASHLARI_SIZE_FAULT;
    if (own->span == 0) own->span = ASHLAR_CHUNK_SIZE;
    if (own->coarsest_level == 0) own->coarsest_level = own->level;
    if (own->mesher > ASHLAR_MESHER_DUAL_CONTOURING) return "mesher is unknown";
    if (own->flags & ~(uint32_t)(ASHLARI_MESH_SHADED | ASHLAR_MESH_BLEND))
        return "flags has an unknown bit";
    if (own->flags & ASHLAR_MESH_BLEND && !ashlari_mesher_is_smooth(own->mesher))
        return "flags has ASHLAR_MESH_BLEND, which needs a smooth mesher";
    if (own->span != 16 && own->span != 32 && own->span != 64) return "span is not 16, 32 or 64";
    if (own->level > ASHLAR_MAX_LEVEL) return "level is above ASHLAR_MAX_LEVEL";
    if (own->coarsest_level < own->level || own->coarsest_level > ASHLAR_MAX_LEVEL)
        return "coarsest_level is below level, or above ASHLAR_MAX_LEVEL";
    if (own->skirt_depth > ASHLAR_MAX_SKIRT_DEPTH)
        return "skirt_depth is above ASHLAR_MAX_SKIRT_DEPTH";
    return NULL;
}
