/* A folder in memory that fails, tears writes, fills up, and forgets what was not synced. */
#ifndef TESTS_FAKE_DISK_H
#define TESTS_FAKE_DISK_H

#include "io/saved_samples.h"
#include "io/store/folder.h"

enum { FAKE_FILES = 64, FAKE_NAMES = 32 };

typedef struct fake_file {
    uint8_t *bytes;
    size_t size;
    size_t synced;
    int handles;
    size_t bad_offset; /* A read that meets these bytes fails, as at a bad block. */
    size_t bad_size;
} fake_file;

typedef struct fake_name {
    char text[ASHLARI_MAX_FILE_NAME + 1]; /* Empty for none. */
    int file;
} fake_name;

/* A creation, a removal, or both as one rename. */
typedef struct fake_change {
    fake_name removed;
    fake_name added;
} fake_change;

typedef enum fake_fault {
    FAULT_NONE,
    FAULT_REFUSE, /* That operation fails, and does nothing. */
    FAULT_TEAR,   /* It fails, though half of a write or all of anything else happens. */
    FAULT_GLITCH, /* If it is a read, it fails as at a bad block. */
    FAULT_KILL    /* It and all later ones fail, as for a process that has died. */
} fake_fault;

typedef struct fake_disk {
    ashlari_folder folder;
    fake_file files[FAKE_FILES];
    fake_name names[FAKE_NAMES];
    fake_name durable[FAKE_NAMES];
    fake_change unsynced[FAKE_NAMES];
    size_t unsynced_count;

    int64_t operations;
    int64_t bytes_read;
    int64_t bytes_written;
    fake_fault fault;
    int64_t fault_at;     /* The operation, counted from 1. */
    int64_t kill_at_byte; /* Of all that are written, counted from 1; 0 is never. */
    size_t capacity;      /* 0 is no limit. */
    bool dead;
    /* Runs once, before operation `fault_at`. */
    void (*interruption)(void *user);
    void *user;
} fake_disk;

fake_disk *fake_disk_create(void);
/* With its files closed, its counts at 0 and no fault. */
fake_disk *fake_disk_copy(const fake_disk *disk);
/* Asserts that no file is open. */
void fake_disk_destroy(fake_disk *disk);

/* Keeps any subset of the unsynced changes of names, and of unsynced bytes any length, which may
 * read as zeros. With no `random` it keeps nothing. */
void fake_disk_lose_power(fake_disk *disk, test_random *random);

/* How far to go on from offset `at`, in a test of every byte of a file. The 4 KiB of zeros between
 * two copies are all alike, so it samples those that are far from either end. */
size_t fake_file_stride(const fake_file *file, size_t at);

/* NULL if there is none. */
fake_file *fake_disk_find(fake_disk *disk, const char *name);
size_t fake_disk_count_files(const fake_disk *disk);
size_t fake_disk_used_bytes(const fake_disk *disk);

/* ashlar_store_open() on the disk. `error` may be NULL. */
ashlar_status fake_disk_open(fake_disk *disk, ashlar_world *world, uint32_t flags,
                             ashlar_store **out_store, ashlar_error *error);

/* A world that is open on a disk. */
typedef struct session {
    ashlar_world *world;
    ashlar_store *store;
} session;

session session_open(fake_disk *disk, uint32_t flags);
void session_flush(const session *open);
void session_close(const session *open);
ashlar_store_info store_info(const ashlar_store *store);

/* Step `step` of a game, from 1 on, as one edit of chunks, regions, materials and overlays. */
void play_step(ashlar_world *world, uint32_t step);
/* Flushes with the step's number as game bytes, which the other reads back; 0 if there are none. */
ashlar_status save_step(const session *open, uint32_t step, ashlar_error *error);
uint32_t saved_step(const ashlar_store *store);

/* All that play_step() reaches. */
#define PLAYED_CHUNKS BOX(-4, -2, -2, 3, 1, 1)

#endif
