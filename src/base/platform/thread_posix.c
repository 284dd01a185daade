/* Threads and monitors on POSIX. */
#include "base/platform/thread.h"

static void *run_thread(void *user) {
    const ashlari_thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

bool ashlari_thread_start(ashlari_thread *thread) {
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void ashlari_thread_join(ashlari_thread *thread) {
    pthread_join(thread->handle, NULL);
}

bool ashlari_monitor_init(ashlari_monitor *monitor) {
    if (pthread_mutex_init(&monitor->mutex, NULL) != 0) return false;
    if (pthread_cond_init(&monitor->conditions[0], NULL) == 0) {
        if (pthread_cond_init(&monitor->conditions[1], NULL) == 0) return true;
        pthread_cond_destroy(&monitor->conditions[0]);
    }
    pthread_mutex_destroy(&monitor->mutex);
    return false;
}

void ashlari_monitor_destroy(ashlari_monitor *monitor) {
    for (int i = 0; i < 2; i++) pthread_cond_destroy(&monitor->conditions[i]);
    pthread_mutex_destroy(&monitor->mutex);
}

void ashlari_monitor_enter(ashlari_monitor *monitor) {
    /* Spin first: the lock is held for nanoseconds, and going to sleep costs as much as many
     * jobs. */
    for (int attempt = 0; attempt < 200; attempt++) {
        if (pthread_mutex_trylock(&monitor->mutex) == 0) return;
    }
    pthread_mutex_lock(&monitor->mutex);
}

void ashlari_monitor_leave(ashlari_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void ashlari_monitor_wait(ashlari_monitor *monitor, int condition) {
    pthread_cond_wait(&monitor->conditions[condition], &monitor->mutex);
}

void ashlari_monitor_wake_all(ashlari_monitor *monitor, int condition) {
    pthread_cond_broadcast(&monitor->conditions[condition]);
}
