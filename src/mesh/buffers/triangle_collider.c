/* A smooth mesh as a triangle collider. Vertices at the same position are welded into one point,
 * and skirts and the triangles of blocks are left out. */
#include "mesh/buffers/triangle_collider.h"

#include "mesh/buffers/mesh.h"
#include "mesh/buffers/tolerances.h"

/* One allocation: this header, the triangles, then the points. */
struct ashlar_triangle_collider {
    ashlari_object object;
    size_t point_count;
    size_t triangle_count;
    float *points;
    ashlar_collider_triangle triangles[];
};

/* A hash table, with linear probing, from a position to the first vertex that has it. */
typedef struct weld {
    const ashlar_vertex *vertices;
    const uint32_t *indices; /* May be NULL. */
    size_t capacity;
    uint32_t *firsts;  /* A vertex index plus one, or 0 for a free slot. */
    uint32_t *numbers; /* For each vertex in use, the index of its point. */
    uint32_t count;
} weld;

static uint32_t vertex_at(const weld *work, size_t corner) {
    return work->indices ? work->indices[corner] : (uint32_t)corner;
}

/* Gives a vertex the point of an earlier one at the same position, or else a new point. */
static void number_vertex(weld *work, uint32_t vertex) {
    ASHLARI_ASSERT(work->count < work->capacity);
    const float *position = work->vertices[vertex].position;
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash + (uint64_t)(int64_t)(position[axis] * ASHLARI_VERTEX_GRID)) *
               0x9E3779B97F4A7C15U;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *first = &work->firsts[at & (work->capacity - 1)];
        if (*first == 0) {
            *first = vertex + 1;
            work->numbers[vertex] = work->count++;
            return;
        }
        const float *other = work->vertices[*first - 1].position;
        if (other[0] != position[0] || other[1] != position[1] || other[2] != position[2]) continue;
        work->numbers[vertex] = work->numbers[*first - 1];
        return;
    }
}

static void fill(ashlar_triangle_collider *collider, const weld *work) {
    for (size_t i = 0; i < collider->triangle_count; i++) {
        ashlar_collider_triangle *triangle = &collider->triangles[i];
        ashlar_material_id materials[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t index = vertex_at(work, 3 * i + corner);
            ASHLARI_ASSERT(work->numbers[index] < work->count);
            triangle->points[corner] = work->numbers[index];
            memcpy(collider->points + (size_t)3 * work->numbers[index],
                   work->vertices[index].position, 3 * sizeof(float));
            materials[corner] = work->vertices[index].material;
        }
        /* The majority's material, or the first corner's if all three differ. */
        triangle->material = materials[materials[1] == materials[2]];
        triangle->reserved = 0;
    }
}

ashlar_status ashlari_triangle_collider_weld(ashlari_heap *heap, const ashlar_vertex *vertices,
                                             size_t vertex_count, const uint32_t *indices,
                                             size_t index_count,
                                             ashlar_triangle_collider **out_collider) {
    weld work = {vertices, indices, .capacity = (size_t)4 << ashlari_highest_bit(vertex_count)};
    const size_t work_size = (work.capacity + vertex_count) * sizeof(uint32_t);
    work.firsts = ashlari_allocate_zeroed(heap, work_size);
    if (!work.firsts) return ASHLAR_ERROR_MEMORY;
    work.numbers = work.firsts + work.capacity;
    for (size_t i = 0; i < index_count; i++) number_vertex(&work, vertex_at(&work, i));

    ashlar_triangle_collider *collider = ashlari_content_create(
        heap,
        sizeof *collider + index_count / 3 * sizeof(ashlar_collider_triangle) +
            sizeof(float) * 3 * work.count,
        NULL);
    if (collider) {
        collider->point_count = work.count;
        collider->triangle_count = index_count / 3;
        collider->points = (float *)(collider->triangles + index_count / 3);
        fill(collider, &work);
    }
    ashlari_free(heap, work.firsts, work_size);
    *out_collider = collider;
    return collider ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

ashlar_status ashlar_triangle_collider_create(const ashlar_mesh *mesh,
                                              ashlar_triangle_collider **out_collider) {
    if (!out_collider) return ASHLAR_ERROR_ARGUMENT;
    *out_collider = NULL;
    if (mesh && !ashlari_mesher_is_smooth(mesh->info.mesher)) return ASHLAR_ERROR_ARGUMENT;
    if (!mesh || mesh->info.vertex_count == mesh->info.block_vertex_count) return ASHLAR_OK;
    return ashlari_triangle_collider_weld(
        mesh->branch.object.heap, mesh->vertices, mesh->info.vertex_count, mesh->indices,
        mesh->info.index_starts[ASHLAR_MESH_PASSES] - mesh->info.skirt_index_count -
            mesh->info.block_index_count,
        out_collider);
}

void ashlar_triangle_collider_destroy(ashlar_triangle_collider *collider) {
    ashlari_release(collider);
}

ashlar_status ashlar_triangle_collider_get_points(const ashlar_triangle_collider *collider,
                                                  const float **out_points, size_t *out_count) {
    if (out_points) *out_points = collider ? collider->points : NULL;
    if (out_count) *out_count = collider && out_points ? collider->point_count : 0;
    return out_points && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_triangle_collider_get_triangles(const ashlar_triangle_collider *collider,
                                                     const ashlar_collider_triangle **out_triangles,
                                                     size_t *out_count) {
    if (out_triangles) *out_triangles = collider ? collider->triangles : NULL;
    if (out_count) *out_count = collider && out_triangles ? collider->triangle_count : 0;
    return out_triangles && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
