/* Chunks and worlds to save, and a comparison that goes through the public reading calls alone. */
#ifndef TESTS_SAVED_SAMPLES_H
#define TESTS_SAVED_SAMPLES_H

#include "support/support.h"

typedef struct plain_chunk {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t channels[2][ASHLAR_CHUNK_CELLS];
    uint32_t game_byte_count;
    uint8_t game_bytes[300];
} plain_chunk;

/* Uniform, layered, boxy or noisy, with up to `max_materials` materials and any of the extras. */
void plain_chunk_randomize(plain_chunk *plain, test_random *random, int32_t max_materials);
ashlar_chunk *plain_chunk_make(const plain_chunk *plain, const ashlar_world *world);
void plain_chunk_read(const ashlar_snapshot *snapshot, const int32_t chunk[3], plain_chunk *out);

typedef struct byte_copy {
    uint8_t *bytes; /* Exactly `size`, so that a sanitizer sees any read past them. */
    size_t size;
} byte_copy;

byte_copy copy_bytes(const void *bytes, size_t size);
byte_copy encode_chunk(ashlar_codec *codec, const ashlar_chunk *chunk);
byte_copy encode_state(ashlar_codec *codec, const ashlar_world *world);

/* A world that derives nothing. `allocator` may be NULL. */
ashlar_world *new_bare_world(const ashlar_allocator *allocator);
void put_chunk(ashlar_world *world, const int32_t chunk[3], const ashlar_chunk *content);
void name_material(ashlar_world *world, ashlar_material_id id, const char *name);
ashlar_material_id cell_of(const ashlar_world *world, const int32_t cell[3]);
uint64_t hash_of(const ashlar_world *world);

/* Gives a new world some of everything that is saved. It must never change: old files hold it. */
void furnish_sample(ashlar_world *world);

/* Materials, backgrounds and overlays with their ids; and all that `chunks` hold, unless NULL. */
void assert_worlds_equal(const ashlar_world *a, const ashlar_world *b, const ashlar_box *chunks);

/* The chunks in and around which furnish_sample() puts single ones. */
#define SAMPLE_CHUNKS BOX(-2, -2, -2, 2, 2, 1)

#endif
