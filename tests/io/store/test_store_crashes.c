/* Every operation and every byte of a save fails in turn, and then the power does. */
#include "io/store/catalog.h"
#include "io/store/fake_disk.h"

#include <string.h>

enum { STEPS = 8 };

/* The disk and the hash after each step of a game that nothing disturbed. */
static fake_disk *disks[STEPS + 2];
static uint64_t hashes[STEPS + 2];

static void play_undisturbed(void) {
    fake_disk *disk = fake_disk_create();
    disks[0] = fake_disk_copy(disk);
    const session open = session_open(disk, 0);
    hashes[0] = hash_of(open.world);
    for (uint32_t step = 1; step < STEPS + 2; step++) {
        play_step(open.world, step);
        assert_ok(save_step(&open, step, NULL));
        hashes[step] = hash_of(open.world);
        disks[step] = fake_disk_copy(disk);
    }
    session_close(&open);
    fake_disk_destroy(disk);
}

static void forget_game(void) {
    for (size_t i = 0; i < COUNT_OF(disks); i++) fake_disk_destroy(disks[i]);
}

/* Asserts that the disk opens as wholly one of these steps, with no litter left, and tells which.
 */
static uint32_t assert_opens_as(fake_disk *disk, uint32_t min_step, uint32_t max_step) {
    const session open = session_open(disk, 0);
    const uint32_t step = saved_step(open.store);
    assert_in_range(step, min_step, max_step);
    assert_int_equal(hash_of(open.world), hashes[step]);
    assert_int_equal(fake_disk_count_files(disk), store_info(open.store).pack_count + 1);
    session_close(&open);
    return step;
}

static void assert_survives_power_loss(const fake_disk *disk, test_random *random,
                                       uint32_t min_step, uint32_t max_step) {
    for (int trial = 0; trial < (disk->unsynced_count ? 4 : 1); trial++) {
        fake_disk *after = fake_disk_copy(disk);
        fake_disk_lose_power(after, trial ? random : NULL);
        (void)assert_opens_as(after, min_step, max_step);
        fake_disk_destroy(after);
    }
}

/* Opens, plays and saves one step, as far as that goes. */
static ashlar_status try_step(fake_disk *disk, session *open, uint32_t step) {
    ashlar_error error = {0};
    ashlar_status status = fake_disk_open(disk, open->world, 0, &open->store, &error);
    if (status == ASHLAR_OK) {
        play_step(open->world, step);
        status = save_step(open, step, &error);
    }
    assert_int_equal(error.status, status);
    return status;
}

TEST(a_writer_killed_at_any_operation_leaves_the_old_save_or_the_new) {
    play_undisturbed();
    test_random random = {1};
    for (uint32_t step = 1; step <= STEPS; step++) {
        for (int64_t nth = 1, killed = true; killed; nth++) {
            fake_disk *disk = fake_disk_copy(disks[step - 1]);
            disk->fault = FAULT_KILL;
            disk->fault_at = nth;
            session open = {new_bare_world(NULL), NULL};
            const uint32_t min_step = try_step(disk, &open, step) == ASHLAR_OK ? step : step - 1;
            session_close(&open);
            killed = disk->dead;
            if (disk->unsynced_count || disk->bytes_written) {
                assert_survives_power_loss(disk, &random, min_step, step);
                /* What the next writer finds, it may build on, so that must be durable by then. */
                disk->dead = false;
                disk->fault = FAULT_NONE;
                const uint32_t found = assert_opens_as(disk, min_step, step);
                assert_survives_power_loss(disk, &random, found, found);
            }
            fake_disk_destroy(disk);
        }
    }
    forget_game();
}

/* Only the file that was cut can end in padding. */
static int64_t stride_after_cut(const fake_disk *disk) {
    size_t stride = 1;
    for (const fake_file *file = disk->files; file < disk->files + FAKE_FILES; file++) {
        if (file->bytes && stride == 1) stride = fake_file_stride(file, file->size);
    }
    return (int64_t)stride;
}

TEST(a_save_cut_at_any_byte_leaves_the_old_one) {
    play_undisturbed();
    test_random random = {2};
    int64_t byte = 1;
    for (bool killed = true; killed;) {
        fake_disk *disk = fake_disk_copy(disks[1]);
        disk->kill_at_byte = byte;
        session open = {new_bare_world(NULL), NULL};
        killed = try_step(disk, &open, 2) != ASHLAR_OK;
        session_close(&open);
        disk->dead = false;
        const int64_t stride = stride_after_cut(disk);
        if (byte % 2) fake_disk_lose_power(disk, &random);
        (void)assert_opens_as(disk, killed ? 1 : 2, killed ? 1 : 2);
        byte += stride;
        fake_disk_destroy(disk);
    }
    assert_true(byte > 300 + 2 * ASHLARI_COPY_GAP);
    forget_game();
}

TEST(after_any_refused_or_torn_operation_the_next_save_is_whole) {
    play_undisturbed();
    test_random random = {3};
    for (uint32_t step = 1; step <= STEPS; step += 2) {
        for (int64_t trial = 2, reached = true; reached; trial++) {
            fake_disk *disk = fake_disk_copy(disks[step - 1]);
            disk->fault = trial % 2 ? FAULT_TEAR : FAULT_REFUSE;
            disk->fault_at = trial / 2;
            session open = {new_bare_world(NULL), NULL};
            const ashlar_status status = try_step(disk, &open, step);
            reached = disk->operations >= disk->fault_at;
            disk->fault = FAULT_NONE;
            assert_true(status == ASHLAR_OK || (reached && status == ASHLAR_ERROR_IO));
            if (open.store) {
                assert_survives_power_loss(disk, &random, status ? step - 1 : step, step);
                play_step(open.world, step + 1);
                assert_ok(save_step(&open, step + 1, NULL));
                assert_survives_power_loss(disk, &random, step + 1, step + 1);
            } else {
                assert_int_equal(hash_of(open.world), hashes[0]);
            }
            session_close(&open);
            fake_disk_destroy(disk);
        }
    }
    forget_game();
}

TEST(undoing_a_save_that_failed_late_is_saved_too) {
    for (int64_t nth = 1, failed = true; failed; nth++) {
        fake_disk *disk = fake_disk_create();
        const session open = session_open(disk, 0);
        assert_ok(save_step(&open, 1, NULL));
        disk->fault = FAULT_TEAR;
        disk->fault_at = disk->operations + nth;
        failed = save_step(&open, 2, NULL) != ASHLAR_OK;
        assert_ok(save_step(&open, 1, NULL));
        session_close(&open);
        disk->fault = FAULT_NONE;
        fake_disk_lose_power(disk, NULL);
        const session again = session_open(disk, 0);
        assert_int_equal(saved_step(again.store), 1);
        session_close(&again);
        fake_disk_destroy(disk);
    }
}

TEST(a_full_disk_loses_nothing_and_merging_does_not_fill_it) {
    play_undisturbed();
    size_t unmerged = 0;
    for (uint32_t step = 2; step <= STEPS; step++) {
        for (size_t room = 0, saved = false; !saved; room += 50) {
            fake_disk *disk = fake_disk_copy(disks[step - 1]);
            const size_t used = fake_disk_used_bytes(disk);
            disk->capacity = used + room;
            session open = {new_bare_world(NULL), NULL};
            const ashlar_status status = try_step(disk, &open, step);
            saved = status == ASHLAR_OK;
            unmerged += saved && fake_disk_count_files(disk) > fake_disk_count_files(disks[step]);
            if (!saved) {
                assert_int_equal(status, ASHLAR_ERROR_DISK_FULL);
                assert_int_equal(fake_disk_used_bytes(disk), used);
                assert_survives_power_loss(disk, NULL, step - 1, step - 1);
                disk->capacity = 0;
                assert_ok(save_step(&open, step, NULL));
            }
            session_close(&open);
            (void)assert_opens_as(disk, step, step);
            fake_disk_destroy(disk);
        }
    }
    assert_true(unmerged > 0);
    forget_game();
}

TEST(any_allocation_may_fail) {
    play_undisturbed();
    for (uint32_t step = 1; step <= STEPS; step += 5) {
        for (int64_t nth = 1, reached = true; reached; nth++) {
            test_allocator counter;
            test_allocator_init(&counter);
            fake_disk *disk = fake_disk_copy(disks[step - 1]);
            session open = {new_bare_world(&counter.allocator), NULL};
            counter.refuse = counter.requests + nth;
            ashlar_status status = fake_disk_open(disk, open.world, 0, &open.store, NULL);
            const int64_t left = counter.refuse - counter.requests;
            if (status == ASHLAR_OK) {
                counter.refuse = 0;
                play_step(open.world, step);
                counter.refuse = counter.requests + left;
                status = save_step(&open, step, NULL);
            }
            reached = counter.requests >= counter.refuse;
            counter.refuse = 0;
            assert_true(status == ASHLAR_OK || (reached && status == ASHLAR_ERROR_MEMORY));
            if (open.store) assert_ok(save_step(&open, step, NULL));
            if (!open.store) assert_int_equal(hash_of(open.world), hashes[0]);
            const uint32_t expected = open.store ? step : step - 1;
            session_close(&open);
            assert_int_equal(counter.live_bytes, 0);
            (void)assert_opens_as(disk, expected, expected);
            fake_disk_destroy(disk);
        }
    }
    forget_game();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_writer_killed_at_any_operation_leaves_the_old_save_or_the_new),
        cmocka_unit_test(a_save_cut_at_any_byte_leaves_the_old_one),
        cmocka_unit_test(after_any_refused_or_torn_operation_the_next_save_is_whole),
        cmocka_unit_test(undoing_a_save_that_failed_late_is_saved_too),
        cmocka_unit_test(a_full_disk_loses_nothing_and_merging_does_not_fill_it),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
