/* Merging quads at chunk borders. The quads that end at a border are put in a table by where they
 * lie on it. Those that start there look for their match in the table, and are absorbed by it. */
#include "mesh/lod/merge.h"

enum {
    /* Of the quads that face along one axis, at most this many touch one side of a chunk: one for
     * each of the side's cells, in each of two directions. */
    BORDER_PLACES = 2 * ASHLAR_CHUNK_SIZE * ASHLAR_CHUNK_SIZE
};

/* The quads of one pass that face along one axis, on both sides of a border. */
typedef struct border {
    ashlari_mesh_part *below;
    ashlari_mesh_part *above;
    int first_range;
    int along;     /* The axis that crosses the border. */
    size_t length; /* The byte of a quad that holds its size along that axis. */
    /* The quad of `below` that ends at each place. An entry may be left over from another border,
     * so the quad that it names is checked before use. */
    uint16_t ending[BORDER_PLACES];
} border;

ASHLARI_INLINE size_t place_of(const ashlar_quad *quad, int along) {
    return (size_t)(quad->face & 1) << 8 | (size_t)quad->cell[along == 0] << 4 |
           quad->cell[along == 2 ? 1 : 2];
}

/* Lists the quads of both directions that start or end at the border. Few do, and which cannot be
 * predicted, so every quad is stored and the list grows without a branch. */
ASHLARI_INLINE size_t list_touching(const ashlar_mesh *mesh, const border *at, bool ending,
                                    uint16_t *restrict out_list) {
    const size_t end = mesh->info.quad_starts[at->first_range + 2];
    const uint8_t *starts = (const uint8_t *)mesh->quads + at->along;
    const uint8_t *lengths = (const uint8_t *)mesh->quads + at->length;
    size_t count = 0;
    for (size_t i = mesh->info.quad_starts[at->first_range]; i < end; i++) {
        const size_t byte = i * sizeof(ashlar_quad);
        ASHLARI_ASSERT(count <= BORDER_PLACES);
        out_list[count] = (uint16_t)i;
        count += ending ? (uint8_t)(starts[byte] + lengths[byte]) == ASHLAR_CHUNK_SIZE
                        : starts[byte] == 0;
    }
    return count;
}

/* Removes a quad by moving the last of its range into its place. What is left at the end of the
 * range touches no border. */
ASHLARI_INLINE void remove_quad(ashlari_mesh_part *part, int range, size_t index) {
    const ashlar_mesh *mesh = part->mesh;
    const size_t last = mesh->info.quad_starts[range + 1] - ++part->absorbed[range];
    ASHLARI_ASSERT(index >= mesh->info.quad_starts[range] && index <= last);
    mesh->quads[index] = mesh->quads[last];
    if (mesh->shades) {
        mesh->shades[index] = mesh->shades[last];
        ashlari_copy_lights(ASHLAR_MESH_PART_QUADS, mesh, index, mesh, last, 1);
    }
    mesh->quads[last] = (ashlar_quad){.cell = {1, 1, 1}};
}

/* Not zero if two shaded quads differ in occlusion or in any channel of light. */
ASHLARI_INLINE uint64_t compare_shading(const ashlar_mesh *a, size_t in_a, const ashlar_mesh *b,
                                        size_t in_b) {
    uint64_t differs = ashlari_load64(a->shades + in_a) ^ ashlari_load64(b->shades + in_b);
    const ashlar_vertex_light *lights = a->lights[ASHLAR_MESH_PART_QUADS];
    for (size_t corner = 0; lights && corner < 4; corner += 2) {
        differs |= ashlari_load64(lights + 4 * in_a + corner) ^
                   ashlari_load64(b->lights[ASHLAR_MESH_PART_QUADS] + 4 * in_b + corner);
    }
    return differs;
}

ASHLARI_INLINE void merge_at(border *at) {
    const int along = at->along;
    const ashlar_mesh *below = at->below->mesh;
    const ashlar_mesh *above = at->above->mesh;
    uint16_t list[BORDER_PLACES + 1];
    const size_t ending = list_touching(below, at, true, list);
    if (ending == 0) return;
    for (size_t i = 0; i < ending; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): each was stored. */
        at->ending[place_of(&below->quads[list[i]], along)] = list[i];
    }

    const uint64_t length_byte = (uint64_t)0xFF << 8 * at->length;
    const uint64_t must_match = ~(length_byte | (uint64_t)0xFF << 8 * along);
    const size_t last = below->info.quad_starts[ASHLARI_QUAD_RANGES] - 1;
    /* Backwards, so that a removal moves only a quad that has had its turn. */
    for (size_t i = list_touching(above, at, false, list); i-- > 0;) {
        const size_t own = list[i];
        const ashlar_quad *quad = &above->quads[own];
        const size_t named = at->ending[place_of(quad, along)];
        const size_t other = named < last ? named : last;
        const uint8_t *match = (const uint8_t *)&below->quads[other];
        uint64_t differs = ((ashlari_load64(match) ^ ashlari_load64(quad)) & must_match) |
                           (uint32_t)((match[along] + match[at->length]) ^ ASHLAR_CHUNK_SIZE);
        /* Quads side by side have the same shade at the corners that they share. So if their shades
         * are equal, neither changes in this direction. */
        if (above->shades) differs |= compare_shading(below, other, above, own);
        if (differs) continue;
        ashlari_store64(&below->quads[other],
                        ashlari_load64(match) + (ashlari_load64(quad) & length_byte));
        remove_quad(at->above, at->first_range + (quad->face & 1), own);
    }
}

ASHLARI_INLINE void merge_pair(border *at) {
    const uint32_t *below = at->below->mesh->info.quad_starts;
    const uint32_t *above = at->above->mesh->info.quad_starts;
    for (int pass = 0; below[6 * pass] < below[ASHLARI_QUAD_RANGES]; pass++) {
        for (int turn = 1; turn <= 2; turn++) {
            const int range = at->first_range = 6 * pass + 2 * ((at->along + turn) % 3);
            at->length = turn == 1 ? offsetof(ashlar_quad, height) : offsetof(ashlar_quad, width);
            if (below[range] < below[range + 2] && above[range] < above[range + 2]) merge_at(at);
        }
    }
}

void ashlari_merge_parts(ashlari_mesh_part *parts, int32_t count) {
    border at = {0};
    const int32_t steps[3] = {1, count, count * count};
    ASHLARI_UNROLL
    for (int along = 0; along < 3; along++) {
        /* From the top down, so that a quad has its whole length before it is absorbed. */
        for (int32_t i = count * count * count - 1; i >= 0; i--) {
            if (!parts[i].mesh || parts[i].offset[along] == 0 || !parts[i - steps[along]].mesh)
                continue;
            at.along = along;
            at.above = &parts[i];
            at.below = &parts[i - steps[along]];
            merge_pair(&at);
        }
    }
}
