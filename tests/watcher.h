/* A progress callback that checks what it is told, and cancels at a given call. */
#ifndef WF_TESTS_WATCHER_H
#define WF_TESTS_WATCHER_H

#include "wayfare.h"

#include <pthread.h>

typedef struct {
    pthread_t caller;
    int32_t calls, last_call;
    wf_progress latest;
    bool orderly;
} watcher;

static inline int watch(const wf_progress *progress, void *user) {
    watcher *seen = user;
    seen->orderly &=
        pthread_equal(pthread_self(), seen->caller) && progress->seconds >= seen->latest.seconds &&
        progress->iterations >= seen->latest.iterations && progress->cost <= seen->latest.cost;
    seen->latest = *progress;
    return ++seen->calls == seen->last_call;
}

#endif
