/* A caller's triangles, checked, with their vertices in ticks. */
#ifndef ASHLARI_IO_SOUP_H
#define ASHLARI_IO_SOUP_H

#include "base/array.h"
#include "io/triangle.h"

#include <ashlar/voxelize.h>

typedef struct ashlari_soup {
    ashlar_triangle_soup given;
    ashlari_array vertices; /* Of double[3]. */
    ashlar_box cells;       /* Holds every cell that it can set. */
} ashlari_soup;

/* Spoils the edit if the soup is faulty. The caller clears `vertices` either way. */
ashlar_status ashlari_soup_read(ashlar_edit *edit, const ashlar_triangle_soup *given,
                                const int32_t offset[3], ashlari_soup *out_soup);

/* Spoils the edit unless every edge is run along as often one way as the other. */
ashlar_status ashlari_soup_check_closed(ashlar_edit *edit, const ashlari_soup *soup);

/* The vertex at corner `corner % 3` of triangle `corner / 3`. */
static inline uint32_t ashlari_soup_index(const ashlari_soup *soup, uint32_t corner) {
    return soup->given.indices ? soup->given.indices[corner] : corner;
}

static inline const double *ashlari_soup_vertex(const ashlari_soup *soup, uint32_t index) {
    return (const double *)soup->vertices.items + 3 * (size_t)index;
}

/* False if it has no area. */
static inline bool ashlari_soup_get_triangle(const ashlari_soup *soup, uint32_t triangle,
                                             ashlari_triangle *out_triangle) {
    for (uint32_t i = 0; i < 3; i++) {
        memcpy(out_triangle->corners[i],
               ashlari_soup_vertex(soup, ashlari_soup_index(soup, 3 * triangle + i)),
               sizeof out_triangle->corners[i]);
    }
    return ashlari_triangle_prepare(out_triangle);
}

#endif
