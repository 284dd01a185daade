#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool next_point(const ashlar_box *box, int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (++at[axis] <= box->max[axis]) return true;
        at[axis] = box->min[axis];
    }
    return false;
}

void check_valid(const char *fault, const char *file, int line) {
    if (!fault) return;
    print_error("broken invariant at %s\n", fault);
    _fail(file, line);
}

void check_near(double a, double b, double tolerance, const char *file, int line) {
    if (a == b || fabs(a - b) <= tolerance) return;
    print_error("%.17g is not within %g of %.17g\n", a, tolerance, b);
    _fail(file, line);
}

uint64_t random_bits(test_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

int32_t random_int(test_random *random, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)(random_bits(random) % (uint64_t)((int64_t)high - low + 1)));
}

double random_real(test_random *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}

enum { HEADER = 16 };

static void *counted_allocate(void *user, size_t size, size_t alignment) {
    test_allocator *counter = user;
    if (size == 0 || alignment > HEADER) abort();
    if (++counter->requests == counter->refuse) return NULL;
    char *memory = malloc(size + HEADER);
    if (!memory) return NULL;
    memcpy(memory, &size, sizeof size);
    memset(memory + HEADER, 0xA5, size);
    counter->live_bytes += (int64_t)size;
    return memory + HEADER;
}

static void counted_deallocate(void *user, void *memory, size_t size) {
    test_allocator *counter = user;
    char *start = (char *)memory - HEADER;
    if (memcmp(start, &size, sizeof size) != 0) abort();
    counter->live_bytes -= (int64_t)size;
    free(start);
}

void test_allocator_init(test_allocator *counter) {
    *counter = (test_allocator){.allocator = {counted_allocate, counted_deallocate, counter}};
}

size_t available_simds(ashlar_simd out_simds[3]) {
    size_t count = 0;
    for (ashlar_simd simd = ASHLAR_SIMD_PORTABLE; simd <= ASHLAR_SIMD_AVX2; simd++) {
        ashlar_world *world;
        if (ashlar_world_create(SIZED(ashlar_world_options, .simd = simd), &world, NULL) ==
            ASHLAR_OK) {
            out_simds[count++] = simd;
        }
        ashlar_world_destroy(world);
    }
    assert_true(count > 0);
    return count;
}

ashlar_world *new_world(const ashlar_world_options *options) {
    ashlar_world *world;
    assert_ok(ashlar_world_create(options, &world, NULL));
    return world;
}

ashlar_world *new_air_world(const ashlar_world_options *options) {
    ashlar_world *world = new_world(options);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    commit_edit(edit);
    return world;
}

ashlar_edit *begin_edit(ashlar_world *world) {
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, NULL, &edit));
    return edit;
}

ashlar_edit *begin_edit_with(ashlar_world *world, uint32_t flags) {
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = flags), &edit));
    return edit;
}

ashlar_edit_result commit_edit(ashlar_edit *edit) {
    ashlar_edit_result result = {.struct_size = sizeof result};
    ashlar_error error;
    if (ashlar_edit_commit(edit, &result, &error) != ASHLAR_OK) fail_msg("%s", error.message);
    return result;
}

ashlar_snapshot *take_snapshot(const ashlar_world *world) {
    ashlar_snapshot *snapshot;
    assert_ok(ashlar_world_take_snapshot(world, &snapshot));
    return snapshot;
}

ashlar_update_result update_world(ashlar_world *world) {
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(ashlar_world_update(world, NULL, &result));
    assert_int_equal(result.jobs_left, 0);
    return result;
}

void fill_box(ashlar_world *world, const ashlar_box *cells, ashlar_material_id material) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_fill_box(edit, cells, material);
    commit_edit(edit);
}

void set_cell(ashlar_world *world, const int32_t cell[3], ashlar_material_id material) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_cell(edit, cell, material);
    commit_edit(edit);
}

void load_air(ashlar_world *world, const ashlar_box *chunks) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_box(edit, chunks, ASHLAR_AIR);
    commit_edit(edit);
}

void unload(ashlar_world *world, const ashlar_box *chunks) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_unload(edit, chunks);
    commit_edit(edit);
}

void set_material(ashlar_world *world, ashlar_material_id id, const ashlar_material *material) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_material(edit, id, material);
    commit_edit(edit);
}

ashlar_material_id cell_in(const ashlar_snapshot *snapshot, const int32_t cell[3]) {
    ashlar_material_id material;
    assert_ok(ashlar_snapshot_get_cell(snapshot, cell, &material));
    return material;
}

ashlar_chunk_info chunk_info(const ashlar_world *world, const int32_t chunk[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_chunk_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_chunk_info(snapshot, chunk, &info));
    ashlar_snapshot_release(snapshot);
    return info;
}

ashlar_snapshot_info world_info(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    ashlar_snapshot_release(snapshot);
    return info;
}

ashlar_material material_in(const ashlar_world *world, ashlar_material_id id) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_material material = {.struct_size = sizeof material};
    assert_ok(ashlar_snapshot_get_material(snapshot, id, &material));
    ashlar_snapshot_release(snapshot);
    return material;
}

size_t count_faces(const ashlar_snapshot *snapshot) {
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t change_count;
    assert_ok(ashlar_diff_create(NULL, snapshot, ASHLAR_SUBJECT_MESHES, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &change_count));
    size_t faces = 0;
    for (size_t i = 0; i < change_count; i++) {
        const ashlar_mesh *mesh;
        const ashlar_quad *quads;
        size_t quad_count;
        assert_ok(ashlar_snapshot_get_mesh(snapshot, changes[i].chunks.min, &mesh));
        assert_ok(ashlar_mesh_get_quads(mesh, &quads, &quad_count));
        for (size_t q = 0; q < quad_count; q++) faces += (size_t)quads[q].width * quads[q].height;
    }
    ashlar_diff_destroy(diff);
    return faces;
}
