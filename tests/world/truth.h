/* What the simulated world should hold: dense cells, a few overlays, and the history of each
 * chunk's faces. It knows nothing of loading or jobs. Around the map is air. */
#ifndef TESTS_WORLD_TRUTH_H
#define TESTS_WORLD_TRUTH_H

#include "world/host.h"

enum { MAP_LENGTH = 7, MAP_WIDTH = 3, MAP_CHUNKS = MAP_LENGTH * MAP_WIDTH * MAP_WIDTH };
enum { TRUTH_OVERLAYS = 6, MAX_EDITS = 512 };

extern const ashlar_box map_chunks;
extern const ashlar_box map_cells;

/* A bit for each chunk of the map. */
typedef uint64_t chunk_set;

/* Laid out as a safety overlay's. */
typedef struct cell_rows {
    uint16_t rows[256];
} cell_rows;

typedef struct true_chunk {
    int32_t at[3];
    ashlar_material_id stored[ASHLAR_CHUNK_CELLS];
    ashlar_material_id seen[ASHLAR_CHUNK_CELLS];
    uint8_t game_byte;   /* 0 is none. */
    cell_rows solid;     /* Objects too. */
    cell_rows touchable; /* Objects, and cells with an open face. */
    uint64_t seams[3];   /* A hash of the cells on both sides of its high face on each axis. */
    size_t era_count;
    struct {
        uint64_t since; /* A version. */
        uint64_t faces; /* The sum of their hashes. */
    } eras[MAX_EDITS];
} true_chunk;

typedef struct truth {
    true_chunk chunks[MAP_CHUNKS];
    ashlar_overlay overlays[TRUTH_OVERLAYS]; /* Objects fill whole cells. */
    chunk_set changed_seams[3];              /* By the last update. */
    ashlar_overlay_id ids[TRUTH_OVERLAYS];   /* 0 where there is none. */
} truth;

/* -1 outside the map. */
int chunk_index(const int32_t chunk[3]);
int chunk_index_of_cell(const int32_t cell[3]);
ashlar_box chunk_cells(const int32_t chunk[3]);
ashlar_box overlay_cells(const ashlar_overlay *overlay);
uint64_t hash_face(const int32_t local[3], int face, ashlar_material_id material);

static inline size_t place_in_chunk(const int32_t cell[3]) {
    return (size_t)(cell[0] & 15) + 16 * (size_t)(cell[1] & 15) + 256 * (size_t)(cell[2] & 15);
}

static inline bool rows_hold(const cell_rows *cells, size_t place) {
    return cells->rows[place / 16] >> place % 16 & 1;
}

static inline void rows_add(cell_rows *cells, size_t place) {
    cells->rows[place / 16] |= (uint16_t)(1U << place % 16);
}

/* Solid rock, then ground with air above it. */
void truth_init(truth *model);

/* Takes in a change to `stored` or the overlays within `cells`, which showed at `version`. Returns
 * the chunks whose faces it changed. */
chunk_set truth_update(truth *model, const ashlar_box *cells, uint64_t version);

/* The last version at which a chunk had these faces: UINT64_MAX if it still has, 0 for never. */
uint64_t truth_last_had(const true_chunk *chunk, uint64_t faces);
uint64_t truth_faces_at(const true_chunk *chunk, uint64_t version);

/* Loads one chunk as it should be. */
void truth_load(const true_chunk *chunk, ashlar_edit *edit);
void truth_assert_stored(const true_chunk *chunk, const ashlar_snapshot *snapshot);

#endif
