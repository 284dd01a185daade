/* A caller's triangles, checked, with their vertices in ticks. */
#ifndef ASHLARI_IMPORT_VOXELIZE_TRIANGLE_MESH_H
#define ASHLARI_IMPORT_VOXELIZE_TRIANGLE_MESH_H

#include "base/array.h"
#include "import/voxelize/triangle.h"

#include <ashlar/voxelize.h>

typedef struct ashlari_soup {
    ashlar_triangle_soup given;
    ashlari_array vertices; /* Of double[3]. */
    ashlar_box cells;       /* Holds every cell that it can set. */
    double magnitude;       /* Of the largest coordinate before the offset, in ticks. */
    /* Of uint32_t[3]: thin triangles that seal the cracks at T-junctions. They are numbered after
     * the caller's triangles. They bound a fill, but set no cells. */
    ashlari_array slivers;
} ashlari_soup;

/* Spoils the edit if the soup is faulty. The caller clears the soup either way. */
ashlar_status ashlari_soup_read(ashlar_edit *edit, const ashlar_triangle_soup *given,
                                const int32_t offset[3], ashlari_soup *out_soup);
void ashlari_soup_clear(ashlari_soup *soup);

/* Adds the slivers that make the surface watertight. Spoils the edit if it is open. */
ashlar_status ashlari_soup_seal(ashlar_edit *edit, ashlari_soup *soup);

static inline uint32_t ashlari_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* The vertex at corner `corner % 3` of triangle `corner / 3`. */
static inline uint32_t ashlari_soup_index(const ashlari_soup *soup, uint32_t corner) {
    return soup->given.indices ? soup->given.indices[corner] : corner;
}

static inline const double *ashlari_soup_vertex(const ashlari_soup *soup, uint32_t index) {
    return (const double *)soup->vertices.items + 3 * (size_t)index;
}

/* The triangle between three vertices. False if it has no area. */
static inline bool ashlari_soup_make_triangle(const ashlari_soup *soup, const uint32_t vertices[3],
                                              ashlari_triangle *out_triangle) {
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(out_triangle->corners[i], ashlari_soup_vertex(soup, vertices[i]),
               sizeof out_triangle->corners[i]);
    }
    return ashlari_triangle_prepare(out_triangle);
}

/* One of the caller's triangles, or a sliver. False if it has no area. */
static inline bool ashlari_soup_get_triangle(const ashlari_soup *soup, uint32_t triangle,
                                             ashlari_triangle *out_triangle) {
    if (triangle >= soup->given.triangle_count) {
        const uint32_t *slivers = soup->slivers.items;
        return ashlari_soup_make_triangle(
            soup, slivers + 3 * (triangle - soup->given.triangle_count), out_triangle);
    }
    uint32_t vertices[3];
    for (uint32_t i = 0; i < 3; i++) vertices[i] = ashlari_soup_index(soup, 3 * triangle + i);
    return ashlari_soup_make_triangle(soup, vertices, out_triangle);
}

#endif
