#include "import/voxelize/raster.h"

#include "grid/tree/box.h"

#include <math.h>

enum { X, Y, Z };

static int32_t place_of(const int32_t cell[3]) {
    return (cell[X] & 15) + 16 * (cell[Y] & 15) + 256 * (cell[Z] & 15);
}

void ashlari_raster_begin(ashlari_raster *raster, const int32_t chunk[3]) {
    raster->cells = ashlari_cells_of_chunk(chunk);
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) raster->materials[i] = ASHLAR_UNKNOWN;
    raster->drawn = false;
}

/* A triangle, seen along the axis that it faces most: each column then holds three cells at most.
 */
typedef struct stroke {
    const ashlari_triangle *triangle;
    ashlar_material_id material;
    ashlar_box cells;
    int axis;
    int across[2];
    double slopes[2];
    double spread; /* How far from its height at a column's centre the plane can be, and more. */
} stroke;

static void aim(stroke *s) {
    const double *normal = s->triangle->normal;
    s->axis = fabs(normal[Y]) > fabs(normal[X]) ? Y : X;
    if (fabs(normal[Z]) > fabs(normal[s->axis])) s->axis = Z;
    /* Heights are below 2^51 ticks and slopes at most 1, so rounding costs less than this. */
    s->spread = 4;
    for (int i = 0; i < 2; i++) {
        s->across[i] = (s->axis + 1 + i) % 3;
        s->slopes[i] = -normal[s->across[i]] / normal[s->axis];
        s->spread += fabs(s->slopes[i]) * ASHLARI_CELL_TICKS / 2;
    }
}

static void set_side(ashlari_tick_box *box, int axis, int32_t cell) {
    box->low[axis] = cell * ASHLARI_CELL_TICKS;
    box->high[axis] = box->low[axis] + ASHLARI_CELL_TICKS;
}

static void draw_column(ashlari_raster *raster, const stroke *s, int32_t cell[3]) {
    const ashlari_triangle *triangle = s->triangle;
    const int axis = s->axis;
    ashlari_tick_box box = {{0}, {0}};
    double height = triangle->corners[0][axis];
    for (int i = 0; i < 2; i++) {
        const int side = s->across[i];
        set_side(&box, side, cell[side]);
        height +=
            s->slopes[i] * (box.low[side] + ASHLARI_CELL_TICKS / 2 - triangle->corners[0][side]);
    }
    const int32_t first = ashlari_max(ashlari_cell_of_tick(height - s->spread), s->cells.min[axis]);
    const int32_t last = ashlari_min(ashlari_cell_of_tick(height + s->spread), s->cells.max[axis]);
    if (first > last || !ashlari_triangle_shades(triangle, axis, &box)) return;
    for (cell[axis] = first; cell[axis] <= last; cell[axis]++) {
        set_side(&box, axis, cell[axis]);
        if (ashlari_triangle_cuts(triangle, &box) &&
            ashlari_triangle_shades(triangle, s->across[0], &box) &&
            ashlari_triangle_shades(triangle, s->across[1], &box)) {
            raster->materials[place_of(cell)] = s->material;
            raster->drawn = true;
        }
    }
}

void ashlari_raster_draw(ashlari_raster *raster, const ashlari_triangle *triangle,
                         ashlar_material_id material) {
    const ashlar_box bounds = ashlari_triangle_cells(triangle);
    stroke s = {.triangle = triangle,
                .material = material,
                .cells = ashlari_box_intersection(&bounds, &raster->cells)};
    aim(&s);
    const int u = s.across[0];
    const int v = s.across[1];
    int32_t cell[3] = {0};
    for (cell[v] = s.cells.min[v]; cell[v] <= s.cells.max[v]; cell[v]++) {
        for (cell[u] = s.cells.min[u]; cell[u] <= s.cells.max[u]; cell[u]++) {
            draw_column(raster, &s, cell);
        }
    }
}

/* Whether the line through `point` crosses the plane at height `y` or above. */
static bool crosses_from(const ashlari_triangle *triangle, double point[3], double y) {
    point[Y] = y * ASHLARI_CELL_TICKS;
    const int side = ashlari_triangle_side(triangle, point);
    return triangle->normal[Y] > 0 ? side <= 0 : side >= 0;
}

/* A crossing counts for the cells whose centres are above it. */
void ashlari_raster_cross(ashlari_raster *raster, const ashlari_triangle *triangle) {
    if (triangle->normal[Y] == 0) return;
    ashlar_box bounds = ashlari_triangle_cells(triangle);
    bounds.max[Y] = ashlari_cell_of_tick(triangle->high[Y]);
    const ashlar_box cells = ashlari_box_intersection(&bounds, &raster->cells);
    ashlar_box columns = cells;
    columns.max[Y] = columns.min[Y];
    ASHLARI_EACH_IN_BOX (column, &columns) {
        double point[3] = {(column[X] + 0.5) * ASHLARI_CELL_TICKS, 0,
                           (column[Z] + 0.5) * ASHLARI_CELL_TICKS};
        int32_t low = cells.min[Y];
        int32_t beyond = cells.max[Y] + 1;
        if (!ashlari_triangle_is_pierced(triangle, Y, point) ||
            !crosses_from(triangle, point, low) || crosses_from(triangle, point, beyond)) {
            continue;
        }
        while (beyond - low > 1) {
            const int32_t middle = low + (beyond - low) / 2;
            *(crosses_from(triangle, point, middle) ? &low : &beyond) = middle;
        }
        const int32_t cell[3] = {column[X], low + crosses_from(triangle, point, low + 0.5),
                                 column[Z]};
        int32_t *turns = cell[Y] > raster->cells.max[Y]
                             ? &raster->turns_above[cell[Z] & 15][cell[X] & 15]
                             : &raster->turns[place_of(cell)];
        *turns += triangle->normal[Y] < 0 ? 1 : -1;
    }
}

void ashlari_raster_fill(ashlari_raster *raster, ashlar_material_id material) {
    int any = 0;
    for (int row = 0; row < 256; row++) {
        int32_t *windings = raster->windings[row / 16];
        ashlar_material_id *cells = &raster->materials[16 * row];
        for (int x = 0; x < 16; x++) {
            windings[x] += raster->turns[16 * row + x];
            const int enclosed = (windings[x] != 0) & (cells[x] == ASHLAR_UNKNOWN);
            cells[x] = enclosed ? material : cells[x];
            any |= enclosed;
        }
    }
    raster->drawn |= any;
    for (int z = 0; z < 16; z++) {
        for (int x = 0; x < 16; x++) raster->windings[z][x] += raster->turns_above[z][x];
    }
    memset(raster->turns_above, 0, sizeof raster->turns_above);
    memset(raster->turns, 0, sizeof raster->turns);
}
