/* Publishing by hand. */
#include "world/host.h"

#define OPTIONS SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER)

/* What a host with its own scheduler does: each group in one call. Returns how many there were. */
static size_t publish_all_groups(ashlar_world *world) {
    ashlar_dirty_chunk dirty[32];
    size_t count;
    size_t groups = 0;
    assert_ok(ashlar_world_list_dirty(world, dirty, COUNT_OF(dirty), &count));
    for (size_t first = 0, size; first < count; first += size, groups++) {
        ashlar_bundle *bundles[COUNT_OF(dirty)];
        for (size = 0; first + size < count && dirty[first + size].group == dirty[first].group;
             size++)
            bundles[size] =
                build_bundle(world, dirty[first + size].chunk, dirty[first + size].artifacts);
        assert_ok(ashlar_world_publish_bundles(world, bundles, size, NULL));
    }
    assert_int_equal(metrics_of(world).jobs_left, 0);
    return groups;
}

static ashlar_ending publish_content(ashlar_world *world, ashlar_halo *halo,
                                     const ashlar_bundle_content *content) {
    ashlar_bundle *bundle;
    assert_ok(ashlar_bundle_create(halo, content, &bundle));
    return publish_bundle(world, bundle);
}

TEST(the_chunks_of_one_edit_are_listed_as_a_group_and_land_in_one_root) {
    ashlar_world *world = new_solid_world(OPTIONS);
    fill_box(world, BOX(10, 8, 8, 14, 8, 8), ASHLAR_AIR);
    assert_int_equal(publish_all_groups(world), 1);
    assert_int_equal(faces_now(world), 22);
    set_cell(world, AT(15, 8, 8), ASHLAR_AIR);
    size_t count;
    assert_int_equal(ashlar_world_list_dirty(world, NULL, 0, &count), ASHLAR_ERROR_LIMIT);
    assert_int_equal(count, 2);
    const uint64_t version = version_now(world);
    assert_int_equal(publish_all_groups(world), 1);
    assert_true(faces_now(world) == 26 && version_now(world) == version + 1);

    set_cell(world, AT(4, 4, 4), ASHLAR_AIR);
    set_cell(world, AT(200, 8, 8), ASHLAR_AIR);
    assert_int_equal(publish_all_groups(world), 2);
    assert_no_job(world);
    ashlar_world_destroy(world);
}

TEST(a_bundle_does_not_clear_the_mark_of_a_second_edit) {
    ashlar_world *world = new_solid_world(OPTIONS);
    set_cell(world, AT(4, 4, 4), ASHLAR_AIR);
    ashlar_bundle *late = build_bundle(world, AT(0, 0, 0), MESH_AND_COLLIDER);
    set_cell(world, AT(5, 4, 4), ASHLAR_AIR);
    assert_int_equal(publish_bundle(world, late), ASHLAR_ENDING_STALE);
    assert_int_equal(faces_now(world), 0);
    publish_all_groups(world);
    assert_int_equal(faces_now(world), 10);
    ashlar_world_destroy(world);
}

/* Chunk A is (0,0,0), and B is (1,0,0). */
TEST(a_bundle_that_copied_a_border_before_it_gained_a_wall_is_stale) {
    ashlar_world *world = new_air_world(OPTIONS);
    fill_box(world, BOX(12, 4, 8, 19, 4, 8), 1);
    publish_all_groups(world);
    const uint64_t shown = mesh_generation(world, AT(0, 0, 0));
    ashlar_bundle *late[2] = {build_bundle(world, AT(0, 0, 0), MESH_AND_COLLIDER)};

    fill_box(world, BOX(16, 5, 8, 16, 7, 8), 1);
    const uint64_t walled = version_now(world);
    assert_near(sweep_now(world, POINT(14, 6, 8.5), 4).t, 1.75 / 4, 0);
    late[1] = build_bundle(world, AT(1, 0, 0), MESH_AND_COLLIDER);
    ashlar_ending endings[2];
    assert_ok(ashlar_world_publish_bundles(world, late, 2, endings));
    assert_true(endings[0] == ASHLAR_ENDING_STALE && endings[1] == ASHLAR_ENDING_CANCELLED);
    assert_true(version_now(world) == walled && mesh_generation(world, AT(0, 0, 0)) == shown);
    assert_int_equal(safety_now(world, AT(1, 0, 0)).version, walled);

    assert_int_equal(publish_all_groups(world), 1);
    assert_int_equal(version_now(world), walled + 1);
    EACH_POINT (chunk, BOX(0, 0, 0, 1, 0, 0))
        assert_true(mesh_generation(world, chunk) == walled &&
                    collider_generation(world, chunk) == walled);
    assert_int_equal(safety_now(world, AT(1, 0, 0)).version, 0);
    ashlar_world_destroy(world);
}

TEST(only_what_a_bundle_read_makes_it_stale) {
    ashlar_world *world = new_air_world(OPTIONS);
    set_cell(world, AT(8, 8, 8), 1);
    for (int change = 0; change < 4; change++) {
        ashlar_bundle *mesh = build_bundle(world, AT(0, 0, 0), MESH);
        ashlar_bundle *collider = build_bundle(world, AT(0, 0, 0), COLLIDER);
        if (change == 0) set_cell(world, AT(17, 8, 8), 2);
        if (change == 1) add_overlay(world, OBJECT(1, 2, 2, 2, 3, 3, 3));
        if (change == 2) add_overlay(world, DOOR(1, 16, 8, 8, 16, 8, 8));
        if (change == 3) set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
        assert_int_equal(publish_bundle(world, mesh),
                         change < 2 ? ASHLAR_ENDING_PUBLISHED : ASHLAR_ENDING_STALE);
        assert_int_equal(publish_bundle(world, collider),
                         change < 1 ? ASHLAR_ENDING_PUBLISHED : ASHLAR_ENDING_STALE);
    }
    ashlar_world_destroy(world);
}

TEST(a_job_that_is_out_does_not_overwrite_a_bundle) {
    ashlar_world *world = new_air_world(OPTIONS);
    set_cell(world, AT(8, 8, 8), 1);
    ashlar_job *late = take_job(world);
    set_cell(world, AT(9, 8, 8), 1);
    assert_int_equal(publish_bundle(world, build_bundle(world, AT(0, 0, 0), MESH_AND_COLLIDER)),
                     ASHLAR_ENDING_PUBLISHED);
    assert_int_equal(run_and_finish(late), ASHLAR_ENDING_STALE);
    assert_int_equal(faces_now(world), 10);
    update_world(world);

    set_cell(world, AT(10, 8, 8), 1);
    publish_bundle(world, build_bundle(world, AT(0, 0, 0), COLLIDER));
    ashlar_job *rest = take_job(world);
    assert_int_equal(job_info(rest).artifacts, MESH);
    assert_int_equal(run_and_finish(rest), ASHLAR_ENDING_PUBLISHED);
    ashlar_world_destroy(world);
}

TEST(a_bundle_ends_as_what_it_lacked_and_every_ending_ends_its_leases) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator,
                                          .artifacts = MESH_AND_COLLIDER));
    const int32_t *own = AT(0, 0, 0);
    assert_int_equal(publish_bundle(world, build_bundle(world, own, MESH)),
                     ASHLAR_ENDING_SOURCE_PENDING);
    load_air(world, ONLY(0, 0, 0));
    set_cell(world, AT(8, 8, 8), 1);
    assert_int_equal(publish_bundle(world, build_bundle(world, own, MESH_AND_COLLIDER)),
                     ASHLAR_ENDING_HALO_INCOMPLETE);
    assert_int_equal(metrics_of(world).jobs_left, 0);

    load_air(world, BOX(-1, -1, -1, 1, 1, 1));
    assert_int_equal(publish_content(world, take_halo(world, own, MESH),
                                     SIZED(ashlar_bundle_content, .artifacts = MESH,
                                           .status = ASHLAR_ERROR_MEMORY)),
                     ASHLAR_ENDING_FAILED);
    ashlar_bundle *bundle = build_bundle(world, own, MESH);
    ashlar_ending ending;
    counter.refuse = counter.requests + 1;
    assert_int_equal(ashlar_world_publish_bundles(world, &bundle, 1, &ending), ASHLAR_ERROR_MEMORY);
    assert_int_equal(ending, ASHLAR_ENDING_FAILED);
    assert_int_equal(metrics_of(world).jobs_left, 1);

    bundle = build_bundle(world, own, MESH_AND_COLLIDER);
    ashlar_world_destroy(world);
    assert_true(counter.live_bytes > 0);
    ashlar_bundle_destroy(bundle);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(what_was_made_for_something_else_is_incompatible) {
    ashlar_world *world = new_air_world(OPTIONS);
    ashlar_world *server = new_air_world(SIZED(ashlar_world_options, .artifacts = COLLIDER));
    fill_box(world, BOX(8, 8, 8, 24, 8, 8), 1);
    const int32_t *own = AT(0, 0, 0);
    ashlar_halo *halos[2] = {take_halo(world, own, MESH_AND_COLLIDER),
                             take_halo(world, AT(1, 0, 0), MESH)};
    ashlar_mesh *meshes[2];
    ashlar_collider *collider;
    assert_ok(ashlar_mesh_build(halos[0], SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_FACES),
                                &meshes[0]));
    assert_ok(ashlar_mesh_build(halos[1], NULL, &meshes[1]));
    assert_ok(ashlar_collider_build(
        halos[0], SIZED(ashlar_collider_options, .layers = ASHLAR_LAYER_RAY), &collider));
    const ashlar_ending endings[] = {
        publish_bundle(world, build_bundle(server, own, COLLIDER)),
        publish_content(server, take_halo(server, own, COLLIDER),
                        SIZED(ashlar_bundle_content, .artifacts = MESH)),
        publish_content(world, take_halo(world, own, MESH),
                        SIZED(ashlar_bundle_content, .artifacts = COLLIDER)),
        publish_content(world, take_halo(world, own, MESH),
                        SIZED(ashlar_bundle_content, .artifacts = MESH, .mesh = meshes[0])),
        publish_content(world, take_halo(world, own, MESH),
                        SIZED(ashlar_bundle_content, .artifacts = MESH, .mesh = meshes[1])),
        publish_content(world, take_halo(world, own, COLLIDER),
                        SIZED(ashlar_bundle_content, .artifacts = COLLIDER, .collider = collider))};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        assert_int_equal(endings[i], ASHLAR_ENDING_INCOMPATIBLE);
    assert_int_equal(metrics_of(world).jobs_left, 2);
    for (int i = 0; i < 2; i++) {
        ashlar_mesh_release(meshes[i]);
        ashlar_halo_destroy(halos[i]);
    }
    ashlar_collider_release(collider);
    ashlar_world_destroy(server);
    ashlar_world_destroy(world);
}

TEST(a_shaded_mesh_is_incompatible_with_a_world_of_plain_ones) {
    ashlar_world *world = new_air_world(OPTIONS);
    set_cell(world, AT(8, 8, 8), 1);
    const ashlar_mesh_options *shaded = SIZED(ashlar_mesh_options, .flags = ASHLAR_MESH_OCCLUSION);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *mesh;
    assert_ok(ashlar_mesh_get_footprint(shaded, &footprint));
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
    assert_ok(ashlar_mesh_build(halo, shaded, &mesh));
    assert_int_equal(
        publish_content(world, halo, SIZED(ashlar_bundle_content, .artifacts = MESH, .mesh = mesh)),
        ASHLAR_ENDING_INCOMPATIBLE);
    ashlar_mesh_release(mesh);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_refused_call_leaves_halos_and_bundles_with_the_caller) {
    ashlar_world *world = new_air_world(OPTIONS);
    ashlar_halo *halo = take_halo(world, AT(0, 0, 0), MESH);
    ashlar_bundle *bundle;
    assert_refused(
        ashlar_bundle_create(NULL, SIZED(ashlar_bundle_content, .artifacts = MESH), &bundle));
    assert_refused(ashlar_bundle_create(halo, NULL, &bundle));
    assert_refused(
        ashlar_bundle_create(halo, SIZED(ashlar_bundle_content, .artifacts = 64), &bundle));
    assert_ok(ashlar_bundle_create(halo, SIZED(ashlar_bundle_content, .artifacts = MESH), &bundle));
    assert_refused(
        ashlar_world_publish_bundles(world, (ashlar_bundle *[]){bundle, bundle}, 2, NULL));
    assert_refused(ashlar_world_publish_bundles(world, (ashlar_bundle *[]){bundle, NULL}, 2, NULL));
    assert_refused(ashlar_world_publish_bundles(NULL, &bundle, 1, NULL));
    ashlar_edit *edit = begin_edit(world);
    assert_int_equal(ashlar_world_publish_bundles(world, &bundle, 1, NULL), ASHLAR_ERROR_STATE);
    ashlar_edit_cancel(edit);
    assert_int_equal(publish_bundle(world, bundle), ASHLAR_ENDING_PUBLISHED);
    assert_ok(ashlar_world_publish_bundles(world, NULL, 0, NULL));
    ashlar_bundle_destroy(NULL);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chunks_of_one_edit_are_listed_as_a_group_and_land_in_one_root),
        cmocka_unit_test(a_bundle_does_not_clear_the_mark_of_a_second_edit),
        cmocka_unit_test(a_bundle_that_copied_a_border_before_it_gained_a_wall_is_stale),
        cmocka_unit_test(only_what_a_bundle_read_makes_it_stale),
        cmocka_unit_test(a_job_that_is_out_does_not_overwrite_a_bundle),
        cmocka_unit_test(a_bundle_ends_as_what_it_lacked_and_every_ending_ends_its_leases),
        cmocka_unit_test(what_was_made_for_something_else_is_incompatible),
        cmocka_unit_test(a_shaded_mesh_is_incompatible_with_a_world_of_plain_ones),
        cmocka_unit_test(a_refused_call_leaves_halos_and_bundles_with_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
