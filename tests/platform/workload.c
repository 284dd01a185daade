#include "platform/workload.h"

#include <stdio.h>
#include <stdlib.h>

void workload_require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "ashlar-workload: failed: %s\n", what);
    exit(2);
}

/* FNV-1a. */
void workload_absorb(workload *run, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    for (size_t i = 0; i < size; i++) run->hash = (run->hash ^ next[i]) * 0x100000001B3U;
}

uint32_t workload_below(workload *run, uint32_t limit) {
    run->random = run->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((run->random >> 32) * limit >> 32);
}

void workload_vector(workload *run, double reach, double out_vector[3]) {
    const int aligned = workload_below(run, 4) == 0;
    for (int axis = 0; axis < 3; axis++) {
        const double value = (workload_below(run, 2000003) / 1000001.0 - 1) * reach;
        out_vector[axis] = aligned ? (int)(2 * value) / 2.0 : value;
    }
}

void workload_point(workload *run, double out_point[3]) {
    workload_vector(run, WIDTH / 2.0 - 2, out_point);
    out_point[1] = (out_point[1] + HEIGHT) / 2;
    for (int axis = 0; axis < 3; axis++) out_point[axis] *= CELL_SIZE;
}
