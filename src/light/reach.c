#include "light/reach.h"

#include "grid/sky/sky.h"
#include "light/borders.h"
#include "light/build.h"
#include "light/plain.h"

/* A cell after the edit, with its light before. */
typedef struct sample {
    const ashlari_traits *traits;
    uint32_t light;
} sample;

/* The box, and the eight chunks at most that hold it and two more cells on each side. */
typedef struct survey {
    const ashlar_snapshot *after;
    ashlar_box cells;
    int32_t first[3];
    ashlari_view views[2][8]; /* Before and after. */
    ashlari_slot lights[8];
    bool meets_shape; /* Shut borders are left to the flood. */
    uint32_t count;
    struct inner_cell {
        int32_t at[3];
        sample own;
        sample beside[6];
        int32_t inner[6]; /* The index of each neighbour that is in the box, or -1. */
        uint8_t levels[ASHLARI_LIGHT_CHANNELS]; /* After the edit, if the rest stays. */
    } inner[ASHLARI_MAX_SMALL_CELLS];
} survey;

typedef struct inner_cell inner_cell;

static uint32_t chunk_index(const survey *found, const int32_t cell[3]) {
    uint32_t index = 0;
    for (int axis = 0; axis < 3; axis++)
        index |= (uint32_t)((cell[axis] >> 4) - found->first[axis]) << axis;
    return index;
}

/* False unless all the light there is at hand, and current. */
static bool find_chunks(survey *found, const ashlar_snapshot *before) {
    const ashlar_box near = ashlari_box_grow(&found->cells, 2);
    const ashlar_box chunks = ashlari_chunks_of(&near);
    if (!ashlari_is_chunk_box(&chunks) || before->materials != found->after->materials)
        return false;
    memcpy(found->first, chunks.min, sizeof found->first);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const uint32_t i = chunk_index(found, ashlari_cells_of_chunk(chunk).min);
        found->views[0][i] = ashlari_grid_view(&before->grid, chunk);
        found->views[1][i] = ashlari_grid_view(&found->after->grid, chunk);
        if (found->views[0][i] == ASHLARI_UNKNOWN_TILE ||
            found->views[1][i] == ASHLARI_UNKNOWN_TILE)
            return false;
        const ashlari_stored_light stored = ashlari_light_stored(before, chunk);
        found->lights[i] =
            stored.light != ASHLARI_ABSENT ? stored.light : ashlari_light_of_plain(before, chunk);
        if (found->lights[i] == ASHLARI_ABSENT ||
            (stored.light != ASHLARI_ABSENT && stored.outdated))
            return false;
    }
    return true;
}

static const ashlari_traits *traits_at(const survey *found, int side, const int32_t cell[3]) {
    const ashlari_view view = found->views[side][chunk_index(found, cell)];
    return ashlari_traits_of(found->after->materials,
                             ashlari_view_material(view, ashlari_cell_index(cell)));
}

static sample sample_at(const survey *found, const int32_t cell[3]) {
    return (sample){
        traits_at(found, 1, cell),
        ashlari_light_at(found->lights[chunk_index(found, cell)], ashlari_cell_index(cell))};
}

static void step(const int32_t from[3], int face, int32_t out_cell[3]) {
    memcpy(out_cell, from, 3 * sizeof *from);
    out_cell[face / 2] += face & 1 ? 1 : -1;
}

static void take_samples(survey *found) {
    const ashlar_box *box = &found->cells;
    const int32_t width = box->max[0] - box->min[0] + 1;
    const int32_t strides[3] = {1, width, width * (box->max[1] - box->min[1] + 1)};
    ASHLARI_EACH_IN_BOX (at, box) {
        inner_cell *cell = &found->inner[found->count];
        memcpy(cell->at, at, sizeof cell->at);
        cell->own = sample_at(found, at);
        found->meets_shape |= ashlari_shape_stops_light(cell->own.traits) ||
                              ashlari_shape_stops_light(traits_at(found, 0, at));
        for (int face = 0; face < 6; face++) {
            int32_t next[3];
            step(at, face, next);
            cell->inner[face] = -1;
            if (ashlari_box_contains(box, next)) {
                cell->inner[face] = (int32_t)found->count + (face & 1 ? 1 : -1) * strides[face / 2];
                continue;
            }
            cell->beside[face] = sample_at(found, next);
            found->meets_shape |= ashlari_shape_stops_light(cell->beside[face].traits);
        }
        found->count++;
    }
}

static int32_t level_in(sample cell, uint32_t channel) {
    return (int32_t)(cell.light >> 4 * channel & 15);
}

/* What is left of `level` once it has entered a cell through a face that is not shut. */
static int32_t enter(const survey *found, uint32_t channel, int32_t level, sample cell, int face) {
    const int32_t opacity = (int32_t)ashlari_opacity_of(cell.traits);
    const bool falls = channel == ASHLARI_SKY_CHANNEL && level == ASHLARI_BRIGHTEST &&
                       face == 2 * ashlari_up_axis(found->after) + 1;
    return level - ashlari_max(opacity, !falls);
}

static int32_t source_level(const survey *found, uint32_t channel, const int32_t at[3],
                            sample cell) {
    if (channel != ASHLARI_SKY_CHANNEL) return ashlari_emission_of(cell.traits)[channel - 1];
    const bool is_in_sky = at[ashlari_up_axis(found->after)] >= found->after->settings.sky_height;
    return is_in_sky ? ASHLARI_BRIGHTEST : 0;
}

/* Works out the light in the box from its sources and from the old light around it. */
static void solve_inside(survey *found, uint32_t channel) {
    for (inner_cell *cell = found->inner; cell < found->inner + found->count; cell++) {
        int32_t level = source_level(found, channel, cell->at, cell->own);
        for (int face = 0; face < 6; face++) {
            if (cell->inner[face] >= 0) continue;
            const int32_t outside = level_in(cell->beside[face], channel);
            level = ashlari_max(level, enter(found, channel, outside, cell->own, face));
        }
        cell->levels[channel] = (uint8_t)level;
    }
    for (bool has_risen = found->count > 1; has_risen;) {
        has_risen = false;
        for (uint32_t i = found->count; i-- > 0;) {
            inner_cell *cell = &found->inner[i];
            for (int face = 0; face < 6; face++) {
                if (cell->inner[face] < 0) continue;
                const int32_t beside = found->inner[cell->inner[face]].levels[channel];
                const int32_t level = enter(found, channel, beside, cell->own, face);
                if (level <= cell->levels[channel]) continue;
                cell->levels[channel] = (uint8_t)level;
                has_risen = true;
            }
        }
    }
}

/* Whether the cell beyond a face of one in the box keeps its level. */
static bool stays(const survey *found, uint32_t channel, const inner_cell *cell, int face) {
    const sample outer = cell->beside[face];
    const int32_t level = level_in(outer, channel);
    const int32_t gets = enter(found, channel, cell->levels[channel], outer, face ^ 1);
    if (gets >= level) return gets == level;
    int32_t at[3];
    step(cell->at, face, at);
    if (enter(found, channel, level_in(cell->own, channel), outer, face ^ 1) < level ||
        source_level(found, channel, at, outer) == level)
        return true;
    for (int other = 0; other < 6; other++) {
        if (other == (face ^ 1)) continue;
        int32_t next[3];
        step(at, other, next);
        const sample from = sample_at(found, next);
        if (enter(found, channel, level_in(from, channel), outer, other) == level &&
            !ashlari_shape_stops_light(from.traits))
            return true;
    }
    return false;
}

static int32_t reach_of(survey *found, uint32_t channel) {
    solve_inside(found, channel);
    int32_t brightest = 0;
    bool changes = found->meets_shape;
    bool escapes = found->meets_shape;
    for (const inner_cell *cell = found->inner; cell < found->inner + found->count; cell++) {
        const int32_t old = level_in(cell->own, channel);
        brightest = ashlari_max(brightest, ashlari_max(old, cell->levels[channel]));
        if (old == cell->levels[channel]) continue;
        changes = true;
        for (int face = 0; face < 6 && !escapes; face++)
            escapes = cell->inner[face] < 0 && !stays(found, channel, cell, face);
    }
    return escapes ? brightest - 1 : changes - 1;
}

void ashlari_light_find_reach(const ashlar_snapshot *before, const ashlar_snapshot *after,
                              const ashlar_box *cells, int32_t out_steps[ASHLARI_LIGHT_CHANNELS]) {
    ASHLARI_ASSERT(ashlari_light_is_small(cells));
    survey found;
    found.after = after;
    found.cells = *cells;
    found.meets_shape = false;
    found.count = 0;
    const bool is_at_hand = find_chunks(&found, before);
    if (is_at_hand) take_samples(&found);
    for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++)
        out_steps[channel] = is_at_hand ? reach_of(&found, channel) : ASHLARI_LIGHT_REACH;
}
