/* Each 4 KiB block of a store goes bad in turn: in a new one, and in one that release 1.0 wrote. */
#include "io/store/fake_disk.h"
#include "io/store/files.h"

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 4096, ROW = 90, MANIFEST_HEADER = 12 };

typedef enum harm { ZEROED, GARBLED, UNREADABLE, HARM_COUNT } harm;

typedef struct record_place {
    int file;
    size_t offset;
    size_t size;
} record_place;

static void scribble(const session *open, test_random *random, int32_t count) {
    ashlar_edit *edit = begin_edit(open->world);
    for (int32_t n = 0; n < 150 * count; n++) {
        const int32_t at = random_int(random, 0, ASHLAR_CHUNK_CELLS - 1);
        ashlar_edit_set_cell(edit, AT(16 * (n % count) + at % 16, at / 16 % 16, at / 256), 1);
    }
    commit_edit(edit);
}

/* Three packs with a row of chunks that all differ, some of them in older versions too. If it is
 * `large`, the manifest and the first index are each longer than a block. */
static fake_disk *save_row(bool large) {
    fake_disk *disk = fake_disk_create();
    session open = {new_air_world(NULL), NULL};
    assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    test_random random = {1};
    ashlar_edit *edit = begin_edit(open.world);
    for (int32_t n = 0; n < (large ? 2000 : 5); n++) {
        const int32_t x = random_int(&random, 0, 40);
        ashlar_edit_load_box(edit, BOX(x, 1 + n % 40, n / 40, x, 1 + n % 40, n / 40),
                             (uint16_t)random_int(&random, 1, 60000));
    }
    commit_edit(edit);
    uint64_t game_bytes[700];
    for (size_t i = 0; i < COUNT_OF(game_bytes); i++) game_bytes[i] = random_bits(&random);
    const ashlar_save_options *options = SIZED(ashlar_save_options, .game_bytes = game_bytes,
                                               .game_byte_count = large ? sizeof game_bytes : 8);
    for (int32_t count = ROW; count > 0; count /= 9) {
        scribble(&open, &random, count);
        assert_ok(ashlar_store_flush(open.store, open.world, options, NULL));
    }
    assert_int_equal(store_info(open.store).pack_count, 3);
    session_close(&open);
    return disk;
}

/* Searches the files for the record's bytes, so that the place owes nothing to an index. */
static record_place find_record(const fake_disk *disk, const byte_copy *record) {
    record_place found = {0};
    for (const fake_name *name = disk->names; name < disk->names + FAKE_NAMES; name++) {
        const fake_file *file = &disk->files[name->file];
        for (size_t at = 0; name->text[0] && at + record->size <= file->size; at++) {
            if (file->bytes[at] != record->bytes[0] ||
                memcmp(file->bytes + at, record->bytes, record->size) != 0)
                continue;
            assert_int_equal(found.size, 0);
            found = (record_place){name->file, at, record->size};
        }
    }
    assert_int_not_equal(found.size, 0);
    return found;
}

static void find_row(fake_disk *disk, record_place out_places[ROW]) {
    const session open = session_open(disk, ASHLAR_STORE_READ_ONLY);
    ashlar_snapshot *snapshot = take_snapshot(open.world);
    ashlar_codec *codec;
    assert_ok(ashlar_codec_create(open.world, NULL, &codec));
    for (int32_t x = 0; x < ROW; x++) {
        ashlar_chunk *chunk;
        assert_ok(ashlar_snapshot_take_chunk(snapshot, AT(x, 0, 0), &chunk));
        const byte_copy record = encode_chunk(codec, chunk);
        out_places[x] = find_record(disk, &record);
        free(record.bytes);
        ashlar_chunk_release(chunk);
    }
    ashlar_codec_destroy(codec);
    ashlar_snapshot_release(snapshot);
    session_close(&open);
}

static fake_disk *copy_and_harm(const fake_disk *sound, int which, size_t offset, harm kind) {
    fake_disk *disk = fake_disk_copy(sound);
    fake_file *file = &disk->files[which];
    const size_t size = file->size - offset < BLOCK ? file->size - offset : BLOCK;
    test_random random = {offset};
    if (kind == ZEROED) memset(file->bytes + offset, 0, size);
    for (size_t i = 0; kind == GARBLED && i < size; i++)
        file->bytes[offset + i] = (uint8_t)random_bits(&random);
    if (kind == UNREADABLE) {
        file->bad_offset = offset;
        file->bad_size = size;
    }
    return disk;
}

static bool is_hit(const fake_disk *sound, const fake_disk *harmed, const record_place *record) {
    const fake_file *file = &harmed->files[record->file];
    return (record->offset < file->bad_offset + file->bad_size &&
            file->bad_offset < record->offset + record->size) ||
           memcmp(file->bytes + record->offset, sound->files[record->file].bytes + record->offset,
                  record->size) != 0;
}

/* The harmed disk must hold the sound one's world without the chunks that were hit, before and
 * after a save. Gives their number. */
static uint32_t assert_lacks_only_hit_chunks(fake_disk *sound, const record_place places[ROW],
                                             fake_disk *harmed, ashlar_status failure) {
    const session expected = session_open(sound, ASHLAR_STORE_READ_ONLY);
    session open = session_open(harmed, ASHLAR_STORE_SKIP_DAMAGED);
    uint32_t hits = 0;
    for (int32_t x = 0; x < ROW; x++) {
        if (!is_hit(sound, harmed, &places[x])) continue;
        hits++;
        unload(expected.world, BOX(x, 0, 0, x, 0, 0));
        ashlar_chunk *chunk;
        assert_int_equal(ashlar_store_load_chunk(open.store, AT(x, 0, 0), &chunk, NULL), failure);
    }
    const uint64_t hash = hash_of(expected.world);
    assert_int_equal(hash_of(open.world), hash);
    assert_int_equal(store_info(open.store).damaged_chunks, hits);
    session_flush(&open);
    session_close(&open);

    open = (session){new_bare_world(NULL), NULL};
    const ashlar_status status = fake_disk_open(harmed, open.world, 0, &open.store, NULL);
    assert_int_equal(status != ASHLAR_OK, hits > 0);
    if (hits)
        assert_ok(fake_disk_open(harmed, open.world, ASHLAR_STORE_SKIP_DAMAGED, &open.store, NULL));
    assert_int_equal(hash_of(open.world), hash);
    session_close(&open);
    session_close(&expected);
    return hits;
}

/* Harms 4 KiB from every multiple of `stride` in every file, in every way. */
static void assert_blocks_cost_their_chunks(fake_disk *sound, size_t stride) {
    record_place places[ROW];
    find_row(sound, places);
    for (harm kind = ZEROED; kind < HARM_COUNT; kind++) {
        uint32_t hits = 0;
        for (const fake_name *name = sound->names; name < sound->names + FAKE_NAMES; name++) {
            for (size_t at = 0; name->text[0] && at < sound->files[name->file].size; at += stride) {
                fake_disk *harmed = copy_and_harm(sound, name->file, at, kind);
                hits += assert_lacks_only_hit_chunks(sound, places, harmed,
                                                     kind == UNREADABLE ? ASHLAR_ERROR_IO
                                                                        : ASHLAR_ERROR_CORRUPT);
                fake_disk_destroy(harmed);
            }
        }
        assert_true(hits >= ROW);
    }
}

TEST(a_bad_block_costs_exactly_the_chunks_that_are_stored_in_it) {
    for (int large = 0; large < 2; large++) {
        fake_disk *disk = save_row(large);
        assert_blocks_cost_their_chunks(disk, BLOCK);
        fake_disk_destroy(disk);
    }
}

/* A file system need not align a file with the disk's own blocks. */
TEST(so_do_4_kib_that_start_at_any_sector) {
    fake_disk *disk = save_row(false);
    assert_blocks_cost_their_chunks(disk, 512);
    fake_disk_destroy(disk);
}

static void cut_gap(fake_file *file, size_t offset) {
    file->synced = file->size -= BLOCK;
    memmove(file->bytes + offset, file->bytes + offset + BLOCK, file->size - offset);
}

/* Gives the files the layout of release 1.0. */
static void cut_gaps(fake_disk *disk) {
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlari_compressor compressor = ashlari_compressor_make(heap, 0);
    ashlari_manifest manifest;
    ashlar_error error;
    assert_ok(ashlari_store_read_manifest(&disk->folder, &compressor, &manifest, &error));
    for (size_t i = 0; i < manifest.packs.count; i++) {
        const ashlari_pack_info *pack_info = (const ashlari_pack_info *)manifest.packs.items + i;
        const ashlari_file_name name = ashlari_pack_name(pack_info->number);
        cut_gap(fake_disk_find(disk, name.text),
                (size_t)pack_info->record_bytes + pack_info->index_size);
    }
    fake_file *file = fake_disk_find(disk, "manifest");
    cut_gap(file, MANIFEST_HEADER + (file->size - MANIFEST_HEADER - BLOCK) / 2);
    ashlari_manifest_clear(&manifest);
    ashlari_compressor_clear(&compressor);
    ashlari_heap_abandon(heap);
}

/* Opens the store and saves it unchanged. Gives the bytes that were written. */
static int64_t save_again(fake_disk *disk) {
    const int64_t before = disk->bytes_written;
    const session open = session_open(disk, 0);
    session_flush(&open);
    session_close(&open);
    return disk->bytes_written - before;
}

static uint64_t hash_on(fake_disk *disk) {
    const session open = session_open(disk, ASHLAR_STORE_READ_ONLY);
    const uint64_t hash = hash_of(open.world);
    session_close(&open);
    return hash;
}

TEST(one_save_makes_a_store_without_gaps_safe) {
    fake_disk *disk = save_row(true);
    const uint64_t hash = hash_on(disk);
    cut_gaps(disk);
    assert_true(save_again(disk) > 0);
    assert_int_equal(save_again(disk), 0);
    assert_int_equal(hash_on(disk), hash);
    assert_blocks_cost_their_chunks(disk, BLOCK);
    fake_disk_destroy(disk);
}

TEST(a_crash_or_a_full_disk_in_that_save_loses_nothing) {
    fake_disk *old = save_row(false);
    const uint64_t hash = hash_on(old);
    cut_gaps(old);
    test_random random = {2};
    for (int64_t nth = 1, killed = true; killed; nth++) {
        fake_disk *disk = fake_disk_copy(old);
        const session open = session_open(disk, 0);
        disk->fault = FAULT_KILL;
        disk->fault_at = disk->operations + nth;
        (void)ashlar_store_flush(open.store, open.world, NULL, NULL);
        session_close(&open);
        killed = disk->dead;
        disk->dead = false;
        disk->fault = FAULT_NONE;
        fake_disk_lose_power(disk, &random);
        assert_int_equal(hash_on(disk), hash);
        fake_disk_destroy(disk);
    }

    old->capacity = fake_disk_used_bytes(old) + 4 * (size_t)BLOCK;
    const session open = session_open(old, 0);
    set_cell(open.world, AT(-1, 0, 0), 1);
    session_flush(&open);
    assert_int_equal(hash_on(old), hash_of(open.world));
    old->bytes_written = 0;
    session_flush(&open);
    assert_int_equal(old->bytes_written, 0); /* It does not fill the disk with every save. */
    session_close(&open);
    fake_disk_destroy(old);
}

static void copy_from_sample(fake_disk *disk, const char *sample, const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/v1/%s/%s", OLD_SAVES, sample, name);
    FILE *source = fopen(path, "rb");
    assert_non_null(source);
    uint8_t bytes[2 * BLOCK];
    const size_t size = fread(bytes, 1, sizeof bytes, source);
    (void)fclose(source);
    ashlari_folder *folder = &disk->folder;
    ashlari_file file;
    assert_ok(folder->calls->create(folder, name, &file, NULL));
    assert_ok(folder->calls->append(folder, file, bytes, size, NULL));
    folder->calls->close(folder, file);
}

/* Damages the second copies, or the first. Neither may cost anything, and a save mends the first.
 * The pack's first index starts at the byte `first_index`. */
static void assert_has_two_copies(const fake_disk *sound, const char *pack, size_t first_index) {
    for (int first = 0; first < 2; first++) {
        fake_disk *disk = fake_disk_copy(sound);
        for (int mended = 0; mended <= first; mended++) {
            fake_file *manifest = fake_disk_find(disk, "manifest");
            manifest->bytes[first && !mended ? 8 : manifest->size - 1] ^= 1;
            fake_file *file = fake_disk_find(disk, pack);
            assert_int_equal(file == NULL, mended);
            if (file) file->bytes[first ? first_index : file->size - 1] ^= 1;
            assert_int_equal(hash_on(disk), 0x80EF7A96FE85519AU);
            (void)save_again(disk);
        }
        fake_disk_destroy(disk);
    }
}

TEST(the_samples_open_from_either_copy_with_or_without_gaps) {
    fake_disk *disk = fake_disk_create();
    copy_from_sample(disk, "store", "manifest");
    copy_from_sample(disk, "store", "0000000000000000.pack");
    copy_from_sample(disk, "store", "0000000000000001.pack");
    assert_has_two_copies(disk, "0000000000000000.pack", 504);
    fake_disk_destroy(disk);

    disk = fake_disk_create();
    copy_from_sample(disk, "gaps", "manifest");
    copy_from_sample(disk, "gaps", "0000000000000002.pack");
    assert_has_two_copies(disk, "0000000000000002.pack", 496);
    fake_disk_destroy(disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_block_costs_exactly_the_chunks_that_are_stored_in_it),
        cmocka_unit_test(so_do_4_kib_that_start_at_any_sector),
        cmocka_unit_test(one_save_makes_a_store_without_gaps_safe),
        cmocka_unit_test(a_crash_or_a_full_disk_in_that_save_loses_nothing),
        cmocka_unit_test(the_samples_open_from_either_copy_with_or_without_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
