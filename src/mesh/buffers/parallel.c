/* The arrays beside the wide vertices, for what does not fit in those: the channels of light, and
 * material weights. They follow the order of wide.c, in which the free vertices come first. */
#include "mesh/buffers/corners.h"
#include "mesh/buffers/formats.h"

static ashlar_vertex_light *copy_corners(ashlar_vertex_light *to, const ashlar_vertex_light *lights,
                                         size_t first, size_t end) {
    memcpy(to, lights + 4 * first, 4 * (end - first) * sizeof *to);
    return to + 4 * (end - first);
}

static ashlar_vertex_light *widen_corners(ashlar_vertex_light *to, ashlar_shade shade) {
    for (int corner = 0; corner < 4; corner++) *to++ = (ashlar_vertex_light){{shade.light[corner]}};
    return to;
}

static ashlar_vertex_light *write_block_lights(const ashlar_mesh *mesh, size_t pass,
                                               ashlar_vertex_light *to) {
    const uint32_t *quads = mesh->info.quad_starts + 6 * pass;
    const uint32_t *facets = mesh->info.facet_starts + pass;
    if (mesh->info.flags & ASHLAR_MESH_WORLD_LIGHT) {
        to = copy_corners(to, mesh->lights[ASHLAR_MESH_PART_QUADS], quads[0], quads[6]);
        return copy_corners(to, mesh->lights[ASHLAR_MESH_PART_FACETS], facets[0], facets[1]);
    }
    for (uint32_t i = quads[0]; i < quads[6]; i++)
        to = widen_corners(to, mesh->shades ? mesh->shades[i] : ASHLARI_NO_SHADE);
    for (uint32_t i = facets[0]; i < facets[1]; i++) to = widen_corners(to, mesh->facets[i].shade);
    return to;
}

void ashlari_write_lights(const ashlar_mesh *mesh, const ashlar_buffers *buffers) {
    ashlar_vertex_light *to = buffers->lights;
    const ashlar_vertex_light *lights = mesh->lights[ASHLAR_MESH_PART_VERTICES];
    for (uint32_t i = 0; i < mesh->info.vertex_count; i++)
        *to++ = lights ? lights[i] : (ashlar_vertex_light){{mesh->vertices[i].light}};
    for (size_t pass = 0; buffers->format == ASHLAR_BUFFERS_WIDE && pass < ASHLAR_MESH_PASSES;
         pass++)
        to = write_block_lights(mesh, pass, to);
    ASHLARI_ASSERT((size_t)(to - buffers->lights) <= buffers->vertex_capacity);
}

static ashlar_vertex_blend *fill_corners(ashlar_vertex_blend *to, ashlar_material_id material) {
    for (int corner = 0; corner < 4; corner++) *to++ = ashlari_blend_of(material);
    return to;
}

void ashlari_write_blends(const ashlar_mesh *mesh, const ashlar_buffers *buffers) {
    const ashlar_mesh_info *info = &mesh->info;
    ashlar_vertex_blend *to = buffers->blends;
    for (uint32_t i = 0; i < info->vertex_count; i++)
        *to++ = mesh->blends ? mesh->blends[i] : ashlari_blend_of(mesh->vertices[i].material);
    for (size_t pass = 0; buffers->format == ASHLAR_BUFFERS_WIDE && pass < ASHLAR_MESH_PASSES;
         pass++) {
        for (uint32_t i = info->quad_starts[6 * pass]; i < info->quad_starts[6 * pass + 6]; i++)
            to = fill_corners(to, mesh->quads[i].material);
        for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++)
            to = fill_corners(to, mesh->facets[i].material);
    }
    ASHLARI_ASSERT((size_t)(to - buffers->blends) <= buffers->vertex_capacity);
}
