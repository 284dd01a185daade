/* Rebuilding on the host's own threads: the writer takes a job, a worker runs it, and the writer
 * finishes it. Meanwhile the writer keeps digging, and checks that no snapshot shows half of an
 * edit. */
#include <ashlar/ashlar.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS = 3, MAX_JOBS_OUT = 16, STONE = 1, SIDE = 128, THICKNESS = 40, SHAFTS = 60 };

/* A minimal substitute for an engine's job system. A NULL job tells a worker to stop. */
typedef struct queue {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    ashlar_job *jobs[MAX_JOBS_OUT];
    unsigned pushed, popped;
} queue;

static queue to_run = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}, 0, 0};
static queue to_finish = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}, 0, 0};

static void push(queue *q, ashlar_job *job) {
    pthread_mutex_lock(&q->lock);
    q->jobs[q->pushed++ % MAX_JOBS_OUT] = job;
    pthread_cond_signal(&q->filled);
    pthread_mutex_unlock(&q->lock);
}

static ashlar_job *pop(queue *q) {
    pthread_mutex_lock(&q->lock);
    while (q->popped == q->pushed) pthread_cond_wait(&q->filled, &q->lock);
    ashlar_job *job = q->jobs[q->popped++ % MAX_JOBS_OUT];
    pthread_mutex_unlock(&q->lock);
    return job;
}

static void *work(void *unused) {
    for (ashlar_job *job; (job = pop(&to_run)) != NULL;) {
        ashlar_job_run(job);
        push(&to_finish, job);
    }
    return unused;
}

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "ashlar-jobs: failed: %s\n", what);
    exit(1);
}

/* Submits every job that can start, then waits for one and finishes it. Returns false when none is
 * left. A real frame loop would finish only the jobs that are done, without waiting. */
static bool pump(ashlar_world *world, int *jobs_out) {
    for (ashlar_job *job; *jobs_out < MAX_JOBS_OUT; ++*jobs_out) {
        require(ashlar_world_take_job(world, &job) == ASHLAR_OK, "taking a job");
        if (!job) break;
        push(&to_run, job);
    }
    if (*jobs_out == 0) return false;
    require(ashlar_job_finish(pop(&to_finish), NULL) == ASHLAR_OK, "finishing a job");
    --*jobs_out;
    return true;
}

static ashlar_world *create_world_of_air(void) {
    ashlar_world *world;
    ashlar_edit *edit;
    ashlar_world_create(NULL, &world, NULL);
    ashlar_edit_begin(world, NULL, &edit);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    require(ashlar_edit_commit(edit, NULL, NULL) == ASHLAR_OK, "creating the world");
    return world;
}

static void fill(ashlar_world *world, const ashlar_box *cells, ashlar_material_id material) {
    ashlar_edit *edit;
    ashlar_edit_begin(world, NULL, &edit);
    ashlar_edit_fill_box(edit, cells, material);
    require(ashlar_edit_commit(edit, NULL, NULL) == ASHLAR_OK, "editing");
}

/* Counts the shafts from the meshes' surface area, which must equal the block's area plus that of a
 * whole number of shafts. */
static int count_shafts_shown(const ashlar_world *world) {
    ashlar_snapshot *snapshot;
    ashlar_world_take_snapshot(world, &snapshot);
    int area = -2 * SIDE * SIDE - 4 * SIDE * THICKNESS;
    for (int32_t i = 0; i < 8 * 8 * 3; i++) {
        const ashlar_mesh *mesh;
        const ashlar_quad *quads;
        size_t count;
        ashlar_snapshot_get_mesh(snapshot, (int32_t[]){i % 8, i / 64, i / 8 % 8}, &mesh);
        ashlar_mesh_get_quads(mesh, &quads, &count);
        for (size_t q = 0; q < count; q++) area += quads[q].width * quads[q].height;
    }
    ashlar_snapshot_release(snapshot);
    require(area % (4 * THICKNESS - 2) == 0, "a snapshot shows part of a shaft");
    return area / (4 * THICKNESS - 2);
}

int main(void) {
    ashlar_world *world = create_world_of_air();
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        require(pthread_create(&workers[i], NULL, work, NULL) == 0, "starting a thread");

    int jobs_out = 0;
    int jobs = 0;
    fill(world, &(ashlar_box){{0, 0, 0}, {SIDE - 1, THICKNESS - 1, SIDE - 1}}, STONE);
    while (pump(world, &jobs_out)) jobs++;
    for (int32_t at = 2; at <= 2 * SHAFTS; at += 2) {
        fill(world, &(ashlar_box){{at, 0, at}, {at, THICKNESS - 1, at}}, ASHLAR_AIR);
        jobs += pump(world, &jobs_out);
        count_shafts_shown(world);
    }
    for (; pump(world, &jobs_out); jobs++) count_shafts_shown(world);
    require(count_shafts_shown(world) == SHAFTS, "a shaft is missing");
    printf("%d threads ran %d jobs, and each of %d shafts appeared whole\n", WORKERS, jobs, SHAFTS);

    for (int i = 0; i < WORKERS; i++) push(&to_run, NULL);
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    ashlar_world_destroy(world);
    return 0;
}
