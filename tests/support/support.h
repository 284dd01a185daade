/* What most tests need: cmocka, seeded numbers, a watchful allocator, and short forms of calls. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ashlar/ashlar.h>
#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, ASHLAR_OK)
#define assert_refused(call) assert_int_equal(call, ASHLAR_ERROR_ARGUMENT)
#define assert_valid(call) check_valid(call, __FILE__, __LINE__)
#define assert_near(a, b, tolerance) check_near(a, b, tolerance, __FILE__, __LINE__)
#define assert_triple(triple, x, y, z) assert_memory_equal(triple, AT(x, y, z), 3 * sizeof(int32_t))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define AT(x, y, z) ((const int32_t[3]){x, y, z})
#define POINT(x, y, z) ((const double[3]){x, y, z})
#define BOX(x0, y0, z0, x1, y1, z1) (&(const ashlar_box){{x0, y0, z0}, {x1, y1, z1}})
/* A sized struct with these fields set. */
#define SIZED(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Runs the statement that follows for each point of a box. */
#define EACH_POINT(at, box)                                                                        \
    for (int32_t at[4] = {(box)->min[0], (box)->min[1], (box)->min[2], 1}; (at)[3];                \
         (at)[3] = next_point(box, at))

bool next_point(const ashlar_box *box, int32_t at[3]);
/* `fault` is what a validator returned. */
void check_valid(const char *fault, const char *file, int line);
void check_near(double a, double b, double tolerance, const char *file, int line);

typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t random_bits(test_random *random);
/* Both ends included. */
int32_t random_int(test_random *random, int32_t low, int32_t high);
double random_real(test_random *random, double low, double high);

/* Counts what is out, checks each free against its allocation, and can refuse one request. */
typedef struct test_allocator {
    ashlar_allocator allocator;
    _Atomic int64_t live_bytes;
    _Atomic int64_t requests;
    int64_t refuse; /* The request to refuse, counted from 1; 0 refuses none. */
} test_allocator;

void test_allocator_init(test_allocator *counter);

/* The sets of kernels that this machine runs, portable first. */
size_t available_simds(ashlar_simd out_simds[3]);

ashlar_world *new_world(const ashlar_world_options *options);
/* A world with a background of air everywhere. */
ashlar_world *new_air_world(const ashlar_world_options *options);
ashlar_edit *begin_edit(ashlar_world *world);
ashlar_edit *begin_edit_with(ashlar_world *world, uint32_t flags);
ashlar_edit_result commit_edit(ashlar_edit *edit);
ashlar_snapshot *take_snapshot(const ashlar_world *world);
ashlar_update_result update_world(ashlar_world *world);

/* These are each one whole edit. */
void fill_box(ashlar_world *world, const ashlar_box *cells, ashlar_material_id material);
void set_cell(ashlar_world *world, const int32_t cell[3], ashlar_material_id material);
void load_air(ashlar_world *world, const ashlar_box *chunks);
void unload(ashlar_world *world, const ashlar_box *chunks);
void set_material(ashlar_world *world, ashlar_material_id id, const ashlar_material *material);

ashlar_material_id cell_in(const ashlar_snapshot *snapshot, const int32_t cell[3]);
ashlar_chunk_info chunk_info(const ashlar_world *world, const int32_t chunk[3]);
ashlar_snapshot_info world_info(const ashlar_world *world);
ashlar_material material_in(const ashlar_world *world, ashlar_material_id id);

/* The unit faces of all published meshes. */
size_t count_faces(const ashlar_snapshot *snapshot);

/* For an ashlar_clock: it adds 1 to the double at `ticks` whenever it is read. */
static inline double count_ticks(void *ticks) {
    return ++*(double *)ticks;
}

#endif
