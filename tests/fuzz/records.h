/* For targets whose input is a record: getting past its checksum and its compression. */
#ifndef TESTS_FUZZ_RECORDS_H
#define TESTS_FUZZ_RECORDS_H

#include "fuzz/fuzz.h"

typedef void record_trial(const uint8_t *record, size_t size);

/* Tries the input as it is, and then with the right checksum. */
void fuzz_record(record_trial *trial, const uint8_t *data, size_t size);

/* Gives a sound record as a seed, and again with no section compressed if that differs. */
void fuzz_seed_record(seed_sink *sink, const void *record, size_t size);

#endif
