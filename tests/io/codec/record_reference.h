/* A reader of chunk records that follows docs/formats/records.md one bit at a time, and shares no
 * code with the library. */
#ifndef TESTS_RECORD_REFERENCE_H
#define TESTS_RECORD_REFERENCE_H

#include "io/saved_samples.h"

/* The low half of XXH64 with a seed of 0, as zstd computes it for its own frames. */
uint32_t reference_checksum(const void *bytes, size_t size);

/* Asserts that the record is sound. Returns a bit for each kind of section that it has, and that
 * bit times 256 for each that is compressed. */
uint32_t reference_read_chunk(const byte_copy *record, plain_chunk *out);

#endif
