/* The store's validator passes on sound stores, and finds each broken invariant. */
#include "io/store/fake_disk.h"
#include "io/store/files.h"
#include "io/store/validate.h"

#include <string.h>

static void assert_fault(const ashlar_store *store, const char *condition) {
    const ashlari_fault fault = ashlari_store_validate(store);
    if (!fault || !strstr(fault, condition))
        fail_msg("expected %s, got %s", condition, fault ? fault : "no fault");
}

/* A large pack of records and a region, and a small pack that replaces one of the records. */
static session open_two_packs(fake_disk *disk) {
    const session open = session_open(disk, 0);
    load_air(open.world, BOX(0, 0, 0, 15, 1, 15));
    EACH_POINT (at, BOX(0, 0, 0, 15, 0, 15)) set_cell(open.world, AT(16 * at[0], 3, 16 * at[2]), 1);
    session_flush(&open);
    set_cell(open.world, AT(1, 1, 1), 2);
    session_flush(&open);
    assert_int_equal(store_info(open.store).pack_count, 2);
    return open;
}

TEST(a_store_stays_valid_through_saves_failures_and_reopening) {
    fake_disk *disk = fake_disk_create();
    session open = session_open(disk, 0);
    assert_valid(ashlari_store_validate(open.store));
    for (uint32_t step = 1; step <= 60; step++) {
        play_step(open.world, step);
        disk->fault = FAULT_REFUSE;
        disk->fault_at = disk->operations + 1 + step % 12;
        (void)save_step(&open, step, NULL);
        assert_valid(ashlari_store_validate(open.store));
        disk->fault = FAULT_NONE;
        assert_ok(save_step(&open, step, NULL));
        assert_valid(ashlari_store_validate(open.store));
        if (step % 7) continue;
        session_close(&open);
        open = session_open(disk, ASHLAR_STORE_MUST_EXIST);
        assert_valid(ashlari_store_validate(open.store));
    }
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_store_with_a_lost_pack_is_valid) {
    fake_disk *disk = fake_disk_create();
    session open = open_two_packs(disk);
    session_close(&open);
    fake_file *file = fake_disk_find(disk, ashlari_pack_name(1).text);
    memset(file->bytes, 0, file->size);
    open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
    assert_int_equal(store_info(open.store).lost_packs, 1);
    assert_valid(ashlari_store_validate(open.store));
    session_close(&open);
    fake_disk_destroy(disk);
}

/* Changes a field, expects the validator to name `condition`, and restores the field. */
#define BREAK(type, field, value, condition)                                                       \
    do {                                                                                           \
        const type kept = (field);                                                                 \
        (field) = (value);                                                                         \
        assert_fault(open.store, condition);                                                       \
        (field) = kept;                                                                            \
        assert_valid(ashlari_store_validate(open.store));                                          \
    } while (0)

TEST(broken_invariants_are_found) {
    fake_disk *disk = fake_disk_create();
    const session open = open_two_packs(disk);
    ashlari_listed_pack *older = ashlari_catalog_pack(open.store->catalog, 0);
    ashlari_pack *newer = ashlari_catalog_pack(open.store->catalog, 1)->pack;
    BREAK(uint64_t, older->dead_bytes, 0, "dead_bytes");
    BREAK(uint32_t, newer->serial, older->pack->serial, "older->serial");
    BREAK(uint64_t, newer->info.number, older->pack->info.number, "older->info.number");
    BREAK(uint64_t, open.store->next_pack, newer->info.number, "next_pack");
    BREAK(uint64_t, newer->info.record_bytes, 1, "record_bytes");
    BREAK(uint64_t, ashlari_pack_record_at(older->pack, 5)->offset, 0, "offset");
    BREAK(int32_t, older->pack->info.chunks.max[1], 0, "info.chunks, chunks");
    BREAK(ashlar_box, newer->info.chunks, *BOX(9, 9, 9, 9, 9, 9), "info.chunks, &chunk");
    BREAK(bool, newer->lost, true, "records.count == 0");
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(stray_entries_are_found) {
    const struct {
        ashlari_slot entry;
        const char *condition;
    } cases[] = {{ashlari_entry_make(3, false, 1), "pack != NULL"},
                 {ashlari_entry_make(2, true, 1), "records.count"},
                 {ashlari_entry_make(2, true, 0), "own_chunk"},
                 {ashlari_entry_make(2, false, 1), "is_filled_with"},
                 {ashlari_entry_make(2, false, ASHLARI_FILL_LOST), "pack->lost"}};
    fake_disk *disk = fake_disk_create();
    const session open = open_two_packs(disk);
    ashlari_tree *entries = &((ashlari_catalog *)open.store->catalog)->entries;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_ok(ashlari_tree_set(entries, open.store->heap, AT(3, 5, 3), cases[i].entry));
        assert_fault(open.store, cases[i].condition);
    }
    session_close(&open);
    fake_disk_destroy(disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_stays_valid_through_saves_failures_and_reopening),
        cmocka_unit_test(a_store_with_a_lost_pack_is_valid),
        cmocka_unit_test(broken_invariants_are_found),
        cmocka_unit_test(stray_entries_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
