/* Whether a soup is closed.
 *
 * If every edge is run along as often one way as the other, the surface has no boundary, and winds
 * a whole number of times about every point that is not on it. That asks nothing of how parts cross
 * or how many faces share an edge. Vertices at one position are one vertex. */
#include "base/error.h"
#include "io/records.h"
#include "io/soup.h"
#include "world/edit.h"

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

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* A key is an edge's lower name, its higher, and a bit for its direction. The value is the corner
 * that it starts at. */
static ashlar_status list_edges(const ashlari_soup *soup, const uint32_t *names,
                                ashlari_array *edges) {
    const uint32_t corner_count = 3 * (uint32_t)soup->given.triangle_count;
    edges->count = 0;
    ASHLARI_TRY(ashlari_array_reserve(edges, corner_count));
    ashlari_record *items = edges->items;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        const uint64_t from = names[ashlari_soup_index(soup, corner)];
        const uint64_t to = names[ashlari_soup_index(soup, next_corner(corner))];
        if (from == to) continue;
        const uint64_t key = from < to ? from << 32 | to << 1 : to << 32 | from << 1 | 1;
        items[edges->count++] = (ashlari_record){key, corner};
    }
    return ashlari_records_sort(edges);
}

static ashlar_status refuse_edge(ashlar_edit *edit, const ashlari_soup *soup, uint32_t corner,
                                 size_t face_count) {
    return ashlari_edit_fail(
        edit, ASHLAR_ERROR_CORRUPT,
        "voxelize: cannot fill a surface that is not closed: the edge of triangle %lu from vertex "
        "%lu to %lu (all counted from 0) %s",
        (unsigned long)(corner / 3), (unsigned long)ashlari_soup_index(soup, corner),
        (unsigned long)ashlari_soup_index(soup, next_corner(corner)),
        face_count == 1  ? "has no other face"
        : face_count % 2 ? "has an odd number of faces"
                         : "joins faces that wind opposite ways");
}

static ashlar_status check_balance(ashlar_edit *edit, const ashlari_soup *soup,
                                   const ashlari_array *edges) {
    const ashlari_record *items = edges->items;
    for (size_t first = 0, end = 0; first < edges->count; first = end) {
        size_t backward = 0;
        for (; end < edges->count && items[end].key >> 1 == items[first].key >> 1; end++) {
            backward += items[end].key & 1;
        }
        if (2 * backward != end - first) {
            return refuse_edge(edit, soup, items[first].value, end - first);
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_soup_check_closed(ashlar_edit *edit, const ashlari_soup *soup) {
    if (soup->given.triangle_count == 0) return ASHLAR_OK;
    ashlari_array names = ashlari_array_make(ashlari_edit_heap(edit), sizeof(uint32_t));
    ashlari_array records = ashlari_array_make(ashlari_edit_heap(edit), sizeof(ashlari_record));
    ashlar_status status = ashlari_array_reserve(&names, soup->vertices.count);
    if (status == ASHLAR_OK) status = weld(soup, &records, names.items);
    if (status == ASHLAR_OK) status = list_edges(soup, names.items, &records);
    if (status == ASHLAR_OK) status = check_balance(edit, soup, &records);
    ashlari_array_clear(&names);
    ashlari_array_clear(&records);
    return ashlari_edit_note(edit, status);
}
