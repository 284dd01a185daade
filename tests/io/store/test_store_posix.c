/* The store on a real file system, with real threads and processes. */
#define _XOPEN_SOURCE 700
#include "io/store/fake_disk.h"

#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char root[32];
static char path[64];

/* `path` is then that of a folder which is not there yet. */
static void make_root(void) {
    (void)snprintf(root, sizeof root, "store-XXXXXX");
    assert_non_null(mkdtemp(root));
    (void)snprintf(path, sizeof path, "%s/w\xC3\xA9lt \xE4\xB8\x96\xE7\x95\x8C", root);
}

static int remove_entry(const char *name, const struct stat *facts, int type, struct FTW *walk) {
    (void)facts;
    (void)type;
    (void)walk;
    return remove(name);
}

static void remove_root(void) {
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running. */
    assert_int_equal(nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static session open_path(void) {
    session open = {new_bare_world(NULL), NULL};
    ashlar_error error;
    if (ashlar_store_open(open.world, path, NULL, &open.store, &error))
        fail_msg("%s", error.message);
    return open;
}

TEST(one_call_saves_a_world_and_one_opens_it) {
    make_root();
    ashlar_world *world = new_world(SIZED(ashlar_world_options, .up = ASHLAR_UP_Z, .cell_size = 0.3,
                                          .artifacts = ASHLAR_ARTIFACT_NONE));
    furnish_sample(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_snapshot_save(snapshot, path, NULL, NULL));
    assert_int_equal(ashlar_snapshot_save(snapshot, path, NULL, NULL), ASHLAR_ERROR_STATE);
    assert_ok(ashlar_snapshot_save(
        snapshot, path, SIZED(ashlar_store_options, .flags = ASHLAR_STORE_REPLACE), NULL));
    ashlar_snapshot_release(snapshot);

    const ashlar_world_options *bare =
        SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE);
    for (int64_t nth = 1, status = ASHLAR_ERROR_MEMORY; status; nth++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.refuse = nth;
        ashlar_world_options options = *bare;
        options.allocator = &counter.allocator;
        ashlar_world *opened;
        status = ashlar_world_open(path, &options, NULL, &opened, NULL, NULL);
        assert_int_equal(status, opened ? ASHLAR_OK : ASHLAR_ERROR_MEMORY);
        counter.refuse = 0;
        if (opened) assert_worlds_equal(world, opened, SAMPLE_CHUNKS);
        if (opened) assert_int_equal(hash_of(opened), hash_of(world));
        ashlar_world_destroy(opened);
        assert_int_equal(counter.live_bytes, 0);
    }
    ashlar_world_destroy(world);
    remove_root();
}

TEST(a_wrong_path_and_a_second_writer_are_named) {
    make_root();
    ashlar_world *world;
    ashlar_store *store;
    ashlar_error error;
    assert_int_equal(ashlar_world_open(path, NULL, NULL, &world, &store, &error),
                     ASHLAR_ERROR_NOT_FOUND);
    assert_non_null(strstr(error.message, path));
    assert_int_equal(ashlar_world_open(root, NULL, NULL, &world, &store, NULL),
                     ASHLAR_ERROR_NOT_FOUND);
    assert_refused(ashlar_world_open("", NULL, NULL, &world, NULL, NULL));
    assert_refused(ashlar_world_open(path, NULL,
                                     SIZED(ashlar_store_options, .flags = ASHLAR_STORE_REPLACE),
                                     &world, NULL, NULL));

    const session first = open_path();
    play_step(first.world, 1);
    session_flush(&first);
    assert_int_equal(ashlar_world_open(path, NULL, NULL, &world, &store, &error),
                     ASHLAR_ERROR_BUSY);
    assert_non_null(strstr(error.message, "in use by another writer"));
    assert_ok(ashlar_world_open(path, NULL, NULL, &world, NULL, NULL));
    assert_int_equal(hash_of(world), hash_of(first.world));

    char file[80];
    (void)snprintf(file, sizeof file, "%s/manifest", path);
    assert_int_equal(ashlar_store_open(world, file, NULL, &store, NULL), ASHLAR_ERROR_IO);
    ashlar_world_destroy(world);
    session_close(&first);
    const session second = open_path();
    session_close(&second);
    remove_root();
}

TEST(a_write_that_the_system_refuses_loses_nothing) {
    make_root();
    const session open = open_path();
    play_step(open.world, 1);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    const ashlar_status status = save_step(&open, 1, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(status, ASHLAR_ERROR_DISK_FULL);
    assert_ok(save_step(&open, 1, NULL));
    const uint64_t hash = hash_of(open.world);
    session_close(&open);
    const session again = open_path();
    assert_int_equal(hash_of(again.world), hash);
    session_close(&again);
    remove_root();
}

TEST(a_lack_of_file_descriptors_is_not_damage) {
    make_root();
    session open = open_path();
    load_air(open.world, BOX(0, 0, 0, 999, 0, 0));
    for (int32_t count = 1000; count > 0; count /= 10) {
        for (int32_t x = 0; x < count; x++) set_cell(open.world, AT(16 * x, count % 16, 0), 1);
        session_flush(&open);
    }
    assert_true(store_info(open.store).pack_count >= 3);
    uint64_t hash = hash_of(open.world);
    session_close(&open);

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    const ashlar_store_options *options =
        SIZED(ashlar_store_options, .flags = ASHLAR_STORE_SKIP_DAMAGED);
    int refused_saves = 0;
    for (rlim_t limit = 1, saved = false; !saved; limit++) {
        open = (session){new_bare_world(NULL), NULL};
        assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, usual.rlim_max}), 0);
        ashlar_status status = ashlar_store_open(open.world, path, options, &open.store, NULL);
        const uint64_t found = hash_of(open.world);
        if (open.store) {
            set_cell(open.world, AT(0, 0, 1), (uint16_t)limit);
            status = ashlar_store_flush(open.store, open.world, NULL, NULL);
        }
        assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
        saved = status == ASHLAR_OK;
        if (!saved) assert_int_equal(status, ASHLAR_ERROR_IO);
        if (open.store) {
            assert_int_equal(found, hash);
            refused_saves += !saved;
            session_flush(&open);
            hash = hash_of(open.world);
        }
        session_close(&open);
    }
    assert_true(refused_saves > 0);
    open = open_path();
    assert_int_equal(hash_of(open.world), hash);
    session_close(&open);
    remove_root();
}

static ashlar_status try_to_lock(void) {
    session open = {new_bare_world(NULL), NULL};
    const ashlar_status status = ashlar_store_open(open.world, path, NULL, &open.store, NULL);
    session_close(&open);
    return status;
}

static void assert_exits_well(pid_t child) {
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFEXITED(ending) && WEXITSTATUS(ending) == 0);
}

/* The child lives until all others have closed the pipe's writing end. */
static pid_t fork_idle_child(const int lifeline[2]) {
    const pid_t child = fork();
    if (child != 0) return child;
    char byte;
    (void)close(lifeline[1]);
    _exit(read(lifeline[0], &byte, 1) != 0);
}

TEST(a_forked_child_does_not_keep_the_lock) {
    make_root();
    int lifeline[2];
    assert_int_equal(pipe(lifeline), 0);
    const session open = open_path();
    const pid_t child = fork_idle_child(lifeline);
    assert_true(child > 0);
    assert_int_equal(try_to_lock(), ASHLAR_ERROR_BUSY);
    session_close(&open);
    assert_ok(try_to_lock());
#ifdef __linux__
    /* Nor when the writer ends without closing the store. */
    const pid_t writer = fork();
    assert_true(writer >= 0);
    if (writer == 0) {
        ashlar_store *store;
        _exit(ashlar_store_open(new_bare_world(NULL), path, NULL, &store, NULL) != ASHLAR_OK ||
              fork_idle_child(lifeline) < 0);
    }
    assert_exits_well(writer);
    assert_ok(try_to_lock());
#endif
    for (int end = 0; end < 2; end++) (void)close(lifeline[end]);
    assert_exits_well(child);
    remove_root();
}

TEST(a_forked_child_may_load_and_close_but_neither_saves_nor_unlocks) {
    make_root();
    session open = open_path();
    play_step(open.world, 1);
    assert_ok(save_step(&open, 1, NULL));
    const uint64_t hash = hash_of(open.world);
    play_step(open.world, 2);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        ashlar_chunk *chunk;
        (void)ashlar_store_load_chunk(open.store, AT(-1, 0, 0), &chunk, NULL);
        const ashlar_status status = save_step(&open, 2, NULL);
        ashlar_store_close(open.store);
        _exit(!chunk || status != ASHLAR_ERROR_STATE || try_to_lock() != ASHLAR_ERROR_BUSY);
    }
    assert_exits_well(child);
    assert_int_equal(try_to_lock(), ASHLAR_ERROR_BUSY);
    session_close(&open);
    open = open_path();
    assert_int_equal(hash_of(open.world), hash);
    session_close(&open);
    remove_root();
}

typedef struct shared {
    session open;
    atomic_bool done;
    atomic_int saves;
    atomic_int loads;
    atomic_int failures;
} shared;

static void *keep_saving(void *user) {
    shared *all = user;
    for (bool last = false; !last; all->saves++) {
        last = all->done;
        ashlar_snapshot *snapshot;
        (void)ashlar_world_take_snapshot(all->open.world, &snapshot);
        all->failures += ashlar_store_save(all->open.store, snapshot, NULL, NULL) != ASHLAR_OK;
        ashlar_snapshot_release(snapshot);
    }
    return NULL;
}

static void *keep_loading(void *user) {
    shared *all = user;
    for (int32_t n = 0; !all->done; n++, all->loads++) {
        ashlar_chunk *chunk;
        (void)ashlar_store_load_chunk(all->open.store, AT(-1 - n % 4, n / 4 % 2, 0), &chunk, NULL);
        all->failures += !chunk;
        ashlar_chunk_release(chunk);
    }
    return NULL;
}

TEST(threads_save_and_load_while_the_game_goes_on) {
    make_root();
    shared all = {.open = open_path()};
    play_step(all.open.world, 1);
    session_flush(&all.open);
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, i ? keep_loading : keep_saving, &all),
                         0);
    for (uint32_t step = 2; step < 100 || all.saves < 20 || all.loads < 20; step++)
        play_step(all.open.world, step);
    all.done = true;
    for (size_t i = 0; i < 3; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_int_equal(all.failures, 0);
    ashlar_store_close(all.open.store);
    const session again = open_path();
    assert_worlds_equal(all.open.world, again.world, PLAYED_CHUNKS);
    session_close(&again);
    ashlar_world_destroy(all.open.world);
    remove_root();
}

/* Goes on from the saved step, and reports each one once it is confirmed. Only a signal ends it. */
static void write_for_ever(int reports) {
    session open = {new_bare_world(NULL), NULL};
    if (ashlar_store_open(open.world, path, NULL, &open.store, NULL)) _exit(1);
    for (uint32_t step = saved_step(open.store) + 1;; step++) {
        play_step(open.world, step);
        if (save_step(&open, step, NULL) || write(reports, &step, sizeof step) < 0) _exit(1);
    }
}

/* Gives the last step that the writer confirmed, or `confirmed` if there was none. */
static uint32_t run_and_kill_writer(test_random *random, uint32_t confirmed) {
    int reports[2];
    assert_int_equal(pipe(reports), 0);
    const pid_t writer = fork();
    assert_true(writer >= 0);
    if (writer == 0) write_for_ever(reports[1]);
    (void)close(reports[1]);
    /* Mostly it gets going first, however slow the machine is; else it may die while opening. */
    if (random_int(random, 0, 3))
        assert_int_equal(read(reports[0], &confirmed, sizeof confirmed), sizeof confirmed);
    (void)nanosleep(&(struct timespec){.tv_nsec = random_int(random, 0, 2000000)}, NULL);
    assert_int_equal(kill(writer, SIGKILL), 0);
    int ending;
    assert_int_equal(waitpid(writer, &ending, 0), writer);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
    while (read(reports[0], &confirmed, sizeof confirmed) > 0) continue;
    (void)close(reports[0]);
    return confirmed;
}

TEST(a_writer_killed_at_200_random_moments_leaves_its_last_confirmed_save_or_the_next) {
    make_root();
    test_random random = {1};
    ashlar_world *truth = new_bare_world(NULL);
    uint32_t step = 0;
    for (int kills = 0; kills < 200; kills++) {
        const uint32_t confirmed = run_and_kill_writer(&random, step);
        const session open = open_path();
        const uint32_t found = saved_step(open.store);
        assert_in_range(found, confirmed, confirmed + 1);
        while (step < found) play_step(truth, ++step);
        assert_int_equal(hash_of(open.world), hash_of(truth));
        session_close(&open);
    }
    assert_true(step >= 100);
    ashlar_world_destroy(truth);
    remove_root();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_saves_a_world_and_one_opens_it),
        cmocka_unit_test(a_wrong_path_and_a_second_writer_are_named),
        cmocka_unit_test(a_write_that_the_system_refuses_loses_nothing),
        cmocka_unit_test(a_lack_of_file_descriptors_is_not_damage),
        cmocka_unit_test(a_forked_child_does_not_keep_the_lock),
        cmocka_unit_test(a_forked_child_may_load_and_close_but_neither_saves_nor_unlocks),
        cmocka_unit_test(threads_save_and_load_while_the_game_goes_on),
        cmocka_unit_test(
            a_writer_killed_at_200_random_moments_leaves_its_last_confirmed_save_or_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
