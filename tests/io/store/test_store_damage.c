/* Stores that were damaged at rest, or written by a newer release. */
#include "io/store/fake_disk.h"
#include "io/store/store.h"

#include <stdlib.h>

#define OLD_PACK "0000000000000000.pack"
#define NEW_PACK "0000000000000001.pack"

enum { ROW = 40, MANIFEST_HEADER = 12 };

/* In a background of air, a cell of 1 in each of a row of chunks; then a 2 in chunks 3 and 5. */
static fake_disk *save_two_packs(uint64_t *out_hash) {
    fake_disk *disk = fake_disk_create();
    session open = {new_air_world(NULL), NULL};
    assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    for (int32_t x = 0; x < ROW; x++) set_cell(open.world, AT(16 * x, 7, 7), 1);
    session_flush(&open);
    set_cell(open.world, AT(16 * 3, 7, 7), 2);
    set_cell(open.world, AT(16 * 5, 7, 7), 2);
    session_flush(&open);
    assert_int_equal(store_info(open.store).pack_count, 2);
    *out_hash = hash_of(open.world);
    session_close(&open);
    return disk;
}

/* Asserts that each chunk of the row is right or unknown, and gives a bit for each unknown one. */
static uint64_t unknown_chunks(const session *open) {
    uint64_t unknown = 0;
    for (int32_t x = 0; x < ROW; x++) {
        const ashlar_material_id material = cell_of(open->world, AT(16 * x, 7, 7));
        ashlar_chunk *chunk;
        assert_int_equal(ashlar_store_load_chunk(open->store, AT(x, 0, 0), &chunk, NULL),
                         material == ASHLAR_UNKNOWN ? ASHLAR_ERROR_CORRUPT : ASHLAR_OK);
        ashlar_chunk_release(chunk);
        if (material != ASHLAR_UNKNOWN) assert_int_equal(material, x == 3 || x == 5 ? 2 : 1);
        unknown |= (uint64_t)(material == ASHLAR_UNKNOWN) << x;
    }
    return unknown;
}

static void assert_will_not_open(fake_disk *disk, uint32_t flags, ashlar_status status,
                                 const char *cause) {
    const size_t used = fake_disk_used_bytes(disk);
    disk->bytes_written = 0;
    ashlar_world *world = new_bare_world(NULL);
    ashlar_store *store;
    ashlar_error error;
    assert_int_equal(fake_disk_open(disk, world, flags, &store, &error), status);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_int_equal(cell_of(world, AT(0, 0, 0)), ASHLAR_UNKNOWN);
    assert_int_equal(fake_disk_used_bytes(disk), used);
    assert_int_equal(disk->bytes_written, 0);
    ashlar_world_destroy(world);
}

/* Saves enough, away from the row, to draw in every pack that may be merged. */
static void save_much(const session *open) {
    ashlar_edit *edit = begin_edit(open->world);
    for (int32_t x = 0; x < 2 * ROW; x++) ashlar_edit_set_cell(edit, AT(16 * x, 100, 0), 3);
    commit_edit(edit);
    session_flush(open);
}

TEST(any_damaged_byte_costs_one_chunk_at_most) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    const char *const names[] = {"manifest", OLD_PACK, NEW_PACK};
    uint64_t ever_unknown = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const fake_file *file = fake_disk_find(disk, names[i]);
        for (size_t at = 0; at < file->size; at += i == 1 ? 5 : fake_file_stride(file, at)) {
            file->bytes[at] ^= (uint8_t)(1 << at % 8);
            const session open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
            const uint64_t unknown = unknown_chunks(&open);
            assert_int_equal(unknown & (unknown - 1), 0);
            assert_int_equal(store_info(open.store).damaged_chunks, unknown != 0);
            if (!unknown) assert_int_equal(hash_of(open.world), hash);
            ever_unknown |= unknown;
            session_close(&open);
            file->bytes[at] ^= (uint8_t)(1 << at % 8);
        }
    }
    assert_int_equal(ever_unknown, ((uint64_t)1 << ROW) - 1);
    fake_disk_destroy(disk);
}

TEST(a_zeroed_record_is_corrupt_until_something_is_saved_in_its_place) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    const fake_file *pack = fake_disk_find(disk, NEW_PACK);
    memset(pack->bytes, 0, 8 + (size_t)pack->bytes[3]);
    assert_will_not_open(disk, 0, ASHLAR_ERROR_CORRUPT,
                         "chunk (3, 0, 0) in " NEW_PACK ": the chunk record is damaged");
    session open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
    save_much(&open);
    assert_null(fake_disk_find(disk, NEW_PACK));
    session_close(&open);

    open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
    assert_int_equal(unknown_chunks(&open), 1 << 3);
    load_air(open.world, BOX(3, 0, 0, 3, 0, 0));
    assert_int_equal(unknown_chunks(&open), 1 << 3);
    ashlar_edit *edit = begin_edit_with(open.world, ASHLAR_EDIT_IGNORE_SAVED);
    ashlar_edit_load_box(edit, BOX(3, 0, 0, 3, 0, 0), ASHLAR_AIR);
    ashlar_edit_set_cell(edit, AT(16 * 3, 7, 7), 2);
    commit_edit(edit);
    session_flush(&open);
    session_close(&open);
    open = session_open(disk, 0);
    assert_int_equal(unknown_chunks(&open), 0);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_background_that_is_added_later_answers_for_no_damaged_chunk) {
    for (int lost = 0; lost < 2; lost++) {
        fake_disk *disk = fake_disk_create();
        session open = session_open(disk, 0);
        load_air(open.world, BOX(0, 0, 0, 0, 0, 0));
        set_cell(open.world, AT(7, 7, 7), 1);
        session_flush(&open);
        session_close(&open);
        fake_file *pack = fake_disk_find(disk, OLD_PACK);
        memset(pack->bytes, 0, lost ? pack->size : 4);

        open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
        ashlar_edit *edit = begin_edit(open.world);
        ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
        commit_edit(edit);
        assert_int_equal(cell_of(open.world, AT(7, 7, 7)), ASHLAR_UNKNOWN);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_lost_pack_shows_nothing_stale_and_may_be_restored) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    fake_file *pack = fake_disk_find(disk, NEW_PACK);
    const size_t size = pack->size;
    pack->size = pack->synced = 30;
    assert_will_not_open(disk, 0, ASHLAR_ERROR_CORRUPT, NEW_PACK ": the file is cut short");
    assert_ok(disk->folder.calls->rename(&disk->folder, NEW_PACK, "backup", NULL));
    assert_will_not_open(disk, ASHLAR_STORE_READ_ONLY, ASHLAR_ERROR_CORRUPT,
                         NEW_PACK ": not found");

    session open = session_open(disk, ASHLAR_STORE_SKIP_DAMAGED);
    assert_int_equal(unknown_chunks(&open), 7 << 3);
    assert_int_equal(store_info(open.store).lost_packs, 1);
    save_much(&open);
    session_close(&open);

    pack->size = pack->synced = size;
    assert_ok(disk->folder.calls->rename(&disk->folder, "backup", NEW_PACK, NULL));
    open = session_open(disk, 0);
    assert_int_equal(unknown_chunks(&open), 0);
    assert_int_equal(cell_of(open.world, AT(0, 100, 0)), 3);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_pack_that_cannot_be_read_holds_up_no_save_and_is_kept) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    session open = session_open(disk, 0);
    fake_disk_find(disk, NEW_PACK)->bad_size = SIZE_MAX;
    save_much(&open);
    ashlar_edit *edit = begin_edit(open.world);
    ashlar_edit_replace(edit, BOX(0, 100, 0, 32 * ROW, 100, 0), 3, 4);
    commit_edit(edit);
    session_flush(&open);
    assert_null(fake_disk_find(disk, OLD_PACK));
    session_close(&open);
    fake_disk_find(disk, NEW_PACK)->bad_size = 0;
    open = session_open(disk, 0);
    assert_int_equal(unknown_chunks(&open), 0);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(no_refusal_by_the_system_is_taken_for_damage) {
    uint64_t hash;
    fake_disk *sound = save_two_packs(&hash);
    int refusals = 0;
    for (int64_t trial = 4, reached = true; reached; trial++) {
        fake_disk *disk = fake_disk_copy(sound);
        disk->fault = trial & 1 ? FAULT_GLITCH : FAULT_REFUSE;
        disk->fault_at = trial / 4;
        const uint32_t flags = ASHLAR_STORE_SKIP_DAMAGED | (trial & 2 ? ASHLAR_STORE_READ_ONLY : 0);
        session open = {new_bare_world(NULL), NULL};
        const ashlar_status status = fake_disk_open(disk, open.world, flags, &open.store, NULL);
        reached = trial % 4 != 0 || disk->operations >= disk->fault_at;
        if (status == ASHLAR_OK) {
            assert_int_equal(hash_of(open.world), hash);
        } else {
            assert_int_equal(status, ASHLAR_ERROR_IO);
            assert_int_equal(disk->fault, FAULT_REFUSE);
            refusals++;
        }
        session_close(&open);
        assert_int_equal(fake_disk_used_bytes(disk), fake_disk_used_bytes(sound));
        fake_disk_destroy(disk);
    }
    assert_true(refusals > 2 * ROW);
    fake_disk_destroy(sound);
}

TEST(a_pack_whose_read_was_refused_is_reclaimed_by_a_later_save) {
    uint64_t hash;
    fake_disk *sound = save_two_packs(&hash);
    int kept = 0;
    for (int64_t nth = 1; nth <= ROW; nth++) {
        fake_disk *disk = fake_disk_copy(sound);
        session open = session_open(disk, 0);
        disk->fault = FAULT_REFUSE;
        disk->fault_at = disk->operations + nth;
        save_much(&open);
        kept += store_info(open.store).pack_count > 1;
        ashlar_edit *edit = begin_edit(open.world);
        ashlar_edit_replace(edit, BOX(0, 100, 0, 32 * ROW, 100, 0), 3, 4);
        commit_edit(edit);
        session_flush(&open);
        assert_int_equal(store_info(open.store).pack_count, 1);
        session_close(&open);
        open = session_open(disk, 0);
        assert_int_equal(unknown_chunks(&open), 0);
        session_close(&open);
        fake_disk_destroy(disk);
    }
    assert_int_equal(kept, ROW);
    fake_disk_destroy(sound);
}

TEST(without_a_sound_manifest_no_pack_is_touched) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    fake_file *manifest = fake_disk_find(disk, "manifest");
    const size_t copy = (manifest->size - MANIFEST_HEADER - ASHLARI_COPY_GAP) / 2;
    manifest->size = MANIFEST_HEADER + copy;
    const session open = session_open(disk, 0);
    assert_int_equal(hash_of(open.world), hash);
    session_close(&open);

    manifest->bytes[MANIFEST_HEADER + 1] = 2;
    ashlari_record_reseal(manifest->bytes + MANIFEST_HEADER, copy);
    const uint32_t flags[] = {0, ASHLAR_STORE_SKIP_DAMAGED, ASHLAR_STORE_REPLACE};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        assert_will_not_open(disk, flags[i], ASHLAR_ERROR_UNSUPPORTED, "needs a newer Ashlar");
    while (manifest->size-- > 0)
        assert_will_not_open(disk, flags[manifest->size % 3], ASHLAR_ERROR_CORRUPT, "manifest");
    manifest->size = 0;
    assert_ok(disk->folder.calls->remove(&disk->folder, "manifest", NULL));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        assert_will_not_open(disk, flags[i], ASHLAR_ERROR_CORRUPT, "the manifest is missing");
    fake_disk_destroy(disk);
}

TEST(a_manifest_with_a_right_checksum_and_wrong_content_is_safe_to_open) {
    uint64_t hash;
    fake_disk *disk = save_two_packs(&hash);
    const fake_file *manifest = fake_disk_find(disk, "manifest");
    uint8_t *record = manifest->bytes + MANIFEST_HEADER;
    const size_t size = (manifest->size - MANIFEST_HEADER - ASHLARI_COPY_GAP) / 2;
    int refused = 0;
    for (size_t bit = 0; bit < 8 * 48; bit++) {
        record[bit / 8] ^= (uint8_t)(1 << bit % 8);
        ashlari_record_reseal(record, size);
        session open = {new_bare_world(NULL), NULL};
        if (fake_disk_open(disk, open.world, ASHLAR_STORE_READ_ONLY, &open.store, NULL)) {
            refused++;
        } else {
            assert_int_equal(hash_of(open.world), hash);
        }
        session_close(&open);
        record[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_true(refused > 200);
    fake_disk_destroy(disk);
}

TEST(an_index_refuses_what_no_writer_makes) {
    static const struct {
        uint8_t bytes[16];
        size_t size;
        ashlar_status status;
    } cases[] = {{{'I', 1, 0, 5, 8, 0, 0, 1, 7}, 13, ASHLAR_OK},
                 {{'I', 1, 0, 5, 2, 0, 0, 1, 7}, 13, ASHLAR_ERROR_CORRUPT},  /* Not aligned. */
                 {{'I', 1, 0, 5, 0, 0, 0, 14, 7}, 13, ASHLAR_ERROR_CORRUPT}, /* Too large. */
                 {{'I', 1, 1, 4, 1, 1, 1, 0}, 12, ASHLAR_ERROR_CORRUPT},     /* An empty record. */
                 {{'I', 1, 1, 7, 0x80, 0x80, 0x80, 0x40, 0, 0, 9}, 15, ASHLAR_ERROR_CORRUPT}};
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_compressor compressor = ashlari_compressor_make(heap, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const byte_copy index = copy_bytes(cases[i].bytes, cases[i].size);
        ashlari_record_reseal(index.bytes, index.size);
        ashlari_catalog *catalog = ashlari_catalog_create(heap);
        ashlari_pack *pack;
        assert_ok(ashlari_catalog_add_pack(catalog, 1, 0, &pack));
        assert_int_equal(ashlari_index_read(catalog, &compressor, index.bytes, index.size, NULL),
                         cases[i].status);
        ashlari_release(catalog);
        free(index.bytes);
    }
    ashlari_heap_abandon(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_damaged_byte_costs_one_chunk_at_most),
        cmocka_unit_test(a_zeroed_record_is_corrupt_until_something_is_saved_in_its_place),
        cmocka_unit_test(a_background_that_is_added_later_answers_for_no_damaged_chunk),
        cmocka_unit_test(a_lost_pack_shows_nothing_stale_and_may_be_restored),
        cmocka_unit_test(a_pack_that_cannot_be_read_holds_up_no_save_and_is_kept),
        cmocka_unit_test(no_refusal_by_the_system_is_taken_for_damage),
        cmocka_unit_test(a_pack_whose_read_was_refused_is_reclaimed_by_a_later_save),
        cmocka_unit_test(without_a_sound_manifest_no_pack_is_touched),
        cmocka_unit_test(a_manifest_with_a_right_checksum_and_wrong_content_is_safe_to_open),
        cmocka_unit_test(an_index_refuses_what_no_writer_makes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
