/* Finding block skirts. On each side of the mesh, the places where the surface shows are dilated by
 * the skirt depth with a separable max filter. The hidden faces that they reach become skirts. */
#include "mesh/lod/skirts.h"

#include "base/array.h"
#include "base/error.h"
#include "mesh/lod/downsample.h"

enum { MAX_WIDTH = 64 + 2 * ASHLAR_MAX_SKIRT_DEPTH, IS_OPEN = 1 << 16 };

/* One side of the mesh, and `depth` cells around it. */
typedef struct border {
    int32_t depth;
    ashlar_material_id hidden[MAX_WIDTH][MAX_WIDTH]; /* Air unless both sides are opaque. */
    /* IS_OPEN and the brightest light of the open places within reach; 0 if there are none. */
    uint32_t opening[MAX_WIDTH][MAX_WIDTH];
    uint32_t spread[MAX_WIDTH][MAX_WIDTH];
} border;

typedef struct skirt {
    ashlar_quad quad;
    ashlar_vertex_light light;
} skirt;

static ashlari_coarse_cell cell_at(const ashlari_mesh_plan *plan, ashlari_downsampler *downsampler,
                                   const int32_t at[3]) {
    const int32_t shift = 4 - (int32_t)plan->lod;
    const int32_t last = (1 << shift) - 1;
    return ashlari_downsample(downsampler,
                              (const int32_t[3]){at[0] >> shift, at[1] >> shift, at[2] >> shift},
                              (const int32_t[3]){at[0] & last, at[1] & last, at[2] & last});
}

static void read_border(const ashlari_mesh_plan *plan, ashlar_face face, border *side) {
    const int axis = face / 2;
    const ashlari_material_table *materials = plan->halo->materials;
    const uint32_t flags = plan->options->flags;
    ashlari_downsampler within = {
        .halo = plan->halo, .flags = flags, .lod = plan->lod, .up = plan->up};
    ashlari_downsampler without = within;
    for (int32_t v = 0; v < plan->side + 2 * side->depth; v++) {
        for (int32_t u = 0; u < plan->side + 2 * side->depth; u++) {
            int32_t at[3];
            at[axis] = face & 1 ? plan->side - 1 : 0;
            at[(axis + 1) % 3] = u - side->depth;
            at[(axis + 2) % 3] = v - side->depth;
            const ashlari_coarse_cell own = cell_at(plan, &within, at);
            at[axis] += face & 1 ? 1 : -1;
            const ashlari_coarse_cell beyond = cell_at(plan, &without, at);
            const bool hidden = ashlari_traits_of(materials, own.material)->opaque_cube &&
                                ashlari_traits_of(materials, beyond.material)->opaque_cube;
            side->hidden[v][u] = hidden ? own.material : ASHLAR_AIR;
            side->opening[v][u] =
                hidden ? 0 : (uint32_t)IS_OPEN | ashlari_light_max(flags, own.light, beyond.light);
        }
    }
}

/* Spreads the openings along rows, and stores them as columns without the margins. */
static void spread(uint32_t flags, uint32_t from[MAX_WIDTH][MAX_WIDTH], int32_t rows, int32_t side,
                   int32_t depth, uint32_t to[MAX_WIDTH][MAX_WIDTH]) {
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t column = 0; column < side; column++) {
            uint32_t any = 0;
            uint16_t max_light = 0;
            for (int32_t i = 0; i <= 2 * depth; i++) {
                any |= from[row][column + i];
                max_light = ashlari_light_max(flags, max_light, (uint16_t)from[row][column + i]);
            }
            to[column][row] = (any & IS_OPEN) | max_light;
        }
    }
}

static ashlar_status list_skirts(const ashlari_mesh_plan *plan, ashlar_face face, border *side,
                                 ashlari_array *skirts) {
    const int32_t depth = side->depth;
    ASHLARI_ASSERT(depth >= 1 && plan->side + 2 * depth <= MAX_WIDTH);
    read_border(plan, face, side);
    const uint32_t flags = plan->options->flags;
    spread(flags, side->opening, plan->side + 2 * depth, plan->side, depth, side->spread);
    spread(flags, side->spread, plan->side, plan->side, depth, side->opening);
    const bool merges = plan->options->mesher == ASHLAR_MESHER_GREEDY;
    for (int32_t v = 0; v < plan->side; v++) {
        const ashlar_material_id *hidden = &side->hidden[v + depth][depth];
        const uint32_t *opening = side->opening[v];
        for (int32_t u = 0, end = 1; u < plan->side; u = end++) {
            if (hidden[u] == ASHLAR_AIR || !opening[u]) continue;
            while (merges && end < plan->side && hidden[end] == hidden[u] &&
                   opening[end] == opening[u])
                end++;
            skirt next = {{{0}, face, (uint8_t)(end - u), 1, hidden[u]},
                          ashlari_light_widen(flags, flags & ASHLAR_MESH_LIGHT
                                                         ? (uint16_t)opening[u]
                                                         : ASHLARI_FULL_LIGHT)};
            next.quad.cell[face / 2] = (uint8_t)(face & 1 ? plan->side - 1 : 0);
            next.quad.cell[(face / 2 + 1) % 3] = (uint8_t)u;
            next.quad.cell[(face / 2 + 2) % 3] = (uint8_t)v;
            ASHLARI_TRY(ashlari_array_push(skirts, &next));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status make_part(const ashlar_mesh_info *info, const ashlari_array *skirts,
                               ashlar_mesh **out_mesh) {
    ashlar_mesh *mesh = ashlari_mesh_create(skirts->heap, info, 0);
    if (!mesh) return ASHLAR_ERROR_MEMORY;
    for (size_t i = 0; i < skirts->count; i++) {
        const skirt *next = (const skirt *)skirts->items + i;
        mesh->quads[i] = next->quad;
        const uint8_t light = ashlari_brightest(next->light);
        if (mesh->shades) mesh->shades[i] = (ashlar_shade){.light = {light, light, light, light}};
        ashlar_vertex_light *lights = mesh->lights[ASHLAR_MESH_PART_QUADS];
        for (size_t corner = 0; lights && corner < 4; corner++)
            lights[4 * i + corner] = next->light;
    }
    *out_mesh = mesh;
    return ASHLAR_OK;
}

ashlar_status ashlari_mesh_block_skirts(const ashlari_mesh_plan *plan, ashlar_mesh **out_mesh) {
    ASHLARI_ASSERT(!*out_mesh && plan->options->skirt_depth > 0);
    ashlari_heap *heap = plan->halo->heap;
    border *side = ashlari_allocate(heap, sizeof *side);
    if (!side) return ASHLAR_ERROR_MEMORY;
    side->depth = (int32_t)((plan->options->skirt_depth - 1) >> plan->lod) + 1;
    ashlari_array skirts = ashlari_array_make(heap, sizeof(skirt));
    ashlar_mesh_info info = {.flags = plan->options->flags};
    ashlar_status status = ASHLAR_OK;
    for (ashlar_face range = 0; status == ASHLAR_OK && range < ASHLARI_QUAD_RANGES; range++) {
        if (range < 6) status = list_skirts(plan, range, side, &skirts);
        info.quad_starts[range + 1] = (uint32_t)skirts.count;
    }
    if (status == ASHLAR_OK && skirts.count > 0) status = make_part(&info, &skirts, out_mesh);
    ashlari_array_clear(&skirts);
    ashlari_free(heap, side, sizeof *side);
    return status;
}
