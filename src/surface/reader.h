/* The state behind surface/terrain.h: where a query's samples come from, and what it has read and
 * worked out so far. All of it is direct-mapped caches, which a few words of flags make empty. */
#ifndef ASHLARI_SURFACE_READER_H
#define ASHLARI_SURFACE_READER_H

#include "grid/overlay/obstacles.h"
#include "surface/field.h"

typedef struct ashlari_terrain ashlari_terrain;

/* Bits of ashlari_terrain_chunk::flags. */
enum {
    ASHLARI_CHUNK_UNKNOWN = 1 << 0,
    ASHLARI_CHUNK_HAS_BANKS = 1 << 1,   /* It may have blocks. */
    ASHLARI_CHUNK_HAS_BOXES = 1 << 2,   /* It may have something else that stops the filter. */
    ASHLARI_CHUNK_HAS_COVERS = 1 << 3,  /* Overlays may replace some of its cells. */
    ASHLARI_CHUNK_READ_BY_CELL = 1 << 4 /* Its palette is too long for `inside_entries`. */
};

/* The samples of one chunk. Masks of bricks, and of the cells in one, are as in grid/chunk/chunk.h.
 */
typedef struct ashlari_terrain_chunk {
    int32_t at[3];
    uint8_t flags;
    uint8_t sole_density;     /* A source may point `densities` here. */
    uint8_t bits;             /* The number of planes. */
    uint16_t density_mask;    /* For a cell's index: 0 if all have the same density. */
    uint64_t any;             /* The bricks that may have a sample that is inside. */
    uint64_t all;             /* Those that have no other. It is all of them or none. */
    const uint64_t *bricks;   /* The inside samples, if they are stored as such, or NULL. */
    const uint8_t *planes;    /* Otherwise they come from these, and from */
    uint64_t inside_entries;  /* a bit for each entry of the palette that is inside. */
    const uint8_t *densities; /* Never NULL. */
    ashlari_slot view;        /* For the source. */
} ashlari_terrain_chunk;

/* The bricks of a chunk that is empty, and of one that is full. */
extern const uint64_t ashlari_uniform_bricks[2][64];

/* A snapshot, a halo or a frozen image. */
typedef struct ashlari_terrain_source {
    /* Fills in a chunk, of which `at` is set. */
    void (*open)(const ashlari_terrain *terrain, ashlari_terrain_chunk *chunk);
    /* The material of a cell in that chunk, with the overlays that the query sees. */
    ashlar_material_id (*read)(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                               const int32_t cell[3], ashlar_overlay_id *out_overlay);
    /* Ground that does not stop the filter is open. */
    ashlari_role (*role_of)(const ashlari_terrain *terrain, ashlar_material_id material);
    /* Whether an overlay may replace any of `cells`, which are in that chunk. */
    bool (*may_cover)(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                      const ashlar_box *cells);
    /* A box of chunks around this one that all have its view. NULL for a halo. */
    ashlar_box (*extent_of)(const ashlari_terrain *terrain, const int32_t chunk[3]);
    /* The 64 bricks of a chunk's cells that are not known air, without opening it. NULL for a halo.
     */
    const uint64_t *(*occupancy_of)(const ashlari_terrain *terrain, const int32_t chunk[3]);
    /* False if the samples of these chunks certainly all have one sign. It may be NULL. */
    bool (*may_differ)(const ashlari_terrain *terrain, const ashlar_box *chunks);
} ashlari_terrain_source;

/* For dual contouring: the point at a crossing. */
typedef struct ashlari_cached_point {
    uint32_t key; /* ashlari_edge_index(), and above its 16 bits the parity of its chunk. */
    bool is_planar;
    float along; /* From the edge's low end. */
    float normal[3];
} ashlari_cached_point;

/* And a cube. The arrays of 12 are for the segments that start at each edge, in the order
 * of ashlari_packed_edges. */
typedef struct ashlari_cached_cube {
    uint16_t index;  /* x + 16 * y + 256 * z, and above that the parity of its chunk. */
    uint16_t joined; /* The segments whose face is joined across. */
    uint8_t signs;
    uint8_t blocks;
    uint8_t banks;
    bool has_vertices;
    uint8_t loops[12];
    ashlar_face faces[12];
    uint8_t ends[12];
    int16_t vertices[4]
                    [3]; /* Of each loop, from the chunk's corner, in steps of the vertex grid. */
} ashlari_cached_cube;

enum { ASHLARI_CACHED_ITEMS = 128, ASHLARI_FIELD_BRICKS = ASHLARI_FIELD_SIDE / 4 };

/* What dual contouring knows. The samples are those of the one chunk that is in focus. Points and
 * cubes outlast that, so a query on a border does not make them again each time that it crosses it.
 */
typedef struct ashlari_focus {
    int32_t chunk[3];
    uint32_t parity;      /* The low bit of each of its coordinates. */
    uint32_t parities;    /* A bit for each parity whose points and cubes may be cached, */
    int32_t owners[8][3]; /* and the chunk that they are of. */
    uint8_t loaded[ASHLARI_FIELD_BRICKS][ASHLARI_FIELD_BRICKS]; /* [z][y], a bit for each brick. */
    /* A bit for each cube: whether it has been tested for a crease, and whether it may have one. */
    uint64_t tested[64];
    uint64_t creased[64];
    uint64_t has_point[ASHLARI_CACHED_ITEMS / 64];
    uint64_t has_cube[ASHLARI_CACHED_ITEMS / 64];
    ashlari_cached_point points[ASHLARI_CACHED_ITEMS];
    ashlari_cached_cube cubes[ASHLARI_CACHED_ITEMS];
    int8_t values[ASHLARI_FIELD_ROWS * ASHLARI_FIELD_SIDE]; /* As in ashlari_field. */
} ashlari_focus;

struct ashlari_terrain {
    const ashlari_terrain_source *source;
    const void *scene; /* For the source. */
    ashlari_filter filter;
    uint32_t door_keys;
    bool is_dual;
    bool unknown_is_air; /* It may be set before the first read. */
    bool has_focus;
    uint32_t displaced; /* Counts the chunks that have made way for another. */
    uint64_t has_chunk;
    /* By the low two bits of each coordinate, so that neighbours never displace each other. */
    ashlari_terrain_chunk chunks[64];
    ashlari_focus focus;
};

ASHLARI_INLINE void ashlari_terrain_begin(ashlari_terrain *terrain,
                                          const ashlari_terrain_source *source, const void *scene,
                                          ashlar_surface surface, const ashlari_filter *filter) {
    ASHLARI_ASSERT(surface > ASHLAR_SURFACE_CELLS);
    terrain->source = source;
    terrain->scene = scene;
    terrain->filter = *filter;
    terrain->door_keys = 0;
    terrain->is_dual = surface == ASHLAR_SURFACE_DUAL_CONTOURING;
    terrain->unknown_is_air = terrain->has_focus = false;
    terrain->displaced = 0;
    terrain->has_chunk = 0;
}

/* The result is valid until a chunk is read that is four or more away. */
ASHLARI_INLINE const ashlari_terrain_chunk *
ashlari_terrain_chunk_at(ashlari_terrain *terrain, int32_t x, int32_t y, int32_t z) {
    const uint32_t index = ashlari_child_index((uint32_t)x, (uint32_t)y, (uint32_t)z);
    ashlari_terrain_chunk *chunk = &terrain->chunks[index];
    if (!(terrain->has_chunk >> index & 1) ||
        ((chunk->at[0] ^ x) | (chunk->at[1] ^ y) | (chunk->at[2] ^ z))) {
        terrain->displaced += terrain->has_chunk >> index & 1;
        terrain->has_chunk |= ashlari_bit(index);
        chunk->at[0] = x;
        chunk->at[1] = y;
        chunk->at[2] = z;
        terrain->source->open(terrain, chunk);
    }
    return chunk;
}

ASHLARI_INLINE const ashlari_terrain_chunk *ashlari_terrain_chunk_of(ashlari_terrain *terrain,
                                                                     const int32_t cell[3]) {
    return ashlari_terrain_chunk_at(terrain, cell[0] >> 4, cell[1] >> 4, cell[2] >> 4);
}

static inline ashlar_box ashlari_terrain_extent(const ashlari_terrain *terrain,
                                                const int32_t chunk[3]) {
    return ashlari_is_chunk(chunk) ? terrain->source->extent_of(terrain, chunk)
                                   : ashlari_box_at(chunk);
}

/* For sources. Beyond the range of cells they give air. */

ASHLARI_INLINE void ashlari_terrain_chunk_set_uniform(ashlari_terrain_chunk *chunk, bool is_inside,
                                                      uint32_t flags) {
    static const uint8_t zero = 0;
    chunk->flags = (uint8_t)flags;
    chunk->bits = 0;
    chunk->any = chunk->all = is_inside ? UINT64_MAX : 0;
    chunk->inside_entries = is_inside;
    chunk->bricks = NULL;
    chunk->densities = &zero;
    chunk->density_mask = 0;
}

/* The flags that a material gives its chunk. `stops` is whether it stops the filter. */
ASHLARI_INLINE uint32_t ashlari_flags_for(ashlari_role role, bool stops) {
    if (role == ASHLARI_ROLE_GROUND) return 0;
    return (role != ASHLARI_ROLE_OPEN ? ASHLARI_CHUNK_HAS_BANKS : 0U) |
           (stops ? ASHLARI_CHUNK_HAS_BOXES : 0U);
}

/* A chunk with these is read the slow way, and nothing is assumed of it. */
enum { ASHLARI_CHUNK_HAS_ANYTHING = ASHLARI_CHUNK_HAS_BANKS | ASHLARI_CHUNK_HAS_BOXES };

#endif
