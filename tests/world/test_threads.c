/* Readers beside a writer. */
#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct shared {
    ashlar_world *world;
    atomic_bool stop;
    atomic_int edits_seen;
    atomic_int torn;
} shared;

/* Every edit gives two cells in different chunks the same material. */
static void *read_pairs(void *user) {
    shared *state = user;
    for (ashlar_material_id last = ASHLAR_AIR; !state->stop;) {
        ashlar_snapshot *snapshot;
        ashlar_material_id pair[2];
        ashlar_world_take_snapshot(state->world, &snapshot);
        const ashlar_status status = ashlar_snapshot_get_cell_batch(
            snapshot, (const int32_t[6]){-1, 0, 0, 900, 0, 0}, 2, pair);
        state->torn += status != ASHLAR_OK || pair[0] != pair[1];
        ashlar_snapshot_release(snapshot);
        state->edits_seen += pair[0] != last;
        last = pair[0];
    }
    return NULL;
}

TEST(readers_never_see_half_of_an_edit) {
    test_allocator counter;
    test_allocator_init(&counter);
    shared both = {.world =
                       new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator))};
    pthread_t readers[2];
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        assert_int_equal(pthread_create(&readers[i], NULL, read_pairs, &both), 0);
    /* Reads prove nothing unless they fall between edits. */
    for (int round = 0; round < 2000 || both.edits_seen < 100; round++) {
        ashlar_edit *edit = begin_edit(both.world);
        ashlar_edit_set_cell(edit, AT(-1, 0, 0), round % 7);
        ashlar_edit_set_cell(edit, AT(900, 0, 0), round % 7);
        commit_edit(edit);
        update_world(both.world);
    }
    both.stop = true;
    for (size_t i = 0; i < COUNT_OF(readers); i++) pthread_join(readers[i], NULL);
    assert_int_equal(both.torn, 0);
    ashlar_world_destroy(both.world);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_never_see_half_of_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
