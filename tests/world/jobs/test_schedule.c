/* The scheduler's validator. */
#include "world/host.h"
#include "world/jobs/validate.h"
#include "world/state/world.h"

/* Sets a field to a wrong value for the length of one check. */
#define assert_trips(field, wrong)                                                                 \
    do {                                                                                           \
        unsigned char right[sizeof(uint64_t)];                                                     \
        const size_t size = (size_t)((char *)(&(field) + 1) - (char *)&(field));                   \
        memcpy(right, (const void *)&(field), size);                                               \
        (field) = (wrong);                                                                         \
        assert_non_null(ashlari_schedule_validate(world));                                         \
        memcpy((void *)&(field), right, size);                                                     \
        assert_valid(ashlari_schedule_validate(world));                                            \
    } while (0)

TEST(the_validator_passes_a_busy_scheduler_and_trips_on_each_broken_invariant) {
    ashlar_world *world = new_air_world(NULL);
    assert_valid(ashlari_schedule_validate(world));
    /* Two batches and a group, all on the same two chunks. */
    ashlar_job *jobs[3];
    fill_box(world, BOX(14, 4, 4, 17, 4, 4), 1);
    jobs[0] = take_job(world);
    jobs[1] = take_job(world);
    fill_box(world, BOX(14, 6, 4, 17, 6, 4), 1);
    jobs[2] = take_job(world);
    fill_box(world, BOX(14, 8, 4, 17, 8, 4), 1);
    assert_valid(ashlari_schedule_validate(world));

    ashlari_schedule *schedule = &world->schedule;
    ashlari_member *first = jobs[0]->member;
    ashlari_batch *second = jobs[2]->member->batch;
    ashlari_task *leader = first->task->leader;
    assert_trips(schedule->jobs_left, schedule->jobs_left + 1);
    assert_trips(schedule->batch_count, 1);
    assert_trips(leader->live, 1);
    assert_trips(leader->group_kinds, 0);
    assert_trips(leader->work.causes, ASHLARI_FOR_STREAM);
    assert_trips(leader->next_in_group->leader, NULL);
    assert_trips(first->job, NULL);
    assert_trips(first->later, NULL);
    assert_trips(first->results.slots[ASHLARI_MESHES], ashlari_tile(1));
    assert_trips(second->blocked_members, 0);
    assert_trips(second->finished, 1);
    assert_trips(second->taken, 2);
    assert_trips(second->pinned, NULL);

    for (int i = 3; i-- > 0;) {
        run_and_finish(jobs[i]);
        assert_valid(ashlari_schedule_validate(world));
    }
    update_world(world);
    assert_valid(ashlari_schedule_validate(world));
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_validator_passes_a_busy_scheduler_and_trips_on_each_broken_invariant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
