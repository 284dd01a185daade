/* Opening a store whose manifest is the input: the whole file, its record past the checksums, or
 * the index of a pack that it lists. A store that opens must take a save, and open the same again.
 */
#include "fuzz/records.h"
#include "io/store/fake_disk.h"
#include "io/store/files.h"

enum { FILE_HEADER = 12, STATE_SECTION = 2, SECTION_COUNT = 4 };

static const ashlari_format MANIFEST = {'M', 1, SECTION_COUNT, "manifest"};

/* A sound store, made once. */
static struct {
    fake_disk *disk;
    ashlari_heap *heap;
    ashlari_manifest manifest;
} base;

static void prepare(void) {
    if (base.disk) return;
    base.disk = fake_disk_create();
    const session open = session_open(base.disk, 0);
    for (uint32_t step = 1; step <= 3; step++) {
        play_step(open.world, step);
        assert_ok(save_step(&open, step, NULL));
    }
    session_close(&open);
    assert_ok(ashlari_heap_create(NULL, 0, &base.heap));
    ashlari_compressor compressor = ashlari_compressor_make(base.heap, 0);
    ashlar_error error;
    assert_ok(ashlari_store_read_manifest(&base.disk->folder, &compressor, &base.manifest, &error));
    ashlari_compressor_clear(&compressor);
}

static const ashlari_pack_info *pack_at(size_t index) {
    return (const ashlari_pack_info *)base.manifest.packs.items + index;
}

static fake_file *pack_file(fake_disk *disk, size_t index) {
    char name[32];
    (void)snprintf(name, sizeof name, "%016llx.pack", (unsigned long long)pack_at(index)->number);
    return fake_disk_find(disk, name);
}

/* Keeps `kept` bytes of a file, and appends `copies` of others. */
static void rewrite(fake_file *file, size_t kept, const void *bytes, size_t size, size_t copies) {
    uint8_t *grown = realloc(file->bytes, kept + copies * size + 1);
    REQUIRE(grown != NULL);
    file->bytes = grown;
    file->size = file->synced = kept + copies * size;
    for (size_t i = 0; i < copies && size > 0; i++) memcpy(grown + kept + i * size, bytes, size);
}

static void put_manifest(fake_disk *disk, const void *record, size_t size) {
    fake_file *file = fake_disk_find(disk, "manifest");
    rewrite(file, FILE_HEADER, record, size, 2);
    memcpy(file->bytes + FILE_HEADER - 4, &(uint32_t){(uint32_t)size}, 4);
}

/* Also mends the checksum of the state record within. */
static void put_sealed_manifest(fake_disk *disk, const uint8_t *record, size_t size) {
    uint8_t *copy = fuzz_copy(record, size);
    ashlari_section sections[SECTION_COUNT];
    if (ashlari_record_split(&MANIFEST, copy, size, sections, NULL) == ASHLAR_OK) {
        ashlari_record_reseal((void *)sections[STATE_SECTION].bytes, sections[STATE_SECTION].size);
        ashlari_record_reseal(copy, size);
    }
    put_manifest(disk, copy, size);
    free(copy);
}

/* Replaces the first pack's index, and makes the manifest vouch for it. */
static void put_index(fake_disk *disk, const uint8_t *index, size_t size) {
    rewrite(pack_file(disk, 0), pack_at(0)->record_bytes, index, size, 2);
    ashlari_writer record = ashlari_writer_make(base.heap);
    ashlari_writer content = ashlari_writer_make(base.heap);
    ashlari_record_begin(&record, &MANIFEST);
    ashlari_put_varint(&content, base.manifest.save_count);
    ashlari_put_varint(&content, base.manifest.next_pack);
    ashlari_put_written_section(&record, NULL, 0, &content);
    for (size_t i = 0; i < base.manifest.packs.count; i++) {
        const ashlari_pack_info *pack_info = pack_at(i);
        ashlari_put_varint(&content, pack_info->number);
        ashlari_put_varint(&content, pack_info->record_bytes);
        ashlari_put_varint(&content, i == 0 ? size : pack_info->index_size);
        ashlari_put_bytes(&content,
                          i == 0 ? index + size - 4 : (const void *)&pack_info->index_checksum, 4);
        ashlari_put_box(&content, &pack_info->chunks);
    }
    ashlari_put_written_section(&record, NULL, 1, &content);
    const ashlari_blob *state = base.manifest.state;
    ashlari_put_section(&record, NULL, STATE_SECTION, state->bytes, state->size);
    REQUIRE(ashlari_record_end(&record) == ASHLAR_OK);
    put_manifest(disk, record.bytes.items, record.bytes.count);
    ashlari_writer_clear(&record);
    ashlari_writer_clear(&content);
}

/* The store is NULL if it was refused. */
static session try_to_open(fake_disk *disk, uint32_t flags, bool streams, ashlar_error *error) {
    const ashlar_stream_options stream = {.struct_size = sizeof stream};
    session open = {
        new_world(SIZED(ashlar_world_options, .byte_budget = 4 << 20,
                        .artifacts = ASHLAR_ARTIFACT_NONE, .stream = streams ? &stream : NULL)),
        NULL};
    const ashlar_status status = fake_disk_open(disk, open.world, flags, &open.store, error);
    REQUIRE((open.store != NULL) == (status == ASHLAR_OK));
    /* A save for another cell size or up axis is the caller's to mend. */
    if (status != ASHLAR_OK && !strstr(error->message, "cell size"))
        fuzz_check_status(status, error);
    return open;
}

static void load_some(ashlar_store *store) {
    EACH_POINT (at, BOX(-4, -1, 0, 3, 0, 0)) {
        ashlar_chunk *chunk;
        ashlar_error error;
        fuzz_check_status(ashlar_store_load_chunk(store, at, &chunk, &error), &error);
        ashlar_chunk_release(chunk);
    }
}

/* False if there was no room for it. */
static bool try_to_hash(const ashlar_world *world, uint64_t *out_hash) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_status status = ashlar_snapshot_hash(snapshot, NULL, out_hash);
    ashlar_snapshot_release(snapshot);
    return status == ASHLAR_OK;
}

static bool try_to_save(const session *open, uint64_t *out_hash) {
    ashlar_edit *edit = NULL;
    ashlar_edit_begin(open->world, NULL, &edit);
    ashlar_edit_load_box(edit, BOX(-4, -2, -2, -1, 1, 1), 1);
    ashlar_edit_fill_box(edit, BOX(-64, -32, -32, -3, 31, 31), 3);
    if (ashlar_edit_commit(edit, NULL, NULL) != ASHLAR_OK) return false;
    ashlar_error error;
    fuzz_check_status(ashlar_store_flush(open->store, open->world, NULL, &error), &error);
    return error.status == ASHLAR_OK && try_to_hash(open->world, out_hash);
}

static void try_store(const uint8_t *input, size_t size) {
    fake_disk *disk = fake_disk_copy(base.disk);
    if (size >= 4 && input[0] == 'I') {
        put_index(disk, input, size);
    } else if (size > 0 && input[0] == 'M') {
        put_sealed_manifest(disk, input, size);
    } else {
        rewrite(fake_disk_find(disk, "manifest"), 0, input, size, 1);
    }
    /* The last byte of a checksum is as good as any to choose how to open. */
    const uint32_t mode = size > 0 ? input[size - 1] % 8 : 0;
    const uint32_t flags = (mode & 1 ? ASHLAR_STORE_SKIP_DAMAGED : 0) |
                           (mode == 3 || mode == 4 ? ASHLAR_STORE_READ_ONLY : 0);
    ashlar_error error;
    uint64_t hashes[2];
    session open = try_to_open(disk, flags, mode >= 6, &error);
    if (open.store) load_some(open.store);
    const bool saved = open.store && mode < 6 && !(flags & ASHLAR_STORE_READ_ONLY) &&
                       try_to_save(&open, &hashes[0]);
    session_close(&open);
    if (saved) {
        open = try_to_open(disk, flags, false, &error);
        REQUIRE(open.store || error.status == ASHLAR_ERROR_MEMORY);
        REQUIRE(!open.store || !try_to_hash(open.world, &hashes[1]) || hashes[0] == hashes[1]);
        session_close(&open);
    }
    fake_disk_destroy(disk);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    prepare();
    fuzz_record(try_store, data, size);
    return 0;
}

void fuzz_make_seeds(seed_sink *sink) {
    prepare();
    const fake_file *file = fake_disk_find(base.disk, "manifest");
    sink(file->bytes, file->size);
    fuzz_seed_record(sink, file->bytes + FILE_HEADER,
                     (file->size - FILE_HEADER - ASHLARI_COPY_GAP) / 2);
    for (size_t i = 0; i < base.manifest.packs.count; i++) {
        fuzz_seed_record(sink, pack_file(base.disk, i)->bytes + pack_at(i)->record_bytes,
                         pack_at(i)->index_size);
    }
}
