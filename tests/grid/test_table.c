/* The hash table of chunks as it grows and shrinks, against an array. */
#include "grid/tree/table.h"
#include "support/support.h"

enum { KEYS = 6000 };

static ashlar_status count_visit(void *count, void *record) {
    (void)record;
    ++*(size_t *)count;
    return ASHLAR_OK;
}

static void assert_holds(const ashlari_table *table, void *const records[KEYS]) {
    size_t expected = 0;
    size_t visited = 0;
    for (int32_t key = 0; key < KEYS; key++) {
        assert_ptr_equal(ashlari_table_find(table, AT(key % 20, key / 20, -3)), records[key]);
        expected += records[key] != NULL;
    }
    assert_ok(ashlari_table_visit(table, NULL, count_visit, &visited));
    assert_true(visited == expected && table->count == expected);
}

TEST(records_stay_put_while_buckets_come_and_go_a_few_at_a_time) {
    static void *records[KEYS];
    static const int32_t percent_kept[] = {100, 2, 40, 1, 0};
    test_random random = {3};
    test_allocator counter;
    test_allocator_init(&counter);
    ashlari_heap heap = ashlari_heap_make(&counter.allocator, 0);
    ashlari_table table = ashlari_table_make(&heap, sizeof(ashlari_entry));
    for (size_t round = 0; round < COUNT_OF(percent_kept); round++) {
        for (int32_t key = 0; key < KEYS; key++) {
            const size_t buckets = table.bucket_count;
            if (random_int(&random, 0, 99) < percent_kept[round]) {
                if (key % 7 == 6) counter.refuse = counter.requests + 1;
                records[key] = ashlari_table_obtain(&table, AT(key % 20, key / 20, -3));
                assert_true(buckets == 0 || table.bucket_count <= buckets + 1);
            } else if (records[key]) {
                ashlari_table_remove(&table, records[key]);
                records[key] = NULL;
                counter.refuse = 0;
                ashlari_table_shrink(&table);
            }
            if (key % 500 == 0) assert_holds(&table, records);
        }
        assert_holds(&table, records);
        assert_true(table.count <= table.bucket_count + 8 &&
                    table.capacity <= 8 * table.count + 16);
    }
    ashlari_table_clear(&table);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_stay_put_while_buckets_come_and_go_a_few_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
