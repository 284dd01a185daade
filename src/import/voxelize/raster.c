/* Rasterizing a triangle into a chunk, column by column, and counting its crossings for the fill.
 */
#include "import/voxelize/raster.h"

#include "base/assertion.h"
#include "grid/tree/box.h"

#include <math.h>

enum { X, Y, Z };

static int32_t cell_index(const int32_t cell[3]) {
    return (cell[X] & 15) + 16 * (cell[Y] & 15) + 256 * (cell[Z] & 15);
}

void ashlari_raster_begin(ashlari_raster *raster, const int32_t chunk[3]) {
    raster->cells = ashlari_cells_of_chunk(chunk);
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) raster->materials[i] = ASHLAR_UNKNOWN;
    raster->drawn = false;
}

/* A triangle projected along the dominant axis of its normal. It then sets at most three cells in
 * each column.
 */
typedef struct scan {
    const ashlari_triangle *triangle;
    ashlar_material_id material;
    ashlar_box cells;
    int axis;
    int across[2];
    double slopes[2];
    double half_range; /* Bounds how far the plane rises or falls from a column's centre. */
} scan;

static void set_up_scan(scan *s) {
    const double *normal = s->triangle->normal;
    s->axis = fabs(normal[Y]) > fabs(normal[X]) ? Y : X;
    if (fabs(normal[Z]) > fabs(normal[s->axis])) s->axis = Z;
    ASHLARI_ASSERT(normal[s->axis] != 0);
    s->half_range = ASHLARI_PLANE_HEIGHT_ERROR;
    for (int i = 0; i < 2; i++) {
        s->across[i] = (s->axis + 1 + i) % 3;
        s->slopes[i] = -normal[s->across[i]] / normal[s->axis];
        s->half_range += fabs(s->slopes[i]) * ASHLARI_SUBCELLS / 2;
    }
}

static void set_side(ashlari_subcell_box *box, int axis, int32_t cell) {
    box->min[axis] = cell * ASHLARI_SUBCELLS;
    box->max[axis] = box->min[axis] + ASHLARI_SUBCELLS;
}

static void draw_column(ashlari_raster *raster, const scan *s, int32_t cell[3]) {
    const ashlari_triangle *triangle = s->triangle;
    const int axis = s->axis;
    ashlari_subcell_box box = {{0}, {0}};
    double height = triangle->corners[0][axis];
    for (int i = 0; i < 2; i++) {
        const int side = s->across[i];
        set_side(&box, side, cell[side]);
        height +=
            s->slopes[i] * (box.min[side] + ASHLARI_SUBCELLS / 2 - triangle->corners[0][side]);
    }
    const int32_t first =
        ashlari_max(ashlari_cell_of_subcell(height - s->half_range), s->cells.min[axis]);
    const int32_t last =
        ashlari_min(ashlari_cell_of_subcell(height + s->half_range), s->cells.max[axis]);
    if (first > last || !ashlari_triangle_projection_overlaps(triangle, axis, &box)) return;
    for (cell[axis] = first; cell[axis] <= last; cell[axis]++) {
        set_side(&box, axis, cell[axis]);
        if (ashlari_triangle_plane_cuts_box(triangle, &box) &&
            ashlari_triangle_projection_overlaps(triangle, s->across[0], &box) &&
            ashlari_triangle_projection_overlaps(triangle, s->across[1], &box)) {
            ASHLARI_ASSERT(cell[axis] >= raster->cells.min[axis] &&
                           cell[axis] <= raster->cells.max[axis]);
            raster->materials[cell_index(cell)] = s->material;
            raster->drawn = true;
        }
    }
}

void ashlari_raster_draw(ashlari_raster *raster, const ashlari_triangle *triangle,
                         ashlar_material_id material) {
    ASHLARI_ASSERT(material != ASHLAR_UNKNOWN);
    const ashlar_box bounds = ashlari_triangle_cells(triangle);
    scan s = {.triangle = triangle,
              .material = material,
              .cells = ashlari_box_intersection(&bounds, &raster->cells)};
    set_up_scan(&s);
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
    point[Y] = y * ASHLARI_SUBCELLS;
    const int side = ashlari_triangle_side(triangle, point);
    return triangle->normal[Y] > 0 ? side <= 0 : side >= 0;
}

/* A crossing counts for the cells whose centres are above it. */
void ashlari_raster_count_crossings(ashlari_raster *raster, const ashlari_triangle *triangle) {
    if (triangle->normal[Y] == 0) return;
    ashlar_box bounds = ashlari_triangle_cells(triangle);
    bounds.max[Y] = ashlari_cell_of_subcell(triangle->max[Y]);
    const ashlar_box cells = ashlari_box_intersection(&bounds, &raster->cells);
    ashlar_box columns = cells;
    columns.max[Y] = columns.min[Y];
    ASHLARI_EACH_IN_BOX (column, &columns) {
        double point[3] = {(column[X] + 0.5) * ASHLARI_SUBCELLS, 0,
                           (column[Z] + 0.5) * ASHLARI_SUBCELLS};
        int32_t low = cells.min[Y];
        int32_t beyond = cells.max[Y] + 1;
        if (!ashlari_triangle_is_hit_by_line(triangle, Y, point) ||
            !crosses_from(triangle, point, low) || crosses_from(triangle, point, beyond)) {
            continue;
        }
        /* Binary search for the cell in which the line crosses. */
        while (beyond - low > 1) {
            const int32_t middle = low + (beyond - low) / 2;
            *(crosses_from(triangle, point, middle) ? &low : &beyond) = middle;
        }
        const int32_t cell[3] = {column[X], low + crosses_from(triangle, point, low + 0.5),
                                 column[Z]};
        ASHLARI_ASSERT(cell[Y] >= raster->cells.min[Y] && cell[Y] <= raster->cells.max[Y] + 1);
        int32_t *winding_deltas = cell[Y] > raster->cells.max[Y]
                                      ? &raster->winding_deltas_above[cell[Z] & 15][cell[X] & 15]
                                      : &raster->winding_deltas[cell_index(cell)];
        *winding_deltas += triangle->normal[Y] < 0 ? 1 : -1;
    }
}

void ashlari_raster_fill(ashlari_raster *raster, ashlar_material_id material) {
    ASHLARI_ASSERT(material != ASHLAR_UNKNOWN);
    int any = 0;
    for (int row = 0; row < 256; row++) {
        int32_t *windings = raster->windings[row / 16];
        ashlar_material_id *cells = &raster->materials[16 * row];
        for (int x = 0; x < 16; x++) {
            windings[x] += raster->winding_deltas[16 * row + x];
            const int enclosed = (windings[x] != 0) & (cells[x] == ASHLAR_UNKNOWN);
            cells[x] = enclosed ? material : cells[x];
            any |= enclosed;
        }
    }
    raster->drawn |= any;
    for (int z = 0; z < 16; z++) {
        for (int x = 0; x < 16; x++) raster->windings[z][x] += raster->winding_deltas_above[z][x];
    }
    memset(raster->winding_deltas_above, 0, sizeof raster->winding_deltas_above);
    memset(raster->winding_deltas, 0, sizeof raster->winding_deltas);
}
