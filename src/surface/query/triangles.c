#include "surface/query/triangles.h"

#include "surface/bank.h"
#include "surface/bend.h"
#include "surface/crease.h"
#include "surface/dual_vertex.h"

/* A cube of the chunk at hand, and what its corners are. */
typedef struct unit_cube {
    int32_t at[3]; /* From 0 to 15. */
    uint32_t signs;
    uint32_t blocks;
    uint32_t banks; /* Its faces: see ashlari_bank_faces(). */
} unit_cube;

/* Its loops. Segment n starts at crossing n. */
typedef struct traced_cube {
    ashlari_cube_case known;
    ashlari_contour_segment segments[12];
    ashlar_vertex vertices[12];
    bool is_planar[12];
} traced_cube;

ASHLARI_INLINE void corner_of(const int32_t cube[3], uint32_t corner, int32_t out_at[3]) {
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) out_at[axis] = cube[axis] + (int32_t)(corner >> axis & 1);
}

/* Edges are numbered here as in ashlari_cube_case::edges. */
ASHLARI_INLINE uint32_t high_end(uint32_t edge) {
    return edge / 3 | 1U << edge % 3;
}

ASHLARI_INLINE uint8_t inside_end(uint32_t signs, uint32_t edge) {
    return (uint8_t)(signs >> edge / 3 & 1 ? edge / 3 : high_end(edge));
}

static ashlari_crossing crossing_on(const int32_t cube[3], uint32_t edge) {
    int32_t at[3];
    corner_of(cube, edge / 3, at);
    return (ashlari_crossing){
        {(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2]}, (uint8_t)(edge % 3), false};
}

static void read_roles(ashlari_terrain *terrain, const int32_t chunk[3], unit_cube *cube) {
    for (uint32_t outside = ~cube->signs & 0xFF; outside; outside &= outside - 1) {
        const uint32_t corner = ashlari_lowest_bit(outside);
        int32_t cell[3];
        corner_of(cube->at, corner, cell);
        for (int axis = 0; axis < 3; axis++) cell[axis] += 16 * chunk[axis];
        const ashlari_terrain_chunk *part = ashlari_terrain_chunk_of(terrain, cell);
        if (!(part->flags & ASHLARI_CHUNK_HAS_BANKS)) continue;
        ashlar_overlay_id overlay;
        const ashlari_role role =
            terrain->source->role_of(terrain, terrain->source->read(terrain, part, cell, &overlay));
        cube->blocks |= (uint32_t)(role == ASHLARI_ROLE_BLOCK) << corner;
    }
    cube->banks = ashlari_bank_faces(cube->signs, cube->blocks);
}

/* Where a cube's corners are from its first. The fourth float lets compilers use vectors. */
static const float CORNERS[8][4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                    {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};

/* Sets the position of the crossing on an edge, which is `along` from its low end unless a block
 * moves it. `count` is 3, or 4 for a whole vector. */
ASHLARI_INLINE void set_position(const unit_cube *cube, uint32_t edge, float along, size_t count,
                                 float *restrict out_position) {
    if (ASHLARI_UNLIKELY(cube->blocks) && cube->blocks & (1U << edge / 3 | 1U << high_end(edge)))
        along = ashlari_raise_to_block(along, 0.5F, cube->signs >> edge / 3 & 1);
    const float first[4] = {(float)cube->at[0] + 0.5F, (float)cube->at[1] + 0.5F,
                            (float)cube->at[2] + 0.5F};
    for (size_t i = 0; i < count; i++)
        out_position[i] = first[i] + CORNERS[edge / 3][i] + CORNERS[1U << edge % 3][i] * along;
}

ASHLARI_INLINE float snap_fraction(float fraction) {
    return (float)ashlari_crossing_steps(fraction) / ASHLARI_VERTEX_GRID;
}

static ashlari_contour_segment segment_through(const unit_cube *cube, ashlar_face face,
                                               uint32_t crossing) {
    const int flags =
        (ashlari_face_is_ambiguous(cube->signs, face) ? ASHLARI_SEGMENT_COMPLEX_SQUARE : 0) |
        (cube->banks >> face & 1 ? ASHLARI_SEGMENT_BANK : 0);
    return (ashlari_contour_segment){
        (uint16_t)crossing,
        face,
        (uint8_t)flags,
        {(uint8_t)cube->at[0], (uint8_t)cube->at[1], (uint8_t)cube->at[2]},
        1};
}

/* Makes the segments, and returns their number. The caller places the points. */
static uint32_t trace(const unit_cube *cube, traced_cube *out) {
    ashlari_cube_case_derive(cube->signs, &out->known);
    uint32_t count = 0;
    for (const uint8_t *length = out->known.loop_lengths; *length; length++) count += *length;
    for (uint32_t i = 0; i < count; i++)
        out->segments[i] = segment_through(cube, out->known.faces[i], i);
    return count;
}

static ashlari_loop_view loop_of(const traced_cube *traced, uint32_t first, uint32_t count) {
    const uint8_t *cube = traced->segments[first].corner;
    return (ashlari_loop_view){traced->segments + first, count, {cube[0], cube[1], cube[2]}};
}

ASHLARI_INLINE void add_triangle(ashlari_cube_triangles *out, const float a[3], const float b[3],
                                 const float c[3], uint8_t solid) {
    ASHLARI_ASSERT(out->count < sizeof out->items / sizeof out->items[0]);
    ashlari_cube_triangle *triangle = &out->items[out->count++];
    memcpy(triangle->corners[0], a, sizeof triangle->corners[0]);
    memcpy(triangle->corners[1], b, sizeof triangle->corners[1]);
    memcpy(triangle->corners[2], c, sizeof triangle->corners[2]);
    triangle->solid = solid;
}

/* Joins `apex` to a segment that stays in the surface. */
static void fill_segment(const ashlari_hermite_data *points, const ashlari_contour_segment *segment,
                         uint32_t end, const float apex[3], uint8_t solid,
                         ashlari_cube_triangles *out) {
    const float *from = points->vertices[segment->crossing].position;
    float bend[3];
    if (ashlari_find_bend(points, segment, end, bend) != ASHLARI_STRAIGHT) {
        add_triangle(out, apex, from, bend, solid);
        from = bend;
    }
    add_triangle(out, apex, from, points->vertices[end].position, solid);
}

/* Marching cubes */

ASHLARI_INLINE void read_corners(const ashlari_octet *octet, const unit_cube *cube,
                                 int32_t out_values[8]) {
    const uint32_t crosses = (cube->at[0] == 15) | (uint32_t)(cube->at[1] == 15) << 1 |
                             (uint32_t)(cube->at[2] == 15) << 2;
    const uint32_t first = ashlari_cell_index(cube->at);
    /* The step to the next cell along each axis, which may wrap around into another chunk. */
    uint32_t steps[3];
    ASHLARI_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        steps[axis] = (1 - 16 * (crosses >> axis & 1)) << 4 * axis;
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        const ashlari_terrain_chunk *part = octet->chunks[i & crosses];
        const uint32_t index =
            first + (i & 1) * steps[0] + (i >> 1 & 1) * steps[1] + (i >> 2) * steps[2];
        /* As ashlari_density_resolve(), but with no branch on the sign. */
        const int32_t outside = (int32_t)(cube->signs >> i & 1) - 1;
        const int32_t size =
            ((int8_t)part->densities[index & part->density_mask] ^ outside) - outside;
        const int32_t resolved =
            (uint32_t)size - 1 < ASHLARI_MAX_DENSITY ? size : ASHLARI_MAX_DENSITY;
        out_values[i] = (resolved ^ outside) - outside;
    }
}

ASHLARI_INLINE float interpolate(const int32_t values[8], uint32_t edge) {
    return snap_fraction(ashlari_crossing_fraction(values[edge / 3], values[high_end(edge)]));
}

static ASHLARI_NOINLINE void march_bank(const unit_cube *cube, const int32_t values[8],
                                        ashlari_cube_triangles *out) {
    traced_cube traced;
    const uint8_t *edges = traced.known.edges;
    const uint32_t count = trace(cube, &traced);
    for (uint32_t i = 0; i < count; i++)
        set_position(cube, edges[i], interpolate(values, edges[i]), 3, traced.vertices[i].position);
    const ashlari_hermite_data points = {
        .origin = {0.5F, 0.5F, 0.5F}, .stride = 1, .vertices = traced.vertices};
    uint32_t first = 0;
    for (const uint8_t *length = traced.known.loop_lengths; *length; first += *length++) {
        const ashlari_loop_view loop = loop_of(&traced, first, *length);
        float apex[3];
        ashlari_position_store(&points, ashlari_loop_apex(&points, &loop), apex);
        for (uint32_t i = 0; i < loop.count; i++) {
            const uint32_t end = first + (i + 1) % loop.count;
            fill_segment(&points, &loop.segments[i], end, apex,
                         inside_end(cube->signs, edges[first + i]), out);
        }
    }
}

static void march(ashlari_terrain *terrain, const ashlari_octet *octet, unit_cube *cube,
                  ashlari_cube_triangles *out) {
    int32_t values[8];
    read_corners(octet, cube, values);
    if (octet->flags & ASHLARI_CHUNK_HAS_BANKS) read_roles(terrain, octet->chunks[0]->at, cube);
    if (cube->banks) {
        march_bank(cube, values, out);
        return;
    }
    for (uint64_t digits = ashlari_packed_cases[cube->signs]; digits; digits >>= 4) {
        float points[7][4];
        const uint8_t solid = inside_end(cube->signs, ashlari_packed_edges[digits & 15]);
        uint32_t count = 0;
        for (; digits & 15; digits >>= 4, count++) {
            ASHLARI_ASSERT(count < 7);
            const uint32_t edge = ashlari_packed_edges[digits & 15];
            set_position(cube, edge, interpolate(values, edge), 4, points[count]);
        }
        for (uint32_t i = 2; i < count; i++)
            add_triangle(out, points[0], points[i - 1], points[i], solid);
    }
}

/* Dual contouring */

static ashlari_hermite_data points_in_focus(ashlari_terrain *terrain, ashlar_vertex *vertices,
                                            bool *is_planar) {
    return (ashlari_hermite_data){.samples =
                                      ashlari_focus_sample(&terrain->focus, (const int32_t[3]){0}),
                                  .load = ashlari_focus_load,
                                  .user = terrain,
                                  .origin = {0.5F, 0.5F, 0.5F},
                                  .stride = 1,
                                  .vertices = vertices,
                                  .is_planar = is_planar};
}

/* Where a key goes in one of the caches. Neighbours along any axis get different places. */
ASHLARI_INLINE uint32_t place_of(uint32_t key) {
    return key * 0x9E3779B1U >> 25;
}
_Static_assert(ASHLARI_CACHED_ITEMS == 1 << (32 - 25), "a place is the top bits of a product");

/* Marks a place as used, and returns whether it was. */
ASHLARI_INLINE bool take_place(uint64_t *used, uint32_t place) {
    const bool was_used = used[place / 64] >> place % 64 & 1;
    used[place / 64] |= ashlari_bit(place % 64);
    return was_used;
}

static void interpolate_with_normal(const int8_t *low, ashlari_crossing crossing,
                                    ashlar_vertex *out_point) {
    const int8_t *high = low + ashlari_field_step(crossing.axis);
    const float fraction = ashlari_crossing_fraction(*low, *high);
    float slopes[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = ashlari_field_step(axis);
        slopes[axis] = ashlari_crossing_slope(low[-step] - low[step], high[-step] - high[step],
                                              fraction, *low - *high, -(axis == crossing.axis));
    }
    const float scale = ashlari_inverse_length(slopes[0], slopes[1], slopes[2]);
    for (int axis = 0; axis < 3; axis++) out_point->normal[axis] = slopes[axis] * scale;
    out_point->position[crossing.axis] =
        (float)crossing.at[crossing.axis] + 0.5F + snap_fraction(fraction);
}

/* Sets point `index` to that on an edge of `cube`. */
static void place_point(ashlari_terrain *terrain, const unit_cube *cube, uint32_t edge,
                        const ashlari_hermite_data *points, uint32_t index) {
    const ashlari_crossing crossing = crossing_on(cube->at, edge);
    const int32_t at[3] = {crossing.at[0], crossing.at[1], crossing.at[2]};
    const uint32_t key = (uint32_t)ashlari_edge_index(at[0], at[1], at[2], crossing.axis) |
                         terrain->focus.parity << 16;
    ashlari_cached_point *cached = &terrain->focus.points[place_of(key)];
    ashlar_vertex *point = &points->vertices[index];
    if (!take_place(terrain->focus.has_point, place_of(key)) || cached->key != key) {
        ashlar_box around = {{at[0] - 1, at[1] - 1, at[2] - 1}, {at[0] + 1, at[1] + 1, at[2] + 1}};
        around.max[crossing.axis]++;
        ashlari_focus_load(terrain, &around);
        interpolate_with_normal(ashlari_sample_at(points, at), crossing, point);
        (void)ashlari_sharpen_point(points, crossing, index);
        *cached = (ashlari_cached_point){key,
                                         points->is_planar[index],
                                         point->position[crossing.axis] - 0.5F -
                                             (float)crossing.at[crossing.axis],
                                         {point->normal[0], point->normal[1], point->normal[2]}};
    }
    set_position(cube, edge, cached->along, 3, point->position);
    memcpy(point->normal, cached->normal, sizeof point->normal);
    points->is_planar[index] = cached->is_planar;
}

/* The index of an edge in ashlari_cached_cube's arrays: four for each axis. Bit 0 is its place
 * along the next axis, and bit 1 along the one after. */
static uint32_t number_of(uint32_t edge) {
    const uint32_t axis = edge % 3;
    return 4 * axis + (edge / 3 >> (axis + 1) % 3 & 1) + 2 * (edge / 3 >> (axis + 2) % 3 & 1);
}

ASHLARI_INLINE uint32_t edge_numbered(uint32_t number) {
    return ashlari_packed_edges[number + 1];
}

static unit_cube unpack(const ashlari_cached_cube *cached) {
    return (unit_cube){{cached->index & 15, cached->index >> 4 & 15, cached->index >> 8 & 15},
                       cached->signs,
                       cached->blocks,
                       cached->banks};
}

static void fill_cached_cube(ashlari_terrain *terrain, const int32_t at[3], uint32_t key,
                             ashlari_cached_cube *cached) {
    const ashlar_box corners = {{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}};
    ashlari_focus_load(terrain, &corners);
    unit_cube cube = {.at = {at[0], at[1], at[2]}};
    const int8_t *first = ashlari_focus_sample(&terrain->focus, at);
    ASHLARI_UNROLL
    for (ptrdiff_t i = 0; i < 8; i++) {
        const int8_t value =
            first[i % 2 + i / 2 % 2 * ashlari_field_step(1) + i / 4 * ashlari_field_step(2)];
        cube.signs |= (uint32_t)(value > 0) << i;
    }
    read_roles(terrain, terrain->focus.chunk, &cube);
    *cached = (ashlari_cached_cube){.index = (uint16_t)key,
                                    .signs = (uint8_t)cube.signs,
                                    .blocks = (uint8_t)cube.blocks,
                                    .banks = (uint8_t)cube.banks};
    traced_cube traced;
    trace(&cube, &traced);
    const uint8_t *edges = traced.known.edges;
    uint32_t start = 0;
    for (uint8_t loop = 0; traced.known.loop_lengths[loop]; loop++) {
        const uint32_t end = start + traced.known.loop_lengths[loop];
        for (uint32_t i = start; i < end; i++) {
            const uint32_t number = number_of(edges[i]);
            const ashlari_crossing crossing = crossing_on(at, edges[i]);
            cached->joined |=
                (uint16_t)((uint32_t)ashlari_joins_across(&traced.segments[i], &crossing)
                           << number);
            cached->loops[number] = loop;
            cached->faces[number] = traced.segments[i].face;
            cached->ends[number] = (uint8_t)number_of(edges[i + 1 == end ? start : i + 1]);
        }
        start = end;
    }
}

/* A cube of the chunk in focus. The result is valid until the next call. */
ASHLARI_INLINE ashlari_cached_cube *cube_at(ashlari_terrain *terrain, const int32_t at[3]) {
    ASHLARI_ASSERT((at[0] | at[1] | at[2]) >> 4 == 0);
    const uint32_t key = ashlari_cell_index(at) | terrain->focus.parity << 12;
    ashlari_cached_cube *cached = &terrain->focus.cubes[place_of(key)];
    if (!take_place(terrain->focus.has_cube, place_of(key)) || cached->index != key)
        fill_cached_cube(terrain, at, key, cached);
    return cached;
}

static void place_vertices(ashlari_terrain *terrain, ashlari_cached_cube *cached) {
    const unit_cube cube = unpack(cached);
    traced_cube traced;
    const ashlari_hermite_data points = points_in_focus(terrain, traced.vertices, traced.is_planar);
    const uint32_t count = trace(&cube, &traced);
    for (uint32_t i = 0; i < count; i++)
        place_point(terrain, &cube, traced.known.edges[i], &points, i);
    uint32_t first = 0;
    for (size_t k = 0; traced.known.loop_lengths[k]; first += traced.known.loop_lengths[k++]) {
        const ashlari_loop_view loop = loop_of(&traced, first, traced.known.loop_lengths[k]);
        ashlari_vec3 at;
        (void)ashlari_place_dual_vertex(&points, &loop, &at);
        float position[3];
        ashlari_position_store(&points, at, position);
        for (int axis = 0; axis < 3; axis++)
            cached->vertices[k][axis] = (int16_t)(position[axis] * ASHLARI_VERTEX_GRID);
    }
    cached->has_vertices = true;
}

/* One of the four cubes around a crossing, and the crossing's edge in it. */
typedef struct ring_member {
    int32_t cube[3];
    uint32_t edge; /* By number_of(). */
} ring_member;

/* Moves on to the cube across the segment that starts at the crossing, if it is joined across. */
ASHLARI_INLINE bool step_across(ashlari_terrain *terrain, ring_member *member) {
    const ashlari_cached_cube *cached = cube_at(terrain, member->cube);
    ASHLARI_ASSERT((cached->signs >> edge_numbered(member->edge) / 3 ^
                    cached->signs >> high_end(edge_numbered(member->edge))) &
                   1);
    if (!(cached->joined >> member->edge & 1)) return false;
    const uint32_t face = cached->faces[member->edge];
    member->cube[face / 2] += face & 1 ? 1 : -1;
    member->edge ^= face / 2 == (member->edge / 4 + 1) % 3 ? 1 : 2;
    return true;
}

static void get_vertex(ashlari_terrain *terrain, const ring_member *member, float out_position[3]) {
    ashlari_cached_cube *cached = cube_at(terrain, member->cube);
    if (!cached->has_vertices) place_vertices(terrain, cached);
    const int16_t *steps = cached->vertices[cached->loops[member->edge]];
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] = (float)steps[axis] / ASHLARI_VERTEX_GRID;
}

static void add_quad(ashlari_terrain *terrain, const ring_member ring[4], const float normal[3],
                     uint8_t solid, ashlari_cube_triangles *out) {
    float positions[4][3];
    ashlari_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        get_vertex(terrain, &ring[(4 - i) % 4], positions[i]);
        corners[i] = vec3_of_floats(positions[i]);
    }
    const int first = ashlari_choose_diagonal(corners, vec3_of_floats(normal));
    add_triangle(out, positions[first], positions[first + 1], positions[first + 2], solid);
    add_triangle(out, positions[first], positions[first + 2], positions[(first + 3) % 4], solid);
}

/* Adds the triangles of the segment that starts at edge `number` of a cube. A quad belongs to the
 * lowest of its four cubes. */
static void contour_segment(ashlari_terrain *terrain, const ashlari_cached_cube *own,
                            uint32_t number, ashlari_cube_triangles *out) {
    const unit_cube cube = unpack(own);
    ring_member ring[5] = {{{cube.at[0], cube.at[1], cube.at[2]}, number}};
    uint32_t joins = 0;
    for (; joins < 4; joins++) {
        ring[joins + 1] = ring[joins];
        if (!step_across(terrain, &ring[joins + 1])) break;
    }
    if (joins == 4 && number % 4 != 3) return;

    ashlar_vertex ends[2];
    bool is_planar[2];
    const ashlari_hermite_data points = points_in_focus(terrain, ends, is_planar);
    const uint32_t edges[2] = {edge_numbered(number), edge_numbered(own->ends[number])};
    const uint8_t solid = inside_end(cube.signs, edges[0]);
    place_point(terrain, &cube, edges[0], &points, 0);
    if (joins == 4) {
        add_quad(terrain, ring, ends[0].normal, solid, out);
        return;
    }
    float vertex[3];
    get_vertex(terrain, &ring[0], vertex);
    if (joins > 0) {
        float next[3];
        get_vertex(terrain, &ring[1], next);
        add_triangle(out, vertex, ends[0].position, next, solid);
        return;
    }
    place_point(terrain, &cube, edges[1], &points, 1);
    const ashlari_contour_segment segment = segment_through(&cube, own->faces[number], 0);
    fill_segment(&points, &segment, 1, vertex, solid, out);
}

static bool may_have_crease(ashlari_terrain *terrain, const int32_t at[3]) {
    ashlari_focus *focus = &terrain->focus;
    const uint32_t word = ashlari_cell_index(at) / 64;
    const uint64_t bit = ashlari_bit(ashlari_cell_index(at) % 64);
    if (!(focus->tested[word] & bit)) {
        const ashlar_box corners = {{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}};
        const ashlari_hermite_data points = points_in_focus(terrain, NULL, NULL);
        focus->creased[word] = (focus->tested[word] & focus->creased[word]) |
                               (ashlari_may_have_crease(&points, &corners) ? bit : 0);
        focus->tested[word] |= bit;
    }
    return focus->creased[word] & bit;
}

/* The triangles at a crossing lie in the cubes around its edge, unless one of those has a crease.
 */
static bool is_wanted(ashlari_terrain *terrain, const int32_t chunk[3], const int32_t at[3],
                      uint32_t edge, const ashlari_cube_filter *filter) {
    ashlar_box ring;
    ashlar_box cubes;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int32_t sample = at[axis] + (int32_t)(edge / 3 >> axis & 1);
        ring.min[axis] = ashlari_max(sample - (axis != edge % 3), 0);
        ring.max[axis] = ashlari_min(sample, 15);
        cubes.min[axis] = 16 * chunk[axis] + ring.min[axis];
        cubes.max[axis] = 16 * chunk[axis] + ring.max[axis];
    }
    const ashlar_box grown = ashlari_box_grow(&cubes, 1);
    if (!filter->may_touch(filter->user, &grown)) return false;
    ashlari_focus_on(terrain, chunk);
    if (filter->may_touch(filter->user, &cubes)) return true;
    ASHLARI_EACH_IN_BOX (member, &ring) {
        if (may_have_crease(terrain, member)) return true;
    }
    return false;
}

static ASHLARI_NOINLINE void contour(ashlari_terrain *terrain, const int32_t chunk[3],
                                     const unit_cube *cube, const ashlari_cube_filter *filter,
                                     ashlari_cube_triangles *out) {
    for (uint64_t digits = ashlari_packed_cases[cube->signs]; digits; digits >>= 4) {
        const uint32_t digit = digits & 15;
        if (!digit || !is_wanted(terrain, chunk, cube->at, ashlari_packed_edges[digit], filter))
            continue;
        const ashlari_cached_cube own = *cube_at(terrain, cube->at);
        contour_segment(terrain, &own, digit - 1, out);
    }
}

void ashlari_cube_triangulate(ashlari_terrain *terrain, const ashlari_octet *octet,
                              const int32_t cube[3], uint32_t signs,
                              const ashlari_cube_filter *filter, ashlari_cube_triangles *out) {
    ASHLARI_ASSERT(signs > 0 && signs < 255 && octet->chunks[0]->at[0] == cube[0] >> 4);
    out->count = 0;
    unit_cube local = {.at = {cube[0] & 15, cube[1] & 15, cube[2] & 15}, .signs = signs};
    if (terrain->is_dual) {
        contour(terrain, octet->chunks[0]->at, &local, filter, out);
    } else {
        march(terrain, octet, &local, out);
    }
}

/* The samples on which a cube's triangles depend. Dual contouring reads around the cube's
 * neighbours too, but not those in other chunks. */
static ashlar_box samples_read(const ashlari_terrain *terrain, const int32_t cube[3]) {
    const int32_t reach = terrain->is_dual ? ASHLARI_CREASE_REACH : 0;
    ashlar_box samples;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t within = cube[axis] & 15;
        samples.min[axis] = cube[axis] - (terrain->is_dual && within > 0) - reach;
        samples.max[axis] = cube[axis] + (terrain->is_dual && within < 15) + reach + 1;
    }
    return samples;
}

void ashlari_cube_describe(ashlari_terrain *terrain, const int32_t cube[3], uint32_t solid,
                           ashlari_triangle *out_triangle) {
    int32_t *cell = out_triangle->cell;
    corner_of(cube, solid, cell);
    out_triangle->material = terrain->source->read(terrain, ashlari_terrain_chunk_of(terrain, cell),
                                                   cell, &out_triangle->overlay);
    const ashlar_box samples = samples_read(terrain, cube);
    const ashlar_box chunks = ashlari_chunks_of(&samples);
    if (out_triangle->material == ASHLAR_UNKNOWN || terrain->unknown_is_air ||
        ashlari_box_is_single(&chunks))
        return;
    ASHLARI_EACH_IN_BOX (at, &chunks) {
        if (!(ashlari_terrain_chunk_at(terrain, at[0], at[1], at[2])->flags &
              ASHLARI_CHUNK_UNKNOWN))
            continue;
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = ashlari_min(ashlari_max(cell[axis], 16 * at[axis]), 16 * at[axis] + 15);
        out_triangle->material = ASHLAR_UNKNOWN;
        out_triangle->overlay = 0;
        return;
    }
}
