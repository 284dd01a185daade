/* The index of boxes, against a look at every box. */
#include "grid/tree/box_index.h"
#include "support/support.h"

enum { MAX_BOXES = 200 };

static void count_visit(void *visits, size_t item) {
    ((int *)visits)[item]++;
}

static ashlar_box random_box(test_random *random, int32_t spread) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = random_int(random, -spread, spread);
        box.max[axis] = box.min[axis] + random_int(random, 0, spread / 2);
    }
    return box;
}

static void check_query(const ashlari_box_index *index, const ashlar_box *boxes, size_t count,
                        const ashlar_box *query, int64_t max_distance) {
    int visits[MAX_BOXES] = {0};
    ashlari_box_index_visit(index, query, count_visit, visits);
    int64_t nearest = max_distance;
    for (size_t i = 0; i < count; i++) {
        bool meets = true;
        int64_t square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t at = query->min[axis];
            const int64_t low = boxes[i].min[axis];
            const int64_t high = boxes[i].max[axis];
            const int64_t gap = at < low ? low - at : at > high ? at - high : 0;
            meets &= low <= query->max[axis] && high >= at;
            square += gap * gap;
        }
        assert_int_equal(visits[i], meets);
        if (square < nearest) nearest = square;
    }
    assert_int_equal(ashlari_box_index_nearest(index, query->min, max_distance), nearest);
}

TEST(it_finds_what_a_look_at_every_box_finds) {
    const int32_t spreads[] = {0, 2, 40, ASHLAR_CHUNK_LIMIT / 2};
    test_random random = {1};
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_box_index index = ashlari_box_index_make(heap);
    for (size_t round = 0; round < 200; round++) {
        const int32_t spread = spreads[round % COUNT_OF(spreads)];
        const size_t count = round < 12 ? round / 4 : (size_t)random_int(&random, 0, MAX_BOXES);
        ashlar_box boxes[MAX_BOXES];
        assert_ok(ashlari_box_index_reserve(&index, count));
        ashlari_box_index_begin(&index);
        for (size_t i = 0; i < count; i++) {
            boxes[i] = random_box(&random, spread);
            ashlari_box_index_add(&index, &boxes[i], i);
        }
        ashlari_box_index_finish(&index);
        for (int i = 0; i < 20; i++) {
            const ashlar_box query = random_box(&random, spread + 1);
            check_query(&index, boxes, count, &query, i % 2 ? INT64_MAX : 30);
        }
    }
    ashlari_box_index_clear(&index);
    ashlari_heap_abandon(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_what_a_look_at_every_box_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
