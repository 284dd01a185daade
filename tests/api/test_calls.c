/* Every public call, with every kind of bad argument and with each allocation refused: see trial.h.
 * The last test fails for a function of the headers that has no line here. */
#include "api/arguments.h"
#include "api/disposals.h"
#include "api/rig.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SNAPSHOT need(the_snapshot())
#define WORLD need(the_world())
#define STREAMING need(a_streaming_world())
#define EDIT need(open_edit())
#define IMAGE need(the_frozen())
#define LENT ROOM(void *, 1), ZEROED(size_t)
#define ENDING_OUT optional_answer(4, 4, ASHLAR_ENDING_PUBLISHED, ASHLAR_ENDING_NONE)

static const ashlar_material_id some_cells[ASHLAR_CHUNK_CELLS] = {1, 2, 3, 0, 1};
static const uint8_t some_bytes[ASHLAR_CHUNK_CELLS] = {1, 2, 3};

static void *taken(void **slot, taking when) {
    if (offer(REFUSED, "NULL")) return NULL;
    expect_taken(slot, when);
    return *slot;
}

static ashlar_edit *open_edit(void) {
    ashlar_edit *edit = the_edit();
    if (offer(FAILED, "an edit that has ended")) assert_ok(rig_commit(&(ashlar_error){0}));
    if (offer(REFUSED, "a spoiled edit")) ashlar_edit_set_cell(edit, NULL, STONE);
    return edit;
}

static void *progressing(void *object) {
    expect_progress();
    return need(object);
}

static void *spoilable(void *object, void (*start_again)(void)) {
    expect_spoiling(start_again);
    return need(object);
}

static const ashlar_allocator *allocator(void) {
    ashlar_allocator *copy = scratch(&rig_counter.allocator, sizeof *copy);
    if (offer(REFUSED, "no way to allocate")) copy->allocate = NULL;
    if (offer(REFUSED, "no way to free")) copy->deallocate = NULL;
    return may(copy);
}

static const int64_t *strides(void) {
    static const int64_t packed[3] = {1, 2, 4};
    static const int64_t none[3] = {0, 0, 0};
    return offer(ACCEPTED, "strides of 0") ? none : may(packed);
}

static const ashlar_mesh_options *mesh_options(ashlar_mesher mesher) {
    return OPTIONS(ashlar_mesh_options, .mesher = small(mesher), .span = small(16),
                   .flags = small(ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT), .level = small(0),
                   .coarsest_level = small(0), .skirt_depth = small(0));
}

static const ashlar_collider_options *collider_options(void) {
    return OPTIONS(ashlar_collider_options, .layers = layers(), .flags = small(0));
}

static double no_time(void *user) {
    (void)user;
    return 0;
}

static const ashlar_world_options *world_options(void) {
    const ashlar_stream_options *stream =
        OPTIONS(ashlar_stream_options, .max_jobs_out = any(0), .memory_budget = handle(0),
                .flight_budget = handle(0), .essential_percent = small(0), .retry_delay = small(0));
    const ashlar_clock clock = {offer(REFUSED, "a clock with no function") ? NULL : no_time, NULL};
    return OPTIONS(ashlar_world_options, .up = small(0), .cell_size = length(1),
                   .byte_budget = handle(1 << 30), .simd = small(0), .artifacts = small(0),
                   .bundle_policy = small(0), .reserved = reserved(), .allocator = allocator(),
                   .clock = may(scratch(&clock, sizeof clock)), .mesh = mesh_options(0),
                   .collider = collider_options(), .stream = stream, .surface = small(0),
                   .reserved_word = reserved(), .reserved_pointer = reserved_pointer(),
                   .reserved_pointer_2 = reserved_pointer(),
                   .light =
                       OPTIONS(ashlar_light_options,
                               .sky_height = offer(REFUSED, "a sky inside a chunk") ? 65 : 64));
}

static const ashlar_update_options *update_options(void) {
    return OPTIONS(ashlar_update_options, .max_jobs = any(0),
                   .max_seconds = offer(REFUSED, "NaN seconds") ? NAN : 0);
}

TEST(worlds) {
    TRY(ashlar_cell_split, cell(1, 2, 3), may(scratch(NULL, 12)), may(scratch(NULL, 12)));
    TRY(ashlar_world_create, world_options(), made(a_world), error());
    TRY(ashlar_world_take_snapshot, WORLD, made(a_snapshot));
    TRY(ashlar_world_update, progressing(a_dirty_world()), update_options(),
        OPTIONAL_OUT(ashlar_update_result));
    TRY(ashlar_world_get_metrics, WORLD, OUT(ashlar_world_metrics));
    TRY(ashlar_world_explain_cell, WORLD, cell(2, 1, 6), OUT(ashlar_explanation));
    TRY(ashlar_chunk_create, WORLD,
        IN(ashlar_chunk_content, .game_byte_count = small(3), .game_bytes = need("abc"),
           .cells = may(some_cells), .light = may(some_bytes), .density = may(some_bytes)),
        made(a_chunk));
}

static const ashlar_material *definition(void) {
    ashlar_material *stair =
        IN(ashlar_material, .pass = small(0), .name = "stair", .cull_group = any(0),
           .layers = layers(), .nav_flags = small(0), .flags = small(0),
           .nav_cost = offer(REFUSED, "a cost of NaN")        ? NAN
                       : offer(REFUSED, "an infinite cost")   ? INFINITY
                       : offer(REFUSED, "a cost less than 0") ? -1
                                                              : 2,
           .box_count = small(1), .boxes = {{{0, 0, 0}, {16, 8, 16}}});
    if (offer(REFUSED, "a name with no end")) memset(stair->name, 'a', sizeof stair->name);
    if (offer(REFUSED, "a flat box")) stair->boxes[0].max[1] = 0;
    if (offer(REFUSED, "a box past its cell")) stair->boxes[0].max[1] = 17;
    if (offer(REFUSED, "a model that is NULL")) stair->model_quad_count = 1;
    if (offer(REFUSED, "a level in what is no liquid")) stair->liquid_level = 8;
    return stair;
}

static const ashlar_overlay *door(void) {
    return IN(ashlar_overlay, .kind = small(ASHLAR_OVERLAY_CELLS), .cells = *cells(-1, 1),
              .min = {reserved()}, .flags = small(0), .material = material(STONE));
}

static const ashlar_overlay *object(void) {
    return IN(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .cells.min = {reserved()},
              .min = {coordinate(-1), coordinate(1), coordinate(-1)},
              .max = {coordinate(1), coordinate(2), coordinate(1)}, .material = material(STONE));
}

/* Only a material may have an infinite one. */
static float cost_or(float infinity) {
    const float bad[] = {NAN, infinity, -1, 1e-30F, 1e30F};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        if (offer(REFUSED, "a cost of %g", bad[i])) return bad[i];
    }
    return 2;
}

static float cost(void) {
    return cost_or(INFINITY);
}

static const ashlar_profile *profile(void) {
    return OPTIONS(ashlar_profile, .gait = small(0), .flags = small(0), .layers = layers(),
                   .half_extents = {length(0.3), length(0.4)}, .radius = length(0),
                   .height = length(1.8), .step_height = length(0.6), .jump_height = length(1),
                   .drop_height = length(3), .climb_height = length(3), .max_slope = length(1),
                   .swim_cost = cost(), .jump_cost = cost(), .drop_cost = cost(),
                   .climb_cost = cost(), .reserved = reserved(), .material_cost_count = small(1),
                   .material_costs = {{material(STONE), reserved(), cost_or(-INFINITY)}});
}

TEST(edits) {
    TRY(ashlar_edit_begin, WORLD, OPTIONS(ashlar_edit_options, .flags = small(0)), made(an_edit));
    TRY(ashlar_edit_set_cell, EDIT, cell(1, 2, 3), material(SLAB));
    TRY(ashlar_edit_fill_box, EDIT, need(cells(-1, 1)), material(SLAB));
    TRY(ashlar_edit_fill_sphere, EDIT, point(0, 1, 4), length(2), material(SLAB));
    TRY(ashlar_edit_replace, EDIT, need(cells(-1, 1)), material(STONE), material(SLAB));
    TRY(ashlar_edit_get_cell, EDIT, cell(1, 0, 1), MATERIAL_OUT);
    TRY(ashlar_edit_read_cells, EDIT, need(array_cells(-1, 0)), ROOM(ashlar_material_id, 8),
        strides());
    TRY(ashlar_edit_read_channel, EDIT, need(array_cells(-1, 0)), small(0), ROOM(uint8_t, 8),
        strides());
    TRY(ashlar_edit_write_cells, EDIT, need(array_cells(-1, 0)), need(some_cells), strides());
    TRY(ashlar_edit_write_channel, EDIT, need(array_cells(-1, 0)), small(0), need(some_bytes),
        strides());
    TRY(ashlar_edit_set_game_bytes, EDIT, chunk(0, 1, 0), need("abc"), limited_size(3));
    TRY(ashlar_edit_load_box, EDIT, need(chunks(1, 2)), material(STONE));
    TRY(ashlar_edit_load_chunk, EDIT, chunk(0, 0, 0), need(the_chunk()));
    TRY(ashlar_edit_unload, EDIT, need(chunks(0, 1)));
    TRY(ashlar_edit_add_background, EDIT, may(chunks(1, 2)), material(STONE));
    TRY(ashlar_edit_mark_saved, EDIT, need(chunks(0, 1)));
    TRY(ashlar_edit_undo_predictions, EDIT);
    TRY(ashlar_edit_clear_backgrounds, EDIT);
    TRY(ashlar_edit_set_material, EDIT, material(STONE), definition());
    TRY(ashlar_edit_set_rotated_materials, EDIT, material(3), small(4), definition());
    TRY(ashlar_edit_add_overlay, EDIT, door(), ZEROED(ashlar_overlay_id));
    TRY(ashlar_edit_set_overlay, EDIT, handle(the_door()), object());
    TRY(ashlar_edit_remove_overlay, EDIT, handle(the_door()));
    TRY(ashlar_edit_set_profile, EDIT, small(WALKER), profile());
    TRY(ashlar_edit_sculpt, EDIT,
        IN(ashlar_brush, .mode = small(0), .center = {coordinate(8), 8, 8}, .radius = length(2),
           .strength = 1, .falloff = length(1), .normal = {real(1)}, .material = material(STONE),
           .reserved = {reserved()}));
    TRY(ashlar_edit_sculpt_sphere, EDIT, point(8, 8, 8), length(2), material(STONE));
    TRY(ashlar_edit_sculpt_box, EDIT, point(8, 8, 8), need(POINT(length(2), length(1), length(1))),
        may((const double[4]){real(0), real(1), real(0), real(2)}), material(STONE));
    TRY(ashlar_edit_restore_region, EDIT, need(an_older_snapshot()), may(cells(0, 7)),
        small(ASHLAR_RESTORE_OVERLAYS));
    TRY(ashlar_edit_restore_world, EDIT, need(an_older_snapshot()));
    /* Each line above has also refused the allocations of a commit. */
    TRY(ashlar_edit_commit, taken(edit_slot(), ALWAYS), OPTIONAL_OUT(ashlar_edit_result), error());
}

TEST(reading) {
    TRY(ashlar_snapshot_get_info, SNAPSHOT, OUT(ashlar_snapshot_info));
    TRY(ashlar_snapshot_get_surface, SNAPSHOT, ROOM(ashlar_surface, 1));
    TRY(ashlar_snapshot_get_background, SNAPSHOT, small(0), ROOM(ashlar_box, 1), MATERIAL_OUT);
    TRY(ashlar_snapshot_get_cell, SNAPSHOT, cell(1, 0, 1), MATERIAL_OUT);
    TRY(ashlar_snapshot_get_cell_batch, SNAPSHOT, cell(1, 0, 1), 1, MATERIAL_OUT);
    TRY(ashlar_snapshot_read_cells, SNAPSHOT, need(array_cells(-1, 0)), ROOM(ashlar_material_id, 8),
        strides());
    TRY(ashlar_snapshot_read_channel, SNAPSHOT, need(array_cells(-1, 0)), small(0),
        ROOM(uint8_t, 8), strides());
    TRY(ashlar_snapshot_take_chunk, SNAPSHOT, chunk(1, 1, 1), made(a_chunk));
    TRY(ashlar_snapshot_get_chunk_info, SNAPSHOT, chunk(0, 0, 0), OUT(ashlar_chunk_info));
    TRY(ashlar_snapshot_get_game_bytes, SNAPSHOT, chunk(0, 0, 0), LENT);
    TRY(ashlar_snapshot_get_material, SNAPSHOT, material(SLAB), OUT(ashlar_material));
    TRY(ashlar_snapshot_find_material, SNAPSHOT, need("slab"), MATERIAL_OUT);
    TRY(ashlar_snapshot_get_overlay, SNAPSHOT, handle(the_door()), OUT(ashlar_overlay));
    TRY(ashlar_snapshot_list_overlays, SNAPSHOT, may(cells(0, 7)), ROOM(ashlar_overlay_id, 1), 1,
        ZEROED(size_t));
    TRY(ashlar_diff_create, may(an_older_snapshot()), SNAPSHOT, small(0), made(a_diff));
    TRY(ashlar_diff_create, NULL, SNAPSHOT, ASHLAR_SUBJECT_MESHES, made(a_diff));
    TRY(ashlar_diff_get_changes, need(the_diff()), LENT);
}

TEST(meshes) {
    static const uint8_t lods[27] = {[12] = 1};
    TRY(ashlar_halo_create, SNAPSHOT, chunk(0, 0, 0),
        FROZEN(ashlar_footprint, .below = {small(1), small(1), small(1)},
               .above = {small(1), small(1), small(1)}, .neighbors = small(26),
               .channels = small(0), .flags = small(0), .reserved = reserved()),
        made(a_halo));
    TRY(ashlar_halo_get_info, need(the_halo()), OUT(ashlar_halo_info));
    TRY(ashlar_halo_get_lease, need(the_halo()), small(0), ROOM(ashlar_lease, 1));
    TRY(ashlar_halo_read_cells, need(the_halo()), need(array_cells(-1, 0)),
        ROOM(ashlar_material_id, 8), strides());
    TRY(ashlar_halo_read_channel, need(the_halo()), need(array_cells(-1, 0)), small(0),
        ROOM(uint8_t, 8), strides());
    TRY(ashlar_halo_check_stale, need(the_halo()), SNAPSHOT, ANSWER(uint32_t, 0, 1));
    TRY(ashlar_snapshot_get_mesh, SNAPSHOT, chunk(0, 0, 0), ZEROED(void *));
    TRY(ashlar_snapshot_get_levels, SNAPSHOT, chunk(0, 0, 0), mesh_options(0), ROOM(uint8_t, 27));
    TRY(ashlar_mesh_get_footprint, mesh_options(0), ROOM(ashlar_footprint, 1));
    for (ashlar_mesher mesher = 0; mesher <= ASHLAR_MESHER_DUAL_CONTOURING; mesher++) {
        TRY(ashlar_mesh_build, need(the_halo()), mesh_options(mesher), made(a_mesh));
        TRY(ashlar_mesh_build_at_levels, need(the_halo()),
            need(offer(REFUSED, "a level out of range") ? (const uint8_t[27]){255} : lods),
            OPTIONS(ashlar_mesh_options, .mesher = mesher, .coarsest_level = 1), made(a_mesh));
    }
    TRY(ashlar_mesh_get_info, need(the_mesh()), OUT(ashlar_mesh_info));
    TRY(ashlar_mesh_get_inputs, may(the_mesh()), LENT);
    TRY(ashlar_mesh_get_quads, may(the_mesh()), LENT);
    TRY(ashlar_mesh_get_lights, may(the_mesh()), small(ASHLAR_MESH_PART_VERTICES), LENT);
    TRY(ashlar_mesh_get_blends, may(the_smooth_mesh()), LENT);
    TRY(ashlar_mesh_get_shades, may(the_mesh()), LENT);
    TRY(ashlar_mesh_get_facets, may(the_mesh()), LENT);
    TRY(ashlar_mesh_get_custom_cells, may(the_mesh()), LENT);
    TRY(ashlar_mesh_get_triangles, may(the_smooth_mesh()), LENT, LENT);
    TRY(ashlar_mesh_get_layout, may(the_mesh()), OUT(ashlar_buffer_layout));
    for (ashlar_buffer_format format = 0; format <= ASHLAR_BUFFERS_PULLED; format++) {
        TRY(ashlar_mesh_write_buffers, may(the_mesh()), SNAPSHOT,
            IN(ashlar_buffers, .index_size = small(2), .vertices = ROOM(ashlar_vertex, 256),
               .indices = ROOM(uint16_t, 384), .vertex_capacity = any(256),
               .index_capacity = any(384), .quads = ROOM(ashlar_packed_vertex, 256),
               .quad_bytes = any(3072), .format = small(format), .flags = small(0),
               .reserved = reserved()),
            error());
    }
    TRY(ashlar_mesh_sort_indices, may(the_mesh()), vector(1, 2, 3),
        OPTIONS(ashlar_sort_options, .index_size = small(2), .geometry = small(0),
                .flags = small(0)),
        ROOM(uint32_t, 384), 384);
    TRY(ashlar_quad_write_indices, limited_size(4), small(2), ROOM(uint32_t, 24));
    TRY(ashlar_quad_get_corners,
        FROZEN(ashlar_quad, .width = 1, .height = 1, .face = offer(REFUSED, "no face") ? 6 : 0),
        ROOM(float, 12));
    TRY(ashlar_facet_get_corners, FROZEN(ashlar_facet, .face = offer(REFUSED, "no face") ? 6 : 0),
        ROOM(float, 12));
}

/* After a failure every cell counts as changed. */
static ashlar_safety_overlay *safety_out(void) {
    if (offer(REFUSED, "a NULL output")) return NULL;
    ashlar_safety_overlay *overlay = scratch(&(ashlar_safety_overlay){0}, sizeof *overlay);
    expect_on_failure(overlay->rows, sizeof overlay->rows, UINT64_MAX);
    return overlay;
}

TEST(colliders) {
    TRY(ashlar_snapshot_get_collider, SNAPSHOT, chunk(0, 0, 0), ZEROED(void *));
    TRY(ashlar_snapshot_get_safety_overlay, SNAPSHOT, chunk(0, 0, 0), safety_out());
    TRY(ashlar_snapshot_list_boxes, SNAPSHOT, need(cells(-2, 7)), collider_options(),
        ROOM(ashlar_collider_box, 16), 16, ZEROED(size_t));
    TRY(ashlar_collider_get_footprint, collider_options(), ROOM(ashlar_footprint, 1));
    TRY(ashlar_collider_build, need(the_halo()), collider_options(), made(a_collider));
    TRY(ashlar_collider_get_boxes, may(the_collider()), LENT);
    TRY(ashlar_collider_get_triangle_collider, may(the_collider()), ZEROED(void *));
    TRY(ashlar_snapshot_create_triangle_collider, SNAPSHOT, need(cells(-2, 7)), collider_options(),
        made(a_triangle_collider));
    TRY(ashlar_collider_get_inputs, may(the_collider()), LENT);
    TRY(ashlar_collider_get_info, need(the_collider()), OUT(ashlar_collider_info));
    TRY(ashlar_triangle_collider_create, may(the_smooth_mesh()), made(a_triangle_collider));
    TRY(ashlar_triangle_collider_get_points, may(the_triangle_collider()), LENT);
    TRY(ashlar_triangle_collider_get_triangles, may(the_triangle_collider()), LENT);
}

static const ashlar_ray *ray(void) {
    return FROZEN(ashlar_ray, .origin = {coordinate(0.5), coordinate(1.5), coordinate(0.5)},
                  .direction = {real(1), real(0.1), real(0.2)},
                  .end = offer(ACCEPTED, "no end")           ? INFINITY
                         : offer(REFUSED, "an end of NaN")   ? NAN
                         : offer(REFUSED, "an end before 0") ? -1
                                                             : 40);
}

#define IGNORING_THE_DOOR                                                                          \
    .ignored = need(scratch(&(ashlar_overlay_id){the_door()}, sizeof(ashlar_overlay_id))),         \
    .ignored_count = 1

static const ashlar_ray_options *ray_options(void) {
    return OPTIONS(ashlar_ray_options, .contact = small(0), .plane = small(0), .ends = small(0),
                   .layers = layers(), .flags = small(0), .visit_budget = any(0),
                   .reserved = reserved(), IGNORING_THE_DOOR);
}

/* An iterator whose beginning was refused gives nothing, whatever it held before. */
static ashlar_cast *a_cast(void) {
    ashlar_cast *cast = scratch(NULL, sizeof *cast);
    ashlar_cast_begin(cast, the_snapshot(), &(ashlar_ray){.end = 1}, NULL);
    if (offer(REFUSED, "a refused cast")) ashlar_cast_begin(cast, NULL, NULL, NULL);
    if (offer(REFUSED, "a zeroed cast")) memset(cast, 0, sizeof *cast);
    return need(cast);
}

static ashlar_cursor *a_cursor(void) {
    ashlar_cursor *cursor = scratch(NULL, sizeof *cursor);
    ashlar_cursor_begin(cursor, the_snapshot());
    if (offer(REFUSED, "a refused cursor")) ashlar_cursor_begin(cursor, NULL);
    if (offer(REFUSED, "a zeroed cursor")) memset(cursor, 0, sizeof *cursor);
    return need(cursor);
}

static ashlar_finder *a_finder(void) {
    ashlar_finder *finder = scratch(NULL, sizeof *finder);
    ashlar_finder_begin(finder, the_snapshot(), BOX(0, 0, 0, 3, 3, 3), some_cells, 1, NULL);
    if (offer(REFUSED, "a refused finder")) ashlar_finder_begin(finder, NULL, NULL, NULL, 0, NULL);
    if (offer(REFUSED, "a zeroed finder")) memset(finder, 0, sizeof *finder);
    return need(finder);
}

static const ashlar_box *cells_in_chunk(void) {
    static const ashlar_box below = {{-1, 0, 0}, {0, 1, 1}}, above = {{0, 0, 15}, {1, 1, 16}};
    if (offer(REFUSED, "a box below the chunk")) return &below;
    if (offer(REFUSED, "a box above the chunk")) return &above;
    return may(array_cells(0, 1));
}

TEST(reads) {
    TRY(ashlar_cursor_begin, ROOM(ashlar_cursor, 1), SNAPSHOT);
    TRY(ashlar_cursor_get_cell, a_cursor(), cell(0, 0, 0), MATERIAL_OUT);
    TRY(ashlar_cursor_get_channel, a_cursor(), cell(0, 0, 0), small(0), ANSWER(uint8_t, 1, 0));
    TRY(ashlar_finder_begin, ROOM(ashlar_finder, 1), SNAPSHOT, need(cells(-4, 4)),
        FROZEN(ashlar_material_id, offer(REFUSED, "unknown space") ? ASHLAR_UNKNOWN : STONE), 1,
        OPTIONS(ashlar_finder_options, .visit_budget = any(0)));
    TRY(ashlar_finder_next, a_finder(), ROOM(ashlar_found_cell, 2),
        offer(REFUSED, "no room") ? 0 : 2, ZEROED(size_t), OUTCOME(ashlar_outcome));
    TRY(ashlar_chunk_read_cells, need(the_chunk()), cells_in_chunk(),
        ROOM(ashlar_material_id, ASHLAR_CHUNK_CELLS), strides());
    TRY(ashlar_chunk_read_channel, need(the_chunk()), cells_in_chunk(), small(0),
        ROOM(uint8_t, ASHLAR_CHUNK_CELLS), strides());
    TRY(ashlar_chunk_list_materials, need(the_chunk()), ROOM(ashlar_material_id, 8), 8,
        ZEROED(size_t));
    TRY(ashlar_chunk_get_game_bytes, need(the_chunk()), LENT);
}

static ashlar_traversal *a_traversal(void) {
    ashlar_traversal *traversal = scratch(NULL, sizeof *traversal);
    ashlar_traversal_begin(traversal, &(ashlar_ray){.direction = {1}, .end = 9}, NULL);
    if (offer(REFUSED, "a refused traversal")) ashlar_traversal_begin(traversal, NULL, NULL);
    if (offer(REFUSED, "a zeroed traversal")) memset(traversal, 0, sizeof *traversal);
    return need(traversal);
}

TEST(rays) {
    TRY(ashlar_traversal_begin, ROOM(ashlar_traversal, 1), ray(),
        OPTIONS(ashlar_traversal_options, .contact = small(0), .plane = small(0), .ends = small(0),
                .cell_size = length(1)));
    TRY(ashlar_traversal_next, a_traversal(), ROOM(ashlar_visit, 2), 2, ZEROED(size_t));
    TRY(ashlar_traversal_get_state, a_traversal(), OUT(ashlar_traversal_state));
    TRY(ashlar_ray_hit_get_normal, ROOM(ashlar_ray_hit, 1), ROOM(double, 3));
    TRY(ashlar_snapshot_cast_ray, SNAPSHOT, ray(), ray_options(), OUTCOME(ashlar_ray_hit));
    TRY(ashlar_snapshot_cast_ray_batch, SNAPSHOT, ray(), 1, ray_options(), OUTCOME(ashlar_ray_hit));
    TRY(ashlar_cast_begin, ROOM(ashlar_cast, 1), SNAPSHOT, ray(), ray_options());
    TRY(ashlar_cast_next, a_cast(), OUTCOME(ashlar_ray_hit));
    TRY(ashlar_snapshot_check_sight, SNAPSHOT, point(0, 2, 1), point(5, 2, 1), ray_options(),
        OUTCOME(ashlar_sight));
    TRY(ashlar_snapshot_check_sight_batch, SNAPSHOT, point(0, 2, 1), point(5, 2, 1), 1,
        ray_options(), OUTCOME(ashlar_sight));
}

static const double *tetrahedron(void) {
    return need(scratch((const double[12]){real(0), 0, 0, 1, real(0), 0, 0, 1, real(0), 0, 0, 1},
                        sizeof(double[12])));
}

static const ashlar_shape *shape(ashlar_shape_kind kind) {
    ashlar_shape body = {small(kind), reserved(), .reserved_pointer = reserved_pointer()};
    if (kind == ASHLAR_SHAPE_SPHERE || kind == ASHLAR_SHAPE_CAPSULE) body.radius = length(0.4);
    for (int axis = 0; axis < 3; axis++) {
        if (kind == ASHLAR_SHAPE_BOX) body.half_extents[axis] = length(0.4);
        if (kind == ASHLAR_SHAPE_CAPSULE) body.half_axis[axis] = real(axis == 1 ? 0.3 : 0);
    }
    for (int i = 0; i < 4 && (kind == ASHLAR_SHAPE_BOX || kind == ASHLAR_SHAPE_HULL); i++)
        body.rotation[i] = real(i == 3);
    if (kind == ASHLAR_SHAPE_HULL) {
        ashlar_hull *hull = scratch(NULL, sizeof *hull);
        ashlar_hull_init(hull, (const double[12]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 4, NULL);
        if (offer(REFUSED, "a refused hull")) ashlar_hull_init(hull, NULL, 0, NULL);
        body.hull = need(hull);
    }
    return scratch(&body, sizeof body);
}

static const ashlar_sweep_options *sweep_options(void) {
    return OPTIONS(ashlar_sweep_options, .layers = layers(), .flags = small(0),
                   .visit_budget = any(0), IGNORING_THE_DOOR);
}

static const ashlar_move_options *move_options(void) {
    return OPTIONS(ashlar_move_options, .layers = layers(), .flags = small(0),
                   .reserved = reserved(), .step_height = length(0.5), .snap_distance = length(0.5),
                   .slope_cosine = length(0.5), .push_distance = length(1),
                   .reserved_pointer = reserved_pointer(), IGNORING_THE_DOOR);
}

TEST(bodies) {
    TRY(ashlar_hull_init, ROOM(ashlar_hull, 1), tetrahedron(), limited_size(4), error());
    for (ashlar_shape_kind kind = ASHLAR_SHAPE_BOX; kind <= ASHLAR_SHAPE_HULL; kind++) {
        TRY(ashlar_snapshot_sweep, SNAPSHOT, need(shape(kind)), point(0, 2, 1), vector(3, -1, 1),
            sweep_options(), OUTCOME(ashlar_sweep_hit));
        TRY(ashlar_snapshot_sweep_batch, SNAPSHOT, need(shape(kind)), point(0, 2, 1),
            vector(3, -1, 1), 1, sweep_options(), OUTCOME(ashlar_sweep_hit));
        TRY(ashlar_snapshot_overlap, SNAPSHOT, need(shape(kind)), point(2, 2, 1), sweep_options(),
            OUTCOME(ashlar_sweep_hit));
        TRY(ashlar_snapshot_find_nearest, SNAPSHOT, may(shape(kind)), point(0, 2, 1), length(2),
            sweep_options(), OUTCOME(ashlar_sweep_hit));
        TRY(ashlar_snapshot_find_touches, SNAPSHOT, need(shape(kind)), point(0, 2, 1), length(2),
            sweep_options(), ROOM(ashlar_touch, 2), 2, ZEROED(size_t));
        TRY(ashlar_snapshot_push_out, SNAPSHOT, need(shape(kind)), point(2, 2, 1), length(2),
            sweep_options(), OUTCOME(ashlar_sweep_hit));
        if (kind == ASHLAR_SHAPE_HULL) break;
        TRY(ashlar_snapshot_move, SNAPSHOT, need(shape(kind)), point(0, 2, 1), vector(3, -1, 1),
            move_options(),
            sized_output(sizeof(ashlar_move_result), ASHLARI_FIRST_SIZE_ashlar_move_result, false,
                         true));
        TRY(ashlar_snapshot_move_batch, SNAPSHOT, need(shape(kind)), point(0, 2, 1),
            vector(3, -1, 1), 1, move_options(),
            sized_output(sizeof(ashlar_move_result), ASHLARI_FIRST_SIZE_ashlar_move_result, false,
                         true));
    }
    TRY(ashlar_move_clip_velocity,
        IN(ashlar_move_result, .outcome = ASHLAR_OUTCOME_HIT, .contact_count = small(1),
           .contacts = {{.normal = {real(1), 0, 0}}}),
        small(0), (double *)vector(-1, -1, 0));
}

TEST(navigation) {
    TRY(ashlar_snapshot_get_profile, SNAPSHOT, small(WALKER), OPTIONAL_OUT(ashlar_profile),
        OPTIONAL_ZEROED(uint64_t));
    TRY(ashlar_snapshot_find_place, SNAPSHOT, small(WALKER), point(0, 2, 1), length(4),
        OUTCOME(ashlar_place));
    TRY(ashlar_snapshot_get_clearance, SNAPSHOT, small(WALKER), point(0, 1, 1), length(4),
        answer(sizeof(ashlar_clearance), sizeof(double), UINT64_MAX / 4, 0));
    TRY(ashlar_snapshot_get_nav_tile, SNAPSHOT, small(WALKER), chunk(0, 0, 0), ZEROED(void *),
        ANSWER(ashlar_tile_state, ASHLAR_TILE_NEEDLESS, ASHLAR_TILE_MISSING));
    TRY(ashlar_nav_tile_build, need(the_halo()), small(WALKER), made(a_tile));
    TRY(ashlar_nav_tile_get_info, need(the_tile()), OUT(ashlar_nav_tile_info));
    TRY(ashlar_nav_tile_get_inputs, may(the_tile()), LENT);
    TRY(ashlar_nav_tile_list_polygons, may(the_tile()), ROOM(ashlar_nav_polygon, 64), 64,
        ZEROED(size_t));
    TRY(ashlar_search_create, WORLD, made(a_search));
    TRY(ashlar_search_begin, need(a_begun_search()), SNAPSHOT, small(WALKER), point(6, 1, 3),
        point(-5, 1, 3),
        OPTIONS(ashlar_search_options, .flags = small(0), .place_distance = length(1),
                .goal_radius = length(1), .corner_margin = length(1), .max_nodes = any(0),
                .reserved = reserved()));
    TRY(ashlar_search_run, spoilable(a_begun_search(), rig_begin_search), any(0),
        ROOM(ashlar_route, 1));
    TRY(ashlar_path_create, need(a_finished_search()), made(a_path));
    TRY(ashlar_path_get_waypoints, may(the_path()), LENT);
    TRY(ashlar_path_get_info, need(the_path()), OUT(ashlar_path_info));
    TRY(ashlar_snapshot_check_path, SNAPSHOT, need(the_path()), small(0),
        OUTCOME(ashlar_path_check));
}

static ashlar_bundle *const *one_bundle(void) {
    if (offer(REFUSED, "no array")) return NULL;
    ashlar_bundle *bundle = taken(bundle_slot(), UNLESS_REFUSED);
    return scratch(&bundle, sizeof(void *));
}

TEST(publishing) {
    TRY(ashlar_world_take_job, progressing(a_dirty_world()), made(a_job));
    TRY(ashlar_job_get_info, need(*job_slot(false)), OUT(ashlar_job_info));
    TRY(ashlar_job_run, spoilable(*job_slot(false), rig_stop_work));
    TRY(ashlar_job_finish, taken(job_slot(true), UNLESS_REFUSED),
        may(scratch(NULL, sizeof(ashlar_ending))));
    TRY(ashlar_world_list_dirty, need(a_dirty_world()), ROOM(ashlar_dirty_chunk, 64), 64,
        ZEROED(size_t));
    TRY(ashlar_world_get_footprint, WORLD, small(ASHLAR_ARTIFACT_MESH), ROOM(ashlar_footprint, 1));
    TRY(ashlar_bundle_create, taken(halo_slot(), ON_SUCCESS),
        IN(ashlar_bundle_content, .status = (ashlar_status)any(0), .reserved = reserved(),
           .artifacts =
               small(ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION),
           .mesh = may(the_mesh()), .collider = may(the_collider()),
           .tiles = need((const ashlar_nav_tile *[]){may(the_tile())}),
           .tile_count = limited_size(1)),
        made(a_bundle));
    TRY(ashlar_world_publish_bundles, need(a_dirty_world()), one_bundle(), 1,
        may(scratch(NULL, sizeof(ashlar_ending))));
    TRY(ashlar_pool_create, need(a_dirty_world()),
        OPTIONS(ashlar_pool_options, .thread_count = small(2), .queue_size = small(0)),
        made(a_pool), error());
    TRY(ashlar_pool_poll, progressing(the_pool()), OPTIONAL_OUT(ashlar_update_result));
    TRY(ashlar_pool_update, progressing(the_pool()), update_options(),
        OPTIONAL_OUT(ashlar_update_result));
}

static const ashlar_viewer *viewer(void) {
    return IN(ashlar_viewer, .reserved = reserved(),
              .position = {coordinate(24), coordinate(8), coordinate(8)}, .data_radius = length(10),
              .mesh_radius = length(1), .collider_radius = length(0),
              .navigation_radius = length(0), .vertical_radius = length(0), .margin = length(0),
              .detail_distance = length(0), .pixel_error = length(0), .focal_length = length(0),
              .light_radius = length(0));
}

TEST(light) {
    TRY(ashlar_snapshot_get_light, need(a_current_snapshot(a_lit_world())), cell(1, 0, 1),
        ZEROED(ashlar_light), ZEROED(ashlar_light_state));
    TRY(ashlar_snapshot_read_light, need(a_current_snapshot(a_lit_world())),
        need(array_cells(0, 1)), ROOM(ashlar_light, 8), strides(), ZEROED(ashlar_light_state));
}

TEST(detail) {
    TRY(ashlar_world_add_viewer, need(a_detailed_world(0)),
        IN(ashlar_viewer, .position = {coordinate(130)}, .detail_distance = length(8),
           .margin = length(0)),
        ZEROED(ashlar_viewer_id));
    for (ashlar_mesher mesher = 0; mesher <= ASHLAR_MESHER_DUAL_CONTOURING; mesher++)
        TRY(ashlar_world_update, progressing(a_detailed_world(mesher)), NULL, NULL);
}

TEST(streaming) {
    TRY(ashlar_world_add_viewer, STREAMING, viewer(), ZEROED(ashlar_viewer_id));
    TRY(ashlar_world_set_viewer, STREAMING, handle(the_viewer()), viewer());
    TRY(ashlar_world_remove_viewer, STREAMING, handle(the_viewer()));
    TRY(ashlar_world_add_ticket, STREAMING, need(chunks(2, 3)), small(0), ZEROED(ashlar_ticket_id));
    TRY(ashlar_world_remove_ticket, STREAMING, handle(the_ticket()));
    TRY(ashlar_world_stream, progressing(a_streaming_world()));
    TRY(ashlar_world_take_request, STREAMING, answer(sizeof(ashlar_request), 8, 1, 0));
    TRY(ashlar_world_complete_request, STREAMING, handle(a_load_request()), may(the_chunk()),
        ENDING_OUT);
    TRY(ashlar_world_complete_with_air, STREAMING, handle(a_load_request()), any(3), ENDING_OUT);
    TRY(ashlar_world_fail_request, STREAMING, handle(a_load_request()));
    TRY(ashlar_world_cancel_request, STREAMING, handle(a_load_request()));
    TRY(ashlar_world_check_request, STREAMING, handle(a_load_request()), ROOM(uint32_t, 1));
    TRY(ashlar_world_request_saves, STREAMING);
    TRY(ashlar_world_confirm_saved, STREAMING, need(a_current_snapshot(a_streaming_world())));
    TRY(ashlar_world_check_ready, STREAMING, need(chunks(0, 1)), small(0),
        ANSWER(uint32_t, 0, UINT32_MAX));
}

/* The size of a file or a record. */
static size_t size_of(byte_span whole) {
    return offer(SURVIVED, "no bytes") ? 0 : whole.size - offer(SURVIVED, "a byte too few");
}

#define BYTES(source) need((source).data), size_of(source)

TEST(records) {
    TRY(ashlar_codec_create, WORLD,
        OPTIONS(ashlar_codec_options, .compression_level = (int32_t)small(1)), made(a_codec));
    TRY(ashlar_codec_resume, need(an_empty_world()), BYTES(state_record()),
        OPTIONS(ashlar_codec_options, .compression_level = (int32_t)small(1)), made(a_codec),
        error());
    TRY(ashlar_codec_clone, need(the_codec()), made(a_codec));
    TRY(ashlar_codec_encode_chunk, need(the_codec()), need(the_chunk()), LENT);
    TRY(ashlar_codec_decode_chunk, need(the_codec()), BYTES(chunk_record()), made(a_chunk),
        error());
    TRY(ashlar_codec_encode_state, need(the_codec()), SNAPSHOT, LENT);
    TRY(ashlar_chunk_hash, need(the_chunk()), ZEROED(uint64_t));
    TRY(ashlar_snapshot_hash, SNAPSHOT,
        OPTIONS(ashlar_hash_options, .parts = small(0), .chunks = may(chunks(-1, 0)),
                .reserved_pointer = reserved_pointer(), .omit = small(0)),
        ZEROED(uint64_t));
    TRY(ashlar_delta_create, may(an_older_snapshot()), SNAPSHOT,
        OPTIONS(ashlar_delta_options, .compression_level = (int32_t)small(1),
                .chunks = need(chunks(-1, 0)), .chunks_before = may(chunks(0, 1))),
        made(a_delta), error());
    TRY(ashlar_delta_create, NULL, SNAPSHOT, NULL, made(a_delta), NULL);
    TRY(ashlar_delta_create, NULL, SNAPSHOT,
        OPTIONS(ashlar_delta_options, .chunks = need(chunks(-1, 0)),
                .max_bytes = ASHLAR_MIN_DELTA_CAP, .omit = small(1)),
        made(a_delta), error());
    TRY(ashlar_delta_get_info, need(the_delta()), OUT(ashlar_delta_info));
    TRY(ashlar_delta_get_bytes, need(the_delta()), LENT);
    TRY(ashlar_edit_apply_delta, EDIT, BYTES(delta_bytes()),
        OPTIONS(ashlar_apply_options, .flags = small(0)), OPTIONAL_OUT(ashlar_apply_result));
}

TEST(images) {
    TRY(ashlar_snapshot_freeze, SNAPSHOT,
        OPTIONS(ashlar_freeze_options, .flags = small(0), .chunks = may(chunks(-1, 0))),
        may(scratch(NULL, 1 << 15)), 1 << 15, ZEROED(size_t), error());
    TRY(ashlar_frozen_open, BYTES(image_bytes()),
        OPTIONS(ashlar_frozen_options, .simd = small(0), .allocator = allocator()), made(a_frozen),
        error());
    TRY(ashlar_frozen_get_info, IMAGE, OUT(ashlar_frozen_info));
    TRY(ashlar_frozen_get_material, IMAGE, material(SLAB), OUT(ashlar_material));
    TRY(ashlar_frozen_get_cell, IMAGE, cell(1, 0, 1), MATERIAL_OUT);
    TRY(ashlar_frozen_get_cell_batch, IMAGE, cell(1, 0, 1), 1, MATERIAL_OUT);
    TRY(ashlar_frozen_get_channel, IMAGE, cell(1, 1, 1), small(0), ZEROED(uint8_t));
    TRY(ashlar_frozen_get_game_bytes, IMAGE, chunk(0, 0, 0), LENT);
    TRY(ashlar_frozen_cast_ray, IMAGE, ray(), ray_options(), OUTCOME(ashlar_ray_hit));
    TRY(ashlar_frozen_cast_ray_batch, IMAGE, ray(), 1, ray_options(), OUTCOME(ashlar_ray_hit));
    TRY(ashlar_cast_begin_frozen, ROOM(ashlar_cast, 1), IMAGE, ray(), ray_options());
    TRY(ashlar_frozen_check_sight, IMAGE, point(0, 2, 1), point(5, 2, 1), ray_options(),
        OUTCOME(ashlar_sight));
    TRY(ashlar_frozen_check_sight_batch, IMAGE, point(0, 2, 1), point(5, 2, 1), 1, ray_options(),
        OUTCOME(ashlar_sight));
}

static const ashlar_triangle_soup *soup(void) {
    const double positions[12] = {coordinate(0), 1, 0, 3, coordinate(1), 0, 0, 4,
                                  coordinate(0), 0, 1, 3};
    const uint32_t indices[12] = {small(0), 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const ashlar_material_id materials[4] = {1, 1, 1, material(1)};
    return IN(ashlar_triangle_soup, .position_type = small(ASHLAR_POSITION_DOUBLE),
              .positions = need(scratch(positions, sizeof positions)),
              .position_stride = offer(REFUSED, "a stride too short") ? 8 : 0,
              .vertex_count = limited_size(4), .indices = may(scratch(indices, sizeof indices)),
              .triangle_count = limited_size(4),
              .materials = may(scratch(materials, sizeof materials)));
}

TEST(imports) {
    TRY(ashlar_vox_create, BYTES(vox_bytes()),
        OPTIONS(ashlar_vox_options, .reserved = reserved(), .byte_budget = handle(0),
                .allocator = allocator(), .reserved_pointer = reserved_pointer()),
        made(a_vox), error());
    TRY(ashlar_vox_get_bounds, need(the_vox()), small(0), ROOM(ashlar_box, 1));
    TRY(ashlar_vox_get_used_colors, need(the_vox()), ROOM(uint8_t, ASHLAR_VOX_COLORS));
    TRY(ashlar_vox_get_material, need(the_vox()), small(1), OUT(ashlar_material));
    TRY(ashlar_edit_import_vox, EDIT, need(the_vox()),
        OPTIONS(ashlar_vox_import_options, .flags = small(0), .first_material = material(10),
                .reserved = reserved(), .offset = {offset(), offset(), offset()}));
    TRY(ashlar_edit_voxelize, EDIT, soup(), material(STONE),
        OPTIONS(ashlar_voxelize_options, .flags = small(ASHLAR_VOXELIZE_FILL),
                .offset = {offset(), offset(), offset()}, .reserved = reserved()));
}

static const ashlar_store_options *store_options(void) {
    return OPTIONS(ashlar_store_options, .flags = small(0), .compression_level = (int32_t)small(1),
                   .reserved = reserved());
}

static const ashlar_save_options *save_options(void) {
    return OPTIONS(ashlar_save_options, .game_byte_count = small(3), .game_bytes = need("abc"),
                   .reserved_pointer = reserved_pointer());
}

static const char *path(const char *good) {
    return offer(REFUSED, "an empty path") ? "" : need(good);
}

TEST(stores) {
    TRY(ashlar_snapshot_save, need(an_older_snapshot()), path(a_new_folder()), store_options(),
        error());
    TRY(ashlar_world_open, path(a_saved_folder()),
        OPTIONS(ashlar_world_options, .allocator = allocator(), .simd = small(0)), store_options(),
        made(a_world), NULL, error());
    TRY(ashlar_store_open, need(an_empty_world()), path(a_saved_folder()), store_options(),
        made(a_store), error());
    TRY(ashlar_store_save, need(the_store(the_world())), need(a_current_snapshot(the_world())),
        save_options(), error());
    TRY(ashlar_store_flush, need(the_store(a_streaming_world())), STREAMING, save_options(),
        error());
    TRY(ashlar_store_serve, progressing(the_store(a_streaming_world())), STREAMING,
        OPTIONS(ashlar_serve_options, .max_loads = any(0), .flags = small(0),
                .reserved = reserved(), .save = save_options(),
                .reserved_pointer = reserved_pointer(), .reserved_pointer_2 = reserved_pointer()),
        may(scratch(NULL, sizeof(uint32_t))), error());
    TRY(ashlar_store_load_chunk, need(a_saved_store()), chunk(0, 0, 0), made(a_chunk), error());
    TRY(ashlar_store_read_game_bytes, need(a_saved_store()), ROOM(char, 3), 3, ZEROED(size_t));
    TRY(ashlar_store_get_info, need(a_saved_store()), OUT(ashlar_store_info));
}

TEST(calls_with_no_status) {
    TRY_NULL(ashlar_bundle_destroy);
    TRY_NULL(ashlar_chunk_release);
    TRY_NULL(ashlar_chunk_retain);
    TRY_NULL(ashlar_codec_destroy);
    TRY_NULL(ashlar_collider_release);
    TRY_NULL(ashlar_collider_retain);
    TRY_NULL(ashlar_delta_destroy);
    TRY_NULL(ashlar_diff_destroy);
    TRY_NULL(ashlar_edit_cancel);
    TRY_NULL(ashlar_frozen_close);
    TRY_NULL(ashlar_halo_destroy);
    TRY_NULL(ashlar_job_cancel);
    TRY_NULL(ashlar_mesh_release);
    TRY_NULL(ashlar_mesh_retain);
    TRY_NULL(ashlar_nav_tile_release);
    TRY_NULL(ashlar_nav_tile_retain);
    TRY_NULL(ashlar_path_destroy);
    TRY_NULL(ashlar_pool_destroy);
    TRY_NULL(ashlar_search_destroy);
    TRY_NULL(ashlar_search_reset);
    TRY_NULL(ashlar_snapshot_release);
    TRY_NULL(ashlar_snapshot_retain);
    TRY_NULL(ashlar_store_close);
    TRY_NULL(ashlar_triangle_collider_destroy);
    TRY_NULL(ashlar_vox_destroy);
    TRY_NULL(ashlar_world_destroy);

    trial_note("ashlar_version");
    assert_int_equal(ashlar_version(), ASHLAR_VERSION_MAJOR * 1000000 +
                                           ASHLAR_VERSION_MINOR * 1000 + ASHLAR_VERSION_PATCH);
    trial_note("ashlar_status_describe");
    trial_note("ashlar_ending_describe");
    for (int32_t i = -1; i < 20; i++) {
        const int32_t value = i == 18 ? INT32_MIN : i == 19 ? INT32_MAX : i;
        assert_true(strlen(ashlar_status_describe(value)) > 0);
        assert_true(strlen(ashlar_ending_describe((ashlar_ending)value)) > 0);
    }
}

TEST(no_function_is_left_out) {
    static const char *const declared[] = {
#include "declared.h"
    };
    assert_true(COUNT_OF(declared) > 100);
    for (size_t i = 0; i < COUNT_OF(declared); i++) {
        if (!trial_has_seen(declared[i])) fail_msg("%s has no trial", declared[i]);
    }
}

#define TRIALS(name) cmocka_unit_test_teardown(name, trial_conclude)

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIALS(worlds),
        TRIALS(edits),
        TRIALS(reading),
        TRIALS(meshes),
        TRIALS(colliders),
        TRIALS(reads),
        TRIALS(rays),
        TRIALS(bodies),
        TRIALS(navigation),
        TRIALS(publishing),
        TRIALS(light),
        TRIALS(detail),
        TRIALS(streaming),
        TRIALS(records),
        TRIALS(images),
        TRIALS(imports),
        TRIALS(stores),
        cmocka_unit_test(calls_with_no_status),
        cmocka_unit_test(no_function_is_left_out),
    };
    test_allocator_init(&rig_counter);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
