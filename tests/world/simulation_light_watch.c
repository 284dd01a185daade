/* What must hold of light at each root. */
#include "grid/sky/sky.h"
#include "grid/sky/validate.h"
#include "world/host.h"
#include "world/jobs/validate.h"
#include "world/simulation_light.h"
#include "world/state/world.h"
#include "world/stream/validate.h"

#include <stdlib.h>

enum { PART_CELLS = 16 * 16 * RAVINE_WIDTH / 2 };

static int index_of(const int32_t chunk[3]) {
    return chunk[0] + RAVINE_STACKS * (chunk[1] + RAVINE_LAYERS * chunk[2]);
}

static const lit_state *latest(const lit_game *game) {
    return game->states[game->state_count - 1];
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
    return hash;
}

/* Of its quads, its vertices and all its light. 0 for no mesh. */
static uint64_t hash_mesh(const ashlar_mesh *mesh) {
    if (!mesh) return 0;
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    uint64_t hash = hash_bytes(1, quads, count * sizeof *quads);
    const ashlar_vertex *vertices;
    const uint32_t *indices;
    size_t index_count;
    assert_ok(ashlar_mesh_get_triangles(mesh, &vertices, &count, &indices, &index_count));
    hash = hash_bytes(hash, vertices, count * sizeof *vertices);
    size_t lit = 0;
    for (ashlar_mesh_part part = 0; part <= ASHLAR_MESH_PART_VERTICES; part++) {
        const ashlar_vertex_light *lights;
        assert_ok(ashlar_mesh_get_lights(mesh, part, &lights, &count));
        hash = hash_bytes(hash, lights, count * sizeof *lights);
        lit += count;
    }
    assert_true(lit > 0);
    return hash;
}

static const ashlar_mesh *mesh_in(const ashlar_snapshot *root, const int32_t chunk[3]) {
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(root, chunk, &mesh));
    return mesh;
}

void lit_record_state(lit_game *game, int32_t top) {
    lit_state *state = malloc(sizeof *state);
    ravine_cells *seen = malloc(sizeof *seen);
    assert_true(state && seen);
    *seen = game->cells;
    for (int i = 0; i < DOORS; i++) {
        if (!game->doors[i].flags) ravine_fill(seen, &game->doors[i].cells, ROCK);
    }
    ravine_flood(seen, &state->light);
    free(seen);
    state->version = game->state_count > 0 ? version_now(game->world) : 0;
    ashlar_snapshot *before = take_snapshot(game->twin);
    update_world(game->twin);
    bool is_far = false;
    EACH_POINT (chunk, &ravine_chunks) {
        const int index = index_of(chunk);
        const ashlar_mesh *mesh = mesh_in(game->twin->root, chunk);
        const uint64_t last = game->state_count > 0 ? latest(game)->meshes[index] : 0;
        state->meshes[index] = mesh == mesh_in(before, chunk) ? last : hash_mesh(mesh);
        is_far |= state->meshes[index] != last && chunk[1] + 3 <= top / 16;
    }
    ashlar_snapshot_release(before);
    game->report->far_edits += is_far;
    game->states[game->state_count++] = state;
}

static ashlar_light_state read_part(const ashlar_snapshot *root, const ashlar_box *part,
                                    ashlar_light out_lights[PART_CELLS]) {
    ashlar_light_state state;
    assert_ok(ashlar_snapshot_read_light(root, part, out_lights, NULL, &state));
    return state;
}

void lit_assert_flooded(const lit_game *game, const ashlar_world *world, const ashlar_box *chunks) {
    EACH_POINT (chunk, chunks) {
        const ashlar_box part = ravine_part(chunk);
        ashlar_light lights[PART_CELLS];
        assert_int_equal(read_part(world->root, &part, lights), ASHLAR_LIGHT_CURRENT);
        assert_true(ravine_light_is(&latest(game)->light, &part, lights));
    }
}

/* Light that is called current is the flood's, and light that is behind was so once. */
static void check_light(lit_game *game, const int32_t chunk[3]) {
    const ashlar_box part = ravine_part(chunk);
    ashlar_light lights[PART_CELLS];
    const ashlar_light_state state = read_part(game->world->root, &part, lights);
    if (state == ASHLAR_LIGHT_UNKNOWN) return;
    size_t count = game->state_count;
    while (count > 0 && !ravine_light_is(&game->states[count - 1]->light, &part, lights)) count--;
    assert_true(state == ASHLAR_LIGHT_CURRENT ? count == game->state_count : count > 0);
    game->report->behind += count < game->state_count;
}

/* The index of the last state that is no later than `version`. */
static size_t state_at(const lit_game *game, uint64_t version) {
    size_t index = game->state_count - 1;
    while (game->states[index]->version > version) index--;
    return index;
}

/* One past the index of the last state in which a chunk's mesh was as it is now, or 0. */
static size_t shown_until(const lit_game *game, int index) {
    size_t count = game->state_count;
    while (count > 0 && game->states[count - 1]->meshes[index] != game->chunks[index].mesh) count--;
    return count;
}

/* A mesh has the shape and the light that its chunk had at one time, so it is never dark for lack
 * of light, nor sunlit for lack of a roof. And it does not go while nothing is wrong with it. */
static void follow_mesh(lit_game *game, const int32_t chunk[3]) {
    const int index = index_of(chunk);
    lit_chunk *held = &game->chunks[index];
    const ashlar_snapshot *root = game->world->root;
    const ashlar_mesh *mesh = mesh_in(root, chunk);
    const bool is_wanted =
        ashlari_wanted_kinds(game->world, chunk) >> ASHLARI_MESHES & 1 &&
        !((uint32_t)(chunk[0] | chunk[1] | chunk[2]) & (game->mesh.span / 16 - 1));
    const ashlar_explanation told =
        is_wanted ? explain(game->world, ravine_part(chunk).min) : (ashlar_explanation){0};
    const bool can_show = is_wanted && told.stored != ASHLAR_UNKNOWN && !(told.incomplete & MESH);
    game->report->held += mesh && !can_show;
    if (!can_show) held->steady_since = 0;
    if (!game->watched || mesh != mesh_in(game->watched, chunk)) {
        ashlar_mesh_info info = {.struct_size = sizeof info};
        held->mesh = hash_mesh(mesh);
        if (mesh) {
            assert_ok(ashlar_mesh_get_info(mesh, &info));
            assert_true(held->mesh == game->states[state_at(game, info.generation)]->meshes[index]);
        } else if (held->steady_since) {
            assert_true(shown_until(game, index) > state_at(game, held->generation));
        }
        if (mesh) held->generation = info.generation;
    }
    if (!can_show || told.dirty) return;
    assert_true(held->mesh == latest(game)->meshes[index]);
    if (!held->steady_since) held->steady_since = root->version;
}

/* Where the viewer chooses LODs the twin has others, so a mesh that is up to date is compared with
 * one built by hand, from the light that check_light() holds to the flood. */
static void check_mesh_by_hand(const lit_game *game, const int32_t chunk[3]) {
    if ((uint32_t)(chunk[0] | chunk[1] | chunk[2]) & (game->mesh.span / 16 - 1) ||
        count_waiting(game->world, ONLY(chunk[0], chunk[1], chunk[2]), MESH) > 0 ||
        !(ashlari_wanted_kinds(game->world, chunk) >> ASHLARI_MESHES & 1))
        return;
    ashlar_footprint footprint;
    ashlar_halo *halo;
    ashlar_mesh *built;
    assert_ok(ashlar_mesh_get_footprint(&game->mesh, &footprint));
    assert_ok(ashlar_halo_create(game->world->root, chunk, &footprint, &halo));
    assert_ok(ashlar_mesh_build(halo, &game->mesh, &built));
    assert_true(hash_mesh(built) == hash_mesh(mesh_in(game->world->root, chunk)));
    game->report->by_hand += built != NULL;
    ashlar_mesh_release(built);
    ashlar_halo_destroy(halo);
}

/* Whether an edit changed the light in the cells of `chunk` that touch `other`. */
static bool changed_seam(const lit_game *game, size_t edit, const int32_t chunk[3],
                         const int32_t other[3]) {
    ashlar_box near = ravine_part(other);
    near = ashlari_box_grow(&near, 1);
    ashlar_box seam = ravine_part(chunk);
    seam = ashlari_box_intersection(&seam, &near);
    ASHLARI_EACH_IN_BOX (cell, &seam) {
        const ashlar_light *sides[2];
        for (size_t i = 0; i < 2; i++)
            sides[i] =
                &game->states[edit - i]->light.at[cell[2] - RAVINE_FIRST_Z][cell[1]][cell[0]];
        if (memcmp(sides[0], sides[1], sizeof *sides[0]) != 0) return true;
    }
    return false;
}

/* No mesh shows an edit, or its light, while another still hides it. One that has streamed in may
 * run ahead of an edit that it missed, but never so that there is a seam. */
static void check_whole_edit(const lit_game *game, const int32_t behind[3], size_t edit) {
    const lit_state *after = game->states[edit];
    EACH_POINT (ahead, &ravine_chunks) {
        const int index = index_of(ahead);
        const lit_chunk *held = &game->chunks[index];
        if (!held->mesh || held->generation < after->version ||
            after->meshes[index] == game->states[edit - 1]->meshes[index])
            continue;
        assert_false(held->steady_since && held->steady_since < after->version);
        assert_false(changed_seam(game, edit, behind, ahead));
    }
}

static void check_whole_edits(const lit_game *game) {
    EACH_POINT (chunk, &ravine_chunks) {
        const int index = index_of(chunk);
        if (!game->chunks[index].steady_since) continue;
        const size_t first_hidden = shown_until(game, index);
        assert_true(first_hidden > 0);
        for (size_t edit = first_hidden; edit < game->state_count; edit++) {
            if (game->states[edit]->meshes[index] != game->states[edit - 1]->meshes[index])
                check_whole_edit(game, chunk, edit);
        }
    }
}

static bool is_known(const ashlar_snapshot *root, const int32_t chunk[3]) {
    return ashlari_grid_view(&root->grid, chunk) != ASHLARI_UNKNOWN_TILE;
}

/* No load or eviction changes the sun in a chunk that stays and is lit. */
static void check_sun_stays(const lit_game *game, const int32_t chunk[3]) {
    const ashlar_snapshot *root = game->world->root;
    ashlari_columns open[2];
    if (!is_known(game->watched, chunk) || !is_known(root, chunk) ||
        ashlari_tree_get(&root->derived[ASHLARI_LIGHT].results, chunk) == ASHLARI_ABSENT ||
        ashlari_sky_at(game->watched, chunk, &open[0]) == ASHLARI_SKY_UNKNOWN)
        return;
    if (ashlari_sky_at(root, chunk, &open[1]) != ASHLARI_SKY_UNKNOWN) {
        assert_true(ashlari_columns_equal(&open[0], &open[1]));
    } else {
        /* Streaming has yet to take away light that is no longer wanted. */
        assert_true(metrics_of(game->world).stream_backlog > 0);
    }
}

void lit_watch(lit_game *game, bool by_stream) {
    const ashlar_snapshot *root = game->world->root;
    if (root == game->watched) return;
    assert_valid(ashlari_schedule_validate(game->world));
    assert_valid(ashlari_stream_validate(game->world));
    if (!game->watched || root->grid.tree.top != game->watched->grid.tree.top ||
        root->sky.covers.top != game->watched->sky.covers.top)
        assert_valid(ashlari_sky_validate(root));
    const int32_t sampled = random_int(&game->random, 0, RAVINE_CHUNKS - 1);
    EACH_POINT (chunk, &ravine_chunks) {
        lit_chunk *held = &game->chunks[index_of(chunk)];
        const ashlari_slot light = ashlari_tree_get(&root->derived[ASHLARI_LIGHT].results, chunk);
        if ((light && light != held->light) || index_of(chunk) == sampled) check_light(game, chunk);
        held->light = light;
        if (game->mesh.coarsest_level == 0) {
            follow_mesh(game, chunk);
        } else if (index_of(chunk) % 4 == sampled % 4) {
            check_mesh_by_hand(game, chunk);
        }
        if (by_stream) check_sun_stays(game, chunk);
    }
    check_whole_edits(game);
    ashlar_snapshot_release(game->watched);
    game->watched = take_snapshot(game->world);
    game->report->roots++;
}

/* The client finds the sun where the server does, or does not know yet. */
void lit_watch_client(lit_game *game, bool has_caught_up) {
    const ashlar_snapshot *root = game->client->root;
    assert_valid(ashlari_sky_validate(root));
    EACH_POINT (chunk, BOX(-1, -1, -1, RAVINE_STACKS, RAVINE_LAYERS, 2)) {
        if (!is_known(root, chunk)) continue;
        ashlari_columns open[2];
        const ashlari_sky_reach own = ashlari_sky_at(root, chunk, &open[0]);
        if (own == ASHLARI_SKY_UNKNOWN && !has_caught_up) continue;
        assert_int_equal(own, ashlari_sky_at(game->sent, chunk, &open[1]));
        assert_true(ashlari_columns_equal(&open[0], &open[1]));
        game->report->told_client +=
            own == ASHLARI_SKY_SOME && !is_known(root, AT(chunk[0], chunk[1] + 1, chunk[2]));
    }
}
