/* Block meshes of every span and LOD, against a dense world that is downsampled cell by cell. */
#include "mesh/buffers/mesh.h"
#include "mesh/lod_octants.h"

#include <stdlib.h>
#include <string.h>

/* The content lies within REACH of the origin, which is a whole number of the coarsest cells. */
enum { REACH = 32, SIDE = 2 * REACH + 2, WATER = 4, SLAB = 5, MATERIALS = 6 };

typedef struct dense {
    uint8_t cells[SIDE][SIDE][SIDE];
} dense;

static uint8_t *cell_of(dense *world, const int32_t at[3]) {
    return &world->cells[at[2] + REACH + 1][at[1] + REACH + 1][at[0] + REACH + 1];
}

static bool is_opaque(uint8_t material) {
    return material != ASHLAR_AIR && material < WATER;
}

/* The rule of docs/detail.md, for the cube of `size` at `corner`, with Y up. */
static uint8_t downsample(dense *world, const int32_t corner[3], int32_t size) {
    int opaque = 0;
    int water = 0;
    int votes[MATERIALS] = {0};
    for (int32_t column = 0; column < size * size; column++) {
        uint8_t top = ASHLAR_AIR;
        for (int32_t y = 0; y < size; y++) {
            const uint8_t material = *cell_of(
                world, AT(corner[0] + column % size, corner[1] + y, corner[2] + column / size));
            if (is_opaque(material)) top = material;
            opaque += is_opaque(material);
            water += material == WATER;
        }
        votes[top]++;
    }
    if (2 * opaque < size * size * size)
        return 2 * (opaque + water) < size * size * size ? ASHLAR_AIR : WATER;
    return votes[1] >= votes[2] && votes[1] >= votes[3] ? 1 : votes[2] >= votes[3] ? 2 : 3;
}

static int lod_at(const lod_octants *octants, const int32_t at[3]) {
    return octants->lods[(at[0] >= 0) + 2 * (at[1] >= 0) + 4 * (at[2] >= 0)];
}

static void downsample_in_place(dense *world, const lod_octants *octants,
                                const ashlar_box *content) {
    EACH_POINT (at, content) {
        const int32_t last = (1 << lod_at(octants, at)) - 1;
        if (last == 0 || (at[0] | at[1] | at[2]) & last) continue;
        const uint8_t material = downsample(world, at, last + 1);
        EACH_POINT (cell, BOX(at[0], at[1], at[2], at[0] + last, at[1] + last, at[2] + last))
            *cell_of(world, cell) = material;
    }
}

static ashlar_world *random_world(test_random *random, const ashlar_box *content, bool has_water,
                                  dense *out_cells) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    if (has_water) {
        set_material(world, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
        set_material(world, SLAB,
                     SIZED(ashlar_material, .box_count = 1, .boxes = {{{4, 4, 4}, {12, 8, 12}}}));
    }
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 400; i++) {
        ashlar_box box;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t size = random_int(random, 0,
                                            i < 20    ? content->max[axis] + 8
                                            : i < 100 ? 7
                                                      : 2);
            box.min[axis] = random_int(random, content->min[axis], content->max[axis] - size);
            box.max[axis] = box.min[axis] + size;
        }
        const int32_t material = random_int(random, -1, has_water ? SLAB : 3);
        assert_ok(
            ashlar_edit_fill_box(edit, &box, (ashlar_material_id)(material < 0 ? 0 : material)));
        EACH_POINT (at, &box) *cell_of(out_cells, at) = (uint8_t)(material < 0 ? 0 : material);
    }
    commit_edit(edit);
    return world;
}

/* Sets a bit for each unit face of a mesh, which must be of the material behind it. */
static void draw(const ashlar_mesh *mesh, dense *shown, dense *faces) {
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    if (!mesh) return;
    const ashlar_mesh_info info = info_of(mesh);
    const int32_t size = 1 << info.level;
    bool sound = true;
    for (const ashlar_quad *quad = quads; quad < quads + count; quad++) {
        const int32_t lengths[3] = {1, quad->width * size, quad->height * size};
        ashlar_box cells;
        for (int i = 0; i < 3; i++) {
            const int axis = (quad->face / 2 + i) % 3;
            const int32_t low = quad->cell[axis] * size + (i == 0 && quad->face & 1 ? size - 1 : 0);
            const int32_t out = i == 0 && quad->face & 1;
            sound &= low + lengths[i] <= (int32_t)info.span &&
                     (float)(low + out) >= info.bounds_min[axis] &&
                     (float)(i ? low + lengths[i] : low + out) <= info.bounds_max[axis];
            cells.min[axis] = info.origin[axis] + low;
            cells.max[axis] = cells.min[axis] + lengths[i] - 1;
        }
        sound &= info.mesher != ASHLAR_MESHER_FACES || quad->width * quad->height == 1;
        EACH_POINT (at, &cells) {
            sound &=
                *cell_of(shown, at) == quad->material && !(*cell_of(faces, at) >> quad->face & 1);
            *cell_of(faces, at) |= (uint8_t)(1 << quad->face);
        }
    }
    assert_true(sound);
}

/* Whether a cell within `depth` of a face, in its plane and on either side, is not opaque. */
static bool is_near_an_opening(dense *shown, const int32_t at[3], int face, int32_t depth) {
    ashlar_box near;
    for (int axis = 0; axis < 3; axis++) {
        near.min[axis] = at[axis] - (axis == face / 2 ? !(face & 1) : depth);
        near.max[axis] = at[axis] + (axis == face / 2 ? face & 1 : depth);
    }
    EACH_POINT (cell, &near) {
        const bool within = abs(cell[0]) <= REACH && abs(cell[1]) <= REACH && abs(cell[2]) <= REACH;
        if (!within || !is_opaque(*cell_of(shown, cell))) return true;
    }
    return false;
}

/* Every face that the shown cells have is drawn, so no ray gets into one unseen. Any other is a
 * skirt, or part of a coarse face against a finer mesh. */
static void check_faces(dense *shown, dense *faces, const lod_octants *octants,
                        const ashlar_mesh_options *options, const ashlar_box *content) {
    EACH_POINT (at, content) {
        const uint8_t own = *cell_of(shown, at);
        for (int face = 0; own != ASHLAR_AIR && own != SLAB && face < 6; face++) {
            int32_t next[3] = {at[0], at[1], at[2]};
            next[face / 2] += face & 1 ? 1 : -1;
            const uint8_t beyond = *cell_of(shown, next);
            const int lod = lod_at(octants, at);
            bool wanted = !is_opaque(beyond) && beyond != own;
            if (!wanted && options->skirt_depth && is_opaque(own) &&
                (at[face / 2] ^ next[face / 2]) & ~15) {
                const int32_t size = 1 << lod;
                wanted = is_near_an_opening(shown, at, face,
                                            ((int32_t)options->skirt_depth + size - 1) & -size);
            }
            const bool drawn = *cell_of(faces, at) >> face & 1;
            if (drawn != wanted && (wanted || lod_at(octants, next) >= lod))
                fail_msg("face %d of (%d, %d, %d) is wrong", face, at[0], at[1], at[2]);
        }
    }
}

static void check_world(test_random *random, const lod_octants *octants,
                        const ashlar_mesh_options *options, bool has_water) {
    dense *shown = calloc(2, sizeof *shown);
    assert_non_null(shown);
    const int32_t reach = options->span == 16 ? 16 : REACH;
    const ashlar_box *content = BOX(-reach, -reach, -reach, reach - 1, reach - 1, reach - 1);
    ashlar_world *world = random_world(random, content, has_water, shown);
    downsample_in_place(shown, octants, content);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (int which = 0; which < 8; which++) {
        ashlar_mesh *mesh = lod_octants_build(octants, snapshot, options, which);
        draw(mesh, shown, shown + 1);
        ashlar_mesh_release(mesh);
    }
    check_faces(shown, shown + 1, octants, options, content);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    free(shown);
}

TEST(no_pairing_of_levels_leaves_a_gap) {
    test_random random = {5};
    for (int round = 0; round < 4 * PAIRINGS + 20; round++) {
        const lod_octants octants = lod_octants_for(round / 4, &random);
        check_world(&random, &octants,
                    SIZED(ashlar_mesh_options, .mesher = (uint32_t)round % 2,
                          .flags = round / 2 % 2 ? ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT : 0,
                          .span = round % 4 || round < 60 ? 16 : 32U << round / 4 % 2,
                          .coarsest_level = ASHLAR_MAX_LEVEL),
                    round % 3 != 0);
    }
}

TEST(every_span_at_every_level_has_exactly_its_faces) {
    test_random random = {6};
    for (uint32_t round = 0; round < 15; round++) {
        lod_octants octants;
        memset(octants.lods, (int)round % 5, sizeof octants.lods);
        check_world(&random, &octants,
                    SIZED(ashlar_mesh_options, .span = 16U << round / 5, .level = round % 5),
                    round % 3 != 0);
    }
}

TEST(skirts_are_the_hidden_border_faces_near_the_surface) {
    test_random random = {7};
    for (uint32_t round = 0; round < 16; round++) {
        lod_octants octants;
        memset(octants.lods, (int)round % 4, sizeof octants.lods);
        check_world(&random, &octants,
                    SIZED(ashlar_mesh_options, .mesher = round / 4 % 2, .span = 16,
                          .level = round % 4, .skirt_depth = (uint32_t)random_int(&random, 1, 5)),
                    round % 3 != 0);
    }
}

TEST(the_top_layer_names_a_coarse_cell) {
    for (ashlar_up up = ASHLAR_UP_Y; up <= ASHLAR_UP_Z; up++) {
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .up = up));
        fill_box(world, BOX(0, 0, 0, 3, 3, 3), 1);
        fill_box(world, up == ASHLAR_UP_Y ? BOX(0, 3, 0, 3, 3, 2) : BOX(0, 0, 3, 3, 2, 3), 2);
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_mesh *mesh =
            build_at(snapshot, AT(0, 0, 0), SIZED(ashlar_mesh_options, .level = 2), NULL);
        const ashlar_quad *quads;
        size_t count;
        assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
        assert_int_equal(count, 6);
        assert_int_equal(quads[0].material, 2);
        assert_near(info_of(mesh).bounds_max[1], 4, 0);
        ashlar_mesh_release(mesh);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* One bright cell in each coarse cell above a floor lights all of it. */
TEST(a_coarse_cell_has_its_brightest_light) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_fill_box(edit, BOX(-16, -16, -16, 31, 7, 31), 1));
    EACH_POINT (at, BOX(-1, 0, -1, 4, 0, 4)) {
        assert_ok(ashlar_edit_write_channel(
            edit, BOX(4 * at[0] + 1, 10, 4 * at[2] + 2, 4 * at[0] + 1, 10, 4 * at[2] + 2),
            ASHLAR_CHANNEL_LIGHT, &(uint8_t){200}, NULL));
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_mesh *mesh =
        build_at(snapshot, AT(0, 0, 0),
                 SIZED(ashlar_mesh_options, .level = 2, .flags = ASHLAR_MESH_LIGHT), NULL);
    const uint32_t count = info_of(mesh).quad_starts[ASHLARI_QUAD_RANGES];
    assert_true(count > 0);
    for (uint32_t i = 0; i < 4 * count; i++)
        assert_int_equal(mesh->shades[i / 4].light[i % 4], 200);
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

/* A dark room whose walls, built by day, still hold its light. They end within coarse cells. */
TEST(the_light_in_opaque_cubes_shows_at_no_level) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    for (int room = 0; room < 2; room++) {
        const ashlar_box *cells =
            room ? BOX(-11, -11, -11, 10, 10, 10) : BOX(-32, -32, -32, 31, 31, 31);
        assert_ok(ashlar_edit_fill_box(edit, cells, !room));
        assert_ok(ashlar_edit_write_channel(edit, cells, ASHLAR_CHANNEL_LIGHT,
                                            &(uint8_t){room ? 20 : 255}, (const int64_t[3]){0}));
    }
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    test_random random = {9};
    for (int round = 0; round < 2 * PAIRINGS; round++) {
        const lod_octants octants = lod_octants_for(round / 2, &random);
        const ashlar_mesh_options *options =
            SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_LIGHT, .span = 16,
                  .coarsest_level = ASHLAR_MAX_LEVEL, .skirt_depth = (uint32_t)round % 2 * 3);
        for (int which = 0; which < 8; which++) {
            ashlar_mesh *mesh = lod_octants_build(&octants, snapshot, options, which);
            const uint32_t count = mesh ? info_of(mesh).quad_starts[ASHLARI_QUAD_RANGES] : 0;
            assert_true(count > 0 || octants.lods[which] == ASHLAR_MAX_LEVEL);
            for (uint32_t i = 0; i < 4 * count; i++)
                assert_in_range(mesh->shades[i / 4].light[i % 4], 0, 20);
            ashlar_mesh_release(mesh);
        }
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static ashlar_status try_build(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                               const ashlar_mesh_options *options, uint8_t lod) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    uint8_t lods[27];
    memset(lods, lod, sizeof lods);
    assert_ok(ashlar_mesh_get_footprint(options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    const ashlar_status status = ashlar_mesh_build_at_levels(halo, lods, options, &mesh);
    ashlar_mesh_release(mesh);
    assert_refused(ashlar_mesh_build_at_levels(halo, NULL, options, &mesh));
    ashlar_halo_destroy(halo);
    return status;
}

TEST(bad_spans_and_levels_and_unknown_cells_are_refused) {
    ashlar_footprint footprint;
    assert_refused(ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .span = 48), &footprint));
    assert_refused(ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .level = 5), &footprint));
    assert_refused(
        ashlar_mesh_get_footprint(SIZED(ashlar_mesh_options, .skirt_depth = 17), &footprint));
    assert_refused(ashlar_mesh_get_footprint(
        SIZED(ashlar_mesh_options, .level = 2, .coarsest_level = 1), &footprint));

    ashlar_world *world = new_air_world(NULL);
    unload(world, BOX(4, 4, 4, 4, 4, 4));
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (ashlar_mesher mesher = 0; mesher < 4; mesher++) {
        const ashlar_mesh_options *options = SIZED(ashlar_mesh_options, .mesher = mesher,
                                                   .span = 64, .level = 1, .coarsest_level = 3);
        assert_ok(try_build(snapshot, AT(-4, 0, 0), options, 2));
        assert_refused(try_build(snapshot, AT(-2, 0, 0), options, 2));
        assert_refused(try_build(snapshot, AT(-4, 0, 0), options, 0));
        assert_refused(try_build(snapshot, AT(-4, 0, 0), options, 4));
        assert_int_equal(try_build(snapshot, AT(0, 0, 0), options, 3), ASHLAR_ERROR_UNKNOWN_SPACE);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pairing_of_levels_leaves_a_gap),
        cmocka_unit_test(every_span_at_every_level_has_exactly_its_faces),
        cmocka_unit_test(skirts_are_the_hidden_border_faces_near_the_surface),
        cmocka_unit_test(the_top_layer_names_a_coarse_cell),
        cmocka_unit_test(a_coarse_cell_has_its_brightest_light),
        cmocka_unit_test(the_light_in_opaque_cubes_shows_at_no_level),
        cmocka_unit_test(bad_spans_and_levels_and_unknown_cells_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
