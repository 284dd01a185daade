#include "demo/crater.h"

#include "common/random.h"

#include <stdlib.h>

/* Candidate positions come from a square grid of raycasts through the view. A crater is taken to
 * span at most 2 * REACH of them. */
enum { GRID = 80, PROBES = GRID * GRID, REACH = 10 };
enum { MAX_RADIUS = 64 };

static double distance_squared(const double a[3], const double b[3]) {
    const vec3 apart = vec3_subtract(vec3_from(a), vec3_from(b));
    return vec3_dot(apart, apart);
}

static double radius_for(const ashlar_box *cells) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        squares += pow(cells->max[axis] + 1.0 - cells->min[axis], 2);
    return fmin(fmax(0.1 * sqrt(squares), 1.5), MAX_RADIUS);
}

/* Rates a crater at grid point (x, y) by how many ray hits lie inside it, favouring the middle of
 * the view. */
static double score(const ashlar_ray_hit *hits, int x, int y, double radius) {
    const ashlar_ray_hit *center = &hits[y * GRID + x];
    if (center->outcome != ASHLAR_OUTCOME_HIT) return 0;
    int swallowed = 0;
    for (int j = y > REACH ? y - REACH : 0; j <= y + REACH && j < GRID; j++) {
        for (int i = x > REACH ? x - REACH : 0; i <= x + REACH && i < GRID; i++) {
            const ashlar_ray_hit *hit = &hits[j * GRID + i];
            swallowed += hit->outcome == ASHLAR_OUTCOME_HIT &&
                         distance_squared(hit->point, center->point) < radius * radius;
        }
    }
    const double off_center = hypot((x + 0.5) / GRID - 0.5, (y + 0.5) / GRID - 0.5);
    return swallowed / (1 + 40 * off_center * off_center);
}

bool crater_aim(const scene *s, const ashlar_snapshot *snapshot, const camera *view,
                crater *out_crater, ashlar_error *error) {
    ashlar_ray_hit *hits = calloc(PROBES, sizeof *hits);
    if (!hits) return FAIL(error, "out of memory");
    for (int y = 0; y < GRID; y++) {
        for (int x = 0; x < GRID; x++) {
            const ashlar_ray ray = camera_ray(view, (x + 0.5) / GRID, (y + 0.5) / GRID);
            ashlar_snapshot_cast_ray(snapshot, &ray, NULL, &hits[y * GRID + x]);
        }
    }
    const double radius = radius_for(&s->cells);
    double best = 0;
    *out_crater = (crater){0};
    for (int i = 0; i < PROBES; i++) {
        const double value = score(hits, i % GRID, i / GRID, radius);
        if (value <= best) continue;
        best = value;
        *out_crater = (crater){{hits[i].point[0], hits[i].point[1], hits[i].point[2]}, radius};
    }
    free(hits);
    return true;
}

/* The material that the blast writes to a cell which held `was`. ASHLAR_UNKNOWN leaves the cell
 * alone. */
static ashlar_material_id scorch(const crater *c, const int32_t cell[3], ashlar_material_id was) {
    if (was == ASHLAR_AIR) return ASHLAR_UNKNOWN;
    const double center[3] = {cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5};
    const double depth = sqrt(distance_squared(center, c->center)) - c->radius;
    const double noise = random_at(cell[0], cell[1], cell[2]);
    if (depth > 0.6 + 0.1 * c->radius * noise) return ASHLAR_UNKNOWN;
    return noise < 0.08 ? MATERIAL_EMBER : MATERIAL_SOOT;
}

static void scorch_row(const crater *c, ashlar_edit *edit, const ashlar_snapshot *snapshot,
                       const ashlar_box *row) {
    ashlar_material_id cells[3 * MAX_RADIUS];
    ashlar_snapshot_read_cells(snapshot, row, cells, NULL);
    for (int32_t x = row->min[0]; x <= row->max[0]; x++) {
        ashlar_material_id *cell = &cells[x - row->min[0]];
        *cell = scorch(c, (int32_t[]){x, row->min[1], row->min[2]}, *cell);
    }
    ashlar_edit_write_cells(edit, row, cells, NULL);
}

bool crater_blast(const crater *c, ashlar_world *world, const ashlar_snapshot *snapshot,
                  ashlar_error *error) {
    const ashlar_material soot = {.struct_size = sizeof soot, .color = {84, 70, 66, 255}};
    const ashlar_material ember = {.struct_size = sizeof ember, .color = {255, 120, 30, 255}};
    ashlar_edit *edit;
    if (!succeeded(ashlar_edit_begin(world, NULL, &edit), error)) return false;
    ashlar_edit_set_material(edit, MATERIAL_SOOT, &soot);
    ashlar_edit_set_material(edit, MATERIAL_EMBER, &ember);

    ashlar_box reach;
    for (int axis = 0; axis < 3; axis++) {
        reach.min[axis] = (int32_t)floor(c->center[axis] - 1.1 * c->radius - 1);
        reach.max[axis] = (int32_t)floor(c->center[axis] + 1.1 * c->radius + 1);
    }
    for (int32_t z = reach.min[2]; z <= reach.max[2]; z++) {
        for (int32_t y = reach.min[1]; y <= reach.max[1]; y++) {
            const ashlar_box row = {{reach.min[0], y, z}, {reach.max[0], y, z}};
            scorch_row(c, edit, snapshot, &row);
        }
    }
    ashlar_edit_fill_sphere(edit, c->center, c->radius, ASHLAR_AIR);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
}
