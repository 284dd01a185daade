/* Expanding a mesh into 40-byte vertices and their indices.
 *
 * The eight floats of a vertex (position, normal and uv) are a linear function of its position. So
 * each corner is a sum of rows from a table, which compilers turn into SIMD, and is stored straight
 * from registers. A vertex must not be assembled on the stack and then copied: the wide loads of
 * the copy would stall on the narrow stores before them. All the arithmetic is exact. */
#include "mesh/buffers/corners.h"
#include "mesh/buffers/formats.h"
#include "mesh/buffers/tolerances.h"

enum { FLOATS = 8 };
_Static_assert(offsetof(ashlar_vertex, texture) == FLOATS * sizeof(float), "the floats come first");

/* The floats of a vertex on a face of one direction, with one turn of its texture. */
typedef struct face_frame {
    _Alignas(32) float at_origin[FLOATS];
    float per_cell[3][FLOATS]; /* Along each axis. */
} face_frame;

/* The arguments are the normal, the direction of u and the direction of v. */
#define FRAME(nx, ny, nz, ux, uy, uz, vx, vy, vz)                                                  \
    {                                                                                              \
        {0, 0, 0, nx, ny, nz, 0, 0},                                                               \
        {{1, 0, 0, 0, 0, 0, ux, vx}, {0, 1, 0, 0, 0, 0, uy, vy}, {0, 0, 1, 0, 0, 0, uz, vz}},      \
    }
#define TURNS(nx, ny, nz, ux, uy, uz, vx, vy, vz)                                                  \
    {                                                                                              \
        FRAME(nx, ny, nz, ux, uy, uz, vx, vy, vz),                                                 \
        FRAME(nx, ny, nz, vx, vy, vz, -(ux), -(uy), -(uz)),                                        \
        FRAME(nx, ny, nz, -(ux), -(uy), -(uz), -(vx), -(vy), -(vz)),                               \
        FRAME(nx, ny, nz, -(vx), -(vy), -(vz), ux, uy, uz),                                        \
    }

/* By face and turn. Unturned and seen from the front with Y up, u runs right and v runs down. */
static const face_frame FRAMES[6][4] = {
    TURNS(-1, 0, 0, 0, 0, 1, 0, -1, 0),  /* -X */
    TURNS(1, 0, 0, 0, 0, -1, 0, -1, 0),  /* +X */
    TURNS(0, -1, 0, 1, 0, 0, 0, 0, -1),  /* -Y */
    TURNS(0, 1, 0, 1, 0, 0, 0, 0, 1),    /* +Y */
    TURNS(0, 0, -1, -1, 0, 0, 0, -1, 0), /* -Z */
    TURNS(0, 0, 1, 1, 0, 0, 0, -1, 0),   /* +Z */
};

typedef struct writer {
    const ashlari_material_table *materials;
    ashlari_turns turns;
    const face_frame *const *frames; /* By face, for a material that turns no texture. */
    float growth;
    uint32_t lod;
    uint32_t index_size;
    ashlar_vertex *vertices;
    uint32_t vertex_count;
    char *next_index;
} writer;

/* A quad or a facet, in world cells. */
typedef struct rectangle {
    uint32_t face;
    float low[3]; /* Corner 0. */
    float first;  /* The length of the edge to corner 1. */
    float last;   /* And to corner 3. */
    ashlar_material_id material;
    ashlar_shade shade;
} rectangle;

/* No sum is ever -0, since each begins with a term that is not. */
ASHLARI_INLINE void write_vertices(const writer *w, const rectangle *r, ashlar_vertex to[4]) {
    /* ashlari_first_edge_axis() of each face. The last edge's is that of the opposite face. */
    static const uint8_t first_axes[6] = {2, 1, 0, 2, 1, 0};
    ASHLARI_ASSERT(first_axes[r->face] == ashlari_first_edge_axis((int)r->face));
    const face_frame *frame = w->frames[r->face];
    if (ASHLARI_UNLIKELY(w->turns.materials != NULL))
        frame = &FRAMES[r->face][ashlari_texture_turn(w->turns, r->material, r->face)];
    const float *first = frame->per_cell[first_axes[r->face]];
    const float *last = frame->per_cell[first_axes[r->face ^ 1]];
    float low[FLOATS];
    float to_first[FLOATS];
    float to_last[FLOATS];
    for (int i = 0; i < FLOATS; i++) {
        low[i] = frame->at_origin[i] + r->low[0] * frame->per_cell[0][i] +
                 r->low[1] * frame->per_cell[1][i] + r->low[2] * frame->per_cell[2][i];
        to_first[i] = low[i] + r->first * first[i];
        to_last[i] = r->last * last[i];
    }
    /* Only the position grows, so that a texture does not wrap around. The fourth float is the
     * normal's x, which no edge changes. */
    for (int i = 0; i < 4; i++) {
        const float along_first = w->growth * first[i];
        const float along_last = w->growth * last[i];
        low[i] -= along_first + along_last;
        to_first[i] += along_first - along_last;
        to_last[i] += 2 * along_last;
    }
    const ashlari_definition *definition = ashlari_traits_of(w->materials, r->material)->definition;
    const uint64_t texture = definition ? definition->material.textures[r->face] : 0;
    ASHLARI_UNROLL
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float *start = corner == 1 || corner == 2 ? to_first : low;
        float *floats = (float *)(void *)&to[corner];
        for (int i = 0; i < FLOATS; i++) floats[i] = corner < 2 ? start[i] : start[i] + to_last[i];
        const uint64_t ambient = 255 - 85 * ((uint32_t)r->shade.occlusion >> 2 * corner & 3);
        ashlari_store64(floats + FLOATS, texture | (uint64_t)r->material << 32 | ambient << 48 |
                                             (uint64_t)r->shade.light[corner] << 56);
    }
}

ASHLARI_INLINE void write_rectangle(writer *w, const rectangle *r) {
    ASHLARI_ASSERT(r->face < 6);
    write_vertices(w, r, w->vertices + w->vertex_count);
    ashlari_write_quad_indices(w->next_index, w->index_size, w->vertex_count, r->shade.diagonal);
    w->next_index += (size_t)6 * w->index_size;
    w->vertex_count += 4;
}

ASHLARI_INLINE void write_quad(writer *w, const ashlar_quad *quad, ashlar_shade shade) {
    const int32_t face = quad->face;
    const int32_t scale = 1 << w->lod;
    /* Swaps the sides of a negative face without a branch. */
    const int32_t swap = (quad->width ^ quad->height) & ((face & 1) - 1);
    rectangle r = {.face = quad->face,
                   .first = (float)(scale * (quad->width ^ swap)),
                   .last = (float)(scale * (quad->height ^ swap)),
                   .material = quad->material,
                   .shade = shade};
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        r.low[axis] = (float)(scale * (quad->cell[axis] + (face == 2 * axis + 1)));
    write_rectangle(w, &r);
}

ASHLARI_INLINE void write_facet(writer *w, const ashlar_facet *facet) {
    const ashlar_material_box *box = &facet->box;
    const float scale = (float)(1 << w->lod) / 16;
    const int first = ashlari_first_edge_axis(facet->face);
    const int last = ashlari_last_edge_axis(facet->face);
    rectangle r = {.face = facet->face,
                   .first = scale * (float)(box->max[first] - box->min[first]),
                   .last = scale * (float)(box->max[last] - box->min[last]),
                   .material = facet->material,
                   .shade = facet->shade};
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        r.low[axis] = scale * (float)(16 * facet->cell[axis] + box->min[axis]);
    write_rectangle(w, &r);
}

ASHLARI_INLINE void set_growth(writer *w, bool grows) {
    w->growth = grows ? ASHLARI_QUAD_GROWTH * (float)(1 << w->lod) : 0;
}

ASHLARI_INLINE void write_blocks(writer *w, const ashlar_mesh *mesh, size_t pass, bool grows) {
    const ashlar_mesh_info *info = &mesh->info;
    /* Unmerged cubes meet corner to corner. Whatever else they meet grows over them. */
    set_growth(w, grows && (info->mesher != ASHLAR_MESHER_FACES || w->lod > 0));
    const ashlar_quad *quads = mesh->quads;
    const ashlar_shade *shades = mesh->shades;
    const uint32_t first = info->quad_starts[6 * pass];
    const uint32_t end = info->quad_starts[6 * pass + 6];
    if (shades) {
        for (uint32_t i = first; i < end; i++) write_quad(w, &quads[i], shades[i]);
    } else {
        for (uint32_t i = first; i < end; i++) write_quad(w, &quads[i], ASHLARI_NO_SHADE);
    }
    set_growth(w, grows);
    for (uint32_t i = info->facet_starts[pass]; i < info->facet_starts[pass + 1]; i++)
        write_facet(w, &mesh->facets[i]);
}

/* The free vertices are written first, so that their indices need no offset. */
void ashlari_write_wide(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot,
                        const ashlar_buffers *to) {
    const ashlar_mesh_info *info = &mesh->info;
    const face_frame *frames[6];
    for (uint32_t face = 0; face < 6; face++)
        frames[face] = &FRAMES[face][ashlari_upright_turn(snapshot->settings.up, face)];
    writer w = {.materials = snapshot->materials,
                .turns = ashlari_turns_of(snapshot),
                .frames = frames,
                .lod = info->level,
                .index_size = to->index_size,
                .vertices = to->vertices,
                .vertex_count = info->vertex_count,
                .next_index = to->indices};
    if (w.vertex_count) memcpy(w.vertices, mesh->vertices, w.vertex_count * sizeof *w.vertices);
    for (size_t pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        if (to->format == ASHLAR_BUFFERS_WIDE)
            write_blocks(&w, mesh, pass, pass < ashlari_first_exact_pass(to));
        const uint32_t count = info->index_starts[pass + 1] - info->index_starts[pass];
        if (count == 0) continue;
        ashlari_copy_indices(w.next_index, w.index_size, mesh->indices + info->index_starts[pass],
                             count);
        w.next_index += (size_t)count * w.index_size;
    }
    ASHLARI_ASSERT(w.vertex_count <= to->vertex_capacity);
    ASHLARI_ASSERT((size_t)(w.next_index - (char *)to->indices) / w.index_size <=
                   to->index_capacity);
}
