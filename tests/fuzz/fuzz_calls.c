/* Sequences of calls, held against a dense array. The first bytes choose the world's options and
 * its place; then each step is one byte that names it, and a few more for its arguments. */
#include "fuzz/game.h"
#include "io/delta/replica.h"

enum { MAX_STEPS = 64, HELD_JOBS = 3 };

static const uint8_t *input;
static size_t input_left;
static test_allocator counter;
static game play;

static struct session {
    ashlar_edit *edit;
    bool skips_unknown, met_unknown;
    ashlar_snapshot *kept;
    ashlar_job *jobs[HELD_JOBS];
    ashlar_search *search;
    ashlar_world *client;
    ashlar_snapshot *sent;
    int64_t patience; /* The allocation to refuse, counted over the calls that may fail; or 0. */
} session;

static game_state draft; /* What the open edit would publish. */
static game_state kept;

/* From 0 up to `count`, which is 256 at most. */
static int32_t take(int32_t count) {
    if (input_left == 0) return 0;
    input_left--;
    return *input++ % count;
}

static ashlar_material_id take_material(void) {
    return (ashlar_material_id)take(FICKLE + 1);
}

/* Mostly small, and else to the window's end. */
static ashlar_box take_box(void) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t bits = take(256);
        const int32_t length = ((const int32_t[8]){1, 1, 2, 3, 5, 9, 16, WINDOW})[bits / WINDOW];
        box.min[axis] = play.window.min[axis] + bits % WINDOW;
        box.max[axis] = box.min[axis] + length - 1;
        if (box.max[axis] > play.window.max[axis]) box.max[axis] = play.window.max[axis];
    }
    return box;
}

/* Between these two, an allocation may be refused. */
static void risk(void) {
    counter.requests = 0;
    counter.refuse = session.patience;
}

static bool survived(ashlar_status status) {
    const bool refused = counter.refuse && counter.requests >= counter.refuse;
    session.patience = counter.refuse > counter.requests ? counter.refuse - counter.requests : 0;
    counter.refuse = 0;
    REQUIRE(status == ASHLAR_OK || (status == ASHLAR_ERROR_MEMORY && refused));
    return status == ASHLAR_OK;
}

static ashlar_edit *edit(void) {
    if (session.edit) return session.edit;
    const uint32_t flags = (uint32_t)take(4) ^ ASHLAR_EDIT_SKIP_UNKNOWN;
    assert_ok(
        ashlar_edit_begin(play.world, SIZED(ashlar_edit_options, .flags = flags), &session.edit));
    session.skips_unknown = flags & ASHLAR_EDIT_SKIP_UNKNOWN;
    session.met_unknown = false;
    draft = play.now;
    risk();
    return session.edit;
}

static void commit(void) {
    if (!session.edit) return;
    const ashlar_status status = ashlar_edit_commit(session.edit, NULL, NULL);
    session.edit = NULL;
    const bool doomed = session.met_unknown && !session.skips_unknown;
    REQUIRE(doomed ? status != ASHLAR_OK : status != ASHLAR_ERROR_UNKNOWN_SPACE);
    if (survived(status == ASHLAR_ERROR_UNKNOWN_SPACE ? ASHLAR_OK : status) && !doomed)
        play.now = draft;
    ashlar_snapshot *snapshot = take_snapshot(play.world);
    check_cells(&play.now, &play.window, snapshot);
    ashlar_snapshot_release(snapshot);
}

static void cancel(void) {
    ashlar_edit_cancel(session.edit);
    session.edit = NULL;
    survived(ASHLAR_OK);
}

static void paint(const int32_t cell[3], ashlar_material_id material) {
    ashlar_material_id *stored = model_at(&draft.dense, cell);
    session.met_unknown |= *stored == ASHLAR_UNKNOWN;
    if (*stored != ASHLAR_UNKNOWN) *stored = material;
}

static void fill(void) {
    const ashlar_box box = take_box();
    const ashlar_material_id material = take_material();
    ashlar_edit_fill_box(edit(), &box, material);
    EACH_POINT (cell, &box) paint(cell, material);
}

static void set_one(void) {
    const ashlar_box box = take_box();
    const ashlar_material_id material = take_material();
    ashlar_edit_set_cell(edit(), box.min, material);
    paint(box.min, material);
}

static void replace(void) {
    const ashlar_box box = take_box();
    const ashlar_material_id from = take_material();
    const ashlar_material_id to = take_material();
    ashlar_edit_replace(edit(), &box, from, to);
    EACH_POINT (cell, &box) {
        const ashlar_material_id old = model_get(&draft.dense, cell);
        paint(cell, old == from ? to : old);
    }
}

/* A pattern of four materials, or gaps, repeats along a diagonal. */
static void write_pattern(void) {
    ashlar_material_id pattern[3 * WINDOW];
    const ashlar_box box = take_box();
    for (size_t i = 0; i < COUNT_OF(pattern); i++)
        pattern[i] = i < 4 ? (ashlar_material_id)(take(FICKLE + 2) - 1) : pattern[i - 4];
    ashlar_edit_write_cells(edit(), &box, pattern, (const int64_t[3]){1, 1, 1});
    EACH_POINT (cell, &box) {
        int32_t index = 0;
        for (int axis = 0; axis < 3; axis++) index += cell[axis] - box.min[axis];
        if (pattern[index] != ASHLAR_UNKNOWN) paint(cell, pattern[index]);
    }
}

static void write_channel(void) {
    const ashlar_box box = take_box();
    const ashlar_channel channel = (ashlar_channel)take(2);
    const uint8_t value = (uint8_t)take(256);
    ashlar_edit_write_channel(edit(), &box, channel, &value, (const int64_t[3]){0});
    EACH_POINT (cell, &box) paint(cell, model_get(&draft.dense, cell));
}

static void load_or_unload(void) {
    const int32_t bits = take(16);
    const ashlar_material_id material = take_material();
    ashlar_box chunks;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = play.window.min[axis] + 16 * (bits >> axis & 1);
        cells.max[axis] = cells.min[axis] + 15;
        chunks.min[axis] = chunks.max[axis] = cells.min[axis] / 16;
    }
    const bool loads = bits & 8;
    if (loads) ashlar_edit_load_box(edit(), &chunks, material);
    if (!loads) ashlar_edit_unload(edit(), &chunks);
    if (loads && model_get(&draft.dense, cells.min) != ASHLAR_UNKNOWN) return;
    EACH_POINT (cell, &cells) *model_at(&draft.dense, cell) = loads ? material : ASHLAR_UNKNOWN;
}

static void redefine(void) {
    const fickle_kind kind = (fickle_kind)take(FICKLE_KINDS);
    const ashlar_pass pass = kind == AS_GLASS   ? ASHLAR_PASS_TRANSLUCENT
                             : kind == AS_WATER ? ASHLAR_PASS_LIQUID
                                                : ASHLAR_PASS_OPAQUE;
    ashlar_material material = {.struct_size = sizeof material, .pass = pass};
    if (kind == AS_POST) material.boxes[material.box_count++] = game_post;
    ashlar_edit_set_material(edit(), FICKLE, &material);
    draft.fickle = kind;
}

static void change_overlay(void) {
    const int32_t i = take(GAME_OVERLAYS);
    const int32_t bits = take(16);
    const ashlar_box box = take_box();
    ashlar_overlay overlay = {.struct_size = sizeof overlay,
                              .kind = bits & 1 ? ASHLAR_OVERLAY_OBJECT : ASHLAR_OVERLAY_CELLS,
                              .flags = bits == 2 || bits == 3 ? ASHLAR_OVERLAY_OFF : 0,
                              .material = bits & 1 ? STONE : take_material()};
    if (overlay.kind == ASHLAR_OVERLAY_CELLS) overlay.cells = box;
    for (int axis = 0; axis < 3 && overlay.kind == ASHLAR_OVERLAY_OBJECT; axis++) {
        overlay.min[axis] = box.min[axis];
        overlay.max[axis] = box.max[axis] + 1.0;
    }
    ashlar_edit *open = edit();
    draft.overlays[i] = overlay;
    draft.overlay_cells[i] = box;
    if (!draft.ids[i]) {
        ashlar_edit_add_overlay(open, &overlay, &draft.ids[i]);
    } else if (bits < 12) {
        ashlar_edit_set_overlay(open, draft.ids[i], &overlay);
    } else {
        ashlar_edit_remove_overlay(open, draft.ids[i]);
        draft.ids[i] = 0;
    }
}

static void set_profile(void) {
    const int32_t bits = take(64);
    const bool flies = bits & 1;
    ashlar_profile profile = {.struct_size = sizeof profile, .radius = bits & 2 ? 0.625 : 0.25};
    if (flies) {
        profile.gait = ASHLAR_GAIT_FLY;
    } else {
        profile.height = bits & 4 ? 2.5 : 1.75;
        profile.step_height = bits & 8 ? 0.5 : 1;
        profile.jump_height = profile.drop_height = bits & 16 ? 3 : 0;
    }
    ashlar_edit_set_profile(edit(), flies, bits >= 60 ? NULL : &profile);
}

static void keep_snapshot(void) {
    if (session.kept) check_cells(&kept, &play.window, session.kept);
    ashlar_snapshot_release(session.kept);
    session.kept = take_snapshot(play.world);
    kept = play.now;
}

static void restore(void) {
    if (take(2)) {
        ashlar_edit_restore_world(edit(), session.kept);
        draft = kept;
        return;
    }
    const ashlar_box box = take_box();
    ashlar_edit_restore_region(edit(), session.kept, &box, 0);
    EACH_POINT (cell, &box) {
        const ashlar_material_id old = model_get(&kept.dense, cell);
        if (old != ASHLAR_UNKNOWN) paint(cell, old);
        if (old == ASHLAR_UNKNOWN) session.met_unknown |= model_get(&draft.dense, cell) != old;
    }
}

static void run_short_of_memory(void) {
    commit();
    session.patience = take(256);
}

static void finish_held_job(ashlar_job **job) {
    const int32_t how = take(4);
    if (how == 1) ashlar_job_cancel(*job);
    risk();
    const ashlar_status ran = how == 2 ? ASHLAR_OK : ashlar_job_run(*job);
    const ashlar_status finished = ashlar_job_finish(*job, NULL);
    survived(ran == ASHLAR_OK ? finished : ran);
    *job = NULL;
}

static void take_or_finish_job(void) {
    commit();
    ashlar_job **job = &session.jobs[take(HELD_JOBS)];
    if (*job) {
        finish_held_job(job);
    } else {
        risk();
        survived(ashlar_world_take_job(play.world, job));
    }
}

static void update_a_little(void) {
    commit();
    const ashlar_update_options *options = SIZED(ashlar_update_options, .max_jobs = 1 + take(32));
    risk();
    survived(ashlar_world_update(play.world, options, NULL));
}

static void settle(void) {
    commit();
    for (int i = 0; i < HELD_JOBS; i++) {
        if (session.jobs[i]) finish_held_job(&session.jobs[i]);
    }
    update_world(play.world);
}

static void query(void) {
    commit();
    ashlar_snapshot *snapshot = take_snapshot(play.world);
    const ashlar_box box = take_box();
    const int32_t bits = take(256);
    check_ray(&play, snapshot, box.min, (uint64_t)bits);
    check_body(&play, snapshot, box.min, bits % 3, bits / 8 - 16);
    ashlar_snapshot_release(snapshot);
}

static void find_path(void) {
    commit();
    ashlar_snapshot *snapshot = take_snapshot(play.world);
    const uint32_t profile = (uint32_t)take(2);
    double ends[2][3];
    for (int i = 0; i < 6; i++) ends[i / 3][i % 3] = play.window.min[i % 3] + take(64) / 2.0 + 0.25;
    const ashlar_search_options *options =
        SIZED(ashlar_search_options, .flags = (uint32_t)take(4), .place_distance = 12);
    uint64_t version;
    assert_ok(ashlar_snapshot_get_profile(snapshot, profile, NULL, &version));
    ashlar_route route = ASHLAR_ROUTE_NONE;
    ashlar_path *path = NULL;
    risk();
    ashlar_status status = ASHLAR_OK;
    if (version)
        status = ashlar_search_begin(session.search, snapshot, profile, ends[0], ends[1], options);
    if (version && status == ASHLAR_OK) status = ashlar_search_run(session.search, 2000, &route);
    if (version && status == ASHLAR_OK) status = ashlar_path_create(session.search, &path);
    if (survived(status) && route == ASHLAR_ROUTE_FOUND) check_path(&play, snapshot, path);
    ashlar_path_destroy(path);
    ashlar_snapshot_release(snapshot);
}

static void replicate(void) {
    commit();
    REQUIRE(send_changes(play.world, &session.sent, session.client, NULL, 0).status == ASHLAR_OK);
    ashlar_snapshot *snapshot = take_snapshot(session.client);
    check_cells(&play.now, &play.window, snapshot);
    REQUIRE(hash_world(session.client, NULL) == hash_world(play.world, NULL));
    ashlar_snapshot_release(snapshot);
}

/* New ones go last, so that the inputs that were kept mean what they did. */
static void (*const steps[32])(void) = {fill,
                                        set_one,
                                        replace,
                                        write_pattern,
                                        write_channel,
                                        load_or_unload,
                                        redefine,
                                        change_overlay,
                                        set_profile,
                                        keep_snapshot,
                                        restore,
                                        commit,
                                        cancel,
                                        run_short_of_memory,
                                        take_or_finish_job,
                                        update_a_little,
                                        settle,
                                        query,
                                        find_path,
                                        replicate,
                                        fill,
                                        query,
                                        find_path};

/* Around the origin, far from it, or at either end of the range of cells. */
static void place_window(void) {
    const int32_t firsts[4] = {-2, 4094, -ASHLAR_CHUNK_LIMIT, ASHLAR_CHUNK_LIMIT - MODEL_CHUNKS};
    const int32_t insets[4] = {16, 16, 0, 32};
    static model *air[4];
    const int32_t place = take(4);
    const int32_t first = firsts[place];
    if (!air[place]) air[place] = model_create(AT(first, first, first), ASHLAR_AIR);
    memset(&play.now, 0, sizeof play.now);
    play.now.dense = *air[place];
    for (int axis = 0; axis < 3; axis++) {
        play.window.min[axis] = 16 * first + insets[place];
        play.window.max[axis] = play.window.min[axis] + WINDOW - 1;
    }
}

static void begin(void) {
    place_window();
    const int32_t bits = take(256);
    ashlar_simd simds[3];
    const ashlar_simd simd = simds[take((int32_t)available_simds(simds))];
    play.up = bits & 1;
    play.mesh =
        (ashlar_mesh_options){.struct_size = sizeof play.mesh,
                              .mesher = bits >> 1 & 3,
                              .flags = bits & 8 ? ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT : 0,
                              .span = (bits & 48) == 48 ? 32 : 16,
                              .level = (bits & 192) == 192};
    test_allocator_init(&counter);
    /* The queries are checked against a model of cells, whatever the mesher. */
    play.world = new_air_world(SIZED(
        ashlar_world_options, .up = play.up, .simd = simd, .mesh = &play.mesh,
        .surface = ASHLAR_SURFACE_CELLS, .bundle_policy = (ashlar_bundle_policy)take(2),
        .allocator = &counter.allocator,
        .artifacts = ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION));
    session = (struct session){.client = new_world(SIZED(ashlar_world_options, .up = play.up,
                                                         .artifacts = ASHLAR_ARTIFACT_NONE))};
    assert_ok(ashlar_search_create(play.world, &session.search));
    keep_snapshot();
}

static void end(void) {
    settle();
    keep_snapshot();
    model_assert_equal(&play.now.dense, session.kept);
    check_derived(&play, session.kept);
    ashlar_world_destroy(play.world);
    ashlar_world_destroy(session.client);
    ashlar_search_destroy(session.search);
    ashlar_snapshot_release(session.kept);
    ashlar_snapshot_release(session.sent);
    REQUIRE(counter.live_bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input = data;
    input_left = size;
    begin();
    for (int count = 0; count < MAX_STEPS && input_left > 0; count++) {
        void (*step)(void) = steps[take(COUNT_OF(steps))];
        if (step) step();
    }
    end();
    return 0;
}

void fuzz_make_seeds(seed_sink *sink) {
    test_random random = {1};
    for (int seed = 0; seed < 4; seed++) {
        uint8_t bytes[240];
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&random);
        /* Ground, a walker and a flier, so that there are paths to find. */
        const uint8_t opening[] = {0, 0xE0, 0x80, 0xE0, STONE, 0, 8, 16, 8, 1, 16};
        bytes[0] = (uint8_t)seed;
        bytes[1] &= 0xFE;
        memcpy(bytes + 4, opening, sizeof opening);
        sink(bytes, sizeof bytes);
    }
}
