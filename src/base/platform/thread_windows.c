/* Threads and monitors on Windows. */
#include "base/platform/thread.h"

#ifdef _WIN32

#include <process.h>

static unsigned __stdcall run_thread(void *user) {
    const ashlari_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool ashlari_thread_start(ashlari_thread *thread) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime returns its handle so. */
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void ashlari_thread_join(ashlari_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

bool ashlari_monitor_init(ashlari_monitor *monitor) {
    InitializeSRWLock(&monitor->mutex);
    for (int i = 0; i < 2; i++) InitializeConditionVariable(&monitor->conditions[i]);
    return true;
}

void ashlari_monitor_destroy(ashlari_monitor *monitor) {
    (void)monitor;
}

void ashlari_monitor_enter(ashlari_monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->mutex);
}

void ashlari_monitor_leave(ashlari_monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->mutex);
}

void ashlari_monitor_wait(ashlari_monitor *monitor, int condition) {
    SleepConditionVariableSRW(&monitor->conditions[condition], &monitor->mutex, INFINITE, 0);
}

void ashlari_monitor_wake_all(ashlari_monitor *monitor, int condition) {
    WakeAllConditionVariable(&monitor->conditions[condition]);
}

#endif
