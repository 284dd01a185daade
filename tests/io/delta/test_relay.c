/* Overlay ids in worlds that both apply deltas and send them. */
#include "io/delta/replica.h"

typedef struct link {
    ashlar_world *from;
    ashlar_world *to;
    ashlar_snapshot *sent;
} link;

static void pass(link *over) {
    assert_ok(send_changes(over->from, &over->sent, over->to, NULL, 0).status);
}

static ashlar_overlay_id add_marked(ashlar_world *world, uint64_t user) {
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .user = user),
                            &id);
    commit_edit(edit);
    return id;
}

static uint64_t mark_of(const ashlar_world *world, ashlar_overlay_id id) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_overlay overlay = {.struct_size = sizeof overlay};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, id, &overlay));
    ashlar_snapshot_release(snapshot);
    return overlay.user;
}

/* In each chain but the first, one relay has clients before it follows the world before it. */
TEST(each_world_of_a_chain_keeps_its_own_overlays_and_gets_those_upstream_by_their_ids) {
    enum { WORLDS = 5 };
    for (int late = 0; late < WORLDS - 1; late++) {
        ashlar_world *worlds[WORLDS];
        link links[WORLDS - 1];
        for (int i = 0; i < WORLDS; i++) worlds[i] = new_client();
        for (int i = 0; i < WORLDS - 1; i++) links[i] = (link){worlds[i], worlds[i + 1], NULL};
        for (int i = late; late && i < WORLDS - 1; i++) pass(&links[i]);
        for (int i = 0; i < WORLDS - 1; i++) pass(&links[i]);
        for (uint64_t round = 0; round < 3; round++) {
            ashlar_overlay_id ids[WORLDS];
            for (int i = 0; i < WORLDS; i++)
                ids[i] = add_marked(worlds[i], 10 * round + (uint64_t)i + 1);
            for (int i = 0; i < WORLDS - 1; i++) pass(&links[i]);
            for (int i = 0; i < WORLDS; i++) {
                assert_true(i == 0 || ids[i] > (uint64_t)1 << 48);
                for (int j = i; j < WORLDS; j++)
                    assert_int_equal(mark_of(worlds[j], ids[i]), 10 * round + (uint64_t)i + 1);
            }
        }
        for (int i = 0; i < WORLDS - 1; i++) ashlar_snapshot_release(links[i].sent);
        for (int i = 0; i < WORLDS; i++) ashlar_world_destroy(worlds[i]);
    }
}

TEST(two_worlds_that_follow_each_other_settle_on_two_ranges) {
    ashlar_world *worlds[2] = {new_client(), new_client()};
    ashlar_overlay_id last[2] = {0};
    for (uint64_t turn = 0; turn < 12; turn++) {
        link over = {worlds[turn % 2], worlds[!(turn % 2)], take_snapshot(worlds[turn % 2])};
        const ashlar_overlay_id id = add_marked(over.from, turn + 1);
        pass(&over);
        assert_int_equal(mark_of(over.to, id), turn + 1);
        if (turn > 3) assert_int_equal(id, last[turn % 2] + 1);
        last[turn % 2] = id;
        ashlar_snapshot_release(over.sent);
    }
    for (int i = 0; i < 2; i++) ashlar_world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            each_world_of_a_chain_keeps_its_own_overlays_and_gets_those_upstream_by_their_ids),
        cmocka_unit_test(two_worlds_that_follow_each_other_settle_on_two_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
