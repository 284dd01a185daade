/* Replacing a counted object under readers. tests/world/test_threads.c does so with real threads.
 */
#include "base/shared.h"
#include "support/support.h"

static int dropped;

static void count_drop(void *object) {
    (void)object;
    dropped++;
}

TEST(a_reader_that_is_suspended_holds_up_nobody_and_keeps_its_object) {
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_shared shared = {0};
    ashlari_object *first = ashlari_object_create(heap, sizeof *first, count_drop);
    ashlari_shared_put(&shared, first);

    /* The first step of ashlari_shared_take(), and no more. */
    const int64_t entered = ashlari_atomic_add(&shared.entered, ASHLARI_SHARED_SLOTS);
    struct ashlari_shared_slot *slot = &shared.slots[entered % ASHLARI_SHARED_SLOTS];
    for (int round = 0; round < 4 * ASHLARI_SHARED_SLOTS; round++) {
        const ashlari_object *next = ashlari_object_create(heap, sizeof *next, count_drop);
        ashlari_shared_put(&shared, next);
        assert_int_equal(dropped, round);
        assert_ptr_equal(ashlari_shared_take(&shared), next);
        ashlari_release(next);
    }
    assert_ptr_equal(slot->object, first);
    assert_int_equal(slot->to_leave.value, 1);
    ashlari_release(first);
    ashlari_shared_put(&shared, NULL);
    assert_int_equal(dropped, 4 * ASHLARI_SHARED_SLOTS + 1);
    ashlari_heap_abandon(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_that_is_suspended_holds_up_nobody_and_keeps_its_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
