/* Runs the workload with each set of kernels and number of workers, and compares its hashes with
 * the pinned ones. They pin agreement, not correctness: a change that rightly alters a result
 * replaces its stage's hash, and runs `cmake/run cross` again. */
#include "platform/workload.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { EDITS, MESHES, PATHS, RAYS, SWEEPS, MOVER, SAVING, SHADING, STAGES };

static const struct {
    const char *name;
    uint64_t hash;
} pinned[STAGES] = {
    [EDITS] = {"edits", 0x2A1551B0DCFADAF3U},   [MESHES] = {"meshes", 0xB5236561121B0BEAU},
    [PATHS] = {"paths", 0xB7617D475E929740U},   [RAYS] = {"rays", 0xEBEE000B86B8485EU},
    [SWEEPS] = {"sweeps", 0x84ADA0ACF92F30E1U}, [MOVER] = {"mover", 0x1783A1CD1DE4181DU},
    [SAVING] = {"saving", 0xF421E238AF7BA350U}, [SHADING] = {"shading", 0x121303E580CAD64BU},
};

static void run_stage(workload *run, int stage) {
    if (stage == SHADING) {
        workload_shade(run);
        return;
    }
    if (stage == MESHES || stage == PATHS) {
        (stage == MESHES ? workload_mesh : workload_find_paths)(run);
        return;
    }
    ashlar_world *world =
        workload_create_terrain(run, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_NONE});
    ashlar_snapshot *snapshot;
    MUST(ashlar_world_take_snapshot(world, &snapshot));
    uint64_t content;
    MUST(ashlar_snapshot_hash(snapshot, NULL, &content));
    ABSORB(run, content);
    if (stage == RAYS) workload_cast_rays(run, snapshot);
    if (stage == RAYS) workload_cast_smooth_rays(run);
    if (stage == SWEEPS) workload_sweep(run, snapshot);
    if (stage == SWEEPS) workload_meet_surface(run);
    if (stage == MOVER) workload_walk(run, snapshot);
    if (stage == MOVER) workload_walk_on_surface(run);
    if (stage == SAVING) workload_save(run, world);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static bool run_all(ashlar_simd simd, uint32_t workers) {
    static const char *const simd_names[] = {"", "portable", "baseline", "avx2"};
    workload total = {0};
    bool agrees = true;
    for (int stage = 0; stage < STAGES; stage++) {
        workload run = {.simd = simd, .workers = workers, .random = (uint64_t)stage, .hash = 1};
        run_stage(&run, stage);
        ABSORB(&total, run.hash);
        if (run.hash == pinned[stage].hash) continue;
        printf("%s differ: 0x%016" PRIX64 "\n", pinned[stage].name, run.hash);
        agrees = false;
    }
    printf("%016" PRIx64 " %s, %" PRIu32 " workers\n", total.hash, simd_names[simd], workers);
    return agrees;
}

/* Kernels that every machine of its kind has are never skipped. */
static bool is_supported(ashlar_simd simd) {
#if defined(__x86_64__) || defined(__aarch64__)
    if (simd == ASHLAR_SIMD_BASELINE) return true;
#endif
    const ashlar_world_options options = {.struct_size = sizeof options, .simd = simd};
    ashlar_world *world;
    const ashlar_status status = ashlar_world_create(&options, &world, NULL);
    ashlar_world_destroy(world);
    return simd == ASHLAR_SIMD_PORTABLE || status != ASHLAR_ERROR_UNSUPPORTED;
}

/* --avx2 runs those kernels alone, and fails if the machine lacks them. --all-workers tries every
 * number of workers. */
int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--avx2") == 0) return run_all(ASHLAR_SIMD_AVX2, 0) ? 0 : 1;
    bool agrees = true;
    ashlar_simd best = ASHLAR_SIMD_PORTABLE;
    for (ashlar_simd simd = best; simd <= ASHLAR_SIMD_AVX2 && is_supported(simd); simd++) {
        agrees &= run_all(simd, 0);
        best = simd;
    }
    for (uint32_t workers = argc > 1 ? 1 : 8; HAS_POOL && workers <= 8; workers++)
        agrees &= run_all(best, workers);
    return agrees ? 0 : 1;
}
