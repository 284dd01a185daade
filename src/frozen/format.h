/* The records of a frozen image, as docs/frozen.md specifies them. Their layout is permanent.
 *
 * An offset counts 32-bit words from the image's start, and is even. An entry is like a slot: 0 is
 * absent, an odd one has a value in its upper bits, and any other is an offset. */
#ifndef ASHLARI_FROZEN_FORMAT_H
#define ASHLARI_FROZEN_FORMAT_H

#include "base/xxh64.h"
#include "grid/chunk/mask.h"
#include "grid/material/collision.h"

#include <ashlar/material.h>

#define ASHLARI_FROZEN_MAGIC "ASHLARFZ"

enum { ASHLARI_FROZEN_VERSION = 1 };

/* Bits of the header's `features`. */
enum {
    /* Rays meet some material otherwise than its definition says, as its extension describes. */
    ASHLARI_FROZEN_COLLISION_SHAPES = 1 << 0
};

typedef struct ashlari_frozen_header {
    char magic[8];
    uint32_t version;
    uint32_t features; /* Bits that a reader must understand. */
    uint64_t checksum; /* Of all that follows it. */
    uint32_t words;
    uint32_t header_words;
    double cell_size;
    uint32_t up;
    uint32_t top;
    uint32_t depth;
    int32_t origin[3];
    ashlar_box bounds;
    uint32_t backgrounds;
    uint32_t background_count;
    uint32_t materials;
    uint32_t material_count; /* The last stands for all higher ids too. */
    uint32_t leaf_count;
    uint32_t extensions; /* An offset or 0 for each material. 0 if none has an extension. */
    uint32_t surface;    /* An ashlar_surface if it is smooth, and else 0. */
    uint32_t spare[3];
} ashlari_frozen_header;

enum { ASHLARI_FROZEN_CHECKED_FROM = offsetof(ashlari_frozen_header, words) };

static inline uint64_t ashlari_frozen_checksum(const void *image, size_t size) {
    return ashlari_xxh64((const char *)image + ASHLARI_FROZEN_CHECKED_FROM,
                         size - ASHLARI_FROZEN_CHECKED_FROM, 0);
}

typedef struct ashlari_frozen_background {
    ashlar_box chunks;
    uint32_t material;
    uint32_t spare;
} ashlari_frozen_background;

typedef struct ashlari_frozen_material {
    uint32_t layers;
    uint16_t box_count; /* 0 for a cube, also for one that was given as a box. */
    uint16_t pass;
    uint8_t color[4];
    uint32_t definition; /* 0 if it was never defined. */
} ashlari_frozen_material;

/* Followed by its boxes. */
typedef struct ashlari_frozen_definition {
    uint32_t textures[6];
    uint32_t layers;
    uint32_t flags;
    uint32_t cull_group;
    uint32_t nav_flags;
    float nav_cost;
    uint32_t box_count;
    char name[128];
} ashlari_frozen_definition;

/* The fields of ashlar_material from `emission` to `model_quad_count`, which have no padding. */
enum {
    ASHLARI_FROZEN_FIELDS_FROM = offsetof(ashlar_material, emission),
    ASHLARI_FROZEN_FIELDS_SIZE = 212
};

/* What a material has beyond its definition. Followed by the quads of its model. */
typedef struct ashlari_frozen_extension {
    ashlari_collision collision;
    uint8_t fields[ASHLARI_FROZEN_FIELDS_SIZE];
    uint32_t spare;
} ashlari_frozen_extension;

/* Whether a reader needs ASHLARI_FROZEN_COLLISION_SHAPES for a material. */
static inline bool ashlari_frozen_has_collision_shape(const ashlar_material *material) {
    return material->collision_box_count || material->liquid || material->liquid_level ||
           material->model_quad_count;
}

typedef struct ashlari_frozen_node {
    uint64_t occupied; /* A bit for each child that may have anything but known air. */
    uint32_t children[64];
} ashlari_frozen_node;

/* Followed by 64 bricks, unless `occupied` is 0. */
typedef struct ashlari_frozen_leaf {
    uint64_t occupied;
    uint32_t number;
    uint16_t bits;
    uint16_t palette_size; /* 0 for raw ids. */
    uint32_t palette;
    uint32_t planes;
    uint32_t channels[2]; /* Absent for zeros, a tile for one value, or an offset. */
    uint32_t game_bytes;
    uint32_t game_byte_count;
    uint32_t overlays; /* Not 0 if any overlaps the chunk, even a disabled, unlisted one. */
    uint32_t overlay_count;
} ashlari_frozen_leaf;

typedef struct ashlari_frozen_overlay {
    uint64_t id;
    uint64_t user;
    uint32_t kind;
    uint32_t material;
    ashlar_box cells;
    uint32_t min[3]; /* Within the cell `cells.min`, in 65,536ths. */
    uint32_t max[3]; /* Within the cell `cells.max`. */
} ashlari_frozen_overlay;

_Static_assert(sizeof(ashlari_frozen_header) == 128 && sizeof(ashlari_frozen_background) == 32 &&
                   sizeof(ashlari_frozen_material) == 16 &&
                   sizeof(ashlari_frozen_definition) == 176 && sizeof(ashlari_frozen_node) == 264 &&
                   sizeof(ashlari_frozen_leaf) == 48 && sizeof(ashlari_frozen_overlay) == 72 &&
                   sizeof(ashlar_material_box) == 6 && sizeof(ashlari_frozen_extension) == 424 &&
                   sizeof(ashlar_model_quad) == 88 &&
                   ASHLARI_FROZEN_FIELDS_FROM + ASHLARI_FROZEN_FIELDS_SIZE ==
                       offsetof(ashlar_material, model_quad_count) + sizeof(uint16_t),
               "records have no padding");

enum { ASHLARI_FROZEN_PLANE_BYTES = 512 };

/* The words that a record of `bytes` takes, with its padding to 8 bytes. */
static inline uint64_t ashlari_frozen_words(uint64_t bytes) {
    return (bytes + 7) / 8 * 2;
}

/* Grows the header's bounds to include a leaf. */
static inline void ashlari_frozen_bound_leaf(ashlar_box *bounds, const int32_t chunk[3],
                                             uint64_t occupied) {
    if (!occupied) return;
    const ashlar_box cells = ashlari_bricks_cells(occupied, chunk);
    *bounds = ashlari_box_union(bounds, &cells);
}

/* Grows them to include a tile that is not air. */
static inline void ashlari_frozen_bound_tile(ashlar_box *bounds, const ashlar_box *chunks) {
    const ashlar_box cells = ashlari_cells_of(chunks);
    *bounds = ashlari_box_union(bounds, &cells);
}

#endif
