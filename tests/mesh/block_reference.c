/* A slow model of block meshing that shares no code with the library, and checks against it. */
#include "mesh/block_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ashlar_material kinds[BLOCK_KINDS] = {
    [GLASS] = {.pass = ASHLAR_PASS_TRANSLUCENT},
    [DIRT] = {.cull_group = 7},
    [WATER] = {.pass = ASHLAR_PASS_LIQUID, .cull_group = 9},
    [SLAB] = {.box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}},
    [LEAVES] = {.pass = ASHLAR_PASS_CUTOUT},
    [RED_GLASS] = {.pass = ASHLAR_PASS_TRANSLUCENT, .cull_group = 7},
    [BLUE_GLASS] = {.pass = ASHLAR_PASS_CUTOUT, .cull_group = 7},
    [GLASS_STEP] = {.pass = ASHLAR_PASS_TRANSLUCENT,
                    .cull_group = 7,
                    .box_count = 1,
                    .boxes = {{{0, 0, 5}, {16, 16, 16}}}},
    [STAIR] = {.box_count = 2, .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}},
    [SHALLOWS] = {.pass = ASHLAR_PASS_LIQUID,
                  .cull_group = 9,
                  .box_count = 1,
                  .boxes = {{{0, 0, 0}, {16, 14, 16}}}},
    [BARRIER] = {.pass = ASHLAR_PASS_NONE,
                 .cull_group = 7,
                 .box_count = 1,
                 .boxes = {{{0, 0, 0}, {16, 9, 16}}}},
    [FLOWER] = {.flags = ASHLAR_MATERIAL_CUSTOM},
    [RUBBLE] = {.box_count = 5},
    [VINES] = {.pass = ASHLAR_PASS_CUTOUT, .box_count = ASHLAR_MAX_MATERIAL_BOXES},
};

static void define_kind(block_model *blocks, int id, test_random *random) {
    ashlar_material *kind = &blocks->kinds[id];
    kind->struct_size = sizeof *kind;
    for (int face = 0; face < 6; face++) kind->textures[face] = 100 * id + face;
    memset(blocks->fills[id], kind->box_count == 0, sizeof blocks->fills[id]);
    for (ashlar_material_box *box = kind->boxes; box < kind->boxes + kind->box_count; box++) {
        for (int axis = 0; axis < 3 && id >= RUBBLE; axis++) {
            const int32_t low = random_int(random, -4, 15);
            const int32_t high = random_int(random, low < 0 ? 1 : low + 1, 19);
            box->min[axis] = low < 0 ? 0 : low;
            box->max[axis] = high > 16 ? 16 : high;
        }
        EACH_POINT (at, BOX(box->min[0], box->min[1], box->min[2], box->max[0] - 1, box->max[1] - 1,
                            box->max[2] - 1))
            blocks->fills[id][at[0]][at[1]][at[2]] = true;
    }
}

block_model *block_model_create(const int32_t first_chunk[3], test_random *random, bool plain) {
    block_model *blocks = calloc(1, sizeof *blocks);
    assert_non_null(blocks);
    blocks->dense = model_create(first_chunk, ASHLAR_AIR);
    if (!plain) memcpy(blocks->kinds, kinds, sizeof kinds);
    blocks->kinds[ASHLAR_AIR].pass = ASHLAR_PASS_NONE;
    for (int id = 1; id < BLOCK_KINDS; id++) define_kind(blocks, id, random);
    return blocks;
}

void block_model_destroy(block_model *blocks) {
    free(blocks->dense);
    free(blocks);
}

uint8_t *block_model_light(block_model *blocks, const int32_t cell[3]) {
    return &blocks->light[model_at(blocks->dense, cell) - blocks->dense->materials];
}

ashlar_world *block_model_world(const block_model *blocks, const ashlar_world_options *options) {
    ashlar_world *world = new_air_world(options);
    ashlar_edit *edit = begin_edit(world);
    for (int id = 1; id < BLOCK_KINDS; id++) ashlar_edit_set_material(edit, id, &blocks->kinds[id]);
    ashlar_edit_write_cells(edit, &blocks->dense->cells, blocks->dense->materials, NULL);
    ashlar_edit_write_channel(edit, &blocks->dense->cells, ASHLAR_CHANNEL_LIGHT, blocks->light,
                              NULL);
    commit_edit(edit);
    return world;
}

ashlar_mesh *build_mesh(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                        const ashlar_mesh_options *options) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    assert_ok(ashlar_mesh_build(halo, options, &mesh));
    ashlar_halo_destroy(halo);
    return mesh;
}

/* All that a mesh lends. */
typedef struct contents {
    ashlar_mesh_info info;
    const ashlar_quad *quads;
    const ashlar_shade *shades;
    const ashlar_facet *facets;
    const ashlar_custom_cell *customs;
    size_t quad_count, shade_count, facet_count, custom_count;
} contents;

static contents contents_of(const ashlar_mesh *mesh) {
    contents c = {.info.struct_size = sizeof c.info};
    if (mesh) assert_ok(ashlar_mesh_get_info(mesh, &c.info));
    assert_ok(ashlar_mesh_get_quads(mesh, &c.quads, &c.quad_count));
    assert_ok(ashlar_mesh_get_shades(mesh, &c.shades, &c.shade_count));
    assert_ok(ashlar_mesh_get_facets(mesh, &c.facets, &c.facet_count));
    assert_ok(ashlar_mesh_get_custom_cells(mesh, &c.customs, &c.custom_count));
    return c;
}

void assert_same_blocks(const ashlar_mesh *a, const ashlar_mesh *b) {
    const contents c[2] = {contents_of(a), contents_of(b)};
#define SAME(field) assert_memory_equal(&c[0].field, &c[1].field, sizeof c[0].field)
#define SAME_ARRAY(items, count)                                                                   \
    SAME(count);                                                                                   \
    assert_true(c[0].count == 0 || !memcmp(c[0].items, c[1].items, c[0].count * sizeof *c[0].items))
    SAME(info.quad_starts);
    SAME(info.facet_starts);
    SAME(info.bounds_min);
    SAME(info.bounds_max);
    SAME_ARRAY(quads, quad_count);
    SAME_ARRAY(shades, shade_count);
    SAME_ARRAY(facets, facet_count);
    SAME_ARRAY(customs, custom_count);
}

/* One mesh under test. Cells are counted from its corner, and arrays of them from -1. */
typedef struct trial {
    const block_model *blocks;
    uint32_t flags;
    int32_t side;
    contents mesh;
    ashlar_material_id *materials;
    uint8_t *lights;
    uint32_t (*owners)[6]; /* The quad on each face, counted from 1. */
    float low[3], high[3];
} trial;

#define AROUND(array, cell)                                                                        \
    (array)[(cell)[0] + 1 + (t->side + 2) * ((cell)[1] + 1 + (t->side + 2) * ((cell)[2] + 1))]

static int kind_index(ashlar_material_id id) {
    return id < BLOCK_KINDS ? id : STONE;
}

static const ashlar_material *kind_of(const trial *t, ashlar_material_id id) {
    return &t->blocks->kinds[kind_index(id)];
}

static bool is_drawn(const ashlar_material *kind) {
    return kind->pass != ASHLAR_PASS_NONE && !kind->flags;
}

static bool is_wall(const trial *t, const int32_t cell[3]) {
    const ashlar_material *kind = kind_of(t, AROUND(t->materials, cell));
    return is_drawn(kind) && kind->pass == ASHLAR_PASS_OPAQUE && kind->box_count == 0;
}

static bool may_hide(const trial *t, ashlar_material_id other, ashlar_material_id own) {
    const ashlar_material *a = kind_of(t, other);
    const ashlar_material *b = kind_of(t, own);
    const bool grouped = other == own || (a->cull_group && a->cull_group == b->cull_group);
    return is_drawn(a) &&
           (a->pass == ASHLAR_PASS_OPAQUE || (grouped && b->pass != ASHLAR_PASS_OPAQUE));
}

static ashlar_material_id beyond(const trial *t, const int32_t cell[3], int face) {
    int32_t at[3] = {cell[0], cell[1], cell[2]};
    at[face / 2] += face & 1 ? 1 : -1;
    return AROUND(t->materials, at);
}

/* Whether `face` of the sixteenth `part` of a cell has something against it that hides it. */
static bool is_covered(const trial *t, const int32_t cell[3], const int32_t part[3], int face) {
    int32_t at[3] = {part[0], part[1], part[2]};
    at[face / 2] += face & 1 ? 1 : -1;
    const ashlar_material_id own = AROUND(t->materials, cell);
    const ashlar_material_id other = at[face / 2] & 16 ? beyond(t, cell, face) : own;
    return t->blocks->fills[kind_index(other)][at[0] & 15][at[1] & 15][at[2] & 15] &&
           may_hide(t, other, own);
}

static bool shows_cube_face(const trial *t, const int32_t cell[3], int face) {
    const ashlar_material_id own = AROUND(t->materials, cell);
    if (!is_drawn(kind_of(t, own)) || kind_of(t, own)->box_count) return false;
    const ashlar_material_id other = beyond(t, cell, face);
    if (!kind_of(t, other)->box_count) return !may_hide(t, other, own);
    for (int i = 0; i < 256; i++) {
        int32_t part[3];
        part[face / 2] = face & 1 ? 15 : 0;
        part[(face / 2 + 1) % 3] = i % 16;
        part[(face / 2 + 2) % 3] = i / 16;
        if (!is_covered(t, cell, part, face)) return true;
    }
    return false;
}

/* Occlusion and light, at the corner of a face across `axis` that lies toward `u` and `v`, which
 * are 0 or 1. `front` is the cell that the face looks into. */
static void corner_shade(const trial *t, const int32_t front[3], int axis, int u, int v,
                         int out[2]) {
    bool open[4];
    int lights[4];
    for (int i = 0; i < 4; i++) {
        int32_t at[3] = {front[0], front[1], front[2]};
        if (i & 1) at[(axis + 1) % 3] += 2 * u - 1;
        if (i & 2) at[(axis + 2) % 3] += 2 * v - 1;
        open[i] = !is_wall(t, at) && (i < 3 || open[1] || open[2]);
        lights[i] = open[i] ? AROUND(t->lights, at) : 0;
    }
    const int count = open[0] + open[1] + open[2] + open[3];
    out[0] = t->flags & ASHLAR_MESH_OCCLUSION ? 4 - count : 0;
    out[1] = t->flags & ASHLAR_MESH_LIGHT
                 ? (int)lround((double)(lights[0] + lights[1] + lights[2] + lights[3]) / count)
                 : 255;
}

static int shade_part(const ashlar_shade *shade, int corner, int part) {
    return part ? shade->light[corner] : shade->occlusion >> 2 * corner & 3;
}

static void check_diagonal(const ashlar_shade *shade) {
    int lean[2];
    for (int part = 0; part < 2; part++)
        lean[part] = shade_part(shade, 0, part) + shade_part(shade, 2, part) -
                     shade_part(shade, 1, part) - shade_part(shade, 3, part);
    assert_int_equal(shade->diagonal, lean[0] ? lean[0] > 0 : lean[1] < 0);
    assert_int_equal(shade->reserved, 0);
}

static void note_point(trial *t, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        t->low[axis] = fminf(t->low[axis], point[axis]);
        t->high[axis] = fmaxf(t->high[axis], point[axis]);
    }
}

static void note_corners(trial *t, const float corners[12], int face) {
    const int b = (face / 2 + 1) % 3;
    const int c = (face / 2 + 2) % 3;
    float twice_area = 0;
    for (int i = 0; i < 4; i++) {
        const float *p = corners + 3 * i;
        const float *q = corners + 3 * ((i + 1) % 4);
        twice_area += p[b] * q[c] - p[c] * q[b];
        note_point(t, p);
    }
    assert_true(face & 1 ? twice_area > 0 : twice_area < 0);
}

/* What is blended across the quad must be, at each corner of each face in it, what the rule says.
 */
static void check_quad_shade(const trial *t, size_t index, const float corners[12],
                             const int32_t cell[3]) {
    const ashlar_quad *quad = &t->mesh.quads[index];
    const int axis = quad->face / 2;
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    int32_t front[3] = {cell[0], cell[1], cell[2]};
    front[axis] += quad->face & 1 ? 1 : -1;
    for (int point = 0; point < 4; point++) {
        int expected[2];
        int blended[2] = {0, 0};
        corner_shade(t, front, axis, point & 1, point >> 1, expected);
        for (int i = 0; i < 4; i++) {
            const int weight =
                (quad->width - abs((int)corners[3 * i + b] - cell[b] - (point & 1))) *
                (quad->height - abs((int)corners[3 * i + c] - cell[c] - (point >> 1)));
            for (int part = 0; part < 2; part++)
                blended[part] += weight * shade_part(&t->mesh.shades[index], i, part);
        }
        const int area = quad->width * quad->height;
        if (blended[0] != area * expected[0] || blended[1] != area * expected[1])
            fail_msg("face %d of cell %d %d %d has the wrong shade", quad->face, cell[0], cell[1],
                     cell[2]);
    }
}

static void paint_quad(trial *t, size_t index) {
    const ashlar_quad *quad = &t->mesh.quads[index];
    const uint32_t *range =
        t->mesh.info.quad_starts + 6 * kind_of(t, quad->material)->pass + quad->face;
    assert_true(quad->face < 6 && quad->width > 0 && quad->height > 0);
    assert_true(index >= range[0] && index < range[1]);
    float corners[12];
    assert_ok(ashlar_quad_get_corners(quad, corners));
    note_corners(t, corners, quad->face);
    if (t->flags) check_diagonal(&t->mesh.shades[index]);
    for (int i = 0; i < quad->width * quad->height; i++) {
        int32_t at[3] = {quad->cell[0], quad->cell[1], quad->cell[2]};
        at[(quad->face / 2 + 1) % 3] += i % quad->width;
        at[(quad->face / 2 + 2) % 3] += i / quad->width;
        assert_true((at[0] | at[1] | at[2]) < t->side && !AROUND(t->owners, at)[quad->face]);
        AROUND(t->owners, at)[quad->face] = (uint32_t)index + 1;
        if (t->flags) check_quad_shade(t, index, corners, at);
    }
}

static void assert_no_two_merge(const trial *t) {
    for (size_t i = 0; i < 2 * t->mesh.quad_count; i++) {
        const ashlar_quad *quad = &t->mesh.quads[i / 2];
        const int axis = (quad->face / 2 + 1 + (int)(i % 2)) % 3;
        uint8_t after[3] = {quad->cell[0], quad->cell[1], quad->cell[2]};
        after[axis] += i % 2 ? quad->height : quad->width;
        const uint32_t owner = AROUND(t->owners, after)[quad->face];
        if (!owner) continue;
        const ashlar_quad *next = &t->mesh.quads[owner - 1];
        /* Equal shades that meet in equal corners are even in that direction. */
        const bool same_shade =
            !t->flags ||
            !memcmp(&t->mesh.shades[i / 2], &t->mesh.shades[owner - 1], sizeof(ashlar_shade));
        assert_false(next->material == quad->material && same_shade &&
                     !memcmp(next->cell, after, 3) &&
                     (i % 2 ? next->width == quad->width : next->height == quad->height));
    }
}

static void check_facet_shade(const trial *t, const ashlar_facet *facet, const float corners[12]) {
    const int axis = facet->face / 2;
    int32_t front[3] = {facet->cell[0], facet->cell[1], facet->cell[2]};
    if (facet->box.min[axis] % 16 == 0) front[axis] += facet->face & 1 ? 1 : -1;
    for (int i = 0; i < 4; i++) {
        const double u = (double)corners[3 * i + (axis + 1) % 3] - facet->cell[(axis + 1) % 3];
        const double v = (double)corners[3 * i + (axis + 2) % 3] - facet->cell[(axis + 2) % 3];
        double blended[2] = {0, 0};
        for (int point = 0; point < 4; point++) {
            int shade[2];
            corner_shade(t, front, axis, point & 1, point >> 1, shade);
            for (int part = 0; part < 2; part++)
                blended[part] += shade[part] * (point & 1 ? u : 1 - u) * (point >> 1 ? v : 1 - v);
        }
        for (int part = 0; part < 2; part++)
            assert_int_equal(shade_part(&facet->shade, i, part), lround(blended[part]));
    }
    check_diagonal(&facet->shade);
}

/* Marks the sixteenths whose faces a facet covers. */
static void paint_facet(trial *t, size_t index, bool painted[6][16][16][16]) {
    const ashlar_facet *facet = &t->mesh.facets[index];
    const uint32_t *range = t->mesh.info.facet_starts + kind_of(t, facet->material)->pass;
    assert_true(index >= range[0] && index < range[1]);
    assert_int_equal(facet->material, AROUND(t->materials, facet->cell));
    float corners[12];
    assert_ok(ashlar_facet_get_corners(facet, corners));
    note_corners(t, corners, facet->face);
    check_facet_shade(t, facet, corners);
    ashlar_box parts;
    for (int axis = 0; axis < 3; axis++) {
        parts.min[axis] = facet->box.min[axis];
        parts.max[axis] = facet->box.max[axis] - 1;
    }
    const int axis = facet->face / 2;
    assert_int_equal(facet->box.min[axis], facet->box.max[axis]);
    parts.min[axis] = parts.max[axis] = facet->box.min[axis] - (facet->face & 1);
    EACH_POINT (at, &parts) {
        bool *mark = &painted[facet->face][at[0]][at[1]][at[2]];
        if (*mark) fail_msg("two facets overlap");
        *mark = true;
    }
}

/* The facets of a cell follow one another in their pass; `next` is where each pass has got to. */
static void check_shape(trial *t, const int32_t cell[3], uint32_t next[ASHLAR_MESH_PASSES]) {
    static bool painted[6][16][16][16];
    memset(painted, 0, sizeof painted);
    const ashlar_material_id id = AROUND(t->materials, cell);
    const uint8_t own[3] = {cell[0], cell[1], cell[2]};
    const ashlar_pass pass = kind_of(t, id)->pass;
    while (next[pass] < t->mesh.info.facet_starts[pass + 1] &&
           !memcmp(t->mesh.facets[next[pass]].cell, own, 3))
        paint_facet(t, next[pass]++, painted);
    for (int i = 0; i < 4096; i++) {
        const int32_t part[3] = {i >> 8, i >> 4 & 15, i & 15};
        const bool filled = t->blocks->fills[id][part[0]][part[1]][part[2]];
        for (int face = 0; face < 6; face++) {
            if (painted[face][part[0]][part[1]][part[2]] !=
                (filled && !is_covered(t, cell, part, face)))
                fail_msg("face %d of the shape at %d %d %d is wrong", face, cell[0], cell[1],
                         cell[2]);
        }
    }
}

static void check_custom(trial *t, const int32_t cell[3], size_t index) {
    ashlar_custom_cell expected = {.cell = {cell[0], cell[1], cell[2]},
                                   .material = AROUND(t->materials, cell),
                                   .light = t->flags & ASHLAR_MESH_LIGHT ? AROUND(t->lights, cell)
                                                                         : 255};
    for (int face = 0; face < 6; face++) {
        int32_t at[3] = {cell[0], cell[1], cell[2]};
        at[face / 2] += face & 1 ? 1 : -1;
        expected.open_faces |= !is_wall(t, at) << face;
    }
    assert_true(index < t->mesh.custom_count);
    assert_memory_equal(&t->mesh.customs[index], &expected, sizeof expected);
    for (int i = 0; i < 2; i++)
        note_point(t, (float[]){(float)(cell[0] + i), (float)(cell[1] + i), (float)(cell[2] + i)});
}

/* Gives the number of faces that cubes show. */
static size_t check_cells(trial *t) {
    uint32_t next[ASHLAR_MESH_PASSES];
    memcpy(next, t->mesh.info.facet_starts, sizeof next);
    size_t faces = 0;
    size_t customs = 0;
    const int32_t chunks = t->side / 16;
    for (int32_t i = 0; i < 4096 * chunks * chunks * chunks; i++) {
        const int32_t chunk = i >> 12;
        const int32_t cell[3] = {16 * (chunk % chunks) + (i & 15),
                                 16 * (chunk / chunks % chunks) + (i >> 4 & 15),
                                 16 * (chunk / chunks / chunks) + (i >> 8 & 15)};
        const ashlar_material_id id = AROUND(t->materials, cell);
        if (kind_of(t, id)->flags) check_custom(t, cell, customs++);
        if (is_drawn(kind_of(t, id)) && kind_of(t, id)->box_count) check_shape(t, cell, next);
        for (int face = 0; face < 6; face++) {
            const bool shown = shows_cube_face(t, cell, face);
            const uint32_t owner = AROUND(t->owners, cell)[face];
            if ((owner ? t->mesh.quads[owner - 1].material : ASHLAR_AIR) !=
                (shown ? id : ASHLAR_AIR))
                fail_msg("face %d of cell %d %d %d is wrong", face, cell[0], cell[1], cell[2]);
            faces += shown;
        }
    }
    assert_int_equal(customs, t->mesh.custom_count);
    assert_memory_equal(next, t->mesh.info.facet_starts + 1, sizeof next);
    return faces;
}

static void read_model(trial *t, const int32_t chunk[3]) {
    const ashlar_box *all = &t->blocks->dense->cells;
    EACH_POINT (at, BOX(-1, -1, -1, t->side, t->side, t->side)) {
        const int32_t cell[3] = {16 * chunk[0] + at[0], 16 * chunk[1] + at[1],
                                 16 * chunk[2] + at[2]};
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= cell[axis] >= all->min[axis] && cell[axis] <= all->max[axis];
        AROUND(t->materials, at) = model_get(t->blocks->dense, cell);
        AROUND(t->lights, at) = inside ? *block_model_light((block_model *)t->blocks, cell) : 0;
    }
}

void check_block_mesh(const block_model *blocks, const int32_t chunk[3], const ashlar_mesh *mesh,
                      const ashlar_mesh_options *options) {
    const size_t side = options->span ? options->span : 16;
    const size_t cells = (side + 2) * (side + 2) * (side + 2);
    trial t = {.blocks = blocks,
               .flags = options->flags,
               .side = (int32_t)side,
               .mesh = contents_of(mesh),
               .materials = calloc(cells, sizeof *t.materials),
               .lights = calloc(cells, sizeof *t.lights),
               .owners = calloc(cells, sizeof *t.owners),
               .low = {99, 99, 99}};
    assert_true(t.materials && t.lights && t.owners);
    read_model(&t, chunk);
    assert_int_equal(t.mesh.shade_count, t.flags ? t.mesh.quad_count : 0);
    assert_int_equal(mesh != NULL,
                     t.mesh.quad_count + t.mesh.facet_count + t.mesh.custom_count > 0);
    for (size_t i = 0; i < t.mesh.quad_count; i++) paint_quad(&t, i);
    const size_t faces = check_cells(&t);
    if (options->mesher == ASHLAR_MESHER_FACES) assert_int_equal(t.mesh.quad_count, faces);
    if (options->mesher == ASHLAR_MESHER_GREEDY) assert_no_two_merge(&t);
    free(t.materials);
    free(t.lights);
    free(t.owners);
    if (!mesh) return;
    assert_memory_equal(t.mesh.info.bounds_min, t.low, sizeof t.low);
    assert_memory_equal(t.mesh.info.bounds_max, t.high, sizeof t.high);
}
