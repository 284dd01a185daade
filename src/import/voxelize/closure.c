/* Whether a soup is closed.
 *
 * If every edge is run along as often one way as the other, the surface has no boundary, and winds
 * a whole number of times about every point that is not on it. That asks nothing of how parts cross
 * or how many faces share an edge. Vertices at one position are one vertex. Edges that
 * are left over may still be closed T-junctions, which cracks.c seals. */
#include "base/error.h"
#include "import/voxelize/boundary.h"
#include "import/voxelize/cracks.h"
#include "world/edit/edit.h"

static bool coincide(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Gives each vertex a name that it shares with those at its position. `records` is scratch. */
static ashlar_status weld(const ashlari_soup *soup, ashlari_array *records, uint32_t *out_names) {
    const uint32_t count = (uint32_t)soup->vertices.count;
    ASHLARI_TRY(ashlari_array_reserve(records, count));
    records->count = count;
    ashlari_record *items = records->items;
    for (uint32_t i = 0; i < count; i++) items[i].value = i;
    for (int axis = 0; axis < 3; axis++) {
        const double low = soup->cells.min[axis] * ASHLARI_CELL_TICKS;
        for (uint32_t i = 0; i < count; i++) {
            items[i].key = (uint64_t)(ashlari_soup_vertex(soup, items[i].value)[axis] - low);
        }
        ASHLARI_TRY(ashlari_records_sort(records));
        items = records->items;
    }
    uint32_t name = items[0].value;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = items[i].value;
        if (!coincide(ashlari_soup_vertex(soup, vertex), ashlari_soup_vertex(soup, name))) {
            name = vertex;
        }
        out_names[vertex] = name;
    }
    return ASHLAR_OK;
}

static uint64_t key_at(const ashlari_soup *soup, const uint32_t *names, uint32_t corner) {
    return ashlari_edge_key(names[ashlari_soup_index(soup, corner)],
                            names[ashlari_soup_index(soup, ashlari_next_corner(corner))]);
}

static ashlar_status list_edges(const ashlari_soup *soup, const uint32_t *names,
                                ashlari_array *edges) {
    const uint32_t corner_count = 3 * (uint32_t)soup->given.triangle_count;
    edges->count = 0;
    ASHLARI_TRY(ashlari_array_reserve(edges, corner_count));
    ashlari_record *items = edges->items;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const uint64_t key = key_at(soup, names, corner);
        if (ashlari_edge_from(key) == ashlari_edge_to(key)) continue;
        items[edges->count++] = (ashlari_record){key, corner};
    }
    return ASHLAR_OK;
}

static ashlar_status refuse_edge(ashlar_edit *edit, const ashlari_soup *soup, const uint32_t *names,
                                 uint32_t corner) {
    const uint64_t undirected = key_at(soup, names, corner) >> 1;
    size_t face_count = 0;
    for (uint32_t other = 0; other < 3 * soup->given.triangle_count; other++) {
        face_count += key_at(soup, names, other) >> 1 == undirected;
    }
    return ashlari_edit_fail(
        edit, ASHLAR_ERROR_CORRUPT,
        "voxelize: cannot fill a surface that is not closed: the edge of triangle %lu from vertex "
        "%lu to %lu (all counted from 0) %s",
        (unsigned long)(corner / 3), (unsigned long)ashlari_soup_index(soup, corner),
        (unsigned long)ashlari_soup_index(soup, ashlari_next_corner(corner)),
        face_count == 1  ? "has no other face"
        : face_count % 2 ? "has an odd number of faces"
                         : "joins faces that wind opposite ways");
}

/* Leaves in `edges` the boundary that no T-junction explains. */
static ashlar_status find_holes(ashlari_soup *soup, uint32_t *names, ashlari_array *edges) {
    ASHLARI_TRY(weld(soup, edges, names));
    ASHLARI_TRY(list_edges(soup, names, edges));
    ASHLARI_TRY(ashlari_cancel_edges(edges));
    return ashlari_seal_cracks(soup, names, edges);
}

ashlar_status ashlari_soup_seal(ashlar_edit *edit, ashlari_soup *soup) {
    if (soup->given.triangle_count == 0) return ASHLAR_OK;
    ashlari_array names = ashlari_array_make(ashlari_edit_heap(edit), sizeof(uint32_t));
    ashlari_array edges = ashlari_array_make(ashlari_edit_heap(edit), sizeof(ashlari_record));
    ashlar_status status = ashlari_array_reserve(&names, soup->vertices.count);
    if (status == ASHLAR_OK) status = find_holes(soup, names.items, &edges);
    if (status == ASHLAR_OK && edges.count > 0) {
        status = refuse_edge(edit, soup, names.items, ((ashlari_record *)edges.items)->value);
    }
    ashlari_array_clear(&names);
    ashlari_array_clear(&edges);
    return ashlari_edit_note(edit, status);
}
