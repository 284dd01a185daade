/* The four promises, checked at each root. */
#include "grid/snapshot/validate.h"
#include "world/jobs/validate.h"
#include "world/simulation.h"
#include "world/state/world.h"
#include "world/stream/validate.h"

#include <stdlib.h>
#include <string.h>

static void add_to_checksum(simulation *game, uint64_t value) {
    game->report.checksum = random_bits(&(test_random){game->report.checksum ^ value});
}

/* What is wanted may change between the roots of one call, so it is noted while each is current. */
static void note_wanted(const simulation *game, unseen_root *latest) {
    for (int i = 0; i < MAP_CHUNKS; i++) {
        latest->wanted[i] &= ashlari_artifacts_of(
            &game->world->derive, ashlari_wanted_kinds(game->world, game->model.chunks[i].at) &
                                      (1U << ASHLARI_MESHES | 1U << ASHLARI_COLLIDERS));
    }
}

void watch_catch_root(simulation *game) {
    ashlar_snapshot *root = take_snapshot(game->world);
    if (root == (game->unseen_count ? game->unseen[game->unseen_count - 1].root : game->watched)) {
        ashlar_snapshot_release(root);
    } else {
        assert_true(game->unseen_count < MAX_UNSEEN_ROOTS);
        unseen_root *added = &game->unseen[game->unseen_count++];
        added->root = root;
        memset(added->wanted, 0xFF, sizeof added->wanted);
    }
    if (game->unseen_count > 0) note_wanted(game, &game->unseen[game->unseen_count - 1]);
}

chunk_set complete_chunks(const ashlar_snapshot *snapshot, chunk_set *out_known) {
    *out_known = 0;
    chunk_set lacking = 0;
    EACH_POINT (chunk, &map_chunks) {
        if (cell_in(snapshot, chunk_cells(chunk).min) != ASHLAR_UNKNOWN) {
            *out_known |= (chunk_set)1 << chunk_index(chunk);
            continue;
        }
        for (int face = -1; face < 6; face++) {
            int32_t reader[3] = {chunk[0], chunk[1], chunk[2]};
            if (face >= 0) reader[face / 2] += face & 1 ? 1 : -1;
            if (chunk_index(reader) >= 0) lacking |= (chunk_set)1 << chunk_index(reader);
        }
    }
    return *out_known & ~lacking;
}

static chunk_set changed_chunks(const simulation *game, const ashlar_snapshot *root,
                                ashlar_subject subject) {
    ashlar_diff *diff;
    const ashlar_change *changes;
    size_t count;
    assert_ok(ashlar_diff_create(game->watched, root, subject, &diff));
    assert_ok(ashlar_diff_get_changes(diff, &changes, &count));
    chunk_set changed = 0;
    for (size_t i = 0; i < count; i++) {
        EACH_POINT (chunk, &changes[i].chunks) {
            assert_true(chunk_index(chunk) >= 0);
            changed |= (chunk_set)1 << chunk_index(chunk);
        }
    }
    ashlar_diff_destroy(diff);
    return changed;
}

/* No edit is lost: a chunk is right in the world, or else on the disk. */
static void check_source(const simulation *game, const ashlar_snapshot *root) {
    const chunk_set changed = changed_chunks(game, root, ASHLAR_SUBJECT_CHUNKS);
    ashlar_snapshot *saved = take_snapshot(game->store.saved);
    for (int i = 0; i < MAP_CHUNKS; i++) {
        if (changed >> i & 1)
            truth_assert_stored(&game->model.chunks[i], game->known >> i & 1 ? root : saved);
    }
    ashlar_snapshot_release(saved);
}

static uint64_t hash_mesh(const ashlar_mesh *mesh) {
    const ashlar_quad *quads;
    size_t count;
    assert_ok(ashlar_mesh_get_quads(mesh, &quads, &count));
    uint64_t faces = 0;
    for (const ashlar_quad *quad = quads; count-- > 0; quad++) {
        ashlar_box cells = *ONLY(quad->cell[0], quad->cell[1], quad->cell[2]);
        cells.max[(quad->face / 2 + 1) % 3] += quad->width - 1;
        cells.max[(quad->face / 2 + 2) % 3] += quad->height - 1;
        EACH_POINT (cell, &cells) faces += hash_face(cell, quad->face, quad->material);
    }
    return faces;
}

/* A mesh is what its chunk was at some time, and never older than the one before. */
static void upload_mesh(simulation *game, int index, const ashlar_mesh *mesh) {
    mirror *held = &game->mirrors[index];
    const true_chunk *chunk = &game->model.chunks[index];
    ashlar_mesh_info info = {.struct_size = sizeof info};
    if (mesh) assert_ok(ashlar_mesh_get_info(mesh, &info));
    held->faces = hash_mesh(mesh);
    if (mesh) assert_true(held->faces == truth_faces_at(chunk, info.generation));
    if (mesh || held->steady) assert_true(truth_last_had(chunk, held->faces) >= held->generation);
    held->mesh = mesh;
    if (mesh) held->generation = info.generation;
    add_to_checksum(game, held->faces + info.generation);
}

static void upload_collider(simulation *game, mirror *held, const ashlar_collider *collider) {
    const ashlar_collider_box *boxes;
    size_t count;
    assert_ok(ashlar_collider_get_boxes(collider, &boxes, &count));
    held->collider = collider;
    memset(&held->boxes, 0, sizeof held->boxes);
    for (const ashlar_collider_box *box = boxes; count-- > 0; box++) {
        const uint32_t span = (1U << (int)box->max[0]) - (1U << (int)box->min[0]);
        EACH_POINT (row, BOX(0, (int32_t)box->min[1], (int32_t)box->min[2], 0,
                             (int32_t)box->max[1] - 1, (int32_t)box->max[2] - 1))
            held->boxes.rows[row[1] + 16 * row[2]] |= (uint16_t)span;
        add_to_checksum(game, span);
    }
}

/* Nobody falls through: all that a body can touch is in the collider or the safety overlay, and
 * outside that overlay the collider is right. */
static void check_collider(const simulation *game, const ashlar_snapshot *root, int index) {
    const true_chunk *chunk = &game->model.chunks[index];
    const mirror *held = &game->mirrors[index];
    ashlar_safety_overlay safety;
    assert_ok(ashlar_snapshot_get_safety_overlay(root, chunk->at, &safety));
    uint32_t missing = 0;
    uint32_t extra = 0;
    for (size_t row = 0; row < 256; row++) {
        const uint32_t sure = ~(uint32_t)safety.rows[row];
        missing |= sure & chunk->touchable.rows[row] & ~(uint32_t)held->boxes.rows[row];
        extra |= sure & held->boxes.rows[row] & ~(uint32_t)chunk->solid.rows[row];
    }
    assert_int_equal(missing, 0);
    assert_int_equal(extra, 0);
    /* Nothing says that an unknown neighbour buries rock. */
    if (!held->collider && !(game->complete >> index & 1) && rows_hold(&chunk->solid, 0))
        assert_true(safety_holds(&safety, AT(0, 0, 0)));
}

static void follow_chunk(simulation *game, const unseen_root *unseen, int index, bool new_mesh,
                         bool new_collider) {
    const ashlar_snapshot *root = unseen->root;
    mirror *held = &game->mirrors[index];
    const true_chunk *chunk = &game->model.chunks[index];
    const ashlar_artifacts wanted = unseen->wanted[index];
    const bool can_show = wanted & MESH && game->complete >> index & 1;
    const ashlar_mesh *mesh;
    const ashlar_collider *collider;
    assert_ok(ashlar_snapshot_get_mesh(root, chunk->at, &mesh));
    assert_ok(ashlar_snapshot_get_collider(root, chunk->at, &collider));
    assert_true((can_show || !mesh) && (wanted & COLLIDER || !collider));

    held->steady &= can_show;
    if (new_mesh) upload_mesh(game, index, mesh);
    if (new_collider) upload_collider(game, held, collider);
    assert_true(held->mesh == mesh && held->collider == collider);
    held->steady |= mesh != NULL;
    if (wanted & COLLIDER) check_collider(game, root, index);
}

static bool changed_seam(const past_edit *edit, int a, int b) {
    const int strides[3] = {1, MAP_LENGTH, MAP_LENGTH * MAP_WIDTH};
    for (int axis = 0; axis < 3; axis++) {
        if (abs(a - b) == strides[axis]) return edit->seams[axis] >> (a < b ? a : b) & 1;
    }
    return false;
}

/* Nothing flickers: no mesh shows an edit that another still hides. A chunk that streams in may run
 * ahead of an edit that it missed, but never so that a seam opens. */
static void check_whole_edits(const simulation *game) {
    for (int behind = 0; behind < MAP_CHUNKS; behind++) {
        const true_chunk *chunk = &game->model.chunks[behind];
        if (!game->mirrors[behind].steady) continue;
        const uint64_t shown_until = truth_last_had(chunk, game->mirrors[behind].faces);
        for (size_t e = game->edit_count; e-- > 0 && game->edits[e].version > shown_until;) {
            const past_edit *edit = &game->edits[e];
            for (int ahead = 0; ahead < MAP_CHUNKS && edit->changed >> behind & 1; ahead++) {
                const mirror *held = &game->mirrors[ahead];
                if (!(edit->changed >> ahead & 1) || !held->mesh ||
                    held->generation < edit->version)
                    continue;
                assert_false(edit->complete >> ahead & 1 || changed_seam(edit, ahead, behind));
            }
        }
    }
}

/* Where something moving along x from `cell` stops, and why. */
static ashlar_outcome walk_along_x(const simulation *game, int32_t cell[3]) {
    for (int index; (index = chunk_index_of_cell(cell)) >= 0; cell[0]++) {
        if (!(game->known >> index & 1)) return ASHLAR_OUTCOME_UNKNOWN;
        if (rows_hold(&game->model.chunks[index].solid, place_in_chunk(cell)))
            return ASHLAR_OUTCOME_HIT;
    }
    return ASHLAR_OUTCOME_MISS;
}

/* Rays and sweeps are never behind, and never take unknown space for air. */
static void check_queries(simulation *game, const ashlar_snapshot *root) {
    for (int i = 0; i < 4; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = game->focus[axis] + random_int(&game->random, -3, 3);
        const int32_t start = cell[0];
        const ashlar_ray ray = {{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}, {128, 0, 0}, 1};
        const ashlar_outcome expected = walk_along_x(game, cell);
        if (cell[0] == start) continue;
        const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.25};
        ashlar_ray_hit hit;
        ashlar_sweep_hit swept;
        assert_ok(ashlar_snapshot_cast_ray(root, &ray, NULL, &hit));
        assert_ok(ashlar_snapshot_sweep(root, &ball, ray.origin, ray.direction, NULL, &swept));
        assert_true(hit.outcome == expected && swept.outcome == expected);
        if (expected == ASHLAR_OUTCOME_MISS) continue;
        assert_near(128 * hit.t, cell[0] - start - 0.5, 0);
        assert_near(128 * swept.t, cell[0] - start - 0.75, 1e-9);
    }
}

static void check_root(simulation *game, const unseen_root *unseen) {
    const ashlar_snapshot *root = unseen->root;
    assert_valid(ashlari_snapshot_validate(root, game->watched));
    game->complete = complete_chunks(root, &game->known);
    check_source(game, root);
    const chunk_set meshes = changed_chunks(game, root, ASHLAR_SUBJECT_MESHES);
    const chunk_set colliders = changed_chunks(game, root, ASHLAR_SUBJECT_COLLIDERS);
    for (int i = 0; i < MAP_CHUNKS; i++)
        follow_chunk(game, unseen, i, meshes >> i & 1, colliders >> i & 1);
    check_whole_edits(game);
    check_queries(game, root);
    add_to_checksum(game, game->known);
    game->report.roots++;
}

/* What the world calls ready shows the cells as they are. */
static void check_readiness(simulation *game) {
    for (int i = 0; i < MAP_CHUNKS; i++) {
        const true_chunk *chunk = &game->model.chunks[i];
        if (count_waiting(game->world, ONLY(chunk->at[0], chunk->at[1], chunk->at[2]), MESH))
            continue;
        assert_true(game->mirrors[i].faces == truth_faces_at(chunk, UINT64_MAX));
        game->mirrors[i].steady = game->complete >> i & 1;
    }
}

void watch_roots(simulation *game) {
    watch_catch_root(game);
    /* A root is published before its gains count as wanted, but by now the last one's do. */
    if (game->unseen_count > 0) {
        unseen_root *latest = &game->unseen[game->unseen_count - 1];
        memset(latest->wanted, 0xFF, sizeof latest->wanted);
        note_wanted(game, latest);
    }
    for (size_t i = 0; i < game->unseen_count; i++) {
        check_root(game, &game->unseen[i]);
        ashlar_snapshot_release(game->watched);
        game->watched = game->unseen[i].root;
    }
    if (game->unseen_count > 0) check_readiness(game);
    game->unseen_count = 0;
    assert_valid(ashlari_schedule_validate(game->world));
    assert_valid(ashlari_stream_validate(game->world));
}
