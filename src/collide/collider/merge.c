/* Greedy merging: a box starts at the first solid cell that remains, and grows along x, then y,
 * then z. No two of the resulting boxes could be joined, since the earlier would have absorbed the
 * later.
 *
 * Cubes are merged in bit masks. Each box of a partial shape grows over the cells that have the
 * same box, along the axes on which it spans its whole cell. */
#include "collide/collider/merge.h"

#include "base/exact.h"

/* For up to this many materials, a mask for each is faster than unpacking the chunk. */
enum { FEW_MATERIALS = 12 };

typedef struct merger {
    ashlari_collider_neighborhood *neighborhood;
    const int32_t *corner;
    ashlari_collider_list *list;
    int32_t floor; /* Boxes of partial shapes are cut off below this height, in sixteenths. */
} merger;

/* Adds a box, and returns it for the caller to mark its buried faces. NULL if it is only
 * counted. */
ASHLARI_INLINE ashlar_collider_box *add_box(const merger *merge, const ashlar_box *sixteenths,
                                            ashlar_material_id material) {
    ashlar_collider_box *box = ashlari_collider_list_add(merge->list);
    if (!box) return NULL;
    *box = (ashlar_collider_box){.material = material};
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = (float)(16 * merge->corner[axis] + sixteenths->min[axis]) / 16;
        box->max[axis] = (float)(16 * merge->corner[axis] + sixteenths->max[axis] + 1) / 16;
    }
    return box;
}

static void clip_mask(const ashlari_mask *mask, const ashlar_box *cells, ashlari_mask *out_mask) {
    uint16_t kept[16] = {0};
    for (int32_t y = cells->min[1]; y <= cells->max[1]; y++)
        kept[y] = (uint16_t)ashlari_bit_span(cells->min[0], cells->max[0]);
    ASHLARI_ASSERT(cells->min[2] >= 0 && cells->max[2] < 16);
    memset(out_mask, 0, sizeof *out_mask);
    for (int32_t z = cells->min[2]; z <= cells->max[2]; z++) {
        for (int32_t y = 0; y < 16; y++)
            out_mask->rows[y + 16 * z] = mask->rows[y + 16 * z] & kept[y];
    }
}

/* The first row of a growing box of cubes, which every other row has to match. */
typedef struct cube_run {
    uint32_t bits;
    int32_t first;
    int32_t last;
    const ashlar_material_id *materials; /* The chunk's, or NULL if they do not matter. */
    ashlar_material_id material;
} cube_run;

ASHLARI_INLINE cube_run lowest_run(uint32_t bits, int32_t row,
                                   const ashlar_material_id *materials) {
    ASHLARI_ASSERT(bits != 0 && bits <= 0xFFFF);
    cube_run run = {.first = (int32_t)ashlari_lowest_bit(bits), .materials = materials};
    run.last = (int32_t)ashlari_lowest_bit(bits + (1U << run.first)) - 1;
    if (materials) {
        run.material = materials[run.first + 16 * row];
        int32_t x = run.first;
        while (x < run.last && materials[x + 1 + 16 * row] == run.material) x++;
        run.last = x;
    }
    run.bits = ashlari_bit_span(run.first, run.last);
    return run;
}

/* If `count` rows from `first_row` on all have the run, removes it from them and returns true. */
ASHLARI_INLINE bool take_rows(ashlari_mask *remaining, const cube_run *run, int32_t first_row,
                              int32_t count) {
    ASHLARI_ASSERT(first_row >= 0 && count > 0 && first_row + count <= 256);
    for (int32_t row = first_row; row < first_row + count; row++) {
        if (run->bits & ~(uint32_t)remaining->rows[row]) return false;
        for (int32_t x = run->first; run->materials && x <= run->last; x++) {
            if (run->materials[x + 16 * row] != run->material) return false;
        }
    }
    for (int32_t row = first_row; row < first_row + count; row++)
        remaining->rows[row] ^= (uint16_t)run->bits;
    return true;
}

/* A cube of a material that is a partial shape is the liquid that fills its cell. */
ASHLARI_INLINE ashlar_material_id cube_material(const merger *merge, const int32_t cell[3]) {
    const ashlari_collider_neighborhood *around = merge->neighborhood;
    const ashlari_material_table *materials = around->filter.materials;
    const ashlar_material_id material =
        ashlari_view_material(around->own.view, ashlari_cell_index(cell));
    return around->own.has_shapes && ashlari_traits_of(materials, material)->box_count
               ? ashlari_liquid_in(materials, material)
               : material;
}

/* Inlined, so that the copy which ignores materials has no test for them. */
ASHLARI_INLINE void merge_cubes(const merger *merge, ashlari_mask *remaining,
                                const ashlar_material_id *materials) {
    for (int32_t word = 0; word < 256; word += 4) {
        for (uint64_t bits; (bits = ashlari_load64(&remaining->rows[word])) != 0;) {
            const int32_t row = word + (int32_t)ashlari_lowest_bit(bits) / 16;
            const int32_t y = row & 15;
            const int32_t z = row >> 4;
            const cube_run run = lowest_run(remaining->rows[row], row, materials);
            remaining->rows[row] ^= (uint16_t)run.bits;
            int32_t height = 1;
            while (y + height < 16 && take_rows(remaining, &run, row + height, 1)) height++;
            int32_t depth = 1;
            while (z + depth < 16 && take_rows(remaining, &run, row + 16 * depth, height)) depth++;

            const ashlar_box cells = {{run.first, y, z}, {run.last, y + height - 1, z + depth - 1}};
            const ashlar_box sixteenths = ashlari_box_refine(&cells, 4);
            ashlar_collider_box *box = add_box(merge, &sixteenths, cube_material(merge, cells.min));
            if (box)
                box->buried_faces = ashlari_collider_buried_cube_faces(merge->neighborhood, &cells);
        }
    }
}

static void merge_all_cubes(const merger *merge, ashlari_mask *remaining) {
    merge_cubes(merge, remaining, NULL);
}

static ASHLARI_NOINLINE void merge_unpacked_cubes(const merger *merge, ashlari_mask *remaining) {
    ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
    ashlari_view_decode(merge->neighborhood->own.view, materials);
    merge_cubes(merge, remaining, materials);
}

static bool is_material(const void *user, ashlar_material_id material) {
    return material == *(const ashlar_material_id *)user;
}

static void merge_cubes_by_material(const merger *merge, ashlari_mask *remaining) {
    const ashlari_view view = merge->neighborhood->own.view;
    uint32_t taken = 0;
    for (uint32_t row = 0; row < 256; row++) {
        while (remaining->rows[row]) {
            if (taken++ == FEW_MATERIALS) {
                merge_unpacked_cubes(merge, remaining);
                return;
            }
            const ashlar_material_id material =
                ashlari_view_material(view, 16 * row + ashlari_lowest_bit(remaining->rows[row]));
            ashlari_mask alike;
            ashlari_view_select(view, is_material, &material, &alike);
            for (size_t i = 0; i < 256; i++) {
                alike.rows[i] &= remaining->rows[i];
                remaining->rows[i] ^= alike.rows[i];
            }
            merge_all_cubes(merge, &alike);
        }
    }
}

typedef struct shape_merger {
    const merger *merge;
    ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
    bool of_liquid;     /* It merges the liquids of partial shapes, and not their own boxes. */
    ashlari_mask cells; /* The cells with a partial shape. */
    uint32_t
        /* For each of those cells, a bit for each box that is not merged yet. */
        remaining[ASHLAR_CHUNK_CELLS];
} shape_merger;

static ashlari_collider_shape shape_at(const shape_merger *shapes, uint32_t cell_index) {
    return ashlari_collider_shape_of(&shapes->merge->neighborhood->filter,
                                     shapes->materials[cell_index], shapes->of_liquid);
}

/* Finds a remaining box of `cell` that can join `part` of the cell `seed`. Returns its bit, or
 * 0. */
static uint32_t find_match(const shape_merger *shapes, const int32_t cell[3], uint32_t seed,
                           const ashlar_material_box *part) {
    const uint32_t index = ashlari_cell_index(cell);
    const merger *merge = shapes->merge;
    if (!ashlari_mask_get(&shapes->cells, index)) return 0;
    if (merge->neighborhood->filter.keep_materials &&
        shapes->materials[index] != shapes->materials[seed])
        return 0;
    const ashlari_collider_shape shape = shape_at(shapes, index);
    for (uint32_t rest = shapes->remaining[index]; rest; rest &= rest - 1) {
        const uint32_t i = ashlari_lowest_bit(rest);
        if (memcmp(ashlari_collider_shape_box(&shape, i), part, sizeof *part) == 0) return 1U << i;
    }
    return 0;
}

/* If all `cells` have `part`, removes it from them and returns true. */
static bool take_parts(shape_merger *shapes, const ashlar_box *cells, uint32_t seed,
                       const ashlar_material_box *part) {
    ASHLARI_EACH_IN_BOX (cell, cells) {
        if (!find_match(shapes, cell, seed, part)) return false;
    }
    ASHLARI_EACH_IN_BOX (cell, cells)
        shapes->remaining[ashlari_cell_index(cell)] ^= find_match(shapes, cell, seed, part);
    return true;
}

static void grow_part(shape_merger *shapes, uint32_t seed, const ashlar_material_box *part) {
    ASHLARI_ASSERT(seed < ASHLAR_CHUNK_CELLS);
    const int32_t cell[3] = {(int32_t)seed & 15, (int32_t)seed >> 4 & 15, (int32_t)seed >> 8};
    ashlar_box cells = ashlari_box_at(cell);
    ashlar_box sixteenths;
    for (int axis = 0; axis < 3; axis++) {
        const bool spans_cell = part->max[axis] - part->min[axis] == 16;
        while (spans_cell && cells.max[axis] < 15) {
            const ashlar_box next = ashlari_collider_face_layer(&cells, 2 * axis + 1);
            if (!take_parts(shapes, &next, seed, part)) break;
            cells.max[axis]++;
        }
        sixteenths.min[axis] = 16 * cells.min[axis] + part->min[axis];
        sixteenths.max[axis] = 16 * cells.max[axis] + part->max[axis] - 1;
    }
    const ashlari_collider_filter *filter = &shapes->merge->neighborhood->filter;
    const int up = ashlari_vertical(filter->up);
    if (sixteenths.max[up] < shapes->merge->floor) return;
    sixteenths.min[up] = ashlari_max(sixteenths.min[up], shapes->merge->floor);
    const ashlar_material_id material = shapes->materials[seed];
    ashlar_collider_box *box =
        add_box(shapes->merge, &sixteenths,
                shapes->of_liquid ? ashlari_liquid_in(filter->materials, material) : material);
    if (box)
        box->buried_faces = ashlari_collider_buried_faces(shapes->merge->neighborhood, &sixteenths);
}

/* Not inlined, so that only chunks with shapes need its stack. */
static ASHLARI_NOINLINE void merge_shapes(const merger *merge, const ashlar_box *cells,
                                          bool of_liquid) {
    ASHLARI_ASSERT(merge->neighborhood->own.has_shapes);
    shape_merger shapes;
    shapes.merge = merge;
    shapes.of_liquid = of_liquid;
    ashlari_view_decode(merge->neighborhood->own.view, shapes.materials);
    clip_mask(&merge->neighborhood->own.shapes, cells, &shapes.cells);
    for (uint32_t row = 0; row < 256; row++) {
        if (of_liquid)
            shapes.cells.rows[row] &= (uint16_t)~merge->neighborhood->own.cubes.rows[row];
        for (uint32_t bits = shapes.cells.rows[row]; bits; bits &= bits - 1) {
            const uint32_t index = 16 * row + ashlari_lowest_bit(bits);
            shapes.remaining[index] = (uint32_t)(ashlari_bit(shape_at(&shapes, index).count) - 1);
        }
    }
    for (uint32_t row = 0; row < 256; row++) {
        for (uint32_t bits = shapes.cells.rows[row]; bits; bits &= bits - 1) {
            const uint32_t seed = 16 * row + ashlari_lowest_bit(bits);
            const ashlari_collider_shape shape = shape_at(&shapes, seed);
            for (uint32_t rest = shapes.remaining[seed]; rest; rest &= rest - 1)
                grow_part(&shapes, seed,
                          ashlari_collider_shape_box(&shape, ashlari_lowest_bit(rest)));
        }
    }
}

/* Rounds a value that is not negative up or down to a float, so that a box never shrinks. */
static float round_toward(double value, bool up) {
    ASHLARI_ASSERT(value >= 0);
    float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    if (up && rounded < value) bits++;
    if (!up && rounded > value) bits--;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

/* Adds one box for each object, clipped to `cells`. A face made by the clipping counts as
 * buried. */
static void add_objects(const merger *merge, const ashlari_patch *patch, const ashlar_box *cells) {
    const ashlari_collider_filter *filter = &merge->neighborhood->filter;
    ASHLARI_EACH_OVERLAY (object, patch->list, ASHLARI_OBJECTS, cells) {
        if (!(ashlari_traits_of(filter->materials, object->given.material)->layers &
              filter->layers))
            continue;
        ashlar_collider_box *box = ashlari_collider_list_add(merge->list);
        if (!box) continue;
        *box = (ashlar_collider_box){.overlay = object->id, .material = object->given.material};
        for (int face = 0; face < 6; face++) {
            const int axis = face / 2;
            const double side =
                (double)(face & 1 ? object->max : object->min)[axis] / ASHLARI_OBJECT_STEPS -
                16 * patch->chunk[axis];
            const double cut =
                ashlari_fmin(ashlari_fmax(side, cells->min[axis]), cells->max[axis] + 1);
            (face & 1 ? box->max : box->min)[axis] =
                round_toward(cut + merge->corner[axis], face & 1);
            box->buried_faces |= (uint8_t)((cut != side) << face);
        }
    }
}

void ashlari_collider_merge(ashlari_collider_neighborhood *neighborhood, const ashlar_box *cells,
                            const int32_t corner[3], ashlari_collider_list *list) {
    const merger merge = {neighborhood, corner, list, 0};
    ashlari_collider_solids *own = &neighborhood->own;
    ashlari_collider_solids_find(own, &neighborhood->filter);
    ashlari_mask remaining;
    clip_mask(&own->cubes, cells, &remaining);
    if (neighborhood->filter.keep_materials) {
        merge_cubes_by_material(&merge, &remaining);
    } else {
        merge_all_cubes(&merge, &remaining);
    }
    if (own->has_shapes && ashlari_mask_touches(&own->shapes, cells)) {
        merge_shapes(&merge, cells, false);
        if (ashlari_collider_meets_liquids(&neighborhood->filter))
            merge_shapes(&merge, cells, true);
    }
    const ashlari_patch *patch = ashlari_view_patch(own->view);
    if (patch) add_objects(&merge, patch, cells);
}

void ashlari_collider_merge_overhangs(ashlari_collider_neighborhood *neighborhood,
                                      const ashlar_box *layer, const int32_t corner[3],
                                      ashlari_collider_list *list) {
    const int up = ashlari_vertical(neighborhood->filter.up);
    ASHLARI_ASSERT(layer->min[up] == layer->max[up]);
    const merger merge = {neighborhood, corner, list, 16 * (layer->max[up] + 1)};
    ashlari_collider_solids *own = &neighborhood->own;
    ashlari_collider_solids_find(own, &neighborhood->filter);
    if (own->has_shapes && ashlari_mask_touches(&own->shapes, layer))
        merge_shapes(&merge, layer, false);
}
