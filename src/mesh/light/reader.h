/* The light that a mesh is shaded with, read cell by cell. */
#ifndef ASHLARI_MESH_LIGHT_READER_H
#define ASHLARI_MESH_LIGHT_READER_H

#include "mesh/buffers/corners.h"
#include "mesh/buffers/mesh.h"

/* The light of a cell, relative to the halo's chunk, for a mesh with these flags. */
ASHLARI_INLINE ashlar_vertex_light ashlari_cell_light(const ashlar_halo *halo, uint32_t flags,
                                                      const int32_t at[3]) {
    if (!(flags & ASHLAR_MESH_LIGHT)) return (ashlar_vertex_light){{ASHLARI_FULL_LIGHT}};
    const ashlari_view view = ashlari_halo_view(halo, at[0] >> 4, at[1] >> 4, at[2] >> 4);
    return (ashlar_vertex_light){{ashlari_channel_get(
        ashlari_view_extra(view, ASHLAR_CHANNEL_LIGHT), ashlari_cell_index(at))}};
}

#endif
