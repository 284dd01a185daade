/* Watertightness, volume and winding of smooth meshes, from their exact vertex positions. */
#include "mesh/triangle_mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static triangle_mesh_corner corner_of(const ashlar_mesh_info *info, const ashlar_vertex *vertex) {
    triangle_mesh_corner corner = {.material = vertex->material};
    double square = 0;
    bool sound = true;
    for (int axis = 0; axis < 3; axis++) {
        const double steps = (double)vertex->position[axis] * TRIANGLE_MESH_UNIT;
        sound &= steps == floor(steps) && vertex->position[axis] >= info->bounds_min[axis] &&
                 vertex->position[axis] <= info->bounds_max[axis];
        corner.at[axis] = info->origin[axis] * TRIANGLE_MESH_UNIT + (int32_t)steps;
        corner.normal[axis] = vertex->normal[axis];
        square += (double)vertex->normal[axis] * vertex->normal[axis];
    }
    if (!sound || !(fabs(square - 1) < 1e-5)) fail_msg("a vertex is unsound");
    return corner;
}

void triangle_mesh_add(triangle_mesh *all, const ashlar_mesh *mesh) {
    if (!mesh) return;
    ashlar_mesh_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_mesh_get_info(mesh, &info));
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t vertex_count;
    size_t count;
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &count));
    count -= info.skirt_index_count + info.block_index_count;
    if (all->count + count > all->capacity) {
        all->capacity = 2 * (all->count + count);
        triangle_mesh_corner *grown = realloc(all->corners, all->capacity * sizeof *grown);
        assert_non_null(grown);
        all->corners = grown;
    }
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= vertex_count) fail_msg("an index is out of range");
        all->corners[all->count++] = corner_of(&info, &vertices[indices[i]]);
    }
}

void triangle_mesh_add_published(triangle_mesh *all, const ashlar_snapshot *snapshot) {
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t count;
    assert_ok(ashlar_diff_create(NULL, snapshot, ASHLAR_SUBJECT_MESHES, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &count));
    for (size_t i = 0; i < count; i++) {
        const ashlar_mesh *mesh;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, changes[i].chunks.min, &mesh));
        triangle_mesh_add(all, mesh);
    }
    ashlar_diff_destroy(diff);
}

void triangle_mesh_clear(triangle_mesh *all) {
    free(all->corners);
    *all = (triangle_mesh){0};
}

static const int32_t *end_of(const triangle_mesh *all, size_t corner) {
    return all->corners[corner % 3 == 2 ? corner - 2 : corner + 1].at;
}

static bool same(const int32_t a[3], const int32_t b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Corners in chains by a hash of their position, without its lowest `shift` bits. */
typedef struct chains {
    size_t size;
    int shift;
    size_t *heads; /* One more than a corner; 0 ends a chain. */
    size_t *links;
} chains;

static size_t *head_for(const chains *table, const int32_t at[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash + (uint32_t)(at[axis] >> table->shift)) * 0x9E3779B97F4A7C15U;
    return &table->heads[(hash >> 32) & (table->size - 1)];
}

static chains chain_corners(const triangle_mesh *all, int shift, bool distinct) {
    chains table = {.size = 1, .shift = shift};
    while (table.size < all->count) table.size *= 2;
    table.heads = calloc(2 * table.size, sizeof(size_t));
    if (!table.heads) abort();
    table.links = table.heads + table.size;
    for (size_t i = 0; i < all->count; i++) {
        size_t *head = head_for(&table, all->corners[i].at);
        size_t twin = distinct ? *head : 0;
        while (twin && !same(all->corners[twin - 1].at, all->corners[i].at))
            twin = table.links[twin - 1];
        if (twin) continue;
        table.links[i] = *head;
        *head = i + 1;
    }
    return table;
}

static size_t count_edges(const triangle_mesh *all, const chains *table, const int32_t from[3],
                          const int32_t to[3]) {
    size_t count = 0;
    for (size_t i = *head_for(table, from); i; i = table->links[i - 1])
        count += same(all->corners[i - 1].at, from) && same(end_of(all, i - 1), to);
    return count;
}

triangle_mesh_edges triangle_mesh_match_edges(const triangle_mesh *all) {
    const chains table = chain_corners(all, 0, false);
    triangle_mesh_edges found = {0};
    for (size_t i = 0; i < all->count; i++) {
        const size_t along = count_edges(all, &table, all->corners[i].at, end_of(all, i));
        found.unmatched += along != count_edges(all, &table, end_of(all, i), all->corners[i].at);
        found.repeated += along > 1;
    }
    free(table.heads);
    return found;
}

static void cross(const int32_t a[3], const int32_t b[3], const int32_t c[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        out[axis] = (double)(b[u] - a[u]) * (c[v] - a[v]) - (double)(b[v] - a[v]) * (c[u] - a[u]);
    }
}

static bool lies_within(const int32_t a[3], const int32_t b[3], const int32_t point[3]) {
    double towards = 0;
    for (int axis = 0; axis < 3; axis++)
        towards += (double)(a[axis] - point[axis]) * (b[axis] - point[axis]);
    if (towards >= 0) return false;
    double area[3];
    cross(a, b, point, area);
    return area[0] == 0 && area[1] == 0 && area[2] == 0;
}

size_t triangle_mesh_count_t_junctions(const triangle_mesh *all) {
    const int shift = 10;
    const chains table = chain_corners(all, shift, true);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const int32_t *a = all->corners[i].at;
        const int32_t *b = end_of(all, i);
        count += same(a, b);
        if (memcmp(a, b, 3 * sizeof *a) > 0) continue;
        ashlar_box cells;
        for (int axis = 0; axis < 3; axis++) {
            cells.min[axis] = (a[axis] < b[axis] ? a[axis] : b[axis]) >> shift;
            cells.max[axis] = (a[axis] < b[axis] ? b[axis] : a[axis]) >> shift;
        }
        EACH_POINT (cell, &cells) {
            const int32_t at[3] = {cell[0] * TRIANGLE_MESH_UNIT, cell[1] * TRIANGLE_MESH_UNIT,
                                   cell[2] * TRIANGLE_MESH_UNIT};
            for (size_t k = *head_for(&table, at); k; k = table.links[k - 1])
                count += lies_within(a, b, all->corners[k - 1].at);
        }
    }
    free(table.heads);
    return count;
}

size_t triangle_mesh_count_split_normals(const triangle_mesh *all) {
    const chains table = chain_corners(all, 0, true);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const triangle_mesh_corner *own = &all->corners[i];
        for (size_t k = *head_for(&table, own->at); k; k = table.links[k - 1]) {
            const triangle_mesh_corner *other = &all->corners[k - 1];
            count += same(own->at, other->at) &&
                     (own->normal[0] != other->normal[0] || own->normal[1] != other->normal[1] ||
                      own->normal[2] != other->normal[2]);
        }
    }
    free(table.heads);
    return count;
}

double triangle_mesh_share_against_normals(const triangle_mesh *all) {
    double total = 0;
    double against = 0;
    for (size_t i = 0; i < all->count; i += 3) {
        const triangle_mesh_corner *c = all->corners + i;
        double area[3];
        cross(c[0].at, c[1].at, c[2].at, area);
        double agreement = 0;
        for (int axis = 0; axis < 3; axis++)
            agreement += area[axis] * (c[0].normal[axis] + c[1].normal[axis] + c[2].normal[axis]);
        const double size = sqrt(area[0] * area[0] + area[1] * area[1] + area[2] * area[2]);
        total += size;
        if (agreement <= 0) against += size;
    }
    return total > 0 ? against / total : 0;
}

double triangle_mesh_volume(const triangle_mesh *all) {
    double volume = 0;
    for (size_t i = 0; i < all->count; i += 3) {
        const triangle_mesh_corner *c = all->corners + i;
        double area[3];
        cross(c[0].at, c[1].at, c[2].at, area);
        for (int axis = 0; axis < 3; axis++) volume += area[axis] * c[0].at[axis];
    }
    return volume / 6 / TRIANGLE_MESH_UNIT / TRIANGLE_MESH_UNIT / TRIANGLE_MESH_UNIT;
}

/* Counts the crossings of a ray along +z, which is moved a little to miss every edge. */
int triangle_mesh_winding(const triangle_mesh *all, const double point[3]) {
    const double x = point[0] * TRIANGLE_MESH_UNIT + 0.0123456;
    const double y = point[1] * TRIANGLE_MESH_UNIT + 0.0314159;
    int winding = 0;
    for (size_t i = 0; i < all->count; i += 3) {
        double weights[3];
        double height = 0;
        for (size_t k = 0; k < 3; k++) {
            const int32_t *a = all->corners[i + (k + 1) % 3].at;
            const int32_t *b = all->corners[i + (k + 2) % 3].at;
            weights[k] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
            height += weights[k] * (all->corners[i + k].at[2] - point[2] * TRIANGLE_MESH_UNIT);
        }
        if (weights[0] * weights[1] > 0 && weights[0] * weights[2] > 0 && height * weights[0] > 0)
            winding += weights[0] > 0 ? 1 : -1;
    }
    return winding;
}

double triangle_mesh_distance(const triangle_mesh *all, const double point[3]) {
    double min_square = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double gap = (double)all->corners[i].at[axis] / TRIANGLE_MESH_UNIT - point[axis];
            square += gap * gap;
        }
        min_square = fmin(min_square, square);
    }
    return sqrt(min_square);
}
