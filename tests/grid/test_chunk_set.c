/* Sets of chunks, against an array of flags. */
#include "grid/tree/block.h"
#include "grid/tree/validate.h"
#include "support/support.h"

#include <string.h>

enum { SIDE = 40, LOW = -19 };

typedef struct flags {
    uint8_t at[SIDE][SIDE][SIDE];
} flags;

static const ashlar_box space = {{LOW, LOW, LOW}, {LOW + SIDE - 1, LOW + SIDE - 1, LOW + SIDE - 1}};

static uint8_t *flag(flags *all, const int32_t chunk[3]) {
    return &all->at[chunk[2] - LOW][chunk[1] - LOW][chunk[0] - LOW];
}

static ashlar_box random_box(test_random *random) {
    const int32_t max_extent = random_int(random, 0, 3) ? 2 : SIDE;
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = random_int(random, LOW, space.max[axis]);
        box.max[axis] = box.min[axis] + random_int(random, 0, max_extent);
    }
    return ashlari_box_intersection(&box, &space);
}

/* A chunk that is visited twice adds up to something else. */
static ashlar_status tally(void *all, const ashlar_box *chunks, ashlari_slot slot) {
    EACH_POINT (chunk, chunks) *flag(all, chunk) += slot == ASHLARI_MEMBER ? 1 : 16;
    return ASHLAR_OK;
}

static ashlar_status tally_mask(void *all, const int32_t cube[3], uint64_t chunks) {
    ASHLARI_EACH_IN_MASK (chunk, cube, chunks) *flag(all, chunk) += 1;
    return ASHLAR_OK;
}

static ashlar_status tally_change(void *all, const ashlar_box *chunks, ashlari_slot before,
                                  ashlari_slot after) {
    assert_int_not_equal(before, after);
    return tally(all, chunks, after);
}

static void assert_same(const ashlari_chunk_set *set, flags *expected, test_random *random) {
    static flags seen[3];
    assert_valid(ashlari_chunk_set_validate(set));
    memset(seen, 0, sizeof seen);
    const ashlar_box box = random_box(random);
    assert_ok(ashlari_chunk_set_visit(set, &box, tally, &seen[0]));
    assert_ok(ashlari_chunk_set_visit_members(set, &box, tally, &seen[1]));
    assert_ok(ashlari_chunk_set_visit_masks(set, tally, tally_mask, &seen[2]));
    assert_memory_equal(&seen[2], expected, sizeof *expected);
    EACH_POINT (chunk, &space) {
        const bool member = *flag(expected, chunk);
        const bool inside = ashlari_box_contains(&box, chunk);
        if (ashlari_chunk_set_contains(set, chunk) != member ||
            *flag(&seen[0], chunk) != inside * (member ? 1 : 16) ||
            *flag(&seen[1], chunk) != (inside && member))
            fail_msg("chunk (%d, %d, %d)", chunk[0], chunk[1], chunk[2]);
    }
    ashlar_box alike = space;
    ashlari_chunk_set_narrow(set, box.min, &alike);
    assert_true(ashlari_box_contains(&alike, box.min));
    EACH_POINT (chunk, &alike) assert_int_equal(*flag(expected, chunk), *flag(expected, box.min));
}

TEST(a_set_and_its_older_copy_match_arrays_of_flags) {
    static flags now, then, changes;
    test_random random = {1};
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_chunk_set set = {0};
    for (int round = 0; round < 60; round++) {
        ashlari_chunk_set old = ashlari_chunk_set_copy(&set);
        then = now;
        for (int i = 0; i < 8; i++) {
            const ashlar_box box = random_box(&random);
            const bool adds = random_int(&random, 0, 4) < 3;
            assert_ok((adds ? ashlari_chunk_set_add : ashlari_chunk_set_remove)(&set, heap, &box));
            EACH_POINT (chunk, &box) *flag(&now, chunk) = adds;
        }
        const int32_t cube[3] = {random_int(&random, -4, 4), random_int(&random, -4, 4),
                                 random_int(&random, -4, 4)};
        const uint64_t mask = random_bits(&random);
        assert_ok(ashlari_chunk_set_add_mask(&set, heap, cube, mask));
        ASHLARI_EACH_IN_MASK (chunk, cube, mask) *flag(&now, chunk) = 1;
        assert_same(&set, &now, &random);
        assert_same(&old, &then, &random);
        memset(&changes, 0, sizeof changes);
        assert_ok(ashlari_chunk_set_diff(&old, &set, tally_change, &changes));
        EACH_POINT (chunk, &space) {
            const int change = *flag(&now, chunk) - *flag(&then, chunk);
            if (*flag(&changes, chunk) != (change < 0 ? 16 : change)) fail();
        }
        ashlari_chunk_set_clear(&old);
    }
    assert_ok(ashlari_chunk_set_remove(&set, heap, &space));
    assert_null(set.blocks.top);
    ashlari_heap_abandon(heap);
}

TEST(a_million_chunks_of_ground_take_under_three_bytes_each) {
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_chunk_set set = {0};
    EACH_POINT (chunk, BOX(0, 0, 0, 999, 0, 999))
        assert_ok(
            ashlari_chunk_set_add(&set, heap, BOX(chunk[0], 0, chunk[2], chunk[0], 0, chunk[2])));
    assert_in_range(heap->bytes.value, 1, 3000000);
    const ashlar_box all = ashlari_all_chunks();
    assert_ok(ashlari_chunk_set_add(&set, heap, &all));
    assert_true(ashlari_chunk_set_contains(&set, all.min) &&
                ashlari_chunk_set_contains(&set, all.max));
    assert_in_range(heap->bytes.value, 1, 1000);
    ashlari_chunk_set_clear(&set);
    ashlari_heap_abandon(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_and_its_older_copy_match_arrays_of_flags),
        cmocka_unit_test(a_million_chunks_of_ground_take_under_three_bytes_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
