/* The public calls that read the shades, facets and custom cells of a block mesh. */
#include "mesh/buffers/corners.h"
#include "mesh/buffers/mesh.h"

#include <ashlar/blocks.h>

ashlar_status ashlar_mesh_get_shades(const ashlar_mesh *mesh, const ashlar_shade **out_shades,
                                     size_t *out_count) {
    if (out_shades) *out_shades = mesh ? mesh->shades : NULL;
    if (out_count)
        *out_count = out_shades && *out_shades ? mesh->info.quad_starts[ASHLARI_QUAD_RANGES] : 0;
    return out_shades && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_facets(const ashlar_mesh *mesh, const ashlar_facet **out_facets,
                                     size_t *out_count) {
    if (out_facets) *out_facets = mesh ? mesh->facets : NULL;
    if (out_count)
        *out_count = mesh && out_facets ? mesh->info.facet_starts[ASHLAR_MESH_PASSES] : 0;
    return out_facets && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_mesh_get_custom_cells(const ashlar_mesh *mesh,
                                           const ashlar_custom_cell **out_cells,
                                           size_t *out_count) {
    if (out_cells) *out_cells = mesh ? mesh->customs : NULL;
    if (out_count) *out_count = mesh && out_cells ? mesh->info.custom_count : 0;
    return out_cells && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_facet_get_corners(const ashlar_facet *facet, float out_corners[12]) {
    if (!facet || facet->face >= ASHLAR_FACE_NONE || !out_corners) return ASHLAR_ERROR_ARGUMENT;
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const int within = ashlari_corner_is_high(facet->face, corner, axis)
                                   ? facet->box.max[axis]
                                   : facet->box.min[axis];
            *out_corners++ = (float)(16 * facet->cell[axis] + within) / 16;
        }
    }
    return ASHLAR_OK;
}
