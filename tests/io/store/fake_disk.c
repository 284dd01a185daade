#include "io/store/fake_disk.h"

#include "io/store/catalog.h"

#include "base/error.h"
#include "io/store/open.h"

#include <stdio.h>
#include <stdlib.h>

static fake_name *find_name(fake_name *names, const char *text) {
    for (size_t i = 0; i < FAKE_NAMES; i++) {
        if (strcmp(names[i].text, text) == 0) return &names[i];
    }
    return NULL;
}

static void apply_change(fake_name *names, const fake_change *change) {
    fake_name *place = change->removed.text[0] ? find_name(names, change->removed.text) : NULL;
    if (place) place->text[0] = 0;
    if (!change->added.text[0]) return;
    place = find_name(names, change->added.text);
    if (!place) place = find_name(names, "");
    if (!place) abort();
    *place = change->added;
}

static void change_names(fake_disk *disk, const char *removed, const char *added, int file) {
    if (disk->unsynced_count == FAKE_NAMES) abort();
    fake_change *change = &disk->unsynced[disk->unsynced_count++];
    (void)snprintf(change->removed.text, sizeof change->removed.text, "%s", removed);
    (void)snprintf(change->added.text, sizeof change->added.text, "%s", added);
    change->added.file = file;
    apply_change(disk->names, change);
}

static bool names_file(const fake_name *name, int file) {
    return name->text[0] && name->file == file;
}

static int unused_file(const fake_disk *disk) {
    for (int file = 0; file < FAKE_FILES; file++) {
        bool used = disk->files[file].handles > 0;
        for (size_t i = 0; i < FAKE_NAMES && !used; i++) {
            used = names_file(&disk->names[i], file) || names_file(&disk->durable[i], file) ||
                   (i < disk->unsynced_count && names_file(&disk->unsynced[i].added, file));
        }
        if (!used) return file;
    }
    abort();
}

/* Counts an operation, and tells whether it has an effect. `out_status` is what it returns. */
static bool happens(fake_disk *disk, ashlar_status *out_status, ashlar_error *error) {
    const bool is_due = ++disk->operations == disk->fault_at;
    if (is_due && disk->interruption) disk->interruption(disk->user);
    const fake_fault fault = is_due && disk->fault != FAULT_GLITCH ? disk->fault : FAULT_NONE;
    disk->dead |= fault == FAULT_KILL;
    *out_status =
        fault || disk->dead ? ashlari_fail(error, ASHLAR_ERROR_IO, "injected") : ASHLAR_OK;
    return !disk->dead && fault != FAULT_REFUSE;
}

static ashlar_status fake_lock(ashlari_folder *folder, const char *name, ashlar_error *error) {
    (void)name;
    ashlar_status status;
    (void)happens((fake_disk *)folder, &status, error);
    return status;
}

static ashlar_status fake_open(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                               uint64_t *out_size, ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ASHLARI_TRY(fake_lock(folder, name, error));
    fake_file *file = fake_disk_find(disk, name);
    if (!file) return ashlari_report(error, ASHLAR_ERROR_NOT_FOUND);
    file->handles++;
    *out_file = file - disk->files;
    *out_size = file->size;
    return ASHLAR_OK;
}

static ashlar_status fake_create(ashlari_folder *folder, const char *name, ashlari_file *out_file,
                                 ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ashlar_status status;
    if (!happens(disk, &status, error)) return status;
    if (!fake_disk_find(disk, name)) change_names(disk, "", name, unused_file(disk));
    fake_file *file = fake_disk_find(disk, name);
    file->size = file->synced = 0;
    file->bad_offset = file->bad_size = 0;
    if (status != ASHLAR_OK) return status;
    file->handles++;
    *out_file = file - disk->files;
    return status;
}

static ashlar_status fake_read(ashlari_folder *folder, ashlari_file handle, uint64_t offset,
                               void *out_bytes, size_t size, ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    const fake_file *file = &disk->files[handle];
    ASHLARI_TRY(fake_lock(folder, "", error));
    assert_true(file->handles > 0);
    if ((disk->fault == FAULT_GLITCH && disk->operations == disk->fault_at) ||
        (offset < file->bad_offset + file->bad_size && file->bad_offset < offset + size))
        return ashlari_fail(error, ASHLARI_ERROR_BAD_BLOCK, "a bad sector");
    if (offset + size > file->size) return ashlari_fail(error, ASHLAR_ERROR_CORRUPT, "cut short");
    if (size) memcpy(out_bytes, file->bytes + offset, size);
    disk->bytes_read += (int64_t)size;
    return ASHLAR_OK;
}

static ashlar_status fake_append(ashlari_folder *folder, ashlari_file handle, const void *bytes,
                                 size_t size, ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ashlar_status status;
    if (!happens(disk, &status, error)) return status;
    if (status != ASHLAR_OK) size /= 2;
    if (disk->kill_at_byte && disk->bytes_written + (int64_t)size >= disk->kill_at_byte) {
        size = (size_t)(disk->kill_at_byte - 1 - disk->bytes_written);
        disk->dead = true;
        status = ashlari_fail(error, ASHLAR_ERROR_IO, "injected");
    }
    if (disk->capacity && fake_disk_used_bytes(disk) + size > disk->capacity) {
        size = disk->capacity - fake_disk_used_bytes(disk);
        status = ashlari_report(error, ASHLAR_ERROR_DISK_FULL);
    }
    fake_file *file = &disk->files[handle];
    uint8_t *grown = realloc(file->bytes, file->size + size + 1);
    if (!grown) abort();
    file->bytes = grown;
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    disk->bytes_written += (int64_t)size;
    return status;
}

static ashlar_status fake_sync(ashlari_folder *folder, ashlari_file handle, ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ashlar_status status;
    if (happens(disk, &status, error)) disk->files[handle].synced = disk->files[handle].size;
    return status;
}

static void fake_close(ashlari_folder *folder, ashlari_file handle) {
    assert_true(((fake_disk *)folder)->files[handle].handles-- > 0);
}

static ashlar_status fake_rename(ashlari_folder *folder, const char *from, const char *to,
                                 ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ashlar_status status;
    if (!happens(disk, &status, error)) return status;
    const fake_name *name = find_name(disk->names, from);
    if (!name) return ashlari_report(error, ASHLAR_ERROR_NOT_FOUND);
    change_names(disk, from, to, name->file);
    return status;
}

static ashlar_status fake_remove(ashlari_folder *folder, const char *name, ashlar_error *error) {
    return fake_rename(folder, name, "", error);
}

static ashlar_status fake_sync_names(ashlari_folder *folder, ashlar_error *error) {
    fake_disk *disk = (fake_disk *)folder;
    ashlar_status status;
    if (!happens(disk, &status, error)) return status;
    memcpy(disk->durable, disk->names, sizeof disk->names);
    disk->unsynced_count = 0;
    return status;
}

static ashlar_status fake_list(ashlari_folder *folder, ashlari_name_visitor *visitor, void *user,
                               ashlar_error *error) {
    ASHLARI_TRY(fake_lock(folder, "", error));
    for (size_t i = 0; i < FAKE_NAMES; i++) {
        const fake_name name = ((fake_disk *)folder)->names[i];
        if (name.text[0]) visitor(user, name.text);
    }
    return ASHLAR_OK;
}

static void fake_release(ashlari_folder *folder) {
    (void)folder;
}

static const ashlari_folder_calls CALLS = {fake_lock,   fake_open,       fake_create, fake_read,
                                           fake_append, fake_sync,       fake_close,  fake_rename,
                                           fake_remove, fake_sync_names, fake_list,   fake_release};

fake_disk *fake_disk_create(void) {
    fake_disk *disk = calloc(1, sizeof *disk);
    if (!disk) abort();
    disk->folder.calls = &CALLS;
    return disk;
}

fake_disk *fake_disk_copy(const fake_disk *disk) {
    fake_disk *copy = fake_disk_create();
    memcpy(copy, disk, offsetof(fake_disk, operations));
    for (fake_file *file = copy->files; file < copy->files + FAKE_FILES; file++) {
        file->handles = 0;
        if (file->bytes) file->bytes = copy_bytes(file->bytes, file->size).bytes;
    }
    return copy;
}

void fake_disk_destroy(fake_disk *disk) {
    for (size_t i = 0; i < FAKE_FILES; i++) {
        assert_int_equal(disk->files[i].handles, 0);
        free(disk->files[i].bytes);
    }
    free(disk);
}

void fake_disk_lose_power(fake_disk *disk, test_random *random) {
    for (size_t i = 0; random && i < disk->unsynced_count; i++) {
        if (random_int(random, 0, 1)) apply_change(disk->durable, &disk->unsynced[i]);
    }
    memcpy(disk->names, disk->durable, sizeof disk->names);
    disk->unsynced_count = 0;
    for (fake_file *file = disk->files; file < disk->files + FAKE_FILES; file++) {
        const int32_t unsynced = (int32_t)(file->size - file->synced);
        const size_t kept = random && unsynced ? (size_t)random_int(random, 0, unsynced) : 0;
        if (kept && random_int(random, 0, 1)) memset(file->bytes + file->synced, 0, kept);
        file->size = file->synced += kept;
    }
}

fake_file *fake_disk_find(fake_disk *disk, const char *name) {
    const fake_name *found = find_name(disk->names, name);
    return found ? &disk->files[found->file] : NULL;
}

size_t fake_disk_count_files(const fake_disk *disk) {
    size_t count = 0;
    for (size_t i = 0; i < FAKE_NAMES; i++) count += disk->names[i].text[0] != 0;
    return count;
}

size_t fake_disk_used_bytes(const fake_disk *disk) {
    size_t used = 0;
    for (size_t i = 0; i < FAKE_NAMES; i++)
        used += disk->names[i].text[0] ? disk->files[disk->names[i].file].size : 0;
    return used;
}

ashlar_status fake_disk_open(fake_disk *disk, ashlar_world *world, uint32_t flags,
                             ashlar_store **out_store, ashlar_error *error) {
    ashlar_error ignored;
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlari_heap *heap = snapshot->object.heap;
    ashlar_snapshot_release(snapshot);
    *out_store = NULL;
    return ashlari_store_open(&disk->folder, world, heap,
                              SIZED(ashlar_store_options, .flags = flags), out_store,
                              error ? error : &ignored);
}

session session_open(fake_disk *disk, uint32_t flags) {
    session open = {new_bare_world(NULL), NULL};
    ashlar_error error;
    if (fake_disk_open(disk, open.world, flags, &open.store, &error)) fail_msg("%s", error.message);
    return open;
}

void session_flush(const session *open) {
    ashlar_error error;
    if (ashlar_store_flush(open->store, open->world, NULL, &error)) fail_msg("%s", error.message);
}

void session_close(const session *open) {
    ashlar_store_close(open->store);
    ashlar_world_destroy(open->world);
}

ashlar_store_info store_info(const ashlar_store *store) {
    ashlar_store_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_store_get_info(store, &info));
    return info;
}

void play_step(ashlar_world *world, uint32_t step) {
    test_random random = {step};
    ashlar_edit *edit = begin_edit(world);
    const ashlar_overlay *door = SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .user = step);
    ashlar_overlay_id id;
    if (step == 1) {
        ashlar_edit_add_background(edit, BOX(0, -9, -9, 9, 9, 9), ASHLAR_AIR);
        ashlar_edit_load_box(edit, PLAYED_CHUNKS, 1);
        ashlar_edit_add_overlay(edit, door, &id);
    }
    ashlar_edit_set_overlay(edit, 1, door);
    ashlar_edit_set_material(edit, 2, SIZED(ashlar_material, .name = "clock", .cull_group = step));
    const int32_t x = random_int(&random, -4, 2);
    const int32_t y = random_int(&random, -2, 1);
    if (step % 3 == 0)
        ashlar_edit_fill_box(edit, BOX(16 * x, -32, -32, 16 * x + 31, 31, 31), step % 4);
    for (int32_t n = step % 5 == 1 ? 6 : 1; n > 0; n--) {
        const int32_t z = random_int(&random, -32, 31);
        ashlar_edit_fill_box(edit, BOX(16 * x + 9, 16 * y + n, z, 16 * x + 20, 16 * y + n, z),
                             (uint16_t)(4 + step % 50));
    }
    ashlar_edit_set_game_bytes(edit, AT(x, y, 0), &step, sizeof step);
    commit_edit(edit);
}

ashlar_status save_step(const session *open, uint32_t step, ashlar_error *error) {
    return ashlar_store_flush(
        open->store, open->world,
        SIZED(ashlar_save_options, .game_bytes = &step, .game_byte_count = sizeof step), error);
}

uint32_t saved_step(const ashlar_store *store) {
    uint32_t step = 0;
    size_t size;
    assert_ok(ashlar_store_read_game_bytes(store, &step, sizeof step, &size));
    return step;
}

size_t fake_file_stride(const fake_file *file, size_t at) {
    enum { MARGIN = 64, STRIDE = 61 };
    size_t zeros = 0;
    while (zeros < at && file->bytes[at - 1 - zeros] == 0) zeros++;
    return zeros >= MARGIN && zeros + STRIDE + MARGIN <= ASHLARI_COPY_GAP ? STRIDE : 1;
}
