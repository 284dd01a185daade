/* Seeded worlds with some of everything that is stored: shapes, channels, game bytes, overlays,
 * backgrounds and unknown space. */
#ifndef TESTS_MIXED_H
#define TESTS_MIXED_H

#include "support/support.h"

enum { MIXED_CHUNKS = 3, MIXED_MATERIALS = 7, MIXED_OVERLAYS = 8 };

typedef struct mixed {
    test_random random;
    ashlar_world *world;
    double cell_size;
    ashlar_box chunks; /* Where all changes are made, save for backgrounds. */
    ashlar_box cells;
} mixed;

/* An unknown world that derives nothing, unless `options` say. They may be NULL. */
mixed mixed_begin(uint64_t seed, const int32_t first_chunk[3], const ashlar_world_options *options);

/* Defines materials, loads most chunks, and makes `changes` of each kind. */
void mixed_furnish(mixed *scene, int changes);

/* An edit that skips unknown cells. */
ashlar_edit *mixed_edit(const mixed *scene);

ashlar_box mixed_random_box(mixed *scene, int32_t longest);

/* Each makes one random change. */
void mixed_change_cells(mixed *scene, ashlar_edit *edit);
void mixed_change_extras(mixed *scene, ashlar_edit *edit);
void mixed_change_material(mixed *scene, ashlar_edit *edit);
void mixed_change_what_is_known(mixed *scene, ashlar_edit *edit);
/* Once in an edit at most. */
void mixed_change_overlay(mixed *scene, ashlar_edit *edit);

/* One edit with a few changes of any kind. */
void mixed_change(mixed *scene);

/* These compare through the calls that read a snapshot. */
void assert_same_chunks(const ashlar_snapshot *a, const ashlar_snapshot *b,
                        const ashlar_box *chunks);
void assert_same_overlays(const ashlar_snapshot *a, const ashlar_snapshot *b);
/* Those two, the materials and the backgrounds. */
void assert_same_worlds(const ashlar_snapshot *a, const ashlar_snapshot *b,
                        const ashlar_box *chunks);

#endif
