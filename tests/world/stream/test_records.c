/* The validator of streaming's records. */
#include "world/disk.h"
#include "world/state/world.h"
#include "world/stream/validate.h"

/* Breaks one field, and puts it back. */
#define assert_caught(world, field, value)                                                         \
    do {                                                                                           \
        const __typeof__(field) sound = (field);                                                   \
        (field) = (value);                                                                         \
        assert_non_null(ashlari_stream_validate(world));                                           \
        (field) = sound;                                                                           \
        assert_valid(ashlari_stream_validate(world));                                              \
    } while (0)

TEST(sound_records_pass_and_broken_ones_do_not) {
    disk store = disk_open(GROUND);
    ashlar_world *world = new_world(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 0)));
    add_ticket(world, BOX(0, 0, 0, 1, 0, 0), 0);
    stream_until_idle(world, &store);
    set_cell(world, AT(0, 9, 0), 1);
    add_ticket(world, ONLY(2, 0, 0), 0);
    assert_ok(ashlar_world_stream(world));
    assert_int_equal(take_request(world).kind, ASHLAR_REQUEST_LOAD);

    ashlari_stream *stream = world->stream;
    ashlari_resident *edited = ashlari_table_find(&stream->residents, AT(0, 0, 0));
    ashlari_resident_block *block = ashlari_block_find(stream, AT(1, 0, 0));
    assert_null(ashlari_table_find(&stream->residents, AT(1, 0, 0)));
    ashlari_resident *loading = ashlari_table_find(&stream->residents, AT(2, 0, 0));
    assert_caught(world, edited->edited, 0);
    assert_caught(world, edited->link.queue, &stream->evictions);
    assert_caught(world, loading->edited, edited->edited);
    assert_caught(world, loading->request->resident, edited);
    assert_caught(world, block->busy, 0);
    assert_caught(world, block->recorded, block->recorded | 2);
    assert_caught(world, block->loaded, block->loaded & ~(uint64_t)2);
    assert_caught(world, block->known, UINT64_MAX);
    assert_caught(world, block->wanted, block->wanted & ~(uint64_t)2);
    assert_caught(world, block->announced[0], 1);
    assert_caught(world, block->in_evictions.queue, &stream->evictions);
    assert_caught(world, stream->bytes_in_flight, 0);
    ashlar_world_destroy(world);
    disk_close(&store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_records_pass_and_broken_ones_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
