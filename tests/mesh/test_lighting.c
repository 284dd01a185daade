/* The world's light in meshes: against a reference for each vertex, against meshes of the game's
 * own light one channel at a time, in buffers, and as a world publishes it. */
#include "mesh/lod_octants.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STONE = 1, DIRT, GLASS, SLAB, FLOWER, RED_LAMP, GREEN_LAMP, BLUE_TORCH, KINDS };
enum { REACH = 48, SIDE = 2 * REACH, SKY = 64 };

static const ashlar_box WHOLE = {{-REACH, -REACH, -REACH}, {REACH - 1, REACH - 1, REACH - 1}};

static ashlar_world *lit_world(ashlar_world_options options) {
    options.light = SIZED(ashlar_light_options, .sky_height = SKY);
    options.artifacts |= ASHLAR_ARTIFACT_LIGHT;
    return new_air_world(&options);
}

static void define_materials(ashlar_world *world) {
    set_material(world, STONE, SIZED(ashlar_material, .textures = {1, 2, 3, 4, 5, 6}));
    set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    set_material(world, SLAB,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 3}, {16, 8, 16}}}));
    set_material(world, FLOWER, SIZED(ashlar_material, .flags = ASHLAR_MATERIAL_CUSTOM));
    set_material(world, RED_LAMP, SIZED(ashlar_material, .emission = {15, 3, 0}));
    set_material(world, GREEN_LAMP, SIZED(ashlar_material, .emission = {0, 12, 0}));
    set_material(world, BLUE_TORCH,
                 SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT, .emission = {2, 0, 15}));
}

/* Ground with a cave and a roof, and scattered things. The lamps are all at x < 0, so the other end
 * has only the sky. */
static void build_scene(ashlar_world *world, uint64_t seed) {
    test_random random = {seed};
    define_materials(world);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_fill_box(edit, BOX(-22, -12, -18, 30, -1, 18), STONE));
    assert_ok(ashlar_edit_fill_box(edit, BOX(-19, -9, -5, 20, -4, 17), ASHLAR_AIR));
    assert_ok(ashlar_edit_fill_box(edit, BOX(-8, 5, -17, 19, 5, 2), DIRT));
    for (int i = 0; i < 260; i++) {
        int32_t at[3] = {random_int(&random, -22, 22), random_int(&random, -10, 6),
                         random_int(&random, -18, 18)};
        if (i % 2) at[i % 3] = -(i % 4 / 2);
        const int32_t material = random_int(&random, 0, at[0] < 0 && i < 60 ? KINDS - 1 : FLOWER);
        const int32_t size = material <= GLASS ? random_int(&random, 0, 2) : 0;
        assert_ok(ashlar_edit_fill_box(edit,
                                       BOX(at[0], at[1], at[2], at[0] + size, at[1], at[2] + size),
                                       (ashlar_material_id)material));
    }
    commit_edit(edit);
}

/* The scene with seed 1, as dense arrays over WHOLE. */
static struct {
    ashlar_snapshot *snapshot;
    ashlar_material_id cells[SIDE][SIDE][SIDE];
    ashlar_light lights[SIDE][SIDE][SIDE];
} scene;

static ashlar_snapshot *take_scene(ashlar_simd simd) {
    ashlar_world *world = lit_world(*SIZED(ashlar_world_options, .simd = simd));
    build_scene(world, 1);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static int set_up(void **state) {
    (void)state;
    ashlar_light_state how;
    scene.snapshot = take_scene(0);
    assert_ok(ashlar_snapshot_read_cells(scene.snapshot, &WHOLE, &scene.cells[0][0][0], NULL));
    assert_ok(
        ashlar_snapshot_read_light(scene.snapshot, &WHOLE, &scene.lights[0][0][0], NULL, &how));
    assert_int_equal(how, ASHLAR_LIGHT_CURRENT);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    ashlar_snapshot_release(scene.snapshot);
    return 0;
}

static int level_of(ashlar_light light, int channel) {
    return (int[]){light.sky, light.red, light.green, light.blue}[channel];
}

static uint8_t brightest(ashlar_vertex_light light) {
    uint8_t max = 0;
    for (int channel = 0; channel < 4; channel++)
        if (light.channels[channel] > max) max = light.channels[channel];
    return max;
}

static const ashlar_vertex_light *lights_of(const ashlar_mesh *mesh, ashlar_mesh_part part,
                                            size_t expected) {
    const ashlar_vertex_light *lights;
    size_t count;
    assert_ok(ashlar_mesh_get_lights(mesh, part, &lights, &count));
    assert_int_equal(count, expected);
    return lights;
}

/* A cell at a LOD, by the rule of docs/detail.md. */
typedef struct coarse_cell {
    bool is_set;
    bool is_opaque;
    uint8_t levels[4];
} coarse_cell;

static coarse_cell downsample(const int32_t at[3], int32_t size) {
    coarse_cell cell = {.is_set = true};
    int32_t opaque = 0;
    EACH_POINT (in, BOX(0, 0, 0, size - 1, size - 1, size - 1)) {
        const int32_t x = REACH + size * at[0] + in[0];
        const int32_t y = REACH + size * at[1] + in[1];
        const int32_t z = REACH + size * at[2] + in[2];
        const ashlar_material_id id = scene.cells[z][y][x];
        const bool is_opaque = id == STONE || id == DIRT || id == RED_LAMP || id == GREEN_LAMP;
        opaque += is_opaque;
        for (int channel = 0; !is_opaque && channel < 4; channel++) {
            const int level = level_of(scene.lights[z][y][x], channel);
            if (level > cell.levels[channel]) cell.levels[channel] = (uint8_t)level;
        }
    }
    cell.is_opaque = 2 * opaque >= size * size * size;
    return cell;
}

static coarse_cell cell_at(const int32_t at[3], uint32_t lod) {
    static coarse_cell cache[ASHLAR_MAX_LEVEL][REACH][REACH][REACH];
    if (lod == 0) return downsample(at, 1);
    coarse_cell *cell = &cache[lod - 1][at[2] + REACH / 2][at[1] + REACH / 2][at[0] + REACH / 2];
    if (!cell->is_set) *cell = downsample(at, 1 << lod);
    return *cell;
}

/* The light at the corner of a face that lies toward `toward` from the cell in front of it. */
static void expect_corner(const int32_t front[3], int axis, const int32_t toward[3], uint32_t lod,
                          double out_light[4]) {
    coarse_cell around[4];
    for (int i = 0; i < 4; i++) {
        int32_t at[3] = {front[0], front[1], front[2]};
        if (i & 1) at[(axis + 1) % 3] += toward[(axis + 1) % 3];
        if (i & 2) at[(axis + 2) % 3] += toward[(axis + 2) % 3];
        around[i] = cell_at(at, lod);
    }
    assert_false(around[0].is_opaque);
    around[3].is_opaque |= around[1].is_opaque && around[2].is_opaque;
    for (int channel = 0; channel < 4; channel++) {
        double sum = 0;
        double count = 0;
        for (int i = 0; i < 4; i++) {
            sum += around[i].is_opaque ? 0 : 17 * around[i].levels[channel];
            count += !around[i].is_opaque;
        }
        out_light[channel] = floor(sum / count + 0.5);
    }
}

/* Every corner of every face in a quad has the light that the quad interpolates there. */
static void check_quad(const ashlar_mesh_info *info, const ashlar_quad *quad,
                       const ashlar_vertex_light lights[4]) {
    const int axis = quad->face / 2;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    float corners[12];
    assert_ok(ashlar_quad_get_corners(quad, corners));
    EACH_POINT (half, BOX(0, 0, 0, 2 * quad->width - 1, 2 * quad->height - 1, 0)) {
        int32_t front[3];
        int32_t toward[3] = {0};
        for (int a = 0; a < 3; a++) front[a] = info->origin[a] / (1 << info->level) + quad->cell[a];
        front[axis] += quad->face & 1 ? 1 : -1;
        front[u] += half[0] / 2;
        front[v] += half[1] / 2;
        toward[u] = half[0] % 2 * 2 - 1;
        toward[v] = half[1] % 2 * 2 - 1;
        double expected[4];
        expect_corner(front, axis, toward, info->level, expected);
        const double s = ceil(half[0] / 2.0) / quad->width;
        const double t = ceil(half[1] / 2.0) / quad->height;
        for (int corner = 0; corner < 4; corner++) {
            const double weight = (corners[3 * corner + u] > corners[u] ? s : 1 - s) *
                                  (corners[3 * corner + v] > corners[v] ? t : 1 - t);
            for (int channel = 0; channel < 4; channel++)
                expected[channel] -= weight * lights[corner].channels[channel];
        }
        assert_true(fabs(expected[0]) + fabs(expected[1]) + fabs(expected[2]) + fabs(expected[3]) <
                    1e-6);
    }
}

static bool follows(const ashlar_quad *a, const ashlar_quad *b) {
    ashlar_quad wider = *a;
    ashlar_quad higher = *a;
    wider.cell[(a->face / 2 + 1) % 3] += a->width;
    wider.width = b->width;
    higher.cell[(a->face / 2 + 2) % 3] += a->height;
    higher.height = b->height;
    return memcmp(&wider, b, sizeof *b) == 0 || memcmp(&higher, b, sizeof *b) == 0;
}

/* Returns the number of quads. */
static size_t check_quads(const ashlar_mesh *mesh) {
    if (!mesh) return 0;
    const ashlar_mesh_info info = info_of(mesh);
    const ashlar_quad *quads;
    const ashlar_shade *shades;
    size_t count;
    assert_ok(ashlar_mesh_get_shades(mesh, &shades, &count));
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    const ashlar_vertex_light *lights = lights_of(mesh, ASHLAR_MESH_PART_QUADS, 4 * count);
    for (size_t i = 0; i < count; i++) {
        check_quad(&info, &quads[i], lights + 4 * i);
        const uint8_t *light = shades[i].light;
        for (size_t corner = 0; corner < 4; corner++)
            assert_int_equal(light[corner], brightest(lights[4 * i + corner]));
        if (shades[i].occlusion == 0)
            assert_int_equal(shades[i].diagonal, light[1] + light[3] > light[0] + light[2]);
        for (size_t k = i; k-- > 0 && quads[k].face == quads[i].face;) {
            if (memcmp(lights + 4 * i, lights + 4 * k, 4 * sizeof *lights) != 0) continue;
            assert_false(shades[i].occlusion == shades[k].occlusion &&
                         (follows(&quads[i], &quads[k]) || follows(&quads[k], &quads[i])));
        }
    }
    return count;
}

TEST(quads_have_the_mean_of_each_channel_and_merge_wherever_that_allows) {
    for (uint32_t lod = 0; lod <= 3; lod++) {
        for (uint32_t span = 16; span <= 64; span *= 2) {
            if (lod > 0 && span != 128U >> lod) continue;
            const ashlar_mesh_options *options =
                SIZED(ashlar_mesh_options, .span = span, .level = lod,
                      .flags = span == 32 ? 0 : ASHLAR_MESH_OCCLUSION);
            size_t count = 0;
            for (int which = 0; which < 8; which++) {
                lod_octants octants;
                memset(octants.lods, (int)lod, sizeof octants.lods);
                ashlar_mesh *mesh = lod_octants_build(&octants, scene.snapshot, options, which);
                count += check_quads(mesh);
                ashlar_mesh_release(mesh);
            }
            assert_true(count > 0);
        }
    }
}

TEST(every_instruction_set_gives_the_same_light) {
    ashlar_simd simds[3];
    for (size_t i = available_simds(simds) - 1; i-- > 0;) {
        ashlar_snapshot *snapshot = take_scene(simds[i]);
        EACH_POINT (chunk, BOX(-1, -1, -1, 1, 0, 0)) {
            const ashlar_mesh_options *options =
                SIZED(ashlar_mesh_options, .flags = chunk[2] ? ASHLAR_MESH_OCCLUSION : 0);
            ashlar_mesh *mesh = build_at(snapshot, chunk, options, NULL);
            ashlar_mesh *best = build_at(scene.snapshot, chunk, options, NULL);
            assert_same_mesh(mesh, best);
            ashlar_mesh_release(mesh);
            ashlar_mesh_release(best);
        }
        ashlar_snapshot_release(snapshot);
    }
}

/* The scene in a world without light, where the game has written one channel of the scene's. */
static ashlar_snapshot *take_channel(int channel) {
    static uint8_t bytes[SIDE * SIDE * SIDE];
    const uint8_t *levels = (const uint8_t *)scene.lights + channel;
    for (size_t i = 0; i < COUNT_OF(bytes); i++) bytes[i] = (uint8_t)(17 * levels[4 * i]);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    build_scene(world, 1);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_write_channel(edit, &WHOLE, ASHLAR_CHANNEL_LIGHT, bytes, NULL));
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

typedef struct wide_buffers {
    ashlar_buffer_layout layout;
    ashlar_vertex *vertices;
    ashlar_vertex_light *lights;
    uint32_t *indices;
} wide_buffers;

static wide_buffers write_wide(const ashlar_mesh *mesh) {
    wide_buffers out = {.layout = {.struct_size = sizeof out.layout}};
    assert_ok(ashlar_mesh_get_layout(mesh, &out.layout));
    out.vertices = malloc(out.layout.vertex_count * sizeof *out.vertices + 1);
    out.lights = malloc(out.layout.vertex_count * sizeof *out.lights + 1);
    out.indices = malloc(out.layout.index_count * sizeof *out.indices + 1);
    assert_ok(ashlar_mesh_write_buffers(mesh, scene.snapshot,
                                        SIZED(ashlar_buffers, .vertices = out.vertices,
                                              .lights = out.lights, .indices = out.indices,
                                              .vertex_capacity = out.layout.vertex_count,
                                              .index_capacity = out.layout.index_count),
                                        NULL));
    return out;
}

static void free_wide(wide_buffers *buffers) {
    free(buffers->vertices);
    free(buffers->lights);
    free(buffers->indices);
}

static void compare_channel(const ashlar_mesh *lit, const ashlar_mesh *plain, int channel) {
    wide_buffers four = write_wide(lit);
    wide_buffers one = write_wide(plain);
    assert_int_equal(four.layout.vertex_count, one.layout.vertex_count);
    for (size_t i = 0; i < four.layout.vertex_count; i++) {
        const uint8_t light = one.vertices[i].light;
        assert_memory_equal(&one.lights[i], (&(ashlar_vertex_light){{light}}), sizeof *one.lights);
        assert_int_equal(four.lights[i].channels[channel], light);
        one.vertices[i].light = brightest(four.lights[i]);
        assert_memory_equal(&four.vertices[i], &one.vertices[i], sizeof *one.vertices);
    }
    free_wide(&four);
    free_wide(&one);
    const ashlar_custom_cell *customs[2];
    size_t count;
    assert_ok(ashlar_mesh_get_custom_cells(plain, &customs[0], &count));
    assert_ok(ashlar_mesh_get_custom_cells(lit, &customs[1], &count));
    const ashlar_vertex_light *lights = lights_of(lit, ASHLAR_MESH_PART_CUSTOM_CELLS, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(lights[i].channels[channel], customs[0][i].light);
        assert_int_equal(brightest(lights[i]), customs[1][i].light);
    }
}

static void compare_surface(const ashlar_snapshot *plain, ashlar_mesher mesher, int channel) {
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = mesher, .flags = ASHLAR_MESH_LIGHT, .skirt_depth = 2);
    ashlar_mesh *meshes[2] = {build_at(scene.snapshot, AT(-1, -1, -1), options, NULL),
                              build_at(plain, AT(-1, -1, -1), options, NULL)};
    wide_buffers four = write_wide(meshes[0]);
    wide_buffers one = write_wide(meshes[1]);
    assert_true(one.layout.free_vertex_count > 0);
    assert_int_equal(four.layout.free_vertex_count, one.layout.free_vertex_count);
    for (size_t i = 0; i < one.layout.free_vertex_count; i++) {
        assert_int_equal(four.lights[i].channels[channel], one.vertices[i].light);
        one.vertices[i].light = brightest(four.lights[i]);
        assert_memory_equal(&four.vertices[i], &one.vertices[i], sizeof *one.vertices);
    }
    free_wide(&four);
    free_wide(&one);
    for (int i = 0; i < 2; i++) ashlar_mesh_release(meshes[i]);
}

/* This covers facets, custom cells, stitches and skirts, whose shading by the game's light has
 * references of its own. */
TEST(each_channel_is_shaded_as_the_games_own_light_is) {
    test_random random = {2};
    for (int channel = 0; channel < 4; channel++) {
        ashlar_snapshot *plain = take_channel(channel);
        for (uint32_t round = 0; round < 3; round++) {
            lod_octants octants = {{0}};
            for (int i = 0; round > 0 && i < 8; i++)
                octants.lods[i] = (uint8_t)random_int(&random, 0, 2 + channel % 3);
            const ashlar_mesh_options *options = SIZED(
                ashlar_mesh_options, .mesher = ASHLAR_MESHER_FACES, .span = channel % 2 ? 32 : 16,
                .flags = ASHLAR_MESH_LIGHT | ASHLAR_MESH_OCCLUSION,
                .coarsest_level = ASHLAR_MAX_LEVEL, .skirt_depth = round == 2 ? 3 : 0);
            for (int which = (int)round % 2; which < 8; which += 3) {
                ashlar_mesh *meshes[2] = {
                    lod_octants_build(&octants, scene.snapshot, options, which),
                    lod_octants_build(&octants, plain, options, which)};
                compare_channel(meshes[0], meshes[1], channel);
                for (int i = 0; i < 2; i++) ashlar_mesh_release(meshes[i]);
            }
        }
        compare_surface(plain, ASHLAR_MESHER_MARCHING_CUBES, channel);
        compare_surface(plain, ASHLAR_MESHER_DUAL_CONTOURING, channel);
        ashlar_snapshot_release(plain);
    }
}

TEST(the_compact_formats_have_the_lights_of_the_wide_one) {
    ashlar_mesh *mesh = build_at(scene.snapshot, AT(-1, -1, 0), NULL, NULL);
    assert_true(info_of(mesh).facet_starts[ASHLAR_MESH_PASSES] > 0);
    wide_buffers wide = write_wide(mesh);
    const uint32_t count = wide.layout.quad_count;
    assert_int_equal(wide.layout.encoding >> 16 & 7, 4);
    assert_int_equal(wide.layout.pulled_quad_size, 28);
    ashlar_packed_vertex *packed = malloc((size_t)48 * count);
    uint32_t *pulled = malloc((size_t)28 * count);
    assert_ok(ashlar_mesh_write_buffers(mesh, scene.snapshot,
                                        SIZED(ashlar_buffers, .format = ASHLAR_BUFFERS_PACKED,
                                              .quads = packed, .quad_bytes = 48 * count),
                                        NULL));
    assert_ok(ashlar_mesh_write_buffers(mesh, scene.snapshot,
                                        SIZED(ashlar_buffers, .format = ASHLAR_BUFFERS_PULLED,
                                              .quads = pulled, .quad_bytes = 28 * count),
                                        NULL));
    for (size_t i = 0; i < (size_t)4 * count; i++) {
        const size_t corner = packed[i].position[1] >> 13 & 3;
        assert_memory_equal(packed[i].light, &wide.lights[i / 4 * 4 + corner], 4);
        for (size_t channel = 0; channel < 4; channel++)
            assert_int_equal(pulled[i / 4 * 7 + 3 + channel] >> 8 * (i % 4) & 255,
                             wide.lights[i].channels[channel]);
    }
    free(packed);
    free(pulled);
    free_wide(&wide);
    ashlar_mesh_release(mesh);
}

static void assert_published_as_by_hand(const ashlar_snapshot *published,
                                        const ashlar_snapshot *cells,
                                        const ashlar_mesh_options *options) {
    const int32_t step = (int32_t)options->span / 16;
    EACH_POINT (at, BOX(-2 / step, -1, -2 / step, 1 / step, 0, 1 / step)) {
        const int32_t chunk[3] = {step * at[0], step * at[1], step * at[2]};
        const ashlar_mesh *mesh;
        assert_ok(ashlar_snapshot_get_mesh(published, chunk, &mesh));
        ashlar_mesh *expected = build_at(cells, chunk, options, NULL);
        assert_same_mesh(mesh, expected);
        ashlar_mesh_release(expected);
    }
}

/* The meshes by hand are built before the update, while the snapshot's light is behind. */
TEST(an_edit_relights_every_mesh_that_it_reaches) {
    const ashlar_mesh_options *choices[] = {
        SIZED(ashlar_mesh_options, .span = 16),
        SIZED(ashlar_mesh_options, .span = 32, .level = 1, .skirt_depth = 3),
        SIZED(ashlar_mesh_options, .span = 16, .mesher = ASHLAR_MESHER_MARCHING_CUBES)};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ashlar_world *world = lit_world(
            *SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_MESH, .mesh = choices[i]));
        build_scene(world, 2 + i);
        update_world(world);
        set_cell(world, AT(7, -6, 7), RED_LAMP);
        fill_box(world, BOX(-12, 30, -12, -4, 30, -4), STONE);
        ashlar_snapshot *before = take_snapshot(world);
        update_world(world);
        ashlar_snapshot *after = take_snapshot(world);
        assert_published_as_by_hand(after, before, choices[i]);
        ashlar_snapshot_release(before);
        ashlar_snapshot_release(after);
        ashlar_world_destroy(world);
    }
}

TEST(relighting_follows_the_levels_that_a_viewer_chooses) {
    for (ashlar_mesher mesher = 0; mesher <= ASHLAR_MESHER_MARCHING_CUBES; mesher += 2) {
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = mesher, .span = 16, .coarsest_level = 4);
        ashlar_world *world = lit_world(
            *SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_MESH, .mesh = options));
        ashlar_viewer_id id;
        assert_ok(ashlar_world_add_viewer(
            world, SIZED(ashlar_viewer, .position = {-8, 0, -8}, .detail_distance = 10), &id));
        define_materials(world);
        fill_box(world, BOX(-32, -9, -32, 31, -1, 31), STONE);
        update_world(world);
        uint32_t levels = 0;
        for (int32_t x = -9; x < 20; x += 14) {
            ashlar_snapshot *before = take_snapshot(world);
            set_cell(world, AT(x, -1, -8), x < 0 ? GREEN_LAMP : RED_LAMP);
            update_world(world);
            ashlar_snapshot *after = take_snapshot(world);
            assert_published_as_by_hand(after, after, options);
            const ashlar_mesh *meshes[2];
            assert_ok(ashlar_snapshot_get_mesh(after, AT(x >> 4, -1, -1), &meshes[1]));
            levels |= 1U << info_of(meshes[1]).level;
            if (x < 0) { /* Its light ends at x = 1, so this mesh does not read it. */
                assert_ok(ashlar_snapshot_get_mesh(before, AT(1, -1, -1), &meshes[0]));
                assert_ok(ashlar_snapshot_get_mesh(after, AT(1, -1, -1), &meshes[1]));
                assert_ptr_equal(meshes[0], meshes[1]);
            }
            ashlar_snapshot_release(before);
            ashlar_snapshot_release(after);
        }
        assert_true(levels & 1 && levels > 1);
        ashlar_world_destroy(world);
    }
}

static uint32_t is_stale(const ashlar_halo *halo, const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint32_t stale;
    assert_ok(ashlar_halo_check_stale(halo, snapshot, &stale));
    ashlar_snapshot_release(snapshot);
    return stale;
}

static ashlar_halo *halo_of_origin(const ashlar_world *world, const ashlar_footprint *footprint) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *halo;
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), footprint, &halo));
    ashlar_snapshot_release(snapshot);
    return halo;
}

TEST(a_halo_knows_when_its_light_has_changed_or_is_unknown) {
    ashlar_world *world = lit_world(*SIZED(ashlar_world_options, .artifacts = 0));
    define_materials(world);
    fill_box(world, BOX(0, 0, 0, 15, 0, 15), STONE);
    ashlar_footprint footprint;
    assert_ok(ashlar_mesh_get_footprint(NULL, &footprint));
    ashlar_halo *halo = halo_of_origin(world, &footprint);
    update_world(world);
    set_cell(world, AT(31, 5, 5), RED_LAMP);
    assert_false(is_stale(halo, world));
    set_cell(world, AT(5, 50, 5), STONE);
    assert_true(is_stale(halo, world));
    ashlar_halo_destroy(halo);

    ashlar_mesh *mesh;
    unload(world, BOX(2, 0, 0, 2, 0, 0));
    halo = halo_of_origin(world, &footprint);
    assert_int_equal(ashlar_mesh_build(halo, NULL, &mesh), ASHLAR_ERROR_UNKNOWN_SPACE);
    ashlar_halo_destroy(halo);
    halo = halo_of_origin(world, &(ashlar_footprint){{1, 1, 1}, {1, 1, 1}, .neighbors = 26});
    assert_refused(ashlar_mesh_build(halo, NULL, &mesh));
    assert_refused(ashlar_mesh_get_footprint(
        SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_WORLD_LIGHT), &footprint));
    ashlar_halo_destroy(halo);
    ashlar_world_destroy(world);
}

/* Sunlit ground, whose top is one cell thick over a room with a red lamp. Above the ground there is
 * only sun, and in the room none. */
TEST(smooth_vertices_have_the_light_of_their_own_side_of_a_thin_wall) {
    ashlar_world *world = lit_world(*SIZED(ashlar_world_options, .artifacts = 0));
    define_materials(world);
    fill_box(world, BOX(-40, -20, -40, 40, 6, 40), STONE);
    fill_box(world, BOX(-9, 3, -9, 9, 5, 9), ASHLAR_AIR);
    set_cell(world, AT(1, 2, 1), RED_LAMP);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    test_random random = {3};
    size_t red = 0;
    for (int round = 0; round < 12; round++) {
        lod_octants octants;
        for (int i = 0; i < 8; i++)
            octants.lods[i] = (uint8_t)(round < 10 ? round / 2 : random_int(&random, 0, 3));
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES + (uint32_t)round % 2,
                  .span = 16, .coarsest_level = ASHLAR_MAX_LEVEL,
                  .flags = round % 3 ? 0 : ASHLAR_MESH_BLEND);
        for (int which = 2; which < 8; which += which % 2 ? 3 : 1) {
            ashlar_mesh *mesh = lod_octants_build(&octants, snapshot, options, which);
            wide_buffers wide = write_wide(mesh);
            assert_true(wide.layout.vertex_count > 0);
            for (size_t i = 0; i < wide.layout.vertex_count; i++) {
                const uint8_t *light = wide.lights[i].channels;
                assert_int_equal(wide.vertices[i].light, brightest(wide.lights[i]));
                /* LOD 2 loses the roof. From LOD 3 on, the room's floor may stand in for the
                 * ground. */
                const bool is_outdoors = wide.vertices[i].position[1] > 6.5F;
                if (round < 4) assert_int_equal(light[0], is_outdoors ? 255 : 0);
                if (round < 4 && is_outdoors) assert_int_equal(light[1], 0);
                if (round >= 6 && round < 10) assert_int_equal(light[0], 255);
                red += light[1] > 0;
            }
            free_wide(&wide);
            ashlar_mesh_release(mesh);
        }
    }
    assert_true(red > 0);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

/* A rail, and water that slopes, under an open sky and a red lamp. */
TEST(models_and_liquids_have_light_and_weights_in_every_kind_of_mesh) {
    enum { RAIL = KINDS, DEEP, SHALLOW };
    static const ashlar_model_quad rail = {
        .corners = {{0, 0.5F, 0}, {0, 0.5F, 1}, {1, 0.5F, 1}, {1, 0.5F, 0}}};
    ashlar_world *world = lit_world(*SIZED(ashlar_world_options, .artifacts = 0));
    define_materials(world);
    set_material(
        world, RAIL,
        SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT, .model = &rail, .model_quad_count = 1));
    for (uint8_t i = 0; i < 2; i++)
        set_material(world, DEEP + i,
                     SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID, .cull_group = 1,
                           .liquid_level = i ? 6 : 14));
    fill_box(world, BOX(12, 2, 2, 21, 3, 9), STONE);
    set_cell(world, AT(15, 7, 5), RED_LAMP);
    set_cell(world, AT(17, 4, 3), RAIL);
    set_cell(world, AT(15, 4, 7), DEEP);
    set_cell(world, AT(16, 4, 7), SHALLOW);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (ashlar_mesher mesher = 0; mesher <= ASHLAR_MESHER_DUAL_CONTOURING; mesher++) {
        const uint32_t flags = mesher >= ASHLAR_MESHER_MARCHING_CUBES ? ASHLAR_MESH_BLEND : 0;
        ashlar_mesh *mesh = build_at(
            snapshot, AT(0, 0, 0),
            SIZED(ashlar_mesh_options, .mesher = mesher, .span = 32, .flags = flags), NULL);
        wide_buffers wide = write_wide(mesh);
        const ashlar_vertex_blend *blends;
        size_t blend_count;
        assert_ok(ashlar_mesh_get_blends(mesh, &blends, &blend_count));
        assert_int_equal(blend_count, flags ? wide.layout.free_vertex_count : 0);
        size_t counts[2] = {0};
        for (size_t i = 0; i < wide.layout.free_vertex_count; i++) {
            const ashlar_vertex *vertex = &wide.vertices[i];
            assert_int_equal(vertex->light, brightest(wide.lights[i]));
            if (vertex->material < RAIL) continue;
            counts[vertex->material != RAIL]++;
            assert_in_range(wide.lights[i].channels[0], 17 * 13, 255);
            assert_in_range(wide.lights[i].channels[1], 17 * 7, 17 * 12);
            assert_int_equal(wide.lights[i].channels[3], 0);
            if (blends)
                assert_memory_equal(&blends[i], (&(ashlar_vertex_blend){{vertex->material}, {255}}),
                                    sizeof *blends);
        }
        assert_true(counts[0] > 0 && counts[1] > 0);
        free_wide(&wide);
        ashlar_mesh_release(mesh);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(running_out_of_memory_gives_no_dark_mesh) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = lit_world(*SIZED(ashlar_world_options, .allocator = &counter.allocator));
    define_materials(world);
    fill_box(world, BOX(2, 2, 2, 9, 5, 15), STONE);
    set_cell(world, AT(4, 6, 4), SLAB);
    set_cell(world, AT(5, 6, 4), FLOWER);
    for (uint32_t lod = 0; lod < 2; lod++) {
        const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .level = lod);
        ashlar_footprint footprint;
        assert_ok(ashlar_mesh_get_footprint(options, &footprint));
        ashlar_halo *halo = halo_of_origin(world, &footprint);
        ashlar_mesh *mesh = NULL;
        for (int64_t request = 1; !mesh; request += 1 + request / 8) {
            counter.refuse = counter.requests + request;
            const ashlar_status status = ashlar_mesh_build(halo, options, &mesh);
            assert_int_equal(status,
                             counter.requests >= counter.refuse ? ASHLAR_ERROR_MEMORY : ASHLAR_OK);
            assert_int_equal(!mesh, status != ASHLAR_OK);
        }
        counter.refuse = 0;
        ashlar_mesh_release(mesh);
        ashlar_halo_destroy(halo);
        update_world(world);
    }
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_have_the_mean_of_each_channel_and_merge_wherever_that_allows),
        cmocka_unit_test(every_instruction_set_gives_the_same_light),
        cmocka_unit_test(each_channel_is_shaded_as_the_games_own_light_is),
        cmocka_unit_test(the_compact_formats_have_the_lights_of_the_wide_one),
        cmocka_unit_test(an_edit_relights_every_mesh_that_it_reaches),
        cmocka_unit_test(relighting_follows_the_levels_that_a_viewer_chooses),
        cmocka_unit_test(a_halo_knows_when_its_light_has_changed_or_is_unknown),
        cmocka_unit_test(smooth_vertices_have_the_light_of_their_own_side_of_a_thin_wall),
        cmocka_unit_test(models_and_liquids_have_light_and_weights_in_every_kind_of_mesh),
        cmocka_unit_test(running_out_of_memory_gives_no_dark_mesh),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
