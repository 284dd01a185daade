/* Threads and a monitor (a mutex with condition variables). Only the worker pool uses them. */
#ifndef ASHLARI_BASE_PLATFORM_THREAD_H
#define ASHLARI_BASE_PLATFORM_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef HANDLE ashlari_thread_handle;
typedef SRWLOCK ashlari_mutex;
typedef CONDITION_VARIABLE ashlari_condition;
#else
#include <pthread.h>
typedef pthread_t ashlari_thread_handle;
typedef pthread_mutex_t ashlari_mutex;
typedef pthread_cond_t ashlari_condition;
#endif

typedef struct ashlari_thread {
    void (*run)(void *user);
    void *user;
    ashlari_thread_handle handle;
} ashlari_thread;

/* Set `run` and `user` first. The struct must not move until the thread is joined. */
bool ashlari_thread_start(ashlari_thread *thread);
void ashlari_thread_join(ashlari_thread *thread);

/* A lock, and two conditions to wait for under it. */
typedef struct ashlari_monitor {
    ashlari_mutex mutex;
    ashlari_condition conditions[2];
} ashlari_monitor;

bool ashlari_monitor_init(ashlari_monitor *monitor);
void ashlari_monitor_destroy(ashlari_monitor *monitor);
void ashlari_monitor_enter(ashlari_monitor *monitor);
void ashlari_monitor_leave(ashlari_monitor *monitor);
void ashlari_monitor_wait(ashlari_monitor *monitor, int condition);
void ashlari_monitor_wake_all(ashlari_monitor *monitor, int condition);

#endif
