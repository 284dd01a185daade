#include "fuzz/game.h"
#include "ray/reference.h"

#include <math.h>

const ashlar_material_box game_post = {{4, 0, 4}, {12, 16, 12}};

static bool holds(const ashlar_box *box, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < box->min[axis] || at[axis] > box->max[axis]) return false;
    }
    return true;
}

static bool is_cell(const int32_t cell[3]) {
    const int32_t max_cell = ASHLAR_CELL_LIMIT - 1;
    return holds(BOX(~max_cell, ~max_cell, ~max_cell, max_cell, max_cell, max_cell), cell);
}

static bool covers(const game_state *state, int i, ashlar_overlay_kind kind,
                   const int32_t cell[3]) {
    return state->ids[i] && state->overlays[i].kind == kind && !state->overlays[i].flags &&
           holds(&state->overlay_cells[i], cell);
}

/* What meshes see: the door that was added last, or else the stored cell. */
static ashlar_material_id seen(const game_state *state, const int32_t cell[3]) {
    ashlar_material_id material = model_get(&state->dense, cell);
    ashlar_overlay_id latest = 0;
    for (int i = 0; i < GAME_OVERLAYS && material != ASHLAR_UNKNOWN; i++) {
        if (state->ids[i] < latest || !covers(state, i, ASHLAR_OVERLAY_CELLS, cell)) continue;
        latest = state->ids[i];
        material = state->overlays[i].material;
    }
    return material;
}

typedef enum filling { EMPTY, POST, CUBE, UNKNOWN } filling;

static filling filling_of(const game_state *state, ashlar_material_id material) {
    if (material == ASHLAR_UNKNOWN) return UNKNOWN;
    if (material == ASHLAR_AIR || (material == FICKLE && state->fickle == AS_WATER)) return EMPTY;
    return material == FICKLE && state->fickle == AS_POST ? POST : CUBE;
}

/* What stops rays and bodies. */
static filling obstacle(const game_state *state, const int32_t cell[3]) {
    const filling own = filling_of(state, seen(state, cell));
    for (int i = 0; i < GAME_OVERLAYS && own != UNKNOWN; i++) {
        if (covers(state, i, ASHLAR_OVERLAY_OBJECT, cell)) return CUBE;
    }
    return own;
}

void check_cells(const game_state *state, const ashlar_box *window,
                 const ashlar_snapshot *snapshot) {
    static ashlar_material_id read[WINDOW][WINDOW][WINDOW];
    REQUIRE(ashlar_snapshot_read_cells(snapshot, window, **read, NULL) == ASHLAR_OK);
    for (int32_t z = 0; z < WINDOW; z++) {
        for (int32_t y = 0; y < WINDOW; y++) {
            const int32_t *row = AT(window->min[0], window->min[1] + y, window->min[2] + z);
            REQUIRE(memcmp(read[z][y], model_at((model *)&state->dense, row), sizeof **read) == 0);
        }
    }
    size_t count;
    size_t expected = 0;
    for (int i = 0; i < GAME_OVERLAYS; i++) expected += state->ids[i] != 0;
    ashlar_snapshot_list_overlays(snapshot, NULL, NULL, 0, &count);
    REQUIRE(count == expected);
}

void check_ray(const game *play, const ashlar_snapshot *snapshot, const int32_t near[3],
               uint64_t seed) {
    const test_ray query = random_ray(&(test_random){seed}, near);
    const ashlar_box bounds = reference_bounds(&query);
    if (query.plane == ASHLAR_PLANE_BETWEEN || !is_cell(bounds.min) || !is_cell(bounds.max)) return;
    ashlar_outcome expected = ASHLAR_OUTCOME_MISS;
    fraction first = {0, 1};
    EACH_POINT (cell, &bounds) {
        const filling met = obstacle(&play->now, cell);
        fraction time;
        if (met == EMPTY || !reference_touch(&query, cell, met == POST ? &game_post : NULL, &time))
            continue;
        const int order = expected == ASHLAR_OUTCOME_MISS ? -1 : fraction_compare(time, first);
        if (order > 0 || (order == 0 && met == UNKNOWN)) continue;
        first = time;
        expected = met == UNKNOWN ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT;
    }
    ashlar_ray_hit hit;
    const ashlar_ray_options *options = SIZED(ashlar_ray_options, .contact = query.contact,
                                              .plane = query.plane, .ends = query.ends);
    REQUIRE(ashlar_snapshot_cast_ray(snapshot, &query.ray, options, &hit) == ASHLAR_OK);
    REQUIRE(hit.outcome == expected);
    REQUIRE(expected == ASHLAR_OUTCOME_MISS || fabs(hit.t - fraction_value(first)) <= 1e-12);
}

/* Whether a cube of this half width is deeper than a touch in anything. */
static bool is_blocked(const game_state *state, const double center[3], double half) {
    const double reach = half - 0x1p-19;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = (int32_t)floor(center[axis] - reach);
        cells.max[axis] = (int32_t)floor(center[axis] + reach);
    }
    EACH_POINT (cell, &cells) {
        const filling met = obstacle(state, cell);
        const bool by_post = fabs(cell[0] + 0.5 - center[0]) < 0.25 + reach &&
                             fabs(cell[2] + 0.5 - center[2]) < 0.25 + reach;
        if (met == POST ? by_post : met != EMPTY) return true;
    }
    return false;
}

void check_body(const game *play, const ashlar_snapshot *snapshot, const int32_t cell[3], int axis,
                int32_t reach) {
    const ashlar_shape body = {ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.25, 0.25}};
    const double start[3] = {cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5};
    double motion[3] = {0};
    motion[axis] = reach;
    ashlar_sweep_hit hit;
    const ashlar_status status = ashlar_snapshot_sweep(snapshot, &body, start, motion, NULL, &hit);
    if (status != ASHLAR_OK) {
        REQUIRE(status == ASHLAR_ERROR_ARGUMENT && fabs(start[axis]) > ASHLAR_CELL_LIMIT / 2.0);
        return;
    }
    /* All faces lie at quarters of a cell. */
    double at[3] = {start[0], start[1], start[2]};
    int32_t quarters = 0;
    for (; quarters <= 4 * abs(reach) && !is_blocked(&play->now, at, 0.25); quarters++)
        at[axis] += copysign(0.25, reach);
    REQUIRE((hit.outcome == ASHLAR_OUTCOME_MISS) == (quarters > 4 * abs(reach)));
    if (quarters == 0) return;
    REQUIRE(fabs(hit.t * abs(reach) - (quarters - 1) / 4.0) < 1e-6);

    ashlar_move_result moved = {.struct_size = sizeof moved};
    motion[(axis + 1) % 3] = reach / 3.0;
    motion[play->up == ASHLAR_UP_Y ? 1 : 2] -= 1;
    const ashlar_move_options *options =
        SIZED(ashlar_move_options, .step_height = 1, .snap_distance = 1);
    if (ashlar_snapshot_move(snapshot, &body, start, motion, options, &moved) == ASHLAR_OK)
        REQUIRE(!is_blocked(&play->now, moved.position, 0.25));
}

void check_path(const game *play, const ashlar_snapshot *snapshot, const ashlar_path *path) {
    ashlar_path_info info = {.struct_size = sizeof info};
    ashlar_profile profile = {.struct_size = sizeof profile};
    ashlar_path_check check;
    const ashlar_waypoint *waypoints;
    size_t count;
    REQUIRE(ashlar_path_get_info(path, &info) == ASHLAR_OK);
    REQUIRE(ashlar_snapshot_get_profile(snapshot, info.profile, &profile, NULL) == ASHLAR_OK);
    REQUIRE(ashlar_path_get_waypoints(path, &waypoints, &count) == ASHLAR_OK);
    bool overhangs = false; /* The end of the range of cells, where no body can be swept. */
    for (size_t i = 0; i < count; i++) {
        double center[3];
        memcpy(center, waypoints[i].position, sizeof center);
        if (profile.gait == ASHLAR_GAIT_WALK)
            center[play->up == ASHLAR_UP_Y ? 1 : 2] += profile.radius;
        REQUIRE(!is_blocked(&play->now, center, profile.radius));
        for (int axis = 0; axis < 3; axis++)
            overhangs |= fabs(center[axis]) + profile.radius + profile.height >= ASHLAR_CELL_LIMIT;
    }
    REQUIRE(ashlar_snapshot_check_path(snapshot, path, 0, &check) == ASHLAR_OK);
    REQUIRE(check.outcome == ASHLAR_OUTCOME_MISS ||
            (overhangs && check.outcome == ASHLAR_OUTCOME_UNKNOWN));
}

/* The vertices of a mesh's buffers, then its indices. The caller frees them. */
static uint8_t *draw(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot, size_t *out_size) {
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    REQUIRE(ashlar_mesh_get_layout(mesh, &layout) == ASHLAR_OK);
    const size_t vertex_bytes = layout.vertex_count * sizeof(ashlar_vertex);
    *out_size = vertex_bytes + layout.index_count * sizeof(uint32_t);
    uint8_t *bytes = malloc(*out_size + 1);
    const ashlar_buffers *buffers =
        SIZED(ashlar_buffers, .vertices = (void *)bytes, .indices = bytes + vertex_bytes,
              .vertex_capacity = layout.vertex_count, .index_capacity = layout.index_count);
    REQUIRE(ashlar_mesh_write_buffers(mesh, snapshot, buffers, NULL) == ASHLAR_OK);
    return bytes;
}

static ashlar_box cells_of(const int32_t chunk[3]) {
    const int32_t *min = AT(16 * chunk[0], 16 * chunk[1], 16 * chunk[2]);
    return *BOX(min[0], min[1], min[2], min[0] + 15, min[1] + 15, min[2] + 15);
}

static bool is_opaque(const game_state *state, const int32_t cell[3]) {
    const ashlar_material_id material = seen(state, cell);
    return material != ASHLAR_AIR && (material != FICKLE || state->fickle == AS_CUBE);
}

static void check_faces(const game_state *state, const int32_t chunk[3], const ashlar_mesh *mesh) {
    const ashlar_box cells = cells_of(chunk);
    size_t faces = 0;
    EACH_POINT (cell, &cells) {
        if (seen(state, cell) != BRICK) continue;
        for (int face = 0; face < 6; face++) {
            int32_t beyond[3] = {cell[0], cell[1], cell[2]};
            beyond[face / 2] += face & 1 ? 1 : -1;
            faces += !is_opaque(state, beyond);
        }
    }
    const ashlar_quad *quads;
    size_t count;
    REQUIRE(ashlar_mesh_get_quads(mesh, &quads, &count) == ASHLAR_OK);
    for (size_t i = 0; i < count; i++)
        faces -= quads[i].material == BRICK ? (size_t)quads[i].width * quads[i].height : 0;
    REQUIRE(faces == 0);
}

static ashlar_halo *lease(const game *play, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                          ashlar_artifacts artifact) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    REQUIRE(ashlar_world_get_footprint(play->world, artifact, &footprint) == ASHLAR_OK);
    REQUIRE(ashlar_halo_create(snapshot, chunk, &footprint, &halo) == ASHLAR_OK);
    return halo;
}

/* Each of these holds what was kept current against what is built from nothing. */
static void check_mesh(const game *play, const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    if (play->mesh.span == 32 && (chunk[0] | chunk[1] | chunk[2]) & 1) return;
    ashlar_halo *halo = lease(play, snapshot, chunk, ASHLAR_ARTIFACT_MESH);
    ashlar_mesh *fresh;
    const ashlar_mesh *shown;
    const ashlar_status status = ashlar_mesh_build(halo, &play->mesh, &fresh);
    REQUIRE(status == ASHLAR_OK || status == ASHLAR_ERROR_UNKNOWN_SPACE);
    REQUIRE(ashlar_snapshot_get_mesh(snapshot, chunk, &shown) == ASHLAR_OK);
    size_t sizes[2];
    uint8_t *drawn[2] = {draw(fresh, snapshot, &sizes[0]), draw(shown, snapshot, &sizes[1])};
    REQUIRE(sizes[0] == sizes[1] && memcmp(drawn[0], drawn[1], sizes[0]) == 0);
    if (status == ASHLAR_OK && holds(&play->window, cells_of(chunk).min) && play->mesh.span == 16 &&
        play->mesh.mesher <= ASHLAR_MESHER_FACES && play->mesh.level == 0)
        check_faces(&play->now, chunk, shown);
    free(drawn[0]);
    free(drawn[1]);
    ashlar_mesh_release(fresh);
    ashlar_halo_destroy(halo);
}

static void check_collider(const game *play, const ashlar_snapshot *snapshot,
                           const int32_t chunk[3]) {
    ashlar_halo *halo = lease(play, snapshot, chunk, ASHLAR_ARTIFACT_COLLIDER);
    ashlar_collider *fresh;
    const ashlar_collider *shown;
    const ashlar_status status = ashlar_collider_build(halo, NULL, &fresh);
    REQUIRE(status == ASHLAR_OK || status == ASHLAR_ERROR_UNKNOWN_SPACE);
    REQUIRE(ashlar_snapshot_get_collider(snapshot, chunk, &shown) == ASHLAR_OK);
    const ashlar_collider_box *boxes[2];
    size_t counts[2];
    REQUIRE(ashlar_collider_get_boxes(fresh, &boxes[0], &counts[0]) == ASHLAR_OK);
    REQUIRE(ashlar_collider_get_boxes(shown, &boxes[1], &counts[1]) == ASHLAR_OK);
    REQUIRE(counts[0] == counts[1]);
    REQUIRE(!counts[0] || memcmp(boxes[0], boxes[1], counts[0] * sizeof **boxes) == 0);
    ashlar_collider_release(fresh);
    ashlar_halo_destroy(halo);
}

static void check_tile(const game *play, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                       uint32_t profile) {
    const ashlar_nav_tile *shown;
    ashlar_tile_state state;
    if (ashlar_snapshot_get_nav_tile(snapshot, profile, chunk, &shown, &state) != ASHLAR_OK) return;
    REQUIRE(state != ASHLAR_TILE_BEHIND);
    /* A flier gets no tiles for the open air of a background. */
    if (state == ASHLAR_TILE_MISSING && profile == 1 &&
        chunk_info(play->world, chunk).material == ASHLAR_AIR)
        return;
    ashlar_halo *halo = lease(play, snapshot, chunk, ASHLAR_ARTIFACT_NAVIGATION);
    ashlar_nav_tile *fresh;
    const ashlar_status status = ashlar_nav_tile_build(halo, profile, &fresh);
    REQUIRE(status == ASHLAR_OK || status == ASHLAR_ERROR_UNKNOWN_SPACE);
    static ashlar_nav_polygon polygons[2][256];
    size_t counts[2];
    ashlar_nav_tile_list_polygons(fresh, polygons[0], 256, &counts[0]);
    ashlar_nav_tile_list_polygons(shown, polygons[1], 256, &counts[1]);
    const size_t listed = counts[0] < 256 ? counts[0] : 256;
    if (status == ASHLAR_OK) {
        REQUIRE(counts[0] == counts[1]);
        REQUIRE(memcmp(polygons[0], polygons[1], listed * sizeof **polygons) == 0);
    }
    ashlar_nav_tile_release(fresh);
    ashlar_halo_destroy(halo);
}

void check_derived(const game *play, const ashlar_snapshot *snapshot) {
    EACH_POINT (chunk, &play->now.dense.chunks) {
        check_mesh(play, snapshot, chunk);
        check_collider(play, snapshot, chunk);
        for (uint32_t profile = 0; profile < 2; profile++)
            check_tile(play, snapshot, chunk, profile);
    }
}
