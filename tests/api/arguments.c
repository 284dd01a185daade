#include "api/arguments.h"

#include <float.h>
#include <math.h>
#include <string.h>

void *need(const void *pointer) {
    return offer(REFUSED, "NULL") ? NULL : (void *)pointer;
}

void *may(const void *pointer) {
    return offer(SURVIVED, "an optional NULL") ? NULL : (void *)pointer;
}

/* Returns from the caller the first of the values whose turn it is. */
#define OFFER_EACH(expected, type, ...)                                                            \
    for (size_t i = 0; i < sizeof((type[]){__VA_ARGS__}) / sizeof(type); i++) {                    \
        const type bad = ((type[]){__VA_ARGS__})[i];                                               \
        if (offer(expected, "%s %.17g for %g", __func__, (double)bad, (double)good)) return bad;   \
    }

uint32_t small(uint32_t good) {
    OFFER_EACH(REFUSED, uint32_t, INT32_MAX, 1U << 31, UINT32_MAX)
    return good;
}

uint32_t any(uint32_t good) {
    OFFER_EACH(SURVIVED, uint32_t, 0, 1, INT32_MAX, UINT32_MAX)
    return good;
}

size_t limited_size(size_t good) {
    OFFER_EACH(REFUSED, size_t, SIZE_MAX, SIZE_MAX / 2 + 1, SIZE_MAX / 3 + 1, UINT32_MAX)
    return good;
}

uint64_t handle(uint64_t good) {
    OFFER_EACH(SURVIVED, uint64_t, 0, good + 1, good + (1ULL << 32), INT64_MAX, UINT64_MAX)
    return good;
}

ashlar_material_id material(ashlar_material_id good) {
    OFFER_EACH(REFUSED, ashlar_material_id, ASHLAR_UNKNOWN)
    OFFER_EACH(SURVIVED, ashlar_material_id, ASHLAR_AIR, ASHLAR_LAST_MATERIAL)
    return good;
}

ashlar_layers layers(void) {
    const ashlar_layers good = 0;
    OFFER_EACH(REFUSED, ashlar_layers, 1 << 6)
    OFFER_EACH(SURVIVED, ashlar_layers, ASHLAR_LAYER_NONE, 1U << 31)
    return good;
}

uint8_t reserved(void) {
    return offer(REFUSED, "a reserved field");
}

const void *reserved_pointer(void) {
    return offer(REFUSED, "a reserved pointer") ? "" : NULL;
}

double real(double good) {
    OFFER_EACH(REFUSED, double, NAN, INFINITY, -INFINITY)
    OFFER_EACH(SURVIVED, double, 0, DBL_TRUE_MIN, -DBL_MIN, 1e-200, 1e200, DBL_MAX, -DBL_MAX)
    return good;
}

double length(double good) {
    OFFER_EACH(REFUSED, double, NAN, INFINITY, -INFINITY, -1)
    OFFER_EACH(SURVIVED, double, 0, DBL_TRUE_MIN, 1e-200, 1e12, DBL_MAX)
    return good;
}

double coordinate(double good) {
    OFFER_EACH(REFUSED, double, NAN, INFINITY, -INFINITY, DBL_MAX, -1e19, 0x1p32)
    OFFER_EACH(SURVIVED, double, 0x1p30, -0x1p30, 0x1p30 - 2, 2 - 0x1p30, DBL_TRUE_MIN)
    return good;
}

static int32_t integer(int32_t good, int32_t limit) {
    OFFER_EACH(REFUSED, int32_t, INT32_MIN, INT32_MAX, limit, -limit - 1)
    OFFER_EACH(SURVIVED, int32_t, limit - 1, -limit)
    return good;
}

int32_t offset(void) {
    const int32_t good = 0;
    OFFER_EACH(REFUSED, int32_t, INT32_MIN, INT32_MAX)
    OFFER_EACH(SURVIVED, int32_t, ASHLAR_CELL_LIMIT - 1, -ASHLAR_CELL_LIMIT)
    return good;
}

const double *vector(double x, double y, double z) {
    return need(scratch(POINT(real(x), real(y), real(z)), sizeof(double[3])));
}

const double *point(double x, double y, double z) {
    return need(scratch(POINT(coordinate(x), coordinate(y), coordinate(z)), sizeof(double[3])));
}

static const int32_t *triple(int32_t x, int32_t y, int32_t z, int32_t limit) {
    return need(
        scratch(AT(integer(x, limit), integer(y, limit), integer(z, limit)), sizeof(int32_t[3])));
}

const int32_t *cell(int32_t x, int32_t y, int32_t z) {
    return triple(x, y, z, ASHLAR_CELL_LIMIT);
}

const int32_t *chunk(int32_t x, int32_t y, int32_t z) {
    return triple(x, y, z, ASHLAR_CHUNK_LIMIT);
}

static ashlar_box *set_cube(ashlar_box *box, int32_t low, int32_t high) {
    *box = *BOX(low, low, low, high, high, high);
    return box;
}

static const ashlar_box *cube(int32_t low, int32_t high, int32_t limit, bool may_grow) {
    ashlar_box *box = set_cube(scratch(NULL, sizeof *box), low, high);
    for (int axis = 0; axis < 3; axis++) {
        if (offer(REFUSED, "a box inside out")) box->min[axis] = high + 1;
        if (offer(REFUSED, "a box from too low")) box->min[axis] = -limit - 1;
        if (offer(REFUSED, "a box to too high")) box->max[axis] = limit;
    }
    if (offer(REFUSED, "a box of all integers")) set_cube(box, INT32_MIN, INT32_MAX);
    if (offer(SURVIVED, "a box at the low end")) set_cube(box, -limit, high - low - limit);
    if (offer(SURVIVED, "a box at the high end")) set_cube(box, limit - 1 - high + low, limit - 1);
    if (may_grow && offer(SURVIVED, "a box of all space")) set_cube(box, -limit, limit - 1);
    return box;
}

const ashlar_box *cells(int32_t low, int32_t high) {
    return cube(low, high, ASHLAR_CELL_LIMIT, true);
}

const ashlar_box *chunks(int32_t low, int32_t high) {
    return cube(low, high, ASHLAR_CHUNK_LIMIT, true);
}

const ashlar_box *array_cells(int32_t low, int32_t high) {
    return cube(low, high, ASHLAR_CELL_LIMIT, false);
}

enum { TAIL = 16 };

/* `first` is the size that the struct was released with. */
static uint32_t struct_size(uint32_t good, uint32_t first) {
    OFFER_EACH(REFUSED, uint32_t, 0, 4, first - 4, good + 1, UINT32_MAX - 3)
    OFFER_EACH(ACCEPTED, uint32_t, good + TAIL)
    return good;
}

/* A program that was built before the struct grew passes it without the later fields. */
static bool offer_first_size(size_t size, uint32_t first) {
    return first < size && offer(ACCEPTED, "the size %u of an older release", (unsigned)first);
}

/* Junk, in just the room that `claimed` promises, so that the sanitizer sees a step past it. */
static uint8_t *claim(uint32_t claimed, size_t size) {
    const size_t room = claimed < 4 ? 4 : claimed > size + TAIL ? size : claimed;
    return memcpy(scratch(NULL, room), &claimed, sizeof claimed);
}

void *sized_input(const void *good, size_t size, uint32_t first_size) {
    const bool from_the_future = offer(REFUSED, "a tail that is not zero");
    const bool from_the_past = offer_first_size(size, first_size);
    const uint32_t claimed =
        from_the_past ? first_size
                      : struct_size((uint32_t)size + (from_the_future ? TAIL : 0), first_size);
    uint8_t *bytes = claim(claimed, size);
    if (claimed > 4)
        memcpy(bytes + 4, (const uint8_t *)good + 4, (claimed < size ? claimed : size) - 4);
    if (claimed == size + TAIL) {
        memset(bytes + size, 0, TAIL);
        bytes[claimed - 1] = from_the_future;
    }
    return bytes;
}

void *sized_output(size_t size, uint32_t first_size, bool optional, bool has_outcome) {
    if (offer(optional ? ACCEPTED : REFUSED, "a NULL output")) return NULL;
    const uint32_t claimed =
        offer_first_size(size, first_size) ? first_size : struct_size((uint32_t)size, first_size);
    uint8_t *bytes = claim(claimed, size);
    expect_on_failure(bytes, sizeof claimed, claimed);
    if (claimed == size + TAIL) expect_zeros_on_success(bytes + size, TAIL);
    if (claimed == size && has_outcome) expect_on_failure(bytes + 4, 4, ASHLAR_OUTCOME_NONE);
    return bytes;
}

static void *prefill(size_t size, size_t checked_size, uint64_t before, uint64_t after) {
    void *output = memcpy(scratch(NULL, size), &before, checked_size);
    expect_on_failure(output, checked_size, after);
    return output;
}

void *answer(size_t size, size_t checked_size, uint64_t before, uint64_t after) {
    return offer(REFUSED, "a NULL output") ? NULL : prefill(size, checked_size, before, after);
}

void *optional_answer(size_t size, size_t checked_size, uint64_t before, uint64_t after) {
    return offer(ACCEPTED, "a NULL output") ? NULL : prefill(size, checked_size, before, after);
}

void *made(disposal *dispose) {
    if (offer(REFUSED, "a NULL output")) return NULL;
    void **slot = scratch(NULL, sizeof *slot);
    expect_object(slot, dispose);
    return slot;
}
