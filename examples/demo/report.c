#include "demo/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { STEP_WIDTH = 10, TEXT_WIDTH = 58, BAR_WIDTH = 32, JOBS_PER_UPDATE = 16 };

double report_milliseconds(void) {
#ifdef _WIN32
    /* There clock() counts wall time, and MinGW may lack timespec_get(). */
    return clock() * 1000.0 / CLOCKS_PER_SEC;
#else
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#endif
}

static void end_line(int text_length, double milliseconds) {
    const int padding = text_length < TEXT_WIDTH ? TEXT_WIDTH - text_length : 0;
    printf("%*s %9.2f ms\n", padding, "", milliseconds);
    (void)fflush(stdout);
}

void report_step(const char *step, double start, const char *format, ...) {
    const double milliseconds = report_milliseconds() - start;
    printf("%-*s", STEP_WIDTH, step);
    va_list arguments;
    va_start(arguments, format);
    const int length = vprintf(format, arguments);
    va_end(arguments);
    end_line(length, milliseconds);
}

void report_library(const ashlar_snapshot *snapshot) {
    static const char *const names[] = {[ASHLAR_SIMD_PORTABLE] = "portable C",
                                        [ASHLAR_SIMD_BASELINE] = "baseline (SSE2 or NEON)",
                                        [ASHLAR_SIMD_AVX2] = "AVX2"};
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    ashlar_snapshot_get_info(snapshot, &info);
    const uint32_t version = ashlar_version();
    printf("Ashlar %u.%u.%u on the %s path\n", version / 1000000, version / 1000 % 1000,
           version % 1000, names[info.simd]);
}

bool report_update(const char *step, ashlar_world *world, ashlar_error *error) {
    const ashlar_update_options budget = {.struct_size = sizeof budget,
                                          .max_jobs = JOBS_PER_UPDATE};
    ashlar_update_result result = {.struct_size = sizeof result};
    size_t done = 0;
    size_t drawn = 0;
    double milliseconds = 0; /* Without the printing. */
    printf("%-*s[", STEP_WIDTH, step);
    do {
        const double start = report_milliseconds();
        if (!succeeded(ashlar_world_update(world, &budget, &result), error)) return false;
        milliseconds += report_milliseconds() - start;
        done += result.jobs_run;
        /* The bar only ever grows, so it reads the same in a terminal and in a log. */
        const size_t due =
            result.jobs_left ? BAR_WIDTH * done / (done + result.jobs_left) : BAR_WIDTH;
        for (; drawn < due; drawn++) putchar('#');
        (void)fflush(stdout);
    } while (result.jobs_left);
    end_line(1 + BAR_WIDTH + printf("] %zu jobs", done), milliseconds);
    return true;
}

bool report_changes(const ashlar_snapshot *before, const ashlar_snapshot *after,
                    ashlar_error *error) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(before, after, ASHLAR_SUBJECT_MESHES, &diff), error)) {
        return false;
    }
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    size_t kinds[ASHLAR_CHANGE_REMOVED + 1] = {0};
    size_t triangles = 0;
    for (size_t i = 0; i < count; i++) {
        const ashlar_mesh *mesh;
        ashlar_buffer_layout layout = {.struct_size = sizeof layout};
        ashlar_snapshot_get_mesh(after, changes[i].chunks.min, &mesh);
        ashlar_mesh_get_layout(mesh, &layout);
        triangles += layout.index_count / 3;
        kinds[changes[i].kind]++;
    }
    ashlar_diff_destroy(diff);
    printf("%*smeshes: %zu added, %zu rebuilt, %zu removed; %zu triangles\n", STEP_WIDTH, "",
           kinds[ASHLAR_CHANGE_ADDED], kinds[ASHLAR_CHANGE_REPLACED], kinds[ASHLAR_CHANGE_REMOVED],
           triangles);
    return true;
}
