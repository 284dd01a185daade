/* Each of these returns the good argument that it is given, save when it is the turn of one of the
 * faults that it offers. */
#ifndef TESTS_API_ARGUMENTS_H
#define TESTS_API_ARGUMENTS_H

#include "api/trial.h"
#include "base/first_sizes.h"

/* Pointers that must not be NULL, and that may. */
void *need(const void *pointer);
void *may(const void *pointer);

/* An enumeration, flags, an index, or a count with a limit. */
uint32_t small(uint32_t good);
/* A budget, or another number of which every value means something. */
uint32_t any(uint32_t good);
size_t limited_size(size_t good);
uint64_t handle(uint64_t good);
ashlar_material_id material(ashlar_material_id good);
ashlar_layers layers(void);
uint8_t reserved(void);
const void *reserved_pointer(void);

/* Any finite number; one that is not negative; one that lies in the range of cells. */
double real(double good);
double length(double good);
double coordinate(double good);
int32_t offset(void);

const double *vector(double x, double y, double z);
const double *point(double x, double y, double z);
const int32_t *cell(int32_t x, int32_t y, int32_t z);
const int32_t *chunk(int32_t x, int32_t y, int32_t z);

/* Cubes from `low` to `high`. An array's box never grows. Wrap them in need() or may(). */
const ashlar_box *cells(int32_t low, int32_t high);
const ashlar_box *chunks(int32_t low, int32_t high);
const ashlar_box *array_cells(int32_t low, int32_t high);

void *sized_input(const void *good, size_t size, uint32_t first_size);
#define IN(type, ...)                                                                              \
    need(sized_input(SIZED(type, __VA_ARGS__), sizeof(type), ASHLARI_FIRST_SIZE_##type))
#define OPTIONS(type, ...)                                                                         \
    may(sized_input(SIZED(type, __VA_ARGS__), sizeof(type), ASHLARI_FIRST_SIZE_##type))
#define FROZEN(type, ...) need(scratch(&(type){__VA_ARGS__}, sizeof(type)))

/* Outputs start as `before`, and after a failure must be `after`. All must not be NULL, but for
 * those that say otherwise. */
void *answer(size_t size, size_t checked_size, uint64_t before, uint64_t after);
void *optional_answer(size_t size, size_t checked_size, uint64_t before, uint64_t after);
#define ANSWER(type, before, after) answer(sizeof(type), sizeof(type), before, after)
/* A count, an id or a lent pointer. */
#define ZEROED(type) ANSWER(type, 0x5A5A5A5A, 0)
#define OPTIONAL_ZEROED(type) optional_answer(sizeof(type), sizeof(type), 1, 0)
/* A struct that begins with an outcome. */
#define OUTCOME(type) answer(sizeof(type), 4, ASHLAR_OUTCOME_MISS, ASHLAR_OUTCOME_NONE)
#define MATERIAL_OUT ANSWER(ashlar_material_id, ASHLAR_AIR, ASHLAR_UNKNOWN)
/* One of which a failure promises nothing. */
#define ROOM(type, count) need(scratch(NULL, sizeof(type) * (count)))

/* With `has_outcome`, one follows the size. */
void *sized_output(size_t size, uint32_t first_size, bool optional, bool has_outcome);
#define OUT(type) sized_output(sizeof(type), ASHLARI_FIRST_SIZE_##type, false, false)
#define OPTIONAL_OUT(type) sized_output(sizeof(type), ASHLARI_FIRST_SIZE_##type, true, false)

void *made(disposal *dispose);

#endif
